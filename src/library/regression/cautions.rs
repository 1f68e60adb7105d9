//! The traps that a regression looks for in its own data.

use super::assumptions::{two_valued_outcome, unequal_variance};
use super::predictors::Model;
use super::regress::{FitInput, Regression};
use crate::library::cautions::scatter::{how_to_leave_out, influential, nonlinear, piled, powers};
use crate::library::cautions::selection::{NO_TRUER, ThirdVariables, cut, restricted};
use crate::library::prelude::*;
use crate::stats::least_squares::Fit;
use crate::stats::scatter::{Curve, FEWEST_TO_INSPECT, sole_support};
use crate::stats::slices::{is_two_valued, without};

/// With fewer cases than this for each weight, an equation fits its sample far better than it will fit
/// others.
pub const CASES_PER_WEIGHT: usize = 5;
/// Above this p, the data show no sign of a curve.
const NO_CURVE: f64 = 0.05;

pub fn cautions(regression: &Regression, page: &mut Page) {
    let (fit, digits) = (&regression.fit, page.digits);
    page.caution((fit.n < CASES_PER_WEIGHT * (fit.slopes().len() + 1)).then(|| Caution {
        code: "few_cases",
        text: text!(
            "With {} for {}, chance alone would give an R² of about {}, and the equation will predict new \
             cases less well than these. Collect more cases{}.",
            counted(fit.n, "case"),
            counted(fit.slopes().len(), "slope"),
            digits.coefficient(fit.test().chance_share()),
            agree(fit.slopes().len(), "", ", or use fewer predictors"),
        ),
    }));
    let FitInput::Scores(model) = &regression.source else { return };
    let influence = model.design.influence(fit);
    page.caution(influence.as_ref().map(|(case, rest)| one_case(model, fit, *case, rest.as_ref(), digits)));
    let curve = curved(model, fit, influence.as_ref(), digits);
    page.caution(curve.filter(|_| influence.is_some() || !is_bent_by_two(model, fit)));
    page.caution(
        two_valued_outcome(model, fit, digits).or_else(|| piled(&model.y, "flattens the slopes", digits)),
    );
    // Each of the faults above also makes some cases stand out and the errors differ in size.
    let is_sound = |page: &Page| page.cautions.iter().all(|caution| caution.code == "missing_rows");
    if is_sound(page) {
        page.caution(
            two_cases(model, fit, digits)
                .or_else(|| unequal_variance(model, fit, regression.robust.is_some(), digits)),
        );
    }
    let cuts =
        model.numeric.iter().chain([&model.y]).filter_map(|scores| Some((cut(scores, digits)?, scores)));
    page.caution(cuts.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, seen), scores)| {
        if let Some(third) = ThirdVariables::of(&model.y, &model.predictors()) {
            let on = Prose::joined(model.predictors().iter().map(ToString::to_string), ", ").to_string();
            let next = third.holding(|given| {
                format!("regress({}, on=[{on}, {}])", model.y.label, given.trim_matches(['[', ']']))
            });
            return restricted(text!("{seen} {NO_TRUER} {next}"));
        }
        let effect = match scores.label == model.y.label {
            true => {
                "Selecting on the predicted variable flattens the slopes and lowers R², so neither holds for \
                 the whole group."
            }
            false => {
                "A narrower range in a predictor usually lowers R², though it leaves the slope and the error \
                 of estimate much as they were."
            }
        };
        restricted(text!("{seen} {effect} Leave out the condition to compare."))
    }));
}

/// Names the case by its outcome, and by the predictor in which it lies furthest out.
fn far_from_the_rest(model: &Model, case: usize, digits: Digits) -> String {
    let values =
        standing_out(model, case).map(|scores| format!("{} = {}", scores.label, digits.plain(scores[case])));
    let values = values.collect::<Vec<_>>().join(", ");
    format!("Row {} ({values}) lies far from the rest.", model.y.cases.row_number(case))
}

/// The outcome, and the numeric predictor in which `case` is the most SDs from the mean.
fn standing_out(model: &Model, case: usize) -> impl Iterator<Item = &Scores> {
    let distances = model.numeric.iter().map(|x| {
        let Moments { mean, squares, .. } = Moments::of(x);
        ((x[case] - mean).abs() / squares.sqrt(), x)
    });
    [&model.y].into_iter().chain(distances.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, x)| x))
}

/// The caution on a stray case. `change` says what it does to the result, if there is a result without it.
pub fn stray_case(model: &Model, case: usize, change: Option<Prose>, digits: Digits) -> Caution {
    let seen = far_from_the_rest(model, case, digits);
    influential(match change {
        Some(change) => {
            text!("{seen} {change} {}", how_to_leave_out(case, [&model.y].into_iter().chain(&model.numeric)))
        }
        None => text!(
            "{seen} Without it the equation couldn't be fitted, so a slope rests on that one case. Check \
             that it was entered correctly."
        ),
    })
}

pub fn one_case(model: &Model, fit: &Fit, case: usize, rest: Option<&Fit>, digits: Digits) -> Caution {
    let change = rest.map(|rest| {
        let shift = |term: usize| (fit.slopes()[term] - rest.slopes()[term]).abs() * fit.squares(term).sqrt();
        let term = (0..model.names.len()).max_by(|&a, &b| shift(a).total_cmp(&shift(b))).unwrap_or(0);
        let [with, without] = [fit, rest].map(|fit| {
            format!("{} and R² is {}", digits.measure(fit.slopes()[term]), digits.coefficient(fit.r2()))
        });
        text!(
            "With it the slope of {} is {with}; without it the slope is {without}.",
            model.names[term].spoken()
        )
    });
    stray_case(model, case, change, digits)
}

/// Whether a curve is gone without the two cases that move a slope most.
fn is_bent_by_two(model: &Model, fit: &Fit) -> bool {
    model.design.influential_pair(fit).is_some_and(|([first, second], rest, _)| {
        let residuals = model.design.without(second).without(first).residuals(&rest);
        let curve =
            |x: &Scores| Curve::in_residuals(&without(&without(x, second), first), &residuals, rest.r2());
        model.numeric.iter().all(|x| curve(x).p > NO_CURVE)
    })
}

fn two_cases(model: &Model, fit: &Fit, digits: Digits) -> Option<Caution> {
    let (cases, rest, term) = model.design.influential_pair(fit)?;
    let [first, second] = cases.map(|case| model.y.cases.row_number(case));
    let [with, without] = [fit, &rest].map(|fit| digits.measure(fit.slopes()[term]));
    Some(influential(text!(
        "Rows {first} and {second} together have a large effect. With them the slope of {} is {with}, and without them it \
         is {without}. Check that they were entered correctly, and report both figures.",
        model.names[term].spoken()
    )))
}

/// The caution on the curve of [`clearest_curve`].
pub fn curved(
    model: &Model,
    fit: &Fit,
    influence: Option<&(usize, Option<Fit>)>,
    digits: Digits,
) -> Option<Caution> {
    let (curve, x) = clearest_curve(model, fit, influence)?;
    let is_new = |power: &String| model.numeric.iter().all(|other| *other.label != **power);
    let powers = powers(x, &curve).into_iter().filter(is_new);
    let next = match listed(powers.map(code), "and") {
        powers if powers.is_empty() => String::new(),
        powers => format!("To fit the curve, add {powers} to the predictors."),
    };
    Some(nonlinear(&curve, [x, &model.y.label], &next, digits))
}

/// A curve in the residuals, with its predictor. A curve can bend to reach one case, so it must hold without the one of `influence`,
/// or else without the one that helps it most.
pub fn clearest_curve<'a>(
    model: &'a Model,
    fit: &Fit,
    influence: Option<&(usize, Option<Fit>)>,
) -> Option<(Curve, &'a Label)> {
    let (fit, stray) = match influence {
        Some((case, rest)) => (rest.as_ref()?, Some(*case)),
        None => (fit, None),
    };
    if fit.n < FEWEST_TO_INSPECT || model.numeric.is_empty() || is_two_valued(&model.y) {
        return None;
    }
    let residuals =
        stray.map_or_else(|| model.design.residuals(fit), |case| model.design.without(case).residuals(fit));
    let curve = |x: &Scores| {
        let values = stray.map_or_else(|| x.values.clone(), |case| Arc::new(without(x, case)));
        let curve = Curve::in_residuals(&values, &residuals, fit.r2());
        let holds = curve.is_clear(model.numeric.len() as f64)
            && (stray.is_some() || sole_support(&values, &residuals, fit.r2()).is_none());
        holds.then_some(curve)
    };
    let clear = model.numeric.iter().filter_map(|x| Some((curve(x)?, &x.label)));
    // A power of a variable curves whenever the variable does, and the variable is the one to name.
    clear.max_by(|a, b| b.1.contains('^').cmp(&a.1.contains('^')).then(a.0.gain.total_cmp(&b.0.gain)))
}
