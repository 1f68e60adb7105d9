//! Levene's (1960) test of equal spreads, the size of their difference, and its harm to a test that pools them.

use crate::arithmetic::{Operand, Operation, combine};
use crate::stats::distribution::{Distribution, FisherF};
use crate::stats::moments::{Divisor, Moments};
use crate::stats::one_way::OneWay;

/// The analysis of variance of each value's distance from the centre of its group.
pub fn distances(values: &[f64], codes: &[u32], centres: &[f64]) -> OneWay {
    let own = Vec::from_iter(codes.iter().map(|&code| centres[code as usize]));
    let mut distances = combine(Operation::Subtract, Operand::Each(values), Operand::Each(&own));
    distances.iter_mut().for_each(|distance| *distance = distance.abs());
    OneWay::of(&distances, codes, centres.len())
}

/// A group's scores, with their median and their mean distance from it.
#[derive(Clone, Copy)]
pub struct Spread {
    pub scores: Moments,
    pub median: f64,
    pub distance: f64,
}

/// The interval of Bonett and Seier (2003) for the ratio of two mean distances, `z` standard errors to each side.
pub fn ratio_interval(groups: [Spread; 2], z: f64) -> (f64, f64) {
    let [(top, first), (bottom, second)] = groups.map(|Spread { scores, median, distance }| {
        let (n, squares) =
            (scores.n as f64, (scores.mean - median).powi(2) + scores.variance(Divisor::NMinusOne));
        (distance * n / (n - 1.0), (squares / (distance * distance) - 1.0) / n)
    });
    let factor = libm::exp(z * (first + second).sqrt());
    (top / bottom / factor, top / bottom * factor)
}

/// How often the pooled F test would reject equal means at `alpha`, if the populations had the variances of these
/// groups. It is Box's (1954) approximation. Each group has two cases or more.
pub fn pooled_error_rate(groups: &[Moments], alpha: f64) -> f64 {
    let variance = |group: &Moments| group.variance(Divisor::NMinusOne);
    let unit = groups.iter().map(variance).fold(0.0, f64::max);
    let total = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        groups.iter().map(|group| term(group.n as f64, variance(group) / unit)).sum()
    };
    let (all, k) = (total(&|n, _| n), groups.len() as f64);
    let (between, within) = (total(&|n, v| (all - n) * v), total(&|n, v| (n - 1.0) * v));
    let bias = (all - k) / (all * (k - 1.0)) * between / within;
    let df1 =
        between * between / (total(&|n, v| n * v).powi(2) + all * total(&|n, v| (all - 2.0 * n) * v * v));
    let df2 = within * within / total(&|n, v| (n - 1.0) * v * v);
    FisherF { df1, df2 }.upper(FisherF { df1: k - 1.0, df2: all - k }.upper_quantile(alpha) / bias)
}
