//! The records at the top and the bottom of a file, from which its layout is worked out.

use std::ops::Range;

use super::Stop;
use super::scan::Index;
use super::source::{Source, completes_crlf, line_breaks, line_length};
use crate::data::read::headers::{Row, filled};
use crate::data::read::notation::{is_missing, is_numeric, unquoted};
use crate::limits;

const SAMPLE_BYTES: u64 = 32 << 10;

pub(super) struct Record {
    pub cells: Vec<String>,
    /// Its bytes in the text that it came from, with its line break.
    pub span: Range<usize>,
}

pub(super) fn rows(records: &[Record]) -> Vec<&Row> {
    records.iter().map(|record| record.cells.as_slice()).collect()
}

/// The first whole lines of a file: `lines` at least, if it has them.
pub(super) fn head(source: &Source, lines: usize) -> Result<String, Stop> {
    let mut reach = SAMPLE_BYTES;
    loop {
        let bytes = source.bytes(0..source.next_line(reach, source.len())?)?;
        if bytes.len() as u64 == source.len()
            || line_breaks(&bytes) >= lines
            || reach > limits::ROW_BYTES as u64
        {
            return String::from_utf8(bytes).map_err(|_| Stop::NotUtf8);
        }
        reach = 2 * bytes.len() as u64;
    }
}

/// The last whole records of `range`, and where they start.
pub(super) fn tail(
    source: &Source,
    range: Range<u64>,
    reach: u64,
    separator: u8,
) -> Result<(u64, String), Stop> {
    let start = match range.end.checked_sub(reach).filter(|&from| from > range.start) {
        Some(from) => source.next_line(from, range.end)?,
        None => range.start,
    };
    let mut bytes = source.bytes(start..range.end)?;
    let cut = if start > range.start { rest_of_record(&bytes, separator) } else { 0 };
    Ok((start + cut as u64, String::from_utf8(bytes.split_off(cut)).map_err(|_| Stop::NotUtf8)?))
}

/// If the last `lines` of a file start inside quotes, the bytes before the next record. An even number of quotes follows it.
fn rest_of_record(lines: &[u8], separator: u8) -> usize {
    let mut index = Index::default();
    index.scan(lines, separator);

    let (mut cut, mut is_inside) =
        (0, index.runaway_quote.or(index.open_quote).is_some() && has_odd_quotes(lines));
    while is_inside {
        let line = &lines[cut..][..line_length(&lines[cut..])];
        (cut, is_inside) = (cut + line.len(), !has_odd_quotes(line));
    }
    cut
}

pub(super) fn has_odd_quotes(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'"', bytes).count() % 2 == 1
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The records of `text` that aren't blank.
pub(super) fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let (mut reader, mut record, mut end) = (reader(text, separator), csv::StringRecord::new(), 0);
    let records = std::iter::from_fn(move || {
        reader.read_record(&mut record).ok().filter(|&found| found)?;
        let start = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        end = reader.position().byte() as usize;
        end += usize::from(completes_crlf(text.as_bytes(), end));
        // The csv crate leaves on the quotes of a cell that starts with a space.
        let trimmed =
            |cell: &str| if cell.starts_with(' ') { unquoted(cell).into() } else { cell.trim().into() };
        Some(Record {
            cells: record.iter().take(limits::COLUMNS + 1).map(trimmed).collect(),
            span: start..end,
        })
    });
    records.filter(|record| filled(&record.cells).next().is_some())
}

/// The separator that splits the most lines, and splits them most evenly.
pub(super) fn separator(text: &str) -> u8 {
    const ROWS: usize = 40;
    // In one column of numbers below a header, a comma is part of the number.
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    if lines.next().is_some_and(|header| !header.contains([',', ';', '\t', '|']))
        && lines.clone().any(|line| line.contains(','))
        && lines.all(|line| is_numeric(line) || is_missing(line))
    {
        return b'\t';
    }
    let merit = |separator: u8| {
        let records = reader(text, separator).into_byte_records().map_while(Result::ok);
        let widths: Vec<usize> = records.take(ROWS).map(|record| record.len()).collect();
        let split = || widths.iter().filter(|&&width| width > 1);
        let alike = split().map(|width| split().filter(|&other| other == width).count()).max()?;
        (widths[0] > 1 || 2 * split().count() > widths.len()).then(|| (split().count() + alike, separator))
    };
    // Of equals the last wins, since commas are the likeliest to stand inside cells.
    let present = b",|;\t".iter().copied().filter(|&separator| text.as_bytes().contains(&separator));
    present.filter_map(merit).max_by_key(|&(merit, _)| merit).map_or(b',', |(_, separator)| separator)
}
