//! McDonald's omega: the share of a total's variance that one common factor accounts for.

use nalgebra::DVector;

use super::algebra::Matrix;
use super::correlations::Correlations;
use super::likelihood::Solution;
use crate::stats::distribution::StudentT;

/// The two parts of the total's variance, under a model of one factor.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    /// The sum of the loadings in the items' own units. Its sign is arbitrary.
    pub loadings: f64,
    /// The sum of the unique variances.
    pub error: f64,
}

impl Parts {
    /// For the total in which each item counts as often as its key says.
    pub fn of(correlations: &Correlations, solution: &Solution, key: impl Fn(usize) -> f64) -> Self {
        let weights = || correlations.sds.iter().enumerate().map(|(item, sd)| key(item) * sd);
        Self {
            loadings: weights().zip(&solution.loadings).map(|(weight, loading)| weight * loading).sum(),
            error: weights().zip(&solution.uniquenesses).map(|(weight, own)| weight * weight * own).sum(),
        }
    }

    /// The SD of the common part, in units of the error's.
    fn signal(self) -> f64 {
        self.loadings.abs() / self.error.sqrt()
    }

    pub fn omega(self) -> f64 {
        let ratio = self.signal() * self.signal();
        ratio / (1.0 + ratio)
    }

    /// The standard error of Fisher's z for √ω, which is the total's correlation with the factor. It comes from
    /// the expected information under normality, by the delta method. NaN if the model isn't identified.
    pub fn z_error(self, correlations: &Correlations, solution: &Solution) -> f64 {
        let (k, loadings, own) = (correlations.k(), &solution.loadings, &solution.uniquenesses);
        // The inverse of the model's matrix, by Sherman and Morrison's formula.
        let scaled: Vec<f64> = (0..k).map(|i| loadings[i] / own[i]).collect();
        let strength = 1.0 + (0..k).map(|i| loadings[i] * scaled[i]).sum::<f64>();
        let inverse = |i: usize, j: usize| f64::from(i == j) / own[i] - scaled[i] * scaled[j] / strength;
        let weight = |i: usize| scaled[i] / strength;
        // Loadings come first, then uniquenesses. Only the lower triangle is read.
        let information = Matrix::from_fn(2 * k, 2 * k, |row, column| {
            let (i, j) = (row % k, column % k);
            match (row < k, column < k) {
                (true, _) => (1.0 - 1.0 / strength) * inverse(i, j) + weight(i) * weight(j),
                (false, true) => inverse(i, j) * weight(i),
                (false, false) => inverse(i, j) * inverse(i, j) / 2.0,
            }
        });
        let slopes = DVector::from_fn(2 * k, |row, _| {
            let sd = correlations.sds[row % k] / self.error.sqrt();
            if row < k { sd } else { -self.loadings / self.error.sqrt() * sd * sd / 2.0 }
        });
        let variance = information.cholesky().map_or(f64::NAN, |factor| factor.solve(&slopes).dot(&slopes));
        (variance / correlations.n as f64 * (1.0 - self.omega())).sqrt()
    }

    pub fn se(self, z_error: f64) -> f64 {
        2.0 * self.omega().sqrt() * (1.0 - self.omega()) * z_error
    }

    /// Symmetric in that z, so it stays between 0 and 1 and keeps its width near 0.
    pub fn interval(self, z_error: f64, n: f64, level: f64) -> (f64, f64) {
        let (z, reach) = (libm::asinh(self.signal()), StudentT { df: n - 1.0 }.critical(level) * z_error);
        let omega = |z: f64| if z < 0.0 { 0.0 } else { libm::tanh(z) * libm::tanh(z) };
        let (low, high) = (omega(z - reach), omega(z + reach));
        // That z never reaches a bound. A wide interval that all but touches one is taken to include it.
        let near = if high - low > 0.1 { 0.0005 } else { 0.0 };
        (if low < near { 0.0 } else { low }, if high > 1.0 - near { 1.0 } else { high })
    }
}
