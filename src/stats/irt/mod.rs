//! Item response models by marginal maximum likelihood.
//!
//! An item has graded or partial-credit curves. The 2PL is the case of two categories of either, the 3PL adds a lower
//! asymptote, and Rasch's models have one slope for all items. The trait is normal within each group, and is
//! integrated over an even grid.

mod derivatives;
mod diagnostics;
mod information;
mod item;
mod model;
mod posterior;
mod residuals;
mod responses;
mod search;
mod start;
mod summed_scores;
#[cfg(test)]
mod tests;

pub use diagnostics::{ItemFit, Score};
pub use information::ItemErrors;
pub use item::{Chance, Curves, Item};
pub use model::{Form, Population, Slopes, Specification};
pub use residuals::{ResidualPair, residual_pairs};
pub use responses::{NO_ANSWER, People, Responses};
pub use search::{Fit, MOST_ITERATIONS, STEEPEST};
pub use summed_scores::{SMALLEST_BOOKLET, SummedFit, Totalled};
