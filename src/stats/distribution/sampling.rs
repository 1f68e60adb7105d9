//! The sampling distributions: F, with t² as F(1, df) and chi-square as df times F(df, ∞).

use super::beta::{Beta, Ratio, Tails};
use super::{Distribution, around};

/// Student's t distribution.
#[derive(Clone, Copy, Debug)]
pub struct StudentT {
    pub df: f64,
}

impl StudentT {
    /// The probability of a value at least as far from 0 as `t`.
    pub fn two_sided(&self, t: f64) -> f64 {
        self.beta().tails(Ratio::of(t.abs(), 1.0).squared()).upper
    }

    /// The distance either side of 0 that holds the share `level`.
    pub fn critical(&self, level: f64) -> f64 {
        libm::exp(self.beta().ln_quantile(level) / 2.0)
    }

    /// The interval that reaches the [critical](Self::critical) number of standard errors to each side of `value`.
    pub fn interval(&self, value: f64, se: f64, level: f64) -> (f64, f64) {
        around(value, self.critical(level) * se)
    }

    fn beta(&self) -> Beta {
        Beta::with_df(1.0, self.df)
    }
}

impl Distribution for StudentT {
    fn cdf(&self, x: f64) -> f64 {
        self.upper(-x)
    }

    fn upper(&self, x: f64) -> f64 {
        let tail = self.two_sided(x) / 2.0;
        if x > 0.0 { tail } else { 1.0 - tail }
    }

    fn quantile(&self, p: f64) -> f64 {
        // Subtracting, unlike negating, leaves the median at 0 and not -0.
        0.0 - self.upper_quantile(p)
    }

    fn upper_quantile(&self, p: f64) -> f64 {
        let distance = libm::exp(self.beta().ln_upper_quantile(2.0 * p.min(1.0 - p)) / 2.0);
        if p > 0.5 { -distance } else { distance }
    }
}

/// The chi-square distribution.
#[derive(Clone, Copy, Debug)]
pub struct ChiSquare {
    pub df: f64,
}

impl ChiSquare {
    fn beta(&self) -> Beta {
        Beta::with_df(if self.df.is_finite() { self.df } else { f64::NAN }, f64::INFINITY)
    }

    fn tails(&self, x: f64) -> Tails {
        self.beta().tails(Ratio::of(x, self.df))
    }
}

impl Distribution for ChiSquare {
    fn cdf(&self, x: f64) -> f64 {
        self.tails(x).lower
    }

    fn upper(&self, x: f64) -> f64 {
        self.tails(x).upper
    }

    fn quantile(&self, p: f64) -> f64 {
        self.df * libm::exp(self.beta().ln_quantile(p))
    }

    fn upper_quantile(&self, p: f64) -> f64 {
        self.df * libm::exp(self.beta().ln_upper_quantile(p))
    }
}

/// The F distribution, with `df1` for the numerator and `df2` for the denominator.
#[derive(Clone, Copy, Debug)]
pub struct FisherF {
    pub df1: f64,
    pub df2: f64,
}

impl FisherF {
    fn beta(&self) -> Beta {
        Beta::with_df(self.df1, self.df2)
    }
}

impl Distribution for FisherF {
    fn cdf(&self, x: f64) -> f64 {
        self.beta().tails(Ratio::of(x, 1.0)).lower
    }

    fn upper(&self, x: f64) -> f64 {
        self.beta().tails(Ratio::of(x, 1.0)).upper
    }

    fn quantile(&self, p: f64) -> f64 {
        libm::exp(self.beta().ln_quantile(p))
    }

    fn upper_quantile(&self, p: f64) -> f64 {
        libm::exp(self.beta().ln_upper_quantile(p))
    }
}
