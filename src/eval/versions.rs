//! Plausible values: an expression that reads such a column is evaluated once for each of its versions.

use std::sync::Arc;

use super::{Evaluated, Evaluator};
use crate::check::typed::{Expr, Over};
use crate::value::operators::Live;
use crate::value::{Outcome, Value, hidden_record};

/// What a name holds if its column or table has several versions.
struct Versions(Vec<Value>);

hidden_record!(Versions, VERSIONS = "Versions");

impl<'a> Evaluator<'a> {
    /// How many versions the chosen rows have, or 0.
    pub(super) fn versions_chosen(&self) -> usize {
        self.foci
            .iter()
            .map(|focus| focus.later.len())
            .max()
            .map_or(0, |later| later + usize::from(later > 0))
    }

    pub(super) fn in_version<T>(&mut self, version: usize, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.version.replace(version);
        let evaluated = evaluate(self);
        self.version = outer;
        evaluated
    }

    /// Once for each of `versions`, or just once if there are none or one is already being worked with.
    pub(super) fn in_each_version<T>(
        &mut self,
        versions: usize,
        mut evaluate: impl FnMut(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<Vec<T>> {
        if versions == 0 || self.version.is_some() {
            return Ok(vec![evaluate(self)?]);
        }
        let mut all = vec![self.in_version(0, &mut evaluate)?];
        // The later versions would only say the same again.
        let notes = self.notes.clone();
        for version in 1..versions {
            all.push(self.in_version(version, &mut evaluate)?);
        }
        self.notes = notes;
        Ok(all)
    }

    /// How many versions there are of the rows that `chooser` picks from the data of `over`.
    pub(super) fn versions_of_choice(&mut self, over: &'a Over, chooser: &Expr) -> Evaluated<usize> {
        let versions = chooser.versions().max(self.versions_chosen());
        let read = over.sources.iter().map(Expr::versions).max().unwrap_or(0);
        if versions > 0 || read == 0 {
            return Ok(versions);
        }
        let rows = self.in_each_version(read, |evaluator| evaluator.rows_read(over))?;
        Ok(if rows.iter().all(|own| own.is_same(&rows[0])) { 0 } else { read })
    }

    /// What a name is to hold.
    pub(super) fn held_by_name(&mut self, value: &'a Expr, live: Live) -> Evaluated<Outcome> {
        let versions = value.ty.rows().map_or(0, |rows| rows.versions.max(self.versions_chosen()));
        if versions == 0 || self.version.is_some() {
            return self.outcome(value, live);
        }
        let all = self.in_each_version(versions, |evaluator| evaluator.operand(value, live))?;
        Ok(Value::Record(Arc::new(Versions(all))).into())
    }

    /// The version of a name's value that is being worked with.
    pub(super) fn of_name(&self, held: &Outcome) -> Outcome {
        match &held.value {
            Value::Record(record) if record.declaration().is(&VERSIONS) => {
                record.downcast::<Versions>().0[self.version.unwrap_or(0)].clone().into()
            }
            _ => held.clone(),
        }
    }
}
