//! The size of sample at which a confidence interval is narrow enough.

use super::smallest;
use crate::stats::correlation::fisher_interval;
use crate::stats::distribution::{Distribution, FisherF};
use crate::stats::moments::{Divisor, Moments};
use crate::stats::proportion::wilson;
use crate::stats::t_test::TTest;

/// What a study is to estimate, with the figures that its sample is expected to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Mean {
        sd: f64,
    },
    /// Between the means of two equal groups.
    Difference {
        sd: f64,
    },
    /// Between two equal groups.
    D(f64),
    Correlation(f64),
    Proportion(f64),
    Alpha {
        alpha: f64,
        items: usize,
    },
    /// Of one rating, in the one-way model.
    Icc {
        icc: f64,
        raters: usize,
    },
}

impl Expected {
    pub fn groups(self) -> usize {
        if matches!(self, Self::Difference { .. } | Self::D(_)) { 2 } else { 1 }
    }

    pub fn fewest(self) -> usize {
        if let Self::Correlation(_) = self { 4 } else { 2 }
    }

    /// The interval from `n` cases in each group, if they show the expected figures. A mean is taken as 0.
    pub fn interval(self, n: usize, level: f64) -> (f64, f64) {
        let sample = |mean: f64| Moments::of_figures(n, mean, 1.0, Divisor::NMinusOne);
        let scaled = |(low, high): (f64, f64), sd: f64| (low * sd, high * sd);
        let (df, tail) = (n as f64 - 1.0, (1.0 - level) / 2.0);
        let f_bounds = |df2: f64, end: &dyn Fn(f64) -> f64| {
            let f = FisherF { df1: df, df2 };
            (end(f.upper_quantile(tail)), end(f.quantile(tail)))
        };
        match self {
            Self::Mean { sd } => scaled(TTest::one_sample(&sample(0.0), 0.0).interval(level), sd),
            Self::Difference { sd } => scaled(TTest::pooled(&[sample(0.0); 2]).interval(level), sd),
            Self::D(d) => TTest::welch(&[sample(d), sample(0.0)]).d_interval(level),
            Self::Correlation(r) => fisher_interval(r, n as f64 - 3.0, level),
            Self::Proportion(share) => wilson(share, n as f64, level),
            Self::Alpha { alpha, items } => f_bounds(df * (items as f64 - 1.0), &|f| 1.0 - (1.0 - alpha) * f),
            Self::Icc { icc, raters } => {
                let others = raters as f64 - 1.0;
                let observed = (1.0 + others * icc) / (1.0 - icc);
                f_bounds(n as f64 * others, &|f| (observed - f) / (observed + others * f))
            }
        }
    }

    pub fn width(self, n: usize, level: f64) -> f64 {
        let (low, high) = self.interval(n, level);
        high - low
    }

    /// The smallest n whose interval is no wider than `width`.
    pub fn size(self, width: f64, level: f64) -> Option<usize> {
        smallest(self.fewest(), |n| self.width(n, level) <= width)
    }
}
