//! What a column's numbers come to, against which a row such as `Total` is checked.

use super::notation::Notation;
use super::piece::Piece;
use crate::data::cells::number_of_byte;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub count: usize,
    pub sum: f64,
    /// 0 if there are no numbers.
    pub largest: f64,
    pub has_fraction: bool,
}

impl Tally {
    /// With these numbers too. NaN is a missing value.
    pub fn with(self, numbers: impl Iterator<Item = f64>) -> Self {
        numbers.filter(|number| !number.is_nan()).fold(self, |tally, number| Self {
            count: tally.count + 1,
            sum: tally.sum + number,
            largest: if tally.count == 0 || number > tally.largest { number } else { tally.largest },
            has_fraction: tally.has_fraction || number.fract() != 0.0,
        })
    }

    pub fn add_piece(&mut self, piece: &Piece, notation: Notation) {
        *self = match piece {
            Piece::Bytes(bytes) => self.with(bytes.iter().map(|&byte| number_of_byte(byte))),
            Piece::Numbers(numbers) | Piece::Measures(numbers, _) => self.with(numbers.iter().copied()),
            Piece::Texts(texts) => {
                let numbers: Vec<Option<f64>> = texts.distinct().map(|text| notation.number(text)).collect();
                self.with(texts.codes.iter().filter_map(|&code| *numbers.get(code as usize)?))
            }
        }
    }
}
