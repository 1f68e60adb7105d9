//! Snapshots: scripts that hold what they should print. It knows nothing of the terminal.

mod snapshot;
mod testing;

pub use testing::{Failure, Tested, test};
