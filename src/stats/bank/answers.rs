//! People's answers to known items. They stay the bytes that they were loaded as.

use std::ops::Range;

use rayon::prelude::*;

use super::{CodedItem, Population};
use crate::stats::irt::Item;

/// The people that one thread scores at a time.
const PEOPLE_AT_ONCE: usize = 2_048;

pub struct Answers<'a> {
    pub(super) population: Population,
    pub(super) columns: Vec<Column<'a>>,
}

pub(super) struct Column<'a> {
    /// On the scale of a standard normal trait.
    pub item: Item,
    pub codes: Vec<i8>,
    pub answers: &'a [i8],
}

impl Column<'_> {
    pub fn category(&self, person: usize) -> Option<usize> {
        self.codes.iter().position(|&code| code == self.answers[person])
    }
}

impl<'a> Answers<'a> {
    /// Each item comes with each person's answer. A byte that isn't one of the item's codes is no answer.
    pub fn new<'b>(
        items: impl IntoIterator<Item = (&'b CodedItem, &'a [i8])>,
        population: Population,
    ) -> Self {
        let column = |(own, answers): (&CodedItem, &'a [i8])| Column {
            item: population.standardised(&own.item),
            codes: own.codes.clone(),
            answers,
        };
        Self { population, columns: items.into_iter().map(column).collect() }
    }

    /// One figure for each person. `fill` is given runs of people, in parallel.
    pub(super) fn for_each_person(&self, fill: &(dyn Fn(Range<usize>, &mut [f64]) + Sync)) -> Vec<f64> {
        let mut figures = vec![0.0; self.people()];
        figures.par_chunks_mut(PEOPLE_AT_ONCE).enumerate().for_each(|(run, figures)| {
            fill(run * PEOPLE_AT_ONCE..run * PEOPLE_AT_ONCE + figures.len(), figures);
        });
        figures
    }

    pub(super) fn people(&self) -> usize {
        self.columns.first().map_or(0, |column| column.answers.len())
    }
}
