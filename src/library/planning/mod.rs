//! Planning a study.

mod advice;
mod plots;
mod power;
mod sample_size;
mod study;
mod width;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[power::declared, sample_size::declared];
