//! Evaluating over chosen rows: the one mechanism behind `where`, `by` and `bootstrap`.
//!
//! Data enters an expression only through a read, and a read sees only the rows of each focus around it.
//! So no function knows that rows were chosen.

use std::sync::Arc;

use super::{Evaluated, Evaluator, Local};
use crate::check::typed::{Expr, Over, Slot};
use crate::data::{Condition, Rows, Table};
use crate::diagnostic::Fault;
use crate::diagnostic::source::Span;
use crate::present::Caution;
use crate::text::words::{agree, count, counted};
use crate::text::{Label, Prose, text};
use crate::value::operators::{Branch, Live, lengths_differ, line_up};
use crate::value::{Outcome, Value, Weights};

#[derive(Clone)]
pub(super) struct Focus<'a> {
    pub first: Choice,
    /// If plausible values did the choosing, the choice in each of their versions after the first.
    pub later: Vec<Choice>,
    /// What did the choosing, for messages.
    pub label: &'a str,
}

#[derive(Clone)]
pub(super) struct Choice {
    /// The rows that were chosen from. A loose column of their number pairs off with them.
    pub base: Rows,
    pub chosen: Rows,
}

impl<'a> Focus<'a> {
    pub fn new(base: Rows, chosen: Rows, label: &'a str) -> Self {
        Self { first: Choice { base, chosen }, later: vec![], label }
    }

    /// There must be at least one choice.
    pub fn of_versions(mut choices: Vec<Choice>, label: &'a str) -> Self {
        Self { first: choices.remove(0), later: choices, label }
    }

    fn narrow(&self, value: Value, label: &str, version: Option<usize>) -> Result<Value, Fault> {
        let later = version.and_then(|version| self.later.get(version.checked_sub(1)?));
        let Choice { base, chosen } = later.unwrap_or(&self.first);
        match value.rows() {
            None => Ok(value),
            Some(rows) if rows.pairs_off_with(base) && !base.is_whole() => {
                Ok(value.paired_with(base).seen_on(chosen))
            }
            Some(rows) if rows.total() == chosen.total() => Ok(value.seen_on(&rows.within(chosen))),
            Some(rows) if rows.pairs_off_with(&base.unfiltered()) => {
                Ok(value.paired_with(&base.unfiltered()).seen_on(chosen))
            }
            Some(rows) => Err(lengths_differ((rows.count(), label), (base.count(), self.label))),
        }
    }
}

/// Something to say beside a result. The same one from several groups is said once, with their counts added.
#[derive(Clone)]
pub(super) struct Note {
    pub span: Span,
    pub kind: NoteKind,
    pub count: usize,
}

#[derive(Clone)]
pub(super) enum NoteKind {
    /// Rows in which this condition or group is missing.
    LeftOut(Label),
    /// Incomplete rows that this call left out.
    Incomplete(Label),
    /// Times that this call said what it did to the data, and what it said first.
    Reported(Label, Prose),
    /// Groups or entries in which the result is undefined: the word for one, the first of them, and why.
    Undefined(&'static str, String, String),
    /// Times that arithmetic mixed statistics of different rows, and what was seen first. It is a caution.
    Uneven(Prose),
    /// A design that a statistic has allowed for.
    Weighted(Arc<Weights>),
    /// What chose the rows of a statistic under a design, if it holds a statistic itself.
    TakenAsFixed(Label),
}

impl Note {
    /// Whether the two say the same of the same expression. Under `for`, one place holds several expressions.
    pub fn is_like(&self, other: &Self) -> bool {
        use NoteKind::*;
        self.span == other.span
            && match (&self.kind, &other.kind) {
                (LeftOut(a), LeftOut(b))
                | (Incomplete(a), Incomplete(b))
                | (Reported(a, _), Reported(b, _)) => a == b,
                (Weighted(a), Weighted(b)) => Arc::ptr_eq(&a.design, &b.design) && a.versions == b.versions,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            }
    }

    pub fn is_of_incomplete_rows(&self) -> bool {
        matches!(self.kind, NoteKind::Incomplete(_))
    }

    pub fn caution(&self) -> Option<Caution> {
        let NoteKind::Uneven(text) = &self.kind else { return None };
        Some(different_rows(text, self.count))
    }

    /// `None` for a caution, and for a design, which only a printed result names.
    pub fn text(&self) -> Option<Prose> {
        let subject = |call: &Label| {
            if call.is_result() { text!("`{call}`") } else { text!("⟦`{call}`¦The calculation⟧") }
        };
        Some(match (&self.kind, self.count) {
            (NoteKind::Uneven(_) | NoteKind::Weighted(..), _) => return None,
            (NoteKind::TakenAsFixed(label), _) => text!(
                "The standard error takes `{label}` as given, though it rests on a statistic of this same sample. ⟦Inside \
                 `estimate`, that statistic's own error counts too.⟧"
            ),
            (NoteKind::LeftOut(label), n) => text!(
                "{} {} left out because `{label}` is missing there.",
                counted(n, "row"),
                agree(n, "was", "were")
            ),
            (NoteKind::Incomplete(call), n) => {
                text!("{} left out {}.", subject(call), counted(n, "incomplete row"))
            }
            (NoteKind::Reported(_, text), 1) => text.clone(),
            (NoteKind::Reported(call, text), n) => {
                text!(
                    "{} reported {}, once for each group or call. The first time: {text}",
                    subject(call),
                    counted(n, "time")
                )
            }
            (NoteKind::Undefined(_, group, cause), 1) => text!("There is no result for {group}. {cause}"),
            (NoteKind::Undefined(noun, group, cause), n) => {
                text!("There is no result for {}. The first is {group}: {cause}", counted(n, noun))
            }
        })
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn note(&mut self, note: Note) {
        match self.notes.iter_mut().find(|earlier| earlier.is_like(&note)) {
            Some(earlier) => earlier.count += note.count,
            None if note.count > 0 => self.notes.push(note),
            None => {}
        }
    }

    pub(super) fn read(&mut self, source: &'a Expr, ambient: bool, live: Live) -> Evaluated<Outcome> {
        let outcome = self.outcome(source, live)?;
        let depth = match source.root() {
            Some(Slot::Local(slot)) => self.locals[slot].as_ref().map_or(0, |local| local.depth),
            _ => 0,
        };
        let ambient = self.state.filter().filter(|_| ambient);
        if ambient.is_none() && depth >= self.foci.len() {
            return Ok(outcome);
        }
        let mut value = outcome.value;
        if let Some((rows, filter)) =
            value.rows().zip(ambient).filter(|(rows, filter)| rows.total() == filter.total())
        {
            value = value.seen_on(&rows.within(filter));
        }
        let narrowed = self
            .foci
            .iter()
            .skip(depth)
            .try_fold(value, |value, focus| focus.narrow(value, &source.label, self.version));
        Ok(narrowed.map_err(|fault| fault.at(source.span))?.into())
    }

    pub(super) fn focused<T>(&mut self, focus: Focus<'a>, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.foci.push(focus);
        let evaluated = evaluate(self);
        self.foci.pop();
        evaluated
    }

    /// The rows that are present in any of the data that `over` reads.
    pub(super) fn rows_read(&mut self, over: &'a Over) -> Evaluated<Rows> {
        let mut all: Option<Rows> = None;
        for source in &over.sources {
            // A faulty row that is excused here is met again, and judged, where its value is used.
            all = match (all, self.operand(source, Live::NONE)?.rows()) {
                (Some(all), Some(rows)) if all.total() == rows.total() => Some(all.union(rows)),
                (Some(all), Some(rows)) if all.total() > rows.total() => Some(all),
                (all, rows) => rows.cloned().or(all),
            };
        }
        Ok(all.unwrap_or(Rows::all(0)))
    }

    /// The rows to choose from, and `chooser` on those of them that it has.
    pub(super) fn choose_from(
        &mut self,
        over: &'a Over,
        chooser: &'a Expr,
        value: Value,
    ) -> Evaluated<(Rows, Value)> {
        let read = self.rows_read(over)?;
        let own = value.rows().cloned();
        let mut both = [
            (Value::Table(Table::on(read.clone(), vec![])), &*over.sources[0].label),
            (value, &*chooser.label),
        ];
        let shared = line_up(&mut both).map_err(|fault| fault.at(chooser.span))?;
        let [_, (value, _)] = both;
        let is_loose = shared.is_some_and(|shared| shared.total() != read.total());
        Ok((own.filter(|_| is_loose).unwrap_or(read), value))
    }

    pub(super) fn over_chosen_rows(&mut self, over: &'a Over, condition: &'a Expr) -> Evaluated<Outcome> {
        self.note_fixed_choice(over, condition);
        let versions = self.versions_of_choice(over, condition)?;
        let choices = self.in_each_version(versions, |evaluator| {
            let test = evaluator.truth(condition, Live::ALL)?;
            let (base, test) = evaluator.choose_from(over, condition, test)?;
            Ok(Choice { base, chosen: evaluator.rows_where(&test, condition) })
        })?;
        self.focused(Focus::of_versions(choices, &condition.label), |evaluator| {
            evaluator.outcome(&over.value, Live::ALL)
        })
    }

    /// A column or table that is computed first and then filtered.
    pub(super) fn filter(
        &mut self,
        value: &'a Expr,
        slot: Option<usize>,
        condition: &'a Expr,
        live: Live,
    ) -> Evaluated {
        let (whole, test) = match slot {
            Some(slot) => {
                let outcome = self.outcome(value, live)?;
                self.locals[slot] = Some(Local {
                    outcome: outcome.clone(),
                    depth: self.foci.len(),
                    excused: None,
                    usages: vec![],
                });
                (outcome.value, self.truth(condition, live)?)
            }
            None => {
                let test = self.truth(condition, live)?;
                let Value::Column(kept) = &test else { unreachable!("a condition is a column") };
                (self.operand(value, Live::of(&Branch { condition: kept, taken: true, outer: live }))?, test)
            }
        };
        let mut both = [(whole, &*value.label), (test, &*condition.label)];
        line_up(&mut both).map_err(|fault| fault.at(condition.span))?;
        Ok(both[0].0.seen_on(&self.rows_where(&both[1].0, condition)))
    }

    fn rows_where(&mut self, test: &Value, condition: &Expr) -> Rows {
        let Value::Column(test) = test else { unreachable!("a condition is a column") };
        let cells = test.cells();
        self.note(Note {
            span: condition.span,
            kind: NoteKind::LeftOut(condition.label.clone()),
            count: cells.missing_count(),
        });
        test.rows().filter(&cells.truths(), Condition::Typed(condition.label.clone()))
    }
}

pub(super) fn different_rows(text: &Prose, times: usize) -> Caution {
    let groups = match times {
        1 => String::new(),
        _ => format!(
            " This was so in {} groups or calls, and the counts are those of the first.",
            count(times)
        ),
    };
    Caution { code: "different_rows", text: text!("{text}{groups}") }
}
