//! Saves a table as an Excel workbook of one sheet.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::{Field, Fields};
use crate::data::read::notation::GUARD;
use crate::data::{Cell, Cells};

/// Marks text that a CSV would guard, and shows it unchanged. `load` can see a format, but not Excel's own guard.
pub const GUARDED_FORMAT: &str = "\"\"@";

/// Several times as fast as the usual 6, for a slightly larger file.
const COMPRESSION: u8 = 2;
/// Each takes over 100 bytes there, so the rows of a larger sheet wait in a temporary file.
const CELLS_IN_MEMORY: usize = 500_000;
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
const LONGEST_TEXT: usize = 32_767;

pub(super) fn write(file: &mut dyn Write, columns: &[(&str, Cells)]) -> io::Result<()> {
    let too_large = |what: String| Err(io::Error::other(format!("{what}, so save this table as `.csv`")));
    if columns.len() > MOST_COLUMNS {
        return too_large("an Excel sheet holds at most 16,384 columns".into());
    }
    if columns.iter().any(|(_, cells)| cells.len() > MOST_ROWS) {
        return too_large("an Excel sheet holds at most 1,048,575 rows below its header".into());
    }
    let mut book = Workbook::new();
    let sheet = match columns.iter().map(|(_, cells)| cells.len()).sum() {
        ..CELLS_IN_MEMORY => book.add_worksheet(),
        _ => book.add_worksheet_with_low_memory().map_err(|_| {
            io::Error::other(
                "so large a workbook is drafted in the folder for temporary files, which can't be written to",
            )
        })?,
    };
    let guard = Format::new().set_num_format(GUARDED_FORMAT).set_quote_prefix();
    let fields = Fields::of(columns);
    fields.each(0..fields.lines(), |line, place, field| {
        let (row, column) = (line as u32, place as u16);
        let written = match field {
            Field::Text(text, _) if text.encode_utf16().count() > LONGEST_TEXT => {
                let cell = rust_xlsxwriter::utility::row_col_to_cell(row, column);
                return too_large(format!(
                    "cell {cell} has more than the 32,767 characters that Excel allows"
                ));
            }
            // Excel has no empty text, so the guard itself has to show.
            Field::Text("", _) => sheet.write_string(row, column, GUARD),
            Field::Text(text, true) => sheet.write_string_with_format(row, column, text, &guard),
            Field::Text(text, false) => sheet.write_string(row, column, text),
            Field::Other(&Cell::Number(number)) => sheet.write_number(row, column, number),
            Field::Other(&Cell::Bool(truth)) => sheet.write_boolean(row, column, truth),
            Field::Other(_) => return Ok(()),
        };
        written.map(drop).map_err(io::Error::other)
    })?;
    file.write_all(&packed(book).map_err(io::Error::other)?)
}

/// The date is fixed, so that the same table gives the same bytes.
fn packed(mut book: Workbook) -> Result<Vec<u8>, XlsxError> {
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    book.set_zip_compression_level(COMPRESSION).save_to_buffer()
}
