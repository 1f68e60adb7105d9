//! Planning a study.

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
