//! The values of a column: typed, compact and shared.

use std::sync::Arc;

use super::TextsBuilder;
use super::gather::{Places, gathered};

pub const MISSING_BYTE: i8 = i8::MIN;
pub const MISSING_CODE: u32 = u32::MAX;

/// The distinct texts of a column. A selection of its rows may leave some of them unused.
#[derive(Clone, Debug)]
pub struct Dictionary {
    texts: Arc<Vec<Arc<str>>>,
    /// Whether the texts are categories that stand in their own order. Any others go in alphabetical order.
    pub is_ordered: bool,
}

impl From<Vec<Arc<str>>> for Dictionary {
    fn from(texts: Vec<Arc<str>>) -> Self {
        Self { texts: Arc::new(texts), is_ordered: false }
    }
}

impl std::ops::Deref for Dictionary {
    type Target = [Arc<str>];

    fn deref(&self) -> &[Arc<str>] {
        &self.texts
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Bool,
    Text,
}

#[derive(Clone, Debug)]
pub enum Cells {
    /// Finite numbers. NaN is a missing value.
    Numbers(Arc<Vec<f64>>),
    /// Whole numbers from -127 to 127, such as item responses, or [`MISSING_BYTE`].
    Bytes(Arc<Vec<i8>>),
    Bools(Arc<Vec<Option<bool>>>),
    /// Places in the dictionary, or [`MISSING_CODE`].
    Texts(Arc<Vec<u32>>, Dictionary),
}

/// One value of any kind.
#[derive(Clone, Debug, PartialEq)]
// With a tag of one byte, a cell is copied in odd pieces, which stalls the processor at each call of a simulation.
#[repr(u64)]
pub enum Cell {
    Missing,
    Number(f64),
    Bool(bool),
    Text(Arc<str>),
}

impl Cell {
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Missing => None,
            Self::Number(_) => Some(Kind::Number),
            Self::Bool(_) => Some(Kind::Bool),
            Self::Text(_) => Some(Kind::Text),
        }
    }

    /// True and yes count as 1, false and no as 0. Other text is NaN, like a missing value.
    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            other => number_of(other.truth()),
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Missing => None,
            Self::Number(number) => truth_of_number(*number),
            Self::Bool(truth) => Some(*truth),
            Self::Text(text) => truth_of(text),
        }
    }

    /// A copy with a text of its own, since threads that count references to one text slow each other down.
    #[inline]
    pub fn unshared(&self) -> Self {
        self.text().map_or_else(|| self.clone(), |text| Self::Text(text.into()))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Missing } else { Self::Number(number) }
    }
}

impl Cells {
    /// Categories, coded as their places in `levels`, which run from the lowest to the highest.
    pub fn ordered(codes: Vec<u32>, levels: Vec<Arc<str>>) -> Self {
        Self::Texts(Arc::new(codes), Dictionary { is_ordered: true, ..levels.into() })
    }

    /// Its categories from the lowest to the highest, if they have an order of their own.
    pub fn levels(&self) -> Option<&[Arc<str>]> {
        if let Self::Texts(_, texts @ Dictionary { is_ordered: true, .. }) = self {
            Some(texts)
        } else {
            None
        }
    }

    /// Cells of one kind from single values. True and false become 1 and 0 among numbers.
    pub fn collect(kind: Kind, cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells = cells.into_iter();
        match kind {
            Kind::Number => cells.map(|cell| cell.number()).collect::<Vec<_>>().into(),
            Kind::Bool => cells.map(|cell| cell.truth()).collect::<Vec<_>>().into(),
            Kind::Text => {
                let mut texts = TextsBuilder::default();
                cells.for_each(|cell| texts.push(cell.text()));
                texts.finish()
            }
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Numbers(_) | Self::Bytes(_) => Kind::Number,
            Self::Bools(_) => Kind::Bool,
            Self::Texts(..) => Kind::Text,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Bytes(values) => values.len(),
            Self::Bools(values) => values.len(),
            Self::Texts(codes, _) => codes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value at a place, which is missing beyond the end.
    pub fn get(&self, at: usize) -> Cell {
        let cell = match self {
            Self::Numbers(values) => values.get(at).map(|&number| number.into()),
            Self::Bytes(values) => values.get(at).map(|&byte| number_of_byte(byte).into()),
            Self::Bools(values) => values.get(at).and_then(|truth| truth.map(Cell::Bool)),
            Self::Texts(codes, texts) => {
                codes.get(at).and_then(|&code| texts.get(code as usize)).cloned().map(Cell::Text)
            }
        };
        cell.unwrap_or(Cell::Missing)
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.len()).map(|at| self.get(at))
    }

    /// The values at `places`, each missing if its place is beyond the end.
    pub fn gather(&self, places: &[u32]) -> Self {
        self.gather_at(&Places::new(places))
    }

    pub(super) fn gather_at(&self, shared: &Places) -> Self {
        let places = shared.all;
        match self {
            Self::Numbers(values) => gathered(values, places, f64::NAN).into(),
            Self::Bytes(values) => Self::Bytes(Arc::new(shared.bytes(values, MISSING_BYTE))),
            Self::Bools(values) => gathered(values, places, None).into(),
            Self::Texts(codes, texts) => {
                Self::Texts(Arc::new(gathered(codes, places, MISSING_CODE)), texts.clone())
            }
        }
    }

    /// Each value as [`Cell::number`] reads it.
    pub fn numbers(&self) -> Arc<Vec<f64>> {
        match self {
            Self::Numbers(values) => values.clone(),
            Self::Bytes(values) => Arc::new(values.iter().map(|&byte| number_of_byte(byte)).collect()),
            _ => Arc::new(self.truths().iter().map(|&truth| number_of(truth)).collect()),
        }
    }

    /// Each value as [`Cell::truth`] reads it.
    pub fn truths(&self) -> Arc<Vec<Option<bool>>> {
        match self {
            Self::Bools(values) => values.clone(),
            Self::Texts(codes, texts) => Arc::new(map_texts(codes, texts, None, truth_of)),
            Self::Bytes(values) => {
                Arc::new(values.iter().map(|&byte| (byte == 0 || byte == 1).then_some(byte == 1)).collect())
            }
            Self::Numbers(values) => Arc::new(values.iter().map(|&number| truth_of_number(number)).collect()),
        }
    }

    /// The place of the first value that is neither missing nor a yes or a no.
    pub fn first_non_truth(&self) -> Option<usize> {
        let has_none = match self {
            Self::Texts(codes, texts) if texts.len() < codes.len() => {
                texts.iter().all(|text| truth_of(text).is_some())
            }
            _ => self.byte_range().is_some_and(|range| *range.start() >= 0 && *range.end() <= 1),
        };
        let misfit = |(truth, present): (&Option<bool>, bool)| truth.is_none() && present;
        if has_none { None } else { self.truths().iter().zip(self.present()).position(misfit) }
    }

    /// A test of each text, which is missing where there is no text.
    pub fn test_texts(&self, test: impl Fn(&str) -> bool) -> Vec<Option<bool>> {
        match self {
            Self::Texts(codes, texts) => map_texts(codes, texts, None, |text| Some(test(text))),
            _ => vec![None; self.len()],
        }
    }

    /// For each value, whether it is there.
    pub fn present(&self) -> Vec<bool> {
        match self {
            Self::Numbers(values) => values.iter().map(|number| !number.is_nan()).collect(),
            Self::Bytes(values) => values.iter().map(|&byte| byte != MISSING_BYTE).collect(),
            Self::Bools(values) => values.iter().map(Option::is_some).collect(),
            Self::Texts(codes, _) => codes.iter().map(|&code| code != MISSING_CODE).collect(),
        }
    }

    pub fn missing_count(&self) -> usize {
        match self {
            Self::Numbers(values) => values.iter().filter(|number| number.is_nan()).count(),
            Self::Bytes(values) => {
                // Finding none is quicker than counting.
                let (missing, bytes) = (MISSING_BYTE as u8, bytemuck::cast_slice(values));
                memchr::memchr(missing, bytes)
                    .map_or(0, |first| memchr::memchr_iter(missing, &bytes[first..]).count())
            }
            Self::Bools(values) => values.iter().filter(|truth| truth.is_none()).count(),
            Self::Texts(codes, _) => codes.iter().filter(|&&code| code == MISSING_CODE).count(),
        }
    }

    /// From the least to the greatest value, if the cells are bytes.
    pub fn byte_range(&self) -> Option<std::ops::RangeInclusive<i8>> {
        let Self::Bytes(values) = self else { return None };
        // Taking 1 away turns the missing byte from the least into the greatest.
        let least = values.iter().fold(i8::MAX, |least, byte| least.min(byte.wrapping_sub(1)));
        Some(least.saturating_add(1)..=values.iter().fold(MISSING_BYTE, |greatest, &byte| greatest.max(byte)))
    }

    /// The `count` values that `keep` marks.
    pub fn kept(&self, keep: &[bool], count: usize) -> Self {
        match self {
            Self::Numbers(values) => {
                Self::Numbers(Arc::new(compact(values.iter().copied(), keep.iter().copied(), count)))
            }
            Self::Bytes(values) => {
                Self::Bytes(Arc::new(compact(values.iter().copied(), keep.iter().copied(), count)))
            }
            Self::Bools(values) => {
                Self::Bools(Arc::new(compact(values.iter().copied(), keep.iter().copied(), count)))
            }
            Self::Texts(codes, texts) => Self::Texts(
                Arc::new(compact(codes.iter().copied(), keep.iter().copied(), count)),
                texts.clone(),
            ),
        }
    }
}

impl From<Vec<f64>> for Cells {
    fn from(values: Vec<f64>) -> Self {
        Self::Numbers(Arc::new(values))
    }
}

impl From<Vec<Option<bool>>> for Cells {
    fn from(values: Vec<Option<bool>>) -> Self {
        Self::Bools(Arc::new(values))
    }
}

/// Writing every value and advancing only past the kept ones avoids a branch that can't be predicted.
pub(super) fn compact<T: Copy + Default>(
    values: impl Iterator<Item = T>,
    keep: impl Iterator<Item = bool>,
    count: usize,
) -> Vec<T> {
    let mut kept = vec![T::default(); count + 1];
    let mut next = 0;
    for (value, keep) in values.zip(keep) {
        kept[next] = value;
        next += usize::from(keep);
    }
    kept.truncate(count);
    kept
}

/// Applies `read` once to each distinct text, or once to each row if the rows are fewer.
fn map_texts<T: Copy>(codes: &[u32], texts: &Dictionary, missing: T, read: impl Fn(&str) -> T) -> Vec<T> {
    if codes.len() < texts.len() {
        return codes
            .iter()
            .map(|&code| texts.get(code as usize).map_or(missing, |text| read(text)))
            .collect();
    }
    let read: Vec<T> = texts.iter().map(|text| read(text)).collect();
    codes.iter().map(|&code| read.get(code as usize).copied().unwrap_or(missing)).collect()
}

fn number_of(truth: Option<bool>) -> f64 {
    truth.map_or(f64::NAN, f64::from)
}

pub(super) fn number_of_byte(byte: i8) -> f64 {
    if byte == MISSING_BYTE { f64::NAN } else { byte.into() }
}

fn truth_of_number(number: f64) -> Option<bool> {
    (number == 0.0 || number == 1.0).then_some(number == 1.0)
}

/// Yes, no, true or false in any case. No other coding says which class is the positive one.
pub fn truth_of(text: &str) -> Option<bool> {
    let is = |word: &str| text.trim().eq_ignore_ascii_case(word);
    if is("yes") || is("true") { Some(true) } else { (is("no") || is("false")).then_some(false) }
}
