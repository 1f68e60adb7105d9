//! A correlation matrix that can be factored, and whether it is worth factoring.

use super::fit::Test;
use crate::stats::covariance::Covariances;
use crate::stats::model::algebra::{Matrix, eigenvalues};

/// An item with less variance of its own than this is made from the others, as a rounded average is.
const LEAST_OWN: f64 = 1e-4;
/// With fewer spare rows than this, chance alone can leave an item so little, and only an exact link counts.
const SPARE_ROWS: usize = 10;
const EXACTLY_NONE: f64 = 1e-10;
/// An item whose weight in such a link is below this share of the largest isn't part of it.
const LEAST_WEIGHT: f64 = 0.01;

/// What keeps a set of items from being factored. Each is given by its place.
#[derive(Debug, PartialEq)]
pub enum Flaw {
    TooFewRows,
    Constant(Vec<usize>),
    /// Its squares overflow or underflow.
    OutOfRange(usize),
    /// `item` is a weighted sum of `others`.
    Dependent {
        item: usize,
        others: Vec<usize>,
    },
}

/// Positive definite.
pub struct Correlations {
    pub r: Matrix,
    pub n: usize,
    pub sds: Vec<f64>,
    /// Largest first.
    pub eigenvalues: Vec<f64>,
    pub(super) inverse: Matrix,
    /// Under a design.
    pub(super) scaled_sphericity: Option<Test>,
}

impl Correlations {
    /// Of the `items` of a matrix that rests on complete rows.
    pub fn of(matrix: &Covariances, items: &[usize]) -> Result<Self, Flaw> {
        let (k, n) = (items.len(), matrix.sizes().0);
        if n <= k {
            return Err(Flaw::TooFewRows);
        }
        let sds: Vec<f64> = items.iter().map(|&item| matrix.covariance(item, item).sqrt()).collect();
        let constant: Vec<usize> = (0..k).filter(|&i| sds[i] == 0.0).collect();
        if !constant.is_empty() {
            return Err(Flaw::Constant(constant));
        }
        let r = Matrix::from_fn(k, k, |i, j| if i == j { 1.0 } else { matrix.r(items[i], items[j]) });
        let wild = (0..k).find(|&i| !sds[i].is_finite());
        if let Some(item) = wild.or_else(|| r.iter().position(|r| !r.is_finite()).map(|place| place % k)) {
            return Err(Flaw::OutOfRange(item));
        }
        let inverse = inverse(&r, if n < k + SPARE_ROWS { EXACTLY_NONE } else { LEAST_OWN })?;
        Ok(Self { eigenvalues: eigenvalues(&r), r, n, sds, inverse, scaled_sphericity: None })
    }

    pub fn k(&self) -> usize {
        self.sds.len()
    }

    /// Kaiser, Meyer and Olkin's measure: the correlations against the partial correlations.
    pub fn kmo(&self) -> f64 {
        let (mut plain, mut partial) = (0.0, 0.0);
        for (i, j) in (0..self.k()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            plain += self.r[(i, j)] * self.r[(i, j)];
            partial +=
                self.inverse[(i, j)] * self.inverse[(i, j)] / (self.inverse[(i, i)] * self.inverse[(j, j)]);
        }
        plain / (plain + partial)
    }
}

/// Takes in one item at a time, regressing it on those before, so that a failure names its items.
fn inverse(r: &Matrix, least_own: f64) -> Result<Matrix, Flaw> {
    let k = r.nrows();
    let mut inverse = Matrix::zeros(k, k);
    for item in 0..k {
        let mut weights = -inverse.tr_mul(&r.column(item));
        weights[item] = 1.0;
        let own = weights.dot(&r.column(item));
        if own < least_own {
            // A total has the largest weight of its link. Of two copies, the later one is named.
            let largest = weights.amax();
            let item = (0..k).rfind(|&i| weights[i].abs() > (1.0 - LEAST_WEIGHT) * largest).unwrap_or(item);
            let others = (0..k).filter(|&i| i != item && weights[i].abs() > LEAST_WEIGHT * largest).collect();
            return Err(Flaw::Dependent { item, others });
        }
        inverse.ger(1.0 / own, &weights, &weights, 1.0);
    }
    Ok(inverse)
}
