//! `use`: what becomes of the passing filter, and whose place the new table's rows take.

use std::sync::Arc;

use foldhash::HashMap;

use super::lineage::{Change, DeadEnd};
use super::selection::beside_and;
use super::typed::{Action, Ancestor, EarlierFilter, Expr, Node, Using};
use super::{Findings, Session};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::on_one_line;
use crate::syntax::tree::{self, ExprKind, Statement};
use crate::value::{Filter, Identity, Parent, RowsType, Type};

/// Rows that the new table's were drawn from, directly or through other tables.
struct DrawnFrom {
    ancestor: Ancestor,
    parent: Parent,
    /// Whether rows may have been lost on the way to the new table.
    may_lose_rows: bool,
    /// Whether it is one of the tables of a `join`, or leads to one.
    is_joined: bool,
}

impl Session<'_> {
    pub(super) fn use_statement(
        &mut self,
        written: &tree::Expr,
        statement: &Statement,
    ) -> (Option<Action>, Findings) {
        let (table, mut found, starts_afresh) = self.used_table(written);
        let rows = table.ty.rows().filter(|_| found.is_sound(statement)).cloned();
        let Some(rows) = rows else {
            self.fail_current(statement.span, &mut found);
            return (None, found);
        };
        self.record_drawings(&mut found);
        let (earlier, current) =
            (self.scope.filter.clone(), self.scope.current_rows().map(|rows| rows.identity));
        let inherited =
            self.scope.has_designs.then(|| self.scope.lineage.inherited(rows.identity, true, &[]));
        if let Some(sampling) = inherited.flatten() {
            self.scope.lineage.update(rows.identity, |history| history.sampling = Some(sampling));
        }
        if self.scope.has_designs {
            self.outdate_design(&rows, written);
        }
        let mut sources = self.sources_of(&rows);
        let is_from_current = sources.iter().any(|source| Some(self.successor(source)) == current);
        let is_same = Some(rows.identity) == current;
        let basis = self.scope.basis_of(&table);
        let is_summary = current.is_some_and(|current| basis.contains(&current));
        let earlier_filter = match (&earlier, &rows.filter) {
            (Some(earlier), Some(new)) if is_same && starts_afresh => {
                EarlierFilter::Replaced(self.second_filter(earlier, new, written))
            }
            (_, None) if is_same && starts_afresh && !rows.is_trimmed => EarlierFilter::Lifted,
            (Some(_), None) if !starts_afresh && (is_same || is_from_current) => EarlierFilter::MadeFinal,
            (Some(_), None) if !starts_afresh && is_summary => EarlierFilter::Summarised,
            (Some(_), Some(_)) if !starts_afresh && (is_same || is_from_current) => EarlierFilter::Kept,
            _ => EarlierFilter::Ended,
        };
        if !basis.is_empty() && !self.scope.lineage.history(rows.identity).was_current {
            self.scope.lineage.update(rows.identity, |history| history.made_from = basis);
        }
        let changes_rows = rows.is_trimmed || !sources.is_empty();
        let change = changes_rows.then(|| Change { slot: self.scope.new_slot(), span: statement.span });
        let mut whole = RowsType { filtered: rows.version.is_some(), filter: None, ..rows.clone() };
        let (mut main, mut named) = (None, None);
        if let Some(change) = change {
            whole = self.scope.lineage.change(&rows, change, rows.is_trimmed);
            main = self.take_place_of(&mut sources, rows.identity, change);
            let lost = main.map(|main| &sources[main].parent.rows).unwrap_or(&rows);
            named = self.file_named(lost).filter(|_| !is_same && !is_from_current);
        }
        let adds_columns = matches!(&table.node, Node::Table(_, layout) if layout.has_new_values());
        let slot = self.make_current(table.ty.on_rows(whole), table.span, &mut found);
        self.scope.filter =
            rows.filter.as_deref().map(|filter| Arc::new(Filter { is_in_use: true, ..filter.clone() }));
        let using = Using {
            slot,
            rows: rows.identity,
            is_filtered: rows.filter.is_some(),
            earlier_filter,
            adds_columns,
            change: change.map(|change| change.slot),
            ancestors: sources.into_iter().map(|source| source.ancestor).collect(),
            main,
            is_trimmed: rows.is_trimmed,
            is_summary,
            named,
            text: on_one_line(self.sources.text(statement.span)).into(),
        };
        (Some(Action::Use { table, using: Box::new(using) }), found)
    }

    /// The table, and whether it starts from all rows. Only a name does, or a `where` on the current table's rows.
    fn used_table(&mut self, written: &tree::Expr) -> (Expr, Findings, bool) {
        let current = self.scope.current_rows().map(|rows| rows.identity);
        let has_filter = self.scope.filter.is_some();
        let mut check = |is_filtered: bool| {
            self.check(|checker| {
                checker.is_in_use = true;
                checker.filtered = checker.filtered.filter(|_| is_filtered);
                let table = checker.plain(written);
                checker.require_table(table, "use")
            })
        };
        let kind = &written.bare().kind;
        if matches!(kind, ExprKind::Name(_) | ExprKind::Select { groups: None, .. }) {
            let (table, found) = check(false);
            let is_current = table.ty.rows().is_some_and(|rows| Some(rows.identity) == current);
            if is_current || !has_filter || matches!(kind, ExprKind::Name(_)) {
                return (table, found, true);
            }
        }
        let (table, found) = check(true);
        (table, found, false)
    }

    /// The error for a second filter, should it bring rows back. On the same columns, it is meant to.
    fn second_filter(&self, earlier: &Filter, new: &Filter, written: &tree::Expr) -> Option<Diagnostic> {
        if earlier.columns == new.columns {
            return None;
        }
        let (first, typed) = (earlier.text(), self.sources.text(written.span));
        let (span, narrowed) = match &written.bare().kind {
            ExprKind::Select { condition: Some(condition), .. } => {
                (condition.span, format!("{first} and {}", beside_and(condition, self.sources)))
            }
            _ => (written.span, format!("{typed} where {first}")),
        };
        let help = format!(
            "To start again from all rows, remove the first filter: `use data; use {typed}`. To narrow it down, give both conditions."
        );
        let error = Diagnostic::new(Code::FilterInUse, span, "").label("a second filter");
        Some(error.help(help).fix(span, narrowed))
    }

    fn successor(&self, source: &DrawnFrom) -> Identity {
        self.scope.lineage.successor(source.ancestor.rows)
    }

    /// The ancestors of `rows` that haven't yet given way to them. Each comes after its child, a first parent first.
    fn sources_of(&self, rows: &RowsType) -> Vec<DrawnFrom> {
        let lineage = &self.scope.lineage;
        let parents = |child: Identity, at: Option<usize>, may_lose_rows: bool, is_joined: bool| {
            let drawing = lineage.drawing(child).filter(|drawing| drawing.is_traced);
            let parents = drawing.map_or(&[][..], |drawing| &drawing.parents);
            let source = move |(side, parent): (usize, &Parent)| DrawnFrom {
                ancestor: Ancestor { rows: lineage.table_of(&parent.rows), child: at, side, gives_way: true },
                parent: parent.clone(),
                may_lose_rows: may_lose_rows || parent.may_lose_rows,
                is_joined: is_joined || parents.len() > 1,
            };
            parents.iter().enumerate().rev().map(source)
        };
        let mut pending: Vec<DrawnFrom> = parents(rows.identity, None, false, false).collect();
        let (mut sources, mut visits) = (vec![], HashMap::<Identity, usize>::default());
        while let Some(source) = pending.pop() {
            // A second visit shows that rows were paired with their own kind. A third would add nothing.
            let visits = visits.entry(source.ancestor.rows).or_default();
            *visits += 1;
            if *visits <= 2 {
                let at = Some(sources.len());
                pending.extend(parents(source.ancestor.rows, at, source.may_lose_rows, source.is_joined));
                sources.push(source);
            }
        }
        sources
    }

    /// Makes the rows of `sources` give way to `new`. Gives the place of the one whose record of exclusions goes on.
    fn take_place_of(&mut self, sources: &mut [DrawnFrom], new: Identity, change: Change) -> Option<usize> {
        let current = self.scope.current_rows().map(|rows| rows.identity);
        let ends: Vec<Identity> = sources.iter().map(|source| self.successor(source)).collect();
        let mut times = HashMap::<Identity, usize>::default();
        ends.iter().for_each(|&end| *times.entry(end).or_default() += 1);
        let mut candidates = vec![];
        for (at, (source, &end)) in sources.iter_mut().zip(&ends).enumerate() {
            self.scope.lineage.enrol(&source.parent.rows);
            let (rows, history) = (source.ancestor.rows, self.scope.lineage.history(end));
            let is_root = self.scope.lineage.drawing(rows).is_none_or(|drawing| !drawing.is_traced);
            let has_left = end != rows && self.scope.lineage.history(rows).was_looked_up;
            let is_looked_up = source.is_joined && !history.was_current && self.set_apart(&source.parent);
            source.ancestor.gives_way = !has_left && history.dead_end.is_none() && times[&end] == 1;
            if !has_left && !is_looked_up && is_root {
                candidates.push((Some(end) != current, at));
            }
            let lineage = &mut self.scope.lineage;
            lineage.update(rows, |history| history.was_looked_up |= is_looked_up);
            if source.ancestor.gives_way {
                lineage.replace(end, new, source.may_lose_rows.then_some(change));
            } else if !has_left && history.dead_end.is_none() {
                lineage.update(end, |history| history.dead_end = Some(DeadEnd::Paired(change.span)));
            }
        }
        let (_, main) = candidates.into_iter().min()?;
        let earlier = self.scope.lineage.history(ends[main]);
        let loss = sources[main].may_lose_rows.then_some(change);
        self.scope.lineage.update(new, |history| {
            history.made_from = earlier.made_from;
            history.loss_since_made = history.loss_since_made.max(earlier.loss_since_made).max(loss);
        });
        Some(main)
    }

    /// Gives a named table that `join` only looks rows up in an identity of its own, so that it keeps all its rows.
    fn set_apart(&mut self, parent: &Parent) -> bool {
        let is_plain = |rows: &RowsType| rows.identity == parent.rows.identity && rows.version.is_none();
        let mut is_named = false;
        let apart = Identity::fresh();
        for name in [Some(&parent.label.typed), parent.rows.owner.as_ref()].into_iter().flatten() {
            let Some(mut meaning) = self.scope.values.get(name, &self.scope.now).cloned() else { continue };
            if let Type::Table(_, rows) = &mut meaning.ty
                && is_plain(rows)
            {
                (rows.identity, rows.lined_up, is_named) = (apart, None, true);
                self.scope.values.define(name, meaning, &mut self.scope.now);
            }
        }
        is_named
    }

    /// The name under which the table of `rows` was loaded, if it still has it.
    fn file_named(&self, rows: &RowsType) -> Option<Arc<str>> {
        let named = self.scope.values.get(rows.owner.as_ref()?, &self.scope.now)?;
        rows.owner.clone().filter(|_| named.ty.rows().is_some_and(|own| own.identity == rows.identity))
    }

    /// After a statement that was to change the current table has failed, nothing on its rows can be trusted.
    pub(super) fn fail_current(&mut self, span: Span, found: &mut Findings) {
        if let Some(rows) = self.scope.current_rows().cloned() {
            self.scope.lineage.enrol(&rows);
            self.scope.lineage.update(rows.identity, |history| history.dead_end = Some(DeadEnd::Failed));
        }
        self.make_current(Type::Unknown, span, found);
    }
}
