//! Puts what the groups of `by` give together again: as a table, a column or a plot.

use std::sync::Arc;

use foldhash::HashMap;

use super::groups::Grouping;
use crate::check::typed::Gather;
use crate::data::{Cell, Cells, Column, Kind, NamedColumn, Notation, Rows, Table};
use crate::diagnostic::Fault;
use crate::present::plot::Plot;
use crate::value::{Field, Picture, Record, TableType, Value, panels};

/// What one group gives.
pub(super) enum Part {
    Row(Vec<(Cell, Notation)>),
    Column(Column),
    Table(Table),
    Plot(Plot),
}

type Heading = (Arc<str>, Kind);

/// A result's fields are computed here, on the group's thread, so that its data can be dropped.
pub(super) fn part(value: Value, gather: &Gather) -> Part {
    match (value, gather) {
        (Value::Record(record), Gather::Fields(fields)) => {
            Part::Row(fields.iter().map(|field| field_cell(&*record, field)).collect())
        }
        (Value::Record(record), Gather::Panels) => Part::Plot(Plot::clone(&record.downcast::<Picture>().0)),
        (Value::Column(column), Gather::Scatter) => Part::Column(column),
        (Value::Column(column), _) => Part::Table(Table::of_column("value".into(), column)),
        (Value::Table(table), _) => Part::Table(table),
        (single, _) => Part::Row(vec![(single.as_cell().cloned().unwrap_or(Cell::Missing), Notation::Plain)]),
    }
}

fn field_cell(record: &dyn Record, field: &Field) -> (Cell, Notation) {
    let notation = match (record.as_estimate(), field.name) {
        (Some(estimate), "value" | "low" | "high") => estimate.notation(),
        _ => field.notation,
    };
    match (field.get)(record) {
        // What binary arithmetic leaves of 0, as in the mean of z scores.
        Ok(Value::Single(Cell::Number(number)))
            if field.name == "value"
                && record
                    .as_estimate()
                    .is_some_and(|estimate| number.abs() < 1e-13 && number.abs() < estimate.se() * 1e-10) =>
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

pub(super) fn in_panels(parts: Vec<Option<Part>>, grouping: Grouping, subject: &str) -> Result<Plot, Fault> {
    let drawn = parts.into_iter().zip(grouping.members).filter_map(|(part, members)| match part {
        Some(Part::Plot(plot)) => Some(panels::Group { members, plot }),
        _ => None,
    });
    panels::combined(drawn.collect(), &grouping.table, subject, &grouping.expr.label)
}

/// A table of the type `ty`: the groups' columns at the places `keys`, and then what each group gave.
pub(super) fn in_table(
    parts: &[Option<Part>],
    grouping: &Grouping,
    keys: &[usize],
    gather: &Gather,
    ty: &TableType,
) -> Table {
    let height = |part: &Option<Part>| match part {
        Some(Part::Table(table)) => table.rows().count(),
        _ => 1,
    };
    let firsts: Vec<u32> = (grouping.members.iter().zip(parts))
        .flat_map(|(group, part)| std::iter::repeat_n(group[0], height(part)))
        .collect();
    let (key_names, own) = ty.columns.split_at(keys.len());
    let mut columns: Vec<NamedColumn> = (key_names.iter().zip(keys))
        .map(|((name, _), &key)| {
            NamedColumn::new(name.clone(), grouping.cells[key].gather(&firsts))
                .labelled(grouping.table.column(key).column.labels())
        })
        .collect();
    let own = own.iter().map(|(name, content)| (name.clone(), content.kind));
    columns.extend(match gather {
        Gather::Stack => stack(parts, own.collect()),
        _ => own.enumerate().map(|(place, column)| row_by_row(parts, place, column)).collect(),
    });
    Table::on(Rows::all(firsts.len()), columns)
}

fn row_by_row(parts: &[Option<Part>], place: usize, (name, kind): Heading) -> NamedColumn {
    let entries =
        || parts.iter().map(|part| if let Some(Part::Row(row)) = part { Some(&row[place]) } else { None });
    let notation = entries()
        .flatten()
        .find(|(cell, _)| *cell != Cell::Missing)
        .map_or(Notation::Plain, |(_, notation)| *notation);
    // A table holds shares from 0 to 1, and shows what it holds.
    let notation = if notation == Notation::Percent { Notation::Coefficient } else { notation };
    NamedColumn::new(
        name,
        Cells::collect(kind, entries().map(|entry| entry.map_or(Cell::Missing, |(cell, _)| cell.clone()))),
    )
    .notation(notation)
}

/// Open tables may differ in their further columns, so columns are matched by name.
fn stack(parts: &[Option<Part>], mut headings: Vec<Heading>) -> Vec<NamedColumn> {
    let tables: Vec<Option<&Table>> = parts
        .iter()
        .map(|part| if let Some(Part::Table(table)) = part { Some(table) } else { None })
        .collect();
    let known = headings.len();
    let mut further: HashMap<&str, usize> = HashMap::default();
    let mut pieces: Vec<Vec<Option<NamedColumn>>> = vec![vec![None; tables.len()]; known];
    for (group, table) in tables.iter().enumerate().filter_map(|(group, table)| Some((group, (*table)?))) {
        for (place, name) in table.names().enumerate() {
            let mut add = || {
                headings.push((name.into(), Kind::Number));
                pieces.push(vec![None; tables.len()]);
                headings.len() - 1
            };
            let column = if place < known { place } else { *further.entry(name).or_insert_with(&mut add) };
            pieces[column][group] = Some(table.column(place));
        }
    }
    let stacked = |((name, kind), pieces): (Heading, Vec<Option<NamedColumn>>)| {
        let cells = |(piece, table): (&Option<NamedColumn>, &Option<&Table>)| match piece {
            Some(piece) => piece.column.cells(),
            None => vec![f64::NAN; table.map_or(1, |table| table.rows().count())].into(),
        };
        let notation = pieces.iter().flatten().next().map_or(Notation::Plain, |piece| piece.notation);
        NamedColumn::new(
            name,
            Cells::concat(kind, &pieces.iter().zip(&tables).map(cells).collect::<Vec<_>>()),
        )
        .notation(notation)
    };
    headings.into_iter().zip(pieces).map(stacked).collect()
}

/// Puts each group's values back in their rows. A row that its group filtered out stays absent.
pub(super) fn scatter(parts: &[Option<Part>], grouping: &Grouping, kind: Kind) -> Value {
    let (members, rows) = (&grouping.members, grouping.table.rows());
    let mut sources = vec![u32::MAX; rows.count()];
    let mut absent = vec![false; rows.count()];
    let (mut pieces, mut next) = (vec![], 0);
    for (part, members) in parts.iter().zip(members) {
        let Some(Part::Column(column)) = part else { continue };
        let mut own = (0..column.len()).peekable();
        for &member in members {
            let is_there = |place: &usize| {
                column.len() == members.len() || column.rows().number(*place) == rows.number(member as usize)
            };
            match own.next_if(is_there) {
                Some(place) => sources[member as usize] = (next + place) as u32,
                None => absent[member as usize] = true,
            }
        }
        next += column.len();
        pieces.push(column.cells());
    }
    let column = Column::on(rows.clone(), Cells::concat(kind, &pieces).gather(&sources));
    match absent.contains(&true) {
        true => {
            Value::Column(column.seen_on(
                rows.pick((0..rows.count() as u32).filter(|&place| !absent[place as usize]).collect()),
            ))
        }
        false => Value::Column(column),
    }
}
