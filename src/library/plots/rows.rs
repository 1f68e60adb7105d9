//! Where the rows of a table of groups stand in its picture.

use super::bars::MOST_BARS;
use super::layout::{MOST_SERIES, slot};
use super::naming::{name_of, title_of};
use crate::data::Keys;
use crate::library::prelude::*;

pub fn title(named: &NamedColumn) -> String {
    title_of(&named.name, named.column.labels().as_deref())
}

/// The rows of a table, each in a category and in one of the series that stand side by side there.
pub struct Layout {
    pub title: String,
    /// How many categories there are, drawn or not.
    categories: usize,
    names: Vec<String>,
    /// One without a name, if there are no series.
    pub series: Vec<String>,
    series_of: Option<String>,
    /// For each row, its category and its series.
    places: Vec<[usize; 2]>,
}

impl Layout {
    /// `None` unless each row has a place of its own.
    pub fn of(keys: &[NamedColumn], series: Option<&NamedColumn>) -> Option<Self> {
        let cells: Vec<Cells> = keys.iter().chain(series).map(|key| key.column.cells()).collect();
        if Keys::of(&cells).firsts.len() != cells[0].len() {
            return None;
        }
        let name = |key: &NamedColumn, value: &Cell| name_of(value, key.column.labels().as_deref());
        let Keys { codes, firsts } = Keys::of(&cells[..keys.len()]);
        let mut order: Vec<usize> = (0..firsts.len()).collect();
        order.sort_by_key(|&code| firsts[code]);
        order.truncate(MOST_BARS);
        let category = |&code: &usize| {
            let parts =
                keys.iter().zip(&cells).map(|(key, cells)| name(key, &cells.get(firsts[code] as usize)));
            parts.collect::<Vec<_>>().join(", ")
        };
        let members = series.map(|key| (key, Categories::of(&cells[keys.len()])));
        let place = |(row, &code): (usize, &u32)| {
            let category = order.iter().position(|&shown| shown == code as usize).unwrap_or(MOST_BARS);
            [category, members.as_ref().map_or(0, |(_, members)| members.codes[row] as usize)]
        };
        Some(Self {
            title: listed(keys.iter().map(title), "and"),
            categories: firsts.len(),
            series_of: series.map(title),
            names: order.iter().map(category).collect(),
            places: codes.iter().enumerate().map(place).collect(),
            series: members.map_or(vec![String::new()], |(key, members)| {
                members.values.iter().take(MOST_SERIES + 1).map(|value| name(key, value)).collect()
            }),
        })
    }

    pub fn panel(&self, y: Axis) -> Panel {
        // A saved picture has no caption, so the axis says what is left out.
        let label = match self.names.len() {
            drawn if drawn < self.categories => {
                format!("{} (the first {drawn} of {})", self.title, count(self.categories))
            }
            _ => self.title.clone(),
        };
        Panel {
            series_of: self.series_of.clone(),
            ..Panel::new(Axis::categories(label, self.names.clone()), y)
        }
    }

    /// The rows of one series that are drawn, each with its stretch of the axis.
    pub fn rows(&self, member: usize) -> impl Iterator<Item = (usize, [f64; 2])> {
        let own =
            self.places.iter().enumerate().filter(move |(_, at)| at[0] < self.names.len() && at[1] == member);
        own.map(move |(row, at)| (row, slot(at[0], member, self.series.len())))
    }

    pub fn left_out(&self) -> String {
        match (0..self.series.len()).flat_map(|member| self.rows(member)).count() {
            all if all == self.places.len() => String::new(),
            some => {
                format!("There is room for only {some} of the table's {}.", counted(self.places.len(), "row"))
            }
        }
    }
}
