//! The scores of a design, grouped by the levels of some of its factors.

use super::Factor;
use crate::stats::sum::{sum, sum_pairs_by};

pub struct Cells {
    /// The cell of each score.
    codes: Vec<u32>,
    /// The number of scores in each cell, which may be 0.
    sizes: Vec<f64>,
    /// The number of cells that have a score.
    pub filled: usize,
}

impl Cells {
    pub fn whole(n: usize) -> Self {
        Self { codes: vec![0; n], sizes: vec![n as f64], filled: 1 }
    }

    pub fn split(&self, factor: &Factor) -> Self {
        let levels = factor.levels as u64;
        let keys = self
            .codes
            .iter()
            .zip(factor.codes)
            .map(|(&cell, &level)| u64::from(cell) * levels + u64::from(level));
        let possible = self.sizes.len() as u64 * levels;
        // In a sparse design, only the cells that occur get a number.
        let (codes, cells): (Vec<u32>, usize) = if possible <= 2 * self.codes.len() as u64 {
            (keys.map(|key| key as u32).collect(), possible as usize)
        } else {
            let mut used: Vec<u64> = keys.clone().collect();
            used.sort_unstable();
            used.dedup();
            (keys.map(|key| used.partition_point(|&other| other < key) as u32).collect(), used.len())
        };
        let mut sizes = vec![0.0; cells];
        codes.iter().for_each(|&cell| sizes[cell as usize] += 1.0);
        Self { codes, filled: sizes.iter().filter(|&&size| size > 0.0).count(), sizes }
    }

    /// The first two scores of the first cell that has several.
    pub fn doubled(&self) -> Option<[usize; 2]> {
        let first = self.codes.iter().position(|&cell| self.sizes[cell as usize] > 1.0)?;
        Some([first, (first + 1..self.codes.len()).find(|&other| self.codes[other] == self.codes[first])?])
    }

    /// The sum, over the scores, of the square of the mean of each one's cell.
    pub fn squares(&self, scores: &[f64]) -> f64 {
        let mut sums = vec![0.0; self.sizes.len()];
        self.codes.iter().zip(scores).for_each(|(&cell, score)| sums[cell as usize] += score);
        sum_pairs_by(&sums, &self.sizes, |sum, size| [sum * sum / size.max(1.0)])[0]
    }

    /// What a variance of 1 adds to the expectation of [`Self::squares`], if its effect splits these cells into `finer`.
    pub fn expected_squares(&self, finer: &Self) -> f64 {
        let share = |(&cell, &part): (&u32, &u32)| finer.sizes[part as usize] / self.sizes[cell as usize];
        sum(&Vec::from_iter(self.codes.iter().zip(&finer.codes).map(share)))
    }
}
