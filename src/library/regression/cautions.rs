//! The traps that a regression looks for in its own data.

use super::predictors::Model;
use super::regress::{Regression, Source};
use crate::library::correlation::scatter::{
    cut, how_to_leave_out, influential, nonlinear, piled, restricted,
};
use crate::library::prelude::*;
use crate::present::Caution;
use crate::stats::least_squares::Fit;
use crate::stats::scatter::{Curve, FEWEST_TO_INSPECT, is_two_valued, without};

/// With fewer cases than this for each weight, an equation fits its sample far better than it will fit
/// others.
const CASES_PER_WEIGHT: usize = 5;

pub fn cautions(regression: &Regression, page: &mut Page) {
    let (fit, digits) = (&regression.fit, page.digits);
    page.caution((fit.n < CASES_PER_WEIGHT * (fit.slopes().len() + 1)).then(|| Caution {
        code: "few_cases",
        text: format!(
            "With {} for {}, chance alone would give an R² of about {}, and the equation will predict new \
             cases less well than these. Collect more cases{}.",
            counted(fit.n, "case"),
            counted(fit.slopes().len(), "slope"),
            digits.coefficient(fit.test().chance_share()),
            agree(fit.slopes().len(), "", ", or use fewer predictors"),
        ),
    }));
    let Source::Scores(model) = &regression.source else { return };
    let influence = model.design.influence(fit);
    page.caution(influence.as_ref().map(|(case, rest)| one_case(model, fit, *case, rest.as_ref(), digits)));
    page.caution(match &influence {
        None => curved(model, fit, None, digits),
        Some((case, rest)) => rest.as_ref().and_then(|rest| curved(model, rest, Some(*case), digits)),
    });
    page.caution(piled(&model.y, "flattens the slopes", digits));
    let cuts =
        model.numeric.iter().chain([&model.y]).filter_map(|scores| Some((cut(scores, digits)?, scores)));
    page.caution(cuts.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, seen), scores)| {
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
        restricted(format!("{seen} {effect} Leave out the condition to compare."))
    }));
}

fn one_case(model: &Model, fit: &Fit, case: usize, rest: Option<&Fit>, digits: Digits) -> Caution {
    let seen = format!(
        "Row {} ({} = {}) lies far from the rest.",
        model.y.cases.row_number(case),
        model.y.label,
        digits.plain(model.y[case])
    );
    let Some(rest) = rest else {
        return influential(format!(
            "{seen} Without it the equation couldn't be fitted, so a slope rests on that one case. Check \
             that it was entered correctly."
        ));
    };
    let shift = |term: usize| (fit.slopes()[term] - rest.slopes()[term]).abs() * fit.squares(term).sqrt();
    let term = (0..model.names.len()).max_by(|&a, &b| shift(a).total_cmp(&shift(b))).unwrap_or(0);
    let [with, without] = [fit, rest].map(|fit| {
        format!("{} and R² is {}", digits.measure(fit.slopes()[term]), digits.coefficient(fit.r2()))
    });
    let next = how_to_leave_out(case, [&model.y].into_iter().chain(&model.numeric));
    influential(format!(
        "{seen} With it the slope of {} is {with}; without it the slope is {without}. {next}",
        model.names[term]
    ))
}

/// A curve in the residuals of `fit`, which was made without the case `stray`: a curve can bend to reach one
/// case.
fn curved(model: &Model, fit: &Fit, stray: Option<usize>, digits: Digits) -> Option<Caution> {
    if fit.n < FEWEST_TO_INSPECT || model.numeric.is_empty() || is_two_valued(&model.y) {
        return None;
    }
    let residuals =
        stray.map_or_else(|| model.design.residuals(fit), |case| model.design.without(case).residuals(fit));
    let curve = |x: &Scores| {
        let values = stray.map_or_else(|| x.values.clone(), |case| Arc::new(without(x, case)));
        Curve::in_residuals(&values, &residuals, fit.r2())
    };
    let clear = model
        .numeric
        .iter()
        .map(|x| (curve(x), &x.label))
        .filter(|(curve, _)| curve.is_clear(model.numeric.len() as f64));
    // A power of a variable curves whenever the variable does, and the variable is the one to name.
    let (curve, x) =
        clear.max_by(|a, b| b.1.contains('^').cmp(&a.1.contains('^')).then(a.0.gain.total_cmp(&b.0.gain)))?;
    let base = if x.contains([' ', '^', '+', '-', '*', '/']) { format!("({x})") } else { x.to_string() };
    let is_new = |power: &String| model.numeric.iter().all(|other| *other.label != **power);
    let powers =
        (2..=if curve.bends_once { 2 } else { 3 }).map(|power| format!("{base}^{power}")).filter(is_new);
    let next = match listed(powers.map(code), "and") {
        powers if powers.is_empty() => String::new(),
        powers => format!("To fit the curve, add {powers} to the predictors."),
    };
    Some(nonlinear(&curve, [x, &model.y.label], &next, digits))
}
