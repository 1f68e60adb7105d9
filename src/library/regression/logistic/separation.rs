//! Says which predictors separate the outcomes, where a logistic regression has no finite weights.

use std::ops::Range;

use crate::library::prelude::*;
use crate::library::regression::interaction::interaction_at;
use crate::library::regression::predictors::{Model, places_of};
use crate::stats::logistic::{LogisticFit, Unfitted};
use crate::stats::model::Term;
use crate::stats::one_way::split;
use crate::stats::stopping::go_on;

/// The search for the fewest predictors that separate refits the model for each. It is left out beyond this many
/// products of two terms in one pass for each predictor.
const MOST_WORK: f64 = 2e8;

/// What was seen, as a clause, and what to do about it.
type Finding = (String, String);

pub fn named(model: &Model, kind: Unfitted) -> Fault {
    let predictors = places_of(&model.names);
    let alone = Vec::from_iter(predictors.iter().filter_map(|terms| by_itself(model, terms.clone())));
    // A predictor that separates a few cases doesn't explain why all are separated.
    let (seen, help) = match alone.into_iter().find(|(own, _)| *own == kind) {
        Some((_, finding)) => finding,
        None => together(model, predictors, kind),
    };
    let name = if kind == Unfitted::CompleteSeparation { "complete" } else { "quasi-complete" };
    Fault::undefined(format!(
        "{} This is called {name} separation: a larger weight would always fit better, so there is no estimate to give.",
        capitalized(&seen)
    ))
    .help(help)
}

fn by_itself(model: &Model, terms: Range<usize>) -> Option<(Unfitted, Finding)> {
    let (y, x) = (&model.y.label, &model.names[terms.start].predictor);
    if let Some((codes, names)) = groups(model, terms.clone()) {
        let outcomes = split(model.y.iter().copied(), &codes, names.len());
        let is_pure = |own: &Vec<f64>| own.iter().all(|&outcome| outcome == own[0]);
        let group = outcomes.iter().position(|own| !own.is_empty() && is_pure(own))?;
        let (own, is_complete) = (&outcomes[group], outcomes.iter().all(is_pure));
        let who = match (own.len(), own[0] == 1.0) {
            (1, true) => "holds for the only case".into(),
            (1, false) => "doesn't hold for the only case".into(),
            (n, true) => format!("holds for all {} cases", count(n)),
            (n, false) => format!("holds for none of the {} cases", count(n)),
        };
        let seen = format!("`{y}` {who} {}", names[group]);
        return Some(match is_complete {
            true => (
                Unfitted::CompleteSeparation,
                (format!("{seen}, and no group has both outcomes."), leave_out(x)),
            ),
            false => {
                let help = match names.len() {
                    2 => {
                        format!("Report the counts in the two groups, and leave `{x}` out of the predictors.")
                    }
                    _ => format!("Combine that group with another, or leave `{x}` out of the predictors."),
                };
                (Unfitted::QuasiSeparation, (format!("{seen}."), help))
            }
        });
    }
    let Term::Numbers(values) = &model.design.terms[terms.start] else { return None };
    let outcomes = Vec::from_iter(model.y.iter().map(|&outcome| outcome as u32));
    let [no, yes] = <[Vec<f64>; 2]>::try_from(split(values.iter().copied(), &outcomes, 2))
        .ok()?
        .map(|own| extremes(&own));
    let (no, yes) = (no?, yes?);
    let (below, above, [low, high]) = match (no.1 <= yes.0, yes.1 <= no.0) {
        (true, _) => (no.1, yes.0, ["no", "every"]),
        (_, true) => (yes.1, no.0, ["every", "no"]),
        _ => return None,
    };
    let (kind, relations) = match below < above {
        true => (Unfitted::CompleteSeparation, ["at most", "at least"]),
        false => (Unfitted::QuasiSeparation, ["below", "above"]),
    };
    let [below, above] = [below, above].map(|value| Digits::default().plain(value));
    let seen = format!(
        "`{y}` holds for {low} case whose `{x}` is {} {below}, and for {high} case whose `{x}` is {} {above}.",
        relations[0], relations[1]
    );
    Some((kind, (seen, leave_out(x))))
}

fn leave_out(x: &Label) -> String {
    format!(
        "Check that the outcome wasn't worked out from `{x}`. Otherwise collect more cases, or leave `{x}` out of the predictors."
    )
}

/// The group of each case, and words that pick each group out. Those of an interaction are its cells.
fn groups(model: &Model, terms: Range<usize>) -> Option<(Arc<Vec<u32>>, Vec<String>)> {
    let Some(interaction) = interaction_at(&model.names, terms.start) else {
        let (x, (codes, names)) = (&model.names[terms.start].predictor, model.groups_of(terms)?);
        return Some((codes, names.iter().map(|name| format!("whose `{x}` is {name}")).collect()));
    };
    let [a, b] = interaction.factors.map(|terms| groups(model, terms));
    let ((rows, row_names), (columns, column_names)) = (a?, b?);
    let cells = rows.iter().zip(&*columns).map(|(row, column)| row * column_names.len() as u32 + column);
    let names =
        row_names.iter().flat_map(|row| column_names.iter().map(move |column| format!("{row} and {column}")));
    Some((Arc::new(cells.collect()), names.collect()))
}

/// Leaves out each predictor without which the rest still separate.
fn together(model: &Model, predictors: Vec<Range<usize>>, kind: Unfitted) -> Finding {
    let work = model.y.len() as f64 * (model.names.len() as f64).powi(2) * predictors.len() as f64;
    let (mut design, mut needed) = (model.design.clone(), vec![]);
    for terms in predictors.into_iter().rev() {
        let rest = design.leaving_out(terms.clone());
        if work <= MOST_WORK && !rest.terms.is_empty() && LogisticFit::of(&rest, &go_on).err() == Some(kind) {
            design = rest;
        } else {
            needed.insert(0, code(&model.names[terms.start].predictor));
        }
    }
    let who = if kind == Unfitted::CompleteSeparation { "every case" } else { "some of the cases" };
    let (names, y) = (some_of(needed.iter(), 6), &model.y.label);
    let subject =
        if needed.len() == 1 { format!("{names} predicts") } else { format!("Together, {names} predict") };
    (
        format!("{subject} `{y}` without error for {who}."),
        "Use fewer predictors, or collect more cases.".into(),
    )
}
