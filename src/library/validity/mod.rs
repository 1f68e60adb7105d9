//! Validity and classification.

mod attenuation;
mod classify;
mod criterion;
pub(super) mod decisions;
mod decisions_cautions;
mod decisions_plot;
mod decisions_reading;
mod phrases;
mod range;
pub(super) mod rates;
pub(super) mod roc;
pub(super) mod roc_plot;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] =
    &[criterion::declared, attenuation::declared, range::declared, classify::declared, roc::declared];
