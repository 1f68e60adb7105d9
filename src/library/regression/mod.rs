//! Regression and differences between groups.

mod cautions;
mod predictors;
mod reading;
mod regress;
mod weight;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[regress::declared];
