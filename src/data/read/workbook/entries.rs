//! The cells of a sheet, by column, in eight bytes each. A number stays the number that was stored.

use std::ops::Range;

use calamine::{DataRef, ExcelDateTime};

use super::MOST_COLUMNS;
use super::details::Shown;
use super::halt::{Halt, Step};
use crate::arithmetic::rounding::nearest;
use crate::data::read::binary::clock;
use crate::data::read::notation::GUARD;
use crate::data::write::spell_number;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value<'a> {
    Empty,
    Number(f64),
    /// As it is shown: 85 for 85%.
    Percent(f64),
    Text(&'a str),
    Unsaved,
}

impl Value<'_> {
    /// As it would be typed.
    pub fn spelt(self) -> String {
        let mut spelt = String::new();
        match self {
            Self::Number(number) | Self::Percent(number) => spell_number(number, &mut spelt),
            Self::Text(text) => spelt.push_str(text),
            Self::Empty | Self::Unsaved => {}
        }
        spelt.extend(matches!(self, Self::Percent(_)).then_some('%'));
        spelt
    }
}

/// A [`Value`] as the bits of a finite number, or else as a NaN that holds its kind and its place in a list.
#[derive(Clone, Copy)]
pub(super) struct Stored(u64);

impl Stored {
    const EMPTY: u32 = 0x7ff8_0000;
    const TEXT: u32 = 0x7ff8_0001;
    const PERCENT: u32 = 0x7ff8_0002;
    const UNSAVED: u32 = 0x7ff8_0003;

    const NOTHING: Self = Self::listed(Self::EMPTY, 0);

    const fn listed(kind: u32, place: usize) -> Self {
        Self((kind as u64) << 32 | place as u64)
    }

    pub fn is_empty(self) -> bool {
        self.0 == Self::NOTHING.0
    }
}

/// Many texts in one piece of memory.
#[derive(Default)]
pub(super) struct Texts {
    joined: String,
    ends: Vec<u32>,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len() as u32);
    }

    pub fn get(&self, place: usize) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start as usize..self.ends[place] as usize]
    }
}

/// How much of a sheet to read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reach {
    FirstCell,
    #[default]
    Whole,
}

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Entries {
    /// Each runs from the row `top` to its last cell that isn't empty.
    columns: Vec<Vec<Stored>>,
    top: u32,
    /// The length of all the columns together.
    places: u64,
    texts: Texts,
    percents: Vec<f64>,
    /// A text counts once for each cell that holds it.
    text_bytes: u64,
    reach: Reach,
}

impl Entries {
    pub fn new(reach: Reach) -> Self {
        Self { reach, ..Self::default() }
    }

    #[inline]
    pub fn value(&self, stored: Stored) -> Value<'_> {
        let place = stored.0 as u32 as usize;
        match (stored.0 >> 32) as u32 {
            Stored::EMPTY => Value::Empty,
            Stored::TEXT => Value::Text(self.texts.get(place)),
            Stored::PERCENT => Value::Percent(self.percents[place]),
            Stored::UNSAVED => Value::Unsaved,
            _ => Value::Number(f64::from_bits(stored.0)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn has_percents(&self) -> bool {
        !self.percents.is_empty()
    }

    /// What a column holds in any row.
    pub fn column(&self, column: u32) -> impl Fn(u32) -> Stored {
        let (cells, top) = (self.columns.get(column as usize).map_or(&[][..], Vec::as_slice), self.top);
        move |row| {
            row.checked_sub(top).and_then(|at| cells.get(at as usize).copied()).unwrap_or(Stored::NOTHING)
        }
    }

    pub fn get(&self, row: u32, column: u32) -> Stored {
        self.column(column)(row)
    }

    pub fn at(&self, row: u32, column: u32) -> Value<'_> {
        self.value(self.get(row, column))
    }

    /// The rows from `first` on that hold anything, and the columns that they span, which are at least one.
    pub fn extent(&self, first: u32) -> (Vec<u32>, Range<u32>) {
        let mut is_filled = vec![false; self.columns.iter().map(Vec::len).max().unwrap_or(0)];
        for cells in &self.columns {
            is_filled.iter_mut().zip(cells).for_each(|(is_filled, cell)| *is_filled |= !cell.is_empty());
        }
        let rows = (self.top..=u32::MAX).zip(is_filled).filter(|&(row, is_filled)| is_filled && row >= first);
        let reaches = |cells: &Vec<Stored>| cells.len() > first.saturating_sub(self.top) as usize;
        let (left, right) = (self.columns.iter().position(reaches), self.columns.iter().rposition(reaches));
        (rows.map(|(row, _)| row).collect(), left.unwrap_or(0) as u32..right.unwrap_or(0) as u32 + 1)
    }

    pub fn add(&mut self, place: (u32, u32), data: &DataRef, shown: Shown) -> Step {
        self.store(data, shown).map_or(Ok(()), |stored| self.put(place, stored))
    }

    /// One stored value may be put in many cells.
    #[inline]
    pub fn put(&mut self, place: (u32, u32), stored: Stored) -> Step {
        if self.reach == Reach::FirstCell {
            return Err(Halt::Enough);
        }
        if let Value::Text(text) = self.value(stored) {
            self.text_bytes += text.len() as u64;
        }
        self.fill(place, stored)
    }

    /// Of two values in one place, the first stays.
    #[inline]
    pub fn fill(&mut self, (row, column): (u32, u32), stored: Stored) -> Step {
        match self.columns.get_mut(column as usize) {
            Some(cells) if u64::from(self.top) + cells.len() as u64 == u64::from(row) => {
                cells.push(stored);
                self.places += 1;
            }
            _ => {
                let room = self.room_for(row, column)?;
                if room.is_empty() {
                    *room = stored;
                }
            }
        }
        Halt::unless_within_limits(self.places, self.text_bytes)
    }

    /// The place of any cell. The limit applies before memory is set aside for it.
    fn room_for(&mut self, row: u32, column: u32) -> Result<&mut Stored, Halt> {
        if column >= MOST_COLUMNS {
            return Err(Halt::Damaged);
        }
        if self.is_empty() {
            self.top = row;
        } else if row < self.top {
            // The rows are out of order, so the columns start again from the sheet's first row.
            let top = std::mem::take(&mut self.top);
            for cells in self.columns.iter_mut().filter(|cells| !cells.is_empty()) {
                self.places += u64::from(top);
                Halt::unless_within_limits(self.places, 0)?;
                cells.splice(..0, std::iter::repeat_n(Stored::NOTHING, top as usize));
            }
        }
        self.columns.resize_with(self.columns.len().max(column as usize + 1), Vec::new);
        let (cells, at) = (&mut self.columns[column as usize], row - self.top);
        self.places += (u64::from(at) + 1).saturating_sub(cells.len() as u64);
        Halt::unless_within_limits(self.places, 0)?;
        cells.resize(cells.len().max(at as usize + 1), Stored::NOTHING);
        Ok(&mut cells[at as usize])
    }

    /// `None` if it leaves a cell empty.
    pub fn store(&mut self, data: &DataRef, shown: Shown) -> Option<Stored> {
        let text = match data {
            DataRef::Empty => return None,
            &DataRef::Int(whole) => return self.store_number(whole as f64, shown),
            &DataRef::Float(float) => return self.store_number(float, shown),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
            DataRef::SharedString(text) => *text,
            DataRef::Bool(true) => "true",
            DataRef::Bool(false) => "false",
            &DataRef::DateTime(moment) => &iso(moment),
            DataRef::Error(_) => "#N/A",
        };
        match shown {
            Shown::Guarded => self.store_text(&format!("{GUARD}{text}")),
            _ => self.store_text(text),
        }
    }

    #[inline]
    pub fn store_number(&mut self, number: f64, shown: Shown) -> Option<Stored> {
        match shown {
            _ if !number.is_finite() => None,
            Shown::AsPercent => {
                self.percents.push(in_percent(number));
                Some(Stored::listed(Stored::PERCENT, self.percents.len() - 1))
            }
            Shown::Padded(width)
                if number.fract() == 0.0 && (0.0..10_f64.powi(i32::from(width) - 1)).contains(&number) =>
            {
                self.store_text(&format!("{number:0width$}", width = usize::from(width)))
            }
            _ => Some(Stored(number.to_bits())),
        }
    }

    fn store_text(&mut self, text: &str) -> Option<Stored> {
        self.texts.push(Some(text.trim()).filter(|text| !text.is_empty())?);
        Some(Stored::listed(Stored::TEXT, self.texts.len() - 1))
    }

    /// These take the place of whatever their cells hold.
    pub fn mark_unsaved(&mut self, places: &[(u32, u32)]) -> Step {
        for &(row, column) in places {
            *self.room_for(row, column)? = Stored::listed(Stored::UNSAVED, 0);
        }
        Ok(())
    }
}

/// Moves the decimal point, since multiplying by 100 would turn 7% into 7.000000000000001.
fn in_percent(share: f64) -> f64 {
    let millionths = nearest(share * 1e6);
    match share.abs() < 1e8 && millionths / 1e6 == share {
        true => (millionths / 1e4).copysign(share),
        false => format!("{share}e2").parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(share),
    }
}

fn iso(moment: ExcelDateTime) -> String {
    const DAY: f64 = 86_400_000.0;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock((moment.as_f64() * DAY).round() as i64);
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    match seconds * 1000 + i64::from(millisecond) {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02}T{}", clock(time)),
    }
}

#[test]
fn a_percentage_keeps_its_digits() {
    for digits in (0..200_000).step_by(7) {
        for places in [2, 4, 6, 9] {
            let number = |places: i32| format!("{digits}e{}", -places).parse::<f64>().unwrap();
            assert_eq!(in_percent(number(places)), number(places - 2));
        }
    }
}
