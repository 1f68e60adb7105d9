//! Factor analysis, and what rests on it or leads up to it.

pub mod correlations;
mod design;
pub mod fit;
pub mod likelihood;
pub mod omega;
pub mod parallel;
pub mod rotation;
pub mod scores;
