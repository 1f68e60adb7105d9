//! The size of each item's DIF, against the edges of the classes.

use super::dif_logistic::LogisticDif;
use super::dif_mantel::MantelDif;
use super::dif_study::Study;
use crate::library::plots::intervals::{MOST_ROWS, Ranged, marks};
use crate::library::plots::marks::titled;
use crate::library::prelude::*;
use crate::stats::logistic::chance;

/// The series of classes A, B and C, whose colours grow warmer.
const SERIES: [(&str, usize); 3] = [("class A", 0), ("class B", 4), ("class C", 1)];

/// A row for each item, from its name, its class and its size.
fn by_class(across: Axis, edges: Vec<f64>, items: Vec<(String, Option<usize>, Ranged)>) -> Panel {
    let names = items.iter().map(|(name, ..)| name.clone()).collect();
    let mut panel = Panel::new(across, Axis::categories("", names));
    for edge in edges {
        panel = panel.with(Mark::Vertical(edge), Ink::Guide);
    }
    for (rank, (class, series)) in SERIES.into_iter().enumerate() {
        let own = items.iter().enumerate().filter(|(_, item)| item.1 == Some(rank));
        let (places, rows): (Vec<_>, Vec<_>) = own.map(|(place, item)| (place, Ranged { ..item.2 })).unzip();
        for mark in
            marks(&rows, |row, size| [size, places[row] as f64]).into_iter().filter(|_| !rows.is_empty())
        {
            panel = panel.with_named(class, mark, Ink::Series(series));
        }
    }
    panel
}

/// The items that fit in a picture, from all in order of gravity, and a sentence if some don't.
fn drawn(mut places: Vec<usize>) -> (Vec<usize>, String) {
    let some = (places.len() > MOST_ROWS)
        .then(|| format!("Only the {MOST_ROWS} items with the most DIF are drawn."));
    places.truncate(MOST_ROWS);
    places.sort_unstable();
    (places, some.unwrap_or_default())
}

fn edges(rules: &Rule) -> String {
    listed(rules.bands.iter().map(|(edge, class)| format!("{edge} ({class})")), "and")
}

fn plot(study: &Study, panels: Vec<Panel>, caption: Prose) -> Plot {
    let title = titled(&format!("DIF by {}", study.group.title()), &study.items);
    Plot { title, caption, panels, ..Plot::default() }.on(&*study.items.cases)
}

impl MantelDif {
    /// For the ratings among `shown`, or for the other items, with the sentences that read it.
    fn panel(&self, shown: &[usize], is_rating: bool) -> Option<(Panel, String)> {
        let (study, level) = (&self.study, self.study.level);
        let own = Vec::from_iter(self.of_kind(is_rating).filter(|(j, _)| shown.contains(j)));
        let rules = own.first()?.1.rules;
        let (name, least, leaning) = if is_rating {
            ("effect", 0.3, "get higher scores in")
        } else {
            ("delta", 2.0, "are easier for")
        };
        let ends = own.iter().flat_map(|(_, test)| <[f64; 2]>::from(test.interval(level)));
        let reach =
            1.0 + ends.filter(|end| end.is_finite()).fold(2.0, |reach: f64, end| reach.max(end.abs()));
        let rows = own.iter().map(|&(j, test)| {
            let name = clipped(&study.items.names[j], 24)
                + if test.size().is_infinite() { " (off scale)" } else { "" };
            (
                name,
                test.rank(),
                Ranged { value: test.size().clamp(-reach, reach), ends: test.interval(level) },
            )
        });
        let across =
            Axis::numbers(format!("{name} (below 0 favours {})", study.side(0))).including([-least, least]);
        let reading = format!(
            "Each point is an item's {name}, with its {} interval. Among people with the same total, items to the left \
             of 0 {leaning} {}, and those to the right {} {}. The upright lines mark {} on either side, which an \
             item must reach, with enough evidence, to be in that class.",
            level_percent(level),
            study.side(0),
            if is_rating { "in" } else { "for" },
            study.side(1),
            edges(rules),
        );
        Some((
            by_class(
                across,
                rules.bands.iter().flat_map(|&(edge, _)| [-edge, edge]).collect(),
                rows.collect(),
            ),
            reading,
        ))
    }

    pub fn plot(&self) -> Plot {
        let study = &self.study;
        let (shown, some) =
            drawn(self.by_gravity().into_iter().filter(|&j| !self.tests[j].size().is_nan()).collect());
        let (panels, readings): (Vec<_>, Vec<_>) =
            [false, true].into_iter().filter_map(|kind| self.panel(&shown, kind)).unzip();
        let ratings = (panels.len() > 1).then(|| {
            format!("Items of more than two scores have a panel of their own, where the size is the effect in SDs and the lines mark {}.", edges(&RatingDifRules::RULES[0]))
        });
        let beyond = study.those(&|j| self.tests[j].size().is_infinite()).map(|items| {
            text!("Delta has no finite value for {items}, drawn at the edge: at the same total, the same group always does better.")
        });
        let undefined = study
            .those(&|j| self.tests[j].size().is_nan())
            .map(|items| text!("It leaves out {items}, where there is nothing to compare."));
        let sentences = texts![
            readings.into_iter().next().unwrap_or_default(),
            ratings.unwrap_or_default(),
            beyond.unwrap_or_default(),
            some,
            people_shown(&study.items.cases),
            undefined.unwrap_or_default(),
        ];
        plot(study, panels, caption(sentences))
    }
}

impl LogisticDif {
    pub fn plot(&self) -> Plot {
        let (study, rules, all) = (&self.study, &LogisticDifRules::RULES[0], self.by_gravity());
        let ((worst, test), (shown, some)) = (all[0], drawn(all.iter().map(|&(j, _)| j).collect()));
        let rows = shown.iter().filter_map(|&j| {
            let test = self.tests[j].as_ref()?;
            Some((
                clipped(&study.items.names[j], 24),
                Some(test.rank()),
                Ranged::around(test.r2_change, f64::NAN),
            ))
        });
        let across = Axis::written("gain in R²", Notation::Coefficient).including([0.0, 0.08]);
        let sizes = by_class(across, rules.bands.iter().map(|&(edge, _)| edge).collect(), rows.collect());
        let up = Axis::written("chance of passing", Notation::Percent).including([0.0, 1.0]);
        let mut curves = Panel {
            title: study.items.names[worst].to_string(),
            ..Panel::new(Axis::numbers(study.matched_on()), up)
        };
        for side in 0..2 {
            let totals = (test.totals[0] as usize..=test.totals[1] as usize).map(|total| total as f64);
            let line = totals.map(|total| [total, chance(test.logit(side, total))]).collect();
            curves =
                curves.with_named(clipped(&study.name(side), 24), Mark::Line(line), Ink::Series(2 + side));
        }
        let reading = text!(
            "Each point is how much the group adds to the total in predicting an item. The upright lines mark {}, which an item must \
             reach, with enough evidence, to be in that class. The curves are each group's fitted chance of passing {}, the item with the most DIF.",
            edges(rules),
            study.named(&[worst])
        );
        let unfitted = study
            .those(&|j| self.tests[j].is_none())
            .map(|items| text!("It leaves out {items}, which couldn't be fitted."));
        plot(
            study,
            vec![sizes, curves],
            caption(texts![reading, some, people_shown(&study.items.cases), unfitted.unwrap_or_default()]),
        )
    }
}
