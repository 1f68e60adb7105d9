//! Which items deserve a look. Each finding needs both clear evidence and a size that matters.

use super::calibration::{Calibration, Estimates};
use crate::library::prelude::*;
use crate::library::testing::origin::is_clearly_negative;
use crate::stats::irt::Curves;
use crate::stats::item_structure::Split;

/// Baker (2001) calls a slope below this low.
pub const LOW_SLOPE: f64 = 0.65;
/// Standard errors by which a slope must pass a limit.
const CLEAR: f64 = 2.0;
pub const MATERIAL_RMSD: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    Reversed,
    Weak,
    /// Than the one slope of the Rasch model.
    Flatter,
    Steeper,
    Misfit,
    /// From the parameters that a bank gives it.
    Drifted,
}

impl Concern {
    pub const ALL: [Self; 6] =
        [Self::Reversed, Self::Drifted, Self::Weak, Self::Flatter, Self::Misfit, Self::Steeper];

    pub fn word(self) -> &'static str {
        ["reversed", "weak", "too flat", "too steep", "misfits", "drifted"][self as usize]
    }

    /// To follow the names of `n` items.
    pub fn reason(self, n: usize) -> String {
        let (one, many, rest) = match self {
            Self::Reversed => ("runs", "run", "against the other items"),
            Self::Weak => ("says", "say", "little about the trait (a slope clearly below 0.65; Baker, 2001)"),
            Self::Flatter => ("tells", "tell", "people apart less sharply than the model assumes"),
            Self::Steeper => ("tells", "tell", "people apart more sharply than the model assumes"),
            Self::Misfit => ("doesn't", "don't", "follow the shape of the model's curve (see `rmsd`)"),
            Self::Drifted => ("doesn't", "don't", "behave here as the bank says (see `rmsd`)"),
        };
        format!("which {} {rest}", agree(n, one, many))
    }
}

pub struct Review {
    /// The two groups that the items fall into, if they do.
    pub split: Option<Split>,
    /// With the place of the item's column.
    concerns: Vec<(usize, Concern)>,
}

impl Review {
    pub fn of(fitted: &Calibration) -> Self {
        let (split, contrary) = (fitted.structure().and_then(|found| found.split()), fitted.contrary());
        let can_judge = contrary.is_empty() && fitted.is_settled() && fitted.shows_a_trait();
        // Among two traits, an item has a direction only within its own group.
        let can_be_reversed = |place: usize| {
            split.as_ref().is_none_or(|split| split.reversed.iter().any(|item| item.place == place))
        };
        let is_negative =
            |item: &Estimates| !item.a_se.is_nan() && is_clearly_negative(item.a, item.a_se, fitted.sd);
        let concern = |item: &Estimates| match () {
            _ if contrary.contains(&item.place) => Some(Concern::Reversed),
            _ if !can_judge => None,
            _ if is_negative(item) && can_be_reversed(item.place) => Some(Concern::Reversed),
            _ if is_negative(item) && item.a * fitted.sd <= -LOW_SLOPE => None,
            _ if (item.a + CLEAR * item.a_se) * fitted.slope_unit(item.place) < LOW_SLOPE => {
                Some(Concern::Weak)
            }
            _ if !fitted.misfits(item) => None,
            _ if fitted.answers.anchor(item.place).is_some() => Some(Concern::Drifted),
            _ if fitted.model.is_rasch() && item.fit.infit >= 1.05 => Some(Concern::Flatter),
            _ if fitted.model.is_rasch() && item.fit.infit <= 0.95 => Some(Concern::Steeper),
            _ => Some(Concern::Misfit),
        };
        let concerns =
            fitted.estimates().iter().filter_map(|item| Some((item.place, concern(item)?))).collect();
        Self { split, concerns }
    }

    pub fn at(&self, place: usize) -> Option<Concern> {
        self.concerns.iter().find(|found| found.0 == place).map(|found| found.1)
    }

    pub fn with(&self, concern: Concern) -> Vec<usize> {
        self.concerns.iter().filter(|found| found.1 == concern).map(|found| found.0).collect()
    }
}

impl Calibration {
    /// What makes a slope comparable with that of a right-or-wrong item on a standard trait. A partial credit item gains
    /// from each of its steps, so its slope is lower for the same link with the trait.
    fn slope_unit(&self, place: usize) -> f64 {
        let has_partial_credit = self.model_at(place).curves() == Curves::PartialCredit;
        self.sd * if has_partial_credit { (self.answers.used[place].len() - 1) as f64 } else { 1.0 }
    }

    /// By chance, n × RMSD² is about a multiple of χ², with a degree for each posterior's width along the trait.
    fn misfits(&self, item: &Estimates) -> bool {
        // A fixed item can't absorb any of its sampling error in its own parameters.
        let unfitted = if self.answers.anchor(item.place).is_some() { 3.0 } else { 0.0 };
        let degrees = unfitted + 1.4 * (1.0 + self.sd * self.sd * self.information(self.mean)).sqrt();
        let by_chance = 0.15 * (degrees + 4.0 * (2.0 * degrees).sqrt());
        item.fit.rmsd >= MATERIAL_RMSD
            && self.efficiency() * self.answers.n_of(item.place) as f64 * item.fit.rmsd.powi(2) > by_chance
    }
}
