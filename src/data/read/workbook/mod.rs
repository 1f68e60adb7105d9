//! Workbooks: chooses a sheet, and writes out its cells.

mod book;
mod repeats;

use std::fs::File;
use std::ops::Range;

use foldhash::HashSet;

use super::binary::{Format, Known, Transcript, WAVE_CELLS, contained};
use super::headers::is_from_qualtrics;
use super::notation::{Notation, could_be_share};
use super::problem::{listed, shown};
use super::{Loaded, Problem, Request};
use crate::diagnostic::{Code, nearest};
use crate::limits;
use crate::words::some_of;
use book::{Book, Entry, Value};

/// Rows that one thread writes out at a time.
const ROWS_AT_ONCE: usize = 1_000;

/// The value of `sheet=`.
#[derive(Clone, Debug, PartialEq)]
pub enum Sheet {
    Named(String),
    /// Counted from 1.
    Numbered(usize),
}

pub(super) fn read(
    file: &File,
    format: Format,
    bytes: &[u8],
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
) -> Result<Loaded, Problem> {
    let mut notes = vec![];
    let entries = contained(|| chosen_sheet(Book::open(format, bytes, request)?, request, &mut notes));
    let entries = entries.unwrap_or_else(|| Err(format.damaged(request.path)))?;
    if let Some(first) = entries.iter().find(|entry| matches!(entry.value, Value::Percent(_))) {
        let cell = first.address();
        notes.push(format!("Read the cells shown as percentages, such as {cell}, as shown: 85% is 85."));
    }
    transcribe(entries, request, &mut notes)?.load(file, request, wanted, notes)
}

fn chosen_sheet(mut book: Book, request: Request, notes: &mut Vec<String>) -> Result<Vec<Entry>, Problem> {
    let path = request.path;
    let mut filled = book.filled_sheets()?;
    let name = match &request.options.sheet {
        Some(sheet) => find(sheet, &book.names(), path)?,
        None if filled.is_empty() => {
            return Err(Problem::bad_data(format!("Every sheet of `{path}` is empty."))
                .help("Check that the table was saved to this file."));
        }
        None => filled.remove(0),
    };
    if let (None, Some(next)) = (&request.options.sheet, filled.first()) {
        notes.push(format!(
            "Read the sheet {}. There is also data in {}; choose with `sheet={next:?}`.",
            shown(&name),
            listed(filled.iter().map(|other| shown(other))),
        ));
    }
    let entries = book.entries(&name, usize::MAX)?;
    if entries.is_empty() {
        return Err(Problem::bad_data(format!("The sheet {} of `{path}` is empty.", shown(&name)))
            .help("Choose another, or leave out `sheet=` to read the first sheet with data."));
    }
    Ok(entries)
}

fn find(sheet: &Sheet, names: &[String], path: &str) -> Result<String, Problem> {
    const MOST_LISTED: usize = 30;
    let (found, asked, near) = match sheet {
        Sheet::Numbered(number) => (names.get(number.wrapping_sub(1)), number.to_string(), None),
        Sheet::Named(name) => (
            names.iter().find(|other| other.trim().to_lowercase() == name.trim().to_lowercase()),
            format!("called {}", shown(name)),
            nearest(name, names.iter().map(String::as_str)),
        ),
    };
    found.cloned().ok_or_else(|| {
        let all = some_of(names.iter().map(|name| shown(name)), MOST_LISTED);
        let problem = Problem::new(Code::File, format!("`{path}` has no sheet {asked}."));
        let option = near.map(|near| format!("sheet={near:?}"));
        Problem { option, ..problem.help(format!("Its sheets, in order: {all}.")) }
    })
}

/// Empty columns on the left are dropped. Empty rows stay, so that lines have the sheet's row numbers.
fn transcribe(
    mut entries: Vec<Entry>,
    request: Request,
    notes: &mut Vec<String>,
) -> Result<Transcript, Problem> {
    // Sorting sets memory aside even for cells that are in order, as they nearly always are.
    if !entries.is_sorted_by_key(|entry| (entry.row, entry.column)) {
        entries.sort_by_key(|entry| (entry.row, entry.column));
    }
    entries.dedup_by_key(|entry| (entry.row, entry.column));
    let columns = || entries.iter().map(|entry| entry.column);
    let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let height = entries.last().map_or(0, |last| last.row + 1);
    if height.saturating_mul(right - left + 1) > limits::SHEET_CELLS {
        return Err(enormous_sheet(request.path));
    }
    let notation = notation(&entries, request, notes);
    let mut transcript = Transcript::new(Known { notation, first_line: 1 });
    let with_shares: HashSet<usize> = entries
        .iter()
        .filter(|entry| matches!(entry.value, Value::Number(number) if could_be_share(number)))
        .map(|entry| entry.column)
        .collect();
    // Each row comes with the number of empty rows above it.
    let mut next_line = 0;
    let mut rows = (entries.chunk_by(|one, next| one.row == next.row))
        .map(|row| (row[0].row - std::mem::replace(&mut next_line, row[0].row + 1), row));
    let write = |rows: &&[(usize, &[Entry])], own: &mut Transcript| {
        for &(empty_rows, row) in *rows {
            own.text.extend((0..empty_rows).map(|_| '\n'));
            write_row(row, left..right, &with_shares, own);
        }
    };
    loop {
        let wave: Vec<_> = rows.by_ref().take(WAVE_CELLS.div_ceil(right - left + 1)).collect();
        if wave.is_empty() {
            return Ok(transcript);
        }
        transcript.extend(&Vec::from_iter(wave.chunks(ROWS_AT_ONCE)), request, write)?;
    }
}

/// `columns` runs from the sheet's first column to its last.
fn write_row(
    row: &[Entry],
    columns: Range<usize>,
    with_shares: &HashSet<usize>,
    transcript: &mut Transcript,
) {
    let mut column = columns.start;
    for entry in row {
        transcript.text.extend((column..entry.column).map(|_| '\t'));
        match &entry.value {
            // The sign lets the reader of text see that the column may have two scales.
            Value::Percent(number) if with_shares.contains(&entry.column) => {
                transcript.number(*number);
                transcript.text.push('%');
            }
            Value::Number(number) | Value::Percent(number) => transcript.number(*number),
            Value::Text(text) => transcript.words(text),
        }
        column = entry.column;
    }
    transcript.text.extend((column..columns.end).map(|_| '\t').chain(['\n']));
}

/// How numbers are written in cells that hold text. Number cells have no say, and are spelt to match.
fn notation(entries: &[Entry], request: Request, notes: &mut Vec<String>) -> Notation {
    const SAMPLE: usize = 50_000;
    if let Some(decimal) = request.options.decimal {
        return Notation { decimal, certain: true };
    }
    let mut labels = entries.chunk_by(|one, next| one.row == next.row).skip(1).take(2);
    if labels.any(|row| matches!(&row[0].value, Value::Text(label) if is_from_qualtrics(label))) {
        return Notation::LISTS;
    }
    let texts = entries.iter().filter_map(|entry| match &entry.value {
        Value::Text(text) => Some((entry.column, text.trim())),
        _ => None,
    });
    let mut texts: Vec<(usize, &str)> = texts.take(SAMPLE).collect();
    texts.sort_by_key(|&(column, _)| column);
    let columns = texts.chunk_by(|one, next| one.0 == next.0);
    let notation = Notation::shown_by(columns.map(|cells| cells.iter().map(|cell| cell.1)), Notation::POINT);
    if notation == Notation::COMMA {
        notes.push("Read the commas in numbers that are stored as text as decimal marks.".into());
    }
    notation
}

fn enormous_sheet(path: &str) -> Problem {
    let millions = limits::SHEET_CELLS / 1_000_000;
    let message =
        format!("A sheet of `{path}` spans more than {millions} million cells, which is the limit.");
    Problem::new(Code::Limit, message)
        .help("Delete any stray cell far below or beside the table, or save the table as CSV.")
}
