//! Values with their intervals, one under another.

use super::marks::dots;
use crate::library::prelude::*;

/// More rows than this can't be told apart.
pub const MOST_ROWS: usize = 40;

/// A value, and the ends of its interval. Those are NaN if it has none.
#[derive(Clone, Copy)]
pub struct Ranged {
    pub value: f64,
    pub ends: (f64, f64),
}

impl Ranged {
    pub fn of(estimate: &dyn Estimator, level: f64) -> Self {
        Self { value: estimate.value(), ends: estimate.interval(level) }
    }

    pub fn around(value: f64, margin: f64) -> Self {
        Self { value, ends: (value - margin, value + margin) }
    }
}

/// The intervals of `rows` and their points. `at` places a number of the row with this place.
pub fn marks(rows: &[Ranged], at: impl Fn(usize, f64) -> [f64; 2]) -> [Mark; 2] {
    let points = rows.iter().enumerate().map(|(place, row)| at(place, row.value));
    let known = rows.iter().enumerate().filter(|(_, row)| row.ends.0.is_finite() && row.ends.1.is_finite());
    let segments = known.map(|(place, row)| [row.ends.0, row.ends.1].map(|end| at(place, end)));
    [Mark::Segments(segments.collect()), dots(points)]
}

/// A row for each name. The legend calls the intervals `kind`.
pub fn panel(x: Axis, y: &str, kind: &str, rows: impl IntoIterator<Item = (String, Ranged)>) -> Panel {
    let (names, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let panel = Panel::new(x, Axis::categories(y, names));
    let marks = marks(&rows, |place, value| [value, place as f64]);
    marks.into_iter().fold(panel, |panel, mark| panel.with_named(kind, mark, Ink::Series(0)))
}
