//! Item banks: scoring from stored parameters, raw scores, pass marks, and linking two scales.

pub(super) mod bank;
mod bank_reader;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
