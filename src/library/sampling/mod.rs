//! Sampling error: the probable error, the standard error and intervals.

mod advice;
mod bootstrap;
mod chance;
mod difference;
mod difference_reading;
pub(super) mod instrument;
mod interval;
mod pairs;
mod pictures;
mod probable;
mod published;
mod units;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    probable::declared,
    interval::declared,
    published::declared,
    difference::declared,
    chance::declared,
    units::declared,
    pairs::declared,
    bootstrap::declared,
    super::survey::plausible::declared,
];
