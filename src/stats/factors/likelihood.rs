//! Maximum-likelihood factors, by Newton's method on the logarithms of the uniquenesses.
//!
//! For given uniquenesses Ψ the best loadings come from the leading eigenvectors of Ψ^-½ R Ψ^-½, and the
//! discrepancy from its other eigenvalues, so only Ψ is searched for.

use nalgebra::DVector;
use rayon::prelude::*;

use super::algebra::{Matrix, eigen, outer_sum};
use super::correlations::Correlations;
use super::fit::Test;
use crate::stats::random::Random;
use crate::stats::stopping::BeforeStep;

/// The lower bound of a uniqueness, as in R's `factanal`.
pub const LEAST_UNIQUENESS: f64 = 0.005;
const MOST_ITERATIONS: usize = 200;
const MOST_HALVINGS: usize = 30;
const LONGEST_STEP: f64 = 1.5;
/// The search ends at a gradient this small.
const FLAT: f64 = 1e-9;
/// If rounding hides any further gain, a gradient this small still counts as the optimum.
const NEARLY_FLAT: f64 = 1e-5;
/// Two discrepancies that differ by less are the same optimum.
const SAME: f64 = 1e-9;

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
    // With one factor, the item that a scattered start favours all but settles where it ends. Each gets two turns.
    if m == 1 { affordable.min(2 + 2 * k) } else { affordable }
}

pub fn most_steps(k: usize, m: usize) -> usize {
    starts(k, m) * MOST_ITERATIONS
}

impl Solution {
    /// The best fit of `m` factors, which is at most [`super::fit::most_factors`].
    pub fn find(correlations: &Correlations, m: usize, before_step: BeforeStep) -> Option<Self> {
        let from = |number| descend(correlations, m, start(correlations, m, number), before_step);
        let (last_kept, next) = (correlations.eigenvalues[m - 1], correlations.eigenvalues[m]);
        let mut best = from(0)?;
        if best.converged && best.discrepancy < SAME {
            // No start can improve on a perfect fit.
            return Some(best);
        }
        // Local optima come from a Heywood case, or from a factor left out that could replace one that is in.
        let is_plain = best.converged && best.heywood().is_empty() && last_kept > 2.0 * next;
        if is_plain && (next < 1.0 || (from(1)?.discrepancy - best.discrepancy).abs() < SAME) {
            return Some(best);
        }
        let others: Option<Vec<Self>> = (1..starts(correlations.k(), m)).into_par_iter().map(from).collect();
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
fn start(correlations: &Correlations, m: usize, number: usize) -> Vec<f64> {
    let (k, mut random) = (correlations.k(), Random::seeded(&[&(number as u64).to_le_bytes()]));
    let mut uniqueness = |item: usize| {
        let most = 1.0 / correlations.inverse[(item, item)];
        match number {
            0 => (1.0 - 0.5 * m as f64 / k as f64) * most,
            1 => 0.5,
            _ if item == number % k => 0.03 * most,
            _ if (random.below(k as u32) as usize) < m - 1 => 0.1 * most,
            _ => 0.4 + 0.5 * random.uniform(),
        }
    };
    (0..k).map(|item| libm::log(uniqueness(item).max(LEAST_UNIQUENESS))).collect()
}

/// One place in the search.
struct Point {
    logs: Vec<f64>,
    values: Vec<f64>,
    vectors: Matrix,
    /// How many of the eigenvalues make factors.
    kept: usize,
    discrepancy: f64,
}

impl Point {
    fn at(r: &Matrix, m: usize, logs: Vec<f64>) -> Self {
        let scales: Vec<f64> = logs.iter().map(|log| libm::exp(-log / 2.0)).collect();
        let (values, vectors) = eigen(r.map_with_location(|i, j, r| r * scales[i] * scales[j]));
        let kept = values[..m].iter().filter(|&&value| value > 1.0).count();
        let discrepancy = values[kept..].iter().map(|&value| value - libm::log(value) - 1.0).sum();
        Self { logs, values, vectors, kept, discrepancy }
    }

    fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; self.logs.len()];
        for (value, vector) in
            self.values.iter().zip(self.vectors.as_slice().chunks(self.logs.len())).skip(self.kept)
        {
            gradient.iter_mut().zip(vector).for_each(|(slope, part)| *slope += (1.0 - value) * part * part);
        }
        gradient
    }

    /// Its lower triangle only.
    fn hessian(&self) -> Matrix {
        let (k, values) = (self.logs.len(), &self.values);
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

/// Newton's step for the `free` items, damped where the surface doesn't curve upwards.
fn direction(hessian: &Matrix, gradient: &[f64], free: &[usize]) -> Option<DVector<f64>> {
    let damped = |damping: f64| {
        let entry = |i: usize, j: usize| hessian[(free[i], free[j])] + if i == j { damping } else { 0.0 };
        Matrix::from_fn(free.len(), free.len(), entry)
    };
    let dampings = std::iter::successors(Some(1e-10), |damping| Some(f64::max(4.0 * damping, 1e-5)));
    let factor = dampings.take(40).find_map(|damping| damped(damping).cholesky())?;
    let mut step = DVector::from_iterator(free.len(), free.iter().map(|&i| -gradient[i]));
    factor.solve_mut(&mut step);
    let longest = step.amax();
    longest.is_finite().then(|| step * (LONGEST_STEP / longest).min(1.0))
}

fn descend(
    correlations: &Correlations,
    m: usize,
    start: Vec<f64>,
    before_step: BeforeStep,
) -> Option<Solution> {
    let (k, floor) = (correlations.k(), libm::log(LEAST_UNIQUENESS));
    let (mut point, mut steepest) = (Point::at(&correlations.r, m, start), f64::INFINITY);
    for _ in 0..MOST_ITERATIONS {
        before_step().continue_value()?;
        let gradient = point.gradient();
        let mut free: Vec<usize> = (0..k).filter(|&i| point.logs[i] > floor || gradient[i] < 0.0).collect();
        let before =
            std::mem::replace(&mut steepest, free.iter().map(|&i| gradient[i].abs()).fold(0.0, f64::max));
        if steepest < FLAT || steepest < 100.0 * FLAT && steepest >= before {
            break;
        }
        let hessian = point.hessian();
        let Some(mut step) = direction(&hessian, &gradient, &free) else { break };
        // An item that the step would push through its bound is held there, or the step might not descend.
        let moving: Vec<usize> = free
            .iter()
            .zip(&step)
            .filter(|&(&i, &step)| point.logs[i] > floor || step >= 0.0)
            .map(|(&i, _)| i)
            .collect();
        if moving.len() < free.len() {
            let Some(held) = direction(&hessian, &gradient, &moving) else { break };
            (free, step) = (moving, held);
        }
        let rounding = 1e-14 * (point.values[0] + point.discrepancy);
        let better = std::iter::successors(Some(1.0), |length| Some(length / 2.0))
            .take(MOST_HALVINGS)
            .find_map(|length| {
                let mut logs = point.logs.clone();
                free.iter().zip(&step).for_each(|(&i, step)| logs[i] = (logs[i] + length * step).max(floor));
                Some(Point::at(&correlations.r, m, logs))
                    .filter(|next| next.discrepancy < point.discrepancy + rounding)
            });
        let Some(better) = better else { break };
        point = better;
    }
    let uniquenesses: Vec<f64> = point.logs.iter().map(|&log| libm::exp(log)).collect();
    let loading = |i: usize, j: usize| {
        point.vectors[(i, j)] * (uniquenesses[i] * (point.values[j] - 1.0).max(0.0)).sqrt()
    };
    Some(Solution {
        loadings: Matrix::from_fn(k, m, loading),
        uniquenesses,
        test: Test::of(point.discrepancy, correlations, m),
        converged: steepest < NEARLY_FLAT && point.discrepancy.is_finite(),
        discrepancy: point.discrepancy,
    })
}
