//! How well a number of factors accounts for the correlations.

use super::correlations::Correlations;
use crate::stats::distribution::{ChiSquare, Distribution, FisherF};

/// The likelihood-ratio test, with Bartlett's correction.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub chi2: f64,
    pub df: usize,
    n: f64,
}

/// The most factors that leave `k` items no fewer correlations than unknowns (Ledermann's bound).
pub fn most_factors(k: usize) -> usize {
    (1..k).take_while(|m| (k - m) * (k - m) >= k + m).count()
}

impl Correlations {
    /// Bartlett's test of sphericity, which is the test of no factors at all.
    pub fn sphericity(&self) -> Test {
        Test::of(-self.eigenvalues.iter().map(|&value| libm::log(value)).sum::<f64>(), self, 0)
    }
}

impl Test {
    pub(super) fn of(discrepancy: f64, correlations: &Correlations, m: usize) -> Self {
        let (k, n) = (correlations.k(), correlations.n as f64);
        let size = n - 1.0 - (2 * k + 5) as f64 / 6.0 - (2 * m) as f64 / 3.0;
        Self { chi2: size * discrepancy.max(0.0), df: ((k - m) * (k - m) - k - m) / 2, n }
    }

    /// NaN without degrees of freedom, as are the figures below.
    fn ratio(self) -> f64 {
        if self.df == 0 { f64::NAN } else { self.chi2 / self.df as f64 }
    }

    pub fn p(self) -> f64 {
        if self.df == 0 { f64::NAN } else { ChiSquare { df: self.df as f64 }.upper(self.chi2) }
    }

    pub fn rmsea(self) -> f64 {
        if self.ratio() < 1.0 { 0.0 } else { ((self.ratio() - 1.0) / (self.n - 1.0)).sqrt() }
    }

    /// The usual 90% interval of the RMSEA, from the noncentral chi-square distribution (Browne and Cudeck, 1993).
    pub fn rmsea_interval(self) -> (f64, f64) {
        let df = self.df as f64;
        let (low, high) = FisherF { df1: df, df2: f64::INFINITY }.noncentrality_interval(self.chi2 / df, 0.9);
        [low, high].map(|noncentrality| (noncentrality / (df * (self.n - 1.0))).sqrt()).into()
    }

    /// Tucker and Lewis's index, against the test of no factors.
    pub fn tli(self, none: Self) -> f64 {
        if none.ratio() > 1.0 { (none.ratio() - self.ratio()) / (none.ratio() - 1.0) } else { f64::NAN }
    }

    /// Schwarz's criterion, less that of a model that fits perfectly. Lower is better.
    pub fn bic(self) -> f64 {
        self.chi2 - self.df as f64 * libm::log(self.n)
    }
}
