//! Items: keying, marking and adding them up, and finding those that don't work.

pub(super) mod advice;
mod key;
mod marking;
mod scaling;
mod totals;

use rayon::prelude::*;

use super::prelude::*;
use crate::data::{Cells, NamedColumn, Rows, Table};
use crate::value::TableType;

pub const FILES: &[fn() -> Vec<Builtin>] = &[scaling::declared, totals::declared, marking::declared];

/// From this many rows on, the items are worked on in parallel.
const MANY_ROWS: usize = 20_000;

/// `work` for the place of each of `k` items, in order.
fn for_items<T: Send>(k: usize, rows: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    if rows < MANY_ROWS { (0..k).map(work).collect() } else { (0..k).into_par_iter().map(work).collect() }
}

/// Scored items under their own names, on the rows that they came from.
fn scored_table(names: &[Arc<str>], columns: Vec<Cells>, rows: &Rows) -> Table {
    let named = |(name, cells): (&Arc<str>, Cells)| NamedColumn {
        name: name.clone(),
        column: Column::on(rows.clone(), cells),
        notation: Notation::Plain,
    };
    Table::on(rows.clone(), names.iter().zip(columns).map(named).collect())
}

/// The type of [`scored_table`], from the table that is given as `parameter`.
fn scored_type(call: &CallTypes, parameter: &str) -> Type {
    let Type::Table(table, rows) = call.ty(parameter) else { return Type::Unknown };
    let scored = TableType::new(table.names().map(|name| (name, Content::of(Kind::Number))));
    Type::Table(Arc::new(scored.open(table.open)), rows.clone())
}
