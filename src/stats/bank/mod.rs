//! What follows from items whose parameters are known: people's scores, raw scores, and the link between two scales.

mod answers;
mod drift;
mod form;
mod linking;
mod posterior;
mod raw_scores;
mod terms;
#[cfg(test)]
mod tests;
mod totals;
mod true_scores;

pub use answers::Answers;
pub use drift::{Drift, LARGE_GAP, drift};
pub use form::Form;
pub use linking::{Anchor, Criterion, Line, Linking};
pub use raw_scores::{Decisions, RawScore};
pub use terms::person_fit;
pub use totals::with_item;
pub use true_scores::{TrueScore, true_score_equating};

use super::irt::Item;

/// The normal distribution of the trait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Population {
    pub mean: f64,
    pub sd: f64,
}

impl Population {
    pub const STANDARD: Self = Self { mean: 0.0, sd: 1.0 };

    /// The θ that lies `z` SDs above the mean.
    pub fn theta(self, z: f64) -> f64 {
        self.mean + self.sd * z
    }

    /// The item on the scale on which this population is standard normal.
    fn standardised(self, item: &Item) -> Item {
        item.rescaled(1.0 / self.sd, -self.mean / self.sd)
    }
}

/// An item with the number that stands for each of its categories, which is also what it adds to a raw score.
#[derive(Clone, Debug, PartialEq)]
pub struct CodedItem {
    pub item: Item,
    /// In ascending order.
    pub codes: Vec<i8>,
}

impl CodedItem {
    pub fn from_zero(item: Item) -> Self {
        Self { codes: (0..item.categories() as i8).collect(), item }
    }

    pub fn lowest(&self) -> i8 {
        self.codes[0]
    }

    pub fn highest(&self) -> i8 {
        self.codes[self.codes.len() - 1]
    }

    pub fn range(&self) -> usize {
        self.highest().abs_diff(self.lowest()).into()
    }

    pub fn expected_score(&self, theta: f64) -> f64 {
        if self.range() + 1 == self.codes.len() {
            return f64::from(self.lowest()) + self.item.expected_score(theta);
        }
        self.item
            .probabilities(theta)
            .iter()
            .zip(&self.codes)
            .map(|(chance, &code)| chance * f64::from(code))
            .sum()
    }

    /// The chance of each whole number from the lowest code to the highest.
    fn point_chances(&self, theta: f64) -> Vec<f64> {
        let mut chances = vec![0.0; self.range() + 1];
        for (chance, code) in self.item.probabilities(theta).into_iter().zip(&self.codes) {
            chances[usize::from(code.abs_diff(self.lowest()))] = chance;
        }
        chances
    }
}
