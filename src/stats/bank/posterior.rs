//! The mean (EAP) and the SD of each person's posterior (Bock and Mislevy, 1982), for millions of people.
//!
//! Neighbouring items are joined in blocks, and each block has a table of the likelihood of every way to answer it.
//! A posterior is then the product of one row from each table.

use std::ops::Range;

use multiversion::multiversion;

use super::Answers;
use super::answers::{Column, PEOPLE_AT_ONCE};
use super::terms::LEAST_CHANCE;

/// Nodes come in groups of this many, which are added up side by side in a fixed order.
const LANES: usize = 8;
/// SDs of the trait to each side of its mean, as for the people of a fitted model.
const REACH: f64 = 8.0;
const NODES: Range<usize> = 72..2_000;
/// Larger tables would no longer stay in the processor's cache.
const MOST_ROWS: usize = 128;
/// A posterior whose weights add up to less may have lost some of them to underflow.
const FAINTEST: f64 = 1e-140;

type Lanes = [f64; LANES];

pub struct Eap {
    /// NaN for someone who answered nothing.
    pub thetas: Vec<f64>,
    /// The mean variance of the posteriors, as a share of the trait's variance.
    pub error_share: f64,
}

struct Block {
    items: Range<usize>,
    /// Its first row among those of all blocks.
    start: usize,
}

struct Tables<'a> {
    answers: &'a Answers<'a>,
    nodes: Vec<Lanes>,
    blocks: Vec<Block>,
    /// Each row has a likelihood for each node, and its highest is 1. Those of the first block include the prior.
    rows: Vec<Lanes>,
}

/// Fine enough that the steps are a little narrower than the narrowest posterior, or the steepest item's rise.
fn nodes(columns: &[Column]) -> Vec<f64> {
    let information =
        |step: i32| columns.iter().map(|own| own.item.information(f64::from(step) / 4.0)).sum::<f64>();
    let slopes = columns.iter().map(|own| own.item.slope.abs());
    let sharpest = (-16..=16).map(|step| (1.0 + information(step)).sqrt()).chain(slopes).fold(0.0, f64::max);
    let count = ((2.2 * REACH * sharpest) as usize).clamp(NODES.start, NODES.end).next_multiple_of(LANES);
    (0..count).map(|node| REACH * (2.0 * node as f64 / (count - 1) as f64 - 1.0)).collect()
}

impl Column<'_> {
    /// Its categories, and after them one for no answer if anyone gave none.
    fn states(&self) -> usize {
        self.codes.len() + usize::from(self.answered < self.answers.len())
    }
}

impl<'a> Tables<'a> {
    fn new(answers: &'a Answers) -> Self {
        let (columns, nodes) = (&answers.columns, nodes(&answers.columns));
        // A table pays only if many people share each of its rows.
        let most = (answers.people() / 16).min(MOST_ROWS);
        let (mut blocks, mut rows, mut next) = (vec![], vec![], 0);
        while next < columns.len() {
            let first = next;
            let prior = |z: &f64| if first == 0 { libm::exp(-0.5 * z * z) } else { 1.0 };
            let mut table: Vec<f64> = nodes.iter().map(prior).collect();
            while next < columns.len()
                && (next == first || table.len() * columns[next].states() <= most * nodes.len())
            {
                table = with_column(&table, &columns[next], &nodes);
                next += 1;
            }
            blocks.push(Block { items: first..next, start: rows.len() * LANES / nodes.len() });
            for row in table.chunks(nodes.len()) {
                let highest = row.iter().copied().fold(0.0, f64::max);
                // A row that is too faint to trust is left empty, which sends its people the slow way.
                let factor = if highest < FAINTEST { 0.0 } else { 1.0 / highest };
                rows.extend(row.as_chunks::<LANES>().0.iter().map(|lanes| lanes.map(|it| it * factor)));
            }
        }
        Self { answers, nodes: nodes.as_chunks().0.into(), blocks, rows }
    }

    /// In logarithms, for the rare answers that are next to impossible at every θ.
    #[cold]
    fn slowly(&self, person: usize) -> [f64; 3] {
        let log_at = |&z: &f64| {
            let chance = |column: &Column| Some(column.item.probability(column.category(person)?, z));
            let logs =
                self.answers.columns.iter().filter_map(chance).map(|it| libm::log(it.max(LEAST_CHANCE)));
            logs.sum::<f64>() - 0.5 * z * z
        };
        let nodes = self.nodes.as_flattened();
        let logs: Vec<f64> = nodes.iter().map(log_at).collect();
        let highest = logs.iter().copied().fold(f64::MIN, f64::max);
        nodes.iter().zip(logs).fold([0.0; 3], |[total, first, second], (z, log)| {
            let weight = libm::exp(log - highest);
            [total + weight, first + weight * z, second + weight * z * z]
        })
    }
}

/// Each row of `table` times each state of one more item, which becomes the last digit of the row's number.
fn with_column(table: &[f64], column: &Column, nodes: &[f64]) -> Vec<f64> {
    let chances: Vec<Vec<f64>> = nodes.iter().map(|&z| column.item.probabilities(z)).collect();
    let mut longer = Vec::with_capacity(table.len() * column.states());
    for row in table.chunks(nodes.len()) {
        for state in 0..column.states() {
            longer.extend(
                row.iter().zip(&chances).map(|(before, own)| before * own.get(state).unwrap_or(&1.0)),
            );
        }
    }
    longer
}

/// Fills in each person's θ, or else the SD of their posterior, and gives the sum of the standardised variances.
#[multiversion(targets("x86_64+avx2"))]
fn moments(tables: &Tables, people: Range<usize>, wants_sd: bool, figures: &mut [f64]) -> f64 {
    let Tables { answers, nodes, blocks, rows } = tables;
    let mut numbers = vec![[0_u8; PEOPLE_AT_ONCE]; blocks.len()];
    let (mut states, mut has_answered) = (vec![0_u8; people.len()], vec![false; people.len()]);
    for (block, numbers) in blocks.iter().zip(&mut numbers) {
        for column in &answers.columns[block.items.clone()] {
            let (none, radix) = (column.codes.len() as u8, column.states() as u8);
            states.fill(none);
            for (category, &code) in column.codes.iter().enumerate() {
                for (state, &answer) in states.iter_mut().zip(&column.answers[people.clone()]) {
                    *state = if answer == code { category as u8 } else { *state };
                }
            }
            for ((number, any), &state) in numbers.iter_mut().zip(&mut has_answered).zip(&states) {
                *number = number.wrapping_mul(radix).wrapping_add(state);
                *any |= state != none;
            }
        }
    }
    let (width, mut variances) = (nodes.len(), 0.0);
    let mut own: Vec<&[Lanes]> = vec![&[]; blocks.len()];
    for (at, figure) in figures.iter_mut().enumerate() {
        if !has_answered[at] {
            *figure = f64::NAN;
            continue;
        }
        for ((own, block), numbers) in own.iter_mut().zip(blocks).zip(&numbers) {
            *own = &rows[(block.start + usize::from(numbers[at])) * width..][..width];
        }
        let [mut total, mut first, mut second] = [[0.0; LANES]; 3];
        for (group, z) in nodes.iter().enumerate() {
            let mut weights = own[0][group];
            for row in &own[1..] {
                weights = times(weights, &row[group]);
            }
            let moment = times(weights, z);
            (total, first, second) =
                (plus(total, weights), plus(first, moment), plus(second, times(moment, z)));
        }
        let mut sums = [sum(total), sum(first), sum(second)];
        if sums[0] < FAINTEST {
            sums = tables.slowly(people.start + at);
        }
        let mean = sums[1] / sums[0];
        let variance = (sums[2] / sums[0] - mean * mean).max(0.0);
        variances += variance;
        *figure = if wants_sd { answers.population.sd * variance.sqrt() } else { answers.theta(mean) };
    }
    variances
}

#[inline(always)]
fn times(a: Lanes, b: &Lanes) -> Lanes {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3], a[4] * b[4], a[5] * b[5], a[6] * b[6], a[7] * b[7]]
}

#[inline(always)]
fn plus(a: Lanes, b: Lanes) -> Lanes {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5], a[6] + b[6], a[7] + b[7]]
}

#[inline(always)]
fn sum(a: Lanes) -> f64 {
    ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]))
}

impl Answers<'_> {
    pub fn eap(&self) -> Eap {
        let tables = Tables::new(self);
        let (thetas, variances) =
            self.for_each_person(&|people, figures| moments(&tables, people, false, figures));
        let scored = thetas.iter().filter(|theta| !theta.is_nan()).count();
        Eap { thetas, error_share: variances / scored as f64 }
    }

    pub fn posterior_sds(&self) -> Vec<f64> {
        let tables = Tables::new(self);
        self.for_each_person(&|people, figures| moments(&tables, people, true, figures)).0
    }
}
