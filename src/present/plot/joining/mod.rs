//! What makes the panels of several plots comparable when they are joined in one.

pub mod bins;
pub mod categories;
pub mod series;
