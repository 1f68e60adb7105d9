//! Factor scores by Thurstone's regression method.

use rayon::prelude::*;

use super::rotation::Rotated;
use crate::stats::model::algebra::{Matrix, times};
use crate::stats::moments::Divisor;
use crate::stats::survey::moments_under;

/// R⁻¹·Λ·Φ, with a row for each item and a column for each factor.
pub fn score_weights(r: &Matrix, rotated: &Rotated) -> Option<Matrix> {
    Some(r.clone().cholesky()?.solve(&times(&rotated.loadings, &rotated.correlations)))
}

/// For each column of `weights`, the weighted sum of the items' standard scores. Those follow any weights that
/// the cases have.
pub fn weighted_sums(items: &[&[f64]], weights: &Matrix, of_cases: Option<&[f64]>) -> Vec<Vec<f64>> {
    let moments = Vec::from_iter(items.iter().map(|item| moments_under(item, of_cases)));
    let factor = |factor: usize| {
        let mut sums = vec![0.0; items[0].len()];
        for ((item, moments), weight) in items.iter().zip(&moments).zip(&weights.column(factor)) {
            let weight = weight / moments.variance(Divisor::NMinusOne).sqrt();
            sums.iter_mut().zip(*item).for_each(|(sum, x)| *sum += weight * (x - moments.mean));
        }
        sums
    };
    (0..weights.ncols()).into_par_iter().map(factor).collect()
}
