//! One equation within another.

use super::{Design, Fit};
use crate::stats::model::Term;

impl Design {
    /// This design followed by what a `fuller` one adds to it, with its fit. `None` unless each of these terms is a
    /// weighted sum of the fuller one's, as a total is of its parts.
    pub fn extended_to(&self, fuller: &Self) -> Option<(Self, Fit)> {
        let is_same = |a: &Term, b: &Term| (0..self.y.len()).all(|case| a.value(case) == b.value(case));
        let others = fuller.terms.iter().filter(|term| !self.terms.iter().any(|own| is_same(own, term)));
        let mut both = self.clone();
        both.terms.extend(others.cloned());
        loop {
            match both.fit() {
                Ok(fit) => return (both.terms.len() == fuller.terms.len()).then_some((both, fit)),
                Err(redundant) => both.terms.remove(redundant.term),
            };
        }
    }
}

impl Fit {
    /// For normal errors, whose variance is estimated on n.
    pub fn log_likelihood(&self) -> f64 {
        let n = self.n as f64;
        -n / 2.0 * (libm::log(std::f64::consts::TAU * self.test().residual / n) + 1.0)
    }
}
