//! Validity and classification.

mod classify;
mod decisions;
mod rates;
mod roc;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[classify::declared, roc::declared];
