//! The traps that limits of agreement look for among their differences.

use super::agreement::mean_shift;
use super::limits::LimitsOfAgreement;
use crate::library::cautions::scatter::{how_to_leave_out, influential};
use crate::library::cautions::{is_skewed, very_few_cases};
use crate::library::prelude::*;
use crate::stats::agreement::limits::Limits;
use crate::stats::correlation::p_value;
use crate::stats::moments::Shape;
use crate::stats::scatter::lone_extreme;
use crate::stats::slices::without;

/// How closely the differences, or their sizes, must follow the scores, and how seldom chance may give that.
const MATERIAL_TREND: f64 = 0.2;
const CLEAR_TREND: f64 = 0.005;
/// One case matters if the limits are this much narrower without it.
const MATERIAL_NARROWING: f64 = 0.9;

/// The correlation of `values` with the cases' means, if it is both clear and material.
fn trend(both: &Comoments) -> Option<f64> {
    let r = both.r();
    (r.abs() >= MATERIAL_TREND && p_value(r, both.x.n as f64 - 2.0) < CLEAR_TREND).then_some(r)
}

impl LimitsOfAgreement {
    pub fn cautions(&self, page: &mut Page) {
        let digits = page.digits;
        if let Some(few) = self.few_cases() {
            return page.caution([few]);
        }
        match self.stray_case(digits) {
            // One far case makes the differences look skewed or uneven, so only a skew among the rest counts.
            Some((caution, rest)) => page.caution([caution].into_iter().chain(skewed(&rest, digits))),
            None => page.caution(self.uneven(digits).or_else(|| skewed(&self.differences, digits))),
        }
    }

    pub fn few_cases(&self) -> Option<Caution> {
        very_few_cases(
            self.a.len(),
            "the limits can be far from the population's. Measure more cases before you rely on them.",
        )
    }

    /// With the other cases' differences.
    fn stray_case(&self, digits: Digits) -> Option<(Caution, Vec<f64>)> {
        let case = lone_extreme(&self.differences)?;
        let others = without(&self.differences, case);
        let rest = Limits::of(&Moments::of(&others), self.share);
        let [lower, upper] = [-1.0, 1.0].map(|side| digits.scaled(rest.sd).show(rest.at(side)));
        (rest.sd <= MATERIAL_NARROWING * self.limits.sd).then(|| {
            let caution = influential(text!(
                "One case changes this result: without row {}, where the difference is {}, the limits are {lower} to {upper}. {}",
                self.a.cases.row_number(case),
                digits.given(self.differences[case]),
                how_to_leave_out(case, [&self.a, &self.b])
));
(caution, others)
})
    }

    /// Differences whose mean or whose spread changes with the size of the scores.
    fn uneven(&self, digits: Digits) -> Option<Caution> {
        let means = self.means();
        let line = Comoments::of(&means, &self.differences);
        let residual =
            |(mean, own): (&f64, &f64)| (own - line.y.mean - line.slope() * (mean - line.x.mean)).abs();
        let sizes: Vec<f64> = means.iter().zip(self.differences.iter()).map(residual).collect();
        // Of the two trends, the stronger is named.
        if let Some(r) = trend(&Comoments::of(&means, &sizes)).filter(|r| r.abs() > line.r().abs()) {
            let [wide, narrow] = if r > 0.0 { ["high", "low"] } else { ["low", "high"] };
            let next = match r > 0.0 && self.a.iter().chain(self.b.iter()).all(|&score| score > 0.0) {
                true => text!(
                    "Limits for the logarithms of the scores may fit better⟦: put `log(...)` around both. `exp` turns those limits into ratios⟧."
                ),
                false => text!("Give separate limits for low and high scores⟦, with `where`⟧."),
            };
            let text = text!(
                "The differences vary more at {wide} scores than at {narrow} ones, so the limits are too narrow for \
                 {wide} scores and too wide for {narrow} ones. {next}"
            );
            return Some(Caution { code: "unequal_variance", text });
        }
        let r = trend(&line)?;
        Some(mean_shift(text!(
            "The difference {} as the scores rise (r = {} with the mean of the two), so one bias and one pair of \
             limits don't fit the whole range. Check that both are in the same units⟦, and look at the result with `plot`⟧.",
            if r > 0.0 { "rises" } else { "falls" },
            digits.coefficient(r)
        )))
    }
}

fn skewed(differences: &[f64], digits: Digits) -> Option<Caution> {
    let shape = Shape::of(differences);
    is_skewed(differences, &shape).then(|| Caution {
            code: "skewed",
            text: text!(
                "The differences are skewed (skew = {}), but the limits assume a normal shape, so one may be too far out \
                 and the other not far enough. With many cases, report percentiles of the differences instead.",
                digits.measure(shape.skew)
),
})
}
