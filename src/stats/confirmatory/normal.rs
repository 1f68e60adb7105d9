//! The likelihood of scores under a multivariate normal distribution, with or without missing answers.
//!
//! A missing answer is replaced by what the row's other answers predict. That gives the likelihood and its gradient from
//! one inverse of the covariances, and a small one for each set of missing items.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::implied::{Change, Implied};
use super::{Discrepancy, Information, Parameter};
use crate::stats::covariance::{Columns, Covariances};
use crate::stats::model::algebra::{Matrix, Vector, times};
use crate::stats::moments::Divisor;
use crate::stats::stopping::BeforeStep;

const MOST_EM_STEPS: usize = 10_000;
/// The EM algorithm ends where no moment moves further than this.
const SETTLED: f64 = 1e-9;
/// Work is shared between threads in pieces of this many rows or patterns, whatever the number of threads.
const PIECE: usize = 256;

/// Each item's mean and SD in all groups together. Models are fitted to standard scores, so units don't matter.
#[derive(Clone)]
pub struct Units {
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
}

impl Units {
    pub fn of(all: &Covariances) -> Self {
        let (means, sds) =
            (0..all.k).map(|item| all.pair(item, item).x).map(|own| (own.mean, own.sd(Divisor::N))).unzip();
        Self { means, sds }
    }

    /// A column for each of these rows, with NaN for a missing answer.
    pub(super) fn rows(&self, columns: &Columns, rows: Range<usize>) -> Matrix {
        Matrix::from_fn(self.sds.len(), rows.len(), |item, row| {
            let value = match columns {
                Columns::Bytes(columns) => f64::from(columns[item][rows.start + row]),
                Columns::Numbers(columns) => columns[item][rows.start + row],
            };
            (value - self.means[item]) / self.sds[item]
        })
    }
}

/// The rows that lack the same answers.
struct Pattern {
    missing: Vec<usize>,
    /// A column for each row, with 0 for what is missing.
    rows: Matrix,
}

/// The answers to one item.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    pub n: usize,
    pub mean: f64,
    pub variance: f64,
}

pub struct Scored {
    pub n: usize,
    /// The maximum likelihood estimates of the moments.
    pub means: Vector,
    pub covariances: Matrix,
    pub is_converged: bool,
    pub(super) margins: Vec<Margin>,
    /// The means of the answers and of their products, with 0 for what is missing.
    sums: Vector,
    products: Matrix,
    patterns: Vec<Pattern>,
    /// Minus twice the log-likelihood of one case under `means` and `covariances`, without its constant.
    pub(super) least: f64,
}

/// The inverse of a positive definite matrix, and the log of its determinant.
pub(super) fn inverted(matrix: Matrix) -> Option<(Matrix, f64)> {
    let factor = matrix.cholesky()?;
    Some((factor.inverse(), factor.l_dirty().diagonal().iter().map(|&root| 2.0 * libm::log(root)).sum()))
}

/// The covariances of the `missing` items given the others, and the log of the determinant of their inverse.
pub(super) fn given_the_rest(precision: &Matrix, missing: &[usize]) -> Option<(Matrix, f64)> {
    inverted(Matrix::from_fn(missing.len(), missing.len(), |a, b| precision[(missing[a], missing[b])]))
}

/// The sample with its missing answers filled in.
struct Completed {
    deviance: f64,
    precision: Matrix,
    /// The expected means, and the expected products about the means that were assumed.
    means: Vector,
    products: Matrix,
}

impl Scored {
    /// `pairs` has each two of the `columns` on the rows that have both. `None` if they are singular, or if it was stopped.
    pub fn new(
        pairs: &Covariances,
        columns: &Columns,
        n: usize,
        units: &Units,
        before_step: BeforeStep,
    ) -> Option<Self> {
        let (p, Units { means, sds }) = (pairs.k, units);
        let products = Matrix::from_fn(p, p, |i, j| match pairs.pair(i, j) {
            both if both.x.n == 0 => 0.0,
            both => {
                let shift = both.x.n as f64 * (both.x.mean - means[i]) * (both.y.mean - means[j]);
                (both.products + shift) / (sds[i] * sds[j] * n as f64)
            }
        });
        let margin = |i: usize| {
            let own = pairs.pair(i, i).x;
            Margin {
                n: own.n,
                mean: (own.mean - means[i]) / sds[i],
                variance: own.variance(Divisor::N) / (sds[i] * sds[i]),
            }
        };
        let margins = Vec::from_iter((0..p).map(margin));
        let sums = Vector::from_fn(p, |item, _| margins[item].n as f64 / n as f64 * margins[item].mean);
        let patterns = if pairs.sizes().0 < n { patterns(columns, n, units) } else { vec![] };
        let covariances = Matrix::from_diagonal(&Vector::from_fn(p, |item, _| margins[item].variance));
        let means = sums.clone();
        let mut sample = Self {
            n,
            means,
            covariances,
            is_converged: false,
            margins,
            sums,
            products,
            patterns,
            least: 0.0,
        };
        for _ in 0..MOST_EM_STEPS {
            before_step().continue_value()?;
            let Completed { deviance, means, mut products, .. } =
                sample.completed(&sample.means, &sample.covariances)?;
            let shift = &means - &sample.means;
            products.ger(-1.0, &shift, &shift, 1.0);
            sample.is_converged = (&products - &sample.covariances).amax().max(shift.amax()) < SETTLED;
            (sample.least, sample.means, sample.covariances) = (deviance, means, products);
            if sample.is_converged {
                break;
            }
        }
        Some(sample)
    }

    /// A sample of `n` complete rows with just these covariances, and means of 0.
    pub(super) fn exactly(covariances: Matrix, n: usize) -> Option<Self> {
        let (p, (_, log)) = (covariances.nrows(), inverted(covariances.clone())?);
        let (means, margins) = (
            Vector::zeros(p),
            covariances.diagonal().iter().map(|&variance| Margin { n, mean: 0.0, variance }).collect(),
        );
        let (sums, products, least) = (means.clone(), covariances.clone(), log + p as f64);
        Some(Self {
            n,
            means,
            covariances,
            is_converged: true,
            margins,
            sums,
            products,
            patterns: vec![],
            least,
        })
    }

    pub fn has_gaps(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// The E step of the EM algorithm (Dempster, Laird and Rubin, 1977).
    fn completed(&self, assumed: &Vector, covariances: &Matrix) -> Option<Completed> {
        let (p, n, (precision, log)) = (assumed.len(), self.n as f64, inverted(covariances.clone())?);
        let pull = precision.tr_mul(assumed);
        let piece = |patterns: &[Pattern]| {
            let (mut crossed, mut spread, mut sums, mut logs) =
                (Matrix::zeros(p, p), Matrix::zeros(p, p), Vector::zeros(p), 0.0);
            for Pattern { missing, rows } in patterns {
                let (given, log) = given_the_rest(&precision, missing)?;
                let (mut gaps, mut filled) = (Vector::zeros(missing.len()), Vector::zeros(missing.len()));
                for row in rows.column_iter() {
                    gaps.iter_mut()
                        .zip(missing)
                        .for_each(|(gap, &at)| *gap = pull[at] - precision.column(at).dot(&row));
                    filled.gemv(1.0, &given, &gaps, 0.0);
                    for (&at, &value) in missing.iter().zip(&filled) {
                        sums[at] += value;
                        crossed.column_mut(at).axpy(value, &row, 1.0);
                        missing
                            .iter()
                            .zip(&filled)
                            .for_each(|(&other, own)| crossed[(other, at)] += value * own / 2.0);
                    }
                }
                logs += log * rows.ncols() as f64;
                for (&at, own) in missing.iter().zip(given.column_iter()) {
                    missing
                        .iter()
                        .zip(&own)
                        .for_each(|(&other, own)| spread[(other, at)] += own * rows.ncols() as f64);
                }
            }
            Some((crossed, spread, sums, logs))
        };
        let (mut means, mut products, mut spreads, mut deviance) =
            (self.sums.clone(), self.products.clone(), Matrix::zeros(p, p), log);
        for (crossed, spread, sums, logs) in
            self.patterns.par_chunks(PIECE).map(piece).collect::<Option<Vec<_>>>()?
        {
            products += (crossed.transpose() + crossed) / n;
            (means, spreads, deviance) = (means + sums / n, spreads + spread / n, deviance + logs / n);
        }
        let shift = &means - assumed;
        products.ger(-1.0, &means, &means, 1.0);
        products.ger(1.0, &shift, &shift, 1.0);
        Some(Completed {
            deviance: deviance + precision.dot(&products),
            precision,
            means,
            products: products + spreads,
        })
    }

    pub(super) fn discrepancy(&self, implied: &Implied) -> Option<Discrepancy> {
        let Completed { deviance, precision, means, products } =
            self.completed(&implied.means, &implied.covariances)?;
        Some(Discrepancy {
            value: deviance - self.least,
            covariances: (&implied.covariances - products).tr_mul(&precision).tr_mul(&precision),
            means: precision.tr_mul(&(&implied.means - means)) * 2.0,
            thresholds: vec![],
        })
    }

    pub(super) fn information(
        &self,
        implied: &Implied,
        free: &[Parameter],
        candidates: &[Parameter],
        exact: bool,
    ) -> Information {
        let changes =
            Vec::from_iter(free.iter().chain(candidates).map(|&parameter| implied.change(parameter)));
        let (k, p) = (free.len(), self.means.len());
        let precision =
            inverted(implied.covariances.clone()).map_or(Matrix::zeros(p, p), |(inverse, _)| inverse);
        let whole = implied.products(&precision);
        let empty =
            || Information { crossed: Matrix::zeros(k, changes.len()), own: vec![0.0; candidates.len()] };
        let add = |sum: &mut Information, products: &Matrix, share: f64| {
            let (all, size) = (products.as_slice(), products.nrows());
            for (place, (b, mut column)) in changes.iter().zip(sum.crossed.column_iter_mut()).enumerate() {
                let (with_u, with_v) = (&all[b.u * size..][..size], &all[b.v * size..][..size]);
                let pair = |a: &Change| {
                    let crossed = with_u[a.u] * with_v[a.v] + with_v[a.u] * with_u[a.v];
                    share * (a.half * b.half * crossed + a.shift * b.shift * with_u[a.u])
                };
                column.as_mut_slice().iter_mut().zip(&changes).for_each(|(sum, a)| *sum += pair(a));
                place.checked_sub(k).into_iter().for_each(|own| sum.own[own] += pair(b));
            }
        };
        let patterns = if exact { &self.patterns[..] } else { &[] };
        let piece = |patterns: &[Pattern]| {
            let mut sum = empty();
            for Pattern { missing, rows } in patterns {
                let Some((given, _)) = given_the_rest(&precision, missing) else { continue };
                let lost = whole.select_rows(missing);
                add(
                    &mut sum,
                    &(&whole - lost.tr_mul(&times(&given, &lost))),
                    rows.ncols() as f64 / self.n as f64,
                );
            }
            sum
        };
        let (mut sum, incomplete) =
            (empty(), patterns.iter().map(|pattern| pattern.rows.ncols()).sum::<usize>());
        add(&mut sum, &whole, 1.0 - incomplete as f64 / self.n as f64);
        for part in patterns.par_chunks(PIECE.max(patterns.len() / 16)).map(piece).collect::<Vec<_>>() {
            sum.crossed += part.crossed;
            sum.own.iter_mut().zip(part.own).for_each(|(sum, own)| *sum += own);
        }
        sum
    }
}

/// The rows in pieces of a fixed size.
pub(super) fn pieces(n: usize) -> Vec<Range<usize>> {
    (0..n).step_by(PIECE).map(|start| start..n.min(start + PIECE)).collect()
}

pub(super) fn missing_in(row: &[f64]) -> Vec<usize> {
    (0..row.len()).filter(|&item| row[item].is_nan()).collect()
}

fn patterns(columns: &Columns, n: usize, units: &Units) -> Vec<Pattern> {
    let (mut found, p) = (BTreeMap::<Vec<usize>, Vec<f64>>::new(), units.sds.len());
    for rows in pieces(n) {
        for row in
            units.rows(columns, rows).as_slice().chunks(p).filter(|row| row.iter().any(|own| own.is_nan()))
        {
            found
                .entry(missing_in(row))
                .or_default()
                .extend(row.iter().map(|&own| if own.is_nan() { 0.0 } else { own }));
        }
    }
    found
        .into_iter()
        .map(|(missing, rows)| Pattern { missing, rows: Matrix::from_vec(p, rows.len() / p, rows) })
        .collect()
}

/// Turns a row into its distance from the implied means, with the most likely distance for what is missing. It gives
/// those items, and their covariances given the rest.
pub(super) fn centre(row: &mut [f64], implied: &Implied, precision: &Matrix) -> Option<(Vec<usize>, Matrix)> {
    let missing = missing_in(row);
    row.iter_mut()
        .zip(&implied.means)
        .for_each(|(own, mean)| *own = if own.is_nan() { 0.0 } else { *own - mean });
    let (given, _) = given_the_rest(precision, Some(&missing).filter(|missing| !missing.is_empty())?)?;
    let pull = |at: usize| precision.column(at).iter().zip(&*row).map(|(a, b)| a * b).sum::<f64>();
    let filled = given.tr_mul(&Vector::from_fn(missing.len(), |at, _| -pull(missing[at])));
    missing.iter().zip(&filled).for_each(|(&at, &value)| row[at] = value);
    Some((missing, given))
}
