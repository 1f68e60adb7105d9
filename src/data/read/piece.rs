//! Reads some consecutive cells of a column.

use std::hint::select_unpredictable;

use foldhash::{HashMap, HashSet};

use super::field::{Field, Figure, read_figures};
use super::notation::{Notation, Unit, could_be_share, is_missing, is_missing_text, unguarded};
use crate::data::{Cell, MISSING_BYTE, MISSING_CODE};

/// Cells whose numbers are read in one go.
const BATCH: usize = 64;
/// Marks a cell that is no lone digit.
const UNREAD_BYTE: i8 = i8::MAX;

/// The cells of one column in a chunk.
pub(super) trait Fields<'a>: ExactSizeIterator<Item = Field<'a>> + Clone {}

impl<'a, T: ExactSizeIterator<Item = Field<'a>> + Clone> Fields<'a> for T {}

/// How the cells of one file are read.
pub(super) struct Rules {
    pub notation: Notation,
    missing_numbers: Vec<f64>,
    missing_texts: HashSet<String>,
    /// What a cell of one byte stands for. A digit is itself, unless it is declared missing.
    lone_bytes: [i8; 256],
}

impl Rules {
    pub fn new(notation: Notation, missing: &[Cell]) -> Self {
        let (mut missing_numbers, mut missing_texts) = (vec![], HashSet::default());
        for cell in missing {
            match cell {
                Cell::Number(number) => missing_numbers.push(*number),
                Cell::Text(text) => {
                    missing_numbers.extend(notation.number(text.trim()));
                    missing_texts.insert(text.trim().to_lowercase());
                }
                Cell::Bool(truth) => missing_texts.extend([truth.to_string()]),
                Cell::Missing => {}
            }
        }
        let lone = |byte: usize| match char::from(byte as u8).to_digit(10) {
            Some(digit) if missing_numbers.contains(&digit.into()) => MISSING_BYTE,
            Some(digit) => digit as i8,
            None => UNREAD_BYTE,
        };
        Self { notation, lone_bytes: std::array::from_fn(lone), missing_numbers, missing_texts }
    }

    /// NaN for a missing value, and `None` for words.
    fn number(&self, cell: Field) -> Option<f64> {
        let quick = cell.figure().number(self.notation.decimal);
        Some(self.unless_code(if quick == Figure::UNREAD { self.number_from_text(cell)? } else { quick }))
    }

    #[inline(always)]
    pub fn unless_code(&self, number: f64) -> f64 {
        let is_code = !self.missing_numbers.is_empty() && self.missing_numbers.contains(&number);
        if is_code { f64::NAN } else { number }
    }

    /// The number before a unit. Google Forms writes `-- / 1` for an answer that isn't marked.
    fn measure(&self, text: &str) -> Option<(f64, Unit)> {
        let (amount, unit) = self.notation.split_unit(text)?;
        let number = if amount == "--" { f64::NAN } else { self.notation.bare_number(amount)? };
        Some((self.unless_code(number), unit))
    }

    #[inline(never)]
    fn number_from_text(&self, cell: Field) -> Option<f64> {
        let text = cell.text();
        self.notation
            .bare_number(&text)
            .or_else(|| (is_missing(&text) || self.declares(&text)).then_some(f64::NAN))
    }

    fn declares(&self, text: &str) -> bool {
        let is_code =
            || self.notation.number(text).is_some_and(|number| self.missing_numbers.contains(&number));
        !self.missing_texts.is_empty() && self.missing_texts.contains(&text.to_lowercase())
            || !self.missing_numbers.is_empty() && is_code()
    }
}

/// Some consecutive cells of a column, in the smallest form that holds them.
pub(super) enum Piece {
    Bytes(Vec<i8>),
    Numbers(Vec<f64>),
    /// Numbers, some or all of which were written with this one unit.
    Measures(Vec<f64>, Unit),
    Texts(Texts),
}

pub(super) struct Texts {
    /// For each cell, its place among the [`Texts::distinct`], or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn distinct(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().scan(0, |start, &end| Some(&self.joined[std::mem::replace(start, end)..end]))
    }
}

impl Piece {
    pub fn of<'a>(cells: impl Fields<'a>, rules: &Rules) -> Self {
        (Self::digits(cells.clone(), rules))
            .or_else(|| Self::numbers(cells.clone(), rules))
            .or_else(|| Self::measures(cells.clone(), rules))
            .unwrap_or_else(|| Self::texts(cells, rules))
    }

    /// Item responses: lone digits, with perhaps some missing values and negative codes.
    #[inline(never)]
    fn digits<'a>(mut cells: impl Fields<'a>, rules: &Rules) -> Option<Self> {
        let mut bytes = vec![0; cells.len()];
        for batch in bytes.chunks_mut(BATCH) {
            let (again, mut any_unread) = (cells.clone(), false);
            for (byte, cell) in batch.iter_mut().zip(&mut cells) {
                let lone = rules.lone_bytes[usize::from(cell.first_byte())];
                let otherwise = select_unpredictable(cell.len() == 0, MISSING_BYTE, UNREAD_BYTE);
                *byte = select_unpredictable(cell.len() == 1, lone, otherwise);
                any_unread |= *byte == UNREAD_BYTE;
            }
            if any_unread {
                for (byte, cell) in batch.iter_mut().zip(again).filter(|(byte, _)| **byte == UNREAD_BYTE) {
                    // A column of longer numbers is read more quickly as such.
                    if cell.first_byte().is_ascii_digit() {
                        return None;
                    }
                    *byte = byte_of(rules.number(cell)?)?;
                }
            }
        }
        Some(Self::Bytes(bytes))
    }

    #[inline(never)]
    fn numbers<'a>(mut cells: impl Fields<'a>, rules: &Rules) -> Option<Self> {
        let (mut numbers, mut figures) = (vec![0.0; cells.len()], [Figure::default(); BATCH]);
        for batch in numbers.chunks_mut(BATCH) {
            let again = cells.clone();
            figures.iter_mut().zip(&mut cells).for_each(|(figure, cell)| *figure = cell.figure());
            if read_figures(&figures, rules.notation.decimal, batch) {
                for (number, cell) in
                    batch.iter_mut().zip(again).filter(|(number, _)| **number == Figure::UNREAD)
                {
                    *number = rules.number_from_text(cell)?;
                }
            }
        }
        if !rules.missing_numbers.is_empty() {
            numbers.iter_mut().for_each(|number| *number = rules.unless_code(*number));
        }
        let bytes: Option<Vec<i8>> = numbers.iter().copied().map(byte_of).collect();
        Some(bytes.map_or(Self::Numbers(numbers), Self::Bytes))
    }

    #[inline(never)]
    fn measures<'a>(cells: impl Fields<'a>, rules: &Rules) -> Option<Self> {
        let (mut numbers, mut shared, mut has_share) = (vec![], None, false);
        for cell in cells {
            let bare = rules.number(cell);
            has_share |= bare.is_some_and(could_be_share);
            numbers.push(bare.or_else(|| {
                let (number, unit) = rules.measure(&cell.text())?;
                (*shared.get_or_insert(unit) == unit).then_some(number)
            })?);
        }
        shared.filter(|&unit| !(has_share && unit == Unit::Percent)).map(|unit| Self::Measures(numbers, unit))
    }

    #[inline(never)]
    pub fn texts<'a>(cells: impl Fields<'a>, rules: &Rules) -> Self {
        let (mut joined, mut ends, mut seen) = (String::new(), vec![], HashMap::default());
        seen.reserve(cells.len().min(512));
        let mut new_code = |text: &str| {
            if is_missing_text(text) || rules.declares(text) {
                return MISSING_CODE;
            }
            joined.push_str(unguarded(text));
            ends.push(joined.len());
            ends.len() as u32 - 1
        };
        let mut codes = vec![0; cells.len()];
        for (code, cell) in codes.iter_mut().zip(cells) {
            let key = cell.key();
            *code = match seen.get(&key) {
                Some(&known) => known,
                None => *seen.entry(key).or_insert(new_code(&cell.text())),
            };
        }
        Self::Texts(Texts { codes, joined, ends })
    }
}

fn byte_of(number: f64) -> Option<i8> {
    let byte = number as i8;
    if number.is_nan() {
        Some(MISSING_BYTE)
    } else {
        (f64::from(byte) == number && byte != MISSING_BYTE).then_some(byte)
    }
}
