//! What an analysis of covariance asks of a fit.

use std::ops::Range;
use std::sync::Arc;

use super::{Design, Fit, Redundant, Term, triangular};
use crate::stats::model::algebra;
use crate::stats::one_way::{FTest, split};
use crate::stats::sum::pairwise_dot;

impl Fit {
    /// The test of what `terms` add to all the others.
    pub fn test_of(&self, terms: Range<usize>) -> FTest {
        let (p, mut columns) = (self.slopes().len(), self.triangle.clone());
        columns[terms.start + 1..=p].rotate_left(terms.len());
        let outcome = &triangular(columns)[p + 1];
        let added = &outcome[p + 1 - terms.len()..=p];
        // What rounding alone leaves is nothing.
        let explained = Some(pairwise_dot(added, added)).filter(|&added| added > self.squares(p) * 1e-28);
        FTest { explained: explained.unwrap_or(0.0), df1: terms.len() as f64, ..self.test() }
    }

    /// The covariances of the fitted means at these values of the terms, in units of the error variance.
    pub fn covariances_at(&self, points: &[Vec<f64>]) -> algebra::Matrix {
        let size = self.means.len();
        let mut centred = algebra::Matrix::from_fn(size, points.len(), |row, point| match row {
            0 => 1.0,
            _ => points[point][row - 1] - self.means[row - 1],
        });
        algebra::Matrix::from_fn(size, size, |row, column| self.triangle[row][column])
            .solve_lower_triangular_mut(&mut centred);
        centred.tr_mul(&centred)
    }
}

/// A fit of its own in each group.
#[derive(Clone)]
pub struct SeparateLines {
    /// For each group, the slope of each covariate. It is NaN where the group's cases can't show it.
    pub slopes: Vec<Vec<f64>>,
    /// The test of these lines against parallel ones.
    pub test: FTest,
}

impl SeparateLines {
    /// The terms of `design` are the dummies of the groups and then the covariates, and `parallel` is its fit.
    pub fn of(design: &Design, parallel: &Fit, codes: &[u32], groups: usize) -> Self {
        let covariates = &design.terms[groups - 1..];
        let of_group = |y| Design { terms: vec![], y: Arc::new(y) };
        let mut designs: Vec<_> =
            split(design.y.iter().copied(), codes, groups).into_iter().map(of_group).collect();
        for term in covariates {
            let parts = split(term.centred(0..codes.len(), 0.0).into_iter(), codes, groups);
            designs
                .iter_mut()
                .zip(parts)
                .for_each(|(own, part)| own.terms.push(Term::Numbers(Arc::new(part))));
        }
        let (slopes, tests): (Vec<_>, Vec<_>) = designs.into_iter().map(fit_what_varies).unzip();
        let (residual, df2) =
            tests.iter().fold((0.0, 0.0), |(sum, df), own| (sum + own.residual, df + own.df2));
        let common = parallel.test();
        let explained = (common.residual - residual).max(0.0);
        Self { slopes, test: FTest { explained, residual, df1: common.df2 - df2, df2 } }
    }
}

/// The slopes and the test of a fit that leaves out its redundant terms.
fn fit_what_varies(mut design: Design) -> (Vec<f64>, FTest) {
    let mut slopes = vec![f64::NAN; design.terms.len()];
    let mut kept = Vec::from_iter(0..slopes.len());
    loop {
        match design.fit() {
            Ok(fit) => {
                kept.into_iter().zip(fit.slopes()).for_each(|(term, &slope)| slopes[term] = slope);
                return (slopes, fit.test());
            }
            Err(Redundant { term, .. }) => {
                design.terms.remove(term);
                kept.remove(term);
            }
        }
    }
}
