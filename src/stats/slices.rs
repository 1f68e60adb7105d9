//! Small questions about a list of values.

use super::moments::Moments;

/// Whether the values are all the same, up to binary rounding. Missing values are passed over.
pub fn is_constant(values: &[f64]) -> bool {
    let present = || values.iter().copied().filter(|value| !value.is_nan());
    let Some(first) = present().next() else { return true };
    // Values that vary show it at once, so only a near constant pays for its moments.
    let is_near = |value: f64| (value - first).abs() <= 1e-9 * first.abs();
    present().all(|value| value == first)
        || present().all(is_near) && Moments::of(&present().collect::<Vec<_>>()).is_rounding()
}

/// The values of all cases but one.
pub fn without<T: Copy>(values: &[T], case: usize) -> Vec<T> {
    [&values[..case], &values[case + 1..]].concat()
}

/// Whether there are at most two different values.
pub fn is_two_valued(values: &[f64]) -> bool {
    let mut others = values.iter().filter(|&value| Some(value) != values.first());
    let second = others.next();
    others.all(|value| Some(value) == second)
}

/// Whether every value is 0 or 1.
pub fn all_flags(x: &[f64]) -> bool {
    x.iter().all(|&value| value == 0.0 || value == 1.0)
}
