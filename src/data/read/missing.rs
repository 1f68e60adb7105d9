//! Codes for missing values: those that `missing=` declares, and those that a column seems to have.

use foldhash::HashSet;

use super::ids::{are_ids, names_ids};
use super::notation::Notation;
use super::options::{Named, Options};
use crate::data::{Cell, Cells, MISSING_BYTE};

/// What `missing=` says of one column.
#[derive(Default)]
pub(super) struct Declared {
    /// Each with whether `missing_in=` names the column, so that it applies even to ids.
    codes: Vec<(f64, bool)>,
    /// In small letters.
    words: HashSet<String>,
    /// Whether `missing=[]` says that the column has no codes.
    pub says_none: bool,
    /// Whether a `missing=` for all columns lists a number.
    pub lists_numbers: bool,
}

/// What `missing=` did to one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Hits {
    pub cells: usize,
    pub spared_ids: bool,
}

impl Declared {
    pub fn of(options: &Options, named: &Named, place: usize, notation: Notation) -> Self {
        let mut declared = Self::default();
        for (missing, columns) in options.missing.iter().zip(&named.missing) {
            if !columns.as_ref().map_or(!named.text[place], |columns| columns[place]) {
                continue;
            }
            declared.says_none |= missing.values.is_empty();
            for value in &missing.values {
                let text = value.text().map(str::trim);
                match (value, text.and_then(|text| notation.number(text))) {
                    (&Cell::Number(code), _) | (_, Some(code)) => {
                        declared.codes.push((code, columns.is_some()));
                        declared.lists_numbers |= columns.is_none();
                    }
                    (Cell::Bool(truth), _) => declared.words.extend([truth.to_string()]),
                    _ => declared.words.extend(text.map(str::to_lowercase)),
                }
            }
        }
        declared
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty() && self.words.is_empty()
    }

    pub fn has_word(&self, text: &str) -> bool {
        !self.words.is_empty() && self.words.contains(&text.to_lowercase())
    }

    /// Whether a cell in a column of text is one of the codes.
    pub fn has_code(&self, text: &str, notation: Notation, is_id: bool) -> bool {
        let applies = |number: f64| {
            self.codes.iter().any(|&(code, is_named)| code == number && (is_named || !is_id || code < 0.0))
        };
        !self.codes.is_empty() && notation.number(text).is_some_and(applies)
    }

    pub fn remove_codes(&self, header: &str, cells: &mut Cells) -> Hits {
        let count = |code: f64| match &*cells {
            Cells::Bytes(bytes) => {
                bytes.iter().filter(|&&byte| byte != MISSING_BYTE && f64::from(byte) == code).count()
            }
            other => other.numbers().iter().filter(|&&number| number == code).count(),
        };
        let held: Vec<(f64, bool)> =
            self.codes.iter().copied().filter(|&(code, _)| count(code) > 0).collect();
        // No id is negative.
        let may_be_id = |&(code, is_named): &(f64, bool)| !is_named && code >= 0.0;
        let spared_ids = held.iter().any(may_be_id) && are_ids(header, cells);
        let codes = Vec::from_iter(held.iter().filter(|it| !(spared_ids && may_be_id(it))).map(|it| it.0));
        if codes.is_empty() {
            return Hits { cells: 0, spared_ids };
        }
        let before = cells.missing_count();
        *cells = match &*cells {
            Cells::Bytes(bytes) => {
                let kept = |&byte: &i8| if codes.contains(&byte.into()) { MISSING_BYTE } else { byte };
                Cells::Bytes(Vec::from_iter(bytes.iter().map(kept)).into())
            }
            other => {
                let kept = |number: &f64| if codes.contains(number) { f64::NAN } else { *number };
                super::draft::compact(other.numbers().iter().map(kept).collect())
            }
        };
        Hits { cells: cells.missing_count() - before, spared_ids }
    }
}

/// Numbers that look like codes, beside the range of a column's other values.
pub(super) struct Codes {
    /// Each with its first row.
    pub found: Vec<(f64, usize)>,
    pub low: f64,
    pub high: f64,
}

impl Codes {
    pub fn values(&self) -> Vec<f64> {
        let mut values = Vec::from_iter(self.found.iter().map(|&(code, _)| code));
        values.sort_by(f64::total_cmp);
        values
    }
}

/// Whether some of the numbers look like codes for missing values.
pub fn has_undeclared_codes(cells: &Cells) -> bool {
    undeclared_codes("", cells).is_some()
}

pub(super) fn undeclared_codes(header: &str, cells: &Cells) -> Option<Codes> {
    if !extremes(cells).into_iter().any(is_code) || names_ids(header) {
        return None;
    }
    let numbers = cells.numbers();
    let (mut low, mut high, mut others, mut are_whole, mut codes) =
        (f64::INFINITY, f64::NEG_INFINITY, 0, true, vec![]);
    for (row, &number) in numbers.iter().enumerate().filter(|(_, number)| !number.is_nan()) {
        if !is_code(number) {
            (low, high, others) = (low.min(number), high.max(number), others + 1);
            are_whole &= number.fract() == 0.0;
        } else if codes.iter().all(|&(code, _)| code != number) {
            codes.push((number, row));
        }
    }
    let is_far = |code: f64| match code {
        // Among gains or effect codes, -1 is a value. Below a scale that starts at 1 or higher, it isn't.
        -1.0 => low >= 1.0 && high > low && others >= 5 && (are_whole || low > 2.0) && !is_balanced(&numbers),
        _ if code > 0.0 => others >= 3 && code > 2.0 * high && code - high > high - low,
        _ => others >= 1 && (low >= 0.0 || code < 2.0 * low && low - code > high - low),
    };
    let (found, values): (Vec<_>, Vec<_>) = codes.iter().partition(|&&(code, _)| is_far(code));
    values.iter().for_each(|&(value, _): &(f64, usize)| (low, high) = (low.min(value), high.max(value)));
    // 97, 98, -7 and -8 are codes only beside the 99 or the -9 of their series.
    let is_telling = |&(code, _): &(f64, usize)| code.abs() % 10.0 == 9.0 || code == -1.0;
    found.iter().any(is_telling).then_some(Codes { found, low, high })
}

/// Whether -1 is too common to stand for no answer, as where it is the mark for a wrong one.
fn is_balanced(numbers: &[f64]) -> bool {
    numbers.len() >= 20 && 2 * numbers.iter().filter(|&&number| number == -1.0).count() > numbers.len()
}

/// -1, -9, or a run of nines of either sign, or one of the two codes that surveys use beside those, as 97 and 98.
fn is_code(number: f64) -> bool {
    let is_near = |round: &f64| [1.0, 2.0, 3.0].contains(&(round - number.abs()));
    [-1.0, -7.0, -8.0, -9.0].contains(&number) || [1e2, 1e3, 1e4, 1e5, 1e6].iter().any(is_near)
}

/// The least and the greatest number, in loops that the compiler vectorises.
fn extremes(cells: &Cells) -> [f64; 2] {
    if let Some(range) = cells.byte_range() {
        return [(*range.start()).into(), (*range.end()).into()];
    }
    let (mut lows, mut highs) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    let mut widen = |numbers: &[f64]| {
        for ((low, high), &number) in lows.iter_mut().zip(&mut highs).zip(numbers) {
            *low = if number < *low { number } else { *low };
            *high = if number > *high { number } else { *high };
        }
    };
    let numbers = cells.numbers();
    let (blocks, rest) = numbers.as_chunks::<8>();
    blocks.iter().for_each(|block| widen(block));
    widen(rest);
    [lows.into_iter().fold(f64::INFINITY, f64::min), highs.into_iter().fold(f64::NEG_INFINITY, f64::max)]
}
