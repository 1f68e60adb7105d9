//! Counts of categories, as bars.

use super::layout::{MOST_SERIES, fitted, slot};
use super::naming::{Largest, caption, cases_shown, count_axis, heading, unequal_weights};
use crate::library::prelude::*;
use crate::stats::survey::weighted;

pub(super) const MOST_BARS: usize = 40;
const MOST_CLUSTERS: usize = 12;
/// The strength of bars on which intervals must show.
pub const UNDER_LINES: u8 = 110;

pub(super) fn plot(x: &Grouping) -> Plot {
    let counts = x.categories.counts();
    let shown = Largest::of(&counts, MOST_BARS);
    let names = Axis::categories(x.title(), shown.places.iter().map(|&place| x.name(place)).collect());
    let weights = unequal_weights(&x.cases);
    let totals = weights.as_ref().map(|weights| weighted::totals(&x.categories.codes, weights, counts.len()));
    let height = |&place: &usize| totals.as_ref().map_or(counts[place] as f64, |totals| totals[place]);
    let bars = bars(shown.places.iter().map(height), 0, 1);
    let reading = text!("Each bar counts the cases with one value of {}.", spoken(&x.label));
    Plot::single(
        heading("Counts", &x.label, x.title()),
        caption([reading, shown.left_out(&x.label), cases_shown(&x.cases)]),
        fitted(Panel::new(names, count_axis(weights.as_deref())).with(bars, Ink::Series(0))),
    )
    .on(&*x.cases)
}

/// The bars of one of several series, one in each category.
pub fn bars(heights: impl IntoIterator<Item = f64>, member: usize, series: usize) -> Mark {
    let bar = |(place, height)| Rectangle { x: slot(place, member, series), y: [0.0, height] };
    Mark::Boxes(heights.into_iter().enumerate().filter(|(_, height)| *height > 0.0).map(bar).collect())
}

/// How the values of `b` are shared out within each value of `a`. `lead` opens the caption.
pub fn crossed(a: &Grouping, b: &Grouping, lead: Prose) -> Plot {
    let sizes = a.categories.counts();
    let (clusters, series) =
        (Largest::of(&sizes, MOST_CLUSTERS), Largest::of(&b.categories.counts(), MOST_SERIES + 1));
    let codes: Vec<f64> = b.categories.codes.iter().map(|&code| code.into()).collect();
    let members = clusters.split(&codes, &a.categories.codes);
    let weights = clusters.weights(&a.cases, &a.categories.codes);
    let names = Axis::categories(a.title(), clusters.places.iter().map(|&place| a.name(place)).collect());
    let mut panel =
        Panel::new(names, Axis::written("share of the group", Notation::Percent).including([0.0]));
    for (member, &value) in series.places.iter().enumerate() {
        let share = |(codes, weights): (&Vec<f64>, &Option<Vec<f64>>)| match weights {
            Some(weights) => weighted::share(codes, weights, |code| code == value as f64),
            None => codes.iter().filter(|&&code| code == value as f64).count() as f64 / codes.len() as f64,
        };
        let bars = bars(members.iter().zip(&weights).map(share), member, series.places.len());
        panel = panel.with_named(b.name(value), bars, Ink::Series(member));
    }
    let [first, second] = [a, b].map(|x| spoken(&x.label));
    let mut reading = text!(
        "Within each group of {first}, the bars give the share of the cases with each value of {second}."
    );
    if sizes.len() > 1 && series.places.len() > 1 {
        reading += " If the two were unrelated, the groups would look alike but for chance.";
    }
    let sentences =
        texts![lead, reading, clusters.left_out(&a.label), series.left_out(&b.label), cases_shown(&a.cases)];
    Plot::single(
        format!("{} by {}", b.title(), a.title()),
        caption(sentences),
        fitted(panel.with_series_of(b.title())),
    )
    .on(&*a.cases)
}
