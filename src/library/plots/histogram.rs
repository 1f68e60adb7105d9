//! The distribution of one column.

use crate::library::prelude::*;
use crate::stats::binning::Bins;

pub(super) fn plot(x: &Scores) -> Plot {
    let bins = Bins::of(x, ((x.len() as f64).sqrt() as usize + 5).min(60));
    let bar = |(place, &count): (usize, &usize)| Rectangle { x: bins.edges(place), y: [0.0, count as f64] };
    let bars = bins.counts(x).iter().enumerate().filter(|(_, count)| **count > 0).map(bar).collect();
    let panel =
        Panel::new(Axis::numbers(&*x.label), Axis::counts("cases")).with(Mark::Boxes(bars), Ink::Series(0));
    let caption = format!("Each bar counts the values of {} in a stretch of {}.", x.label, exact(bins.width));
    Plot::single(format!("Distribution of {}", x.label), caption, panel)
}
