//! Reads the rows in one stretch of a file into pieces of columns.

use std::ops::Range;

use super::layout::Layout;
use super::scan::Index;
use super::source::{Source, completes_crlf, line_breaks};
use super::{Stop, unclosed_quote};
use crate::data::read::Request;
use crate::data::read::field::Field;
use crate::data::read::piece::{Piece, Rules};
use crate::data::read::problem::{Problem, shown};
use crate::words::counted;

use crate::diagnostic::Code;
use crate::limits;

/// One pass over the rows of a file.
pub(super) struct Job<'a> {
    pub source: &'a Source<'a>,
    pub request: Request<'a>,
    pub layout: &'a Layout,
    /// The byte at which the pass stops. It leaves out a row that reaches beyond, unless the data end there.
    pub end: u64,
    pub rules: &'a Rules,
    /// The columns to parse.
    pub places: &'a [usize],
    pub as_text: bool,
}

/// Buffers that one chunk hands on to the next.
#[derive(Default)]
pub(super) struct Scratch {
    bytes: Vec<u8>,
    index: Index,
    rows: Vec<Row>,
}

/// A row's cells, as places in [`Index::starts`].
#[derive(Clone, Copy)]
struct Row {
    first: u32,
    cells: u32,
}

/// The whole rows of a stretch. Its rows and lines count from 0.
#[derive(Default)]
pub(super) struct Chunk {
    /// Short of the stretch's end if that lies inside quotes.
    pub bytes: usize,
    pub rows: usize,
    pub lines: usize,
    /// Each row that doesn't start one line below the row before it, with its line.
    pub jumps: Vec<(usize, usize)>,
    pub blank_rows: usize,
    pub short_rows: usize,
    pub first_short_row: Option<usize>,
    pub pieces: Vec<Piece>,
    /// The first thing wrong, with its line.
    pub flaw: Option<(Flaw, usize)>,
}

pub(super) enum Flaw {
    UnclosedQuote,
    LongRow { cells: usize, text: String },
    MostlyAbsent,
}

impl Flaw {
    pub fn problem(&self, job: &Job, line: usize) -> Problem {
        let (path, columns) = (job.request.path, counted(job.layout.headers.len(), "column"));
        match self {
            Self::UnclosedQuote => unclosed_quote(path, line),
            Self::LongRow { cells, text } => {
                let separator = match job.layout.separator {
                    b'\t' => "a tab".into(),
                    other => format!("`{}`", char::from(other)),
                };
                Problem::bad_data(format!("Line {line} of `{path}` has {cells} cells, but the table has {columns}: {text}."))
                    .help(format!(
                        "Put quotes around any cell that holds {separator}. If the header isn't the first line, pass over the lines above it with `skip=`."
                    ))
            }
            Self::MostlyAbsent => Problem::new(
                Code::Limit,
                format!("`{path}` has {columns}, but from line {line} on its rows hold hardly any of them."),
            )
            .help("Check that the first line is the header of these rows."),
        }
    }
}

impl Chunk {
    /// Reads `range`, taking it that a row starts there.
    pub fn read(job: &Job, range: Range<u64>, scratch: &mut Scratch) -> Result<Self, Stop> {
        if job.request.progress.is_stopped() {
            return Err(Problem::new(
                Code::Interrupted,
                format!("Stopped while reading `{}`.", job.request.path),
            )
            .into());
        }
        let Scratch { bytes, index, rows } = scratch;
        let length = (range.end - range.start) as usize;
        bytes.resize(length, 0);
        job.source.fill(bytes, range.start)?;
        if !matches!(bytes.last(), Some(b'\n' | b'\r')) {
            bytes.push(b'\n');
        }
        let text = simdutf8::basic::from_utf8(bytes).map_err(|_| Stop::NotUtf8)?;
        index.scan(bytes, job.layout.separator);

        let mut chunk = Self::default();
        chunk.find_rows(job.layout, text, index, rows);
        chunk.bytes = chunk.bytes.min(length);
        let never_closes =
            |&start: &usize| range.end == job.layout.body.end || length - start > limits::ROW_BYTES;
        if let Some(start) = index.runaway_quote.or(index.open_quote.filter(never_closes)) {
            chunk.flaw.get_or_insert((Flaw::UnclosedQuote, line_breaks(&bytes[..start])));
        }
        if rows.len() * job.places.len() > limits::CELLS_PER_BYTE * length.max(1 << 16) {
            chunk.flaw.get_or_insert((Flaw::MostlyAbsent, 0));
        }
        if chunk.flaw.is_none() {
            let starts = index.starts.as_slice();
            let piece = |&place: &usize| {
                let cells = rows.iter().map(move |row| row.field(text, starts, place));
                if job.as_text || job.layout.codes[place] {
                    Piece::texts(cells, job.rules)
                } else {
                    Piece::of(cells, job.rules)
                }
            };
            chunk.pieces = job.places.iter().map(piece).collect();
        }
        Ok(chunk)
    }

    #[inline(never)]
    fn find_rows(&mut self, layout: &Layout, text: &str, index: &Index, rows: &mut Vec<Row>) {
        let (bytes, starts, width) = (text.as_bytes(), index.starts.as_slice(), layout.headers.len());
        let readable = index.runaway_quote.unwrap_or(usize::MAX);
        let is_filler = |&byte: &u8| byte <= b'"' || byte == layout.separator;
        let mut quoted_breaks = index.quoted_breaks.as_slice();
        let (mut first, mut next_start, mut lines, mut expected_line) = (0, 0, 0, usize::MAX);
        rows.clear();
        for &next in index.records() {
            let (row, line) = (Row { first, cells: next - first }, lines);
            let (start, end, cells) = (next_start, starts[next as usize] as usize, row.cells as usize);
            if end > readable {
                break;
            }
            (first, next_start) = (next, end);
            if end - start == 1 && completes_crlf(bytes, start) {
                continue;
            }
            lines += 1;
            while quoted_breaks.first().is_some_and(|&at| (at as usize) < end) {
                (quoted_breaks, lines) = (&quoted_breaks[1..], lines + 1);
            }
            if width > 1 && bytes[start..end].iter().all(is_filler) && row.is_blank_from(0, text, starts) {
                self.blank_rows += 1;
                continue;
            }
            if cells < width {
                self.short_rows += 1;
                self.first_short_row.get_or_insert(rows.len());
            } else if cells > width
                && (cells > layout.padded_width || !row.is_blank_from(width, text, starts))
            {
                self.flaw = Some((Flaw::LongRow { cells, text: shown(text[start..end].trim_end()) }, line));
                break;
            }
            if line != expected_line {
                self.jumps.push((rows.len(), line));
            }
            expected_line = line + 1;
            rows.push(row);
        }
        (self.rows, self.lines, self.bytes) = (rows.len(), lines, next_start);
    }
}

impl Row {
    #[cold]
    fn is_blank_from(self, place: usize, text: &str, starts: &[u32]) -> bool {
        (place..self.cells as usize).all(|place| self.field(text, starts, place).text().is_empty())
    }

    /// An empty field beyond the end of a short row.
    #[inline(always)]
    fn field<'a>(self, chunk: &'a str, starts: &[u32], place: usize) -> Field<'a> {
        if place as u32 >= self.cells {
            return Field { chunk, start: 0, end: 0 };
        }
        let at = self.first as usize + place as u32 as usize;
        Field { chunk, end: starts[at + 1] - 1, start: starts[at] }
    }
}
