//! The modified large-sample bounds of Ting et al. (1990) on a sum of mean squares with weights of either sign.

use crate::stats::distribution::{Distribution, FisherF};
use crate::stats::intraclass::VarianceSource;

/// The authors' constants, for each mean square and each pair.
pub struct Bounds {
    /// The shares of itself by which a mean square's own interval reaches down and up: their G and H.
    reach: Vec<[f64; 2]>,
    /// For a positive term and a negative one.
    opposed: Vec<Vec<f64>>,
    /// For two positive terms.
    alike: Vec<Vec<f64>>,
}

impl Bounds {
    pub fn new(sources: &[VarianceSource], level: f64) -> Self {
        let tail = (1.0 - level) / 2.0;
        let variance = |df1: f64| FisherF { df1, df2: f64::INFINITY };
        let down = |df: f64| 1.0 - variance(df).upper_quantile(tail).recip();
        let reach: Vec<[f64; 2]> =
            sources.iter().map(|it| [down(it.df), variance(it.df).quantile(tail).recip() - 1.0]).collect();
        let table = |entry: &dyn Fn(usize, usize) -> f64| {
            (0..sources.len()).map(|a| (0..sources.len()).map(|b| entry(a, b)).collect()).collect()
        };
        let opposed = table(&|a, b| {
            let f = FisherF { df1: sources[a].df, df2: sources[b].df }.upper_quantile(tail);
            ((f - 1.0).powi(2) - (reach[a][0] * f).powi(2) - reach[b][1].powi(2)) / f
        });
        let alike = table(&|a, b| {
            let [first, second] = [a, b].map(|at| sources[at].df);
            let both = down(first + second) * (first + second);
            (both * both - (reach[a][0] * first).powi(2) - (reach[b][0] * second).powi(2)) / (first * second)
        });
        Self { reach, opposed, alike }
    }

    /// `terms` holds each mean square times its weight.
    pub fn lower(&self, terms: &[f64]) -> f64 {
        // Terms in units of the largest can be squared whatever the scale of the scores.
        let unit = terms.iter().fold(f64::MIN_POSITIVE, |most, term| term.abs().max(most));
        let positive = terms.iter().filter(|&&term| term > 0.0).count() as f64;
        let mut squared = 0.0;
        for (a, own) in terms.iter().map(|term| term / unit).enumerate() {
            squared += (own * self.reach[a][usize::from(own < 0.0)]).powi(2);
            for (b, other) in terms.iter().map(|term| term / unit).enumerate().filter(|_| own > 0.0) {
                if other < 0.0 {
                    squared -= self.opposed[a][b] * own * other;
                } else if other > 0.0 && b > a {
                    squared += self.alike[a][b] * own * other / (positive - 1.0);
                }
            }
        }
        terms.iter().sum::<f64>() - unit * squared.max(0.0).sqrt()
    }

    pub fn upper(&self, terms: &[f64]) -> f64 {
        -self.lower(&Vec::from_iter(terms.iter().map(|term| -term)))
    }
}
