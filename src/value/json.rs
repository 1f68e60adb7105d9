//! Values as JSON, at full precision. Missing and undefined are `null`.

use serde::ser::{Serialize, Serializer};

use super::{Record, Value};
use crate::data::{Cell, Column};
use crate::present::plot::svg;

/// A plain value, a result's headline, or a plot's SVG.
pub struct Headline<'a>(pub &'a Value);

/// A result's other fields. Those that are results themselves are objects with their own `value`.
pub struct Fields<'a>(pub &'a Value);

impl Serialize for Headline<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            picture if let Some(plot) = picture.as_plot() => to.serialize_str(&svg(plot)),
            Value::Record(record) => record.headline().ok().flatten().serialize(to),
            plain => plain.serialize(to),
        }
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let record = if let Value::Record(record) = self.0 { Some(&**record) } else { None };
        to.collect_map(record.into_iter().flat_map(fields).filter(|(name, _)| *name != "value"))
    }
}

fn fields(record: &dyn Record) -> impl Iterator<Item = (&'static str, Option<Value>)> {
    record.declaration().all_fields().map(move |field| (field.name, (field.get)(record).ok()))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Single(cell) => JsonCell(cell.clone()).serialize(to),
            Self::Column(column) => JsonColumn(column.clone()).serialize(to),
            Self::Table(table) => to
                .collect_map(table.columns().map(|named| (named.name.to_string(), JsonColumn(named.column)))),
            Self::Record(record) => to.collect_map(fields(&**record)),
        }
    }
}

struct JsonColumn(Column);

impl Serialize for JsonColumn {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.cells().iter().map(JsonCell))
    }
}

struct JsonCell(Cell);

impl Serialize for JsonCell {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Cell::Missing => to.serialize_none(),
            Cell::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                to.serialize_i64(*number as i64)
            }
            Cell::Number(number) => to.serialize_f64(*number),
            Cell::Bool(truth) => to.serialize_bool(*truth),
            Cell::Text(text) => to.serialize_str(text),
        }
    }
}
