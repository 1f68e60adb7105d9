//! Describing a population: centres, spreads, counts, norms and pictures.

mod mean;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[mean::declared];
