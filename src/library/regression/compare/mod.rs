//! The test of a model against a fuller one that contains it.

mod equations;
mod latent;
mod reading;
mod refusals;

use super::logistic::Logistic;
use super::regress::Regression;
use crate::library::cautions::Whole;
use crate::library::latent::cfa::result::Cfa;
use crate::library::latent::irt::Calibration;
use crate::library::prelude::*;
use crate::stats::confirmatory::Difference;
use crate::stats::one_way::FTest;

builtins! {
    /// Whether a fuller model fits better than a simpler one that is nested in it.
    ///
    /// Give it two fits of `regress`, `logistic`, `cfa` or `irt` to the same rows, in either order. One is nested in the
    /// other if the fuller one can reproduce whatever it predicts, as when a predictor is added. The test is an F test for
    /// `regress`, and otherwise that of the likelihood ratio. For regressions with `robust=true` it is Wald's.
    ///
    /// For `cfa`, nesting is checked by the method of Bentler and Satorra (2010). The difference is scaled as in lavaan:
    /// by the method of Satorra and Bentler (2001) with `robust=true`, and by that of Satorra (2000) with `ordered=true`.
    /// To compare the means of groups, use `t_test` or `anova`.
    #[formula("F = ((R² fuller − R² simpler) / weights added) / ((1 − R² fuller) / (n − p − 1))")]
    #[formula("χ² = 2 × (log-likelihood of the fuller − log-likelihood of the simpler)")]
    #[formula("AIC = 2·k − 2 × log-likelihood, and BIC = k·ln(n) − 2 × log-likelihood, for k parameters")]
    #[search("compare models", "model comparison", "nested models", "likelihood ratio test", "lrtest", "lavTestLRT")]
    #[search("chi-square difference test", "waldtest", "aic", "bic")]
    #[related(regress, logistic, cfa, irt, invariance)]
    #[example(
        "let age = normal(80, mean=40, sd=10)",
        "let sleep = normal(80, mean=7)",
        "let mood = 0.1 * age + 2 * sleep + normal(80, sd=4)",
        "compare(regress(mood, on=age), regress(mood, on=[age, sleep]))",
    )]
    #[example(
        "let calm = normal(300)",
        "let drive = 0.4 * calm + normal(300)",
        "fn item(trait) = trait + normal(300)",
        "use [c1 = item(calm), c2 = item(calm), c3 = item(calm), d1 = item(drive), d2 = item(drive), d3 = item(drive)]",
        "let one = cfa(c1..d3)",
        "let two = cfa([calmness = c1..c3, energy = d1..d3])",
        "compare(one, two)",
    )]
    #[advice(refusals::advice)]
    #[noun("comparison of the models")]
    compare {
        /// Two linear regressions.
        fn(a: Regression, b: Regression, level: Level) -> Comparison as comparison_type {
            equations::linear([a, b], level)?
        }

        /// Two logistic regressions.
        fn(a: Logistic, b: Logistic, level: Level) -> Comparison as comparison_type {
            equations::logistic([a, b], level)?
        }

        /// Two confirmatory factor analyses.
        fn(a: Cfa, b: Cfa, level: Level, progress: RunProgress) -> Comparison as comparison_type {
            latent::confirmatory([a, b], level, &progress)?
        }

        /// Two item response models, such as the Rasch and the 2PL, or one model with and without `group=`.
        fn(a: Calibration, b: Calibration, level: Level) -> Comparison as comparison_type {
            latent::item_response([a, b], level)?
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Linear,
    Logistic,
    Confirmatory,
    ItemResponse,
}

/// A figure of each model: its name in `.models`, its heading in print, and its notation.
type Heading = (&'static str, &'static str, Notation);

impl Family {
    fn of(ty: &Type) -> Option<Self> {
        let Type::Record(record) = ty else { return None };
        [
            (<Regression as Output>::NAME, Self::Linear),
            (<Logistic as Output>::NAME, Self::Logistic),
            (<Cfa as Output>::NAME, Self::Confirmatory),
            (<Calibration as Output>::NAME, Self::ItemResponse),
        ]
        .into_iter()
        .find_map(|(name, family)| (name == record.declaration.name).then_some(family))
    }

    fn function(self) -> &'static str {
        ["regress", "logistic", "cfa", "irt"][self as usize]
    }

    /// The figures that [`Candidate::figures`] holds.
    fn headings(self) -> &'static [Heading] {
        use Notation::{Coefficient, Plain};
        const LIKELIHOOD: Heading = ("log_likelihood", "log-likelihood", Plain);
        match self {
            Self::Linear => &[("r2", "R²", Coefficient), ("adjusted_r2", "adjusted R²", Coefficient)],
            Self::Logistic => &[LIKELIHOOD, ("nagelkerke", "Nagelkerke R²", Coefficient)],
            Self::Confirmatory => &[
                ("chi2", "χ²", Plain),
                ("df", "df", Plain),
                ("cfi", "CFI", Coefficient),
                ("rmsea", "RMSEA", Coefficient),
            ],
            Self::ItemResponse => &[LIKELIHOOD],
        }
    }

    fn has(self, field: &str) -> bool {
        match field {
            "f" | "df1" | "df2" | "r2_change" => self == Self::Linear,
            "chi2" | "df" => self != Self::Linear,
            "cfi_change" | "rmsea_change" => self == Self::Confirmatory,
            _ => true,
        }
    }

    /// The columns of numbers in `.models`.
    fn columns(self) -> impl Iterator<Item = Heading> {
        let [parameters, aic, bic] = [("parameters", "parameters"), ("aic", "AIC"), ("bic", "BIC")]
            .map(|(name, heading)| (name, heading, Notation::Plain));
        [parameters].into_iter().chain(self.headings().iter().copied()).chain([aic, bic])
    }
}

/// One of the two models.
struct Candidate {
    label: Label,
    parameters: usize,
    /// NaN for ordered items.
    log_likelihood: f64,
    figures: Vec<f64>,
    whole: Whole,
}

impl Candidate {
    /// The AIC and the BIC.
    fn criteria(&self, n: usize) -> [f64; 2] {
        [2.0, libm::log(n as f64)].map(|penalty| penalty * self.parameters as f64 - 2.0 * self.log_likelihood)
    }

    /// In the order of [`Family::columns`].
    fn row(&self, n: usize) -> Vec<f64> {
        [&[self.parameters as f64], &self.figures[..], &self.criteria(n)].concat()
    }
}

#[derive(Clone, Copy)]
enum Test {
    F(FTest),
    ChiSquare(Difference),
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// The F test of least squares, or the likelihood ratio.
    Usual,
    Wald,
    /// Satorra and Bentler's (2001), with the difference before it was scaled.
    Scaled(f64),
    /// Satorra's (2000), likewise.
    Shifted(f64),
}

pub struct Comparison {
    family: Family,
    /// The simpler one comes first.
    models: [Candidate; 2],
    /// What a sentence calls each, such as `the Rasch model`.
    names: [Prose; 2],
    test: Test,
    method: Method,
    /// What holds for this way of nesting.
    remark: Option<&'static str>,
    cases: Arc<Cases>,
    level: f64,
}

result! {
    /// The test of a model against a fuller one.
    Comparison(it) as "ModelComparison" {
        /// The chi-square of the difference, with any scaling. For `regress`, see `f`.
        chi2["chisq", "chi2_change"]: Number = it.having("chi2")?.statistic(),
        /// Its degrees of freedom: the number of parameters that the fuller model adds.
        df: Count = it.having("df")?.added(),
        /// For `regress`: the F ratio of what the fuller model adds.
        f["f_change"]: Number = it.having("f")?.statistic(),
        /// For `regress`: the number of weights that it adds.
        df1: Count = it.having("df1")?.added(),
        /// For `regress`: the degrees of freedom of its errors.
        df2: Count = it.having("df2")?.cases.n() + 1 - it.models[1].parameters,
        /// The p-value of the test that the simpler model is enough.
        p["p_value", "sig", "p_change"]: PValue = it.p(),
        /// For `regress`: how much higher R² is in the fuller model.
        r2_change["delta_r2"]: Proportion = it.having("r2_change")?.change("r2").max(0.0),
        /// For `cfa`: the CFI of the fuller model minus that of the simpler.
        cfi_change["delta_cfi"]: Coefficient = it.having("cfi_change")?.index_change("cfi")?,
        /// For `cfa`: the RMSEA of the fuller model minus that of the simpler.
        rmsea_change["delta_rmsea"]: Coefficient = it.having("rmsea_change")?.index_change("rmsea")?,
        /// The number of rows used.
        n: Count = it.cases.n(),
        /// The simpler model and then the fuller, each with its number of parameters, its fit, and its AIC and BIC. Fits to
        /// ordered items have neither criterion.
        models["aic", "bic", "table"]: Table as models_type = it.table(),
    }
}

fn comparison_type(call: &CallTypes) -> Result<Type, Fault> {
    let whole = Comparison::ty(call)?;
    Ok(Family::of(call.ty("a")).map_or(Type::Unknown, |family| whole.with_fields(|name| family.has(name))))
}

fn models_type(call: &CallTypes) -> Result<Type, Fault> {
    let numbers = Family::of(call.ty("a")).into_iter().flat_map(Family::columns);
    let numbers = numbers.map(|(name, ..)| (name, Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new([("model", Content::of(Kind::Text))].into_iter().chain(numbers))))
}

/// The one with fewer parameters first.
fn simpler_first<T>(mut both: [T; 2], parameters: impl Fn(&T) -> usize) -> [T; 2] {
    both.sort_by_key(parameters);
    both
}

impl Comparison {
    fn having(&self, field: &str) -> Result<&Self, Fault> {
        let lacking = || {
            Fault::undefined(format!(
                "A comparison of fits of `{}` has no `{field}`.",
                self.family.function()
            ))
        };
        self.family.has(field).then_some(self).ok_or_else(lacking)
    }

    fn statistic(&self) -> f64 {
        match self.test {
            Test::F(test) => test.f(),
            Test::ChiSquare(test) => test.chi2,
        }
    }

    fn p(&self) -> f64 {
        match self.test {
            Test::F(test) => test.p(),
            Test::ChiSquare(test) => test.p(),
        }
    }

    fn added(&self) -> usize {
        self.models[1].parameters - self.models[0].parameters
    }

    /// Of each model, or NaN if this family has no such figure.
    fn figure(&self, name: &str) -> [f64; 2] {
        let place = self.family.headings().iter().position(|heading| heading.0 == name);
        self.models.each_ref().map(|model| place.map_or(f64::NAN, |place| model.figures[place]))
    }

    fn change(&self, name: &str) -> f64 {
        let [simpler, fuller] = self.figure(name);
        fuller - simpler
    }

    fn index_change(&self, name: &str) -> Result<f64, Fault> {
        let cause = match self.change(name) {
            change if !change.is_nan() => return Ok(change),
            _ if self.figure("df")[1] == 0.0 => "the fuller model has no degrees of freedom",
            _ => "one model's scaled test can't be worked out",
        };
        Err(Fault::undefined(format!(
            "The change in the {} is undefined, because {cause}.",
            name.to_uppercase()
        )))
    }

    fn table(&self) -> Table {
        let rows = self.models.each_ref().map(|model| model.row(self.cases.n()));
        let numbers = self.family.columns().enumerate().map(|(place, (name, _, notation))| {
            let cells = rows.iter().map(|row| Number::cell(row[place]));
            NamedColumn::new(name, Cells::collect(Kind::Number, cells)).notation(notation)
        });
        let names = Cells::collect(Kind::Text, self.row_names().map(|name| Cell::Text(name.into())));
        Table::new([NamedColumn::new("model", names)].into_iter().chain(numbers).collect())
    }
}
