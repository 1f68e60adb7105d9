//! The search for a model's estimates.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rayon::prelude::*;

use super::blocks::Blocks;
use super::normal::Scored;
use super::start::{self, STARTS};
use super::{Equal, Implied, Model, Parameter, Sample, Structure};
use crate::stats::model::algebra::{Matrix, Vector, eigen};
use crate::stats::model::{Found, Objective, Point, Tuning, minimise};
use crate::stats::stopping::{BeforeStep, go_on};

pub const MOST_STEPS: usize = 300;
/// This share of each parameter's information is added to it, so that a flat direction doesn't end the search.
const RIDGE: f64 = 1e-9;
/// With more free parameters than this in a group, the information is worth keeping for a few steps.
const MANY: usize = 60;
const KEPT_STEPS: usize = 5;
/// In standard scores, an estimate this large is on its way to infinity.
const RUN_OFF: f64 = 50.0;
/// If a whole further search takes less than this from the chi-square, the fit has settled, though its estimates may not have.
const LEVEL_RIDGE: f64 = 0.002;
/// How many further searches may follow such a ridge.
const MOST_LEGS: usize = 10;

#[derive(Debug)]
pub enum Failure {
    /// These parameters can be traded against each other whatever the data.
    NotIdentified(Vec<Parameter>),
    /// These were still on the move, or could be traded against each other in these data.
    NotConverged(Vec<Parameter>),
    Stopped,
}

#[derive(Clone)]
pub struct Fitted {
    pub structure: Structure,
    pub samples: Arc<Vec<Sample>>,
    /// For each group, the value of each of the structure's parameters.
    pub(super) values: Vec<Vec<f64>>,
    /// Before any scaling.
    pub chi2: f64,
    /// The parameters that ran off while the fit itself settled, or that these data can't tell apart.
    pub unsettled: Vec<Parameter>,
}

struct Search<'a> {
    structure: &'a Structure,
    samples: &'a [Sample],
    curvature: RefCell<Option<Blocks>>,
    uses: Cell<usize>,
}

impl<'a> Search<'a> {
    fn new(structure: &'a Structure, samples: &'a [Sample]) -> Self {
        Self { structure, samples, curvature: None.into(), uses: 0.into() }
    }
}

fn total_size(samples: &[Sample]) -> f64 {
    samples.iter().map(Sample::size).sum()
}

/// The discrepancy of all groups, each weighted by its size, and its gradient.
pub(super) fn discrepancy(
    structure: &Structure,
    samples: &[Sample],
    implied: &[Implied],
) -> Option<(f64, Vector)> {
    let own = |group: usize| {
        let found = samples[group].discrepancy(&implied[group])?;
        Some((found.value, implied[group].gradient(&found, &structure.free_in(group))))
    };
    let each: Vec<_> = (0..samples.len()).into_par_iter().map(own).collect::<Option<_>>()?;
    let (mut value, mut gradient) = (0.0, Vector::zeros(structure.unknowns()));
    for (group, (own, slopes)) in each.into_iter().enumerate() {
        value += samples[group].size() * own;
        structure
            .places(group)
            .into_iter()
            .zip(slopes)
            .for_each(|(at, slope)| gradient[at] += samples[group].size() * slope);
    }
    value.is_finite().then_some((value, gradient))
}

/// The expected information in each whole group.
pub(super) fn information(
    structure: &Structure,
    samples: &[Sample],
    implied: &[Implied],
    exact: bool,
) -> Vec<Matrix> {
    let own = |group: usize| {
        samples[group].information(&implied[group], &structure.free_in(group), &[], exact).crossed
            * samples[group].size()
    };
    (0..samples.len()).into_par_iter().map(own).collect()
}

fn implied_by(structure: &Structure, free: &Vector) -> Vec<Implied> {
    (0..structure.free.len()).map(|group| Implied::new(structure, &structure.values(group, free))).collect()
}

impl Objective for Search<'_> {
    type Work = Vec<Implied>;

    const TUNING: Tuning = Tuning { remembered: 6, longest_step: 1.0, flat: 1e-9, least_gain: 1e-17 };

    fn at(&self, parameters: Vector) -> Option<Point<Self::Work>> {
        let (work, size) = (implied_by(self.structure, &parameters), total_size(self.samples));
        let (value, gradient) = discrepancy(self.structure, self.samples, &work)?;
        let rounding = 1e-14 * self.structure.model.items as f64;
        Some(Point { parameters, value: value / size, rounding, gradient: gradient / size, work })
    }

    fn over_curvature(&self, point: &Point<Self::Work>, gradient: &Vector) -> Option<Vector> {
        let uses = self.uses.replace(self.uses.get() + 1);
        if uses.is_multiple_of(KEPT_STEPS) || self.structure.free[0].len() <= MANY {
            let mut each = information(self.structure, self.samples, &point.work, false);
            each.iter_mut()
                .for_each(|own| own.set_diagonal(&own.diagonal().map(|it| it + RIDGE * (it + 1.0))));
            self.curvature.replace(Blocks::new(self.structure, &each));
        }
        Some(self.curvature.borrow().as_ref()?.solve(gradient) * total_size(self.samples) / 2.0)
    }
}

/// The parameters that take part in the direction about which a group's data say least.
fn least_known(structure: &Structure, each: &[Matrix]) -> Vec<Parameter> {
    let weakest = |(group, own): (usize, &Matrix)| {
        let scales = own.diagonal().map(|it| it.max(1e-12).sqrt());
        let (values, vectors) = eigen(own.map_with_location(|i, j, it| it / (scales[i] * scales[j])));
        let direction = vectors.column(values.len() - 1);
        let large = structure
            .free_in(group)
            .into_iter()
            .zip(&direction)
            .filter(|(_, it)| it.abs() > 0.2 * direction.amax());
        (values[values.len() - 1], Vec::from_iter(large.map(|(parameter, _)| parameter)))
    };
    let known = each.iter().enumerate().filter(|(_, own)| own.iter().all(|it| it.is_finite()));
    known.map(weakest).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(vec![], |(_, parameters)| parameters)
}

/// A model that isn't identified at irregular values of its parameters is identified at none.
fn must_be_identified(model: &Model, is_ordered: bool) -> Result<(), Failure> {
    let structure = Structure::new(model.clone(), 1, false, vec![], Equal::Nothing, vec![]);
    let irregular = |(place, &parameter): (usize, &Parameter)| {
        let wobble = libm::sin((place * place + 1) as f64) / 4.0;
        match parameter {
            Parameter::Factors(a, b) | Parameter::Residuals(a, b) if a == b => 1.0,
            Parameter::Factors(..) => 0.5 + wobble / model.factors.len() as f64,
            Parameter::Residuals(..) => wobble / model.correlated.len() as f64,
            _ => 0.7 + wobble,
        }
    };
    let implied =
        Implied::new(&structure, &Vec::from_iter(structure.parameters.iter().enumerate().map(irregular)));
    let Some(sample) = Scored::exactly(implied.covariances.clone(), 1) else { return Ok(()) };
    let each = information(&structure, &[Sample::Scored(sample)], &[implied], false);
    let is_own =
        |parameter: &Parameter| !(is_ordered && matches!(parameter, Parameter::Residuals(i, j) if i == j));
    let unknown =
        || Failure::NotIdentified(least_known(&structure, &each).into_iter().filter(is_own).collect());
    Blocks::new(&structure, &each).map(drop).ok_or_else(unknown)
}

impl Fitted {
    pub fn new(
        structure: Structure,
        samples: Arc<Vec<Sample>>,
        before_step: BeforeStep,
    ) -> Result<Self, Failure> {
        must_be_identified(&structure.model, structure.is_ordered())?;
        Self::searched(structure, samples, None, before_step)
    }

    /// The same model under other constraints, starting from these estimates.
    pub fn with(&self, equal: Equal, released: Vec<usize>, before_step: BeforeStep) -> Result<Self, Failure> {
        let structure = self.structure.with(equal, released);
        let first = start::carried(&self.structure, &self.values, &structure);
        Self::searched(structure, self.samples.clone(), Some(first), before_step)
    }

    /// A proper solution ends the search. Otherwise the likelihood may have other peaks, so every start is tried.
    fn searched(
        structure: Structure,
        samples: Arc<Vec<Sample>>,
        first: Option<Vec<Vec<f64>>>,
        before_step: BeforeStep,
    ) -> Result<Self, Failure> {
        let fresh = (0..STARTS)
            .map(|attempt| samples.iter().map(|own| start::values(&structure, own, attempt)).collect());
        let (mut best, mut on_a_ridge) = (None::<Point<_>>, None::<Point<_>>);
        let mut unknown = vec![];
        for values in first.into_iter().chain(fresh) {
            let search = Search::new(&structure, &samples);
            let found = minimise(&search, structure.packed(&values), MOST_STEPS, before_step);
            before_step().continue_value().ok_or(Failure::Stopped)?;
            let Some(Found { point, is_converged, .. }) = found else { continue };
            let each = information(&structure, &samples, &point.work, false);
            let is_peak =
                is_converged && point.parameters.amax() < RUN_OFF && Blocks::new(&structure, &each).is_some();
            let kept = if is_peak { &mut best } else { &mut on_a_ridge };
            if kept.as_ref().is_none_or(|kept| point.value < kept.value - 1e-9) {
                unknown = if is_peak { unknown } else { least_known(&structure, &each) };
                *kept = Some(point);
            }
            let is_clear_cut = best.as_ref().is_some_and(|best| best.work.iter().all(Implied::is_clear_cut));
            if is_clear_cut && structure.model.general != Some(super::General::Bifactor) {
                break;
            }
        }
        let levelled = |mut point: Point<_>| {
            for _ in 0..MOST_LEGS {
                let next =
                    minimise(&Search::new(&structure, &samples), point.parameters, MOST_STEPS, before_step)?
                        .point;
                if (point.value - next.value) * total_size(&samples) < LEVEL_RIDGE {
                    return Some(next);
                }
                point = next;
            }
            None
        };
        let (Point { parameters, value, .. }, unsettled) = match best {
            Some(best) => (best, vec![]),
            None => match on_a_ridge.filter(|_| !unknown.is_empty()).and_then(levelled) {
                Some(point) => (point, unknown),
                None if before_step().is_break() => return Err(Failure::Stopped),
                None => return Err(Failure::NotConverged(unknown)),
            },
        };
        let values = (0..samples.len()).map(|group| structure.values(group, &parameters)).collect();
        Ok(Self { chi2: (value * total_size(&samples)).max(0.0), structure, samples, values, unsettled }
            .turned())
    }

    /// As in lavaan, each factor points the way of its first item, and a second-order factor that of its first factor.
    fn turned(mut self) -> Self {
        let columns = self.structure.model.columns();
        for group in (0..self.values.len()).rev() {
            let implied = self.implied(if self.structure.equal >= Equal::Loadings { 0 } else { group });
            let sign = |factor: usize| implied.loadings[(columns[factor][0], factor)].signum();
            for (parameter, value) in self.structure.parameters.iter().zip(&mut self.values[group]) {
                *value *= match *parameter {
                    Parameter::Loading { factor, .. } | Parameter::Mean(factor) => sign(factor),
                    Parameter::General(factor) => sign(factor) * sign(0) * implied.general[0].signum(),
                    Parameter::Factors(a, b) => sign(a) * sign(b),
                    _ => 1.0,
                };
            }
        }
        self
    }

    /// In standard scores, unless the items are ordered.
    pub fn implied(&self, group: usize) -> Implied {
        Implied::new(&self.structure, &self.values[group])
    }

    pub(super) fn all_implied(&self) -> Vec<Implied> {
        (0..self.samples.len()).map(|group| self.implied(group)).collect()
    }

    pub fn n(&self) -> usize {
        self.samples.iter().map(Sample::n).sum()
    }

    /// Whether this model can reproduce the covariances that `other` implies, which is the test of nesting of Bentler and
    /// Satorra (2010). `order` gives the place of each of this model's items among those of `other`.
    pub fn contains(&self, other: &Self, order: &[usize]) -> bool {
        let covariances = other.implied(0).covariances.select_rows(order).select_columns(order);
        let Some(sample) = Scored::exactly(covariances, 1) else { return true };
        let structure =
            Structure::new(self.structure.model.clone(), 1, false, vec![], Equal::Nothing, vec![]);
        let samples = [Sample::Scored(sample)];
        (0..STARTS).any(|attempt| {
            let search = Search::new(&structure, &samples);
            let start = structure.packed(&[start::values(&structure, &samples[0], attempt)]);
            minimise(&search, start, MOST_STEPS, &go_on).is_some_and(|found| found.point.value < 1e-7)
        })
    }
}

impl Implied {
    /// The items whose residual variance is negative.
    pub fn negative_variances(&self) -> Vec<usize> {
        (0..self.residuals.nrows()).filter(|&item| self.residuals[(item, item)] < 0.0).collect()
    }

    /// Whether no set of factors could have these covariances.
    pub fn has_impossible_factors(&self) -> bool {
        self.factors.clone().cholesky().is_none()
    }

    /// As [`Implied::has_impossible_factors`], for the residuals.
    pub fn has_impossible_residuals(&self) -> bool {
        self.residuals.clone().cholesky().is_none()
    }

    /// Whether it is proper, and every factor has two sizeable loadings.
    fn is_clear_cut(&self) -> bool {
        let is_sizeable =
            |item: usize, factor: usize| self.standardized(Parameter::Loading { item, factor }).abs() > 0.3;
        let is_measured =
            |factor| (0..self.loadings.nrows()).filter(|&item| is_sizeable(item, factor)).count() > 1;
        !self.has_impossible_factors()
            && !self.has_impossible_residuals()
            && (0..self.loadings.ncols()).all(is_measured)
    }
}
