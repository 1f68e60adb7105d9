//! The words for the outcome of a test of significance.

use super::apa::is_significant;

/// The confidence level of a test whose function has no `level`.
pub const USUAL_LEVEL: f64 = 0.95;

/// `statistically significant` or `not statistically significant`, with the level unless it is the usual .05.
pub fn significance(p: f64, level: f64) -> String {
    let not = if is_significant(p, level) { "" } else { "not " };
    format!("{not}statistically significant{}", at_level(level))
}

/// ` at the .01 level`, unless it is the usual one.
pub fn at_level(level: f64) -> String {
    if level == USUAL_LEVEL { String::new() } else { format!(" at the {} level", alpha(level)) }
}

/// The level of significance that goes with a confidence level: `.10`, `.005`.
pub fn alpha(level: f64) -> String {
    format!("{:0<3}", format!("{:.12}", 1.0 - level).trim_matches('0'))
}

/// A sentence for a test of 0 and an interval that disagree, as two different approximations can.
pub fn disagreement(p: f64, level: f64, (low, high): (f64, f64)) -> Option<String> {
    let excludes = low > 0.0 || high < 0.0;
    (!(p + low + high).is_nan() && excludes != is_significant(p, level)).then(|| {
        format!(
            "The interval {} 0, however. The test and the interval use different methods, so the evidence is unclear.",
            if excludes { "excludes" } else { "includes" }
        )
    })
}
