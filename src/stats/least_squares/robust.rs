//! What each case does to the weights: Cook's distances, and standard errors that let the errors differ in size.

use std::ops::Range;

use super::{BLOCK, Design, Fit, Matrix};
use crate::stats::logistic::chance;
use crate::stats::model::{Estimates, algebra};
use crate::stats::one_way::FTest;
use crate::stats::sum::pairwise_dot;
use crate::stats::sum::reduce;

/// From this leverage on, a case is fitted exactly whatever its outcome.
const FULL_LEVERAGE: f64 = 1.0 - 1e-10;
/// A robust variance below this share of the usual one is only rounding.
const NO_ERROR: f64 = 1e-14;

/// How the value of an equation becomes a prediction.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Identity,
    /// The value is the log of the odds.
    Logit,
}

impl Link {
    pub fn predicted(self, value: f64) -> f64 {
        if self == Self::Logit { chance(value) } else { value }
    }
}

/// The sampling errors of HC3 (MacKinnon and White, 1985).
pub struct Robust {
    /// Of the weights of the columns of Q, which keep their digits however much the terms overlap.
    rotated: Estimates<usize>,
}

/// Why there are no robust errors.
pub enum Unsupported {
    /// A weight rests on this case alone.
    LoneCase(usize),
    /// A weight rests on cases that are all fitted exactly.
    NoErrors,
}

impl Robust {
    pub(super) fn se(&self, rotated: &[f64]) -> f64 {
        // Rounding can leave a variance of 0 just below it.
        self.rotated.derived_se(&Vec::from_iter(rotated.iter().copied().enumerate())).max(0.0)
    }

    /// Wald's chi-square for the test that the slopes of `terms` are all 0.
    pub fn wald(&self, fit: &Fit, terms: Range<usize>) -> f64 {
        let columns = terms.clone().flat_map(|term| fit.rotated(&fit.picking(term)).1).collect();
        let derivatives = algebra::Matrix::from_vec(fit.weights.len(), terms.len(), columns);
        self.rotated.wald(&fit.slopes()[terms].to_vec().into(), &derivatives)
    }

    /// That test as an F ratio, on the fit's own degrees of freedom.
    pub fn test_of(&self, fit: &Fit, terms: Range<usize>) -> FTest {
        let (usual, df1) = (fit.test(), terms.len() as f64);
        FTest { explained: self.wald(fit, terms) * usual.residual / usual.df2, df1, ..usual }
    }
}

/// A block of cases as they would be seen by a fit to all the others.
struct LeftOut {
    /// The columns of Q, each case times its residual from that fit.
    pulls: Matrix,
    /// The first case without which there is no such fit.
    lone: Option<usize>,
}

impl Design {
    fn left_out(&self, fit: &Fit, link: Link, rows: Range<usize>) -> LeftOut {
        let (mut pulls, mut lone) = (self.block(rows.clone(), &fit.means), None);
        let leverages = fit.rotate(&mut pulls);
        let mut residuals = pulls.pop().unwrap_or_default();
        for ((case, mut leverage), residual) in rows.zip(leverages).zip(&mut residuals) {
            if link == Link::Logit {
                let fitted = chance(self.y[case] - *residual);
                (leverage, *residual) = (leverage * fitted * (1.0 - fitted), self.y[case] - fitted);
            }
            *residual /= 1.0 - leverage;
            if leverage >= FULL_LEVERAGE {
                (lone, *residual) = (lone.or(Some(case)), f64::NAN);
            }
        }
        for column in &mut pulls {
            column.iter_mut().zip(&residuals).for_each(|(value, residual)| *value *= residual);
        }
        LeftOut { pulls, lone }
    }

    pub fn robust(&self, fit: &Fit, link: Link) -> Result<Robust, Unsupported> {
        let width = fit.weights.len();
        let block = |rows: Range<usize>| {
            let LeftOut { pulls, lone } = self.left_out(fit, link, rows);
            let lower = |i: usize, j: usize| if i < j { 0.0 } else { pairwise_dot(&pulls[i], &pulls[j]) };
            lone.map_or_else(|| Ok(algebra::Matrix::from_fn(width, width, lower)), Err)
        };
        let mut covariances =
            reduce(0..fit.n, BLOCK, &block, &|a, b| Ok(a? + b?)).map_err(Unsupported::LoneCase)?;
        covariances.fill_upper_triangle_with_lower_triangle();
        let least = NO_ERROR * fit.see() * fit.see();
        let robust = Robust { rotated: Estimates::with_covariances((0..width).collect(), covariances) };
        let has_error = |term: usize| {
            let (leverage, rotated) = fit.rotated(&fit.picking(term));
            robust.se(&rotated).powi(2) > least * leverage
        };
        let is_sound =
            least > 0.0 && (0..width - 1).all(has_error) && !robust.wald(fit, 0..width - 1).is_nan();
        if is_sound { Ok(robust) } else { Err(Unsupported::NoErrors) }
    }

    /// Cook's (1977) distance for each case. It is NaN for one on which a weight rests alone.
    pub fn cooks(&self, fit: &Fit, link: Link) -> Vec<f64> {
        let scale = fit.weights.len() as f64 * fit.see() * fit.see();
        let block = |start: usize| {
            let LeftOut { pulls, .. } = self.left_out(fit, link, start..fit.n.min(start + BLOCK));
            (0..pulls[0].len())
                .map(move |row| pulls.iter().map(|pull| pull[row].powi(2)).sum::<f64>() / scale)
        };
        (0..fit.n).step_by(BLOCK).flat_map(block).collect()
    }
}
