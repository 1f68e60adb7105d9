//! Puts what the groups of `by` or the entries of `for` give together again: as a table, a column or a plot.
//!
//! Each group's values are copied into growing columns as soon as it is done, so that little more than the result is
//! held, however many groups there are.

use std::sync::Arc;

use foldhash::HashMap;

use crate::check::typed::Gather;
use crate::data::{Cell, Cells, CellsBuilder, Column, Kind, NamedColumn, Notation, Rows, Table};
use crate::present::plot::Plot;
use crate::value::{Field, Picture, Record, TableType, Value, panels};

/// An estimate that is nearer to 0 than this may be only a rounding error.
pub(super) const LEAST_ESTIMATE: f64 = 1e-13;

/// What some consecutive groups have given.
pub(super) enum Gathered {
    Table(Stacked),
    Column(Scattered),
    Panels(Vec<panels::Group>),
}

impl Gathered {
    /// Adds the group whose rows are `members` among `rows`. It has no value if its result is undefined.
    pub fn add(&mut self, value: Option<Value>, gather: &Gather, members: &[u32], rows: &Rows) {
        match (self, value) {
            (Self::Table(stacked), value) => stacked.add(value, gather, members[0]),
            (Self::Column(scattered), Some(Value::Column(column))) => scattered.add(&column, members, rows),
            (Self::Panels(panels), Some(Value::Record(record))) => {
                let plot = Plot::clone(&record.downcast::<Picture>().0);
                panels.push(panels::Group { members: members.to_vec(), plot });
            }
            _ => {}
        }
    }

    /// Adds the groups that come next.
    pub fn append(&mut self, later: Self) {
        match (self, later) {
            (Self::Table(stacked), Self::Table(later)) => stacked.append(later),
            (Self::Column(scattered), Self::Column(later)) => scattered.append(later),
            (Self::Panels(panels), Self::Panels(later)) => panels.extend(later),
            _ => unreachable!("the groups of one `by` are gathered alike"),
        }
    }
}

/// The groups' rows or tables, one below the other.
pub(super) struct Stacked {
    /// For each row, the place of its group's first member.
    firsts: Vec<u32>,
    columns: Vec<Growing>,
    /// The places of the columns that the checker didn't know. Open tables may differ in those, so they go by name.
    further: HashMap<Arc<str>, usize>,
}

struct Growing {
    name: Arc<str>,
    cells: CellsBuilder,
    length: usize,
    /// That of the first group with a value.
    notation: Option<Notation>,
}

impl Growing {
    fn new(name: Arc<str>, kind: Kind) -> Self {
        Self { name, cells: CellsBuilder::new(kind), length: 0, notation: None }
    }

    /// The rows that gave this column nothing are missing in it.
    fn fill_to(&mut self, rows: usize) {
        (self.length..rows).for_each(|_| self.cells.push(&Cell::Missing));
        self.length = rows;
    }

    fn put_cell(&mut self, row: usize, (cell, notation): (Cell, Notation)) {
        self.fill_to(row);
        self.cells.push(&cell);
        self.length += 1;
        // A table holds shares from 0 to 1, and shows what it holds.
        let notation = if notation == Notation::Percent { Notation::Coefficient } else { notation };
        self.notation = self.notation.or((cell != Cell::Missing).then_some(notation));
    }

    fn put_cells(&mut self, row: usize, cells: &Cells, notation: Option<Notation>) {
        self.fill_to(row);
        self.cells.extend(cells);
        self.length += cells.len();
        self.notation = self.notation.or(notation);
    }
}

impl Stacked {
    /// For a table of the type `ty`, whose first `keys` columns name the groups.
    pub fn new(ty: &TableType, keys: usize) -> Self {
        let columns =
            ty.columns.iter().skip(keys).map(|(name, content)| Growing::new(name.clone(), content.kind));
        Self { firsts: vec![], columns: columns.collect(), further: HashMap::default() }
    }

    /// As [`Stacked::new`], for tables that may differ in their columns.
    pub fn by_name(ty: &TableType, keys: usize) -> Self {
        let stacked = Self::new(ty, keys);
        Self {
            further: stacked.columns.iter().map(|column| column.name.clone()).zip(0..).collect(),
            ..stacked
        }
    }

    pub fn add(&mut self, value: Option<Value>, gather: &Gather, first: u32) {
        let (row, height) = (self.firsts.len(), value.as_ref().and_then(Value::rows).map_or(1, Rows::count));
        self.firsts.extend(std::iter::repeat_n(first, height));
        match (value, gather) {
            (None, _) => {}
            (Some(Value::Record(record)), Gather::Fields(fields)) => {
                for (column, field) in self.columns.iter_mut().zip(fields) {
                    column.put_cell(row, field_cell(&*record, field));
                }
            }
            (Some(Value::Column(column)), _) => self.columns[0].put_cells(row, &column.cells(), None),
            (Some(Value::Table(table)), _) => {
                for (place, named) in table.columns().enumerate() {
                    self.column(place, &named.name).put_cells(
                        row,
                        &named.column.cells(),
                        Some(named.notation),
                    );
                }
            }
            (Some(single), _) => {
                let cell = single.as_cell().cloned().unwrap_or(Cell::Missing);
                self.columns[0].put_cell(row, (cell, Notation::Plain));
            }
        }
    }

    pub fn height(&self) -> usize {
        self.firsts.len()
    }

    fn append(&mut self, later: Self) {
        let row = self.firsts.len();
        self.firsts.extend(later.firsts);
        for (place, Growing { name, cells, notation, .. }) in later.columns.into_iter().enumerate() {
            self.column(place, &name).put_cells(row, &cells.finish(), notation);
        }
    }

    /// The column for the one that has this place and name in a group's table.
    fn column(&mut self, place: usize, name: &Arc<str>) -> &mut Growing {
        if place < self.columns.len() - self.further.len() {
            return &mut self.columns[place];
        }
        let place = *self.further.entry(name.clone()).or_insert_with(|| {
            self.columns.push(Growing::new(name.clone(), Kind::Number));
            self.columns.len() - 1
        });
        &mut self.columns[place]
    }

    /// The columns of `keys`, which say whose each row is, and then what each group gave.
    pub fn finish(self, keys: Table) -> Table {
        let keys = keys.gather(&self.firsts);
        Table::on(keys.rows().clone(), keys.columns().chain(self.into_columns()).collect())
    }

    /// What each group gave.
    pub fn into_columns(self) -> Vec<NamedColumn> {
        let finished = |mut column: Growing| {
            column.fill_to(self.firsts.len());
            NamedColumn::new(column.name, column.cells.finish()).notation(column.notation.unwrap_or_default())
        };
        self.columns.into_iter().map(finished).collect()
    }
}

pub(super) fn field_cell(record: &dyn Record, field: &Field) -> (Cell, Notation) {
    let notation = match (record.as_estimate(), field.name) {
        (Some(estimate), "value" | "low" | "high") => estimate.notation(),
        _ => field.notation,
    };
    match (field.get)(record) {
        // What binary arithmetic leaves of 0, as in the mean of z scores.
        Ok(Value::Single(Cell::Number(number)))
            if field.name == "value"
                && record.as_estimate().is_some_and(|estimate| {
                    number.abs() < LEAST_ESTIMATE && number.abs() < estimate.se() * 1e-10
                }) =>
        {
            (Cell::Number(0.0), notation)
        }
        Ok(Value::Single(cell)) => (cell, notation),
        Ok(Value::Record(inner)) => inner
            .declaration()
            .headline()
            .map_or((Cell::Missing, notation), |value| field_cell(&*inner, value)),
        _ => (Cell::Missing, notation),
    }
}

/// The groups' columns, whose values go back to their own rows.
pub(super) struct Scattered {
    cells: CellsBuilder,
    /// For each of the cells, the place of its row, or `u32::MAX` if it has none.
    places: Vec<u32>,
    /// The places of the rows that their group filtered out.
    absent: Vec<u32>,
}

impl Scattered {
    pub fn new(kind: Kind) -> Self {
        Self { cells: CellsBuilder::new(kind), places: vec![], absent: vec![] }
    }

    fn add(&mut self, column: &Column, members: &[u32], rows: &Rows) {
        let mut own = (0..column.len()).peekable();
        for &member in members {
            let is_there = |place: &usize| {
                column.len() == members.len() || column.rows().number(*place) == rows.number(member as usize)
            };
            match own.next_if(is_there) {
                Some(_) => self.places.push(member),
                None => self.absent.push(member),
            }
        }
        self.places.extend(own.map(|_| u32::MAX));
        self.cells.extend(&column.cells());
    }

    fn append(&mut self, later: Self) {
        self.cells.extend(&later.cells.finish());
        self.places.extend(later.places);
        self.absent.extend(later.absent);
    }

    /// A column on `rows`, less those that are absent.
    pub fn finish(self, rows: &Rows) -> Column {
        let mut sources = vec![u32::MAX; rows.count()];
        for (source, place) in (0..).zip(self.places).filter(|&(_, place)| place != u32::MAX) {
            sources[place as usize] = source;
        }
        let column = Column::on(rows.clone(), self.cells.finish().gather(&sources));
        if self.absent.is_empty() {
            return column;
        }
        let mut is_present = vec![true; rows.count()];
        self.absent.iter().for_each(|&place| is_present[place as usize] = false);
        column.seen_on(
            rows.pick((0..rows.count() as u32).filter(|&place| is_present[place as usize]).collect()),
        )
    }
}
