//! Measures of agreement that need no analysis of variance.

pub mod gwet;
pub mod krippendorff;
pub mod limits;

use super::correlation::fisher_t_interval;
use super::distribution::StudentT;
use super::moments::{Divisor, Moments};

/// A coefficient of agreement beyond chance, with Gwet's (2014) standard error.
#[derive(Clone, Copy, Debug)]
pub struct BeyondChance {
    /// The mean disagreement between ratings of one case.
    pub observed: f64,
    /// The disagreement that chance would give.
    pub expected: f64,
    pub se: f64,
    n: usize,
}

impl BeyondChance {
    /// `influences` says how far each case moves the coefficient.
    fn new(observed: f64, expected: f64, influences: &[f64]) -> Self {
        let (sd, n) = (Moments::of(influences).sd(Divisor::NMinusOne), influences.len());
        Self { observed, expected, se: if sd < 1e-13 { 0.0 } else { sd / (n as f64).sqrt() }, n }
    }

    pub fn value(&self) -> f64 {
        let value = 1.0 - self.observed / self.expected;
        // What is left of two equal disagreements is rounding.
        if value.abs() < 1e-13 { 0.0 } else { value }
    }

    /// The value ± t·SE, or NaN if the sample shows no error.
    pub fn wald(&self, level: f64) -> (f64, f64) {
        let se = if self.se == 0.0 { f64::NAN } else { self.se };
        let (low, high) = StudentT { df: self.n as f64 - 1.0 }.interval(self.value(), se, level);
        (low, if high > 1.0 { 1.0 } else { high })
    }

    /// The same on Fisher's z, which needs a value between -1 and 1.
    pub fn fisher(&self, level: f64) -> (f64, f64) {
        match self.se == 0.0 {
            true => (f64::NAN, f64::NAN),
            false => fisher_t_interval(self.value(), self.se, self.n as f64 - 1.0, level),
        }
    }
}

/// How far apart two values are.
#[derive(Clone, Copy)]
enum Apart {
    Unlike,
    Gap,
    SquaredGap,
    /// The square of their difference over their sum.
    SquaredRatio,
}

/// A value, and the number or the share of the ratings that have it.
type Tally = (f64, f64);

/// For each of the distinct and ascending values, the sum of its distances from all the ratings.
fn summed_distances(tallies: &[Tally], apart: Apart) -> impl Iterator<Item = f64> {
    let sum = |term: &dyn Fn(f64) -> f64| tallies.iter().map(|&(x, weight)| weight * term(x)).sum::<f64>();
    let (all, origin) = (sum(&|_| 1.0), tallies[0].0);
    let centre = sum(&|x| x - origin) / all;
    let squares = sum(&|x| (x - origin - centre).powi(2));
    let (mut below, mut moment) = (0.0, 0.0);
    tallies.iter().map(move |&(x, weight)| match apart {
        Apart::Unlike => all - weight,
        Apart::Gap => {
            (below, moment) = (below + weight, moment + weight * (x - origin));
            all * (centre - (x - origin)) + 2.0 * (below * (x - origin) - moment)
        }
        Apart::SquaredGap => squares + all * (x - origin - centre).powi(2),
        Apart::SquaredRatio => {
            let others = tallies.iter().filter(|(y, _)| *y != x);
            others.map(|(y, weight)| weight * ((x - y) / (x + y)).powi(2)).sum()
        }
    })
}

/// The sum of the distances in all ordered pairs of the ratings.
fn total_distance(tallies: &[Tally], apart: Apart) -> f64 {
    summed_distances(tallies, apart).zip(tallies).map(|(sum, (_, weight))| sum * weight).sum()
}
