//! The test of Shapiro and Wilk (1965), by the algorithm of Royston (1995).

use std::f64::consts::PI;

use crate::stats::distribution::{Distribution, Normal};
use crate::stats::moments::Comoments;

/// Royston fitted his approximation of p up to this many cases.
pub const MOST_TESTED: usize = 5_000;

/// What is added to the weights of the two most extreme values, as polynomials in 1 / √n.
const END_WEIGHTS: [[f64; 6]; 2] = [
    [0.0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
    [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
];

fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |value, coefficient| value * x + coefficient)
}

/// The weights of the upper half of `n` sorted values, from the highest down.
fn upper_weights(n: usize) -> Vec<f64> {
    let score = |place: usize| Normal.upper_quantile((place as f64 + 0.625) / (n as f64 + 0.25));
    let mut weights = Vec::from_iter((0..n / 2).map(score));
    let squares = |weights: &[f64]| 2.0 * weights.iter().map(|weight| weight * weight).sum::<f64>();
    let length = squares(&weights).sqrt();
    let (ends, inner) = weights.split_at_mut(usize::from(n > 3) + usize::from(n > 5));
    for (weight, added) in ends.iter_mut().zip(&END_WEIGHTS) {
        *weight = *weight / length + polynomial(added, 1.0 / (n as f64).sqrt());
    }
    let scale = ((1.0 - squares(ends)) / squares(inner)).sqrt();
    inner.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

/// W, of three or more values that vary.
pub fn statistic(values: &[f64]) -> f64 {
    let upper = upper_weights(values.len());
    let middle = (values.len() % 2 == 1).then_some(0.0);
    let weights =
        Vec::from_iter(upper.iter().map(|weight| -weight).chain(middle).chain(upper.iter().rev().copied()));
    Comoments::of(&weights, &super::sorted(values)).r().powi(2)
}

/// `None` beyond [`MOST_TESTED`].
pub fn p_value(w: f64, n: usize) -> Option<f64> {
    let (size, misfit) = (n as f64, libm::log(1.0 - w));
    let (score, mean, log_sd) = match n {
        ..=3 => return Some((6.0 / PI * libm::asin(w.sqrt()) - 2.0).clamp(0.0, 1.0)),
        4..=11 => (
            -libm::log((0.459 * size - 2.273 - misfit).max(0.0)),
            polynomial(&[0.544, -0.39978, 0.025054, -6.714e-4], size),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], size),
        ),
        12..=MOST_TESTED => (
            misfit,
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], libm::log(size)),
            polynomial(&[-0.4803, -0.082676, 0.0030302], libm::log(size)),
        ),
        _ => return None,
    };
    Some(Normal.upper((score - mean) / libm::exp(log_sd)))
}

/// The z scores that a Q-Q plot sets against `n` sorted values. Up to 10 values they are Blom's (1958), as in R.
pub fn normal_scores(n: usize) -> Vec<f64> {
    let offset = if n <= 10 { 0.375 } else { 0.5 };
    (1..=n).map(|rank| Normal.quantile((rank as f64 - offset) / (n as f64 + 1.0 - 2.0 * offset))).collect()
}
