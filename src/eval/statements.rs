//! Runs checked statements, and keeps what they leave behind.

use std::sync::Arc;

use foldhash::HashMap;

use super::focus::Note;
use super::{Cost, Defined, Evaluated, Evaluator, Holding, printing, saving};
use crate::check::typed::{Action, Step};
use crate::data::{Rows, Table};

use crate::host::Host;
use crate::present::{Block, Caution, Digits, Page};
use crate::progress::Progress;
use crate::stats::random::Random;
use crate::value::operators::Live;
use crate::value::{Outcome, Value};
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
    ) -> Evaluated<(Effect, Option<Defined>)> {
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
        let outcome = evaluator.computed_by(&step.action)?;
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
        Ok((self.apply(step, outcome, &notes, host)?, defined))
    }

    /// Keeps, writes or shows what a statement has computed.
    fn apply(&mut self, step: &Step, outcome: Outcome, noted: &[Note], host: &dyn Host) -> Evaluated<Effect> {
        let mut said = vec![];
        match (&step.action, &outcome.value) {
            (Action::Print { value, keep }, _) => {
                keep.iter().for_each(|&slot| self.fill(slot, outcome.clone()));
                return Ok(printing::result(outcome, value, step, noted, self.digits));
            }
            (Action::Explain(value), _) => {
                return printing::working(outcome, value, step, noted, self.digits);
            }
            (Action::Help(page), _) => return Ok(Effect::Help(page.clone())),
            (Action::Expect(_) | Action::Mistake { .. }, _) => {
                return Ok(Effect::Notices { notes: vec![], cautions: vec![] });
            }
            (Action::Use { slot, .. }, Value::Table(table)) => {
                said.extend(self.lifted_filter(table.rows()));
                said.extend(self.make_current(*slot, table));
            }
            (Action::Load { slot, current: true, .. }, Value::Table(table)) => {
                said.extend(self.make_current(*slot, table))
            }
            (Action::Let { slot, .. } | Action::Task { slot, .. } | Action::Load { slot, .. }, _) => {
                self.fill(*slot, outcome)
            }
            (Action::Save { path, span, .. }, value) => {
                said = saving::save(value, path, host).map_err(|fault| fault.at(*span))?
            }
            (Action::Seed(seed), _) => self.set_seed(seed),
            (Action::Digits(digits), _) => self.digits = Digits(Some(*digits)),
            (Action::Use { .. } | Action::Nothing, _) => {}
        }
        Ok(Effect::Notices {
            notes: [printing::notes(step, noted), said].concat(),
            cautions: step.cautions.clone(),
        })
    }

    /// What to say if using `rows` ends the present filter.
    fn lifted_filter(&self, rows: &Rows) -> Option<String> {
        let condition = self.filter.as_ref().filter(|_| rows.is_whole())?.condition()?;
        Some(format!("Using all {}: the filter `{condition}` no longer holds.", counted(rows.total(), "row")))
    }

    /// Keeps the whole table, and its chosen rows as the filter. It says which those are, if a condition chose them.
    fn make_current(&mut self, slot: usize, table: &Table) -> Option<String> {
        let rows = table.rows();
        self.filter = Some(rows.clone()).filter(|rows| !rows.is_whole());
        self.fill(slot, Value::Table(table.seen_on(Rows::all(rows.total()))).into());
        let condition = rows.condition()?;
        Some(format!("Using {} of the {}, where {condition}.", rows.count(), counted(rows.total(), "row")))
    }
}

impl<'a> Evaluator<'a> {
    /// A missing value, for a statement that computes none.
    fn computed_by(&mut self, action: &'a Action) -> Evaluated<Outcome> {
        match action {
            Action::Print { value, .. }
            | Action::Let { value, .. }
            | Action::Explain(value)
            | Action::Save { value, .. }
            | Action::Task { value, .. }
            | Action::Mistake { value, .. }
            | Action::Use { table: value, .. } => self.outcome(value, Live::ALL),
            Action::Expect(claim) => self.expect(claim).map(|()| Value::MISSING.into()),
            Action::Load { table, .. } => Ok(Value::Table(table.clone()).into()),
            Action::Help(_) | Action::Seed(_) | Action::Digits(_) | Action::Nothing => {
                Ok(Value::MISSING.into())
            }
        }
    }
}
