//! The means of an analysis with several factors or measures, joined by lines.

use super::factorial::Factorial;
use crate::library::plots::intervals::{self, Ranged};
use crate::library::plots::layout::{MOST_SERIES, fitted};
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::distribution::StudentT;
use crate::stats::factorial::Part;

/// The series at one level stand this far apart, so that their intervals don't hide each other.
const DODGE: f64 = 0.07;

impl Factorial {
    /// The factor along the axis, then the one with a line for each level, then the one with a panel for each.
    fn drawn(&self) -> Vec<usize> {
        let layout = &self.layout;
        let leading = self.leading_interactions().first().map_or(vec![], |own| own.factors());
        let mut order = layout.others(&[]);
        order.sort_by_key(|&at| {
            let levels = layout.factors[at].levels.len();
            (
                levels <= MOST_SERIES,
                !leading.contains(&at),
                at < layout.cells.between,
                std::cmp::Reverse(levels),
            )
        });
        let further = order[1..].iter().filter(|&&at| layout.factors[at].levels.len() <= MOST_SERIES);
        order[..1].iter().chain(further.take(2)).copied().collect()
    }

    fn lines(&self, along: usize, series: Option<usize>, parts: &[Part]) -> Panel {
        let layout = &self.layout;
        let x = Axis::categories(&*layout.factors[along].title, layout.factors[along].levels.clone());
        let y =
            if layout.cells.is_repeated() { "mean".into() } else { format!("mean of {}", layout.y.title()) };
        let mut panel = Panel::new(x, Axis::numbers(y));
        let (all, critical) = (
            layout.at_each(series.as_slice(), parts),
            StudentT { df: layout.cells.df }.critical(USUAL_LEVEL),
        );
        for (line, parts) in all.iter().enumerate() {
            let means = layout.at_each(&[along], parts).into_iter().map(|own| layout.mean(&own));
            let rows = Vec::from_iter(means.map(|mean| Ranged::around(mean.value, critical * mean.se)));
            let at = |place: usize, value| {
                [place as f64 + DODGE * (line as f64 - (all.len() - 1) as f64 / 2.0), value]
            };
            let joined =
                Mark::Line(rows.iter().enumerate().map(|(place, row)| at(place, row.value)).collect());
            for mark in [joined].into_iter().chain(intervals::marks(&rows, at)) {
                panel = match series {
                    Some(factor) => {
                        panel.with_named(&*layout.factors[factor].levels[line], mark, Ink::Series(line))
                    }
                    None => panel.with(mark, Ink::Series(0)),
                };
            }
        }
        series.into_iter().fold(panel, |panel, factor| panel.with_series_of(&*layout.factors[factor].title))
    }
}

impl Pictured for Factorial {
    fn plot(&self) -> Result<Plot, Fault> {
        let (layout, drawn) = (&self.layout, self.drawn());
        let (series, split) = (drawn.get(1).copied(), drawn.get(2..).unwrap_or_default());
        let panels =
            layout.at_each(split, &layout.averaged()).into_iter().enumerate().map(|(level, parts)| {
                let title = split.first().map(|&at| {
                    format!("{} = {}", layout.factors[at].label, layout.factors[at].levels[level])
                });
                fitted(Panel { title: title.unwrap_or_default(), ..self.lines(drawn[0], series, &parts) })
            });
        let by = listed(drawn.iter().map(|&at| &layout.factors[at].title), "and");
        let title = match layout.cells.is_repeated() {
            true => format!("Means by {by}"),
            false => format!("{} by {by}", layout.y.title()),
        };
        let sentences = texts![
            text!(
                "Each point is a mean with its {} interval{}.",
                level_percent(USUAL_LEVEL),
                layout.qualified(&drawn)
            ),
            if series.is_some() { "Lines that are far from parallel suggest an interaction." } else { "" },
            match layout.cells.is_repeated() {
                true =>
                    "Measures of the same people can differ clearly even if their intervals overlap a lot.",
                false => "The intervals use the error of all cells together.",
            },
            cases_shown(&layout.y.cases),
        ];
        let plot = Plot {
            title,
            caption: caption(sentences),
            panels: panels.collect(),
            shares_scales: true,
            ..Plot::default()
        };
        Ok(plot.on(&*layout.y.cases))
    }
}
