//! The estimates of Hodges and Lehmann (1963), found without listing the pairs that they are medians of.

use super::sorted;

/// So many of the sums still in question are looked at in each round.
const SAMPLE: u64 = 1 << 16;
/// The wanted sum almost always lies within so many places of where the sample puts it.
const MARGIN: usize = 1 << 9;

/// Each sum of one of `rows` and one of `columns`, which both ascend.
pub struct PairSums {
    rows: Vec<f64>,
    columns: Vec<f64>,
    /// Whether a row takes only the columns from its own place on.
    is_triangle: bool,
}

impl PairSums {
    /// Each of `a` minus each of `b`.
    pub fn differences(a: &[f64], b: &[f64]) -> Self {
        let columns = sorted(b).iter().rev().map(|value| -value).collect();
        Self { rows: sorted(a), columns, is_triangle: false }
    }

    /// Walsh's averages: the mean of each two values, and each value itself.
    pub fn averages(values: &[f64]) -> Self {
        let halves: Vec<f64> = sorted(values).iter().map(|value| value / 2.0).collect();
        Self { rows: halves.clone(), columns: halves, is_triangle: true }
    }

    /// Σ(t³ − t) over the ties that remain when the values are shifted a little.
    pub fn ties(&self) -> f64 {
        super::tie_term(&self.rows) + if self.is_triangle { 0.0 } else { super::tie_term(&self.columns) }
    }

    fn first_column(&self, row: usize) -> usize {
        if self.is_triangle { row } else { 0 }
    }

    pub fn count(&self) -> u64 {
        (0..self.rows.len()).map(|row| (self.columns.len() - self.first_column(row)) as u64).sum()
    }

    pub fn median(&self) -> f64 {
        let count = self.count();
        let upper = self.select(count / 2);
        if count % 2 == 1 { upper } else { upper.midpoint(self.select(count / 2 - 1)) }
    }

    /// The sums that are `depth` places in from each end, counting from 1. They are NaN if `depth` is 0.
    pub fn inner(&self, depth: u64) -> (f64, f64) {
        match depth {
            0 => (f64::NAN, f64::NAN),
            _ => (self.select(depth - 1), self.select(self.count() - depth)),
        }
    }

    /// For each row, the column at which the sums pass `pivot`, or reach it unless `is_included`. It also gives the
    /// number of sums before those columns.
    fn boundary(&self, pivot: f64, is_included: bool) -> (Vec<usize>, u64) {
        let (mut column, mut before) = (self.columns.len(), 0);
        let is_past = |sum: f64| if is_included { sum > pivot } else { sum >= pivot };
        let in_row = |(row, value): (usize, &f64)| {
            while column > 0 && is_past(value + self.columns[column - 1]) {
                column -= 1;
            }
            before += column.saturating_sub(self.first_column(row)) as u64;
            column.max(self.first_column(row))
        };
        (self.rows.iter().enumerate().map(in_row).collect(), before)
    }

    /// The sum at `place` in ascending order, from 0. As in the selection of Floyd and Rivest (1975), a sample gives
    /// two sums that enclose it, and each round keeps only what lies between them.
    fn select(&self, place: u64) -> f64 {
        let mut starts = Vec::from_iter((0..self.rows.len()).map(|row| self.first_column(row)));
        let mut ends = vec![self.columns.len(); self.rows.len()];
        let (mut below, mut up_to) = (0, self.count());
        loop {
            let stride = (up_to - below).div_ceil(SAMPLE);
            // An uneven stride can't fall into step with the length of the rows.
            let pick = |taken: usize| {
                taken as u64 * stride + ((taken as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 8) % stride
            };
            let (mut sample, mut passed) = (vec![], 0);
            for (row, (&start, &end)) in starts.iter().zip(&ends).enumerate() {
                let length = (end - start) as u64;
                while pick(sample.len()) < passed + length {
                    sample
                        .push(self.rows[row] + self.columns[start + (pick(sample.len()) - passed) as usize]);
                }
                passed += length;
            }
            let (sample, near) = (sorted(&sample), ((place - below) / stride) as usize);
            if stride == 1 {
                return sample[near];
            }
            for pivot in
                [near.saturating_sub(MARGIN), near + MARGIN].map(|at| sample[at.min(sample.len() - 1)])
            {
                let (columns, count) = self.boundary(pivot, true);
                if count <= place {
                    (starts, below) = (columns, count);
                    continue;
                }
                (ends, up_to) = self.boundary(pivot, false);
                if up_to <= place {
                    return pivot;
                }
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::noise;

    #[test]
    fn it_selects_what_a_full_list_would() {
        for grain in [1e9, 4.0] {
            let [a, b] =
                [1, 2].map(|seed| Vec::from_iter(noise(seed, 500).iter().map(|x| (x * grain).round())));
            let differences = Vec::from_iter(a.iter().flat_map(|a| b.iter().map(move |b| a - b)));
            let averages = (0..a.len()).flat_map(|i| a[i..].iter().map(move |other| (i, other)));
            let averages = averages.map(|(i, other)| (a[i] + other) / 2.0).collect();
            for (sums, all) in
                [(PairSums::differences(&a, &b), differences), (PairSums::averages(&a), averages)]
            {
                let all = sorted(&all);
                for place in [0, 700, all.len() / 2, all.len() - 1] {
                    assert_eq!(sums.select(place as u64), all[place]);
                }
            }
        }
    }
}
