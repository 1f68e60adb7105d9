//! Logistic regression by weighted likelihood (Binder, 1983).

use std::sync::Arc;

use super::Statistic;
use super::least_squares::{Variates, cholesky, with_intercept};
use crate::stats::logistic::chance;
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::order::extremes;
use crate::stats::sum::dot;

const BLOCK: usize = 256;
/// Separated outcomes keep the steps long, so a fit that needs more than this has no maximum.
const MOST_STEPS: usize = 30;
/// A step that changes no log odds by more than this leaves an error of about its square.
const SETTLED: f64 = 1e-5;

/// The regression of the last of some columns, which holds 0 and 1, on the others.
pub struct WeightedLogistic {
    variates: Variates,
    /// Of the predictors. They are taken from the values, so that the information keeps its digits.
    centres: Vec<f64>,
    /// The greatest distance of each predictor from its centre.
    reaches: Vec<f64>,
    /// The log odds at the centres, and then the slopes.
    parameters: Vector,
}

impl WeightedLogistic {
    /// `None` if the outcomes are separated, or a predictor is redundant.
    pub fn of(variates: Variates, centres: Vec<f64>, weights: &[f64]) -> Option<Self> {
        let reach = |(x, centre): (&Arc<Vec<f64>>, &f64)| {
            extremes(x).map_or(0.0, |(low, high)| (high - centre).max(centre - low))
        };
        let reaches = variates.columns.iter().zip(&centres).map(reach).collect();
        let even = Self { parameters: Vector::zeros(centres.len() + 1), variates, centres, reaches };
        Some(Self { parameters: even.maximum(weights)?, ..even })
    }

    fn outcomes(&self) -> &[f64] {
        &self.variates.columns[self.variates.columns.len() - 1]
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
        let width = parameters.len();
        let (mut gradient, mut information) = (Vector::zeros(width), Matrix::zeros(width, width));
        let (mut block, mut scaled) = (vec![], vec![]);
        for (start, weights) in (0..).step_by(BLOCK).zip(weights.chunks(BLOCK)) {
            let length = weights.len();
            block.clear();
            block.resize(length, 1.0);
            for (column, centre) in self.variates.columns.iter().zip(&self.centres) {
                block.extend(column[start..start + length].iter().map(|x| x - centre));
            }
            let (mut logits, mut errors, mut spreads) = ([0.0; BLOCK], [0.0; BLOCK], [0.0; BLOCK]);
            for (column, parameter) in block.chunks(length).zip(parameters) {
                logits.iter_mut().zip(column).for_each(|(logit, x)| *logit += parameter * x);
            }
            for (case, (weight, y)) in weights.iter().zip(&self.outcomes()[start..]).enumerate() {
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
        let own = dot(&Vec::from_iter(logits.zip(self.outcomes()).map(loss)), weights) / total;
        let share = dot(self.outcomes(), weights) / total;
        let null = -share * libm::log(share) - (1.0 - share) * libm::log1p(-share);
        let cox_snell = (-libm::expm1(2.0 * (own - null))).max(0.0);
        [cox_snell, cox_snell / -libm::expm1(-2.0 * null)]
    }

    /// The share of the weight whose outcome is the one that the equation finds likelier.
    pub fn accuracy(&self, weights: &[f64]) -> f64 {
        let cases = self.along(self.parameters.as_slice()).zip(self.outcomes());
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
        Statistic::of_weights(estimates).with_influence(move |weights| fit.influence(weights))
    }

    fn influence(&self, weights: &[f64]) -> Vec<Vec<f64>> {
        let Some(factor) = cholesky(self.derivatives(&self.parameters, weights).1) else { return vec![] };
        let cases = self.along(self.parameters.as_slice()).zip(self.outcomes());
        let errors = Vec::from_iter(cases.map(|(logit, y)| y - chance(logit)));
        let of_row = |row: &[f64]| Vec::from_iter(self.along(row).zip(&errors).map(|(x, error)| x * error));
        let mut all = Vec::from_iter(factor.inverse().as_slice().chunks(self.parameters.len()).map(of_row));
        with_intercept(all.remove(0), all, &self.centres)
    }
}
