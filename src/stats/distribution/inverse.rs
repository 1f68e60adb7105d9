//! Quantiles of the F ratio, found on the scale of `ln f`, where both tails are log-concave.

use std::cell::Cell;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::beta::{Beta, Ratio};
use super::{Distribution, Normal, is_probability};

/// Enough for bisection alone; two or three steps are usual.
const MOST_STEPS: usize = 200;
/// Halley's method cubes the error, so one step from a miss this small is exact.
const LAST_MISS: f64 = 1e-5;

const REMEMBERED: usize = 512;

impl Beta {
    /// The `ln f` with probability `p` above it.
    pub fn ln_upper_quantile(self, p: f64) -> f64 {
        -self.mirrored().ln_quantile(p)
    }

    /// The `ln f` with probability `p` below it.
    pub fn ln_quantile(self, p: f64) -> f64 {
        if !is_probability(p) || self.peak.is_nan() {
            f64::NAN
        } else if p > 0.5 {
            self.ln_upper_quantile(1.0 - p)
        } else if p == 0.0 {
            f64::NEG_INFINITY
        } else {
            self.remembered(p)
        }
    }

    /// The groups of `by` and the rounds of `repeat` ask for the same few quantiles again and again.
    fn remembered(self, p: f64) -> f64 {
        thread_local! {
            static RECENT: [Cell<([f64; 3], f64)>; REMEMBERED] =
                const { [const { Cell::new(([f64::NAN; 3], 0.0)) }; REMEMBERED] };
        }
        let key = [self.a, self.b, p];
        let place = FixedState::default().hash_one(key.map(f64::to_bits)) as usize % REMEMBERED;
        RECENT.with(|recent| {
            if recent[place].get().0 != key {
                recent[place].set((key, self.search(p)));
            }
            recent[place].get().1
        })
    }

    /// Halley's method on the logarithm of the lower tail, bisecting whenever it strays or stalls.
    fn search(self, p: f64) -> f64 {
        let floor = self.power_law_quantile(p);
        // A bound can be the root itself, to within rounding, so each has a margin.
        let (mut low, mut high) = (floor - 1.0, 1.0 - self.mirrored().power_law_quantile(1.0 - p));
        let mut at = self.cube_root_quantile(p).max(floor).min(high);
        let mut last_step = f64::INFINITY;
        for _ in 0..MOST_STEPS {
            let tails = self.trial_tails(Ratio::from_ln(at));
            let miss = libm::log(tails.lower / p);
            let rate = tails.density / tails.lower;
            let newton = -miss / rate;
            let step = newton / (1.0 + 0.5 * newton * (tails.slope - rate)).clamp(0.5, 2.0);
            if miss.abs() < LAST_MISS && step.abs() < LAST_MISS {
                return at + step;
            }
            if miss < 0.0 {
                low = at
            } else {
                high = at
            }
            let useful = (low..=high).contains(&(at + step)) && step.abs() < 0.5 * last_step;
            let next = if useful { at + step } else { low.midpoint(high) };
            if next == at {
                break;
            }
            last_step = (next - at).abs();
            at = next;
        }
        at
    }

    /// The quantile if the lower tail were the power of `f` that it tends to. It is never too high.
    fn power_law_quantile(self, p: f64) -> f64 {
        let Self { a, b, peak } = self;
        (libm::log(p) + libm::log(a / peak) - (a + b) * libm::log1p(a / b)) / a
    }

    /// Paulson's (1942) normal approximation to the cube root of F; NaN where it has no solution.
    fn cube_root_quantile(self, p: f64) -> f64 {
        let z = Normal.quantile(p);
        let (top_variance, bottom_variance) = (1.0 / (9.0 * self.a), 1.0 / (9.0 * self.b));
        let (top, bottom) = (1.0 - top_variance, 1.0 - bottom_variance);
        let room = top * top - z * z * top_variance;
        let spread = (bottom * bottom * top_variance + room * bottom_variance).sqrt();
        3.0 * libm::log(room / (top * bottom - z * spread))
    }
}
