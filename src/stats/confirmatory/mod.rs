//! Confirmatory factor analysis, in one group or several, with the estimators and conventions of lavaan (Rosseel, 2012).
//!
//! A [`Model`] says which items measure which factor, and a [`Structure`] which of its parameters are free in each group.
//! A [`Sample`] gives the discrepancy between a group's data and the moments that the parameters imply.

mod blocks;
mod design;
mod errors;
mod fit;
mod gram;
mod implied;
mod indices;
mod modification;
mod normal;
mod ordinal;
mod reliability;
mod scaling;
mod scores;
mod start;
mod structure;

pub use errors::Errors;
pub use fit::{Failure, Fitted, MOST_STEPS};
pub use implied::Implied;
pub use indices::{Difference, Indices};
pub use modification::Modification;
pub use normal::{Scored, Units};
pub use ordinal::Ordered;
pub use reliability::htmt;
pub use scaling::Tails;
pub use structure::{Equal, General, Model, Parameter, Structure};

use super::model::algebra::{Matrix, Vector};

/// One group's data.
pub enum Sample {
    Scored(Scored),
    Ordered(Ordered),
}

/// The discrepancy of a sample, with its slopes in the implied moments.
pub struct Discrepancy {
    value: f64,
    covariances: Matrix,
    means: Vector,
    thresholds: Vec<Vec<f64>>,
}

/// The expected information in one case.
pub struct Information {
    /// A row for each free parameter, and a column for each of those and then for each candidate.
    crossed: Matrix,
    /// Of each candidate with itself.
    own: Vec<f64>,
}

impl Sample {
    pub fn n(&self) -> usize {
        match self {
            Self::Scored(sample) => sample.n,
            Self::Ordered(sample) => sample.n,
        }
    }

    /// What its discrepancy is multiplied by to give a chi-square.
    fn size(&self) -> f64 {
        self.n() as f64 - f64::from(matches!(self, Self::Ordered(_)))
    }

    /// The covariances that no model constrains. Those of ordered items are polychoric correlations.
    pub fn covariances(&self) -> &Matrix {
        match self {
            Self::Scored(sample) => &sample.covariances,
            Self::Ordered(sample) => &sample.r,
        }
    }

    pub fn correlations(&self) -> Matrix {
        correlations(self.covariances())
    }

    /// `None` if the implied moments are impossible.
    fn discrepancy(&self, implied: &Implied) -> Option<Discrepancy> {
        match self {
            Self::Scored(sample) => sample.discrepancy(implied),
            Self::Ordered(sample) => sample.discrepancy(implied),
        }
    }

    /// With missing answers, it is that of complete rows unless it must be `exact`.
    fn information(
        &self,
        implied: &Implied,
        free: &[Parameter],
        candidates: &[Parameter],
        exact: bool,
    ) -> Information {
        match self {
            Self::Scored(sample) => sample.information(implied, free, candidates, exact),
            Self::Ordered(sample) => sample.information(implied, free, candidates),
        }
    }
}

pub fn correlations(covariances: &Matrix) -> Matrix {
    covariances.map_with_location(|i, j, own| own / (covariances[(i, i)] * covariances[(j, j)]).sqrt())
}
