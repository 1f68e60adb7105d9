//! Exact tests of a whole table of counts, and the sizes of its effects. A test gives `None` if it would take more than so many `steps`.

use foldhash::HashMap;

use super::counts::{Chances, SAME};
use super::jackknife::Jackknife;
use super::network::{Budget, Edge, Stage, upper_tail};
use crate::stats::dichotomy::Fourfold;
use crate::stats::distribution::FisherF;
use crate::stats::independence::{CrossCounts, Independence};

/// The counts of a 2 × 2 table. The second value of each variable is its yes.
pub fn fourfold(counts: &CrossCounts) -> Option<Fourfold> {
    let is_square = counts.row_totals.len() == 2 && counts.column_totals.len() == 2;
    let count = |(row, column)| counts.cell(row, column).observed as f64;
    is_square.then(|| Fourfold([(1, 1), (1, 0), (0, 1), (0, 0)].map(count)))
}

fn ln_factorial(n: usize) -> f64 {
    libm::lgamma(n as f64 + 1.0)
}

/// Fisher's test as Freeman and Halton (1951) extended it: the chance of the tables with these margins that are no
/// more likely than this one. Both variables have two values or more.
pub fn independence_p(counts: &CrossCounts, steps: usize) -> Option<f64> {
    if let Some(table) = fourfold(counts) {
        return Some(table.exact_p());
    }
    let ascending = |totals: &Vec<usize>| {
        let mut totals = totals.clone();
        totals.sort_unstable();
        totals
    };
    let [mut rows, mut columns] = [&counts.row_totals, &counts.column_totals].map(ascending);
    if rows.len() > columns.len() {
        std::mem::swap(&mut rows, &mut columns);
    }
    let margins: f64 = rows.iter().chain(&columns).map(|&total| ln_factorial(total)).sum();
    let cells: f64 = counts.cells().map(|cell| ln_factorial(cell.observed)).sum();
    let mut budget = Budget(steps as f64);
    let stages = column_stages(rows, &columns[..columns.len() - 1], &mut budget)?;
    upper_tail(&stages, ln_factorial(counts.n) + cells - margins - SAME, budget)
}

/// A stage for each of `columns`, after which the last column is settled. A node is what is left of the totals of the
/// rows, in ascending order, and an edge scores minus the logarithm of its chance.
fn column_stages(rows: Vec<usize>, columns: &[usize], budget: &mut Budget) -> Option<Vec<Stage>> {
    let (mut left, cost) = (rows.iter().sum::<usize>(), (rows.len() as f64 / 5.0).max(1.0));
    let logs = Vec::from_iter((0..=left).map(ln_factorial));
    let ln_choose = |n: usize, k: usize| logs[n] - logs[k] - logs[n - k];
    let (mut nodes, mut stages) = (vec![rows], vec![]);
    for (place, &column) in columns.iter().enumerate() {
        nodes.iter().try_for_each(|rows| budget.spend(cost * count_fillings(rows, column)))?;
        let (mut places, mut later, mut rest) = (HashMap::<Vec<usize>, usize>::default(), vec![], vec![]);
        let edges = |rows: &Vec<usize>| {
            let mut edges = vec![];
            fill(rows, column, &mut vec![], &mut |taken| {
                let ways: f64 = rows.iter().zip(taken).map(|(&row, &count)| ln_choose(row, count)).sum();
                rest.clear();
                if place + 1 < columns.len() {
                    rest.extend(rows.iter().zip(taken).map(|(row, count)| row - count));
                    rest.sort_unstable();
                }
                let next = places.get(&rest).copied().unwrap_or_else(|| {
                    places.insert(rest.clone(), later.len());
                    later.push(rest.clone());
                    later.len() - 1
                });
                let score = ln_choose(left, column) - ways;
                edges.push(Edge { next, chance: libm::exp(-score), score });
            });
            edges.shrink_to_fit();
            edges
        };
        stages.push(nodes.iter().map(edges).collect());
        (nodes, left) = (later, left - column);
    }
    Some(stages)
}

/// Calls `take` with each way to draw `total` cases from `rows`, after the counts that are already `taken`.
fn fill(rows: &[usize], total: usize, taken: &mut Vec<usize>, take: &mut dyn FnMut(&[usize])) {
    let Some((&first, others)) = rows.split_first() else { return take(taken) };
    for count in total.saturating_sub(others.iter().sum())..=first.min(total) {
        taken.push(count);
        fill(others, total - count, taken, take);
        taken.pop();
    }
}

/// The number of those ways, which lets a table be refused before they are listed.
fn count_fillings(rows: &[usize], total: usize) -> f64 {
    let (smaller, largest) = (&rows[..rows.len() - 1], rows[rows.len() - 1]);
    let mut ways = vec![1.0];
    for &row in smaller {
        ways.resize((ways.len() + row).min(total + 1), 0.0);
        (1..ways.len()).for_each(|sum| ways[sum] += ways[sum - 1]);
        (row + 1..ways.len()).rev().for_each(|sum| ways[sum] -= ways[sum - row - 1]);
        if ways.iter().any(|&ways| ways > 1e14) {
            return f64::INFINITY;
        }
    }
    ways.iter().skip(total.saturating_sub(largest)).sum()
}

/// A category's part of Pearson's chi-square.
pub fn misfit(observed: f64, expected: f64) -> f64 {
    (observed - expected).powi(2) / expected
}

/// The chance that `n` cases, drawn with these `shares`, give a chi-square of `chi2` or more (Radlow and Alf, 1975).
pub fn goodness_of_fit_p(chi2: f64, n: f64, shares: &[f64], steps: usize) -> Option<f64> {
    let (mut budget, last) = (Budget(steps as f64), shares.len() - 1);
    budget.spend((n + 1.0) * (1.0 + (last - 1) as f64 * (n + 2.0) / 2.0))?;
    // A node is the number of cases that earlier categories took.
    let stage = |place: usize| {
        let share = shares[place] / shares[place..].iter().sum::<f64>();
        let edges = |used: usize| {
            let edge = |(count, chance): (f64, f64)| {
                let score = misfit(count, n * shares[place]);
                match place + 1 == last {
                    true => Edge {
                        next: 0,
                        chance,
                        score: score + misfit(n - used as f64 - count, n * shares[last]),
                    },
                    false => Edge { next: used + count as usize, chance, score },
                }
            };
            Chances::binomial(n - used as f64, share).each().map(edge).collect()
        };
        (0..=if place == 0 { 0 } else { n as usize }).map(edges).collect()
    };
    upper_tail(&Vec::from_iter((0..last).map(stage)), chi2 - SAME * chi2.max(1.0), budget)
}

/// Steiger's (2004) interval of Cramér's V, from the noncentral chi-square distribution.
pub fn cramers_v_interval(
    Independence { chi2, df, shorter, .. }: Independence,
    n: f64,
    level: f64,
) -> (f64, f64) {
    let (low, high) =
        FisherF { df1: df as f64, df2: f64::INFINITY }.noncentrality_interval(chi2 / df as f64, level);
    [low, high].map(|end| (end / (n * shorter as f64)).sqrt().clamp(0.0, 1.0)).into()
}

/// Of Cohen's w, for `counts` whose misfit to the `shares` is `chi2`.
pub fn misfit_jackknife(chi2: f64, counts: &[f64], shares: &[f64]) -> Jackknife {
    let n: f64 = counts.iter().sum();
    let without = |(&count, &share): (&f64, &f64)| {
        let squares = n * chi2 + (1.0 - share - 2.0 * (count - n * share)) / share;
        (squares.max(0.0).sqrt() / (n - 1.0), count)
    };
    Jackknife::of((chi2 / n).sqrt(), &Vec::from_iter(counts.iter().zip(shares).map(without)))
}
