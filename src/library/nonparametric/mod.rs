//! Tests on ranks and counts, and tests of assumptions.

mod binomial;
pub(super) mod crossed;
pub(super) mod effect;
pub(super) mod expected_shares;
mod fisher;
pub(super) mod friedman;
pub(super) mod goodness_of_fit;
pub(super) mod kruskal;
mod levene;
mod mann_whitney;
mod mcnemar;
mod rank_sum;
pub(super) mod ranked;
mod shapiro;
mod wilcoxon;

use super::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    mann_whitney::declared,
    wilcoxon::declared,
    kruskal::declared,
    friedman::declared,
    levene::declared,
    shapiro::declared,
    fisher::declared,
    mcnemar::declared,
    binomial::declared,
    goodness_of_fit::declared,
];
