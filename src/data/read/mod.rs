//! Reads a data file into typed columns.
//!
//! A text file or a sheet is a [`source`] of rows. [`table`] finds its header and its decimal mark, and [`margins`] the
//! rows that aren't people. An SPSS file needs neither. From every format, [`columns`] then settles each column's type,
//! its missing values and any doubt about it.

mod binary;
mod cache;
mod columns;
mod decimals;
mod delimited;
mod doubt;
mod draft;
mod encoding;
pub(super) mod export_labels;
mod exports;
mod headers;
mod ids;
pub(super) mod margins;
mod missing;
pub(super) mod notation;
mod options;
mod problem;
mod source;
mod spelling;
#[cfg(feature = "spss")]
mod spss;
mod table;
#[cfg(test)]
mod tests;
mod typing;
#[cfg(feature = "workbooks")]
mod workbook;

use std::io::ErrorKind;
use std::path::Path;

use super::{Cells, Labels, Memory};
use crate::diagnostic::{Code, Fault, nearest};
use crate::host::{Host, Progress};
use crate::text::Prose;
use binary::Format;
pub use cache::FileCache;
pub use encoding::guess_encoding;
pub use missing::has_undeclared_codes;
pub use options::{Columns, Missing, Options, Sheet};
pub use problem::{Doubt, Problem};

/// The endings that only data files have.
pub const DATA_FILES: [&str; 9] = ["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods", "sav", "zsav"];

#[derive(Clone, Debug)]
pub struct Loaded {
    pub rows: usize,
    /// Every column, in file order.
    pub columns: Vec<LoadedColumn>,
    /// Sentences on whatever was skipped, filled in or renamed.
    pub notes: Vec<Prose>,
    /// A scanner's answer keys, with a row for each version of the test.
    pub key: Option<Vec<(String, Cells)>>,
    /// The column by which the file says that its cases are weighted.
    pub weight: Option<String>,
}

#[derive(Clone, Debug)]
pub struct LoadedColumn {
    pub header: String,
    /// `None` if the column wasn't wanted.
    pub cells: Option<Cells>,
    pub doubt: Option<Doubt>,
    pub labels: Labels,
    pub memory: Memory,
}

impl LoadedColumn {
    fn unread(header: &str) -> Self {
        Self {
            header: header.into(),
            cells: None,
            doubt: None,
            labels: Labels::default(),
            memory: Memory::default(),
        }
    }
}

/// Given the headers, it says which columns to parse.
type Wanted<'a> = &'a dyn Fn(&[String]) -> Vec<bool>;

/// Reads the table at `path`.
pub fn read(
    host: &dyn Host,
    path: &str,
    options: &Options,
    wanted: Wanted,
    progress: &Progress,
) -> Result<Loaded, Problem> {
    let place = host.locate(path);
    let file = host.open(&place).map_err(|error| match error.kind() {
        ErrorKind::NotFound => no_such_file(host, path, &place),
        ErrorKind::IsADirectory => Problem::new(Code::File, format!("`{path}` is a folder, not a file."))
            .help("Name one of the files in it."),
        _ => Problem::unreadable(path, &error),
    })?;
    let request = Request { path, options, progress };
    match Format::of(&*file, path)? {
        None | Some((Format::Spss, _)) if options.sheet.is_some() => {
            Err(Problem::new(Code::File, format!("`{path}` isn't a workbook, so it has no sheets."))
                .help("Leave out `sheet=`."))
        }
        Some(_) if options.widths.is_some() => Err(Problem::new(
            Code::File,
            format!("`{path}` isn't a text file, so it can't be cut by `widths=`."),
        )
        .help("Leave out `widths=`.")),
        None => delimited::read(&*file, request, wanted, delimited::CHUNK_BYTES),
        #[cfg(feature = "spss")]
        Some((Format::Spss, bytes)) => spss::read(&*file, bytes, request, wanted),
        #[cfg(feature = "workbooks")]
        Some((format @ (Format::Zipped | Format::OldExcel), bytes)) => {
            workbook::read(format, bytes, request, wanted)
        }
        #[cfg(not(all(feature = "spss", feature = "workbooks")))]
        Some(_) => Err(Problem::new(
            Code::File,
            format!("This build of Truescore can't read the format of `{path}`."),
        )
        .help("Save the table as CSV.")),
    }
}

/// What every stage of one `load` needs to know.
#[derive(Clone, Copy)]
struct Request<'a> {
    /// As the user typed it.
    path: &'a str,
    options: &'a Options,
    progress: &'a Progress,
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
