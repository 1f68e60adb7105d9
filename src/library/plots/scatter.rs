//! Two columns of numbers against each other.

use super::layout::MOST_SERIES;
use super::naming::{Largest, caption, cases_shown, unequal_weights};
use crate::library::prelude::*;
use crate::stats::binning::{Bins, distinct_points};
use crate::stats::least_squares::Fit;
use crate::stats::slices::is_constant;
use crate::stats::survey::weighted;

pub const SEE_BAND: &str = "± 1 standard error of estimate";
const MOST_POINTS: usize = 2_000;
const MOST_CELLS: [usize; 2] = [100, 70];
const MOST_PANELS: usize = 12;

pub(super) fn plot(x: &Scores, y: &Scores) -> Plot {
    let (panel, reading) = with_line(x, y, &comoments(x, y, unequal_weights(&x.cases).as_deref()));
    Plot::single(title(x, y), caption(texts![reading, on_weights(x), cases_shown(&x.cases)]), panel)
        .on(&*x.cases)
}

fn on_weights(x: &Scores) -> Prose {
    let sentence = "The weights count in fitting a line, but all the cases are drawn alike.";
    unequal_weights(&x.cases).map_or(Prose::default(), |_| sentence.into())
}

fn comoments(xs: &[f64], ys: &[f64], weights: Option<&[f64]>) -> Comoments {
    weights.map_or_else(|| Comoments::of(xs, ys), |weights| weighted::comoments(xs, ys, weights))
}

pub fn title(x: &Scores, y: &Scores) -> String {
    format!("{} against {}", y.title(), x.title())
}

/// The cases as points, or counted in cells if they are too many to tell apart.
pub fn cloud(xs: &[f64], ys: &[f64]) -> Mark {
    cloud_among(xs, ys, 1)
}

/// One of several clouds, which are together no larger than one.
pub fn cloud_among(xs: &[f64], ys: &[f64], clouds: usize) -> Mark {
    if let Some(points) = distinct_points(xs, ys, MOST_POINTS / clouds) {
        return Mark::Points(points.into_iter().map(|(at, count)| Point { at, count }).collect());
    }
    let [columns, rows] = MOST_CELLS.map(|most| (most as f64 / (clouds as f64).sqrt()) as usize);
    let (across, up) = (Bins::of(xs, columns), Bins::of(ys, rows));
    let mut counts = vec![0; across.count * up.count];
    xs.iter().zip(ys).for_each(|(&x, &y)| counts[up.place(y) * across.count + across.place(x)] += 1);
    let (origin, cell) = ([across.start, up.start], [across.width, up.width]);
    Mark::Density(Density { origin, cell, columns: across.count, counts })
}

/// A sentence on how to read a [`cloud`].
pub fn cloud_reading(cloud: &Mark) -> String {
    match cloud {
        Mark::Points(points) if points.iter().all(|point| point.count == 1) => {
            "There is a point for each case."
        }
        Mark::Points(_) => "Cases with the same values share a point, which shows how many they are.",
        _ => "The stronger a cell's shade, the more cases lie in it.",
    }
    .into()
}

/// The ends of the least-squares line over the span of `xs`, if it has any.
pub fn line(xs: &[f64], both: &Comoments) -> Option<[[f64; 2]; 2]> {
    let (low, high) = extremes(xs)?;
    let ends = [low, high].map(|x| [x, both.y.mean + both.slope() * (x - both.x.mean)]);
    (both.x.squares.is_finite() && ends.iter().all(|end| end[1].is_finite())).then_some(ends)
}

/// The cases with their line and the band of one standard error of estimate, and sentences that read them.
pub fn with_line(x: &Scores, y: &Scores, both: &Comoments) -> (Panel, Prose) {
    let (cloud, mut panel) = (cloud(x, y), Panel::new(x.axis(), y.axis()));
    let (points, [from, to]) = (cloud_reading(&cloud), [x, y].map(|scores| spoken(&scores.label)));
    let Some(ends) = line(x, both) else {
        let cause = match x.len() {
            1 => "there is only one case".into(),
            _ if is_constant(x) => text!("{from} doesn't vary"),
            _ => "the values are too large or too small to be squared".into(),
        };
        return (panel.with(cloud, Ink::Series(0)), text!("{points} There is no line, because {cause}."));
    };
    let (see, is_binned) = (Fit::of_line(both).see(), matches!(cloud, Mark::Density(_)));
    let fit = match see {
        _ if both.y.squares == 0.0 => text!("The line is flat, because {to} doesn't vary."),
        _ if x.len() == 2 => "A line passes through any two cases, so it has no band of error.".into(),
        _ if both.r().abs() == 1.0 => "Every case lies on the line, so it has no band of error.".into(),
        _ if !see.is_finite() => text!("The line predicts {to} from {from}."),
        _ => {
            let band = Mark::Band(ends.map(|[x, y]| [x, y - see, y + see]).into());
            panel = panel.with_named(SEE_BAND, band, Ink::Shade(1, 60));
            text!(
                "The line predicts {to} from {from} (r = {}), and the band reaches one standard error of estimate, \
                 {}, to either side.",
                Digits::default().coefficient(both.r()),
                Digits::default().measure(see),
            )
        }
    };
    panel = panel.with(cloud, Ink::Series(0));
    if is_binned {
        // Cells would hide the band.
        panel.layers.reverse();
    }
    let panel = panel.with_named("regression line", Mark::Line(ends.into()), Ink::Series(1));
    (panel, text!("{points} {fit}"))
}

/// A series and a line for each group. Groups that would hide each other get a panel each.
pub(super) fn by_group(x: &Scores, y: &Scores, group: &Grouping) -> Plot {
    let shown = Largest::of(&group.categories.counts(), MOST_PANELS);
    let [xs, ys] = [x, y].map(|scores| shown.split(scores, &group.categories.codes));
    let clouds: Vec<Mark> = xs.iter().zip(&ys).map(|(x, y)| cloud_among(x, y, xs.len())).collect();
    let binned = clouds.iter().find(|cloud| matches!(cloud, Mark::Density(_))).map(cloud_reading);
    let are_apart = binned.is_some() || clouds.len() > MOST_SERIES;
    let weights = shown.weights(&x.cases, &group.categories.codes);
    let blank = Panel::new(x.axis(), y.axis());
    let (mut panels, mut together, mut lineless) = (vec![], blank.clone(), vec![]);
    for (series, cloud) in clouds.into_iter().enumerate() {
        let name = group.name(shown.places[series]);
        let ends = line(&xs[series], &comoments(&xs[series], &ys[series], weights[series].as_deref()));
        lineless.extend(ends.is_none().then(|| name.clone()));
        let line = ends.into_iter().map(|ends| Mark::Line(ends.into()));
        if are_apart {
            let panel = Panel { title: name, ..blank.clone() }.with(cloud, Ink::Series(0));
            panels.push(line.fold(panel, |panel, line| panel.with(line, Ink::Series(1))));
        } else {
            let marks = [cloud].into_iter().chain(line);
            together = marks.fold(together, |panel, mark| panel.with_named(&name, mark, Ink::Series(series)));
        }
    }
    let [from, to, of] = [&x.label, &y.label, &group.label].map(spoken);
    let lines = (lineless.len() < xs.len())
        .then(|| text!("Each line predicts {to} from {from} within one group of {of}."));
    let lineless = (!lineless.is_empty())
        .then(|| text!("There is no line for {}, where {from} doesn't vary.", some_of(lineless.iter(), 4)));
    let sentences = [binned.map(Prose::from), lines, lineless].into_iter().flatten();
    Plot {
        title: format!("{}, by {}", title(x, y), group.title()),
        caption: caption(sentences.chain([
            on_weights(x),
            shown.left_out(&group.label),
            cases_shown(&x.cases),
        ])),
        panels: if are_apart { panels } else { vec![together.with_series_of(group.title())] },
        shares_scales: are_apart,
        ..Plot::default()
    }
    .on(&*x.cases)
}
