//! What makes a fit's figures of precision false. The printout, the fields and the pictures all go by this.

use super::Model;
use super::calibration::Calibration;
use crate::library::cautions::VERY_FEW_CASES;
use crate::library::prelude::*;
use crate::stats::item_structure::Structure;

/// With fewer people, or a smaller sum of squares, two items can agree throughout by chance.
pub const TELLING_CASES: usize = 20;
const TELLING_SQUARES: f64 = 4.0;

impl Calibration {
    pub fn is_settled(&self) -> bool {
        self.fit.is_converged && self.runaways().is_empty() && self.are_means_finite()
    }

    /// Refuses where any figure of precision would be false.
    pub fn if_sound(&self) -> Result<&Self, Fault> {
        let Some(cause) = self.flaw() else { return Ok(self) };
        Err(Fault::undefined(format!("{cause}, so the model can't say how well the test measures."))
            .help("Print the whole result to see what to do about it."))
    }

    /// Refuses where the curves themselves aren't to be had.
    pub fn if_settled(&self) -> Result<&Self, Fault> {
        let fault = || {
            Fault::undefined(
                "The search for this model found no finite estimates, so its fit can't be checked.",
            )
            .help("Print the whole result to see what to do about it.")
        };
        self.is_settled().then_some(self).ok_or_else(fault)
    }

    fn flaw(&self) -> Option<Prose> {
        let name = |place| self.answers.named(&[place]);
        if let Some(&(first, copy)) = self.copied_pairs().first() {
            return Some(text!("Item {} is a copy of {}", name(copy), name(first)));
        }
        if let Some(total) = self.answers.total() {
            return Some(text!("Item {} is the total of the others", name(total)));
        }
        let (steep, contrary) = (self.runaways(), self.contrary());
        Some(match (steep.len(), contrary.len()) {
            (1.., _) if self.has_common_slope() => "The variance of the trait grows without limit".into(),
            (1.., _) => text!("The slope of {} grows without limit", self.answers.named(&steep)),
            _ if !self.are_means_finite() => "The mean of a group has no finite estimate".into(),
            _ if !self.fit.is_converged => "The search for this model didn't settle".into(),
            (_, n @ 1..) => text!(
                "{} {} {} against the others",
                agree(n, "Item", "Items"),
                self.answers.named(&contrary),
                agree(n, "runs", "run")
            ),
            _ if self.shows_a_trait() => return None,
            _ => "These items show no common trait".into(),
        })
    }

    /// Whether the model fits clearly better than unrelated items would. Among those, free slopes gain about 2 for
    /// each item by chance, since they seek out the largest eigenvalue.
    pub fn shows_a_trait(&self) -> bool {
        let gain =
            2.0 * self.efficiency() * (self.fit.log_likelihood - self.answers.log_likelihood_if_unrelated());
        let by_chance = if self.model.is_rasch() { 1.0 } else { 2.0 * self.items.len() as f64 };
        // Fixed items and shared steps can cost more likelihood than a trait gains, and so can a lower asymptote.
        let is_held = self.answers.anchors.is_some()
            || matches!(self.model, Model::RatingScale | Model::ThreeParameter);
        gain > by_chance + 2.5 * by_chance.sqrt() || is_held && self.are_related()
    }

    /// Whether the correlations are clearly beyond chance, whatever their signs.
    fn are_related(&self) -> bool {
        let pairs = self.matrix().distinct_pairs().map(|(i, j)| self.matrix().pair(i, j));
        let terms: Vec<f64> =
            pairs.map(|pair| pair.x.n as f64 * pair.r().powi(2)).filter(|term| term.is_finite()).collect();
        let degrees = terms.len() as f64;
        self.efficiency() * terms.iter().sum::<f64>() > degrees + 4.0 * (2.0 * degrees).sqrt()
    }

    /// How the items hang together, if enough people answered each pair.
    pub fn structure(&self) -> Option<Structure> {
        let structure = Structure::of(self.matrix());
        let worth = (structure.fewest_cases() as f64 * self.efficiency()) as usize;
        Some(structure.worth(worth)).filter(|structure| structure.fewest_cases() >= VERY_FEW_CASES)
    }

    /// The items that run against the rest in a Rasch model, which has no slopes to show that or allow for it.
    pub fn contrary(&self) -> Vec<usize> {
        let can_tell = self.model.is_rasch() && (self.shows_a_trait() || self.are_related());
        let Some(structure) = can_tell.then(|| self.structure()).flatten() else { return vec![] };
        let found = structure.split().map_or_else(|| structure.reversed(), |split| split.reversed);
        found.into_iter().map(|item| item.place).collect()
    }

    /// Pairs of items with the same answers, or exactly opposite ones.
    pub fn copied_pairs(&self) -> Vec<(usize, usize)> {
        let is_copy = |&(i, j): &(usize, usize)| {
            let pair = self.matrix().pair(i, j);
            pair.x.n >= TELLING_CASES && pair.x.squares >= TELLING_SQUARES && pair.r().abs() > 1.0 - 1e-9
        };
        self.matrix().distinct_pairs().filter(is_copy).collect()
    }
}
