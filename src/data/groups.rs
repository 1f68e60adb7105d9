//! The distinct values of columns, and the rows that have each.

use super::{Cell, Cells, Keys, MISSING_CODE, text_order};

/// A column as codes for its distinct values, which ascend.
#[derive(Clone, Debug)]
pub struct Categories {
    /// For each row, the place of its value in `values`, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    pub values: Vec<Cell>,
}

impl Categories {
    pub fn of(cells: &Cells) -> Self {
        let Keys { codes, firsts } = ascending(cells);
        Self { codes, values: firsts.iter().map(|&place| cells.get(place as usize)).collect() }
    }

    /// How many rows have each value.
    pub fn counts(&self) -> Vec<usize> {
        counts(&self.codes, self.values.len())
    }
}

/// The rows split by the values of one or more columns, in ascending order of those values.
#[derive(Debug)]
pub struct Groups {
    /// For each group, the places of its rows.
    pub members: Vec<Vec<u32>>,
    /// Rows in no group, since one of their values is missing.
    pub left_out: usize,
}

impl Groups {
    pub fn of(keys: &[Cells]) -> Self {
        let crossed = keys.iter().map(ascending).reduce(|outer, inner| {
            let codes = (outer.codes.clone(), inner.codes.clone());
            outer.crossed(inner).ascending(|place| (codes.0[place], codes.1[place]), Ord::cmp)
        });
        let Keys { codes, firsts } = crossed.unwrap_or_default();
        let mut members: Vec<Vec<u32>> =
            counts(&codes, firsts.len()).into_iter().map(Vec::with_capacity).collect();
        let mut left_out = 0;
        for (place, &code) in codes.iter().enumerate() {
            match members.get_mut(code as usize) {
                Some(group) => group.push(place as u32),
                None => left_out += 1,
            }
        }
        Self { members, left_out }
    }
}

fn counts(codes: &[u32], distinct: usize) -> Vec<usize> {
    let mut counts = vec![0; distinct];
    codes.iter().filter(|&&code| code != MISSING_CODE).for_each(|&code| counts[code as usize] += 1);
    counts
}

/// A column's distinct values, numbered in ascending order.
fn ascending(cells: &Cells) -> Keys {
    let keys = Keys::of_column(cells);
    match cells {
        Cells::Texts(codes, texts) => {
            keys.ascending(|place| &*texts[codes[place] as usize], |a, b| text_order(a, b))
        }
        _ => keys.ascending(|place| cells.get(place).number(), f64::total_cmp),
    }
}
