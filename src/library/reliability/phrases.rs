//! The sentences and checks that estimates of reliability share.

use crate::library::cautions::very_few_cases;
use crate::library::prelude::*;
use crate::library::survey::estimate::SurveyEstimate;
use crate::stats::alpha::Variances;

/// The most items that a sentence names.
pub const MOST_NAMED: usize = 8;

pub const NEGATIVE: &str =
    "A reliability can't be negative: the usual cause is an item that is scored the wrong way round.";

/// `above .80, the standard for comparing groups (Nunnally, 1978)`, or `good (George and Mallery, 2003)`.
pub fn standing(value: f64, format: Format, rules: &Rule) -> String {
    // Nunnally's edges are standards to be met, and the other rule's are names of bands.
    if rules.key != ReliabilityRules::RULES[0].key {
        return rules.cited(value, format);
    }
    let rank = rules.rank(value, format);
    let (edge, standard) = rules.bands[rank.saturating_sub(1)];
    if format.as_printed(value) == edge {
        return format!("{standard} ({})", rules.source);
    }
    let side = if rank == 0 { "below" } else { "above" };
    format!("{side} {}, {standard} ({})", Digits::default().coefficient(edge), rules.source)
}

pub fn graded(value: f64, format: Format, rules: &Rule) -> String {
    format!("That is {}.", standing(value, format, rules))
}

/// As [`graded`], with what the interval adds.
pub fn verdict(value: f64, shown: &Shown, rules: &Rule) -> String {
    let [own, low, high] = [value, shown.interval.0, shown.interval.1].map(|it| rules.rank(it, shown.format));
    let edge = |rank: usize| Digits::default().coefficient(rules.bands[rank].0);
    let reach = match own {
        _ if !shown.has_interval() => String::new(),
        0 if high == 0 => format!(" The whole interval is below {} too.", edge(0)),
        0 => {
            format!(" The interval reaches above {}, so the population's value could be that high.", edge(0))
        }
        _ if low == own => format!(" The whole interval is at {} or above.", edge(own - 1)),
        _ => format!(
            " The interval reaches below {}, so the population's value could fall short of that.",
            edge(own - 1)
        ),
    };
    graded(value, shown.format, rules) + &reach
}

/// The line of figures for a reliability of `k` items, and its cautions. Under a `design` the line has its error too.
pub fn reliability_headline(
    page: &mut Page,
    own: &dyn Estimator,
    design: Option<&SurveyEstimate>,
    k: usize,
) -> Shown {
    let Some(design) = design else { return estimate_headline(page, own, [counted(k, "item")]) };
    let shown = design.headline(page, [counted(k, "item")]);
    own.cautions(page);
    shown
}

/// Who has the same score on an item that doesn't vary. It may well vary among the rows that were left out.
pub fn everyone(cases: &crate::data::Cases) -> &'static str {
    if cases.left_out() > 0 { "Everyone who answered all the items" } else { "Everyone" }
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
    format!(
        "But some items run against the others{effect}. Check how they are scored before you use the total."
    )
}
