//! Which parts of an exercise a question needs, to stand alone.

use std::collections::{BTreeSet, HashSet};

use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::teach::copy::names_in_code;
use crate::teach::{Exercise, Part};

impl Exercise {
    /// The places among the parts that the task at the place `asked` needs, itself included.
    pub(super) fn needed_for(&self, asked: usize) -> BTreeSet<usize> {
        let parts = &self.parts[..=asked];
        let is_task = |part: &Part| matches!(part, Part::Task(_));
        let is_prose = |&place: &usize| matches!(parts[place], Part::Prose(_));
        let first = parts.iter().position(is_task).unwrap_or(asked);
        let introduction = 0..(0..first).rfind(is_prose).unwrap_or(0);
        // What prints straight after a task shows how that task came out.
        let after_last = parts[..asked].iter().rposition(is_task).map_or(0, |last| last + 1);
        let own = (after_last..asked).find(is_prose).filter(|_| after_last > 0).unwrap_or(after_last)..=asked;
        let has_own_prose = own.clone().any(|place| is_prose(&place));
        let shows = |statement: &Statement| match statement.kind {
            StatementKind::Print(_) | StatementKind::Explain(_) => has_own_prose,
            _ => statement.kind.changes_table(),
        };
        let mut needed: BTreeSet<usize> = (introduction.chain(own))
            .filter(|&place| self.statement_of(&parts[place]).is_none_or(shows))
            .chain([asked])
            .collect();
        let mut pending: Vec<usize> = needed.iter().copied().collect();
        while let Some(place) = pending.pop() {
            pending.extend(self.drawn_on(parts, place).into_iter().filter(|&other| needed.insert(other)));
        }
        needed
    }

    /// The parts that define the names in one part, and the prose that introduces it.
    fn drawn_on(&self, parts: &[Part], place: usize) -> Vec<usize> {
        let kind = |place: &usize| self.statement_of(&parts[*place]).map(|statement| &statement.kind);
        let mut names: HashSet<&str> = match &parts[place] {
            Part::Prose(prose) => names_in_code(prose).collect(),
            Part::Task(task) => self.tasks[*task].hints.iter().flat_map(|hint| names_in_code(hint)).collect(),
            Part::Statement(_) => HashSet::new(),
        };
        names.extend(kind(&place).into_iter().flat_map(|kind| kind.names_used()).map(|name| &*name.text));
        // Prose may name the givens under it.
        let end = if kind(&place).is_none() { parts.len() } else { place };
        let defines = |other: &usize| {
            kind(other).and_then(StatementKind::defined_name).is_some_and(|name| names.contains(&*name.text))
        };
        let reads_table =
            self.statement_of(&parts[place]).is_some_and(|statement| self.reads_table(statement));
        // A name follows its rows through the lines that work on the table after its definition.
        let first_named = (0..place).find(defines).unwrap_or(place);
        let is_followed = |other: usize| {
            other > first_named && self.statement_of(&parts[other]).is_some_and(|it| self.reads_table(it))
        };
        let table = (0..place).rfind(|other| {
            kind(other).is_some_and(StatementKind::changes_table) && (reads_table || is_followed(*other))
        });
        let above = (0..place).rfind(|&other| !matches!(parts[other], Part::Statement(_)));
        let words = above.filter(|other| kind(&place).is_some() && kind(other).is_none());
        (0..end).filter(defines).chain(table).chain(words).collect()
    }

    /// A name that nothing defines is a column's, and a call without arguments may take the whole table.
    pub(super) fn reads_table(&self, statement: &Statement) -> bool {
        let is_defined = |name: &str| {
            self.statements
                .iter()
                .any(|other| other.kind.defined_name().is_some_and(|own| *own.text == *name))
        };
        let mut pending = statement.kind.expressions();
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(name) if !is_defined(&name.text) => return true,
                ExprKind::Call { arguments, .. } if arguments.is_empty() => return true,
                _ => pending.extend(expr.children()),
            }
        }
        matches!(statement.kind, StatementKind::Exclude { .. } | StatementKind::Design(_))
    }
}
