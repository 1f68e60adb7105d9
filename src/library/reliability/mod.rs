//! Reliability and test length.

mod length;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[length::declared];
