//! How a comparison of two models reads.

use super::{Comparison, Family, Method, Test};
use crate::library::cautions::raised_by;
use crate::library::latent::cfa::fit_reading::index_format;
use crate::library::prelude::*;
use crate::library::significance::at_level;
use crate::syntax::is_plain_name;

/// A scaling factor below this more than doubles the difference, which no usual departure from normality calls for.
const SMALL_SCALING: f64 = 0.5;

impl Comparison {
    /// The names that the script gave them, if it gave both one.
    pub(super) fn row_names(&self) -> [String; 2] {
        let labels = self.models.each_ref().map(|model| &model.label);
        match labels.iter().all(|label| is_plain_name(label)) {
            true => labels.map(|label| label.to_string()),
            false => ["simpler", "fuller"].map(String::from),
        }
    }

    fn is_significant(&self) -> bool {
        apa::is_significant(self.p(), self.level)
    }

    fn grid(&self, digits: Digits) -> Grid {
        let rows = self.models.each_ref().map(|model| model.row(self.cases.n()));
        let is_known = |(place, _): &(usize, _)| rows.iter().any(|row| row[*place].is_finite());
        let columns = Vec::from_iter(self.family.columns().enumerate().filter(is_known));
        let mut grid =
            Grid::labelled(["model"].into_iter().chain(columns.iter().map(|(_, heading)| heading.1)));
        for (name, row) in self.row_names().into_iter().zip(&rows) {
            let cells = columns.iter().map(|&(place, (name, _, notation))| match row[place] {
                figure if figure.is_nan() => String::new(),
                figure if ["parameters", "df"].contains(&name) => exact(figure),
                figure if notation == Notation::Coefficient => index_format(digits).in_table(figure),
                figure => digits.usual(notation).in_table(figure),
            });
            grid.row([clipped(&name, 24)].into_iter().chain(cells));
        }
        grid
    }

    fn statistic_figure(&self, digits: Digits) -> String {
        let name = match self.method {
            Method::Usual => "Δχ²",
            Method::Wald => "Wald χ²",
            Method::Scaled(_) | Method::Shifted(_) => "scaled Δχ²",
        };
        match self.test {
            Test::F(test) => format!("F({}, {}) = {}", test.df1, test.df2, digits.measure(test.f())),
            Test::ChiSquare(test) => format!("{name}({}) = {}", test.df, digits.measure(test.chi2)),
        }
    }

    /// The figures that say how large the gain is: each with its name in a sentence, its symbol and its field.
    fn sizes(&self) -> &'static [[&'static str; 3]] {
        match self.family {
            Family::Linear => &[["R²", "Δ⟨R⟩²", "r2"]],
            Family::Logistic => &[["Nagelkerke's R²", "Nagelkerke Δ⟨R⟩²", "nagelkerke"]],
            Family::Confirmatory => &[["the CFI", "ΔCFI", "cfi"], ["the RMSEA", "ΔRMSEA", "rmsea"]],
            Family::ItemResponse => &[],
        }
    }

    fn read_sizes(&self, page: &mut Page) {
        let format = index_format(page.digits);
        let moved = |[name, _, field]: &[&str; 3]| {
            let change = self.change(field);
            (!change.is_nan()).then(|| match self.figure(field).map(|figure| format.show(figure)) {
                [from, to] if from == to => format!("{name} stays at {to}"),
                [from, to] => {
                    format!("{name} {} from {from} to {to}", if change > 0.0 { "rises" } else { "falls" })
                }
            })
        };
        let moves = Vec::from_iter(self.sizes().iter().filter_map(moved));
        if !moves.is_empty() {
            page.say(format!("With {}, {}.", counted(self.added(), "more parameter"), moves.join(" and ")));
        }
    }

    fn read_criteria(&self, page: &mut Page) {
        let [simpler, fuller] = self.models.each_ref().map(|model| model.criteria(self.cases.n()));
        if simpler[0].is_nan() {
            return page.note(match self.cases.weights() {
                Some(_) => "Fits under a design have no true likelihood, and so no AIC or BIC.",
                None => "Fits to ordered items have no likelihood, and so no AIC or BIC.",
            });
        }
        page.say(match [0, 1].map(|place| if fuller[place] < simpler[place] { "fuller" } else { "simpler" }) {
            [aic, bic] if aic == bic => format!("The AIC and the BIC, which charge for each parameter, are both lower for the {aic} model, and so favour it."),
            [aic, bic] => format!("The AIC favours the {aic} model, but the BIC, which sets another price on each parameter, favours the {bic}."),
        });
    }

    fn method_sentence(&self) -> &'static str {
        match (self.method, self.test) {
            (Method::Usual, Test::F(_)) => {
                "Nested regressions were compared by the F test of the change in R²."
            }
            (Method::Usual, _) => "Nested models were compared by the likelihood-ratio test.",
            (Method::Wald, _) => {
                "Nested models were compared by Wald's test, with HC3 standard errors (MacKinnon and White, 1985)."
            }
            (Method::Scaled(_), _) => {
                "Nested models were compared by the scaled difference test of Satorra and Bentler (2001)."
            }
            (Method::Shifted(_), _) => {
                "Nested models were compared by the scaled and shifted difference test of Satorra (2000)."
            }
        }
    }

    fn is_improper(&self, digits: Digits) -> bool {
        let mut page = Page::new(digits);
        self.pass_on_cautions(&mut page);
        page.cautions.iter().any(|own| ["impossible_value", "not_converged"].contains(&own.code))
    }

    /// The test assumes what the fuller model does, so that model's cautions hold for it.
    fn pass_on_cautions(&self, page: &mut Page) {
        let raised = self.models[1].whole.0.iter().flat_map(|fit| raised_by(&**fit, page.digits));
        let own =
            |Caution { code, text }| Caution { code, text: text!("This is about the fuller model. {text}") };
        page.caution(Vec::from_iter(raised.filter(|caution| caution.code != "missing_rows").map(own)));
    }
}

impl Report for Comparison {
    fn report(&self, page: &mut Page) {
        let (digits, [simpler, fuller]) = (page.digits, &self.names);
        headline(page, [self.statistic_figure(digits), digits.p(self.p())], &self.cases);
        page.grid(self.grid(digits));
        let (fuller, level) = (fuller.clone().capitalized(), at_level(self.level));
        page.say(match self.is_significant() {
            true => text!("{fuller} fits significantly better{level} than {simpler}."),
            false => text!(
                "{fuller} doesn't fit significantly better{level} than {simpler}. That is a reason to keep the simpler one, but \
                 doesn't show that it is right."
            ),
        });
        self.read_sizes(page);
        self.read_criteria(page);
        match self.family {
            Family::ItemResponse if self.is_significant() => {
                self.remark.into_iter().for_each(|found| page.say(found))
            }
            Family::Confirmatory if self.is_significant() => {
                page.say("The better of two models may still fit badly, so judge it by its own indices too.")
            }
            _ => {}
        }
        self.remark
            .filter(|_| self.family != Family::ItemResponse)
            .into_iter()
            .for_each(|remark| page.note(remark));
        match self.method {
            Method::Usual => {}
            Method::Scaled(unscaled) if unscaled < SMALL_SCALING * self.statistic() => page.note(format!(
                "The difference is {} before it is scaled. A scaling factor as small as {} is poorly estimated, so the scaled figure may be much too large.",
                digits.measure(unscaled),
                digits.measure(unscaled / self.statistic())
            )),
            Method::Wald => page.note("The test is Wald's, with robust standard errors. The AIC and the BIC make no such allowance."),
            _ => page.note("The difference has a scaling of its own, so it isn't the gap between the two scaled chi-squares."),
        }
        page.method(self.method_sentence());
        self.pass_on_cautions(page);
    }

    fn explain(&self, page: &mut Page) {
        let digits = page.digits;
        let (statistic, operands) =
            (digits.worked(self.statistic()), |both: [f64; 2]| both.map(|x| digits.operand(x)));
        let [fewer, more] = self.models.each_ref().map(|model| model.parameters);
        page.equation(
            "df",
            [
                "parameters of the fuller − those of the simpler".into(),
                format!("{more} − {fewer}"),
                self.added().to_string(),
            ],
        );
        match (self.method, self.test) {
            (Method::Usual, Test::F(test)) => {
                let [simpler, fuller] = operands(self.figure("r2"));
                let filled =
                    format!("(({fuller} − {simpler}) / {}) / ((1 − {fuller}) / {})", test.df1, test.df2);
                page.equation(
                    "F",
                    [
                        "((R² fuller − R² simpler) / df) / ((1 − R² fuller) / (n − p − 1))".into(),
                        filled,
                        statistic,
                    ],
                );
            }
            (Method::Usual, _) if self.family == Family::Confirmatory => {
                let [simpler, fuller] = operands(self.figure("chi2"));
                page.equation(
                    "Δχ²",
                    ["χ² simpler − χ² fuller".into(), format!("{simpler} − {fuller}"), statistic],
                );
            }
            (Method::Usual, _) => {
                let [simpler, fuller] = operands(self.figure("log_likelihood"));
                page.equation(
                    "Δχ²",
                    [
                        "2 × (log-likelihood fuller − log-likelihood simpler)".into(),
                        format!("2 × ({fuller} − {simpler})"),
                        statistic,
                    ],
                );
            }
            (Method::Scaled(unscaled), _) if unscaled > 0.0 => {
                let [unscaled, factor] = operands([unscaled, unscaled / self.statistic()]);
                page.equation(
                    "scaled Δχ²",
                    [
                        "difference before scaling / its scaling factor".into(),
                        format!("{unscaled} / {factor}"),
                        statistic,
                    ],
                );
            }
            (Method::Scaled(unscaled) | Method::Shifted(unscaled), _) => {
                page.equation("Δχ² before scaling", [digits.worked(unscaled)]);
                page.equation("scaled Δχ²", [statistic]);
            }
            (Method::Wald, _) => {
                let formula = "b′·V⁻¹·b, for the added weights b and their robust covariances V";
                let times = if let Test::F(test) = self.test { test.df1 } else { 1.0 };
                page.equation("Wald χ²", [formula.into(), digits.worked(self.statistic() * times)]);
                if let Test::F(_) = self.test {
                    page.equation("F", ["Wald χ² / df".into(), statistic]);
                }
            }
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [simpler, fuller] = &self.names;
        let verb = if self.is_significant() { "fitted" } else { "did not fit" };
        let test = match self.test {
            Test::F(test) => apa::f_test(&test, digits).remove(0),
            Test::ChiSquare(_) => text!("{}", self.statistic_figure(digits)),
        };
        let sizes = self.sizes().iter().map(|&[_, symbol, field]| match self.change(field) {
            change if change.is_nan() => Prose::default(),
            change => Prose::from(symbol) + &format!(" = {}", index_format(digits).show(change)),
        });
        let figures = [test, apa::p_at(digits, self.p(), self.level)]
            .into_iter()
            .chain(sizes)
            .chain([apa::n_of(&self.cases)])
            .chain(self.is_improper(digits).then(|| "but a solution was improper".into()));
        Some(apa::sentence(
            text!("{} {verb} significantly better than {simpler}", fuller.clone().capitalized()),
            figures,
        ))
    }
}
