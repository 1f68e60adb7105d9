//! The steps of linear algebra that the models share.

use nalgebra::{DMatrix, DVector};

use crate::stats::sum::dot;

pub type Matrix = DMatrix<f64>;
pub type Vector = DVector<f64>;

/// nalgebra's `*` picks its instructions by processor, which would change the last digits.
pub fn times(left: &Matrix, right: &Matrix) -> Matrix {
    left.transpose().tr_mul(right)
}

/// The eigenvalues of a symmetric matrix, largest first.
pub fn eigenvalues(matrix: &Matrix) -> Vec<f64> {
    let mut values: Vec<f64> = matrix.symmetric_eigenvalues().data.into();
    values.sort_by(|a, b| b.total_cmp(a));
    values
}

/// As [`eigenvalues`], with a column for each one's vector.
pub fn eigen(matrix: Matrix) -> (Vec<f64>, Matrix) {
    let found = matrix.symmetric_eigen();
    let mut order: Vec<usize> = (0..found.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
    (order.iter().map(|&place| found.eigenvalues[place]).collect(), found.eigenvectors.select_columns(&order))
}

/// The lower triangle, column by column, of the sum of `weight(j) · v_j · v_jᵀ` over the vectors from `first` on.
pub fn outer_sum(vectors: &Matrix, first: usize, weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let k = vectors.nrows();
    let mut sum = vec![0.0; k * k];
    for (j, vector) in vectors.as_slice().chunks(k).enumerate().skip(first) {
        let weight = weight(j);
        for (l, column) in sum.chunks_mut(k).enumerate() {
            let scale = weight * vector[l];
            column[l..].iter_mut().zip(&vector[l..]).for_each(|(sum, part)| *sum += scale * part);
        }
    }
    sum
}

/// The largest component that is left in `r` after the one with the loadings `removed`, by the power method.
///
/// For thousands of items, [`eigen`] would take a minute to give the two components that are wanted.
pub fn leading_component(r: &[Vec<f64>], removed: &[f64]) -> (f64, Vec<f64>) {
    const POWER_STEPS: usize = 200;

    // An irregular start is at right angles to no pattern of items.
    let mut vector: Vec<f64> = (0..r.len()).map(|i| 1.0 + libm::sin((i * i + 1) as f64)).collect();
    let mut value = 0.0;
    for _ in 0..POWER_STEPS {
        let overlap = dot(removed, &vector);
        vector = r.iter().zip(removed).map(|(row, loading)| dot(row, &vector) - loading * overlap).collect();
        value = dot(&vector, &vector).sqrt().max(f64::MIN_POSITIVE);
        vector.iter_mut().for_each(|part| *part /= value);
    }
    (value, vector.iter().map(|part| part * value.sqrt()).collect())
}
