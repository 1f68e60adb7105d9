//! Option curves: who chooses each option, from the lowest scorers to the highest.

use super::distractors::{Chosen, Distractors, distinct, option_order};
use super::for_items;
use super::key::{Answer, Entry};
use super::marking::Choices;
use crate::library::plots::layout::MOST_SERIES;
use crate::library::plots::marks::{dots, labels};
use crate::library::plots::naming::shortened;
use crate::library::prelude::*;
use crate::stats::expectancy::Band;

const MOST_PANELS: usize = 6;
/// A group holds about this many people or more, so that its shares mean something.
const PEOPLE_PER_GROUP: usize = 15;
const MOST_GROUPS: usize = 5;
const SHORT_TEST: usize = 10;

impl Distractors {
    /// The places of the items to draw: all, or those with a suspect key and then those whose key leads least.
    fn to_draw(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.questions.len());
        if places.len() > MOST_PANELS {
            let suspects = self.suspects();
            let soundness = |&item: &usize| match (&self.questions[item], suspects[item]) {
                (_, Some(option)) => -1.0 - option.rest_r,
                (question, _) if matches!(question.key, Entry::Everyone) => f64::INFINITY,
                (question, _) => self.lead(question.right),
            };
            places.sort_by(|a, b| soundness(a).total_cmp(&soundness(b)));
            places.truncate(MOST_PANELS);
        }
        places
    }

    /// An item's keyed and commonest options, without the omissions.
    fn main_options(&self, item: usize) -> Vec<(&Answer, &Chosen)> {
        let options = self.questions[item].options.iter();
        let mut options: Vec<_> =
            options.filter_map(|option| Some((option.answer.as_ref()?, option))).collect();
        options.sort_by_key(|(_, option)| std::cmp::Reverse((option.is_right, option.choosers.count)));
        options.truncate(MOST_SERIES);
        options.sort_by(|a, b| option_order(a.0, b.0));
        options
    }

    /// With a `legend`, each option has the same ink in every panel. Without one, it is named at its curve.
    fn panel(&self, item: usize, groups: &[Band], legend: Option<&[&Answer]>) -> Panel {
        let question = &self.questions[item];
        let Choices { codes, answers } = Choices::of(&self.sheets.responses[item]);
        let counts = self.standings.choosers_in(groups, &codes, answers.len());
        let curve = |is_meant: &dyn Fn(&Answer) -> bool| -> Vec<[f64; 2]> {
            let meant: Vec<_> = answers.iter().zip(&counts).filter(|(answer, _)| is_meant(answer)).collect();
            let choosers = |group: usize| meant.iter().map(|(_, counts)| counts[group]).sum::<f64>();
            let everyone = |group: usize| counts.iter().map(|counts| counts[group]).sum::<f64>();
            (0..groups.len()).map(|group| [group as f64, choosers(group) / everyone(group)]).collect()
        };
        let totals = |band: &Band| match band.lowest == band.highest {
            true => exact(band.lowest),
            false => format!("{}–{}", exact(band.lowest), exact(band.highest)),
        };
        let across = Axis::categories("total score", groups.iter().map(totals).collect());
        let mut panel =
            Panel::new(across, Axis::written("share choosing", Notation::Percent).including([0.0, 1.0]));
        panel.title =
            format!("{} (key {})", shortened(&question.name, 24), shortened(&question.key.shown(), 16));
        if matches!(question.key, Entry::AnyOf(_)) {
            let right = curve(&|answer| question.key.accepts(answer)).into_iter().map(|[x, y]| [x, 0.0, y]);
            panel = panel.with_named("key", Mark::Band(right.collect()), Ink::Guide);
        }
        let mut names = vec![];
        for (place, (answer, option)) in self.main_options(item).into_iter().enumerate() {
            let points = curve(&|other| other.folded == answer.folded);
            let known = legend.and_then(|legend| legend.iter().position(|own| own.folded == answer.folded));
            let (ink, line) = (Ink::Series(known.unwrap_or(place)), Mark::Line(points.clone()));
            panel = match legend.zip(known) {
                Some((legend, place)) => panel.with_named(shortened(&legend[place].shown, 24), line, ink),
                None => {
                    let peak = points.iter().max_by(|a, b| a[1].total_cmp(&b[1]));
                    names.extend(peak.map(|&at| (labels([(at, shortened(&answer.shown, 16))]), ink)));
                    panel.with(line, ink)
                }
            };
            if option.is_right {
                panel = panel.with(dots(points), ink);
            }
        }
        names.into_iter().fold(panel, |panel, (name, ink)| panel.with(name, ink))
    }
}

impl Pictured for Distractors {
    fn plot(&self) -> Result<Plot, Fault> {
        let (items, n, k) = (self.to_draw(), self.cases.n(), self.questions.len());
        let groups = self.standings.bands((n / PEOPLE_PER_GROUP).clamp(2, MOST_GROUPS));
        let answers =
            distinct(items.iter().flat_map(|&item| self.main_options(item)).map(|(answer, _)| answer));
        let legend = (answers.len() <= MOST_SERIES).then_some(&answers[..]);
        let panels = for_items(items.len(), n, |place| self.panel(items[place], &groups, legend));
        let mut caption = text!(
            "Each curve is the share who chose an option, in {} groups by total score. The key, which is shaded, \
             should rise to the right and the distractors should fall; one that rises may be a right answer too.",
            groups.len()
        );
        if k < SHORT_TEST {
            caption += " With so few items, the key rises partly because it counts in the total.";
        }
        if k > items.len() {
            caption += text!(
                " These are the {} of the {} that most need a look: any with a suspect key, and then those whose \
                 key discriminates least.",
                items.len(),
                counted(k, "item")
            );
        }
        let options = || items.iter().map(|&item| &self.questions[item].options);
        if options().any(|options| options.iter().flat_map(|own| &own.answer).count() > MOST_SERIES) {
            caption += " Omissions and the rarest options aren't drawn.";
        } else if options().flatten().any(|option| option.answer.is_none()) {
            caption += " Omissions aren't drawn.";
        }
        caption += text!(" {}", people_shown(&self.cases));
        let which = if k > items.len() {
            format!(": the {} weakest of {}", items.len(), counted(k, "item"))
        } else {
            String::new()
        };
        Ok(Plot {
            title: format!("Options chosen, by total score{which}"),
            caption,
            panels: panels.into_iter().map(|panel| panel.with_series_of("option")).collect(),
            shares_scales: true,
            ..Plot::default()
        }
        .on(&*self.cases))
    }
}
