//! The polychoric correlation by two-step maximum likelihood (Olsson, 1979).

use super::Counts;
use super::bivariate::Bivariate;
use crate::stats::correlation::{alienation, fisher_interval, unexplained, without_rounding};
use crate::stats::distribution::{ChiSquare, Distribution, Normal};

/// Enough to halve the bracket to nothing, if no other step helps.
const MOST_STEPS: usize = 100;
const SETTLED: f64 = 1e-11;
/// Below this probability, a difference of four corners has too few digits left.
const REMOTE: f64 = 1e-9;
/// The largest correlation that a model is fitted to.
const HIGHEST: f64 = 0.999;

pub struct Fit {
    pub counts: Counts,
    /// Where each variable's answers are cut, in standard scores, from minus to plus infinity.
    pub edges: [Vec<f64>; 2],
    /// Exactly 1 or -1 if, and only if, the table is in perfect order.
    pub r: f64,
}

/// What the model says of one cell.
struct Modelled {
    probability: f64,
    /// The slope of the probability's log in r.
    score: f64,
    /// That log, where the probability itself may be too small to hold.
    log: Option<f64>,
}

/// The likelihood-ratio test of the bivariate normal against the table as it stands.
pub struct Misfit {
    pub p: f64,
    pub rmsea: f64,
}

impl Fit {
    /// `None` unless both variables vary.
    pub fn of(counts: Counts) -> Option<Self> {
        if counts.shape().iter().any(|&answers| answers < 2) {
            return None;
        }
        let edges = counts.margins.each_ref().map(|margin| {
            let below = margin.totals.iter().scan(0.0, |below, total| {
                *below += total;
                Some(*below)
            });
            [0.0].into_iter().chain(below).map(|below| Normal.quantile(below / counts.n)).collect()
        });
        let fit = Self { counts, edges, r: f64::NAN };
        Some(Self { r: fit.counts.perfect_order().unwrap_or_else(|| fit.most_likely()), ..fit })
    }

    /// A correlation for a model to be fitted to, and whether it had to be held short of 1 or -1. As in lavaan, an empty
    /// cell of a 2 × 2 table counts as half a case, with the margins kept (Savalei, 2011).
    pub fn inside_limits(counts: Counts) -> Option<(Self, bool)> {
        let mut fit = Self::of(counts)?;
        if let Some(eased) = fit.counts.with_half_a_case() {
            fit.r = Self::of(eased)?.r;
        }
        let is_at_limit = fit.r.abs() > HIGHEST;
        fit.r = fit.r.clamp(-HIGHEST, HIGHEST);
        Some((fit, is_at_limit))
    }

    /// How far a case in each cell moves r, times n. It includes the move of the thresholds (Muthén, 1984).
    pub fn influences(&self) -> Vec<f64> {
        let (mut cells, n) = (self.modelled(self.r), self.counts.n);
        let scores = Vec::from_iter(cells.iter().map(|cell| cell.score));
        let shares = || self.counts.cells().map(|(_, count)| count / n);
        let information: f64 = shares().zip(&scores).map(|(share, score)| share * score * score).sum();
        for (cell, share) in cells.iter_mut().zip(shares()) {
            cell.score *= if cell.probability > REMOTE { share / cell.probability } else { 0.0 };
        }
        let [x, y] = [0, 1].map(|side| self.pulls(&cells, side));
        let pulls = || self.counts.cells().map(|([i, j], _)| x[i] + y[j]);
        let mean: f64 = shares().zip(pulls()).map(|(share, pull)| share * pull).sum();
        scores.iter().zip(pulls()).map(|(score, pull)| (score - (pull - mean)) / information).collect()
    }

    pub fn is_at_limit(&self) -> bool {
        self.r.abs() == 1.0
    }

    fn modelled(&self, r: f64) -> Vec<Modelled> {
        let (normal, [xs, ys], [height, width]) = (Bivariate::new(r), &self.edges, self.counts.shape());
        let mut corners = vec![[0.0; 2]; xs.len() * ys.len()];
        for (i, j) in (1..height).flat_map(|i| (1..width).map(move |j| (i, j))) {
            corners[i * ys.len() + j] = [normal.excess([xs[i], ys[j]]), normal.density([xs[i], ys[j]])];
        }
        let cell = |([i, j], count): ([usize; 2], f64)| {
            let [excess, slope] = [0, 1].map(|part| {
                let at = |i: usize, j: usize| corners[i * ys.len() + j][part];
                (at(i + 1, j + 1) - at(i, j + 1)) - (at(i + 1, j) - at(i, j))
            });
            let probability = self.if_unrelated([i, j]) + excess;
            let is_remote = probability < REMOTE && count > 0.0;
            match is_remote.then(|| normal.remote_cell([xs[i], xs[i + 1]], [ys[j], ys[j + 1]])).flatten() {
                Some((log, score)) => Modelled { probability: libm::exp(log), score, log: Some(log) },
                None => {
                    let probability = probability.max(f64::EPSILON);
                    Modelled { probability, score: slope / probability, log: None }
                }
            }
        };
        self.counts.cells().map(cell).collect()
    }

    fn if_unrelated(&self, [i, j]: [usize; 2]) -> f64 {
        let Counts { margins: [x, y], n, .. } = &self.counts;
        x.totals[i] * y.totals[j] / (n * n)
    }

    /// Fisher scoring inside a bracket. Once there are two scores, their secant takes the place of the information,
    /// which is slow to settle where the model fits badly.
    fn most_likely(&self) -> f64 {
        let mut r = (1.1 * self.counts.correlation(|_, place| place as f64)).clamp(-0.95, 0.95);
        let (mut low, mut high, mut last) = (-1.0, 1.0, None::<(f64, f64)>);
        let mut strides = [f64::INFINITY; 2];
        for _ in 0..MOST_STEPS {
            let cells = self.modelled(r);
            let score: f64 =
                self.counts.cells().zip(&cells).map(|((_, count), cell)| count * cell.score).sum();
            *(if score > 0.0 { &mut low } else { &mut high }) = r;
            let step = score
                / last.map_or_else(
                    || self.counts.n * information(&cells),
                    |(at, then)| (then - score) / (r - at),
                );
            if step.abs() < SETTLED * unexplained(r) || high - low < 4.0 * f64::EPSILON {
                break;
            }
            let is_useful = low < r + step && r + step < high && step.abs() < strides[0] / 2.0;
            let next = if is_useful { r + step } else { f64::midpoint(low, high) };
            (last, strides, r) = (Some((r, score)), [strides[1], (next - r).abs()], next);
        }
        without_rounding(r)
    }

    /// Twice the log-likelihood that `r` falls short of the table's own shares by.
    fn deviance(&self, r: f64) -> f64 {
        if r.abs() == 1.0 && r == self.r {
            return 0.0;
        }
        let logs: Vec<f64> = match r {
            0.0 => self.counts.cells().map(|(place, _)| libm::log(self.if_unrelated(place))).collect(),
            _ => self
                .modelled(r)
                .iter()
                .map(|cell| cell.log.unwrap_or_else(|| libm::log(cell.probability)))
                .collect(),
        };
        let used = self.counts.cells().zip(logs).filter(|((_, count), _)| *count > 0.0);
        2.0 * used.map(|((_, count), log)| count * (libm::log(count / self.counts.n) - log)).sum::<f64>()
    }

    /// Of the likelihood-ratio test that the correlation is 0.
    pub fn p(&self) -> f64 {
        Normal.two_sided((self.deviance(0.0) - self.deviance(self.r)).max(0.0).sqrt())
    }

    /// `None` for a 2 × 2 table, which the model always fits.
    pub fn misfit(&self) -> Option<Misfit> {
        let [height, width] = self.counts.shape();
        let (df, chi2) = (((height - 1) * (width - 1) - 1) as f64, self.deviance(self.r).max(0.0));
        (df > 0.0).then(|| Misfit {
            p: ChiSquare { df }.upper(chi2),
            rmsea: ((chi2 - df).max(0.0) / (df * self.counts.n)).sqrt(),
        })
    }

    /// By the delta method, so that it includes the error of the thresholds. NaN at 1 and -1.
    pub fn se(&self) -> f64 {
        if self.is_at_limit() {
            return f64::NAN;
        }
        let cells = self.modelled(self.r);
        let ([x, y], information) = ([0, 1].map(|side| self.pulls(&cells, side)), information(&cells));
        let pulls =
            || self.counts.cells().zip(&cells).map(|(([i, j], _), cell)| (cell.probability, x[i] + y[j]));
        let mean: f64 = pulls().map(|(probability, pull)| probability * pull).sum();
        let variance: f64 = pulls().map(|(probability, pull)| probability * (pull - mean).powi(2)).sum();
        ((information + variance) / self.counts.n).sqrt() / information
    }

    /// For each answer on one side, how a case that gives it moves the expected score by moving the thresholds.
    fn pulls(&self, cells: &[Modelled], side: usize) -> Vec<f64> {
        let (own, other, [_, width]) = (&self.edges[side], &self.edges[1 - side], self.counts.shape());
        let score = |a: usize, b: usize| cells[if side == 0 { a * width + b } else { b * width + a }].score;
        let mut pulls = vec![0.0];
        for a in 1..own.len() - 1 {
            let below = |b: usize| Normal.cdf((other[b] - self.r * own[a]) / alienation(self.r));
            let along =
                (0..other.len() - 1).map(|b| (below(b + 1) - below(b)) * (score(a, b) - score(a - 1, b)));
            pulls.push(pulls[a - 1] + along.sum::<f64>());
        }
        pulls
    }

    /// The reciprocal of the variance of its Fisher's z.
    pub fn fisher_df(&self) -> f64 {
        (unexplained(self.r) / self.se()).powi(2)
    }

    /// Fisher's interval. From 1 or -1, where his z is infinite, it is the likelihood-ratio interval.
    pub fn interval(&self, level: f64) -> (f64, f64) {
        if !self.is_at_limit() {
            return fisher_interval(self.r, self.fisher_df(), level);
        }
        let (most, mut inside, mut outside) = (Normal.critical(level).powi(2), self.r, -self.r);
        while (inside - outside).abs() > SETTLED {
            let middle = f64::midpoint(inside, outside);
            *(if self.deviance(middle) < most { &mut inside } else { &mut outside }) = middle;
        }
        (inside.min(self.r), inside.max(self.r))
    }
}

/// The expected information in one case.
fn information(cells: &[Modelled]) -> f64 {
    cells.iter().map(|cell| cell.probability * cell.score * cell.score).sum()
}
