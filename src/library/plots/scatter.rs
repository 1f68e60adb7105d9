//! Two columns against each other.

use crate::library::prelude::*;
use crate::stats::binning::{Bins, distinct_points};

const MOST_POINTS: usize = 2_000;
const MOST_CELLS: [usize; 2] = [100, 70];

pub(super) fn plot(x: &Scores, y: &Scores) -> Plot {
    let panel =
        Panel::new(Axis::numbers(&*x.label), Axis::numbers(&*y.label)).with(cloud(x, y), Ink::Series(0));
    Plot::single(format!("{} against {}", y.label, x.label), "Each point is one case.", panel)
}

/// The cases as points, or counted in cells if they are too many to tell apart.
pub fn cloud(xs: &[f64], ys: &[f64]) -> Mark {
    if let Some(points) = distinct_points(xs, ys, MOST_POINTS) {
        return Mark::Points(points.into_iter().map(|(at, count)| Point { at, count }).collect());
    }
    let (across, up) = (Bins::of(xs, MOST_CELLS[0]), Bins::of(ys, MOST_CELLS[1]));
    let mut counts = vec![0; across.count * up.count];
    xs.iter().zip(ys).for_each(|(&x, &y)| counts[up.place(y) * across.count + across.place(x)] += 1);
    let (origin, cell) = ([across.start, up.start], [across.width, up.width]);
    Mark::Density(Density { origin, cell, columns: across.count, counts })
}
