//! What a sheet says beyond its values. Rows and columns count from 0.

use std::ops::Range;

use crate::data::write::GUARDED_FORMAT;

#[derive(Default)]
pub(super) struct Details {
    /// The cells whose format changes their meaning, in the sheet's order.
    pub formats: Vec<((u32, u32), Shown)>,
    /// The first column and the rows of each merged cell.
    pub merged: Vec<(u32, Range<u32>)>,
    pub hidden_rows: Vec<Range<u32>>,
    /// The formulas whose saved value can't be trusted.
    pub unsaved: Vec<(u32, u32)>,
}

impl Details {
    pub fn add_format(&mut self, row: u32, column: u32, shown: Shown) {
        self.formats.extend((shown != Shown::AsStored).then_some(((row, column), shown)));
    }

    pub fn format_at(&self, row: u32, column: u32) -> Shown {
        let found = self.formats.binary_search_by_key(&(row, column), |&(cell, _)| cell);
        found.map_or(Shown::AsStored, |place| self.formats[place].1)
    }
}

/// What a cell's format does to its meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shown {
    AsStored,
    AsPercent,
    /// With zeros up to this width, as an id: `007` for 7 under the format `000`.
    Padded(u8),
    Guarded,
}

impl Shown {
    pub fn by(format: &str) -> Self {
        match format.len() {
            _ if format == GUARDED_FORMAT => Self::Guarded,
            _ if has_percent_sign(format) => Self::AsPercent,
            width @ 3..=255 if format.bytes().all(|byte| byte == b'0') => Self::Padded(width as u8),
            _ => Self::AsStored,
        }
    }

    pub fn by_style(style: Option<&calamine::Style>) -> Self {
        let format = style.and_then(|style| style.number_format.as_ref());
        format.map_or(Self::AsStored, |format| Self::by(&format.format_code))
    }

    /// For a format of the binary workbooks, whose first numbers are built in.
    pub fn by_number(number: u16, custom: &[(u16, String)]) -> Self {
        match custom.iter().find(|(own, _)| *own == number) {
            Some((_, format)) => Self::by(format),
            None if matches!(number, 9 | 10) => Self::AsPercent,
            None => Self::AsStored,
        }
    }
}

/// A `%` scales the number, unless it is only printed or only sets the width of a space, as in `0_%`.
fn has_percent_sign(format: &str) -> bool {
    let mut signs = format.chars();
    while let Some(sign) = signs.next() {
        match sign {
            '%' => return true,
            '\\' | '_' | '*' => drop(signs.next()),
            '"' => drop(signs.find(|&it| it == '"')),
            '[' => drop(signs.find(|&it| it == ']')),
            // The later parts are for negative numbers, zero and text.
            ';' => break,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_percent_sign_scales() {
        for format in ["0%", "0.0%;[Red]-0.0%", "[Blue]0 %", "\"about \"0%"] {
            assert_eq!(Shown::by(format), Shown::AsPercent, "{format}");
        }
        for format in ["0_%", "0\\%", "0\"%\"", "0*%", "[$%-409]0", "0.0_%_);(0.0)"] {
            assert_eq!(Shown::by(format), Shown::AsStored, "{format}");
        }
    }
}
