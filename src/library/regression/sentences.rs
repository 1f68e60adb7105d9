//! Regressions as sentences in APA style.

use std::ops::Range;

use super::predict::Prediction;
use super::regress::Regression;
use super::weight::Weight;
use crate::library::apa::t_figure;
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::least_squares::Link;

impl Weight {
    /// `⟨b⟩ = 0.48` or an odds ratio, with its interval and its test.
    pub fn figures(&self, digits: Digits) -> Prose {
        let shown = Shown::of(self, digits);
        if self.link == Link::Logit {
            let ([ratio, low, high], z) = (self.shown_odds_ratio(digits), digits.measure(self.t()));
            let test = if self.df.is_finite() {
                t_figure(self.t(), self.df, digits)
            } else {
                text!("Wald ⟨z⟩ = {z}")
            };
            return text!(
                "⟨OR⟩ = {ratio}, {} CI [{low}, {high}], {test}, {}",
                shown.level,
                apa::p(digits, self.p())
            );
        }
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
        let (fit, test, y) = (&self.fit, self.test_of(0..self.names.len()), self.outcome.noun());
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
        let whole = apa::sentence(format!("{} {verb}", self.outline().subject("linear")), figures);
        let tested = |terms: Range<usize>| {
            let test = self.test_of(terms);
            (test.p(), apa::f_test(&test, digits))
        };
        let weight = |term: usize| {
            let beta = self.shown_beta(term, digits).map_or(String::new(), |beta| format!(", β = {beta}"));
            self.weight(Some(term)).figures(digits) + beta
        };
        let parts = [whole, self.step_sentence(digits), self.interaction_sentences(&tested, digits)];
        caption(parts.into_iter().chain([self.outline().weights_sentence(&weight), self.robust_sentence()]))
    }

    pub fn robust_sentence(&self) -> Prose {
        let sentence = "Tests and intervals used heteroscedasticity-consistent (HC3) standard errors.";
        if self.robust.is_some() { sentence.into() } else { Prose::default() }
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
                    self.people.given(&self.regression, digits),
                    self.regression.outcome.noun()
                ),
                (self.regression.fit.see() > 0.0).then_some(interval).into_iter().chain([sample]),
            )
        })
    }
}
