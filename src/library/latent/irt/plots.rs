//! Test information with the conditional SEM, the items' curves, and the map of people and items.

use super::calibration::Calibration;
use super::review::Review;
use crate::library::plots::marks::{dots, labels, titled};
use crate::library::prelude::*;
use crate::stats::moments::mean;

/// SDs of the trait to each side of the mean, for curves and for the map.
const REACH: f64 = 3.0;
const MAP_REACH: f64 = 5.0;
/// SDs that keep the map's markers off its frame.
const MARGIN: f64 = 0.25;
const POINTS: u32 = 120;
const BARS: usize = 14;
/// More curves than this are shared out among small panels.
const MOST_TOGETHER: usize = 8;
const CURVES_IN_A_PANEL: usize = 4;
const MOST_PANELS: usize = 12;
const MOST_MAPPED: usize = 60;

fn trait_axis() -> Axis {
    Axis::numbers("trait (θ)")
}

impl Calibration {
    fn along(&self) -> impl Iterator<Item = f64> {
        (0..=POINTS)
            .map(|step| self.mean + self.sd * REACH * (2.0 * f64::from(step) / f64::from(POINTS) - 1.0))
    }

    fn line(&self, height: impl Fn(f64) -> f64) -> Mark {
        Mark::Line(self.along().map(|theta| [theta, height(theta)]).collect())
    }

    pub fn name(&self, item: usize) -> String {
        clipped(&self.answers.items.names[self.answers.kept[item]], 24)
    }

    /// At most `most` items, spread evenly from the easiest to the hardest, and a sentence if some are left out.
    fn spread_of_items(&self, most: usize) -> (Vec<usize>, String) {
        let places: Vec<f64> =
            self.items.iter().map(|item| mean(&item.thresholds().collect::<Vec<_>>())).collect();
        let (mut items, k) = ((0..places.len()).collect::<Vec<_>>(), places.len());
        items.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
        if k <= most {
            return (items, String::new());
        }
        let chosen = (0..most).map(|step| items[step * (k - 1) / (most - 1)]).collect();
        (
            chosen,
            format!(
                "Of the {}, {most} are drawn, spread from the lowest on the trait to the highest.",
                counted(k, "item")
            ),
        )
    }

    pub fn picture(
        &self,
        title: &str,
        sentences: [Prose; 2],
        panels: Vec<Panel>,
        shares_scales: bool,
    ) -> Plot {
        let caption = caption(sentences.into_iter().chain([people_shown(&self.answers.items.cases)]));
        Plot { title: titled(title, &self.answers.items), caption, panels, shares_scales, ..Plot::default() }
            .on(&*self.answers.items.cases)
    }

    pub fn curves(&self) -> Result<Plot, Fault> {
        self.if_sound()?;
        let panel =
            |up| Panel::new(trait_axis(), Axis::written(up, Notation::Coefficient).including([0.0, 1.0]));
        if self.has_steps() {
            let (mut items, left_out) = self.spread_of_items(MOST_PANELS);
            items.sort_unstable();
            let of_item = |item: usize| {
                let answers = self.answers.used[self.answers.kept[item]].iter().enumerate();
                answers.fold(
                    Panel { title: self.name(item), ..panel("chance") },
                    |panel, (category, (answer, _))| {
                        let ink = Ink::Series(answer.abs_diff(*self.answers.scale().start()).into());
                        let curve = self.line(|theta| self.items[item].probability(category, theta));
                        panel.with_named(format!("answer {answer}"), curve, ink)
                    },
                )
            };
            let reading = "Each curve is the chance of one answer at each level of the trait. Narrow, separate humps \
                           mark an item that tells people apart sharply.";
            let panels = items.into_iter().map(of_item).collect();
            return Ok(self.picture("Item curves", texts![reading, left_out], panels, true));
        }
        let (items, left_out) = self.spread_of_items(MOST_PANELS * CURVES_IN_A_PANEL);
        let (review, is_one) = (Review::of(self), items.len() <= MOST_TOGETHER);
        let of_items = |own: &[usize]| {
            let drawn = own.iter().fold(
                panel(if is_one { "chance of passing" } else { "chance" }),
                |panel, &item| {
                    let curve = self.line(|theta| self.items[item].probability(1, theta));
                    match review.at(self.answers.kept[item]) {
                        Some(_) => panel.with_named("an item to look at", curve, Ink::Series(1)),
                        None => panel.with(curve, Ink::Series(0)),
                    }
                },
            );
            // Easy items are named high on their curves and hard ones low, which keeps the names apart.
            let name = |(rank, &item): (usize, &usize)| {
                let height = 0.85 - 0.7 * rank as f64 / (own.len() - 1).max(1) as f64;
                let chance = |theta: f64| self.items[item].probability(1, theta);
                let gap = |theta: &f64| (chance(*theta) - height).abs();
                let theta = self.along().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
                ([theta, chance(theta)], self.name(item))
            };
            drawn.with(labels(own.iter().enumerate().map(name)), Ink::Guide)
        };
        let panels =
            items.chunks(if is_one { MOST_TOGETHER } else { CURVES_IN_A_PANEL }).map(of_items).collect();
        let order = if is_one { "" } else { " The panels go from the easiest items to the hardest." };
        let slopes = match self.model.is_rasch() {
            true => "The Rasch model gives them all one slope.",
            false => "The steeper it is, the more sharply the item tells people apart there.",
        };
        let shape = match self.has_guessing() {
            true => "is halfway from its floor to 1",
            false => "crosses .50",
        };
        let reading = text!(
            "Each curve is the chance of passing one item, and {shape} at the item's difficulty. {slopes}{order}"
        );
        Ok(self.picture("Item curves", texts![reading, left_out], panels, !is_one))
    }

    pub fn map(&self) -> Result<Plot, Fault> {
        self.if_sound()?;
        let (thetas, (items, left_out)) = (self.thetas(), self.spread_of_items(MOST_MAPPED));
        let (mut points, mut at_edge, mut names, mut far) = (vec![], vec![], vec![], vec![]);
        let edge = MAP_REACH * self.sd;
        for (rank, &item) in (1..).zip(&items) {
            let at = |b: f64| [f64::from(rank), b.clamp(self.mean - edge, self.mean + edge)];
            let (near, beyond): (Vec<f64>, Vec<f64>) =
                self.items[item].thresholds().partition(|b| (b - self.mean).abs() <= edge);
            // Names that don't fit are left out from the last, so those at the edge go first.
            if let Some(&b) = beyond.last() {
                names.insert(0, (at(b), self.name(item)));
                far.push(self.answers.kept[item]);
            } else {
                names.extend(near.last().map(|&b| (at(b), self.name(item))));
            }
            points.extend(near.into_iter().map(at));
            at_edge.extend(beyond.into_iter().map(at));
        }
        let (low, high) = extremes(&thetas).unwrap_or_default();
        let (width, mut counts) = ((high - low).max(1e-9) / BARS as f64, [0.0; BARS]);
        let weights = self.answers.weights();
        for (case, theta) in thetas.iter().enumerate() {
            counts[(((theta - low) / width) as usize).min(BARS - 1)] +=
                weights.as_ref().map_or(1.0, |all| all[case]);
        }
        let side = |bar: usize| [bar, bar + 1].map(|edge| [counts[bar], low + edge as f64 * width]);
        let outline = [[0.0, low]].into_iter().chain((0..BARS).flat_map(side)).chain([[0.0, high]]);
        let heights = points.iter().chain(&at_edge).map(|at| at[1]).chain([low, high]);
        let up = trait_axis()
            .including(heights.flat_map(|height| [-MARGIN, MARGIN].map(|gap| height + gap * self.sd)));
        let people = Panel { title: "People".into(), ..Panel::new(Axis::counts("people"), up.clone()) }
            .with(Mark::Line(outline.collect()), Ink::Series(0));
        let across = Axis::counts("items, from lowest to highest").including([items.len() as f64 + 1.0]);
        let mut places =
            Panel { title: "Items".into(), ..Panel::new(across, up) }.with(dots(points), Ink::Series(1));
        let mut beyond = Prose::default();
        if !far.is_empty() {
            places = places.with_named("further out than drawn", dots(at_edge), Ink::Series(2));
            beyond = text!(" What lies too far out is drawn at the edge, for {}.", self.answers.named(&far));
        }
        let places = places.with(labels(names), Ink::Guide);
        let what = self.locations();
        let reading = text!(
            "The people's levels and the items' {what} stand on the same scale. An item says most about the people \
             near it, so where there are people and no items, the test needs new ones.{beyond}"
        );
        Ok(self.picture("People and items", texts![reading, left_out], vec![people, places], false))
    }
}

impl Pictured for Calibration {
    fn plot(&self) -> Result<Plot, Fault> {
        self.if_sound()?;
        let panel = |title: &str, up| Panel {
            title: title.into(),
            ..Panel::new(trait_axis(), Axis::numbers(up).including([0.0]))
        };
        let information = panel("Test information", "information")
            .with(self.line(|theta| self.information(theta)), Ink::Series(0));
        // Far from the items the SEM soars, and would flatten the part that matters.
        let precision = self.precision();
        let ceiling = (4.0 * self.sem(precision.best)).max(1.5 * self.sd);
        let sems: Vec<[f64; 2]> = self.along().map(|theta| [theta, self.sem(theta)]).collect();
        let runs =
            sems.chunk_by(|a, b| (a[1] <= ceiling) == (b[1] <= ceiling)).filter(|run| run[0][1] <= ceiling);
        let mut errors = panel("Standard error of measurement", "SEM");
        errors.x = errors.x.including([-REACH, REACH].map(|z| self.mean + z * self.sd));
        errors = runs.fold(errors, |panel, run| panel.with(Mark::Line(run.into()), Ink::Series(1)));
        let goals = precision.well.iter().map(|well| Digits::default().coefficient(well.reliability));
        let name = format!("reliability {}", listed(goals, "and"));
        for well in &precision.well {
            errors = errors.with_named(&name, Mark::Horizontal(well.sem), Ink::Guide);
        }
        let sentences = [
            "The more information, the smaller the error.".into(),
            self.where_it_measures(Digits::default()),
        ];
        Ok(self.picture("Where the test measures well", sentences, vec![information, errors], false))
    }
}
