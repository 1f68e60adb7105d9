//! Saves a table as CSV or TSV, so that it loads back equal and no text in it can become a formula.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use super::read::headers::{is_description, summary_rows};
use super::read::notation::{GUARD, Notation, is_formula, is_missing, is_mistakable, is_numeric};
use super::{Cell, Cells};
use crate::diagnostic::{Code, Fault};
use crate::host::Host;

/// The separator of the format that the extension of `path` names.
pub fn format_of(path: &str) -> Result<u8, Fault> {
    let extension = Path::new(path).extension().and_then(|extension| extension.to_str());
    match extension.map(str::to_ascii_lowercase).as_deref() {
        Some("csv") => Ok(b','),
        Some("tsv") => Ok(b'\t'),
        _ => {
            let message = format!("A table is saved as `.csv` or `.tsv`, and `{path}` ends in neither.");
            let help = format!("Save it to `{}`.", Path::new(path).with_extension("csv").display());
            Err(Fault::new(Code::File, message).help(help))
        }
    }
}

/// Writes the columns, each under its header.
pub fn write(host: &dyn Host, path: &str, columns: &[(&str, Cells)]) -> Result<(), Fault> {
    let separator = format_of(path)?;
    host.replace(&host.locate(path), &mut |file| write_delimited(file, separator, columns)).map_err(|error| {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => "its folder doesn't exist".into(),
            io::ErrorKind::PermissionDenied => "you aren't allowed to write there".into(),
            _ => error.to_string(),
        };
        Fault::new(Code::File, format!("`{path}` can't be saved: {reason}."))
    })
}

fn write_delimited(file: &mut dyn Write, separator: u8, columns: &[(&str, Cells)]) -> io::Result<()> {
    // With one column no separator shows, so a bare `;` in a text would pass for it.
    let quoting = if columns.len() == 1 { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(quoting).from_writer(file);
    writer
        .write_record(columns.iter().map(|(header, _)| guarded(header, is_numeric(header)).into_owned()))?;

    let rows = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let like_numbers: Vec<bool> = columns.iter().map(|(_, cells)| would_load_as_numbers(cells)).collect();
    let ends_like_summary = ends_like_summary(columns, rows);
    let mut field = String::new();
    for row in 0..rows {
        let label = columns.iter().position(|(_, cells)| cells.get(row) != Cell::Missing);
        for (place, (_, cells)) in columns.iter().enumerate() {
            field.clear();
            match cells.get(row) {
                // A row with nothing in it would be skipped as blank.
                Cell::Missing if label.is_none() && place == 0 => field.push_str("NA"),
                // A last row with only some words in it could pass for a footer.
                Cell::Missing if place == 1 && row + 1 == rows && ends_in_words(columns) => {
                    field.push_str("NA")
                }
                Cell::Text(text) => {
                    let is_left_out = ends_like_summary && row + 1 == rows;
                    let misleads = like_numbers[place]
                        || text.contains(',') && is_numeric(&text)
                        || (row < 2 || row + 1 == rows) && is_description(&text)
                        || label == Some(place) && is_left_out;
                    field.push_str(&guarded(&text, misleads));
                }
                other => spell(&other, &mut field),
            }
            writer.write_field(&field)?;
        }
        writer.write_record(None::<&str>)?;
    }
    writer.flush()
}

/// A number gets the fewest digits that read back as the same number.
fn spell(cell: &Cell, field: &mut String) {
    // Writing to a string can't fail.
    _ = match *cell {
        Cell::Missing => Ok(()),
        Cell::Bool(truth) => write!(field, "{truth}"),
        Cell::Number(number) if number == 0.0 || (1e-5..1e15).contains(&number.abs()) => {
            write!(field, "{number}")
        }
        Cell::Number(number) => write!(field, "{number:e}"),
        Cell::Text(ref text) => field.write_str(&guarded(text, false)),
    };
}

fn ends_like_summary(columns: &[(&str, Cells)], rows: usize) -> bool {
    let spelt = |cells: &Cells, row| {
        let mut field = String::new();
        spell(&cells.get(row), &mut field);
        field
    };
    let row = |row| columns.iter().map(|(_, cells)| spelt(cells, row)).collect();
    let last: Vec<Vec<String>> = (rows.saturating_sub(12)..rows).map(row).collect();
    summary_rows(&last.iter().map(Vec::as_slice).collect::<Vec<_>>()) > 0
}

fn ends_in_words(columns: &[(&str, Cells)]) -> bool {
    let mut last = columns.iter().filter_map(|(_, cells)| Some(cells.get(cells.len().checked_sub(1)?)));
    last.next().is_some_and(|cell| cell.text().is_some_and(|text| text.contains(' ')))
        && last.all(|cell| cell == Cell::Missing)
}

fn would_load_as_numbers(cells: &Cells) -> bool {
    !cells.test_texts(|text| Notation::POINT.number(text).is_some()).contains(&Some(false))
}

/// The text with a guard before it, if it `misleads` where it stands or would do so anywhere.
fn guarded(text: &str, misleads: bool) -> Cow<'_, str> {
    let looks_guarded = text.starts_with(GUARD) && is_mistakable(text);
    match misleads || looks_guarded || is_formula(text) || is_missing(text) {
        true => format!("{GUARD}{text}").into(),
        false => text.into(),
    }
}
