//! Scores in the cells of one factor or several, under a design.

use super::inference::{weights_of, without_weight};
use crate::library::comparing::factors::{Columns, Factor, cell_name, check_size, crossed};
use crate::library::refusals::must_have_groups;
use crate::library::survey::prelude::*;
use crate::stats::factorial::Part as Role;
use crate::stats::model::Term;
use crate::stats::model::algebra::Matrix;
use crate::stats::survey::cell_means::{CellFit, InCells};
use crate::stats::survey::least_squares::Variates;

/// With fewer cases than this in a group, the design's standard error of its mean is often too small.
const SMALL_GROUP: usize = 10;

pub struct Groups {
    pub y: Scores,
    /// Each combination of the factors' levels is a group.
    pub cells: Grouping,
    pub factors: Vec<Factor>,
    /// Whether the factors were given as a list.
    pub is_factorial: bool,
}

/// The size of a group, with its weighted mean and SD.
#[derive(Clone, Copy)]
pub struct Described {
    pub n: usize,
    pub mean: f64,
    pub sd: f64,
}

impl Groups {
    pub fn one(y: Scores, cells: Grouping) -> Result<Self, Fault> {
        must_have_groups(&cells)?;
        let factors = vec![Factor::of(&cells)];
        check_size(&factors).map(|()| Self { y, cells, factors, is_factorial: false })
    }

    pub fn several(y: Scores, columns: Columns<Grouping>) -> Result<Self, Fault> {
        let (cells, factors) = crossed(&columns, &y.cases)?;
        Ok(Self { y, cells, factors, is_factorial: true })
    }

    pub fn count(&self) -> usize {
        self.cells.categories.values.len()
    }

    pub fn name(&self, cell: usize) -> String {
        match &self.factors[..] {
            [only] => only.levels[cell].clone(),
            several => cell_name(cell, several),
        }
    }

    /// With their fit under the full weights.
    pub fn fitted(&self, covariates: &[Term]) -> Result<(Arc<InCells>, CellFit), Fault> {
        let variates = Variates::of_terms(covariates, &[&self.y.values]);
        let cells = InCells::new(variates, self.cells.categories.codes.clone(), self.count());
        let fit = cells.fit(weights_of(&self.y.cases));
        if let Some(empty) = fit.shares.iter().position(|&share| share.is_nan() || share <= 0.0) {
            return Err(without_weight(format!("none is in the group {}", self.name(empty))));
        }
        if !fit.within_variance().is_normal() {
            return Err(Fault::undefined(format!(
                "`{}` doesn't vary within any group of `{}`, so there is no error to test a difference against.",
                self.y.label, self.cells.label
            )));
        }
        Ok((cells, fit))
    }

    /// The figures of each group as one list, which can be pooled.
    pub fn figures(&self, fit: &CellFit) -> Vec<f64> {
        let of_cell = |(cell, n): (usize, usize)| {
            let (n, last) = (n as f64, fit.means[cell].len() - 1);
            [n, fit.means[cell][last], (fit.covariances[cell][(last, last)] * n / (n - 1.0)).sqrt()]
        };
        self.cells.categories.counts().into_iter().enumerate().flat_map(of_cell).collect()
    }

    /// From a list that starts with those figures. The rest of it is given back.
    pub fn described<'a>(&self, figures: &'a [f64]) -> (Vec<Described>, &'a [f64]) {
        let (own, rest) = figures.split_at(3 * self.count());
        let group = |own: &[f64]| Described { n: own[0].round() as usize, mean: own[1], sd: own[2] };
        (own.chunks(3).map(group).collect(), rest)
    }

    /// A row for each contrast of the cells' means, in which each factor has its role.
    pub fn contrasts(&self, roles: &[Role]) -> Matrix {
        let each = roles.iter().zip(&self.factors).map(|(role, factor)| role.weights(factor.levels.len()));
        each.fold(Matrix::identity(1, 1), |outer, inner| outer.kronecker(&inner)).transpose()
    }

    pub fn small_group(&self, described: &[Described]) -> Option<Caution> {
        let (cell, smallest) = described.iter().enumerate().min_by_key(|(_, own)| own.n)?;
        (smallest.n < SMALL_GROUP).then(|| Caution {
            code: "few_cases",
            text: text!(
                "The group {} has only {}, so its standard error is probably too small, and so are the p-values that \
                 rest on it. Merge it with another group, or leave it out.",
                quoted(&self.name(cell)),
                counted(smallest.n, "case")
            ),
        })
    }
}

/// The SD within the groups, from its weighted variance in `n` cases and the number of means and slopes fitted.
pub fn pooled_sd(variance: f64, n: usize, fitted: usize) -> f64 {
    (variance * n as f64 / (n as f64 - fitted as f64)).sqrt()
}
