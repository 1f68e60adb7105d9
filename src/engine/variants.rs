//! Runs one script for many values of a `param`. What doesn't depend on the value runs only once.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;

use super::{Engine, Output};
use crate::check::Mentions;
use crate::data::Cell;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::source::Sources;
use crate::host::Progress;
use crate::syntax::tree::{Statement, StatementKind};
use crate::value::Value;

/// A script whose shared part has run.
pub struct SharedRun {
    /// As that part has left it.
    engine: Engine,
    param: Arc<str>,
    /// One for each statement, or `None` if it is among `rest`.
    outputs: Vec<Option<Output>>,
    rest: Vec<Statement>,
    mentions: Mentions,
    /// The distinct values of the column, in the order in which they first appear.
    pub values: Vec<Cell>,
}

impl Engine {
    /// Runs those of `statements` that don't depend on `param`, and then finds the values of `column`, which is code.
    pub fn run_shared(
        &mut self,
        statements: &[Statement],
        param: &str,
        column: &str,
    ) -> Result<SharedRun, Vec<Diagnostic>> {
        let is_shared = shared(statements, param);
        let part = |wanted: bool| {
            Vec::from_iter(
                statements.iter().zip(&is_shared).filter(|it| *it.1 == wanted).map(|it| it.0.clone()),
            )
        };
        let (first, rest, asked) = (part(true), part(false), self.parse("--each", column));
        let mentions = self.mentions(statements.iter().chain(&asked));
        let mut outputs = self.collected(&first, &mentions)?.into_iter();
        let outputs =
            is_shared.iter().map(|&is_shared| is_shared.then(|| outputs.next()).flatten()).collect();
        let found = self.clone().collected(&asked, &mentions)?.pop().and_then(|output| output.defined);
        let values = match found.map(|defined| defined.outcome.value) {
            Some(Value::Column(column)) => {
                let cells = [column.cells()];
                cells[0].gather(&crate::data::Keys::of(&cells).firsts).iter().collect()
            }
            _ => vec![],
        };
        Ok(SharedRun { engine: self.clone(), param: param.into(), outputs, rest, mentions, values })
    }

    pub(super) fn collected(
        &mut self,
        statements: &[Statement],
        mentions: &Mentions,
    ) -> Result<Vec<Output>, Vec<Diagnostic>> {
        let mut outputs = vec![];
        self.run_all(statements, mentions, &mut |output, _| {
            outputs.push(output);
            ControlFlow::Continue(())
        })?;
        Ok(outputs)
    }
}

impl SharedRun {
    /// What the whole script gives with the `param` set to `value`.
    pub fn outputs(&self, value: &str) -> Result<Vec<Output>, Vec<Diagnostic>> {
        // The whole run's progress counts the values, so the work for one of them only hears that it should stop.
        let whole = self.engine.progress.clone();
        let own = Progress::until(move || whole.is_stopped());
        let mut engine = self.engine.clone().reporting_to(Arc::new(own));
        engine.set_param(&self.param, value);
        let mut own = engine.collected(&self.rest, &self.mentions)?.into_iter();
        Ok(self.outputs.iter().filter_map(|shared| shared.clone().or_else(|| own.next())).collect())
    }

    pub fn sources(&self) -> &Sources {
        self.engine.sources()
    }
}

/// For each statement, whether it gives the same for any value of `param`, and can run ahead of those that don't.
fn shared(statements: &[Statement], param: &str) -> Vec<bool> {
    let uses_last_result = statements.iter().any(|statement| statement.kind.uses("ans"));
    // Of the statements that wait: what they define, what they mention, and their texts, from which random numbers derive.
    let (mut defined, mut mentioned, mut texts) =
        (HashSet::<&str>::default(), HashSet::default(), HashSet::default());
    let (mut has_changed_scene, mut rests_on_scene, mut has_table) = (false, false, false);
    let mut is_shared = |statement| {
        let parts = Statement::with_included(statement);
        let mut own = Vec::from_iter(parts.iter().filter_map(|part| Some(&*part.kind.defined_name()?.text)));
        own.extend((uses_last_result && matches!(statement.kind, StatementKind::Print(_))).then_some("ans"));
        let used = Vec::from_iter(statement.kind.names_used().into_iter().map(|name| &*name.text));
        let changes_scene = statement.kind.changes_table() || matches!(statement.kind, StatementKind::Set(_));
        // A file reads the same under any settings, and nothing can rest on a table before there is one.
        let only_adds =
            matches!(&statement.kind, StatementKind::Load { name, .. } if name.is_some() || !has_table);
        has_table |= statement.kind.changes_table();
        let waits = (!only_adds && (has_changed_scene || (changes_scene && rests_on_scene)))
            || parts
                .iter()
                .any(|part| part.is_param && part.kind.value_name().is_some_and(|name| &*name.text == param))
            || used.iter().any(|name| defined.contains(name))
            || own.iter().any(|name| defined.contains(name) || mentioned.contains(name))
            || texts.contains(&*statement.fingerprint);
        if waits {
            // A constant is the same whatever the table and the settings are.
            rests_on_scene |= !statement.is_param;
            has_changed_scene |= changes_scene;
            defined.extend(own);
            mentioned.extend(used);
            texts.insert(&*statement.fingerprint);
        }
        !waits
    };
    statements.iter().map(&mut is_shared).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse;

    fn marks(script: &str) -> String {
        shared(&parse(Default::default(), script), "who")
            .iter()
            .map(|&it| if it { 's' } else { '-' })
            .collect()
    }

    #[test]
    fn a_model_that_comes_after_the_param_is_still_shared() {
        assert_eq!(
            marks("param who = 1; load a.csv; let own = x where id == who; let fit = irt(data); fit; own"),
            "-s-ss-"
        );
    }

    #[test]
    fn the_first_file_is_shared_under_a_title_that_names_the_person() {
        assert_eq!(marks("param who = 1; who; load a.csv; mean(x); load b.csv"), "--ss-");
        assert_eq!(marks("param who = 1; who; set digits = 3; load a.csv; mean(x)"), "---s-");
    }

    #[test]
    fn nothing_runs_ahead_of_a_statement_whose_meaning_it_would_change() {
        assert_eq!(marks("param who = 1; load a.csv; keep id == who; mean(x)"), "-s--");
        assert_eq!(marks("param who = 1; load a.csv; x[who]; drop x > 1; mean(x)"), "-s---");
        assert_eq!(marks("param who = 1; let k = 2; k * who; let k = 3; k"), "-s---");
        assert_eq!(marks("param who = 1; fn f(x) = x + who; f(2); who; 3; ans"), "------");
    }
}
