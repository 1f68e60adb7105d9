//! The English that every stage shares. A sentence is typed spans and a label holds its expression, so a renderer
//! chooses how to show them and never has to parse them.

mod call;
mod label;
mod prose;
mod template;
pub mod words;

pub use call::{Call, Noun};
pub use label::{Form, Label};
pub use prose::{Prose, Span};
pub(crate) use template::{text, texts};
