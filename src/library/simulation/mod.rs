//! Random numbers and simulation.

mod draws;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[draws::declared];
