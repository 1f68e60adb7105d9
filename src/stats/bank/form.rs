//! A test that is made of known items, and whose raw score is the sum of the answers' codes.

use std::ops::RangeInclusive;

use super::{CodedItem, with_item};

#[derive(Clone)]
pub struct Form<'a> {
    pub items: Vec<&'a CodedItem>,
}

impl Form<'_> {
    pub fn raw_scores(&self) -> RangeInclusive<i32> {
        let total = |end: fn(&CodedItem) -> i8| self.items.iter().map(|own| i32::from(end(own))).sum();
        total(CodedItem::lowest)..=total(CodedItem::highest)
    }

    /// The test characteristic curve.
    pub fn expected_score(&self, theta: f64) -> f64 {
        self.items.iter().map(|own| own.expected_score(theta)).sum()
    }

    /// The expected score of someone who only guesses.
    pub fn chance_score(&self) -> f64 {
        self.items.iter().map(|own| f64::from(own.lowest()) + own.item.guessing * own.range() as f64).sum()
    }

    /// The variance of the raw score among people of one θ.
    pub fn error_variance(&self, theta: f64) -> f64 {
        let of_item = |own: &&CodedItem| {
            let (mean, chances) = (own.expected_score(theta), own.item.probabilities(theta));
            chances
                .iter()
                .zip(&own.codes)
                .map(|(chance, &code)| chance * (f64::from(code) - mean).powi(2))
                .sum::<f64>()
        };
        self.items.iter().map(of_item).sum()
    }

    pub fn information(&self, theta: f64) -> f64 {
        self.items.iter().map(|own| own.item.information(theta)).sum()
    }

    /// The chance of each of [`Self::raw_scores`].
    pub fn raw_score_chances(&self, theta: f64) -> Vec<f64> {
        self.items.iter().fold(vec![1.0], |totals, own| with_item(&totals, &own.point_chances(theta)))
    }
}
