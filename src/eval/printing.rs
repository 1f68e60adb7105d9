//! The page that a statement prints: a result or its worked solution, with the statement's notes and cautions.

use super::focus::{Note, NoteKind};
use super::{Effect, Evaluated};
use crate::check::typed::{Expr, Step};
use crate::data::Weighting;
use crate::diagnostic::{Code, Diagnostic};
use crate::present::{Caution, Digits, Page};
use crate::text::words::{counted, some_of};
use crate::text::{Prose, text};
use crate::value::{Group, Outcome, TableType, Value};

pub(super) fn result(outcome: Outcome, expr: &Expr, step: &Step, noted: &[Note], digits: Digits) -> Effect {
    let mut page = Page::new(digits);
    outcome.show(&mut page);
    add_remarks(&mut page, step, noted);
    if !counts_rows_left_out(&page, &outcome.value) {
        page.notes.extend(incomplete_rows(noted));
    }
    page.notes.extend(expr.ty.table().filter(|_| outcome.report.is_none()).and_then(groups_of));
    Effect::Result { value: outcome.value, type_name: expr.ty.to_string(), page: Box::new(page) }
}

/// The entries of a `for` get one note between them.
fn incomplete_rows(noted: &[Note]) -> Vec<Prose> {
    let mut places: Vec<Vec<&Note>> = vec![];
    for note in noted.iter().filter(|note| note.is_of_incomplete_rows()) {
        match places.iter_mut().find(|alike| alike[0].span == note.span) {
            Some(alike) => alike.push(note),
            None => places.push(vec![note]),
        }
    }
    let text = |alike: Vec<&Note>| match alike[..] {
        [only] => only.text(),
        _ => {
            let most = counted(alike.iter().map(|note| note.count).max()?, "row");
            Some(text!(
                "Each result leaves out the rows that are incomplete for it, which is at most {most}."
            ))
        }
    };
    places.into_iter().filter_map(text).collect()
}

fn groups_of(table: &TableType) -> Option<Prose> {
    let group = |group: &Group| format!("{} ({})", group.name, counted(group.places.len(), "column"));
    Some(text!("Its groups are {}.", some_of(table.battery.as_ref()?.groups.iter().map(group), 12)))
}

pub(super) fn working(
    outcome: Outcome,
    expr: &Expr,
    step: &Step,
    noted: &[Note],
    digits: Digits,
) -> Evaluated<Effect> {
    let mut page = Page::new(digits);
    outcome.explain(&mut page);
    if page.blocks.is_empty() {
        let message = format!("There is no worked solution for `{}`.", expr.label);
        return Err(Diagnostic::new(Code::NoWorking, expr.span, message).help(
            "`explain` works through the formulas that a course does by hand. `help` with a function's name shows its formula.",
        ));
    }
    add_remarks(&mut page, step, noted);
    Ok(Effect::Result { value: outcome.value, type_name: expr.ty.to_string(), page: Box::new(page) })
}

/// The checker's notes and then the evaluator's, except those on incomplete rows: only a result has these.
pub(super) fn notes(step: &Step, noted: &[Note]) -> Vec<Prose> {
    let noted = noted.iter().filter(|note| !note.is_of_incomplete_rows()).filter_map(Note::text);
    step.notes.iter().cloned().chain(noted).collect()
}

/// The checker's cautions and then the evaluator's.
pub(super) fn cautions(step: &Step, noted: &[Note]) -> Vec<Caution> {
    step.cautions.iter().cloned().chain(noted.iter().filter_map(Note::caution)).collect()
}

fn add_remarks(page: &mut Page, step: &Step, noted: &[Note]) {
    page.caution(cautions(step, noted));
    page.notes.extend(notes(step, noted));
    for note in noted {
        let NoteKind::Weighted(weights) = &note.kind else { continue };
        page.methods.extend(weights.methods());
        // That a sample has no design is worth saying in full.
        let is_named = page.names_design && !weights.design.name.is_empty();
        let sentence =
            Some(weights.sentence()).filter(|own| !is_named && !own.is_empty() && !page.notes.contains(own));
        page.notes.extend(sentence);
        let doubt = weights.design.doubt.clone().map(|text| Caution { code: "replicate_method", text });
        page.caution(doubt.filter(|own| !page.cautions.contains(own)));
    }
}

/// Whether a result has itself said that it left rows out.
fn counts_rows_left_out(page: &Page, value: &Value) -> bool {
    let plotted = value.as_plot().and_then(|plot| plot.sample.as_ref());
    page.cases.as_ref().is_some_and(|cases| cases.left_out > 0)
        || plotted.is_some_and(|sample| sample.left_out > 0)
}
