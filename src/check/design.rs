//! `design`: how the current table was sampled, and which tables that still holds for.

use std::sync::Arc;

use super::typed::{Action, Expr};
use super::{Checker, Findings, Session};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::library;
use crate::library::frame::DesignSlot;
use crate::syntax::tree::{self, Binding, Entry, ExprKind, Name, Statement};
use crate::text::Label;
use crate::value::show::spelled;
use crate::value::{Drawing, Identity, RowsType};

use super::lineage::Lineage;

/// What is known of how some rows were sampled.
#[derive(Clone, Debug)]
pub(super) enum Sampling {
    /// All rows count alike, as `design none` has said.
    Plain,
    Given(GivenDesign),
    /// They were made from a table with a design, which doesn't fit them. It has that table's name.
    Remade(Label),
    /// Their file weights them by this column, and no `design` line has said how.
    Unsettled(Arc<str>),
    /// This column of their design has been given new values since.
    Outdated(Arc<str>),
    /// The `design` line has an error.
    Failed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GivenDesign {
    pub slot: DesignSlot,
    pub span: Span,
    pub is_counts: bool,
    pub has_replicates: bool,
    pub has_weights: bool,
}

impl Session<'_> {
    /// Without options, it is `design none`.
    pub(super) fn design_statement(
        &mut self,
        options: &[Binding],
        statement: &Statement,
    ) -> (Option<Action>, Findings) {
        let (checked, mut found) = self.check(|checker| {
            checker.filtered = None;
            let table =
                checker.current_table("`design` says how the current table was sampled", statement.span);
            let rows = table.ty.rows()?.clone();
            let value = (!options.is_empty()).then(|| checker.design(options, statement.span));
            Some((rows, value))
        });
        let Some((rows, value)) = checked else { return (None, found) };
        let has = |name: &str| options.iter().any(|option| &*option.name.text == name);
        let slot = DesignSlot { slot: self.scope.new_slot(), rows: rows.identity };
        let sampling = match value {
            _ if !found.is_sound(statement) => Sampling::Failed,
            None => Sampling::Plain,
            Some(_) => {
                let (is_counts, has_replicates) = (has("counts"), has("replicates"));
                Sampling::Given(GivenDesign {
                    slot,
                    span: statement.span,
                    is_counts,
                    has_replicates,
                    has_weights: is_counts || has("weight"),
                })
            }
        };
        let earlier = self.scope.lineage.sampling(rows.identity, &[]);
        if let (Some(Sampling::Given(old)), Sampling::Given(new)) = (earlier, &sampling)
            && old.has_weights
            && !new.has_weights
        {
            found.notes.push(
                "This takes the place of the earlier design, so the rows are no longer weighted.".into(),
            );
        }
        let names = statement.kind.names_used().into_iter().map(|name| name.text.to_lowercase());
        self.scope.design_columns.insert(slot.slot, names.collect());
        self.set_sampling(&rows, sampling);
        (Some(value.map_or(Action::Nothing, |value| Action::Design { slot: slot.slot, value })), found)
    }

    /// A design has read its columns once, so it can't go on after `use [data, w = ...]` has replaced one of them.
    pub(super) fn outdate_design(&mut self, rows: &RowsType, written: &tree::Expr) {
        let (Some(Sampling::Given(design)), ExprKind::List(entries)) =
            (self.scope.lineage.sampling(rows.identity, &[]), &written.bare().kind)
        else {
            return;
        };
        let is_used =
            |name: &&Name| self.scope.design_columns[&design.slot.slot].contains(&name.text.to_lowercase());
        if let Some(name) = entries.iter().filter_map(|entry| entry.label.as_ref()).find(is_used) {
            self.set_sampling(rows, Sampling::Outdated(name.text.clone()));
        }
    }

    /// Nothing is computed from the current table's rows once its `design` line has an error.
    pub(super) fn fail_design(&mut self) {
        self.scope.current_rows().cloned().inspect(|rows| self.set_sampling(rows, Sampling::Failed));
    }

    fn set_sampling(&mut self, rows: &RowsType, sampling: Sampling) {
        self.scope.has_designs = true;
        self.scope.lineage.enrol(rows);
        self.scope.lineage.update(rows.identity, |history| history.sampling = Some(sampling));
    }
}

impl Checker<'_> {
    /// The options are checked as the arguments of a call are.
    fn design(&mut self, options: &[Binding], span: Span) -> Expr {
        let entry =
            |Binding { name, value }: &Binding| Entry { label: Some(name.clone()), value: value.clone() };
        let value =
            self.builtin_call(library::survey::statement(), &Vec::from_iter(options.iter().map(entry)), span);
        self.finished(value)
    }

    /// The design that holds for `rows`. `Err(None)` means that its line has an error.
    pub(super) fn design_of(
        &mut self,
        rows: &RowsType,
        span: Span,
    ) -> Result<Option<GivenDesign>, Option<Diagnostic>> {
        if !self.scope.has_designs {
            return Ok(None);
        }
        let error = |message: String, help: String| {
            Err(Some(Diagnostic::new(Code::Design, span, message).label("needs a `design` line").help(help)))
        };
        match self.scope.lineage.sampling(self.scope.lineage.table_of(rows), &self.found.drawings) {
            None | Some(Sampling::Plain) => Ok(None),
            Some(Sampling::Failed) => Err(None),
            Some(Sampling::Given(design)) => {
                self.found.needs.push(design.slot.slot);
                self.found.followed.push(design.slot.rows);
                Ok(Some(design))
            }
            Some(Sampling::Remade(source)) if rows.owner.is_none() => {
                let message = format!("These values were taken from `{source}`, and its design doesn't describe them.");
                let help = "Choose rows with `where`, which keeps the design. To count every value alike, type `design none` first.";
                Err(Some(Diagnostic::new(Code::Design, span, message).label("would ignore the design").help(help)))
            }
            Some(Sampling::Remade(source)) => error(
                format!("These rows were made from `{source}`, which has a design, and that design doesn't describe them."),
                "While they are the current table, give them a `design` line of their own, or `design none` to count every row alike. A design holds on only after `use` of a `sort`, or of a `join` that adds columns.".into(),
            ),
            Some(Sampling::Outdated(column)) => error(
                format!("`{column}` has been given new values since the `design` line that used it."),
                "Give that line again, so that it takes the new values.".into(),
            ),
            Some(Sampling::Unsettled(column)) => {
                let column = spelled(&column);
                error(
                    format!("SPSS weights the cases of this file by `{column}`, and no `design` line says what those weights are."),
                    format!("If they are a survey's sampling weights, add `design weight={column}` while this is the current table. If each row stands for that many cases, as SPSS assumes, add `design counts={column}`. To count each row once, add `design none`."),
                )
            }
        }
    }
}

impl Lineage {
    /// `fresh` are the drawings of the statement in hand, which aren't recorded yet.
    pub fn sampling(&self, rows: Identity, fresh: &[(Identity, Arc<Drawing>)]) -> Option<Sampling> {
        let own = self.history(self.successor(rows)).sampling;
        own.or_else(|| self.inherited(rows, false, fresh))
    }

    /// What `rows` have from the tables that they were drawn from. A design stays with them only if they `take_place`
    /// of those, since only then does the run know which row is which.
    pub fn inherited(
        &self,
        rows: Identity,
        takes_place: bool,
        fresh: &[(Identity, Arc<Drawing>)],
    ) -> Option<Sampling> {
        let drawing = self.drawing(rows).or_else(|| Some(&fresh.iter().find(|(own, _)| *own == rows)?.1))?;
        let mut found = drawing.parents.iter().filter_map(|parent| {
            let table = self.table_of(&parent.rows);
            let own = self.history(self.successor(table)).sampling;
            let sampling = own.or_else(|| self.inherited(table, takes_place && drawing.is_traced, fresh))?;
            (!matches!(sampling, Sampling::Plain)).then_some((sampling, parent))
        });
        let (sampling, parent) = found.next()?;
        let is_kept = takes_place && drawing.is_traced && !drawing.is_random && found.next().is_none();
        Some(if matches!(sampling, Sampling::Given(_)) && !is_kept {
            Sampling::Remade(parent.label.clone())
        } else {
            sampling
        })
    }
}
