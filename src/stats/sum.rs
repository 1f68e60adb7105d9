//! Sums whose order of addition depends on the length alone, so that threads never change a digit.

use std::array::from_fn;
use std::ops::Range;

use multiversion::multiversion;

use crate::arithmetic::{self, Exact};

/// Below this many values, a second thread costs more than it saves.
pub(super) const PARALLEL_FROM: usize = 100_000;
/// Independent accumulators, which let the compiler use vector instructions.
const LANES: usize = 4;
/// Plain sums gather rounding error along a block, so theirs are short.
const PLAIN_BLOCK: usize = 128;
const COMPENSATED_BLOCK: usize = 4096;

/// The exact sum of fractions, rounded once. Other numbers are as if added in twice the precision.
pub fn sum(values: &[f64]) -> f64 {
    exact_sum_by(values, |value| value).map_or_else(|| Total::of(values).value(), Exact::value)
}

/// The exact sum of `term` over the values, if they are all fractions.
pub(super) fn exact_sum_by(values: &[f64], term: impl Fn(Exact) -> Exact + Sync) -> Option<Exact> {
    // Measured and random values nearly always show in the first that they are no fractions.
    Exact::of(*values.first()?).if_exact()?;
    let block = |rows: Range<usize>| arithmetic::Total::of(&values[rows], &term);
    let total = reduce(0..values.len(), COMPENSATED_BLOCK, &block, &|left, right| Some(left?.merge(right?)));
    total.map(arithmetic::Total::sum).filter(|sum| sum.if_exact().is_some())
}

/// The sum of `term` over the values.
pub fn sum_by(values: &[f64], term: impl Fn(f64) -> f64 + Sync) -> f64 {
    let [total] = sum_pairs_by(values, values, |value, _| [term(value)]);
    total
}

/// The sum of products, up to the end of the shorter slice. It is inlined, so that it has its caller's vector instructions.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let fours: [f64; 4] = from_fn(|at| (lanes[at] + lanes[at + 4]) + (lanes[at + 8] + lanes[at + 12]));
    (fours[0] + fours[1]) + (fours[2] + fours[3]) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// As [`dot`], but added in halves, so that its rounding error hardly grows with the length.
pub fn pairwise_dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs_by(a, b, |a, b| [a * b])[0]
}

/// Several sums in one pass over pairs of values, up to the end of the shorter slice.
pub fn sum_pairs_by<const N: usize>(
    x: &[f64],
    y: &[f64],
    terms: impl Fn(f64, f64) -> [f64; N] + Sync,
) -> [f64; N] {
    let block = |rows: Range<usize>| sum_block(&x[rows.clone()], &y[rows], &terms);
    reduce(0..x.len().min(y.len()), PLAIN_BLOCK, &block, &|left, right| from_fn(|i| left[i] + right[i]))
}

fn sum_block<const N: usize>(x: &[f64], y: &[f64], terms: &impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut sums = [[0.0; LANES]; N];
    let mut add = |lane: usize, x: f64, y: f64| {
        for (sum, term) in sums.iter_mut().zip(terms(x, y)) {
            sum[lane] += term;
        }
    };
    for (x, y) in x_chunks.iter().zip(y_chunks) {
        for lane in 0..LANES {
            add(lane, x[lane], y[lane]);
        }
    }
    for (&x, &y) in x_rest.iter().zip(y_rest) {
        add(0, x, y);
    }
    sums.map(|[a, b, c, d]| (a + c) + (b + d))
}

/// Summarises blocks of at most `size` rows, and merges them pairwise in a fixed tree.
pub(super) fn reduce<T: Send>(
    rows: Range<usize>,
    size: usize,
    block: &(impl Fn(Range<usize>) -> T + Sync),
    merge: &(impl Fn(T, T) -> T + Sync),
) -> T {
    if rows.len() <= size {
        return block(rows);
    }
    let middle = rows.start + rows.len().div_ceil(size) / 2 * size;
    let (left, right) = join_if_large(
        rows.len(),
        || reduce(rows.start..middle, size, block, merge),
        || reduce(middle..rows.end, size, block, merge),
    );
    merge(left, right)
}

/// Runs both halves of a job on `len` values, side by side if that pays.
pub(super) fn join_if_large<T: Send>(
    len: usize,
    left: impl FnOnce() -> T + Send,
    right: impl FnOnce() -> T + Send,
) -> (T, T) {
    if len < PARALLEL_FROM { (left(), right()) } else { rayon::join(left, right) }
}

/// A sum together with what rounding took from it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Total {
    rounded: f64,
    lost: f64,
}

impl Total {
    pub fn of(values: &[f64]) -> Self {
        reduce(0..values.len(), COMPENSATED_BLOCK, &|rows| total_of_block(&values[rows]), &Self::merge)
    }

    pub fn value(self) -> f64 {
        if self.rounded.is_finite() { self.rounded + self.lost } else { self.rounded }
    }

    /// The quotient, rounded once. It is NaN if the sum is infinite.
    pub fn over(self, divisor: f64) -> f64 {
        let quotient = self.rounded / divisor;
        quotient + (libm::fma(-quotient, divisor, self.rounded) + self.lost) / divisor
    }

    /// Knuth's two-sum, which finds the rounding error exactly.
    #[inline(always)]
    fn add(self, value: f64) -> Self {
        let rounded = self.rounded + value;
        let taken = rounded - self.rounded;
        Self { rounded, lost: self.lost + ((self.rounded - (rounded - taken)) + (value - taken)) }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self { lost: self.lost + other.lost, ..self }.add(other.rounded)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn total_of_block(values: &[f64]) -> Total {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let (mut rounded, mut lost) = ([0.0; LANES], [0.0; LANES]);
    for chunk in chunks {
        for lane in 0..LANES {
            Total { rounded: rounded[lane], lost: lost[lane] } =
                Total { rounded: rounded[lane], lost: lost[lane] }.add(chunk[lane]);
        }
    }
    let rest = rest.iter().copied().fold(Total::default(), Total::add);
    rounded.into_iter().zip(lost).map(|(rounded, lost)| Total { rounded, lost }).fold(rest, Total::merge)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_same_on_any_threads, noise};

    #[test]
    fn every_value_is_added_once() {
        for n in (0..300).chain([4097, 250_001]) {
            let values: Vec<f64> = (1..=n).map(f64::from).collect();
            let triangle = f64::from(n) * f64::from(n + 1) / 2.0;
            assert_eq!(sum(&values), triangle);
            assert_eq!(sum_by(&values, |value| -value), -triangle);
            assert_eq!(sum_pairs_by(&values, &values, |x, y| [x + y, 1.0]), [2.0 * triangle, f64::from(n)]);
        }
    }

    #[test]
    fn rounding_does_not_build_up() {
        assert_eq!(sum(&vec![0.1; 1_000_000]), 100_000.0);
        assert_eq!(sum(&[1e100, 1.0, -1e100]), 1.0);
        assert_eq!(sum(&[1.0, f64::INFINITY]), f64::INFINITY);
    }

    #[test]
    fn threads_change_no_digit() {
        let values = noise(1, 450_001);
        assert_same_on_any_threads(|| vec![sum(&values), sum_by(&values, |value| value * value * value)]);
    }
}
