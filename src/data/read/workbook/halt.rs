//! Why the reading of a workbook ends early.

use crate::data::read::binary::{Format, interrupted, too_large};
use crate::data::read::{Problem, Request};
use crate::diagnostic::{Code, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Halt {
    /// All that was asked for has been read.
    Enough,
    Damaged,
    TooManyCells,
    TooManyBytes,
    Interrupted,
}

/// The outcome of one step of reading.
pub(super) type Step = Result<(), Halt>;

impl Halt {
    pub fn problem(self, request: Request) -> Problem {
        let (path, millions) = (request.path, limits::SHEET_CELLS / 1_000_000);
        match self {
            Self::Enough | Self::Damaged => Format::Zipped.damaged(path),
            Self::TooManyBytes => too_large(limits::UNPACKED_BYTES, path),
            Self::Interrupted => interrupted(path),
            Self::TooManyCells => Problem::new(
                Code::Limit,
                format!("A sheet of `{path}` spans more than {millions} million cells, which is the limit."),
            )
            .help("Delete any stray cell far below or beside the table, or save the table as CSV."),
        }
    }

    /// Whether reading ended because it had enough, rather than at the end.
    pub fn had_enough(read: Step) -> Result<bool, Self> {
        if read == Err(Self::Enough) { Ok(true) } else { read.map(|()| false) }
    }

    #[inline]
    pub fn unless_within_limits(cells: u64, bytes: u64) -> Step {
        match () {
            _ if cells > limits::SHEET_CELLS as u64 => Err(Self::TooManyCells),
            _ if bytes > limits::UNPACKED_BYTES as u64 => Err(Self::TooManyBytes),
            _ => Ok(()),
        }
    }
}
