//! Rows that were chosen on a third variable, which may itself be why the others go together.

use crate::library::prelude::*;

pub const NO_TRUER: &str =
    "Leave out the condition to compare, but the figure for all rows need not be truer.";

const NOT_VARIABLES: [&str; 7] = ["and", "or", "not", "in", "true", "false", "missing"];

/// The variables that a condition reads, none of which is among those being related.
pub struct Third(Vec<String>);

impl Third {
    /// For the rows of `scores`, which are related to the variables called `others`.
    pub fn of(scores: &Scores, others: &[&str]) -> Option<Self> {
        let condition = scores.column.rows().condition()?;
        let is_third = others.iter().chain([&&*scores.label]).all(|label| !is_chosen_on(&condition, label));
        is_third.then(|| Self(variables(&condition).into_iter().map(String::from).collect()))
    }

    /// What the third variable may have done, and the `call` that holds it constant.
    pub fn holding(&self, call: impl Fn(&str) -> String) -> String {
        match &self.0[..] {
            [only] => format!(
                "The condition is on a third variable, {}, which may itself account for some or all of the \
                 relation there. `{}` holds it constant and uses every row.",
                spoken(only),
                call(only)
            ),
            _ => format!(
                "The condition is on other variables, which may themselves account for some or all of the \
                 relation there. `{}` holds them constant, with their names in place of the dots.",
                call("[...]")
            ),
        }
    }
}

/// Whether the condition reads a variable that `label` reads too.
pub fn is_chosen_on(condition: &str, label: &str) -> bool {
    let column = |name: &str| name.rsplit('.').next().unwrap_or(name).to_lowercase();
    let chosen_on: Vec<String> = variables(condition).into_iter().map(column).collect();
    variables(label).into_iter().any(|name| chosen_on.contains(&column(name)))
}

/// The distinct names in a piece of code that are neither functions nor inside quotes.
fn variables(code: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    let pieces =
        code.split('"').step_by(2).flat_map(|piece| piece.split_inclusive(|letter| !is_in_name(letter)));
    let mut names = vec![];
    for name in
        pieces.filter(|piece| !piece.ends_with('(')).map(|piece| piece.trim_matches(|it| !is_in_name(it)))
    {
        if name.starts_with(char::is_alphabetic) && !NOT_VARIABLES.contains(&name) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
