//! Each person's most likely standing on the factors.

use rayon::prelude::*;

use super::normal::{Units, centre, inverted, pieces};
use super::{General, Implied};
use crate::stats::covariance::Columns;
use crate::stats::distribution::{Distribution, Normal};
use crate::stats::model::algebra::{Matrix, Vector, times};

const MOST_STEPS: usize = 50;
const SETTLED: f64 = 1e-8;

/// A column of scores for each factor, from a column for each person in each piece.
fn by_factor(parts: Vec<Matrix>) -> Vec<Vec<f64>> {
    (0..parts[0].nrows())
        .map(|factor| {
            parts.iter().flat_map(|part| Vec::from_iter(part.row(factor).iter().copied())).collect()
        })
        .collect()
}

impl Implied {
    /// With a row for the second-order factor, whose scores follow from those of the others.
    fn with_general(&self, scores: Matrix, general: Option<General>) -> Option<Matrix> {
        if general != Some(General::SecondOrder) {
            return Some(scores);
        }
        let (m, own) =
            (scores.nrows(), self.factors.clone().cholesky()?.solve(&self.general).tr_mul(&scores));
        let mut all = scores.insert_row(m, 0.0);
        all.set_row(m, &own);
        Some(all)
    }

    /// Scores by the regression method, which uses whichever answers a row has.
    pub fn regression_scores(
        &self,
        columns: &Columns,
        n: usize,
        units: &Units,
        general: Option<General>,
    ) -> Option<Vec<Vec<f64>>> {
        let (precision, _) = inverted(self.covariances.clone())?;
        let weights = precision.tr_mul(&times(&self.loadings, &self.factors));
        let piece = |rows| {
            let mut rows = units.rows(columns, rows);
            rows.as_mut_slice()
                .chunks_mut(units.sds.len())
                .for_each(|row| drop(centre(row, self, &precision)));
            self.with_general(weights.tr_mul(&rows), general)
        };
        pieces(n).into_par_iter().map(piece).collect::<Option<_>>().map(by_factor)
    }

    /// The mode of each person's posterior, given ordered answers. Residuals are taken as unrelated, as in lavaan.
    pub fn modal_scores(&self, codes: &[Vec<i8>], general: Option<General>) -> Option<Vec<Vec<f64>>> {
        let (prior, _) = inverted(self.factors.clone())?;
        let sds = Some(self.residuals.diagonal().map(f64::sqrt))
            .filter(|sds| sds.iter().all(|sd| sd.is_normal()))?;
        let slopes =
            Vec::from_iter(self.loadings.row_iter().zip(&sds).map(|(row, &sd)| row.transpose() / sd));
        let person = |row: usize| {
            let mut scores = Vector::zeros(prior.nrows());
            for _ in 0..MOST_STEPS {
                let (mut pull, mut curvature) = (-prior.tr_mul(&scores), prior.clone());
                for (item, slope) in slopes.iter().enumerate() {
                    let (code, centre) = (codes[item][row] as usize, slope.dot(&scores));
                    let edge =
                        |step: Option<usize>| Some(self.thresholds[item].get(step?)? / sds[item] - centre);
                    let (mean, variance) = truncated(edge(code.checked_sub(1)), edge(Some(code)));
                    pull.axpy(mean, slope, 1.0);
                    curvature.ger(1.0 - variance, slope, slope, 1.0);
                }
                let step = curvature.cholesky()?.solve(&pull);
                scores += &step / step.amax().max(1.0);
                if step.amax() < SETTLED {
                    break;
                }
            }
            Some(scores)
        };
        let piece = |rows: std::ops::Range<usize>| {
            self.with_general(Matrix::from_columns(&rows.map(person).collect::<Option<Vec<_>>>()?), general)
        };
        pieces(codes[0].len()).into_par_iter().map(piece).collect::<Option<_>>().map(by_factor)
    }
}

/// The mean and variance of a standard normal variable between two edges, either of which may be absent.
fn truncated(low: Option<f64>, high: Option<f64>) -> (f64, f64) {
    // This far out the density underflows, and the mean is next to the nearer edge.
    const FAR: f64 = 30.0;
    let (low, high) = (low.unwrap_or(-1e3), high.unwrap_or(1e3));
    let chance =
        if low > 0.0 { Normal.upper(low) - Normal.upper(high) } else { Normal.cdf(high) - Normal.cdf(low) };
    if low > FAR || high < -FAR {
        return (0.0_f64.clamp(low, high), 0.0);
    }
    let [below, above] = [low, high].map(|edge| Normal.density(edge) / chance);
    (below - above, (1.0 + low * below - high * above - (below - above).powi(2)).clamp(0.0, 1.0))
}
