//! Reliability and test length.

pub(super) mod alpha;
mod alpha_cautions;
mod alpha_figures;
mod alpha_reading;
mod halves;
mod kuder_richardson;
mod length;
mod length_needed;
pub(super) mod phrases;
mod rulon;
mod true_variance;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    true_variance::declared,
    alpha::declared,
    kuder_richardson::declared,
    halves::declared,
    rulon::declared,
    length::declared,
    length_needed::declared,
];
