//! Evaluating many times: `repeat`, `bootstrap` and the groups of `by`.
//!
//! Each round has its own random numbers and the results keep their order, so threads change nothing.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::focus::Focus;
use super::weighting::Round;
use super::{Evaluated, Evaluator, is_undefined, kind_of, number};
use crate::check::typed::{Expr, Node, Over};
use crate::data::{Cases, Cell, Cells, Column, Kind, Notation, Weighting};
use crate::diagnostic::limits::REPEATED_WORK;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::host::Task;
use crate::library::frame::{DesignSlot, Resampled, headline_of};
use crate::stats::random::Streams;
use crate::text::words::count;
use crate::value::Value;

/// About how much work a thread takes on at once. Less than this in all isn't worth waking the threads for.
const BATCH_WORK: f64 = 100_000.0;
/// The batches whose results wait to be kept at one time.
const BATCHES_AT_ONCE: usize = 256;
/// Rounds are counted in at most about this many steps, so that threads seldom meet at the counter.
const PROGRESS_STEPS: usize = 500;
/// But no step has more rounds than this, or slow ones would show no progress for a long time.
const LONGEST_STEP: usize = 256;
/// What the rest will cost is judged again each time that this many times more rounds are done.
const GROWTH: usize = 16;
/// The share of resamples that may be undefined.
const MOST_UNDEFINED: f64 = 0.05;

/// How the results of rounds are collected. A thread takes a batch of consecutive rounds.
pub(super) struct Batches<Start, Add, Keep> {
    /// Gives the empty results of a batch.
    pub start: Start,
    /// Evaluates the round with this number, and adds it to the results of its batch.
    pub add: Add,
    /// Receives the results of each batch, in order.
    pub keep: Keep,
}

impl<'a> Evaluator<'a> {
    pub(super) fn repeat(&mut self, value: &'a Expr, rounds: usize, span: Span) -> Evaluated {
        let _task = self.task("Repeating", rounds);
        let cells = match kind_of(value) {
            Kind::Number => {
                self.each_round(rounds, span, |evaluator, _| Ok(number(&evaluator.value(value)?)))?.into()
            }
            kind => {
                let cell = |evaluator: &mut Self, _| {
                    Ok(evaluator.value(value)?.as_cell().cloned().unwrap_or(Cell::Missing))
                };
                Cells::collect(kind, self.each_round(rounds, span, cell)?)
            }
        };
        Ok(Value::Column(Column::new(cells)))
    }

    pub(super) fn resample(
        &mut self,
        over: &'a Over,
        design: Option<DesignSlot>,
        rounds: usize,
        span: Span,
    ) -> Evaluated {
        let (base, value) = (self.rows_read(over)?, &over.value);
        let whole = self
            .focused(Focus::new(base.clone(), base.clone(), &over.sources[0].label), |evaluator| {
                evaluator.value(value)
            })?;
        let original = headline(&whole, value)?;
        let estimate = if let Value::Record(record) = &whole { record.as_estimate() } else { None };
        let weights =
            design.map(|design| self.weights_of(design, 0)).transpose().map_err(|fault| fault.at(span))?;
        let all = || match &weights {
            Some(weights) => {
                Cases::all(weights.counted(&base).unwrap_or(base.clone())).weighted(weights.clone())
            }
            None => Cases::all(base.clone()),
        };
        let cases = estimate
            .and_then(|estimate| estimate.sampling().cases.clone())
            .unwrap_or_else(|| Arc::new(all()));
        if cases.n() < 2 {
            return Err(Fault::undefined("With fewer than two rows every resample is the same, so `bootstrap` can't find a sampling error.").at(span));
        }
        let _task = self.task("Resampling", rounds);
        let drawn = self.each_round(rounds, span, |evaluator, _| {
            evaluator.cost.work += base.count() as f64;
            let drawn = match &weights {
                Some(weights) => {
                    let round = Round::resample(weights, &base, &mut evaluator.random);
                    evaluator.in_round(round, |evaluator| evaluator.value(value))
                }
                None => {
                    let chosen = base.pick(evaluator.random.resample(base.count() as u32));
                    evaluator.is_resampled = true;
                    evaluator.focused(Focus::new(base.clone(), chosen, &over.sources[0].label), |evaluator| {
                        evaluator.value(value)
                    })
                }
            };
            match drawn.and_then(|drawn| headline(&drawn, value)) {
                Err(error) if !is_undefined(&error) => Err(error),
                drawn => Ok(drawn),
            }
        })?;
        let values: Vec<f64> = drawn.iter().flatten().copied().collect();
        let undefined = rounds - values.len();
        if let Some(first) = drawn
            .iter()
            .find_map(|drawn| drawn.as_ref().err())
            .filter(|_| undefined as f64 > MOST_UNDEFINED * rounds as f64)
        {
            let message = format!(
                "`{}` is undefined in {} of the {} resamples, and above 5% the rest give a misleading interval. In the first: {}",
                value.label,
                count(undefined),
                count(rounds),
                first.message
            );
            return Err(Fault::undefined(message)
                .help("There are too few cases, or too few of one kind, to resample.")
                .at(span));
        }
        let of_field = if let Node::Field(_, field) = value.node { field.notation } else { Notation::Plain };
        let notation = estimate.map_or(of_field, |estimate| estimate.notation());
        let result = if let Value::Record(record) = whole { Some(record) } else { None };
        let sampled = weights.filter(|weights| !weights.design.is_counts);
        let design_df =
            sampled.map(|weights| weights.design.design.df(&weights.in_design(cases.positions())));
        Ok(Value::Record(Arc::new(Resampled { original, result, values, cases, notation, design_df })))
    }

    pub(super) fn task(&self, name: &str, rounds: usize) -> Option<Task<'a>> {
        (!self.is_in_round).then(|| self.progress.begin(name, rounds as u64))
    }

    /// The first rounds show what the rest will cost, so a job past the limit is refused early.
    pub(super) fn each_round<T: Send>(
        &mut self,
        rounds: usize,
        span: Span,
        round: impl Fn(&mut Self, usize) -> Evaluated<T> + Sync,
    ) -> Evaluated<Vec<T>> {
        let (streams, notes, before) = (self.random.streams(), self.notes.clone(), self.cost.work);
        let outer = self.times;
        self.times *= rounds as f64;
        let add = |evaluator: &mut Self, number, results: &mut Vec<T>| {
            round(evaluator, number).map(|own| results.push(own))
        };
        let mut in_stages = || {
            let (mut all, mut next, mut each) = (vec![], 0..1, 0.0);
            loop {
                all.reserve_exact(next.len());
                let keep = |results| all.extend(results);
                self.in_batches(next, each, streams, span, Batches { start: Vec::new, add: &add, keep })?;
                if all.len() >= rounds {
                    return Ok(all);
                }
                each = ((self.cost.work - before) / all.len() as f64).max(super::NODE_WORK);
                self.allow_rounds(each, span)?;
                next = all.len()..rounds.min(all.len() * GROWTH);
            }
        };
        let all = in_stages();
        // What single rounds have to note says nothing about the data themselves.
        (self.times, self.notes) = (outer, notes);
        all
    }

    fn allow_rounds(&self, each: f64, span: Span) -> Evaluated<()> {
        let (work, most) = (each * self.times, self.allowed.work.min(REPEATED_WORK));
        if work <= most {
            return Ok(());
        }
        let message = format!(
            "This would handle about {work:.1e} values over all its rounds, and the limit is {most:.0e}."
        );
        Err(Diagnostic::new(Code::Limit, span, message).help("Ask for fewer rounds, or for less in each."))
    }

    pub(super) fn each_group<T: Send>(
        &mut self,
        groups: usize,
        rows: usize,
        span: Span,
        batches: Batches<
            impl Fn() -> T + Sync,
            impl Fn(&mut Self, usize, &mut T) -> Evaluated<()> + Sync,
            impl FnMut(T),
        >,
    ) -> Evaluated<()> {
        let (streams, _task) = (self.random.streams(), self.task("Going through the groups", groups));
        let each = (rows / groups.max(1)) as f64 + 10.0 * super::NODE_WORK;
        self.in_batches(0..groups, each, streams, span, batches)
    }

    /// Evaluates each of `numbers`, which costs about `each`. An error is that of the lowest number that fails.
    fn in_batches<T: Send>(
        &mut self,
        numbers: Range<usize>,
        each: f64,
        streams: Streams,
        span: Span,
        batches: Batches<
            impl Fn() -> T + Sync,
            impl Fn(&mut Self, usize, &mut T) -> Evaluated<()> + Sync,
            impl FnMut(T),
        >,
    ) -> Evaluated<()> {
        let Batches { start, add, mut keep } = batches;
        let size = (BATCH_WORK / each.max(1.0)).ceil() as usize;
        let stride = (numbers.len() / PROGRESS_STEPS).next_power_of_two().min(LONGEST_STEP);
        for first in numbers.clone().step_by(size * BATCHES_AT_ONCE) {
            let now = first..numbers.end.min(first + size * BATCHES_AT_ONCE);
            let (first_failure, spent) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
            let batch = |from: usize| {
                let mut worker = Self { notes: vec![], is_in_round: true, ..self.clone() };
                worker.inner.iter_mut().for_each(Vec::clear);
                worker.cost.work += spent.load(Ordering::Relaxed) as f64;
                let (before, mut results) = (worker.cost.work, start());
                let one = |number: usize| {
                    worker.go_on(span)?;
                    (worker.random, worker.budget) = (streams.stream(number), self.budget);
                    let added = add(&mut worker, number, &mut results);
                    if !self.is_in_round && (number + 1) & (stride - 1) == 0 {
                        self.progress.advance(stride as u64);
                    }
                    added
                };
                let is_wanted = from <= first_failure.load(Ordering::Relaxed);
                let added = (from..if is_wanted { now.end.min(from + size) } else { from }).try_for_each(one);
                if added.is_err() {
                    first_failure.fetch_min(from, Ordering::Relaxed);
                }
                spent.fetch_add((worker.cost.work - before) as usize, Ordering::Relaxed);
                (added.map(|()| results), worker.notes, worker.inner)
            };
            let done: Vec<_> = match now.len() > size {
                true => now.clone().into_par_iter().step_by(size).map(batch).collect(),
                false => vec![batch(first)],
            };
            self.cost.work += spent.into_inner() as f64;
            for (results, notes, inner) in done {
                self.inner.iter_mut().zip(inner).for_each(|(all, own)| all.extend(own));
                keep(results?);
                notes.into_iter().for_each(|note| self.note(note));
            }
        }
        Ok(())
    }
}

fn headline(value: &Value, expr: &Expr) -> Evaluated<f64> {
    let number = if let Value::Record(record) = value { headline_of(&**record) } else { Ok(number(value)) };
    let missing = || Fault::undefined(format!("`{}` is missing.", expr.label));
    number
        .and_then(|number| if number.is_nan() { Err(missing()) } else { Ok(number) })
        .map_err(|fault| fault.at(expr.span))
}
