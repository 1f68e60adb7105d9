//! The cautions that results of several topics raise. Each says what was seen and what to type next.

use super::frame::Scores;
use crate::data::Cases;
use crate::present::digits::count;
use crate::present::words::counted;
use crate::present::{Caution, Digits};
use crate::stats::moments::Shape;

/// From this share of incomplete rows on, those that remain may well be a different group.
const MANY_MISSING: f64 = 0.2;

pub fn missing_rows(cases: &Cases, digits: Digits) -> Option<Caution> {
    let share = cases.left_out() as f64 / cases.rows().count() as f64;
    (share >= MANY_MISSING && cases.left_out() > 1).then(|| Caution {
        code: "missing_rows",
        text: format!(
            "{} of the {} rows ({}) were left out for missing values. If those people differ from the rest, \
             this result doesn't hold for the whole group. `describe(data)` shows where the gaps are.",
            count(cases.left_out()),
            count(cases.rows().count()),
            digits.percent(share),
        ),
    })
}

/// Below this many cases, the classic standard errors and their normal odds are only rough.
pub const ENOUGH_CASES: usize = 30;

/// Speaks below [`ENOUGH_CASES`]. `consequence` ends the sentence "With only 12 cases, ..." and says what to type.
pub fn few_cases(n: usize, consequence: &str) -> Option<Caution> {
    (n < ENOUGH_CASES).then(|| Caution {
        code: "few_cases",
        text: format!("With only {}, {consequence}", counted(n, "case")),
    })
}

/// A skew from this size on moves the shares of the normal curve by enough to matter.
const MATERIAL_SKEW: f64 = 0.8;
/// Standard errors by which it must differ from 0.
const CLEAR_SKEW: f64 = 2.2;

/// Speaks if the scores are clearly and materially skewed. `consequence` is whole sentences that follow what was
/// seen: what doesn't hold, and what to type.
pub fn skewed(x: &Scores, digits: Digits, consequence: &str) -> Option<Caution> {
    let Shape { skew, skew_se, .. } = Shape::of(x);
    (skew.abs() >= MATERIAL_SKEW.max(CLEAR_SKEW * skew_se)).then(|| Caution {
        code: "skewed",
        text: format!(
            "The values of `{}` have a long tail toward the {} end (skew = {}). {consequence}",
            x.label,
            if skew > 0.0 { "high" } else { "low" },
            digits.measure(skew),
        ),
    })
}
