//! How a prediction reads, and how it is worked by hand.

use super::cautions::cautions;
use super::people::People;
use super::predict::Prediction;
use super::regress::{FitInput, Regression};
use crate::library::cautions::missing_rows;
use crate::library::prelude::*;
use crate::stats::model::Term;

use crate::value::show::condition;

const ALL_PEOPLE: usize = 20;
const SOME_PEOPLE: usize = 10;
const MOST_PREDICTORS: usize = 4;

impl People {
    /// One person's values: `math = 70 and school = West`.
    pub fn given(&self, regression: &Regression, digits: Digits) -> String {
        let names = regression.variable_names().into_iter().enumerate();
        some_of(
            names.map(|(place, name)| format!("{name} = {}", self.value_of(place, 0, digits))),
            MOST_PREDICTORS,
        )
    }

    fn value_of(&self, predictor: usize, case: usize, digits: Digits) -> String {
        match self.values[predictor].get(case) {
            Cell::Number(number) => digits.given(number),
            other => bare(&other),
        }
    }

    /// `row 3`, or `this person`.
    pub fn name(&self, case: usize) -> String {
        if self.is_one { "this person".into() } else { format!("row {}", self.cases.row_number(case)) }
    }

    /// The right side of the equation, with the first person's values.
    pub fn first_filled_in(&self, Regression { fit, .. }: &Regression, digits: Digits) -> String {
        let product = |(term, &slope): (&Term, &f64)| {
            format!(" + {} × {}", digits.operand(slope), digits.operand(term.value(0)))
        };
        digits.worked(fit.intercept().0)
            + &self.terms.iter().zip(fit.slopes()).map(product).collect::<String>()
    }

    /// A table of `what` is predicted for several people. `figures` gives it for one, with the ends of its interval.
    pub fn list(
        &self,
        regression: &Regression,
        what: &str,
        level: &str,
        figures: &dyn Fn(usize) -> [String; 3],
        page: &mut Page,
    ) {
        let (digits, cases) = (page.digits, &self.cases);
        let skipped = match cases.left_out() {
            0 => String::new(),
            rows => format!(" (none for {})", counted(rows, "incomplete row")),
        };
        page.figures(texts![
            format!("{what} for {}{skipped}", counted(cases.n(), "person")),
            condition(cases.rows()),
        ]);
        let mut names = regression.variable_names();
        names.truncate(if names.len() > MOST_PREDICTORS { 0 } else { MOST_PREDICTORS });
        let ends = ["low", "high"].map(|end| format!("{level} {end}"));
        let mut grid = Grid::labelled(["row"].into_iter().chain(names.iter().map(|name| &***name)).chain([
            "predicted",
            &ends[0],
            &ends[1],
        ]));
        let shown = if cases.n() <= ALL_PEOPLE { cases.n() } else { SOME_PEOPLE };
        for case in 0..shown {
            let given = (0..names.len()).map(|place| self.value_of(place, case, digits));
            let row = [cases.row_number(case).to_string()].into_iter().chain(given);
            grid.row(row.chain(figures(case)));
        }
        if shown < cases.n() {
            grid.row([format!("{} more", count(cases.n() - shown))]);
        }
        page.grid(grid);
    }
}

/// One of an equation's own cautions, worded so that its rows aren't taken for those that are predicted.
pub fn inherited(caution: Caution) -> Caution {
    Caution { text: text!("This concerns the data behind the equation. {}", caution.text), ..caution }
}

impl Prediction {
    pub fn format(&self, digits: Digits) -> Format {
        digits.scaled(self.regression.fit.moments(self.people.terms.len()).sd(Divisor::NMinusOne))
    }

    /// The prediction for each case, and the ends of its interval.
    pub fn figures(&self) -> impl Fn(usize) -> [f64; 3] {
        let (critical, se) = (self.critical(), self.se());
        move |case| {
            [0.0, -critical, critical]
                .map(|reach| self.values[case] + if reach == 0.0 { 0.0 } else { reach * se(case) })
        }
    }

    fn report_one(&self, level: &str, page: &mut Page) {
        let (digits, y, see) = (page.digits, &self.regression.outcome, self.regression.fit.see());
        let [value, low, high] = self.figures()(0).map(|x| self.format(digits).show(x));
        let interval =
            if see > 0.0 { format!("{level} prediction interval {low} to {high}") } else { String::new() };
        page.figures([format!("predicted {y} = {value}"), interval]);
        let y = spoken(y);
        let given = self.people.given(&self.regression, digits);
        page.say(match see > 0.0 {
            true => text!(
                "With {given}, the best guess for {y} is {value}, but one such person's own value may lie \
                 anywhere from {low} to {high}, with {level} confidence."
            ),
            false => text!("With {given}, the equation gives {value} for {y}."),
        });
    }

    fn report_several(&self, level: &str, page: &mut Page) {
        let (digits, y) = (page.digits, &self.regression.outcome);
        let (figures, format) = (self.figures(), self.format(digits));
        let row = |case: usize| figures(case).map(|x| format.show(x));
        self.people.list(&self.regression, &format!("predicted {y}"), level, &row, page);
        if self.regression.fit.see() > 0.0 {
            let name = spoken(y);
            page.say(text!(
                "Each interval holds that person's own value of {name} with {level} confidence. Predictions \
                 typically miss by {} (the standard error of estimate).",
                format.show(self.regression.fit.see())
            ));
        }
    }

    /// How much nearer to the mean a prediction is than what it was made from.
    fn regression_to_the_mean(&self, digits: Digits) -> Prose {
        let (fit, y) = (&self.regression.fit, spoken(&self.regression.outcome));
        let (r, format) = (fit.r2().sqrt(), self.format(digits));
        let outcome = fit.moments(self.people.terms.len());
        let mean = format.show(outcome.mean);
        if r == 0.0 {
            return text!(
                "The equation tells nothing about {y}, so everyone is predicted to be at its mean, {mean}."
            );
        }
        let standing =
            |z: f64| format!("{} SDs {}", digits.measure(z.abs()), if z < 0.0 { "below" } else { "above" });
        let z = (self.values[0] - outcome.mean) / outcome.sd(self.divisor());
        match &self.people.terms[..] {
            [Term::Numbers(_)] if self.people.is_one && z.abs() < 1e-9 => {
                text!(
                    "A person at the mean of {} is predicted to be at the mean of {y}.",
                    self.regression.names[0].spoken()
                )
            }
            [Term::Numbers(_)] if self.people.is_one => text!(
                "This person is {} the mean of {}, and is predicted to be {} the mean of {y} ({mean}): \
                 with r = {}, a prediction regresses {} of the way to the mean.",
                standing(z / fit.beta(0)),
                self.regression.names[0].spoken(),
                standing(z),
                digits.coefficient(fit.beta(0)),
                as_percent(1.0 - digits.coefficients().as_printed(r), digits),
            ),
            _ => text!(
                "Predictions regress toward the mean of {y} ({mean}): in the group that the equation was \
                 fitted to, they spread only {} as widely as the actual values.",
                as_percent(r, digits)
            ),
        }
    }

    fn divisor(&self) -> Divisor {
        if let FitInput::Figures(_, divisor) = self.regression.source { divisor } else { Divisor::NMinusOne }
    }

    fn inherited(&self, digits: Digits) -> impl Iterator<Item = Caution> {
        let mut own = Page::new(digits);
        own.caution(self.regression.sampling.cases.as_ref().and_then(|cases| missing_rows(cases, digits)));
        cautions(&self.regression, &mut own);
        own.cautions.into_iter().map(inherited)
    }
}

impl Report for Prediction {
    fn report(&self, page: &mut Page) {
        let (level, test) = (level_percent(self.level), self.regression.fit.test());
        if self.people.is_one {
            self.report_one(&level, page)
        } else {
            self.report_several(&level, page)
        }
        page.say(match test.residual {
            _ if test.df2 < 1.0 => "It was fitted to only as many cases as it has weights, so nothing \
                 shows how far off it may be."
                .into(),
            0.0 => "It fits every case of its data without error, so nothing regresses to the mean.".into(),
            _ => self.regression_to_the_mean(page.digits),
        });
        self.people.extrapolation(&self.regression, page);
        self.below_zero(page);
        page.caution(self.inherited(page.digits));
    }

    fn explain(&self, page: &mut Page) {
        let (fit, digits, terms) = (&self.regression.fit, page.digits, &self.people.terms);
        let filled = self.people.first_filled_in(&self.regression, digits);
        let formula = if terms.len() == 1 { "a + b·X" } else { "a + Σb·X" };
        let name = if self.people.is_one {
            "Y′".into()
        } else {
            format!("Y′ in row {}", self.people.cases.row_number(0))
        };
        let [value, low, high] = self.figures()(0).map(|x| digits.worked(x));
        page.equation(name, [formula.into(), filled, value.clone()]);
        if fit.test().df2 < 1.0 {
            return;
        }
        let [see, leverage, se, critical] =
            [fit.see(), self.leverages()[0], self.se()(0), self.critical()].map(|x| digits.worked(x));
        let mut steps = match &terms[..] {
            [x] => vec![
                "SEE × √(1 + 1/n + (X − Mx)² / Σx²)".into(),
                format!(
                    "{see} × √(1 + 1/{} + ({} − {})² / {})",
                    fit.n,
                    digits.worked(x.value(0)),
                    digits.operand(fit.means[0]),
                    digits.worked(fit.squares(0))
                ),
            ],
            _ => vec!["SEE × √(1 + leverage)".into()],
        };
        steps.extend([format!("{see} × √(1 + {leverage})"), se.clone()]);
        page.equation("SE", steps);
        let steps = [
            format!("Y′ ± t({}) × SE", fit.test().df2),
            format!("{value} ± {critical} × {se}"),
            format!("{low} to {high}"),
        ];
        page.equation(format!("{} interval", level_percent(self.level)), steps);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.sentence(digits)
    }
}
