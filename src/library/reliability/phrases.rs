//! The sentences and checks that estimates of reliability share.

use crate::library::cautions::very_few_cases;
use crate::library::prelude::*;
use crate::present::{Caution, Format};
use crate::stats::alpha::Variances;

/// The most items that a sentence names.
pub const MOST_NAMED: usize = 8;

pub const NEGATIVE: &str =
    "A reliability can't be negative: the usual cause is an item that is scored the wrong way round.";

/// `That is enough for research on groups (Nunnally, 1978).`
pub fn graded(value: f64, format: Format, rules: &Rule) -> String {
    format!("That is {} ({}).", rules.grade(value, format), rules.source)
}

/// `That is enough for research on groups (Nunnally, 1978), though ...`.
pub fn verdict(value: f64, shown: &Shown, rules: &Rule) -> String {
    let [own, low, high] =
        [value, shown.interval.0, shown.interval.1].map(|value| rules.grade(value, shown.format));
    let reach = match (low == own, high == own) {
        (true, true) => ", and so is the whole interval".into(),
        (false, true) => format!(
            ", though the interval's lower end is {}{low}",
            if low.starts_with("too") { "" } else { "only " }
        ),
        (true, false) => format!(", though the interval's upper end is {high}"),
        (false, false) => format!(". The interval's lower end is {low}, and its upper end is {high}"),
    };
    format!("That is {own} ({}){reach}.", rules.source)
}

/// What a reliability above 0 says of `scores`.
pub fn true_share(value: f64, scores: &str, digits: Digits) -> String {
    format!("By this estimate, {} of the variance in {scores} is true-score variance.", digits.percent(value))
}

/// The meaning and the grade of a reliability that has no interval.
pub fn read_share(page: &mut Page, value: f64, scores: &str, rules: &Rule) {
    page.say(true_share(value, scores, page.digits));
    page.say(graded(value, page.digits.coefficients(), rules));
}

pub fn total_error(variances: Variances, digits: Digits) -> String {
    let [sem, sd] = [variances.sem(), variances.total.sqrt()].map(|x| digits.measure(x));
    format!("One person's total has a standard error of measurement of {sem}, beside an SD of {sd}.")
}

pub fn too_few(n: usize, name: &str) -> Option<Caution> {
    let consequence = format!("{name} can be far from the population's. Collect more before you rely on it.");
    very_few_cases(n, &consequence)
}

pub fn has_caution(page: &Page, code: &str) -> bool {
    page.cautions.iter().any(|caution| caution.code == code)
}

/// For a result with a `reversed_item`. `effect` ends the first sentence.
pub fn unsettled(effect: &str) -> String {
    format!("But not all the items point the same way{effect}. Settle that before you use the total.")
}
