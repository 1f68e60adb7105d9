//! Describing one column, or two.

mod counting;
pub(super) mod crosstab;
mod extremes;
pub(super) mod frequencies;
pub(super) mod mean;
pub(super) mod median;
pub(super) mod participants;
mod participants_reading;
pub mod proportion;
pub(super) mod quantiles;
pub(super) mod shape;
mod spread;
pub(super) mod summary;
mod ties;
mod titled;
pub(super) mod variance;
pub(super) mod working;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    summary::declared,
    participants::declared,
    counting::declared,
    mean::declared,
    median::declared,
    extremes::declared,
    spread::declared,
    variance::declared,
    quantiles::declared,
    shape::declared,
    proportion::declared,
    frequencies::declared,
    crosstab::declared,
    titled::declared,
];
