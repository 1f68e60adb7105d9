//! Log-linear smoothing of a table of counts (Holland and Thayer, 2000).
//!
//! The log of each count is a polynomial in the total and one in the anchor score, plus a multiple of their product. So
//! the fit keeps the first moments of each, and their covariance.

use super::Counts;
use crate::stats::sum::dot;

const MOST_STEPS: usize = 500;
/// The fit is done when a step of Newton's would gain less than this for each person.
const SETTLED: f64 = 1e-18;
/// A smaller gain than this can't be told from the rounding of the log-likelihood.
const ROUNDING: f64 = 1e-13;

/// A model that is fitted to one table, from where it soon fits a resample.
#[derive(Clone)]
pub struct Smoother {
    /// The pairs of a total and an anchor score that are possible, in order.
    cells: Vec<[usize; 2]>,
    /// Each term's value in each cell. The first is constant.
    terms: Vec<Vec<f64>>,
    /// The log of each cell's fitted share.
    logs: Vec<f64>,
}

/// The Chebyshev polynomial of this degree, on a scale of so many scores.
fn polynomial(degree: usize, score: usize, scores: usize) -> f64 {
    libm::cos(degree as f64 * libm::acos((2 * score + 1) as f64 / scores as f64 - 1.0))
}

/// Shifts logs so that their shares add up to 1.
fn normalised(mut logs: Vec<f64>) -> Vec<f64> {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let shift = top + libm::log(logs.iter().map(|log| libm::exp(log - top)).sum());
    logs.iter_mut().for_each(|log| *log -= shift);
    logs
}

impl Smoother {
    /// `degrees` are those of the total and the anchor, each below its number of different scores. Every cell of
    /// `counts` is possible. `None` if the fit doesn't settle.
    pub fn of(
        counts: &Counts,
        degrees: [usize; 2],
        is_possible: &dyn Fn([usize; 2]) -> bool,
    ) -> Option<Self> {
        let [totals, anchors] = counts.scores;
        let all = (0..totals).flat_map(|total| (0..anchors).map(move |anchor| [total, anchor]));
        let cells = Vec::from_iter(all.filter(|&cell| is_possible(cell)));
        let powers = (0..=degrees[0]).map(|power| [power, 0]).chain((1..=degrees[1]).map(|power| [0, power]));
        let term = |[first, second]: [usize; 2]| {
            let value =
                |cell: &[usize; 2]| polynomial(first, cell[0], totals) * polynomial(second, cell[1], anchors);
            cells.iter().map(value).collect()
        };
        let terms = powers.chain((degrees[1] > 0).then_some([1, 1])).map(term).collect();
        Self { logs: normalised(vec![0.0; cells.len()]), cells, terms }.fitted(counts)
    }

    /// The multiplications in one step of a fit.
    pub fn work(cells: usize, degrees: [usize; 2]) -> f64 {
        cells as f64 * ((degrees[0] + degrees[1] + 2) as f64).powi(2)
    }

    pub fn smoothed(&self, counts: &Counts) -> Option<Counts> {
        let (Self { cells, logs, .. }, n) = (self.clone().fitted(counts)?, counts.n());
        let cells = cells.into_iter().zip(logs.into_iter().map(|log| n * libm::exp(log))).collect();
        Some(Counts { scores: counts.scores, cells })
    }

    /// Newton's method. High powers are close to collinear where people fill only part of the scale, so each step first
    /// makes the terms orthonormal under the present shares, and has no equations to solve.
    fn fitted(mut self, counts: &Counts) -> Option<Self> {
        let (mut observed, n) = (vec![0.0; self.cells.len()], counts.n());
        for (cell, count) in &counts.cells {
            observed[self.cells.binary_search(cell).ok()?] = count / n;
        }
        for _ in 0..MOST_STEPS {
            self.make_orthonormal();
            let (mut step, mut gain) = (vec![0.0; observed.len()], 0.0);
            for term in &self.terms[1..] {
                let slope = dot(term, &observed);
                step.iter_mut().zip(term).for_each(|(step, value)| *step += slope * value);
                gain += slope * slope / 2.0;
            }
            if gain < SETTLED {
                return Some(self);
            }
            let least = dot(&self.logs, &observed) - ROUNDING;
            let moved = |halvings: i32| {
                let length = 0.5_f64.powi(halvings);
                normalised(self.logs.iter().zip(&step).map(|(log, step)| log + length * step).collect())
            };
            self.logs = (0..60).map(moved).find(|logs| dot(logs, &observed) >= least)?;
        }
        None
    }

    /// Gram and Schmidt's method. It drops a term that the earlier ones account for.
    fn make_orthonormal(&mut self) {
        let shares = Vec::from_iter(self.logs.iter().map(|&log| libm::exp(log)));
        let weighted =
            |term: &[f64]| Vec::from_iter(term.iter().zip(&shares).map(|(value, share)| value * share));
        let mut done: Vec<[Vec<f64>; 2]> = vec![];
        for mut term in std::mem::take(&mut self.terms) {
            let before = dot(&weighted(&term), &term);
            for [earlier, weights] in &done {
                let part = dot(weights, &term);
                term.iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= part * earlier);
            }
            let squares = dot(&weighted(&term), &term);
            if squares > 1e-20 * before {
                term.iter_mut().for_each(|value| *value /= squares.sqrt());
                let weights = weighted(&term);
                done.push([term, weights]);
            }
        }
        self.terms = done.into_iter().map(|[term, _]| term).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::random::Random;
    use crate::stats::testing::assert_close;

    #[test]
    fn it_keeps_the_moments_of_people_who_fill_a_small_part_of_the_scale() {
        let scores = Random::seeded(&[b"smooth"]).normals(500, 150.0, 8.0);
        let counts = Counts::of(scores.iter().map(|&score| [score as usize, 0]), [201, 1]);
        for degree in 1..=10 {
            let smoothed = Smoother::of(&counts, [degree, 0], &|_| true).unwrap().smoothed(&counts).unwrap();
            let moment = |table: &Counts| -> f64 {
                let power = |total: usize| ((total as f64 - 140.0) / 10.0).powi(degree as i32);
                table.cells.iter().map(|&([total, _], count)| count * power(total)).sum()
            };
            assert_close(moment(&smoothed) / moment(&counts), 1.0, 1e-6);
        }
    }
}
