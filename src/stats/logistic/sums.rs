//! The one pass over the cases that gives the log-likelihood, its gradient and its curvature.
//!
//! It uses only sums, products and quotients in a fixed order, so every processor gives the same digits.

use std::ops::Range;

use multiversion::multiversion;

use crate::stats::least_squares::Design;
use crate::stats::sum::{dot, reduce};

/// Rows that are worked on together. The columns of a few terms then stay in the nearest cache.
const STRIP: usize = 256;
/// Rows that share their buffers and their sums.
const BLOCK: usize = 32 * STRIP;
/// Independent accumulators, which let the compiler use vector instructions.
const LANES: usize = 16;

/// Sums for a column of ones and the centred terms.
pub struct Sums {
    /// The log-likelihood, negated.
    pub loss: f64,
    pub gradient: Vec<f64>,
    /// The lower triangle, row by row.
    pub information: Vec<f64>,
}

impl Sums {
    pub fn of(design: &Design, means: &[f64], weights: &[f64]) -> Self {
        let merge = |mut all: Self, other: Self| {
            let sums = all.gradient.iter_mut().chain(&mut all.information);
            sums.zip(other.gradient.iter().chain(&other.information)).for_each(|(sum, more)| *sum += more);
            Self { loss: all.loss + other.loss, ..all }
        };
        reduce(0..design.y.len(), BLOCK, &|rows| of_block(design, means, weights, rows), &merge)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn of_block(design: &Design, means: &[f64], weights: &[f64], rows: Range<usize>) -> Sums {
    let width = weights.len();
    let (mut gradient, mut information) = (vec![0.0; width], vec![0.0; width * (width + 1) / 2]);
    let (mut columns, mut loss) = (vec![[1.0; STRIP]; width], 0.0);
    let [mut logits, mut residuals, mut variances, mut factors, mut weighted] = [[0.0; STRIP]; 5];
    for start in rows.clone().step_by(STRIP) {
        let strip = start..rows.end.min(start + STRIP);
        let (y, n) = (&design.y[strip.clone()], strip.len().min(STRIP));
        logits.fill(weights[0]);
        for (place, term) in design.terms.iter().enumerate() {
            let (column, weight) = (&mut columns[place + 1], weights[place + 1]);
            term.fill(strip.clone(), means[place], column);
            logits[..n].iter_mut().zip(&*column).for_each(|(logit, value)| *logit += weight * value);
        }
        for (row, y) in y[..n].iter().enumerate() {
            // Working from the outcome that didn't happen keeps the digits of a chance near 0 or 1.
            let sign = 1.0 - 2.0 * y;
            let against = sign * logits[row];
            let odds = exp_of_negative(-against.abs());
            let likelier = 1.0 / (1.0 + odds);
            residuals[row] = sign * if against > 0.0 { likelier } else { odds * likelier };
            variances[row] = odds * likelier * likelier;
            factors[row] = 1.0 + odds;
            logits[row] = if against > 0.0 { against } else { 0.0 };
        }
        // No factor is above 2, so their product can be held, and one logarithm serves the whole strip.
        loss += dot(&logits[..n], &columns[0]) + libm::log(product(&factors[..n]));
        let mut sums = information.iter_mut();
        for (place, column) in columns.iter().enumerate() {
            gradient[place] += dot(&residuals[..n], column);
            for row in 0..n {
                weighted[row] = variances[row] * column[row];
            }
            for (other, sum) in columns[..=place].iter().zip(&mut sums) {
                *sum += dot(&weighted[..n], other);
            }
        }
    }
    Sums { loss, gradient, information }
}

#[inline(always)]
fn product(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut products = [1.0; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            products[lane] *= chunk[lane];
        }
    }
    products.iter().chain(rest).product()
}

/// The exponential of a number that isn't positive, without branches. Below e^−500 it stays there, which keeps the
/// slow subnormal numbers out of the sums.
#[inline(always)]
fn exp_of_negative(x: f64) -> f64 {
    // Adding this rounds to a whole number, which is left in the last bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    // ln 2 in two parts, of which the first has an exact product with any exponent (Cody and Waite, 1980).
    const LN_2: [f64; 2] = [6.931_471_803_691_238e-1, 1.908_214_929_270_587_7e-10];
    let x = if x < -500.0 { -500.0 } else { x };
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let exponent = rounded - ROUNDER;
    let r = x - exponent * LN_2[0] - exponent * LN_2[1];
    // Taylor's series to the 13th power, grouped so that its parts don't wait for each other.
    let (r2, r4) = (r * r, r * r * (r * r));
    let low = 1.0 / 2.0 + r * (1.0 / 6.0) + r2 * (1.0 / 24.0 + r * (1.0 / 120.0));
    let middle = 1.0 / 720.0 + r * (1.0 / 5_040.0) + r2 * (1.0 / 40_320.0 + r * (1.0 / 362_880.0));
    let high = 1.0 / 3_628_800.0
        + r * (1.0 / 39_916_800.0)
        + r2 * (1.0 / 479_001_600.0 + r * (1.0 / 6_227_020_800.0));
    let series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)));
    series * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_agrees_with_libm() {
        for x in (0..50_000).map(|step| -f64::from(step) * 0.009_973) {
            assert!((super::exp_of_negative(x) / libm::exp(x) - 1.0).abs() <= 2.0 * f64::EPSILON, "at {x}");
        }
    }
}
