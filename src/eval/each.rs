//! `for`: evaluates the expression of each entry, and puts the values together.

use std::sync::Arc;

use super::focus::{Note, NoteKind};
use super::gather::Stacked;
use super::{Evaluated, Evaluator, is_undefined};
use crate::check::typed::{Each, Expr, Gather};
use crate::data::{Cells, NamedColumn, Origin, Rows, Sample, Size, Table};
use crate::diagnostic::Diagnostic;
use crate::library::frame::Output;
use crate::present::plot::Plot;
use crate::text::Form;
use crate::value::lists::generated;
use crate::value::operators::Live;
use crate::value::panels::{self, name_of};
use crate::value::summary::{Over, Summary};
use crate::value::{Outcome, Type, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn for_each(&mut self, each: &'a Each, whole: &Expr) -> Evaluated<Outcome> {
        let keys = self.value(&each.keys)?.cells();
        let name = |place: usize| name_of(&keys.get(place), None);
        let mut summary = Summary::new(&whole.label, Over::Entries, self.state.digits);
        let (mut stacked, mut plots) = (whole.ty.table().map(|ty| Stacked::by_name(ty, 1)), vec![]);
        let (mut undefined, mut inner_keys, mut cells) = (vec![], 0, 0.0);
        for (place, value) in each.values.iter().enumerate() {
            let outcome = match self.entry(value) {
                Err(error) if is_undefined(&error) => {
                    undefined.push((name(place), error));
                    None
                }
                outcome => Some(outcome?),
            };
            summary.add(place, outcome.as_ref(), true, || name(place));
            let inner = stacked
                .as_ref()
                .zip(outcome.as_ref())
                .and_then(|(stacked, own)| summary.add_table(stacked.height(), own));
            inner_keys = inner.unwrap_or(inner_keys);
            let value = outcome.map(|outcome| outcome.value);
            if let Some(Value::Table(table)) = &value {
                cells += table.rows().count() as f64 * (table.width() + 1) as f64;
                generated(cells).map_err(|fault| fault.at(whole.span))?;
            }
            match &mut stacked {
                Some(stacked) => stacked.add(value, &each.gather, place as u32),
                None => plots
                    .extend(value.as_ref().and_then(Value::as_plot).map(|plot| (name(place), plot.clone()))),
            }
        }
        self.note_entries_undefined(undefined, each, whole)?;
        let subject = if let Form::For { value, .. } = whole.label.bare() { value } else { &whole.label };
        let (Some(stacked), Type::Table(ty, _)) = (stacked, &whole.ty) else {
            return panels::of_entries(plots, &whole.label)
                .and_then(Plot::outcome)
                .map_err(|fault| fault.at(whole.span));
        };
        let heading = ty.columns[0].0.clone();
        let table = stacked.finish(Table::new(vec![NamedColumn::new(heading.clone(), Cells::clone(&keys))]));
        let table = table.computed_from(Origin {
            keys: vec![heading],
            estimate: summary.estimate().filter(|_| inner_keys == 0),
            ..Origin::new(
                subject.clone(),
                summary.sample().unwrap_or(Sample::among(&Rows::all(0), Size::Rows(keys.len()))),
            )
        });
        let is_stacked = matches!(each.gather, Gather::Stack);
        let report = summary.of(table.clone(), subject, 1 + inner_keys, keys.len(), is_stacked);
        Ok(Outcome { report: Some(Arc::new(report)), ..Value::Table(table).into() })
    }

    /// Entries stand on the same rows, so a note that each of them makes is made once, and its counts aren't added up.
    fn entry(&mut self, value: &'a Expr) -> Evaluated<Outcome> {
        let earlier = std::mem::take(&mut self.notes);
        let outcome = self.outcome(value, Live::ALL);
        for note in std::mem::replace(&mut self.notes, earlier) {
            match self.notes.iter_mut().find(|earlier| earlier.is_like(&note)) {
                Some(earlier) => earlier.count = earlier.count.max(note.count),
                None => self.notes.push(note),
            }
        }
        outcome
    }

    /// It is an error if no entry has a result.
    fn note_entries_undefined(
        &mut self,
        undefined: Vec<(String, Diagnostic)>,
        each: &Each,
        whole: &Expr,
    ) -> Evaluated<()> {
        let count = undefined.len();
        let Some((name, mut error)) = undefined.into_iter().next() else { return Ok(()) };
        if count == each.values.len() {
            error.message = format!("No entry has a result. For {name}: {}", error.message);
            return Err(error);
        }
        self.note(Note {
            span: whole.span,
            kind: NoteKind::Undefined("entry", name, error.message.clone()),
            count,
        });
        Ok(())
    }
}
