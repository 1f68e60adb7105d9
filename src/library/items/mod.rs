//! Items: keying, marking and adding them up, and finding those that don't work.

pub(super) mod advice;
pub(super) mod analysis;
mod analysis_plot;
mod analysis_reading;
pub(super) mod distractors;
mod distractors_plot;
mod distractors_reading;
mod key;
mod mahalanobis;
pub(super) mod marking;
mod scaling;
mod screening;
pub(super) mod totals;
pub(super) mod versions;

use rayon::prelude::*;

use super::prelude::*;
pub(super) use super::reliability::phrases::MOST_NAMED;
use crate::data::{Cells, NamedColumn, Rows, Table};
use crate::present::Format;
use crate::stats::discrimination::{ExtremeGroups, GROUP_PERCENT};
use crate::stats::order::extremes;
use crate::value::TableType;

pub const FILES: &[fn() -> Vec<Builtin>] = &[
    scaling::declared,
    totals::declared,
    screening::declared,
    mahalanobis::declared,
    marking::declared,
    analysis::declared,
    distractors::declared,
];

/// The most items that a table shows.
pub(super) const MOST_SHOWN: usize = 100;
/// From this many rows on, the items are worked on in parallel.
const MANY_ROWS: usize = 20_000;

/// `work` for the place of each of `k` items, in order.
pub(super) fn for_items<T: Send>(k: usize, rows: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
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

/// The type of [`scored_table`], from the table given as `parameter`. The items that are `unchanged` stay the
/// same columns.
fn scored_type(call: &CallTypes, parameter: &str, unchanged: impl Fn(usize) -> bool) -> Type {
    let Type::Table(table, rows) = call.ty(parameter) else { return Type::Unknown };
    let scored = TableType::new(table.columns.iter().enumerate().map(|(item, (name, content))| {
        let is_kept = content.kind == Kind::Number && unchanged(item);
        (name.clone(), if is_kept { content.clone() } else { Content::of(Kind::Number) })
    }));
    Type::Table(Arc::new(scored.open(table.open)), rows.clone())
}

fn note_groups(page: &mut Page, groups: ExtremeGroups) {
    let [upper, lower] = groups.sizes.map(|size| counted(size, "person"));
    let [from, to] = [groups.upper_from, groups.lower_to].map(|total| page.digits.plain(total));
    let overlap =
        if groups.upper_from <= groups.lower_to { " So many are tied that the groups overlap." } else { "" };
    page.note(format!(
        "The groups are the top and bottom {GROUP_PERCENT}%, with ties: {upper} with a total of {from} or more, and \
         {lower} with {to} or less.{overlap}"
    ));
}

/// `ranged from .28 to .78`.
pub(super) fn ranged(values: impl Iterator<Item = f64>, format: Format) -> String {
    let (low, high) = extremes(&values.collect::<Vec<_>>()).unwrap_or_default();
    match [low, high].map(|end| format.show(end)) {
        [low, high] if low == high => format!("was {low} throughout"),
        [low, high] => format!("ranged from {low} to {high}"),
    }
}

pub(super) fn note_shortened(page: &mut Page, k: usize, field: &str) {
    if k > MOST_SHOWN {
        page.note(format!(
            "These are the first {MOST_SHOWN} of {}. {field} has them all.",
            counted(k, "item")
        ));
    }
}
