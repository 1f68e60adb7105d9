//! Reliability and test length.

mod agreement;
pub(super) mod alpha;
pub(super) mod alpha_cautions;
mod alpha_figures;
mod alpha_plot;
mod alpha_reading;
mod d_study;
mod d_study_reading;
mod g_plots;
mod g_study;
mod g_study_reading;
mod gwet;
mod halves;
mod icc;
mod icc_cautions;
mod icc_plot;
mod icc_reading;
mod kappa;
mod kappa_categories;
mod kappa_cautions;
mod kappa_plot;
mod kappa_reading;
mod krippendorff;
mod krippendorff_reading;
pub(super) mod kuder_richardson;
mod kuder_richardson_reading;
mod length;
mod length_needed;
mod length_plot;
mod limits;
mod limits_cautions;
mod limits_reading;
pub(super) mod phrases;
mod retest;
mod rulon;
pub(super) mod scales;
mod scales_reading;
pub(super) mod strays;
pub(super) mod suggestion;
mod true_variance;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    true_variance::declared,
    alpha::declared,
    scales::declared,
    kuder_richardson::declared,
    halves::declared,
    rulon::declared,
    length::declared,
    length_needed::declared,
    retest::declared,
    icc::declared,
    kappa::declared,
    krippendorff::declared,
    gwet::declared,
    limits::declared,
    g_study::declared,
    d_study::declared,
];
