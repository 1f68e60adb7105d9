//! Finds the maximum by L-BFGS, with each item's complete-data information for its first guess at the curvature.
//!
//! That guess alone would be an EM step. The memory of earlier steps mends the few directions in which EM crawls.

use std::collections::VecDeque;
use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::model::{Item, Layout, Slopes};
use super::posterior::{Expected, Grid, Likelihoods};
use super::responses::Responses;
use crate::stats::stopping::BeforeStep;

pub const MOST_ITERATIONS: usize = 500;
/// A slope that the data would drive to infinity is held a little above this.
pub const STEEPEST: f64 = 10.0;
const STEPS_REMEMBERED: usize = 20;
const MOST_HALVINGS: usize = 30;
const LONGEST_STEP: f64 = 1.5;
/// The search ends when a full step would add less than this to the log-likelihood.
const SETTLED: f64 = 1e-7;

pub struct Fit {
    pub items: Vec<Item>,
    pub log_likelihood: f64,
    pub iterations: usize,
    pub is_converged: bool,
    pub(super) responses: Responses,
    pub(super) layout: Layout,
    pub(super) grid: Grid,
    pub(super) expected: Expected,
}

/// One point of the search.
struct Point {
    parameters: DVector<f64>,
    expected: Expected,
    /// The log-likelihood, less the penalty on slopes beyond [`STEEPEST`].
    height: f64,
    gradient: DVector<f64>,
    /// Blocks of the complete-data information, each with its places.
    curvature: Vec<(Range<usize>, DMatrix<f64>)>,
}

impl Fit {
    /// `before_step` can end the search, which then gives `None`.
    pub fn new(responses: Responses, slopes: Slopes, before_step: BeforeStep) -> Option<Self> {
        let layout = Layout::new(&responses.categories, slopes);
        let mut parameters = start(&responses, &layout);
        let (mut grid, mut iterations) = (Grid::for_items(&layout.items(parameters.as_slice())), 0);
        loop {
            let search = Search { responses: &responses, layout: &layout, grid: &grid };
            let (point, ending) = search.climb(parameters, &mut iterations, before_step)?;
            parameters = point.parameters;
            let sign = layout.places.iter().map(|(slope, _)| parameters[*slope]).sum::<f64>().signum();
            match ending {
                Ending::NeedsGrid(finer) => grid = finer,
                // The trait's direction is arbitrary, so it is the one in which most items point.
                _ if sign < 0.0 => slope_places(&layout).for_each(|slope| parameters[slope] *= -1.0),
                _ => {
                    let (items, log_likelihood) =
                        (layout.items(parameters.as_slice()), point.expected.log_likelihood);
                    let (is_converged, expected) = (matches!(ending, Ending::Settled), point.expected);
                    return Some(Self {
                        items,
                        log_likelihood,
                        iterations,
                        is_converged,
                        responses,
                        layout,
                        grid,
                        expected,
                    });
                }
            }
        }
    }
}

fn slope_places(layout: &Layout) -> impl Iterator<Item = usize> {
    let own = if layout.slopes == Slopes::Common { 1 } else { layout.places.len() };
    layout.places.iter().take(own).map(|(slope, _)| *slope)
}

enum Ending {
    Settled,
    GaveUp,
    NeedsGrid(Grid),
}

struct Search<'a> {
    responses: &'a Responses,
    layout: &'a Layout,
    grid: &'a Grid,
}

impl Search<'_> {
    fn climb(
        &self,
        from: DVector<f64>,
        iterations: &mut usize,
        before_step: BeforeStep,
    ) -> Option<(Point, Ending)> {
        let (mut point, mut memory) = (self.point(from), VecDeque::new());
        while *iterations < MOST_ITERATIONS {
            before_step().continue_value()?;
            let direction = point.direction(&memory);
            let promise = direction.dot(&point.gradient);
            let is_settled = promise < SETTLED.max(1e-13 * point.height.abs());
            if is_settled || *iterations % 4 == 3 {
                let grid = Grid::for_items(&self.layout.items(point.parameters.as_slice()));
                if grid.nodes.len() * 7 > self.grid.nodes.len() * 8 {
                    return Some((point, Ending::NeedsGrid(grid)));
                }
            }
            if is_settled {
                return Some((point, Ending::Settled));
            }
            *iterations += 1;
            let lengths = std::iter::successors(Some((LONGEST_STEP / direction.amax()).min(1.0)), |length| {
                Some(length / 2.0)
            });
            let tried = |length: f64| {
                let next = self.point(
                    Some(&point.parameters + &direction * length).filter(|next| self.is_ordered(next))?,
                );
                (next.height >= point.height + 1e-4 * length * promise).then_some(next)
            };
            let Some(next) = lengths.take(MOST_HALVINGS).find_map(tried) else {
                if std::mem::take(&mut memory).is_empty() {
                    // Rounding hides whatever gain is left.
                    return Some((point, if promise < 1e-3 { Ending::Settled } else { Ending::GaveUp }));
                }
                continue;
            };
            let (step, change) = (&next.parameters - &point.parameters, &point.gradient - &next.gradient);
            if step.dot(&change) > 0.0 {
                memory.truncate(STEPS_REMEMBERED - 1);
                memory.push_front((step, change));
            }
            point = next;
        }
        Some((point, Ending::GaveUp))
    }

    fn is_ordered(&self, parameters: &DVector<f64>) -> bool {
        self.layout
            .places
            .iter()
            .all(|(_, own)| parameters.as_slice()[own.clone()].is_sorted_by(|a, b| a > b))
    }

    fn point(&self, parameters: DVector<f64>) -> Point {
        let (layout, items) = (self.layout, self.layout.items(parameters.as_slice()));
        let expected = Likelihoods::new(self.responses, &items, self.grid).expected();
        let common = (layout.slopes == Slopes::Common).then_some(0..1);
        let own = layout
            .places
            .iter()
            .map(|(slope, own)| if common.is_some() { own.clone() } else { *slope..own.end });
        let blocks: Vec<Range<usize>> = common.clone().into_iter().chain(own).collect();
        let block_of: Vec<usize> =
            blocks.iter().enumerate().flat_map(|(block, own)| own.clone().map(move |_| block)).collect();
        let mut curvature: Vec<_> = blocks
            .into_iter()
            .map(|own| (own.clone(), DMatrix::identity(own.len(), own.len()) * 1e-6))
            .collect();
        let mut add = |row: usize, column: usize, value: f64| {
            let (places, block) = &mut curvature[block_of[row]];
            if places.contains(&column) {
                block[(row - places.start, column - places.start)] += value;
            }
        };
        let mut gradient = complete_data(&items, layout, self.grid, &expected, &mut add);
        let mut height = expected.log_likelihood;
        for slope in slope_places(layout) {
            let excess = (parameters[slope].abs() - STEEPEST).max(0.0);
            height -= 0.5 * excess * excess;
            gradient[slope] -= excess * parameters[slope].signum();
            add(slope, slope, f64::from(excess > 0.0));
        }
        Point { parameters, expected, height, gradient, curvature }
    }
}

/// The gradient of the log-likelihood. `add` is given the terms of the information that there would be if θ were known.
pub(super) fn complete_data(
    items: &[Item],
    layout: &Layout,
    grid: &Grid,
    expected: &Expected,
    add: &mut dyn FnMut(usize, usize, f64),
) -> DVector<f64> {
    let mut gradient = DVector::zeros(layout.parameters);
    for (item, by_category) in expected.counts.iter().enumerate() {
        for (category, counts) in by_category.iter().enumerate() {
            let (mut first, mut information) = ([0.0; 3], [[0.0; 3]; 3]);
            for (&theta, count) in grid.nodes.iter().zip(counts).filter(|(_, count)| **count > 1e-14) {
                let own = items[item].derivatives(category, theta);
                let sums = first.iter_mut().chain(information.as_flattened_mut());
                sums.zip(own.first.iter().chain(own.information.as_flattened()))
                    .for_each(|(sum, own)| *sum += count * own);
            }
            let places = layout.of_category(item, category);
            for (own, row) in places.clone() {
                gradient[row] += first[own];
                places.clone().for_each(|(other, column)| add(row, column, information[own][other]));
            }
        }
    }
    gradient
}

impl Point {
    /// `memory` holds earlier steps with the fall of the gradient over each, the latest first.
    fn direction(&self, memory: &VecDeque<(DVector<f64>, DVector<f64>)>) -> DVector<f64> {
        let (mut direction, mut shares) = (self.gradient.clone(), vec![]);
        for (step, change) in memory {
            shares.push(step.dot(&direction) / step.dot(change));
            direction -= change * shares[shares.len() - 1];
        }
        for (places, block) in &self.curvature {
            if let Some(factor) = block.clone().cholesky() {
                factor.solve_mut(&mut direction.rows_range_mut(places.clone()));
            }
        }
        for ((step, change), share) in memory.iter().zip(shares).rev() {
            direction += step * (share - change.dot(&direction) / step.dot(change));
        }
        direction
    }
}

/// Intercepts from the shares in each category, and slopes of 1 that point the way in which the items agree.
fn start(responses: &Responses, layout: &Layout) -> DVector<f64> {
    let mut counts: Vec<Vec<f64>> =
        responses.categories.iter().map(|&categories| vec![0.0; categories]).collect();
    for (pattern, people) in responses.weights.iter().enumerate() {
        responses.answers(pattern).for_each(|(item, category)| counts[item][category] += people);
    }
    let signs = if layout.slopes == Slopes::Own {
        agreeing_signs(responses, &counts)
    } else {
        vec![1.0; counts.len()]
    };
    let mut parameters = DVector::zeros(layout.parameters);
    for (((slope, intercepts), counts), sign) in layout.places.iter().zip(&counts).zip(signs) {
        parameters[*slope] = sign;
        for (boundary, place) in intercepts.clone().enumerate() {
            let (below, above) = counts.split_at(boundary + 1);
            parameters[place] = 1.2 * libm::log(above.iter().sum::<f64>() / below.iter().sum::<f64>());
        }
    }
    parameters
}

/// With half the items reversed, equal slopes would start the search on a saddle.
fn agreeing_signs(responses: &Responses, counts: &[Vec<f64>]) -> Vec<f64> {
    let mean = |counts: &Vec<f64>| {
        (0..).zip(counts).map(|(category, count)| f64::from(category) * count).sum::<f64>()
            / counts.iter().sum::<f64>()
    };
    let means: Vec<f64> = counts.iter().map(mean).collect();
    let sampled: Vec<usize> =
        (0..responses.weights.len()).step_by(responses.weights.len().div_ceil(2_000).max(1)).collect();
    let mut centred = DMatrix::zeros(sampled.len(), means.len());
    for (row, &pattern) in sampled.iter().enumerate() {
        for (item, category) in responses.answers(pattern) {
            centred[(row, item)] = responses.weights[pattern].sqrt() * (category as f64 - means[item]);
        }
    }
    let (mut signs, mut total) = (vec![1.0; means.len()], centred.column_sum());
    for item in (0..5).flat_map(|_| 0..means.len()) {
        let own = centred.column(item) * signs[item];
        if own.dot(&total) < own.dot(&own) {
            total -= own * 2.0;
            signs[item] *= -1.0;
        }
    }
    signs
}
