//! What workbooks and SPSS files share. Their cells are written out as text for the reader of text files,
//! so that every rule about headers, rows and missing values holds for them too.

use std::fs::File;
use std::io::{Read, Seek};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use rayon::prelude::*;

use super::notation::Notation;
use super::{Loaded, Options, Problem, Request, delimited};
use crate::data::Cells;
use crate::data::write::spell_number;
use crate::diagnostic::Code;
use crate::limits;

/// Line breaks inside a cell, and what stands in for each, so that a row is one line and keeps its number.
const LINE_BREAKS: [(&str, &str); 2] = [("\n", "\u{85}"), ("\r", "\u{b}")];

/// About how many cells are written out at once.
pub(super) const WAVE_CELLS: usize = 500_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Zipped,
    OldExcel,
    Spss,
}

impl Format {
    /// The format that the first bytes show, with all the file's bytes. `None` for any other file.
    pub fn of(mut file: &File, path: &str) -> Result<Option<(Self, Vec<u8>)>, Problem> {
        let unreadable = |error| Problem::unreadable(path, &error);
        let mut bytes = vec![];
        file.take(4).read_to_end(&mut bytes).and_then(|_| file.rewind()).map_err(unreadable)?;
        let format = match &bytes[..] {
            b"PK\x03\x04" => Self::Zipped,
            b"\xd0\xcf\x11\xe0" => Self::OldExcel,
            b"$FL2" | b"$FL3" => Self::Spss,
            _ => return Ok(None),
        };
        check_size(file.metadata().map_err(unreadable)?.len(), path)?;
        bytes.clear();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(Some((format, bytes)))
    }

    pub fn damaged(self, path: &str) -> Problem {
        let (kind, program) = match self {
            Self::Spss => ("SPSS file", "SPSS"),
            Self::Zipped | Self::OldExcel => ("workbook", "a spreadsheet program"),
        };
        Problem::bad_data(format!(
            "`{path}` isn't a readable {kind}: it may be cut short, damaged, locked with a password, or a file of another kind."
        ))
        .help(format!("Copy or download it again, or open it in {program} and save the table as CSV."))
    }
}

pub(super) fn check_size(bytes: u64, path: &str) -> Result<(), Problem> {
    if bytes <= limits::UNPACKED_BYTES as u64 {
        return Ok(());
    }
    let megabytes = limits::UNPACKED_BYTES / 1_000_000;
    let message = format!("`{path}` unpacks to more than {megabytes} MB, which is the limit.");
    Err(Problem::new(Code::Limit, message).help("Save the table as CSV, which has no such limit."))
}

/// Whether reading may go on, now that the cells so far take up so many bytes.
pub(super) fn check_progress(bytes: usize, request: Request) -> Result<(), Problem> {
    if request.progress.is_stopped() {
        return Err(Problem::new(Code::Interrupted, format!("Stopped while reading `{}`.", request.path)));
    }
    check_size(bytes as u64, request.path)
}

/// Runs a library on a file that may be damaged. If it panics, nothing is printed and the result is `None`.
pub(super) fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static QUIET: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !QUIET.get() {
                usual(panic);
            }
        }));
    });
    QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    QUIET.set(false);
    outcome.ok()
}

/// What is known of a transcript, where a text file leaves it to be worked out.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub notation: Notation,
    /// The number by which the file's own program knows the first line.
    pub first_line: usize,
}

/// A table as tab-separated text, one row to a line.
pub(super) struct Transcript {
    pub text: String,
    known: Known,
    has_line_breaks: bool,
}

impl Transcript {
    pub fn new(known: Known) -> Self {
        Self { text: String::new(), known, has_line_breaks: false }
    }

    /// Writes out `parts` side by side, and adds them in order. Returns what `write` gives for each.
    pub fn extend<P: Sync, T: Send>(
        &mut self,
        parts: &[P],
        request: Request,
        write: impl Fn(&P, &mut Self) -> T + Sync,
    ) -> Result<Vec<T>, Problem> {
        let written = |part: &P| {
            let mut own = Self::new(self.known);
            (write(part, &mut own), own)
        };
        let pieces: Vec<(T, Self)> = match parts {
            [only] => vec![written(only)],
            _ => parts.par_iter().map(written).collect(),
        };
        let (results, pieces): (Vec<T>, Vec<Self>) = pieces.into_iter().unzip();
        for piece in pieces {
            self.text += &piece.text;
            self.has_line_breaks |= piece.has_line_breaks;
        }
        check_progress(self.text.len(), request).map(|()| results)
    }

    pub fn number(&mut self, number: f64) {
        let start = self.text.len();
        spell_number(number, &mut self.text);
        if self.known.notation.decimal == b','
            && let Some(point) = self.text[start..].find('.')
        {
            self.text.replace_range(start + point..=start + point, ",");
        }
    }

    pub fn words(&mut self, words: &str) {
        if !words.contains(['\t', '"', '\n', '\r']) {
            return self.text.push_str(words);
        }
        self.has_line_breaks |= words.contains(['\n', '\r']);
        let escaped = words.replace('"', "\"\"");
        let line = LINE_BREAKS.iter().fold(escaped, |text, (real, stand_in)| text.replace(real, stand_in));
        self.text.extend(["\"", &line, "\""]);
    }

    /// Reads the table. The format's own `notes` come first.
    pub fn load(
        self,
        file: &File,
        request: Request,
        wanted: &dyn Fn(&[String]) -> Vec<bool>,
        notes: Vec<String>,
    ) -> Result<Loaded, Problem> {
        let options = Options { separator: Some(b'\t'), ..request.options.clone() };
        let request = Request { options: &options, known: Some(self.known), ..request };
        let restored = |text: &str| match self.has_line_breaks {
            true => {
                LINE_BREAKS.iter().fold(text.into(), |text: String, (real, mark)| text.replace(mark, real))
            }
            false => text.into(),
        };
        let wanted = |headers: &[String]| wanted(&Vec::from_iter(headers.iter().map(|name| restored(name))));
        let mut loaded = delimited::read_transcript(file, self.text, request, &wanted)?;
        for column in loaded.columns.iter_mut().filter(|_| self.has_line_breaks) {
            column.header = restored(&column.header);
            column.labels.column = column.labels.column.as_ref().map(|label| restored(label).into());
            if let Some(Cells::Texts(_, texts)) = &mut column.cells {
                *texts = Arc::new(texts.iter().map(|text| restored(text).into()).collect());
            }
        }
        loaded.notes.splice(..0, notes);
        Ok(loaded)
    }
}

/// `14:05:00`, with any fraction of a second. A duration can have more than 24 hours.
pub(super) fn clock(milliseconds: i64) -> String {
    let (sign, size) = (if milliseconds < 0 { "-" } else { "" }, milliseconds.unsigned_abs());
    let fraction = if size % 1000 == 0 { String::new() } else { format!(".{:03}", size % 1000) };
    format!("{sign}{:02}:{:02}:{:02}{fraction}", size / 3_600_000, size / 60_000 % 60, size / 1000 % 60)
}
