//! Confirmatory factor analysis and measurement invariance.

mod cautions;
mod data;
mod diagram;
pub mod invariance;
mod invariance_reading;
mod model;
pub mod reading;
pub mod result;
mod solution;
