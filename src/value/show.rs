//! Plain values, columns and tables as documents.

use super::Value;
use crate::data::{Cell, Cells, Column, Kind, Notation, Rows, Table};
use crate::present::digits::{count, exact};
use crate::present::words::{clipped, counted, quoted, some_of};
use crate::present::{Align, Block, Digits, Grid, Page, Report};

/// A column of up to this many values prints whole. A longer one shows its first `SOME_VALUES`.
const ALL_VALUES: usize = 60;
const SOME_VALUES: usize = 30;
const ALL_ROWS: usize = 60;
const SOME_ROWS: usize = 10;
const MOST_COLUMNS: usize = 40;
const LONGEST_CELL: usize = 40;

/// A value as it is typed in a script.
pub fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Missing => "missing".into(),
        Cell::Number(number) => exact(*number),
        Cell::Bool(truth) => truth.to_string(),
        Cell::Text(text) => quoted(text),
    }
}

/// A value as it stands in a table or a sentence: text has no quotes.
pub fn bare(cell: &Cell) -> String {
    cell.text().map_or_else(|| literal(cell), |text| clipped(text, LONGEST_CELL))
}

pub fn value(value: &Value, page: &mut Page) {
    match value {
        Value::Single(Cell::Number(number)) => page.figures([page.digits.plain(*number)]),
        Value::Single(Cell::Text(text)) => page.blocks.push(Block::Paragraph(text.to_string())),
        Value::Single(cell) => page.figures([literal(cell)]),
        Value::Column(values) => column(values, page),
        Value::Table(shown) => {
            let size =
                format!("{}, {}", counted(shown.rows().count(), "row"), counted(shown.width(), "column"));
            page.figures([size, condition(shown.rows())]);
            table(shown, page);
        }
        Value::Record(record) => record.report(page),
    }
}

/// `where sex == "female"`, or nothing.
pub fn condition(rows: &Rows) -> String {
    rows.condition().map_or(String::new(), |condition| format!("where {condition}"))
}

/// How many values a column of this length prints.
pub fn values_shown(length: usize) -> usize {
    if length <= ALL_VALUES { length } else { SOME_VALUES }
}

pub fn column(column: &Column, page: &mut Page) {
    let cells = column.cells();
    let shown = values_shown(cells.len());
    let missing = match cells.missing_count() {
        0 => String::new(),
        missing => format!(" ({} missing)", count(missing)),
    };
    let shortened = if shown < cells.len() { format!("the first {shown} are shown") } else { String::new() };
    page.figures([counted(cells.len(), "value") + &missing, condition(column.rows()), shortened]);
    page.blocks.push(Block::Values(texts(&cells.gather(&first(shown)), Notation::Plain, page.digits)));
}

/// The table's grid, with a note on what was left out of it.
pub fn table(table: &Table, page: &mut Page) {
    let rows = table.rows().count();
    let shown = if rows <= ALL_ROWS { rows } else { SOME_ROWS };
    let top = table.seen_on(table.rows().pick(first(shown)));
    let mut grid = Grid { columns: vec![], rows: vec![vec![]; shown] };
    for named in top.columns().take(MOST_COLUMNS) {
        let align = if named.column.kind() == Kind::Number { Align::Number } else { Align::Left };
        grid.columns.push((clipped(&named.name, LONGEST_CELL), align));
        let cells = texts(&named.column.cells(), named.notation, page.digits);
        grid.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    page.grid(grid);
    if shown < rows {
        page.note(format!(
            "These are the first {shown} of {}. `save` writes them all to a file.",
            counted(rows, "row")
        ));
    }
    if table.width() > MOST_COLUMNS {
        let hidden: Vec<&str> = table.names().skip(MOST_COLUMNS).collect();
        page.note(format!("Columns not shown: {}.", some_of(hidden.iter(), 5)));
    }
}

/// The table that `by` gives.
pub struct Grouped {
    pub title: String,
    pub groups: usize,
    /// The rows that were split into groups.
    pub rows: Rows,
    pub table: Table,
    /// Each group's name and own result, if they are few.
    pub reports: Vec<(String, std::sync::Arc<dyn Report>)>,
}

impl Report for Grouped {
    fn report(&self, page: &mut Page) {
        page.figures([self.title.clone(), counted(self.groups, "group"), condition(&self.rows)]);
        table(&self.table, page);
        let cautioned = |(group, report): &(String, std::sync::Arc<dyn Report>)| {
            let mut own = Page::new(page.digits);
            report.report(&mut own);
            let mut codes: Vec<&str> = own.cautions.iter().map(|caution| caution.code).collect();
            codes.dedup();
            (!codes.is_empty()).then(|| format!("{group} ({})", codes.join(", ")))
        };
        let cautioned: Vec<String> = self.reports.iter().filter_map(cautioned).collect();
        if !cautioned.is_empty() {
            page.note(format!(
                "There is a caution for {}. To read it, choose that group with `where`.",
                some_of(cautioned.iter(), 3)
            ));
        }
    }
}

fn first(places: usize) -> Vec<u32> {
    (0..places as u32).collect()
}

fn texts(cells: &Cells, notation: Notation, digits: Digits) -> Vec<String> {
    let format = (cells.kind() == Kind::Number).then(|| digits.column(notation, &cells.numbers()));
    let text = |cell: Cell| match (&cell, format) {
        (Cell::Number(number), Some(format)) => format.show(*number),
        _ => bare(&cell),
    };
    cells.iter().map(text).collect()
}
