//! What follows from items whose parameters are known: people's scores, raw scores, and the link between two scales.

mod answers;
mod terms;
mod totals;

pub use answers::Answers;
pub use terms::person_fit;
pub use totals::{total_chances, with_item};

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
}
