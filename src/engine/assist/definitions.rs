//! Where a script defines its names.

use std::ops::Range;

use super::draft::{Draft, Word};
use crate::diagnostic::source::Span;
use crate::syntax::Highlight;
use crate::syntax::tree::{ExprKind, Meant, Statement, StatementKind};
use crate::value::Type;

/// Something that a statement defines.
pub struct Symbol<'a> {
    pub name: &'a str,
    pub defines: Defines,
    pub span: Span,
    pub statement: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defines {
    Value,
    Function,
    Table,
    Task,
}

/// A name that only one statement knows.
pub(super) enum Local {
    Parameter(Span),
    /// A `let` in a block: its name and its value.
    Value(Span, Span),
    /// The name that a `for` gives to each entry, and what it goes through.
    Entry(Span, Span),
}

impl Symbol<'_> {
    fn of(statement: &Statement) -> Option<Symbol<'_>> {
        let (name, span) = match (&statement.kind, statement.kind.defined_name()) {
            (_, Some(name)) => (&*name.text, name.span),
            (StatementKind::Load { path, .. }, _) => (&*path.text, path.span),
            _ => return None,
        };
        let defines = match statement.kind {
            StatementKind::Load { .. } => Defines::Table,
            StatementKind::Fn(_) | StatementKind::Unreadable(Meant::Function(_)) => Defines::Function,
            StatementKind::Task { .. } | StatementKind::Unreadable(Meant::Task(_)) => Defines::Task,
            _ => Defines::Value,
        };
        Some(Symbol { name, defines, span, statement: statement.span })
    }
}

impl Draft {
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.statements.iter().filter_map(Symbol::of).filter(|symbol| !symbol.name.trim().is_empty())
    }

    /// Where the name at `cursor` is defined. For a column, that is the last line to change the current table.
    pub fn definition(&self, cursor: usize) -> Option<Range<usize>> {
        let word =
            self.word_at(cursor).filter(|word| matches!(word.kind, Highlight::Name | Highlight::Function))?;
        if let Some(Local::Parameter(name) | Local::Value(name, _) | Local::Entry(name, _)) =
            self.local(&word)
        {
            return Some(name.range());
        }
        if let Some((_, symbol)) = self.symbol_for(&word) {
            return Some(symbol.span.range());
        }
        let mut earlier = self.statements[..word.statement].iter();
        let table =
            earlier.rfind(|it| it.kind.changes_table() && !matches!(it.kind, StatementKind::Design(_)))?;
        let is_known = word.kind == Highlight::Name && self.before(word.statement).peek(word.typed).is_some();
        (is_known && word.name() != "ans").then(|| table.span.range())
    }

    /// The definition that `word` is or refers to, and the place of its statement.
    pub(super) fn symbol_for(&self, word: &Word) -> Option<(usize, Symbol<'_>)> {
        let symbols = (0..=word.statement).filter_map(|at| Some((at, Symbol::of(&self.statements[at])?)));
        let is_function = word.kind == Highlight::Function;
        let is_column = !is_function
            && matches!(self.before(word.statement).scope.table(),
                Some(Type::Table(table, _)) if !table.index().exactly(word.name()).is_empty());
        symbols.rev().find(|(at, symbol)| {
            let fits = symbol.name == word.name() && (symbol.defines == Defines::Function) == is_function;
            symbol.span.range() == word.range || (fits && *at < word.statement && !is_column)
        })
    }

    pub(super) fn local(&self, word: &Word) -> Option<Local> {
        let kind = &self.statements[word.statement].kind;
        if word.kind != Highlight::Name {
            return None;
        }
        let mut local = match kind {
            StatementKind::Fn(function) => {
                let parameter = function.parameters.iter().find(|name| &*name.text == word.name());
                parameter.map(|name| Local::Parameter(name.span))
            }
            _ => None,
        };
        let mut parts = kind.expressions();
        while let Some(expr) = parts.into_iter().find(|expr| expr.span.range().contains(&word.range.start)) {
            if let ExprKind::Block { lets, .. } = &expr.kind {
                let own = lets.iter().rfind(|own| {
                    let is_in_scope =
                        own.value.span.end <= word.range.start || own.name.span.range() == word.range;
                    is_in_scope && &*own.name.text == word.name()
                });
                local = own.map(|own| Local::Value(own.name.span, own.value.span)).or(local);
            }
            if let ExprKind::For { name, entries, .. } = &expr.kind
                && &*name.text == word.name()
                && !entries.span.range().contains(&word.range.start)
            {
                local = Some(Local::Entry(name.span, entries.span));
            }
            parts = expr.children();
        }
        local
    }
}
