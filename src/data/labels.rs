//! What a file says about a column besides its name.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// What the column holds, such as the text of a question.
    pub column: Option<Arc<str>>,
    /// What some of its numbers stand for.
    pub values: Vec<(f64, Arc<str>)>,
    /// If its values are estimates that were drawn toward their mean, the share of a true difference that they keep.
    pub shrunken_to: Option<f64>,
    /// Whether those estimates also draw on the items of other factors.
    pub is_blended: bool,
    /// If those estimates come from an item response model, what it knew of the people.
    pub fitted: Option<Arc<Fitted>>,
    /// If it is an item of a questionnaire, the lowest and the highest answer that were offered.
    pub range: Option<[f64; 2]>,
}

#[derive(Debug, PartialEq)]
pub struct Fitted {
    /// The size of each group that the model had, and its mean in this column. They mark it out in any order of rows.
    pub groups: Vec<(usize, f64)>,
    /// Whether the values are random draws, which keep the spread that best guesses lose.
    pub is_drawn: bool,
}

impl Labels {
    /// `None` if they say nothing, as for most columns.
    pub fn shared(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }

    pub fn of_value(&self, number: f64) -> Option<&str> {
        self.values.iter().find(|(value, _)| *value == number).map(|(_, label)| &**label)
    }
}
