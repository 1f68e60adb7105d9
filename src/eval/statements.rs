//! Runs checked statements, and keeps what they leave behind.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::focus::{Note, NoteKind};
use super::lineage::Lineage;
use super::usage::Usage;
use super::{Cost, Defined, Evaluated, Evaluator, MemoryBudget, printing, saving};
use crate::check::typed::{Action, Step};
use crate::data::{Exclusions, Rows};
use crate::host::{Host, Progress};
use crate::present::{Block, Caution, Digits, Page};
use crate::stats::random::Random;
use crate::text::{Label, Prose};
use crate::value::operators::Live;
use crate::value::{Identity, Outcome, SampleDesign, Value};

type SimpleDesigns = HashMap<(Identity, usize), Arc<SampleDesign>>;

#[derive(Clone)]
pub struct State {
    globals: Vec<Option<Outcome>>,
    /// For the slot of a number or a result, the rows that its statistics used.
    pub(super) usages: HashMap<usize, Vec<Usage>>,
    /// The rows that the passing filter leaves.
    pub(super) filter: Option<Rows>,
    /// How many rows the current table has left.
    pub(super) rows_left: Option<usize>,
    /// The steps that have taken rows from the current table.
    pub(super) exclusions: Exclusions,
    pub(super) lineage: Lineage,
    /// For tables with plausible values and no design, by their rows and the number of those.
    pub(super) simple_designs: Arc<Mutex<SimpleDesigns>>,
    seed: String,
    pub(super) digits: Digits,
    /// How often each statement has run since the seed was set.
    runs: HashMap<String, u64>,
    /// Whose own random numbers these are. It changes every seed.
    variant: Option<String>,
    /// By the statements that have run.
    pub spent: Cost,
    /// The work of each statement, and the values of all together.
    pub allowed: Cost,
    budget: MemoryBudget,
    /// Whether the caller keeps what each statement prints.
    keeps_results: bool,
}

impl Default for State {
    fn default() -> Self {
        Self {
            globals: vec![],
            usages: HashMap::default(),
            filter: None,
            rows_left: None,
            exclusions: Exclusions::default(),
            lineage: Lineage::default(),
            simple_designs: Arc::default(),
            seed: "1".into(),
            digits: Digits::default(),
            runs: HashMap::default(),
            variant: None,
            spent: Cost::default(),
            allowed: Cost::UNLIMITED,
            budget: MemoryBudget::default(),
            keeps_results: false,
        }
    }
}

/// What a statement has to show.
#[derive(Clone)]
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
        notes: Vec<Prose>,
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

    pub fn rows_left(&self) -> Option<usize> {
        self.rows_left
    }

    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Begins a script, or one input of the REPL. Each has the whole limit on held values to itself.
    pub fn begin(&mut self, keeps_results: bool) {
        (self.budget.held, self.keeps_results) = (0, keeps_results);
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

    pub(super) fn fill(&mut self, slot: usize, outcome: Outcome) {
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
        if let Action::Include(steps) = &step.action {
            return Ok((self.run_included(steps, host, progress)?, None));
        }
        let runs = *self.runs.entry(text.into()).and_modify(|runs| *runs += 1).or_default();
        let random = Random::seeded(&[self.seed.as_bytes(), text.as_bytes(), &runs.to_le_bytes()]);
        let (locals, memos) = (vec![None; step.locals], vec![OnceLock::new(); step.memos]);
        step.followed.iter().for_each(|&rows| self.lineage.moves.shorten(rows));
        let named = match &step.action {
            Action::Let { slot, value }
            | Action::Task { slot, value, .. }
            | Action::Print { keep: Some(slot), value } => Some(*slot).filter(|_| value.ty.rows().is_none()),
            _ => None,
        };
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
            budget: self.budget,
            times: 1.0,
            memos: &memos,
            draws: vec![],
            usages: vec![],
            watchers: usize::from(named.is_some()),
            is_simulating: false,
            blocks: 0,
            round: None,
            inner: None,
            version: None,
            is_resampled: false,
        };
        let outcome = evaluator.computed_by(&step.action)?;
        let usages: Vec<Usage> = evaluator.usages.drain(..).map(Usage::named).collect();
        let defined = evaluator.defined(step, &outcome, self.digits)?;
        let Evaluator { cost, mut notes, budget, draws, .. } = evaluator;
        for frozen in &step.frozen {
            let note = |text| Note {
                span: frozen.span,
                kind: NoteKind::Reported(Label::from(&frozen.name), Prose::from(text)),
                count: 1,
            };
            notes.extend(self.lineage.note_on(frozen).map(note));
        }
        self.usages.extend(named.filter(|_| !usages.is_empty()).map(|slot| (slot, usages)));
        // Only a table that is used or named can become the current one.
        if !matches!(step.action, Action::Print { keep: None, .. } | Action::Save { .. } | Action::Expect(_))
        {
            self.lineage.draws.extend(draws);
        }
        match &step.action {
            Action::Load { table, .. } => self.budget.free_rows = budget.free_rows.max(table.rows().total()),
            Action::Print { keep: None, .. } | Action::Explain(_) if !self.keeps_results => {}
            Action::Save { .. } | Action::Expect(_) => {}
            _ => self.budget.held = budget.held,
        }
        self.spent = Cost { work: self.spent.work + cost.work, ..cost };
        let effect = self.apply(step, outcome, &notes, host)?;
        for &slot in &step.releases {
            self.globals.get_mut(slot).and_then(Option::take);
            self.usages.remove(&slot);
        }
        Ok((effect, defined))
    }

    fn run_included(
        &mut self,
        steps: &[(Step, String)],
        host: &dyn Host,
        progress: &Arc<Progress>,
    ) -> Evaluated<Effect> {
        let (mut all_notes, mut all_cautions) = (vec![], vec![]);
        for (step, text) in steps {
            if let (Effect::Notices { notes, cautions }, _) = self.run(step, text, host, progress)? {
                all_notes.extend(notes);
                all_cautions.extend(cautions);
            }
        }
        Ok(Effect::Notices { notes: all_notes, cautions: all_cautions })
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
            (Action::Use { using, .. }, Value::Table(table)) => said = self.use_table(using, table)?,
            (Action::Exclude(excluding), Value::Column(judged)) => said = self.exclude(excluding, judged),
            (Action::Load { slot, current: true, .. }, Value::Table(table)) => {
                self.exclusions = Exclusions::default();
                self.make_current(*slot, table, None)
            }
            (
                Action::Let { slot, .. }
                | Action::Task { slot, .. }
                | Action::Load { slot, .. }
                | Action::Design { slot, .. },
                _,
            ) => self.fill(*slot, outcome),
            (Action::Save { path, span, .. }, value) => {
                said = saving::save(value, path, host).map_err(|fault| fault.at(*span))?
            }
            (Action::Seed(seed), _) => self.set_seed(seed),
            (Action::Digits(digits), _) => self.digits = Digits(Some(*digits)),
            (
                Action::Use { .. }
                | Action::Exclude(_)
                | Action::Include(_)
                | Action::Quote(_)
                | Action::Nothing,
                _,
            ) => {}
        }
        Ok(Effect::Notices {
            notes: [printing::notes(step, noted), said].concat(),
            cautions: printing::cautions(step, noted),
        })
    }
}

impl<'a> Evaluator<'a> {
    /// A missing value, for a statement that computes none.
    fn computed_by(&mut self, action: &'a Action) -> Evaluated<Outcome> {
        match action {
            Action::Let { value, .. } => self.held_by_name(value, Live::ALL),
            Action::Print { value, .. }
            | Action::Design { value, .. }
            | Action::Explain(value)
            | Action::Quote(value)
            | Action::Save { value, .. }
            | Action::Task { value, .. }
            | Action::Mistake { value, .. }
            | Action::Use { table: value, .. } => self.outcome(value, Live::ALL),
            Action::Exclude(excluding) => self.judged(excluding).map(Outcome::from),
            Action::Expect(claim) => self.expect(claim).map(|()| Value::MISSING.into()),
            Action::Load { table, .. } => Ok(Value::Table(table.clone()).into()),
            Action::Help(_) | Action::Seed(_) | Action::Digits(_) | Action::Include(_) | Action::Nothing => {
                Ok(Value::MISSING.into())
            }
        }
    }
}
