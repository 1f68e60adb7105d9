//! The rank of the replicate weights in some rows.

use std::sync::Arc;

use super::sums::add_dots;
use crate::stats::sum::dot;

/// A column counts if this share of its squared length lies outside the earlier ones, as with R's tolerance of 1e-5.
const LEAST_NEW: f64 = 1e-10;
const BLOCK: usize = 256;

/// A few rows, evenly spread, mostly show that the rank is full. Only if they don't are more of them read.
pub fn rank(columns: &[Arc<Vec<f64>>], positions: &[u32]) -> usize {
    let mut step = (positions.len() / (8 * columns.len())).max(1);
    loop {
        let found = rank_of(products(columns, &Vec::from_iter(positions.iter().copied().step_by(step))));
        if found == columns.len() || step == 1 {
            return found;
        }
        step = (step / 8).max(1);
    }
}

/// The lower triangle of the sums of products.
fn products(columns: &[Arc<Vec<f64>>], positions: &[u32]) -> Vec<Vec<f64>> {
    let mut sums = Vec::from_iter((0..columns.len()).map(|row| vec![0.0; row + 1]));
    for block in positions.chunks(BLOCK) {
        let values =
            Vec::from_iter(columns.iter().flat_map(|column| block.iter().map(|&at| column[at as usize])));
        sums.iter_mut().zip(values.chunks(block.len())).for_each(|(row, own)| add_dots(row, &values, own));
    }
    sums
}

/// By Cholesky's method, which passes over each column that the earlier ones explain.
fn rank_of(mut lower: Vec<Vec<f64>>) -> usize {
    for next in 0..lower.len() {
        let (earlier, [row, ..]) = lower.split_at_mut(next) else { break };
        for (place, other) in earlier.iter().enumerate() {
            let rest = row[place] - dot(&row[..place], &other[..place]);
            row[place] = if other[place] > 0.0 { rest / other[place] } else { 0.0 };
        }
        let rest = row[next] - dot(&row[..next], &row[..next]);
        row[next] = if rest > LEAST_NEW * row[next] { rest.sqrt() } else { 0.0 };
    }
    lower.iter().filter(|row| row.last() > Some(&0.0)).count()
}
