//! How long work lets whoever waits for it count its steps, and stop it.

use std::ops::ControlFlow;

/// Called before each step of the work, which gives up if it breaks.
pub type BeforeStep<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

/// For work that nobody watches.
pub fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}
