//! The pictures of a regression and of its predictions.

use super::extrapolation::LIKELY_REACH;
use super::predict::Prediction;
use super::regress::{FitInput, Regression};
use crate::library::plots::estimate::resting_on;
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::plots::scatter::{SEE_BAND, cloud, with_line};
use crate::library::prelude::*;
use crate::stats::model::Term;

/// The straight pieces of a curved band.
pub const PIECES: usize = 40;

impl Regression {
    /// The scores of the predictor and of the outcome, if there is one predictor and it holds numbers.
    fn pair(&self) -> Option<[&Scores; 2]> {
        let FitInput::Scores(model) = &self.source else { return None };
        model.numeric.first().filter(|_| self.names.len() == 1).map(|x| [x, &model.y])
    }

    /// An empty panel for a single line, and the span of the data along it.
    fn frame(&self) -> (Panel, [f64; 2]) {
        if let Some([x, y]) = self.pair() {
            return (Panel::new(x.axis(), y.axis()), extremes(x).unwrap_or_default().into());
        }
        let x = self.fit.moments(0);
        let ends = [-LIKELY_REACH, LIKELY_REACH].map(|sds| x.mean + sds * x.sd(Divisor::NMinusOne));
        (Panel::new(Axis::numbers(&*self.names[0].predictor), Axis::numbers(&*self.outcome)), ends)
    }

    fn line_over(&self, ends: [f64; 2]) -> [[f64; 2]; 2] {
        ends.map(|x| [x, self.fit.at(&[x]).0])
    }

    /// Adds `line`, and the band of one standard error of estimate if there is any error.
    fn with_band(&self, panel: Panel, line: [[f64; 2]; 2]) -> Panel {
        let see = self.fit.see();
        let band = Mark::Band(line.map(|[x, y]| [x, y - see, y + see]).into());
        if see > 0.0 { panel.with_named(SEE_BAND, band, Ink::Shade(1, 60)) } else { panel }
    }

    fn band_reading(&self) -> String {
        match self.fit.see() {
            see if see > 0.0 => format!(
                "The band reaches one standard error of estimate, {}, to either side.",
                Digits::default().measure(see)
            ),
            _ => "No errors are left to make a band from.".into(),
        }
    }

    fn fitted_and_residuals(&self, y: &Scores, residuals: &[f64]) -> (Vec<Panel>, Prose) {
        let fitted = Vec::from_iter(y.iter().zip(residuals).map(|(y, residual)| y - residual));
        let ends = <[f64; 2]>::from(extremes(&fitted).unwrap_or_default());
        let panel = |title: &str, up: Axis, values: &[f64], line: [[f64; 2]; 2]| {
            let blank = Panel {
                title: title.into(),
                ..Panel::new(Axis::numbers(format!("predicted {}", y.label)), up)
            };
            self.with_band(blank, line)
                .with(cloud(&fitted, values), Ink::Series(0))
                .with(Mark::Line(line.into()), Ink::Series(1))
        };
        let panels = vec![
            panel("Observed against predicted", y.axis(), y, ends.map(|x| [x, x])),
            panel(
                "Residuals against predicted",
                Axis::numbers("observed − predicted"),
                residuals,
                ends.map(|x| [x, 0.0]),
            ),
        ];
        let reading = text!(
            "A case on the line is predicted exactly, and the equation accounts for {} of the variance. {} A bend or a \
             funnel in the residuals would mean that the equation or its intervals don't fit.",
            as_percent(self.fit.r2(), Digits::default()),
            self.band_reading()
        );
        (panels, reading)
    }
}

impl Pictured for Regression {
    fn plot(&self) -> Result<Plot, Fault> {
        let (panels, reading) = match (self.pair(), &self.source) {
            _ if let Some(drawn) = self.interaction_panels() => drawn,
            (Some([x, y]), _) => {
                let (panel, reading) = with_line(x, y, &Comoments::of(x, y));
                (vec![panel], text!("{reading} Its equation is {}.", self.equation(Digits::default())))
            }
            (None, FitInput::Scores(model)) => {
                self.fitted_and_residuals(&model.y, &model.design.residuals(&self.fit))
            }
            (None, FitInput::Figures(..)) => {
                let (panel, ends) = self.frame();
                let line = self.line_over(ends);
                let panel = self.with_band(panel, line).with_named(
                    "regression line",
                    Mark::Line(line.into()),
                    Ink::Series(1),
                );
                let reading = text!(
                    "The line is {}, drawn {LIKELY_REACH} SDs to either side of the mean of X. {}",
                    self.equation(Digits::default()),
                    self.band_reading()
                );
                (vec![panel], reading)
            }
        };
        Ok(Plot {
            title: format!("Regression of {} on {}", self.outcome, some_of(self.variable_names().iter(), 3)),
            caption: caption(texts![reading, resting_on(&self.sampling)]),
            panels,
            ..Plot::default()
        }
        .on(self.sampling.cases.as_deref()))
    }
}

impl Prediction {
    /// The predictions on their line, inside the band of all prediction intervals.
    fn on_the_line(&self, at: &[f64], interval: &str) -> (Panel, Prose) {
        let (regression, critical) = (&*self.regression, self.critical());
        let ((mut panel, fitted), see) = (regression.frame(), regression.fit.see());
        let (least, most) = extremes(at).unwrap_or(fitted.into());
        let [from, to] = [fitted[0].min(least), fitted[1].max(most)];
        let mut sentences = vec![];
        if see > 0.0 {
            let edge = |piece: usize| {
                let x = from + (to - from) * piece as f64 / PIECES as f64;
                let (y, error) = regression.fit.at(&[x]);
                let reach = critical * libm::hypot(see, error);
                [x, y - reach, y + reach]
            };
            panel =
                panel.with_named(interval, Mark::Band((0..=PIECES).map(edge).collect()), Ink::Shade(1, 40));
            sentences.push(text!(
                "The band gives the {interval} for one new person at each value of {}.",
                regression.names[0].spoken()
            ));
        }
        if let Some([x, y]) = regression.pair() {
            panel = panel.with_named("cases behind the line", cloud(x, y), Ink::Series(0));
        }
        panel = panel.with(Mark::Line(regression.line_over([from, to]).into()), Ink::Series(1));
        if self.people.is_one && see > 0.0 {
            let [_, ends @ ..] = self.figures()(0);
            panel =
                panel.with_named("predicted", Mark::Segments(vec![ends.map(|y| [at[0], y])]), Ink::Series(2));
        }
        if [from, to] != fitted {
            sentences.push("The line is carried beyond its data, where nothing shows that it holds.".into());
        }
        (panel.with_named("predicted", cloud(at, &self.values), Ink::Series(2)), caption(sentences))
    }

    fn person_by_person(&self, interval: &str) -> (Panel, Prose) {
        let (figures, people) = (self.figures(), self.values.len());
        let row = |case: usize| {
            let [value, low, high] = figures(case);
            (self.people.name(case), Ranged { value, ends: (low, high) })
        };
        let panel = intervals::panel(
            Axis::numbers(&*self.regression.outcome),
            "",
            interval,
            (0..people.min(MOST_ROWS)).map(row),
        );
        let lines = (self.regression.fit.see() > 0.0)
            .then(|| format!("Each line is the {interval} for one person's own value."));
        let some = (people > MOST_ROWS).then(|| format!("Only the first {MOST_ROWS} are drawn."));
        (panel, caption(lines.into_iter().chain(some)))
    }
}

impl Pictured for Prediction {
    fn plot(&self) -> Result<Plot, Fault> {
        let (digits, y) = (Digits::default(), &self.regression.outcome);
        let interval = format!("{} prediction interval", level_percent(self.level));
        let (panel, reading) = match &self.people.terms[..] {
            [Term::Numbers(at)] => self.on_the_line(at, &interval),
            _ => self.person_by_person(&interval),
        };
        let opening = match self.people.is_one {
            true => text!(
                "With {}, the predicted {} is {}.",
                self.people.given(&self.regression, digits),
                spoken(y),
                self.format(digits).show(self.values[0])
            ),
            false => text!("These are the predictions for {}.", counted(self.values.len(), "person")),
        };
        let sampling = resting_on(&self.regression.sampling);
        Ok(Plot::single(format!("Predicted {y}"), caption([opening, reading, sampling]), panel).on(self
            .regression
            .sampling
            .cases
            .as_deref()))
    }
}
