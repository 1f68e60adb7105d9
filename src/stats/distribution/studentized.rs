//! The largest of many t ratios that share one SD: Tukey's studentized range, and Dunnett's comparisons with a control.

use super::{Distribution, Normal, StudentT};
use crate::stats::root::root;

/// The most points at which the distribution of an SD is sampled.
const MOST_NODES: f64 = 20_000.0;
/// The integrals leave out densities below e to the minus this power of the peak.
const DEPTH: f64 = 36.0;
/// The normal density is that low this far from its mean.
const REACH: f64 = 8.5;

/// A sample's SD over the population's, as values with weights for the trapezoid rule in its logarithm.
pub fn sd_nodes(df: f64, per_unit: f64) -> Vec<(f64, f64)> {
    let reach = (DEPTH / df).sqrt();
    let (from, to) = (-reach - DEPTH / df, reach.min(2.5));
    let nodes = ((to - from) * per_unit).ceil().min(MOST_NODES);
    let node = |place: usize| {
        let log = from + (to - from) * place as f64 / nodes;
        (libm::exp(log), libm::exp(df * (log - libm::expm1(2.0 * log) / 2.0)))
    };
    (0..=nodes as usize).map(node).collect()
}

/// The distribution of the largest absolute t ratio in a family of comparisons.
pub enum LargestT {
    /// Every pair of so many means. The studentized range is √2 times this t.
    Pairs(usize),
    /// Comparisons whose correlations are the products of these loadings, as with a shared control.
    Loadings(Vec<f64>),
}

impl LargestT {
    /// The loadings that fit the comparisons' correlations best (Hsu, 1992). They are exact for independent means.
    pub fn with_correlations(count: usize, r: impl Fn(usize, usize) -> f64) -> Self {
        const SWEEPS: usize = 200;
        const HIGHEST: f64 = 0.999;
        let mut loadings = vec![0.5_f64.sqrt(); count];
        for own in (0..count).cycle().take(SWEEPS * count) {
            let others = || (0..count).filter(|&other| other != own);
            let squares: f64 = others().map(|other| loadings[other] * loadings[other]).sum();
            let fitted = others().map(|other| r(own, other) * loadings[other]).sum::<f64>() / squares;
            if fitted.is_finite() {
                // Half steps let two comparisons share their correlation evenly.
                loadings[own] = loadings[own].midpoint(fitted).clamp(-HIGHEST, HIGHEST);
            }
        }
        Self::Loadings(loadings)
    }

    fn comparisons(&self) -> f64 {
        match self {
            Self::Pairs(means) => (means * (means - 1) / 2) as f64,
            Self::Loadings(loadings) => loadings.len() as f64,
        }
    }

    /// The probability that some comparison is at least as far from 0 as `t`.
    pub fn p(&self, t: f64, df: f64) -> f64 {
        let single = StudentT { df }.two_sided(t);
        if self.comparisons() == 1.0 || single == 0.0 || single.is_nan() {
            return single;
        }
        let nodes = sd_nodes(df, (1.2 * (2.0 * df).sqrt()).max(10.0));
        let beyond: f64 = nodes.iter().map(|(sd, weight)| weight * self.with_known_sd(t.abs() * sd)).sum();
        // These bounds are sure, and hold the far tail, which lies beyond the nodes.
        let most = (single * self.comparisons()).min(1.0);
        (beyond / nodes.iter().map(|(_, weight)| weight).sum::<f64>()).clamp(single, most)
    }

    /// The distance from 0 within which all comparisons lie with the probability `level`.
    pub fn critical(&self, level: f64, df: f64) -> f64 {
        let ends =
            [1.0, self.comparisons()].map(|tests| StudentT { df }.critical(1.0 - (1.0 - level) / tests));
        root(|t| libm::log(self.p(t, df) / (1.0 - level)), ends, 1e-10 * ends[0])
    }

    /// Each integrand is the chance of a miss, so that a small probability keeps its digits.
    fn with_known_sd(&self, z: f64) -> f64 {
        let any_of = |ln_none: f64| -libm::expm1(ln_none);
        match self {
            Self::Pairs(means) => {
                let (range, others) = (z * std::f64::consts::SQRT_2, *means as f64 - 1.0);
                let as_highest = |x: f64| {
                    let below = Normal.cdf(x);
                    let within = libm::log1p(-(Normal.cdf(x - range) / below).min(1.0));
                    below.powi(others as i32) * any_of(others * within)
                };
                let step = if *means > 10 { 0.2 } else { 0.35 };
                *means as f64 * over_normal([-REACH, range.min(60.0) / 2.0 + REACH], step, as_highest)
            }
            Self::Loadings(loadings) => {
                let own = Vec::from_iter(loadings.iter().map(|shared| (1.0 - shared * shared).sqrt()));
                let given_shared = |x: f64| {
                    let ln_within = |(loading, own): (&f64, &f64)| {
                        let [above, below] =
                            [1.0, -1.0].map(|side| Normal.upper((z + side * loading * x) / own));
                        libm::log1p(-(above + below).min(1.0))
                    };
                    any_of(loadings.iter().zip(&own).map(ln_within).sum())
                };
                let step = 0.4 * own.iter().copied().fold(1.0, f64::min);
                2.0 * over_normal([step / 2.0, z.min(40.0) + REACH], step, given_shared)
            }
        }
    }
}

/// The integral of `function` times the normal density, by the trapezoid rule.
fn over_normal([from, to]: [f64; 2], step: f64, function: impl Fn(f64) -> f64) -> f64 {
    let places = (0..=((to - from) / step) as usize).map(|place| from + step * place as f64);
    step * places.map(|x| Normal.density(x) * function(x)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn the_range_agrees_with_scipy() {
        // The values are those of studentized_range.sf.
        for (means, df, q, expected) in [
            (3, 87.0, 1.5, 5.409548510e-01),
            (3, 2.0, 19.0, 1.001974139e-02),
            (10, 5.0, 7.0, 4.985106129e-02),
            (60, 30.0, 6.5, 4.374109974e-02),
            (4, 2000.0, 7.0, 4.799809909e-06),
            (5, 1.0, 40.0, 4.635801422e-02),
        ] {
            assert_close(LargestT::Pairs(means).p(q / 2.0_f64.sqrt(), df), expected, 1e-7);
        }
    }

    #[test]
    fn unrelated_comparisons_with_a_known_sd_follow_sidak() {
        let expected = 1.0 - Normal.within(2.5).powi(4);
        assert_close(LargestT::Loadings(vec![0.0; 4]).p(2.5, 1e12), expected, 1e-8);
    }

    #[test]
    fn dunnetts_table_is_reproduced() {
        // Dunnett (1964) gives 2.54 for three treatments and 20 degrees of freedom, and 3.24 for nine and 10.
        for (treatments, df, expected) in [(3, 20.0, 2.54), (9, 10.0, 3.24)] {
            let critical = LargestT::with_correlations(treatments, |_, _| 0.5).critical(0.95, df);
            assert!((critical - expected).abs() < 0.005, "{critical}");
        }
    }
}
