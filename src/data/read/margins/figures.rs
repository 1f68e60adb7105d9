//! A column of numbers, and the chance that one person's number in it equals a statistic of the others.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::tally::{Statistic, Tally};
use crate::data::Cells;
use crate::data::cells::number_of_byte;

/// Finer figures are compared to this many decimals.
const MOST_DECIMALS: usize = 6;
const POWERS: [f64; MOST_DECIMALS + 1] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];

/// A column with larger numbers holds no marks, and their sums would lose digits.
const LARGEST: f64 = 1e13;

/// A coincidence that is likelier than this shows nothing, as on a scale of five points.
pub const TELLING: f64 = 0.1;

pub struct Figures {
    pub place: usize,
    cells: Cells,
    /// The numbers in the sampled rows, which are the same rows for every column. They only gauge chance.
    sampled: Vec<f64>,
    /// Those that aren't missing, in ascending order, each with its decimals.
    sorted: Vec<(f64, usize)>,
    /// The most decimals that are usual.
    decimals: usize,
    /// The distance between neighbouring usual values, such as 1, 0.5 or 10.
    step: f64,
    centre: f64,
    /// The SD that the quartiles suggest, which a few sums don't swell.
    spread: f64,
}

/// That a figure equals a statistic.
#[derive(Clone, Copy)]
pub struct Agreement {
    /// That a person's figure would.
    pub chance: f64,
    /// Whether it has more decimals than the people's figures.
    pub is_finer: bool,
    /// Whether no person would have those decimals, or a figure so large.
    pub is_unusual: bool,
}

impl Figures {
    /// `None` for a column that is empty or constant, and so proves nothing.
    pub fn of(place: usize, cells: Cells, sampled_rows: &[usize]) -> Option<Self> {
        let sampled: Vec<f64> = sampled_rows.iter().map(|&row| number_at(&cells, row)).collect();
        let mut sorted: Vec<(f64, usize)> =
            sampled.iter().filter(|number| !number.is_nan()).map(|&it| (it, decimals_of(it))).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // A summary such as `Count` may be all that varies in a long column, but then its label has to show it.
        let (lowest, highest) = (sorted.first()?.0, sorted.last()?.0);
        if lowest == highest && sorted.len() > 2 || highest.max(-lowest) > LARGEST {
            return None;
        }
        let with_at_most = |most: usize| sorted.iter().filter(|it| it.1 <= most).count();
        let decimals = (0..MOST_DECIMALS).find(|&most| 5 * with_at_most(most) >= 3 * sorted.len());
        let decimals = decimals.unwrap_or(MOST_DECIMALS);
        let units =
            sorted.iter().filter(|it| it.1 <= decimals).map(|it| (it.0 * POWERS[decimals]).abs().round());
        let step = units.fold(0, |common, units| gcd(common, units as u64)).max(1) as f64 / POWERS[decimals];
        let quartile = |which: usize| sorted[which * (sorted.len() - 1) / 4].0;
        let (centre, spread) = (quartile(2), ((quartile(3) - quartile(1)) / 1.35).max(step / 2.0));
        Some(Self { place, cells, sampled, sorted, decimals, step, centre, spread })
    }

    /// NaN where there is none.
    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        number_at(&self.cells, row)
    }

    /// Of a long run of rows, without those that are set `aside`.
    pub fn tally(&self, rows: Range<usize>, aside: &[bool]) -> Tally {
        const SHARE: usize = 1 << 15;
        let of_share = |first: usize| {
            let own = first..rows.end.min(first + SHARE);
            match &self.cells {
                Cells::Numbers(numbers) if !aside[own.clone()].contains(&true) => Tally::of(&numbers[own]),
                _ => Tally::of(&Vec::from_iter(own.filter(|&row| !aside[row]).map(|row| self.at(row)))),
            }
        };
        let shares: Vec<Tally> = rows.clone().into_par_iter().step_by(SHARE).map(of_share).collect();
        let mut all = Tally::default();
        shares.into_iter().for_each(|own| all.join(own));
        all
    }

    /// The chance that a person's figure equals a given usual one. The least is that of the most telling column.
    pub fn usual_chance(&self) -> f64 {
        (self.step * 0.354 / self.spread).max(self.share_near(self.centre, self.step / 2.0)).min(1.0)
    }

    /// Whether a figure has more decimals than is usual, or is as large as only a sum would be.
    #[inline]
    pub fn is_unusual(&self, figure: f64) -> bool {
        figure > self.fence() || !is_whole(figure * POWERS[self.decimals]) && self.decimals < MOST_DECIMALS
    }

    /// Whether the sample allows that a figure is the median of most of the column.
    pub fn is_central(&self, figure: f64) -> bool {
        (figure - self.centre).abs() <= self.spread / 4.0 + self.step / 2.0
    }

    fn fence(&self) -> f64 {
        (2.0 * self.centre).max(self.centre + 5.0 * self.spread)
    }

    /// The rows whose figure has more decimals than is usual, or is as large as only a sum of `people` or more would be.
    /// With many people, that leaves out the long tail of a column such as income or a survey's weights.
    pub fn unusual_rows(&self, people: usize) -> Vec<usize> {
        let present = self.sorted.len() as f64 / self.sampled.len() as f64;
        let fence = self.fence().max(self.centre * present * people as f64 / 8.0);
        if self.cells.byte_range().is_some_and(|range| f64::from(*range.end()) <= fence) {
            return vec![];
        }
        let scale = if self.decimals < MOST_DECIMALS { POWERS[self.decimals] } else { 0.0 };
        unusual_places(&self.cells.numbers(), fence, scale)
    }

    /// Whether `figure` is one of `values`, which are a statistic of `block`, as far as its decimals show.
    pub fn agreement(
        &self,
        figure: f64,
        statistic: Statistic,
        values: [f64; 3],
        block: &Tally,
    ) -> Option<Agreement> {
        let gap = values.iter().map(|value| (figure - value).abs()).fold(f64::INFINITY, f64::min);
        let (count, decimals) = (block.count as f64, decimals_of(figure));
        // The file may show rounded marks, while its statistics were worked out from the full ones.
        let hidden = if self.decimals > 0 { 1.0 / POWERS[self.decimals] } else { 0.0 };
        let slack = match statistic {
            Statistic::Sum => hidden * count.sqrt() * 0.9,
            Statistic::Mean | Statistic::Sd => hidden / count.sqrt() * 0.9,
            _ => 0.0,
        };
        // A figure such as 60 may have been written as 60.00, so its decimals are at least the column's.
        let rounding = |decimals: usize| 0.5 / POWERS[decimals] + 1e-12 * figure.abs();
        let close = rounding(decimals.max(self.decimals));
        let reach = [close, close + slack, rounding(decimals)].into_iter().find(|&reach| gap <= reach)?;

        let size = self.sorted.len() as f64;
        let with_at_most = |most: usize| self.sorted.iter().filter(|it| it.1 <= most).count() as f64;
        let as_fine =
            if decimals > self.decimals { (size - with_at_most(decimals - 1) - 1.0).max(0.0) } else { size };
        // Half marks are common, and so are quarters where anyone else has one.
        let part =
            [0.5, 0.25].into_iter().find(|&part| is_whole(figure / part) && (part == 0.5 || as_fine > 0.0));
        let is_finer = decimals > self.decimals;
        let width = match is_finer {
            true => (as_fine + 0.5) / (size + 1.0) * part.unwrap_or(2.0 * reach),
            false if reach > close + slack => (with_at_most(decimals) / size * 2.0 * reach).max(self.step),
            false => (2.0 * reach).max(self.step),
        };
        // The density of t on two degrees of freedom, whose tails allow for people who are far from the rest.
        let spread = self.spread.max(block.sd());
        let density = 0.354 / spread * (1.0 + ((figure - self.centre) / spread).powi(2) / 2.0).powf(-1.5);
        let is_far = statistic == Statistic::Sum && figure > 2.0 * block.highest && figure > self.fence();
        let chance = match statistic {
            // Anyone who is perfect or absent has the ends of the scale.
            Statistic::Highest if figure % 5.0 == 0.0 => 0.7,
            Statistic::Lowest if figure == 0.0 => 0.7,
            // This is for someone who is known to be far from the rest, as the best of a class is.
            Statistic::Highest | Statistic::Lowest => {
                0.7 * (2.0 * reach).max(self.step) * spread.recip().max(self.density_at(figure))
            }
            // Marks pile up in places, as counts do near 0.
            _ if (block.lowest..=block.highest).contains(&figure) => {
                width * density.max(self.density_at(figure))
            }
            _ if is_far => 0.05 * width * density,
            _ => width * density,
        };
        Some(Agreement {
            chance: chance.max(self.share_near(figure, close)).min(1.0),
            is_finer,
            is_unusual: is_finer && part.is_none() || is_far,
        })
    }

    /// The density of the sample, from the distance to a figure's nearest neighbours.
    fn density_at(&self, figure: f64) -> f64 {
        const NEIGHBOURS: usize = 4;
        let at = self.sorted.partition_point(|it| it.0 < figure);
        let near = &self.sorted[at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(self.sorted.len())];
        let mut distances = Vec::from_iter(near.iter().map(|it| (it.0 - figure).abs()));
        distances.sort_by(f64::total_cmp);
        let density = |distance: &f64| {
            (NEIGHBOURS - 2) as f64 / (self.sorted.len() as f64 * (2.0 * distance).max(self.step))
        };
        distances.get(NEIGHBOURS - 1).map_or(0.0, density)
    }

    /// The share of the sample, less one figure, that lies so near.
    fn share_near(&self, figure: f64, reach: f64) -> f64 {
        let below = |edge: f64| self.sorted.partition_point(|it| it.0 < edge);
        (below(figure + reach) - below(figure - reach)).saturating_sub(1) as f64 / self.sorted.len() as f64
    }

    /// The share of its spread that is left once another column is known. For a mark and its percentage, none is.
    pub fn apart_from(&self, other: &Self) -> f64 {
        let pairs = || self.sampled.iter().zip(&other.sampled).filter(|(a, b)| !a.is_nan() && !b.is_nan());
        let count = pairs().count() as f64;
        let sum = |term: &dyn Fn(f64, f64) -> f64| pairs().map(|(&a, &b)| term(a, b)).sum::<f64>();
        let (own, theirs) = (sum(&|a, _| a) / count, sum(&|_, b| b) / count);
        let squares = sum(&|a, _| (a - own).powi(2)) * sum(&|_, b| (b - theirs).powi(2));
        (1.0 - sum(&|a, b| (a - own) * (b - theirs)).powi(2) / squares).max(0.0).sqrt()
    }
}

/// Those of the numbers above `fence`, and of those that aren't whole once they are multiplied by `scale`.
#[multiversion(targets("x86_64+avx2"))]
fn unusual_places(numbers: &[f64], fence: f64, scale: f64) -> Vec<usize> {
    const BLOCK: usize = 256;
    let is_unusual = |figure: f64| !figure.is_nan() & ((figure > fence) | !is_whole(figure * scale));
    let mut places = vec![];
    for (first, block) in (0..).step_by(BLOCK).zip(numbers.chunks(BLOCK)) {
        let mut has_any = false;
        for &figure in block {
            has_any |= is_unusual(figure);
        }
        if has_any {
            places.extend((first..first + block.len()).filter(|&place| is_unusual(numbers[place])));
        }
    }
    places
}

#[inline]
fn number_at(cells: &Cells, row: usize) -> f64 {
    match cells {
        Cells::Numbers(numbers) => numbers[row],
        Cells::Bytes(bytes) => number_of_byte(bytes[row]),
        _ => f64::NAN,
    }
}

/// Whether a number is whole but for the error of scaling it by a power of ten.
#[inline]
fn is_whole(number: f64) -> bool {
    // At this size no fraction fits, so adding it rounds, and unlike `round` it vectorises on any processor.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    (number - ((number + ROUNDER) - ROUNDER)).abs() <= 1e-14 * number.abs()
}

fn decimals_of(figure: f64) -> usize {
    (0..MOST_DECIMALS).find(|&decimals| is_whole(figure * POWERS[decimals])).unwrap_or(MOST_DECIMALS)
}

fn gcd(a: u64, b: u64) -> u64 {
    if a == 1 || b == 0 { a } else { gcd(b, a % b) }
}
