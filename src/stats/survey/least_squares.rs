//! Weighted least squares and correlations, from weighted covariances.

use std::sync::Arc;

use nalgebra::{Cholesky, Dyn};

use super::{Statistic, Terms, Totals};
use crate::stats::model::Term;
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::order::extremes;
use crate::stats::sum::dot;

/// A variable that keeps less of its variance than this, beside the others, is made of them.
const REDUNDANT: f64 = 1e-10;
/// A figure below this share of those that it was worked out from is what rounding leaves of 0.
const ROUNDING: f64 = 1e-14;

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
    pub columns: Vec<Arc<Vec<f64>>>,
    /// For each, the least variance that isn't rounding.
    floors: Vec<f64>,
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
        let floor =
            |x: &Arc<Vec<f64>>| extremes(x).map_or(0.0, |(low, high)| ROUNDING * (high - low).powi(2));
        Self { floors: columns.iter().map(floor).collect(), columns }
    }

    /// The terms of a model, and then some other columns.
    pub fn of_terms(terms: &[Term], others: &[&Arc<Vec<f64>>]) -> Self {
        let column = |term: &Term| match term {
            Term::Numbers(values) => values.clone(),
            other => Arc::new(other.centred(0..others[0].len(), 0.0)),
        };
        Self::new(terms.iter().map(column).chain(others.iter().map(|&own| own.clone())).collect())
    }

    pub fn terms(&self) -> Terms {
        Terms::products(self.columns.clone())
    }

    pub fn means(&self, totals: Totals, group: usize) -> Vec<f64> {
        (0..self.columns.len()).map(|column| totals.mean(group, column)).collect()
    }

    /// Those of a column that doesn't vary in the group are exactly 0.
    pub fn covariances(&self, totals: Totals, group: usize) -> Matrix {
        let count = self.columns.len();
        let is_flat =
            Vec::from_iter((0..count).map(|at| totals.covariance(group, at, at) <= self.floors[at]));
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
        let (own, count) = (self.clone(), self.columns.len());
        let weights = move |totals: Totals| match Line::of(&own.means(totals, 0), &own.covariances(totals, 0))
        {
            Some(line) => [line.intercept].iter().chain(&line.slopes).copied().collect(),
            None => vec![f64::NAN; count],
        };
        Statistic::of_sums(self.terms(), weights).with_influence(move |weights| self.influence(weights))
    }

    /// Each case moves the weights by its residual times its place among the predictors (Binder, 1983).
    fn influence(&self, weights: &[f64]) -> Vec<Vec<f64>> {
        let ((means, covariances), total) = (self.moments(weights), weights.iter().sum::<f64>());
        let Some(line) = Line::of(&means, &covariances) else { return vec![] };
        let against = Vec::from_iter(line.slopes.iter().map(|slope| -slope).chain([1.0]));
        let shares = Vec::from_iter(self.combined(&means, &against).into_iter().map(|error| error / total));
        let of_slope = |row: &[f64]| {
            Vec::from_iter(self.combined(&means, row).into_iter().zip(&shares).map(|(x, share)| x * share))
        };
        let slopes = line.factor.inverse().as_slice().chunks(means.len() - 1).map(of_slope).collect();
        with_intercept(shares, slopes, &means)
    }

    /// For each case, a weighted sum of the deviations of the first columns from their means.
    pub(super) fn combined(&self, means: &[f64], weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns[0].len()];
        for ((column, mean), weight) in self.columns.iter().zip(means).zip(weights) {
            sums.iter_mut().zip(column.iter()).for_each(|(sum, x)| *sum += weight * (x - mean));
        }
        sums
    }

    /// The correlation of the last two columns, with any others removed from the first of them, or from both.
    pub fn correlation(self, is_removed_from_both: bool) -> Statistic {
        Statistic::of_sums(self.terms(), move |totals| {
            let (all, p) = (self.covariances(totals, 0), self.columns.len() - 2);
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

/// The influence on the intercept and the slopes, from that on the equation's value at the predictors' `means`.
pub(super) fn with_intercept(mut centre: Vec<f64>, slopes: Vec<Vec<f64>>, means: &[f64]) -> Vec<Vec<f64>> {
    for (slope, mean) in slopes.iter().zip(means) {
        centre.iter_mut().zip(slope).for_each(|(centre, own)| *centre -= mean * own);
    }
    [centre].into_iter().chain(slopes).collect()
}
