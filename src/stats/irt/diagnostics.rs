//! What a fitted model says of each person, and how well each item follows it.

use rayon::prelude::*;

use super::item::moments;
use super::posterior::Posterior;
use super::search::Fit;
use crate::stats::random::Streams;

/// People whose draws come from one stream.
const PEOPLE_IN_A_STREAM: usize = 1_024;

/// The mean (EAP) and the SD of a person's posterior.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub theta: f64,
    pub se: f64,
}

/// Each is taken over the people's posteriors, since point estimates of θ would bias it.
#[derive(Clone, Copy, Debug)]
pub struct ItemFit {
    /// The mean squared residual over its expected value.
    pub infit: f64,
    /// The mean of the squared standardised residuals.
    pub outfit: f64,
    /// The root mean squared gap between the observed and the modelled curve, as a share of the item's range.
    pub rmsd: f64,
}

impl Fit {
    /// For each person. One who answered nothing gets the mean and SD of their group.
    pub fn scores(&self) -> Vec<Score> {
        let grid = self.grid.refined(1.5);
        let (likelihoods, nodes) = (self.likelihoods(&grid), &grid.nodes);
        let score = |posterior: &mut Posterior, pattern| {
            likelihoods.posterior(pattern, 1.0, posterior);
            let posterior = &posterior.weights;
            let theta: f64 = posterior.iter().zip(nodes).map(|(weight, node)| weight * node).sum();
            let variance: f64 =
                posterior.iter().zip(nodes).map(|(weight, node)| weight * (node - theta).powi(2)).sum();
            Score { theta, se: variance.sqrt() }
        };
        let patterns = (0..self.responses.weights.len()).into_par_iter().with_min_len(2_000);
        let by_pattern: Vec<Score> = patterns.map_init(|| likelihoods.blank(), score).collect();
        self.responses.pattern_of.iter().map(|&pattern| by_pattern[pattern as usize]).collect()
    }

    /// For each of `draws`, a value from each person's posterior (Mislevy, 1991).
    pub fn plausible_values(&self, draws: usize, streams: Streams) -> Vec<Vec<f64>> {
        // A value is spread evenly about its node, which adds next to no variance on so fine a grid.
        let grid = self.grid.refined(8.0);
        let (likelihoods, last) = (self.likelihoods(&grid), grid.nodes.len() - 1);
        let of_people = |(stream, patterns): (usize, &[u32])| {
            let (mut random, mut posterior, mut values) =
                (streams.stream(stream), likelihoods.blank(), vec![]);
            for &pattern in patterns {
                likelihoods.posterior(pattern as usize, 1.0, &mut posterior);
                let below = &mut posterior.weights;
                (0..last).for_each(|node| below[node + 1] += below[node]);
                values.extend((0..draws).map(|_| {
                    let share = random.uniform();
                    let node = below.partition_point(|&below| below < share).min(last);
                    grid.nodes[node] + grid.step() * (random.uniform() - 0.5)
                }));
            }
            values
        };
        let runs = self.responses.pattern_of.par_chunks(PEOPLE_IN_A_STREAM).enumerate();
        let runs: Vec<Vec<f64>> = runs.map(of_people).collect();
        (0..draws)
            .map(|draw| runs.iter().flat_map(|run| run.chunks(draws).map(|own| own[draw])).collect())
            .collect()
    }

    pub fn item_fits(&self) -> Vec<ItemFit> {
        let fit = |(item, counts): (&super::Item, &Vec<Vec<f64>>)| {
            let [mut people, mut squares, mut variances, mut standardised, mut gaps] = [0.0; 5];
            for (node, &theta) in self.grid.nodes.iter().enumerate() {
                let over = |term: &dyn Fn(usize) -> f64| (0..counts.len()).map(term).sum::<f64>();
                let (mean, variance) = moments(&item.probabilities(theta));
                let residual = |category: usize| category as f64 - mean;
                let here = over(&|category| counts[category][node]).max(1e-300);
                let squared = over(&|category| counts[category][node] * residual(category).powi(2));
                people += here;
                squares += squared;
                variances += here * variance;
                standardised += squared / variance.max(1e-12);
                gaps += over(&|category| counts[category][node] * residual(category)).powi(2) / here;
            }
            let rmsd = (gaps / people).sqrt() / item.intercepts.len() as f64;
            ItemFit { infit: squares / variances, outfit: standardised / people, rmsd }
        };
        self.items.iter().zip(&self.expected.counts).map(fit).collect()
    }
}
