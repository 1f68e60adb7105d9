//! What the tags of a row and of a cell say. Rows and columns count from 0.

use crate::data::read::workbook::xml::is_true;
use crate::data::read::workbook::{MOST_COLUMNS, MOST_ROWS};

#[derive(Default)]
pub(super) struct RowTag {
    pub row: Option<u32>,
    pub is_hidden: bool,
}

impl RowTag {
    /// `None` if the attribute makes no sense.
    #[inline]
    pub fn note(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "r" => self.row = Some(reference(value)?.0),
            "hidden" => self.is_hidden = is_true(value),
            _ => {}
        }
        Some(())
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct CellTag {
    pub place: Option<(u32, u32)>,
    pub style: Option<usize>,
    pub kind: Kind,
    pub has_formula: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Unstated,
    Number,
    SharedString,
    InlineString,
    /// The text that a formula gave.
    FormulaString,
    Bool,
    Date,
    Error,
    Unknown,
}

impl CellTag {
    /// `None` if the attribute makes no sense.
    #[inline(always)]
    pub fn note(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "r" => self.place = Some(place(value)?),
            "s" => self.style = Some(index(value)),
            "t" => {
                self.kind = match value {
                    "s" => Kind::SharedString,
                    "n" => Kind::Number,
                    "inlineStr" | "is" => Kind::InlineString,
                    "str" => Kind::FormulaString,
                    "b" => Kind::Bool,
                    "d" => Kind::Date,
                    "e" => Kind::Error,
                    _ => Kind::Unknown,
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// A place in the list of styles or of strings.
#[inline]
pub(super) fn index(digits: &str) -> usize {
    digits.parse().unwrap_or(0)
}

/// The row and the column of a cell such as `C2`.
#[inline]
pub(super) fn place(address: &str) -> Option<(u32, u32)> {
    let (row, column) = reference(address)?;
    Some((row, column?))
}

/// `C2` or `2`, within the bounds of a sheet.
#[inline]
fn reference(written: &str) -> Option<(u32, Option<u32>)> {
    let (mut rest, mut row, mut column) = (written.as_bytes(), 0, 0);
    while let [letter @ (b'A'..=b'Z' | b'a'..=b'z'), later @ ..] = rest {
        column = Some(column * 26 + u32::from(letter % 32)).filter(|&it| it <= MOST_COLUMNS)?;
        rest = later;
    }
    for digit in rest {
        row = Some(row * 10 + char::from(*digit).to_digit(10)?).filter(|&it| it <= MOST_ROWS)?;
    }
    Some((row.checked_sub(1)?, column.checked_sub(1)))
}
