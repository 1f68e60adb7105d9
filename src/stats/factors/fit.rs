//! How well a number of factors accounts for the correlations.

use super::correlations::Correlations;
use crate::stats::distribution::{ChiSquare, Distribution, FisherF};

/// The likelihood-ratio test, with Bartlett's correction or else a design's.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub chi2: f64,
    pub df: usize,
    n: f64,
    discrepancy: f64,
}

/// The most factors that leave `k` items no fewer correlations than unknowns (Ledermann's bound).
pub fn most_factors(k: usize) -> usize {
    (1..k).take_while(|m| (k - m) * (k - m) >= k + m).count()
}

impl Correlations {
    /// Bartlett's test of sphericity, which is the test of no factors at all.
    pub fn sphericity(&self) -> Test {
        let discrepancy = -self.eigenvalues.iter().map(|&value| libm::log(value)).sum::<f64>();
        self.scaled_sphericity.unwrap_or_else(|| Test::of(discrepancy, self, 0))
    }
}

impl Test {
    pub(super) fn of(discrepancy: f64, correlations: &Correlations, m: usize) -> Self {
        let (k, n) = (correlations.k(), correlations.n as f64);
        let size = n - 1.0 - (2 * k + 5) as f64 / 6.0 - (2 * m) as f64 / 3.0;
        Self { chi2: size * discrepancy.max(0.0), df: ((k - m) * (k - m) - k - m) / 2, n, discrepancy }
    }

    /// With the mean that it should have, if sampling alone is `expected` to give so much discrepancy. The indices then
    /// estimate what they do in a simple random sample (Brosseau-Liard and Savalei, 2014).
    pub(super) fn scaled(self, expected: f64) -> Self {
        let size = if expected > 0.0 { self.df as f64 / expected } else { f64::NAN };
        Self { chi2: size * self.discrepancy.abs(), n: size + 1.0, ..self }
    }

    /// What the RMSEA's noncentrality is divided by.
    pub(super) fn size(self) -> f64 {
        self.n - 1.0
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
        let [own, unrelated] = [self, none].map(|test| (test.ratio() - 1.0) / test.size());
        if unrelated > 0.0 { 1.0 - own / unrelated } else { f64::NAN }
    }

    /// Schwarz's criterion, less that of a model that fits perfectly. Lower is better.
    pub fn bic(self) -> f64 {
        self.chi2 - self.df as f64 * libm::log(self.n)
    }
}
