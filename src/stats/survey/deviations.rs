//! How far an estimate moves under other weights.

use super::sums::add_dots;
use super::{Clusters, Design};
use crate::stats::model::algebra::Matrix;

/// The deviations of this many units stay in the processor's cache while every pair of estimates goes by.
const BLOCK: usize = 256;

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

    /// Clusters' totals as deviations whose squares add up to the variance. One more for each stratum stands for all its
    /// clusters that have no value.
    fn scaled_in_strata(mut self, clusters: &Clusters) -> Vec<f64> {
        let strata = clusters.by_stratum(&self.units);
        self.values.reserve_exact(strata.len());
        for (all, held) in strata {
            let (size, values) = (all.len() as f64, &mut self.values[held]);
            let (mean, scale) = (values.iter().sum::<f64>() / size, (size / (size - 1.0)).sqrt());
            values.iter_mut().for_each(|value| *value = (*value - mean) * scale);
            let absent = size - values.len() as f64;
            self.values.push(absent.sqrt() * mean * scale);
        }
        self.values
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
    /// The sampling covariances of some estimates, from their deviations in the same units. Those of a replicate are
    /// already scaled, and those of the linear method are the clusters' totals.
    pub(super) fn covariances(&self, method: Method, each: impl Iterator<Item = Sparse>) -> Matrix {
        let each = Vec::from_iter(each.map(|own| match (method, self.clusters()) {
            (Method::Linear, Some(clusters)) => own.scaled_in_strata(clusters),
            _ => own.values,
        }));
        let (mut matrix, mut block) = (Matrix::zeros(each.len(), each.len()), vec![]);
        let units = each.first().map_or(0, Vec::len);
        for start in (0..units).step_by(BLOCK) {
            let length = BLOCK.min(units - start);
            block.clear();
            each.iter().for_each(|own| block.extend(&own[start..start + length]));
            let columns = matrix.as_mut_slice().chunks_mut(each.len()).zip(block.chunks(length));
            columns.enumerate().for_each(|(at, (column, own))| add_dots(&mut column[..=at], &block, own));
        }
        matrix.fill_lower_triangle_with_upper_triangle();
        matrix
    }
}
