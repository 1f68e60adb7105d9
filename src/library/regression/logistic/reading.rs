//! How a logistic regression reads, in probabilities, and how it is worked by hand.

use std::ops::Range;

use super::prediction::percent;
use super::{Logistic, Test};
use crate::library::prelude::*;
use crate::library::regression::assumptions::collinear;
use crate::library::regression::predictors::TermName;
use crate::library::regression::reading::LONGEST_EQUATION;
use crate::library::regression::simple_slopes::{Moderation, Setting};
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::least_squares::Link;
use crate::stats::logistic::{LogisticFit, chance};

impl Logistic {
    fn test_name(&self) -> &'static str {
        if self.regression.robust.is_some() { "Wald χ²" } else { "χ²" }
    }

    fn figures(&self, test: Test, digits: Digits) -> Vec<String> {
        vec![format!("{}({}) = {}", self.test_name(), test.df, digits.measure(test.chi2)), digits.p(test.p())]
    }

    fn apa_figures(&self, test: Test, digits: Digits) -> Vec<Prose> {
        let name = if self.regression.robust.is_some() { self.test_name() } else { "likelihood-ratio χ²" };
        let size = apa::size(&self.model().y.cases);
        vec![text!("{name}({}, {size}) = {}", test.df, digits.measure(test.chi2)), apa::p(digits, test.p())]
    }

    fn table(&self, digits: Digits) -> Grid {
        let regression = &self.regression;
        let mut grid = Grid::labelled([String::new()].into_iter().chain(regression.weight_headers()));
        for term in regression.terms() {
            let mut cells = regression.weight(term).cells(digits);
            // The intercept gives odds, and not a ratio of them.
            cells.truncate(if term.is_some() { cells.len() } else { 4 });
            grid.row([regression.outline().row_name(term)].into_iter().chain(cells));
        }
        grid
    }

    fn steps_table(&self, first: &LogisticFit, added: Test, digits: Digits) -> Grid {
        let (regression, change) = (&self.regression, format!("{} change", self.test_name()));
        let robust = |_| {
            let robust = self
                .design()
                .leaving_out(regression.added().ok()?)
                .robust(&first.equation, Link::Logit)
                .ok()?;
            Some(robust.wald(&first.equation, 0..regression.earlier))
        };
        let chi2 = regression.robust.as_ref().map_or(Some(first.chi2()), robust).unwrap_or(f64::NAN);
        let mut grid = Grid::labelled(["step", "Nagelkerke R²", &change, "df", "p"]);
        let steps = [(first, Test { chi2, df: regression.earlier }), (&self.fit, added)];
        for (name, (fit, test)) in regression.outline().step_names().into_iter().zip(steps) {
            let p = digits.usual(Notation::PValue).show(test.p());
            grid.row([
                name,
                digits.coefficient(fit.nagelkerke()),
                digits.measure(test.chi2),
                test.df.to_string(),
                p,
            ]);
        }
        grid
    }

    /// The predicted probability of `y` at two settings of a predictor: `is 4% where test is 43.2, and 45% where it is 62.1`.
    fn contrast(
        &self,
        terms: &Range<usize>,
        ends: [&Setting; 2],
        fixed: &[(&Range<usize>, &[f64])],
        digits: Digits,
    ) -> Prose {
        let [from, to] = ends.map(|end| {
            let point = self.regression.point(&[fixed, &[(terms, &end.values[..])]].concat());
            percent(chance(self.fit.equation.at(&point).0), digits)
        });
        let x = self.regression.names[terms.start].whole();
        text!("is {from} where {x} is {}, and {to} where it is {}", ends[0], ends[1])
    }

    /// What a term says of the cases, in odds and then in probabilities. It begins in lower case, and lacks its last stop.
    fn meaning(&self, term: usize, digits: Digits) -> Prose {
        let (regression, y) = (&self.regression, spoken(&self.regression.outcome));
        let TermName { predictor, contrast, .. } = &regression.names[term];
        let terms =
            regression.predictors().into_iter().find(|terms| terms.contains(&term)).unwrap_or(term..term + 1);
        let settings = self.model().settings(terms.clone(), digits);
        let last = if contrast.is_some() { term - terms.start + 1 } else { settings.len() - 1 };
        let ([ratio, ..], x) = (regression.weight(Some(term)).shown_odds_ratio(digits), spoken(predictor));
        let odds = match self.model().has_two_groups(term) {
            true => text!(
                "the odds of {y} where {x} is {} are {ratio} times those where it is {}",
                settings[last].name,
                settings[0].name
            ),
            false => text!("the odds of {y} are {ratio} times as high for cases one unit higher in {x}"),
        };
        let subject = match regression.variables().len() {
            1 => "The predicted probability",
            _ => "With the others at their means, the predicted probability",
        };
        text!("{odds}. {subject} {}", self.contrast(&terms, [&settings[0], &settings[last]], &[], digits))
    }

    /// An interaction in probabilities, at the two settings of its moderator whose slopes differ most.
    fn read_probabilities(&self, moderation: &Moderation, page: &mut Page) {
        let Moderation { focal, moderator, .. } = moderation;
        let own = self.model().settings(focal.clone(), page.digits);
        let own = Vec::from_iter(own.into_iter().map(|setting| Setting { reason: None, ..setting }));
        let others = if self.regression.variables().len() > 2 {
            " and the other predictors are at their means"
        } else {
            ""
        };
        for (place, (_, setting)) in moderation.extremes().into_iter().flatten().enumerate() {
            let fixed = [(moderator, &setting.values[..])];
            page.say(text!(
                "If {} is {}{}, the predicted probability {}.",
                self.regression.names[moderator.start].whole(),
                setting.name,
                if place == 0 { others } else { "" },
                self.contrast(focal, [&own[0], &own[own.len() - 1]], &fixed, page.digits)
            ));
        }
    }

    fn read_fit(&self, page: &mut Page) {
        let (regression, n, events) = (&self.regression, self.fit.equation.n, self.fit.events);
        let subject = match &regression.variable_names()[..] {
            _ if regression.earlier > 0 => "The test of the whole model, with both steps together,".into(),
            _ if !regression.interactions().is_empty() => "The test of the whole model".into(),
            [only] => text!("The relation with {}", spoken(*only)),
            several => text!("The test of the {} predictors together", several.len()),
        };
        page.say(text!("{subject} is {}.", significance(self.test().p(), regression.sampling.level)));
        page.say(format!(
            "If a probability of 50% or more counts as yes, the equation is right for {} of the {} cases. Always guessing \
             {} would be right for {}.",
            count(self.fit.correct(self.design())),
            count(n),
            if 2 * events > n { "yes" } else { "no" },
            count(events.max(n - events)),
        ));
    }

    pub(super) fn outcome_in_equation(&self) -> String {
        let y = &self.regression.outcome;
        if y.contains(' ') { format!("({y})") } else { y.to_string() }
    }

    /// Where a single weight is tested both ways, the two tests may fall on either side of the level.
    fn read_disagreement(&self, page: &mut Page) {
        let (regression, last) = (&self.regression, self.regression.names.len() - 1);
        let is_tested_twice = |terms: &Range<usize>| {
            let is_product = regression.names[terms.start].factors.is_some();
            terms.len() == 1 && (is_product || terms.start == last && regression.earlier == last)
        };
        let disagrees = |terms: Range<usize>| {
            let by_wald = regression.weight(Some(terms.start)).is_significant();
            by_wald != apa::is_significant(self.test_of(terms).p(), regression.sampling.level)
        };
        if regression.predictors().into_iter().filter(is_tested_twice).any(disagrees) {
            page.note(
                "The χ² test and the z test of the same weight disagree here, so the evidence is borderline. The χ² test, \
                 which compares likelihoods, is usually the more accurate.",
            );
        }
    }
}

impl Report for Logistic {
    fn report(&self, page: &mut Page) {
        let (regression, digits, level) = (&self.regression, page.digits, self.regression.sampling.level);
        if regression.names.len() <= LONGEST_EQUATION {
            page.figures([format!(
                "log odds of {} = {}",
                self.outcome_in_equation(),
                regression.right_side(digits)
            )]);
        }
        let mut figures = vec![format!("Nagelkerke R² = {}", digits.coefficient(self.fit.nagelkerke()))];
        figures.extend(self.figures(self.test(), digits));
        figures.push(format!("{} with the outcome", count(self.fit.events)));
        headline_on(page, figures, &regression.sampling);
        let step =
            self.first_step().map(|first| (first, self.test_of(regression.earlier..regression.names.len())));
        step.iter().for_each(|(first, added)| page.grid(self.steps_table(first, *added, digits)));
        page.titled_grid("Weights", self.table(digits));
        page.method(format!(
            "Logistic regressions were fitted by maximum likelihood. Odds ratios have {} Wald intervals, and the pseudo-R² is \
             that of Nagelkerke (1991).",
            level_percent(level)
        ));
        regression.robust_method(page);
        let tested = |terms: Range<usize>| {
            let test = self.test_of(terms);
            (test.p(), self.figures(test, digits))
        };
        regression.read_interactions(&tested, &|it, page| self.read_probabilities(it, page), page);
        if let Some((_, added)) = step {
            page.say(text!(
                "{} improves the fit by an amount that is {}.",
                regression.outline().adding(),
                significance(added.p(), level)
            ));
        }
        match regression.names.len() {
            1 => page.say(self.meaning(0, digits).capitalized() + "."),
            _ => regression.outline().read_weights(
                &|term| regression.weight(Some(term)),
                &|term| self.meaning(term, digits),
                &tested,
                page,
            ),
        }
        self.read_fit(page);
        self.read_disagreement(page);
        self.model().note_codes(page);
        page.caution(self.cautions(digits));
        page.caution(collinear(self.model(), &regression.fit, Link::Logit, digits));
    }

    fn explain(&self, page: &mut Page) {
        let (regression, fit, digits) = (&self.regression, &self.fit, page.digits);
        for (name, &slope) in regression.names.iter().zip(fit.equation.slopes()).take(LONGEST_EQUATION) {
            let steps =
                ["e^b".into(), format!("e^{}", digits.operand(slope)), digits.worked(libm::exp(slope))];
            page.equation(format!("odds ratio of {name}"), steps);
        }
        let (null, n) = (fit.null_log_likelihood(), fit.equation.n);
        let [chi2, cox_snell, nagelkerke] =
            [fit.chi2(), fit.cox_snell(), fit.nagelkerke()].map(|x| digits.worked(x));
        let filled = format!("2 × ({} − {})", digits.worked(fit.log_likelihood), digits.operand(null));
        page.equation(
            "likelihood-ratio χ²",
            ["2 × (LL − LL without predictors)".into(), filled, chi2.clone()],
        );
        page.equation(
            "Cox-Snell R²",
            ["1 − e^(−χ² / n)".into(), format!("1 − e^(−{chi2} / {n})"), cox_snell.clone()],
        );
        let formula = "Cox-Snell R² / (1 − e^(2 × LL without predictors / n))".into();
        let filled = format!("{cox_snell} / (1 − e^(2 × {} / {n}))", digits.operand(null));
        page.equation("Nagelkerke R²", [formula, filled, nagelkerke]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (regression, test) = (&self.regression, self.test());
        let verb = |p: f64, [did, not]: [&'static str; 2]| {
            if apa::is_significant(p, USUAL_LEVEL) { did } else { not }
        };
        let claim = format!(
            "{} {} {}{}",
            regression.outline().subject("logistic"),
            verb(test.p(), ["significantly predicted", "did not significantly predict"]),
            regression.outcome.noun(),
            apa::chosen(self.model().y.cases.rows())
                .map_or(String::new(), |chosen| format!(" among {chosen}")),
        );
        let r2 = text!("Nagelkerke ⟨R⟩² = {}", digits.coefficient(self.fit.nagelkerke()));
        let whole = apa::sentence(claim, self.apa_figures(test, digits).into_iter().chain([r2]));
        let step = regression.added().ok().map(|added| {
            let test = self.test_of(added);
            let verb = verb(test.p(), ["significantly improved", "did not significantly improve"]);
            apa::sentence(
                format!("{} {verb} the fit", regression.outline().adding_in_words()),
                self.apa_figures(test, digits),
            )
        });
        let tested = |terms: Range<usize>| {
            let test = self.test_of(terms);
            (test.p(), self.apa_figures(test, digits))
        };
        let weights =
            regression.outline().weights_sentence(&|term| regression.weight(Some(term)).figures(digits));
        let interactions = regression.interaction_sentences(&tested, digits);
        Some(caption([whole, step.unwrap_or_default(), interactions, weights, regression.robust_sentence()]))
    }
}
