//! The cautions that a look at a scatterplot would raise: a stray case, a curve, a pile at the end of a scale.

use super::selection::restricted;
use crate::library::prelude::*;
use crate::stats::scatter::{Curve, Pile};

pub fn influential(text: Prose) -> Caution {
    Caution { code: "influential_point", text }
}

/// Names the case by the first of `variables` in which no other case has its value.
pub fn how_to_leave_out<'a>(case: usize, variables: impl IntoIterator<Item = &'a Scores>) -> Prose {
    let is_unique = |scores: &&Scores| scores.iter().filter(|&&value| value == scores[case]).count() == 1;
    let Some(scores) = variables.into_iter().find(is_unique) else {
        return "Check that it was entered correctly, and report both figures.".into();
    };
    let earlier = scores
        .cases
        .rows()
        .typed_condition()
        .map_or(String::new(), |condition| format!("({}) and ", condition.code()));
    text!(
        "Check that it was entered correctly⟦; `where {earlier}{} != {}` leaves it out⟧.",
        scores.label,
        scores[case]
    )
}

pub fn nonlinear(curve: &Curve, [x, y]: [&str; 2], next: impl Display, digits: Digits) -> Caution {
    let [x, y] = [x, y].map(spoken);
    // Whole percentages are as fine as the comparison is.
    let [line, bent] =
        [curve.line, curve.line + curve.gain].map(|share| digits.percent((share * 100.0).round() / 100.0));
    Caution {
        code: "nonlinear",
        text: text!(
            "With a curve in {x}, {bent} of the variance in {y} is accounted for, against {line} with a \
             straight line. {next}"
        ),
    }
}

/// The further terms that let a regression follow the curve in `x`: `x^2`, and perhaps `x^3`.
pub fn powers(x: &str, curve: &Curve) -> Vec<String> {
    let base = if x.contains([' ', '^', '+', '-', '*', '/']) { format!("({x})") } else { x.into() };
    (2..=if curve.bends_once { 2 } else { 3 }).map(|power| format!("{base}^{power}")).collect()
}

/// A number of bins that can follow a curve and still holds several cases in each.
pub fn bins_for(n: usize) -> usize {
    (n / 10).clamp(3, 10)
}

/// Scores that pile up at one end of their scale, which has the `effect` named.
pub fn piled(scores: &Scores, effect: &str, digits: Digits) -> Option<Caution> {
    let Pile { value, count: piled, at_ceiling } = Pile::find(scores)?;
    let (end, limit) = if at_ceiling { ("highest", "ceiling") } else { ("lowest", "floor") };
    Some(restricted(text!(
        "{} of the {} cases ({}) share the {end} value of {name}, {}. A {limit} like this hides the \
         differences among them, which usually {effect}. ⟦`freq({label})` shows the pile.⟧",
        count(piled),
        count(scores.len()),
        digits.percent(piled as f64 / scores.len() as f64),
        digits.plain(value),
        label = scores.label,
        name = spoken(&scores.label),
    )))
}
