//! Snapshots, exercises and their marking. It knows nothing of the terminal.

mod authors;
mod class;
mod compare;
mod copy;
mod exercise;
mod flaws;
mod gradebook;
mod handout;
mod key;
mod marking;
mod moodle;
mod pointers;
mod roster;
mod sandbox;
mod secrets;
mod snapshot;
mod testing;
mod verdict;

pub use authors::Authors;
pub use class::{Class, Marked};
pub use compare::{number_in, plain, tolerance};
pub use copy::{DataFile, Piece, StudentCopy};
pub use exercise::{Exercise, Mistake, Part, Task};
pub use gradebook::{summary, write_csv};
pub use handout::{is_handout, is_unanswered_handout};
pub use key::Key;
pub use marking::{Mark, Standing};
pub use moodle::{QuestionBank, is_question_bank};
pub use pointers::in_words;
pub use roster::{Roster, Student};
pub use testing::{Failure, Tested, test};
pub use verdict::{Verdict, has_letters, letter};
