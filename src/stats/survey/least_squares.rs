//! Weighted least squares and correlations, from weighted covariances.

use std::sync::Arc;

use nalgebra::{Cholesky, Dyn};

use super::statistic::OfEstimate;
use super::sums::Values;
use super::{Statistic, Terms, Totals};
use crate::stats::model::Term;
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::order::extremes;
use crate::stats::sum::dot;

/// A variable that keeps less of its variance than this, beside the others, is made of them.
const REDUNDANT: f64 = 1e-10;
/// A figure below this share of those that it was worked out from is what rounding leaves of 0.
const ROUNDING: f64 = 1e-14;
/// From this many dummies on, rows are quicker to work with than columns, unless the other terms are as many.
const MANY_DUMMIES: usize = 12;

/// `None` unless the matrix is clearly positive definite.
pub fn cholesky(matrix: Matrix) -> Option<Cholesky<f64, Dyn>> {
    let diagonal = matrix.diagonal();
    let is_clear = |factor: &Cholesky<f64, Dyn>| {
        (0..diagonal.len()).all(|at| factor.l_dirty()[(at, at)].powi(2) > REDUNDANT * diagonal[at])
    };
    matrix.cholesky().filter(is_clear)
}

/// Columns on the same cases.
#[derive(Clone)]
pub struct Variates {
    pub(super) terms: Terms,
    /// The lowest and the highest value of each.
    pub(super) ranges: Vec<(f64, f64)>,
}

/// The regression of the last of some columns on the others.
pub struct Line {
    pub intercept: f64,
    pub slopes: Vector,
    /// The variance that each predictor accounts for, beyond those before it.
    pub explained: Vec<f64>,
    pub factor: Cholesky<f64, Dyn>,
}

impl Line {
    pub fn of(means: &[f64], covariances: &Matrix) -> Option<Self> {
        let p = means.len() - 1;
        let factor = cholesky(covariances.view((0, 0), (p, p)).into_owned())?;
        let products = Vector::from_fn(p, |at, _| covariances[(at, p)]);
        let slopes = factor.solve(&products);
        let along = |i: usize| (i..p).map(|j| factor.l_dirty()[(j, i)] * slopes[j]).sum::<f64>().powi(2);
        let intercept = means[p] - dot(slopes.as_slice(), means);
        let intercept = if intercept.abs() < ROUNDING * means[p].abs() { 0.0 } else { intercept };
        Some(Self { intercept, explained: (0..p).map(along).collect(), slopes, factor })
    }
}

impl Variates {
    pub fn new(columns: Vec<Arc<Vec<f64>>>) -> Self {
        let ranges = columns.iter().map(|x| extremes(x).unwrap_or_default()).collect();
        Self { terms: Terms::products(columns), ranges }
    }

    /// The terms of a model, and then some other columns.
    pub fn of_terms(terms: &[Term], others: &[&Arc<Vec<f64>>]) -> Self {
        let all =
            Vec::from_iter(terms.iter().cloned().chain(others.iter().map(|&x| Term::Numbers(x.clone()))));
        let column = |term: &Term| match term {
            Term::Numbers(values) => values.clone(),
            other => Arc::new(other.centred(0..others[0].len(), 0.0)),
        };
        let dummies = terms.iter().filter(|term| has_dummy(term)).count();
        if dummies < MANY_DUMMIES.max(all.len() - dummies) {
            return Self::new(all.iter().map(column).collect());
        }
        let ranges = all.iter().map(|term| extremes(&column(term)).unwrap_or_default()).collect();
        Self { terms: Terms::sparse_products(&all, others[0].len()), ranges }
    }

    pub fn terms(&self) -> Terms {
        self.terms.clone()
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn means(&self, totals: Totals, group: usize) -> Vec<f64> {
        (0..self.count()).map(|column| totals.mean(group, column)).collect()
    }

    /// Those of a column that doesn't vary in the group are exactly 0.
    pub fn covariances(&self, totals: Totals, group: usize) -> Matrix {
        let count = self.count();
        let floors = self.ranges.iter().map(|(low, high)| ROUNDING * (high - low).powi(2)).enumerate();
        let is_flat = Vec::from_iter(floors.map(|(at, floor)| totals.covariance(group, at, at) <= floor));
        Matrix::from_fn(count, count, |i, j| match is_flat[i] || is_flat[j] {
            true => 0.0,
            false => totals.covariance(group, i, j),
        })
    }

    /// The means and the covariances under one set of weights.
    pub fn moments(&self, weights: &[f64]) -> (Vec<f64>, Matrix) {
        let terms = self.terms();
        let sums = terms.sums(weights);
        (self.means(terms.totals(&sums), 0), self.covariances(terms.totals(&sums), 0))
    }

    /// The intercept and the slopes of the last column on the others.
    pub fn regression(self) -> Statistic {
        let (own, count) = (self.clone(), self.count());
        let weights = move |totals: Totals| match Line::of(&own.means(totals, 0), &own.covariances(totals, 0))
        {
            Some(line) => [line.intercept].iter().chain(&line.slopes).copied().collect(),
            None => vec![f64::NAN; count],
        };
        Statistic::of_sums(self.terms(), weights)
            .with_influence_of_each(move |weights| self.influence(weights))
    }

    /// Each case moves the weights by its residual times its place among the predictors (Binder, 1983).
    fn influence(&self, weights: &[f64]) -> OfEstimate {
        let ((means, covariances), total) = (self.moments(weights), weights.iter().sum::<f64>());
        let Some(line) = Line::of(&means, &covariances) else { return Box::new(|_| None) };
        let against = Vec::from_iter(line.slopes.iter().map(|slope| -slope).chain([1.0]));
        let shares = Vec::from_iter(self.combined(&means, &against).into_iter().map(|error| error / total));
        let p = line.slopes.len();
        let mut inverse = Matrix::identity(p + 1, p + 1);
        inverse.view_mut((1, 1), (p, p)).copy_from(&line.factor.inverse());
        self.influence_on_weights(means[..p].into(), inverse, shares)
    }

    /// The influence on an equation's intercept and slopes. `inverse` turns a case's error, times 1 and the deviations of
    /// its predictors, into its influence on the value at their `centres` and on the slopes.
    pub(super) fn influence_on_weights(
        &self,
        centres: Vec<f64>,
        inverse: Matrix,
        errors: Vec<f64>,
    ) -> OfEstimate {
        let own = self.clone();
        Box::new(move |estimate| {
            let row = match estimate {
                0 => {
                    &inverse * Vector::from_vec([1.0].into_iter().chain(centres.iter().map(|x| -x)).collect())
                }
                _ if estimate <= centres.len() => inverse.column(estimate).into_owned(),
                _ => return None,
            };
            let places = own.combined(&centres, &row.as_slice()[1..]).into_iter();
            Some(places.zip(&errors).map(|(place, error)| (row[0] + place) * error).collect())
        })
    }

    /// For each case, a weighted sum of the deviations of the first columns from their means.
    pub(super) fn combined(&self, means: &[f64], weights: &[f64]) -> Vec<f64> {
        match &self.terms.values {
            Values::Columns(columns) => {
                let mut sums = vec![0.0; columns[0].len()];
                for ((column, mean), weight) in columns.iter().zip(means).zip(weights) {
                    sums.iter_mut().zip(column.iter()).for_each(|(sum, x)| *sum += weight * (x - mean));
                }
                sums
            }
            Values::Sparse(rows) => {
                let gaps = self.terms.origins.iter().zip(means).map(|(origin, mean)| origin - mean);
                let at_origins: f64 = gaps.zip(weights).map(|(gap, weight)| weight * gap).sum();
                let part = |&(column, x): &(u32, f64)| weights.get(column as usize).map(|weight| weight * x);
                rows.rows().map(|row| at_origins + row.iter().filter_map(part).sum::<f64>()).collect()
            }
        }
    }

    /// The correlation of the last two columns, with any others removed from the first of them, or from both.
    pub fn correlation(self, is_removed_from_both: bool) -> Statistic {
        Statistic::of_sums(self.terms(), move |totals| {
            let (all, p) = (self.covariances(totals, 0), self.count() - 2);
            let Some(factor) = cholesky(all.view((0, 0), (p, p)).into_owned()) else { return vec![f64::NAN] };
            let products = all.view((0, p), (p, 2)).into_owned();
            let left = all.view((p, p), (2, 2)).into_owned() - products.tr_mul(&factor.solve(&products));
            let spread = |at: usize| match left[(at, at)] > REDUNDANT * all[(p + at, p + at)] {
                true => left[(at, at)].sqrt(),
                false => f64::NAN,
            };
            let second = if is_removed_from_both { spread(1) } else { all[(p + 1, p + 1)].sqrt() };
            vec![left[(0, 1)] / spread(0) / second]
        })
    }
}

fn has_dummy(term: &Term) -> bool {
    match term {
        Term::Numbers(_) => false,
        Term::Contrast { .. } => true,
        Term::Product(factors) => factors.iter().any(has_dummy),
    }
}
