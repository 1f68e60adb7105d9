//! Help while typing: completions and signatures, as functions of a text and a cursor. It knows nothing of the terminal.

mod complete;
mod offers;
mod place;
mod signature;
#[cfg(test)]
mod tests;

pub use offers::{Candidate, Completions, Offered, typed_path};
pub use signature::Signature;
