//! The variances and covariances of many variables.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;
use wide::{i16x8, i32x4};

use super::cross_products::CrossProducts;
use super::moments::{Comoments, Divisor, Moments};
use super::sum::{PARALLEL_FROM, reduce};

/// Rows of bytes that are worked on at once: they stay in the cache, and their products fit 32 bits.
const BLOCK: usize = 2048;

/// Columns of one length.
pub enum Columns<'a> {
    /// Small whole numbers, whose sums are exact. The lowest byte marks a missing value, which only `row_scores`
    /// allows for.
    Bytes(Vec<&'a [i8]>),
    Numbers(Vec<&'a [f64]>),
}

impl Columns<'_> {
    /// The most columns of bytes whose total fits 16 bits.
    pub const MOST_BYTES: usize = 256;

    /// The moments of each column, and of the rows' totals. No value is missing.
    pub fn with_total(&self) -> (Vec<Moments>, Moments) {
        match self {
            Self::Numbers(columns) => {
                let mut totals = vec![0.0; length(columns)];
                for column in columns {
                    totals.iter_mut().zip(*column).for_each(|(total, value)| *total += value);
                }
                (columns.iter().map(|column| Moments::of(column)).collect(), Moments::of(&totals))
            }
            Self::Bytes(columns) => {
                let n = length(columns);
                let sums = reduce(0..n, BLOCK, &|rows| sums_and_squares(columns, rows), &added);
                let mut moments: Vec<Moments> =
                    sums.chunks(2).map(|sums| exact_moments(n, sums[0], sums[1])).collect();
                let total = moments.remove(columns.len());
                (moments, total)
            }
        }
    }
}

fn length<T>(columns: &[&[T]]) -> usize {
    columns.first().map_or(0, |first| first.len())
}

fn added(mut left: Vec<i64>, right: Vec<i64>) -> Vec<i64> {
    left.iter_mut().zip(right).for_each(|(left, right)| *left += right);
    left
}

/// The sum of products of deviations, rounded only at the end.
fn exact_products(n: usize, [x_sum, y_sum]: [i64; 2], products: i64) -> f64 {
    (n as i128 * i128::from(products) - i128::from(x_sum) * i128::from(y_sum)) as f64 / n as f64
}

fn exact_moments(n: usize, sum: i64, squares: i64) -> Moments {
    Moments { n, mean: sum as f64 / n as f64, squares: exact_products(n, [sum, sum], squares) }
}

/// Sixteen-bit copies of at most a block of bytes, with zeros to fill the last vector.
fn widen(bytes: &[i8], vectors: &mut [i16x8]) {
    let values: &mut [i16] = bytemuck::cast_slice_mut(vectors);
    values.iter_mut().zip(bytes).for_each(|(value, &byte)| *value = byte.into());
}

/// The sum and the sum of squares of each column in turn, and then of the rows' totals.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn sums_and_squares(columns: &[&[i8]], rows: Range<usize>) -> Vec<i64> {
    let mut totals = vec![0_i16; rows.len()];
    let mut all = Vec::with_capacity(2 * columns.len() + 2);
    for column in columns {
        let values = &column[rows.clone()];
        totals.iter_mut().zip(values).for_each(|(total, &value)| *total += i16::from(value));
        // Unsigned bytes have an instruction for their sum.
        let raised: u32 = values.iter().map(|&value| u32::from(value as u8 ^ 0x80)).sum();
        let squares: i32 = values.iter().map(|&value| i32::from(value) * i32::from(value)).sum();
        all.extend([i64::from(raised) - 0x80 * values.len() as i64, squares.into()]);
    }
    let totals = || totals.iter().map(|&total| i32::from(total));
    all.extend([totals().sum::<i32>().into(), totals().map(|total| i64::from(total * total)).sum::<i64>()]);
    all
}

/// For each column in turn: its sum, then its sum of products with each column up to itself.
fn sums_and_products(columns: &[&[i8]], rows: Range<usize>) -> Vec<i64> {
    let (k, width) = (columns.len(), rows.len().div_ceil(8));
    // A column of ones gives the sums, and three of zeros let four columns be taken at a time.
    let mut block = vec![i16x8::ZERO; (k + 4) * width];
    block[..width].fill(i16x8::ONE);
    for (column, vectors) in columns.iter().zip(block[width..].chunks_mut(width)) {
        widen(&column[rows.clone()], vectors);
    }
    let column = |place: usize| &block[place * width..][..width];
    let mut all = Vec::with_capacity(k * (k + 3) / 2);
    for own in 1..=k {
        for first in (0..=own).step_by(4) {
            let (values, others) = (column(own), [0, 1, 2, 3].map(|step| column(first + step)));
            let mut sums = [i32x4::ZERO; 4];
            for at in 0..width {
                for step in 0..4 {
                    sums[step] += values[at].dot(others[step][at]);
                }
            }
            all.extend(sums.iter().take(own + 1 - first).map(|lanes| i64::from(lanes.reduce_add())));
        }
    }
    all
}

/// The moments of the cases that have both values.
pub fn complete_pairs(x: &[f64], y: &[f64]) -> Comoments {
    let all = Comoments::of(x, y);
    if !all.x.mean.is_nan() && !all.y.mean.is_nan() {
        return all;
    }
    let (x, y) = both_present(x, y);
    Comoments::of(&x, &y)
}

/// The values of the cases that have both.
pub fn both_present(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip()
}

/// Every pair of variables, each on the cases that have both.
#[derive(Clone, Debug)]
pub struct Covariances {
    pub k: usize,
    /// The lower triangle with its diagonal, row by row.
    pairs: Vec<Comoments>,
}

impl Covariances {
    pub fn of(columns: &Columns) -> Self {
        let places = |k: usize| (0..k).flat_map(|i| (0..=i).map(move |j| (i, j))).collect::<Vec<_>>();
        match columns {
            Columns::Numbers(columns) => {
                let (k, products) = (columns.len(), CrossProducts::of(columns, length(columns)));
                let pair = |(i, j): (usize, usize)| {
                    products.pair(i, j).unwrap_or_else(|| complete_pairs(columns[i], columns[j]))
                };
                let pairs = match (k * k).saturating_mul(length(columns)) < PARALLEL_FROM {
                    true => places(k).into_iter().map(pair).collect(),
                    false => places(k).into_par_iter().map(pair).collect(),
                };
                Self { k, pairs }
            }
            Columns::Bytes(columns) => {
                let (k, n) = (columns.len(), length(columns));
                let sums = reduce(0..n, BLOCK, &|rows| sums_and_products(columns, rows), &added);
                let sum = |i: usize| sums[i * (i + 3) / 2];
                let products = |i: usize, j: usize| sums[i * (i + 3) / 2 + 1 + j];
                let pair = |(i, j): (usize, usize)| Comoments {
                    x: exact_moments(n, sum(i), products(i, i)),
                    y: exact_moments(n, sum(j), products(j, j)),
                    products: exact_products(n, [sum(i), sum(j)], products(i, j)),
                };
                Self { k, pairs: places(k).into_iter().map(pair).collect() }
            }
        }
    }

    /// `pair` is asked for each `i` as x, with each `j` up to it as y.
    pub fn from_fn(k: usize, pair: impl Fn(usize, usize) -> Comoments) -> Self {
        Self {
            k,
            pairs: (0..k).flat_map(|i| (0..=i).map(move |j| (i, j))).map(|(i, j)| pair(i, j)).collect(),
        }
    }

    /// With the variable `i` as x, and `j` as y.
    pub fn pair(&self, i: usize, j: usize) -> Comoments {
        let stored = self.pairs[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)];
        if i >= j { stored } else { Comoments { x: stored.y, y: stored.x, ..stored } }
    }

    pub fn covariance(&self, i: usize, j: usize) -> f64 {
        self.pair(i, j).covariance(Divisor::NMinusOne)
    }

    pub fn r(&self, i: usize, j: usize) -> f64 {
        self.pair(i, j).r()
    }

    /// Each pair of different variables once, the earlier one first.
    pub fn distinct_pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        distinct_pairs(self.k)
    }

    /// The fewest and the most cases that a pair rests on.
    pub fn sizes(&self) -> (usize, usize) {
        pair_sizes(self.k, |i, j| self.pair(i, j).x.n)
    }
}

/// The least and the greatest `n` among the pairs of `k` variables.
pub fn pair_sizes(k: usize, n: impl Fn(usize, usize) -> usize) -> (usize, usize) {
    let sizes = || distinct_pairs(k).map(|(i, j)| n(i, j));
    (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0))
}

/// Each pair of `k` places once, the lower first.
pub fn distinct_pairs(k: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..k).flat_map(move |i| (i + 1..k).map(move |j| (i, j)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_close, noise};

    #[test]
    fn bytes_give_what_numbers_give() {
        for (n, k) in [(3, 2), (BLOCK + 13, 7), (3 * BLOCK, 5), (9, Columns::MOST_BYTES)] {
            // The first columns sit at the ends of a byte, where a narrow sum would overflow.
            let column = |seed: usize| {
                let centre = [300.0, -300.0].get(seed).unwrap_or(&100.0);
                let mut column: Vec<f64> = noise(seed as u64, n)
                    .iter()
                    .map(|x| (centre + x * 99.0).round().clamp(-127.0, 127.0))
                    .collect();
                column[0] = seed as f64 % 7.0;
                column
            };
            let numbers: Vec<Vec<f64>> = (0..k).map(column).collect();
            let bytes: Vec<Vec<i8>> =
                numbers.iter().map(|column| column.iter().map(|&x| x as i8).collect()).collect();
            let numbers = Columns::Numbers(numbers.iter().map(Vec::as_slice).collect());
            let bytes = Columns::Bytes(bytes.iter().map(Vec::as_slice).collect());
            let ((items, total), (expected_items, expected_total)) =
                (bytes.with_total(), numbers.with_total());
            for (found, expected) in items.iter().zip(&expected_items).chain([(&total, &expected_total)]) {
                assert_close(found.mean, expected.mean, 1e-14);
                assert_close(found.squares, expected.squares, 1e-12);
            }
            let (found, expected) = (Covariances::of(&bytes), Covariances::of(&numbers));
            for (i, j) in found.distinct_pairs() {
                assert!((found.r(i, j) - expected.r(i, j)).abs() < 1e-12);
            }
        }
    }
}
