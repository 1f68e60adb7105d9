//! The distribution of one column of numbers.

use super::naming::{caption, cases_shown, count_axis, heading, unequal_weights};
use crate::library::prelude::*;
use crate::present::digits::significant;
use crate::stats::binning::{Bins, Grain};
use crate::stats::order::{quantiles, tally};
use crate::stats::survey::weighted;

const MOST_BARS: f64 = 60.0;
/// Scores with no more possible values than this get a bar for each.
const FEW_LEVELS: f64 = 21.0;
/// No more distinct values than this get a bar each, wherever they lie.
const FEW_VALUES: usize = 8;
/// A value is far out if it lies this many IQRs beyond a quartile.
const FAR: f64 = 6.0;
/// Far values go off the scale if they are at most this share, and would squeeze the rest this many times.
const FEW_FAR: f64 = 0.03;
const SQUEEZE: f64 = 3.0;

pub struct Histogram {
    pub panel: Panel,
    /// The count of the highest bar.
    pub tallest: f64,
    /// Sentences on what a bar counts, and on what lies off the scale.
    pub reading: Prose,
}

pub(super) fn plot(x: &Scores, bars: Option<usize>) -> Plot {
    let Histogram { panel, reading, .. } = match bars {
        Some(bars) => Histogram::binned(x, x, |span, grain| Bins::exactly(span, grain, bars)),
        None => Histogram::of(x, &[]),
    };
    Plot::single(
        heading("Distribution", &x.label, x.title()),
        caption(texts![reading, cases_shown(&x.cases)]),
        panel,
    )
    .on(&*x.cases)
}

impl Histogram {
    /// A few far values go off the scale, unless one of the `marks` that will be drawn on it lies among them.
    pub fn of(x: &Scores, marks: &[f64]) -> Self {
        let round = |span, grain: Option<Grain>| {
            let levels = grain.map(|grain| grain.levels(span)).filter(|&levels| levels <= FEW_LEVELS);
            let most = levels.unwrap_or(3.0 * libm::cbrt(x.len() as f64) + 3.0).min(MOST_BARS);
            Bins::round(span, grain, most as usize)
        };
        if let Some(histogram) = Self::value_by_value(x) {
            return histogram;
        }
        let Some((bulk, (low, high))) = bulk(x, marks) else { return Self::binned(x, x, round) };
        let sides = [f64::MIN..low, high.next_up()..f64::INFINITY];
        Self::binned(x, &bulk, round)
            .without(sides.map(|side| x.iter().copied().filter(|value| side.contains(value)).collect()))
    }

    /// A bar centred on each of a few values that aren't steps of one scale, such as doses of 0.5, 1 and 2.
    fn value_by_value(x: &Scores) -> Option<Self> {
        let mut seen = vec![];
        for value in x.iter() {
            if !seen.contains(value) {
                seen.push(*value);
            }
            if seen.len() > FEW_VALUES.min(x.len() / 3).max(2) {
                return None;
            }
        }
        let (values, span) = (tally(x), extremes(x)?);
        let gap = values.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min)?;
        let is_stepped = Grain::of(x).is_some_and(|grain| grain.levels(span) <= FEW_LEVELS);
        if is_stepped || !(1.0..=MOST_BARS).contains(&((span.1 - span.0) / gap)) || gap < 1e-9 * span.1.abs()
        {
            return None;
        }
        let half = (0.4 * gap).min((span.1 - span.0) / 16.0);
        let weights = unequal_weights(&x.cases);
        let bar = |&(value, count): &(f64, usize)| {
            let weighted =
                |weights: &Vec<f64>| x.len() as f64 * weighted::share(x, weights, |own| own == value);
            Rectangle {
                x: [value - half, value + half],
                y: [0.0, weights.as_ref().map_or(count as f64, weighted)],
            }
        };
        let bars = Vec::from_iter(values.iter().map(bar));
        Some(Self {
            tallest: bars.iter().map(|bar| bar.y[1]).reduce(f64::max)?,
            panel: Panel::new(x.axis(), count_axis(weights.as_deref()))
                .with(Mark::Boxes(bars), Ink::Series(0)),
            reading: text!("Each bar counts the cases with one value of {}.", spoken(&x.label)),
        })
    }

    fn binned(x: &Scores, values: &[f64], bins: impl Fn((f64, f64), Option<Grain>) -> Bins) -> Self {
        let (span, grain) = (extremes(values).unwrap_or_default(), Grain::of(values));
        let bins = bins(span, grain);
        let weights = unequal_weights(&x.cases);
        let bars = |bins: &Bins| -> Vec<Rectangle> {
            let heights = match &weights {
                Some(weights) => {
                    let mut heights = vec![0.0; bins.count];
                    let drawn = x.iter().zip(weights).filter(|(value, _)| (span.0..=span.1).contains(*value));
                    drawn.for_each(|(&value, weight)| heights[bins.place(value)] += weight);
                    heights
                }
                None => bins.counts(values).into_iter().map(|count| count as f64).collect(),
            };
            let bar = |(place, height): (usize, f64)| Rectangle { x: bins.edges(place), y: [0.0, height] };
            heights.into_iter().enumerate().filter(|(_, height)| *height > 0.0).map(bar).collect()
        };
        let (bars, finer_bars) = (bars(&bins), finer(&bins, grain).as_ref().map(bars).unwrap_or_default());
        let tallest = bars.iter().map(|bar| bar.y[1]).fold(0.0, f64::max);
        let name = spoken(&x.label);
        let reading = match grain {
            _ if span.0 == span.1 => text!("Every value of {name} is {}.", Digits::default().plain(span.0)),
            Some(grain) if grain.step == bins.width => {
                text!("Each bar counts the cases with one value of {name}.")
            }
            _ => text!(
                "Each bar counts the cases in a stretch of {name} that is {} wide.",
                significant(bins.width, 3)
            ),
        };
        let panel =
            Panel::new(x.axis(), count_axis(weights.as_deref())).with(Mark::Boxes(bars), Ink::Series(0));
        Self { panel: Panel { finer_bars, ..panel }, tallest, reading }
    }

    /// A bar for far values would stand at a false place on the axis, so the panel's title tells of them.
    fn without(self, sides: [Vec<f64>; 2]) -> Self {
        let told = |far: &Vec<f64>| {
            let [low, high] = <[f64; 2]>::from(extremes(far)?).map(|value| significant(value, 4));
            let lie = if low == high { format!("at {low}") } else { format!("from {low} to {high}") };
            Some(format!("{} {lie}", counted(far.len(), "case")))
        };
        let far = listed(sides.iter().filter_map(told), "and");
        Self {
            panel: Panel { title: format!("Off the scale: {far}"), ..self.panel },
            reading: text!(
                "{} The scale stops short of {far}, which would squeeze the rest into a few bars.",
                self.reading
            ),
            ..self
        }
    }
}

/// Bins of 2 or 5 times a power of ten, cut into that power.
fn finer(bins: &Bins, grain: Option<Grain>) -> Option<Bins> {
    let steps = bins.width / grain.map_or(1.0, |grain| grain.step);
    let digit = steps / libm::exp10(libm::log10(steps).floor());
    let parts = [2, 5].into_iter().find(|&parts| (digit - parts as f64).abs() < 1e-9)?;
    Some(Bins { start: bins.start, width: bins.width / parts as f64, count: bins.count * parts })
}

/// All but a few far values, with their span, if those would squeeze them into a few bars.
fn bulk(values: &[f64], marks: &[f64]) -> Option<(Vec<f64>, (f64, f64))> {
    let (quartiles, (least, most)) = (quantiles(values, &[0.25, 0.75]), extremes(values)?);
    let reach = FAR * (quartiles[1] - quartiles[0]);
    let near = quartiles[0] - reach..=quartiles[1] + reach;
    if values.len() < 10 || reach == 0.0 || near.contains(&least) && near.contains(&most) {
        return None;
    }
    let bulk: Vec<f64> = values.iter().copied().filter(|value| near.contains(value)).collect();
    let (low, high) = extremes(&bulk)?;
    let are_few = (values.len() - bulk.len()) as f64 <= (FEW_FAR * values.len() as f64).max(2.0);
    let holds_marks = marks.iter().all(|mark| (low..=high).contains(mark));
    (are_few && holds_marks && most - least > SQUEEZE * (high - low)).then_some((bulk, (low, high)))
}
