//! How a regression reads, and how it is worked by hand.

use std::ops::Range;

use super::cautions::cautions;
use super::predictors::{Model, TermName};
use super::regress::{Coefficients, FitInput, Regression};
use crate::library::comparing::groups::f_figures;
use crate::library::prelude::*;
use crate::library::significance::significance;
use crate::library::working::deviations;
use crate::stats::one_way::FTest;

/// An equation with more terms than this is left to the table.
const LONGEST_EQUATION: usize = 3;

impl Regression {
    /// `predicted english = 36.85 + 0.48 × math`.
    pub fn equation(&self, digits: Digits) -> String {
        // Three digits of each weight at least, since people predict from this line by hand.
        let shown = |weight: f64| digits.scaled(weight / 10.0).show(weight);
        let term = |(term, &slope): (usize, &f64)| {
            let name = self.names[term].to_string();
            let name = if name.contains(' ') { format!("({name})") } else { name };
            format!(" {} {} × {name}", if slope < 0.0 { '−' } else { '+' }, shown(slope.abs()))
        };
        let terms: String = self.fit.slopes().iter().enumerate().map(term).collect();
        format!("predicted {} = {}{terms}", self.outcome, shown(self.fit.intercept().0))
    }

    fn table(&self, digits: Digits) -> Grid {
        let level = format!("{} CI", Shown::of(&self.weight(None), digits).level);
        let mut grid = Grid::labelled(["", "estimate", "SE", &level, "t", "p", "beta"]);
        for term in self.terms() {
            let (shown, Coefficients { term: name, se, t, p, beta, .. }) =
                (Shown::of(&self.weight(term), digits), self.coefficient(term));
            let interval = if shown.has_interval() {
                format!("{} to {}", shown.low, shown.high)
            } else {
                "undefined".into()
            };
            let [t, p] = [(Notation::Plain, t), (Notation::PValue, p)]
                .map(|(notation, x)| digits.usual(notation).show(x));
            let beta = term.map_or(String::new(), |_| digits.coefficient(beta));
            grid.row([clipped(&name, 32), shown.value, shown.format.show(se), interval, t, p, beta]);
        }
        grid
    }

    fn read_fit(&self, page: &mut Page) {
        let (fit, y, digits) = (&self.fit, spoken(&self.outcome), page.digits);
        let predictors = self.predictor_names();
        let subject = match (&predictors[..], &self.names[0].contrast) {
            ([_], None) => "The line accounts".into(),
            ([only], Some(_)) => text!("The grouping by {} accounts", spoken(*only)),
            _ => text!("Together the {} predictors account", predictors.len()),
        };
        let sd = fit.moments(self.names.len()).sd(Divisor::NMinusOne);
        let [see, sd] = [fit.see(), sd].map(|x| digits.scaled(fit.see()).show(x));
        let chance = format!(", which is {}", significance(fit.test().p(), self.sampling.level));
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

    /// The weight that the data show most clearly, among several.
    fn read_clearest(&self, page: &mut Page) {
        let weights = (0..self.names.len()).map(|term| self.weight(Some(term)));
        let (clear, unclear): (Vec<_>, Vec<_>) =
            weights.partition(|weight| weight.p() < 1.0 - self.sampling.level);
        let is_alone = self.names.iter().all(|name| name.predictor == self.names[0].predictor);
        // A power or a product can't be held constant while its own variable changes.
        let is_entangled = self.names.iter().any(|name| name.predictor.contains(['^', '*']));
        if is_entangled {
            return page
                .say("Some terms are powers or products, so read the weights together and not one by one.");
        }
        if let Some(clearest) = clear.iter().max_by(|a, b| a.t().abs().total_cmp(&b.t().abs())) {
            let meaning = clearest.meaning(page.digits);
            page.say(
                if is_alone {
                    meaning.capitalized()
                } else {
                    text!("With the other predictors held constant, {meaning}")
                } + ".",
            );
        }
        let groupings = Vec::from_iter(self.predictors().into_iter().filter(|terms| terms.len() > 1));
        page.sentences
            .extend(groupings.iter().map(|terms| self.read_grouping(terms.clone(), is_alone, page.digits)));
        // One group's weight says little about a grouping as a whole.
        let is_of_grouping = |name: &TermName| {
            groupings.iter().any(|terms| self.names[terms.start].predictor == name.predictor)
        };
        let unclear = unclear.iter().filter_map(|weight| weight.term.as_ref());
        let names = Vec::from_iter(unclear.filter(|name| !is_of_grouping(name)).map(TermName::spoken));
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
    fn read_grouping(&self, terms: Range<usize>, is_alone: bool, digits: Digits) -> Prose {
        let (TermName { predictor, contrast, .. }, test) =
            (&self.names[terms.start], self.fit.test_of(terms));
        let first = contrast.as_ref().map_or(String::new(), |[_, first]| literal(first));
        let weights = text!("Each weight of {} compares a group with {first}.", spoken(predictor));
        match is_alone {
            true => weights,
            false => text!(
                "{weights} Taken as a whole, what it adds to the other predictors is {} ({}).",
                significance(test.p(), self.sampling.level),
                f_figures(&test, digits).join(", ")
            ),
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
        let (fit, digits, test) = (&self.fit, page.digits, self.fit.test());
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
        page.grid(self.table(digits));
        page.method("Regression weights are those of ordinary least squares.");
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
            self.read_fit(page);
            if test.residual > 0.0 {
                self.read_clearest(page);
            }
        }
        cautions(self, page);
        if let FitInput::Scores(model) = &self.source {
            page.caution(super::assumptions::collinear(model, fit, digits));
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
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
