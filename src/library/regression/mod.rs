//! Regression.

mod assumptions;
pub(super) mod cautions;
mod compare;
mod diagnostics;
mod equation;
mod extrapolation;
pub(super) mod interaction;
mod interaction_reading;
mod line_plots;
pub(super) mod logistic;
mod mediation;
mod mediation_reading;
pub(super) mod outline;
mod people;
mod predict;
mod predict_reading;
pub(super) mod predictors;
mod reading;
pub(super) mod regress;
mod see;
mod sentences;
pub(super) mod simple_slopes;
mod steps;
pub(super) mod weight;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    regress::declared,
    interaction::declared,
    logistic::declared,
    compare::declared,
    mediation::declared,
    predict::declared,
    see::declared,
];
