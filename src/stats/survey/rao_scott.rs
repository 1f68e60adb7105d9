//! Pearson's tests of counts, with the second-order correction of Rao and Scott (1984) for a design.

use super::{Covariances, Estimate};
use crate::stats::distribution::{ChiSquare, Distribution, FisherF};
use crate::stats::model::algebra::{Matrix, Vector, times};

/// The test that the rows and the columns of a table are unrelated, as R's `svychisq` makes it.
#[derive(Clone, Copy)]
pub struct Association {
    pub f: f64,
    pub df1: f64,
    pub df2: f64,
    /// Cohen's w of the weighted shares.
    pub w: f64,
    /// The size of a simple random sample that would give the test the same mean.
    pub effective_n: f64,
}

/// The test of given shares, as R's `svygofchisq` makes it. `chi2` is already divided by its scale.
#[derive(Clone, Copy)]
pub struct Fit {
    pub chi2: f64,
    pub df: f64,
    pub w: f64,
    pub effective_n: f64,
}

/// What sampling and the plausible values give together (Rubin, 1987).
pub fn total_covariance(estimates: &[Estimate]) -> Matrix {
    let Covariances { within, between, versions } = Estimate::covariances(estimates);
    within + between * (1.0 + 1.0 / versions as f64)
}

/// The shares that unrelated rows and columns would give to cells that come row by row.
pub fn expected_shares(shares: &[f64], width: usize) -> Vec<f64> {
    let columns =
        Vec::from_iter((0..width).map(|column| shares[column..].iter().step_by(width).sum::<f64>()));
    let of_row = |row: &[f64]| {
        let total: f64 = row.iter().sum();
        columns.iter().map(move |column| total * column)
    };
    shares.chunks(width).flat_map(of_row).collect()
}

/// The square of Cohen's w.
pub fn misfit(shares: &[f64], expected: &[f64]) -> f64 {
    let sum: f64 =
        shares.iter().zip(expected).map(|(own, expected)| (own - expected).powi(2) / expected).sum();
    if sum < 1e-28 { 0.0 } else { sum }
}

/// The sum of the eigenvalues of a covariance matrix, and Satterthwaite's degrees of freedom for them.
fn satterthwaite(covariance: &Matrix) -> Option<(f64, f64)> {
    let trace = covariance.trace();
    (trace > 1e-20).then(|| (trace, trace * trace / covariance.norm_squared()))
}

impl Association {
    /// `cells` are the shares of the whole, row by row. `None` if a row or a column is empty, or they have no errors.
    pub fn of(cells: &[Estimate], width: usize) -> Option<Self> {
        let shares = Vec::from_iter(cells.iter().map(Estimate::value));
        let (misfit, basis) =
            (misfit(&shares, &expected_shares(&shares, width)), interactions(&shares, width));
        if basis.is_empty() || !misfit.is_finite() {
            return None;
        }
        let basis = Matrix::from_columns(&basis);
        let effects = times(&times(&basis.transpose(), &total_covariance(cells)), &basis);
        let (trace, df1) = satterthwaite(&effects)?;
        let (df2, effective_n) = (df1 * cells[0].design_df, basis.ncols() as f64 / trace);
        Some(Self { f: misfit / trace, df1, df2, w: misfit.sqrt(), effective_n })
    }

    pub fn p(&self) -> f64 {
        FisherF { df1: self.df1, df2: self.df2 }.upper(self.f)
    }
}

/// Contrasts among the cells that measure their interaction. In a simple random sample of one case they would be
/// uncorrelated, and each would have a variance of 1. Empty cells take no part.
fn interactions(shares: &[f64], width: usize) -> Vec<Vector> {
    let scale = Vector::from_iterator(
        shares.len(),
        shares.iter().map(|&share| if share > 0.0 { 1.0 / share.sqrt() } else { 0.0 }),
    );
    let mut basis: Vec<Vector> = vec![];
    for cell in (width..shares.len()).filter(|cell| cell % width > 0) {
        let (mut contrast, column) = (Vector::zeros(shares.len()), cell % width);
        for (place, sign) in [(0, 1.0), (column, -1.0), (cell - column, -1.0), (cell, 1.0)] {
            contrast[place] = sign * scale[place];
        }
        let length = contrast.norm();
        basis.iter().for_each(|earlier| contrast.axpy(-earlier.dot(&contrast), earlier, 1.0));
        if contrast.norm() > 1e-8 * length {
            basis.push(contrast.normalize());
        }
    }
    basis.iter().map(|contrast| contrast.component_mul(&scale)).collect()
}

impl Fit {
    /// `totals` are the sums of the weights in each category. `None` if they have no errors.
    pub fn of(totals: &[Estimate], expected: &[f64]) -> Option<Self> {
        let (count, whole) = (totals.len(), totals.iter().map(Estimate::value).sum::<f64>());
        let shares = Vec::from_iter(totals.iter().map(|total| total.value() / whole));
        // The derivative of each Pearson residual by each total, for a sample of one case.
        let slopes = Matrix::from_fn(count, count, |own, other| {
            (f64::from(own == other) - shares[own].midpoint(expected[own])) / (expected[own].sqrt() * whole)
        });
        let (trace, df) =
            satterthwaite(&times(&times(&slopes, &total_covariance(totals)), &slopes.transpose()))?;
        let misfit = misfit(&shares, expected);
        Some(Self {
            chi2: misfit * df / trace,
            df,
            w: misfit.sqrt(),
            effective_n: (count - 1) as f64 / trace,
        })
    }

    pub fn p(&self) -> f64 {
        ChiSquare { df: self.df }.upper(self.chi2)
    }
}
