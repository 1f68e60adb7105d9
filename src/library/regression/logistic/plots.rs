//! The pictures of a logistic regression.

use super::Logistic;
use crate::library::cautions::scatter::bins_for;
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::library::regression::line_plots::PIECES;
use crate::stats::one_way::OneWay;
use crate::stats::order::quantiles;

impl Logistic {
    /// The mean of `x` and the share with the outcome, in groups of about equal size from the lowest `x` to the highest.
    fn observed(&self, x: &[f64]) -> Mark {
        let bins = bins_for(x.len());
        let edges = quantiles(x, &Vec::from_iter((1..bins).map(|edge| edge as f64 / bins as f64)));
        // Cases on an edge are a group of their own if they are so many that they hold two edges.
        let code = |value: &f64| {
            let (below, upto) =
                (edges.partition_point(|edge| edge < value), edges.partition_point(|edge| edge <= value));
            (below + usize::from(upto > below + 1)) as u32
        };
        let codes = Vec::from_iter(x.iter().map(code));
        let [x, y] = [x, &self.design().y].map(|values| OneWay::of(values, &codes, bins).groups);
        dots(x.iter().zip(y).filter(|(x, _)| x.n > 0).map(|(x, y)| [x.mean, y.mean]))
    }

    /// For a single predictor that holds numbers.
    fn curve(&self, x: &Scores) -> (Vec<Panel>, Prose) {
        let (regression, (low, high)) = (&self.regression, extremes(x).unwrap_or_default());
        let along = (0..=PIECES).map(|piece| low + (high - low) * piece as f64 / PIECES as f64);
        let points = Vec::from_iter(along.map(|x| (x, regression.ranged_at(&[x]))));
        let band = Mark::Band(points.iter().map(|(x, at)| [*x, at.ends.0, at.ends.1]).collect());
        let panel = Panel::new(x.axis(), regression.predicted_axis())
            .with_named(format!("{} CI", level_percent(regression.sampling.level)), band, Ink::Shade(1, 40))
            .with_named(
                "predicted",
                Mark::Line(points.iter().map(|(x, at)| [*x, at.value]).collect()),
                Ink::Series(1),
            )
            .with_named("observed", self.observed(x), Ink::Series(0));
        let reading = text!(
            "The curve gives the predicted probability at each value of {0}. Each point is the share who have the outcome \
             in a group of cases with similar values of {0}.",
            spoken(&x.label)
        );
        (vec![panel], reading)
    }

    fn calibration(&self) -> (Vec<Panel>, Prose) {
        let regression = &self.regression;
        let axis = |label: &str| Axis::written(label, Notation::Percent).including([0.0, 1.0]);
        let calibration = Panel {
            title: "Observed against predicted".into(),
            ..Panel::new(axis("predicted probability"), axis("share with the outcome"))
        }
        .with(Mark::Line(vec![[0.0, 0.0], [1.0, 1.0]]), Ink::Guide)
        .with(self.observed(&self.chances()), Ink::Series(0));
        let (level, terms) = (regression.sampling.level, regression.names.len());
        let row = |term: usize| {
            (regression.outline().row_name(Some(term)), Ranged::of(&regression.weight(Some(term)), level))
        };
        let kind = format!("{} CI", level_percent(level));
        let weights = intervals::panel(
            Axis::numbers("log of the odds ratio"),
            "",
            &kind,
            (0..terms.min(MOST_ROWS)).map(row),
        );
        let weights = Panel { title: "Weights".into(), ..weights }.with(Mark::Vertical(0.0), Ink::Guide);
        let reading = texts![
            "In the first panel, each point is a group of cases with similar predictions. If the equation fits, the points \
             lie near the diagonal. In the second, a weight above 0 goes with a higher probability. Each weight is in its \
             own predictor's units, so their sizes can't be compared.",
            if terms > MOST_ROWS { format!("Only the first {MOST_ROWS} are drawn.") } else { String::new() },
        ];
        (vec![calibration, weights], caption(reading))
    }
}

impl Pictured for Logistic {
    fn plot(&self) -> Result<Plot, Fault> {
        let (regression, model) = (&self.regression, self.model());
        let (panels, reading) = regression.interaction_panels().unwrap_or_else(|| match &model.numeric[..] {
            [x] if model.names.len() == 1 => self.curve(x),
            _ => self.calibration(),
        });
        let predictors = some_of(regression.variable_names().iter(), 3);
        Ok(Plot {
            title: format!("Logistic regression of {} on {predictors}", regression.outcome),
            caption: caption([reading, cases_shown(&model.y.cases)]),
            panels,
            ..Plot::default()
        }
        .on(&*model.y.cases))
    }
}
