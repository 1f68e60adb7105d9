//! Saves a table as CSV, TSV or XLSX, so that it loads back equal and no text in it can become a formula.

mod delimited;
mod numbers;
#[cfg(feature = "workbooks")]
mod workbook;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::read::export_labels::is_export_label;
use super::read::margins::mistakable_rows;
use super::read::notation::{GUARD, Notation, is_formula, is_missing, is_mistakable, is_numeric};
use super::{Cell, Cells, Kind, MISSING_CODE};
use crate::diagnostic::{Code, Fault};
use crate::host::Host;

pub use delimited::write_delimited;
pub(super) use numbers::spell_number;
#[cfg(feature = "workbooks")]
pub use workbook::GUARDED_FORMAT;

/// The rows in which an export may have its labels.
const LABEL_ROWS: usize = 2;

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
        #[cfg(feature = "workbooks")]
        Format::Workbook => workbook::write(file, columns),
        #[cfg(not(feature = "workbooks"))]
        Format::Workbook => Err(io::Error::other("this build of Truescore can't write workbooks")),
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
        _ if crate::host::is_held_open(error) => {
            "it is open in another program, such as Excel. Close it there".into()
        }
        // Windows also says this of a file that another program has open.
        io::ErrorKind::PermissionDenied if cfg!(windows) => {
            "it is open in another program, such as Excel, or you aren't allowed to write there".into()
        }
        io::ErrorKind::PermissionDenied => "you aren't allowed to write there".into(),
        _ => error.to_string(),
    };
    Fault::new(Code::File, format!("`{path}` can't be saved: {reason}."))
}

/// CSV for a program that matches texts as they are written. Only what could be a formula gets a guard.
pub fn write_as_written(file: &mut dyn Write, columns: &[(&str, Cells)]) -> io::Result<()> {
    let spelt = |cell: Cell| {
        let mut spelt = String::new();
        match &cell {
            Cell::Text(text) => Field::Text(text, is_formula(text)).spell(&mut spelt),
            other => Field::Other(other).spell(&mut spelt),
        }
        spelt
    };
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(columns.iter().map(|(header, _)| spelt(Cell::Text((*header).into()))))?;
    for row in 0..columns.first().map_or(0, |(_, cells)| cells.len()) {
        writer.write_record(columns.iter().map(|(_, cells)| spelt(cells.get(row))))?;
    }
    writer.flush()
}

/// A cell as it is saved.
enum Field<'a> {
    /// With whether it needs a guard.
    Text(&'a str, bool),
    Other(&'a Cell),
}

/// A table, with what decides how each of its cells is saved.
struct Fields<'a> {
    columns: &'a [(&'a str, Cells)],
    rows: usize,
    /// For each column, whether each of its distinct texts needs a guard wherever it stands.
    guards: Vec<Vec<bool>>,
    /// The rows that `load` might not take for people, in order, each with the place of its label.
    mistakable: Vec<(usize, Option<usize>)>,
}

impl<'a> Fields<'a> {
    fn of(columns: &'a [(&'a str, Cells)]) -> Self {
        let rows = columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let guards = |(_, cells): &(&str, Cells)| {
            let Cells::Texts(_, texts) = cells else { return vec![] };
            let like_numbers = would_load_as_numbers(cells);
            texts
                .iter()
                .map(|text| like_numbers || text.contains(',') && is_numeric(text) || always_misleads(text))
                .collect()
        };
        Self {
            columns,
            rows,
            guards: columns.iter().map(guards).collect(),
            mistakable: mistakable_rows(columns),
        }
    }

    /// The first holds the headers.
    fn lines(&self) -> usize {
        self.rows + 1
    }

    /// Hands `save` the line, the place and the content of each field.
    fn each(
        &self,
        lines: Range<usize>,
        mut save: impl FnMut(usize, usize, Field) -> io::Result<()>,
    ) -> io::Result<()> {
        for line in lines {
            for (place, (header, cells)) in self.columns.iter().enumerate() {
                match (line.checked_sub(1), cells) {
                    (None, _) => save(line, place, Field::text(header, is_numeric(header))),
                    (Some(row), Cells::Texts(codes, texts))
                        if let Some(&code) = codes.get(row).filter(|&&code| code != MISSING_CODE) =>
                    {
                        let text = &*texts[code as usize];
                        let misleads = row < LABEL_ROWS && is_export_label(text)
                            || self.mistakable.binary_search(&(row, Some(place))).is_ok();
                        save(line, place, Field::Text(text, self.guards[place][code as usize] || misleads))
                    }
                    (Some(row), _) => match cells.get(row) {
                        Cell::Missing if self.must_show_missing(row, place) => {
                            // Among texts, `NA` could be a code.
                            save(
                                line,
                                place,
                                Field::Text(if cells.kind() == Kind::Text { "N/A" } else { "NA" }, false),
                            )
                        }
                        cell => save(line, place, Field::Other(&cell)),
                    },
                }?;
            }
        }
        Ok(())
    }

    /// Whether each field of a line is saved as its value is anywhere in its column.
    fn is_ordinary(&self, line: usize) -> bool {
        (LABEL_ROWS + 1..self.rows).contains(&line)
            && !self.is_mistakable(line - 1)
            && !self.is_blank(line - 1)
    }

    fn is_mistakable(&self, row: usize) -> bool {
        self.mistakable.binary_search_by_key(&row, |&(row, _)| row).is_ok()
    }

    fn is_blank(&self, row: usize) -> bool {
        self.columns.iter().all(|(_, cells)| match cells {
            // Copying a text would make the threads wait for each other to count its owners.
            Cells::Texts(codes, _) => codes.get(row).is_none_or(|&code| code == MISSING_CODE),
            _ => cells.get(row) == Cell::Missing,
        })
    }

    fn must_show_missing(&self, row: usize, place: usize) -> bool {
        let is_last = row + 1 == self.rows;
        match place {
            _ if self.is_mistakable(row) => true,
            // An empty row would be skipped as blank, and a first or last one without a name could pass for a total.
            0 => (is_last || row == 0) && self.columns.len() > 1 || self.is_blank(row),
            // A last row with only some words in it could pass for a footer.
            1 => is_last && ends_in_words(self.columns),
            _ => false,
        }
    }
}

fn always_misleads(text: &str) -> bool {
    text.starts_with(GUARD) && is_mistakable(text) || is_formula(text) || is_missing(text)
}

impl<'a> Field<'a> {
    /// Text is guarded if it `misleads` where it stands, or would do so anywhere.
    fn text(text: &'a str, misleads: bool) -> Self {
        Self::Text(text, misleads || always_misleads(text))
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

fn ends_in_words(columns: &[(&str, Cells)]) -> bool {
    let mut last = columns.iter().filter_map(|(_, cells)| Some(cells.get(cells.len().checked_sub(1)?)));
    last.next().is_some_and(|cell| cell.text().is_some()) && last.all(|cell| cell == Cell::Missing)
}

fn would_load_as_numbers(cells: &Cells) -> bool {
    !cells.test_texts(|text| Notation::POINT.number(text).is_some()).contains(&Some(false))
}
