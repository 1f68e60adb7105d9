//! What workbooks and SPSS files share: their signatures and their limits.

use super::{Problem, Request};
use crate::diagnostic::{Code, limits};
use crate::host::OpenFile;

/// The names and labels of an SPSS file's variables lie within this many bytes of its start.
const SPSS_START: u64 = 32_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Zipped,
    OldExcel,
    Spss,
}

impl Format {
    /// The format that the first bytes show, with all of a workbook's bytes or the start of an SPSS file. `None`
    /// for any other file.
    pub fn of(file: &dyn OpenFile, path: &str) -> Result<Option<(Self, Vec<u8>)>, Problem> {
        let unreadable = |error| Problem::unreadable(path, &error);
        let format = match &file.first_bytes(4).map_err(unreadable)?[..] {
            b"PK\x03\x04" => Self::Zipped,
            b"\xd0\xcf\x11\xe0" => Self::OldExcel,
            b"$FL2" | b"$FL3" => Self::Spss,
            _ => return Ok(None),
        };
        if matches!(format, Self::Spss) {
            return Ok(Some((format, file.first_bytes(SPSS_START).map_err(unreadable)?)));
        }
        check_size(file.version().map_err(unreadable)?.length, path)?;
        Ok(Some((format, file.first_bytes(u64::MAX).map_err(unreadable)?)))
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

fn check_size(bytes: u64, path: &str) -> Result<(), Problem> {
    check_size_within(bytes, limits::UNPACKED_BYTES, path)
}

pub(super) fn check_size_within(bytes: u64, limit: usize, path: &str) -> Result<(), Problem> {
    if bytes <= limit as u64 { Ok(()) } else { Err(too_large(limit, path)) }
}

pub(super) fn too_large(limit: usize, path: &str) -> Problem {
    let message = format!("`{path}` unpacks to more than {} MB, which is the limit.", limit / 1_000_000);
    Problem::new(Code::Limit, message).help("Save the table as CSV, which has no such limit.")
}

pub(super) fn interrupted(path: &str) -> Problem {
    Problem::new(Code::Interrupted, format!("Stopped while reading `{path}`."))
}

/// Whether reading may go on, now that the cells so far take up so many bytes.
pub(super) fn check_progress(bytes: usize, request: Request) -> Result<(), Problem> {
    if request.progress.is_stopped() {
        return Err(interrupted(request.path));
    }
    check_size(bytes as u64, request.path)
}

/// `14:05:00`, with any fraction of a second. A duration can have more than 24 hours.
pub(super) fn clock(milliseconds: i64) -> String {
    let (sign, size) = (if milliseconds < 0 { "-" } else { "" }, milliseconds.unsigned_abs());
    let fraction = if size % 1000 == 0 { String::new() } else { format!(".{:03}", size % 1000) };
    format!("{sign}{:02}:{:02}:{:02}{fraction}", size / 3_600_000, size / 60_000 % 60, size / 1000 % 60)
}
