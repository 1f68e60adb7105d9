//! How variables go together in a population: correlations, regressions, group differences and classification.

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
