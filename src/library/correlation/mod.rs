//! Correlation.

mod biserial;
mod compare;
mod compare_reading;
pub(super) mod eta;
pub(super) mod matrix;
mod multiple;
mod pair;
mod partial;
pub(super) mod pearson;
mod phi;
pub(super) mod pictures;
mod rank;
mod rank_working;
pub(super) mod read_as;
mod residuals;
pub(super) mod result;
pub(super) mod sides;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    pearson::declared,
    rank::declared,
    biserial::declared,
    phi::declared,
    eta::declared,
    partial::declared,
    multiple::declared,
    compare::declared,
];
