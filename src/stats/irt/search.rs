//! The marginal likelihood as an objective, with each item's complete-data information for its guess at the curvature.
//!
//! That guess alone would be an EM step. The memory of earlier steps mends the few directions in which EM crawls.

use nalgebra::{DMatrix, DVector};

use super::derivatives::{Curvature, complete_data};
use super::item::{Curves, Item};
use super::model::{Layout, Population, Slopes, Specification};
use super::posterior::{Expected, Grid, Likelihoods};
use super::responses::Responses;
use super::start::start;
use crate::stats::model::{Found, Objective, Point, Tuning, minimise};
use crate::stats::stopping::BeforeStep;

pub const MOST_ITERATIONS: usize = 500;
/// A slope that the data would drive to infinity is held a little above this.
pub const STEEPEST: f64 = 10.0;
/// The same for a group's mean, and for the logarithm of its SD, to either side of 0.
const FURTHEST: [f64; 2] = [8.0, 2.3];
/// Of the logit of a lower asymptote. Without it, an easy item's c could be almost anything.
pub const GUESSING_PRIOR: Population = Population { mean: -1.4, sd: 0.5 };

/// The first group is standard normal, unless fixed items set the scale.
pub struct Fit {
    pub items: Vec<Item>,
    /// Of each group.
    pub populations: Vec<Population>,
    /// The free ones, from which a fit of the same model to other weights can start.
    pub parameters: Vec<f64>,
    /// Without the prior of the lower asymptotes.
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
    /// The complete-data information within each of the layout's blocks.
    curvature: Vec<DMatrix<f64>>,
}

impl Fit {
    /// `from` is the `parameters` of an earlier fit. `before_step` can end the search, which then gives `None`.
    pub fn new(
        responses: Responses,
        specification: &Specification,
        from: Option<&[f64]>,
        before_step: BeforeStep,
    ) -> Option<Self> {
        let layout = Layout::new(specification, &responses.categories, responses.groups);
        let mut parameters = from.map_or_else(|| start(&responses, &layout), DVector::from_column_slice);
        let (mut grid, mut iterations) = (grid_for(&layout, &parameters), 0);
        loop {
            let likelihood = Likelihood { responses: &responses, layout: &layout, grid: &grid };
            let Found { point, steps, is_converged } =
                minimise(&likelihood, parameters, MOST_ITERATIONS - iterations, before_step)?;
            (parameters, iterations) = (point.parameters, iterations + steps);
            let items = layout.items(parameters.as_slice());
            if let Some(better) = likelihood.better_grid(&parameters) {
                grid = better;
            } else if layout.is_symmetric() && items.iter().map(|item| item.slope).sum::<f64>() < 0.0 {
                // The trait's direction is arbitrary, so it is the one in which most items point.
                let means = layout.groups.iter().flatten().copied();
                layout.slope_places().into_iter().chain(means).for_each(|place| parameters[place] *= -1.0);
                grid.turn();
            } else {
                let expected = point.work.expected;
                return Some(Self {
                    items,
                    populations: layout.populations(parameters.as_slice()),
                    parameters: parameters.data.into(),
                    log_likelihood: expected.log_likelihood,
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

    /// What θ is multiplied by to be reported: a common slope is reported as 1.
    pub fn unit(&self) -> f64 {
        if self.layout.slopes == Slopes::Common { self.parameters[0] } else { 1.0 }
    }

    /// Whether the data would drive a group's mean to infinity, and whether its SD to 0 or infinity.
    pub fn is_unbounded(&self, group: usize) -> [bool; 2] {
        let is_far = |own: usize, place: usize| self.parameters[place + own].abs() > 0.95 * FURTHEST[own];
        [0, 1].map(|own| self.layout.groups[group].is_some_and(|place| is_far(own, place)))
    }

    pub(super) fn likelihoods<'a>(&'a self, grid: &'a Grid) -> Likelihoods<'a> {
        Likelihoods::new(&self.responses, &self.items, &self.populations, grid)
    }
}

fn grid_for(layout: &Layout, parameters: &DVector<f64>) -> Grid {
    Grid::new(&layout.items(parameters.as_slice()), &layout.populations(parameters.as_slice()))
}

/// The log-likelihood negated, with the prior of the lower asymptotes and a penalty on what goes beyond its bounds.
struct Likelihood<'a> {
    responses: &'a Responses,
    layout: &'a Layout,
    grid: &'a Grid,
}

impl Likelihood<'_> {
    /// The grid that these parameters need, if the present one clearly falls short of it.
    fn better_grid(&self, parameters: &DVector<f64>) -> Option<Grid> {
        Some(grid_for(self.layout, parameters)).filter(|needed| self.grid.falls_short_of(needed))
    }
}

impl Objective for Likelihood<'_> {
    type Work = Work;

    const TUNING: Tuning = Tuning { remembered: 20, longest_step: 1.5, flat: 0.0, least_gain: 1e-7 };

    fn is_outgrown(&self, point: &Point<Work>, steps: usize) -> bool {
        steps % 4 == 3 && self.better_grid(&point.parameters).is_some()
    }

    fn over_curvature(&self, point: &Point<Work>, gradient: &DVector<f64>) -> Option<DVector<f64>> {
        let mut direction = gradient.clone();
        for (places, block) in self.layout.blocks.iter().zip(&point.work.curvature) {
            if let Some(factor) = block.clone().cholesky() {
                factor.solve_mut(&mut direction.rows_range_mut(places.clone()));
            }
        }
        Some(direction)
    }

    fn at(&self, parameters: DVector<f64>) -> Option<Point<Work>> {
        let (layout, values) = (self.layout, parameters.as_slice());
        let items = layout.items(values);
        let is_in_order =
            |item: &Item| item.curves != Curves::Graded || item.intercepts.is_sorted_by(|a, b| a > b);
        let mut free = items.iter().zip(&layout.items).filter(|own| !own.1.links.is_empty());
        free.all(|own| is_in_order(own.0)).then_some(())?;
        let expected =
            Likelihoods::new(self.responses, &items, &layout.populations(values), self.grid).expected();
        let blocks = &layout.blocks;
        let block_of: Vec<usize> =
            blocks.iter().enumerate().flat_map(|(block, own)| own.clone().map(move |_| block)).collect();
        let mut curvature =
            Vec::from_iter(blocks.iter().map(|own| DMatrix::identity(own.len(), own.len()) * 1e-6));
        let mut add = |row: usize, column: usize, value: f64| {
            let places = &blocks[block_of[row]];
            if places.contains(&column) {
                curvature[block_of[row]][(row - places.start, column - places.start)] += value;
            }
        };
        let mut gradient = complete_data(values, layout, self.grid, &expected, Curvature::Expected, &mut add);
        let mut height = expected.log_likelihood;
        let mut pull = |place: usize, excess: f64, strength: f64| {
            height -= 0.5 * strength * excess * excess;
            gradient[place] -= strength * excess;
            add(place, place, strength);
        };
        let slopes = layout.slope_places().into_iter().map(|place| (place, STEEPEST));
        let groups = layout.groups.iter().flatten().flat_map(|&place| (place..).zip(FURTHEST));
        for (place, bound) in slopes.chain(groups).filter(|&(place, bound)| values[place].abs() > bound) {
            pull(place, values[place] - bound.copysign(values[place]), 1.0);
        }
        for place in layout.items.iter().filter_map(|item| item.guessing) {
            pull(place, values[place] - GUESSING_PRIOR.mean, GUESSING_PRIOR.sd.powi(-2));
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
