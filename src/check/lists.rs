//! Lists and ranges, which make loose columns and tables.

use std::sync::Arc;

use super::Checker;
use super::reads::{exempt, written_out};
use super::suggest::LIST_THEM;
use super::typed::{Expr, Node};
use crate::data::names::plain;
use crate::data::{Column, Kind};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::syntax::tree::{self, Entry, ExprKind, Name};
use crate::text::words::{code, some_of};
use crate::value::lists::{list, range, range_length};
use crate::value::{Content, RowsType, TableType, Type, Value};

/// A longer range is made when it is needed, so that checking stays quick.
const LONGEST_FOLDED_RANGE: usize = 100_000;

impl Checker<'_> {
    pub(super) fn list(&mut self, entries: &[Entry], span: Span) -> Expr {
        let parts: Vec<Expr> = entries.iter().map(|entry| self.plain(&entry.value)).collect();
        if parts.iter().any(Expr::is_failed) {
            return self.failed(span);
        }
        if let Some(result) = parts.iter().find(|part| matches!(part.ty, Type::Record(_))) {
            let message = format!("`{}` has no single value to put in a list.", result.label);
            return self
                .fail(self.with_ways_out(Diagnostic::new(Code::WrongType, result.span, message), result));
        }
        let is_value = |(entry, part): (&Entry, &Expr)| {
            let spliced =
                matches!(entry.value.bare().kind, ExprKind::Range(..)) && part.ty.content().is_some();
            entry.label.is_none() && (part.ty.rows().is_none() || spliced)
        };
        let is_battery = |part: &Expr| part.ty.table().is_some_and(|table| table.battery.is_some());
        let is_group = |(entry, part): (&Entry, &Expr)| entry.label.is_some() && part.ty.table().is_some();
        let made = if entries.iter().zip(&parts).all(is_value) {
            self.loose_column(parts, span)
        } else if entries.iter().zip(&parts).any(is_group) || parts.iter().all(is_battery) {
            self.battery(entries, parts, span)
        } else {
            let parts: Vec<Expr> = parts.into_iter().map(|part| self.flat(part)).collect();
            if parts.iter().any(Expr::is_failed) {
                return self.failed(span);
            }
            self.table(entries, parts, span)
        };
        made.unwrap_or_else(|error| self.fail(error))
    }

    fn loose_column(&mut self, parts: Vec<Expr>, span: Span) -> Result<Expr, Diagnostic> {
        let first = |wanted: &[Kind]| {
            parts.iter().find(|part| part.ty.kind().is_some_and(|kind| wanted.contains(&kind)))
        };
        let kind = match (first(&[Kind::Text]), first(&[Kind::Number, Kind::Bool])) {
            (Some(text), Some(other)) => {
                return Err(Diagnostic::new(
                    Code::WrongType,
                    text.span,
                    "A list holds one kind of value, but this one mixes text with others.",
                )
                .label("text")
                .also(other.span, "not text")
                .help("For no value at all, write `missing`."));
            }
            (Some(_), None) => Kind::Text,
            (None, Some(_)) if first(&[Kind::Number]).is_none() => Kind::Bool,
            _ => Kind::Number,
        };
        if let Some(values) =
            parts.iter().map(|part| part.constant().cloned()).collect::<Option<Vec<Value>>>()
            && self.may_fold(parts.iter().map(|part| part.length().saturating_sub(1)).sum())
        {
            let cells = list(kind, &values).map_err(|fault| fault.at(span))?;
            return Ok(self.constant(Value::Column(Column::new(cells)), span));
        }
        let length = parts.iter().map(|part| part.ty.rows().map_or(Some(1), RowsType::count)).sum();
        let ty = Type::Column(Content::of(kind), RowsType::loose(length));
        Ok(written_out(self.typed(Node::List(parts.into_iter().map(exempt).collect()), ty, span)))
    }

    pub(super) fn range(&mut self, first: &tree::Expr, last: &tree::Expr, span: Span) -> Expr {
        let ends = [self.plain(first), self.plain(last)];
        let made = match (&ends[0].ty, &ends[1].ty) {
            (Type::Unknown, _) | (_, Type::Unknown) => return self.failed(span),
            (Type::Single(Kind::Number), Type::Single(Kind::Number)) => self.numbers(ends, span),
            _ => self.columns(ends, span),
        };
        made.unwrap_or_else(|error| self.fail(error))
    }

    fn numbers(&mut self, ends: [Expr; 2], span: Span) -> Result<Expr, Diagnostic> {
        let end = |end: &Expr| Some(end.constant_cell()?.number());
        let placed = |fault: Fault| fault.at(span);
        let known = end(&ends[0]).zip(end(&ends[1]));
        let length = known.map(|(from, to)| range_length(from, to)).transpose().map_err(placed)?;
        if let Some(((from, to), length)) = known.zip(length)
            && length <= LONGEST_FOLDED_RANGE
            && self.may_fold(length - 1)
        {
            return Ok(self.constant(range(from, to).map_err(placed)?, span));
        }
        let ty = Type::spread(Kind::Number, Some(RowsType::loose(length)));
        Ok(written_out(self.typed(Node::Range(Box::new(ends)), ty, span)))
    }

    fn columns(&mut self, ends: [Expr; 2], span: Span) -> Result<Expr, Diagnostic> {
        if let Some(end) = ends.iter().find(|end| is_open_column(end)) {
            let message = "A range needs columns that are known before the run, but the names of this table's \
                           columns depend on computed values.";
            return Err(Diagnostic::new(Code::WrongType, end.span, message)
                .label("known only in the run")
                .help(LIST_THEM));
        }
        let ((table, first), (other, last)) = match (self.column_of(&ends[0]), self.column_of(&ends[1])) {
            (Some(first), Some(last)) => (first, last),
            (first, _) => {
                let end = &ends[usize::from(first.is_some())];
                let message = "A range runs between two numbers, as in `1..5`, or between two columns of one table, as in `q1..q10`.";
                let what = if end.ty.content().is_some() {
                    "not a table's column".into()
                } else {
                    end.ty.in_words()
                };
                return Err(Diagnostic::new(Code::WrongType, end.span, message)
                    .label(what)
                    .help("To put any columns together, list them: `[a, b, c]`."));
            }
        };
        let (a, b) = (self.text(ends[0].span), self.text(ends[1].span));
        if !matches!((&table.ty, &other.ty), (Type::Table(a, _), Type::Table(b, _)) if Arc::ptr_eq(a, b)) {
            let message = format!(
                "`{}` and `{}` are columns of different tables, so nothing lies between them.",
                ends[0].label, ends[1].label
            );
            let error = Diagnostic::new(Code::RowsDiffer, span, message);
            let table = a.rsplit_once('.').filter(|_| !b.contains('.')).map(|(table, _)| table);
            return Err(error.fix_if_any(ends[1].span, table.map(|table| format!("{table}.{b}"))));
        }
        if last < first {
            let message = format!(
                "A range of columns follows the table's order, in which `{}` comes before `{}`.",
                ends[1].label, ends[0].label
            );
            return Err(Diagnostic::new(Code::OutOfRange, span, message).fix(span, format!("{b}..{a}")));
        }
        Ok(self.some_columns(table, (first..=last).collect(), span))
    }

    /// The table that a column is taken from, and its place there.
    fn column_of(&self, column: &Expr) -> Option<(Expr, usize)> {
        match &column.node {
            Node::Read { source, ambient } => {
                self.column_of(source).map(|(table, place)| (self.read_under(table, *ambient), place))
            }
            Node::Follow { source, from, .. } => {
                let (table, place) = self.column_of(source)?;
                let ty = table.ty.on_rows(column.ty.rows()?.clone());
                Some((self.following(table, *from, ty), place))
            }
            Node::Column(table, place) => Some(((**table).clone(), *place)),
            _ => None,
        }
    }

    /// The columns of the current table whose names fit a pattern, in which `*` stands for anything.
    pub(super) fn matching(&mut self, pattern: &str, span: Span) -> Expr {
        let table = self.name(&Name { text: "data".into(), backticked: false, span });
        let Type::Table(columns, _) = &table.ty else {
            if table.is_failed() {
                return table;
            }
            let message =
                format!("`columns` looks in the table `data`, but here `data` is {}.", table.ty.in_words());
            return self
                .fail(Diagnostic::new(Code::NoTable, span, message).help("Give that value another name."));
        };
        let places: Vec<usize> = columns
            .names()
            .enumerate()
            .filter(|(_, name)| header_fits(name, pattern))
            .map(|(place, _)| place)
            .collect();
        if places.is_empty() && columns.open {
            let message =
                format!("No column that is known before the run has a name that fits \"{pattern}\".");
            return self.fail(Diagnostic::new(Code::UnknownName, span, message).help(format!(
                "The table has further columns, whose names depend on computed values. {LIST_THEM}"
            )));
        }
        if places.is_empty() {
            let names = some_of(columns.columns.iter().map(|(name, _)| code(name)), 12);
            let error =
                Diagnostic::new(Code::UnknownName, span, format!("No column's name fits \"{pattern}\"."));
            return self.fail(error.help(format!("A `*` stands for any letters. The columns are {names}.")));
        }
        self.some_columns(table, places, span)
    }

    fn some_columns(&mut self, table: Expr, places: Vec<usize>, span: Span) -> Expr {
        let Type::Table(columns, rows) = &table.ty else { return self.failed(span) };
        let chosen = TableType::new(places.iter().map(|&place| columns.columns[place].clone()));
        // Only the current table's columns go by bare names, so only they can seem to have been replaced.
        let hidden = self.frame.local_names().filter(|name| !chosen.index().exactly(name).is_empty()).min();
        if let Some(name) = hidden.filter(|_| !self.text(span).replace("..", "").contains('.')) {
            let message = format!(
                "`{name}` has a new meaning here, but this range would go on reading the column `{name}`."
            );
            return self.fail(
                Diagnostic::new(Code::NameTaken, span, message)
                    .help("Choose another name for it, or list the columns one by one."),
            );
        }
        let ty = Type::Table(Arc::new(chosen), rows.clone());
        self.part(table, ty, span, |table| Node::Columns(table, places))
    }
}

fn is_open_column(column: &Expr) -> bool {
    match &column.node {
        Node::Read { source, .. } | Node::Follow { source, .. } => is_open_column(source),
        node => matches!(node, Node::OpenColumn(..)),
    }
}

fn fits_pattern(name: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|start| name.strip_prefix(start)) else { return false };
    let Some(end) = pieces.next_back() else { return rest.is_empty() };
    pieces
        .try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(end))
}

/// Whether a column's header, or the name that it goes by, fits the pattern of `columns`.
pub(super) fn header_fits(header: &str, pattern: &str) -> bool {
    [header.to_lowercase(), plain(header)].iter().any(|name| fits_pattern(name, &pattern.to_lowercase()))
}
