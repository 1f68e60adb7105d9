//! How precise a fit's weights are, where predictors overlap or errors differ in size.

use super::{Design, Fit};
use crate::stats::distribution::{ChiSquare, Distribution};
use crate::stats::moments::Comoments;

/// Each half needs this many cases for its SD to mean anything.
const FEWEST: usize = 8;

/// The SDs of the errors where the fitted value is below its mean and above it.
pub struct Spreads {
    pub below: f64,
    pub above: f64,
    /// Of the Breusch-Pagan test on the fitted values, in Koenker's (1981) form.
    pub p: f64,
}

impl Fit {
    /// The variance inflation factor of a term.
    pub fn vif(&self, term: usize) -> f64 {
        (self.rotated(&self.picking(term)).0 * self.squares(term)).max(1.0)
    }
}

impl Design {
    pub fn spreads(&self, fit: &Fit) -> Option<Spreads> {
        let (mut squares, mean) = (self.residuals(fit), fit.means[self.terms.len()]);
        let fitted = Vec::from_iter(self.y.iter().zip(&squares).map(|(y, residual)| y - residual));
        squares.iter_mut().for_each(|residual| *residual *= *residual);
        let mut halves = [(0, 0.0); 2];
        for (fitted, square) in fitted.iter().zip(&squares) {
            let (count, sum) = &mut halves[usize::from(*fitted > mean)];
            (*count, *sum) = (*count + 1, *sum + square);
        }
        let [below, above] =
            halves.map(|(count, sum)| (count >= FEWEST).then(|| (sum / count as f64).sqrt()));
        let p = ChiSquare { df: 1.0 }.upper(fit.n as f64 * Comoments::of(&fitted, &squares).r().powi(2));
        Some(Spreads { below: below?, above: above?, p }).filter(|_| !p.is_nan())
    }
}
