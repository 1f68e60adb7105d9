//! Putting two forms of a test on one scale, and what a raw score on it means.

mod angoff;
mod angoff_ratings;
mod angoff_reading;
mod cautions;
mod conditional_sem;
mod conditional_sem_reading;
mod equate;
mod forms;
mod method;
mod reading;
mod table;
mod true_scores;

use crate::library::frame::Builtin;

pub const FILES: &[fn() -> Vec<Builtin>] = &[equate::declared, conditional_sem::declared, angoff::declared];
