//! One person's score: its place in a norm group, and its error.

mod measurement;
mod percentile;
mod standard;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[measurement::declared, standard::declared, percentile::declared];
