//! Describing one column, or two.

mod mean;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[mean::declared];
