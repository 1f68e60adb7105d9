//! What a scatterplot would show and r hides: a curve, one case that decides r, a pile at the end of a scale.
//!
//! Each finding needs both clear evidence and a material size, so that neither small nor huge samples raise
//! false alarms.

use super::correlation::unexplained;
use super::distribution::{Distribution, FisherF};
use super::moments::{Comoments, Divisor, Moments};
use super::order::{extremes, tally};
use super::slices::{is_two_valued, without};
use super::sum::sum_pairs_by;

/// The share of the variance that a curve must add to the line's, and the p-value that it must reach.
const MATERIAL_GAIN: f64 = 0.04;
const CLEAR_CURVE: f64 = 0.004;
/// The p-value that it must keep without the case that helps it most.
const STEADY_CURVE: f64 = 0.2;
/// The change in a correlation that matters.
pub const MATERIAL_CHANGE: f64 = 0.1;
/// The chance that the most outlying case of a normal sample is called an outlier.
pub const CLEAR_OUTLIER: f64 = 0.01;
/// A case that holds less than this share of both sums of squares can't change r materially.
const HARMLESS_SHARE: f64 = 0.04;
/// Below this many cases, any one of them decides r.
pub const FEWEST_TO_INSPECT: usize = 6;
const MATERIAL_PILE: f64 = 0.2;
/// A value stands alone if it lies beyond the others by this share of their range.
const MATERIAL_GAP: f64 = 0.5;

/// Which variable a curve may predict.
#[derive(Clone, Copy, PartialEq)]
pub enum Predicted {
    Either,
    Y,
}

/// The findings in one scatterplot.
#[derive(Clone, Debug, Default)]
pub struct Scatter {
    pub influence: Option<Influence>,
    pub curve: Option<Curve>,
    /// Whether the curve predicts x from y.
    pub curve_is_turned: bool,
}

impl Scatter {
    pub fn of(x: &[f64], y: &[f64], both: &Comoments) -> Self {
        Self::predicting(Predicted::Either, x, y, both)
    }

    pub fn predicting(target: Predicted, x: &[f64], y: &[f64], both: &Comoments) -> Self {
        if x.len() < FEWEST_TO_INSPECT {
            return Self::default();
        }
        let powers = Powers::both_ways(x, y, both);
        // No z² exceeds the cube root of the sum of sixth powers, which spares large samples the search.
        let n = x.len() as f64;
        let may_matter = powers.iter().any(|powers| libm::cbrt(powers.z[3] * n) > HARMLESS_SHARE * (n - 1.0));
        let influence = may_matter.then(|| Influence::find(x, y, both)).flatten();
        // A curve can bend to reach one stray case, so it must hold without it.
        if let Some(Influence { case, rest, .. }) = &influence {
            let (x, y) = (without(x, *case), without(y, *case));
            return Self { influence, ..Self::bent(target, &x, &y, Powers::both_ways(&x, &y, rest)) };
        }
        let found = Self::bent(target, x, y, powers);
        if found.curve.is_none() {
            return found;
        }
        let (predictor, predicted) = if found.curve_is_turned { (y, x) } else { (x, y) };
        let Some(case) = sole_support(predictor, predicted, 0.0) else { return found };
        // A stray case that fakes a curve is worth naming for a smaller change in r.
        let matters = |stray: &Influence| stray.change(both) >= MATERIAL_CHANGE / 2.0;
        Self { influence: Influence::at(case, x, y, both).filter(matters), ..Self::default() }
    }

    fn bent(target: Predicted, x: &[f64], y: &[f64], [forward, turned]: [Powers; 2]) -> Self {
        let clear = |powers: Powers, predicted: &[f64]| {
            Some(powers.curve()).filter(|curve| curve.is_clear(1.0) && !is_two_valued(predicted))
        };
        // A straight relation with a skewed x bends a little when it is turned round, so that way takes more.
        let turned =
            clear(turned, x).filter(|curve| target == Predicted::Either && curve.gain > curve.line / 3.0);
        match (clear(forward, y), turned) {
            (forward, Some(turned)) if forward.is_none_or(|forward| forward.gain < turned.gain) => {
                Self { influence: None, curve: Some(turned), curve_is_turned: true }
            }
            (curve, _) => Self { influence: None, curve, curve_is_turned: false },
        }
    }
}

/// The case without which the curve of y on x is gone. Only one at an end of x has the leverage for that.
/// If y holds the residuals of a fit, `r2` is the share that the fit took out.
pub fn sole_support(x: &[f64], y: &[f64], r2: f64) -> Option<usize> {
    let ((low, high), both) = (extremes(x)?, Comoments::of(x, y));
    let miss = |case: usize| (y[case] - both.y.mean - both.slope() * (x[case] - both.x.mean)).abs();
    let furthest_at =
        |end: f64| (0..x.len()).filter(|&case| x[case] == end).max_by(|&a, &b| miss(a).total_cmp(&miss(b)));
    [low, high].into_iter().filter_map(furthest_at).find(|&case| {
        let (x, y) = (without(x, case), without(y, case));
        let curve = Curve::in_residuals(&x, &y, r2);
        !(curve.gain >= MATERIAL_GAIN && curve.p < STEADY_CURVE)
    })
}

/// The case whose value lies alone, far beyond all the others. Missing values are passed over.
pub fn lone_extreme(values: &[f64]) -> Option<usize> {
    let present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let (low, high) = extremes(&present).filter(|_| present.len() >= FEWEST_TO_INSPECT)?;
    let middle = Moments::of(&present).mean;
    let far = if middle - low > high - middle { low } else { high };
    let rest = without(&present, present.iter().position(|&value| value == far)?);
    let (low, high) = extremes(&rest)?;
    if low == high || (low - far).max(far - high) < MATERIAL_GAP * (high - low) {
        return None;
    }
    let (m, rest) = (rest.len() as f64, Moments::of(&rest));
    let f = (far - rest.mean).powi(2) / rest.variance(Divisor::NMinusOne) * m / (m + 1.0);
    let is_clear = FisherF { df1: 1.0, df2: m - 1.0 }.upper(f) * (m + 1.0) < CLEAR_OUTLIER;
    values.iter().position(|&value| value == far).filter(|_| is_clear)
}

/// A cubic, set against the straight line. Its sizes are shares of the predicted variable's variance.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    /// What the line accounts for.
    pub line: f64,
    /// What the curve adds.
    pub gain: f64,
    /// Whether a parabola has most of the gain.
    pub bends_once: bool,
    pub p: f64,
}

impl Curve {
    /// The curve that `x` leaves in the `residuals` of a fit that accounts for the share `r2`.
    pub fn in_residuals(x: &[f64], residuals: &[f64], r2: f64) -> Self {
        let curve = Powers::both_ways(x, residuals, &Comoments::of(x, residuals))[0].curve();
        Self { line: r2, gain: curve.gain * (1.0 - r2), ..curve }
    }

    /// Whether it is worth a caution, as one of so many `tries`.
    pub fn is_clear(&self, tries: f64) -> bool {
        self.gain >= MATERIAL_GAIN && self.p * tries < CLEAR_CURVE
    }
}

/// The means of powers of a standardised predictor z, alone and times the standardised outcome w.
#[derive(Clone, Copy)]
struct Powers {
    n: f64,
    /// z³ to z⁶.
    z: [f64; 4],
    /// zw, z²w and z³w.
    zw: [f64; 3],
}

impl Powers {
    /// With x as the predictor, and with y.
    fn both_ways(x: &[f64], y: &[f64], both: &Comoments) -> [Self; 2] {
        let [x_scale, y_scale] = [both.x, both.y].map(|moments| 1.0 / moments.sd(Divisor::N));
        let (n, x_mean, y_mean) = (x.len() as f64, both.x.mean, both.y.mean);
        let sums = sum_pairs_by(x, y, |x, y| {
            let (z, w) = ((x - x_mean) * x_scale, (y - y_mean) * y_scale);
            let (z2, w2) = (z * z, w * w);
            let (z3, w3) = (z2 * z, w2 * w);
            [z3, z2 * z2, z3 * z2, z3 * z3, z2 * w, z3 * w, w3, w2 * w2, w3 * w2, w3 * w3, w2 * z, w3 * z]
        })
        .map(|sum| sum / n);
        [&sums[..6], &sums[6..]].map(|m| Self { n, z: [m[0], m[1], m[2], m[3]], zw: [both.r(), m[4], m[5]] })
    }

    /// Takes from z² and z³ what the lower powers explain. With two or three values of z, nothing is left of
    /// them.
    fn curve(self) -> Curve {
        let Self { n, z: [m3, m4, m5, m6], zw: [r, z2w, z3w] } = self;
        let (square_variance, square_w) = (m4 - m3 * m3 - 1.0, z2w - m3 * r);
        let overlap = m5 - m3 * m4 - m3;
        let cube_variance = m6 - m4 * m4 - m3 * m3 - overlap * overlap / square_variance;
        let cube_w = z3w - m4 * r - overlap / square_variance * square_w;
        let (square, cube, df1) = match (square_variance > 1e-9 * m4, cube_variance > 1e-9 * m6) {
            (false, _) => (0.0, 0.0, 1.0),
            (true, false) => (square_w * square_w / square_variance, 0.0, 1.0),
            (true, true) => (square_w * square_w / square_variance, cube_w * cube_w / cube_variance, 2.0),
        };
        let (gain, df2) = ((square + cube).min(unexplained(r)), n - 2.0 - df1);
        let p = FisherF { df1, df2 }.upper(gain / df1 / ((unexplained(r) - gain) / df2));
        Curve { line: r * r, gain, bends_once: square > 3.0 * cube, p }
    }
}

/// A case that lies far from the rest, and without which r is materially different or undefined.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub case: usize,
    pub rest: Comoments,
    /// Whether it is further out in x than in y.
    pub stands_out_in_x: bool,
}

impl Influence {
    fn find(x: &[f64], y: &[f64], both: &Comoments) -> Option<Self> {
        let (n, r) = (x.len() as f64, both.r());
        let [x_scale, y_scale] = [both.x, both.y].map(|moments| (n / (n - 1.0) / moments.squares).sqrt());
        let place = |case: usize| ((x[case] - both.x.mean) * x_scale, (y[case] - both.y.mean) * y_scale);
        let change = |case: usize| {
            let (u, v) = place(case);
            let left = (1.0 - u * u) * (1.0 - v * v);
            let change = if left > 1e-12 { ((r - u * v) / left.sqrt() - r).abs() } else { f64::INFINITY };
            (change >= MATERIAL_CHANGE).then_some((case, change))
        };
        let mut candidates: Vec<(usize, f64)> = (0..x.len()).filter_map(change).collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.into_iter().find_map(|(case, _)| Self::at(case, x, y, both))
    }

    /// The case, if it lies far from the rest.
    fn at(case: usize, x: &[f64], y: &[f64], both: &Comoments) -> Option<Self> {
        let rest = Comoments::of(&without(x, case), &without(y, case));
        let [u, v] =
            [(x, both.x), (y, both.y)].map(|(values, of)| (values[case] - of.mean) / of.squares.sqrt());
        is_outlier(x[case], y[case], &rest).then_some(Self { case, rest, stands_out_in_x: u.abs() > v.abs() })
    }

    /// How far r moves without it; infinite if r is then undefined.
    pub fn change(&self, both: &Comoments) -> f64 {
        if self.rest.r().is_nan() { f64::INFINITY } else { (self.rest.r() - both.r()).abs() }
    }
}

/// Hotelling's test of one case against the `rest`, allowing for its being the most outlying of them all.
fn is_outlier(x: f64, y: f64, rest: &Comoments) -> bool {
    let (m, r) = (rest.x.n as f64, rest.r());
    let [z, w] = [(x, rest.x), (y, rest.y)].map(|(value, of)| (value - of.mean) / of.sd(Divisor::NMinusOne));
    let distance = z * z + (w - r * z) * (w - r * z) / unexplained(r);
    let f = distance * m * (m - 2.0) / (2.0 * (m * m - 1.0));
    !f.is_finite() || FisherF { df1: 2.0, df2: m - 2.0 }.upper(f) * (m + 1.0) < CLEAR_OUTLIER
}

/// Many cases on the lowest or the highest score, far more than on the scores next to it.
#[derive(Clone, Copy, Debug)]
pub struct Pile {
    pub value: f64,
    pub count: usize,
    pub at_ceiling: bool,
}

impl Pile {
    pub fn find(values: &[f64]) -> Option<Self> {
        // A pile shows in a thin sample too, which spares most large columns the tally.
        let sample: Vec<f64> = values.iter().step_by((values.len() / 4096) | 1).copied().collect();
        let (low, high) = extremes(&sample)?;
        let share =
            |end: f64| sample.iter().filter(|&&value| value == end).count() as f64 / sample.len() as f64;
        if share(low).max(share(high)) < MATERIAL_PILE / 2.0 || is_two_valued(values) {
            return None;
        }
        let counts = tally(values);
        let last = counts.len().checked_sub(1).filter(|&last| last >= 4)?;
        let pile = |at_ceiling: bool| {
            let inward = |steps: usize| counts[if at_ceiling { last - steps } else { steps }];
            let (value, count) = inward(0);
            let near = [1, 2, 3].map(|steps| inward(steps).1 as f64);
            let usual = near[0].max(near.iter().sum::<f64>() / 3.0);
            let least =
                (MATERIAL_PILE * values.len() as f64).max(2.5 * usual).max(usual + 4.0 * usual.sqrt() + 1.0);
            (count as f64 >= least).then_some(Self { value, count, at_ceiling })
        };
        [false, true].into_iter().filter_map(pile).max_by_key(|pile| pile.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::normal_noise;

    /// The share of simulated samples, correlated .5 before `plant` changes them, in which `found` holds.
    fn rate(n: usize, plant: fn(&mut [f64], &mut [f64]), found: fn(&Scatter, &[f64]) -> bool) -> f64 {
        let rounds = (100_000 / n).min(500);
        let hit = |&seed: &usize| {
            let (mut x, error) = (normal_noise(2 * seed as u64, n), normal_noise(2 * seed as u64 + 1, n));
            let mut y: Vec<f64> = x.iter().zip(error).map(|(x, error)| 0.5 * x + 0.866 * error).collect();
            plant(&mut x, &mut y);
            found(&Scatter::of(&x, &y, &Comoments::of(&x, &y)), &y)
        };
        (0..rounds).filter(hit).count() as f64 / rounds as f64
    }

    #[test]
    fn clean_samples_are_left_alone() {
        let any: fn(&Scatter, &[f64]) -> bool =
            |scatter, y| scatter.curve.is_some() || scatter.influence.is_some() || Pile::find(y).is_some();
        let five_points = |x: &mut [f64], y: &mut [f64]| {
            x.iter_mut().chain(y).for_each(|value| *value = (*value * 1.2 + 3.3).round().clamp(1.0, 5.0));
        };
        for n in [30, 100, 1000, 20_000] {
            let rates = [rate(n, |_, _| {}, any), rate(n, five_points, any)];
            assert!(rates.iter().all(|&rate| rate <= 0.05), "{rates:?} at n = {n}");
        }
    }

    #[test]
    fn one_case_makes_no_curve() {
        let far_corner = |x: &mut [f64], y: &mut [f64]| (x[0], y[0]) = (-5.5, -7.0);
        assert!(rate(250, far_corner, |scatter, _| scatter.curve.is_some()) <= 0.02);
    }

    #[test]
    fn planted_faults_are_found() {
        let bend = |x: &mut [f64], y: &mut [f64]| y.iter_mut().zip(x).for_each(|(y, x)| *y += *x * *x);
        let stray =
            |x: &mut [f64], y: &mut [f64]| (x[0], y[0]) = ((x.len() as f64).sqrt(), -(x.len() as f64).sqrt());
        let cap = |_: &mut [f64], y: &mut [f64]| y.iter_mut().for_each(|y| *y = y.min(0.4));
        for n in [30, 100, 1000, 20_000] {
            let rates = [
                rate(n, bend, |scatter, _| scatter.curve.is_some()),
                rate(n, stray, |scatter, _| scatter.influence.is_some_and(|found| found.case == 0)),
                rate(n, cap, |_, y| Pile::find(y).is_some_and(|pile| pile.at_ceiling)),
            ];
            assert!(rates.iter().all(|&rate| rate >= 0.9), "{rates:?} at n = {n}");
        }
    }
}
