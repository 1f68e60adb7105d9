//! Names follow their rows. What can't follow is an error, and what was computed from earlier rows says so.

use std::sync::Arc;

use super::Checker;
use super::lineage::{Change, DeadEnd};
use super::scope::Scope;
use super::typed::{Expr, Frozen, Node, Slot};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::text::text;
use crate::value::{Identity, RowsType, Type};

/// A value that rests on more sets of rows than this remembers only those of tables that have been current.
const MOST_SOURCES: usize = 100;

impl Checker<'_> {
    /// `value` on the rows that now stand for its own, if a statement has changed those since it was computed.
    pub(super) fn followed(&self, value: Expr) -> Expr {
        let Some(rows) = value.ty.rows() else { return value };
        let lineage = &self.scope.lineage;
        let from = lineage.table_of(rows);
        let history = lineage.history(lineage.successor(from));
        let ty = match &history.changed {
            _ if history.dead_end.is_some() => value.ty.clone(),
            Some((now, _)) if now.version != rows.version => value.ty.on_rows(RowsType {
                filter: rows.filter.clone(),
                is_trimmed: rows.is_trimmed,
                versions: rows.versions,
                ..now.clone()
            }),
            _ => return value,
        };
        self.following(value, from, ty)
    }

    pub(super) fn following(&self, source: Expr, from: Identity, ty: Type) -> Expr {
        let is_fixed = source.constant().is_some() || matches!(source.root(), Some(Slot::Global(_)));
        let memo = (is_fixed && source.versions() == 0).then(|| self.memos.replace(self.memos.get() + 1));
        Expr {
            ty,
            span: source.span,
            label: source.label.clone(),
            node: Node::Follow { source: Box::new(source), from, memo },
        }
    }

    /// Takes note of the rows that the parts of `value` follow. If one can't, that has been reported.
    pub(super) fn can_follow(&mut self, value: &Expr) -> bool {
        let lineage = &self.scope.lineage;
        let mut can_follow = true;
        for part in value.descendants() {
            let Node::Follow { from, .. } = part.node else { continue };
            let history = lineage.history(lineage.successor(from));
            match history.dead_end {
                Some(DeadEnd::Paired(statement)) => self.report(paired(part, statement)),
                Some(DeadEnd::Failed) => self.found.blocked = true,
                None => self.found.needs.extend(history.changed.map(|(_, change)| change.slot)),
            }
            self.found.followed.push(from);
            can_follow &= history.dead_end.is_none();
        }
        can_follow
    }

    /// Whether a name can be used as the rows are now. If not, that has been reported.
    pub(super) fn is_up_to_date(&mut self, meaning: &Expr) -> bool {
        if !self.can_follow(meaning) {
            return false;
        }
        let Some(Slot::Global(slot)) = meaning.root() else { return true };
        let lineage = &self.scope.lineage;
        let rows = meaning.ty.rows().map(|rows| rows.identity);
        // A column's distinct or first values may go with rows that were lost, though other rows still have them.
        let is_picked = matches!(&meaning.ty, Type::Column(_, rows) if rows.is_trimmed);
        let lost_since = |rows| lineage.latest_loss_of(rows).filter(|loss| is_picked && loss.slot > slot);
        if let Some(loss) = rows.and_then(|rows| lineage.cut_off_by(rows).or_else(|| lost_since(rows))) {
            self.report(cut_off(meaning, loss));
            return false;
        }
        let has_lost = |basis: &&Identity| {
            rows != Some(lineage.successor(**basis))
                && !lineage.history(**basis).was_looked_up
                && lineage.latest_loss_of(**basis).is_some_and(|loss| loss.slot > slot)
        };
        let basis = self.scope.bases.get(&slot).map_or(&[][..], |basis| basis);
        let lost: Vec<Identity> = basis.iter().filter(has_lost).copied().collect();
        self.found.followed.extend(basis);
        if !lost.is_empty() && self.found.frozen.iter().all(|frozen| frozen.slot != slot) {
            self.found.frozen.push(Frozen {
                name: meaning.label.typed.clone(),
                span: meaning.span,
                slot,
                rows: lost,
            });
        }
        self.is_in_use || meaning.ty.rows().is_none_or(|rows| self.fits_current_table(meaning, rows))
    }

    /// Values that were typed before a table's rows were put in a new order would go to the wrong people.
    pub(super) fn in_one_order(&self, [a, b]: [(&Expr, &RowsType); 2]) -> Result<(), Diagnostic> {
        let lineage = &self.scope.lineage;
        for ((typed, loose), (_, table)) in [(a, b), (b, a)] {
            let is_typed =
                loose.owner.is_none() && loose.version.is_none() && loose.identity < table.identity;
            let change =
                || lineage.history(table.identity).changed.filter(|_| lineage.is_traced(table.identity));
            if let Some((_, change)) = is_typed.then(change).flatten() {
                let message = format!(
                    "`{}` isn't part of the table, and was named before the table's rows changed their order.",
                    typed.label
                );
                let error =
                    Diagnostic::new(Code::RowsDiffer, typed.span, message).label("in the earlier order");
                return Err(error.also(change.span, "the rows changed here").help("Add it to the table before that line, as in `use [data, name = ...]`. If it is in the new order, name it after that line."));
            }
        }
        Ok(())
    }

    /// A name on the rows that the current table was computed from has no row of its own in that table.
    fn fits_current_table(&mut self, meaning: &Expr, rows: &RowsType) -> bool {
        let lineage = &self.scope.lineage;
        let Some(current) = self.scope.current_rows().filter(|current| current.identity != rows.identity)
        else {
            return true;
        };
        let history = lineage.history(current.identity);
        let is_file =
            rows.owner.as_ref() == Some(&meaning.label.typed) && !lineage.history(rows.identity).was_current;
        if is_file || history.made_from.iter().all(|source| lineage.successor(*source) != rows.identity) {
            return true;
        }
        let name = &meaning.label;
        let Some(loss) = history.loss_since_made else {
            let note = text!(
                "`{name}` belongs to the rows that the current table was made from, and not to the current table's rows."
            );
            self.found.notes.extend((!self.found.notes.contains(&note)).then_some(note));
            return true;
        };
        let message = format!(
            "`{name}` belongs to the rows that the current table was made from. Those don't match its rows one for one, so the rows that it has lost can't be removed from `{name}`."
        );
        let error = Diagnostic::new(Code::RowsDiffer, meaning.span, message).label("on the earlier rows");
        self.report(error.also(loss.span, "rows went here").help(
            "Compute it from the current table's columns, or drop the rows before you make that table.",
        ));
        false
    }
}

impl Scope {
    /// The tables' rows that `value` was computed from, other than those that it stands on.
    pub(super) fn basis_of(&self, value: &Expr) -> Arc<[Identity]> {
        let lineage = &self.lineage;
        let mut basis = vec![];
        for part in value.descendants() {
            match &part.node {
                Node::Variable(Slot::Global(slot), _) => {
                    basis.extend(part.ty.rows().map(|rows| lineage.table_of(rows)));
                    basis.extend(self.bases.get(slot).into_iter().flat_map(|basis| basis.iter()));
                }
                // A typed list has a name only if it is read under one.
                Node::Constant(_) if self.values.get(&part.label, &self.now).is_some() => {
                    basis.extend(part.ty.rows().map(|rows| lineage.table_of(rows)));
                }
                _ => {}
            }
        }
        let own = value.ty.rows().map(|rows| lineage.table_of(rows));
        basis.iter_mut().for_each(|rows| *rows = lineage.successor(*rows));
        if own.is_some_and(|own| basis.contains(&own) || lineage.is_traced(own)) {
            return Arc::default();
        }
        basis.sort_unstable();
        basis.dedup();
        // A long chain of statistics on ever new lists would otherwise gather them all.
        if basis.len() > MOST_SOURCES {
            basis.retain(|&rows| lineage.history(rows).was_current);
        }
        basis.into()
    }
}

fn paired(value: &Expr, statement: Span) -> Diagnostic {
    let message = format!(
        "`{}` can't be matched to the current rows, since each of those was made from two of its rows.",
        value.label
    );
    Diagnostic::new(Code::RowsDiffer, value.span, message)
        .label("on the earlier rows")
        .also(statement, "the rows were paired here")
        .help("Add it to the table before that line, as in `use [data, name = ...]`, or compute it from the new table's columns.")
}

fn cut_off(value: &Expr, loss: Change) -> Diagnostic {
    let message = format!(
        "`{}` was made from a table that has lost rows since then, so it may hold rows that are gone.",
        value.label
    );
    Diagnostic::new(Code::RowsDiffer, value.span, message)
        .label("drawn from the earlier rows")
        .also(loss.span, "the table lost rows here")
        .help("Name it after that line, so that it is drawn from the rows that are left.")
}
