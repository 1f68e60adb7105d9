//! Item response models by marginal maximum likelihood.
//!
//! There is one model, Samejima's graded one: the 2PL is its case of two categories, and Rasch's is that with one slope
//! for all items. The trait is standard normal, and is integrated over an even grid.

mod diagnostics;
mod information;
mod item;
mod model;
mod posterior;
mod responses;
mod search;
#[cfg(test)]
mod tests;

pub use diagnostics::{ItemFit, Score};
pub use information::Errors;
pub use item::{Chance, Curves, Item};
pub use model::Slopes;
pub use responses::{NO_ANSWER, Responses};
pub use search::{Fit, MOST_ITERATIONS, STEEPEST};
