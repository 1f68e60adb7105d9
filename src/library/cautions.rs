//! The cautions that results of several topics raise. Each says what was seen and what to type next.

use crate::data::Cases;
use crate::present::digits::count;
use crate::present::{Caution, Digits};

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
