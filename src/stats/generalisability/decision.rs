//! Decision studies: how dependable a person's mean score is over chosen numbers of levels of each facet.

use super::bounds::Bounds;
use super::{Components, Effect, PERSONS, factors_of};
use crate::arithmetic::rounding::{ceil, tidied};
use crate::stats::root::root;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// People are compared with each other, so only what changes their standing is error. Its coefficient is G.
    Relative,
    /// Scores are held against a standard, so all but the persons' variance is error. Its coefficient is phi.
    Absolute,
}

/// What it costs to score one person.
#[derive(Clone)]
pub struct Costs {
    /// For each level of each facet.
    pub per_level: Vec<f64>,
    pub per_score: f64,
}

impl Costs {
    pub fn of(&self, sizes: &[f64]) -> f64 {
        let levels: f64 = self.per_level.iter().zip(sizes).map(|(cost, size)| cost * size).sum();
        tidied(levels + self.per_score * sizes.iter().product::<f64>())
    }
}

impl Decision {
    /// The share of an effect's component that is error in a mean over `sizes` levels of each facet.
    pub fn share(self, effect: Effect, sizes: &[f64]) -> f64 {
        match effect != PERSONS && (self == Self::Absolute || effect & PERSONS != 0) {
            true => factors_of(effect >> 1).map(|facet| sizes[facet]).product::<f64>().recip(),
            false => 0.0,
        }
    }
}

impl Components {
    /// The variance of the universe scores.
    pub fn universe(&self) -> f64 {
        self.each[0].variance()
    }

    pub fn error(&self, decision: Decision, sizes: &[f64]) -> f64 {
        self.each.iter().map(|it| it.variance() * decision.share(it.effect, sizes)).sum()
    }

    pub fn coefficient(&self, decision: Decision, sizes: &[f64]) -> f64 {
        self.universe() / (self.universe() + self.error(decision, sizes))
    }

    /// For each mean square, its terms in the universe-score variance and in the error variance.
    fn ratio_terms(&self, decision: Decision, sizes: &[f64]) -> Vec<(f64, f64)> {
        let universe = self.terms(&|effect| f64::from(effect == PERSONS));
        universe.into_iter().zip(self.terms(&|effect| decision.share(effect, sizes))).collect()
    }

    /// The delta method, with 2·MS²/df as the variance of each mean square. It is NaN if cells are empty.
    pub fn se(&self, decision: Decision, sizes: &[f64]) -> f64 {
        let (value, observed) =
            (self.coefficient(decision, sizes), self.universe() + self.error(decision, sizes));
        let variance = |((universe, error), of): ((f64, f64), &super::Component)| {
            2.0 * (((1.0 - value) * universe - value * error) / observed).powi(2)
                / of.source.map_or(f64::NAN, |it| it.df)
        };
        self.ratio_terms(decision, sizes).into_iter().zip(&self.each).map(variance).sum::<f64>().sqrt()
    }

    /// The coefficients c at which the bounds of (1 − c)·universe − c·error include 0, as in Gui et al. (1995). For G
    /// with one facet, this is the exact F interval. It is NaN if cells are empty.
    pub fn interval(&self, decision: Decision, sizes: &[f64], level: f64) -> (f64, f64) {
        let Some(sources) = self.sources() else { return (f64::NAN, f64::NAN) };
        let (bounds, terms) = (Bounds::new(&sources, level), self.ratio_terms(decision, sizes));
        let end = |bound: fn(&Bounds, &[f64]) -> f64| {
            let excess = |c: f64| {
                let terms =
                    terms.iter().map(|(universe, error)| ((1.0 - c) * universe - c * error) / self.total());
                bound(&bounds, &Vec::from_iter(terms))
            };
            if excess(0.0) <= 0.0 { 0.0 } else { root(excess, [0.0, 1.0], 1e-12) }
        };
        // The bounds take negative components as they are, so the coefficient could otherwise lie outside them.
        let value = self.coefficient(decision, sizes);
        (end(Bounds::lower).min(value), end(Bounds::upper).max(value))
    }

    /// The cheapest sizes, each up to its `most`, whose coefficient reaches `target`. Of equally cheap ones, it is the best.
    pub fn cheapest(&self, decision: Decision, target: f64, costs: &Costs, most: &[f64]) -> Option<Vec<f64>> {
        let (allowed, last) = (self.universe() * (1.0 - target) / target, most.len() - 1);
        if self.error(decision, most) > allowed * (1.0 + super::ROUNDING) {
            return None;
        }
        let merit = |sizes: &[f64]| (costs.of(sizes), self.error(decision, sizes));
        let (mut best, mut sizes) = ((merit(most), most.to_vec()), vec![1.0; most.len()]);
        loop {
            sizes[last] = 1.0;
            if costs.of(&sizes) <= best.0.0 {
                // The error is a + b / size in the last facet, so its size can be solved for.
                let with_one = self.error(decision, &sizes);
                sizes[last] = f64::INFINITY;
                let floor = self.error(decision, &sizes);
                sizes[last] = if with_one <= allowed {
                    1.0
                } else {
                    ceil(tidied((with_one - floor) / (allowed - floor)))
                };
                if (1.0..=most[last]).contains(&sizes[last]) && merit(&sizes) < best.0 {
                    best = (merit(&sizes), sizes.clone());
                }
            }
            let Some(facet) = (0..last).find(|&facet| sizes[facet] < most[facet]) else {
                return Some(best.1);
            };
            sizes[facet] += 1.0;
            sizes[..facet].fill(1.0);
        }
    }
}
