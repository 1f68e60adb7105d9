//! The one case that decides a fit.

use std::ops::Range;

use super::{BLOCK, Design, Fit};
use crate::stats::distribution::{Distribution, FisherF};
use crate::stats::one_way::FTest;
use crate::stats::scatter::{CLEAR_OUTLIER, FEWEST_TO_INSPECT, MATERIAL_CHANGE};
use crate::stats::sum::reduce;

impl Design {
    /// The case that lies far from the rest and changes the fit materially, with the fit to the rest if there
    /// is one.
    pub fn influence(&self, fit: &Fit) -> Option<(usize, Option<Fit>)> {
        let FTest { residual: squares, df1, df2, .. } = fit.test();
        if df2 < (FEWEST_TO_INSPECT - 2) as f64 {
            return None;
        }
        let further =
            |a: Standing, b: Standing| if b.leverage.max(b.share) > a.leverage.max(a.share) { b } else { a };
        let block = |rows: Range<usize>| {
            let (leverages, residuals) = fit.leverages(self.block(rows.clone(), &fit.means));
            let standing = |((case, leverage), residual): ((usize, f64), f64)| {
                let share = residual * residual / ((1.0 - leverage) * squares);
                Standing { case, leverage, share: if share.is_finite() { share.min(1.0) } else { 0.0 } }
            };
            rows.zip(leverages).zip(residuals).map(standing).fold(Standing::default(), further)
        };
        let Standing { case, leverage, share } = reduce(0..fit.n, BLOCK, &block, &further);
        let (n, room) = (fit.n as f64, (1.0 - leverage).max(0.0));
        let off_the_line = FisherF { df1: 1.0, df2: df2 - 1.0 }.upper(share * (df2 - 1.0) / (1.0 - share));
        let far_along = FisherF { df1, df2 }.upper((leverage - 1.0 / n) / df1 / (room / df2));
        if leverage.max(share) < MATERIAL_CHANGE / 2.0
            || off_the_line.min(far_along) * n > CLEAR_OUTLIER / 2.0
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
}

/// How far one case lies from the rest.
#[derive(Clone, Copy, Default)]
struct Standing {
    case: usize,
    leverage: f64,
    /// The share of the residual sum of squares that would go with it.
    share: f64,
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
