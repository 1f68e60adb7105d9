//! One sheet of an `.ods` file. It can say "this cell, a million times", so a row is measured before it is written out.

use std::ops::Range;

use quick_xml::events::BytesStart;

use super::cell::{Cell, count};
use crate::data::read::workbook::details::{Details, Shown};
use crate::data::read::workbook::entries::{Entries, Stored};
use crate::data::read::workbook::halt::{Halt, Step};
use crate::data::read::workbook::xml::each_attribute;
use crate::data::read::workbook::{MOST_COLUMNS, MOST_ROWS};

/// What a row, or all rows, come to with their repeats written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// Up to the last cell that isn't empty.
    cells: u64,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Table {
    pub entries: Entries,
    pub details: Details,
    /// Of this sheet and those before it.
    pub all: Extent,
    earlier_cells: u64,
    /// The first row that isn't empty, and the width of the widest.
    top: Option<u64>,
    width: u64,
    /// The rows that the present one stands for, with its next column, its extent and its cells so far.
    rows: Range<u64>,
    column: u64,
    row: Extent,
    runs: Vec<Run>,
}

/// A cell with its repeats along the row.
struct Run {
    columns: Range<u32>,
    stored: Option<Stored>,
    rows_spanned: u64,
    is_unsaved: bool,
}

/// The part of `range` that lies within a sheet.
fn within(range: Range<u64>, most: u32) -> Range<u32> {
    range.start.min(most.into()) as u32..range.end.min(most.into()) as u32
}

impl Table {
    pub fn after(earlier: Extent) -> Self {
        Self { all: earlier, earlier_cells: earlier.cells, ..Self::default() }
    }

    pub fn start_row(&mut self, tag: &BytesStart) -> Step {
        let (mut repeats, mut is_hidden) = (1, false);
        each_attribute(tag, |name, value| {
            match name {
                "table:number-rows-repeated" => repeats = count(value)?,
                "table:visibility" => is_hidden = value != "visible",
                _ => {}
            }
            Some(())
        })?;
        (self.rows, self.column) = (self.rows.end..self.rows.end + repeats, 0);
        self.details.hidden_rows.extend(is_hidden.then(|| within(self.rows.clone(), MOST_ROWS)));
        Ok(())
    }

    pub fn add_cell(&mut self, cell: Cell) -> Step {
        let columns = within(self.column..self.column + cell.repeats, MOST_COLUMNS);
        self.column += cell.repeats;
        if cell.bytes == 0 {
            return Ok(());
        }
        let bytes = self.row.bytes.saturating_add(cell.bytes.saturating_mul(cell.repeats));
        self.row = Extent { cells: self.column, bytes };
        Halt::unless_within_limits(0, bytes)?;
        if !columns.is_empty() {
            let (rows_spanned, is_unsaved) = (cell.rows_spanned, cell.is_unsaved);
            let shown = if cell.is_percentage { Shown::AsPercent } else { Shown::AsStored };
            let stored = self.entries.store(&cell.into_value(), shown);
            self.runs.push(Run { columns, stored, rows_spanned, is_unsaved });
        }
        Ok(())
    }

    pub fn end_row(&mut self) -> Step {
        let Extent { cells, bytes } = std::mem::take(&mut self.row);
        if cells == 0 {
            return Ok(());
        }
        let height = self.rows.end - *self.top.get_or_insert(self.rows.start);
        self.width = self.width.max(cells);
        self.all.cells = self.earlier_cells.saturating_add(height.saturating_mul(self.width));
        self.all.bytes = self.all.bytes.saturating_add(bytes.saturating_mul(self.rows.end - self.rows.start));
        Halt::unless_within_limits(self.all.cells, self.all.bytes)?;
        for row in within(self.rows.clone(), MOST_ROWS) {
            for run in &self.runs {
                let spanned = within(row.into()..u64::from(row) + run.rows_spanned, MOST_ROWS);
                self.details.merged.extend((run.rows_spanned > 1).then_some((run.columns.start, spanned)));
                for column in run.columns.clone() {
                    self.details.unsaved.extend(run.is_unsaved.then_some((row, column)));
                    run.stored.map_or(Ok(()), |stored| self.entries.put((row, column), stored))?;
                }
            }
        }
        self.runs.clear();
        Ok(())
    }
}
