//! The corrections that bring a test statistic nearer to the chi-square distribution when the data aren't normal.

use rayon::prelude::*;

use super::blocks::{summed, trace_of_square};
use super::errors::Errors;
use super::fit::information;
use super::normal::{Margin, Scored, Units, inverted, pieces};
use super::ordinal::{Ordered, Slopes, times_slopes};
use super::{Equal, Fitted, Model, Parameter, Sample, Structure};
use crate::stats::covariance::Columns;
use crate::stats::model::algebra::{Matrix, times};

/// The statistic is divided by `factor`, and `shift` is then added.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    pub factor: f64,
    pub shift: f64,
}

impl Scaling {
    pub const NONE: Self = Self { factor: 1.0, shift: 0.0 };

    /// Matches the statistic's mean, which is `trace`.
    pub(super) fn of_mean(trace: f64, df: usize) -> Self {
        if df == 0 { Self::NONE } else { Self { factor: trace / df as f64, shift: 0.0 } }
    }

    /// Matches its mean and its variance, which is twice `squares` (Asparouhov and Muthén, 2010).
    fn shifted(trace: f64, squares: f64, df: usize) -> Self {
        let factor = (squares / df as f64).sqrt();
        if df == 0 { Self::NONE } else { Self { factor, shift: df as f64 - trace / factor } }
    }

    pub fn applied(self, chi2: f64) -> f64 {
        chi2 / self.factor + self.shift
    }
}

/// What the test of Yuan and Bentler (2000) needs of the data alone: [`Errors::trace`] for two models, whose means are free.
#[derive(Clone, Copy)]
pub struct Tails {
    pub(super) saturated: f64,
    pub(super) unrelated: f64,
}

impl Tails {
    pub fn of(fitted: &Fitted, columns: &[Columns], units: &Units) -> Self {
        let (p, mut tails) = (units.sds.len(), Self { saturated: 0.0, unrelated: 0.0 });
        for (sample, columns) in fitted.scored().zip(columns) {
            let (precision, _) = inverted(sample.covariances.clone()).unwrap_or((Matrix::zeros(p, p), 0.0));
            let piece = |rows| {
                let (mut rows, mut fourth) = (units.rows(columns, rows), 0.0);
                for mut row in rows.column_iter_mut() {
                    for (own, &Margin { n, mean, variance }) in
                        row.iter().zip(&sample.margins).filter(|(own, _)| !own.is_nan())
                    {
                        fourth += ((own - mean).powi(2) / variance).powi(2) / n as f64;
                    }
                    row -= &sample.means;
                }
                let pulls = precision.tr_mul(&rows);
                (
                    rows.column_iter().zip(pulls.column_iter()).map(|(a, b)| a.dot(&b).powi(2)).sum::<f64>(),
                    fourth,
                )
            };
            let parts: Vec<(f64, f64)> = pieces(sample.n).into_par_iter().map(piece).collect();
            tails.unrelated += (parts.iter().map(|own| own.1).sum::<f64>() + p as f64) / 2.0;
            // For complete rows the trace follows from Mardia's kurtosis.
            tails.saturated +=
                (parts.iter().map(|own| own.0).sum::<f64>() / sample.n as f64 + p as f64) / 2.0;
        }
        if fitted.scored().any(Scored::has_gaps) {
            tails.saturated = fitted.saturated().errors(Some((columns, units))).trace();
        }
        tails
    }
}

fn crossed(a: &Slopes, b: &Slopes, shape: [usize; 2]) -> Matrix {
    let mut sum = Matrix::zeros(shape[0], shape[1]);
    for (a, b) in a.iter().zip(b) {
        a.iter().for_each(|&(i, x)| b.iter().for_each(|&(j, y)| sum[(i, j)] += x * y));
    }
    sum
}

impl Fitted {
    pub(super) fn scored(&self) -> impl Iterator<Item = &Scored> {
        self.samples.iter().filter_map(|own| if let Sample::Scored(own) = own { Some(own) } else { None })
    }

    pub fn ordered(&self) -> impl Iterator<Item = &Ordered> {
        self.samples.iter().filter_map(|own| if let Sample::Ordered(own) = own { Some(own) } else { None })
    }

    fn saturated(&self) -> Self {
        let structure = Structure::new(
            Model::saturated(self.structure.model.items),
            self.samples.len(),
            true,
            vec![],
            Equal::Nothing,
            vec![],
        );
        let values = self.scored().map(|sample| {
            let value = |parameter: &Parameter| match *parameter {
                Parameter::Residuals(i, j) => sample.covariances[(i, j)],
                other => other.item().map_or(0.0, |item| sample.means[item]),
            };
            structure.parameters.iter().map(value).collect()
        });
        Self {
            values: values.collect(),
            structure,
            samples: self.samples.clone(),
            chi2: 0.0,
            unsettled: vec![],
        }
    }

    /// The scalings of the model's test and of the baseline's, whose degrees of freedom are given.
    pub(super) fn scalings(&self, errors: &Errors, tails: Option<Tails>, baseline_df: usize) -> [Scaling; 2] {
        let df = self.structure.df();
        match tails {
            _ if self.structure.is_ordered() => {
                let (mut trace, mut squares) = (0.0, 0.0);
                for sample in self.ordered() {
                    let pairs =
                        sample.sampling.view_range(sample.threshold_count().., sample.threshold_count()..);
                    (trace, squares) = (trace + pairs.trace(), squares + pairs.norm_squared());
                }
                [self.shifted(errors), Scaling::shifted(trace, squares, baseline_df)]
            }
            Some(Tails { saturated, unrelated }) => {
                let means = if self.structure.has_means { 0 } else { self.structure.model.items };
                [
                    Scaling::of_mean(saturated - errors.trace() - means as f64, df),
                    Scaling::of_mean(saturated - unrelated, baseline_df),
                ]
            }
            None => [Scaling::NONE; 2],
        }
    }

    /// The statistic is a quadratic form in the part of the sampling error that the model's slopes can't follow.
    fn shifted(&self, errors: &Errors) -> Scaling {
        let Errors { information: Some(information), scores: Some(scores) } = errors else {
            return Scaling { factor: f64::NAN, shift: 0.0 };
        };
        let (mut trace, mut squares) = (-errors.trace(), information.trace_of_square(scores));
        for (group, sample) in self.ordered().enumerate() {
            let free = self.structure.free_in(group);
            let slopes = sample.slopes(&self.implied(group), &free, true);
            let half = times_slopes(&sample.sampling, &slopes, free.len());
            let followed =
                information.inverse_in(group).dot(&own_products(&half)) * self.samples[group].size();
            (trace, squares) =
                (trace + sample.sampling.trace(), squares + sample.sampling.norm_squared() - 2.0 * followed);
        }
        Scaling::shifted(trace, squares, self.structure.df())
    }

    /// The scaling of the difference from a `stricter` model of ordered items (Satorra, 2000).
    pub(super) fn shifted_difference(&self, stricter: &Self, errors: &Errors) -> Option<Scaling> {
        let (own, other, implied) = (&self.structure, &stricter.structure, self.all_implied());
        let (mut plain, mut mixed) = (vec![], vec![]);
        for (group, sample) in self.ordered().enumerate() {
            let [a, b] = [own, other].map(|structure| structure.free_in(group));
            let slopes = sample.slopes(&implied[group], &a, false);
            plain.push(crossed(&slopes, &slopes, [a.len(); 2]));
            mixed.push(crossed(
                &slopes,
                &sample.slopes(&stricter.implied(group), &b, false),
                [a.len(), b.len()],
            ));
        }
        // The stricter model's directions, in this one's parameters.
        let directions = summed(own, own, &plain).cholesky()?.solve(&summed(own, other, &mixed));
        let information = summed(own, own, &information(own, &self.samples, &implied, true));
        let kept =
            directions.tr_mul(&information.tr_mul(&directions)).cholesky()?.solve(&directions.transpose());
        let lost = information.cholesky()?.inverse() - times(&directions, &kept);
        let product = lost.tr_mul(&summed(own, own, errors.scores.as_ref()?));
        Some(Scaling::shifted(product.trace(), trace_of_square(&product), other.df() - own.df()))
    }
}

fn own_products(matrix: &Matrix) -> Matrix {
    let column =
        |place: usize| {
            Vec::from_iter((0..matrix.ncols()).map(|other| {
                if other < place { 0.0 } else { matrix.column(place).dot(&matrix.column(other)) }
            }))
        };
    let columns: Vec<Vec<f64>> = (0..matrix.ncols()).into_par_iter().map(column).collect();
    let mut products = Matrix::from_vec(matrix.ncols(), matrix.ncols(), columns.concat());
    products.fill_upper_triangle_with_lower_triangle();
    products
}
