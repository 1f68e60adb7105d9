//! The sampling error of a product-moment correlation, and what one is worth in prediction.

use super::distribution::{Normal, StudentT};

/// The classic standard error, (1 − r²) / √n. Two cases always lie on a line, so they have none.
pub fn classic_se(r: f64, n: f64) -> f64 {
    if n < 3.0 { f64::NAN } else { unexplained(r) / n.sqrt() }
}

/// Fisher's interval. `df` is the reciprocal of the variance of his z: n − 3 for Pearson's r.
pub fn fisher_interval(r: f64, df: f64, level: f64) -> (f64, f64) {
    if df <= 0.0 {
        return (f64::NAN, f64::NAN);
    }
    let (z, margin) = (libm::atanh(r), Normal.critical(level) / df.sqrt());
    (libm::tanh(z - margin), libm::tanh(z + margin))
}

/// The two-sided p-value of the t test of no correlation, on n − 2 degrees of freedom for Pearson's r.
pub fn p_value(r: f64, df: f64) -> f64 {
    if df < 1.0 { f64::NAN } else { StudentT { df }.two_sided(r * (df / unexplained(r)).sqrt()) }
}

/// 1 − r², in a form that keeps its digits near ±1.
pub fn unexplained(r: f64) -> f64 {
    (1.0 - r) * (1.0 + r)
}

/// The share of the error of prediction that remains.
pub fn alienation(r: f64) -> f64 {
    unexplained(r).sqrt()
}

/// The share of the error of prediction that is removed, in a form that keeps its digits near 0.
pub fn efficiency(r: f64) -> f64 {
    r * r / (1.0 + alienation(r))
}
