//! Working with columns and tables.

mod arithmetic;
mod making;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[arithmetic::declared, making::declared];
