//! What a file says about a column besides its name.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// What the column holds, such as the text of a question.
    pub column: Option<Arc<str>>,
    /// What some of its numbers stand for.
    pub values: Vec<(f64, Arc<str>)>,
}
