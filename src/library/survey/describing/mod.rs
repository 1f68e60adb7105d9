//! Describing a population: centres, spreads, counts, norms and pictures.

mod categories;
mod counting;
mod crosstab;
mod described;
mod extremes;
mod frequencies;
mod goodness_of_fit;
mod mean;
mod norms;
mod participants;
mod pictures;
mod quantiles;
mod shape;
mod spread;
mod summary;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    mean::declared,
    counting::declared,
    spread::declared,
    quantiles::declared,
    extremes::declared,
    shape::declared,
    frequencies::declared,
    crosstab::declared,
    goodness_of_fit::declared,
    summary::declared,
    participants::declared,
    norms::declared,
    pictures::declared,
];
