//! Where the search for a model's estimates begins.

use super::structure::{General, Parameter, Structure};
use super::{Implied, Sample};
use crate::stats::model::algebra::{Matrix, Vector, eigen, times};

/// How many different starts there are.
pub const STARTS: usize = 6;

/// The loadings of one factor, from a few rounds of principal axes. The first is positive.
fn one_factor(mut r: Matrix) -> Vector {
    const ROUNDS: usize = 8;
    let (k, mut loadings) = (r.nrows(), Vector::zeros(r.nrows()));
    r.fill_diagonal(0.5);
    let (_, vectors) = eigen(r.clone());
    let mut direction: Vector = vectors.column(0).into();
    for _ in 0..ROUNDS {
        let product = r.tr_mul(&direction);
        let size = product.norm().max(f64::MIN_POSITIVE);
        (loadings, direction) = (&product / size.sqrt(), product / size);
        (0..k).for_each(|item| r[(item, item)] = loadings[item].powi(2).clamp(0.05, 0.9));
    }
    let sign = loadings[0].signum();
    loadings.map(|own| (sign * own).signum() * own.abs().clamp(0.1, 0.9))
}

/// Each of a group's parameters. Later attempts are scattered about the first, always in the same way.
pub fn values(structure: &Structure, sample: &Sample, attempt: usize) -> Vec<f64> {
    let (model, r, sds) =
        (&structure.model, sample.correlations(), sample.covariances().diagonal().map(f64::sqrt));
    let columns = model.columns();
    let mut loadings = Matrix::zeros(model.items, columns.len());
    for (factor, items) in columns.iter().enumerate() {
        let own = one_factor(r.select_rows(items).select_columns(items));
        items.iter().zip(&own).for_each(|(&item, &own)| loadings[(item, factor)] = own);
    }
    for mut row in loadings.row_iter_mut() {
        row /= (row.iter().filter(|own| **own != 0.0).count() as f64).sqrt();
    }
    let (shared, lengths) = (loadings.tr_mul(&times(&r, &loadings)), loadings.tr_mul(&loadings).diagonal());
    let among = shared.map_with_location(|a, b, own| {
        if a == b { 1.0 } else { (own / (lengths[a] * lengths[b])).clamp(-0.7, 0.7) }
    });
    let general = match model.general {
        Some(General::SecondOrder) => one_factor(among.clone()),
        _ => Vector::zeros(columns.len()),
    };
    let own_sd = |factor: usize| (1.0 - general[factor].powi(2)).sqrt();
    let value = |(place, &parameter): (usize, &Parameter)| {
        let scatter =
            libm::sin((attempt * (place + 1) * (place + 7)) as f64) * attempt as f64 / STARTS as f64;
        match (parameter, sample) {
            (Parameter::Loading { item, factor }, _) => {
                (loadings[(item, factor)] + scatter / 2.0) * sds[item] * own_sd(factor)
            }
            (Parameter::General(factor), _) => general[factor] / own_sd(factor) * (1.0 + scatter),
            (Parameter::Factors(a, b), _) if a != b => {
                among[(a, b)] * if attempt % 2 == 1 { 0.0 } else { 1.0 / (1.0 + attempt as f64) }
            }
            (Parameter::Residuals(i, j), Sample::Scored(_)) if i == j => {
                (1.0 - loadings.row(i).norm_squared()).max(0.2) * sds[i] * sds[i]
            }
            (Parameter::Intercept(item), Sample::Scored(sample)) => sample.means[item],
            (Parameter::Threshold { item, step }, Sample::Ordered(sample)) => sample.thresholds[item][step],
            _ => parameter.fixed(),
        }
    };
    structure.parameters.iter().enumerate().map(value).collect()
}

/// The estimates of one model as a start for `next`, whose ordered items may be measured in their residuals' SDs.
pub fn carried(before: &Structure, values: &[Vec<f64>], next: &Structure) -> Vec<Vec<f64>> {
    if before.has_totals() == next.has_totals() {
        return values.into();
    }
    let sds = Implied::new(before, &values[0]).residuals.diagonal().map(|variance| variance.max(0.05).sqrt());
    let rescaled = |(parameter, value): (&Parameter, &f64)| match *parameter {
        Parameter::Residuals(i, j) => value / (sds[i] * sds[j]),
        other => value / other.item().map_or(1.0, |item| sds[item]),
    };
    values.iter().map(|own| next.parameters.iter().zip(own).map(rescaled).collect()).collect()
}
