//! Tables that only pass their columns on, as in `use [data, gain = post - pre]`. That doesn't use any of them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::library::frame::PASS_COLUMNS_ON;
use crate::syntax::tree::{Entry, Expr, ExprKind, Name};

#[derive(Debug, Default)]
pub(super) struct Passing {
    /// For each table, the names of those that begin with its columns.
    into: HashMap<Arc<str>, Vec<Arc<str>>>,
    /// What a function may put in front of a column's name, if two tables have it.
    pub prefixes: HashSet<Arc<str>>,
}

/// An expression whose table begins with all the columns of `source`.
pub(super) struct Passed<'a> {
    pub source: &'a Name,
    /// Its other parts.
    pub others: Vec<&'a Entry>,
    pub conditions: Vec<&'a Expr>,
    /// The tables that stand beside `source` in a call, and `source` itself.
    called_with: Vec<&'a Name>,
}

impl<'a> Passed<'a> {
    /// `own_functions` may hide built-ins.
    pub fn of(mut expr: &'a Expr, own_functions: &HashSet<Arc<str>>) -> Option<Self> {
        let (mut others, mut conditions, mut called_with) = (vec![], vec![], vec![]);
        loop {
            let entries = match &expr.bare().kind {
                ExprKind::Name(source) => return Some(Self { source, others, conditions, called_with }),
                ExprKind::Select { value, condition, groups: None } => {
                    conditions.extend(condition.as_deref());
                    expr = value;
                    continue;
                }
                ExprKind::List(entries) => entries,
                ExprKind::Call { function, arguments }
                    if PASS_COLUMNS_ON.contains(&&*function.text)
                        && !own_functions.contains(&function.text) =>
                {
                    called_with.extend(arguments.iter().filter_map(|own| match &own.value.bare().kind {
                        ExprKind::Name(name) if own.label.is_none() => Some(name),
                        _ => None,
                    }));
                    arguments
                }
                _ => return None,
            };
            let (first, rest) = entries.split_first().filter(|(first, _)| first.label.is_none())?;
            others.extend(rest);
            expr = &first.value;
        }
    }
}

impl Passing {
    pub fn add(&mut self, passed: &Passed, target: &Arc<str>) {
        self.into.entry(passed.source.text.clone()).or_default().push(target.clone());
        if !passed.called_with.is_empty() {
            let names = passed.called_with.iter().map(|name| name.text.clone());
            self.prefixes.extend(names.chain(["left".into(), "right".into()]));
        }
    }

    pub fn is_passed_on(&self, table: &str) -> bool {
        self.into.contains_key(table)
    }

    /// `table`, and all that come to have its columns.
    pub fn holders<'a>(&'a self, table: &'a str) -> HashSet<&'a str> {
        let (mut found, mut pending) = (HashSet::default(), vec![table]);
        while let Some(table) = pending.pop() {
            if found.insert(table) {
                pending.extend(self.into.get(table).into_iter().flatten().map(|name| &**name));
            }
        }
        found
    }
}
