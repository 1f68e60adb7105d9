//! A table's columns as the mathematics takes them: bytes where they can be, and numbers otherwise.

use super::Items;
use crate::data::Cells;
use crate::stats::covariance::{Columns, Covariances};

/// Hands `cells` to `compute` as bytes if they all are. Missing values stay in.
pub fn on_columns<T>(cells: &[Cells], compute: impl FnOnce(&Columns) -> T) -> T {
    let bytes =
        cells.iter().map(|cells| if let Cells::Bytes(bytes) = cells { Some(&bytes[..]) } else { None });
    match bytes.collect::<Option<Vec<_>>>().filter(|_| cells.len() <= Columns::MOST_BYTES) {
        Some(bytes) => compute(&Columns::Bytes(bytes)),
        None => on_numbers(cells, compute),
    }
}

fn on_numbers<T>(cells: &[Cells], compute: impl FnOnce(&Columns) -> T) -> T {
    let numbers: Vec<_> = cells.iter().map(Cells::numbers).collect();
    compute(&Columns::Numbers(numbers.iter().map(|numbers| &numbers[..]).collect()))
}

impl Items {
    pub fn has_missing(&self) -> bool {
        self.columns.iter().any(|cells| cells.missing_count() > 0)
    }

    /// Every pair of columns, each on the rows that have both.
    pub fn covariances(&self) -> Covariances {
        match self.has_missing() {
            true => on_numbers(&self.columns, Covariances::of),
            false => on_columns(&self.columns, Covariances::of),
        }
    }
}
