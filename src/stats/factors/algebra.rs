//! The steps of linear algebra that the searches share.

use nalgebra::DMatrix;

pub type Matrix = DMatrix<f64>;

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
