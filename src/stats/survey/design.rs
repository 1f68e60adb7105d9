//! How a table was sampled, and the other weights that show its sampling errors.

use std::ops::Range;
use std::sync::Arc;

use super::deviations::Method;
use super::rank::rank;
use crate::stats::random::Random;

/// Above this many clusters, a statistic is linearised if it can be.
const MOST_JACKKNIFED: usize = 500;
/// With this many resamples, a standard error is off by about 1% through their luck.
pub const RESAMPLES: usize = 5_000;

/// Rows are known by their position in the table, from 0.
pub struct Design {
    /// `None` if all rows count alike.
    pub weights: Option<Arc<Vec<f64>>>,
    pub sampled: Sampled,
}

pub enum Sampled {
    InClusters(Clusters),
    /// A variance is `factor` times the sum of the squared deviations that these weights give.
    WithReplicates {
        columns: Vec<Arc<Vec<f64>>>,
        factor: f64,
    },
}

/// They are numbered stratum by stratum. Each stratum has at least two.
pub struct Clusters {
    /// `None` if each row is a cluster, in its own order.
    pub of_row: Option<Vec<u32>>,
    /// The first cluster of each stratum, and then their number.
    pub starts: Vec<u32>,
}

/// One set of weights.
#[derive(Clone, Default)]
pub enum Replicate {
    #[default]
    Full,
    Given(usize),
    /// This cluster is left out, and the others of its stratum make up for it.
    Without(u32),
    /// What the weights of each cluster are multiplied by.
    Drawn(Arc<Vec<f64>>),
}

/// The sets of weights that a statistic is computed under, one after another.
#[derive(Clone)]
pub struct Plan {
    pub(super) method: Method,
    /// The number of each set: that of the given column, of the cluster that is left out, or of the resample.
    pub(super) units: Vec<u32>,
}

impl Plan {
    pub fn rounds(&self) -> usize {
        self.units.len()
    }
}

impl Clusters {
    pub fn count(&self) -> usize {
        self.starts.last().map_or(0, |&count| count as usize)
    }

    #[inline]
    pub fn of(&self, position: u32) -> u32 {
        self.of_row.as_ref().map_or(position, |of_row| of_row[position as usize])
    }

    /// The clusters of the stratum that this one is in.
    pub(super) fn stratum(&self, cluster: u32) -> Range<u32> {
        let next = self.starts.partition_point(|&start| start <= cluster);
        self.starts[next - 1]..self.starts[next]
    }

    /// Those that hold any of the rows, in ascending order.
    pub(super) fn holding(&self, positions: &[u32]) -> Vec<u32> {
        let mut clusters = Vec::from_iter(positions.iter().map(|&position| self.of(position)));
        // The rows of a cluster mostly stand together, which leaves little to sort.
        clusters.dedup();
        clusters.sort_unstable();
        clusters.dedup();
        clusters
    }

    /// Whether no two of these rows share a cluster.
    pub fn are_single_rows(&self, positions: &[u32]) -> bool {
        let mut rows = positions.to_vec();
        rows.sort();
        rows.dedup();
        self.holding(&rows).len() == rows.len()
    }

    /// Ascending clusters, stratum by stratum: all the clusters of each, and the places of those that are given.
    pub(super) fn by_stratum(&self, clusters: &[u32]) -> Vec<(Range<u32>, Range<usize>)> {
        let (mut strata, mut first) = (vec![], 0);
        while let Some(&cluster) = clusters.get(first) {
            let stratum = self.stratum(cluster);
            let end = first + clusters[first..].partition_point(|&cluster| cluster < stratum.end);
            strata.push((stratum, first..end));
            first = end;
        }
        strata
    }

    /// Rao and Wu's (1988) bootstrap, which draws one cluster fewer than each stratum has.
    pub fn resample(&self, random: &mut Random) -> Replicate {
        let mut times = vec![0.0; self.count()];
        for ends in self.starts.windows(2) {
            let size = ends[1] - ends[0];
            let step = f64::from(size) / f64::from(size - 1);
            (1..size).for_each(|_| times[(ends[0] + random.below(size)) as usize] += step);
        }
        Replicate::Drawn(Arc::new(times))
    }

    pub fn are_many(&self) -> bool {
        self.count() > MOST_JACKKNIFED
    }
}

impl Design {
    /// A simple random sample.
    pub fn simple(rows: usize) -> Self {
        let clusters = Clusters { of_row: None, starts: vec![0, rows as u32] };
        Self { weights: None, sampled: Sampled::InClusters(clusters) }
    }

    pub fn clusters(&self) -> Option<&Clusters> {
        if let Sampled::InClusters(clusters) = &self.sampled { Some(clusters) } else { None }
    }

    pub fn weights_at(&self, replicate: &Replicate, positions: &[u32]) -> Vec<f64> {
        let gathered = |all: &[f64]| Vec::from_iter(positions.iter().map(|&at| all[at as usize]));
        let full = || self.weights.as_ref().map_or_else(|| vec![1.0; positions.len()], |all| gathered(all));
        let scaled = |clusters: &Clusters, factor: &dyn Fn(u32) -> f64| {
            let mut weights = full();
            weights.iter_mut().zip(positions).for_each(|(weight, &at)| *weight *= factor(clusters.of(at)));
            weights
        };
        match (replicate, &self.sampled) {
            (Replicate::Given(column), Sampled::WithReplicates { columns, .. }) => {
                gathered(&columns[*column])
            }
            (Replicate::Drawn(times), Sampled::InClusters(clusters)) => {
                scaled(clusters, &|cluster| times[cluster as usize])
            }
            (&Replicate::Without(gone), Sampled::InClusters(clusters)) => {
                let stratum = clusters.stratum(gone);
                let size = stratum.len() as f64;
                scaled(clusters, &|cluster| match stratum.contains(&cluster) {
                    _ if cluster == gone => 0.0,
                    true => size / (size - 1.0),
                    false => 1.0,
                })
            }
            _ => full(),
        }
    }

    /// For a statistic of these rows that must be computed afresh each time. The jackknife needs it to be smooth.
    pub fn plan(&self, positions: &[u32], is_smooth: bool) -> Plan {
        let (method, units) = match &self.sampled {
            Sampled::WithReplicates { columns, .. } => {
                (Method::Given, Vec::from_iter(0..columns.len() as u32))
            }
            Sampled::InClusters(clusters) if is_smooth && clusters.count() <= RESAMPLES => {
                let strata = clusters.by_stratum(&clusters.holding(positions));
                (Method::Jackknife, strata.into_iter().flat_map(|(all, _)| all).collect())
            }
            Sampled::InClusters(_) => (Method::Bootstrap, Vec::from_iter(0..RESAMPLES as u32)),
        };
        Plan { method, units }
    }

    pub fn replicate(&self, plan: &Plan, round: usize) -> Replicate {
        let unit = plan.units[round];
        match (&self.sampled, plan.method) {
            (Sampled::WithReplicates { .. }, _) => Replicate::Given(unit as usize),
            // Every statistic has the same resamples, so that two of them can be compared.
            (Sampled::InClusters(clusters), Method::Bootstrap) => {
                clusters.resample(&mut Random::seeded(&[b"design", &unit.to_le_bytes()]))
            }
            (Sampled::InClusters(_), _) => Replicate::Without(unit),
        }
    }

    /// What the square of one unit's deviation is multiplied by.
    pub(super) fn factor(&self, method: Method, unit: u32) -> f64 {
        match (&self.sampled, method) {
            (Sampled::WithReplicates { factor, .. }, _) => *factor,
            (_, Method::Bootstrap) => 1.0 / RESAMPLES as f64,
            (Sampled::InClusters(clusters), _) => 1.0 - 1.0 / clusters.stratum(unit).len() as f64,
        }
    }

    /// One less than the rank of the replicate weights in these rows, as in R's survey. For all rows of a clustered
    /// sample, that is the number of clusters minus the number of strata.
    pub fn df(&self, positions: &[u32]) -> f64 {
        let rank = match &self.sampled {
            Sampled::WithReplicates { columns, .. } => rank(columns, positions),
            Sampled::InClusters(clusters) => {
                let strata = clusters.by_stratum(&clusters.holding(positions));
                let contrasts = strata.iter().map(|(all, held)| held.len().min(all.len() - 1)).sum::<usize>();
                contrasts + usize::from(strata.iter().any(|(all, held)| held.len() == all.len()))
            }
        };
        rank as f64 - 1.0
    }
}
