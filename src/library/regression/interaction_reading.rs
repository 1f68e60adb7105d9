//! How an interaction reads, in the output, in a paper and as a picture.

use std::ops::Range;

use super::line_plots::PIECES;
use super::predictors::TermName;
use super::regress::Regression;
use super::simple_slopes::{Moderation, Setting};
use crate::library::apa::MOST_LISTED;
use crate::library::plots::intervals::{Ranged, marks};
use crate::library::plots::layout::{MOST_SERIES, slot};
use crate::library::prelude::*;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::distribution::StudentT;
use crate::stats::least_squares::Link;
use crate::stats::model::Term;

/// More interactions than this are too many to draw side by side.
const MOST_PANELS: usize = 4;

impl Regression {
    /// `tested` gives the p-value and the figures of the test of some terms, and `describe` says what a significant
    /// interaction is like.
    pub fn read_interactions(
        &self,
        tested: &dyn Fn(Range<usize>) -> (f64, Vec<String>),
        describe: &dyn Fn(&Moderation, &mut Page),
        page: &mut Page,
    ) {
        let moderations = self.moderations(page.digits);
        for moderation in &moderations {
            let (p, figures) = tested(moderation.terms.clone());
            self.read_interaction(moderation, p, &figures, page);
            if apa::is_significant(p, self.sampling.level) {
                describe(moderation, page);
            }
            if !moderation.slopes.is_empty() {
                page.titled_grid("Simple slopes", self.slopes_table(moderation, page.digits));
            }
        }
        let Some(Moderation { focal, moderator, .. }) = moderations.first() else { return };
        let [x, w] = [focal, moderator].map(|terms| &self.names[terms.start]);
        let zero = |name: &TermName| name.contrast.as_ref().map_or("0".into(), |[_, first]| bare(first));
        page.say(match moderations.len() {
            1 => text!(
                "In the table of weights, the {} of {} {} only where {} is {}, and {} of {} only where {} is {}.",
                agree(focal.len(), "weight", "weights"),
                x.whole(),
                agree(focal.len(), "holds", "hold"),
                w.whole(),
                zero(w),
                agree(moderator.len(), "that", "those"),
                w.whole(),
                x.whole(),
                zero(x),
            ),
            _ => "In the table of weights, the weight of a predictor that interacts holds only where the other predictor is \
                  0, or in its first group."
                .into(),
        });
        let lacks_zero = |x: &&Scores| {
            let mut terms = moderations.iter().flat_map(|it| [it.focal.start, it.moderator.start]);
            terms.any(|term| *self.names[term].predictor == *x.label)
                && extremes(x).is_some_and(|(low, high)| low > 0.0 || high < 0.0)
        };
        let numeric = self.model().into_iter().flat_map(|model| &model.numeric);
        let names = Vec::from_iter(numeric.filter(lacks_zero).map(|x| spoken(&x.label)));
        if !names.is_empty() {
            page.say(text!(
                "The values of {} never reach 0 in these data, so a weight that holds only there describes none of the cases.",
                Prose::some_of(names.iter(), 4)
            ));
        }
        if moderations.iter().flat_map(|it| &it.settings).any(|setting| setting.reason.is_some()) {
            page.method("Simple slopes were tested as described by Aiken and West (1991).");
        }
    }

    fn read_interaction(&self, moderation: &Moderation, p: f64, figures: &[String], page: &mut Page) {
        let [x, w] = [&moderation.focal, &moderation.moderator].map(|terms| &self.names[terms.start]);
        let (y, level) = (spoken(&self.outcome), self.sampling.level);
        let y = if self.link == Link::Logit { text!("the log odds of {y}") } else { y };
        let what = match (&x.contrast, moderation.focal.len()) {
            (None, _) => text!("the slope of {y} on {} depends", x.whole()),
            (Some(_), 1) => text!("the difference in {y} between the groups of {} depends", x.whole()),
            (Some(_), _) => text!("the differences in {y} between the groups of {} depend", x.whole()),
        };
        let doubt = if apa::is_significant(p, level) { "" } else { "these data don't show that " };
        page.say(text!(
            "{} is {} ({}), so {doubt}{what} on {}.",
            self.names[moderation.terms.start].whole().capitalized(),
            significance(p, level),
            figures.join(", "),
            w.whole()
        ));
    }

    /// The least and the greatest of the simple slopes.
    pub fn read_slopes(&self, moderation: &Moderation, page: &mut Page) {
        let [x, w] = [&moderation.focal, &moderation.moderator].map(|terms| &self.names[terms.start]);
        let Some([least, most]) = moderation.extremes() else { return };
        let subject = match &x.contrast {
            Some([group, first]) => format!("The difference, {} minus {},", bare(group), bare(first)),
            None => "The slope".into(),
        };
        let [least, most] = [least, most].map(|(slope, setting)| {
            text!("{} where {} is {}", Shown::of(slope, page.digits).value, w.whole(), setting.name)
        });
        page.say(text!("{subject} is {least}, and {most}."));
    }

    fn slopes_table(&self, moderation: &Moderation, digits: Digits) -> Grid {
        let (x, w) = (&self.names[moderation.focal.start], &self.names[moderation.moderator.start].predictor);
        let what = if x.contrast.is_some() { "simple effect" } else { "simple slope" };
        // An odds ratio says as much as the weight and its error, for which there is no room.
        let skipped = if self.link == Link::Logit { 2 } else { 0 };
        let headers = self.weight_headers().into_iter().skip(skipped);
        let mut grid = Grid::labelled([what.into(), clipped(w, 20)].into_iter().chain(headers)).left(1);
        for (place, (slope, setting)) in moderation.each_slope().enumerate() {
            let term = moderation.focal.start + place / moderation.settings.len();
            let names = [self.outline().row_name(Some(term)), clipped(&setting.to_string(), 24)];
            grid.row(names.into_iter().chain(slope.cells(digits).into_iter().skip(skipped)));
        }
        grid
    }

    /// For a paper: each interaction's test, and its simple slopes if it is significant and they are few.
    pub fn interaction_sentences(
        &self,
        tested: &dyn Fn(Range<usize>) -> (f64, Vec<Prose>),
        digits: Digits,
    ) -> Prose {
        let sentences = |moderation: Moderation| {
            let (p, figures) = tested(moderation.terms.clone());
            if figures.is_empty() {
                return Prose::default();
            }
            let is_significant = apa::is_significant(p, USUAL_LEVEL);
            let name = capitalized(&self.names[moderation.terms.start].predictor.words());
            let test = apa::sentence(
                format!("{name} was {}significant", if is_significant { "" } else { "not " }),
                figures,
            );
            if !is_significant
                || moderation.focal.len() > 1
                || !(1..=MOST_LISTED).contains(&moderation.slopes.len())
            {
                return test;
            }
            let (x, w) = (
                &self.names[moderation.focal.start],
                self.names[moderation.moderator.start].predictor.noun(),
            );
            let slopes = moderation.each_slope().map(|(slope, setting)| {
                text!(
                    "where {w} was {}, {}",
                    apa::with_symbol(&setting.to_string(), "SD"),
                    slope.figures(digits)
                )
            });
            let kind = if x.contrast.is_some() { "effects" } else { "slopes" };
            text!(
                "{test} The simple {kind} of {} were as follows: {}.",
                x.in_words(),
                Prose::joined(slopes, "; ")
            )
        };
        caption(self.moderations(digits).into_iter().map(sentences))
    }

    /// The prediction at a point, with the interval of the mean there.
    pub fn ranged_at(&self, point: &[f64]) -> Ranged {
        let mean = self.as_weight(self.fit.at_with(point, self.robust.as_deref()), None);
        let (low, high) = StudentT { df: mean.df }.interval(mean.value, mean.se, self.sampling.level);
        let [value, low, high] = [mean.value, low, high].map(|value| self.link.predicted(value));
        Ranged { value, ends: (low, high) }
    }

    pub fn predicted_axis(&self) -> Axis {
        match self.link {
            Link::Identity => Axis::numbers(format!("predicted {}", self.outcome)),
            Link::Logit => Axis::written(format!("probability of {}", self.outcome), Notation::Percent)
                .including([0.0, 1.0]),
        }
    }

    /// A panel for each interaction that has simple slopes, and sentences that read them.
    pub fn interaction_panels(&self) -> Option<(Vec<Panel>, Prose)> {
        let mut moderations = self.moderations(Digits::default());
        moderations.retain(|moderation| !moderation.slopes.is_empty());
        let panels = Vec::from_iter(
            moderations
                .iter()
                .take(MOST_PANELS)
                .filter_map(|it| self.interaction_panel(it, moderations.len() == 1)),
        );
        let lines = match &moderations[..] {
            [] => return None,
            [only] => text!(
                "Each line gives the predictions for one value of {}",
                self.names[only.moderator.start].whole()
            ),
            _ => "Each line gives the predictions for one value of a moderator".into(),
        };
        let others =
            if self.variables().len() > 2 { ", with the other predictors at their means" } else { "" };
        let meaning = match self.link {
            Link::Identity => "Without an interaction, the lines would be parallel.",
            Link::Logit => {
                "The interaction concerns the log odds, so the lines needn't be parallel even without one."
            }
        };
        let has_groups =
            panels.iter().flat_map(|it| &it.layers).any(|it| matches!(it.mark, Mark::Segments(_)));
        let is_cut =
            moderations.len() > MOST_PANELS || moderations.iter().any(|it| it.settings.len() > MOST_SERIES);
        let bars = format!("The bars are {} confidence intervals.", level_percent(self.sampling.level));
        let sentences = texts![
            text!("{lines}{others}."),
            if has_groups { bars } else { String::new() },
            meaning,
            if is_cut { "There are too many lines to draw them all." } else { "" },
        ];
        Some((panels, caption(sentences)))
    }

    fn interaction_panel(
        &self,
        Moderation { focal, moderator, settings, .. }: &Moderation,
        is_alone: bool,
    ) -> Option<Panel> {
        let (model, series) = (self.model().ok()?, settings.len().min(MOST_SERIES));
        let [x, w] = [focal, moderator].map(|terms| self.names[terms.start].predictor.to_string());
        let groups = model.groups_of(focal.clone()).map(|_| model.settings(focal.clone(), Digits::default()));
        let across = match &groups {
            Some(groups) => Axis::categories(x, groups.iter().map(|group| group.name.clone()).collect()),
            None => Axis::numbers(x),
        };
        // Without the outcome's own spread for a scale, a slight interaction would look like a strong one.
        let outcome = self.fit.moments(self.names.len());
        let usual = [-1.0, 1.0].map(|sds| outcome.mean + sds * outcome.sd(Divisor::NMinusOne));
        let up = self.predicted_axis().including(usual.into_iter().filter(|_| self.link == Link::Identity));
        // Panels share one legend, whose title can name only one moderator.
        let mut panel = Panel { series_of: is_alone.then(|| w.clone()), ..Panel::new(across, up) };
        let named =
            |setting: &Setting| if is_alone { setting.to_string() } else { format!("{w}: {setting}") };
        let codes = model.groups_of(moderator.clone()).map(|(codes, _)| codes);
        for (place, setting) in settings.iter().take(series).enumerate() {
            let at = |own: &[f64]| self.ranged_at(&self.point(&[(focal, own), (moderator, &setting.values)]));
            let drawn = match (&groups, &model.design.terms[focal.start]) {
                (Some(groups), _) => {
                    let rows = Vec::from_iter(groups.iter().map(|group| at(&group.values)));
                    let middle = |group: usize| slot(group, place, series).iter().sum::<f64>() / 2.0;
                    let line =
                        rows.iter().enumerate().map(|(group, row)| [middle(group), row.value]).collect();
                    [Mark::Line(line)]
                        .into_iter()
                        .chain(marks(&rows, |group, value| [middle(group), value]))
                        .collect()
                }
                (None, Term::Numbers(values)) => {
                    // A group's line reaches only as far as its own cases.
                    let is_own =
                        |case: &usize| codes.as_ref().is_none_or(|codes| codes[*case] as usize == place);
                    let (low, high) =
                        extremes(&Vec::from_iter((0..values.len()).filter(is_own).map(|case| values[case])))?;
                    let pieces = if self.link == Link::Logit { PIECES } else { 1 };
                    let along = (0..=pieces).map(|piece| low + (high - low) * piece as f64 / pieces as f64);
                    vec![Mark::Line(along.map(|x| [x, at(&[x]).value]).collect())]
                }
                _ => vec![],
            };
            for mark in drawn {
                panel = panel.with_named(named(setting), mark, Ink::Series(place));
            }
        }
        Some(panel)
    }
}
