//! One person's score: its place in a norm group, and its error.

mod band;
mod band_reading;
mod band_wording;
mod change;
mod change_reading;
mod convert;
mod gap;
mod iq;
mod kelley;
mod measurement;
mod norms;
mod percentile;
mod phrases;
mod pictures;
mod standard;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    measurement::declared,
    kelley::declared,
    band::declared,
    gap::declared,
    change::declared,
    standard::declared,
    iq::declared,
    convert::declared,
    percentile::declared,
    norms::declared,
];
