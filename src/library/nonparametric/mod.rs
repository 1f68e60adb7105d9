//! Tests on ranks and counts, and tests of assumptions.

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
