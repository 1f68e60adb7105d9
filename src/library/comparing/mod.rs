//! Comparing means: t tests, analyses of variance and their follow-up tests.

mod ancova;
mod ancova_reading;
mod anova;
mod difference;
mod difference_reading;
mod effect;
mod group_plots;
pub(super) mod groups;
mod sentences;
mod t_test;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[t_test::declared, anova::declared, ancova::declared];
