//! Weighted quantiles.

use std::sync::Arc;

/// Rounding must not decide whether a share is reached, or rescaling the weights would move a quantile.
const ROUNDING: f64 = 1e-11;

/// Values that are sorted once, for any weights.
pub struct WeightedOrder {
    pub values: Arc<Vec<f64>>,
    /// The cases, in ascending order of their values.
    pub cases: Vec<u32>,
}

impl WeightedOrder {
    pub fn of(values: Arc<Vec<f64>>) -> Self {
        let mut pairs = Vec::from_iter(values.iter().copied().zip(0..));
        pairs.sort_unstable_by(|a: &(f64, u32), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Self { cases: pairs.into_iter().map(|(_, case)| case).collect(), values }
    }

    /// For each share, the lowest value with at least that share of the weight at or below it, as in R's
    /// `svyquantile`. A share outside 0 to 1 gives NaN.
    pub fn quantiles(&self, weights: &[f64], shares: &[f64]) -> Vec<f64> {
        let mut total = 0.0;
        let running = Vec::from_iter(self.cases.iter().map(|&case| {
            total += weights[case as usize];
            total
        }));
        let quantile = |share: &f64| {
            let place = running.partition_point(|&sum| sum <= 0.0 || sum < (share - ROUNDING) * total);
            let case = self.cases.get(place).filter(|_| (0.0..=1.0).contains(share));
            case.map_or(f64::NAN, |&case| self.values[case as usize])
        };
        shares.iter().map(quantile).collect()
    }
}
