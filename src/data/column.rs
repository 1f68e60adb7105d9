//! A column: cells, seen through a selection of rows.

use std::sync::Arc;

use super::gather::Places;
use super::rows::{Picks, places_in};
use super::{Cell, Cells, Deferred, Kind, Labels, Rows};

/// Choosing rows copies no values. They are gathered only when [`Column::cells`] is asked for.
#[derive(Clone, Debug)]
pub struct Column(Arc<View>);

/// It is shared, since a small value is much quicker to pass from call to call.
#[derive(Clone, Debug)]
struct View {
    cells: Store,
    /// The rows that `cells` stands for, if not all.
    stored: Option<Picks>,
    rows: Rows,
    labels: Option<Arc<Labels>>,
}

#[derive(Clone, Debug)]
enum Store {
    Ready(Cells),
    Deferred(Arc<Deferred>),
}

impl Store {
    #[inline]
    fn all(&self) -> Cells {
        match self {
            Self::Ready(cells) => cells.clone(),
            Self::Deferred(deferred) => deferred.all().clone(),
        }
    }

    #[inline]
    fn gather(&self, places: &[u32]) -> Cells {
        match self {
            Self::Ready(cells) => cells.gather(places),
            Self::Deferred(deferred) => deferred.gather(places),
        }
    }

    #[inline]
    fn get(&self, at: usize) -> Cell {
        match self {
            Self::Ready(cells) => cells.get(at),
            Self::Deferred(deferred) => deferred.get(at).into(),
        }
    }
}

impl Column {
    pub fn deferred(numbers: Deferred) -> Self {
        let (rows, cells) = (Rows::all(numbers.len()), Store::Deferred(Arc::new(numbers)));
        Self(Arc::new(View { rows, stored: None, cells, labels: None }))
    }

    pub fn new(cells: impl Into<Cells>) -> Self {
        let cells = cells.into();
        Self(Arc::new(View {
            rows: Rows::all(cells.len()),
            stored: None,
            cells: Store::Ready(cells),
            labels: None,
        }))
    }

    /// A column with one cell for each present row.
    pub fn on(rows: Rows, cells: impl Into<Cells>) -> Self {
        let cells = cells.into();
        debug_assert_eq!(cells.len(), rows.count());
        Self(Arc::new(View { cells: Store::Ready(cells), stored: rows.picks.clone(), rows, labels: None }))
    }

    pub fn labelled(self, labels: Option<Arc<Labels>>) -> Self {
        Self(Arc::new(View { labels, ..Arc::unwrap_or_clone(self.0) }))
    }

    pub fn labels(&self) -> Option<Arc<Labels>> {
        self.0.labels.clone()
    }

    pub fn kind(&self) -> Kind {
        if let Store::Ready(cells) = &self.0.cells { cells.kind() } else { Kind::Number }
    }

    pub fn rows(&self) -> &Rows {
        &self.0.rows
    }

    pub fn len(&self) -> usize {
        self.0.rows.count()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values of the present rows.
    pub fn cells(&self) -> Cells {
        self.cells_on(&self.0.rows)
    }

    /// As [`Column::cells_on`], for several columns. `places` are those of `rows`, if they have been picked.
    pub(super) fn cells_at(&self, rows: &Rows, places: Option<&Places>) -> Cells {
        match (&self.0.stored, &self.0.cells, places) {
            (None, Store::Ready(cells), Some(places)) => cells.gather_at(places),
            _ => self.cells_on(rows),
        }
    }

    fn cells_on(&self, rows: &Rows) -> Cells {
        match (&self.0.stored, &rows.picks) {
            (None, None) => self.0.cells.all(),
            (None, Some(picks)) => self.0.cells.gather(picks),
            (Some(stored), Some(picks)) if Arc::ptr_eq(stored, picks) => self.0.cells.all(),
            (Some(stored), Some(picks)) => self.0.cells.gather(&places_in(stored, picks)),
            (Some(stored), None) => {
                self.0.cells.gather(&places_in(stored, &Vec::from_iter(0..rows.count() as u32)))
            }
        }
    }

    /// The value of one present row.
    pub fn get(&self, place: usize) -> Cell {
        match (&self.0.stored, &self.0.rows.picks) {
            (Some(stored), Some(picks)) if Arc::ptr_eq(stored, picks) => self.0.cells.get(place),
            (Some(stored), _) => {
                self.0.cells.get(places_in(stored, &[self.0.rows.position(place) as u32])[0] as usize)
            }
            (None, _) => self.0.cells.get(self.0.rows.position(place)),
        }
    }

    /// The same column seen through other rows of its table. A row that it never had is missing.
    pub fn seen_on(&self, rows: Rows) -> Self {
        Self(Arc::new(View {
            cells: self.0.cells.clone(),
            stored: self.0.stored.clone(),
            rows,
            labels: self.labels(),
        }))
    }

    /// The column on all the rows that its table has left.
    pub fn unfiltered(&self) -> Self {
        self.seen_on(self.0.rows.unfiltered())
    }

    /// A loose column's values, laid in order on the present `rows` of another table.
    pub fn paired_with(&self, rows: &Rows) -> Self {
        Self::on(rows.clone(), self.cells()).labelled(self.labels())
    }

    /// A column with rows of its own: the present rows at `places`, in that order.
    pub fn gather(&self, places: &[u32]) -> Self {
        let cells = match (&self.0.stored, &self.0.rows.picks) {
            // A small group of a long table mustn't pay for all of its rows.
            (Some(stored), None) if places.len() < self.len() / 32 => {
                self.0.cells.gather(&Vec::from_iter(places.iter().map(|&row| places_in(stored, &[row])[0])))
            }
            _ => self.cells().gather(places),
        };
        Self::new(cells).labelled(self.labels())
    }
}
