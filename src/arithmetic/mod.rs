//! The rule that keeps equal scores equal.
//!
//! In binary, 85.3 - 85.1 differs from 2.3 - 2.1, and 4/3 - 1 from 7/3 - 2. Here a number stands for the short
//! decimal or the simple fraction that rounds to it, if there is one. Arithmetic is done on those fractions and
//! rounded once, so equal scores have the same bits, and comparing, ranking and grouping need no tolerance.
//!
//! A root or a logarithm is no fraction, and has ordinary arithmetic. Such a result is [`settled`] on a simple fraction
//! that is within its rounding error, as `sqrt(2)^2` is on 2. Where two columns of such numbers are added, sums that differ only
//! by that error are made equal.

mod columns;
mod exact;
pub mod rounding;
mod search;
mod sums;
#[cfg(test)]
mod tests;
mod ties;

pub use columns::{Operand, combine, settle_all, squares};
pub use exact::{Exact, Operation};
pub use sums::{RowTotals, Total};

use multiversion::multiversion;
use search::{denominators, is_whole, lost_from_decimal, nearest_whole};

/// The relative error that a few steps of binary arithmetic leave.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// About this share of arbitrary numbers are near enough to some fraction to be moved to it.
const CHANCE: f64 = 1e-5;

#[inline]
pub fn difference(a: f64, b: f64) -> f64 {
    Operation::Subtract.of(a, b)
}

#[inline]
pub fn product(a: f64, b: f64) -> f64 {
    Operation::Multiply.of(a, b)
}

#[inline]
pub fn quotient(a: f64, b: f64) -> f64 {
    Operation::Divide.of(a, b)
}

/// `base` to the power `exponent`; NaN if there is no such number.
pub fn power(base: f64, exponent: f64) -> f64 {
    /// A higher power of a fraction is no simple fraction.
    const HIGHEST: f64 = 64.0;
    if exponent == 1.0 {
        return base;
    }
    if exponent == 2.0 {
        return settled(product(base, base));
    }
    let plain = libm::pow(base, exponent);
    if !(plain.is_normal() && is_whole(exponent) && exponent.abs() <= HIGHEST) {
        return settled(plain);
    }
    let (base, one) = (Exact::of(base), Exact::of(1.0));
    let power = (0..exponent.abs() as u32).fold(one, |power, _| power * base);
    settled((if exponent < 0.0 { one / power } else { power }).if_exact().unwrap_or(plain))
}

/// The simple fraction that `x` would be but for the rounding of a few steps, or else `x`.
pub fn settled(x: f64) -> f64 {
    within(x, ROUNDING)
}

/// As [`settled`], for what is left when terms of up to this `size` cancel, and so has their rounding error.
pub fn settled_beside(x: f64, size: f64) -> f64 {
    let error = 4.0 * ROUNDING * size;
    match x.abs() {
        // So large an error may hide real differences.
        _ if error > CHANCE => x,
        own if own <= error => 0.0,
        own => within(x, ROUNDING.max(error / own)),
    }
}

/// The fraction within this relative `error` of `x` that is too simple to be so near by chance, or else `x`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn within(x: f64, error: f64) -> f64 {
    if nearest_whole(x) == x {
        return x;
    }
    let [denominator] = denominators(&[x], CHANCE / error);
    moved(x, denominator, error * x.abs())
}

/// `x` on a multiple of a millionth or of 1 / `denominator`, if one is within `error`.
#[inline(always)]
fn moved(x: f64, denominator: f64, error: f64) -> f64 {
    let fraction = nearest_whole(x * denominator) / denominator;
    let is_near = ((fraction - x).abs() <= error) & (error * denominator * denominator <= CHANCE);
    if is_near { fraction } else { on_decimal(x, error) }
}

/// The part of [`within`] that needs no search.
#[inline(always)]
fn on_decimal(x: f64, error: f64) -> f64 {
    /// The share of arbitrary numbers that may be moved, at the largest size to which a scale applies.
    const MOST: f64 = 1e-4;
    let (scale, unit) = if error * 1e6 < MOST { (1e6, 1e-6) } else { (1.0, 1.0) };
    let lost = lost_from_decimal(x, scale, unit);
    if (lost.abs() <= error) & (error < MOST) { x + lost } else { x }
}
