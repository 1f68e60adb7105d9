//! The rank-sum test of Mann and Whitney (1947) and the signed-rank test of Wilcoxon (1945).

use std::sync::Arc;

use super::rank_sums::RankSums;
use super::shift::PairSums;
use super::{sorted, tie_term};
use crate::stats::distribution::Normal;
use crate::stats::order::ranks;
use crate::stats::proportion::logit_interval;
use crate::stats::roc::Curve;
use crate::stats::root::root;

/// R counts the arrangements of samples that are smaller than this.
const SMALL_SAMPLE: usize = 50;

/// How a p-value is to be found.
#[derive(Clone, Copy)]
pub struct Approach {
    /// If it is `None`, small samples without ties get the exact test.
    pub exact: Option<bool>,
    /// Whether the normal approximation has the correction for continuity.
    pub corrected: bool,
}

impl Approach {
    fn is_exact(self, size: usize, is_untied: bool) -> bool {
        self.exact.unwrap_or(self.corrected && is_untied && size < SMALL_SAMPLE)
    }
}

/// A sum of ranks against its distribution under chance.
#[derive(Clone)]
pub struct RankSumTest {
    pub statistic: f64,
    pub mean: f64,
    /// It allows for ties.
    pub sd: f64,
    /// The half that is taken off the distance from the mean, or 0.
    pub correction: f64,
    /// Σ(t³ − t) over the sets of `t` tied ranks.
    pub ties: f64,
    /// Whether there are no ties, and no differences of 0.
    pub is_untied: bool,
    exact: Option<Arc<RankSums>>,
}

impl RankSumTest {
    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    pub fn z(&self) -> f64 {
        match self.statistic - self.mean {
            0.0 => 0.0,
            gap => (gap - self.correction.copysign(gap)) / self.sd,
        }
    }

    pub fn p(&self) -> f64 {
        match &self.exact {
            Some(sums) => sums.two_sided((self.statistic - self.mean).abs()),
            None => Normal.two_sided(self.z()),
        }
    }

    /// The rank-biserial correlation: the share of the evidence on one side, minus that on the other.
    pub fn r(&self) -> f64 {
        (self.statistic - self.mean) / self.mean
    }

    /// `variance` gives that of the statistic from Σ(t³ − t).
    fn shift(&self, sums: PairSums, variance: impl Fn(f64) -> f64) -> Shift {
        let exact = self.exact.clone().filter(|_| self.is_untied);
        Shift { sd: variance(sums.ties()).sqrt(), sums, correction: self.correction, exact }
    }
}

fn correction(approach: Approach) -> f64 {
    if approach.corrected { 0.5 } else { 0.0 }
}

/// The estimate of Hodges and Lehmann (1963), with the interval of the shifts that the test wouldn't reject.
pub struct Shift {
    sums: PairSums,
    sd: f64,
    correction: f64,
    exact: Option<Arc<RankSums>>,
}

impl Shift {
    pub fn value(&self) -> f64 {
        self.sums.median()
    }

    /// NaN if the cases are too few to reach the `level`.
    pub fn interval(&self, level: f64) -> (f64, f64) {
        let (count, margin) = (self.sums.count(), Normal.critical(level) * self.sd + self.correction);
        let depth = match &self.exact {
            Some(exact) => exact.rarer_than((1.0 - level) / 2.0) as u64,
            None => (count as f64 / 2.0 - margin + 1.0) as u64,
        };
        self.sums.inner(depth.min(count.div_ceil(2)))
    }
}

#[derive(Clone)]
pub struct RankSumOfGroups {
    /// Its statistic counts the pairs in which the first sample is higher, and half of those that tie.
    pub test: RankSumTest,
    pub sizes: [f64; 2],
    /// DeLong's standard error of the probability of superiority.
    pub se: f64,
}

fn rank_sum_variance([m, n]: [f64; 2], ties: f64) -> f64 {
    m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0)))
}

impl RankSumOfGroups {
    pub fn of(a: &[f64], b: &[f64], approach: Approach) -> Self {
        let (all, sizes) = ([a, b].concat(), [a.len() as f64, b.len() as f64]);
        let curve = Curve::new(&all, &Vec::from_iter((0..all.len()).map(|case| case < a.len())));
        let (pairs, ties) = (curve.pairs(), tie_term(&sorted(&all)));
        let is_exact = approach.is_exact(a.len().max(b.len()), ties == 0.0);
        let test = RankSumTest {
            statistic: pairs.won as f64 + pairs.tied as f64 / 2.0,
            mean: pairs.all as f64 / 2.0,
            sd: rank_sum_variance(sizes, ties).sqrt(),
            correction: correction(approach),
            ties,
            is_untied: ties == 0.0,
            exact: is_exact.then(|| Arc::new(RankSums::of_group(&ranks(&all), a.len().min(b.len())))),
        };
        Self { test, sizes, se: curve.standard_error(pairs.area()) }
    }

    pub fn superiority(&self) -> f64 {
        self.test.statistic / (2.0 * self.test.mean)
    }

    /// Whether the samples show no sampling error of their own, as when they don't overlap.
    pub fn lacks_error(&self) -> bool {
        !self.se.is_normal()
    }

    /// On the logit scale, or where there is no standard error for that, by the fifth method of Newcombe (2006).
    pub fn superiority_interval(&self, level: f64) -> (f64, f64) {
        if !self.lacks_error() {
            return logit_interval(self.superiority(), self.se, level);
        }
        let ([m, n], z) = (self.sizes, Normal.critical(level));
        let spread =
            |at: f64| (1.0 + ((m + n) / 2.0 - 1.0) * ((1.0 - at) / (2.0 - at) + at / (1.0 + at))) / (m * n);
        let lower = |share: f64| match share {
            0.0 => 0.0,
            // Dividing by √(1 − at) removes the false root at 1.
            1.0 => root(|at| (1.0 - at).sqrt() - z * (at * spread(at)).sqrt(), [0.0, 1.0], 1e-14),
            _ => root(|at| share - at - z * (at * (1.0 - at) * spread(at)).sqrt(), [0.0, share], 1e-14),
        };
        (lower(self.superiority()), 1.0 - lower(1.0 - self.superiority()))
    }

    /// The least p-value that samples of these sizes can give without ties.
    pub fn least_p(&self) -> f64 {
        let [m, n] = self.sizes;
        2.0 * libm::exp(libm::lgamma(m + 1.0) + libm::lgamma(n + 1.0) - libm::lgamma(m + n + 1.0))
    }

    /// Of the samples that were tested.
    pub fn shift(&self, a: &[f64], b: &[f64]) -> Shift {
        self.test.shift(PairSums::differences(a, b), |ties| rank_sum_variance(self.sizes, ties))
    }
}

#[derive(Clone)]
pub struct SignedRanks {
    /// Its statistic is the sum of the ranks of the positive differences.
    pub test: RankSumTest,
    pub positive: usize,
    pub negative: usize,
}

fn signed_rank_variance(n: f64, ties: f64) -> f64 {
    n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - ties / 48.0
}

/// The rank of each difference by its size, with its sign. A difference of 0 takes no rank, and gets 0.
pub fn signed_ranks(differences: &[f64]) -> Vec<f64> {
    let zeros = differences.iter().filter(|&&difference| difference == 0.0).count() as f64;
    let ranks = ranks(&Vec::from_iter(differences.iter().map(|difference| difference.abs())));
    let signed = |(&difference, rank): (&f64, f64)| match difference {
        0.0 => 0.0,
        _ => (rank - zeros).copysign(difference),
    };
    differences.iter().zip(ranks).map(signed).collect()
}

impl SignedRanks {
    pub fn of(differences: &[f64], approach: Approach) -> Self {
        let signed = signed_ranks(differences);
        let ranks = Vec::from_iter(signed.iter().filter(|&&rank| rank != 0.0).map(|rank| rank.abs()));
        let (n, ties) = (ranks.len() as f64, tie_term(&sorted(&ranks)));
        let is_untied = ties == 0.0 && ranks.len() == differences.len();
        let positive = signed.iter().filter(|&&rank| rank > 0.0).count();
        let test = RankSumTest {
            statistic: signed.iter().map(|rank| rank.max(0.0)).sum(),
            mean: n * (n + 1.0) / 4.0,
            sd: signed_rank_variance(n, ties).sqrt(),
            correction: correction(approach),
            ties,
            is_untied,
            exact: approach.is_exact(ranks.len(), is_untied).then(|| Arc::new(RankSums::of_signs(&ranks))),
        };
        Self { test, positive, negative: ranks.len() - positive }
    }

    /// Of the differences that were tested. Those of 0 count here, since leaving them out would inflate it.
    pub fn shift(&self, differences: &[f64]) -> Shift {
        let n = differences.len() as f64;
        self.test.shift(PairSums::averages(differences), |ties| signed_rank_variance(n, ties))
    }
}
