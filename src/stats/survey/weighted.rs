//! Describing values under one set of weights.

use std::sync::Arc;

use super::{Statistic, Terms, Totals, WeightedOrder};
use crate::stats::moments::{Comoments, Moments};

/// A value that occurs, with the shares of the weight that lie below it and on it.
#[derive(Clone, Copy)]
pub struct Standing {
    pub score: f64,
    pub count: usize,
    pub below: f64,
    pub equal: f64,
}

impl Standing {
    /// Each distinct value, in ascending order.
    pub fn all(order: &WeightedOrder, weights: &[f64]) -> Vec<Self> {
        let (total, mut passed) = (weights.iter().sum::<f64>(), 0.0);
        let standing = |tied: &[u32]| {
            let (below, equal) = (passed, tied.iter().map(|&case| weights[case as usize]).sum::<f64>());
            passed += equal;
            let score = order.values[tied[0] as usize];
            Self { score, count: tied.len(), below: below / total, equal: equal / total }
        };
        let are_tied = |a: &u32, b: &u32| order.values[*a as usize] == order.values[*b as usize];
        order.cases.chunk_by(are_tied).map(standing).collect()
    }

    pub fn percentile(self) -> f64 {
        100.0 * (self.below + self.equal / 2.0)
    }
}

/// The share of the weight on the values for which something `holds`.
pub fn share(values: &[f64], weights: &[f64], holds: impl Fn(f64) -> bool) -> f64 {
    mean_by(values, weights, |value| f64::from(holds(value)))
}

fn mean_by(values: &[f64], weights: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    values.iter().zip(weights).map(|(&value, weight)| weight * term(value)).sum::<f64>()
        / weights.iter().sum::<f64>()
}

pub fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let origin = values.first().copied().unwrap_or(f64::NAN);
    origin + mean_by(values, weights, |value| value - origin)
}

/// With the weights scaled to add up to n, so that the variance is that of R's `svyvar`.
pub fn moments(values: &[f64], weights: &[f64]) -> Moments {
    let (n, mean) = (values.len(), mean(values, weights));
    Moments { n, mean, squares: n as f64 * mean_by(values, weights, |value| (value - mean).powi(2)) }
}

/// As [`moments`], for two columns.
pub fn comoments(xs: &[f64], ys: &[f64], weights: &[f64]) -> Comoments {
    let (x, y) = (moments(xs, weights), moments(ys, weights));
    let products = Vec::from_iter(xs.iter().zip(ys).map(|(own, other)| (own - x.mean) * (other - y.mean)));
    Comoments { x, y, products: x.n as f64 * mean_by(&products, weights, |product| product) }
}

pub fn quantiles(values: &[f64], weights: &[f64], shares: &[f64]) -> Vec<f64> {
    WeightedOrder::of(Arc::new(values.to_vec())).quantiles(weights, shares)
}

/// The sum of the weights in each of `count` categories.
pub fn totals(codes: &[u32], weights: &[f64], count: usize) -> Vec<f64> {
    let mut totals = vec![0.0; count];
    codes.iter().zip(weights).for_each(|(&code, weight)| totals[code as usize] += weight);
    totals
}

/// Skew and excess kurtosis. With equal weights they are G1 and G2.
pub fn shape(values: &[f64]) -> Statistic {
    let (Moments { mean, squares, .. }, n) = (Moments::of(values), values.len() as f64);
    let sd = (squares / n).sqrt();
    let power =
        |power| Arc::new(Vec::from_iter(values.iter().map(|value| ((value - mean) / sd).powi(power))));
    Statistic::of_sums(Terms::means((1..=4).map(power).collect()), move |totals: Totals| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| totals.mean(0, column));
        let second = b - a * a;
        let third = c - 3.0 * a * b + 2.0 * a.powi(3);
        let fourth = d - 4.0 * a * c + 6.0 * a * a * b - 3.0 * a.powi(4);
        let skew = third / (second * second.sqrt()) * (n * (n - 1.0)).sqrt() / (n - 2.0);
        let kurtosis =
            ((n + 1.0) * (fourth / (second * second) - 3.0) + 6.0) * (n - 1.0) / ((n - 2.0) * (n - 3.0));
        // Weights that leave only one value leave only rounding in the sums.
        let needing = |least: f64, value: f64| if n >= least && second > 1e-12 { value } else { f64::NAN };
        vec![needing(3.0, skew), needing(4.0, kurtosis)]
    })
}

/// The mean distance from the mean.
pub fn mean_deviation(values: Arc<Vec<f64>>) -> Statistic {
    let centred = |values: &[f64], weights: &[f64]| {
        let mean = mean(values, weights);
        (mean, mean_by(values, weights, |value| (value - mean).abs()))
    };
    let own = values.clone();
    Statistic::of_weights(move |weights| vec![centred(&own, weights).1]).with_influence(move |weights| {
        let ((mean, deviation), total) = (centred(&values, weights), weights.iter().sum::<f64>());
        // A case also moves the mean, away from the values on one side and towards those on the other.
        let lean = share(&values, weights, |x| x < mean) - share(&values, weights, |x| x > mean);
        vec![values.iter().map(|x| ((x - mean).abs() - deviation + lean * (x - mean)) / total).collect()]
    })
}
