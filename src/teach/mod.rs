//! Snapshots, exercises and their marking. It knows nothing of the terminal.

mod compare;
mod exercise;
mod flaws;
mod key;
mod pointers;
mod snapshot;
mod testing;
mod verdict;

pub use compare::{number_in, plain, tolerance};
pub use exercise::{Exercise, Mistake, Part, Task};
pub use key::Key;
pub use pointers::in_words;
pub use testing::{Failure, Tested, test};
pub use verdict::{Verdict, letter};
