//! Types and values, and results with their fields. It knows nothing of any one built-in.

mod battery;
mod design;
mod estimate;
pub(crate) mod json;
pub(crate) mod lists;
mod moves;
pub(crate) mod operators;
pub(crate) mod panels;
mod picture;
mod record;
mod rows_type;
pub mod show;
pub(crate) mod summary;
mod types;

use std::sync::Arc;

pub use battery::{Battery, Group};
pub use design::{DESIGN, SampleDesign, Weights};
pub use estimate::{About, ESTIMATE, Estimator, Misfit, Sampling, Verdict};
pub use moves::{Move, Moves};
pub use picture::{PLOT, Picture};
pub(crate) use record::hidden_record;
pub use record::{Declaration, Field, Record, defined};
pub use rows_type::{Drawing, Filter, Identity, Parent, RowsType};
pub use types::{ArgumentType, CallTypes, Content, Known, RecordType, TableType, Type};

pub use crate::data::{Cell, Cells, Column, Kind, Rows, Table};
use crate::present::{Page, Report};
use crate::text::Prose;

#[derive(Clone)]
pub enum Value {
    Single(Cell),
    Column(Column),
    Table(Table),
    Record(Arc<dyn Record>),
}

/// A value, with what its function has to say about it.
#[derive(Clone)]
pub struct Outcome {
    pub value: Value,
    pub report: Option<Arc<dyn Report>>,
    /// How many incomplete rows the function left out.
    pub left_out: usize,
    /// What the function did to the data, which the user hears of even if the value is never printed.
    pub notes: Vec<Prose>,
}

impl Value {
    pub const MISSING: Self = Self::Single(Cell::Missing);

    pub fn number(number: f64) -> Self {
        Self::Single(number.into())
    }

    pub fn text(text: &str) -> Self {
        Self::Single(Cell::Text(text.into()))
    }

    pub fn as_cell(&self) -> Option<&Cell> {
        if let Self::Single(cell) = self { Some(cell) } else { None }
    }

    /// A column's values. A single value counts as a list of one.
    pub fn cells(&self) -> Cells {
        match (self, self.as_cell()) {
            (Self::Column(column), _) => column.cells(),
            (_, cell) => Cells::collect(cell.and_then(Cell::kind).unwrap_or(Kind::Number), cell.cloned()),
        }
    }

    pub fn rows(&self) -> Option<&Rows> {
        match self {
            Self::Column(column) => Some(column.rows()),
            Self::Table(table) => Some(table.rows()),
            Self::Single(_) | Self::Record(_) => None,
        }
    }

    /// Whether it is what the checker said that it would be.
    pub fn is_of(&self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::Single(Cell::Missing), Type::Missing | Type::Single(_)) => true,
            (Self::Single(cell), Type::Single(kind)) => cell.kind() == Some(*kind),
            (Self::Column(column), Type::Column(content, _)) => column.kind() == content.kind,
            (Self::Table(table), Type::Table(known, _)) => {
                let same = |((own, kind), (name, content)): ((&str, Kind), &(Arc<str>, Content))| {
                    *own == **name && kind == content.kind
                };
                let is_as_wide = table.width() == known.columns.len()
                    || (known.open && table.width() > known.columns.len());
                is_as_wide && table.headings().zip(&known.columns).all(same)
            }
            (Self::Record(record), Type::Record(known)) => record.declaration().is(known.declaration),
            _ => false,
        }
    }

    /// The same value on other rows of its table. A value without rows stays as it is.
    pub fn seen_on(&self, rows: &Rows) -> Self {
        match self {
            Self::Column(column) => Self::Column(column.seen_on(rows.clone())),
            Self::Table(table) => Self::Table(table.seen_on(rows.clone())),
            Self::Single(_) | Self::Record(_) => self.clone(),
        }
    }

    /// As [`Table::carried_to`]. A value without rows stays as it is.
    pub fn carried_to(&self, positions: &[u32]) -> Self {
        match self {
            Self::Column(column) => {
                let table = Table::of_column(Arc::default(), column.clone());
                Self::Column(table.carried_to(positions).column(0).column)
            }
            Self::Table(table) => Self::Table(table.carried_to(positions)),
            Self::Single(_) | Self::Record(_) => self.clone(),
        }
    }

    /// As [`Column::paired_with`]. A value without rows stays as it is.
    pub fn paired_with(&self, rows: &Rows) -> Self {
        match self {
            Self::Column(column) => Self::Column(column.paired_with(rows)),
            Self::Table(table) => Self::Table(table.paired_with(rows)),
            Self::Single(_) | Self::Record(_) => self.clone(),
        }
    }
}

impl Outcome {
    /// Its report, or else its bare value.
    pub fn show(&self, page: &mut Page) {
        match &self.report {
            Some(report) => report.report(page),
            None => show::value(&self.value, page),
        }
    }

    /// Its worked solution, if it has one.
    pub fn explain(&self, page: &mut Page) {
        self.report.iter().for_each(|report| report.explain(page));
    }
}

impl From<Value> for Outcome {
    fn from(value: Value) -> Self {
        let report =
            if let Value::Record(record) = &value { Some(record.clone() as Arc<dyn Report>) } else { None };
        Self { value, report, left_out: 0, notes: vec![] }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Single(cell) => cell.fmt(f),
            Self::Column(column) => column.fmt(f),
            Self::Table(table) => table.fmt(f),
            Self::Record(record) => f.write_str(record.declaration().name),
        }
    }
}
