//! A model's parameters by name, with their sampling covariances.

use super::algebra::{Matrix, Vector, times};

/// A function is fixed by the others if they leave less than this share of its standard error.
const DEPENDENT: f64 = 1e-7;

pub struct Estimates<Name> {
    names: Vec<Name>,
    /// NaN throughout if the data don't settle the parameters.
    covariances: Matrix,
}

impl<Name: PartialEq> Estimates<Name> {
    /// `information` is the curvature of the log-likelihood at its maximum, negated, with a row for each name.
    pub fn new(names: Vec<Name>, information: Matrix) -> Self {
        let unsettled = || Matrix::from_element(names.len(), names.len(), f64::NAN);
        Self { covariances: information.cholesky().map_or_else(unsettled, |factor| factor.inverse()), names }
    }

    pub fn with_covariances(names: Vec<Name>, covariances: Matrix) -> Self {
        Self { names, covariances }
    }

    /// With the errors of a sandwich, given the covariances of the whole sample's scores.
    pub fn sandwiched(self, scores: &Matrix) -> Self {
        Self { covariances: times(&self.covariances, &times(scores, &self.covariances)), ..self }
    }

    /// Wald's chi-square for the test that several functions of the parameters are all 0. Each has its value, and a
    /// column of `derivatives`. It is NaN if some combination of them has no error.
    pub fn wald(&self, values: &Vector, derivatives: &Matrix) -> f64 {
        let covariances = derivatives.tr_mul(&times(&self.covariances, derivatives));
        let errors = covariances.diagonal().map(f64::sqrt);
        let factor = covariances.cholesky().filter(|factor| {
            errors.iter().enumerate().all(|(place, se)| factor.l_dirty()[(place, place)] > DEPENDENT * se)
        });
        factor.map_or(f64::NAN, |factor| factor.solve(values).dot(values))
    }

    /// The standard error of a function of the parameters, from its derivative by each. This is the delta method.
    pub fn derived_se(&self, derivatives: &[(Name, f64)]) -> f64 {
        let place =
            |name| self.names.iter().position(|own| own == name).expect("a model knows its own parameters");
        let placed = Vec::from_iter(derivatives.iter().map(|(name, derivative)| (place(name), derivative)));
        let row = |&(i, a): &(usize, &f64)| {
            placed.iter().map(|&(j, b)| a * b * self.covariances[(i, j)]).sum::<f64>()
        };
        placed.iter().map(row).sum::<f64>().sqrt()
    }
}
