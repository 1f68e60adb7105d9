//! How a regression reads, and how it is worked by hand.

use std::ops::Range;

use super::cautions::cautions;
use super::predictors::{Model, TermName, interacts};
use super::regress::{FitInput, Regression};
use super::weight::Weight;
use crate::library::comparing::groups::f_figures;
use crate::library::prelude::*;
use crate::library::significance::significance;
use crate::library::working::deviations;
use crate::stats::least_squares::Link;
use crate::stats::one_way::FTest;

/// An equation with more terms than this is left to the table.
pub const LONGEST_EQUATION: usize = 3;

impl Regression {
    /// `predicted english = 36.85 + 0.48 × math`.
    pub fn equation(&self, digits: Digits) -> String {
        format!("predicted {} = {}", self.outcome, self.right_side(digits))
    }

    pub fn right_side(&self, digits: Digits) -> String {
        // Three digits of each weight at least, since people predict from this line by hand.
        let shown = |weight: f64| digits.scaled(weight / 10.0).show(weight);
        let term = |(term, &slope): (usize, &f64)| {
            let name = self.names[term].to_string();
            let name = if name.contains(' ') { format!("({name})") } else { name };
            format!(" {} {} × {name}", if slope < 0.0 { '−' } else { '+' }, shown(slope.abs()))
        };
        let terms: String = self.fit.slopes().iter().enumerate().map(term).collect();
        shown(self.fit.intercept().0) + &terms
    }

    pub fn weight_headers(&self) -> Vec<String> {
        let se = if self.robust.is_some() { "SE (HC3)" } else { "SE" };
        let interval = format!("{} CI", level_percent(self.sampling.level));
        match self.link {
            Link::Identity => ["estimate", se, &interval, "t", "p"].map(String::from).into(),
            Link::Logit => ["estimate", se, "z", "p", "odds ratio", &interval].map(String::from).into(),
        }
    }

    /// A standardised weight means little for a term of an interaction, since it depends on where 0 lies.
    pub fn shown_beta(&self, term: usize, digits: Digits) -> Option<String> {
        (!interacts(&self.names, term)).then(|| digits.coefficient(self.fit.beta(term)))
    }

    /// The name of a term in a table.
    pub fn row_name(&self, term: Option<usize>) -> String {
        let Some(name) = term.map(|term| &self.names[term]) else { return "intercept".into() };
        match name.factors.as_deref() {
            Some(factors) => factors.each_ref().map(|factor| clipped(&factor.to_string(), 20)).join(" × "),
            None => clipped(&name.to_string(), 32),
        }
    }

    fn table(&self, digits: Digits) -> Grid {
        let has_beta = (0..self.names.len()).any(|term| !interacts(&self.names, term));
        let headers = [String::new()].into_iter().chain(self.weight_headers());
        let mut grid = Grid::labelled(headers.chain(has_beta.then(|| "beta".into())));
        for term in self.terms() {
            let beta = term.and_then(|term| self.shown_beta(term, digits));
            grid.row([self.row_name(term)].into_iter().chain(self.weight(term).cells(digits)).chain(beta));
        }
        grid
    }

    fn read_fit(&self, page: &mut Page) {
        let (fit, y, digits) = (&self.fit, spoken(&self.outcome), page.digits);
        let predictors = self.variable_names();
        let subject = match (&predictors[..], &self.names[0].contrast) {
            ([_], None) => "The line accounts".into(),
            ([only], Some(_)) => text!("The grouping by {} accounts", spoken(*only)),
            _ => text!(
                "Together the {} predictors{} account",
                predictors.len(),
                match self.interactions().len() {
                    0 => String::new(),
                    many => format!(" and their {}", agree(many, "interaction", "interactions")),
                }
            ),
        };
        let sd = fit.moments(self.names.len()).sd(Divisor::NMinusOne);
        let [see, sd] = [fit.see(), sd].map(|x| digits.scaled(fit.see()).show(x));
        let p = self.test_of(0..self.names.len()).p();
        let chance = format!(", which is {}", significance(p, self.sampling.level));
        page.say(match fit.test().residual {
            0.0 => {
                text!("{subject} for all of the variance in {y}: every case is predicted without error.")
            }
            _ => text!(
                "{subject} for {} of the variance in {y}{chance}. Predictions typically miss by {see} (the \
                 standard error of estimate), against {sd} for guessing the mean.",
                as_percent(fit.r2(), digits),
            ),
        });
    }

    /// Reads the weight that the data show most clearly, and names those that they leave unclear. It passes over the terms
    /// of a first step and of interactions. `meaning` gives a clause on a term, and `tested` the p-value and the figures of
    /// the test of several.
    pub fn read_weights(
        &self,
        meaning: &dyn Fn(usize) -> Prose,
        tested: &dyn Fn(Range<usize>) -> (f64, Vec<String>),
        page: &mut Page,
    ) {
        // A power or a product can't be held constant while its own variable changes.
        if self.names.len() > 1 && self.names.iter().any(|name| name.predictor.contains(['^', '*'])) {
            return page
                .say("Some terms are powers or products, so read the weights together and not one by one.");
        }
        let mut predictors = self.predictors();
        let is_alone = predictors.len() == 1;
        predictors.retain(|terms| terms.start >= self.earlier && !interacts(&self.names, terms.start));
        let weights = predictors.iter().cloned().flatten().map(|term| (term, self.weight(Some(term))));
        let (clear, unclear): (Vec<(usize, Weight)>, Vec<_>) =
            weights.partition(|(_, weight)| weight.is_significant());
        predictors.retain(|terms| terms.len() > 1);
        // One group's weight says little about a grouping as a whole.
        let stands_alone = |term: &usize| !predictors.iter().any(|terms| terms.contains(term));
        if let Some((term, _)) = clear.iter().max_by(|a, b| a.1.t().abs().total_cmp(&b.1.t().abs())) {
            page.say(match is_alone {
                true => meaning(*term).capitalized() + ".",
                false => text!("With the other predictors held constant, {}.", meaning(*term)),
            });
            let signed = |(other, weight): &(usize, Weight)| {
                text!(
                    "{} ({})",
                    self.names[*other].spoken(),
                    if weight.t() < 0.0 { "negative" } else { "positive" }
                )
            };
            let others = Vec::from_iter(
                clear.iter().filter(|(other, _)| other != term && stands_alone(other)).map(signed),
            );
            if !others.is_empty() {
                page.say(text!(
                    "The {} of {} {} also statistically significant.",
                    agree(others.len(), "weight", "weights"),
                    Prose::some_of(others.iter(), 4),
                    agree(others.len(), "is", "are"),
                ));
            }
        }
        for terms in &predictors {
            // The test of a step or of the whole equation has been given already.
            let is_tested = terms.len() == self.names.len() - self.earlier;
            page.say(self.read_grouping(terms.start, (!is_tested).then(|| tested(terms.clone()))));
        }
        let unclear = unclear.iter().filter(|(term, _)| stands_alone(term));
        let names = Vec::from_iter(unclear.map(|(term, _)| self.names[*term].spoken()));
        if !names.is_empty() {
            page.say(text!(
                "The {} of {} {} not statistically significant, so these data don't show {} direction.",
                agree(names.len(), "weight", "weights"),
                Prose::some_of(names.iter(), 4),
                agree(names.len(), "is", "are"),
                agree(names.len(), "its", "their"),
            ));
        }
    }

    /// For a predictor with three groups or more.
    fn read_grouping(&self, term: usize, test: Option<(f64, Vec<String>)>) -> Prose {
        let TermName { predictor, contrast, .. } = &self.names[term];
        let first = contrast.as_ref().map_or(String::new(), |[_, first]| literal(first));
        let weights = text!("Each weight of {} compares a group with {first}.", spoken(predictor));
        let Some((p, figures)) = test else { return weights };
        text!(
            "{weights} Taken as a whole, what it adds to the other predictors is {} ({}).",
            significance(p, self.sampling.level),
            figures.join(", ")
        )
    }

    pub fn robust_method(&self, page: &mut Page) {
        if self.robust.is_some() {
            page.method(
                "Standard errors and Wald tests use the heteroscedasticity-consistent HC3 estimator (MacKinnon and White, \
                 1985).",
            );
        }
    }

    pub fn explain_see(&self, page: &mut Page) {
        let (fit, test) = (&self.fit, self.fit.test());
        let [residual, see] = [test.residual, fit.see()].map(|x| page.digits.worked(x));
        let filled = format!("√({residual} / ({} − {} − 1))", fit.n, test.df1);
        page.equation("SEE", ["√(SS residual / (n − p − 1))".into(), filled, see]);
    }

    fn explain_line(&self, slope_steps: [String; 2], page: &mut Page) {
        let (fit, digits) = (&self.fit, page.digits);
        let [b, mean_x] = [fit.slopes()[0], fit.means[0]].map(|x| digits.operand(x));
        page.equation("b", slope_steps.into_iter().chain([digits.worked(fit.slopes()[0])]));
        let filled = format!("{} − {b} × {mean_x}", digits.worked(fit.means[1]));
        page.equation("a", ["My − b·Mx".into(), filled, digits.worked(fit.intercept().0)]);
    }
}

impl Report for Regression {
    fn report(&self, page: &mut Page) {
        let (fit, digits, test) = (&self.fit, page.digits, self.test_of(0..self.names.len()));
        let mut figures = vec![format!("R² = {}", digits.coefficient(fit.r2()))];
        if test.df2 >= 1.0 {
            figures.extend(
                (test.df1 > 1.0).then(|| format!("adjusted R² = {}", digits.coefficient(fit.adjusted_r2()))),
            );
            figures.push(format!("SEE = {}", digits.measure(fit.see())));
        }
        figures.extend(f_figures(&test, digits));
        if self.names.len() <= LONGEST_EQUATION {
            page.figures([self.equation(digits)]);
        }
        headline_on(page, figures, &self.sampling);
        if self.earlier > 0 {
            page.grid(self.steps_table(digits));
        }
        page.grid(self.table(digits));
        page.method("Regression weights are those of ordinary least squares.");
        self.robust_method(page);
        if test.df2 >= 1.0 {
            let level = level_percent(self.sampling.level);
            page.method(text!(
                "The weights have {level} confidence intervals from Student's ⟨t⟩ distribution."
            ));
        }
        if test.df2 < 1.0 {
            page.say(
                "With only as many cases as weights, the equation fits perfectly whatever the relation.",
            );
        } else if self.names.len() == 1 {
            let slope = self.weight(Some(0));
            page.say(slope.meaning(digits).capitalized() + ".");
            page.sentences.extend(slope.doubt(digits).map(Prose::from));
            self.read_fit(page);
        } else {
            let tested = |terms: Range<usize>| {
                let test = self.test_of(terms);
                (test.p(), f_figures(&test, digits))
            };
            if test.residual > 0.0 {
                self.read_interactions(&tested, &|it, page| self.read_slopes(it, page), page);
                self.read_step(page);
            }
            self.read_fit(page);
            if test.residual > 0.0 {
                self.read_weights(&|term| self.weight(Some(term)).meaning(digits), &tested, page);
            }
        }
        cautions(self, page);
        // Robust errors answer this one, except for the intervals of predictions.
        page.cautions.retain(|caution| self.robust.is_none() || caution.code != "unequal_variance");
        if let FitInput::Scores(model) = &self.source {
            model.note_codes(page);
            page.caution(super::assumptions::collinear(model, fit, self.link, digits));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (fit, digits) = (&self.fit, page.digits);
        match &self.source {
            FitInput::Figures(both, divisor) => {
                let [r, sd_y, sd_x] =
                    [both.r(), both.y.sd(*divisor), both.x.sd(*divisor)].map(|x| digits.worked(x));
                self.explain_line(["r·SDy / SDx".into(), format!("{r} × {sd_y} / {sd_x}")], page);
            }
            FitInput::Scores(Model { y, numeric, names, .. }) if names.len() == 1 && numeric.len() == 1 => {
                let (x, both) = (&numeric[0], Comoments::of(&numeric[0], y));
                deviations(x, y, &both, page);
                let filled = format!("{} / {}", digits.worked(both.products), digits.worked(both.x.squares));
                self.explain_line(["Σxy / Σx²".into(), filled], page);
            }
            FitInput::Scores(_) => {}
        }
        let FTest { explained, residual, df2, .. } = fit.test();
        let [explained, residual, r2] = [explained, residual, fit.r2()].map(|x| digits.worked(x));
        let filled = format!("{explained} / ({explained} + {residual})");
        page.equation("R²", ["SS predicted / (SS predicted + SS residual)".into(), filled, r2]);
        if df2 >= 1.0 {
            self.explain_see(page);
        }
        self.explain_step(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
