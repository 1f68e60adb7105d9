//! The intraclass correlation.

use super::agreement::{few_rated, one_rater};
use crate::data::Cells;
use crate::library::prelude::*;
use crate::stats::intraclass::{Design, Model, TwoWay};
use crate::stats::slices::is_constant;

builtins! {
    /// The intraclass correlation: the share of the variance in ratings that lies between the cases rated.
    ///
    /// Use it when two or more raters give numeric scores to the same cases. Three questions choose the form,
    /// and `.forms` lists all six of Shrout and Fleiss (1979), whose intervals from the F distribution it uses.
    /// Its standard error comes from the mean squares by the delta method, which for ICC(1,1) is the formula of
    /// Swiger and others (1964). The interval for absolute agreement is too narrow when a few raters who differ
    /// much in level stand for raters in general.
    #[formula("ICC(2,1) = (MS_cases − MS_error) / (MS_cases + (k − 1)·MS_error + k·(MS_raters − MS_error) / n)")]
    #[formula("ICC(3,1) = (MS_cases − MS_error) / (MS_cases + (k − 1)·MS_error)")]
    #[search("intraclass correlation", "intraclass", "intraclass_corr", "inter-rater reliability")]
    #[search("shrout fleiss", "absolute agreement", "raters", "judges")]
    #[related(kappa, retest, alpha)]
    #[example(
        "let rater1 = [4, 7, 5, 9, 2, 6, 8, 3, 5, 7]",
        "let rater2 = [5, 7, 4, 8, 3, 7, 9, 3, 6, 6]",
        "let rater3 = [4, 6, 5, 9, 1, 5, 8, 4, 4, 8]",
        "icc([rater1, rater2, rater3])",
        "icc([rater1, rater2, rater3]).forms",
    )]
    icc {
        fn(
            /// One column for each rater and one row for each case, such as `[rater1, rater2, rater3]`.
            ratings: Items,
            /// Must the raters give the same scores? With `false`, a rater who is always higher by the same
            /// amount counts as consistent.
            agreement: Bool = true,
            /// Will you use the mean of all the raters, and not one rater's score?
            average: Bool = false,
            /// Did the same raters rate every case?
            same_raters: Bool = true,
            level: Level,
            rules: IccRules,
        ) -> Icc as icc_type {
            let model = model(agreement, same_raters).ok_or_else(|| no_such_form(Code::Undefined))?;
            Icc::new(ratings, Design { model, average }, level, rules)?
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

fn icc_type(call: &CallTypes) -> Result<Type, Fault> {
    let is_false = |name| call.cell(name).and_then(Cell::truth) == Some(false);
    if model(!is_false("agreement"), !is_false("same_raters")).is_none() {
        return Err(no_such_form(Code::WrongArguments));
    }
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
    basis: Basis,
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
        /// The one-sided p-value of the F test that the population's ICC is 0.
        p["p_value", "sig"]: PValue = it.basis.error("p-value", it.table.cases.against(it.table.error(it.design.model)).p())?,
        /// The number of raters.
        k["raters"]: Count = it.table.k(),
        /// The standard error of measurement of the score, in the units of the ratings.
        sem: Number = it.table.sem(it.design),
        /// All six forms, each with its interval.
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
    fn new(ratings: Items, design: Design, level: f64, rules: &'static Rule) -> Result<Self, Fault> {
        let Items { label, columns, cases, .. } = &ratings;
        if columns.len() < 2 {
            return Err(one_rater(Code::Undefined, "icc", label));
        }
        if cases.n() < 2 {
            return Err(Fault::undefined(format!(
                "An ICC needs at least two cases to tell apart, but `{label}` has 1 complete row."
            )));
        }
        let numbers: Vec<_> = columns.iter().map(Cells::numbers).collect();
        let table = TwoWay::of(&numbers.iter().map(|column| &column[..]).collect::<Vec<_>>());
        if table.icc(design).is_finite() && table.total().is_normal() && table.pooled_sd() > 0.0 {
            return Ok(Self { basis: Basis::of(cases, level), ratings, table, design, rules });
        }
        Err(Fault::undefined(if numbers.iter().all(|column| is_constant(column)) {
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
                    (self.table.icc(design), self.table.interval(design, self.basis.level));
                FormRow { form: form_name(design), raters: raters.into(), unit: unit.into(), icc, low, high }
            })
        };
        [(false, "single"), (true, "average")].into_iter().flat_map(of_unit).collect()
    }

    fn means(&self) -> Vec<RaterMean> {
        let row = |(rater, &mean): (&Arc<str>, &f64)| RaterMean { rater: rater.to_string(), mean };
        self.ratings.names.iter().zip(&self.table.rater_means).map(row).collect()
    }
}

impl Estimator for Icc {
    fn about(&self) -> About {
        let method = "Shrout and Fleiss's use of the F distribution";
        About::coefficient(form_name(self.design), method, (f64::NEG_INFINITY, 1.0))
    }

    fn basis(&self) -> &Basis {
        &self.basis
    }

    fn value(&self) -> f64 {
        self.table.icc(self.design)
    }

    fn se(&self) -> f64 {
        self.table.se(self.design)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.table.interval(self.design, level)
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(few_rated(self.table.n));
        if let Some(stray) = self.stray_column(page.digits) {
            return page.caution([stray]);
        }
        page.caution(self.influential_case(page.digits));
        page.caution(self.mean_shift(page.digits));
    }
}
