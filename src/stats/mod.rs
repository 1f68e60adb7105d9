//! The mathematics: slices in, plain structs out. It knows nothing of the language, wording or files.

pub mod classification;
pub mod distribution;
pub mod independence;
pub mod moments;
pub mod order;
pub mod proportion;
pub mod random;
pub mod roc;
pub mod spread;
pub mod sum;
pub mod test_theory;
#[cfg(test)]
mod testing;
