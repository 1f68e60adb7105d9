//! A block of people, and whether a row's figures are a statistic of it.

use super::figures::{Agreement, Figures, TELLING};
use super::grid::Grid;
use super::tally::{Statistic, Tally, median};

/// Up to this many rows, a block is a class, and its median is cheap.
pub const CLASS: usize = 300;

/// Among more rows than this, one with no label and only usual figures is taken for a person without adding them up.
pub const CROWD: usize = 10 * CLASS;

/// Beyond these, further columns add little to the evidence, and are seldom independent.
const COLUMNS_WEIGHED: usize = 6;

/// The rows in the order in which they are searched. A summary above its people is one below them when read upwards.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub grid: &'a Grid<'a>,
    pub is_upward: bool,
}

impl Walk<'_> {
    /// The row at a position, or the position of a row.
    #[inline]
    pub fn row(self, position: usize) -> usize {
        if self.is_upward { self.grid.rows - 1 - position } else { position }
    }

    /// Whether a blank line comes just before a position.
    pub fn follows_gap(self, position: usize) -> bool {
        position < self.grid.rows && self.grid.follows_gap(self.row(position) + usize::from(self.is_upward))
    }

    /// The last position before this one that follows a blank line, or 0.
    pub fn section_start(self, position: usize) -> usize {
        let (gaps, rows) = (self.grid.gaps, self.grid.rows);
        match self.is_upward {
            true => gaps.get(gaps.partition_point(|&gap| gap <= rows - position)).map_or(0, |gap| rows - gap),
            false => gaps[..gaps.partition_point(|&gap| gap < position)].last().copied().unwrap_or(0),
        }
    }
}

/// The people from one position up to a later one. Its columns are added up only as far as they are asked about.
#[derive(Clone)]
pub struct Block {
    pub start: usize,
    pub end: usize,
    /// For each of the grid's figures, the position that its tally has reached.
    tallies: Vec<(usize, Tally)>,
}

/// That most of a row's figures are one statistic of a block.
#[derive(Clone, Copy)]
pub struct Match {
    pub statistic: Statistic,
    /// That one more person's figures would agree as well.
    pub chance: f64,
    /// Whether some figure has more decimals than the people's.
    pub is_finer: bool,
    /// Whether some figure is one that no person would have.
    pub is_unusual: bool,
    pub people: usize,
}

impl Block {
    pub fn starting_at(start: usize) -> Self {
        Self { start, end: start, tallies: vec![] }
    }

    /// `aside` marks the rows that aren't people.
    #[inline]
    pub fn tally(&mut self, walk: Walk, aside: &[bool], column: usize) -> &Tally {
        if self.tallies.len() <= column {
            self.tallies.resize(column + 1, (self.start, Tally::default()));
        }
        let (reached, tally) = &mut self.tallies[column];
        let figures = &walk.grid.figures[column];
        if self.end > *reached + CROWD {
            let ends = [walk.row(*reached), walk.row(self.end - 1)];
            tally.join(figures.tally(ends[0].min(ends[1])..ends[0].max(ends[1]) + 1, aside));
        } else {
            for row in (*reached..self.end).map(|position| walk.row(position)).filter(|&row| !aside[row]) {
                tally.add(figures.at(row));
            }
        }
        *reached = self.end;
        tally
    }

    fn median(&self, walk: Walk, aside: &[bool], figures: &Figures) -> f64 {
        let rows = (self.start..self.end).map(|position| walk.row(position)).filter(|&row| !aside[row]);
        median(rows.map(|row| figures.at(row)).filter(|number| !number.is_nan()).collect())
    }

    /// Whether more than half of the figures in `row` are this statistic of their columns.
    pub fn matches(&mut self, walk: Walk, aside: &[bool], row: usize, statistic: Statistic) -> Option<Match> {
        let columns = &walk.grid.figures;
        let given = columns.iter().filter(|figures| !figures.at(row).is_nan()).count();
        let (mut agreeing, mut others, mut people) = (vec![], 0, 0);
        for (column, figures) in columns.iter().enumerate().filter(|(_, it)| !it.at(row).is_nan()) {
            let (figure, tally) = (figures.at(row), *self.tally(walk, aside, column));
            people = people.max(tally.count);
            // Where everyone in the block has the same value, one more person has it too.
            if tally.count > 1 && tally.lowest == figure && tally.highest == figure {
                continue;
            }
            let values = match statistic {
                _ if tally.count == 0 => [f64::NAN; 3],
                Statistic::Median if tally.count > CROWD && !figures.is_central(figure) => [f64::NAN; 3],
                Statistic::Median => [self.median(walk, aside, figures); 3],
                _ => tally.values(statistic),
            };
            // A row of totals often gives the mean of a column of percentages or ages.
            let is_mean =
                || figures.agreement(figure, Statistic::Mean, tally.values(Statistic::Mean), &tally);
            match figures.agreement(figure, statistic, values, &tally) {
                Some(agreement) => agreeing.push((figures, agreement)),
                None if statistic == Statistic::Sum && is_mean().is_some() => {}
                None => others += 1,
            }
            if 2 * others > given {
                return None;
            }
        }
        let is_unusual = agreeing.iter().any(|(_, agreement)| agreement.is_unusual);
        (agreeing.len() > others || agreeing.len() == others && is_unusual).then(|| {
            let ways = (0..others).fold(1.0, |ways, at| ways * (given - at) as f64 / (at + 1) as f64);
            let is_finer = agreeing.iter().any(|(_, agreement)| agreement.is_finer);
            let chance = (joint_chance(agreeing, row, statistic) * ways).min(1.0);

            // The same figures twice running are two people far more often than a person and the highest of them all.
            let before = self.end.checked_sub(1).map(|position| walk.row(position));
            let is_twin = before
                .is_some_and(|before| columns.iter().all(|it| it.at(before).total_cmp(&it.at(row)).is_eq()));
            let chance = if is_twin { chance.max(0.05) } else { chance };
            Match { statistic, chance, is_finer, is_unusual, people }
        })
    }
}

/// The chance of all the agreements together. Columns that go together count for less than independent ones.
fn joint_chance(mut agreeing: Vec<(&Figures, Agreement)>, row: usize, statistic: Statistic) -> f64 {
    agreeing.sort_by(|a, b| a.1.chance.total_cmp(&b.1.chance));
    let mut weighed: Vec<&Figures> = vec![];
    // In a list that is sorted by marks, someone at an end is near the highest or the lowest of them all.
    let mut joint = if statistic.is_extreme() { 0.3 } else { 1.0 };
    for (figures, Agreement { chance, is_unusual, .. }) in agreeing.into_iter().take(COLUMNS_WEIGHED) {
        let apart = |earlier: &&Figures| match is_unusual {
            true => f64::from(earlier.at(row) != figures.at(row)),
            false => figures.apart_from(earlier),
        };
        let chance = chance / weighed.iter().map(apart).fold(1.0, f64::min);
        // Someone who gives the middle answer throughout agrees with the mean of every item.
        joint *= if chance < TELLING || weighed.is_empty() { chance } else { chance.sqrt().min(1.0) };
        weighed.push(figures);
    }
    joint
}
