//! How well a model's items measure each of its factors, and whether the factors are distinct.

use super::{Fitted, General, Implied, Sample};
use crate::stats::model::algebra::{Matrix, Vector, times};
use crate::stats::ordinal::Bivariate;

impl Implied {
    /// Each item's loading on the general factor. That of a second-order factor comes through the others.
    pub fn general_loadings(&self, general: General) -> Vector {
        match general {
            General::SecondOrder => self.loadings.transpose().tr_mul(&self.general),
            General::Bifactor => self.loadings.column(self.loadings.ncols() - 1).into(),
        }
    }

    /// The covariances that all the factors together give the items.
    pub fn common(&self) -> Matrix {
        times(&self.loadings, &times(&self.factors, &self.loadings.transpose()))
    }

    /// Each item's covariance with one factor, per SD of that factor. It is the item's loading unless it has another.
    pub fn loadings_on(&self, factor: usize) -> Vector {
        self.loadings.transpose().tr_mul(&self.factors.column(factor)) / self.factors[(factor, factor)].sqrt()
    }
}

impl Fitted {
    /// The share of the variance of the total of `items` that the covariances `shared` make up, with each item turned to
    /// agree with its `direction`. For ordered items it is the share in the answers as they were given (Green and Yang, 2009).
    pub fn omega(&self, items: &[usize], shared: &Matrix, direction: &Vector, sds: &[f64]) -> f64 {
        let total = |matrix: &Matrix| {
            let covariance = |i: usize, j: usize| match &self.samples[0] {
                Sample::Scored(_) => matrix[(i, j)] * sds[i] * sds[j],
                Sample::Ordered(sample) => {
                    let normal = Bivariate::new(matrix[(i, j)].clamp(-1.0 + 1e-15, 1.0 - 1e-15));
                    let cuts = sample.thresholds[i]
                        .iter()
                        .flat_map(|&a| sample.thresholds[j].iter().map(move |&b| [a, b]));
                    cuts.map(|point| normal.excess(point)).sum()
                }
            };
            let pairs = items.iter().flat_map(|&i| items.iter().map(move |&j| (i, j)));
            pairs.map(|(i, j)| covariance(i, j) * (direction[i] * direction[j]).signum()).sum::<f64>()
        };
        total(shared) / total(self.samples[0].covariances())
    }

    /// The average variance extracted (Fornell and Larcker, 1981): a factor's share of its items' summed variances.
    pub fn ave(&self, factor: usize, sds: &[f64]) -> f64 {
        let (loadings, observed) = (self.implied(0).loadings_on(factor), self.samples[0].covariances());
        let items = self.structure.model.factors[factor].iter();
        let own = items.clone().map(|&item| (loadings[item] * sds[item]).powi(2));
        own.sum::<f64>() / items.map(|&item| observed[(item, item)] * sds[item] * sds[item]).sum::<f64>()
    }
}

/// The heterotrait-monotrait ratio of two sets of items (Henseler, Ringle and Sarstedt, 2015), from absolute correlations.
pub fn htmt(r: &Matrix, first: &[usize], second: &[usize]) -> f64 {
    let mean = |a: &[usize], b: &[usize]| {
        let pairs = a.iter().flat_map(|&i| b.iter().filter(move |&&j| i != j).map(move |&j| r[(i, j)].abs()));
        pairs.clone().sum::<f64>() / pairs.count() as f64
    };
    mean(first, second) / (mean(first, first) * mean(second, second)).sqrt()
}
