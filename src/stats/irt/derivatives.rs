//! The log-likelihood that there would be if θ were known, differentiated by the parameters.

use nalgebra::DVector;

use super::item::{Item, logistic};
use super::model::{Layout, Population};
use super::posterior::{Expected, Grid};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curvature {
    Observed,
    /// It differs only with a lower asymptote, where the observed one can point a search the wrong way.
    Expected,
}

/// One item at one θ, differentiated by its own parameters.
pub(super) struct Derivatives {
    /// How many own parameters there are.
    pub size: usize,
    /// Of each category's log-probability.
    pub first: Vec<f64>,
    /// The second derivatives, negated and added up over people and over every θ so far.
    information: Vec<f64>,
}

impl Derivatives {
    pub fn new(item: &Item) -> Self {
        let size = item.categories() + usize::from(item.guessing > 0.0);
        Self { size, first: vec![0.0; size * item.categories()], information: vec![0.0; size * size] }
    }

    /// `counts` has the people in each category at `theta`.
    pub fn take(&mut self, item: &Item, theta: f64, counts: &[f64], curvature: Curvature) {
        if item.has_steps() {
            self.partial_credit(item, theta, counts.iter().sum());
        } else if item.guessing > 0.0 {
            self.guessed(item, theta, counts, curvature);
        } else {
            self.graded(item, theta, counts);
        }
    }

    fn graded(&mut self, item: &Item, theta: f64, counts: &[f64]) {
        let (size, mut reach) = (self.size, 1.0);
        for (category, count) in counts.iter().enumerate() {
            let logits = item.logits(category, theta);
            let places =
                [Some(0), (category > 0).then_some(category), Some(category + 1).filter(|&own| own < size)];
            let pass = places[2].map_or(0.0, |_| logistic(logits[1]));
            let gap = if places.contains(&None) { 0.0 } else { 1.0 / libm::expm1(logits[0] - logits[1]) };
            let (low, high, both) = (reach * (1.0 - reach), pass * (1.0 - pass), gap * (1.0 + gap));
            let first = [theta * (1.0 - reach - pass), 1.0 - reach + gap, -pass - gap];
            let information = [
                [theta * theta * (low + high), theta * low, theta * high],
                [theta * low, low + both, -both],
                [theta * high, -both, high + both],
            ];
            let present = || places.iter().enumerate().filter_map(|(at, own)| Some((at, (*own)?)));
            for (at, own) in present() {
                self.first[category * size + own] = first[at];
                for (other, column) in present() {
                    self.information[own * size + column] += count * information[at][other];
                }
            }
            reach = pass;
        }
    }

    fn guessed(&mut self, item: &Item, theta: f64, counts: &[f64], curvature: Curvature) {
        let (c, known) = (item.guessing, logistic(item.slope * theta + item.intercepts[0]));
        let odds_against = (1.0 - c) * (1.0 - known) / (c + (1.0 - c) * known);
        let rise = [theta * known, known, c];
        let spread = known * (1.0 - known);
        let bend = [
            [theta * theta * spread, theta * spread, 0.0],
            [theta * spread, spread, 0.0],
            [0.0, 0.0, c * (1.0 - c)],
        ];
        let (of_rise, of_bend) = match curvature {
            Curvature::Expected => ((counts[0] + counts[1]) * odds_against, 0.0),
            Curvature::Observed => {
                (counts[1] * odds_against * (1.0 + odds_against), counts[0] - counts[1] * odds_against)
            }
        };
        for own in 0..3 {
            (self.first[own], self.first[3 + own]) = (-rise[own], odds_against * rise[own]);
            for other in 0..3 {
                self.information[own * 3 + other] +=
                    of_rise * rise[own] * rise[other] + of_bend * bend[own][other];
            }
        }
    }

    /// This is an exponential family, so the information is the variance of the first derivatives.
    fn partial_credit(&mut self, item: &Item, theta: f64, people: f64) {
        let (size, chances) = (self.size, item.probabilities(theta));
        let mut reached = chances.clone();
        (1..size).rev().for_each(|category| reached[category - 1] += reached[category]);
        let mean: f64 = reached[1..].iter().sum();
        for (category, first) in self.first.chunks_mut(size).enumerate() {
            first[0] = theta * (category as f64 - mean);
            (1..size).for_each(|step| first[step] = f64::from(category >= step) - reached[step]);
            for (row, own) in self.information.chunks_mut(size).zip(&*first) {
                let weight = people * chances[category] * own;
                row.iter_mut().zip(&*first).for_each(|(sum, other)| *sum += weight * other);
            }
        }
    }
}

/// The derivatives of the logarithm of a group's prior at each node, by its mean and by the logarithm of its SD.
pub(super) fn population_scores(population: Population, grid: &Grid) -> [Vec<f64>; 2] {
    let prior = grid.prior(population);
    let centred = |term: &dyn Fn(f64) -> f64| {
        let terms =
            Vec::from_iter(grid.nodes.iter().map(|theta| term((theta - population.mean) / population.sd)));
        let mean: f64 = terms.iter().zip(&prior).map(|(term, weight)| term * weight).sum();
        terms.iter().map(|term| term - mean).collect()
    };
    [centred(&|z| z / population.sd), centred(&|z| z * z)]
}

/// The gradient of the log-likelihood. `add` is given the terms of the information that there would be if θ were known.
pub(super) fn complete_data(
    parameters: &[f64],
    layout: &Layout,
    grid: &Grid,
    expected: &Expected,
    curvature: Curvature,
    add: &mut dyn FnMut(usize, usize, f64),
) -> DVector<f64> {
    let mut gradient = DVector::zeros(layout.parameters);
    for ((item, placed), by_category) in
        layout.items(parameters).iter().zip(&layout.items).zip(&expected.counts)
    {
        if placed.links.is_empty() {
            continue;
        }
        let mut derivatives = Derivatives::new(item);
        let (size, mut counts) = (derivatives.size, vec![0.0; by_category.len()]);
        let mut first = vec![0.0; size];
        for (node, &theta) in grid.nodes.iter().enumerate() {
            counts.iter_mut().zip(by_category).for_each(|(count, own)| *count = own[node]);
            derivatives.take(item, theta, &counts, curvature);
            for (count, own) in counts.iter().zip(derivatives.first.chunks(size)) {
                first.iter_mut().zip(own).for_each(|(sum, own)| *sum += count * own);
            }
        }
        for &(own, row) in &placed.links {
            gradient[row] += first[own];
            for &(other, column) in &placed.links {
                add(row, column, derivatives.information[own * size + other]);
            }
        }
    }
    for ((place, population), people) in
        layout.groups.iter().zip(layout.populations(parameters)).zip(&expected.people)
    {
        let Some(place) = *place else { continue };
        let n: f64 = people.iter().sum();
        let information = [n / population.sd.powi(2), 2.0 * n];
        for (own, scores) in population_scores(population, grid).iter().enumerate() {
            gradient[place + own] = scores.iter().zip(people).map(|(score, people)| score * people).sum();
            add(place + own, place + own, information[own]);
        }
    }
    gradient
}
