//! The record of the steps that took rows from a table for good.

use std::sync::Arc;

pub type Exclusions = rpds::VectorSync<Exclusion>;

#[derive(Clone, Debug)]
pub struct Exclusion {
    /// The statement as it was typed, without its reason.
    pub step: Arc<str>,
    /// As the script gives it, or else the condition in words. A `use` has neither.
    pub reason: Option<Arc<str>>,
    pub dropped: usize,
    pub left: usize,
}
