//! Figures that add up a term for each of a person's answers at that person's θ: lz, and Warm's weighted likelihood.
//!
//! The terms are worked out once at close, even nodes. A polynomial through six nodes gives the sums between them to
//! about nine digits, at a small part of the cost of each person's own exponentials.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Answers, CodedItem, Population};
use crate::stats::irt::{Chance, Curves, Item};
use crate::stats::root::root;

/// SDs of the trait to each side of its mean.
const REACH: f64 = 20.0;
/// The logit of the steepest item rises by this much from one node to the next.
const RISE: f64 = 0.1;
const SHORTEST_STEP: f64 = 0.002;
const NEIGHBOURS: usize = 6;
/// A smaller probability counts as this one, so that its logarithm is finite.
pub(super) const LEAST_CHANCE: f64 = 1e-300;

/// The items' fit is judged on about this many people at most, evenly spaced.
const MOST_JUDGES: usize = 5_000;

/// How much less likely an item's answers are than its parameters lead one to expect.
#[derive(Clone, Copy, Debug)]
pub struct ItemMisfit {
    /// The mean shortfall of an answer's log-probability.
    pub shortfall: f64,
    /// As lz, but over people.
    pub z: f64,
}

type Terms = [f64; 3];

struct Table<'a> {
    answers: &'a Answers<'a>,
    /// Gives the terms of each category of an item.
    terms: fn(&[Chance], &mut Vec<Terms>),
    step: f64,
    /// For each node that has been needed, the terms of all items' categories.
    nodes: Vec<OnceLock<Vec<Terms>>>,
}

impl<'a> Table<'a> {
    fn new(answers: &'a Answers, terms: fn(&[Chance], &mut Vec<Terms>)) -> Self {
        let steepness = |item: &Item| match item.curves {
            Curves::Graded => item.slope.abs(),
            Curves::PartialCredit => item.slope.abs() * item.intercepts.len() as f64,
        };
        let steepest = answers.columns.iter().map(|column| steepness(&column.item)).fold(1.0, f64::max);
        let step = (RISE / steepest).max(SHORTEST_STEP);
        Self { answers, terms, step, nodes: vec![OnceLock::new(); (2.0 * REACH / step) as usize] }
    }

    /// The place of a θ among the nodes.
    fn place(&self, theta: f64) -> f64 {
        let Population { mean, sd } = self.answers.population;
        ((theta - mean) / sd + REACH) / self.step
    }

    fn z(&self, place: f64) -> f64 {
        place * self.step - REACH
    }

    /// `figure` is given each person, and the places of that person's answers among a node's terms.
    fn for_each_person(&self, figure: &(dyn Fn(usize, &[usize]) -> Option<f64> + Sync)) -> Vec<f64> {
        // Looking a byte up needs no branch, which a processor would guess wrong half the time.
        let mut places = vec![];
        let mut start = 0;
        for column in &self.answers.columns {
            let mut own = [u32::MAX; 256];
            column.codes.iter().zip(start..).for_each(|(&code, place)| own[usize::from(code as u8)] = place);
            places.push(own);
            start += column.codes.len() as u32;
        }
        let fill = |people: Range<usize>, figures: &mut [f64]| {
            let mut given = vec![0; places.len()];
            for (person, own) in people.zip(figures) {
                let mut count = 0;
                for (column, places) in self.answers.columns.iter().zip(&places) {
                    let place = places[usize::from(column.answers[person] as u8)];
                    given[count] = place as usize;
                    count += usize::from(place != u32::MAX);
                }
                *own = (count > 0).then(|| figure(person, &given[..count])).flatten().unwrap_or(f64::NAN);
            }
            0.0
        };
        self.answers.for_each_person(&fill).0
    }

    fn terms_at(&self, node: usize) -> Option<&[Terms]> {
        Some(self.nodes.get(node)?.get_or_init(|| {
            let (z, mut terms) = (self.z(node as f64), vec![]);
            self.answers.columns.iter().for_each(|column| (self.terms)(&column.item.chances(z), &mut terms));
            terms
        }))
    }

    fn sums(&self, given: &[usize], node: usize) -> Option<Terms> {
        let (terms, mut sums) = (self.terms_at(node)?, [0.0; 3]);
        for &at in given {
            let own = &terms[at];
            sums = [sums[0] + own[0], sums[1] + own[1], sums[2] + own[2]];
        }
        Some(sums)
    }

    /// The sums as a function of the share of the way from `node` to the next, by Lagrange's formula.
    fn after(&self, given: &[usize], node: usize) -> Option<impl Fn(f64) -> Terms + use<>> {
        const DIVISORS: [f64; NEIGHBOURS] = [-120.0, 24.0, -12.0, 12.0, -24.0, 120.0];
        let (first, mut near) = (node.checked_sub(2)?, [[0.0; 3]; NEIGHBOURS]);
        for (offset, sums) in near.iter_mut().enumerate() {
            *sums = self.sums(given, first + offset)?.map(|sum| sum / DIVISORS[offset]);
        }
        Some(move |share: f64| {
            (0..NEIGHBOURS).fold([0.0; 3], |sums, own| {
                let others = (0..NEIGHBOURS).filter(|&other| other != own);
                let weight: f64 = others.map(|other| share + 2.0 - other as f64).product();
                std::array::from_fn(|term| sums[term] + weight * near[own][term])
            })
        })
    }

    fn at(&self, given: &[usize], theta: f64) -> Option<Terms> {
        let place = self.place(theta);
        Some(self.after(given, place as usize)?(place.fract()))
    }
}

/// The log-probability of the answer less its expected value, and its variance.
fn fit_terms(chances: &[Chance], terms: &mut Vec<Terms>) {
    let log = |chance: &Chance| libm::log(chance.probability.max(LEAST_CHANCE));
    let expected: f64 = chances.iter().map(|chance| chance.probability * log(chance)).sum();
    let variance = chances.iter().map(|chance| chance.probability * (log(chance) - expected).powi(2)).sum();
    terms.extend(chances.iter().map(|chance| [log(chance) - expected, variance, 0.0]));
}

/// The derivative of the answer's log-probability, the item's information, and Warm's J.
fn warm_terms(chances: &[Chance], terms: &mut Vec<Terms>) {
    let rise = |chance: &Chance| chance.first / chance.probability.max(LEAST_CHANCE);
    let information = chances.iter().map(|chance| rise(chance) * chance.first).sum();
    let bend = chances.iter().map(|chance| rise(chance) * chance.second).sum();
    terms.extend(chances.iter().map(|chance| [rise(chance), information, bend]));
}

impl Answers<'_> {
    /// Each person's standardised log-likelihood at their θ (Drasgow, Levine and Williams, 1985). It is NaN without
    /// an answer, and where every pattern of answers is as likely as any other.
    pub fn lz(&self, thetas: &[f64]) -> Vec<f64> {
        let table = Table::new(self, fit_terms);
        table.for_each_person(&|person, given| {
            let [excess, variance, _] = table.at(given, thetas[person])?;
            (variance > 1e-7).then(|| excess / variance.sqrt())
        })
    }

    /// For each item, at the node nearest to each person's θ.
    pub fn item_misfits(&self, thetas: &[f64]) -> Vec<ItemMisfit> {
        let (table, mut sums) = (Table::new(self, fit_terms), vec![[0.0; 3]; self.columns.len()]);
        let judges = (0..thetas.len()).step_by(thetas.len().div_ceil(MOST_JUDGES).max(1));
        for person in judges.filter(|&person| !thetas[person].is_nan()) {
            let Some(mut terms) = table.terms_at(table.place(thetas[person]).round() as usize) else {
                continue;
            };
            for (column, sums) in self.columns.iter().zip(&mut sums) {
                if let Some([excess, variance, _]) = column.category(person).map(|category| terms[category]) {
                    *sums = [sums[0] + excess, sums[1] + variance, sums[2] + 1.0];
                }
                terms = &terms[column.codes.len()..];
            }
        }
        let misfit =
            |[excess, variance, n]: Terms| ItemMisfit { shortfall: -excess / n, z: excess / variance.sqrt() };
        sums.into_iter().map(misfit).collect()
    }

    /// Each person's weighted likelihood estimate (Warm, 1989). With guessing there can be several, and this is the
    /// first that is met on the way uphill from their entry in `starts`.
    pub fn wle(&self, starts: &[f64]) -> Vec<f64> {
        let table = Table::new(self, warm_terms);
        let slope = |[rise, information, bend]: Terms| rise + bend / (2.0 * information);
        table.for_each_person(&|person, given| {
            let rises = |node: usize| {
                Some(slope(table.sums(given, node)?)).filter(|it| !it.is_nan()).map(|it| it > 0.0)
            };
            let mut node = table.place(starts[person]) as usize;
            if rises(node)? {
                while rises(node + 1)? {
                    node += 1;
                }
            } else {
                while !rises(node)? {
                    node = node.checked_sub(1)?;
                }
            }
            let sums = table.after(given, node)?;
            let share = root(|share| slope(sums(share)), [0.0, 1.0], 1e-9);
            Some(self.theta(table.z(node as f64 + share)))
        })
    }

    /// For each person, 1 over the root of the information that the items they answered have at their θ.
    pub fn sem(&self, thetas: &[f64]) -> Vec<f64> {
        let table = Table::new(self, warm_terms);
        table.for_each_person(&|person, given| {
            let [_, information, _] = table.at(given, thetas[person])?;
            (information > 0.0).then(|| self.population.sd / information.sqrt())
        })
    }
}

/// [`Answers::lz`] for answers that are categories counted from 0, as a model is fitted to.
pub fn person_fit(items: &[Item], categories: &[Vec<u8>], thetas: &[f64]) -> Vec<f64> {
    let items: Vec<CodedItem> = items.iter().cloned().map(CodedItem::from_zero).collect();
    let answers = categories.iter().map(|own| bytemuck::cast_slice(own));
    Answers::new(&Vec::from_iter(items.iter().zip(answers)), Population::STANDARD).lz(thetas)
}
