//! Estimates with their errors, pooled over the versions of a plausible column by Rubin's (1987) rules.

use std::sync::{Arc, OnceLock};

use super::deviations::{Method, Sparse};
use super::{Design, Replicate, Replication};
use crate::stats::distribution::{Distribution, StudentT};
use crate::stats::model::algebra::Matrix;
use crate::stats::sum::dot;

/// The estimates of one statistic, in each version of the data. Without plausible values there is one version.
#[derive(Clone)]
pub struct Pooled(Arc<[Replication]>);

/// One estimate, or a weighted sum of several.
#[derive(Clone)]
pub struct Estimate {
    /// Each is a statistic, the place of one of its estimates, and what that is multiplied by.
    terms: Vec<(Pooled, usize, f64)>,
    /// The degrees of freedom of the design, before any allowance for plausible values.
    pub design_df: f64,
    sampling_variance: OnceLock<f64>,
}

/// Of several estimates.
pub struct Covariances {
    /// From sampling: the mean over the versions.
    pub within: Matrix,
    /// Among the versions. It is 0 if there is only one.
    pub between: Matrix,
    pub versions: usize,
}

impl Pooled {
    /// `None` unless all versions have the same number of estimates.
    pub fn new(versions: Vec<Replication>) -> Option<Self> {
        let count = versions.first()?.estimates.len();
        versions.iter().all(|own| own.estimates.len() == count).then(|| Self(versions.into()))
    }

    /// The mean of each estimate over the versions.
    pub fn values(&self) -> Vec<f64> {
        (0..self.0[0].estimates.len()).map(|place| self.estimate(place).value()).collect()
    }

    pub fn estimate(&self, place: usize) -> Estimate {
        let design_df = self.0.iter().map(|own| own.df).fold(f64::NAN, f64::min);
        Estimate { terms: vec![(self.clone(), place, 1.0)], design_df, sampling_variance: OnceLock::new() }
    }

    /// The number of cases, which is their mean if it differs among the versions.
    pub fn n(&self) -> usize {
        mean(self.0.iter().map(|own| own.positions.len() as f64)).round() as usize
    }

    pub fn versions(&self) -> usize {
        self.0.len()
    }

    /// What has one version is the same in all.
    pub(super) fn version(&self, version: usize) -> &Replication {
        &self.0[version % self.0.len()]
    }
}

impl Estimate {
    fn design(&self) -> &Arc<Design> {
        &self.terms[0].0.0[0].design
    }

    pub fn versions(&self) -> usize {
        self.terms.iter().map(|(pooled, ..)| pooled.versions()).max().unwrap_or(1)
    }

    /// With fewer degrees of freedom, as a regression has.
    pub fn with_df(self, design_df: f64) -> Self {
        Self { design_df, ..self }
    }

    pub fn times(mut self, factor: f64) -> Self {
        self.terms.iter_mut().for_each(|(.., own)| *own *= factor);
        Self { sampling_variance: OnceLock::new(), ..self }
    }

    /// Whether its rows have no design, and only their plausible values set it apart from an ordinary estimate.
    pub fn is_of_simple_sample(&self) -> bool {
        self.design().weights.is_none() && self.design().clusters().is_some_and(|it| it.of_row.is_none())
    }

    pub fn shares_design_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.design(), other.design())
    }

    /// Whether the errors of the two were found with the same weights, so that they can be added.
    pub fn goes_with(&self, other: &Self) -> bool {
        let has_same_versions = [1, self.versions()].contains(&other.versions()) || self.versions() == 1;
        self.shares_design_with(other) && self.method() == other.method() && has_same_versions
    }

    /// The sum, which has the degrees of freedom of the rows of both. They must go with each other.
    pub fn plus(&self, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        for (pooled, place, factor) in &other.terms {
            match terms.iter_mut().find(|own| Arc::ptr_eq(&own.0.0, &pooled.0) && own.1 == *place) {
                Some(own) => own.2 += factor,
                None => terms.push((pooled.clone(), *place, *factor)),
            }
        }
        let sum = Self {
            terms,
            design_df: self.design_df.min(other.design_df),
            sampling_variance: OnceLock::new(),
        };
        let is_one = sum.terms.iter().all(|(pooled, ..)| Arc::ptr_eq(&pooled.0, &sum.terms[0].0.0));
        if is_one || sum.design_df.is_nan() {
            return sum;
        }
        Self { design_df: self.design().df(&sum.positions()), ..sum }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.clone().times(-1.0))
    }

    /// The rows of all its cases, in the first version.
    fn positions(&self) -> Vec<u32> {
        let mut all =
            Vec::from_iter(self.terms.iter().flat_map(|(pooled, ..)| pooled.0[0].positions.iter().copied()));
        all.sort();
        all.dedup();
        all
    }

    /// The number of cases that it rests on.
    pub fn n(&self) -> usize {
        if let [(pooled, ..)] = &self.terms[..] { pooled.n() } else { self.positions().len() }
    }

    /// How its error was found, if it has one.
    pub fn method(&self) -> Option<Method> {
        self.terms[0].0.0[0].method()
    }

    fn value_in(&self, version: usize) -> f64 {
        self.terms
            .iter()
            .map(|(pooled, place, factor)| factor * pooled.version(version).estimates[*place])
            .sum()
    }

    pub fn value(&self) -> f64 {
        let first = self.value_in(0);
        first + mean((0..self.versions()).map(|version| self.value_in(version) - first))
    }

    /// The weighted sum of what `of_term` gives for each of its terms.
    fn summed(
        &self,
        version: usize,
        of_term: impl Fn(&Replication, usize) -> Option<Sparse>,
    ) -> Option<Sparse> {
        let each = self
            .terms
            .iter()
            .map(|(pooled, place, factor)| Some(of_term(pooled.version(version), *place)?.times(*factor)));
        each.reduce(|all, own| Some(all?.plus(own?)))?
    }

    pub fn covariances(estimates: &[Self]) -> Covariances {
        let (count, versions) = (estimates.len(), estimates.iter().map(Self::versions).max().unwrap_or(1));
        let in_version = |version: usize| {
            let method = estimates.first()?.method().filter(|_| estimates[0].design_df >= 1.0)?;
            let each = estimates.iter().map(|own| own.summed(version, Replication::deviations));
            let each = each.collect::<Option<Vec<_>>>()?;
            let widest = each[1..].iter().fold(each[0].clone(), Sparse::widened_to);
            let each = each.into_iter().map(|own| own.widened_to(&widest));
            Some(estimates[0].design().covariances(method, each))
        };
        let within = (0..versions).map(in_version).reduce(|all, own| Some(all? + own?)).flatten();
        let within =
            within.map_or_else(|| Matrix::from_element(count, count, f64::NAN), |sum| sum / versions as f64);
        let between = Matrix::from_fn(count, count, |i, j| estimates[i].between(&estimates[j], versions));
        Covariances { within, between, versions }
    }

    fn between(&self, other: &Self, versions: usize) -> f64 {
        let (own, theirs) = (self.value(), other.value());
        let products = (0..versions).map(|at| (self.value_in(at) - own) * (other.value_in(at) - theirs));
        products.sum::<f64>() / (versions - 1).max(1) as f64
    }

    pub fn sampling_variance(&self) -> f64 {
        *self.sampling_variance.get_or_init(|| Self::covariances(std::slice::from_ref(self)).within[(0, 0)])
    }

    /// What the differences among the plausible values add to the variance.
    pub fn measurement_variance(&self) -> f64 {
        (1.0 + 1.0 / self.versions() as f64) * self.between(self, self.versions())
    }

    pub fn se(&self) -> f64 {
        (self.sampling_variance() + self.measurement_variance()).sqrt()
    }

    /// With plausible values, those of Barnard and Rubin (1999), as R's mitools computes them.
    pub fn df(&self) -> f64 {
        let versions = self.versions();
        pooled_df(self.design_df, self.sampling_variance(), self.between(self, versions), versions)
    }

    /// From Student's t, or Woodruff's for a quantile of one version.
    pub fn interval(&self, level: f64) -> (f64, f64) {
        self.woodruff(level).unwrap_or_else(|| {
            let margin = StudentT { df: self.df() }.upper_quantile((1.0 - level) / 2.0) * self.se();
            (self.value() - margin, self.value() + margin)
        })
    }

    pub fn woodruff(&self, level: f64) -> Option<(f64, f64)> {
        let [(pooled, place, 1.0)] = &self.terms[..] else { return None };
        if let [only] = &pooled.0[..] { only.own_interval(*place, level) } else { None }
    }

    /// For the test that it is 0.
    pub fn t(&self) -> f64 {
        Some(self.value() / self.se()).filter(|t| t.is_finite()).unwrap_or(f64::NAN)
    }

    pub fn p(&self) -> f64 {
        2.0 * StudentT { df: self.df() }.upper(self.t().abs())
    }

    /// Its sampling variance, over that in a simple random sample of as many cases drawn with replacement (Kish, 1965).
    pub fn design_effect(&self) -> f64 {
        let in_version = |version: usize| {
            let of_term = |own: &Replication, place| {
                Some(Sparse { units: own.positions.clone(), values: own.influence(place)? })
            };
            let Some(Sparse { units, values }) = self.summed(version, of_term) else { return f64::NAN };
            let weights = self.design().weights_at(&Replicate::Full, &units);
            let total: f64 = weights.iter().sum();
            let centre = dot(&weights, &values) / total;
            let squares: f64 =
                weights.iter().zip(values).map(|(weight, own)| weight * (own - centre).powi(2)).sum();
            total * squares / (units.len() as f64 - 1.0)
        };
        let effect = self.sampling_variance() / mean((0..self.versions()).map(in_version));
        if effect.is_finite() { effect } else { f64::NAN }
    }
}

/// From the variances of an estimate within and between its versions.
pub(super) fn pooled_df(df: f64, within: f64, between: f64, versions: usize) -> f64 {
    let added = (1.0 + 1.0 / versions as f64) * between;
    if added == 0.0 || within.is_nan() || within == 0.0 {
        return df;
    }
    let large = (versions - 1) as f64 * (1.0 + within / added).powi(2);
    let observed = df * (df + 1.0) / (df + 3.0) * within / (within + between);
    1.0 / (1.0 / observed + 1.0 / large)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
