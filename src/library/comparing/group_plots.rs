//! The pictures of a t test and of the analyses of variance and covariance.

use super::ancova::Ancova;
use super::anova::Anova;
use super::difference::{Comparison, Difference, Samples};
use super::groups::{Grouped, f_figures};
use crate::library::plots::estimate::resting_on;
use crate::library::plots::groups::{MOST_GROUPS, boxes, boxes_by};
use crate::library::plots::intervals::{self, Ranged};
use crate::library::plots::layout::{MOST_SERIES, fitted};
use crate::library::plots::naming::Largest;
use crate::library::plots::scatter::{cloud, cloud_among};
use crate::library::prelude::*;
use crate::stats::distribution::StudentT;
use crate::stats::model::Term;
use crate::stats::t_test::TTest;

/// `anova` takes no level, so its groups' intervals have the usual one.
const USUAL_LEVEL: f64 = 0.95;
const OVERLAP: &str = "Two means can differ clearly even if their intervals overlap a little.";

/// A mean with the interval from its own sample's SD.
fn mean_of(sample: &Moments, level: f64) -> Ranged {
    Ranged { value: sample.mean, ends: TTest::one_sample(sample, 0.0).interval(level) }
}

/// Means side by side, on an axis that is only as long as their intervals need. `ink` is for the mean at a place.
fn inked_means(title: &str, blank: Panel, rows: &[Ranged], level: f64, ink: impl Fn(usize) -> Ink) -> Panel {
    let mut panel = Panel { title: format!("{title} with {} CI", level_percent(level)), ..blank };
    for (place, row) in rows.iter().enumerate() {
        for mark in intervals::marks(&[*row], |_, value| [place as f64, value]) {
            panel = panel.with(mark, ink(place));
        }
    }
    panel
}

/// In the ink that a box plot gives its means.
fn means(title: &str, blank: Panel, rows: &[Ranged], level: f64) -> Panel {
    inked_means(title, blank, rows, level, |_| Ink::Series(1))
}

fn of_scores((panel, reading): (Panel, Prose)) -> (Panel, Prose) {
    (Panel { title: "Scores".into(), ..panel }, reading)
}

fn side_by_side(title: String, caption: Prose, panels: impl IntoIterator<Item = Panel>) -> Plot {
    Plot { title, caption, panels: panels.into_iter().map(fitted).collect(), ..Plot::default() }
}

impl Grouped {
    fn largest(&self, most: usize) -> Largest {
        Largest::of(&Vec::from_iter(self.sums.groups.iter().map(|group| group.n)), most)
    }

    fn frame(&self, shown: &Largest) -> Panel {
        let names = shown.places.iter().map(|&place| self.group.name(place)).collect();
        Panel::new(Axis::categories(self.group.title(), names), self.y.axis())
    }
}

impl Difference {
    /// The title, and an empty panel with a place for each sample.
    fn frame(&self) -> (String, Panel) {
        let [first, second] = self.names().map(|name| name.to_string());
        let panel = |names: Vec<String>, y: Axis| Panel::new(Axis::categories("", names), y);
        match (&self.source, &self.comparison) {
            (Samples::Groups(data), _) => {
                (format!("{} by {}", data.y.title(), data.group.title()), data.frame(&data.largest(2)))
            }
            (_, Comparison::WithValue { mu, .. }) => (
                format!("The mean of {first} against {second}"),
                panel(vec![first], Axis::numbers("score")).with_named(
                    format!("stated mean, {second}"),
                    Mark::Horizontal(*mu),
                    Ink::Guide,
                ),
            ),
            _ => (
                format!("The means of {first} and {second}"),
                panel(vec![first, second], Axis::numbers("score")),
            ),
        }
    }
}

impl Pictured for Difference {
    fn plot(&self) -> Result<Plot, Fault> {
        let ((title, blank), level) = (self.frame(), self.sampling.level);
        let scores = match &self.source {
            Samples::Figures => None,
            Samples::Sample(x) => Some(boxes(blank.clone(), &[&**x])),
            Samples::Groups(data) => Some(boxes_by(&data.y, &data.group)),
            Samples::Columns([a, b]) | Samples::Pairs { scores: [a, b], .. } => {
                Some(boxes(blank.clone(), &[&**a, &**b]))
            }
        };
        let (scores, reading) = scores.map(of_scores).unzip();
        let (estimates, advice) = match &self.comparison {
            Comparison::WithValue { sample, .. } => {
                (means("Mean", blank, &[mean_of(sample, level)], level), "")
            }
            Comparison::Separate { samples, .. } => {
                (means("Means", blank, &samples.map(|it| mean_of(&it, level)), level), OVERLAP)
            }
            Comparison::Paired { .. } => {
                let blank = Panel::new(
                    Axis::categories("", vec![self.names().map(|name| name.to_string()).join(" − ")]),
                    Axis::numbers("difference"),
                )
                .with_named("no difference", Mark::Horizontal(0.0), Ink::Guide);
                let why =
                    "The scores are paired, so what counts is the mean of the people's own differences.";
                (means("Mean difference", blank, &[Ranged::of(self, level)], level), why)
            }
        };
        let (shown, p) = (Shown::of(self, Digits::default()), Digits::default().p(self.test.p()));
        let [first, second] = self.names().map(|name| name.to_string());
        let test = text!("The difference, {first} minus {second}, is {} ({}, {p}).", shown.value, shown.ci());
        let sentences = texts![test, advice, reading.unwrap_or_default(), resting_on(&self.sampling)];
        Ok(side_by_side(title, caption(sentences), scores.into_iter().chain([estimates])))
    }
}

impl Pictured for Anova {
    fn plot(&self) -> Result<Plot, Fault> {
        let (Grouped { y, group, sums }, shown) = (&self.data, self.data.largest(MOST_GROUPS));
        let (scores, reading) = of_scores(boxes_by(y, group));
        let rows =
            Vec::from_iter(shown.places.iter().map(|&place| mean_of(&sums.groups[place], USUAL_LEVEL)));
        let (name, test) = self.needed_welch().map_or(("The", self.test), |welch| ("Welch's", welch));
        let test = Some(f_figures(&test, Digits::default())).filter(|figures| !figures.is_empty());
        let sentences = texts![
            test.map(|figures| format!("{name} test of equal means gives {}.", figures.join(", ")))
                .unwrap_or_default(),
            format!("Each interval comes from its own group's SD. {OVERLAP}"),
            reading,
            cases_shown(&y.cases),
        ];
        let panels = [scores, means("Means", self.data.frame(&shown), &rows, USUAL_LEVEL)];
        Ok(side_by_side(format!("{} by {}", y.title(), group.title()), caption(sentences), panels)
            .on(&*y.cases))
    }
}

impl Ancova {
    /// The groups' cases and parallel lines along the covariate `term`, whose values are `x`.
    fn parallel_lines(&self, term: usize, x: &[f64], shown: &Largest) -> (Panel, Prose) {
        let (Grouped { y, group, .. }, fit) = (&self.data, &self.regression.fit);
        let (covariate, centre) = (&self.regression.names[term], fit.means[term]);
        let [xs, ys] = [x, y].map(|values| shown.split(values, &group.categories.codes));
        let clouds = Vec::from_iter(xs.iter().zip(&ys).map(|(x, y)| cloud_among(x, y, xs.len())));
        let mut panel = Panel {
            title: "Parallel lines".into(),
            ..Panel::new(Axis::numbers(&*covariate.predictor), y.axis())
        }
        .with_series_of(group.title())
        .with_named(format!("mean of {covariate}"), Mark::Vertical(centre), Ink::Guide);
        let name = |series: usize| group.name(shown.places[series]);
        // Shaded cells of several groups would hide each other.
        if clouds.iter().any(|cloud| matches!(cloud, Mark::Density(_))) {
            panel = panel.with_named("all cases", cloud(x, y), Ink::Guide);
        } else {
            for (series, cloud) in clouds.into_iter().enumerate() {
                panel = panel.with_named(name(series), cloud, Ink::Series(series));
            }
        }
        for (series, own) in xs.iter().enumerate() {
            let (adjusted, (low, high)) =
                (self.adjusted(fit, shown.places[series]).0, extremes(own).unwrap_or_default());
            let line = [low.min(centre), high.max(centre)]
                .map(|x| [x, adjusted + fit.slopes()[term] * (x - centre)]);
            panel = panel.with_named(name(series), Mark::Line(line.into()), Ink::Series(series));
        }
        let others =
            if self.covariates().len() > 1 { ", with the other covariates at their means" } else { "" };
        let doubt = if self.slopes_differ() {
            " But the groups' own slopes differ, so parallel lines fit them poorly."
        } else {
            ""
        };
        let reading = text!(
            "The groups' lines share one slope, {}{others}. A group's adjusted mean is the height of its line at the \
             overall mean of {}, {}.{doubt}",
            Shown::of(&self.regression.weight(Some(term)), Digits::default()).value,
            covariate.spoken(),
            Digits::default().measure(centre)
        );
        (panel, reading)
    }
}

impl Pictured for Ancova {
    fn plot(&self) -> Result<Plot, Fault> {
        let (Grouped { y, group, .. }, level) = (&self.data, self.regression.sampling.level);
        let covariate = self.covariates().find_map(|term| match &self.design.terms[term] {
            Term::Numbers(x) => Some((term, x)),
            _ => None,
        });
        let shown = self.data.largest(if covariate.is_some() { MOST_SERIES } else { MOST_GROUPS });
        let (lines, reading) = covariate.map(|(term, x)| self.parallel_lines(term, x, &shown)).unzip();
        let critical = StudentT { df: self.test.df2 }.critical(level);
        let adjusted = shown.places.iter().map(|&place| self.adjusted(&self.regression.fit, place));
        let rows = Vec::from_iter(adjusted.map(|(mean, se)| Ranged::around(mean, critical * se)));
        let held = some_of(self.covariate_names().iter(), 3);
        let reading = reading.unwrap_or(text!("Each point is a group's mean with {held} held constant."));
        let sentences = texts![reading, OVERLAP, shown.left_out(&group.label), cases_shown(&y.cases)];
        let ink = |place| Ink::Series(if covariate.is_some() { place } else { 1 });
        let panels = lines.into_iter().chain([inked_means(
            "Adjusted means",
            self.data.frame(&shown),
            &rows,
            level,
            ink,
        )]);
        Ok(side_by_side(
            format!("{} by {}, adjusted for {held}", y.title(), group.title()),
            caption(sentences),
            panels,
        )
        .on(&*y.cases))
    }
}
