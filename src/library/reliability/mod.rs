//! Reliability and test length.

mod alpha;
mod alpha_cautions;
mod alpha_figures;
mod alpha_reading;
mod length;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[alpha::declared, length::declared];
