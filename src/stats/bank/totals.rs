//! The chance of each total at one θ, by the recursion of Lord and Wingersky (1984).

/// The chance of each total from 0, after one more item that adds 0, 1, 2 and so on with these `chances`.
pub fn with_item(totals: &[f64], chances: &[f64]) -> Vec<f64> {
    let mut next = vec![0.0; totals.len() + chances.len() - 1];
    for (points, chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
        next[points..].iter_mut().zip(totals).for_each(|(next, before)| *next += before * chance);
    }
    next
}
