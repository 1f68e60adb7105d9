//! Regression.

mod assumptions;
pub(super) mod cautions;
mod extrapolation;
mod line_plots;
mod people;
mod predict;
mod predict_reading;
pub(super) mod predictors;
mod reading;
pub(super) mod regress;
mod see;
mod sentences;
pub(super) mod weight;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[regress::declared, predict::declared, see::declared];
