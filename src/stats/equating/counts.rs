//! How many people of one group have each pair of a total and an anchor score.

use crate::stats::random::Random;

#[derive(Clone)]
pub struct Counts {
    /// The numbers of possible totals and anchor scores. Without an anchor, everyone's anchor score is 0.
    pub scores: [usize; 2],
    /// Each total and anchor score that occurs, with its count.
    pub cells: Vec<([usize; 2], f64)>,
}

/// Variances divide by n − 1.
#[derive(Clone, Copy)]
pub struct Summary {
    pub n: f64,
    pub mean: f64,
    pub variance: f64,
    pub anchor_mean: f64,
    pub anchor_variance: f64,
    pub covariance: f64,
}

impl Summary {
    /// Of the total with the anchor.
    pub fn r(&self) -> f64 {
        self.covariance / (self.variance * self.anchor_variance).sqrt()
    }
}

impl Counts {
    pub fn of(people: impl Iterator<Item = [usize; 2]>, scores: [usize; 2]) -> Self {
        let mut table = vec![0_u32; scores[0] * scores[1]];
        people.for_each(|[total, anchor]| table[total * scores[1] + anchor] += 1);
        let seen = table.into_iter().enumerate().filter(|&(_, count)| count > 0);
        let cells = seen.map(|(place, count)| ([place / scores[1], place % scores[1]], count.into()));
        Self { scores, cells: cells.collect() }
    }

    fn sum(&self, of: &dyn Fn(f64, f64) -> f64) -> f64 {
        self.cells.iter().map(|&([total, anchor], count)| count * of(total as f64, anchor as f64)).sum()
    }

    pub fn n(&self) -> f64 {
        self.sum(&|_, _| 1.0)
    }

    pub fn summary(&self) -> Summary {
        let n = self.n();
        let (mean, anchor_mean) = (self.sum(&|total, _| total) / n, self.sum(&|_, anchor| anchor) / n);
        Summary {
            n,
            mean,
            anchor_mean,
            variance: self.sum(&|total, _| (total - mean).powi(2)) / (n - 1.0),
            anchor_variance: self.sum(&|_, anchor| (anchor - anchor_mean).powi(2)) / (n - 1.0),
            covariance: self.sum(&|total, anchor| (total - mean) * (anchor - anchor_mean)) / (n - 1.0),
        }
    }

    fn margin(&self, side: usize) -> Vec<f64> {
        let mut margin = vec![0.0; self.scores[side]];
        self.cells.iter().for_each(|(scores, count)| margin[scores[side]] += count);
        margin
    }

    pub fn of_totals(&self) -> Vec<f64> {
        self.margin(0)
    }

    pub fn of_anchors(&self) -> Vec<f64> {
        self.margin(1)
    }

    /// As many people, drawn with replacement. Each cell takes a binomial share of those who are left, so the work
    /// doesn't grow with their number.
    pub fn resampled(&self, random: &mut Random) -> Self {
        let (mut pool, mut wanted) = (self.n(), self.n());
        let draw = |&(scores, count): &([usize; 2], f64)| {
            let drawn = random.binomial(wanted as u64, count / pool) as f64;
            (pool, wanted) = (pool - count, wanted - drawn);
            (drawn > 0.0).then_some((scores, drawn))
        };
        Self { scores: self.scores, cells: self.cells.iter().filter_map(draw).collect() }
    }
}
