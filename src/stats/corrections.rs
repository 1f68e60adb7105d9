//! What a correlation or a reliability would be with other errors of measurement, or in another group.

use super::correlation::alienation;
use super::test_theory::{Quotient, spearman_brown};

/// The highest correlation that two measures with these reliabilities can have.
pub fn ceiling(rxx: f64, ryy: f64) -> f64 {
    (rxx * ryy).sqrt()
}

/// Spearman's correction for attenuation.
pub fn disattenuated(r: f64, rxx: f64, ryy: f64) -> Quotient {
    Quotient { top: r, bottom: ceiling(rxx, ryy) }
}

/// The validity of a test that is made `k` times as long.
pub fn lengthened(r: f64, reliability: f64, k: f64) -> Quotient {
    Quotient { top: r * k.sqrt(), bottom: spearman_brown(reliability, k).bottom.sqrt() }
}

/// Thorndike's case 2. `ratio` is the population's SD over the sample's, on the variable that selected it.
pub fn unrestricted(r: f64, ratio: f64) -> Quotient {
    Quotient { top: r * ratio, bottom: libm::hypot(alienation(r), r * ratio) }
}

/// The reliability in a group whose SD is `ratio` times as large, with the same error variance.
pub fn reliability_at_spread(reliability: f64, ratio: f64) -> f64 {
    let error = (1.0 - reliability) / ratio / ratio;
    // An error variance that is the whole variance leaves exactly nothing.
    if (1.0 - error).abs() < 1e-13 { 0.0 } else { 1.0 - error }
}
