//! Random numbers and simulation.

mod draws;
mod sample;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[draws::declared, sample::declared];
