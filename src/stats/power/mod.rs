//! The power of tests, and the sizes of samples.

pub mod precision;

use super::distribution::{Distribution, FisherF, Normal, StudentT};
use super::root::root;
use crate::arithmetic::rounding::{ceil, tidied};

/// No sample is planned beyond this size.
pub const MOST_CASES: usize = 1_000_000_000;
/// The normal deviate of a power that can't be told from 1.
const CERTAIN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// Student's t for d. The second group is `ratio` times as large as the first.
    TwoGroups {
        ratio: f64,
    },
    /// The t test of a mean or a mean difference, whose d is in SDs of the differences.
    Paired,
    Correlation,
    /// A one-way analysis of variance with equal groups, for Cohen's f.
    Anova {
        groups: usize,
    },
}

/// A two-sided test at the significance level `alpha`. Throughout, `n` is the size of one group.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub test: Test,
    pub alpha: f64,
}

impl Test {
    pub fn fewest(self) -> usize {
        if self == Self::Correlation { 4 } else { 2 }
    }

    pub fn total(self, n: usize) -> f64 {
        let n = n as f64;
        match self {
            Self::TwoGroups { ratio } => n + ceil(tidied(ratio * n)).max(2.0),
            Self::Paired | Self::Correlation => n,
            Self::Anova { groups } => n * groups as f64,
        }
    }

    /// The distribution of F, or of the square of t, when there is no effect.
    pub fn null(self, n: usize) -> FisherF {
        let (df1, fitted) = match self {
            Self::Paired => (1.0, 1.0),
            Self::TwoGroups { .. } | Self::Correlation => (1.0, 2.0),
            Self::Anova { groups } => (groups as f64 - 1.0, groups as f64),
        };
        FisherF { df1, df2: self.total(n) - fitted }
    }

    /// What the square of d or f is multiplied by to give the noncentrality of F.
    pub fn weight(self, n: usize) -> f64 {
        let (n, total) = (n as f64, self.total(n));
        if let Self::TwoGroups { .. } = self { n * (total - n) / total } else { total }
    }
}

impl Plan {
    pub fn critical_f(self, n: usize) -> f64 {
        self.test.null(n).upper_quantile(self.alpha)
    }

    /// Fisher's z of the smallest significant r, and the mean z of samples from a population with this `r`.
    pub fn fisher_zs(self, r: f64, n: usize) -> [f64; 2] {
        let df = n as f64 - 2.0;
        let t = StudentT { df }.upper_quantile(self.alpha / 2.0);
        [libm::asinh(t / df.sqrt()), libm::atanh(r.abs()) + r.abs() / (2.0 * (df + 1.0))]
    }

    /// Exact for t and F. For r it is Cohen's (1988) approximation by Fisher's z.
    pub fn power(self, effect: f64, n: usize) -> f64 {
        if effect == 0.0 {
            return self.alpha;
        }
        if self.test == Test::Correlation {
            let ([critical, mean], precision) = (self.fisher_zs(effect, n), (n as f64 - 3.0).sqrt());
            return Normal.upper((critical - mean) * precision) + Normal.upper((critical + mean) * precision);
        }
        let noncentrality = effect * effect * self.test.weight(n);
        1.0 - self.test.null(n).noncentral_cdf(self.critical_f(n), noncentrality)
    }

    /// The smallest n that has this `power`.
    pub fn size(self, effect: f64, power: f64) -> Option<usize> {
        smallest(self.test.fewest(), |n| self.power(effect, n) >= power)
    }

    /// The smallest effect for which `n` has this `power`.
    pub fn detectable(self, n: usize, power: f64) -> f64 {
        // The search is on a scale without an upper end, and on the deviate of the power, which is nearly straight.
        let effect = |x: f64| if self.test == Test::Correlation { libm::tanh(x) } else { x };
        let deviate = |power: f64| Normal.quantile(power).min(CERTAIN);
        let excess = |x: f64| deviate(self.power(effect(x), n)) - deviate(power);
        let start = self.test.weight(n).sqrt().recip();
        let mut bounds = std::iter::successors(Some(start), |x| Some(2.0 * x)).take(200);
        bounds.find(|&x| excess(x) > 0.0).map_or(f64::NAN, |x| effect(root(excess, [0.0, x], 1e-11 * x)))
    }
}

/// The first n from `fewest` to [`MOST_CASES`] that `is_enough`, where any larger n is enough too.
fn smallest(fewest: usize, is_enough: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut too_few, mut enough) = (fewest - 1, fewest);
    while !is_enough(enough) {
        if enough == MOST_CASES {
            return None;
        }
        (too_few, enough) = (enough, (2 * enough).min(MOST_CASES));
    }
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        *(if is_enough(middle) { &mut enough } else { &mut too_few }) = middle;
    }
    Some(enough)
}
