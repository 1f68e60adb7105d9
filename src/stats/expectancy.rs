//! An expectancy table: how people in each band of test scores fared on a criterion.

use super::order::{extremes, order_statistics};

pub struct Band {
    pub lowest: f64,
    pub highest: f64,
    pub n: usize,
    /// The mean of the criterion.
    pub mean: f64,
    /// The share whose criterion reaches the cut-off.
    pub success: f64,
}

/// The observed values at which the upper parts begin, when `values` that vary are cut into `parts` of about
/// equal size. Equal values stay together, so there may be fewer parts, but never fewer than two.
pub fn lower_edges(values: &[f64], parts: usize) -> Vec<f64> {
    let places: Vec<usize> = (1..parts).map(|part| part * values.len() / parts).collect();
    let (lowest, highest) = extremes(values).unwrap_or_default();
    let second =
        values.iter().fold(highest, |least, &value| if value > lowest { least.min(value) } else { least });
    let mut edges: Vec<f64> = order_statistics(values, &places).iter().map(|edge| edge.max(second)).collect();
    edges.dedup();
    edges
}

/// In ascending order of `test`, which varies.
pub fn bands(test: &[f64], criterion: &[f64], parts: usize, cutoff: f64) -> Vec<Band> {
    let (edges, origin) = (lower_edges(test, parts), criterion[0]);
    let empty = |_| Band { lowest: f64::INFINITY, highest: f64::NEG_INFINITY, n: 0, mean: 0.0, success: 0.0 };
    let mut sums: Vec<Band> = (0..=edges.len()).map(empty).collect();
    for (&score, &outcome) in test.iter().zip(criterion) {
        let band = &mut sums[edges.iter().filter(|&&edge| edge <= score).count()];
        (band.lowest, band.highest) = (band.lowest.min(score), band.highest.max(score));
        band.n += 1;
        band.mean += outcome - origin;
        band.success += f64::from(outcome >= cutoff);
    }
    let averaged = |sum: Band| Band {
        mean: origin + sum.mean / sum.n as f64,
        success: sum.success / sum.n as f64,
        ..sum
    };
    sums.into_iter().map(averaged).collect()
}
