//! The one search for an optimum: L-BFGS with a backtracking line search (Nocedal and Wright, 2006).
//!
//! The objective gives what it knows of its own curvature, and the memory of earlier steps makes up the rest. With the
//! exact curvature and no memory, this is Newton's method.

use std::collections::VecDeque;

use super::algebra::Vector;
use crate::stats::stopping::BeforeStep;

const MOST_HALVINGS: usize = 30;
/// A step must bring this share of the gain that its slope promises, which is Armijo's rule.
const LEAST_SHARE: f64 = 1e-4;
/// If rounding hides any further gain, a gradient this small still counts as the optimum.
const NEARLY_FLAT: f64 = 1e-5;

/// A function to be made as small as possible.
pub trait Objective {
    /// What the model wants to keep of its work at a point.
    type Work;

    const TUNING: Tuning;

    /// It may move the parameters to the nearest that are allowed, or give `None` if there are none.
    fn at(&self, parameters: Vector) -> Option<Point<Self::Work>>;

    /// `gradient` divided by the curvature at a point, or by a guess at it. `None` if the model has no guess.
    fn over_curvature(&self, _point: &Point<Self::Work>, _gradient: &Vector) -> Option<Vector> {
        None
    }

    /// Whether the search should end early, as when the objective is only an approximation that no longer holds.
    fn is_outgrown(&self, _point: &Point<Self::Work>, _steps: usize) -> bool {
        false
    }
}

pub struct Tuning {
    /// How many earlier steps correct the curvature.
    pub remembered: usize,
    /// No parameter moves further in one step.
    pub longest_step: f64,
    /// The search ends where no slope is steeper than this.
    pub flat: f64,
    /// It also ends where a full step would gain less than this.
    pub least_gain: f64,
}

pub struct Point<Work> {
    pub parameters: Vector,
    pub value: f64,
    /// How far rounding may have moved the value.
    pub rounding: f64,
    /// It is 0 in any direction that a bound forbids.
    pub gradient: Vector,
    pub work: Work,
}

pub struct Found<Work> {
    pub point: Point<Work>,
    pub steps: usize,
    pub is_converged: bool,
}

/// Gives `None` if the start isn't allowed, or if `before_step` ends the search.
pub fn minimise<O: Objective>(
    objective: &O,
    start: Vector,
    most_steps: usize,
    before_step: BeforeStep,
) -> Option<Found<O::Work>> {
    let Tuning { remembered, longest_step, flat, least_gain } = O::TUNING;
    let (mut point, mut memory) = (objective.at(start)?, VecDeque::new());
    let (mut steps, mut steepest, mut is_settled) = (0, f64::INFINITY, false);
    while steps < most_steps && !objective.is_outgrown(&point, steps) {
        before_step().continue_value()?;
        let before = std::mem::replace(&mut steepest, point.gradient.amax());
        if steepest < flat || steepest < 100.0 * flat && steepest >= before {
            break;
        }
        let uphill = uphill(objective, &point, &memory);
        let promise = uphill.dot(&point.gradient);
        is_settled = least_gain > 0.0 && promise < least_gain.max(1e-13 * point.value.abs());
        if is_settled || !promise.is_finite() {
            break;
        }
        steps += 1;
        let lengths =
            std::iter::successors(Some((longest_step / uphill.amax()).min(1.0)), |it| Some(it / 2.0));
        let tried = |length: f64| {
            let enough = point.value - LEAST_SHARE * length * promise + point.rounding;
            objective.at(&point.parameters - &uphill * length).filter(|next| next.value <= enough)
        };
        let Some(next) = lengths.take(MOST_HALVINGS).find_map(tried) else {
            if std::mem::take(&mut memory).is_empty() {
                // Rounding hides whatever gain is left.
                is_settled = promise.abs() < 1e4 * least_gain;
                break;
            }
            continue;
        };
        let (step, change) = (&next.parameters - &point.parameters, &next.gradient - &point.gradient);
        if step.dot(&change) > 0.0 {
            memory.push_front((step, change));
            memory.truncate(remembered);
        }
        point = next;
    }
    let is_converged = point.value.is_finite() && (is_settled || point.gradient.amax() < NEARLY_FLAT);
    Some(Found { point, steps, is_converged })
}

/// The full step, negated. `memory` holds earlier steps with the change of the gradient over each, the latest first.
fn uphill<O: Objective>(
    objective: &O,
    point: &Point<O::Work>,
    memory: &VecDeque<(Vector, Vector)>,
) -> Vector {
    let (mut direction, mut shares) = (point.gradient.clone(), vec![]);
    for (step, change) in memory {
        shares.push(step.dot(&direction) / step.dot(change));
        direction.axpy(-shares[shares.len() - 1], change, 1.0);
    }
    let scale = memory.front().map_or(1.0, |(step, change)| step.dot(change) / change.norm_squared());
    direction = objective.over_curvature(point, &direction).unwrap_or(direction * scale);
    for ((step, change), share) in memory.iter().zip(shares).rev() {
        direction.axpy(share - change.dot(&direction) / step.dot(change), step, 1.0);
    }
    direction
}
