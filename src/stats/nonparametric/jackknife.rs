//! The jackknife (Miller, 1974), for sizes of effects that can't be negative.
//!
//! A noncentral distribution describes such a size only near 0, and its intervals miss a large one too often.

use crate::stats::distribution::StudentT;

#[derive(Clone, Copy)]
pub struct Jackknife {
    /// The estimate without its bias.
    centre: f64,
    se: f64,
    n: f64,
}

impl Jackknife {
    /// `without` holds the estimates that leaving out one case gives, each with the number of such cases.
    pub fn of(estimate: f64, without: &[(f64, f64)]) -> Self {
        let total = |term: &dyn Fn(f64) -> f64| -> f64 {
            without.iter().map(|&(own, cases)| cases * term(own - estimate)).sum()
        };
        let n = total(&|_| 1.0);
        let drift = total(&|gap| gap) / n;
        let spread = (total(&|gap| (gap - drift).powi(2)) / n).sqrt();
        // Cases that all have the same influence show nothing of the sampling error.
        let se = if spread > 1e-14 || estimate == 0.0 { spread * (n - 1.0).sqrt() } else { f64::NAN };
        Self { centre: estimate - (n - 1.0) * drift, se, n }
    }

    /// From 0 to `most`. The jackknife fails at 0 itself, so the interval includes 0 unless the test's `p` rejects it.
    pub fn interval(&self, level: f64, p: f64, most: f64) -> (f64, f64) {
        if self.se.is_nan() {
            return (f64::NAN, f64::NAN);
        }
        let (low, high) = StudentT { df: self.n - 1.0 }.interval(self.centre, self.se, level);
        (if p < 1.0 - level { low.clamp(0.0, most) } else { 0.0 }, high.clamp(0.0, most))
    }
}
