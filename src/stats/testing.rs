//! What the tests of the mathematics share.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Asserts that `actual` is within the share `tolerance` of `expected`.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs(), "{actual:e} should be {expected:e}");
}

/// Seeded values, uniform between -1 and 1.
pub fn noise(seed: u64, n: usize) -> Vec<f64> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..n).map(|_| generator.random_range(-1.0..1.0)).collect()
}

/// Asserts that `compute` gives the same bits on 1, 2 and 8 threads.
#[track_caller]
pub fn assert_same_on_any_threads(compute: impl Fn() -> Vec<f64> + Sync) {
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(&compute).into_iter().map(f64::to_bits).collect::<Vec<_>>()
    });
    assert!(one == two && one == eight, "the result depends on the number of threads");
}

/// Seeded values from the standard normal distribution.
pub fn normal_noise(seed: u64, n: usize) -> Vec<f64> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..n).map(|_| generator.sample(rand_distr::StandardNormal)).collect()
}
