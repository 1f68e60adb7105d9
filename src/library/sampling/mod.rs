//! Sampling error: the probable error, the standard error and intervals.

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
