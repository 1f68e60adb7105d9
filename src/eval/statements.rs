//! Runs checked statements, and keeps what they leave behind.

use std::sync::Arc;

use foldhash::HashMap;

use super::focus::{Note, NoteKind};
use super::{Cost, Defined, Evaluator, Holding};
use crate::check::typed::{Action, Step};
use crate::data::{Cells, Rows};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::Host;
use crate::present::{Block, Caution, Digits, Page};
use crate::progress::Progress;
use crate::stats::random::Random;
use crate::value::operators::Live;
use crate::value::{Outcome, Picture, Value, show};
use crate::words::counted;

#[derive(Clone)]
pub struct State {
    globals: Vec<Option<Outcome>>,
    /// The rows that `use` chose.
    filter: Option<Rows>,
    seed: String,
    digits: Digits,
    /// How often each statement has run since the seed was set.
    runs: HashMap<String, u64>,
    /// Whose own random numbers these are. It changes every seed.
    variant: Option<String>,
    /// By the statements that have run.
    pub spent: Cost,
    /// The work of each statement, and the values of all together.
    pub allowed: Cost,
    holding: Holding,
    /// Whether the caller keeps what each statement prints.
    keeps_results: bool,
}

impl Default for State {
    fn default() -> Self {
        Self {
            globals: vec![],
            filter: None,
            seed: "1".into(),
            digits: Digits::default(),
            runs: HashMap::default(),
            variant: None,
            spent: Cost::default(),
            allowed: Cost::UNLIMITED,
            holding: Holding::default(),
            keeps_results: false,
        }
    }
}

/// What a statement has to show.
pub enum Effect {
    /// A result, or its worked solution.
    Result {
        value: Value,
        type_name: String,
        page: Box<Page>,
    },
    Help(Vec<Block>),
    /// Of a statement that prints no result.
    Notices {
        /// What was read, written or left out.
        notes: Vec<String>,
        cautions: Vec<Caution>,
    },
}

impl State {
    pub(super) fn global(&self, slot: usize) -> Option<&Outcome> {
        self.globals.get(slot)?.as_ref()
    }

    pub fn filter(&self) -> Option<&Rows> {
        self.filter.as_ref()
    }

    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Begins a script, or one input of the REPL. Each has the whole limit on held values to itself.
    pub fn begin(&mut self, keeps_results: bool) {
        (self.holding.held, self.keeps_results) = (0, keeps_results);
    }

    pub fn vary(&mut self, variant: &str) {
        self.variant = Some(variant.into());
        self.set_seed(&self.seed.clone());
    }

    /// A variant's seed is a number too, so that a plain `set seed` gives the same random numbers.
    fn set_seed(&mut self, seed: &str) {
        let varied =
            |variant: &String| Random::seeded(&[variant.as_bytes(), seed.as_bytes()]).below(u32::MAX);
        self.seed = self.variant.as_ref().map_or(seed.into(), |variant| varied(variant).to_string());
        self.runs.clear();
    }

    /// Whether every statement that `step` depends on has run.
    pub fn can_run(&self, step: &Step) -> bool {
        step.needs.iter().all(|&slot| self.global(slot).is_some())
    }

    pub fn adopt(&mut self, other: &Self, theirs: usize, ours: usize) {
        other.global(theirs).into_iter().for_each(|outcome| self.fill(ours, outcome.clone()));
    }

    fn fill(&mut self, slot: usize, outcome: Outcome) {
        self.globals.resize(self.globals.len().max(slot + 1), None);
        self.globals[slot] = Some(outcome);
    }

    /// `text` is the statement, whose random numbers derive from it, the seed and how often it has run.
    pub fn run(
        &mut self,
        step: &Step,
        text: &str,
        host: &dyn Host,
        progress: &Arc<Progress>,
    ) -> Result<(Effect, Option<Defined>), Diagnostic> {
        let runs = *self.runs.entry(text.into()).and_modify(|runs| *runs += 1).or_default();
        let random = Random::seeded(&[self.seed.as_bytes(), text.as_bytes(), &runs.to_le_bytes()]);
        let locals = vec![None; step.locals];
        let mut evaluator = Evaluator {
            state: self,
            progress,
            is_in_round: false,
            locals,
            foci: vec![],
            random,
            notes: vec![],
            witnesses: vec![],
            cost: Cost { work: 0.0, ..self.spent },
            allowed: self.allowed,
            holding: self.holding,
            times: 1.0,
        };
        let outcome = match &step.action {
            Action::Print { value, .. }
            | Action::Let { value, .. }
            | Action::Explain(value)
            | Action::Save { value, .. }
            | Action::Task { value, .. }
            | Action::Mistake { value, .. } => evaluator.outcome(value, Live::ALL)?,
            Action::Use { table, .. } => evaluator.outcome(table, Live::ALL)?,
            Action::Expect(claim) => evaluator.expect(claim).map(|()| Value::MISSING.into())?,
            Action::Load { table, .. } => Value::Table(table.clone()).into(),
            Action::Help(_) | Action::Seed(_) | Action::Digits(_) | Action::Nothing => Value::MISSING.into(),
        };
        let defined = evaluator.defined(&step.action, &outcome, self.digits)?;
        let Evaluator { cost, notes, holding, .. } = evaluator;
        match &step.action {
            Action::Load { table, .. } => {
                self.holding.free_rows = holding.free_rows.max(table.rows().total())
            }
            Action::Print { keep: None, .. } | Action::Explain(_) if !self.keeps_results => {}
            Action::Save { .. } | Action::Expect(_) => {}
            _ => self.holding.held = holding.held,
        }
        self.spent = Cost { work: self.spent.work + cost.work, ..cost };
        Ok((self.apply(step, outcome, notes, host)?, defined))
    }

    /// Keeps, writes or shows what a statement has computed.
    fn apply(
        &mut self,
        step: &Step,
        outcome: Outcome,
        noted: Vec<Note>,
        host: &dyn Host,
    ) -> Result<Effect, Diagnostic> {
        let mut notes = step.notes.clone();
        let (incomplete, others): (Vec<_>, Vec<_>) =
            noted.into_iter().partition(|note| matches!(note.kind, NoteKind::Incomplete(_)));
        notes.extend(others.iter().map(Note::text));
        match (&step.action, &outcome.value) {
            (Action::Print { value, .. } | Action::Explain(value), _) => {
                let mut page = Page::new(self.digits);
                match (&step.action, &outcome.report) {
                    (Action::Explain(_), report) => {
                        report.iter().for_each(|report| report.explain(&mut page))
                    }
                    (_, Some(report)) => report.report(&mut page),
                    (_, None) => show::value(&outcome.value, &mut page),
                }
                if page.blocks.is_empty() && matches!(step.action, Action::Explain(_)) {
                    let message = format!("There is no worked solution for `{}`.", value.label);
                    return Err(Diagnostic::new(Code::NoWorking, value.span, message).help("`explain` works through the formulas that a course does by hand. `help` with a function's name shows its formula."));
                }
                page.caution(step.cautions.iter().cloned());
                page.notes.extend(notes);
                // A result that counts the rows that it left out has said so itself.
                if page.cases.as_ref().is_none_or(|cases| cases.left_out == 0)
                    && outcome
                        .value
                        .as_plot()
                        .and_then(|plot| plot.sample.as_ref())
                        .is_none_or(|sample| sample.left_out == 0)
                    && matches!(step.action, Action::Print { .. })
                {
                    page.notes.extend(incomplete.iter().map(Note::text));
                }
                if let Action::Print { keep: Some(slot), .. } = step.action {
                    self.fill(slot, outcome.clone());
                }
                return Ok(Effect::Result {
                    value: outcome.value,
                    type_name: value.ty.to_string(),
                    page: Box::new(page),
                });
            }
            (Action::Help(page), _) => return Ok(Effect::Help(page.clone())),
            (Action::Use { slot, .. } | Action::Load { slot, current: true, .. }, Value::Table(table)) => {
                let rows = table.rows();
                let earlier =
                    std::mem::replace(&mut self.filter, Some(rows.clone()).filter(|rows| !rows.is_whole()));
                if let Some(condition) = earlier
                    .and_then(|rows| rows.condition())
                    .filter(|_| rows.is_whole() && matches!(step.action, Action::Use { .. }))
                {
                    notes.push(format!(
                        "Using all {}: the filter `{condition}` no longer holds.",
                        counted(rows.total(), "row")
                    ));
                }
                if let Some(condition) = rows.condition() {
                    notes.push(format!(
                        "Using {} of the {}, where {condition}.",
                        rows.count(),
                        counted(rows.total(), "row")
                    ));
                }
                self.fill(*slot, Value::Table(table.seen_on(Rows::all(rows.total()))).into());
            }
            (Action::Let { slot, .. } | Action::Task { slot, .. } | Action::Load { slot, .. }, _) => {
                self.fill(*slot, outcome)
            }
            (Action::Save { path, span, .. }, Value::Table(table)) => {
                let columns: Vec<(&str, Cells)> = table.names().zip(table.cells()).collect();
                crate::data::write::write(host, path, &columns).map_err(|fault| fault.at(*span))?;
                notes.push(format!(
                    "Saved {path}: {}, {}.",
                    counted(table.rows().count(), "row"),
                    counted(table.width(), "column")
                ));
            }
            (Action::Save { path, span, .. }, Value::Record(record)) => {
                let Picture(plot) = record.downcast();
                notes.extend(super::images::save(plot, path, host).map_err(|fault| fault.at(*span))?);
            }
            (Action::Seed(seed), _) => self.set_seed(seed),
            (Action::Digits(digits), _) => self.digits = Digits(Some(*digits)),
            (Action::Expect(_) | Action::Mistake { .. }, _) => {
                return Ok(Effect::Notices { notes: vec![], cautions: vec![] });
            }
            _ => {}
        }
        Ok(Effect::Notices { notes, cautions: step.cautions.clone() })
    }
}
