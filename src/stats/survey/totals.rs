//! The sampling covariances of many weighted totals, whose terms are worked out case by case and never stored.

use super::{Pooled, Replication, Sampled};
use crate::stats::model::algebra::Matrix;

impl Pooled {
    /// Of `width` sums over its cases. `add` puts a case's terms into the sums, times the share of the weights that it is
    /// given. They are NaN if the design shows no error.
    pub fn covariances_of_totals(&self, width: usize, add: &mut dyn FnMut(usize, f64, &mut [f64])) -> Matrix {
        let own = self.version(0);
        if own.df < 1.0 || own.method().is_none() {
            return Matrix::from_element(width, width, f64::NAN);
        }
        products(width, |visit| {
            let Sampled::WithReplicates { columns, factor } = &own.design.sampled else {
                return each_cluster(own, width, add, visit);
            };
            let (weights, mut terms, mut changes) =
                (own.weights(), vec![0.0; width], vec![vec![0.0; width]; columns.len()]);
            let total: f64 = weights.iter().sum();
            for (case, (&at, weight)) in own.positions.iter().zip(&weights).enumerate() {
                terms.fill(0.0);
                add(case, 1.0 / total, &mut terms);
                for (sums, column) in changes.iter_mut().zip(columns) {
                    let change = column[at as usize] - weight;
                    sums.iter_mut().zip(&terms).for_each(|(sum, term)| *sum += change * term);
                }
            }
            changes.iter().for_each(|sums| visit(sums, *factor));
        })
    }
}

/// The sum of each deviation's products with itself, times the factor that `each` gives with it.
pub(super) fn products(width: usize, each: impl FnOnce(&mut dyn FnMut(&[f64], f64))) -> Matrix {
    let mut sum = Matrix::zeros(width, width);
    each(&mut |own, factor| {
        for j in (0..width).filter(|&j| own[j] != 0.0) {
            let (column, times) = (&mut sum.as_mut_slice()[j * width..][j..width], factor * own[j]);
            column.iter_mut().zip(&own[j..]).for_each(|(sum, own)| *sum += times * own);
        }
    });
    sum.fill_upper_triangle_with_lower_triangle();
    sum
}

/// Taylor's linearisation (Binder, 1983). `add` puts a case's part into its cluster's totals, given its share of the
/// weights. Each stratum's totals come last with a negative factor, which centres those of its clusters.
pub(super) fn each_cluster(
    own: &Replication,
    width: usize,
    add: &mut dyn FnMut(usize, f64, &mut [f64]),
    visit: &mut dyn FnMut(&[f64], f64),
) {
    let Some(clusters) = own.design.clusters() else { return };
    let weights = own.weights();
    let total: f64 = weights.iter().sum();
    let mut cases = Vec::from_iter(own.positions.iter().zip(0..).map(|(&at, case)| (clusters.of(at), case)));
    cases.sort_unstable();
    let members = Vec::from_iter(cases.chunk_by(|a, b| a.0 == b.0));
    let mut totals = vec![0.0; width];
    for (all, held) in clusters.by_stratum(&Vec::from_iter(members.iter().map(|cases| cases[0].0))) {
        let (size, mut of_stratum) = (all.len() as f64, vec![0.0; width]);
        for cases in &members[held] {
            totals.fill(0.0);
            cases.iter().for_each(|&(_, case)| add(case, weights[case] / total, &mut totals));
            of_stratum.iter_mut().zip(&totals).for_each(|(sum, own)| *sum += own);
            visit(&totals, size / (size - 1.0));
        }
        visit(&of_stratum, -1.0 / (size - 1.0));
    }
}
