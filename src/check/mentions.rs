//! Which columns a script could use, so that `load` needn't parse the others.

use std::sync::Arc;

use foldhash::HashSet;

use super::lists::header_fits;
use crate::data::names::NameIndex;
use crate::diagnostic::nearest;
use crate::diagnostic::source::Sources;
use crate::library;
use crate::library::frame::{Accepts, Parameter};
use crate::syntax::tree::{Expr, ExprKind, Statement, StatementKind};

/// The most pairs of a word and a header that are compared for a misspelling.
const COMPARISONS: usize = 2_000_000;

#[derive(Debug, Default)]
pub struct Mentions {
    /// Whether more input may follow, which could use anything.
    open_ended: bool,
    names: HashSet<Arc<str>>,
    /// Names that are used as they stand, and not just for one of their columns.
    wholes: HashSet<Arc<str>>,
    ranges: HashSet<(Arc<str>, Arc<str>)>,
    /// Parameters and the names in blocks, which can stand for any column at the end of a range.
    locals: HashSet<Arc<str>>,
    /// Those that `columns` is given in quotes.
    patterns: HashSet<Arc<str>>,
    /// Words that may be misspelled headers.
    guesses: Vec<Arc<str>>,
}

impl Mentions {
    pub fn everything() -> Self {
        Self { open_ended: true, ..Self::default() }
    }

    pub fn of<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Self {
        let mut mentions = Self::default();
        let mut pending: Vec<&Expr> = vec![];
        for statement in statements.into_iter().flat_map(Statement::with_included) {
            match &statement.kind {
                // `use data where ...` needs no more columns than its condition and the later statements name.
                StatementKind::Use(table) => match &table.kind {
                    ExprKind::Select { value, condition, groups: None } if is_data(value) => {
                        pending.extend(condition.as_deref())
                    }
                    _ => pending.extend((!is_data(table)).then_some(table)),
                },
                other => pending.extend(other.expressions()),
            }
            mentions.names.extend(statement.kind.value_name().map(|name| name.text.clone()));
            if let StatementKind::Fn(function) = &statement.kind {
                mentions.locals.extend(function.parameters.iter().map(|name| name.text.clone()))
            }
        }
        while let Some(expr) = pending.pop() {
            if mentions.note(expr) {
                pending.extend(expr.children());
            }
        }
        mentions
    }

    /// As [`Mentions::of`], with the columns that a corrected script could use: those that any of its words name, or
    /// come near.
    pub fn near<'a>(statements: impl Iterator<Item = &'a Statement> + Clone, sources: &Sources) -> Self {
        let mut mentions = Self::of(statements.clone());
        let mut seen = HashSet::default();
        for statement in statements.filter(|statement| !matches!(statement.kind, StatementKind::Load { .. }))
        {
            let words = sources.text(statement.span).split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words.filter(|word| word.starts_with(char::is_alphabetic) && seen.insert(*word)) {
                mentions.names.insert(word.into());
                mentions.guesses.push(word.into());
            }
        }
        mentions
    }

    /// Whether the expression's parts are still to be noted.
    fn note(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(name) => {
                self.names.insert(name.text.clone());
                self.wholes.insert(name.text.clone());
            }
            ExprKind::Field(whole, name) => {
                self.names.insert(name.text.clone());
                if let ExprKind::Name(whole) = &whole.kind {
                    self.names.insert(whole.text.clone());
                    return false;
                }
            }
            ExprKind::Range(first, last) => self.ranges.extend(last_name(first).zip(last_name(last))),
            ExprKind::Block { lets, .. } => {
                self.locals.extend(lets.iter().map(|binding| binding.name.text.clone()))
            }
            ExprKind::For { name, .. } => {
                self.names.insert(name.text.clone());
                self.locals.insert(name.text.clone());
            }
            // A function of the user's may hide the built-in, but a call above its definition still means the built-in.
            ExprKind::Call { function, arguments } => {
                let parameters = library::find(&function.text)
                    .into_iter()
                    .flat_map(|builtin| &builtin.forms)
                    .flat_map(|form| &form.parameters);
                for Parameter { spec, .. } in parameters {
                    match (spec.accepts, &arguments[..]) {
                        (Accepts::Pattern, [only]) if let ExprKind::Text(pattern) = &only.value.kind => {
                            self.patterns.insert(pattern.clone());
                        }
                        (accepts, _) if matches!(accepts, Accepts::Pattern) || spec.implied.is_some() => {
                            self.wholes.insert("data".into());
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        true
    }

    pub fn has(&self, name: &str) -> bool {
        self.open_ended || self.names.contains(name)
    }

    /// Which of `headers` to parse, for a table that is called `table`.
    pub fn wanted(&self, table: &str, headers: &[String]) -> Vec<bool> {
        let index = NameIndex::new(headers.iter().map(String::as_str));
        let mut wanted = vec![self.open_ended || self.wholes.contains(table); headers.len()];
        self.names.iter().flat_map(|name| index.find(name)).for_each(|&place| wanted[place] = true);
        let unknown =
            self.guesses.iter().filter(|word| index.find(word).is_empty() && library::find(word).is_none());
        for word in unknown.take(COMPARISONS / headers.len().max(1)) {
            let near = nearest(word, headers.iter().map(String::as_str));
            near.into_iter().flat_map(|near| index.find(near)).for_each(|&place| wanted[place] = true);
        }
        for pattern in self.patterns.iter().filter(|_| table == "data") {
            let fitting =
                Vec::from_iter((0..headers.len()).filter(|&place| header_fits(&headers[place], pattern)));
            // The error for a pattern that fits nothing lists the columns.
            if fitting.is_empty() || self.patterns.len() * headers.len() > COMPARISONS {
                return vec![true; headers.len()];
            }
            fitting.into_iter().for_each(|place| wanted[place] = true);
        }
        for (first, last) in &self.ranges {
            match (index.find(first), index.find(last)) {
                _ if self.locals.contains(first) || self.locals.contains(last) => wanted.fill(true),
                (&[first], &[last]) if first <= last => wanted[first..=last].fill(true),
                _ => {}
            }
        }
        wanted
    }
}

fn is_data(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if &*name.text == "data" && !name.backticked)
}

fn last_name(expr: &Expr) -> Option<Arc<str>> {
    match &expr.bare().kind {
        ExprKind::Name(name) | ExprKind::Field(_, name) => Some(name.text.clone()),
        _ => None,
    }
}
