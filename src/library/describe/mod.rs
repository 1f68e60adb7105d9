//! Describing one column, or two.

mod mean;
pub mod proportion;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[mean::declared, proportion::declared];
