//! What lies behind the items: factors, item response models and differential item functioning.

pub(super) mod cfa;
mod coding;
mod dif;
mod dif_logistic;
mod dif_mantel;
mod dif_plot;
mod dif_reading;
mod dif_study;
pub(super) mod factorable;
pub(super) mod factors;
mod factors_plot;
mod factors_reading;
pub(super) mod irt;
pub(super) mod omega;
mod omega_reading;
mod parallel;
mod polychoric;
mod polychoric_matrix;
mod polychoric_pair;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    omega::declared,
    factors::declared,
    parallel::declared,
    cfa::result::declared,
    cfa::invariance::declared,
    polychoric::declared,
    irt::declared,
    irt::item_fit::declared,
    irt::dependence::declared,
    irt::people::declared,
    dif::declared,
];
