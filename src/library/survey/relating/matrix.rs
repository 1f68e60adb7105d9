//! The correlations of every pair of a table's columns, under a design.

use super::correlation::fisher_test;
use crate::diagnostic::limits::WEIGHTED_CORRELATED_COLUMNS;
use crate::library::correlation::matrix::{Pairwise, matrix_of, must_fill_a_matrix};
use crate::library::survey::prelude::*;
use crate::stats::covariance::both_present;
use crate::stats::slices::is_constant;
use crate::stats::survey::least_squares::Variates;

/// The table, with its reading.
type Matrix = (Table, Arc<dyn Report>);

struct Pairs {
    /// The lower triangle, row by row.
    found: Vec<Surveyed>,
    columns: Vec<Arc<Vec<f64>>>,
}

pub fn matrix(items: Items, rules: &'static Rule) -> Result<Unfinished<Matrix>, Fault> {
    must_fill_a_matrix("r", &items)?;
    let columns = Vec::from_iter(items.columns.iter().map(Cells::numbers));
    if columns.len() > WEIGHTED_CORRELATED_COLUMNS {
        let message = format!(
            "Under a design, `r` takes at most {WEIGHTED_CORRELATED_COLUMNS} columns, but `{}` has {}.",
            items.label,
            count(columns.len())
        );
        return Err(Fault::new(Code::Limit, message));
    }
    let part = |(i, j): (usize, usize)| {
        let [mut x, mut y] = [i, j].map(|at| items.columns[at].clone());
        let cases =
            Cases::complete(items.cases.rows().clone(), &mut [&mut x, &mut y]).weighted_like(&items.cases);
        let statistic = match cases.n() {
            ..2 => Statistic::without_error(vec![f64::NAN]),
            _ => Variates::new(vec![x.numbers(), y.numbers()]).correlation(true),
        };
        Part { cases: Some(Arc::new(cases)), statistic }
    };
    let parts = (0..columns.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(part).collect();
    Ok(replicated_all(parts, move |found| Ok(matrix_of(items, Pairs { found, columns }, rules))))
}

impl Pairs {
    fn of(&self, i: usize, j: usize) -> &Surveyed {
        &self.found[i.max(j) * (i.max(j) - 1) / 2 + i.min(j)]
    }
}

impl Pairwise for Pairs {
    fn r(&self, i: usize, j: usize) -> f64 {
        match i == j {
            true if self.varies(i, i) => 1.0,
            true => f64::NAN,
            false => self.of(i, j).pooled.estimate(0).value(),
        }
    }

    fn n(&self, i: usize, j: usize) -> usize {
        match i == j {
            true => self.columns[i].iter().filter(|x| !x.is_nan()).count(),
            false => self.of(i, j).cases.n(),
        }
    }

    fn p(&self, i: usize, j: usize) -> f64 {
        if i == j { f64::NAN } else { fisher_test(&self.of(i, j).pooled.estimate(0)).p() }
    }

    fn varies(&self, i: usize, j: usize) -> bool {
        !is_constant(&both_present(&self.columns[i], &self.columns[j]).0)
    }

    fn remarks(&self, _: &Items, page: &mut Page) {
        let defined = self.found.iter().map(|own| own.pooled.estimate(0)).filter(|own| !own.value().is_nan());
        if let Some(strongest) = defined.max_by(|a, b| a.value().abs().total_cmp(&b.value().abs())) {
            let name = if self.found.len() > 1 { "the strongest correlation" } else { "this correlation" };
            design_cost(&strongest, name, page);
        }
    }
}
