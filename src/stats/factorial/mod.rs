//! Analyses of variance with several factors, between or within people, as tests on the means of their cells.
//!
//! With every interaction in the model, a Type III test under sum contrasts is the test of those contrasts among the
//! cells' means. So effects, simple effects and follow-up tests all come from [`CellMeans`], after one pass over the data.

mod effects;
mod sphericity;

pub use effects::{Effect, Part, all_effects};
pub use sphericity::{Correction, Sphericity};

use super::covariance::{Columns, Covariances};
use super::distribution::{Normal, StudentT};
use super::model::algebra::{Matrix, Vector, times};
use super::moments::{Divisor, Moments};
use super::one_way::OneWay;

/// What rounding alone can leave of a sum of squares, as a share of the scores' own squares.
const ROUNDING: f64 = 1e-29;

#[derive(Clone)]
pub struct CellMeans {
    /// The number of levels of each factor. Those between people come first, and the last of each kind varies fastest.
    pub levels: Vec<usize>,
    /// How many factors lie between people.
    pub between: usize,
    /// The degrees of freedom of one measure's error.
    pub df: f64,
    /// Means are kept as distances from this, so that they hold the digits in which they differ.
    origin: f64,
    /// A row for each group of people, and a column for each measure.
    means: Matrix,
    /// The covariances of the groups' means, in units of the error variance.
    variances: Matrix,
    /// The sums of products of the columns that [`residuals`] gives.
    errors: Matrix,
    /// A sum of squares up to this is 0.
    noise: f64,
    /// Each group's own moments, if there is one measure and no covariate.
    pub groups: Option<Vec<Moments>>,
}

/// A weighted sum of means, with its sampling error.
#[derive(Clone, Copy)]
pub struct Combined {
    pub value: f64,
    pub se: f64,
    pub df: f64,
}

impl Combined {
    /// NaN if there is no error.
    pub fn t(&self) -> f64 {
        if self.se > 0.0 { self.value / self.se } else { f64::NAN }
    }

    pub fn p(&self) -> f64 {
        if self.df.is_infinite() {
            Normal.two_sided(self.t())
        } else {
            StudentT { df: self.df }.two_sided(self.t())
        }
    }
}

/// For each measure, the residuals minus the person's mean residual; and then that mean. Differences between people
/// can dwarf those within them, so the two are kept apart.
pub fn residuals(measures: &[&[f64]], codes: &[u32], sums: &[OneWay]) -> Vec<Vec<f64>> {
    let mut columns =
        Vec::from_iter(measures.iter().zip(sums).map(|(values, sums)| sums.deviations(values, codes)));
    let mut levels = vec![0.0; codes.len()];
    columns.iter().for_each(|column| levels.iter_mut().zip(column).for_each(|(level, own)| *level += own));
    levels.iter_mut().for_each(|level| *level /= measures.len() as f64);
    for column in &mut columns {
        column.iter_mut().zip(&levels).for_each(|(own, level)| *own -= level);
    }
    columns.push(levels);
    columns
}

impl CellMeans {
    /// One measure, in the groups that `between` makes.
    pub fn of_groups(between: Vec<usize>, sums: &OneWay) -> Self {
        let errors = Matrix::from_diagonal(&vec![0.0, sums.within].into());
        Self {
            groups: Some(sums.groups.clone()),
            ..Self::new(between, &[], std::slice::from_ref(sums), errors)
        }
    }

    /// `sums` has each of the `measures` in the groups that `codes` gives.
    pub fn repeated(
        between: Vec<usize>,
        within: &[usize],
        measures: &[&[f64]],
        codes: &[u32],
        sums: &[OneWay],
    ) -> Self {
        let columns = residuals(measures, codes, sums);
        let all = Covariances::of(&Columns::Numbers(columns.iter().map(Vec::as_slice).collect()));
        Self::new(between, within, sums, Matrix::from_fn(all.k, all.k, |i, j| all.pair(i, j).products))
    }

    /// With `means` that are adjusted for covariates in place of the groups' own, and the error that is left.
    pub fn adjusted(self, means: &[f64], variances: Matrix, error: f64, df: f64) -> Self {
        let means = Matrix::from_iterator(means.len(), 1, means.iter().map(|mean| mean - self.origin));
        let errors = Matrix::from_diagonal(&vec![0.0, error].into());
        Self { means, variances, errors, df, groups: None, ..self }
    }

    fn new(between: Vec<usize>, within: &[usize], sums: &[OneWay], errors: Matrix) -> Self {
        let OneWay { groups, n, mean: origin, .. } = &sums[0];
        let squares = |sums: &OneWay| (sums.total() + *n as f64 * sums.mean * sums.mean) * ROUNDING;
        let shares = Vector::from_iterator(groups.len(), groups.iter().map(|group| 1.0 / group.n as f64));
        Self {
            between: between.len(),
            levels: [&between, within].concat(),
            df: (n - groups.len()) as f64,
            origin: *origin,
            means: Matrix::from_fn(groups.len(), sums.len(), |group, at| {
                sums[at].groups[group].mean - origin
            }),
            variances: Matrix::from_diagonal(&shares),
            errors,
            noise: sums.iter().map(squares).sum::<f64>() / 100.0,
            groups: None,
        }
    }

    pub fn is_repeated(&self) -> bool {
        self.between < self.levels.len()
    }

    /// The weight of each cell in the mean that `parts` picks out. None of them is [`Part::Compared`].
    pub fn weights(&self, parts: &[Part]) -> Matrix {
        let [groups, measures] = self.contrasts(parts);
        times(&groups, &measures.transpose())
    }

    /// The sum of the cells' means with these `weights`, and its pooled error.
    pub fn combined(&self, weights: &Matrix) -> Combined {
        let total = Some(weights.sum()).filter(|total| total.abs() > 1e-12 * weights.amax());
        let value = weights.dot(&self.means) + total.map_or(0.0, |total| total * self.origin);
        let size = weights.dot(&times(&self.variances, weights));
        let variance = self.covariance(weights, weights);
        Combined {
            value: if value * value <= self.noise * size { 0.0 } else { value },
            se: if variance * self.df <= self.least_error(weights) * size { 0.0 } else { variance.sqrt() },
            df: self.df,
        }
    }

    /// As [`CellMeans::combined`], with each group's own variance and Satterthwaite's degrees of freedom.
    pub fn unpooled(&self, weights: &Matrix) -> Option<Combined> {
        let used = self.groups.as_ref()?.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        let (mut variance, mut instability) = (0.0, 0.0);
        let parts = Vec::from_iter(used.map(|(group, weight)| {
            (weight * weight * group.variance(Divisor::NMinusOne) / group.n as f64, group.n as f64 - 1.0)
        }));
        parts.iter().for_each(|(part, _)| variance += part);
        parts.iter().for_each(|(part, df)| instability += (part / variance).powi(2) / df);
        Some(Combined { se: variance.sqrt(), df: 1.0 / instability, ..self.combined(weights) })
    }

    /// The sampling covariance of two weighted sums of means.
    fn covariance(&self, a: &Matrix, b: &Matrix) -> f64 {
        let [a, b] = [a, b].map(|weights| with_totals(&weights.transpose()));
        times(&self.errors, &a).dot(&times(&b, &self.variances)) / self.df
    }

    /// The correlations between the sampling errors of these weighted sums of means.
    pub fn correlations(&self, sums: &[Matrix]) -> Matrix {
        let weights = Vec::from_iter(sums.iter().map(|own| with_totals(&own.transpose())));
        let spread =
            Vec::from_iter(weights.iter().map(|own| times(&times(&self.errors, own), &self.variances)));
        let all = Matrix::from_fn(sums.len(), sums.len(), |a, b| spread[a].dot(&weights[b]));
        all.map_with_location(|a, b, own| own / (all[(a, a)] * all[(b, b)]).sqrt())
    }

    /// The pooled SD within groups of people's differences between the scores behind two means.
    pub fn sd_of_differences(&self, first: &[Part], second: &[Part]) -> f64 {
        let [[_, first], [_, second]] = [first, second].map(|parts| self.contrasts(parts));
        (self.error_products(&(first - second))[0].max(0.0) / self.df).sqrt()
    }

    /// The pooled SD within groups of the scores behind one mean.
    pub fn sd(&self, parts: &[Part]) -> f64 {
        let [_, measures] = self.contrasts(parts);
        (self.error_products(&measures)[0].max(0.0) / self.df).sqrt()
    }

    /// The sums of products of the residuals of the scores that the columns of `contrasts` make of the measures.
    fn error_products(&self, contrasts: &Matrix) -> Matrix {
        let contrasts = with_totals(contrasts);
        contrasts.tr_mul(&times(&self.errors, &contrasts))
    }

    /// An error within people is a difference of sums of products, so it carries their rounding too.
    fn least_error(&self, weights: &Matrix) -> f64 {
        let measures = self.means.ncols();
        let is_between = weights.column_iter().all(|own| own == weights.column(0));
        self.noise + if is_between { 0.0 } else { 1e-14 * self.errors.diagonal().rows(0, measures).sum() }
    }
}

/// With a further row of the columns' totals, which is the weight of a person's mean residual.
fn with_totals(weights: &Matrix) -> Matrix {
    let measures = weights.nrows();
    Matrix::from_fn(measures + 1, weights.ncols(), |row, column| match weights.column(column) {
        own if row < measures => own[row],
        own => Some(own.sum()).filter(|total| total.abs() > 1e-12 * own.amax()).unwrap_or(0.0),
    })
}
