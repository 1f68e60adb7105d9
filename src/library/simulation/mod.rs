//! Distributions, random numbers and simulation.

mod curves;
mod distributions;
mod draws;
mod sample;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[draws::declared, sample::declared];
mod test_scores;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[distributions::declared, draws::declared, test_scores::declared];
