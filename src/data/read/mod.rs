//! Reads a data file into typed columns.
//!
//! A format finds the headers and the raw cells. What they mean is the same for every format: [`notation`]
//! reads one cell, [`piece`] a stretch of them, [`typing`] joins those into columns, and [`doubt`] looks the columns over.

mod binary;
mod codes;
mod delimited;
mod doubt;
mod encoding;
mod field;
pub(super) mod headers;
mod margins;
pub(super) mod notation;
mod piece;
mod problem;
mod shelf;
mod spelling;
mod spss;
mod tally;
#[cfg(test)]
mod tests;
mod typing;
mod workbook;

use std::io::ErrorKind;
use std::path::Path;

use super::{Cell, Cells, Labels, Memory};
use crate::diagnostic::{Code, Fault, nearest};
use crate::host::Host;
use crate::progress::Progress;
use binary::{Format, Known};
pub use encoding::guess_encoding;
pub use problem::Problem;
pub use shelf::Shelf;
pub use workbook::Sheet;

/// The options of a `load` line. Whatever is left out is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Values that are missing besides the usual ones.
    pub missing: Option<Vec<Cell>>,
    pub separator: Option<u8>,
    pub decimal: Option<u8>,
    pub encoding: Option<String>,
    /// Lines to pass over at the top.
    pub skip: Option<usize>,
    pub header: Option<bool>,
    /// The headers of columns in which digits such as `085` are numbers, not ids.
    pub numbers: Vec<String>,
    pub sheet: Option<Sheet>,
    /// Every cell stays as it is written, as ids and names must.
    pub as_text: bool,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub rows: usize,
    /// Every column, in file order.
    pub columns: Vec<LoadedColumn>,
    /// Sentences on whatever was skipped, filled in or renamed.
    pub notes: Vec<String>,
    /// A scanner's answer key: one cell under each header.
    pub key: Option<Vec<(String, Cells)>>,
}

#[derive(Clone, Debug)]
pub struct LoadedColumn {
    pub header: String,
    /// `None` if the column wasn't wanted.
    pub cells: Option<Cells>,
    /// Stops only a script that uses this column as numbers.
    pub doubt: Option<Problem>,
    pub labels: Labels,
    pub memory: Memory,
}

/// Reads the table at `path`. Given the headers, `wanted` says which columns to parse.
pub fn read(
    host: &dyn Host,
    path: &str,
    options: &Options,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
    progress: &Progress,
) -> Result<Loaded, Problem> {
    let place = host.locate(path);
    let file = host.open(&place).map_err(|error| match error.kind() {
        ErrorKind::NotFound => no_such_file(host, path, &place),
        ErrorKind::IsADirectory => Problem::new(Code::File, format!("`{path}` is a folder, not a file."))
            .help("Name one of the files in it."),
        _ => Problem::unreadable(path, &error),
    })?;
    let request = Request { path, options, progress, known: None };
    match Format::of(&file, path)? {
        None | Some((Format::Spss, _)) if options.sheet.is_some() => {
            Err(Problem::new(Code::File, format!("`{path}` isn't a workbook, so it has no sheets."))
                .help("Leave out `sheet=`."))
        }
        None => delimited::read(&file, request, wanted, delimited::CHUNK_BYTES),
        Some((Format::Spss, bytes)) => spss::read(&file, &bytes, request, wanted),
        Some((format, bytes)) => workbook::read(&file, format, &bytes, request, wanted),
    }
}

/// What every stage of one `load` needs to know.
#[derive(Clone, Copy)]
struct Request<'a> {
    /// As the user typed it.
    path: &'a str,
    options: &'a Options,
    progress: &'a Progress,
    /// Only for the cells of a workbook or an SPSS file.
    known: Option<Known>,
}

impl Request<'_> {
    fn first_line(self) -> usize {
        self.known.map_or(1, |known| known.first_line)
    }
}

fn no_such_file(host: &dyn Host, path: &str, place: &Path) -> Problem {
    let (folder, name) = path.split_at(path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let names = place.parent().map(|folder| host.list(folder)).unwrap_or_default();
    let same_stem = || names.iter().find(|other| Path::new(other).file_stem() == Path::new(name).file_stem());
    let help = match nearest(name, names.iter().map(String::as_str)).or_else(|| Some(same_stem()?)) {
        Some(near) => format!("Did you mean `{folder}{}`?", near.replace(char::is_control, " ")),
        None => "Check the name, and the folder that the file is in.".into(),
    };
    Fault::new(Code::File, format!("There is no file `{path}`.")).help(help).into()
}
