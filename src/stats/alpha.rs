//! Coefficient alpha, its sampling error, and each item's part in it.

use super::covariance::Covariances;
use super::distribution::{Distribution, FisherF};
use super::moments::{Divisor, Moments};
use super::sum::sum;

/// All that alpha itself needs.
#[derive(Clone, Copy, Debug)]
pub struct Variances {
    pub k: usize,
    /// The sum of the items' variances.
    pub items: f64,
    /// The variance of the total score.
    pub total: f64,
}

impl Variances {
    pub fn of(items: &[Moments], total: &Moments) -> Self {
        let variances: Vec<f64> = items.iter().map(|item| item.variance(Divisor::NMinusOne)).collect();
        Self { k: items.len(), items: sum(&variances), total: total.variance(Divisor::NMinusOne) }
    }

    /// With the items `reversed` scored the other way.
    pub fn of_matrix(matrix: &Covariances, reversed: &[usize]) -> Self {
        Self::keyed(matrix, &keys(matrix.k, reversed, -1.0))
    }

    /// With each item scored by its key, as [`keys`] gives them.
    pub fn keyed(matrix: &Covariances, keys: &[f64]) -> Self {
        let items = over_items(matrix, |i| keys[i].abs() * matrix.covariance(i, i));
        Self {
            k: keys.iter().filter(|&&key| key != 0.0).count(),
            items,
            total: covariance_of_totals(matrix, keys, keys),
        }
    }

    /// For Kuder and Richardson's formula 20, from the share who pass each item.
    pub fn of_pass_rates(passed: &[f64], total: f64) -> Self {
        Self { k: passed.len(), items: sum(&passed.iter().map(|p| p * (1.0 - p)).collect::<Vec<_>>()), total }
    }

    /// For their formula 21, which takes all items to be equally hard.
    pub fn of_mean_score(k: usize, mean: f64, total: f64) -> Self {
        Self { k, items: mean * (k as f64 - mean) / k as f64, total }
    }

    /// NaN for one item, or if the total varies by no more than rounding.
    pub fn alpha(self) -> f64 {
        let k = self.k as f64;
        let alpha = k / (k - 1.0) * (1.0 - self.items / self.total);
        match self.k >= 2 && self.total > 1e-13 * self.items {
            true if (alpha - alpha.round()).abs() < 1e-14 => alpha.round() + 0.0,
            true => alpha,
            false => f64::NAN,
        }
    }

    /// The standard error of measurement of the total score.
    pub fn sem(self) -> f64 {
        (self.total * (1.0 - self.alpha())).sqrt()
    }

    /// Feldt's (1965) interval.
    pub fn interval(self, n: f64, level: f64) -> (f64, f64) {
        let (f, tail) =
            (FisherF { df1: n - 1.0, df2: (n - 1.0) * (self.k as f64 - 1.0) }, (1.0 - level) / 2.0);
        let error = 1.0 - self.alpha();
        (1.0 - error * f.upper_quantile(tail), 1.0 - error * f.quantile(tail))
    }

    /// Duhachek and Iacobucci's (2004) standard error.
    pub fn se(self, matrix: &Covariances, n: f64) -> f64 {
        let share = |i: usize, j: usize| matrix.covariance(i, j) / self.total;
        let squares = over_items(matrix, |i| over_items(matrix, |j| share(i, j) * share(i, j)));
        let row_squares = over_items(matrix, |i| {
            let row = over_items(matrix, |j| share(i, j));
            row * row
        });
        let (k, trace) = (self.k as f64, self.items / self.total);
        let q = 2.0 * (squares + trace * trace - 2.0 * trace * row_squares);
        if self.alpha() == 1.0 { 0.0 } else { k / (k - 1.0) * (q / n).sqrt() }
    }

    /// An item's correlation with the total of the others, and the variances of the test without it.
    pub fn without(self, matrix: &Covariances, item: usize) -> (f64, Self) {
        let own = matrix.covariance(item, item);
        let shared =
            over_items(matrix, |other| if other == item { 0.0 } else { matrix.covariance(item, other) });
        let rest = Self { k: self.k - 1, items: self.items - own, total: self.total - own - 2.0 * shared };
        let varies = own > 0.0 && rest.total > 1e-13 * self.items;
        (if varies { (shared / (own * rest.total).sqrt()).clamp(-1.0, 1.0) } else { f64::NAN }, rest)
    }
}

/// How each of `k` items counts in a total: 1, but `key` for the `chosen`. -1 reverses an item, and 0 leaves it out.
pub fn keys(k: usize, chosen: &[usize], key: f64) -> Vec<f64> {
    (0..k).map(|item| if chosen.contains(&item) { key } else { 1.0 }).collect()
}

/// The covariance of two totals, each given by its [`keys`].
pub fn covariance_of_totals(matrix: &Covariances, first: &[f64], second: &[f64]) -> f64 {
    over_items(matrix, |i| over_items(matrix, |j| first[i] * second[j] * matrix.covariance(i, j)))
}

/// Gives an item's correlation with the total that has these [`keys`].
pub fn r_with_total(matrix: &Covariances, keys: &[f64]) -> impl Fn(usize) -> f64 {
    let variance = covariance_of_totals(matrix, keys, keys);
    move |item| {
        let shared = over_items(matrix, |other| keys[other] * matrix.covariance(item, other));
        (shared / (matrix.covariance(item, item) * variance).sqrt()).clamp(-1.0, 1.0)
    }
}

fn over_items(matrix: &Covariances, term: impl Fn(usize) -> f64) -> f64 {
    sum(&(0..matrix.k).map(term).collect::<Vec<_>>())
}

/// The mean correlation between different items; NaN if one is constant.
pub fn mean_r(matrix: &Covariances) -> f64 {
    super::moments::mean(&matrix.distinct_pairs().map(|(i, j)| matrix.r(i, j)).collect::<Vec<_>>())
}
