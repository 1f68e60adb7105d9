//! The standard normal distribution.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2, TAU};

use statrs::function::erf::erfc_inv;

use super::{Distribution, around, is_probability};

/// Standard errors in one probable error: the normal quantile of 0.75.
pub const PROBABLE_ERROR: f64 = 0.674_489_750_196_081_7;

/// The normal distribution with mean 0 and standard deviation 1.
#[derive(Clone, Copy, Debug)]
pub struct Normal;

impl Normal {
    /// The height of the curve at `x`.
    pub fn density(&self, x: f64) -> f64 {
        libm::exp(-0.5 * x * x) / TAU.sqrt()
    }

    /// The probability of a value at least as far from 0 as `z`.
    pub fn two_sided(&self, z: f64) -> f64 {
        2.0 * self.upper(z.abs())
    }

    /// The probability of a value within `z` of 0.
    pub fn within(&self, z: f64) -> f64 {
        libm::erf(z * FRAC_1_SQRT_2)
    }

    /// The distance either side of 0 that holds the share `level`.
    pub fn critical(&self, level: f64) -> f64 {
        if is_probability(level) { self.upper_quantile((1.0 - level) / 2.0) } else { f64::NAN }
    }

    /// The interval that reaches the [critical](Self::critical) number of standard errors to each side of `value`.
    pub fn interval(&self, value: f64, se: f64, level: f64) -> (f64, f64) {
        around(value, self.critical(level) * se)
    }
}

impl Distribution for Normal {
    fn cdf(&self, x: f64) -> f64 {
        self.upper(-x)
    }

    fn upper(&self, x: f64) -> f64 {
        0.5 * libm::erfc(x * FRAC_1_SQRT_2)
    }

    fn quantile(&self, p: f64) -> f64 {
        // Subtracting, unlike negating, leaves the median at 0 and not -0.
        0.0 - self.upper_quantile(p)
    }

    fn upper_quantile(&self, p: f64) -> f64 {
        if !is_probability(p) {
            return f64::NAN;
        }
        if p > 0.5 {
            return self.quantile(1.0 - p);
        }
        let estimate = SQRT_2 * erfc_inv(2.0 * p);
        if !p.is_normal() {
            return estimate;
        }
        // The last digits from statrs depend on the platform's logarithm, so they are dropped and
        // then restored by one step of Halley's method.
        let z = f64::from(estimate as f32);
        let excess =
            if p > 0.25 { (0.5 - p) - 0.5 * libm::erf(z * FRAC_1_SQRT_2) } else { self.upper(z) - p };
        let step = excess / self.density(z);
        z + step / (1.0 - 0.5 * z * step)
    }
}
