//! Scores that several topics must refuse, because they leave nothing to compute.

use super::prelude::*;
use crate::stats::moments::{Comoments, Moments};
use crate::stats::slices::is_constant;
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

pub fn must_have_groups(group: &Grouping) -> Result<(), Fault> {
    let [only] = &group.categories.values[..] else { return Ok(()) };
    let (label, only) = (&group.label, literal(only));
    Err(Fault::undefined(format!(
        "`{label}` is {only} in every row used, so there are no groups to compare."
    )))
}

/// Refuses a column that is constant, `so` that something follows, or whose squares can't be held.
pub fn must_vary(scores: &Scores, moments: &Moments, so: &str) -> Result<(), Fault> {
    if moments.squares.is_normal() {
        return Ok(());
    }
    must_square(&scores.label, scores, moments)?;
    let rows = match scores.len() {
        1 => "the only row used".into(),
        rows => format!("all {} rows used", count(rows)),
    };
    Err(Fault::undefined(format!("`{}` is {} in {rows}, so {so}.", scores.label, exact(scores[0]))))
}

/// Refuses values that vary, but whose squared deviations overflow or vanish.
pub fn must_square(label: &str, values: &[f64], moments: &Moments) -> Result<(), Fault> {
    if moments.squares.is_normal() || moments.is_rounding() || is_constant(values) {
        return Ok(());
    }
    Err(Fault::undefined(format!("The values of `{label}` are too large or too small to be squared."))
        .help("Put them in another unit first."))
}

/// As [`must_square`] for each column, given the moments at its place.
pub fn must_square_each(items: &Items, moments: impl Fn(usize) -> Moments) -> Result<(), Fault> {
    // Only a column whose squares are in doubt is worth turning into numbers.
    let mut doubtful = (0..items.columns.len()).filter(|&place| !moments(place).squares.is_normal());
    doubtful.try_for_each(|at| must_square(&items.names[at], &items.columns[at].numbers(), &moments(at)))
}

/// The moments of scores whose squared deviations can be held.
pub fn squared(x: &Scores) -> Result<Moments, Fault> {
    let moments = Moments::of(x);
    must_square(&x.label, x, &moments).map(|()| moments)
}

/// For a statistic that needs the squares only for its error, which is then undefined if they can't be held.
pub fn unless_lost(x: &[f64], moments: Moments) -> Moments {
    must_square("", x, &moments).map_or(Moments { squares: f64::NAN, ..moments }, |()| moments)
}
