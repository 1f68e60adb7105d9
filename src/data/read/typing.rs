//! From raw cells to typed columns. A format reads a column in pieces, which join in order.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::notation::{Notation, Unit, could_be_share, is_missing, is_missing_text, unguarded};
use super::problem::{listed, shown};
use crate::data::cells::number_of_byte;
use crate::data::{Cell, Cells, MISSING_BYTE, MISSING_CODE, TextsBuilder};

/// A cell as its format holds it.
pub(super) trait RawCell: Copy {
    /// Equal for cells that are written alike.
    type Key: Hash + Eq;

    fn key(self) -> Self::Key;

    /// Its value, if it is one digit.
    fn digit(self) -> Option<u8>;

    /// Its number, if that can be had more quickly than through its text.
    fn quick_number(self, notation: Notation) -> Option<f64>;

    /// Its text, without spaces around it.
    fn text(&self) -> Cow<'_, str>;
}

/// How the cells of one file are read.
pub(super) struct Rules {
    pub notation: Notation,
    missing_numbers: Vec<f64>,
    missing_texts: HashSet<String>,
    /// What each lone digit stands for: itself, unless it is declared missing.
    digits: [i8; 10],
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
        let digit =
            |digit| if missing_numbers.contains(&(digit as f64)) { MISSING_BYTE } else { digit as i8 };
        Self { notation, digits: std::array::from_fn(digit), missing_numbers, missing_texts }
    }

    /// NaN for a missing value, and `None` for words.
    #[inline(always)]
    fn number(&self, cell: impl RawCell) -> Option<f64> {
        let number = cell.quick_number(self.notation).or_else(|| self.number_from_text(cell))?;
        Some(self.unless_code(number))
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
    fn number_from_text(&self, cell: impl RawCell) -> Option<f64> {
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
    /// Codes for texts that stand end to end in `joined`.
    Texts {
        codes: Vec<u32>,
        joined: String,
        ends: Vec<usize>,
    },
}

impl Piece {
    pub fn of(cells: impl ExactSizeIterator<Item: RawCell> + Clone, rules: &Rules) -> Self {
        let byte = |cell| match RawCell::digit(cell) {
            Some(digit) => Some(rules.digits[usize::from(digit)]),
            None => byte_of(rules.number(cell)?),
        };
        (every(cells.clone(), byte).map(Self::Bytes))
            .or_else(|| every(cells.clone(), |cell| rules.number(cell)).map(Self::Numbers))
            .or_else(|| Self::measures(cells.clone(), rules))
            .unwrap_or_else(|| Self::texts(cells, rules))
    }

    #[inline(never)]
    fn measures(cells: impl Iterator<Item: RawCell>, rules: &Rules) -> Option<Self> {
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

    pub fn texts(cells: impl Iterator<Item: RawCell>, rules: &Rules) -> Self {
        let (mut joined, mut ends, mut seen) = (String::new(), vec![], HashMap::default());
        seen.reserve(cells.size_hint().0.min(512));
        let mut new_code = |text: &str| {
            if is_missing_text(text) || rules.declares(text) {
                return MISSING_CODE;
            }
            joined.push_str(unguarded(text));
            ends.push(joined.len());
            ends.len() as u32 - 1
        };
        let codes =
            cells.map(|cell| *seen.entry(cell.key()).or_insert_with(|| new_code(&cell.text()))).collect();
        Self::Texts { codes, joined, ends }
    }
}

/// What `read` makes of each cell, unless it fails on one.
#[inline]
fn every<C, T: Copy + Default>(
    cells: impl ExactSizeIterator<Item = C>,
    read: impl Fn(C) -> Option<T>,
) -> Option<Vec<T>> {
    let mut values = vec![T::default(); cells.len()];
    for (value, cell) in values.iter_mut().zip(cells) {
        *value = read(cell)?;
    }
    Some(values)
}

fn byte_of(number: f64) -> Option<i8> {
    let byte = number as i8;
    if number.is_nan() {
        Some(MISSING_BYTE)
    } else {
        (f64::from(byte) == number && byte != MISSING_BYTE).then_some(byte)
    }
}

/// A column that grows by pieces, and widens its type when one needs it.
#[derive(Default)]
pub(super) enum ColumnBuilder {
    #[default]
    Empty,
    Bytes(Vec<i8>),
    Numbers(Vec<f64>),
    Measures(Vec<f64>, Unit),
    Texts(TextsBuilder),
    /// Some pieces were numbers and some were text, or their scales may differ.
    Mixed,
}

impl ColumnBuilder {
    pub fn push(&mut self, piece: &Piece) {
        match (&*self, piece) {
            (Self::Bytes(bytes), Piece::Measures(_, Unit::Percent))
            | (Self::Measures(_, Unit::Percent), Piece::Bytes(bytes))
                if widened(bytes).any(could_be_share) =>
            {
                *self = Self::Mixed
            }
            (Self::Numbers(numbers), Piece::Measures(_, Unit::Percent))
            | (Self::Measures(_, Unit::Percent), Piece::Numbers(numbers))
                if numbers.iter().copied().any(could_be_share) =>
            {
                *self = Self::Mixed
            }
            (Self::Empty, Piece::Texts { .. }) => *self = Self::Texts(TextsBuilder::default()),
            (Self::Empty, Piece::Bytes(_)) => *self = Self::Bytes(vec![]),
            (Self::Empty, Piece::Numbers(_)) => *self = Self::Numbers(vec![]),
            (Self::Bytes(bytes), Piece::Numbers(_)) => *self = Self::Numbers(widened(bytes).collect()),
            (Self::Empty, &Piece::Measures(_, unit)) => *self = Self::Measures(vec![], unit),
            (Self::Bytes(bytes), &Piece::Measures(_, unit)) => {
                *self = Self::Measures(widened(bytes).collect(), unit)
            }
            (Self::Numbers(numbers), &Piece::Measures(_, unit)) => {
                *self = Self::Measures(numbers.clone(), unit)
            }
            _ => {}
        }
        match (&mut *self, piece) {
            (Self::Bytes(all), Piece::Bytes(bytes)) => all.extend_from_slice(bytes),
            (Self::Numbers(all) | Self::Measures(all, _), Piece::Bytes(bytes)) => all.extend(widened(bytes)),
            (Self::Numbers(all) | Self::Measures(all, _), Piece::Numbers(numbers)) => {
                all.extend_from_slice(numbers)
            }
            (Self::Measures(all, own), Piece::Measures(numbers, unit)) if own == unit => {
                all.extend_from_slice(numbers)
            }
            (Self::Texts(all), Piece::Texts { codes, joined, ends }) => {
                let texts =
                    ends.iter().scan(0, |start, &end| Some(&joined[std::mem::replace(start, end)..end]));
                all.extend(codes, texts);
            }
            _ => *self = Self::Mixed,
        }
    }

    pub fn unit(&self) -> Option<Unit> {
        if let Self::Measures(_, unit) = self { Some(*unit) } else { None }
    }

    /// `None` if the column has to be read again with [`Piece::texts`], since a number forgets its spelling.
    pub fn finish(self) -> Option<Cells> {
        match self {
            Self::Empty => Some(Cells::Bytes(Arc::default())),
            Self::Bytes(bytes) => Some(Cells::Bytes(Arc::new(bytes))),
            Self::Numbers(numbers) | Self::Measures(numbers, _) => Some(numbers.into()),
            Self::Texts(texts) => Some(texts.finish()),
            Self::Mixed => None,
        }
    }
}

/// Notes on the columns whose units were dropped.
pub(super) fn unit_notes(units: &[(&str, Unit)]) -> impl Iterator<Item = String> {
    let readings =
        [(true, "percentages as numbers, so `85%` is 85"), (false, "the points earned, so `3 / 5` is 3")];
    readings.into_iter().filter_map(|(percent, reading)| {
        let alike = units.iter().filter(|(_, unit)| (*unit == Unit::Percent) == percent);
        let headers: Vec<String> = alike.map(|(header, _)| shown(header)).collect();
        (!headers.is_empty()).then(|| format!("In {}, read {reading}.", listed(headers.into_iter())))
    })
}

fn widened(bytes: &[i8]) -> impl Iterator<Item = f64> {
    bytes.iter().map(|&byte| number_of_byte(byte))
}
