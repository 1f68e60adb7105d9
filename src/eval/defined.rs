//! The value that a statement has computed, as marking needs it.

use super::{Evaluated, Evaluator, number};
use crate::check::typed::{Action, Expr, Gather, Node, Step, Terms};
use crate::data::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::present::Digits;
use crate::text::Label;
use crate::value::show::literal;
use crate::value::{Declaration, Field, Outcome, Type, Value};

/// Of a statement that prints or names a value, and of a `mistake`.
#[derive(Clone)]
pub struct Defined {
    pub outcome: Outcome,
    pub ty: Type,
    pub label: Label,
    /// Those of its expression for each entry of a `for`.
    pub entries: Vec<Label>,
    pub digits: Digits,
    /// Whether the statement drew random numbers of its own.
    pub is_random: bool,
    /// Whether it is a table from `by` or `for`, with a column for each field of the groups' results.
    pub has_fields_by_group: bool,
    /// The lengths of the columns that it was computed from.
    pub lengths: Vec<usize>,
    /// What a task is worth, or a mistake still earns.
    pub points: f64,
    pub within: Option<f64>,
    pub options: Vec<Cell>,
    pub either_sign: bool,
    /// If it is one field of a result: that kind of result, and the field.
    pub field: Option<(&'static Declaration, &'static Field)>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn defined(
        &mut self,
        step: &'a Step,
        outcome: &Outcome,
        digits: Digits,
    ) -> Evaluated<Option<Defined>> {
        let plain = |value: &Expr| Defined {
            outcome: outcome.clone(),
            ty: value.ty.clone(),
            label: step.subject.clone(),
            entries: entries_of(value),
            digits,
            is_random: value.is_random(),
            has_fields_by_group: has_fields_by_group(value),
            lengths: vec![],
            points: 0.0,
            within: None,
            options: vec![],
            either_sign: false,
            field: field_of(value),
        };
        Ok(Some(match &step.action {
            Action::Let { value, .. } if value.versions() > 0 => return Ok(None),
            Action::Print { value, .. }
            | Action::Let { value, .. }
            | Action::Explain(value)
            | Action::Quote(value) => plain(value),
            Action::Mistake { value, points } => Defined { points: *points, ..plain(value) },
            Action::Task { value, terms, .. } => {
                let Terms { points, within, options, either_sign } = &**terms;
                can_be_answered(&outcome.value, options, value)?;
                let within = within.as_ref().map(|within| self.tolerance(within)).transpose()?;
                let lengths = value.descendants().map(Expr::length).filter(|&length| length > 1).collect();
                Defined {
                    lengths,
                    points: *points,
                    within,
                    options: options.clone(),
                    either_sign: *either_sign,
                    ..plain(value)
                }
            }
            _ => return Ok(None),
        }))
    }

    fn tolerance(&mut self, within: &'a Expr) -> Evaluated<f64> {
        Some(number(&self.value(within)?))
            .filter(|tolerance| *tolerance >= 0.0)
            .ok_or_else(|| Diagnostic::new(Code::OutOfRange, within.span, "A tolerance is 0 or more."))
    }
}

fn entries_of(value: &Expr) -> Vec<Label> {
    let each = value
        .descendants()
        .filter_map(|part| if let Node::For(each) = &part.node { Some(&each.values) } else { None });
    each.flatten().map(|entry| entry.label.clone()).collect()
}

fn has_fields_by_group(value: &Expr) -> bool {
    match &value.node {
        Node::By { gather, .. } => matches!(gather, Gather::Fields(_)),
        Node::For(each) => matches!(each.gather, Gather::Fields(_)),
        Node::Block { result, .. } => has_fields_by_group(result),
        _ => false,
    }
}

fn field_of(value: &Expr) -> Option<(&'static Declaration, &'static Field)> {
    match &value.node {
        Node::Field(result, field) if let Type::Record(record) = &result.ty => {
            Some((record.declaration, field))
        }
        Node::Read { source, .. } | Node::Follow { source, .. } => field_of(source),
        Node::Where { over, .. } => field_of(&over.value),
        _ => None,
    }
}

fn can_be_answered(answer: &Value, options: &[Cell], value: &Expr) -> Evaluated<()> {
    let problem = match answer {
        Value::Single(Cell::Missing) => "This model answer is a missing value.".into(),
        Value::Single(cell) if !options.is_empty() && !options.contains(cell) => {
            format!("This model answer is {}, which isn't one of the task's options.", literal(cell))
        }
        _ if answer.rows().is_some_and(|rows| rows.count() == 0) => "This model answer has no rows.".into(),
        _ => return Ok(()),
    };
    Err(Diagnostic::new(Code::Exercise, value.span, problem))
}
