//! McDonald's omega: the share of a total's variance that one common factor accounts for.

use super::correlations::Correlations;
use super::likelihood::Solution;
use crate::stats::model::algebra::{Matrix, Vector};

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

    /// By the delta method (Raykov, 2002), from the expected information under normality. NaN if the model isn't
    /// identified.
    pub fn se(self, correlations: &Correlations, solution: &Solution) -> f64 {
        let variance =
            self.solved(correlations, solution).map_or(f64::NAN, |[slopes, solved]| solved.dot(&slopes));
        self.slope_on_signal() * (variance / correlations.n as f64).sqrt()
    }

    fn slope_on_signal(self) -> f64 {
        2.0 * self.signal() * (1.0 - self.omega()).powi(2)
    }

    /// Omega's derivative by each covariance of the standardized items, where one factor fits them.
    pub fn gradient(self, correlations: &Correlations, solution: &Solution) -> Option<Matrix> {
        let (k, loadings, [_, solved]) =
            (correlations.k(), &solution.loadings, self.solved(correlations, solution)?);
        let with_diagonal = |i: usize, j: usize, own: f64| if i == j { own } else { 0.0 };
        let implied = Matrix::from_fn(k, k, |i, j| {
            loadings[i] * loadings[j] + with_diagonal(i, j, solution.uniquenesses[i])
        });
        let change = Matrix::from_fn(k, k, |i, j| {
            solved[i] * loadings[j] + loadings[i] * solved[j] + with_diagonal(i, j, solved[k + i])
        });
        let implied = implied.cholesky()?;
        Some(
            implied.solve(&implied.solve(&change).transpose())
                * (self.slope_on_signal() * self.loadings.signum() / 2.0),
        )
    }

    /// The slopes of the signed signal on the parameters, and those slopes over the information.
    fn solved(self, correlations: &Correlations, solution: &Solution) -> Option<[Vector; 2]> {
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
        let slopes = Vector::from_fn(2 * k, |row, _| {
            let sd = correlations.sds[row % k] / self.error.sqrt();
            if row < k { sd } else { -self.loadings / self.error.sqrt() * sd * sd / 2.0 }
        });
        let solved = information.cholesky()?.solve(&slopes);
        Some([slopes, solved])
    }
}
