//! Logistic regression, by Newton's method.

mod sums;

use std::ops::Range;

use self::sums::Sums;
use super::least_squares::{Design, Fit};
use super::model::algebra::{Matrix, Vector};
use super::model::{Objective, Point, Term, Tuning, minimise};
use super::moments::Moments;
use super::stopping::{BeforeStep, go_on};
use super::sum::{reduce, sum_by};

pub const MOST_STEPS: usize = 100;
/// This many cases show well enough what a larger sample is like.
pub const SUBSAMPLE: usize = 20_000;
/// If a step of Newton's changes no case's log odds by 1 or more, the likelihood has a maximum. (The residuals after
/// that step would keep their signs and balance, which Stiemke's lemma rules out for separated data.)
const BOUNDED: f64 = 0.5;
/// The fit is done when a step changes no case's log odds by more than this.
const SETTLED: f64 = 1e-8;
/// Full steps after the search, within which a maximum must show itself, and after which rounding is all that is left.
const STEPS_TO_SHOW: usize = 3;
const LAST_STEPS: usize = 7;

/// The chance with this log of the odds.
pub fn chance(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

#[derive(Clone)]
pub struct LogisticFit {
    /// The equation of the log odds.
    pub equation: Fit,
    pub log_likelihood: f64,
    /// The number of cases whose outcome is 1.
    pub events: usize,
    /// Of each term.
    pub spreads: Vec<Spread>,
}

#[derive(Clone, Copy)]
pub struct Spread {
    pub moments: Moments,
    /// The greatest distance from the mean.
    pub reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfitted {
    /// The terms predict every outcome without error, so the likelihood has no maximum (Albert and Anderson, 1984).
    CompleteSeparation,
    /// They do so for some cases, and leave the rest in doubt.
    QuasiSeparation,
    Stopped,
}

impl LogisticFit {
    /// The outcome is 0 or 1, and no term is redundant.
    pub fn of(design: &Design, before_step: BeforeStep) -> Result<Self, Unfitted> {
        let n = design.y.len();
        let spreads = Vec::from_iter(design.terms.iter().map(|term| Spread::of(term, n)));
        let means = Vec::from_iter(spreads.iter().map(|spread| spread.moments.mean));
        let likelihood = Likelihood { design, means: &means, spreads: &spreads };
        // At even odds the curvature is greatest, so the steps from there don't overshoot.
        let even = || Vector::zeros(means.len() + 1);
        let rough = (n >= 5 * SUBSAMPLE).then(|| {
            Likelihood { design: &design.thinned(SUBSAMPLE), ..likelihood }.maximum(even(), &go_on).ok()
        });
        let point = match rough.flatten().map(|rough| likelihood.maximum(rough.parameters, before_step)) {
            None | Some(Err(Unfitted::QuasiSeparation)) => likelihood.maximum(even(), before_step),
            Some(found) => found,
        }?;
        let Curvature { root, step } = point.work.ok_or(Unfitted::QuasiSeparation)?;
        let root = root.row_iter().map(|row| row.iter().map(|part| part * (n as f64).sqrt()).collect());
        Ok(Self {
            equation: Fit::of_likelihood(n, means, root.collect(), (point.parameters - step).data.into()),
            log_likelihood: -point.value * n as f64,
            events: sum_by(&design.y, |y| y) as usize,
            spreads,
        })
    }

    /// The log-likelihood of one chance for everyone.
    pub fn null_log_likelihood(&self) -> f64 {
        let part = |cases: usize| cases as f64 * libm::log(cases as f64 / self.equation.n as f64);
        part(self.events) + part(self.equation.n - self.events)
    }

    /// The likelihood-ratio statistic of all the terms.
    pub fn chi2(&self) -> f64 {
        likelihood_ratio(self.log_likelihood, self.null_log_likelihood())
    }

    /// The R² of Cox and Snell (1989).
    pub fn cox_snell(&self) -> f64 {
        -libm::expm1(-self.chi2() / self.equation.n as f64)
    }

    /// That R² as a share of the most that it could be (Nagelkerke, 1991).
    pub fn nagelkerke(&self) -> f64 {
        self.cox_snell() / -libm::expm1(2.0 * self.null_log_likelihood() / self.equation.n as f64)
    }

    /// The predicted chance for each case of `design`.
    pub fn chances(&self, design: &Design) -> Vec<f64> {
        self.equation.predicted(&design.terms, design.y.len()).into_iter().map(chance).collect()
    }

    /// The number of cases whose outcome is the one that the equation finds likelier. Even odds count as an event.
    pub fn correct(&self, design: &Design) -> usize {
        let block = |rows: Range<usize>| {
            let logits = self.equation.predicted_in(&design.terms, rows.clone());
            // Rounding mustn't decide a case whose odds are even.
            logits.iter().zip(&design.y[rows]).filter(|(logit, y)| (**logit > -1e-9) == (**y == 1.0)).count()
        };
        reduce(0..design.y.len(), 1_024, &block, &|a, b| a + b)
    }
}

/// Twice the gain in log-likelihood. What rounding alone leaves is nothing.
pub fn likelihood_ratio(with: f64, without: f64) -> f64 {
    if with - without > 1e-14 * without.abs() { 2.0 * (with - without) } else { 0.0 }
}

/// A loss below ln 2 leaves no case on the wrong side of even odds.
fn is_flawless(loss: f64) -> bool {
    loss < std::f64::consts::LN_2
}

impl Spread {
    fn of(term: &Term, n: usize) -> Self {
        // Distances from a typical value keep the digits that squares about 0 would lose.
        let some = Vec::from_iter((0..n).step_by(n.div_ceil(1_000)).map(|case| term.value(case)));
        let near = Moments::of(&some).mean;
        let block = |rows: Range<usize>| {
            let add = |[sum, squares, low, high]: [f64; 4], &x: &f64| {
                [sum + x, squares + x * x, if x < low { x } else { low }, if x > high { x } else { high }]
            };
            term.centred(rows, near).iter().fold([0.0; 4], add)
        };
        let merge = |a: [f64; 4], b: [f64; 4]| [a[0] + b[0], a[1] + b[1], a[2].min(b[2]), a[3].max(b[3])];
        let [sum, squares, low, high] = reduce(0..n, 1_024, &block, &merge);
        let shift = sum / n as f64;
        Self {
            moments: Moments { n, mean: near + shift, squares: squares - sum * shift },
            reach: (high - shift).max(shift - low),
        }
    }
}

/// The log-likelihood for each case, negated. Its parameters are the weights of a column of ones and the centred terms.
#[derive(Clone, Copy)]
struct Likelihood<'a> {
    design: &'a Design,
    means: &'a [f64],
    spreads: &'a [Spread],
}

struct Curvature {
    /// The lower Cholesky factor of the information for each case.
    root: Matrix,
    /// Newton's step, negated.
    step: Vector,
}

impl Objective for Likelihood<'_> {
    /// `None` once the cases that are still in doubt can't settle the weights.
    type Work = Option<Curvature>;

    const TUNING: Tuning =
        Tuning { remembered: 0, longest_step: f64::INFINITY, flat: 0.0, least_gain: 1e-10 };

    fn at(&self, parameters: Vector) -> Option<Point<Self::Work>> {
        let (n, width) = (self.design.y.len() as f64, parameters.len());
        let Sums { loss, gradient, information } = Sums::of(self.design, self.means, parameters.as_slice());
        let gradient = Vector::from(gradient) / n;
        let entry = |i: usize, j: usize| information[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)] / n;
        let factor = Matrix::from_fn(width, width, entry).cholesky();
        let work = factor.filter(|_| !is_flawless(loss));
        let work = work.map(|factor| Curvature { step: factor.solve(&gradient), root: factor.unpack() });
        loss.is_finite().then(|| Point { parameters, value: loss / n, rounding: 1e-14, gradient, work })
    }

    /// With no memory of earlier steps, the gradient is the point's own.
    fn over_curvature(&self, point: &Point<Self::Work>, _: &Vector) -> Option<Vector> {
        Some(point.work.as_ref()?.step.clone())
    }

    fn is_outgrown(&self, point: &Point<Self::Work>, _: usize) -> bool {
        point.work.is_none()
    }
}

impl Likelihood<'_> {
    /// The search also ends where separated data leave next to nothing to gain. Full steps tell the two apart: they
    /// shrink at once near a maximum, and otherwise go on at the same length.
    fn maximum(&self, start: Vector, before_step: BeforeStep) -> Result<Point<Option<Curvature>>, Unfitted> {
        let mut point = minimise(self, start, MOST_STEPS, before_step).ok_or(Unfitted::Stopped)?.point;
        for steps in 0..LAST_STEPS {
            if is_flawless(point.value * self.design.y.len() as f64) {
                return Err(Unfitted::CompleteSeparation);
            }
            let Curvature { step, .. } = point.work.as_ref().ok_or(Unfitted::QuasiSeparation)?;
            let reaches = [1.0].into_iter().chain(self.spreads.iter().map(|spread| spread.reach));
            let greatest_change: f64 = reaches.zip(step).map(|(reach, step)| reach * step.abs()).sum();
            if greatest_change < SETTLED {
                break;
            }
            if greatest_change > BOUNDED && steps >= STEPS_TO_SHOW {
                return Err(Unfitted::QuasiSeparation);
            }
            point = self.at(&point.parameters - step).ok_or(Unfitted::QuasiSeparation)?;
        }
        Ok(point)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::stats::testing::{assert_close, assert_same_on_any_threads};

    #[test]
    fn two_large_groups_give_the_odds_ratio_of_their_table() {
        // Of every 7 cases, 3 are in the first group with 1 event, and 4 in the second with 3.
        let column = |values: [f64; 7]| Arc::new(values.repeat(15_001));
        let terms = vec![Term::Numbers(column([0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]))];
        let design = Design { terms, y: column([1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]) };
        let slope = || LogisticFit::of(&design, &go_on).unwrap().equation.slope(0);
        assert_close(slope().0, libm::log(6.0), 1e-12);
        assert_close(slope().1, ((1.0 + 1.0 / 2.0 + 1.0 / 3.0 + 1.0) / 15_001.0_f64).sqrt(), 1e-8);
        assert_same_on_any_threads(|| <[f64; 2]>::from(slope()).to_vec());
    }
}
