//! A table that converts raw scores, however it was made: looking scores up in it, and saying what it does.

use super::forms::Scale;
use crate::library::prelude::*;
use crate::present::digits::in_full;

/// A longer table shows only some of its rows.
const MOST_ROWS: usize = 61;

/// The places of the rows that a table of raw scores shows, evenly spaced and with both ends. It notes any cut.
pub fn rows_shown(rows: usize, page: &mut Page) -> Vec<usize> {
    let step = [1, 2, 5, 10, 20].into_iter().find(|step| rows <= step * (MOST_ROWS - 1) + 1).unwrap_or(50);
    let shown = Vec::from_iter((0..rows).filter(|row| row % step == 0 || row + 1 == rows));
    if step > 1 {
        page.note(text!(
            "These are {} of the {} scores⟦, and `.table` has them all⟧.",
            count(shown.len()),
            count(rows)
        ));
    }
    shown
}

pub struct ScoreConversion {
    /// Of the new form, and then of the old.
    pub labels: [Label; 2],
    pub scales: [Scale; 2],
    /// For each score of the new form.
    pub equated: Vec<f64>,
}

impl ScoreConversion {
    pub fn raw(&self, place: usize) -> f64 {
        self.scales[0].low + place as f64
    }

    /// `if_outside` is the help for a score beyond the ends of the table.
    pub fn look_up(&self, score: f64, if_outside: &str) -> Result<f64, Fault> {
        let scale = self.scales[0];
        if scale.contains(score) && score.fract() == 0.0 {
            return Ok(self.equated[(score - scale.low) as usize]);
        }
        let message = format!(
            "The table converts the whole numbers from {scale}, but this score is {}.",
            in_full(score)
        );
        Err(Fault::new(Code::OutOfRange, message).help(match scale.contains(score) {
            true => "Round the scores first, with `round`.",
            false => if_outside,
        }))
    }

    /// What the table does to the scores at these places, which are `whose`. A change within a place's `margin` could be chance.
    pub fn difficulty(
        &self,
        places: std::ops::RangeInclusive<usize>,
        whose: &str,
        margin: &dyn Fn(usize) -> f64,
        format: Format,
    ) -> Prose {
        let ([new, old], [from, to]) = (self.labels.each_ref().map(spoken), self.scales);
        if from != to {
            return text!(
                "The table puts scores of {from} on {new} onto the scale of {old}, which runs from {to}."
            );
        }
        let among = format!(
            "for scores from {} to {}, {whose}",
            exact(self.raw(*places.start())),
            exact(self.raw(*places.end()))
        );
        let change = |place: usize| format.as_printed(self.equated[place] - self.raw(place));
        let (least, most) = extremes(&Vec::from_iter(places.clone().map(change))).unwrap_or_default();
        let is_clear = |sign: f64| places.clone().any(|place| sign * change(place) > margin(place).max(0.0));
        let points = |low: f64, high: f64| match [low, high].map(|end| format.show(end)) {
            [_, high] if low <= 0.0 => format!("as much as {high} points"),
            [low, high] if low == high => format!("{low} points"),
            [low, high] => format!("{low} to {high} points"),
        };
        let (partly, rest) = if least < 0.0 && most > 0.0 {
            (" at some scores", ", and its changes the other way could be chance")
        } else {
            ("", "")
        };
        match (is_clear(-1.0), is_clear(1.0)) {
            _ if least == 0.0 && most == 0.0 => {
                text!("The two forms are equally hard: {among}, equating changes nothing.")
            }
            (false, false) => text!(
                "The forms show no clear difference in difficulty: {among}, what equating changes could be chance."
            ),
            (false, true) => text!(
                "The new form ({new}) is harder than the old ({old}){partly}: {among}, equating adds {}{rest}.",
                points(least, most)
            ),
            (true, false) => text!(
                "The new form ({new}) is easier than the old ({old}){partly}: {among}, equating takes off {}{rest}.",
                points(-most, -least)
            ),
            (true, true) => text!(
                "Neither form is harder throughout: {among}, equating adds as much as {} points to some scores on {new} and takes as much as {} off others.",
                format.show(most),
                format.show(-least)
            ),
        }
    }

    /// `A score of 9 on new counts as 9.10 on old`.
    pub fn example(&self, place: usize, format: Format) -> Prose {
        let [new, old] = self.labels.each_ref().map(spoken);
        text!(
            "A score of {} on {new} counts as {} on {old}",
            exact(self.raw(place)),
            format.show(self.equated[place])
        )
    }

    /// The equivalents at these places, each with its `margin`. Forms of one length show the change, which is easier to see.
    pub fn plot(&self, places: &[usize], margin: &dyn Fn(usize) -> f64, more: Prose) -> Plot {
        let ([new, old], is_change) = (&self.labels, self.scales[0] == self.scales[1]);
        let height = |place: usize| self.equated[place] - if is_change { self.raw(place) } else { 0.0 };
        let banded = places.iter().filter(|&&place| margin(place).is_finite());
        let band = Vec::from_iter(
            banded.map(|&at| [self.raw(at), height(at) - margin(at), height(at) + margin(at)]),
        );
        let up = Axis::numbers(if is_change {
            "equated minus raw score".into()
        } else {
            format!("equivalent on {old}")
        });
        let mut panel = Panel::new(Axis::numbers(format!("raw score on {new}")), up);
        if !band.is_empty() {
            panel = panel.with(Mark::Band(band), Ink::Shade(0, 70));
        }
        if is_change {
            panel = panel.with(Mark::Horizontal(0.0), Ink::Guide);
        }
        let line = Mark::Line(places.iter().map(|&place| [self.raw(place), height(place)]).collect());
        let [from, to] = [new, old].map(spoken);
        let reading = match is_change {
            true => text!(
                "The line shows what equating adds to each score on {from} to put it on the scale of {to}. Where it is above 0, the new form is the harder one."
            ),
            false => text!("The line shows the score on {to} that is equivalent to each score on {from}."),
        };
        Plot::single(
            format!("Equating {new} to {old}"),
            caption([reading, more]),
            panel.with(line, Ink::Series(0)),
        )
    }
}
