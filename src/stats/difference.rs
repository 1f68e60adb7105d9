//! The sampling error of the difference between two estimates.

/// √(a² + b² − 2·r·a·b) for two errors that correlate `r`, in a form that doesn't cancel.
pub fn combined_error(a: f64, b: f64, r: f64) -> f64 {
    libm::hypot(a - b, (2.0 * (1.0 - r) * a).sqrt() * b.sqrt())
}

/// An estimate and the ends of its interval.
#[derive(Clone, Copy, Debug)]
pub struct Bracketed {
    pub value: f64,
    pub ends: (f64, f64),
}

/// The interval of `a − b`, recovered from the two intervals (Zou and Donner, 2008), so that it keeps their lopsidedness.
pub fn interval(a: Bracketed, b: Bracketed, r: f64) -> (f64, f64) {
    let reach = |it: Bracketed| ((it.value - it.ends.0).abs(), (it.ends.1 - it.value).abs());
    let ((a_down, a_up), (b_down, b_up), gap) = (reach(a), reach(b), a.value - b.value);
    (gap - combined_error(a_down, b_up, r), gap + combined_error(a_up, b_down, r))
}
