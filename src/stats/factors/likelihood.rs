//! Maximum-likelihood factors, by Newton's method on the logarithms of the uniquenesses.
//!
//! For given uniquenesses Ψ the best loadings come from the leading eigenvectors of Ψ^-½ R Ψ^-½, and the
//! discrepancy from its other eigenvalues, so only Ψ is searched for.

use rayon::prelude::*;

use super::correlations::Correlations;
use super::fit::Test;
use crate::stats::model::algebra::{Matrix, Vector, eigen, outer_sum};
use crate::stats::model::{Found, Objective, Point, Tuning, minimise};
use crate::stats::random::Random;
use crate::stats::stopping::BeforeStep;

/// The lower bound of a uniqueness, as in R's `factanal`.
pub const LEAST_UNIQUENESS: f64 = 0.005;
const MOST_ITERATIONS: usize = 200;
/// Two discrepancies that differ by less are the same optimum.
const SAME: f64 = 1e-9;
/// A search whose uniquenesses are all this near to those of a known optimum is on its way there.
const NEAR: f64 = 0.1;
/// With fewer items, a search takes less time than handing it to another thread.
const FEW_ITEMS: usize = 8;

pub struct Solution {
    /// Unrotated and standardized, with a row for each item.
    pub loadings: Matrix,
    pub uniquenesses: Vec<f64>,
    pub test: Test,
    pub converged: bool,
    discrepancy: f64,
}

/// Fewer for a large model, where each costs more and the optima differ less.
fn starts(k: usize, m: usize) -> usize {
    let affordable = (400_000_000 / (k * k * k * (m + 10))).clamp(4, 20 + 10 * m.min(4));
    if m == 1 { affordable.min(1 + k) } else { affordable }
}

pub fn most_steps(k: usize, m: usize) -> usize {
    starts(k, m) * MOST_ITERATIONS
}

impl Solution {
    /// The best fit of `m` factors, which is at most [`super::fit::most_factors`].
    pub fn find(correlations: &Correlations, m: usize, before_step: BeforeStep) -> Option<Self> {
        let (k, r) = (correlations.k(), &correlations.r);
        let from = |number, known| descend(&Discrepancy { r, m, known }, correlations, number, before_step);
        let (last_kept, next) = (correlations.eigenvalues[m - 1], correlations.eigenvalues[m]);
        let mut best = from(0, None)?;
        if best.converged && best.discrepancy < SAME {
            // No start can improve on a perfect fit.
            return Some(best);
        }
        // Local optima come from a Heywood case, or from a factor left out that could replace one that is in.
        let is_plain = best.converged && best.heywood().is_empty() && last_kept > 2.0 * next;
        if is_plain && (next < 1.0 || (from(1, None)?.discrepancy - best.discrepancy).abs() < SAME) {
            return Some(best);
        }
        // The optima of a single factor lie far apart, and it needs only the starts that are its items.
        let first = Known { uniquenesses: best.uniquenesses.clone(), discrepancy: best.discrepancy };
        let known = (m == 1 && best.converged).then_some(&first);
        let numbers =
            (1..starts(k, m)).into_par_iter().with_min_len(if k < FEW_ITEMS { usize::MAX } else { 1 });
        let others: Option<Vec<Self>> =
            numbers.map(|number| from(number + usize::from(m == 1), known)).collect();
        for other in others? {
            let margin = if other.converged && !best.converged { -SAME } else { SAME };
            if other.discrepancy + margin < best.discrepancy {
                best = other;
            }
        }
        Some(best)
    }

    /// The items whose uniqueness ended on its bound.
    pub fn heywood(&self) -> Vec<usize> {
        (0..self.uniquenesses.len()).filter(|&i| self.uniquenesses[i] < 1.001 * LEAST_UNIQUENESS).collect()
    }

    pub fn communality(&self, item: usize) -> f64 {
        self.loadings.row(item).norm_squared()
    }

    /// The pair of items whose correlation the factors miss most, with the correlation that they imply.
    pub fn worst_pair(&self, correlations: &Correlations) -> Option<(usize, usize, f64)> {
        let pairs = (0..correlations.k()).flat_map(|j| (0..j).map(move |i| (i, j)));
        let miss = |&(i, j, implied): &(usize, usize, f64)| (correlations.r[(i, j)] - implied).abs();
        pairs
            .map(|(i, j)| (i, j, self.loadings.row(i).dot(&self.loadings.row(j))))
            .max_by(|a, b| miss(a).total_cmp(&miss(b)))
    }
}

/// Jöreskog's start, then the principal components, then scattered ones that each favour a few items.
fn start(correlations: &Correlations, m: usize, number: usize) -> Vector {
    let (k, mut random) = (correlations.k(), Random::seeded(&[&(number as u64).to_le_bytes()]));
    let mut uniqueness = |item: usize| {
        let most = 1.0 / correlations.inverse[(item, item)];
        match number {
            0 => (1.0 - 0.5 * m as f64 / k as f64) * most,
            1 => 0.5,
            // The best single factor that is one of the items is known: each other item loads by its correlation.
            _ if m == 1 => 1.0 - correlations.r[(item, number % k)].powi(2),
            _ if item == number % k => 0.03 * most,
            _ if (random.below(k as u32) as usize) < m - 1 => 0.1 * most,
            _ => 0.4 + 0.5 * random.uniform(),
        }
    };
    Vector::from_iterator(k, (0..k).map(|item| libm::log(uniqueness(item).max(LEAST_UNIQUENESS))))
}

/// The discrepancy of `m` factors from the correlations `r`, by the logarithms of the uniquenesses.
struct Discrepancy<'a> {
    r: &'a Matrix,
    m: usize,
    known: Option<&'a Known>,
}

/// An optimum that needn't be found again.
struct Known {
    uniquenesses: Vec<f64>,
    discrepancy: f64,
}

/// The eigenvalues and vectors of the scaled correlations.
struct Spectrum {
    values: Vec<f64>,
    vectors: Matrix,
    /// How many of the eigenvalues make factors.
    kept: usize,
}

impl Objective for Discrepancy<'_> {
    type Work = Spectrum;

    const TUNING: Tuning = Tuning { remembered: 0, longest_step: 1.5, flat: 1e-9, least_gain: 0.0 };

    fn at(&self, logs: Vector) -> Option<Point<Spectrum>> {
        let floor = libm::log(LEAST_UNIQUENESS);
        let parameters = logs.map(|log| log.max(floor));
        let scales = parameters.map(|log| libm::exp(-log / 2.0));
        let (values, vectors) = eigen(self.r.map_with_location(|i, j, r| r * scales[i] * scales[j]));
        let kept = values[..self.m].iter().filter(|&&value| value > 1.0).count();
        let value = values[kept..].iter().map(|&value| value - libm::log(value) - 1.0).sum();
        let mut gradient = Vector::zeros(logs.len());
        for (value, vector) in values.iter().zip(vectors.column_iter()).skip(kept) {
            gradient.zip_apply(&vector, |slope, part| *slope += (1.0 - value) * part * part);
        }
        gradient
            .zip_apply(&parameters, |slope, log| *slope = if log > floor { *slope } else { slope.min(0.0) });
        let rounding = 1e-14 * (values[0] + value);
        Some(Point { parameters, value, rounding, gradient, work: Spectrum { values, vectors, kept } })
    }

    fn is_outgrown(&self, point: &Point<Spectrum>, _: usize) -> bool {
        let is_near = |(known, &log): (&f64, &f64)| (known - libm::exp(log)).abs() < NEAR;
        self.known.is_some_and(|Known { uniquenesses, discrepancy }| {
            point.value >= *discrepancy && uniquenesses.iter().zip(&point.parameters).all(is_near)
        })
    }

    fn over_curvature(&self, point: &Point<Spectrum>, gradient: &Vector) -> Option<Vector> {
        let (hessian, floor) = (point.work.hessian(), libm::log(LEAST_UNIQUENESS));
        let free_in = |uphill: &Vector| {
            let is_free = |&i: &usize| point.parameters[i] > floor || gradient[i] < 0.0 && uphill[i] <= 0.0;
            Vec::from_iter((0..gradient.len()).filter(is_free))
        };
        let free = free_in(gradient);
        let uphill = solved(&hessian, gradient, &free)?;
        // An item that the step would push through its bound is held there, or the step might not descend.
        let moving = free_in(&uphill);
        if moving.len() < free.len() { solved(&hessian, gradient, &moving) } else { Some(uphill) }
    }
}

impl Spectrum {
    /// Its lower triangle only.
    fn hessian(&self) -> Matrix {
        let (k, values) = (self.values.len(), &self.values);
        let mut hessian = outer_sum(&self.vectors, self.kept, |j| values[j]);
        let plain = outer_sum(&self.vectors, self.kept, |_| 1.0);
        hessian.iter_mut().zip(plain).for_each(|(entry, plain)| *entry *= plain);
        for (own, vector) in values.iter().zip(self.vectors.as_slice().chunks(k)).take(self.kept) {
            let weight = |j: usize| (1.0 - values[j]) * (values[j] + own) / (own - values[j]).max(1e-8);
            let turned = outer_sum(&self.vectors, self.kept, weight);
            for (l, i) in (0..k).flat_map(|l| (l..k).map(move |i| (l, i))) {
                hessian[l * k + i] += vector[i] * vector[l] * turned[l * k + i];
            }
        }
        Matrix::from_vec(k, k, hessian)
    }
}

/// The gradient over the curvature for the `free` items, damped where the surface doesn't curve upwards.
fn solved(hessian: &Matrix, gradient: &Vector, free: &[usize]) -> Option<Vector> {
    let damped = |damping: f64| {
        let entry = |i: usize, j: usize| hessian[(free[i], free[j])] + if i == j { damping } else { 0.0 };
        Matrix::from_fn(free.len(), free.len(), entry)
    };
    let dampings = std::iter::successors(Some(1e-10), |damping| Some(f64::max(4.0 * damping, 1e-5)));
    let factor = dampings.take(40).find_map(|damping| damped(damping).cholesky())?;
    let mut all = Vector::zeros(gradient.len());
    free.iter().zip(&factor.solve(&gradient.select_rows(free))).for_each(|(&i, part)| all[i] = *part);
    Some(all)
}

/// From the start with this number.
fn descend(
    objective: &Discrepancy,
    correlations: &Correlations,
    number: usize,
    before_step: BeforeStep,
) -> Option<Solution> {
    let m = objective.m;
    let Found { point: Point { parameters, value, work, .. }, is_converged, .. } =
        minimise(objective, start(correlations, m, number), MOST_ITERATIONS, before_step)?;
    let uniquenesses: Vec<f64> = parameters.iter().map(|&log| libm::exp(log)).collect();
    let loading = |i: usize, j: usize| {
        work.vectors[(i, j)] * (uniquenesses[i] * (work.values[j] - 1.0).max(0.0)).sqrt()
    };
    Some(Solution {
        loadings: Matrix::from_fn(correlations.k(), m, loading),
        uniquenesses,
        test: Test::of(value, correlations, m),
        converged: is_converged,
        discrepancy: value,
    })
}
