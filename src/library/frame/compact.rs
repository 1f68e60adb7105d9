//! A table's columns as the mathematics takes them: bytes where they can be, and numbers otherwise.

use super::Items;
use crate::data::Cells;
use crate::stats::covariance::{Columns, Covariances};

/// Hands `cells` to `compute` as bytes if they all are. Missing values stay in.
pub fn on_columns<T>(cells: &[Cells], compute: impl FnOnce(&Columns) -> T) -> T {
    on_each(&[cells], true, |each| compute(&each[0]))
}

fn on_each<T>(groups: &[&[Cells]], may_be_bytes: bool, compute: impl FnOnce(&[Columns]) -> T) -> T {
    let bytes: Option<Vec<_>> = groups.iter().map(|cells| as_bytes(cells).filter(|_| may_be_bytes)).collect();
    if let Some(bytes) = bytes {
        return compute(&bytes);
    }
    let numbers = Vec::from_iter(groups.iter().map(|cells| Vec::from_iter(cells.iter().map(Cells::numbers))));
    compute(&Vec::from_iter(
        numbers.iter().map(|own| Columns::Numbers(own.iter().map(|it| &it[..]).collect())),
    ))
}

fn as_bytes(cells: &[Cells]) -> Option<Columns<'_>> {
    let bytes =
        cells.iter().map(|cells| if let Cells::Bytes(bytes) = cells { Some(&bytes[..]) } else { None });
    bytes.collect::<Option<Vec<_>>>().filter(|_| cells.len() <= Columns::MOST_BYTES).map(Columns::Bytes)
}

impl Items {
    /// Hands each group's items to `compute`, as bytes if they all are and none is missing.
    pub fn on_groups<T>(groups: &[Self], compute: impl FnOnce(&[Columns]) -> T) -> T {
        let cells = Vec::from_iter(groups.iter().map(|items| &items.columns[..]));
        on_each(&cells, !groups.iter().any(Self::has_missing), compute)
    }

    pub fn has_missing(&self) -> bool {
        self.columns.iter().any(|cells| cells.missing_count() > 0)
    }

    /// Every pair of columns, each on the rows that have both.
    pub fn covariances(&self) -> Covariances {
        Self::on_groups(std::slice::from_ref(self), |own| Covariances::of(&own[0]))
    }
}
