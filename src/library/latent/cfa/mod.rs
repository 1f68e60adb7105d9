//! Confirmatory factor analysis and measurement invariance.

mod cautions;
pub mod data;
mod diagram;
pub mod fit_reading;
pub mod invariance;
mod invariance_reading;
pub mod model;
mod reading;
mod reliability;
pub mod result;
mod scores;
pub mod solution;
