//! People's answers to known items. They stay the bytes that they were loaded as.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::{CodedItem, Population};
use crate::stats::irt::Item;

/// The people that one thread scores at a time.
pub(super) const PEOPLE_AT_ONCE: usize = 2_048;

pub struct Answers<'a> {
    pub(super) population: Population,
    pub(super) columns: Vec<Column<'a>>,
}

pub(super) struct Column<'a> {
    /// On the scale of a standard normal trait.
    pub item: Item,
    pub codes: Vec<i8>,
    pub answers: &'a [i8],
    /// How many of them are among the codes.
    pub answered: usize,
}

impl Column<'_> {
    pub fn category(&self, person: usize) -> Option<usize> {
        self.codes.iter().position(|&code| code == self.answers[person])
    }
}

impl<'a> Answers<'a> {
    /// Each item comes with each person's answer. A byte that isn't one of the item's codes is no answer.
    pub fn new(items: &[(&CodedItem, &'a [i8])], population: Population) -> Self {
        let column = |&(own, answers): &(&CodedItem, &'a [i8])| Column {
            item: population.standardised(&own.item),
            codes: own.codes.clone(),
            answers,
            answered: count_among(answers, &own.codes),
        };
        Self { population, columns: items.par_iter().map(column).collect() }
    }

    /// For each item, how many people gave one of its codes.
    pub fn answered(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().map(|column| column.answered)
    }

    /// One figure for each person. `fill` is given runs of people in parallel, and what it gives is added up in order.
    pub(super) fn for_each_person(
        &self,
        fill: &(dyn Fn(Range<usize>, &mut [f64]) -> f64 + Sync),
    ) -> (Vec<f64>, f64) {
        let mut figures = vec![0.0; self.people()];
        let of_run = |(run, figures): (usize, &mut [f64])| {
            fill(run * PEOPLE_AT_ONCE..run * PEOPLE_AT_ONCE + figures.len(), figures)
        };
        let sums: Vec<f64> = figures.par_chunks_mut(PEOPLE_AT_ONCE).enumerate().map(of_run).collect();
        (figures, sums.iter().sum())
    }

    pub(super) fn people(&self) -> usize {
        self.columns.first().map_or(0, |column| column.answers.len())
    }

    /// The θ of a standard score, without its rounding error: equal totals in the Rasch model must give equal θs.
    #[inline]
    pub(super) fn theta(&self, z: f64) -> f64 {
        // Adding this leaves no room for the digits below about 1e-10.
        const SHIFT: f64 = 786_432.0;
        self.population.theta(z + SHIFT - SHIFT)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn count_among(answers: &[i8], codes: &[i8]) -> usize {
    let mut count = 0;
    // A short run is counted in single bytes, many at a time.
    for run in answers.chunks(224) {
        for code in codes {
            count += usize::from(
                run.iter().fold(0_u8, |count, answer| count.wrapping_add(u8::from(answer == code))),
            );
        }
    }
    count
}
