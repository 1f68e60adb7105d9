//! What a name means: a local, a table's own column in a condition, a current column or a `let`.

use std::sync::Arc;

use foldhash::HashMap;

use super::Checker;
use super::reads::read;
use super::scope::{LAST_RESULT, View};
use super::typed::{Expr, Node, Slot};
use crate::data::names::{NameIndex, plain};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::is_plain_name;
use crate::syntax::tree::Name;
use crate::text::Label;
use crate::text::words::{code, listed};
use crate::value::{RowsType, Type};

/// What names mean in the statement itself, or in one call of a function.
pub(super) struct Frame {
    pub view: View,
    /// Each meaning of a local name, innermost last.
    locals: HashMap<Arc<str>, Vec<Local>>,
    /// One for each condition on a table that is being checked, innermost last.
    pub tables: Vec<OwnColumns>,
}

struct Local {
    meaning: Expr,
    /// How many of the frame's tables were in scope where it was named. It hides only their columns.
    tables: usize,
}

/// A table whose columns are in scope in the condition that filters it.
pub(super) struct OwnColumns {
    pub table: Expr,
    pub is_used: bool,
}

impl Frame {
    pub fn new(view: View) -> Self {
        Self { view, locals: HashMap::default(), tables: vec![] }
    }

    pub fn introduce(&mut self, name: &Arc<str>, meaning: Expr) {
        self.locals.entry(name.clone()).or_default().push(Local { meaning, tables: self.tables.len() });
    }

    /// Ends the latest meaning of a local name.
    pub fn forget(&mut self, name: &str) {
        self.locals.get_mut(name).and_then(Vec::pop);
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.locals.get(name).is_some_and(|meanings| !meanings.is_empty())
    }

    /// In no particular order.
    pub fn local_names(&self) -> impl Iterator<Item = &str> {
        self.locals.keys().map(|name| &**name).filter(|name| self.has_local(name))
    }
}

/// A way to find the places of the columns that a name fits.
type Search = for<'i> fn(&'i NameIndex, &str) -> &'i [usize];

/// A name that needs backticks keeps them in its code.
fn label_of(name: &Name) -> Label {
    let whole = (!is_plain_name(&name.text)).then(|| format!("`{}`", name.text).into());
    Label { whole, ..Label::from(&name.text) }
}

impl Checker<'_> {
    pub(super) fn name(&mut self, name: &Name) -> Expr {
        match self.meaning(name) {
            Ok(Some(meaning)) => {
                self.found.blocked |= meaning.is_failed() && self.defining.is_none();
                if let Some(Slot::Global(slot)) = meaning.root() {
                    self.found.needs.push(slot);
                }
                // The filter is known only once the `use` that set it has run.
                if matches!(meaning.node, Node::Read { ambient: true, .. })
                    && let Some(Slot::Global(slot)) = self.scope.now.table.as_deref().and_then(Expr::root)
                {
                    self.found.needs.push(slot);
                }
                let is_local = self.frame.has_local(&name.text);
                if is_local || self.is_up_to_date(&meaning) { meaning } else { self.failed(name.span) }
            }
            Ok(None) if self.scope.lacks_names => {
                self.found.blocked = true;
                self.failed(name.span)
            }
            Ok(None) if !self.is_reporting() => self.failed(name.span),
            Ok(None) => self.fail(self.unknown_name(name)),
            Err(error) => self.fail(error),
        }
    }

    pub(super) fn meaning(&mut self, name: &Name) -> Result<Option<Expr>, Diagnostic> {
        self.meaning_at(name, self.frame.tables.len())
    }

    /// What the name means with the columns of the first `depth` of the conditions' tables in scope.
    fn meaning_at(&mut self, name: &Name, depth: usize) -> Result<Option<Expr>, Diagnostic> {
        let local = self.frame.locals.get(&name.text).and_then(|meanings| meanings.last());
        if let Some(local) = local.filter(|local| local.tables >= depth) {
            return Ok(Some(Expr { span: name.span, ..local.meaning.clone() }));
        }
        let Some(inner) = depth.checked_sub(1) else { return self.global(name) };
        let table = self.frame.tables[inner].table.clone();
        let outside = self.meaning_at(name, inner);
        let own = match self.column_called(&table, name)? {
            Some(own) => own,
            None if table.is_failed() => return Ok(Some(self.failed(name.span))),
            None => match (&table.ty, &outside) {
                (Type::Table(open, _), Ok(None)) if open.open => {
                    self.open_column(table.clone(), name, name.span)
                }
                _ => return outside,
            },
        };
        let identity = |column: &Expr| column.ty.content().map(|content| content.identity);
        if let Ok(Some(outside)) = outside
            && identity(&outside).is_some_and(|other| Some(other) != identity(&own))
        {
            return Err(self.two_meanings(name, &table, &outside));
        }
        self.frame.tables[inner].is_used = true;
        Ok(Some(own))
    }

    fn global(&self, name: &Name) -> Result<Option<Expr>, Diagnostic> {
        let view = &self.frame.view;
        let named =
            |value: &Expr| self.entering(Expr { span: name.span, label: label_of(name), ..value.clone() });
        let table = view.table.as_deref().map(named);
        let column =
            |search: Search| table.as_ref().map_or(Ok(None), |table| self.column_found(table, name, search));
        if &*name.text == "data" && !name.backticked && table.is_some() {
            return Ok(table);
        }
        if let Some(column) = column(NameIndex::exactly)? {
            return Ok(Some(column));
        }
        let last_result = || self.scope.values.get(LAST_RESULT, view).filter(|_| &*name.text == "ans");
        if let Some(value) = self.scope.values.get(&name.text, view).or_else(last_result) {
            return Ok(Some(named(value)));
        }
        // A table that failed to load may have had any column.
        Ok(column(NameIndex::find)?.or(table.filter(Expr::is_failed)))
    }

    /// A variable or a part of one, as data that is read here: on the rows that are left, and under the filter of `use`.
    pub(super) fn entering(&self, value: Expr) -> Expr {
        let same = |rows: &RowsType, filtered: &RowsType| {
            let both_loose = rows.owner.is_none() && filtered.owner.is_none();
            rows.identity == filtered.identity
                || (both_loose && rows.total.is_some() && rows.total == filtered.total)
        };
        let value = self.followed(value);
        let ambient =
            value.ty.rows().zip(self.filtered).is_some_and(|(rows, (filtered, _))| same(rows, filtered));
        self.read_under(value, ambient)
    }

    /// As [`read`], and under the filter of `use` if it is `ambient`.
    pub(super) fn read_under(&self, source: Expr, ambient: bool) -> Expr {
        let Some(rows) = source.ty.rows().filter(|_| ambient) else { return read(source) };
        let ty = source.ty.on_rows(rows.under(self.filtered.map(|(_, filter)| filter)));
        let (span, label) = (source.span, source.label.clone());
        Expr { ty, span, label, node: Node::Read { source: Box::new(source), ambient } }
    }

    pub(super) fn column_called(&self, table: &Expr, name: &Name) -> Result<Option<Expr>, Diagnostic> {
        self.column_found(table, name, NameIndex::find)
    }

    fn column_found(&self, table: &Expr, name: &Name, search: Search) -> Result<Option<Expr>, Diagnostic> {
        let Type::Table(columns, rows) = &table.ty else { return Ok(None) };
        match search(columns.index(), &name.text) {
            [] => Ok(None),
            &[place] => {
                let ty = Type::Column(columns.columns[place].1.clone(), rows.clone());
                let column = self.part(table.clone(), ty, name.span, |table| Node::Column(table, place));
                Ok(Some(Expr { label: label_of(name), ..column }))
            }
            places => {
                let headers = places.iter().map(|&place| code(&columns.columns[place].0));
                let message = format!("`{}` could mean the column {}.", name.text, listed(headers, "or"));
                Err(Diagnostic::new(Code::AmbiguousName, name.span, message)
                    .label("fits more than one column")
                    .help("Give the header exactly as the file has it, in backticks.")
                    .fix(name.span, code(&columns.columns[places[0]].0)))
            }
        }
    }

    /// A field or a column of `whole`. A part of a variable is itself read as data, whatever else the variable holds.
    pub(super) fn part(
        &self,
        whole: Expr,
        ty: Type,
        span: Span,
        node: impl FnOnce(Box<Expr>) -> Node,
    ) -> Expr {
        match whole.node {
            Node::Read { source, ambient } => {
                let part = match source.node {
                    // Only the part has to follow its rows, which is less work.
                    Node::Follow { source, from, .. } => {
                        self.following(self.typed(node(source), ty.clone(), span), from, ty)
                    }
                    _ => self.typed(node(source), ty, span),
                };
                self.read_under(part, ambient)
            }
            _ if whole.root().is_some() => self.entering(self.typed(node(Box::new(whole)), ty, span)),
            _ => self.followed(self.typed(node(Box::new(whole)), ty, span)),
        }
    }

    fn two_meanings(&self, name: &Name, table: &Expr, outside: &Expr) -> Diagnostic {
        let (typed, label) = (self.text(name.span), &table.label);
        let is_current =
            |current: &Arc<Expr>| self.column_called(current, name).is_ok_and(|column| column.is_some());
        let outer = match self.frame.view.table.as_ref().filter(|current| is_current(current)) {
            Some(_) => format!("For the current table's, write `data.{typed}`."),
            None => format!("For the other, give it a new name first: `let all_{} = {typed}`.", plain(typed)),
        };
        let message =
            format!("`{}` is a column of `{label}`, and also another column outside it.", name.text);
        let error = Diagnostic::new(Code::AmbiguousName, name.span, message)
            .label("which of the two?")
            .also(table.span, "has its own");
        match is_plain_name(label) && !outside.is_failed() {
            true => error.help(format!("For the one in `{label}`, write `{label}.{typed}`. {outer}")).fix(name.span, format!("{label}.{typed}")),
            false => error.help(format!(
                "For the table's own, name the table first: `let t = {label}`, then `t where t.{typed} ...`. {outer}"
            )),
        }
    }
}
