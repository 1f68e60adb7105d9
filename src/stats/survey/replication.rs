//! A statistic under the full weights and under all the others.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::design::Plan;
use super::deviations::{Method, Sparse};
use super::statistic::{Formula, OfEstimate};
use super::sums::{Values, sums_under};
use super::{Clusters, Design, Replicate, Sampled, Statistic, Terms, Totals};
use crate::stats::distribution::{Distribution, StudentT};
use crate::stats::stopping::BeforeStep;

/// The step of a numerical derivative, as a share of the size of its sum.
const STEP: f64 = 1e-6;
const ROUNDING: f64 = 1e-14;

/// A statistic, and the position in the design's table of each of its cases.
pub struct Measured {
    pub statistic: Statistic,
    pub positions: Vec<u32>,
}

/// The estimates from one version of the data, with what shows their sampling errors.
pub struct Replication {
    pub(super) design: Arc<Design>,
    pub(super) positions: Vec<u32>,
    pub(super) estimates: Vec<f64>,
    pub(super) df: f64,
    /// `None` if the estimates depend on the weights in other ways too.
    statistic: Option<Statistic>,
    errors: Errors,
    /// For each sum, the derivative of each estimate.
    slopes: OnceLock<Vec<Vec<f64>>>,
    influences: OnceLock<OfEstimate>,
}

enum Errors {
    None,
    /// The estimates under each set of weights.
    Replicated(Plan, Vec<Vec<f64>>),
    Linear,
    /// The shares at or below the quantiles. For each quantile, its interval, and its rise with that share.
    Woodruff {
        shares: Box<Replication>,
        level: f64,
        intervals: Vec<(f64, f64)>,
        rises: Vec<f64>,
    },
}

impl Replication {
    fn new(design: &Arc<Design>, positions: Vec<u32>, estimates: Vec<f64>, df: f64) -> Self {
        let (design, slopes, influences) = (design.clone(), OnceLock::new(), OnceLock::new());
        Self { design, positions, estimates, df, statistic: None, errors: Errors::None, slopes, influences }
    }

    /// Estimates whose errors nobody needs.
    pub fn plain(design: &Arc<Design>, positions: Vec<u32>, estimates: Vec<f64>) -> Self {
        Self::new(design, positions, estimates, f64::NAN)
    }

    /// From the estimates that the caller has computed in each round of `plan`.
    pub fn of_rounds(
        design: &Arc<Design>,
        positions: Vec<u32>,
        estimates: Vec<f64>,
        plan: Plan,
        rounds: Vec<Vec<f64>>,
    ) -> Self {
        let df = design.df(&positions);
        Self { errors: Errors::Replicated(plan, rounds), ..Self::new(design, positions, estimates, df) }
    }

    /// One for each version of a statistic. `None` if it was stopped.
    pub fn of_each(
        design: &Arc<Design>,
        versions: Vec<Measured>,
        before_step: BeforeStep,
    ) -> Option<Vec<Self>> {
        let first = versions.first()?;
        let has_same_cases = versions.iter().all(|own| own.positions == first.positions);
        let df =
            |own: &Measured| if own.statistic.has_error() { design.df(&own.positions) } else { f64::NAN };
        let shared_df = has_same_cases.then(|| df(first));
        let mut sums = Some(&versions)
            .filter(|_| has_same_cases)
            .and_then(|all| shared_sums(design, all))
            .unwrap_or_default()
            .into_iter();
        let one = |own: Measured| {
            let df = shared_df.unwrap_or_else(|| df(&own));
            Self::of(design, own, df, sums.next(), before_step)
        };
        versions.into_iter().map(one).collect()
    }

    fn of(
        design: &Arc<Design>,
        own: Measured,
        df: f64,
        sums: Option<Vec<Vec<f64>>>,
        before_step: BeforeStep,
    ) -> Option<Self> {
        let sums = sums.or_else(|| shared_sums(design, std::slice::from_ref(&own))?.pop());
        let Measured { statistic, positions } = own;
        let full = || design.weights_at(&Replicate::Full, &positions);
        let rounds = |count: usize, round: &(dyn Fn(usize) -> Vec<f64> + Sync)| {
            let rounds = (0..count).into_par_iter().map(|at| before_step().is_continue().then(|| round(at)));
            rounds.collect::<Option<Vec<_>>>()
        };
        let is_linear = design.clusters().is_some_and(Clusters::are_many);
        let (estimates, errors) = match (&statistic.formula, sums, design.clusters()) {
            (Formula::WithoutError(values), ..) => (values.clone(), Errors::None),
            (Formula::Quantiles { order, shares, level }, ..) => {
                let weights = full();
                let values = order.quantiles(&weights, shares);
                let below =
                    |q: &f64| Arc::new(Vec::from_iter(order.values.iter().map(|x| f64::from(x <= q))));
                let (terms, count) = (Terms::means(values.iter().map(below).collect()), values.len());
                let statistic = Statistic::of_sums(terms, move |totals| {
                    (0..count).map(|at| totals.mean(0, at)).collect()
                });
                let shares = Self::of(
                    design,
                    Measured { statistic, positions: positions.clone() },
                    df,
                    None,
                    before_step,
                )?;
                (values, woodruff(shares, *level, |shares| order.quantiles(&weights, shares)))
            }
            (Formula::OfSums(..), ..) if is_linear => (statistic.estimates(&full()), Errors::Linear),
            _ if is_linear && statistic.influence.is_some() => (statistic.estimates(&full()), Errors::Linear),
            (Formula::OfSums(terms, formula), Some(sums), _) => {
                let plan = design.plan(&positions, true);
                let found = rounds(plan.rounds(), &|at| formula(terms.totals(&sums[at + 1])))?;
                (formula(terms.totals(&sums[0])), Errors::Replicated(plan, found))
            }
            (Formula::OfSums(terms, formula), None, Some(clusters)) => {
                let (plan, weights) = (design.plan(&positions, true), full());
                let sums = jackknifed_sums(terms, clusters, &plan.units, &positions, &weights);
                let found = rounds(plan.rounds(), &|at| formula(terms.totals(&sums[at])))?;
                (statistic.estimates(&weights), Errors::Replicated(plan, found))
            }
            _ => {
                let plan = design.plan(&positions, true);
                let weights = |at| design.weights_at(&design.replicate(&plan, at), &positions);
                let found = rounds(plan.rounds(), &|at| statistic.estimates(&weights(at)))?;
                (statistic.estimates(&full()), Errors::Replicated(plan, found))
            }
        };
        Some(Self { statistic: Some(statistic), errors, ..Self::new(design, positions, estimates, df) })
    }

    pub(super) fn method(&self) -> Option<Method> {
        match &self.errors {
            Errors::None => None,
            Errors::Replicated(plan, _) => Some(plan.method),
            Errors::Linear => Some(Method::Linear),
            Errors::Woodruff { shares, .. } => shares.method(),
        }
    }

    pub(super) fn deviations(&self, estimate: usize) -> Option<Sparse> {
        match &self.errors {
            Errors::None => None,
            Errors::Replicated(Plan { method, units }, rounds) => {
                let deviation = |(&unit, own): (&u32, &Vec<f64>)| {
                    let own = own.get(estimate).filter(|_| own.len() == self.estimates.len());
                    let (full, gap) =
                        (self.estimates[estimate], own.unwrap_or(&f64::NAN) - self.estimates[estimate]);
                    // An estimate that the weights can't move, such as the mean of z scores, is left only its rounding.
                    let is_rounding =
                        gap.abs() < ROUNDING * full.abs() || gap.abs().max(full.abs()) < ROUNDING / 10.0;
                    if is_rounding { 0.0 } else { gap * self.design.factor(*method, unit).sqrt() }
                };
                Some(Sparse {
                    units: units.clone(),
                    values: units.iter().zip(rounds).map(deviation).collect(),
                })
            }
            Errors::Linear => {
                let (clusters, weights) = (self.design.clusters()?, self.weights());
                let cases = self.positions.iter().zip(weights).zip(self.influence(estimate)?);
                Some(Sparse::totals(
                    cases.map(|((&at, weight), slope)| (clusters.of(at), weight * slope)).collect(),
                ))
            }
            Errors::Woodruff { shares, rises, .. } => {
                Some(shares.deviations(estimate)?.times(-rises[estimate]))
            }
        }
    }

    /// Woodruff's interval, if the estimate is a quantile and this is its level.
    pub(super) fn own_interval(&self, estimate: usize, wanted: f64) -> Option<(f64, f64)> {
        let Errors::Woodruff { shares, level, intervals, .. } = &self.errors else { return None };
        let Formula::Quantiles { order, .. } = &self.statistic.as_ref()?.formula else { return None };
        if *level == wanted {
            return Some(intervals[estimate]);
        }
        let ends = order.quantiles(&self.weights(), &shares.interval_of_share(estimate, wanted).0);
        Some((ends[0], ends[1]))
    }

    /// Its ends, and the distance between them.
    fn interval_of_share(&self, estimate: usize, level: f64) -> ([f64; 2], f64) {
        let variance = self
            .method()
            .zip(self.deviations(estimate))
            .map(|(method, own)| self.design.covariances(method, std::iter::once(own))[(0, 0)]);
        let margin = StudentT { df: self.df }.upper_quantile((1.0 - level) / 2.0)
            * variance.unwrap_or(f64::NAN).sqrt();
        ([self.estimates[estimate] - margin, self.estimates[estimate] + margin], 2.0 * margin)
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        self.design.weights_at(&Replicate::Full, &self.positions)
    }

    /// Those that a statistic of sums adds up.
    pub(super) fn columns(&self) -> &[Arc<Vec<f64>>] {
        match self.statistic.as_ref().map(|own| &own.formula) {
            Some(Formula::OfSums(Terms { values: Values::Columns(columns), .. }, _)) => columns,
            _ => &[],
        }
    }

    /// The derivative of an estimate by the weight of each case.
    pub(super) fn influence(&self, estimate: usize) -> Option<Vec<f64>> {
        if let Errors::Woodruff { shares, rises, .. } = &self.errors {
            return Some(
                shares.influence(estimate)?.into_iter().map(|slope| -rises[estimate] * slope).collect(),
            );
        }
        let statistic = self.statistic.as_ref()?;
        if let Some(influence) = &statistic.influence {
            return self.influences.get_or_init(|| influence(&self.weights()))(estimate);
        }
        let Formula::OfSums(terms, formula) = &statistic.formula else { return None };
        let slopes = self.slopes.get_or_init(|| slopes(terms, formula, &self.weights()));
        let mut influence = vec![0.0; self.positions.len()];
        terms.each_block(self.positions.len(), |group, cases, block| {
            for (slopes, values) in slopes[group * terms.width()..].iter().zip(block) {
                let slope = slopes.get(estimate).copied().unwrap_or(0.0);
                let cases = cases.iter().zip(values).filter(|_| slope != 0.0);
                cases.for_each(|(&case, value)| influence[case as usize] += slope * value);
            }
        });
        Some(influence)
    }
}

/// For each version, its sums under the full weights and under each given replicate, if the versions can share a pass.
fn shared_sums(design: &Design, versions: &[Measured]) -> Option<Vec<Vec<Vec<f64>>>> {
    let Sampled::WithReplicates { columns, .. } = &design.sampled else { return None };
    let terms = versions.iter().map(|own| match &own.statistic.formula {
        Formula::OfSums(terms, _) => Some(terms),
        _ => None,
    });
    let terms =
        terms.collect::<Option<Vec<_>>>().filter(|all| all.iter().all(|own| own.has_groups_of(all[0])))?;
    let weights =
        Vec::from_iter([design.weights.as_ref()?].into_iter().chain(columns).map(|own| own.as_slice()));
    Some(sums_under(&terms, &weights, &versions[0].positions))
}

/// The sums without each of `units`, which are all the clusters of some strata.
fn jackknifed_sums(
    terms: &Terms,
    clusters: &Clusters,
    units: &[u32],
    positions: &[u32],
    weights: &[f64],
) -> Vec<Vec<f64>> {
    let count = terms.width() * terms.group_count();
    let mut sums = vec![vec![0.0; count]; units.len()];
    let places =
        Vec::from_iter(positions.iter().map(|&at| units.partition_point(|&unit| unit < clusters.of(at))));
    terms.each_block(positions.len(), |group, cases, block| {
        for (term, values) in (group * terms.width()..).zip(block) {
            for (&case, value) in cases.iter().zip(values) {
                sums[places[case as usize]][term] += weights[case as usize] * value;
            }
        }
    });
    let added = |all: &[Vec<f64>]| {
        Vec::from_iter((0..count).map(|term| all.iter().map(|own| own[term]).sum::<f64>()))
    };
    let strata = clusters.by_stratum(units);
    let of_strata = Vec::from_iter(strata.iter().map(|(_, held)| added(&sums[held.clone()])));
    let whole = added(&of_strata);
    for ((all, held), stratum) in strata.into_iter().zip(of_strata) {
        let growth = all.len() as f64 / (all.len() - 1) as f64;
        for own in &mut sums[held] {
            // In this order, a sum that only this cluster adds to comes to exactly 0.
            (0..count).for_each(|at| own[at] = (whole[at] - stratum[at]) + (stratum[at] - own[at]) * growth);
        }
    }
    sums
}

/// For each sum, the derivative of each estimate, by central differences. A sum of nothing has none.
fn slopes(terms: &Terms, formula: &(dyn Fn(Totals) -> Vec<f64> + Sync), weights: &[f64]) -> Vec<Vec<f64>> {
    let count = terms.width() * terms.group_count();
    let (mut sums, mut sizes) = (vec![0.0; count], vec![0.0; count]);
    terms.each_block(weights.len(), |group, cases, block| {
        for (term, values) in (group * terms.width()..).zip(block) {
            let weighted = cases.iter().zip(values).map(|(&case, value)| weights[case as usize] * value);
            let (sum, size) = weighted.fold((0.0, 0.0), |(sum, size), own| (sum + own, size + own.abs()));
            (sums[term], sizes[term]) = (sums[term] + sum, sizes[term] + size);
        }
    });
    let slope = |term: usize| {
        let step = STEP * sizes[term];
        let moved = |step: f64| {
            let mut sums = sums.clone();
            sums[term] += step;
            formula(terms.totals(&sums))
        };
        if step == 0.0 {
            return vec![];
        }
        moved(step).into_iter().zip(moved(-step)).map(|(up, down)| (up - down) / (2.0 * step)).collect()
    };
    (0..count).into_par_iter().with_min_len(4).map(slope).collect()
}

/// Turns the interval of each share into one of values. Their widths give the slope of the quantile function
/// (Francisco and Fuller, 1991).
fn woodruff(shares: Replication, level: f64, quantiles: impl Fn(&[f64]) -> Vec<f64>) -> Errors {
    let (ends, widths): (Vec<_>, Vec<_>) =
        (0..shares.estimates.len()).map(|at| shares.interval_of_share(at, level)).unzip();
    let intervals = Vec::from_iter(quantiles(ends.as_flattened()).chunks(2).map(|ends| (ends[0], ends[1])));
    let rises = intervals.iter().zip(widths).map(|((low, high), width)| (high - low) / width).collect();
    Errors::Woodruff { shares: Box::new(shares), level, intervals, rises }
}
