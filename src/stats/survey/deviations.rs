//! How far an estimate moves under other weights.

use super::Design;
use crate::stats::sum::dot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The replicate weights of the file.
    Given,
    Jackknife,
    /// Taylor's linearisation (Binder, 1983), which the jackknife approaches when the clusters are many.
    Linear,
    Bootstrap,
}

/// A value for some units, and 0 for all others.
#[derive(Clone, Default)]
pub(super) struct Sparse {
    /// In ascending order.
    pub units: Vec<u32>,
    pub values: Vec<f64>,
}

impl Sparse {
    /// Adds up the values of each unit.
    pub fn totals(mut pairs: Vec<(u32, f64)>) -> Self {
        pairs.sort_by_key(|(unit, _)| *unit);
        let runs = pairs.chunk_by(|a, b| a.0 == b.0);
        let (units, values) =
            runs.map(|run| (run[0].0, run.iter().map(|(_, value)| value).sum::<f64>())).unzip();
        Self { units, values }
    }

    pub fn times(mut self, factor: f64) -> Self {
        self.values.iter_mut().for_each(|value| *value *= factor);
        self
    }

    pub fn plus(mut self, other: Self) -> Self {
        if self.units == other.units {
            self.values.iter_mut().zip(other.values).for_each(|(own, other)| *own += other);
            return self;
        }
        Self::totals([self, other].into_iter().flat_map(|it| it.units.into_iter().zip(it.values)).collect())
    }

    /// With an entry for each unit of `other` too.
    pub fn widened_to(self, other: &Self) -> Self {
        if self.units == other.units {
            return self;
        }
        self.plus(Self { units: other.units.clone(), values: vec![0.0; other.units.len()] })
    }
}

impl Design {
    /// The sampling covariance of two estimates, from their deviations in the same units. Those of a replicate are
    /// already scaled, and those of the linear method are the clusters' totals.
    pub(super) fn covariance(&self, method: Method, a: &Sparse, b: &Sparse) -> f64 {
        let (Method::Linear, Some(clusters)) = (method, self.clusters()) else {
            return dot(&a.values, &b.values);
        };
        let of_stratum = |(all, held): (std::ops::Range<u32>, std::ops::Range<usize>)| {
            let (size, x, y) = (all.len() as f64, &a.values[held.clone()], &b.values[held]);
            let [mean_x, mean_y] = [x, y].map(|values| values.iter().sum::<f64>() / size);
            let present: f64 = x.iter().zip(y).map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
            (present + (size - x.len() as f64) * mean_x * mean_y) * size / (size - 1.0)
        };
        clusters.by_stratum(&a.units).into_iter().map(of_stratum).sum()
    }
}
