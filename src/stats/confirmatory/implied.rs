//! The moments that a group's parameters imply, and how each parameter moves them.
//!
//! Every parameter changes the covariances by `u·vᵀ + v·uᵀ`, where u and v come from a short list of vectors. So a
//! gradient or an information matrix needs only the products of those vectors, and no derivative is ever written out.

use super::structure::{Parameter, Structure};
use super::{Discrepancy, correlations};
use crate::stats::model::algebra::{Matrix, Vector, times};

pub struct Implied {
    /// A row for each item, and a column for each factor.
    pub loadings: Matrix,
    /// The factors' loadings on a second-order factor.
    pub general: Vector,
    /// The factors' covariances, with what a second-order factor adds.
    pub factors: Matrix,
    pub factor_means: Vector,
    pub residuals: Matrix,
    pub covariances: Matrix,
    pub means: Vector,
    pub thresholds: Vec<Vec<f64>>,
    pub(super) has_totals: bool,
    /// The vectors that follow the items' own unit vectors: Λ, ΛΦ and Λγ.
    vectors: Matrix,
}

/// What a unit of one parameter adds: `half · (u·vᵀ + v·uᵀ)` to the covariances, and `shift · u` to the means.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub u: usize,
    pub v: usize,
    pub half: f64,
    pub shift: f64,
}

impl Implied {
    pub(super) fn new(structure: &Structure, values: &[f64]) -> Self {
        let (p, m) = (structure.model.items, structure.model.columns().len());
        let (mut loadings, mut factors, mut residuals) =
            (Matrix::zeros(p, m), Matrix::zeros(m, m), Matrix::zeros(p, p));
        let (mut general, mut factor_means, mut means) =
            (Vector::zeros(m), Vector::zeros(m), Vector::zeros(p));
        let mut thresholds = vec![vec![]; structure.thresholds.len()];
        for (&parameter, &value) in structure.parameters.iter().zip(values) {
            match parameter {
                Parameter::Loading { item, factor } => loadings[(item, factor)] = value,
                Parameter::General(factor) => general[factor] = value,
                Parameter::Factors(a, b) => (factors[(a, b)], factors[(b, a)]) = (value, value),
                Parameter::Residuals(i, j) => (residuals[(i, j)], residuals[(j, i)]) = (value, value),
                Parameter::Intercept(item) => means[item] = value,
                Parameter::Mean(factor) => factor_means[factor] = value,
                Parameter::Threshold { item, .. } => thresholds[item].push(value),
            }
        }
        factors.ger(1.0, &general, &general, 1.0);
        means.gemv(1.0, &loadings, &factor_means, 1.0);
        let mut vectors = Matrix::zeros(p, 2 * m + 1);
        vectors.columns_mut(0, m).copy_from(&loadings);
        vectors.columns_mut(m, m).copy_from(&times(&loadings, &factors));
        vectors.column_mut(2 * m).gemv(1.0, &loadings, &general, 0.0);
        let mut common = Matrix::zeros(p, p);
        (0..m).for_each(|factor| common.ger(1.0, &vectors.column(m + factor), &loadings.column(factor), 1.0));
        common.fill_upper_triangle_with_lower_triangle();
        let has_totals = structure.has_totals();
        if has_totals {
            residuals.set_diagonal(&(residuals.diagonal() - common.diagonal()));
        }
        let covariances = common + &residuals;
        Self {
            loadings,
            general,
            factors,
            factor_means,
            residuals,
            covariances,
            means,
            thresholds,
            has_totals,
            vectors,
        }
    }

    pub(super) fn change(&self, parameter: Parameter) -> Change {
        let (p, m) = self.loadings.shape();
        let (u, v, half, shift) = match parameter {
            Parameter::Loading { item, factor } => (item, p + m + factor, 1.0, self.factor_means[factor]),
            Parameter::General(factor) => (p + factor, p + 2 * m, 1.0, 0.0),
            Parameter::Factors(a, b) => (p + a, p + b, if a == b { 0.5 } else { 1.0 }, 0.0),
            Parameter::Residuals(i, j) => (i, j, if i == j { 0.5 } else { 1.0 }, 0.0),
            Parameter::Intercept(item) => (item, item, 0.0, 1.0),
            Parameter::Mean(factor) => (p + factor, p + factor, 0.0, 1.0),
            Parameter::Threshold { item, .. } => (item, item, 0.0, 0.0),
        };
        Change { u, v, half, shift }
    }

    /// One item's entry in the vector at `place`.
    pub(super) fn entry(&self, place: usize, item: usize) -> f64 {
        place
            .checked_sub(self.vectors.nrows())
            .map_or(f64::from(place == item), |own| self.vectors[(item, own)])
    }

    /// The product of each of the vectors with each column of `matrix`.
    pub(super) fn projected(&self, matrix: &Matrix) -> Matrix {
        let (p, more) = self.vectors.shape();
        let mut all = matrix.clone().insert_rows(p, more, 0.0);
        all.rows_mut(p, more).copy_from(&self.vectors.tr_mul(matrix));
        all
    }

    /// `uᵀ · matrix · v` for every two of the vectors. The matrix is symmetric.
    pub(super) fn products(&self, matrix: &Matrix) -> Matrix {
        self.projected(&self.projected(matrix).transpose())
    }

    /// The slope of a discrepancy in each of the `parameters`.
    pub(super) fn gradient(&self, discrepancy: &Discrepancy, parameters: &[Parameter]) -> Vec<f64> {
        let mut slopes = discrepancy.covariances.clone();
        if self.has_totals {
            slopes.fill_diagonal(0.0);
        }
        let means = Matrix::from_column_slice(slopes.nrows(), 1, discrepancy.means.as_slice());
        let (products, shifts) = (self.products(&slopes), self.projected(&means));
        let slope = |&parameter: &Parameter| match (parameter, self.change(parameter)) {
            (Parameter::Threshold { item, step }, _) => discrepancy.thresholds[item][step],
            (Parameter::Residuals(i, j), _) if i == j => discrepancy.covariances[(i, i)],
            (_, Change { u, v, half, shift }) => 2.0 * half * products[(u, v)] + shift * shifts[u],
        };
        parameters.iter().map(slope).collect()
    }

    /// A parameter's value if every item and factor has a variance of 1. For two residuals it is their correlation.
    pub fn standardized(&self, parameter: Parameter) -> f64 {
        let (item_sd, factor_sd) = (|i| self.covariances[(i, i)].sqrt(), |f| self.factors[(f, f)].sqrt());
        match parameter {
            Parameter::Loading { item, factor } => {
                self.loadings[(item, factor)] * factor_sd(factor) / item_sd(item)
            }
            Parameter::General(factor) => self.general[factor] / factor_sd(factor),
            Parameter::Factors(a, b) => self.factors[(a, b)] / (factor_sd(a) * factor_sd(b)),
            Parameter::Residuals(i, j) if i == j => self.residuals[(i, i)] / self.covariances[(i, i)],
            Parameter::Residuals(i, j) => {
                self.residuals[(i, j)] / (self.residuals[(i, i)] * self.residuals[(j, j)]).abs().sqrt()
            }
            Parameter::Intercept(item) => self.means[item] / item_sd(item),
            Parameter::Mean(factor) => self.factor_means[factor] / factor_sd(factor),
            Parameter::Threshold { item, step } => {
                (self.thresholds[item][step] - self.means[item]) / item_sd(item)
            }
        }
    }

    pub fn correlations(&self) -> Matrix {
        correlations(&self.covariances)
    }
}
