//! The distribution of one column of numbers.

use super::naming::{caption, cases_shown, heading};
use crate::library::prelude::*;
use crate::present::digits::significant;

use crate::stats::binning::{Bins, Grain};
use crate::stats::order::{extremes, quantiles};

const MOST_BARS: f64 = 60.0;
/// Scores with no more possible values than this get a bar for each.
const FEW_LEVELS: f64 = 21.0;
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
    pub reading: String,
}

pub(super) fn plot(x: &Scores, bars: Option<usize>) -> Plot {
    let Histogram { panel, reading, .. } = match bars {
        Some(bars) => Histogram::binned(x, x, |span, grain| Bins::exactly(span, grain, bars)),
        None => Histogram::of(x, &[]),
    };
    Plot::single(
        heading("Distribution", &x.label, x.title()),
        caption([reading, cases_shown(&x.cases)]),
        panel,
    )
}

impl Histogram {
    /// A few far values go off the scale, unless one of the `marks` that will be drawn on it lies among them.
    pub fn of(x: &Scores, marks: &[f64]) -> Self {
        let round = |span, grain: Option<Grain>| {
            let levels = grain.map(|grain| grain.levels(span)).filter(|&levels| levels <= FEW_LEVELS);
            let most = levels.unwrap_or(3.0 * libm::cbrt(x.len() as f64) + 3.0).min(MOST_BARS);
            Bins::round(span, grain, most as usize)
        };
        let Some((bulk, (low, high))) = bulk(x, marks) else { return Self::binned(x, x, round) };
        let mut histogram = Self::binned(x, &bulk, round);
        let bins = round((low, high), Grain::of(&bulk));
        let sides = [(-2.0, f64::MIN..low), (bins.count as f64 + 1.0, high.next_up()..f64::INFINITY)];
        for (place, side) in sides {
            let far: Vec<f64> = x.iter().copied().filter(|value| side.contains(value)).collect();
            histogram =
                histogram.off_the_scale(&far, [place, place + 1.0].map(|at| bins.start + at * bins.width));
        }
        histogram
    }

    fn binned(x: &Scores, values: &[f64], bins: impl Fn((f64, f64), Option<Grain>) -> Bins) -> Self {
        let (span, grain) = (extremes(values).unwrap_or_default(), Grain::of(values));
        let bins = bins(span, grain);
        let counts = bins.counts(values);
        let bar =
            |(place, &count): (usize, &usize)| Rectangle { x: bins.edges(place), y: [0.0, count as f64] };
        let bars = counts.iter().enumerate().filter(|(_, count)| **count > 0).map(bar).collect();
        let name = spoken(&x.label);
        let reading = match grain {
            _ if span.0 == span.1 => format!("Every value of {name} is {}.", Digits::default().plain(span.0)),
            Some(grain) if grain.step == bins.width => {
                format!("Each bar counts the cases with one value of {name}.")
            }
            _ => format!(
                "Each bar counts the cases in a stretch of {name} that is {} wide.",
                significant(bins.width, 3)
            ),
        };
        let panel = Panel::new(x.axis(), Axis::counts("cases")).with(Mark::Boxes(bars), Ink::Series(0));
        Self { panel, tallest: counts.into_iter().max().unwrap_or(0) as f64, reading }
    }

    fn off_the_scale(self, far: &[f64], x: [f64; 2]) -> Self {
        let Some((low, high)) = extremes(far) else { return self };
        let [low, high] = [low, high].map(|value| significant(value, 4));
        let lie = if low == high { format!("at {low}") } else { format!("from {low} to {high}") };
        let (cases, bar) = (counted(far.len(), "case"), Rectangle { x, y: [0.0, far.len() as f64] });
        Self {
            panel: self.panel.with_named(
                format!("off the scale, {lie}"),
                Mark::Boxes(vec![bar]),
                Ink::Series(2),
            ),
            tallest: self.tallest.max(far.len() as f64),
            reading: format!("{} A bar set apart stands for {cases} far off the scale, {lie}.", self.reading),
        }
    }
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
