//! Estimates: results whose headline has a sampling error.

use std::sync::Arc;

use super::{Declaration, Field, Record, Type, Value, defined};
use crate::arithmetic;
use crate::data::{Cases, Notation};
use crate::diagnostic::Fault;
use crate::present::{Format, Page, Report};
use crate::stats::distribution::PROBABLE_ERROR;
use crate::text::Prose;
use crate::text::words::counted;

/// What a result must say to work with `pe`, `se` and `ci`. Any number that is undefined is NaN.
pub trait Estimator: Report {
    fn about(&self) -> About;

    fn sampling(&self) -> &Sampling;

    fn value(&self) -> f64;

    /// Whether the value is already right to its last digit, or is one of the data. If not, it is settled.
    fn is_exact(&self) -> bool {
        false
    }

    fn se(&self) -> f64;

    fn interval(&self, level: f64) -> (f64, f64);

    /// The name of the interval's method in a few words, which stands after it in the headline.
    fn method_name(&self) -> &'static str {
        ""
    }

    /// A figure in the same units that stands beside it in a table, as the SD does beside a mean.
    fn beside(&self) -> Option<(&'static str, f64)> {
        None
    }

    /// What it is, where its name leaves that open: `female minus male`.
    fn meaning(&self) -> Option<String> {
        None
    }

    /// Its band when it is printed in `format`, if a rule grades it.
    fn verdict(&self, _format: Format) -> Option<Verdict> {
        None
    }

    /// The steps that lead to the standard error.
    fn explain_se(&self, _page: &mut Page) {}

    /// The steps that lead to the interval, if a course works them by hand.
    fn explain_interval(&self, _level: f64, _page: &mut Page) {}

    /// Cautions about the value itself, which `pe`, `se` and `ci` repeat.
    fn cautions(&self, _page: &mut Page) {}

    /// Cautions about taking its sampling errors as normal, as the odds of a P.E. do.
    fn odds_cautions(&self, _page: &mut Page) {}

    /// Why the formula for its standard error doesn't apply to these data, if it doesn't.
    fn misfit(&self) -> Option<Misfit> {
        None
    }

    /// What its error comes from, if it was computed under a design or on plausible values.
    fn under_design(&self) -> Option<&crate::stats::survey::Estimate> {
        None
    }

    /// Short for the name in [`Self::about`].
    fn name(&self) -> String {
        self.about().name
    }

    /// Short for the notation in [`Self::about`].
    fn notation(&self) -> Notation {
        self.about().notation
    }
}

/// What kind of quantity an estimate is.
pub struct About {
    /// The headline's name, as in `mean = 101.48`.
    pub name: String,
    /// How the interval is made, to end the sentence "The interval comes from ...".
    pub method: &'static str,
    pub notation: Notation,
    /// The least and greatest values that the quantity can have.
    pub bounds: (f64, f64),
}

impl About {
    /// A quantity that can have any value.
    pub fn plain(name: impl Into<String>, method: &'static str) -> Self {
        let bounds = (f64::NEG_INFINITY, f64::INFINITY);
        Self { name: name.into(), method, notation: Notation::Plain, bounds }
    }

    /// One that is written without its leading 0.
    pub fn coefficient(name: impl Into<String>, method: &'static str, bounds: (f64, f64)) -> Self {
        Self { name: name.into(), method, notation: Notation::Coefficient, bounds }
    }
}

/// The band that a published rule puts an estimate in.
#[derive(Clone)]
pub struct Verdict {
    pub band: String,
    pub source: &'static str,
}

/// What keeps a standard error's formula from applying.
pub struct Misfit {
    /// Whole sentences: what was seen, and what follows.
    pub reason: Prose,
    /// Whether the interval rests on the same assumption.
    pub spoils_interval: bool,
}

/// What an estimate rests on.
#[derive(Clone, Debug)]
pub struct Sampling {
    pub n: Option<usize>,
    /// The rows used, if it comes from data.
    pub cases: Option<Arc<Cases>>,
    /// The confidence level of `.low` and `.high`.
    pub level: f64,
}

impl Sampling {
    pub fn of(cases: &Arc<Cases>, level: f64) -> Self {
        Self { n: Some(cases.n()), cases: Some(cases.clone()), level }
    }

    pub fn figures(n: impl Into<Option<usize>>, level: f64) -> Self {
        Self { n: n.into(), cases: None, level }
    }

    /// Whether its cases have a design with sampling errors of its own.
    pub fn has_weights(&self) -> bool {
        self.cases.as_ref().is_some_and(|cases| cases.weights().is_some())
    }

    /// n for a formula, which is NaN if it isn't known.
    pub fn size(&self) -> f64 {
        self.n.map_or(f64::NAN, |n| n as f64)
    }

    /// A number that describes the sampling error, or the reason why there is none.
    pub fn error(&self, what: &str, number: f64) -> Result<f64, Fault> {
        match self.n {
            _ if !number.is_nan() => Ok(number),
            Some(n) if n < 10 => {
                Err(Fault::undefined(format!("The {what} is undefined with only {}.", counted(n, "case"))))
            }
            _ => Err(Fault::undefined(format!("The {what} is undefined for these values."))),
        }
    }
}

pub static ESTIMATE: Declaration = Declaration {
    name: "Estimate",
    about: "A result whose headline has a sampling error.",
    base: None,
    plot: None,
    fields: &[
        field("value", "The estimate itself.", &["estimate"], |e| {
            let value = e.estimate().value();
            defined(if e.estimate().is_exact() { value } else { arithmetic::settled(value) })
        }),
        field("se", "Its standard error.", &["stderr", "error"], |e| {
            error(e, "standard error", arithmetic::settled(e.estimate().se()))
        }),
        field("pe", "Its probable error, 0.6745 standard errors.", &[], |e| {
            error(e, "probable error", PROBABLE_ERROR * e.estimate().se())
        }),
        field("low", "The lower end of its interval.", &["lower", "ci", "lo"], |e| {
            error(e, "interval", interval(e).0)
        }),
        field("high", "The upper end of its interval.", &["upper", "hi"], |e| {
            error(e, "interval", interval(e).1)
        }),
        field("n", "The number of cases used.", &["count", "size"], |e| match e.estimate().sampling().n {
            Some(n) => Ok(Value::number(n as f64)),
            None => Err(Fault::undefined("This estimate was given without its n.")),
        }),
    ],
};

type Getter = fn(&dyn Record) -> Result<Value, Fault>;

const fn field(
    name: &'static str,
    about: &'static str,
    search: &'static [&'static str],
    get: Getter,
) -> Field {
    Field { name, about, search, notation: Notation::Plain, ty: |_| Ok(Type::NUMBER), get }
}

fn interval(record: &dyn Record) -> (f64, f64) {
    record.estimate().interval(record.estimate().sampling().level)
}

fn error(record: &dyn Record, what: &str, number: f64) -> Result<Value, Fault> {
    defined(record.estimate().sampling().error(what, number)?)
}
