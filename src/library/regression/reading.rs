//! How a regression reads, and how it is worked by hand.

use std::ops::Range;

use super::cautions::cautions;
use super::predictors::{Model, interacts};
use super::regress::{FitInput, Regression};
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

    fn table(&self, digits: Digits) -> Grid {
        let has_beta = (0..self.names.len()).any(|term| !interacts(&self.names, term));
        let headers = [String::new()].into_iter().chain(self.weight_headers());
        let mut grid = Grid::labelled(headers.chain(has_beta.then(|| "beta".into())));
        for term in self.terms() {
            let beta = term.and_then(|term| self.shown_beta(term, digits));
            grid.row(
                [self.outline().row_name(term)]
                    .into_iter()
                    .chain(self.weight(term).cells(digits))
                    .chain(beta),
            );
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
        page.titled_grid("Weights", self.table(digits));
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
                self.outline().read_weights(
                    &|term| self.weight(Some(term)),
                    &|term| self.weight(Some(term)).meaning(digits),
                    &tested,
                    page,
                );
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
