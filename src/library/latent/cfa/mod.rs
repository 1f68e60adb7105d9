//! Confirmatory factor analysis and measurement invariance.

mod cautions;
mod data;
mod diagram;
pub mod fit_reading;
pub mod invariance;
mod invariance_reading;
mod model;
mod reading;
pub mod result;
mod solution;
