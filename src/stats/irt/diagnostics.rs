//! What a fitted model says of each person, and how well each item follows it.

use rayon::prelude::*;

use super::posterior::Likelihoods;
use super::search::Fit;

/// The mean (EAP) and the SD of a person's posterior, on the scale of a standard normal trait.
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
    /// For each person. One who answered nothing gets the population's 0 and 1.
    pub fn scores(&self) -> Vec<Score> {
        let (likelihoods, nodes) =
            (Likelihoods::new(&self.responses, &self.items, &self.grid), &self.grid.nodes);
        let score = |posterior: &mut Vec<f64>, pattern| {
            likelihoods.posterior(pattern, 1.0, posterior);
            let theta: f64 = posterior.iter().zip(nodes).map(|(weight, node)| weight * node).sum();
            let variance: f64 =
                posterior.iter().zip(nodes).map(|(weight, node)| weight * (node - theta).powi(2)).sum();
            Score { theta, se: variance.sqrt() }
        };
        let patterns = (0..self.responses.weights.len()).into_par_iter().with_min_len(2_000);
        let by_pattern: Vec<Score> = patterns.map_init(|| vec![0.0; nodes.len()], score).collect();
        self.responses.pattern_of.iter().map(|&pattern| by_pattern[pattern as usize]).collect()
    }

    pub fn item_fits(&self) -> Vec<ItemFit> {
        let fit = |(item, counts): (&super::Item, &Vec<Vec<f64>>)| {
            let [mut people, mut squares, mut variances, mut standardised, mut gaps] = [0.0; 5];
            for (node, &theta) in self.grid.nodes.iter().enumerate() {
                let over = |term: &dyn Fn(usize) -> f64| (0..counts.len()).map(term).sum::<f64>();
                let residual = |category: usize| category as f64 - item.expected_score(theta);
                let here = over(&|category| counts[category][node]).max(1e-300);
                let variance =
                    over(&|category| item.probability(category, theta) * residual(category).powi(2));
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
