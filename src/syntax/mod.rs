//! Text to tree. It knows nothing of types or data.

pub mod tree;
