//! Evaluating under other weights: the one mechanism behind `design`.
//!
//! A form for a design gives a statistic of its cases' weights. If nothing in its arguments depends on the weights,
//! that statistic is replicated as it stands. Otherwise the whole call is evaluated again under each set of weights.

use std::any::Any;
use std::ops::ControlFlow;
use std::sync::{Arc, PoisonError};

use super::focus::{Note, NoteKind};
use super::{Evaluated, Evaluator, is_undefined};
use crate::check::typed::{Expr, Node, Over};
use crate::data::{Cases, Rows, Weighting};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Fault};
use crate::library::frame::{Argument, DesignSlot, Part, Site, Surveyed, Unfinished, share_categories};
use crate::stats::random::Random;
use crate::stats::survey::{Measured, Pooled, Replicate, Replication};
use crate::syntax::tree::Operator;
use crate::value::operators::Live;
use crate::value::{Identity, Outcome, SampleDesign, Value, Weights};

/// The weights of one round, which hold for every statistic on the design's rows.
#[derive(Clone)]
pub(super) struct Round {
    design: Arc<SampleDesign>,
    replicate: Replicate,
    counts: Option<Arc<Vec<f64>>>,
}

/// A statistic that was computed inside the arguments of another.
#[derive(Clone)]
pub(super) struct Inner {
    weights: Arc<Weights>,
    cases: Arc<Cases>,
    is_smooth: bool,
    has_error: bool,
}

/// A call under the full weights, in one version of the data.
struct Begun {
    unfinished: Unfinished<Outcome>,
    left_out: usize,
    weights: Arc<Weights>,
    /// The statistics of the same design inside its arguments.
    inner: Vec<Inner>,
}

/// What is to be replicated in one version of the data.
struct Version {
    parts: Vec<(Measured, Arc<Cases>)>,
    inner: Vec<Inner>,
}

impl Version {
    fn new(parts: Vec<Part>, inner: Vec<Inner>, weights: &Weights) -> Self {
        let measured = |Part { cases, statistic }| {
            // A part without cases of its own rests on all those of the statistics inside it.
            let cases = cases.unwrap_or_else(|| Cases::of_any(inner.iter().map(|own| &own.cases)));
            (Measured { positions: weights.in_design(cases.positions()), statistic }, cases)
        };
        Self { parts: parts.into_iter().map(measured).collect(), inner }
    }
}

impl Round {
    /// Clusters are drawn within their strata. Under `counts=`, the cases that the rows stand for are drawn.
    pub fn resample(weights: &Weights, rows: &Rows, random: &mut Random) -> Self {
        let design = weights.design.clone();
        let Some(all) = design.design.weights.as_ref().filter(|_| design.is_counts) else {
            let replicate = design.design.clusters().map(|clusters| clusters.resample(random));
            return Self { replicate: replicate.unwrap_or_default(), design, counts: None };
        };
        let (cases, mut counts) = (weights.counted(rows).unwrap_or(rows.clone()), vec![0.0; all.len()]);
        let drawn = cases.pick(random.resample(cases.count() as u32));
        weights
            .in_design(Arc::unwrap_or_clone(drawn.positions()))
            .into_iter()
            .for_each(|position| counts[position as usize] += 1.0);
        Self { design, replicate: Replicate::Full, counts: Some(Arc::new(counts)) }
    }
}

impl<'a> Evaluator<'a> {
    /// The weights that hold now for the rows of a design.
    pub(super) fn weights_of(&self, slot: DesignSlot, versions: usize) -> Result<Arc<Weights>, Fault> {
        let Some(Value::Record(record)) = self.state.global(slot.slot).map(|outcome| outcome.value.clone())
        else {
            unreachable!("a design is given before it is used")
        };
        let design = (record as Arc<dyn Any + Send + Sync>).downcast().expect("the slot holds a design");
        let passage = self.state.lineage.moves.end(slot.rows).1;
        if passage.as_ref().is_some_and(|passage| !passage.is_one_to_one()) {
            let message = "Since the `design` line, a `join` has repeated some rows or added new ones, so that design no longer describes the table.";
            return Err(
                Fault::new(Code::Design, message).help("Give the joined table a `design` line of its own.")
            );
        }
        Ok(self.in_this_round(design, passage.map(|passage| passage.positions), versions))
    }

    fn in_this_round(
        &self,
        design: Arc<SampleDesign>,
        earlier: Option<Arc<Vec<u32>>>,
        versions: usize,
    ) -> Arc<Weights> {
        let round = self.round.as_ref().filter(|round| Arc::ptr_eq(&round.design, &design));
        let (replicate, counts) =
            round.map(|round| (round.replicate.clone(), round.counts.clone())).unwrap_or_default();
        Arc::new(Weights { design, earlier, replicate, counts, versions })
    }

    /// One for each table, so that two of its estimates are known to share their sample.
    fn simple_weights(&self, rows: Identity, total: usize, versions: usize) -> Arc<Weights> {
        let mut designs = self.state.simple_designs.lock().unwrap_or_else(PoisonError::into_inner);
        let design = designs.entry((rows, total)).or_insert_with(|| Arc::new(SampleDesign::simple(total)));
        self.in_this_round(design.clone(), None, versions)
    }

    /// For each parameter of the call, the weights of its rows. It is empty if none has any.
    pub(super) fn weights_for(
        &self,
        site: &Site,
        given: &[Option<Argument>],
    ) -> Evaluated<Vec<Option<Arc<Weights>>>> {
        let Some(weighing) = &site.weighing else { return Ok(vec![]) };
        let versions = weighing.versions.max(self.versions_chosen());
        let totals = given.iter().flatten().filter_map(|argument| Some(argument.value.rows()?.total()));
        let simple =
            weighing.simple.map(|rows| self.simple_weights(rows, totals.max().unwrap_or(0), versions));
        let of_parameter = |(design, argument): (&Option<DesignSlot>, &Option<Argument>)| match design {
            Some(slot) => self.weights_of(*slot, versions).map(Some).map_err(|fault| fault.at(site.span)),
            None => {
                Ok(simple.clone().filter(|_| argument.as_ref().is_some_and(|it| it.value.rows().is_some())))
            }
        };
        weighing.designs.iter().zip(given).map(of_parameter).collect()
    }

    /// Takes note that a call has used weights, for the reader and for any statistic around it.
    pub(super) fn note_weights(&mut self, site: &Site, weights: &Arc<Weights>, rows: Option<Rows>) {
        self.note(Note { span: Span::default(), kind: NoteKind::Weighted(weights.clone()), count: 1 });
        if let (Some(inner), Some(rows), false) = (&mut self.inner, rows, site.form.is_replicated) {
            let cases = Arc::new(Cases::all(rows).weighted(weights.clone()));
            inner.push(Inner { weights: weights.clone(), cases, is_smooth: true, has_error: true });
        }
    }

    /// Rows are chosen once, under the full weights, unless the choice is itself inside a statistic.
    pub(super) fn note_fixed_choice(&mut self, over: &Over, chooser: &Expr) {
        let is_for_design =
            |part: &Expr| matches!(&part.node, Node::Call(site, _) if site.form.is_for_design);
        let is_weighted =
            !self.is_simulating && self.inner.is_none() && chooser.descendants().any(is_for_design);
        if is_weighted && over.value.descendants().any(is_for_design) {
            self.note(Note {
                span: chooser.span,
                kind: NoteKind::TakenAsFixed(chooser.label.clone()),
                count: 1,
            });
        }
    }

    pub(super) fn in_round<T>(&mut self, round: Round, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.round.replace(round), self.inner.replace(vec![]));
        let evaluated = evaluate(self);
        (self.round, self.inner) = outer;
        evaluated
    }

    /// A call of a form for a design.
    pub(super) fn replicated(
        &mut self,
        site: &'a Site,
        arguments: &'a [Option<Expr>],
        call: &Expr,
    ) -> Evaluated<Outcome> {
        let versions = site.weighing.as_ref().map_or(0, |it| it.versions).max(self.versions_chosen());
        let placed = |fault: Fault| fault.at(site.span);
        let mut begun = self.in_each_version(versions, |evaluator| evaluator.begin(site, arguments, call))?;
        share_categories(begun.iter_mut().map(|own| &mut own.unfinished).collect()).map_err(placed)?;
        let (left_out, weights) = (begun[0].left_out, begun[0].weights.clone());
        let (finishes, versions): (Vec<_>, Vec<Version>) = begun
            .into_iter()
            .map(|own| (own.unfinished.finish, Version::new(own.unfinished.parts, own.inner, &weights)))
            .unzip();
        let cases = Vec::from_iter(versions[0].parts.iter().map(|(_, cases)| cases.clone()));
        if versions.iter().any(|own| own.parts.len() != cases.len()) {
            return Err(placed(versions_differ()));
        }
        let found = self.replications(versions, &weights, site, arguments, call)?;
        let surveyed = found.into_iter().zip(cases).map(pooled).collect::<Result<_, _>>().map_err(placed)?;
        let finish = finishes.into_iter().next().expect("there is at least one version");
        let outcome = finish(surveyed).map_err(placed)?;
        if let Value::Record(record) = &outcome.value {
            record.headline().map_err(placed)?;
        }
        Ok(Outcome { left_out, ..outcome })
    }

    /// For each part of the result, its replication in each version.
    fn replications(
        &mut self,
        versions: Vec<Version>,
        weights: &Arc<Weights>,
        site: &'a Site,
        arguments: &'a [Option<Expr>],
        call: &Expr,
    ) -> Evaluated<Vec<Vec<Replication>>> {
        let needs_errors = self.inner.is_none();
        if needs_errors && versions.iter().all(|own| own.inner.is_empty()) {
            return self.as_they_stand(versions, weights).map_err(|fault| fault.at(site.span));
        }
        let mut found = vec![];
        for (version, Version { parts, inner }) in versions.into_iter().enumerate() {
            found.push(match self.version {
                _ if !needs_errors => self.without_errors(parts, inner, weights),
                Some(_) => self.again_in_each_round(parts, &inner, weights, site, arguments, call)?,
                None => self.in_version(version, |it| {
                    it.again_in_each_round(parts, &inner, weights, site, arguments, call)
                })?,
            });
        }
        Ok(by_part(found))
    }

    /// Statistics that hold no others are replicated for all versions in one pass.
    fn as_they_stand(
        &mut self,
        versions: Vec<Version>,
        weights: &Weights,
    ) -> Result<Vec<Vec<Replication>>, Fault> {
        let measured = |own: Version| Vec::from_iter(own.parts.into_iter().map(|(measured, _)| measured));
        let parts = by_part(versions.into_iter().map(measured).collect());
        self.cost.work += parts.iter().flatten().map(|own| own.positions.len() as f64).sum::<f64>();
        let before_step =
            || if self.progress.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let replicated = |versions| Replication::of_each(&weights.design.design, versions, &before_step);
        parts.into_iter().map(replicated).collect::<Option<_>>().ok_or_else(Fault::stopped)
    }

    fn begin(&mut self, site: &'a Site, arguments: &'a [Option<Expr>], call: &Expr) -> Evaluated<Begun> {
        let outer = self.inner.replace(vec![]);
        let called = self.call_once(site, arguments, call, Live::ALL);
        let inner = std::mem::replace(&mut self.inner, outer).unwrap_or_default();
        let (outcome, weights) = called?;
        let Some(weights) = weights.or_else(|| Some(inner.first()?.weights.clone())) else {
            let message = format!(
                "`{}` holds no statistic of the design's rows, so it has no sampling error.",
                site.written[0].label
            );
            return Err(Fault::new(Code::Design, message).at(site.span));
        };
        if inner.iter().any(|own| !Arc::ptr_eq(&own.weights.design, &weights.design)) {
            let message = "This mixes statistics of tables with different designs, so no one set of weights gives its sampling error.";
            return Err(Fault::new(Code::Design, message)
                .help("Compute each of them alone, and compare them with `difference`.")
                .at(site.span));
        }
        Ok(Begun { unfinished: Unfinished::of(&outcome), left_out: outcome.left_out, weights, inner })
    }

    /// Inside another statistic, only the estimates are wanted.
    fn without_errors(
        &mut self,
        parts: Vec<(Measured, Arc<Cases>)>,
        inner: Vec<Inner>,
        weights: &Arc<Weights>,
    ) -> Vec<Replication> {
        let seen = self.inner.get_or_insert_default();
        seen.extend(inner);
        // Later parts may be figures that only stand beside the first.
        let has_error = parts.first().is_some_and(|(first, _)| first.statistic.has_error());
        let plain = |(Measured { statistic, positions }, cases): (Measured, Arc<Cases>)| {
            let estimates = statistic.estimates(cases.weights().unwrap_or_default());
            let is_smooth = statistic.is_smooth();
            seen.push(Inner { weights: weights.clone(), cases, is_smooth, has_error });
            Replication::plain(&weights.design.design, positions, estimates)
        };
        parts.into_iter().map(plain).collect()
    }

    fn again_in_each_round(
        &mut self,
        parts: Vec<(Measured, Arc<Cases>)>,
        inner: &[Inner],
        weights: &Arc<Weights>,
        site: &'a Site,
        arguments: &'a [Option<Expr>],
        call: &Expr,
    ) -> Evaluated<Vec<Replication>> {
        let design = &weights.design.design;
        let used = inner.iter().flat_map(|own| weights.in_design(own.cases.positions()));
        let used =
            Vec::from_iter(used.chain(parts.iter().flat_map(|(own, _)| own.positions.iter().copied())));
        let is_smooth =
            inner.iter().all(|own| own.is_smooth) && parts.iter().all(|(own, _)| own.statistic.is_smooth());
        // Leaving out one row moves a threshold past a case or two, or past none, and that luck would count as error.
        let is_of_rows = design.clusters().is_some_and(|clusters| clusters.are_single_rows(&used));
        let plan = design.plan(&used, is_smooth && !(is_of_rows && has_threshold(arguments)));
        let _task = self.task("Finding standard errors", plan.rounds());
        let rounds = self.each_round(plan.rounds(), site.span, |evaluator, number| {
            let round = Round {
                design: weights.design.clone(),
                replicate: design.replicate(&plan, number),
                counts: None,
            };
            match evaluator.in_round(round, |evaluator| evaluator.call_once(site, arguments, call, Live::ALL))
            {
                Err(error) if is_undefined(&error) => Ok(vec![]),
                called => Ok(Vec::from_iter(Unfinished::of(&called?.0).parts.iter().map(|part| {
                    part.statistic
                        .estimates(part.cases.as_ref().and_then(|cases| cases.weights()).unwrap_or_default())
                }))),
            }
        })?;
        let replication =
            |(place, (Measured { statistic, positions }, cases)): (usize, (Measured, Arc<Cases>))| {
                let estimates = statistic.estimates(cases.weights().unwrap_or_default());
                if !statistic.has_error() || inner.iter().any(|own| !own.has_error) {
                    return Replication::plain(design, positions, estimates);
                }
                let own = rounds.iter().map(|round| round.get(place).cloned().unwrap_or_default()).collect();
                Replication::of_rounds(design, positions, estimates, plan.clone(), own)
            };
        Ok(parts.into_iter().enumerate().map(replication).collect())
    }
}

/// Whether rows are compared with a statistic, as in `x > mean(x)`.
fn has_threshold(arguments: &[Option<Expr>]) -> bool {
    let is_weighted = |part: &Expr| matches!(&part.node, Node::Call(site, _) if site.weighing.is_some());
    let parts = arguments.iter().flatten().flat_map(Expr::descendants);
    let mut comparisons = parts.filter(|part| matches!(part.node, Node::Binary(Operator::Comparison(_), _)));
    comparisons.any(|comparison| comparison.descendants().any(is_weighted))
}

/// Turns each version's parts into each part's versions.
fn by_part<T>(versions: Vec<Vec<T>>) -> Vec<Vec<T>> {
    let mut parts = Vec::from_iter(versions[0].iter().map(|_| vec![]));
    for version in versions {
        parts.iter_mut().zip(version).for_each(|(all, own)| all.push(own));
    }
    parts
}

fn pooled((versions, cases): (Vec<Replication>, Arc<Cases>)) -> Result<Surveyed, Fault> {
    let pooled = Pooled::new(versions).ok_or_else(versions_differ)?;
    let cases = if pooled.n() == cases.n() { cases } else { Arc::new(cases.counted_as(pooled.n())) };
    Ok(Surveyed { pooled, cases })
}

fn versions_differ() -> Fault {
    Fault::undefined("The plausible values don't all give the same groups or categories, so their results can't be pooled.")
        .help("Put the rare categories together with their neighbours.")
}
