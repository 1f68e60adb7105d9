//! The lines of a norm table.

use super::order::{mean_rank, percentile_rank, tally};

/// A score that occurs in the norm group.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub score: f64,
    pub below: usize,
    pub equal: usize,
}

impl Standing {
    /// Each distinct score, in ascending order.
    pub fn all(scores: &[f64]) -> Vec<Self> {
        let mut passed = 0;
        let standing = |(score, equal)| {
            passed += equal;
            Self { score, below: passed - equal, equal }
        };
        tally(scores).into_iter().map(standing).collect()
    }

    pub fn percentile(self, n: usize) -> f64 {
        percentile_rank(mean_rank(self.below, self.equal), n)
    }
}

/// The percentiles that a long table is cut down to.
pub fn landmark_percents() -> impl Iterator<Item = usize> {
    (0..=100).filter(|percent| percent % 5 == 0 || !(3..=97).contains(percent))
}

/// The lowest and highest of `all`, and the first to reach the 1st, 2nd, 98th, 99th and every fifth percentile.
pub fn landmarks(all: &[Standing], n: usize) -> Vec<Standing> {
    let first_to_reach = |percent: usize| all.partition_point(|it| (it.below + it.equal) * 100 < percent * n);
    let mut places: Vec<usize> = landmark_percents().map(first_to_reach).collect();
    places.dedup();
    places.into_iter().filter_map(|place| all.get(place).copied()).collect()
}
