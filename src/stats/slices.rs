//! Small questions about a list of values.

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
