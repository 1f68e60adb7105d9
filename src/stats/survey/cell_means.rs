//! The weighted means of the cells of some factors, adjusted for any covariates.

use std::sync::Arc;

use super::least_squares::{Line, Variates, cholesky};
use super::{Statistic, Terms, Totals};
use crate::stats::model::algebra::{Matrix, Vector, times};

/// The covariates and then the scores, in cells.
#[derive(Clone)]
pub struct InCells {
    variates: Variates,
    terms: Terms,
    count: usize,
}

/// The cells under one set of weights.
pub struct CellFit {
    /// Of the whole weight.
    pub shares: Vec<f64>,
    /// For each cell: of the covariates, and then of the scores.
    pub means: Vec<Vec<f64>>,
    pub covariances: Vec<Matrix>,
    /// The means of all cases.
    centre: Vec<f64>,
    /// The covariances within the cells, pooled.
    within: Matrix,
    /// The line that the cells share.
    pub line: Option<Line>,
}

impl InCells {
    pub fn new(variates: Variates, codes: Vec<u32>, count: usize) -> Arc<Self> {
        Arc::new(Self { terms: variates.terms().within(codes, count), variates, count })
    }

    fn fit_of(&self, totals: Totals) -> CellFit {
        let (cells, width) = (0..self.count, self.variates.count());
        let total: f64 = cells.clone().map(|cell| totals.weight(cell)).sum();
        let shares = Vec::from_iter(cells.clone().map(|cell| totals.weight(cell) / total));
        let means = Vec::from_iter(cells.clone().map(|cell| self.variates.means(totals, cell)));
        let covariances = Vec::from_iter(cells.clone().map(|cell| self.variates.covariances(totals, cell)));
        let (mut centre, mut within) = (vec![0.0; width], Matrix::zeros(width, width));
        for cell in cells.filter(|&cell| shares[cell] > 0.0) {
            centre.iter_mut().zip(&means[cell]).for_each(|(centre, mean)| *centre += shares[cell] * mean);
            within += &covariances[cell] * shares[cell];
        }
        CellFit { line: Line::of(&centre, &within), shares, means, covariances, centre, within }
    }

    pub fn fit(&self, weights: &[f64]) -> CellFit {
        self.fit_of(self.terms.totals(&self.terms.sums(weights)))
    }

    pub fn statistic(
        self: Arc<Self>,
        estimates: impl Fn(&CellFit) -> Vec<f64> + Send + Sync + 'static,
    ) -> Statistic {
        Statistic::of_sums(self.terms.clone(), move |totals| estimates(&self.fit_of(totals)))
    }
}

impl CellFit {
    fn covariates(&self) -> usize {
        self.centre.len() - 1
    }

    pub fn slopes(&self) -> Vec<f64> {
        slopes_of(self.line.as_ref(), self.covariates())
    }

    /// Each cell's mean where the covariates are at the means of all cases.
    pub fn adjusted(&self) -> Vec<f64> {
        let slopes = self.slopes();
        let of_cell = |means: &Vec<f64>| {
            let moves = slopes.iter().zip(means).zip(&self.centre).map(|((b, own), all)| b * (own - all));
            means[slopes.len()] - moves.sum::<f64>()
        };
        self.means.iter().map(of_cell).collect()
    }

    /// How the slopes within each later cell differ from those within the first.
    pub fn slope_gaps(&self) -> Vec<f64> {
        let own = |cell: usize| {
            slopes_of(Line::of(&self.means[cell], &self.covariances[cell]).as_ref(), self.covariates())
        };
        let first = own(0);
        (1..self.means.len()).flat_map(|cell| own(cell).into_iter().zip(&first).map(|(a, b)| a - b)).collect()
    }

    /// The variance of the scores within the cells.
    pub fn within_variance(&self) -> f64 {
        self.within[(self.covariates(), self.covariates())]
    }

    /// What the covariates leave of that.
    pub fn error_variance(&self) -> f64 {
        self.within_variance() - self.line.as_ref().map_or(f64::NAN, |line| line.explained.iter().sum())
    }

    /// Partial eta squared, for some contrasts of the adjusted means followed by the slopes.
    pub fn share(&self, contrasts: &Matrix) -> f64 {
        let (Some(line), cells, covariates) = (&self.line, self.means.len(), self.covariates()) else {
            return f64::NAN;
        };
        // The covariances that least squares would give these estimates, for an error variance of 1.
        let by_slope = Matrix::from_fn(covariates, cells + covariates, |slope, at| match at < cells {
            true => self.centre[slope] - self.means[at][slope],
            false => f64::from(at - cells == slope),
        });
        let mut spread = by_slope.tr_mul(&line.factor.solve(&by_slope));
        (0..cells).for_each(|cell| spread[(cell, cell)] += 1.0 / self.shares[cell]);
        let values = contrasts.transpose().tr_mul(&Vector::from([self.adjusted(), self.slopes()].concat()));
        let factor = cholesky(times(&times(contrasts, &spread), &contrasts.transpose()));
        let explained = factor.map_or(f64::NAN, |factor| values.dot(&factor.solve(&values)));
        explained / (explained + self.error_variance())
    }
}

fn slopes_of(line: Option<&Line>, count: usize) -> Vec<f64> {
    line.map_or_else(|| vec![f64::NAN; count], |line| line.slopes.as_slice().into())
}
