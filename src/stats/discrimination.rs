//! How items and their options tell the highest scorers from the lowest.

use rayon::prelude::*;

use super::correlation::p_value;
use super::covariance::Columns;
use super::expectancy::{Band, bands};
use super::moments::{Comoments, Moments, mean};
use super::order::{extremes, order_statistics};
use super::survey::moments_under;

/// The percentage of people in each extreme group (Kelley, 1939).
pub const GROUP_PERCENT: usize = 27;
/// The least correlation with the rest of a test that makes a wrong option look right.
pub const MATERIAL_R: f64 = 0.1;

/// The highest and the lowest scorers. Each group takes everyone who is tied at its boundary.
#[derive(Clone, Copy, Debug)]
pub struct ExtremeGroups {
    pub upper_from: f64,
    pub lower_to: f64,
    /// How many are in the upper group, and in the lower.
    pub sizes: [usize; 2],
}

/// An item's mean in the upper and the lower group, and its lowest and highest score among everyone.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    pub means: [f64; 2],
    pub extremes: (f64, f64),
}

impl Contrast {
    /// Upper minus lower, as a share of the item's span; 0 if it has none.
    pub fn discrimination(self) -> f64 {
        let span = self.extremes.1 - self.extremes.0;
        if span > 0.0 { (self.means[0] - self.means[1]) / span } else { 0.0 }
    }
}

impl ExtremeGroups {
    /// There is at least one total, and none is missing.
    pub fn of(totals: &[f64]) -> Self {
        let size = (totals.len() * GROUP_PERCENT).div_ceil(100);
        let bounds = order_statistics(totals, &[totals.len() - size, size - 1]);
        Self::between(bounds[0], bounds[1], totals)
    }

    pub(super) fn between(upper_from: f64, lower_to: f64, totals: &[f64]) -> Self {
        let groups = Self { upper_from, lower_to, sizes: [0; 2] };
        let sizes = [0, 1].map(|side| totals.iter().filter(|&&total| groups.holds(total)[side]).count());
        Self { sizes, ..groups }
    }

    pub(super) fn holds(self, total: f64) -> [bool; 2] {
        [total >= self.upper_from, total <= self.lower_to]
    }

    /// The largest standard error that a discrimination can have between groups of these sizes.
    pub fn largest_se(self) -> f64 {
        self.sizes.iter().map(|&size| 0.25 / size as f64).sum::<f64>().sqrt()
    }

    pub fn contrasts(self, items: &Columns, totals: &[f64]) -> Vec<Contrast> {
        let members: [Vec<i8>; 2] =
            [0, 1].map(|side| totals.iter().map(|&total| self.holds(total)[side].into()).collect());
        let of_bytes = |item: &&[i8]| Contrast {
            means: [0, 1].map(|side| sum_of_members(item, &members[side]) as f64 / self.sizes[side] as f64),
            extremes: (
                item.iter().copied().min().unwrap_or(0).into(),
                item.iter().copied().max().unwrap_or(0).into(),
            ),
        };
        let of_numbers = |item: &&[f64]| {
            let scores = |members: &Vec<i8>| -> Vec<f64> {
                item.iter()
                    .zip(members)
                    .filter(|(_, member)| **member == 1)
                    .map(|(&score, _)| score)
                    .collect()
            };
            Contrast {
                means: members.each_ref().map(|members| mean(&scores(members))),
                extremes: extremes(item).unwrap_or_default(),
            }
        };
        match items {
            Columns::Bytes(items) => items.par_iter().map(of_bytes).collect(),
            Columns::Numbers(items) => items.par_iter().map(of_numbers).collect(),
        }
    }
}

fn sum_of_members(scores: &[i8], members: &[i8]) -> i64 {
    // Narrow sums are faster, and a block of this length can't overflow them.
    const BLOCK: usize = 1 << 16;
    let block = |(scores, members): (&[i8], &[i8])| {
        scores.iter().zip(members).map(|(&score, &member)| i32::from(score & -member)).sum::<i32>()
    };
    scores.chunks(BLOCK).zip(members.chunks(BLOCK)).map(block).map(i64::from).sum()
}

/// The people who chose one option.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choosers {
    pub count: usize,
    /// The sum of their weights, which average 1 over everyone. The other sums are weighted too.
    pub weight: f64,
    /// The sum of their totals.
    pub marks: f64,
    /// How many of them are in the upper group, and in the lower.
    pub in_groups: [f64; 2],
}

impl Choosers {
    /// The marks that they earned on the other items.
    pub fn rest_sum(self, is_right: bool) -> f64 {
        self.marks - if is_right { self.weight } else { 0.0 }
    }

    fn times(self, weight: f64) -> Self {
        Self {
            weight: self.weight * weight,
            marks: self.marks * weight,
            in_groups: self.in_groups.map(|own| own * weight),
            ..self
        }
    }
}

impl std::ops::AddAssign for Choosers {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.weight += other.weight;
        self.marks += other.marks;
        self.in_groups[0] += other.in_groups[0];
        self.in_groups[1] += other.in_groups[1];
    }
}

/// Everyone's total on a test of right and wrong answers.
pub struct Standings {
    pub groups: ExtremeGroups,
    pub moments: Moments,
    pub everyone: Choosers,
    /// Each person's place in `by_total`.
    totals: Vec<u32>,
    weights: Option<Vec<f64>>,
    /// What one person with each total adds to an option. The last, for someone without a total, adds nothing.
    by_total: Vec<Choosers>,
}

impl Standings {
    /// From whole totals of at most `k`, which are NaN for blank sheets. `None` if all are.
    pub fn of(totals: &[f64], k: usize, weights: Option<&[f64]>) -> Option<Self> {
        let of_present = |all: &[f64]| {
            Vec::from_iter(all.iter().zip(totals).filter(|own| !own.1.is_nan()).map(|own| *own.0))
        };
        let (present, own_weights) = (of_present(totals), weights.map(of_present));
        let groups = (!present.is_empty()).then(|| match &own_weights {
            Some(weights) => ExtremeGroups::weighted(&present, weights),
            None => ExtremeGroups::of(&present),
        })?;
        let one = |marks: usize| Choosers {
            count: 1,
            weight: 1.0,
            marks: marks as f64,
            in_groups: groups.holds(marks as f64).map(f64::from),
        };
        let usual = own_weights.as_deref().map_or(1.0, mean);
        let standings = Self {
            groups,
            moments: moments_under(&present, own_weights.as_deref()),
            everyone: Choosers::default(),
            totals: totals
                .iter()
                .map(|&total| if total.is_nan() { k as u32 + 1 } else { total as u32 })
                .collect(),
            weights: weights.map(|all| all.iter().map(|weight| weight / usual).collect()),
            by_total: (0..=k).map(one).chain([Choosers::default()]).collect(),
        };
        Some(Self { everyone: standings.choosers(&vec![0; totals.len()], 0)[0], ..standings })
    }

    #[inline]
    fn person(&self, place: usize) -> Choosers {
        let one = self.by_total[self.totals[place] as usize];
        self.weights.as_ref().map_or(one, |weights| one.times(weights[place]))
    }

    /// The place and the total of each person who has one.
    pub fn present(&self) -> impl Iterator<Item = (usize, f64)> {
        let people = self.totals.iter().map(|&total| self.by_total[total as usize]).enumerate();
        people.filter(|(_, one)| one.count > 0).map(|(place, one)| (place, one.marks))
    }

    /// Who chose each of an item's `options`, and last who gave any other code.
    pub fn choosers(&self, codes: &[u32], options: usize) -> Vec<Choosers> {
        let mut choosers = vec![Choosers::default(); options + 1];
        for (place, &code) in codes.iter().enumerate() {
            choosers[(code as usize).min(options)] += self.person(place);
        }
        choosers
    }

    /// The totals cut into at most `parts` bands of about equal size, in ascending order. They must vary.
    pub fn bands(&self, parts: usize) -> Vec<Band> {
        let totals = Vec::from_iter(self.present().map(|(_, total)| total));
        bands(&totals, &totals, parts, 0.0)
    }

    /// For each of an item's `options`, and last for any other code, how many in each of the `bands` chose it.
    pub fn choosers_in(&self, bands: &[Band], codes: &[u32], options: usize) -> Vec<Vec<f64>> {
        let band_of = |total: usize| bands.iter().position(|band| total as f64 <= band.highest);
        let band_of: Vec<_> = (0..self.by_total.len()).map(band_of).collect();
        let mut counts = vec![vec![0.0; bands.len()]; options + 1];
        for (place, (&code, &total)) in codes.iter().zip(&self.totals).enumerate() {
            if let Some(band) = band_of[total as usize] {
                counts[(code as usize).min(options)][band] += self.person(place).weight;
            }
        }
        counts
    }

    /// The correlation of choosing an option with the total of the other items. `right` is all who earned the mark.
    pub fn rest_r(&self, option: Choosers, is_right: bool, right: Choosers) -> f64 {
        let (total, n) = (self.moments, self.moments.n as f64);
        let indicator = |own: Choosers| {
            let share = if own.count == total.n { 1.0 } else { own.weight / n };
            Moments { n: total.n, mean: share, squares: n * share * (1.0 - share) }
        };
        let mark = indicator(right);
        let shared = right.marks - right.weight * total.mean;
        let squares = total.squares + mark.squares - 2.0 * shared;
        let squares = if squares > 1e-12 * total.squares { squares } else { 0.0 };
        let rest = Moments { n: total.n, mean: total.mean - mark.mean, squares };
        let products = option.rest_sum(is_right) - option.weight * rest.mean;
        Comoments { x: indicator(option), y: rest, products }.r()
    }

    /// The p-value of a `rest_r` in a simple random sample.
    pub fn p_value(&self, rest_r: f64) -> f64 {
        p_value(rest_r, self.moments.n as f64 - 2.0)
    }
}

/// Whether a wrong option's `rest_r` is both material and beyond what chance gives among so many `distractors`.
pub fn looks_right(rest_r: f64, p: f64, distractors: usize) -> bool {
    rest_r >= MATERIAL_R && p / 2.0 * (distractors as f64) < 0.05
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choosers_are_counted_by_band_without_the_blank_sheets() {
        let standings = Standings::of(&[0.0, 1.0, f64::NAN, 2.0, 3.0], 3, None).unwrap();
        let counts = standings.choosers_in(&standings.bands(2), &[1, u32::MAX, u32::MAX, 0, 0], 2);
        assert_eq!(counts, [[0.0, 2.0], [1.0, 0.0], [1.0, 0.0]]);
    }
}
