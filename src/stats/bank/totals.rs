//! The chance of each total at one θ, by the recursion of Lord and Wingersky (1984).

use crate::stats::irt::Item;

/// The chance of each total from 0, after one more item that adds 0, 1, 2 and so on with these `chances`.
pub fn with_item(totals: &[f64], chances: &[f64]) -> Vec<f64> {
    let mut next = vec![0.0; totals.len() + chances.len() - 1];
    for (points, chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
        next[points..].iter_mut().zip(totals).for_each(|(next, before)| *next += before * chance);
    }
    next
}

/// The chance of each total from 0, where each item adds its category.
pub fn total_chances<'a>(items: impl IntoIterator<Item = &'a Item>, theta: f64) -> Vec<f64> {
    items.into_iter().fold(vec![1.0], |totals, item| with_item(&totals, &item.probabilities(theta)))
}
