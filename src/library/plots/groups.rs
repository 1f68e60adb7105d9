//! Scores in groups, as box plots.

use super::layout::fitted;
use super::marks::dots;
use super::naming::{Largest, caption, cases_shown};
use crate::library::prelude::*;
use crate::stats::binning::Bins;
use crate::stats::moments::mean;
use crate::stats::order::{quantiles, tally};
use crate::stats::survey::weighted;

pub const MOST_GROUPS: usize = 30;
/// Every case is drawn if no group is larger than this, and there are no more than this in all.
const FEW_IN_A_GROUP: usize = 60;
const FEW_IN_ALL: usize = 400;
/// The points beyond the whiskers, over all groups.
const MOST_STRAYS: usize = 600;
const HALF_BOX: f64 = 0.2;
const BESIDE: f64 = 0.32;

/// `lead` opens the caption.
pub fn plot(y: &Scores, group: &Grouping, lead: Prose) -> Plot {
    plot_over(y, group, lead, |panel| panel)
}

/// As [`plot`], with what `more` adds to the panel.
pub fn plot_over(y: &Scores, group: &Grouping, lead: Prose, more: impl FnOnce(Panel) -> Panel) -> Plot {
    let (panel, reading) = boxes_by(y, group);
    let title = format!("{} by {}", y.title(), group.title());
    Plot::single(title, caption(texts![lead, reading, cases_shown(&y.cases)]), fitted(more(panel)))
        .on(&*y.cases)
}

/// As [`boxes`], for the largest groups of a variable.
pub fn boxes_by(y: &Scores, group: &Grouping) -> (Panel, Prose) {
    let shown = Largest::of(&group.categories.counts(), MOST_GROUPS);
    let names =
        Axis::categories(group.title(), shown.places.iter().map(|&place| group.name(place)).collect());
    let (scores, weights) =
        (shown.split(y, &group.categories.codes), shown.weights(&y.cases, &group.categories.codes));
    let groups = Vec::from_iter(scores.iter().map(Vec::as_slice));
    let (panel, reading) = weighted_boxes(Panel::new(names, y.axis()), &groups, &weights);
    (panel, caption(texts![reading, shown.left_out(&group.label)]))
}

/// Adds Tukey's box and the mean of each group, none of which is empty, at its place along the bottom. It also
/// gives sentences that read them.
pub fn boxes(panel: Panel, groups: &[impl AsRef<[f64]>]) -> (Panel, Prose) {
    weighted_boxes(panel, &Vec::from_iter(groups.iter().map(AsRef::as_ref)), &vec![None; groups.len()])
}

fn weighted_boxes(panel: Panel, groups: &[&[f64]], weights: &[Option<Vec<f64>>]) -> (Panel, Prose) {
    let sizes = || groups.iter().map(|group| group.len());
    let are_few = sizes().all(|size| size <= FEW_IN_A_GROUP) && sizes().sum::<usize>() <= FEW_IN_ALL;
    let (mut boxes, mut segments, mut points, mut means) = (vec![], vec![], vec![], vec![]);
    for (place, (values, weights)) in groups.iter().zip(weights).enumerate() {
        let (x, Summary { quartiles: [lower, median, upper], whiskers, strays }) =
            (place as f64, Summary::of(values, weights.as_deref()));
        let across = [x - HALF_BOX, x + HALF_BOX];
        boxes.push(Rectangle { x: across, y: [lower, upper] });
        let reaches = [[lower, whiskers.0.min(lower)], [upper, whiskers.1.max(upper)]].into_iter();
        segments.extend(reaches.filter(|[from, to]| from != to).map(|ends| ends.map(|y| [x, y])));
        segments.push(across.map(|x| [x, median]));
        let (x, drawn) = match are_few {
            true => (x + BESIDE, tally(values)),
            false => (x, thinned(&strays, (MOST_STRAYS / groups.len()).clamp(2, 100))),
        };
        points.extend(drawn.into_iter().map(|(y, count)| Point { at: [x, y], count }));
        means.push([
            place as f64,
            weights.as_ref().map_or_else(|| mean(values), |own| weighted::mean(values, own)),
        ]);
    }
    let reading = text!(
        "Each box holds the middle half of its group, with a line at the median and a mark at the mean. {}",
        match (are_few, points.is_empty()) {
            (true, _) =>
                "The whiskers reach the furthest cases within 1.5 box lengths, and the points beside the boxes are the cases.",
            (false, true) => "The whiskers reach the lowest and the highest case.",
            (false, false) =>
                "The whiskers reach the furthest cases within 1.5 box lengths, and the points lie beyond them.",
        }
    );
    let panel = panel
        .with(Mark::Boxes(boxes), Ink::Shade(0, 80))
        .with(Mark::Segments(segments), Ink::Series(0))
        .with(Mark::Points(points), Ink::Series(0))
        .with_named("mean", dots(means.into_iter().filter(|[_, mean]| mean.is_finite())), Ink::Series(1));
    (panel, reading)
}

struct Summary {
    quartiles: [f64; 3],
    whiskers: (f64, f64),
    strays: Vec<f64>,
}

impl Summary {
    fn of(values: &[f64], weights: Option<&[f64]>) -> Self {
        let shares = &[0.25, 0.5, 0.75];
        let found =
            weights.map_or_else(|| quantiles(values, shares), |own| weighted::quantiles(values, own, shares));
        let quartiles @ [lower, median, upper] = std::array::from_fn(|place| found[place]);
        let (reach, mut whiskers, mut strays) = (1.5 * (upper - lower), (median, median), vec![]);
        for &value in values {
            match (lower - reach..=upper + reach).contains(&value) {
                true => whiskers = (whiskers.0.min(value), whiskers.1.max(value)),
                false => strays.push(value),
            }
        }
        Self { quartiles, whiskers, strays }
    }
}

/// Values with their counts. If they are many, one stands for all that are near it, and both extremes are kept.
fn thinned(values: &[f64], most: usize) -> Vec<(f64, usize)> {
    let Some((low, high)) = extremes(values).filter(|_| values.len() > most) else { return tally(values) };
    let bins = Bins::exactly((low, high), None, most);
    let mut kept = vec![(f64::MIN, 0); bins.count];
    for &value in values {
        let (highest, count) = &mut kept[bins.place(value)];
        (*highest, *count) = (highest.max(value), *count + 1);
    }
    kept[0].0 = low;
    kept.retain(|(_, count)| *count > 0);
    kept
}
