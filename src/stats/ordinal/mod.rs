//! Ordered categories as cuts through normal variables.

mod bivariate;
mod counts;
mod polychoric;

pub use bivariate::Bivariate;
pub use counts::{Answers, Counts};
pub use polychoric::Fit;
