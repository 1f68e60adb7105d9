//! A column: cells, seen through a selection of rows.

use std::sync::Arc;

use super::rows::{Picks, places_in};
use super::{Cell, Cells, Kind, Labels, Rows};

/// Choosing rows copies no values. They are gathered only when [`Column::cells`] is asked for.
#[derive(Clone, Debug)]
pub struct Column {
    cells: Cells,
    /// The rows that `cells` stands for, if not all.
    stored: Option<Picks>,
    rows: Rows,
    labels: Option<Arc<Labels>>,
}

impl Column {
    pub fn new(cells: impl Into<Cells>) -> Self {
        let cells = cells.into();
        Self { rows: Rows::all(cells.len()), stored: None, cells, labels: None }
    }

    /// A column with one cell for each present row.
    pub fn on(rows: Rows, cells: impl Into<Cells>) -> Self {
        let cells = cells.into();
        debug_assert_eq!(cells.len(), rows.count());
        Self { cells, stored: rows.picks.clone(), rows, labels: None }
    }

    pub fn labelled(self, labels: Option<Arc<Labels>>) -> Self {
        Self { labels, ..self }
    }

    pub fn labels(&self) -> Option<Arc<Labels>> {
        self.labels.clone()
    }

    pub fn kind(&self) -> Kind {
        self.cells.kind()
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn len(&self) -> usize {
        self.rows.count()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values of the present rows.
    pub fn cells(&self) -> Cells {
        match (&self.stored, &self.rows.picks) {
            (None, None) => self.cells.clone(),
            (None, Some(picks)) => self.cells.gather(picks),
            (Some(stored), Some(picks)) if Arc::ptr_eq(stored, picks) => self.cells.clone(),
            (Some(stored), Some(picks)) => self.cells.gather(&places_in(stored, picks)),
            (Some(stored), None) => {
                self.cells.gather(&places_in(stored, &Vec::from_iter(0..self.len() as u32)))
            }
        }
    }

    /// The value of one present row.
    pub fn get(&self, place: usize) -> Cell {
        match (&self.stored, &self.rows.picks) {
            (Some(stored), Some(picks)) if Arc::ptr_eq(stored, picks) => self.cells.get(place),
            (Some(stored), _) => {
                self.cells.get(places_in(stored, &[self.rows.number(place) as u32 - 1])[0] as usize)
            }
            (None, _) => self.cells.get(self.rows.number(place) - 1),
        }
    }

    /// The same column seen through other rows of its table. A row that it never had is missing.
    pub fn seen_on(&self, rows: Rows) -> Self {
        Self { cells: self.cells.clone(), stored: self.stored.clone(), rows, labels: self.labels() }
    }

    /// The column with every selection lifted.
    pub fn unfiltered(&self) -> Self {
        self.seen_on(Rows::all(self.rows.total()))
    }

    /// A loose column's values, laid in order on the present `rows` of another table.
    pub fn paired_with(&self, rows: &Rows) -> Self {
        Self::on(rows.clone(), self.cells()).labelled(self.labels())
    }

    /// A column with rows of its own: the present rows at `places`, in that order.
    pub fn gather(&self, places: &[u32]) -> Self {
        Self::new(self.cells().gather(places)).labelled(self.labels())
    }
}
