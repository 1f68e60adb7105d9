//! The tests of Kruskal and Wallis (1952) and of Friedman (1937), as analyses of the variance of ranks.

use super::jackknife::Jackknife;
use crate::stats::distribution::{ChiSquare, Distribution, FisherF};
use crate::stats::one_way::{FTest, OneWay};
use crate::stats::order::mean_rank;

/// The sums of squares of ranks, between the things compared and within them.
#[derive(Clone)]
pub struct RankVariance {
    pub mean_ranks: Vec<f64>,
    sums: FTest,
}

impl RankVariance {
    /// From the sums of ranks that were given over all groups.
    pub fn of_groups(ranks: &OneWay) -> Self {
        let mean_ranks = ranks.groups.iter().map(|group| group.mean).collect();
        Self { mean_ranks, sums: ranks.test() }
    }

    /// Each row is ranked by itself.
    pub fn of_rows(columns: &[&[f64]]) -> Self {
        let (n, k) = (columns[0].len() as f64, columns.len() as f64);
        let (middle, mut totals, mut squares) = ((k + 1.0) / 2.0, vec![0.0; columns.len()], 0.0);
        let mut order = Vec::from_iter(0..columns.len());
        for row in 0..columns[0].len() {
            rank_row(columns, row, &mut order, &mut |column, rank| {
                totals[column] += rank;
                squares += (rank - middle) * (rank - middle);
            });
        }
        let explained = totals.iter().map(|total| (total - n * middle).powi(2)).sum::<f64>() / n;
        let sums = FTest {
            explained,
            residual: (squares - explained).max(0.0),
            df1: k - 1.0,
            df2: (n - 1.0) * (k - 1.0),
        };
        Self { mean_ranks: totals.iter().map(|total| total / n).collect(), sums }
    }

    /// The variance of the ranks, which ties make smaller.
    pub fn variance(&self) -> f64 {
        (self.sums.explained + self.sums.residual) / (self.sums.df1 + self.sums.df2)
    }

    /// H or Friedman's statistic, with the correction for ties.
    pub fn chi2(&self) -> f64 {
        self.sums.explained / self.variance()
    }

    pub fn df(&self) -> f64 {
        self.sums.df1
    }

    pub fn p(&self) -> f64 {
        ChiSquare { df: self.df() }.upper(self.chi2())
    }

    /// Epsilon squared, or Kendall's W.
    pub fn share(&self) -> f64 {
        self.sums.share()
    }

    /// What the share is on average when nothing differs.
    pub fn chance_share(&self) -> f64 {
        self.sums.chance_share()
    }

    /// For groups, Steiger's (2004) interval of the share, from the F ratio of the ranks (Conover and Iman, 1981).
    pub fn share_interval(&self, level: f64) -> (f64, f64) {
        let FTest { df1, df2, .. } = self.sums;
        let (low, high) = FisherF { df1, df2 }.noncentrality_interval(self.sums.f(), level);
        [low, high].map(|end| end / (end + df1 + df2 + 1.0)).into()
    }

    /// For the `columns` that were tested, the jackknife of arcsin √W, on which scale its variance is nearly constant.
    pub fn concordance_jackknife(&self, columns: &[&[f64]]) -> Jackknife {
        let (n, middle) = (columns[0].len() as f64, (columns.len() + 1) as f64 / 2.0);
        let (angle, squares) =
            (|w: f64| libm::asin(w.clamp(0.0, 1.0).sqrt()), self.sums.explained + self.sums.residual);
        let mut order = Vec::from_iter(0..columns.len());
        let without = |row: usize| {
            let (mut totals, mut own) = (0.0, 0.0);
            rank_row(columns, row, &mut order, &mut |column, rank| {
                totals += (n * (self.mean_ranks[column] - middle) - (rank - middle)).powi(2);
                own += (rank - middle).powi(2);
            });
            (angle(totals / (n - 1.0) / (squares - own)), 1.0)
        };
        Jackknife::of(angle(self.share()), &Vec::from_iter((0..columns[0].len()).map(without)))
    }
}

/// Calls `take` with each column and its rank in one row. `order` holds the places of the columns, in any order.
pub fn rank_row(columns: &[&[f64]], row: usize, order: &mut [usize], take: &mut dyn FnMut(usize, f64)) {
    order.sort_unstable_by(|&a, &b| columns[a][row].total_cmp(&columns[b][row]));
    let mut below = 0;
    for ties in order.chunk_by(|&a, &b| columns[a][row] == columns[b][row]) {
        ties.iter().for_each(|&column| take(column, mean_rank(below, ties.len())));
        below += ties.len();
    }
}
