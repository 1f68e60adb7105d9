//! A regression in two steps: what the later predictors add to the earlier ones.

use std::ops::Range;

use super::regress::Regression;
use crate::library::prelude::*;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::one_way::FTest;

impl Regression {
    pub fn added(&self) -> Result<Range<usize>, Fault> {
        self.outline().added()
    }

    pub fn r2_change(&self) -> f64 {
        self.fit.test_of(self.earlier..self.names.len()).explained / self.fit.squares(self.names.len())
    }

    fn first_r2(&self) -> f64 {
        (self.fit.r2() - self.r2_change()).max(0.0)
    }

    /// The test of the first step's predictors, by themselves.
    fn first_test(&self) -> Option<FTest> {
        let design = self.model().ok()?.design.leaving_out(self.added().ok()?);
        let fit = design.fit().ok()?;
        Some(match self.robust {
            Some(_) => design.robust(&fit, self.link).ok()?.test_of(&fit, 0..self.earlier),
            None => fit.test(),
        })
    }

    /// It has three decimals, since a change is often small.
    fn change_format(digits: Digits) -> Format {
        digits.format(Notation::Coefficient, 0.001)
    }

    pub fn steps_table(&self, digits: Digits) -> Grid {
        let mut grid = Grid::labelled(["step", "R²", "R² change", "F change", "df", "p"]);
        let steps = [
            (self.first_r2(), self.first_r2(), self.first_test()),
            (self.fit.r2(), self.r2_change(), Some(self.test_of(self.earlier..self.names.len()))),
        ];
        for (name, (r2, change, test)) in self.outline().step_names().into_iter().zip(steps) {
            let test = test.filter(|test| test.f().is_finite()).into_iter().flat_map(|test| {
                let p = digits.usual(Notation::PValue).show(test.p());
                [digits.measure(test.f()), format!("{}, {}", test.df1, test.df2), p]
            });
            grid.row(
                [name]
                    .into_iter()
                    .chain([r2, change].map(|x| Self::change_format(digits).show(x)))
                    .chain(test),
            );
        }
        grid
    }

    pub fn read_step(&self, page: &mut Page) {
        let Ok(added) = self.added() else { return };
        let (format, p) = (Self::change_format(page.digits), self.test_of(added).p());
        let change = match [self.first_r2(), self.fit.r2()].map(|r2| format.show(r2)) {
            [from, to] if from == to => format!("leaves R² at {to}"),
            [from, to] => format!("raises R² from {from} to {to}"),
        };
        page.say(text!(
            "{} {change}, and the change is {}.",
            self.outline().adding(),
            significance(p, self.sampling.level)
        ));
        page.method("Predictors were entered in two steps, which were fitted to the same cases.");
    }

    pub fn step_sentence(&self, digits: Digits) -> Prose {
        let Some(test) =
            self.added().ok().map(|added| self.test_of(added)).filter(|test| test.f().is_finite())
        else {
            return Prose::default();
        };
        let verb = match apa::is_significant(test.p(), USUAL_LEVEL) {
            true => "significantly increased",
            false => "did not significantly increase",
        };
        let change = text!("Δ⟨R⟩² = {}", Self::change_format(digits).show(self.r2_change()));
        let claim = format!("{} {verb} the variance accounted for", self.outline().adding_in_words());
        apa::sentence(claim, [change].into_iter().chain(apa::f_test(&test, digits)))
    }

    pub fn explain_step(&self, page: &mut Page) {
        let Ok(added) = self.added() else { return };
        let test = self.test_of(added);
        let [first, second, change, f] =
            [self.first_r2(), self.fit.r2(), self.r2_change(), test.f()].map(|x| page.digits.worked(x));
        page.equation(
            "R² change",
            ["R² − R² of step 1".into(), format!("{second} − {first}"), change.clone()],
        );
        if self.robust.is_none() && test.f().is_finite() {
            let formula = "(R² change / slopes added) / ((1 − R²) / (n − p − 1))".into();
            let filled = format!("({change} / {}) / ((1 − {second}) / {})", test.df1, test.df2);
            page.equation("F change", [formula, filled, f]);
        }
    }
}
