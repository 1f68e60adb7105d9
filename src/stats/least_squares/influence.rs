//! The one or two cases that decide a fit.

use std::ops::Range;

use super::{BLOCK, Design, Fit, Term};
use crate::stats::distribution::{Distribution, FisherF};
use crate::stats::one_way::FTest;
use crate::stats::scatter::{CLEAR_OUTLIER, FEWEST_TO_INSPECT, MATERIAL_CHANGE};
use crate::stats::sum::reduce;

/// Two cases matter if they move a slope by this many standard errors, and by this share of its size.
const MATERIAL_SHIFT: f64 = 2.0;
const MATERIAL_SHARE: f64 = 1.0 / 3.0;

impl Design {
    /// The case that lies far from the rest and changes the fit materially, with the fit to the rest if there
    /// is one.
    pub fn influence(&self, fit: &Fit) -> Option<(usize, Option<Fit>)> {
        let FTest { df1, df2, .. } = fit.test();
        let Standing { case, leverage, share } = self.foremost(fit, |it| it.leverage.max(it.share))?;
        let (n, room) = (fit.n as f64, (1.0 - leverage).max(0.0));
        let off_the_line = FisherF { df1: 1.0, df2: df2 - 1.0 }.upper(share * (df2 - 1.0) / (1.0 - share));
        if leverage.max(share) < MATERIAL_CHANGE / 2.0
            || off_the_line.min(self.far_along(fit, case, leverage)) * n > CLEAR_OUTLIER / 2.0
        {
            return None;
        }
        let rest = self.without(case).fit().ok().filter(|rest| rest.r2().is_finite());
        let cooks_distance = share * df2 * leverage / ((df1 + 1.0) * room);
        let changes = |rest: &Fit| {
            cooks_distance >= 1.0 || (rest.r2().sqrt() - fit.r2().sqrt()).abs() >= MATERIAL_CHANGE
        };
        rest.as_ref().is_none_or(changes).then_some((case, rest))
    }

    fn has_products(&self) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Product(_)))
    }

    /// How often normal predictors would give a case this much leverage. The products of such predictors have long
    /// tails, so they are left out.
    fn far_along(&self, fit: &Fit, case: usize, leverage: f64) -> f64 {
        if self.has_products() {
            let mut plain = self.clone();
            plain.terms.retain(|term| !matches!(term, Term::Product(_)));
            let own = |fit: Fit| {
                plain.far_along(&fit, case, fit.leverages(plain.block(case..case + 1, &fit.means)).0[0])
            };
            return plain.fit().map_or(f64::NAN, own);
        }
        let FTest { df1, df2, .. } = fit.test();
        FisherF { df1, df2 }.upper((leverage - 1.0 / fit.n as f64) / df1 / ((1.0 - leverage).max(0.0) / df2))
    }

    /// Two cases that together move a slope far, though neither need stand out alone, with the fit to the rest and the
    /// term whose slope they move most. The second is the one with the largest Cook's distance once the first is gone.
    pub fn influential_pair(&self, fit: &Fit) -> Option<([usize; 2], Fit, usize)> {
        let first = self.foremost(fit, Standing::pull)?;
        // No slope moves by more standard errors than this, so large clean samples need no further fit.
        if (first.pull() * fit.test().df2).sqrt() < MATERIAL_SHIFT / 5.0 {
            return None;
        }
        let others = self.without(first.case);
        let second = others.foremost(&others.fit().ok()?, Standing::pull)?.case;
        let rest = others.without(second).fit().ok()?;
        let shift = |term: usize| (fit.slopes()[term] - rest.slopes()[term]).abs();
        // The slope of a product always rests on the few cases that are far out in both of its factors.
        let errors = if self.has_products() { 2.0 * MATERIAL_SHIFT } else { MATERIAL_SHIFT };
        let is_material = |&term: &usize| {
            let (slope, se) = fit.slope(term);
            shift(term) >= (errors * se).max(MATERIAL_SHARE * slope.abs())
        };
        let in_errors = |term: usize| shift(term) / fit.slope(term).1;
        let term = (0..self.terms.len())
            .filter(is_material)
            .max_by(|&a, &b| in_errors(a).total_cmp(&in_errors(b)))?;
        let mut cases = [first.case, second + usize::from(second >= first.case)];
        cases.sort_unstable();
        Some((cases, rest, term))
    }

    /// The case for which `key` is largest, if there are enough cases to judge by.
    fn foremost(&self, fit: &Fit, key: fn(&Standing) -> f64) -> Option<Standing> {
        let FTest { residual: squares, df2, .. } = fit.test();
        let further = |a: Standing, b: Standing| if key(&b) > key(&a) { b } else { a };
        let block = |rows: Range<usize>| {
            let (leverages, residuals) = fit.leverages(self.block(rows.clone(), &fit.means));
            let standing = |((case, leverage), residual): ((usize, f64), f64)| {
                let share = residual * residual / ((1.0 - leverage) * squares);
                Standing { case, leverage, share: if share.is_finite() { share.min(1.0) } else { 0.0 } }
            };
            rows.zip(leverages).zip(residuals).map(standing).fold(Standing::default(), further)
        };
        (df2 >= (FEWEST_TO_INSPECT - 2) as f64).then(|| reduce(0..fit.n, BLOCK, &block, &further))
    }
}

/// How far one case lies from the rest.
#[derive(Clone, Copy, Default)]
struct Standing {
    case: usize,
    leverage: f64,
    /// The share of the residual sum of squares that would go with it.
    share: f64,
}

impl Standing {
    /// It is proportional to Cook's distance. A case that a term fits by itself has none.
    fn pull(&self) -> f64 {
        if self.leverage < 1.0 - 1e-9 { self.share * self.leverage / (1.0 - self.leverage) } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::stats::least_squares::tests::simulated;

    #[test]
    fn only_a_planted_case_is_influential() {
        for (n, p) in [(30, 1), (30, 3), (300, 3)] {
            let found = |seed: u64, stray: f64| {
                let mut design = simulated(seed, n, p);
                Arc::make_mut(&mut design.y)[0] += stray;
                design.influence(&design.fit().unwrap()).is_some()
            };
            let [clean, planted] = [0.0, 3.0 * (n as f64).sqrt()]
                .map(|stray| (0..200).filter(|&seed| found(seed, stray)).count());
            assert!(clean <= 4 && planted >= 180, "{clean} and {planted} of 200 at n = {n}");
        }
    }
}
