//! `by`: what it groups by, and the table or column that the groups' values make.

use std::sync::Arc;

use super::Checker;
use super::reads::{Uses, keeps_rows};
use super::typed::{Expr, Gather, Node, Over};
use crate::data::Kind;
use crate::data::names::first_free;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree::{self, Arithmetic, ExprKind, Operator};
use crate::text::text;
use crate::value::{Content, Field, RowsType, TableType, Type};

impl Checker<'_> {
    pub(super) fn groups(&mut self, groups: &tree::Expr) -> Expr {
        // `by a + b` and `by a and b` are how R and English list groups.
        let both = match &groups.kind {
            ExprKind::Binary(Operator::And | Operator::Arithmetic(Arithmetic::Add), a, b)
                if [a, b].iter().all(|side| matches!(side.kind, ExprKind::Name(_))) =>
            {
                Some(format!("[{}, {}]", self.text(a.span), self.text(b.span)))
            }
            _ => None,
        };
        let (earlier, groups) = (self.found.errors.len(), self.plain(groups));
        if let Some(both) = both {
            let advice = format!("To group by both columns, write `by {both}`.");
            let misused = self.found.errors[earlier..]
                .iter_mut()
                .filter(|error| matches!(error.code, Code::WrongType | Code::NotTwoValued));
            misused.for_each(|error| error.help = Some(advice.clone()));
            self.found.notes.push(text!(
                "The groups are the values of `{}`, which is one computed column. ⟦{advice}⟧",
                groups.label
            ));
        }
        match &groups.ty {
            Type::Column(..) | Type::Unknown => groups,
            Type::Table(table, _) if !table.open => self.flat(groups),
            other => {
                let message = format!(
                    "`by` needs a column to group by, or a list of columns, but `{}` is {}.",
                    groups.label,
                    other.in_words()
                );
                self.fail(self.with_ways_out(Diagnostic::new(Code::WrongType, groups.span, message), &groups))
            }
        }
    }

    /// A result that has no number to tabulate but its n stands for its own value, or else for its first table.
    pub(super) fn to_tabulate(&self, whole: Expr) -> Expr {
        let Type::Record(record) = &whole.ty else { return whole };
        let table = record.fields.iter().find(|(_, ty)| ty.table().is_some());
        let has_figures = numeric_fields(&whole.ty).iter().any(|(field, _)| field.name != "n");
        let field = record.field("value").or(table).filter(|_| !has_figures).cloned();
        self.standing_for(whole, field)
    }

    pub(super) fn by(
        &mut self,
        value: Expr,
        groups: Expr,
        first_own: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        let rows = self.reaches(&value, &uses, Some(&groups), "by")?;
        let mut by = self.typed(Node::Failed, Type::Unknown, span);
        let (gather, columns) = match &value.ty {
            Type::Column(content, own) if keeps_rows(&value, &uses) => {
                if matches!(value.node, Node::Read { .. }) {
                    let (column, groups) = (&value.label, &groups.label);
                    self.found.notes.push(text!("`{column}` is the same within groups as among all rows. ⟦To compare the groups: `mean({column}) by {groups}`.⟧"));
                }
                by.ty = Type::Column(
                    content.rearranged(),
                    if own.filtered { rows.under(own.filter.as_ref()) } else { rows },
                );
                (Gather::Scatter, vec![])
            }
            Type::Column(content, _) => (Gather::Stack, vec![("value".into(), content.rearranged())]),
            Type::Table(table, _) => (Gather::Stack, table.rearranged().columns.to_vec()),
            other => {
                by.ty = other.clone();
                tabulated(other)
            }
        };
        let (keys, key_columns): (Vec<usize>, Vec<_>) =
            key_columns(&groups, &value, &columns).into_iter().unzip();
        if uses.has_model_scores || !keeps_rows(&value, &uses) {
            self.caution_on_norms(&uses);
        }
        if !matches!(gather, Gather::Scatter | Gather::Panels) {
            let open = matches!(&value.ty, Type::Table(table, _) if table.open);
            let table = TableType::new([key_columns, columns].concat()).open(open);
            by.ty = Type::Table(Arc::new(table), RowsType::own(&by.label, None));
        }
        by.node = Node::By {
            over: Box::new(Over { value, sources: uses.sources }),
            groups: Box::new(groups),
            keys,
            gather,
        };
        Ok(by)
    }
}

/// How plots, results or single values are put together, and the columns that they make.
pub(super) fn tabulated(ty: &Type) -> (Gather, Vec<(Arc<str>, Content)>) {
    let named = |name: &str, kind| (Arc::<str>::from(name), Content::of(kind));
    match ty {
        plot if plot.is_plot() => (Gather::Panels, vec![]),
        Type::Record(_) => {
            let fields = numeric_fields(ty).into_iter();
            let (fields, columns) = fields.map(|(field, kind)| (field, named(field.name, kind))).unzip();
            (Gather::Fields(fields), columns)
        }
        single => (Gather::Single, vec![named("value", single.kind().unwrap_or(Kind::Number))]),
    }
}

/// A name for a column of keys that none of the results' columns has.
pub(super) fn free_heading(name: Arc<str>, taken: &[(Arc<str>, Content)]) -> Arc<str> {
    let is_free = |name: &String| taken.iter().all(|(taken, _)| **taken != **name);
    first_free(&name, |n| format!("{name}{}", "_group".repeat(n)), is_free).into()
}

/// The fields of a result that `by` makes columns of.
fn numeric_fields(ty: &Type) -> Vec<(&'static Field, Kind)> {
    let Type::Record(record) = ty else { return vec![] };
    let single = |(field, ty): &(&'static Field, Type)| match ty.plain() {
        Type::Single(kind) if *kind == Kind::Number || field.name == "value" => Some((*field, *kind)),
        _ => None,
    };
    record.fields.iter().filter_map(single).collect()
}

/// The columns that say which group a row is, each with its place among the groups' columns. One that the stacked
/// tables have themselves isn't repeated.
fn key_columns(
    groups: &Expr,
    value: &Expr,
    taken: &[(Arc<str>, Content)],
) -> Vec<(usize, (Arc<str>, Content))> {
    let keys = match &groups.ty {
        Type::Table(table, _) => table.columns.to_vec(),
        other => other.content().map(|content| (groups.column_name(), content.clone())).into_iter().collect(),
    };
    let own = if let Type::Table(table, _) = &value.ty { &*table.columns } else { &[] };
    let is_own = |(name, key): &(Arc<str>, Content)| {
        own.iter().any(|(own, content)| own == name && content.origin == key.origin)
    };
    let renamed = |(name, content): (Arc<str>, Content)| (free_heading(name, taken), content.rearranged());
    keys.into_iter()
        .enumerate()
        .filter(|(_, key)| !is_own(key))
        .map(|(place, key)| (place, renamed(key)))
        .collect()
}
