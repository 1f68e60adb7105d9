//! The intraclass correlation.

use super::agreement::{Counted, few_rated, one_rater, rated_cases};
use crate::library::prelude::*;
use crate::stats::generalized_interval::generalized_interval;
use crate::stats::intraclass::{Design, Model, TwoWay};
use crate::stats::slices::is_constant;

/// With fewer raters, the F interval of absolute agreement allows too little for how raters differ in level.
const MANY_RATERS: usize = 10;

choice! {
    pub enum IccMethod { F = "f", Generalized = "generalized" }
}

builtins! {
    /// The intraclass correlation: the share of the variance in ratings that lies between the cases rated.
    ///
    /// Use it when two or more raters give numeric scores to the same cases. Three questions choose the form,
    /// and `.forms` lists all six of Shrout and Fleiss (1979). Incomplete rows are left out. But with
    /// `same_raters=false`, if most rows are incomplete, every case with two ratings counts (Donner, 1986).
    ///
    /// The intervals come from the F distribution, as in R and SPSS. That of absolute agreement can be too narrow if a few
    /// raters stand for raters in general. So with fewer than 10 raters, the generalized interval of Tian and
    /// Cappelleri (2004) is shown too, and the reading and the APA sentence use it. The standard error comes from the
    /// mean squares by the delta method, which for ICC(1,1) is the formula of Swiger et al. (1964).
    #[formula("ICC(2,1) = (MS_cases − MS_error) / (MS_cases + (k − 1)·MS_error + k·(MS_raters − MS_error) / n)")]
    #[formula("ICC(3,1) = (MS_cases − MS_error) / (MS_cases + (k − 1)·MS_error)")]
    #[search("intraclass correlation", "intraclass", "intraclass_corr", "inter-rater reliability")]
    #[search("shrout fleiss", "absolute agreement", "raters", "judges")]
    #[related(kappa, retest, alpha, limits_of_agreement, g_study)]
    #[example(
        "let rater1 = [4, 7, 5, 9, 2, 6, 8, 3, 5, 7]",
        "let rater2 = [5, 7, 4, 8, 3, 7, 9, 3, 6, 6]",
        "let rater3 = [4, 6, 5, 9, 1, 5, 8, 4, 4, 8]",
        "icc([rater1, rater2, rater3])",
        "icc([rater1, rater2, rater3]).forms",
    )]
    #[noun("intraclass correlation")]
    icc {
        fn(
            /// One column for each rater and one row for each case, such as `[rater1, rater2, rater3]`.
            ratings: WithMissing<Items>,
            /// Must the raters give the same scores? With `false`, a rater who is always higher by the same
            /// amount counts as consistent.
            agreement: Bool = true,
            /// Will you use the mean of all the raters, and not one rater's score?
            average: Bool = false,
            /// Did the same raters rate every case?
            same_raters: Bool = true,
            /// Which interval `.low`, `.high` and `ci` give. `"generalized"` is only for absolute agreement of the same
            /// raters.
            method: IccMethod = "f",
            level: Level,
            rules: IccRules,
        ) -> WithLeftOut<Icc> as icc_type {
            let model = model(agreement, same_raters).ok_or_else(|| no_such_form(Code::Undefined))?;
            check_method(method == IccMethod::Generalized, model, Code::Undefined)?;
            let counted = if model == Model::OneWay { Counted::UnlessRotating } else { Counted::Complete };
            let ratings = rated_cases("icc", ratings, counted)?;
            let left_out = ratings.cases.left_out();
            (Icc::new(ratings, Design { model, average }, method, level, rules)?, left_out)
        }
    }
}

fn model(agreement: bool, same_raters: bool) -> Option<Model> {
    match (agreement, same_raters) {
        (true, true) => Some(Model::Agreement),
        (false, true) => Some(Model::Consistency),
        (true, false) => Some(Model::OneWay),
        (false, false) => None,
    }
}

fn no_such_form(code: Code) -> Fault {
    let message =
        "`agreement=false` sets each rater's level aside, which needs the same raters for every case.";
    Fault::new(code, message).help("With `same_raters=false`, leave out `agreement`.")
}

fn check_method(is_generalized: bool, model: Model, code: Code) -> Result<(), Fault> {
    let message = "The generalized interval is only for the absolute agreement of the same raters.";
    match is_generalized && model != Model::Agreement {
        true => Err(Fault::new(code, message).help("Leave out `method`.")),
        false => Ok(()),
    }
}

fn icc_type(call: &CallTypes) -> Result<Type, Fault> {
    let is_false = |name| call.cell(name).and_then(Cell::truth) == Some(false);
    let model = model(!is_false("agreement"), !is_false("same_raters"));
    let model = model.ok_or_else(|| no_such_form(Code::WrongArguments))?;
    check_method(
        call.cell("method").and_then(Cell::text) == Some("generalized"),
        model,
        Code::WrongArguments,
    )?;
    match call.argument("ratings").map(|ratings| (&ratings.ty, &ratings.label)) {
        Some((Type::Table(table, _), label)) if table.columns.len() < 2 && !table.open => {
            Err(one_rater(Code::WrongArguments, "icc", label))
        }
        _ => Icc::ty(call),
    }
}

pub struct Icc {
    pub ratings: Items,
    pub table: TwoWay,
    pub design: Design,
    pub rules: &'static Rule,
    pub method: IccMethod,
    /// At the level of `sampling`.
    generalized: OnceLock<(f64, f64)>,
    sampling: Sampling,
}

rows! {
    struct FormRow { form: Text, raters: Text, unit: Text, icc: Coefficient, low: Coefficient, high: Coefficient }
}

rows! {
    struct RaterMean { rater: Text, mean: Number }
}

result! {
    /// An intraclass correlation.
    #[pictured]
    Icc(it) as "IntraclassCorrelation": Estimate {
        /// The one-sided p-value of the F test that the population's ICC is 0, against its being higher.
        p["p_value", "sig"]: PValue = it.sampling.error("p-value", it.table.cases.against(it.table.error(it.design.model)).p())?,
        /// The number of raters.
        k["raters"]: Count = it.table.k(),
        /// The standard error of measurement of the score, in the units of the ratings.
        sem: Number = it.table.sem(it.design),
        /// All six forms, each with its F interval. Raters who rotate have only the two one-way forms.
        forms["results", "types"]: TableOf<FormRow> = it.forms(),
        /// Each rater's mean.
        means: TableOf<RaterMean> = it.means(),
    }
}

/// Shrout and Fleiss's name for a form.
fn form_name(Design { model, average }: Design) -> String {
    format!("ICC({},{})", model as usize + 1, if average { "k" } else { "1" })
}

impl Icc {
    fn new(
        ratings: Items,
        design: Design,
        method: IccMethod,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        let Items { label, columns, cases, .. } = &ratings;
        if cases.n() < 2 {
            return Err(Fault::undefined(format!(
                "An ICC needs at least two cases to tell apart, but `{label}` has only 1 that can be used."
            )));
        }
        let numbers: Vec<_> = columns.iter().map(Cells::numbers).collect();
        let slices: Vec<&[f64]> = numbers.iter().map(|column| &column[..]).collect();
        let has_gaps = columns.iter().any(|column| column.missing_count() > 0);
        let table = if has_gaps { TwoWay::with_gaps(&slices) } else { TwoWay::of(&slices) };
        if table.icc(design).is_finite() && table.total().is_normal() && table.pooled_sd() > 0.0 {
            let (sampling, generalized) = (Sampling::of(cases, level), OnceLock::new());
            return Ok(Self { sampling, ratings, table, design, rules, method, generalized });
        }
        Err(Fault::undefined(if has_gaps && table.total() == 0.0 {
            format!("Every rating in `{label}` is the same, so nothing tells the cases apart.")
        } else if !has_gaps && numbers.iter().all(|column| is_constant(column)) {
            format!(
                "Each rater in `{label}` gives every case the same rating, so nothing tells the cases apart."
            )
        } else if table.total().is_normal() {
            format!(
                "The cases' mean ratings in `{label}` differ too little for {} to be defined.",
                form_name(design)
            )
        } else {
            format!("The values of `{label}` are too large or too small to be squared.")
        }))
    }

    pub fn generalized(&self, level: f64) -> (f64, f64) {
        let interval = || generalized_interval(&self.table, self.design.average, level);
        if level == self.sampling.level { *self.generalized.get_or_init(interval) } else { interval() }
    }

    /// Whether the F interval was asked for, but is too narrow to read from.
    pub fn needs_generalized(&self) -> bool {
        self.method == IccMethod::F && self.design.model == Model::Agreement && self.table.k() < MANY_RATERS
    }

    fn forms(&self) -> Vec<FormRow> {
        let models = [
            (Model::OneWay, "different raters"),
            (Model::Agreement, "same, agreement"),
            (Model::Consistency, "same, consistency"),
        ];
        let of_unit = |(average, unit): (bool, &str)| {
            models.map(|(model, raters)| {
                let design = Design { model, average };
                let (icc, (low, high)) =
                    (self.table.icc(design), self.table.interval(design, self.sampling.level));
                FormRow { form: form_name(design), raters: raters.into(), unit: unit.into(), icc, low, high }
            })
        };
        let known = if self.table.has_gaps() { 1 } else { models.len() };
        [(false, "single"), (true, "average")]
            .into_iter()
            .flat_map(|unit| of_unit(unit).into_iter().take(known))
            .collect()
    }

    fn means(&self) -> Vec<RaterMean> {
        let row = |(rater, &mean): (&Arc<str>, &f64)| RaterMean { rater: rater.to_string(), mean };
        self.ratings.names.iter().zip(&self.table.rater_means).map(row).collect()
    }
}

impl Estimator for Icc {
    fn about(&self) -> About {
        let method = match self.method {
            IccMethod::Generalized => "the generalized method of Tian and Cappelleri (2004)",
            _ if self.needs_generalized() => {
                "the F distribution (Shrout and Fleiss, 1979). With so few raters it can be too narrow if they stand for \
                 raters in general⟦, and `method=\"generalized\"` allows for that⟧"
            }
            _ if self.table.has_gaps() => "the F distribution (Donner, 1986)",
            _ => "the F distribution (Shrout and Fleiss, 1979)",
        };
        About::coefficient(form_name(self.design), method, (f64::NEG_INFINITY, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.table.icc(self.design)
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        self.table.se(self.design)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match self.method {
            IccMethod::F => self.table.interval(self.design, level),
            IccMethod::Generalized => self.generalized(level),
        }
    }

    fn method_name(&self) -> &'static str {
        if self.method == IccMethod::F { "F" } else { "Tian and Cappelleri" }
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(few_rated(self.table.n));
        if let Some(stray) = self.stray_column(page.digits) {
            return page.caution([stray]);
        }
        page.caution(self.influential_case(page.digits).or_else(|| self.skewed(page.digits)));
        page.caution(self.mean_shift(page.digits));
    }
}
