//! Scores that several topics must refuse, because they leave nothing to compute.

use super::prelude::*;
use crate::stats::moments::{Comoments, Moments};
use crate::value::show::literal;

pub fn two_cases(n: usize) -> Result<(), Fault> {
    match n {
        ..2 => Err(Fault::undefined("A correlation needs at least two cases, but there is only one.")),
        _ => Ok(()),
    }
}

/// Refuses two columns that have no correlation. `both` may be the moments of their ranks.
pub fn must_correlate(x: &Scores, y: &Scores, both: &Comoments) -> Result<(), Fault> {
    two_cases(x.len())?;
    must_vary(x, &both.x, "it can't correlate with anything")?;
    must_vary(y, &both.y, "it can't correlate with anything")
}

/// Refuses a column that is constant, `so` that something follows, or whose squares can't be held.
pub fn must_vary(scores: &Scores, moments: &Moments, so: &str) -> Result<(), Fault> {
    let label = &scores.label;
    match moments.squares.is_normal() {
        true => Ok(()),
        false if scores.iter().all(|&value| value == scores[0]) => Err(Fault::undefined(format!(
            "`{label}` is {} in {}, so {so}.",
            exact(scores[0]),
            if scores.len() == 1 {
                "the only row used".into()
            } else {
                format!("all {} rows used", count(scores.len()))
            },
        ))),
        false => Err(Fault::undefined(format!(
            "The values of `{label}` are too large or too small to be squared."
        ))
        .help("Put them in another unit first.")),
    }
}

pub fn must_have_groups(group: &Grouping) -> Result<(), Fault> {
    let [only] = &group.categories.values[..] else { return Ok(()) };
    let (label, only) = (&group.label, literal(only));
    Err(Fault::undefined(format!(
        "`{label}` is {only} in every row used, so there are no groups to compare."
    )))
}
