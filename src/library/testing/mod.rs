//! Item banks: scoring from stored parameters, raw scores, pass marks, and linking two scales.

pub(super) mod bank;
mod bank_reader;
mod curves;
mod decisions;
pub(super) mod link;
mod link_reading;
pub(super) mod origin;
mod phrases;
mod score;
mod score_reading;
mod score_table;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] =
    &[score::declared, score_table::declared, link::declared, decisions::declared, curves::declared];
