//! Where things stand along an axis of categories.

use crate::library::prelude::*;
pub use crate::present::plot::turning::fitted;

/// More series than this can't be told apart.
pub const MOST_SERIES: usize = 6;

/// The stretch of one of `series` things that stand side by side in the category at `place`.
pub fn slot(place: usize, member: usize, series: usize) -> [f64; 2] {
    [member, member + 1].map(|edge| place as f64 - 0.4 + 0.8 * edge as f64 / series as f64)
}

pub fn point(x: f64, y: f64) -> Point {
    Point { at: [x, y], count: 1 }
}
