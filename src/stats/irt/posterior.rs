//! Where on the trait each pattern of answers puts a person.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::item::Item;
use super::model::Population;
use super::responses::{Block, Responses};

/// Nodes come in groups of this many, which are added up side by side in a fixed order.
const LANES: usize = 8;
const REACH: f64 = 6.0;
const NODES: Range<usize> = 40..400;
/// Rows multiplied before the product is scaled up again, so that it can't underflow.
const ROWS_AT_ONCE: usize = 9;
/// A smaller share of a posterior is lost in the rounding of any sum that matters.
const NOTHING: f64 = 1e-13;

/// Numbers of which each group of [`LANES`] fills one line of the processor's cache, and so is read at one go.
pub(super) struct Aligned(Vec<wide::f64x8>);

impl Aligned {
    fn zeros(count: usize) -> Self {
        Self(vec![wide::f64x8::ZERO; count / LANES])
    }

    fn of(numbers: &[f64]) -> Self {
        Self(numbers.as_chunks::<LANES>().0.iter().map(|&group| group.into()).collect())
    }
}

impl std::ops::Deref for Aligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Evenly spaced values of θ.
#[derive(Clone)]
pub(super) struct Grid {
    pub nodes: Vec<f64>,
}

impl Grid {
    /// Fine enough that its steps are no wider than the narrowest posterior, or the steepest item's rise.
    pub fn new(items: &[Item], populations: &[Population]) -> Self {
        let over =
            |figure: &dyn Fn(&Population) -> f64| populations.iter().map(figure).fold(f64::MIN, f64::max);
        let (low, high) = (-over(&|own| REACH * own.sd - own.mean), over(&|own| own.mean + REACH * own.sd));
        let narrowest = over(&|own| own.sd.powi(-2));
        let precision = |step: i32| {
            let theta = (low + high) / 2.0 + (high - low) * f64::from(step) / 48.0;
            narrowest + items.iter().map(|item| item.information(theta)).sum::<f64>()
        };
        let slopes = items.iter().map(|item| item.slope.abs());
        let sharpest = (-12..=12).map(|step| precision(step).sqrt()).chain(slopes).fold(0.0, f64::max);
        Self::spanning(low, high, (((high - low) * sharpest) as usize).clamp(NODES.start, NODES.end))
    }

    fn spanning(low: f64, high: f64, count: usize) -> Self {
        let count = count.next_multiple_of(LANES);
        Self { nodes: (0..count).map(|node| low + (high - low) * node as f64 / (count - 1) as f64).collect() }
    }

    fn ends(&self) -> [f64; 2] {
        [self.nodes[0], self.nodes[self.nodes.len() - 1]]
    }

    pub fn step(&self) -> f64 {
        self.nodes[1] - self.nodes[0]
    }

    /// For single people, who can lie further out than matters to the items. It has `times` as many nodes to a unit.
    pub fn refined(&self, times: f64) -> Self {
        let [low, high] = self.ends();
        let margin = (high - low) / 6.0;
        Self::spanning(low - margin, high + margin, (self.nodes.len() as f64 * times * 4.0 / 3.0) as usize)
    }

    pub fn turn(&mut self) {
        self.nodes = self.nodes.iter().rev().map(|theta| -theta).collect();
    }

    pub fn falls_short_of(&self, needed: &Self) -> bool {
        let ([low, high], [lowest, highest]) = (self.ends(), needed.ends());
        let spare = (highest - lowest) / 16.0;
        self.step() * 7.0 > needed.step() * 8.0 || low > lowest + spare || high < highest - spare
    }

    /// The share of a population at each node.
    pub fn prior(&self, Population { mean, sd }: Population) -> Vec<f64> {
        let height = |theta: &f64| libm::exp(-0.5 * ((theta - mean) / sd).powi(2));
        let heights = Vec::from_iter(self.nodes.iter().map(height));
        let total: f64 = heights.iter().sum();
        heights.iter().map(|height| height / total).collect()
    }
}

/// The likelihood of each code of each block, at each node.
pub(super) struct Likelihoods<'a> {
    responses: &'a Responses,
    pub grid: &'a Grid,
    /// The rows of every block, and then the prior of each group.
    rows: Aligned,
    /// The first row of each block.
    starts: Vec<usize>,
    first_prior: usize,
}

/// One pattern's weight at each node.
pub(super) struct Posterior {
    pub weights: Aligned,
    rows: Vec<usize>,
}

/// The people expected in each category of each item, at each node.
pub(super) struct Expected {
    pub log_likelihood: f64,
    pub counts: Vec<Vec<Vec<f64>>>,
    /// Of each group, at each node.
    pub people: Vec<Vec<f64>>,
}

impl<'a> Likelihoods<'a> {
    pub fn new(responses: &'a Responses, items: &[Item], populations: &[Population], grid: &'a Grid) -> Self {
        let nodes = grid.nodes.len();
        let of_block = |block: &Block| {
            let mut rows = Vec::with_capacity(block.codes() * nodes);
            rows.resize(nodes, 1.0);
            // Each item repeats the rows so far once for each of its states, as the digits of a code do.
            for (item, &states) in items[block.items.clone()].iter().zip(&block.states) {
                let (curves, before) = (item.curves_at(&grid.nodes), rows.len());
                (1..states).for_each(|_| rows.extend_from_within(..before));
                for (rows, curve) in rows.chunks_mut(before).zip(&curves) {
                    rows.chunks_mut(nodes).for_each(|row| multiply(row, curve));
                }
            }
            rows
        };
        let (mut rows, mut starts) = (vec![], vec![]);
        for block in &responses.blocks {
            starts.push(rows.len() / nodes);
            rows.append(&mut of_block(block));
        }
        let first_prior = rows.len() / nodes;
        rows.extend(populations.iter().flat_map(|&population| grid.prior(population)));
        Self { responses, grid, rows: Aligned::of(&rows), starts, first_prior }
    }

    /// The rows whose product is a pattern's posterior, as the place of each one's first group of nodes.
    #[inline(always)]
    fn find_rows(&self, pattern: usize, rows: &mut Vec<usize>) {
        let (width, codes) = (self.grid.nodes.len() / LANES, self.responses.codes(pattern));
        rows.clear();
        rows.push((self.first_prior + self.responses.group_of[pattern] as usize) * width);
        rows.extend(self.starts.iter().zip(codes).map(|(start, &code)| (start + usize::from(code)) * width));
    }

    pub fn blank(&self) -> Posterior {
        Posterior { weights: Aligned::zeros(self.grid.nodes.len()), rows: vec![] }
    }

    /// Fills `posterior` with weights that sum to `total`, and gives the pattern's log-likelihood.
    #[inline(always)]
    pub fn posterior(&self, pattern: usize, total: f64, posterior: &mut Posterior) -> f64 {
        self.find_rows(pattern, &mut posterior.rows);
        let (table, weights) =
            (self.rows.as_chunks::<LANES>().0, posterior.weights.as_chunks_mut::<LANES>().0);
        let (mut log_likelihood, mut sum) = (0.0, 1.0);
        weights.fill([1.0; LANES]);
        for rows in posterior.rows.chunks(ROWS_AT_ONCE) {
            let (factor, mut sums) = (1.0 / sum, [0.0; LANES]);
            for (group, weights) in weights.iter_mut().enumerate() {
                let mut product = weights.map(|weight| weight * factor);
                rows.iter().for_each(|row| multiply(&mut product, &table[row + group]));
                add(&mut sums, &product);
                *weights = product;
            }
            sum = ((sums[0] + sums[4]) + (sums[1] + sums[5]) + ((sums[2] + sums[6]) + (sums[3] + sums[7])))
                .max(1e-300);
            log_likelihood += libm::log(sum);
        }
        let factor = total / sum;
        weights.iter_mut().for_each(|weights| *weights = weights.map(|weight| weight * factor));
        log_likelihood
    }

    pub fn expected(&self) -> Expected {
        let by_run = |patterns| {
            let (log_likelihood, mut by_row) = tally(self, patterns);
            let priors = &by_row[self.first_prior * self.grid.nodes.len()..];
            let people = priors.chunks(self.grid.nodes.len()).map(Vec::from).collect();
            Expected { log_likelihood, people, counts: self.by_category(&mut by_row) }
        };
        let mut runs = self.responses.runs().map(by_run).collect::<Vec<_>>().into_iter();
        let mut all = runs.next().expect("there is always a run");
        for run in runs {
            all.log_likelihood += run.log_likelihood;
            let sums = all.counts.iter_mut().flatten().chain(&mut all.people);
            sums.zip(run.counts.iter().flatten().chain(&run.people)).for_each(|(all, own)| add(all, own));
        }
        all
    }

    /// It takes each block's items from the last, folding the rows of that item's states together as it goes.
    fn by_category(&self, by_row: &mut [f64]) -> Vec<Vec<Vec<f64>>> {
        let nodes = self.grid.nodes.len();
        let mut counts: Vec<_> =
            self.responses.categories.iter().map(|&categories| vec![vec![0.0; nodes]; categories]).collect();
        for (block, start) in self.responses.blocks.iter().zip(&self.starts) {
            let mut rows = &mut by_row[start * nodes..][..block.codes() * nodes];
            for (item, states) in block.items.clone().zip(&block.states).rev() {
                let size = rows.len() / states;
                for (count, rows) in counts[item].iter_mut().zip(rows.chunks(size)) {
                    rows.chunks(nodes).for_each(|row| add(count, row));
                }
                let (first, others) = rows.split_at_mut(size);
                others.chunks(size).for_each(|other| add(first, other));
                rows = first;
            }
        }
        counts
    }
}

/// The patterns' log-likelihood, and their posteriors added up under each row that made them.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn tally(likelihoods: &Likelihoods, patterns: Range<usize>) -> (f64, Aligned) {
    let (mut by_row, mut posterior) = (Aligned::zeros(likelihoods.rows.len()), likelihoods.blank());
    let (table, mut log_likelihood) = (by_row.as_chunks_mut::<LANES>().0, 0.0);
    for pattern in patterns {
        let people = likelihoods.responses.weights[pattern];
        log_likelihood += people * likelihoods.posterior(pattern, people, &mut posterior);
        for (group, weights) in posterior.weights.as_chunks::<LANES>().0.iter().enumerate() {
            if weights.iter().fold(false, |any, &weight| any | (weight > NOTHING * people)) {
                posterior.rows.iter().for_each(|row| add(&mut table[row + group], weights));
            }
        }
    }
    (log_likelihood, by_row)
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
