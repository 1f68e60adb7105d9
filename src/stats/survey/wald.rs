//! Several estimates whose errors go together: their weighted sums, and Wald's tests of them.

use super::least_squares::cholesky;
use super::pooling::pooled_df;
use super::{Covariances, Estimate};
use crate::stats::distribution::StudentT;
use crate::stats::model::algebra::{Matrix, Vector, times};
use crate::stats::one_way::FTest;

pub struct Joint {
    pub values: Vec<f64>,
    covariances: Covariances,
    /// Those of the design.
    design_df: f64,
    /// What the model leaves of them.
    pub df: f64,
}

/// A weighted sum of estimates.
#[derive(Clone, Copy)]
pub struct Combination {
    pub value: f64,
    pub se: f64,
    pub df: f64,
}

impl Combination {
    pub fn t(&self) -> f64 {
        if self.se > 0.0 { self.value / self.se } else { f64::NAN }
    }

    pub fn p(&self) -> f64 {
        StudentT { df: self.df }.two_sided(self.t())
    }

    pub fn interval(&self, level: f64) -> (f64, f64) {
        StudentT { df: self.df }.interval(self.value, self.se, level)
    }
}

impl Joint {
    /// They come from a model with so many `slopes`, each of which takes a degree of freedom, as in R's `svyglm`.
    pub fn of(estimates: impl Iterator<Item = Estimate>, slopes: usize) -> Self {
        let estimates = Vec::from_iter(estimates);
        let design_df = estimates[0].design_df;
        let df = design_df - slopes as f64;
        let estimates = Vec::from_iter(estimates.into_iter().map(|own| own.with_df(df)));
        let values = estimates.iter().map(Estimate::value).collect();
        Self { values, covariances: Estimate::covariances(&estimates), design_df, df }
    }

    /// An estimate whose weight is 0 may be undefined.
    pub fn combination(&self, weights: &[f64]) -> Combination {
        let used = Vec::from_iter((0..weights.len()).filter(|&at| weights[at] != 0.0));
        let variance = |matrix: &Matrix| {
            let row =
                |&i: &usize| weights[i] * used.iter().map(|&j| weights[j] * matrix[(i, j)]).sum::<f64>();
            used.iter().map(row).sum::<f64>().abs()
        };
        let Covariances { within, between, versions } = &self.covariances;
        let (within, between) = (variance(within), variance(between));
        Combination {
            value: used.iter().map(|&at| weights[at] * self.values[at]).sum(),
            se: (within + (1.0 + 1.0 / *versions as f64) * between).sqrt(),
            df: if within.is_nan() { f64::NAN } else { pooled_df(self.df, within, between, *versions) },
        }
    }

    pub fn one(&self, place: usize) -> Combination {
        self.combination(&Vec::from_iter((0..=place).map(|at| f64::from(at == place))))
    }

    /// The test that the estimates at these places are all 0.
    pub fn test_of(&self, places: std::ops::Range<usize>) -> FTest {
        self.test(&Matrix::from_fn(places.len(), self.values.len(), |i, j| f64::from(places.start + i == j)))
    }

    /// The test that the combination in each row is 0, as R's `regTermTest` makes it. With plausible values it is the
    /// pooled test of Li, Raghunathan and Rubin (1991). Its F is NaN if the errors can't be told apart.
    pub fn test(&self, contrasts: &Matrix) -> FTest {
        let k = contrasts.nrows() as f64;
        let test = |f: f64, df2: f64| FTest { explained: f * k, residual: df2, df1: k, df2 };
        if k == 1.0 {
            let only = self.combination(contrasts.as_slice());
            return test(only.t().powi(2), only.df);
        }
        let among = |matrix: &Matrix| times(&times(contrasts, matrix), &contrasts.transpose());
        let Covariances { within, between, versions } = &self.covariances;
        let Some(factor) = cholesky(among(within)) else { return test(f64::NAN, self.df) };
        let values = contrasts.transpose().tr_mul(&Vector::from_column_slice(&self.values));
        let m = *versions as f64;
        let increase = (1.0 + 1.0 / m) * factor.solve(&among(between)).trace() / k;
        let f = values.dot(&factor.solve(&values)) / (k * (1.0 + increase));
        test(f, if increase > 0.0 { pooled_df2(self.df, k, m, increase) } else { self.df })
    }

    /// The test with the adjustment of Korn and Graubard (1990), which allows for the error in the covariances.
    pub fn adjusted(&self, test: &FTest) -> FTest {
        let left = self.design_df - test.df1 + 1.0;
        let df2 = if self.covariances.versions > 1 { left.min(test.df2) } else { left };
        FTest { explained: test.f() * left / self.design_df * test.df1, residual: df2, df2, ..*test }
    }
}

/// Reiter's (2007) degrees of freedom for `k` estimates in `m` versions, whose variances these `increase` by a share.
/// Where his approximation doesn't exist, they are the fewer of the design's and those for a large sample.
fn pooled_df2(df: f64, k: f64, m: f64, increase: f64) -> f64 {
    let t = k * (m - 1.0);
    if t <= 4.0 {
        return df.min(t * (1.0 + 1.0 / k) * (1.0 + 1.0 / increase).powi(2) / 2.0);
    }
    let (a, observed) = (increase * t / (t - 2.0), df * (df + 1.0) / (df + 3.0));
    let [two, four] = [2.0, 4.0].map(|times| observed - times * (1.0 + a));
    if four <= 0.0 {
        return df.min(4.0 + (t - 4.0) * (1.0 + (1.0 - 2.0 / t) / increase).powi(2));
    }
    let series = two / (1.0 + a).powi(2)
        + (8.0 * two / four + 4.0) / (1.0 + a)
        + 4.0 / two
        + 16.0 * two / (four * four)
        + 8.0 / four;
    4.0 + four / (1.0 + a * a * series / (t - 4.0))
}
