//! The weighted means and covariances of many variables, and their sampling errors.
//!
//! Factor models rest on these, as in Oberski's (2014) lavaan.survey. The covariances of all the moments would fill a
//! vast matrix, so only those that a model asks for are worked out.

use std::sync::Arc;

use rayon::prelude::*;

use super::totals::{each_cluster, products};
use super::{Method, Pooled, Statistic, Terms, Totals, weighted};
use crate::stats::covariance::{Columns, Covariances, distinct_pairs};
use crate::stats::model::algebra::{Matrix, Vector};
use crate::stats::moments::{Comoments, Moments};

#[derive(Clone)]
pub struct WeightedMoments {
    pub means: Vec<f64>,
    /// Divided by the sum of the weights.
    pub covariances: Matrix,
}

/// The places of a lower triangle with its diagonal, row by row.
fn triangle(k: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..k).flat_map(|i| (0..=i).map(move |j| (i, j)))
}

fn symmetric(k: usize, lower: impl Fn(usize) -> f64) -> Matrix {
    Matrix::from_fn(k, k, |i, j| lower(i.max(j) * (i.max(j) + 1) / 2 + i.min(j)))
}

/// The moments of one variable under any weights that its cases have.
pub fn moments_under(values: &[f64], weights: Option<&[f64]>) -> Moments {
    weights.map_or_else(|| Moments::of(values), |weights| weighted::moments(values, weights))
}

/// The size of a simple random sample that is worth as much as these cases, given a design `effect` or NaN. Unequal
/// weights cost precision (Kish, 1965) even where that effect happens to be small.
pub fn effective_size(weights: &[f64], effect: f64) -> f64 {
    let kish = weights.iter().sum::<f64>().powi(2) / weights.iter().map(|own| own * own).sum::<f64>();
    kish.min(weights.len() as f64 / effect)
}

/// Each pair of columns on the cases that have both values, and a weight.
pub fn pairwise_covariances(columns: &[&[f64]], weights: &[f64]) -> Covariances {
    let has_value = |column: &&[f64]| {
        Vec::from_iter((0..weights.len()).filter(|&at| !(column[at] + weights[at]).is_nan()))
    };
    let with_earlier = |i: usize| {
        let present = has_value(&columns[i]);
        let pair = |j: usize| {
            let cases = Vec::from_iter(present.iter().copied().filter(|&at| !columns[j][at].is_nan()));
            let [x, y, weights] =
                [columns[i], columns[j], weights].map(|all| Vec::from_iter(cases.iter().map(|&at| all[at])));
            weighted::comoments(&x, &y, &weights)
        };
        Vec::from_iter((0..=i).map(pair))
    };
    let all: Vec<_> = (0..columns.len()).into_par_iter().map(with_earlier).collect();
    Covariances::from_fn(columns.len(), |i, j| all[i][j])
}

impl WeightedMoments {
    pub fn of(columns: &[&[f64]], weights: &[f64]) -> Self {
        let (k, total) = (columns.len(), weights.iter().sum::<f64>());
        let means = Vec::from_iter(columns.iter().map(|values| weighted::mean(values, weights)));
        let roots = Vec::from_iter(weights.iter().map(|weight| (weight / total).sqrt()));
        let scaled = |(values, mean): (&&[f64], &f64)| {
            Vec::from_iter(values.iter().zip(&roots).map(|(x, root)| (x - mean) * root))
        };
        let scaled = Vec::from_iter(columns.iter().zip(&means).map(scaled));
        let pairs = Covariances::of(&Columns::Numbers(scaled.iter().map(Vec::as_slice).collect()));
        // Those products are about the scaled columns' own means, which aren't quite 0.
        let about_zero = |Comoments { x, y, products }| products + x.n as f64 * x.mean * y.mean;
        Self { means, covariances: Matrix::from_fn(k, k, |i, j| about_zero(pairs.pair(i, j))) }
    }

    fn of_totals(totals: Totals, k: usize) -> Self {
        let covariances = Matrix::from_fn(k, k, |i, j| totals.covariance(0, i, j));
        Self { means: (0..k).map(|column| totals.mean(0, column)).collect(), covariances }
    }

    /// As the estimates of a statistic.
    pub fn listed(&self) -> Vec<f64> {
        self.means.iter().copied().chain(triangle(self.means.len()).map(|at| self.covariances[at])).collect()
    }

    /// From estimates that end in what [`Self::listed`] gave for `k` variables.
    pub fn ending(estimates: &[f64], k: usize) -> Self {
        let (means, lower) = estimates[estimates.len() - k * (k + 3) / 2..].split_at(k);
        Self { means: means.to_vec(), covariances: symmetric(k, |at| lower[at]) }
    }

    /// For `n` cases, so that the variances are those of R's `svyvar`.
    pub fn of_cases(&self, n: usize) -> Covariances {
        let products = |i: usize, j: usize| self.covariances[(i, j)] * n as f64;
        let own = |i: usize| Moments { n, mean: self.means[i], squares: products(i, i).max(0.0) };
        Covariances::from_fn(self.means.len(), |i, j| Comoments {
            x: own(i),
            y: own(j),
            products: products(i, j),
        })
    }
}

impl Statistic {
    /// Its estimates are what `first` makes of the columns' moments, and then those moments.
    pub fn of_moments(
        columns: Vec<Arc<Vec<f64>>>,
        first: impl Fn(&WeightedMoments) -> Vec<f64> + Send + Sync + 'static,
    ) -> Self {
        let k = columns.len();
        Self::of_sums(Terms::products(columns), move |totals| {
            let moments = WeightedMoments::of_totals(totals, k);
            [first(&moments), moments.listed()].concat()
        })
    }
}

/// What a design has made of [`Statistic::of_moments`].
///
/// Its methods take a matrix of `scores`, whose columns are weights for the standardized variables. They are about
/// the covariances of `pairs` of those scores, and give NaN if the design shows no error.
pub struct SurveyMoments {
    pooled: Pooled,
    /// The mean over any plausible values.
    pub moments: WeightedMoments,
}

impl SurveyMoments {
    pub fn new(pooled: Pooled, k: usize) -> Self {
        Self { moments: WeightedMoments::ending(&pooled.values(), k), pooled }
    }

    fn k(&self) -> usize {
        self.moments.means.len()
    }

    /// The place of the first variance among the estimates.
    fn start(&self) -> usize {
        self.pooled.version(0).estimates.len() - self.k() * (self.k() + 1) / 2
    }

    pub fn versions(&self) -> usize {
        self.pooled.versions()
    }

    /// Inside another statistic, nobody asks for errors.
    pub fn is_replicated(&self) -> bool {
        self.pooled.version(0).method().is_some()
    }

    pub fn shares_design_with(&self, other: &Self) -> bool {
        self.pooled.estimate(0).shares_design_with(&other.pooled.estimate(0))
    }

    pub fn design_df(&self) -> f64 {
        self.pooled.estimate(0).design_df
    }

    /// With plausible values, the fewest that any of the variances has.
    pub fn df(&self) -> f64 {
        let variances = (0..self.k()).filter(|_| self.versions() > 1);
        let each = variances.map(|i| self.pooled.estimate(self.start() + i * (i + 3) / 2).df());
        each.fold(self.design_df(), f64::min)
    }

    /// Their sampling covariances.
    pub fn covariances(&self, scores: &Matrix, pairs: &[(usize, usize)]) -> Matrix {
        products(pairs.len(), |visit| self.each_deviation(scores, pairs, visit))
    }

    /// The sum of their sampling variances, in which a score's own variance counts half.
    fn summed_variances(&self, scores: &Matrix, pairs: &[(usize, usize)]) -> f64 {
        let mut each = vec![0.0; pairs.len()];
        self.each_deviation(scores, pairs, &mut |own, factor| {
            each.iter_mut().zip(own).for_each(|(sum, own)| *sum += factor * own * own);
        });
        each.iter().zip(pairs).map(|(sum, (i, j))| if i == j { sum / 2.0 } else { *sum }).sum()
    }

    /// The discrepancy that sampling alone is expected to put between the covariances of `scores` and the
    /// population's, in which they are unrelated standard scores.
    pub fn expected_discrepancy(&self, scores: &Matrix) -> f64 {
        self.summed_variances(scores, &Vec::from_iter(triangle(scores.ncols())))
    }

    /// The same for the model in which the variables themselves are unrelated.
    pub fn expected_of_unrelated(&self) -> f64 {
        self.summed_variances(
            &Matrix::identity(self.k(), self.k()),
            &Vec::from_iter(distinct_pairs(self.k())),
        )
    }

    /// A covariance is the sum of the products of the deviations that `visit` is given, each times its factor.
    fn each_deviation(&self, scores: &Matrix, pairs: &[(usize, usize)], visit: &mut dyn FnMut(&[f64], f64)) {
        if !self.is_replicated() || self.design_df() < 1.0 {
            return visit(&vec![f64::NAN; pairs.len()], 1.0);
        }
        let (k, versions, mean) = (self.k(), self.versions() as f64, &self.moments.covariances);
        let scores = scores.map_with_location(|item, _, own| own / mean[(item, item)].sqrt());
        let of_scores = |matrix: &Matrix| {
            let all = scores.tr_mul(&matrix.tr_mul(&scores));
            Vec::from_iter(pairs.iter().map(|&at| all[at]))
        };
        for own in (0..self.versions()).map(|version| self.pooled.version(version)) {
            let WeightedMoments { means, covariances } = WeightedMoments::ending(&own.estimates, k);
            if versions > 1.0 {
                visit(&of_scores(&(&covariances - mean)), (1.0 + 1.0 / versions) / (versions - 1.0));
            }
            if own.method() == Some(Method::Linear) {
                let (columns, centre) = (own.columns(), of_scores(&covariances));
                let (mut row, mut own_scores) = (Vector::zeros(k), Vector::zeros(scores.ncols()));
                let mut add = |case: usize, share: f64, sums: &mut [f64]| {
                    (0..k).for_each(|item| row[item] = columns[item][case] - means[item]);
                    own_scores.gemv_tr(1.0, &scores, &row, 0.0);
                    let values = own_scores.as_slice();
                    for ((sum, &(i, j)), centre) in sums.iter_mut().zip(pairs).zip(&centre) {
                        *sum += share * (values[i] * values[j] - centre);
                    }
                };
                each_cluster(own, pairs.len(), &mut add, &mut |totals, factor| {
                    visit(totals, factor / versions)
                });
                continue;
            }
            let each =
                Vec::from_iter((self.start()..own.estimates.len()).filter_map(|at| own.deviations(at)));
            for round in 0..each[0].values.len() {
                visit(&of_scores(&symmetric(k, |at| each[at].values[round])), 1.0 / versions);
            }
        }
    }
}
