//! Putting tables together and taking them apart.

use super::kind_of;
use crate::check::typed::Expr;
use crate::data::{Cell, Cells, Column, NamedColumn, Notation, Rows, Table};
use crate::diagnostic::Fault;
use crate::library::frame::Names;
use crate::value::operators::line_up;
use crate::value::{Type, Value};

/// The table `[a, b, name = c]`. A single value fills its column.
pub(super) fn assemble(
    parts: &[Expr],
    values: Vec<Value>,
    layout: &[(usize, usize)],
    ty: &Type,
) -> Result<Value, Fault> {
    let Type::Table(ty, _) = ty else { unreachable!("a list of columns is a table") };
    let mut values: Vec<(Value, &str)> =
        values.into_iter().zip(parts).map(|(value, part)| (value, &*part.label)).collect();
    let rows = line_up(&mut values)?.unwrap_or(Rows::all(1));
    let column = |(&(part, place), (name, _)): (&(usize, usize), &(std::sync::Arc<str>, _))| {
        let named = |column| NamedColumn { name: name.clone(), column, notation: Notation::Plain };
        match &values[part].0 {
            Value::Table(table) => NamedColumn { name: name.clone(), ..table.column(place) },
            Value::Column(column) => named(column.clone()),
            single => {
                let one = Cells::collect(
                    kind_of(&parts[part]),
                    [single.as_cell().cloned().unwrap_or(Cell::Missing)],
                );
                named(Column::new(one.gather(&vec![0; rows.total()])))
            }
        }
    };
    let mut columns: Vec<NamedColumn> = layout.iter().zip(&ty.columns).map(column).collect();
    for (part, (value, _)) in parts.iter().zip(&values) {
        if let (Type::Table(known, _), Value::Table(table)) = (&part.ty, value) {
            let further = (known.columns.len()..table.width()).map(|place| table.column(place));
            columns.extend(further.filter(|column| ty.index().exactly(&column.name).is_empty()));
        }
    }
    Ok(Value::Table(Table::on(rows, columns)))
}

pub(super) fn open_column(table: &Table, name: &str, label: &str) -> Result<Value, Fault> {
    let places = Names(vec![name.into()]).find(table.names(), label)?;
    Ok(Value::Column(table.column(places[0]).column))
}
