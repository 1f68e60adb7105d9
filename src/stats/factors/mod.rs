//! Factor analysis, and what rests on it or leads up to it.

mod algebra;
pub mod correlations;
pub mod fit;
pub mod likelihood;
pub mod omega;
pub mod parallel;
pub mod rotation;

use std::ops::ControlFlow;

/// Called before each step of a search, which gives up if it breaks.
pub type BeforeStep<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

/// For a search that nobody watches.
pub fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}
