//! Joins the pieces of a column in order, and settles its type.

use std::sync::Arc;

use super::notation::{Unit, could_be_share};
use super::piece::Piece;
use super::problem::{listed, shown};
use crate::data::cells::number_of_byte;
use crate::data::{Cells, TextsBuilder};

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
            (Self::Empty, Piece::Texts(_)) => *self = Self::Texts(TextsBuilder::default()),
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
            (Self::Texts(all), Piece::Texts(texts)) => all.extend(&texts.codes, texts.distinct()),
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
