//! Comparing means: t tests, analyses of variance and their follow-up tests.

mod ancova;
mod ancova_reading;
mod anova;
mod contrast;
mod difference;
mod difference_reading;
mod effect;
mod effects;
pub(super) mod factorial;
mod factorial_cautions;
mod factorial_plot;
mod factorial_reading;
mod factorial_working;
pub(super) mod factors;
pub(super) mod follow_up;
mod group_plots;
pub(super) mod groups;
mod layout;
pub(super) mod post_hoc;
mod post_hoc_plot;
mod post_hoc_reading;
mod sentences;
mod t_test;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] =
    &[t_test::declared, anova::declared, ancova::declared, post_hoc::declared, contrast::declared];
