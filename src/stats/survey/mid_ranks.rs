//! Weighted mid-ranks, with the rank correlation and the area under the ROC curve that are made of them.

use std::sync::Arc;

use super::{Statistic, WeightedOrder};
use crate::stats::classification::Confusion;
use crate::stats::roc::Cutoff;
use crate::stats::sum::dot;

/// The cases in ascending order, in runs of equal values.
pub struct Ties {
    order: WeightedOrder,
    /// Where each run starts, and where the last one ends.
    edges: Vec<u32>,
}

impl Ties {
    pub fn of(values: Arc<Vec<f64>>) -> Self {
        let order = WeightedOrder::of(values);
        let (value, n) =
            (|at: u32| order.values[order.cases[at as usize] as usize], order.cases.len() as u32);
        let edges = (0..=n).filter(|&at| at == 0 || at == n || value(at) != value(at - 1)).collect();
        Self { order, edges }
    }

    fn runs(&self) -> impl Iterator<Item = &[u32]> {
        self.edges.windows(2).map(|ends| &self.order.cases[ends[0] as usize..ends[1] as usize])
    }

    /// For each case, the sum of the `amounts` of those below it, and half of that of those that tie with it.
    fn mid_sums(&self, amounts: &[f64]) -> Vec<f64> {
        let (mut sums, mut below) = (vec![0.0; amounts.len()], 0.0);
        for run in self.runs() {
            let own: f64 = run.iter().map(|&case| amounts[case as usize]).sum();
            run.iter().for_each(|&case| sums[case as usize] = below + own / 2.0);
            below += own;
        }
        sums
    }

    /// The mid-ranks as z scores, and their SD. They are NaN if all the weight is on one value.
    fn standard_ranks(&self, weights: &[f64], total: f64) -> (Vec<f64>, f64) {
        let mut ranks = self.mid_sums(weights);
        ranks.iter_mut().for_each(|rank| *rank -= total / 2.0);
        let sd = (dot(&product(&ranks, weights), &ranks) / total).sqrt();
        let sd = if sd > 1e-9 * total { sd } else { f64::NAN };
        ranks.iter_mut().for_each(|rank| *rank /= sd);
        (ranks, sd)
    }
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// The weighted correlation of the weighted mid-ranks.
pub fn spearman(x: Arc<Vec<f64>>, y: Arc<Vec<f64>>) -> Statistic {
    let ties = Arc::new([x, y].map(Ties::of));
    let ranked = |ties: &[Ties; 2], weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        let ranks = ties.each_ref().map(|own| own.standard_ranks(weights, total));
        (dot(&product(&ranks[0].0, weights), &ranks[1].0) / total, ranks, total)
    };
    let own = ties.clone();
    Statistic::of_weights(move |weights| vec![ranked(&own, weights).0]).with_influence(move |weights| {
        let (rho, ranks, total) = ranked(&ties, weights);
        let cases = ranks[0].0.iter().zip(&ranks[1].0);
        let mut influence = Vec::from_iter(cases.map(|(u, v)| (u * v - rho * (u * u + v * v) / 2.0) / total));
        // A case's weight also raises the ranks of the cases above it.
        for side in 0..2 {
            let ((own, sd), (other, _)) = (&ranks[side], &ranks[1 - side]);
            let by_rank = own.iter().zip(other).map(|(own, other)| (other - rho * own) / (total * sd));
            let below = ties[side].mid_sums(&product(&Vec::from_iter(by_rank), weights));
            influence.iter_mut().zip(below).for_each(|(all, below)| *all -= below);
        }
        vec![influence]
    })
}

/// Scores, with who truly has a condition.
pub struct WeightedCurve {
    pub ties: Ties,
    pub actual: Arc<Vec<bool>>,
}

impl WeightedCurve {
    /// The weights of the cases and those of the others, each as shares of their own sum, with that sum.
    fn shares(&self, weights: &[f64]) -> [(Vec<f64>, f64); 2] {
        [true, false].map(|side| {
            let own =
                self.actual.iter().zip(weights).map(|(&is_case, weight)| f64::from(is_case == side) * weight);
            let mut own = Vec::from_iter(own);
            let total: f64 = own.iter().sum();
            own.iter_mut().for_each(|weight| *weight /= total);
            (own, total)
        })
    }

    /// The weighted share of the pairs in which the case scores higher. A tie counts half.
    pub fn area(self: Arc<Self>) -> Statistic {
        let own = self.clone();
        let area = move |weights: &[f64]| {
            let [(cases, _), (others, _)] = own.shares(weights);
            let area = dot(&cases, &own.ties.mid_sums(&others));
            // Rounding must not give an error to a perfect test, or to scores that all tie.
            vec![[0.5, 1.0].into_iter().find(|exact| (area - exact).abs() < 1e-11).unwrap_or(area)]
        };
        Statistic::of_weights(area).with_influence(move |weights| {
            let [(cases, of_cases), (others, of_others)] = self.shares(weights);
            let [cases_below, others_below] = [&cases, &others].map(|shares| self.ties.mid_sums(shares));
            let area = dot(&cases, &others_below);
            let of_case = |(at, &is_case): (usize, &bool)| match is_case {
                true => (others_below[at] - area) / of_cases,
                false => (1.0 - cases_below[at] - area) / of_others,
            };
            vec![self.actual.iter().enumerate().map(of_case).collect()]
        })
    }

    /// Each score in ascending order, with the weighted table that counts it and those above it as positive.
    pub fn cutoffs(&self, weights: &[f64]) -> Vec<Cutoff> {
        let mut below = [0.0; 2];
        let passed = Vec::from_iter(self.ties.runs().map(|run| {
            let before = below;
            run.iter().for_each(|&at| below[usize::from(self.actual[at as usize])] += weights[at as usize]);
            (self.ties.order.values[run[0] as usize], before)
        }));
        let cutoff = |(score, [rejections, misses]): (f64, [f64; 2])| Cutoff {
            score,
            table: Confusion {
                hits: below[1] - misses,
                false_alarms: below[0] - rejections,
                misses,
                rejections,
            },
        };
        passed.into_iter().map(cutoff).collect()
    }
}
