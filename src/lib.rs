//! Truescore: a small typed statistics language for measurement.

pub mod data;
pub mod diagnostic;
pub mod host;
pub mod library;
pub mod limits;
pub mod present;
pub mod rounding;
pub mod source;
pub mod stats;
pub mod syntax;
pub mod value;
