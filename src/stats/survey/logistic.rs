//! Logistic regression by weighted likelihood (Binder, 1983).

use std::sync::Arc;

use super::Statistic;
use super::least_squares::{Variates, cholesky};
use super::sparse_rows::SparseRows;
use super::statistic::OfEstimate;
use super::sums::Values;
use crate::stats::logistic::chance;
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::sum::dot;

const BLOCK: usize = 256;
/// Separated outcomes keep the steps long, so a fit that needs more than this has no maximum.
const MOST_STEPS: usize = 30;
/// A step that changes no log odds by more than this leaves an error of about its square.
const SETTLED: f64 = 1e-5;

/// The regression of the last of some columns, which holds 0 and 1, on the others.
pub struct WeightedLogistic {
    variates: Variates,
    outcomes: Arc<Vec<f64>>,
    /// Of the predictors. They are taken from the values, so that the information keeps its digits.
    centres: Vec<f64>,
    /// The greatest distance of each predictor from its centre.
    reaches: Vec<f64>,
    /// The log odds at the centres, and then the slopes.
    parameters: Vector,
}

impl WeightedLogistic {
    /// `None` if the outcomes are separated, or a predictor is redundant.
    pub fn of(
        variates: Variates,
        outcomes: Arc<Vec<f64>>,
        centres: Vec<f64>,
        weights: &[f64],
    ) -> Option<Self> {
        let reach = |((low, high), centre): (&(f64, f64), &f64)| (high - centre).max(centre - low);
        let reaches = variates.ranges.iter().zip(&centres).map(reach).collect();
        let even =
            Self { parameters: Vector::zeros(centres.len() + 1), variates, outcomes, centres, reaches };
        Some(Self { parameters: even.maximum(weights)?, ..even })
    }

    /// Newton's method, from its own parameters.
    fn maximum(&self, weights: &[f64]) -> Option<Vector> {
        let mut parameters = self.parameters.clone();
        for _ in 0..MOST_STEPS {
            let (gradient, information) = self.derivatives(&parameters, weights);
            let step = cholesky(information)?.solve(&gradient);
            parameters += &step;
            let changes =
                [1.0].iter().chain(&self.reaches).zip(&step).map(|(reach, step)| reach * step.abs());
            if changes.sum::<f64>() < SETTLED {
                return Some(parameters);
            }
        }
        None
    }

    /// The gradient of the log-likelihood, and the information.
    fn derivatives(&self, parameters: &Vector, weights: &[f64]) -> (Vector, Matrix) {
        match &self.variates.terms.values {
            Values::Columns(columns) => self.by_columns(columns, parameters, weights),
            Values::Sparse(rows) => self.by_rows(rows, parameters, weights),
        }
    }

    fn by_rows(&self, rows: &SparseRows, parameters: &Vector, weights: &[f64]) -> (Vector, Matrix) {
        let (terms, width) = (&self.variates.terms, parameters.len());
        let (mut moments, mut spreads) = (vec![0.0; width + 1], Vec::with_capacity(weights.len()));
        let cases = self.along(parameters.as_slice()).zip(weights).zip(self.outcomes.iter());
        for (((logit, weight), y), row) in cases.zip(rows.rows()) {
            let p = chance(logit);
            moments[0] += weight * (y - p);
            row.iter().for_each(|&(column, x)| moments[1 + column as usize] += weight * (y - p) * x);
            spreads.push(weight * p * (1.0 - p));
        }
        let gradient = Vector::from_fn(width, |at, _| match at {
            0 => moments[0],
            _ => moments[at] + moments[0] * (terms.origins[at - 1] - self.centres[at - 1]),
        });
        let sums = terms.sums(&spreads);
        let totals = terms.totals(&sums);
        let gap = |at: usize| if at == 0 { 1.0 } else { totals.mean(0, at - 1) - self.centres[at - 1] };
        let covariance =
            |i: usize, j: usize| if i * j == 0 { 0.0 } else { totals.covariance(0, i - 1, j - 1) };
        (
            gradient,
            Matrix::from_fn(width, width, |i, j| totals.weight(0) * (covariance(i, j) + gap(i) * gap(j))),
        )
    }

    fn by_columns(
        &self,
        columns: &[Arc<Vec<f64>>],
        parameters: &Vector,
        weights: &[f64],
    ) -> (Vector, Matrix) {
        let width = parameters.len();
        let (mut gradient, mut information) = (Vector::zeros(width), Matrix::zeros(width, width));
        let (mut block, mut scaled) = (vec![], vec![]);
        for (start, weights) in (0..).step_by(BLOCK).zip(weights.chunks(BLOCK)) {
            let length = weights.len();
            block.clear();
            block.resize(length, 1.0);
            for (column, centre) in columns.iter().zip(&self.centres) {
                block.extend(column[start..start + length].iter().map(|x| x - centre));
            }
            let (mut logits, mut errors, mut spreads) = ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
            for (column, parameter) in block.chunks(length).zip(parameters) {
                logits.iter_mut().zip(column).for_each(|(logit, x)| *logit += parameter * x);
            }
            for (case, (weight, y)) in weights.iter().zip(&self.outcomes[start..]).enumerate() {
                let p = chance(logits[case]);
                (errors[case], spreads[case]) = (weight * (y - p), weight * p * (1.0 - p));
            }
            for (i, column) in block.chunks(length).enumerate() {
                gradient[i] += dot(column, &errors[..length]);
                scaled.clear();
                scaled.extend(column.iter().zip(&spreads).map(|(x, spread)| x * spread));
                for (j, other) in block.chunks(length).enumerate().take(i + 1) {
                    information[(i, j)] += dot(&scaled, other);
                }
            }
        }
        information.fill_upper_triangle_with_lower_triangle();
        (gradient, information)
    }

    /// For each case, the value of an equation in the centred predictors.
    fn along(&self, parameters: &[f64]) -> impl Iterator<Item = f64> + use<> {
        let constant = parameters[0];
        self.variates.combined(&self.centres, &parameters[1..]).into_iter().map(move |sum| sum + constant)
    }

    /// The R² of Cox and Snell and that of Nagelkerke, in the form that Lumley (2017) gives them for a design.
    pub fn pseudo_r2(&self, weights: &[f64]) -> [f64; 2] {
        let (total, logits) = (weights.iter().sum::<f64>(), self.along(self.parameters.as_slice()));
        let loss =
            |(logit, y): (f64, &f64)| libm::log1p(libm::exp(-logit.abs())) + logit.max(0.0) - y * logit;
        let own = dot(&Vec::from_iter(logits.zip(self.outcomes.iter()).map(loss)), weights) / total;
        let share = dot(&self.outcomes, weights) / total;
        let null = -share * libm::log(share) - (1.0 - share) * libm::log1p(-share);
        let cox_snell = (-libm::expm1(2.0 * (own - null))).max(0.0);
        [cox_snell, cox_snell / -libm::expm1(-2.0 * null)]
    }

    /// The share of the weight whose outcome is the one that the equation finds likelier.
    pub fn accuracy(&self, weights: &[f64]) -> f64 {
        let cases = self.along(self.parameters.as_slice()).zip(self.outcomes.iter());
        let is_right = Vec::from_iter(cases.map(|(logit, y)| f64::from((logit > -1e-9) == (*y == 1.0))));
        dot(&is_right, weights) / weights.iter().sum::<f64>()
    }

    /// The intercept and the slopes. Each replicate starts from this fit.
    pub fn statistic(self) -> Statistic {
        let fit = Arc::new(self);
        let own = fit.clone();
        let estimates = move |weights: &[f64]| match own.maximum(weights) {
            Some(mut found) => {
                found[0] -= dot(&found.as_slice()[1..], &own.centres);
                found.data.into()
            }
            None => vec![f64::NAN; own.parameters.len()],
        };
        Statistic::of_weights(estimates).with_influence_of_each(move |weights| fit.influence(weights))
    }

    fn influence(&self, weights: &[f64]) -> OfEstimate {
        let Some(factor) = cholesky(self.derivatives(&self.parameters, weights).1) else {
            return Box::new(|_| None);
        };
        let cases = self.along(self.parameters.as_slice()).zip(self.outcomes.iter());
        let errors = cases.map(|(logit, y)| y - chance(logit)).collect();
        self.variates.influence_on_weights(self.centres.clone(), factor.inverse(), errors)
    }
}
