//! Help while typing: errors, completions, signatures and descriptions, as functions of a text and a cursor. It knows
//! nothing of the terminal or of any editor.

mod complete;
mod definitions;
mod draft;
mod hover;
mod offers;
mod place;
mod signature;
#[cfg(test)]
mod tests;
pub mod types;

pub use definitions::{Defines, Symbol};
pub use draft::Draft;
pub use offers::{Candidate, Completions, Offered, typed_path};
pub use signature::Signature;
