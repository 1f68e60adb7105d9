//! Distributions, random numbers and simulation.

mod curves;
mod distributions;
mod draws;
mod sample;
mod test_scores;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] =
    &[distributions::declared, draws::declared, sample::declared, test_scores::declared];
