//! One person's score: its place in a norm group, and its error.

mod band;
mod band_reading;
mod band_table;
mod band_wording;
mod change;
mod change_reading;
mod change_table;
mod composite;
mod composite_reading;
mod convert;
mod correlations;
mod gap;
mod gaps;
mod iq;
mod kelley;
mod listing;
mod measurement;
pub(super) mod norms;
mod percentile;
mod phrases;
mod pictures;
mod profile;
pub(super) mod standard;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    measurement::declared,
    kelley::declared,
    band::declared,
    composite::declared,
    gap::declared,
    change::declared,
    standard::declared,
    iq::declared,
    convert::declared,
    percentile::declared,
    norms::declared,
];
