//! Varimax and oblimin, by Jennrich's gradient projection with Barzilai and Borwein's step lengths.

use rayon::prelude::*;

use super::algebra::{Matrix, times};
use crate::stats::random::Random;
use crate::stats::stopping::BeforeStep;

const MOST_ITERATIONS: usize = 3_000;
const MOST_HALVINGS: usize = 40;
/// A step must improve on the worst of this many before it, which lets a long one cross a narrow valley.
const REMEMBERED: usize = 10;
const FLAT: f64 = 1e-9;
/// If rounding hides any further gain, a gradient this small still counts as the optimum.
const NEARLY_FLAT: f64 = 1e-5;
/// Two values of a criterion that differ by less are the same optimum.
const SAME: f64 = 1e-10;

#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    /// At right angles, with Kaiser's normalisation.
    Varimax,
    /// Direct oblimin with γ = 0, which is quartimin, without normalisation.
    Oblimin,
}

/// Factors in order of the variance that they account for, each signed so that its loadings sum positive.
pub struct Rotated {
    /// The pattern, with a row for each item.
    pub loadings: Matrix,
    pub correlations: Matrix,
    /// Each factor's part of the sum of the communalities.
    pub variances: Vec<f64>,
    pub converged: bool,
}

fn starts(k: usize, m: usize) -> usize {
    (1_000_000 / (k * m * m)).clamp(4, (4 * m).min(30))
}

pub fn most_steps(k: usize, m: usize) -> usize {
    starts(k, m) * MOST_ITERATIONS
}

impl Rotated {
    pub fn find(loadings: &Matrix, criterion: Option<Criterion>, before_step: BeforeStep) -> Option<Self> {
        let (k, m) = loadings.shape();
        let Some(criterion) = criterion.filter(|_| m > 1) else {
            return Some(Self::arranged(loadings.clone(), Matrix::identity(m, m), true));
        };
        let length =
            |i: usize| if criterion == Criterion::Varimax { loadings.row(i).norm().max(1e-8) } else { 1.0 };
        let lengths: Vec<f64> = (0..k).map(length).collect();
        let normalised = loadings.map_with_location(|i, _, loading| loading / lengths[i]);
        let from = |number| criterion.descend(&normalised, start(m, number), before_step);
        let found: Vec<Point> = (0..starts(k, m)).into_par_iter().map(from).collect::<Option<_>>()?;
        let best = found
            .into_iter()
            .reduce(|best, other| if other.value + SAME < best.value { other } else { best })?;
        let correlations = match criterion {
            Criterion::Varimax => Matrix::identity(m, m),
            Criterion::Oblimin => best.axes.tr_mul(&best.axes),
        };
        let pattern = best.loadings.map_with_location(|i, _, loading| loading * lengths[i]);
        Some(Self::arranged(pattern, correlations, best.gradient.norm() < NEARLY_FLAT))
    }

    fn arranged(loadings: Matrix, correlations: Matrix, converged: bool) -> Self {
        let (k, m) = loadings.shape();
        let variances = times(&correlations, &loadings.tr_mul(&loadings)).diagonal();
        let mut order: Vec<usize> = (0..m).collect();
        order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
        let signs: Vec<f64> = order.iter().map(|&j| loadings.column(j).sum().signum()).collect();
        // Adding 0 turns -0 into 0.
        let correlation = |i: usize, j: usize| {
            if i == j { 1.0 } else { correlations[(order[i], order[j])] * signs[i] * signs[j] + 0.0 }
        };
        Self {
            loadings: Matrix::from_fn(k, m, |i, j| loadings[(i, order[j])] * signs[j]),
            correlations: Matrix::from_fn(m, m, correlation),
            variances: order.iter().map(|&j| variances[j]).collect(),
            converged,
        }
    }
}

/// The axes as they are, then turned at random.
fn start(m: usize, number: usize) -> Matrix {
    let mut random = Random::seeded(&[&(number as u64).to_le_bytes()]);
    if number == 0 { Matrix::identity(m, m) } else { Matrix::from_fn(m, m, |_, _| random.normal()).qr().q() }
}

/// One place in the search.
struct Point {
    axes: Matrix,
    loadings: Matrix,
    value: f64,
    /// Projected on the ways in which the axes may move.
    gradient: Matrix,
}

impl Criterion {
    /// Its value, which is to be made small, and its gradient in the loadings.
    fn of(self, loadings: &Matrix) -> (f64, Matrix) {
        let squares = loadings.component_mul(loadings);
        let (of_item, of_factor) = (squares.column_sum(), squares.row_mean());
        let weights = squares.map_with_location(|i, j, square| match self {
            Self::Varimax => of_factor[j] - square,
            Self::Oblimin => of_item[i] - square,
        });
        (squares.dot(&weights) / 4.0, loadings.component_mul(&weights))
    }

    /// At the allowed axes that are nearest to `axes`, unless those coincide.
    fn at(self, unrotated: &Matrix, mut axes: Matrix) -> Option<Point> {
        if self == Self::Varimax {
            let axes = axes.qr().q();
            let loadings = times(unrotated, &axes);
            let (value, slopes) = self.of(&loadings);
            let turn = loadings.tr_mul(&slopes);
            let gradient = times(&axes, &((&turn - turn.transpose()) / 2.0));
            return Some(Point { axes, loadings, value, gradient });
        }
        for mut axis in axes.column_iter_mut() {
            axis.normalize_mut();
        }
        let inverse = axes.clone().try_inverse()?;
        let loadings = times(unrotated, &inverse.transpose());
        let (value, slopes) = self.of(&loadings);
        let free = -inverse.tr_mul(&slopes.tr_mul(&loadings));
        let along = axes.component_mul(&free).row_sum();
        let gradient = free.map_with_location(|i, j, slope| slope - axes[(i, j)] * along[j]);
        Some(Point { axes, loadings, value, gradient })
    }

    fn descend(self, unrotated: &Matrix, start: Matrix, before_step: BeforeStep) -> Option<Point> {
        let mut point = self.at(unrotated, start)?;
        let (mut length, mut recent) = (0.1, [point.value; REMEMBERED]);
        for iteration in 0..MOST_ITERATIONS {
            before_step().continue_value()?;
            let (slope, worst) = (point.gradient.norm(), recent.into_iter().fold(f64::MIN, f64::max));
            if slope < FLAT {
                break;
            }
            let lengths =
                std::iter::successors(Some(f64::min(length, 0.5 / slope)), |length| Some(length / 2.0));
            let better = lengths.take(MOST_HALVINGS).find_map(|length| {
                self.at(unrotated, &point.axes - &point.gradient * length)
                    .filter(|next| next.value <= worst - 1e-4 * length * slope * slope)
            });
            let Some(next) = better else { break };
            let (moved, change) = (&next.axes - &point.axes, &next.gradient - &point.gradient);
            length = (moved.norm_squared() / moved.dot(&change).abs()).min(1e6);
            recent[iteration % REMEMBERED] = next.value;
            point = next;
        }
        Some(point)
    }
}
