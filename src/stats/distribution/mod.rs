//! The normal, t, chi-square, F and binomial distributions, to ten digits far into both tails.
//!
//! NaN or impossible degrees of freedom give NaN. Every function returns in bounded time, and takes
//! its elementary functions from `libm`, so that platforms agree.

mod beta;
mod binomial;
mod inverse;
mod noncentral;
mod normal;
mod sampling;
mod studentized;
#[cfg(test)]
mod tests;

pub use beta::LEAST_DF;
pub use binomial::{binomial_cdf, binomial_quantile};
pub use normal::{Normal, PROBABLE_ERROR};
pub use sampling::{ChiSquare, FisherF, StudentT};
pub use studentized::{LargestT, sd_nodes};

/// A continuous distribution. Each tail is computed directly, so a tiny one keeps its digits.
pub trait Distribution {
    /// The probability of a value up to `x`.
    fn cdf(&self, x: f64) -> f64;
    /// The probability of a value above `x`.
    fn upper(&self, x: f64) -> f64;
    /// The value with probability `p` below it; 0 and 1 give the ends of the support.
    fn quantile(&self, p: f64) -> f64;
    /// The value with probability `p` above it.
    fn upper_quantile(&self, p: f64) -> f64;
}

fn around(value: f64, margin: f64) -> (f64, f64) {
    (value - margin, value + margin)
}

fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}
