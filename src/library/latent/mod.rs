//! What lies behind the items: factors, item response models and differential item functioning.

mod factorable;
mod factors;
mod factors_plot;
mod factors_reading;
mod omega;
mod omega_reading;
mod parallel;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[omega::declared, factors::declared, parallel::declared];
