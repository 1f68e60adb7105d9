//! The mathematics: slices in, plain structs out. It knows nothing of the language, wording or files.

pub mod distribution;
pub mod moments;
pub mod order;
pub mod sum;
#[cfg(test)]
mod testing;
