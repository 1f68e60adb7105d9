//! Sampling error: the probable error, the standard error and intervals.

mod advice;
mod bootstrap;
pub(super) mod instrument;
mod interval;
mod probable;
mod published;
pub(super) mod working;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] =
    &[probable::declared, interval::declared, published::declared, bootstrap::declared];
