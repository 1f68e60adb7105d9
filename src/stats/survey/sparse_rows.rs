//! The rows of a model with many dummies. Few of a row's values differ from their column's usual one, and only those are held.

use crate::stats::model::Term;

pub struct SparseRows {
    /// Where each case's entries start, and then where the last case's end.
    starts: Vec<usize>,
    /// A column, and how far the case lies from that column's origin. A case's columns are in order.
    entries: Vec<(u32, f64)>,
}

impl SparseRows {
    pub fn of(terms: &[Term], origins: &[f64], cases: usize) -> Self {
        let (mut starts, mut entries) = (vec![0], vec![]);
        for case in 0..cases {
            let deviations = terms.iter().zip(origins).map(|(term, origin)| term.value(case) - origin);
            entries.extend((0..).zip(deviations).filter(|(_, deviation)| *deviation != 0.0));
            starts.push(entries.len());
        }
        Self { starts, entries }
    }

    pub fn row(&self, case: usize) -> &[(u32, f64)] {
        &self.entries[self.starts[case]..self.starts[case + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[(u32, f64)]> {
        self.starts.windows(2).map(|ends| &self.entries[ends[0]..ends[1]])
    }

    /// Adds a case's `weight` to the first of `sums`, its weighted deviations to the next `columns`, and their products to
    /// the lower triangle after those.
    pub fn add(&self, case: usize, weight: f64, columns: usize, sums: &mut [f64]) {
        let row = self.row(case);
        sums[0] += weight;
        for (place, &(column, deviation)) in row.iter().enumerate() {
            let column = column as usize;
            sums[1 + column] += weight * deviation;
            let products = &mut sums[1 + columns + column * (column + 1) / 2..];
            for &(earlier, other) in &row[..=place] {
                products[earlier as usize] += weight * (deviation * other);
            }
        }
    }
}
