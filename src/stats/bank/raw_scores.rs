//! What a raw score says in a population: about θ, and about passing.

use rayon::prelude::*;

use super::{Form, Population};

/// SDs of the trait to each side of its mean.
const REACH: f64 = 7.0;
const STEP: f64 = 0.025;

#[derive(Clone, Copy, Debug)]
pub struct RawScore {
    pub raw: i32,
    /// The mean and the SD of θ among those with this score (Thissen et al., 1995). NaN if no answers add up to it.
    pub theta: f64,
    pub se: f64,
    /// The root of the mean error variance of the raw score, among those with this score.
    pub sem: f64,
    /// Of the population.
    pub share: f64,
    /// The share with a lower score, and half of those with this one.
    pub below: f64,
}

/// Shares of the population (Lee, 2010). Someone deserves to pass if their expected score reaches the cut.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decisions {
    pub passing: f64,
    pub deserving: f64,
    /// Would get the same decision from two independent sittings.
    pub consistency: f64,
    /// Pass without deserving to.
    pub false_passes: f64,
    pub false_failures: f64,
}

impl Decisions {
    pub fn accuracy(&self) -> f64 {
        1.0 - self.false_passes - self.false_failures
    }

    /// The consistency of two decisions that have nothing to do with each other.
    pub fn by_chance(&self) -> f64 {
        self.passing.powi(2) + (1.0 - self.passing).powi(2)
    }

    pub fn kappa(&self) -> f64 {
        let room = 1.0 - self.by_chance();
        if room > 1e-9 { ((self.consistency - self.by_chance()) / room).max(0.0) } else { f64::NAN }
    }
}

/// The middles of even cells, each with its θ and its share of the population. One cell ends at `edge`.
fn cells(population: Population, edge: f64) -> Vec<(f64, f64)> {
    let offset = ((edge - population.mean) / population.sd + REACH).rem_euclid(STEP);
    let middles = (0..(2.0 * REACH / STEP) as usize).map(|cell| (cell as f64 - 0.5) * STEP + offset - REACH);
    let heights: Vec<(f64, f64)> = middles.map(|z| (population.theta(z), libm::exp(-0.5 * z * z))).collect();
    let total: f64 = heights.iter().map(|cell| cell.1).sum();
    heights.into_iter().map(|(theta, height)| (theta, height / total)).collect()
}

impl Form<'_> {
    /// For each raw score from the lowest.
    pub fn score_table(&self, population: Population) -> Vec<RawScore> {
        let cells = cells(population, population.mean);
        let at_cell = |&(theta, _): &(f64, f64)| (self.raw_score_chances(theta), self.error_variance(theta));
        let at_cells: Vec<_> = cells.par_iter().map(at_cell).collect();
        let mut below = 0.0;
        let row = |(place, raw): (usize, i32)| {
            let [mut share, mut first, mut second, mut errors] = [0.0; 4];
            for (&(theta, prior), (chances, error_variance)) in cells.iter().zip(&at_cells) {
                let (weight, gap) = (prior * chances[place], theta - population.mean);
                share += weight;
                first += weight * gap;
                second += weight * gap * gap;
                errors += weight * error_variance;
            }
            below += share;
            let (gap, sem) = (first / share, (errors / share).sqrt());
            let se = (second / share - gap * gap).abs().sqrt();
            RawScore { raw, theta: population.mean + gap, se, sem, share, below: below - share / 2.0 }
        };
        self.raw_scores().enumerate().map(row).collect()
    }

    /// The chance of a raw score of `cut` or more.
    pub fn chance_of_passing(&self, cut: f64, theta: f64) -> f64 {
        let chances = self.raw_scores().zip(self.raw_score_chances(theta));
        chances
            .filter(|&(raw, _)| f64::from(raw) >= cut)
            .map(|(_, chance)| chance)
            .sum::<f64>()
            .clamp(0.0, 1.0)
    }

    pub fn decisions(&self, cut: f64, population: Population) -> Decisions {
        let cells = cells(population, self.theta_at(cut).unwrap_or(population.mean));
        let chances: Vec<f64> =
            cells.par_iter().map(|&(theta, _)| self.chance_of_passing(cut, theta)).collect();
        // An expected score comes near the highest raw score, and may round to it, but never reaches it.
        let can_deserve = cut < f64::from(*self.raw_scores().end());
        let mut all = Decisions::default();
        for (&(theta, share), pass) in cells.iter().zip(chances) {
            all.passing += share * pass;
            all.consistency += share * (pass * pass + (1.0 - pass) * (1.0 - pass));
            if can_deserve && self.expected_score(theta) >= cut {
                all.deserving += share;
                all.false_failures += share * (1.0 - pass);
            } else {
                all.false_passes += share * pass;
            }
        }
        all
    }
}
