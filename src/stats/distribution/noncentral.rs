//! The noncentral F distribution, and through it the noncentral chi-square and the square of a noncentral t.

use super::beta::{Beta, Ratio};
use super::{Distribution, FisherF};
use crate::stats::root::root;

/// The Poisson weights are summed over this many of their SDs to each side.
const REACH: f64 = 10.0;
/// Beyond this noncentrality the sum is long, and Patnaik's (1949) approximation is good to four digits.
const LARGEST_SUMMED: f64 = 1e8;

impl FisherF {
    /// The probability of an F up to `f`, as a Poisson mixture of central distributions.
    ///
    /// With an infinite `df2`, `f` is a chi-square over its degrees of freedom.
    pub fn noncentral_cdf(&self, f: f64, noncentrality: f64) -> f64 {
        let Self { df1, df2 } = *self;
        if noncentrality == 0.0 || f <= 0.0 {
            return self.cdf(f);
        }
        if noncentrality > LARGEST_SUMMED {
            let mean = df1 + noncentrality;
            return Self { df1: mean * mean / (mean + noncentrality), df2 }.cdf(f * df1 / mean);
        }
        let mean = noncentrality / 2.0;
        let reach = REACH * mean.sqrt() + 2.0 * REACH;
        let first = (mean - reach).max(0.0).floor();
        let beta = Beta::with_df(df1 + 2.0 * first, df2);
        let tails = beta.tails(Ratio::of(f * df1, 2.0 * beta.a));
        let x = 1.0 / (1.0 + 2.0 * beta.b / (f * df1));
        // Each central distribution and each weight follows from the one before it.
        let (mut central, mut density, mut weight) = (tails.lower, tails.density, 1.0);
        let (mut sum, mut weights) = (0.0, 0.0);
        for step in (0..=(mean + reach - first) as usize).map(|step| step as f64) {
            (sum, weights) = (sum + weight * central.max(0.0), weights + weight);
            let shape = beta.a + step;
            central -= density / shape;
            density *= x * (shape + beta.b) / shape;
            weight *= mean / (first + step + 1.0);
        }
        sum / weights
    }

    /// The interval of the noncentrality behind an observed `f` (Steiger, 2004). An end that would be negative is 0.
    pub fn noncentrality_interval(&self, f: f64, level: f64) -> (f64, f64) {
        if !f.is_finite() {
            return (f64::NAN, f64::NAN);
        }
        let end = |below: f64| {
            let excess = |noncentrality: f64| self.noncentral_cdf(f, noncentrality) - below;
            let mut bounds = std::iter::successors(Some(f * self.df1 + 10.0), |it| Some(it * 2.0)).take(60);
            match excess(0.0) > 0.0 {
                true => bounds
                    .find(|&most| excess(most) < 0.0)
                    .map_or(f64::NAN, |most| root(excess, [0.0, most], 1e-11 * most)),
                false => 0.0,
            }
        };
        (end((1.0 + level) / 2.0), end((1.0 - level) / 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn it_agrees_with_r() {
        // The values are those of pf and pchisq with ncp.
        for (df1, df2, f, noncentrality, expected) in [
            (2.0, 87.0, 3.1, 5.625, 0.4601749300),
            (1.0, 4.0, 30.0, 12.000, 0.7798279272),
            (3.0, 100000.0, 4000.0, 12100.000, 0.3258049371),
            (5.0, f64::INFINITY, 4.0, 11.000, 0.7367747321),
        ] {
            assert_close(FisherF { df1, df2 }.noncentral_cdf(f, noncentrality), expected, 1e-7);
        }
    }
}
