//! A table: named columns on the same rows.

use std::sync::Arc;

use super::gather::Places;
use super::{Cells, Column, Kind, Labels, Origin, Rows, SharedList};

/// What a column's numbers are, which decides how they print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Plain,
    /// Can't exceed 1, so APA style drops the leading zero.
    Coefficient,
    Percent,
    PValue,
}

#[derive(Clone, Debug)]
pub struct NamedColumn {
    pub name: Arc<str>,
    pub column: Column,
    pub notation: Notation,
}

impl NamedColumn {
    pub fn new(name: impl Into<Arc<str>>, cells: impl Into<Cells>) -> Self {
        Self { name: name.into(), column: Column::new(cells), notation: Notation::Plain }
    }

    pub fn labelled(self, labels: Option<Arc<Labels>>) -> Self {
        Self { column: self.column.labelled(labels), ..self }
    }

    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }
}

/// Choosing a table's rows touches none of its columns.
#[derive(Clone, Debug)]
pub struct Table(Arc<View>);

#[derive(Clone, Debug)]
struct View {
    rows: Rows,
    columns: SharedList<NamedColumn>,
    is_loaded: bool,
    origin: Option<Arc<Origin>>,
    draws: Option<Arc<[Draw]>>,
}

/// Where the rows of a new table came from, in one of the tables that it was made of.
#[derive(Debug)]
pub struct Draw {
    /// How many rows that table has, present or not.
    pub total: usize,
    /// For each new row, its position there, or `u32::MAX` if it has none.
    pub positions: Vec<u32>,
}

impl Table {
    /// A table with rows of its own, from whole columns of one length.
    pub fn new(columns: Vec<NamedColumn>) -> Self {
        Self::on(Rows::all(columns.first().map_or(0, |first| first.column.len())), columns)
    }

    /// A table of columns that all belong to the table of `rows`.
    pub fn on(rows: Rows, columns: Vec<NamedColumn>) -> Self {
        debug_assert!(columns.iter().all(|named| named.column.rows().total() == rows.total()));
        Self(Arc::new(View { rows, columns: columns.into(), is_loaded: false, origin: None, draws: None }))
    }

    /// The table of a file.
    pub fn loaded(rows: usize, columns: Vec<NamedColumn>) -> Self {
        Self(Arc::new(View {
            rows: Rows::all(rows),
            columns: columns.into(),
            is_loaded: true,
            origin: None,
            draws: None,
        }))
    }

    /// Whether it is the table of a file, or a choice of its rows and columns.
    pub fn is_loaded(&self) -> bool {
        self.0.is_loaded
    }

    pub fn computed_from(self, origin: Origin) -> Self {
        self.with_origin(Some(Arc::new(origin)))
    }

    fn with_origin(self, origin: Option<Arc<Origin>>) -> Self {
        Self(Arc::new(View { origin, ..Arc::unwrap_or_clone(self.0) }))
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_deref()
    }

    /// Records where its rows came from, so that what was named on those rows can follow them.
    pub fn drawn(self, draws: impl Into<Arc<[Draw]>>) -> Self {
        Self(Arc::new(View { draws: Some(draws.into()), ..Arc::unwrap_or_clone(self.0) }))
    }

    pub fn draws(&self) -> Option<&Arc<[Draw]>> {
        self.0.draws.as_ref()
    }

    /// The table with these columns at their places. A place just past the end adds one.
    pub fn with_columns(&self, changed: impl IntoIterator<Item = (usize, NamedColumn)>) -> Self {
        let (rows, columns) = (self.0.rows.clone(), self.0.columns.with(changed));
        Self(Arc::new(View { rows, columns, is_loaded: false, origin: None, draws: None }))
    }

    /// The name and the kind of each column.
    pub fn headings(&self) -> impl Iterator<Item = (&str, Kind)> {
        self.0.columns.iter().map(|named| (&*named.name, named.column.kind()))
    }

    /// The columns at `places`, in that order.
    pub fn select(&self, places: &[usize]) -> Self {
        let columns = places.iter().map(|&place| self.0.columns[place].clone()).collect();
        Self(Arc::new(View { columns, ..View::clone(&self.0) }))
    }

    pub fn labels(&self) -> impl Iterator<Item = Option<Arc<Labels>>> {
        self.0.columns.iter().map(|named| named.column.labels())
    }

    /// A table of one column, on that column's rows.
    pub fn of_column(name: Arc<str>, column: Column) -> Self {
        Self::on(column.rows().clone(), vec![NamedColumn { name, column, notation: Notation::Plain }])
    }

    pub fn rows(&self) -> &Rows {
        &self.0.rows
    }

    pub fn width(&self) -> usize {
        self.0.columns.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.columns.iter().map(|named| &*named.name)
    }

    pub fn column(&self, place: usize) -> NamedColumn {
        let NamedColumn { name, column, notation } = &self.0.columns[place];
        NamedColumn { name: name.clone(), column: column.seen_on(self.0.rows.clone()), notation: *notation }
    }

    pub fn columns(&self) -> impl Iterator<Item = NamedColumn> {
        (0..self.width()).map(|place| self.column(place))
    }

    /// The values of each column in the present rows.
    pub fn cells(&self) -> impl Iterator<Item = Cells> {
        let places = self.0.rows.picks.as_ref().map(|picks| Places::new(picks));
        self.0.columns.iter().map(move |named| named.column.cells_at(&self.0.rows, places.as_ref()))
    }

    pub fn seen_on(&self, rows: Rows) -> Self {
        Self(Arc::new(View {
            rows,
            columns: self.0.columns.clone(),
            origin: self.0.origin.clone(),
            draws: None,
            ..*self.0
        }))
    }

    /// As [`Column::paired_with`].
    pub fn paired_with(&self, rows: &Rows) -> Self {
        let paired = |named: NamedColumn| NamedColumn { column: named.column.paired_with(rows), ..named };
        Self::on(rows.clone(), self.columns().map(paired).collect())
    }

    /// A table with rows of its own: the present rows at `places`, in that order.
    pub fn gather(&self, places: &[u32]) -> Self {
        let gathered = |named: NamedColumn| NamedColumn { column: named.column.gather(places), ..named };
        Self::on(Rows::all(places.len()), self.columns().map(gathered).collect())
            .with_origin(self.0.origin.clone())
    }

    /// As [`Table::gather`], from positions among all rows. The choice of rows is carried over.
    pub fn carried_to(&self, positions: &[u32]) -> Self {
        let all = self.seen_on(Rows::all(self.rows().total()));
        all.gather(positions).seen_on(self.rows().carried_to(positions))
    }
}
