//! Tests on ranks and counts, and tests of assumptions.

pub mod counts;
pub mod exact_tables;
pub mod jackknife;
mod network;
mod rank_sums;
pub mod several;
pub mod shapiro;
mod shift;
pub mod spreads;
pub mod two_samples;

/// Σ(t³ − t) over the runs of `t` equal values.
fn tie_term(sorted: &[f64]) -> f64 {
    sorted.chunk_by(|a, b| a == b).map(|run| run.len() as f64).map(|t| t * (t * t - 1.0)).sum()
}

/// The values in ascending order.
pub fn sorted(values: &[f64]) -> Vec<f64> {
    let runs = super::order::tally(values).into_iter();
    runs.flat_map(|(value, count)| std::iter::repeat_n(value, count)).collect()
}
