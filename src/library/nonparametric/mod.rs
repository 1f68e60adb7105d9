//! Tests on ranks and counts, and tests of assumptions.

mod effect;
pub(super) mod friedman;
pub(super) mod kruskal;
pub(super) mod ranked;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[kruskal::declared, friedman::declared];
