//! Plain values, columns and tables as documents.

use super::Value;
use crate::data::names::plain;
use crate::data::{Cell, Cells, Column, Kind, Labels, Notation, Rows, Table};
use crate::present::digits::exact;
use crate::present::{Align, Block, Digits, Grid, Page};
use crate::syntax::is_plain_name;
use crate::text::words::{clipped, count, counted, quoted, some_of};
use crate::text::{Label, Prose, Span, text, texts};

/// A column of up to this many values prints whole. A longer one shows its first `SOME_VALUES`.
const ALL_VALUES: usize = 60;
const SOME_VALUES: usize = 30;
pub(crate) const ALL_ROWS: usize = 60;
const SOME_ROWS: usize = 10;
const MOST_COLUMNS: usize = 40;
const LONGEST_CELL: usize = 40;
const LONGEST_LABEL: usize = 50;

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

/// What a column holds, if its file says, on one short line.
pub fn column_label(labels: Option<&Labels>) -> Option<String> {
    let words: Vec<&str> = labels?.column.as_deref()?.split_whitespace().collect();
    Some(clipped(&words.join(" "), LONGEST_LABEL))
}

/// `0 (failed)`, where `shown` is `0`. A value with no label stays as it is shown.
pub fn with_label(shown: String, cell: &Cell, labels: Option<&Labels>) -> String {
    match labels.and_then(|labels| labels.of_value(cell.number())) {
        Some(label) => format!("{shown} ({})", clipped(label, LONGEST_CELL)),
        None => shown,
    }
}

pub fn value(value: &Value, page: &mut Page) {
    match value {
        Value::Single(Cell::Number(number)) => page.figures([page.digits.plain(*number)]),
        Value::Single(Cell::Text(text)) => {
            page.blocks.push(Block::Paragraph(Span::Plain(text.to_string()).into()))
        }
        Value::Single(cell) => page.figures([literal(cell)]),
        Value::Column(values) => column(values, page),
        Value::Table(shown) => {
            let size =
                format!("{}, {}", counted(shown.rows().count(), "row"), counted(shown.width(), "column"));
            page.figures(texts![size, condition(shown.rows())]);
            if shown.is_loaded() || shown.rows().count() > ALL_ROWS {
                page.grid(overview(shown));
            }
            table(shown, page);
        }
        Value::Record(record) => record.report(page),
    }
}

/// `where sex == "female"`, or nothing.
pub fn condition(rows: &Rows) -> Prose {
    rows.condition().as_ref().map(Label::chosen).unwrap_or_default()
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
    page.figures(texts![counted(cells.len(), "value") + &missing, condition(column.rows()), shortened]);
    page.blocks.push(Block::Values(texts(&cells.gather(&first(shown)), Notation::Plain, page.digits)));
}

/// A line for each column that is printed, to say what a few rows can't.
fn overview(table: &Table) -> Grid {
    let is_labelled =
        table.labels().take(MOST_COLUMNS).any(|labels| column_label(labels.as_deref()).is_some());
    let mut grid = Grid::labelled(["column", "type", "missing"]).left(1);
    grid.columns.extend(is_labelled.then(|| ("label".into(), Align::Left)));
    for named in table.columns().take(MOST_COLUMNS) {
        let kind = match named.column.kind() {
            Kind::Number => "numbers",
            Kind::Bool => "true or false",
            Kind::Text => "text",
        };
        let missing = count(named.column.cells().missing_count());
        let label = column_label(named.column.labels().as_deref()).unwrap_or_default();
        grid.row([clipped(&named.name, LONGEST_CELL), kind.into(), missing, label]);
    }
    grid
}

/// The table's grid, with a note on what was left out of it.
pub fn table(table: &Table, page: &mut Page) {
    page.grid(first_rows(table, false, page.digits));
    note_what_is_hidden(table, page);
}

/// As [`table`], with each labelled number followed by its label.
pub fn table_of_groups(table: &Table, page: &mut Page) {
    page.grid(first_rows(table, true, page.digits));
    note_what_is_hidden(table, page);
}

fn rows_shown(rows: usize) -> usize {
    if rows <= ALL_ROWS { rows } else { SOME_ROWS }
}

pub(super) fn first_rows(table: &Table, shows_labels: bool, digits: Digits) -> Grid {
    let shown = rows_shown(table.rows().count());
    let top = table.seen_on(table.rows().pick(first(shown)));
    let mut grid = Grid { columns: vec![], rows: vec![vec![]; shown] };
    for named in top.columns().take(MOST_COLUMNS) {
        let (values, labels) =
            (named.column.cells(), named.column.labels().filter(|it| shows_labels && !it.values.is_empty()));
        let align =
            if values.kind() == Kind::Number && labels.is_none() { Align::Number } else { Align::Left };
        grid.columns.push((clipped(&named.name, LONGEST_CELL), align));
        let cells = texts(&values, named.notation, digits).into_iter().zip(values.iter());
        let cells = cells.map(|(shown, cell)| with_label(shown, &cell, labels.as_deref()));
        grid.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    grid
}

pub(super) fn note_what_is_hidden(table: &Table, page: &mut Page) {
    let (rows, shown) = (table.rows().count(), rows_shown(table.rows().count()));
    if shown < rows {
        page.note(text!(
            "These are the first {shown} of {}. ⟦`save` writes them all to a file.⟧",
            counted(rows, "row")
        ));
    }
    if table.width() > MOST_COLUMNS {
        let hidden: Vec<&str> = table.names().skip(MOST_COLUMNS).collect();
        page.note(format!("Columns not shown: {}.", some_of(hidden.iter(), 5)));
    }
}

/// A column's header as it is best typed.
pub fn spelled(header: &str) -> String {
    let typable = [header.to_string(), plain(header)].into_iter().find(|name| is_plain_name(name));
    typable.unwrap_or_else(|| format!("`{header}`"))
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
