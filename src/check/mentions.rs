//! Which columns a script could use, so that `load` needn't parse the others.

use std::sync::Arc;

use foldhash::HashSet;

use super::lists::header_fits;
use super::passing::{Passed, Passing};
use crate::data::names::NameIndex;
use crate::diagnostic::nearest;
use crate::diagnostic::source::Sources;
use crate::library;
use crate::library::frame::{Accepts, Parameter};
use crate::syntax::tree::{Binding, Expr, ExprKind, Statement, StatementKind};

/// The most pairs of a word and a header that are compared for a misspelling.
const COMPARISONS: usize = 2_000_000;
/// Up to this many columns, a table that passes its columns on is read whole, so that the notes tell of all of them.
const MOST_PASSED_WHOLE: usize = 200;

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
    /// Text in quotes, which may name a column of a table that is passed on.
    texts: HashSet<Arc<str>>,
    passing: Passing,
}

impl Mentions {
    pub fn everything() -> Self {
        Self { open_ended: true, ..Self::default() }
    }

    pub fn of<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Self {
        let mut mentions = Self::default();
        let mut pending: Vec<&Expr> = vec![];
        let (mut own_functions, mut named) = (HashSet::default(), vec![]);
        for statement in statements.into_iter().flat_map(Statement::with_included) {
            match &statement.kind {
                // `use data where ...` needs no more columns than its condition and the later statements name.
                StatementKind::Use(table) if is_data(table) => {}
                StatementKind::Use(Expr {
                    kind: ExprKind::Select { value, condition, groups: None },
                    ..
                }) if is_data(value) => pending.extend(condition.as_deref()),
                StatementKind::Use(table) if let Some(passed) = Passed::of(table, &own_functions) => {
                    pending.extend(mentions.pass(passed, &"data".into()))
                }
                StatementKind::Let(Binding { name, value })
                    if let Some(passed) = Passed::of(value, &own_functions) =>
                {
                    named.push(name.text.clone());
                    pending.extend(mentions.pass(passed, &name.text))
                }
                other => pending.extend(other.expressions()),
            }
            mentions.names.extend(statement.kind.value_name().map(|name| name.text.clone()));
            if let StatementKind::Fn(function) = &statement.kind {
                own_functions.insert(function.name.text.clone());
                mentions.locals.extend(function.parameters.iter().map(|name| name.text.clone()))
            }
        }
        // A table that is named and goes no further is itself a result, such as the answer to a task.
        mentions.wholes.extend(named.into_iter().filter(|name| !mentions.passing.is_passed_on(name)));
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

    /// Gives the parts that are still to be noted.
    fn pass<'a>(
        &mut self,
        passed: Passed<'a>,
        target: &Arc<str>,
    ) -> impl Iterator<Item = &'a Expr> + use<'a> {
        self.passing.add(&passed, target);
        self.names.insert(passed.source.text.clone());
        // A new column takes the place of an old one of its name.
        self.texts.extend(passed.others.iter().filter_map(|entry| Some(entry.label.as_ref()?.text.clone())));
        passed.others.into_iter().map(|entry| &entry.value).chain(passed.conditions)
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
            ExprKind::Text(text) => drop(self.texts.insert(text.clone())),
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
        let (holders, is_passed_on) = (self.passing.holders(table), self.passing.is_passed_on(table));
        let is_whole = holders.iter().any(|holder| self.wholes.contains(*holder));
        if self.open_ended || is_whole || (is_passed_on && headers.len() <= MOST_PASSED_WHOLE) {
            return vec![true; headers.len()];
        }
        // Further on, a column may go by another name. Each spelling has all the headers, in their order.
        let prefixed = |prefix| Vec::from_iter(headers.iter().map(|header| format!("{prefix}_{header}")));
        let mut spellings = vec![headers.to_vec()];
        spellings.extend(self.passing.prefixes.iter().filter(|_| is_passed_on).map(prefixed));
        let indexes =
            Vec::from_iter(spellings.iter().map(|own| NameIndex::new(own.iter().map(String::as_str))));
        let find = |name: &str| {
            indexes.iter().map(|index| index.find(name)).find(|found| !found.is_empty()).unwrap_or_default()
        };
        let mut wanted = vec![false; headers.len()];
        let names = self.names.iter().chain(self.texts.iter().filter(|_| is_passed_on));
        names.flat_map(|name| find(name)).for_each(|&place| wanted[place] = true);
        let unknown =
            self.guesses.iter().filter(|word| find(word).is_empty() && library::find(word).is_none());
        for word in unknown.take(COMPARISONS / headers.len().max(1)) {
            let near = nearest(word, headers.iter().map(String::as_str));
            near.into_iter().flat_map(find).for_each(|&place| wanted[place] = true);
        }
        for pattern in self.patterns.iter().filter(|_| holders.contains("data")) {
            let fits = |place: &usize| spellings.iter().any(|own| header_fits(&own[*place], pattern));
            let fitting = Vec::from_iter((0..headers.len()).filter(fits));
            // The error for a pattern that fits nothing lists the columns.
            if fitting.is_empty() || self.patterns.len() * headers.len() > COMPARISONS {
                return vec![true; headers.len()];
            }
            fitting.into_iter().for_each(|place| wanted[place] = true);
        }
        for (first, last) in &self.ranges {
            match (find(first), find(last)) {
                _ if self.locals.contains(first) || self.locals.contains(last) => wanted.fill(true),
                (&[first], &[last]) if first <= last => wanted[first..=last].fill(true),
                // It may end among the columns that were added.
                (&[first], _) if is_passed_on => wanted[first..].fill(true),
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
