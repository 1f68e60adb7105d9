//! What to say of a wrong answer that no `mistake` foresaw. Nothing here states the right value.

use super::compare::{Target, decimals_needed, number_in, plain, tolerance};
use crate::data::{Cell, Column, Kind};
use crate::rounding::round;
use crate::stats::distribution::PROBABLE_ERROR;
use crate::value::Value;
use crate::words::counted;

/// `None` if there is nothing to say but that it is wrong.
pub(super) fn pointer(target: Target, given: &Value) -> Option<String> {
    let wanted = plain(&target.defined.outcome.value);
    match (&wanted, &plain(given)) {
        (_, Value::Single(Cell::Missing)) => Some("This comes out as a missing value.".into()),
        (Value::Single(Cell::Number(wanted)), Value::Single(Cell::Number(given))) => {
            slip(target, *wanted, *given)
        }
        (Value::Single(Cell::Number(_)), Value::Single(Cell::Text(_))) => {
            Some("This task wants a number, and a number has no quotes around it.".into())
        }
        (Value::Single(Cell::Bool(_)), Value::Single(given)) if given.truth().is_some() => None,
        (Value::Single(_), Value::Record(_)) => Some(format!(
            "This task wants {}, and this result has many parts. Choose one with a dot after it.",
            kind_of_answer(&wanted)
        )),
        (Value::Column(wanted), Value::Column(given)) if wanted.kind() == given.kind() => {
            Some(column_slip(target, wanted, given))
        }
        (Value::Table(wanted), Value::Table(_)) => Some(format!(
            "This isn't the right table. Check its values and the order of its rows. It starts with the column `{}`.",
            wanted.names().next()?
        )),
        (wanted, given) if kind_of_answer(wanted) != kind_of_answer(given) => Some(format!(
            "This task wants {}, and this is {}.",
            kind_of_answer(wanted),
            kind_of_answer(given)
        )),
        _ => None,
    }
}

/// As a student is told it: `one number`, `a table`.
pub(super) fn kind_of_answer(value: &Value) -> String {
    match &plain(value) {
        Value::Single(Cell::Number(_) | Cell::Missing) => "one number".into(),
        Value::Single(Cell::Bool(_)) => "`true` or `false`".into(),
        Value::Single(Cell::Text(_)) => "text in quotes".into(),
        Value::Column(column) => match column.kind() {
            Kind::Number => "a column of numbers".into(),
            Kind::Bool => "a column of true and false".into(),
            Kind::Text => "a column of text".into(),
        },
        Value::Table(_) => "a table".into(),
        Value::Record(record) => format!("a whole result of the type {}", record.declaration().name),
    }
}

fn slip(target: Target, wanted: f64, given: f64) -> Option<String> {
    // A wide `within` would let almost any number pass for one of these.
    let is = |slipped: f64| {
        slipped.is_finite() && (slipped - given).abs() <= tolerance(slipped, None) * (1.0 + 1e-9)
    };

    let is_share = wanted > 0.0 && wanted < 1.0;
    let said = match () {
        _ if given == 0.0 => return None,
        _ if is_rounded_too_far(wanted, given) => {
            "This may be rounded too far. Give more decimals, or let the calculation stand as your answer."
        }
        _ if is(-wanted) => "Look at the sign: which way round does the question ask for it?",
        _ if is(100.0 * wanted)
            || (is_share && given > 1.0 && round(100.0 * wanted, 0) == given)
            || (is_share && round(100.0 * wanted, 1) == given) =>
        {
            "This looks like a percentage, and the task wants a proportion."
        }
        _ if is(wanted / 100.0) => "This looks like a proportion, and the task wants a percentage.",
        _ if has_other_divisor(target, wanted, given) => {
            "Check what you divide by: n or n − 1. The task uses the other."
        }
        _ if is(wanted * wanted) => "Check for a square root that you haven't taken, or a square too many.",
        _ if is(wanted.sqrt()) => "Check for a square that you haven't taken, or a square root too many.",
        _ if is(wanted * PROBABLE_ERROR) || is(wanted / PROBABLE_ERROR) => {
            "Check whether the task asks for a standard error or a probable error."
        }
        _ if is_share && is(1.0 - wanted) => {
            "Check which side, or which part of the whole, the task asks about."
        }
        _ if is_close(wanted, given) => {
            "This is close. If you rounded along the way, keep more decimals until the end."
        }
        _ => return None,
    };
    Some(said.into())
}

/// A small whole number is the nearest to too many values to show that the method was right.
fn is_rounded_too_far(wanted: f64, given: f64) -> bool {
    let decimals = (0..decimals_needed(wanted)).find(|&decimals| round(wanted, decimals) == given);
    decimals.is_some_and(|decimals| {
        decimals > 0 || (given.abs() > 1.0 && (wanted - given).abs() < 0.1 * given.abs())
    })
}

/// A little off, or cut short after one decimal.
fn is_close(wanted: f64, given: f64) -> bool {
    let is_cut_short = given.abs() > 1.0 && (wanted * 10.0).trunc() / 10.0 == given;
    wanted.fract() != 0.0 && (is_cut_short || (wanted - given).abs() <= 4.0 * tolerance(wanted, None))
}

/// Whether rounding is all that seems to be wrong.
pub(super) fn is_nearly_right(target: Target, given: &Value) -> bool {
    let numbers = number_in(&target.defined.outcome.value).zip(number_in(given));
    numbers.is_some_and(|(wanted, given)| given != 0.0 && is_close(wanted, given))
}

/// Whether the two differ as a variance or an SD does between n and n − 1.
fn has_other_divisor(target: Target, wanted: f64, given: f64) -> bool {
    let estimate =
        if let Value::Record(record) = &target.defined.outcome.value { record.as_estimate() } else { None };
    let known = estimate
        .and_then(|estimate| estimate.basis().n)
        .into_iter()
        .chain(target.defined.lengths.iter().copied());
    let ratio = (given / wanted).min(wanted / given);
    known.filter(|&n| n > 2).any(|n| {
        [1.0, 2.0].into_iter().any(|power| {
            let factor = libm::pow((n - 1) as f64 / n as f64, 1.0 / power);
            let fits = |slipped: f64| (slipped - given).abs() <= tolerance(slipped, None);
            // Missing values make n smaller than the column, and only an unrounded answer shows by how much.
            let implied = 1.0 / (1.0 - libm::pow(ratio, power));
            let is_a_count =
                (implied - implied.round()).abs() < 1e-6 && implied > 0.5 * n as f64 && implied < n as f64;
            fits(wanted * factor) || fits(wanted / factor) || is_a_count
        })
    })
}

fn column_slip(target: Target, wanted: &Column, given: &Column) -> String {
    if wanted.len() != given.len() {
        return format!("This has {}. Check which rows the task asks about.", counted(given.len(), "value"));
    }
    let (wanted, given) = (wanted.cells(), given.cells());
    let differs = |(wanted, given): &(Cell, Cell)| !target.same_cell(wanted, given);
    let wrong: Vec<(Cell, Cell)> = wanted.iter().zip(given.iter()).filter(differs).collect();
    let mut slips =
        wrong.iter().take(100).map(|(wanted, given)| slip(target, wanted.number(), given.number()));
    let common = slips
        .next()
        .flatten()
        .filter(|first| wrong.len() > 1 && slips.all(|other| other.as_ref() == Some(first)));
    // Of true and false, a count would let a student find the values one by one.
    common.unwrap_or_else(|| "This has the right length, but not the right values.".into())
}
