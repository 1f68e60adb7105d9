//! The information matrix of several groups, which is solved group by group and then for what they share.

use nalgebra::{Cholesky, Dyn};
use rayon::prelude::*;

use super::structure::Structure;
use crate::stats::model::algebra::{Matrix, Vector, times};

/// A parameter with less than this share of information of its own can't be told from the others.
const LEAST_OWN: f64 = 1e-11;

pub struct Blocks {
    groups: Vec<Block>,
    /// What is left for the shared parameters once each group's own are allowed for.
    shared: Cholesky<f64, Dyn>,
}

struct Block {
    places: Vec<usize>,
    own: Cholesky<f64, Dyn>,
    /// The regression of the shared parameters' columns on the group's own.
    link: Matrix,
}

fn factored(matrix: Matrix) -> Option<Cholesky<f64, Dyn>> {
    let diagonal = matrix.diagonal();
    let is_clear = |factor: &Cholesky<f64, Dyn>| {
        diagonal.iter().enumerate().all(|(at, whole)| factor.l_dirty()[(at, at)].powi(2) > LEAST_OWN * whole)
    };
    matrix.cholesky().filter(is_clear)
}

impl Blocks {
    /// `each` has a matrix for every group's free parameters. `None` if their sum is singular.
    pub fn new(structure: &Structure, each: &[Matrix]) -> Option<Self> {
        let s = structure.shared;
        let block = |(group, matrix): (usize, &Matrix)| {
            let k = matrix.nrows() - s;
            let (own, crossed) = (factored(matrix.view((s, s), (k, k)).into())?, matrix.view((s, 0), (k, s)));
            let link = own.solve(&crossed);
            let left = matrix.view((0, 0), (s, s)) - crossed.tr_mul(&link);
            Some((Block { places: structure.places(group), own, link }, left))
        };
        let (groups, left): (Vec<_>, Vec<_>) =
            each.par_iter().enumerate().map(block).collect::<Option<_>>()?;
        Some(Self { groups, shared: factored(left.into_iter().sum())? })
    }

    fn shared_count(&self) -> usize {
        self.shared.l_dirty().nrows()
    }

    pub fn solve(&self, vector: &Vector) -> Vector {
        let (s, mut solved) = (self.shared_count(), vector.clone());
        let own = Vec::from_iter(self.groups.iter().map(|group| vector.select_rows(&group.places[s..])));
        let mut shared = vector.rows(0, s).into_owned();
        self.groups.iter().zip(&own).for_each(|(group, own)| shared -= group.link.tr_mul(own));
        self.shared.solve_mut(&mut shared);
        solved.rows_mut(0, s).copy_from(&shared);
        for (group, own) in self.groups.iter().zip(own) {
            let own = group.own.solve(&own) - group.link.transpose().tr_mul(&shared);
            group.places[s..].iter().zip(&own).for_each(|(&place, &value)| solved[place] = value);
        }
        solved
    }

    /// How a group's free parameters follow the shared ones.
    fn through(&self, group: usize) -> Matrix {
        let (Block { places, link, .. }, s) = (&self.groups[group], self.shared_count());
        let mut through = Matrix::identity(places.len(), s);
        through.rows_mut(s, link.nrows()).copy_from(&-link);
        through
    }

    /// The part of the inverse that belongs to one group's free parameters.
    pub fn inverse_in(&self, group: usize) -> Matrix {
        let (Block { own, link, .. }, s, through) =
            (&self.groups[group], self.shared_count(), self.through(group));
        let mut inverse = times(&through, &self.shared.solve(&through.transpose()));
        let mut corner = inverse.view_mut((s, s), (link.nrows(), link.nrows()));
        corner += own.inverse();
        inverse
    }

    /// The trace of the square of the inverse times the sum of `each`. Groups meet in it only through what they share.
    pub fn trace_of_square(&self, each: &[Matrix]) -> f64 {
        let own = |(group, matrix): (usize, &Matrix)| {
            let through = self.through(group);
            let shared = self.shared.solve(&through.tr_mul(&matrix.tr_mul(&through)));
            (trace_of_square(&self.inverse_in(group).tr_mul(matrix)) - trace_of_square(&shared), shared)
        };
        let (traces, shared): (Vec<f64>, Vec<Matrix>) = each.par_iter().enumerate().map(own).unzip();
        traces.iter().sum::<f64>() + trace_of_square(&shared.into_iter().sum())
    }
}

pub fn trace_of_square(matrix: &Matrix) -> f64 {
    matrix.dot(&matrix.transpose())
}

/// The groups' matrices, summed in one for all parameters.
pub fn summed(rows: &Structure, columns: &Structure, each: &[Matrix]) -> Matrix {
    let mut whole = Matrix::zeros(rows.unknowns(), columns.unknowns());
    for (group, own) in each.iter().enumerate() {
        let [rows, columns] = [rows, columns].map(|structure| structure.places(group));
        for (own, &column) in own.column_iter().zip(&columns) {
            own.iter().zip(&rows).for_each(|(value, &row)| whole[(row, column)] += value);
        }
    }
    whole
}
