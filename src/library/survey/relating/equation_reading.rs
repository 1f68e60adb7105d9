//! How a regression under a design reads.

use std::ops::Range;

use super::equation::{Equation, SimpleSlope};
use super::inference::{interval_plot, verdict, wald_remarks, why_untested};
use crate::library::comparing::groups::f_figures;
use crate::library::plots::intervals::Ranged;
use crate::library::regression::predictors::places_of;
use crate::library::significance::significance;
use crate::library::survey::prelude::*;
use crate::stats::least_squares::Link;

impl Equation {
    fn headers(&self) -> Vec<String> {
        let interval = format!("{} CI", level_percent(self.sampling.level));
        match self.link {
            Link::Identity => ["estimate", "SE", &interval, "t", "p"].map(String::from).into(),
            Link::Logit => ["estimate", "SE", "t", "p", "odds ratio", &interval].map(String::from).into(),
        }
    }

    fn r2_name(&self) -> &'static str {
        if self.link == Link::Logit { "Nagelkerke's R²" } else { "R²" }
    }

    pub fn is_tested(&self) -> bool {
        self.weight(Some(0)).se > 0.0
    }

    /// The line of figures and the tables. `beta` gives the standardised weight of a term that has one.
    pub fn tabulate(&self, beta: &dyn Fn(usize) -> Option<String>, page: &mut Page) {
        let (digits, outline) = (page.digits, self.outline());
        let r2 = format!("{} = {}", self.r2_name(), digits.coefficient(self.summary.r2[1]));
        let test = f_figures(&self.test_of(self.slopes()), digits);
        headline(page, [r2].into_iter().chain(test), &self.found.cases);
        let has_beta = self.slopes().any(|term| beta(term).is_some());
        let shown = if self.is_tested() { usize::MAX } else { 1 };
        let headers = [String::new()].into_iter().chain(self.headers().into_iter().take(shown));
        let mut grid = Grid::labelled(headers.chain(has_beta.then(|| "beta".into())));
        for term in self.terms() {
            let cells = self.weight(term).cells(digits).into_iter().take(shown);
            grid.row([outline.row_name(term)].into_iter().chain(cells).chain(term.and_then(beta)));
        }
        page.grid(grid);
        for interaction in self.interactions().iter().filter(|_| self.is_tested()) {
            let slopes = self.simple_slopes_of(interaction, digits);
            let Some(first) = slopes.first() else { continue };
            let at = format!("where {} is", clipped(&self.model.names[first.moderator].predictor, 24));
            let mut grid = Grid::labelled(["simple slope".into(), at].into_iter().chain(self.headers()));
            for SimpleSlope { term, setting, weight, .. } in &slopes {
                let names = [outline.row_name(Some(*term)), clipped(setting, 24)];
                grid.row(names.into_iter().chain(weight.cells(digits)));
            }
            page.titled_grid("Simple slopes", grid);
        }
    }

    /// `fit` says how well it predicts, without a last stop. `meaning` gives a clause on a term.
    pub fn read(&self, fit: Prose, meaning: &dyn Fn(usize) -> Prose, page: &mut Page) {
        let (digits, level, whole) = (page.digits, self.sampling.level, self.test_of(self.slopes()));
        self.model.note_codes(page);
        if !self.is_tested() {
            page.say(fit + ".");
            return page.say(format!(
                "There are no standard errors or tests, because {}.",
                why_untested(&self.joint)
            ));
        }
        let fit = match whole.p() {
            p if p.is_nan() => fit + ".",
            p => text!("{fit}, which is {}.", significance(p, level)),
        };
        if self.slopes().len() == 1 {
            page.say(meaning(0).capitalized() + ".");
            let doubt = self.weight(Some(0)).doubt(digits).filter(|_| self.link == Link::Identity);
            page.sentences.extend(doubt.map(Prose::from));
            page.say(fit);
        } else {
            self.read_interactions(page);
            self.read_step(page);
            page.say(fit);
            let tested = |terms: Range<usize>| {
                let test = self.test_of(terms);
                (test.p(), f_figures(&test, digits))
            };
            self.outline().read_weights(&|term| self.weight(Some(term)), meaning, &tested, page);
        }
        let size = |term: &usize| self.weight(Some(*term)).t().abs();
        let clearest =
            (self.earlier..self.slopes().end).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0);
        let name = text!("the weight of {}", self.model.names[clearest].spoken());
        design_cost(&self.estimate(Some(clearest)), name, page);
        let several = places_of(&self.model.names).into_iter().filter(|terms| terms.len() > 1);
        let tests = [(text!("all the predictors"), whole)]
            .into_iter()
            .chain(self.added().ok().map(|terms| (text!("the second step"), self.test_of(terms))))
            .chain(several.map(|terms| (self.model.names[terms.start].whole(), self.test_of(terms))));
        wald_remarks(&self.joint, &self.found, &Vec::from_iter(tests), level, page);
    }

    fn read_interactions(&self, page: &mut Page) {
        for interaction in self.interactions() {
            let (test, level) = (self.test_of(interaction.terms.clone()), self.sampling.level);
            if test.p().is_nan() {
                continue;
            }
            let [a, b] = interaction.factors.map(|terms| self.model.names[terms.start].whole());
            let figures = f_figures(&test, page.digits).join(", ");
            page.say(text!("The interaction of {a} and {b} ({figures}) is {}.", verdict(test.p(), level)));
            page.say(text!(
                "Each one's own weight holds only where the other is 0 or in its first group, so go by the simple slopes."
            ));
        }
    }

    fn read_step(&self, page: &mut Page) {
        let Ok(added) = self.added() else { return };
        let (format, test) = (page.digits.format(Notation::Coefficient, 0.001), self.test_of(added));
        let change = match self.summary.r2.map(|r2| format.show(r2)) {
            [from, to] if from == to => format!("leaves {} at {to}", self.r2_name()),
            [from, to] => format!("raises {} from {from} to {to}", self.r2_name()),
        };
        let figures = f_figures(&test, page.digits).join(", ");
        let tested = match test.p() {
            p if p.is_nan() => String::new(),
            p => format!(", and the change is {} ({figures})", significance(p, self.sampling.level)),
        };
        page.say(text!("{} {change}{tested}.", self.outline().adding()));
        page.method("Predictors were entered in two steps, which were fitted to the same cases.");
    }

    /// `kind` is `linear` or `logistic`.
    pub fn sentence(
        &self,
        kind: &str,
        beta: &dyn Fn(usize) -> Option<String>,
        digits: Digits,
    ) -> Option<Prose> {
        let (test, outline, level) = (self.test_of(self.slopes()), self.outline(), self.sampling.level);
        test.f().is_finite().then_some(())?;
        let figures = |terms: Range<usize>| {
            let test = self.test_of(terms);
            let f = apa::f_test(&test, digits).into_iter().take(1).map(|f| text!("Wald {f}"));
            (
                apa::is_significant(test.p(), level),
                Vec::from_iter(f.chain([apa::p_at(digits, test.p(), level)])),
            )
        };
        let (is_significant, whole) = figures(self.slopes());
        let verb = if is_significant { "significantly predicted" } else { "did not significantly predict" };
        let whose = if self.link == Link::Logit { "Nagelkerke's " } else { "" };
        let r2 = text!("{whose}⟨R⟩² = {}", digits.coefficient(self.summary.r2[1]));
        let claim = format!("{} {verb} {}", outline.subject(kind), self.model.y.label.noun());
        let mut parts =
            vec![apa::sentence(claim, [r2].into_iter().chain(whole).chain([apa::n(&self.sampling)]))];
        if let Ok((added, change)) = self.added().and_then(|added| Ok((added, self.r2_change()?))) {
            let (is_significant, test) = figures(added);
            let verb =
                if is_significant { "significantly improved" } else { "did not significantly improve" };
            let change = text!("Δ⟨R⟩² = {}", digits.format(Notation::Coefficient, 0.001).show(change));
            let claim = format!("{} {verb} the prediction", outline.adding_in_words());
            parts.push(apa::sentence(claim, [change].into_iter().chain(test)));
        }
        for interaction in self.interactions() {
            let (is_significant, test) = figures(interaction.terms);
            let [a, b] = interaction.factors.map(|terms| self.model.names[terms.start].predictor.noun());
            let not = if is_significant { "" } else { "not " };
            parts.push(apa::sentence(format!("The interaction of {a} and {b} was {not}significant"), test));
        }
        parts.push(outline.weights_sentence(&|term| {
            self.weight(Some(term)).figures(digits)
                + beta(term).map_or(String::new(), |beta| format!(", β = {beta}"))
        }));
        Some(caption(parts))
    }

    pub fn plot(&self) -> Plot {
        let (y, level) = (&self.model.y.label, self.sampling.level);
        let row = |term| (self.outline().row_name(Some(term)), Ranged::of(&self.weight(Some(term)), level));
        let (kind, axis) = match self.link {
            Link::Identity => ("regression", "weight"),
            Link::Logit => ("logistic regression", "log of the odds ratio"),
        };
        let words = [
            format!("Weights in the {kind} of {y}"),
            "Each weight is in its own predictor's units, so their sizes can't be compared.".into(),
        ];
        interval_plot(words, Axis::numbers(axis), self.slopes().map(row).collect(), Some(0.0), &self.sampling)
    }
}
