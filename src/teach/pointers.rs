//! What to say of a wrong answer that no `mistake` foresaw. Nothing here states the right value.

use super::compare::{Target, decimals_needed, number_in, plain, tolerance};
use super::names::words;
use crate::arithmetic::rounding::round;
use crate::data::{Cell, Column, Kind};
use crate::engine::Defined;
use crate::stats::distribution::PROBABLE_ERROR;
use crate::text::words::counted;
use crate::value::Value;

/// Within this many tolerances, an answer is close.
const CLOSE: f64 = 4.0;
/// Up to this ratio, two numbers of cases may differ only by the missing values of another column.
const OTHER_CASES: f64 = 1.25;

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

/// For a result that rests on clearly more or fewer cases than the answer does, however close it comes.
pub(super) fn other_cases(answer: &Defined, given: &Value) -> Option<String> {
    let n = cases(given)?;
    // Of a figure that was taken from a result, only the most cases that it can rest on are known.
    let own = cases(&answer.outcome.value);
    let (least, most) = (own.unwrap_or(0), own.or(answer.lengths.iter().copied().max())?);
    let is_other = (n as f64) < least as f64 / OTHER_CASES || n as f64 > most as f64 * OTHER_CASES;
    let way = if n > most { "fewer" } else { "more" };
    is_other.then(|| {
        format!(
            "This rests on {}, and the task is about {way}. Check which rows you use.",
            counted(n, "case")
        )
    })
}

fn cases(value: &Value) -> Option<usize> {
    let Value::Record(record) = value else { return None };
    record.as_estimate()?.sampling().n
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

const ROUNDED: &str =
    "This may be rounded too far. Give more decimals, or let the calculation stand as your answer.";
const SIGN: &str = "Look at the sign: which way round does the question ask for it?";
const PERCENTAGE: &str = "This looks like a percentage, and the task wants a proportion.";
const DIVISOR: &str = "Check what you divide by: n or n − 1. The task uses the other.";
const KIND_OF_ERROR: &str = "Check whether the task asks for a standard error or a probable error.";

/// What each common slip makes of `wanted`, with its pointer.
fn slips(target: Target, wanted: f64) -> Vec<(f64, &'static str)> {
    let mut slips = vec![
        (100.0 * wanted, PERCENTAGE),
        (wanted / 100.0, "This looks like a proportion, and the task wants a percentage."),
    ];
    let is_spread = may_be_spread(target);
    let factors =
        sizes(target).flat_map(|n| [1.0, 0.5].map(|power| libm::pow((n - 1) as f64 / n as f64, power)));
    slips.extend(factors.flat_map(|factor| [(wanted * factor, DIVISOR), (wanted / factor, DIVISOR)]));
    slips.extend([
        (wanted * wanted, "Check for a square root that you haven't taken, or a square too many."),
        (wanted.sqrt(), "Check for a square that you haven't taken, or a square root too many."),
        (wanted * PROBABLE_ERROR, KIND_OF_ERROR),
        (wanted / PROBABLE_ERROR, KIND_OF_ERROR),
    ]);
    let other_side = "Check which side, or which part of the whole, the task asks about.";
    slips.extend((wanted > 0.0 && wanted < 1.0).then_some((1.0 - wanted, other_side)));
    slips.retain(|(slipped, pointer)| {
        slipped.is_finite() && (is_spread || ![DIVISOR, KIND_OF_ERROR].contains(pointer))
    });
    slips
}

/// A correlation or a test's figure has no divisor of n or n − 1, and is no standard error.
fn may_be_spread(target: Target) -> bool {
    const SPREADS: [&str; 8] = ["sd", "se", "pe", "sem", "see", "variance", "covariance", "value"];
    let name = match (&target.defined.outcome.value, target.defined.field) {
        (_, Some((_, field))) => Some(field.name.into()),
        (Value::Record(record), _) => record.as_estimate().map(|estimate| estimate.name()),
        _ => None,
    };
    name.is_none_or(|name| words(&name).iter().any(|word| SPREADS.contains(&&**word)))
}

/// The wrong numbers that get a pointer, for a quiz that must list them. Those that are exact have no tolerance.
pub(super) fn foreseeable(target: Target) -> Vec<(f64, f64)> {
    let Some(wanted) = number_in(&target.defined.outcome.value) else { return vec![] };
    let slipped = slips(target, wanted).into_iter().map(|(slipped, _)| slipped);
    let slipped = [-wanted].into_iter().chain(slipped).map(|slipped| (slipped, tolerance(slipped, None)));
    let roundings = (0..decimals_needed(wanted).min(4))
        .flat_map(|decimals| [wanted, -wanted].map(|it| round(it, decimals)));
    let percentages = [0, 1].map(|decimals| round(100.0 * wanted, decimals));
    let close = (wanted, CLOSE * tolerance(wanted, None));
    roundings.chain(percentages).map(|exact| (exact, 0.0)).chain(slipped).chain([close]).collect()
}

/// A wrong sign may come with one other slip.
fn slip(target: Target, wanted: f64, given: f64) -> Option<String> {
    let is_turned = wanted * given < 0.0;
    // A wide `within` would let almost any number pass for one of these.
    let is = |slipped: f64, given: f64| (slipped - given).abs() <= tolerance(slipped, None) * (1.0 + 1e-9);
    let other_slip =
        |given: f64| match slips(target, wanted).into_iter().find(|&(slipped, _)| is(slipped, given)) {
            _ if is_rounded_too_far(wanted, given) => Some(ROUNDED),
            Some((_, pointer)) => Some(pointer),
            None if is_rounded_percentage(wanted, given) => Some(PERCENTAGE),
            None if may_be_spread(target) && has_other_divisor(target, wanted, given) => Some(DIVISOR),
            None => is_close(wanted, given)
                .then_some("This is close. If you rounded along the way, keep more decimals until the end."),
        };
    match () {
        _ if given == 0.0 => None,
        _ if !is_turned => other_slip(given).map(String::from),
        _ if target.signs().len() > 1 => other_slip(-given).map(String::from),
        _ if is(-wanted, given) => Some(SIGN.into()),
        _ => {
            (other_slip(given).map(String::from)).or_else(|| Some(format!("{SIGN} {}", other_slip(-given)?)))
        }
    }
}

fn is_rounded_percentage(wanted: f64, given: f64) -> bool {
    let percent = |decimals| round(100.0 * wanted, decimals) == given;
    wanted > 0.0 && wanted < 1.0 && (given > 1.0 && percent(0) || percent(1))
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
    wanted.fract() != 0.0 && (is_cut_short || (wanted - given).abs() <= CLOSE * tolerance(wanted, None))
}

/// Whether rounding is all that seems to be wrong.
pub(super) fn is_nearly_right(target: Target, given: &Value) -> bool {
    let numbers = number_in(&target.defined.outcome.value).zip(number_in(given));
    numbers.is_some_and(|(wanted, given)| given != 0.0 && is_close(wanted, given))
}

/// The numbers of cases that the answer may rest on.
fn sizes(target: Target) -> impl Iterator<Item = usize> {
    let own = cases(&target.defined.outcome.value);
    own.into_iter().chain(target.defined.lengths.clone()).filter(|&n| n > 2)
}

/// Missing values make n smaller than the column, and only an unrounded variance or SD shows by how much.
fn has_other_divisor(target: Target, wanted: f64, given: f64) -> bool {
    let ratio = (given / wanted).min(wanted / given);
    let is_a_count = |n: usize, power: f64| {
        let implied = 1.0 / (1.0 - libm::pow(ratio, power));
        (implied - implied.round()).abs() < 1e-6 && implied > 0.5 * n as f64 && implied < n as f64
    };
    sizes(target).any(|n| is_a_count(n, 1.0) || is_a_count(n, 2.0))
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
