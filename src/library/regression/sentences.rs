//! Regressions as sentences in APA style.

use super::predict::Prediction;
use super::regress::Regression;
use super::weight::Weight;
use crate::library::apa::{MOST_LISTED, t_figure};
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;

impl Weight {
    /// `⟨b⟩ = 0.48`, its interval and its test.
    fn figures(&self, digits: Digits) -> Prose {
        let shown = Shown::of(self, digits);
        let test = [apa::ci(&shown), t_figure(self.t(), self.df, digits), apa::p(digits, self.p())];
        let test = test.into_iter().filter(|_| self.se > 0.0);
        Prose::joined([text!("⟨b⟩ = {}", shown.value)].into_iter().chain(test), ", ")
    }

    pub fn sentence(&self, digits: Digits) -> Prose {
        let name =
            self.term.as_ref().map_or("intercept".into(), |term| format!("weight of {}", term.in_words()));
        let claim = text!("In the regression of {}, the {name} was ", self.outcome.noun());
        apa::sentence(claim + self.figures(digits), [apa::n(&self.sampling)])
    }
}

impl Regression {
    pub fn sentence(&self, digits: Digits) -> Prose {
        let (fit, test, y) = (&self.fit, self.fit.test(), self.outcome.noun());
        let verb = match test.f().is_finite() {
            true if apa::is_significant(test.p(), USUAL_LEVEL) => format!("significantly predicted {y}"),
            true => format!("did not significantly predict {y}"),
            false => format!("fitted {y} without error"),
        };
        let adjusted = text!("adjusted ⟨R⟩² = {}", digits.coefficient(fit.adjusted_r2()));
        let figures = [text!("⟨R⟩² = {}", digits.coefficient(fit.r2()))]
            .into_iter()
            .chain((test.df1 > 1.0).then_some(adjusted))
            .chain(apa::f_test(&test, digits))
            .chain([apa::n(&self.sampling)]);
        let predictors = some_of(self.predictor_names().iter().map(|name| name.noun()), MOST_LISTED);
        let subject = match self.predictor_names().len() {
            1 => format!("In a linear regression, {predictors}"),
            _ => format!("A linear regression model with {predictors} as predictors"),
        };
        let whole = apa::sentence(format!("{subject} {verb}"), figures);
        if self.names.len() > MOST_LISTED {
            return whole;
        }
        let weights = self.names.iter().enumerate().map(|(term, name)| {
            let figures = self.weight(Some(term)).figures(digits);
            text!("{}, {figures}, β = {}", name.in_words(), digits.coefficient(fit.beta(term)))
        });
        text!("{whole} For {}.", Prose::joined(weights, "; for "))
    }
}

impl Prediction {
    /// A paper gives several people's predictions in a table.
    pub fn sentence(&self, digits: Digits) -> Option<Prose> {
        self.people.is_one.then(|| {
            let [value, low, high] = self.figures()(0).map(|x| self.format(digits).show(x));
            let interval = text!("{} prediction interval [{low}, {high}]", level_percent(self.level));
            let sample = text!("from a regression with {}", apa::n(&self.regression.sampling));
            apa::sentence(
                format!(
                    "For {}, the predicted value of {} was {value}",
                    self.given(digits),
                    self.regression.outcome.noun()
                ),
                (self.regression.fit.see() > 0.0).then_some(interval).into_iter().chain([sample]),
            )
        })
    }
}
