//! The rows that a statistic uses: those that are complete for its inputs.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Cells, Column, Rows};
use crate::text::Prose;

/// From this many cells on, the columns are worked on in parallel.
const MANY_CELLS: usize = 500_000;

/// How much the rows of a table count, under a design.
pub trait Weighting: Send + Sync {
    /// To stand beside n.
    fn name(&self) -> Prose;

    /// Whole sentences, for a paper's paragraph on methods.
    fn methods(&self) -> Vec<Prose>;

    /// How many plausible values each row has, or 0.
    fn versions(&self) -> usize;

    /// Each of `rows` as often as it counts, unless each counts once.
    fn counted(&self, rows: &Rows) -> Option<Rows>;

    /// The sampling weights of the rows at these positions, if they have any.
    fn weights(&self, positions: Vec<u32>) -> Option<Vec<f64>>;
}

impl std::fmt::Debug for dyn Weighting {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Cases {
    rows: Rows,
    /// For each present row, whether it is complete. `None` if all are.
    complete: Option<Vec<bool>>,
    n: usize,
    left_out: usize,
    weighting: Option<Arc<dyn Weighting>>,
    weights: OnceLock<Option<Vec<f64>>>,
}

impl Cases {
    pub fn all(rows: Rows) -> Self {
        Self { n: rows.count(), rows, complete: None, left_out: 0, weighting: None, weights: OnceLock::new() }
    }

    /// Drops from all of `columns`, which stand on `rows`, each row in which one of them is missing.
    pub fn complete(rows: Rows, columns: &mut [&mut Cells]) -> Self {
        let parallel = columns.len() > 1 && columns.len() * rows.count() >= MANY_CELLS;
        let present = |cells: &&mut Cells| (cells.missing_count() > 0).then(|| cells.present());
        let both = |mut all: Vec<bool>, own: Vec<bool>| {
            all.iter_mut().zip(own).for_each(|(all, own)| *all &= own);
            all
        };
        let complete = match parallel {
            true => columns.par_iter().filter_map(present).reduce_with(both),
            false => columns.iter().filter_map(present).reduce(both),
        };
        let Some(complete) = complete else { return Self::all(rows) };
        let n = complete.iter().filter(|&&complete| complete).count();
        let shorten = |cells: &mut &mut Cells| **cells = cells.kept(&complete, n);
        if parallel {
            columns.par_iter_mut().for_each(shorten)
        } else {
            columns.iter_mut().for_each(shorten)
        }
        Self { left_out: rows.count() - n, complete: Some(complete), n, ..Self::all(rows) }
    }

    /// The rows that are cases in any of `several`, which belong to one table. There must be at least one.
    pub fn of_any<'a>(several: impl IntoIterator<Item = &'a Arc<Self>>) -> Arc<Self> {
        let both = |a: Arc<Self>, b: Arc<Self>| {
            let (own, theirs) = (a.positions(), b.positions());
            if own == theirs {
                return a;
            }
            let mut all = [own, theirs].concat();
            all.sort();
            all.dedup();
            let whole = Rows::all(a.rows.total());
            let rows =
                if a.rows.condition() == b.rows.condition() { a.rows.union(&b.rows) } else { whole.clone() };
            Arc::new(Self::all(rows.within(&whole.pick(all))).weighted_like(&a))
        };
        several.into_iter().cloned().reduce(both).expect("there is at least one")
    }

    pub fn weighted(self, weighting: Arc<dyn Weighting>) -> Self {
        Self { weighting: Some(weighting), weights: OnceLock::new(), ..self }
    }

    /// For some of the cases of `other`.
    pub fn weighted_like(self, other: &Self) -> Self {
        other.weighting.iter().cloned().fold(self, Self::weighted)
    }

    /// With another n for a headline. Nothing may be computed from them any more.
    pub fn counted_as(&self, n: usize) -> Self {
        Self { n, ..self.clone() }
    }

    pub fn weighting(&self) -> Option<&dyn Weighting> {
        self.weighting.as_deref()
    }

    /// One for each case, under a design with sampling errors. In a replicate, some may be 0.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.get_or_init(|| self.weighting.as_ref()?.weights(self.positions())).as_deref()
    }

    /// Where the row of each case stands among all rows of its table.
    pub fn positions(&self) -> Vec<u32> {
        let all = self.rows.positions();
        let Some(complete) = &self.complete else { return Arc::unwrap_or_clone(all) };
        all.iter().zip(complete).filter(|(_, complete)| **complete).map(|(&position, _)| position).collect()
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn left_out(&self) -> usize {
        self.left_out
    }

    /// The rows that were offered, complete or not.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The number in the table, from 1, of the row of a case.
    pub fn row_number(&self, case: usize) -> usize {
        let place = |complete: &Vec<bool>| (0..complete.len()).filter(|&place| complete[place]).nth(case);
        self.rows.number(self.complete.as_ref().and_then(place).unwrap_or(case))
    }

    /// The positions in the table of the rows that were left out.
    pub fn incomplete(&self) -> Vec<u32> {
        let places = self.complete.iter().flatten().enumerate().filter(|(_, complete)| !**complete);
        places.map(|(place, _)| self.rows.position(place) as u32).collect()
    }

    /// A column from one value for each case. It is missing in the rows that were left out.
    pub fn spread(&self, values: impl Into<Cells>) -> Column {
        let Some(complete) = &self.complete else { return Column::on(self.rows.clone(), values) };
        let mut cases = 0;
        let place = |&complete: &bool| {
            cases += u32::from(complete);
            if complete { cases - 1 } else { u32::MAX }
        };
        Column::on(self.rows.clone(), values.into().gather(&complete.iter().map(place).collect::<Vec<_>>()))
    }
}
