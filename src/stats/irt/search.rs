//! The marginal likelihood as an objective, with each item's complete-data information for its guess at the curvature.
//!
//! That guess alone would be an EM step. The memory of earlier steps mends the few directions in which EM crawls.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::item::Item;
use super::model::{Layout, Slopes};
use super::posterior::{Expected, Grid, Likelihoods};
use super::responses::Responses;
use crate::stats::model::{Found, Objective, Point, Tuning, minimise};
use crate::stats::stopping::BeforeStep;

pub const MOST_ITERATIONS: usize = 500;
/// A slope that the data would drive to infinity is held a little above this.
pub const STEEPEST: f64 = 10.0;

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

struct Work {
    expected: Expected,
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
            let likelihood = Likelihood { responses: &responses, layout: &layout, grid: &grid };
            let Found { point, steps, is_converged } =
                minimise(&likelihood, parameters, MOST_ITERATIONS - iterations, before_step)?;
            (parameters, iterations) = (point.parameters, iterations + steps);
            let sign = layout.places.iter().map(|(slope, _)| parameters[*slope]).sum::<f64>().signum();
            if let Some(finer) = likelihood.finer_grid(&parameters) {
                grid = finer;
            } else if sign < 0.0 {
                // The trait's direction is arbitrary, so it is the one in which most items point.
                slope_places(&layout).for_each(|slope| parameters[slope] *= -1.0);
            } else {
                let (items, expected) = (layout.items(parameters.as_slice()), point.work.expected);
                let log_likelihood = expected.log_likelihood;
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

fn slope_places(layout: &Layout) -> impl Iterator<Item = usize> {
    let own = if layout.slopes == Slopes::Common { 1 } else { layout.places.len() };
    layout.places.iter().take(own).map(|(slope, _)| *slope)
}

/// The log-likelihood negated, with a penalty on slopes beyond [`STEEPEST`].
struct Likelihood<'a> {
    responses: &'a Responses,
    layout: &'a Layout,
    grid: &'a Grid,
}

impl Likelihood<'_> {
    /// The grid that these items need, if it is clearly finer than the present one.
    fn finer_grid(&self, parameters: &DVector<f64>) -> Option<Grid> {
        Some(Grid::for_items(&self.layout.items(parameters.as_slice())))
            .filter(|grid| grid.nodes.len() * 7 > self.grid.nodes.len() * 8)
    }
}

impl Objective for Likelihood<'_> {
    type Work = Work;

    const TUNING: Tuning = Tuning { remembered: 20, longest_step: 1.5, flat: 0.0, least_gain: 1e-7 };

    fn is_outgrown(&self, point: &Point<Work>, steps: usize) -> bool {
        steps % 4 == 3 && self.finer_grid(&point.parameters).is_some()
    }

    fn over_curvature(&self, point: &Point<Work>, gradient: &DVector<f64>) -> Option<DVector<f64>> {
        let mut direction = gradient.clone();
        for (places, block) in &point.work.curvature {
            if let Some(factor) = block.clone().cholesky() {
                factor.solve_mut(&mut direction.rows_range_mut(places.clone()));
            }
        }
        Some(direction)
    }

    /// An item's intercepts must descend.
    fn at(&self, parameters: DVector<f64>) -> Option<Point<Work>> {
        let descends =
            |(_, own): &(usize, Range<usize>)| parameters.as_slice()[own.clone()].is_sorted_by(|a, b| a > b);
        self.layout.places.iter().all(descends).then_some(())?;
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
        Some(Point {
            parameters,
            value: -height,
            rounding: 0.0,
            gradient: -gradient,
            work: Work { expected, curvature },
        })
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
