//! How items work in a population: reliability, item analysis and latent traits.

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[];
