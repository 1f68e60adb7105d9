//! Where on the trait each pattern of answers puts a person.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::item::Item;
use super::responses::Responses;

/// Nodes come in groups of this many, which are added up side by side in a fixed order.
const LANES: usize = 8;
const REACH: f64 = 6.0;
const NODES: Range<usize> = 40..400;
/// Rows multiplied before the product is scaled up again, so that it can't underflow.
const ROWS_AT_ONCE: usize = 8;

#[derive(Clone)]
pub(super) struct Grid {
    pub nodes: Vec<f64>,
    prior: Vec<f64>,
}

impl Grid {
    /// Fine enough that its steps are no wider than the narrowest posterior, or the steepest item's rise.
    pub fn for_items(items: &[Item]) -> Self {
        let precision =
            |step: i32| 1.0 + items.iter().map(|item| item.information(f64::from(step) / 4.0)).sum::<f64>();
        let slopes = items.iter().map(|item| item.slope.abs());
        let sharpest = (-12..=12).map(|step| precision(step).sqrt()).chain(slopes).fold(0.0, f64::max);
        let count = ((2.0 * REACH * sharpest) as usize).clamp(NODES.start, NODES.end).next_multiple_of(LANES);
        let nodes: Vec<f64> =
            (0..count).map(|node| REACH * (2.0 * node as f64 / (count - 1) as f64 - 1.0)).collect();
        let heights: Vec<f64> = nodes.iter().map(|theta| libm::exp(-0.5 * theta * theta)).collect();
        let total: f64 = heights.iter().sum();
        Self { prior: heights.iter().map(|height| height / total).collect(), nodes }
    }
}

/// The likelihood of each code of each block, at each node.
pub(super) struct Likelihoods<'a> {
    responses: &'a Responses,
    pub grid: &'a Grid,
    rows: Vec<f64>,
    /// The first row of each block.
    starts: Vec<usize>,
}

/// The people expected in each category of each item, at each node.
pub(super) struct Expected {
    pub log_likelihood: f64,
    pub counts: Vec<Vec<Vec<f64>>>,
}

impl<'a> Likelihoods<'a> {
    pub fn new(responses: &'a Responses, items: &[Item], grid: &'a Grid) -> Self {
        let curve = |item: &Item, category| {
            grid.nodes.iter().map(|&theta| item.probability(category, theta)).collect()
        };
        let curves: Vec<Vec<Vec<f64>>> = items
            .iter()
            .map(|item| (0..item.categories()).map(|category| curve(item, category)).collect())
            .collect();
        let (nodes, mut rows, mut starts) = (grid.nodes.len(), vec![], vec![]);
        for block in &responses.blocks {
            starts.push(rows.len() / nodes);
            for code in 0..block.codes() {
                let start = rows.len();
                rows.resize(start + nodes, 1.0);
                block
                    .answers(code)
                    .for_each(|(item, category)| multiply(&mut rows[start..], &curves[item][category]));
            }
        }
        Self { responses, grid, rows, starts }
    }

    #[inline(always)]
    fn places(&self, pattern: usize) -> impl Iterator<Item = Range<usize>> {
        let nodes = self.grid.nodes.len();
        let place = move |(start, &code): (&usize, &u8)| {
            (start + usize::from(code)) * nodes..(start + usize::from(code) + 1) * nodes
        };
        self.starts.iter().zip(self.responses.codes(pattern)).map(place)
    }

    /// Fills `posterior` with weights that sum to `total`, and gives the pattern's log-likelihood.
    #[inline(always)]
    pub fn posterior(&self, pattern: usize, total: f64, posterior: &mut [f64]) -> f64 {
        posterior.copy_from_slice(&self.grid.prior);
        let mut log_likelihood = 0.0;
        let mut rescale = |posterior: &mut [f64], total: f64| {
            let sum = sum(posterior).max(1e-300);
            let factor = total / sum;
            posterior.iter_mut().for_each(|weight| *weight *= factor);
            log_likelihood += libm::log(sum);
        };
        for (done, place) in self.places(pattern).enumerate() {
            if done > 0 && done % ROWS_AT_ONCE == 0 {
                rescale(posterior, 1.0);
            }
            multiply(posterior, &self.rows[place]);
        }
        rescale(posterior, total);
        log_likelihood
    }

    pub fn expected(&self) -> Expected {
        let by_run = |patterns| {
            let (log_likelihood, by_code) = tally(self, patterns);
            Expected { log_likelihood, counts: self.by_category(&by_code) }
        };
        let mut runs = self.responses.runs().map(by_run).collect::<Vec<_>>().into_iter();
        let mut all = runs.next().expect("there is always a run");
        for run in runs {
            all.log_likelihood += run.log_likelihood;
            all.counts
                .iter_mut()
                .flatten()
                .zip(run.counts.iter().flatten())
                .for_each(|(all, own)| add(all, own));
        }
        all
    }

    fn by_category(&self, by_code: &[f64]) -> Vec<Vec<Vec<f64>>> {
        let nodes = self.grid.nodes.len();
        let mut counts: Vec<_> =
            self.responses.categories.iter().map(|&categories| vec![vec![0.0; nodes]; categories]).collect();
        let codes = self
            .responses
            .blocks
            .iter()
            .flat_map(|block| (0..block.codes()).map(move |code| block.answers(code)));
        for (answers, row) in codes.zip(by_code.chunks(nodes)) {
            answers.for_each(|(item, category)| add(&mut counts[item][category], row));
        }
        counts
    }
}

/// The patterns' log-likelihood, and their posteriors added up under each code.
#[multiversion(targets("x86_64+avx2"))]
fn tally(likelihoods: &Likelihoods, patterns: Range<usize>) -> (f64, Vec<f64>) {
    let (mut by_code, mut posterior) =
        (vec![0.0; likelihoods.rows.len()], vec![0.0; likelihoods.grid.nodes.len()]);
    let mut log_likelihood = 0.0;
    for pattern in patterns {
        let people = likelihoods.responses.weights[pattern];
        log_likelihood += people * likelihoods.posterior(pattern, people, &mut posterior);
        for place in likelihoods.places(pattern) {
            add(&mut by_code[place], &posterior);
        }
    }
    (log_likelihood, by_code)
}

#[inline(always)]
fn by_lanes(target: &mut [f64], other: &[f64], combine: impl Fn(f64, f64) -> f64) {
    for (target, other) in target.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0) {
        *target = std::array::from_fn(|lane| combine(target[lane], other[lane]));
    }
}

#[inline(always)]
fn multiply(target: &mut [f64], other: &[f64]) {
    by_lanes(target, other, |a, b| a * b);
}

#[inline(always)]
fn add(target: &mut [f64], other: &[f64]) {
    by_lanes(target, other, |a, b| a + b);
}

#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let mut lanes = [0.0; LANES];
    values.as_chunks::<LANES>().0.iter().for_each(|group| add(&mut lanes, group));
    lanes.iter().sum()
}
