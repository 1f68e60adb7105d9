//! Scores on parallel items whose total has a given reliability.

use std::f64::consts::FRAC_PI_2;

use rayon::prelude::*;

use super::distribution::{Distribution, Normal};
use super::random::Random;
use super::test_theory::spearman_brown;

/// With fewer people than this, waking the threads costs more than drawing.
const WORTH_THREADS: usize = 10_000;

/// Items that each hold an equal part of the true score, and normal errors that add up to an SD of `sem`.
pub fn measured_items(true_scores: &[f64], items: usize, sem: f64, random: &mut Random) -> Vec<Vec<f64>> {
    let (k, error) = (items as f64, sem / (items as f64).sqrt());
    draw(true_scores, items, random, |true_score, noise| true_score / k + error * noise)
}

/// Items that half of all people pass, each when a mix of ability and luck is above 0.
#[derive(Clone, Copy, Debug)]
pub struct PassOrFail {
    items: usize,
    ability: f64,
    luck: f64,
}

impl PassOrFail {
    pub fn new(items: usize, reliability: f64) -> Self {
        // Normal variables that correlate sin(πφ/2) correlate φ once they are split at their medians.
        let shared = libm::sin(FRAC_PI_2 * spearman_brown(reliability, 1.0 / items as f64).value());
        Self { items, ability: shared.sqrt(), luck: (1.0 - shared).sqrt() }
    }

    /// The number of items that a person of this standard normal `ability` passes in the long run.
    pub fn true_score(self, ability: f64) -> f64 {
        self.items as f64 * Normal.cdf(self.ability * ability / self.luck)
    }

    pub fn answers(self, abilities: &[f64], random: &mut Random) -> Vec<Vec<i8>> {
        draw(abilities, self.items, random, |ability, luck| {
            i8::from(self.ability * ability + self.luck * luck > 0.0)
        })
    }
}

/// Each item has a generator of its own, so that threads change nothing.
fn draw<T: Send>(
    people: &[f64],
    items: usize,
    random: &mut Random,
    score: impl Fn(f64, f64) -> T + Sync,
) -> Vec<Vec<T>> {
    let streams = random.streams();
    let item = |item| {
        let mut random = streams.stream(item);
        people.iter().map(|&person| score(person, random.normal())).collect()
    };
    match people.len() < WORTH_THREADS {
        true => (0..items).map(item).collect(),
        false => (0..items).into_par_iter().map(item).collect(),
    }
}
