//! The binomial distribution.

use super::beta::{Beta, Ratio};
use super::is_probability;

/// The probability of at most `k` successes in `n` trials that each succeed with probability `p`.
pub fn binomial_cdf(k: usize, n: usize, p: f64) -> f64 {
    if !is_probability(p) {
        return f64::NAN;
    }
    if k >= n {
        return 1.0;
    }
    let (a, b) = (k as f64 + 1.0, (n - k) as f64);
    Beta::with_df(2.0 * a, 2.0 * b).tails(Ratio::of(p * b, (1.0 - p) * a)).upper
}

/// The fewest successes whose [`binomial_cdf`] reaches `q`. It is 0 if `q` or `p` is NaN.
pub fn binomial_quantile(q: f64, n: usize, p: f64) -> usize {
    if q >= 1.0 && p > 0.0 {
        return n;
    }
    // Rounding must not hide an exact tie, such as 1/2 for an odd number of fair trials.
    let target = q * (1.0 - 2.0 * f64::EPSILON) - 1e-12 * q.min(1.0 - q);
    let (mut low, mut high) = (0, n);
    while low < high {
        let middle = low.midpoint(high);
        if binomial_cdf(middle, n, p) < target { low = middle + 1 } else { high = middle }
    }
    low
}
