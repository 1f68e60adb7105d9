//! How variables go together in a population: correlations, regressions, group differences and classification.

mod anova;
mod anova_reading;
mod classify;
mod correlation;
mod equation;
mod equation_reading;
mod explained;
mod groups;
mod inference;
mod logistic;
mod matrix;
mod post_hoc;
mod regress;
mod roc;
mod t_test;

pub use inference::fitted_under_design;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    correlation::declared,
    explained::declared,
    regress::declared,
    logistic::declared,
    t_test::declared,
    anova::declared,
    post_hoc::declared,
    classify::declared,
    roc::declared,
];
