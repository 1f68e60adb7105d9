//! What the values of a `for` make together: a table, or the panels of a plot.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Checker;
use super::each::Results;
use super::groups::{free_heading, tabulated};
use super::typed::{Each, Expr, Gather, Layout, Node, Placed};
use crate::data::Kind;
use crate::diagnostic::limits::HELD_VALUES;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::text::words::count;
use crate::value::{Content, RowsType, TableType, Type, panels};

impl Checker<'_> {
    pub(super) fn gathered(&mut self, results: Results, span: Span) -> Result<Expr, Diagnostic> {
        let Results { name, keys, headings, values } = results;
        let values = Vec::from_iter(values.into_iter().map(|value| self.to_tabulate(value)));
        let model = values.iter().find(|value| !matches!(value.ty, Type::Missing)).unwrap_or(&values[0]);
        if let Some(odd) = values.iter().find(|value| !is_alike(&value.ty, &model.ty)) {
            let message = format!(
                "`for` needs the same kind of result each time, but `{}` is {} and `{}` is {}.",
                model.label,
                model.ty.in_words(),
                odd.label,
                odd.ty.in_words()
            );
            return Err(Diagnostic::new(Code::WrongType, odd.span, message)
                .help("Give each kind of entry a `for` of its own."));
        }
        let mut all = self.typed(Node::Failed, model.ty.clone(), span);
        let (gather, columns) = match &model.ty {
            Type::Column(..) => return self.side_by_side(headings, values, span),
            Type::Table(..) => (Gather::Stack, stacked_columns(&values)),
            other => tabulated(other),
        };
        if matches!(gather, Gather::Panels) {
            panels::allow(values.len(), "for").map_err(|fault| fault.at(keys.span))?;
        } else {
            let key = keys.ty.content().map(|content| (free_heading(name, &columns), content.rearranged()));
            let open = values.iter().any(|value| value.ty.table().is_some_and(|table| table.open));
            let total = (!matches!(gather, Gather::Stack)).then_some(values.len());
            let table = TableType::new(key.into_iter().chain(columns)).open(open);
            all.ty = Type::Table(Arc::new(table), RowsType::own(&all.label, total));
        }
        all.node = Node::For(Box::new(Each { keys, values, gather }));
        Ok(all)
    }

    /// Columns make a table on their own rows.
    fn side_by_side(
        &mut self,
        headings: Vec<Arc<str>>,
        values: Vec<Expr>,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let mut seen = HashSet::default();
        if let Some(name) = headings.iter().find(|name| !seen.insert(*name)) {
            let message = format!("This table would have two columns called `{name}`.");
            return Err(Diagnostic::new(Code::NameTaken, span, message).help("List each entry once."));
        }
        let rows = self.shared_rows(&values)?.expect("columns have rows");
        // A column as long as a loaded table isn't counted when it is made, but one short line can ask for thousands.
        let cells = rows.total.unwrap_or(0) as f64 * values.len() as f64;
        if cells > HELD_VALUES as f64 {
            let message = format!(
                "This `for` would make {} columns of {} values, and the limit is {} values in all.",
                count(values.len()),
                count(rows.total.unwrap_or(0)),
                count(HELD_VALUES)
            );
            return Err(Diagnostic::new(Code::Limit, span, message)
                .help("Use fewer entries, or have each entry give only the statistic that you need."));
        }
        let table =
            TableType::new(headings.into_iter().zip(values.iter().filter_map(|it| it.ty.content().cloned())));
        let placed = |place| Placed { place, part: place, column: 0, is_labelled: true };
        let layout = Layout { extends_first: false, columns: (0..values.len()).map(placed).collect() };
        Ok(self.typed(Node::Table(values, layout), Type::Table(Arc::new(table), rows), span))
    }
}

fn is_alike(own: &Type, model: &Type) -> bool {
    match (own, model) {
        (Type::Missing, Type::Missing | Type::Single(_))
        | (Type::Column(..), Type::Column(..))
        | (Type::Table(..), Type::Table(..)) => true,
        (Type::Single(own), Type::Single(model)) => own == model,
        (Type::Record(own), Type::Record(model)) => own.declaration.is(model.declaration),
        _ => false,
    }
}

/// Every column that any of the tables has. One whose kind differs from table to table becomes text.
fn stacked_columns(tables: &[Expr]) -> Vec<(Arc<str>, Content)> {
    let (mut columns, mut places) = (Vec::<(Arc<str>, Content)>::new(), HashMap::default());
    for (name, content) in tables.iter().filter_map(|it| it.ty.table()).flat_map(|table| table.columns.iter())
    {
        let place = *places.entry(name).or_insert_with(|| {
            columns.push((name.clone(), Content::of(content.kind)));
            columns.len() - 1
        });
        if columns[place].1.kind != content.kind {
            columns[place].1 = Content::of(Kind::Text);
        }
    }
    columns
}
