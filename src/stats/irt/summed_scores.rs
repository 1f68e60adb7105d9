//! S-X²: whether people with the same total answer an item as the model expects (Orlando and Thissen, 2000; for more
//! than two categories, Kang and Chen, 2008).
//!
//! Totals are comparable only among people who answered the same items, so each such booklet has a table of its own.

use foldhash::HashMap;
use rayon::prelude::*;

use super::search::Fit;
use crate::stats::bank::with_item;

/// A set of items that fewer people answered is left out, unless it is the commonest.
pub const SMALLEST_BOOKLET: f64 = 50.0;
const MOST_BOOKLETS: usize = 100;
/// Cells are merged until each expects this many people.
const LEAST_EXPECTED: f64 = 1.0;

/// The people with one total, or with several neighbouring ones.
#[derive(Clone)]
pub struct Totalled {
    /// The mean total, with each item's lowest category as 0.
    pub total: f64,
    /// In each of an item's categories.
    pub observed: Vec<f64>,
    pub expected: Vec<f64>,
}

#[derive(Clone, Default)]
pub struct SummedFit {
    pub chi2: f64,
    /// There is no test unless it is above 0.
    pub df: f64,
    /// The people in the item's booklets.
    pub n: f64,
    /// Those of the largest booklet that has the item.
    pub levels: Vec<Totalled>,
}

impl SummedFit {
    pub fn rmsea(&self) -> f64 {
        ((self.chi2 - self.df).max(0.0) / (self.df * (self.n - 1.0))).sqrt()
    }
}

impl Totalled {
    pub fn people(&self) -> f64 {
        self.observed.iter().sum()
    }

    pub fn absorb(&mut self, other: &Self) {
        let [own, added] = [self.people(), other.people()];
        self.total = (own * self.total + added * other.total) / (own + added);
        let sums = self.observed.iter_mut().chain(&mut self.expected);
        sums.zip(other.observed.iter().chain(&other.expected)).for_each(|(sum, more)| *sum += more);
    }

    /// The observed and expected count of each cell, after a sparse category has joined its smaller neighbour.
    fn cells(&self) -> Vec<[f64; 2]> {
        let mut cells = Vec::from_iter(self.observed.iter().zip(&self.expected).map(|(&o, &e)| [o, e]));
        while cells.len() > 1 {
            let least = (0..cells.len()).min_by(|&a, &b| cells[a][1].total_cmp(&cells[b][1])).unwrap_or(0);
            if cells[least][1] >= LEAST_EXPECTED {
                break;
            }
            let into = smaller_neighbour(least, cells.len(), &|cell| cells[cell][1]);
            cells[into] = [0, 1].map(|side| cells[into][side] + cells[least][side]);
            cells.remove(least);
        }
        cells
    }
}

fn smaller_neighbour(place: usize, places: usize, size: &dyn Fn(usize) -> f64) -> usize {
    if place == 0 || place + 1 < places && size(place + 1) < size(place - 1) { place + 1 } else { place - 1 }
}

/// `by_total` has every total that the booklet allows. The lowest and the highest settle every answer, and those near
/// them rule out some categories, so they join the nearest total that allows all.
fn merged(by_total: Vec<Totalled>) -> Vec<Totalled> {
    let (highest, top) = (by_total.len() - 1, by_total[0].observed.len() - 1);
    let mut levels: Vec<Totalled> = vec![];
    let inner = by_total.into_iter().take(highest).skip(1).filter(|level| level.people() > 0.0);
    for level in inner {
        let is_at_an_end =
            |last: &Totalled| level.total <= top as f64 || last.total > (highest - top) as f64 - 0.5;
        match levels.last_mut().filter(|last| is_at_an_end(last)) {
            Some(last) => last.absorb(&level),
            None => levels.push(level),
        }
    }
    while let Some(sparse) =
        levels.iter().position(|level| level.cells().len() < 2).filter(|_| levels.len() > 1)
    {
        let into = smaller_neighbour(sparse, levels.len(), &|level| levels[level].people());
        let level = levels[sparse].clone();
        levels[into].absorb(&level);
        levels.remove(sparse);
    }
    levels
}

/// Gives `each` an item's place, and the chance of each total on all the others. Halving spares most of the work.
fn without_each(chances: &[Vec<f64>], first: usize, others: Vec<f64>, each: &mut dyn FnMut(usize, &[f64])) {
    if chances.len() == 1 {
        return each(first, &others);
    }
    let (left, right) = chances.split_at(chances.len() / 2);
    let with =
        |items: &[Vec<f64>]| items.iter().fold(others.clone(), |totals, item| with_item(&totals, item));
    without_each(left, first, with(right), each);
    without_each(right, first + left.len(), with(left), each);
}

impl Fit {
    /// For each item.
    pub fn summed_fits(&self) -> Vec<SummedFit> {
        let mut fits = vec![SummedFit::default(); self.items.len()];
        let booklets = self.booklets();
        let tables: Vec<_> =
            booklets.par_iter().map(|(items, patterns)| self.tables(items, patterns)).collect();
        for ((items, patterns), tables) in booklets.iter().zip(tables) {
            let people = self.people_with(patterns);
            for (&item, levels) in items.iter().zip(tables) {
                let fit = &mut fits[item];
                for cells in levels.iter().map(Totalled::cells).filter(|cells| cells.len() > 1) {
                    fit.chi2 += cells.iter().map(|[seen, due]| (seen - due).powi(2) / due).sum::<f64>();
                    fit.df += (cells.len() - 1) as f64;
                }
                fit.n += people;
                if fit.levels.is_empty() {
                    fit.levels = levels;
                }
            }
        }
        for (fit, item) in fits.iter_mut().zip(&self.layout.items) {
            let mut own = Vec::from_iter(item.links.iter().map(|link| link.1));
            own.retain(|place| !self.layout.blocks[0].contains(place));
            own.dedup();
            fit.df -= own.len() as f64;
        }
        fits
    }

    /// How many people [`Self::summed_fits`] draws on.
    pub fn people_in_booklets(&self) -> f64 {
        self.booklets().iter().map(|(_, patterns)| self.people_with(patterns)).sum()
    }

    fn people_with(&self, patterns: &[usize]) -> f64 {
        patterns.iter().map(|&pattern| self.responses.weights[pattern]).sum()
    }

    /// The items of each, with its patterns. The largest comes first.
    fn booklets(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut found: HashMap<Vec<usize>, Vec<usize>> = HashMap::default();
        for pattern in 0..self.responses.weights.len() {
            found
                .entry(self.responses.answers(pattern).map(|own| own.0).collect())
                .or_default()
                .push(pattern);
        }
        let mut booklets = Vec::from_iter(found.into_iter().filter(|own| own.0.len() > 1));
        booklets.sort_by_cached_key(|(_, patterns)| (-self.people_with(patterns) as i64, patterns[0]));
        let large = booklets.iter().take_while(|own| self.people_with(&own.1) >= SMALLEST_BOOKLET).count();
        booklets.truncate(large.clamp(1, MOST_BOOKLETS));
        booklets
    }

    /// For each of a booklet's items.
    fn tables(&self, items: &[usize], patterns: &[usize]) -> Vec<Vec<Totalled>> {
        let responses = &self.responses;
        let highest: usize = items.iter().map(|&item| responses.categories[item] - 1).sum();
        let blank = |&item: &usize| {
            let none = vec![0.0; responses.categories[item]];
            let level =
                |total| Totalled { total: total as f64, observed: none.clone(), expected: none.clone() };
            Vec::from_iter((0..=highest).map(level))
        };
        let (mut tables, mut sizes) = (Vec::from_iter(items.iter().map(blank)), vec![0.0; responses.groups]);
        for &pattern in patterns {
            let (total, people): (usize, _) =
                (responses.answers(pattern).map(|own| own.1).sum(), responses.weights[pattern]);
            sizes[responses.group_of[pattern] as usize] += people;
            for (table, (_, category)) in tables.iter_mut().zip(responses.answers(pattern)) {
                table[total].observed[category] += people;
            }
        }
        let priors = Vec::from_iter(self.populations.iter().map(|&own| self.grid.prior(own)));
        for (node, &theta) in self.grid.nodes.iter().enumerate() {
            let people: f64 = priors.iter().zip(&sizes).map(|(prior, size)| prior[node] * size).sum();
            let chances = Vec::from_iter(items.iter().map(|&item| self.items[item].probabilities(theta)));
            without_each(&chances, 0, vec![people], &mut |item, others| {
                for (category, chance) in chances[item].iter().enumerate() {
                    let levels = tables[item][category..].iter_mut().zip(others);
                    levels.for_each(|(level, others)| level.expected[category] += chance * others);
                }
            });
        }
        for level in tables.iter_mut().flatten() {
            let scale = level.people() / level.expected.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            level.expected.iter_mut().for_each(|expected| *expected *= scale);
        }
        tables.into_iter().map(merged).collect()
    }
}
