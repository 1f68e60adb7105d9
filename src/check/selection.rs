//! `where`, alone or with `by`: whether it filters a value or chooses the rows that the value is computed from.

use std::sync::Arc;

use super::names::OwnColumns;
use super::reads::{Uses, keeps_rows, read};
use super::typed::{Expr, Node, Over, Slot};
use super::{Checker, Guard};
use crate::diagnostic::source::{Sources, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::library;
use crate::library::cautions::subgroup_norms;
use crate::library::frame::Builtin;
use crate::syntax::on_one_line;
use crate::syntax::tree::{self, ExprKind, Operator};
use crate::value::{Filter, Type};

/// The condition of a `where`.
struct Condition {
    test: Expr,
    /// The slot through which it reads the columns of the table that it filters, if it does.
    slot: Option<usize>,
    /// As it can be typed beside `and`.
    text: Arc<str>,
}

impl Checker<'_> {
    pub(super) fn select(
        &mut self,
        value: &tree::Expr,
        condition: Option<&tree::Expr>,
        groups: Option<&tree::Expr>,
        span: Span,
    ) -> Expr {
        let (first_own, may_be_table) = (self.found.locals, self.may_be_table(value));
        let written = (value, condition, groups);
        let value = self.guarded(Guard::Selection, |checker| checker.expr(value));
        let value = match value.ty.plain() {
            Type::Table(..) | Type::Record(_) if groups.is_some() => self.to_tabulate(value),
            _ => value,
        };
        let guard = if groups.is_some() { Guard::Selection } else { Guard::None };
        let condition = condition.map(|condition| {
            self.guarded(guard, |checker| checker.condition(condition, &value, may_be_table))
        });
        let groups = groups.map(|groups| self.groups(groups));
        if [Some(&value), condition.as_ref().map(|condition| &condition.test), groups.as_ref()]
            .into_iter()
            .flatten()
            .any(Expr::is_failed)
        {
            return self.failed(span);
        }
        let mut choosers = condition.iter().map(|condition| &condition.test).chain(&groups);
        if let Some(plausible) = choosers.find(|chooser| chooser.versions() > 0)
            && self.must_pool(std::slice::from_ref(&value))
        {
            return self.pooling(plausible, |checker| checker.select(written.0, written.1, written.2, span));
        }
        let filters = |condition: &Condition| {
            let same_rows =
                value.ty.rows().zip(condition.test.ty.rows()).is_some_and(|(a, b)| a.identity == b.identity);
            condition.slot.is_some() || same_rows || keeps_rows(&value, &Uses::of(&value, first_own))
        };
        let filters = condition.as_ref().is_some_and(filters);
        let selected = match (condition, groups) {
            (None, None) => Ok(value),
            (None, Some(groups)) => self.by(value, groups, first_own, span),
            (Some(condition), None) if filters => self.filter(value, condition, span),
            (Some(condition), None) => self.focus(value, condition.test, first_own, span),
            (Some(condition), Some(groups)) if filters && value.ty.content().is_some() => self
                .by(value, groups, first_own, span)
                .and_then(|column| self.filter(column, condition, span)),
            (Some(condition), Some(groups)) if filters => {
                self.filtered_tables(value, condition, groups, first_own, span)
            }
            (Some(condition), Some(groups)) => self
                .by(value, groups, first_own, span)
                .and_then(|table| self.focus(table, condition.test, first_own, span)),
        };
        selected.unwrap_or_else(|error| self.fail(error))
    }

    /// If `value` is a table, its own columns are in scope.
    fn condition(&mut self, condition: &tree::Expr, value: &Expr, may_be_table: bool) -> Condition {
        let slot = matches!(value.ty, Type::Table(..) | Type::Unknown).then(|| self.new_local());
        let own = slot.map(|slot| Expr {
            node: Node::Variable(Slot::Local(slot), None),
            ty: value.ty.clone(),
            span: value.span,
            label: value.label.clone(),
        });
        // An error in a statistic shouldn't hide a misspelt column in its condition, unless it may have been a table.
        let own = own.filter(|own| !own.is_failed() || may_be_table);
        let has_own = own.is_some();
        self.frame.tables.extend(own.map(|own| OwnColumns { table: read(own), is_used: false }));
        let mut test = self.plain(condition);
        let used = has_own && self.frame.tables.pop().is_some_and(|own| own.is_used);
        if !self.is_truth(&test, "`where`") {
            test = self.failed(test.span);
        } else if test.ty.rows().is_none() {
            let message = format!(
                "`where` chooses among rows, but `{}` is a single true or false, the same for all of them.",
                test.label
            );
            let error = Diagnostic::new(Code::WrongType, test.span, message).label("not a column");
            test = self.fail(error.help("Compare a column, as in `where math > 60`. To choose groups by a statistic, filter the table that `by` gives: `(mean(math) by school) where value > 60`."));
        }
        // Cautions repeat the condition in the code that they suggest, so it is kept whole.
        test.label.typed = test.label.code().replace('`', "").into();
        Condition { test, slot: slot.filter(|_| used), text: beside_and(condition, self.sources).into() }
    }

    fn filter(
        &mut self,
        value: Expr,
        Condition { test, slot, text }: Condition,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let columns = test.descendants().flat_map(columns_read).collect();
        let filter = Arc::new(Filter { conditions: vec![text], columns, is_in_use: false });
        let ty = self
            .shared_rows([&value, &test])?
            .map_or(Type::Unknown, |rows| value.ty.on_rows(rows.under(Some(&filter))));
        // A reading gives the condition beside n, so the label needn't.
        let label = value.label.clone();
        Ok(Expr {
            node: Node::Filter { value: Box::new(value), slot, condition: Box::new(test) },
            ty,
            span,
            label,
        })
    }

    /// `table where c by g`. As everywhere, the condition is judged among all rows, unless it is about
    /// columns that each group computes for itself.
    fn filtered_tables(
        &mut self,
        table: Expr,
        mut condition: Condition,
        groups: Expr,
        mut first_own: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let mut lets = vec![];
        let filtered = if matches!(table.node, Node::Read { .. }) {
            let filtered = self.filter(table, condition, span)?;
            let held = self.hold(&filtered.label.typed.clone(), filtered, &mut lets);
            first_own = self.found.locals;
            held
        } else {
            if condition.slot.is_none() {
                condition.test = self.hold(&condition.test.label.typed.clone(), condition.test, &mut lets);
            }
            self.filter(table, condition, span)?
        };
        let stacked = self.by(filtered, groups, first_own, span)?;
        Ok(self.enclose(lets, stacked, false, span))
    }

    fn focus(
        &mut self,
        value: Expr,
        condition: Expr,
        first_own: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        self.reaches(&value, &uses, Some(&condition), "where")?;
        self.caution_on_norms(&uses);
        let ty = value.ty.clone();
        let over = Box::new(Over { value, sources: uses.sources });
        Ok(self.typed(Node::Where { over, condition: Box::new(condition) }, ty, span))
    }

    pub(super) fn caution_on_norms(&mut self, uses: &Uses) {
        let caution =
            uses.normed.as_ref().map(subgroup_norms).filter(|caution| !self.found.cautions.contains(caution));
        self.found.cautions.extend(caution);
    }

    /// Whether an expression could be a table, going by its shape alone.
    fn may_be_table(&self, value: &tree::Expr) -> bool {
        match &value.bare().kind {
            ExprKind::Call { function, .. } => {
                self.own_function(&function.text).is_some()
                    || library::find(&function.text).is_none_or(Builtin::gives_table)
            }
            ExprKind::Binary(..) | ExprKind::In(..) | ExprKind::Negate(_) | ExprKind::Not(_) => false,
            _ => true,
        }
    }
}

/// A condition as it can be typed on either side of `and`.
pub(super) fn beside_and(condition: &tree::Expr, sources: &Sources) -> String {
    let text = on_one_line(sources.text(condition.span));
    match condition.kind {
        ExprKind::Binary(Operator::Or, ..) | ExprKind::If { .. } => format!("({text})"),
        _ => text,
    }
}

/// The names of the columns that one node reads, in small letters. A list that is written out has none.
fn columns_read(part: &Expr) -> Vec<String> {
    match (&part.node, &part.ty) {
        (Node::Read { .. }, Type::Table(table, _)) => table.names().map(str::to_lowercase).collect(),
        (Node::Read { .. }, _) if !part.label.starts_with('[') => vec![part.column_name().to_lowercase()],
        _ => vec![],
    }
}
