//! Correlation.

mod eta;
pub(super) mod matrix;
pub(super) mod pearson;
pub(super) mod result;
pub(super) mod scatter;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[pearson::declared, eta::declared];
