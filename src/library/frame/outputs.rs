//! The types of results and of their fields.

use std::marker::PhantomData;
use std::sync::Arc;

use multiversion::multiversion;

use super::{Bool, Number, Text};
use crate::arithmetic;
use crate::data::{Cell, Cells, Column, Kind, NamedColumn, Notation, Table};
use crate::diagnostic::Fault;
use crate::present::Report;
use crate::text::Prose;
use crate::value::{CallTypes, Content, Declaration, Outcome, Record, RowsType, TableType, Type, Value};

/// A type of result: what the checker is told, and how the body's Rust value becomes a value.
///
/// A number that is NaN is undefined: an error when asked for alone, and missing in a column or a table.
pub trait Output {
    type Rust;
    const NAME: &'static str;
    const NOTATION: Notation = Notation::Plain;
    const DECLARATION: Option<&'static Declaration> = None;
    /// Whether its numbers are moved to any simple fraction that is within their rounding error.
    const IS_SETTLED: bool = true;
    const IS_REPLICATED: bool = false;

    fn ty(call: &CallTypes) -> Result<Type, Fault>;

    fn outcome(rust: Self::Rust) -> Result<Outcome, Fault>;

    /// The number that stands in one row, for a form that works value by value.
    fn headline(rust: Self::Rust) -> Result<f64, Fault> {
        Ok(Self::outcome(rust)?.value.as_cell().map_or(f64::NAN, Cell::number))
    }

    /// The column of those numbers, which an output may give a report of its own.
    fn of_rows(column: Outcome) -> Outcome {
        column
    }

    /// As [`Output::of_rows`], for a report that needs the whole result in each row.
    fn of_results(
        column: Outcome,
        _: impl Fn(usize) -> Option<Self::Rust> + Send + Sync + 'static,
    ) -> Outcome {
        column
    }
}

/// A single value, which can be a cell of a column.
pub trait Scalar: Output {
    const KIND: Kind;

    fn cell(rust: Self::Rust) -> Cell;
}

/// The outcome of a call or a field, with a single number settled.
#[inline]
pub fn settled_outcome<T: Output>(rust: T::Rust) -> Result<Outcome, Fault> {
    let mut outcome = T::outcome(rust)?;
    if let (true, Value::Single(Cell::Number(number))) = (T::IS_SETTLED, &mut outcome.value) {
        *number = arithmetic::settled(*number);
    }
    Ok(outcome)
}

/// A number that keeps its last digits: one that is passed on from the data, as by `max`, or is already exact.
pub struct Unsettled<T>(PhantomData<T>);

impl<T: Output> Output for Unsettled<T> {
    type Rust = T::Rust;
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = false;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome(rust: Self::Rust) -> Result<Outcome, Fault> {
        T::outcome(rust)
    }

    #[inline]
    fn headline(rust: Self::Rust) -> Result<f64, Fault> {
        T::headline(rust)
    }
}

impl<T: Output<Rust = f64>> Scalar for Unsettled<T> {
    const KIND: Kind = Kind::Number;

    fn cell(number: f64) -> Cell {
        if number.is_finite() { Cell::Number(number) } else { Cell::Missing }
    }
}

pub fn headline_of(record: &dyn Record) -> Result<f64, Fault> {
    Ok(record.headline()?.as_ref().and_then(Value::as_cell).map_or(f64::NAN, Cell::number))
}

macro_rules! scalars {
    ($($name:ident($rust:ty) = $cell:expr;)*) => {$(
        impl Output for $name {
            type Rust = $rust;
            const NAME: &'static str = stringify!($name);

            fn ty(_: &CallTypes) -> Result<Type, Fault> {
                Ok(Type::Single(Kind::$name))
            }

            fn outcome(rust: $rust) -> Result<Outcome, Fault> {
                Ok(Value::Single(Self::cell(rust)).into())
            }
        }

        impl Scalar for $name {
            const KIND: Kind = Kind::$name;

            fn cell(rust: $rust) -> Cell {
                $cell(rust)
            }
        }
    )*};
}

scalars! {
    Bool(bool) = Cell::Bool;
    Text(String) = |text: String| Cell::Text(text.into());
}

/// A single value that may be missing.
impl<T: Scalar> Output for Option<T> {
    type Rust = Option<T::Rust>;
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = T::IS_SETTLED;
    const NOTATION: Notation = T::NOTATION;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome(rust: Self::Rust) -> Result<Outcome, Fault> {
        Ok(Value::Single(Self::cell(rust)).into())
    }
}

impl<T: Scalar> Scalar for Option<T> {
    const KIND: Kind = T::KIND;

    fn cell(rust: Self::Rust) -> Cell {
        rust.map_or(Cell::Missing, T::cell)
    }
}

/// A value whose type the form computes with `as`.
macro_rules! computed {
    ($($rust:ident as $name:literal = $value:expr;)*) => {$(
        impl Output for $rust {
            type Rust = Self;
            const NAME: &'static str = $name;
            const IS_SETTLED: bool = false;

            fn ty(_: &CallTypes) -> Result<Type, Fault> {
                unreachable!(concat!("a declaration that gives a ", stringify!($rust), " says `as` what type"))
            }

            fn outcome(rust: Self) -> Result<Outcome, Fault> {
                Ok($value(rust).into())
            }
        }
    )*};
}

computed! {
    Cell as "Value" = Value::Single;
    Value as "Value" = std::convert::identity;
    Column as "Column" = Value::Column;
    Table as "Table" = Value::Table;
}

const fn plural(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "Numbers",
        Kind::Bool => "Bools",
        Kind::Text => "Texts",
    }
}

/// A column on the rows of the call's data, such as `cases.spread(values)` gives. Its numbers are settled.
pub struct PerRow<T = Number>(PhantomData<T>);

impl<T: Scalar> Output for PerRow<T> {
    type Rust = Column;
    const NAME: &'static str = plural(T::KIND);

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        Ok(Type::Column(Content::of(T::KIND), call.rows.clone().unwrap_or_else(|| RowsType::loose(None))))
    }

    fn outcome(column: Column) -> Result<Outcome, Fault> {
        let Cells::Numbers(numbers) = column.cells() else { return Ok(Value::Column(column).into()) };
        let (rows, labels) = (column.rows().clone(), column.labels());
        drop(column);
        let mut numbers = Arc::unwrap_or_clone(numbers);
        all_finite(&numbers)?;
        if T::IS_SETTLED {
            arithmetic::settle_all(&mut numbers);
        }
        Ok(Value::Column(Column::on(rows, numbers).labelled(labels)).into())
    }
}

/// A single value if the call's data are single values, and otherwise a column on their rows.
pub struct OneOrPerRow<T>(PhantomData<T>);

impl<T: Scalar> Output for OneOrPerRow<T> {
    type Rust = Value;
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = false;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        Ok(Type::spread(T::KIND, call.rows.clone()))
    }

    fn outcome(value: Value) -> Result<Outcome, Fault> {
        Ok(value.into())
    }
}

/// A loose column of numbers.
pub struct Loose;

impl Output for Loose {
    type Rust = Vec<f64>;
    const NAME: &'static str = "Numbers";

    fn ty(_: &CallTypes) -> Result<Type, Fault> {
        Ok(Type::Column(Content::of(Kind::Number), RowsType::loose(None)))
    }

    fn outcome(values: Vec<f64>) -> Result<Outcome, Fault> {
        all_finite(&values)?;
        Ok(Value::Column(Column::new(values)).into())
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn all_finite(values: &[f64]) -> Result<(), Fault> {
    match values.iter().fold(false, |any, value| any | value.is_infinite()) {
        true => crate::value::defined(f64::INFINITY).map(drop),
        false => Ok(()),
    }
}

/// Implemented by the `rows!` macro.
pub trait Row: Sized {
    const COLUMNS: &[(&str, Kind, Notation)];

    fn cells(self) -> Vec<Cell>;

    fn table(rows: impl IntoIterator<Item = Self>) -> Table {
        let rows: Vec<Vec<Cell>> = rows.into_iter().map(Self::cells).collect();
        let column = |(place, &(name, kind, notation)): (usize, &(&str, Kind, Notation))| {
            NamedColumn::new(name, Cells::collect(kind, rows.iter().map(|row| row[place].clone())))
                .notation(notation)
        };
        Table::new(Self::COLUMNS.iter().enumerate().map(column).collect())
    }

    fn table_type() -> TableType {
        Self::type_without(&[])
    }

    /// For a result to which some of the columns don't apply.
    fn table_without(rows: Vec<Self>, unused: &[&str]) -> Table {
        let used = (0..Self::COLUMNS.len()).filter(|&place| !unused.contains(&Self::COLUMNS[place].0));
        Self::table(rows).select(&Vec::from_iter(used))
    }

    fn type_without(unused: &[&str]) -> TableType {
        let used = Self::COLUMNS.iter().filter(|(name, ..)| !unused.contains(name));
        TableType::new(used.map(|&(name, kind, _)| (name, Content::of(kind))))
    }
}

/// A table with fixed columns and rows of its own.
pub struct TableOf<R>(PhantomData<R>);

impl<R: Row> Output for TableOf<R> {
    type Rust = Vec<R>;
    const NAME: &'static str = "Table";

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        Ok(call.new_table(R::table_type()))
    }

    fn outcome(rows: Vec<R>) -> Result<Outcome, Fault> {
        Ok(Value::Table(R::table(rows)).into())
    }
}

/// A value with sentences on what was done to the data, which show under `let` and `use` too.
pub struct Noted<T>(PhantomData<T>);

impl<T: Output> Output for Noted<T> {
    type Rust = (T::Rust, Vec<Prose>);
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = T::IS_SETTLED;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome((rust, notes): Self::Rust) -> Result<Outcome, Fault> {
        Ok(Outcome { notes, ..T::outcome(rust)? })
    }
}

/// The result of separate samples, with the number of rows that they lost between them.
pub struct WithLeftOut<T>(PhantomData<T>);

impl<T: Output> Output for WithLeftOut<T> {
    type Rust = (T::Rust, usize);
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = T::IS_SETTLED;
    const DECLARATION: Option<&'static Declaration> = T::DECLARATION;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome((rust, left_out): Self::Rust) -> Result<Outcome, Fault> {
        Ok(Outcome { left_out, ..T::outcome(rust)? })
    }
}

/// A plain number, column or table that still prints with a reading. The body gives `with_reading(value, report)`.
pub struct WithReading<T>(PhantomData<T>);

/// A value with its report: a struct, or a closure `move |page: &mut Page|` if it has no worked solution.
pub fn with_reading<V>(value: V, report: impl Report + 'static) -> (V, Arc<dyn Report>) {
    (value, Arc::new(report))
}

impl<T: Output> Output for WithReading<T> {
    type Rust = (T::Rust, Arc<dyn Report>);
    const NAME: &'static str = T::NAME;
    const IS_SETTLED: bool = T::IS_SETTLED;

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        T::ty(call)
    }

    fn outcome((rust, report): Self::Rust) -> Result<Outcome, Fault> {
        Ok(Outcome { report: Some(report), ..T::outcome(rust)? })
    }

    fn headline((rust, _): Self::Rust) -> Result<f64, Fault> {
        T::headline(rust)
    }
}
