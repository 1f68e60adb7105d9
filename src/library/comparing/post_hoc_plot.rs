//! The picture of the comparisons of pairs.

use super::post_hoc::{Pair, PostHoc};
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::prelude::*;

impl Pictured for PostHoc {
    fn plot(&self) -> Result<Plot, Fault> {
        let row = |pair: &Pair| {
            let name = if pair.at.is_empty() { pair.name() } else { format!("{}: {}", pair.at, pair.name()) };
            (name, Ranged::around(pair.test.value, pair.margin))
        };
        let (axis, kind, reading) = match self.is_of_ranks() {
            true => (
                "difference of mean ranks",
                "difference".into(),
                "Ranks have no intervals, so go by the table's p-values.",
            ),
            false => (
                "difference of means",
                format!("{} CI", level_percent(self.sampling.level)),
                "A pair whose interval leaves out 0 differs significantly.",
            ),
        };
        let panel =
            intervals::panel(Axis::numbers(axis), "", &kind, self.pairs.iter().take(MOST_ROWS).map(row));
        let sentences = texts![
            text!("Each point is a difference between two of the {}.", self.subject()),
            reading,
            if self.pairs.len() > MOST_ROWS {
                format!("Only the first {MOST_ROWS} pairs are drawn.")
            } else {
                String::new()
            },
            self.sampling.cases.as_deref().map(cases_shown).unwrap_or_default(),
        ];
        let title = format!("Pairs, with {}", self.method.in_words());
        let plot = Plot::single(
            title,
            caption(sentences),
            panel.with_named("no difference", Mark::Vertical(0.0), Ink::Guide),
        );
        Ok(self.sampling.cases.iter().fold(plot, |plot, cases| plot.on(&**cases)))
    }
}
