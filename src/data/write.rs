//! Saves a table as CSV, TSV or XLSX, so that it loads back equal and no text in it can become a formula.

mod workbook;

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use super::read::headers::{SUMMARY_ROWS, is_description, is_summary_label, summary_places, unlabelled_rows};
use super::read::notation::{GUARD, Notation, is_formula, is_missing, is_mistakable, is_numeric};
use super::{Cell, Cells};
use crate::diagnostic::{Code, Fault};
use crate::host::Host;

pub use workbook::GUARDED_FORMAT;

pub enum Format {
    Delimited(u8),
    Workbook,
}

/// The format that the extension of `path` names.
pub fn format_of(path: &str) -> Result<Format, Fault> {
    let extension = Path::new(path).extension().and_then(|extension| extension.to_str());
    match extension.map(str::to_ascii_lowercase).as_deref() {
        Some("csv") => Ok(Format::Delimited(b',')),
        Some("tsv") => Ok(Format::Delimited(b'\t')),
        Some("xlsx") => Ok(Format::Workbook),
        _ => {
            let message =
                format!("A table is saved as `.csv`, `.tsv` or `.xlsx`, and `{path}` is none of these.");
            let help = format!("Save it to `{}`.", Path::new(path).with_extension("csv").display());
            Err(Fault::new(Code::File, message).help(help))
        }
    }
}

/// Writes the columns, each under its header.
pub fn write(host: &dyn Host, path: &str, columns: &[(&str, Cells)]) -> Result<(), Fault> {
    let format = format_of(path)?;
    let mut write = |file: &mut dyn Write| match format {
        Format::Delimited(separator) => write_delimited(file, separator, columns),
        Format::Workbook => workbook::write(file, columns),
    };
    replace(host, path, &mut write)
}

/// Replaces the file at `path` with what `write` writes, or leaves it whole.
pub fn replace(
    host: &dyn Host,
    path: &str,
    write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Fault> {
    host.replace(&host.locate(path), write).map_err(|error| unsaved(path, &error))
}

pub fn unsaved(path: &str, error: &io::Error) -> Fault {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder doesn't exist".into(),
        io::ErrorKind::PermissionDenied => "you aren't allowed to write there".into(),
        _ => error.to_string(),
    };
    Fault::new(Code::File, format!("`{path}` can't be saved: {reason}."))
}

pub fn write_delimited(file: &mut dyn Write, separator: u8, columns: &[(&str, Cells)]) -> io::Result<()> {
    // With one column no separator shows, so a bare `;` in a text would pass for it.
    let quoting = if columns.len() == 1 { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(quoting).from_writer(file);
    let mut spelt = String::new();
    each_field(columns, |_, place, field| {
        spelt.clear();
        field.spell(&mut spelt);
        writer.write_field(&spelt)?;
        if place + 1 == columns.len() {
            writer.write_record(None::<&str>)?;
        }
        Ok(())
    })?;
    writer.flush()
}

/// A cell as it is saved.
enum Field<'a> {
    /// With whether it needs a guard.
    Text(&'a str, bool),
    Other(&'a Cell),
}

/// Hands `save` the line, the place and the content of each field, from the headers on.
fn each_field(
    columns: &[(&str, Cells)],
    mut save: impl FnMut(usize, usize, Field) -> io::Result<()>,
) -> io::Result<()> {
    for (place, (header, _)) in columns.iter().enumerate() {
        save(0, place, Field::text(header, is_numeric(header)))?;
    }
    let rows = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let like_numbers: Vec<bool> = columns.iter().map(|(_, cells)| would_load_as_numbers(cells)).collect();
    let (summaries, ends_unlabelled) = like_summaries(columns, rows);
    for row in 0..rows {
        let label = columns.iter().position(|(_, cells)| cells.get(row) != Cell::Missing);
        for (place, (_, cells)) in columns.iter().enumerate() {
            let cell = cells.get(row);
            let field = match &cell {
                // A row with nothing in it would be skipped as blank.
                Cell::Missing if label.is_none() && place == 0 => Field::Text("NA", false),
                // A last row with only some words in it could pass for a footer.
                Cell::Missing if place == 1 && row + 1 == rows && ends_in_words(columns) => {
                    Field::Text("NA", false)
                }
                // One without a label could pass for a total.
                Cell::Missing if place == 0 && row + 1 == rows && ends_unlabelled => Field::Text("NA", false),
                Cell::Text(text) => {
                    let misleads = like_numbers[place]
                        || text.contains(',') && is_numeric(text)
                        || (row < 2 || row + 1 == rows) && is_description(text)
                        || summaries.contains(&row) && is_summary_label(text);
                    Field::text(text, misleads)
                }
                other => Field::of(other),
            };
            save(row + 1, place, field)?;
        }
    }
    Ok(())
}

impl<'a> Field<'a> {
    fn of(cell: &'a Cell) -> Self {
        cell.text().map_or(Self::Other(cell), |text| Self::text(text, false))
    }

    /// Text is guarded if it `misleads` where it stands, or would do so anywhere.
    fn text(text: &'a str, misleads: bool) -> Self {
        let looks_guarded = text.starts_with(GUARD) && is_mistakable(text);
        Self::Text(text, misleads || looks_guarded || is_formula(text) || is_missing(text))
    }

    fn spell(&self, spelt: &mut String) {
        match *self {
            Self::Text(text, guarded) => {
                spelt.extend(guarded.then_some(GUARD));
                spelt.push_str(text);
            }
            Self::Other(&Cell::Number(number)) => spell_number(number, spelt),
            Self::Other(&Cell::Bool(truth)) => spelt.push_str(if truth { "true" } else { "false" }),
            Self::Other(_) => {}
        }
    }
}

/// A number gets the fewest digits that read back as the same number.
pub(super) fn spell_number(number: f64, spelt: &mut String) {
    // Writing to a string can't fail.
    _ = match number == 0.0 || (1e-5..1e15).contains(&number.abs()) {
        true => write!(spelt, "{number}"),
        false => write!(spelt, "{number:e}"),
    };
}

/// The rows that `load` could take for a summary by their labels, and whether the last could be an unlabelled one.
fn like_summaries(columns: &[(&str, Cells)], rows: usize) -> (Vec<usize>, bool) {
    let spelt = |cells: &Cells, row| {
        let mut field = String::new();
        Field::of(&cells.get(row)).spell(&mut field);
        field
    };
    let row = |row| columns.iter().map(|(_, cells)| spelt(cells, row)).collect();
    let first = rows.saturating_sub(2 * SUMMARY_ROWS);
    let last: Vec<Vec<String>> = (first..rows).map(row).collect();
    let last: Vec<_> = last.iter().map(Vec::as_slice).collect();
    let is_unlabelled =
        unlabelled_rows(&last) > 0 && last.last().is_some_and(|row| row.iter().any(|cell| !cell.is_empty()));
    (summary_places(&last).iter().map(|place| first + place).collect(), is_unlabelled)
}

fn ends_in_words(columns: &[(&str, Cells)]) -> bool {
    let mut last = columns.iter().filter_map(|(_, cells)| Some(cells.get(cells.len().checked_sub(1)?)));
    last.next().is_some_and(|cell| cell.text().is_some_and(|text| text.contains(' ')))
        && last.all(|cell| cell == Cell::Missing)
}

fn would_load_as_numbers(cells: &Cells) -> bool {
    !cells.test_texts(|text| Notation::POINT.number(text).is_some()).contains(&Some(false))
}
