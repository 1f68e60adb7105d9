//! Diagonally weighted least squares on thresholds and polychoric correlations (Muthén, 1984).
//!
//! The statistics are each item's thresholds, and then the correlation of each pair. Their sampling covariances come
//! from how much each case moves each of them.

use rayon::prelude::*;

use super::gram::{self, gram};
use super::implied::{Change, Implied};
use super::{Discrepancy, Information, Parameter};
use crate::stats::covariance::distinct_pairs;
use crate::stats::distribution::{Distribution, Normal};
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::ordinal::{Answers, Counts, Fit};
use crate::stats::stopping::BeforeStep;

pub struct Ordered {
    pub n: usize,
    pub r: Matrix,
    pub thresholds: Vec<Vec<f64>>,
    /// The pairs whose answers are in perfect order, so that their correlation had to be held short of 1.
    pub at_limit: Vec<[usize; 2]>,
    statistics: Vec<Statistic>,
    /// The sampling correlations of the statistics.
    pub(super) sampling: Matrix,
}

struct Statistic {
    /// A threshold has its item twice.
    items: [usize; 2],
    step: usize,
    value: f64,
    /// One over its standard error in a single case.
    weight: f64,
}

/// For each statistic, its slope in each parameter that moves it, by that parameter's place.
pub(super) type Slopes = Vec<Vec<(usize, f64)>>;

impl Ordered {
    /// The work of [`Ordered::new`], in steps.
    pub fn steps(items: usize, n: usize) -> usize {
        items * (items - 1) / 2 + gram::steps(n)
    }

    /// `codes` has each item's answers, counted from 0. Each of its `answers` occurs, and they are at least two.
    pub fn new(codes: &[Vec<i8>], answers: &[usize], before_step: BeforeStep) -> Option<Self> {
        let (p, n) = (codes.len(), codes[0].len());
        let own = |(codes, &answers): (&Vec<i8>, &usize)| {
            Answers::of(codes, (0..answers as i8).map(|code| (code, code.into())))
        };
        let masks: Vec<Answers> = codes.par_iter().zip(answers).map(own).collect();
        let (mut statistics, mut influences, mut thresholds) = (vec![], vec![], vec![vec![]; p]);
        for (item, own) in masks.iter().enumerate() {
            let (totals, mut below) = (&Counts::of(own, own).margins[0].totals, 0.0);
            for (step, total) in totals[..answers[item] - 1].iter().enumerate() {
                below += total;
                let (share, value) = (below / n as f64, Normal.quantile(below / n as f64));
                let sd = (share * (1.0 - share)).sqrt();
                statistics.push(Statistic {
                    items: [item; 2],
                    step,
                    value,
                    weight: Normal.density(value) / sd,
                });
                let cells = (0..answers[item].pow(2))
                    .map(|cell| (f64::from(cell % answers[item] <= step) - share) / sd);
                influences.push(Vec::from_iter(cells));
                thresholds[item].push(value);
            }
        }
        let pair = |(i, j): (usize, usize)| {
            before_step().continue_value()?;
            let (fit, is_at_limit) = Fit::inside_limits(Counts::of(&masks[i], &masks[j]))?;
            let cells = fit.influences();
            let squares: f64 =
                fit.counts.cells().zip(&cells).map(|((_, count), own)| count * own * own).sum();
            let weight = (n as f64 / squares).sqrt();
            let cells = Vec::from_iter(cells.into_iter().map(|own| own * weight));
            Some((Statistic { items: [i, j], step: 0, value: fit.r, weight }, cells, is_at_limit))
        };
        let (mut r, mut at_limit) = (Matrix::identity(p, p), vec![]);
        let pairs: Option<Vec<_>> = Vec::from_iter(distinct_pairs(p)).into_par_iter().map(pair).collect();
        for (statistic @ Statistic { items: [i, j], value, .. }, cells, is_at_limit) in pairs? {
            (r[(i, j)], r[(j, i)]) = (value, value);
            at_limit.extend(is_at_limit.then_some([i, j]));
            statistics.push(statistic);
            influences.push(cells);
        }
        let fill = |place: usize, start: usize, values: &mut [f64]| {
            let ([i, j], cells) = (statistics[place].items, &influences[place]);
            for (value, (&a, &b)) in values.iter_mut().zip(codes[i][start..].iter().zip(&codes[j][start..])) {
                *value = cells[a as usize * answers[j] + b as usize];
            }
        };
        let mut sampling = gram(statistics.len(), n, &fill, before_step)?;
        sampling /= n as f64;
        Some(Self { n, r, thresholds, at_limit, statistics, sampling })
    }

    /// The first pair whose correlation has no sampling error to weight it by.
    pub fn unweighted(&self) -> Option<[usize; 2]> {
        self.statistics.iter().find(|own| !own.weight.is_normal()).map(|own| own.items)
    }

    /// How many of the statistics are thresholds.
    pub(super) fn threshold_count(&self) -> usize {
        self.thresholds.iter().map(Vec::len).sum()
    }

    /// The discrepancy of items that are all unrelated.
    pub(super) fn baseline(&self) -> f64 {
        self.statistics[self.threshold_count()..].iter().map(|own| (own.weight * own.value).powi(2)).sum()
    }

    pub(super) fn discrepancy(&self, implied: &Implied) -> Option<Discrepancy> {
        let (p, variances) = (self.r.nrows(), implied.covariances.diagonal());
        let sds = Some(variances.map(f64::sqrt)).filter(|sds| sds.iter().all(|sd| sd.is_normal()))?;
        let (covariances, means, thresholds) = (Matrix::zeros(p, p), Vector::zeros(p), vec![vec![]; p]);
        let mut sum = Discrepancy { value: 0.0, covariances, means, thresholds };
        for own @ &Statistic { items: [i, j], value, weight, .. } in &self.statistics {
            let expected = own.expected(implied, &sds);
            let slope = 2.0 * weight * weight * (expected - value);
            sum.value += (weight * (expected - value)).powi(2);
            sum.covariances[(i, i)] -= slope * expected / (2.0 * variances[i]);
            if i == j {
                sum.thresholds[i].push(slope / sds[i]);
                sum.means[i] -= slope / sds[i];
            } else {
                sum.covariances[(j, j)] -= slope * expected / (2.0 * variances[j]);
                sum.covariances[(i, j)] = slope / (2.0 * sds[i] * sds[j]);
                sum.covariances[(j, i)] = sum.covariances[(i, j)];
            }
        }
        Some(sum)
    }

    /// `weighted` gives them in units of each statistic's standard error.
    pub(super) fn slopes(&self, implied: &Implied, parameters: &[Parameter], weighted: bool) -> Slopes {
        let (p, sds) = (self.r.nrows(), implied.covariances.diagonal().map(f64::sqrt));
        let changes = Vec::from_iter(parameters.iter().map(|&parameter| implied.change(parameter)));
        // A parameter moves only the statistics of items that have an entry in its first vector.
        let touches = |item: usize| {
            Vec::from_iter((0..changes.len()).filter(|&at| implied.entry(changes[at].u, item) != 0.0))
        };
        let touching = Vec::from_iter((0..p).map(touches));
        let row = |own: &Statistic| {
            let ([i, j], expected) = (own.items, own.expected(implied, &sds));
            let slope = |place: usize| {
                let (parameter, Change { u, v, half, shift }) = (parameters[place], changes[place]);
                let covariance = |a, b| {
                    half * (implied.entry(u, a) * implied.entry(v, b)
                        + implied.entry(u, b) * implied.entry(v, a))
                };
                let stretch =
                    |item: usize| match implied.has_totals && parameter != Parameter::Residuals(item, item) {
                        true => 0.0,
                        false => expected * covariance(item, item) / (2.0 * sds[item] * sds[item]),
                    };
                let is_own = parameter == Parameter::Threshold { item: i, step: own.step };
                match i == j {
                    true => (f64::from(is_own) - shift * implied.entry(u, i)) / sds[i] - stretch(i),
                    false => covariance(i, j) / (sds[i] * sds[j]) - stretch(i) - stretch(j),
                }
            };
            let mut places = [&touching[i][..], &touching[j]].concat();
            places.sort_unstable();
            places.dedup();
            let all = places
                .into_iter()
                .map(|place| (place, slope(place) * if weighted { own.weight } else { 1.0 }));
            all.filter(|(_, slope)| *slope != 0.0).collect()
        };
        self.statistics.iter().map(row).collect()
    }

    pub(super) fn information(
        &self,
        implied: &Implied,
        free: &[Parameter],
        candidates: &[Parameter],
    ) -> Information {
        let (k, all) = (free.len(), [free, candidates].concat());
        let (mut crossed, mut own) = (Matrix::zeros(k, all.len()), vec![0.0; candidates.len()]);
        for row in self.slopes(implied, &all, true) {
            for &(column, slope) in &row {
                row.iter()
                    .take_while(|(at, _)| *at < k)
                    .for_each(|&(at, other)| crossed[(at, column)] += slope * other);
                column.checked_sub(k).into_iter().for_each(|at| own[at] += slope * slope);
            }
        }
        Information { crossed, own }
    }
}

impl Statistic {
    fn expected(&self, implied: &Implied, sds: &Vector) -> f64 {
        match self.items {
            [i, j] if i == j => (implied.thresholds[i][self.step] - implied.means[i]) / sds[i],
            [i, j] => implied.covariances[(i, j)] / (sds[i] * sds[j]),
        }
    }
}

/// `matrix` times the slopes, which have `width` columns.
pub(super) fn times_slopes(matrix: &Matrix, slopes: &Slopes, width: usize) -> Matrix {
    let mut product = Matrix::zeros(matrix.nrows(), width);
    for (own, row) in matrix.column_iter().zip(slopes) {
        row.iter().for_each(|&(at, slope)| product.column_mut(at).axpy(slope, &own, 1.0));
    }
    product
}
