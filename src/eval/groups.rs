//! `by`: once for each group, with the values put together again.

use foldhash::HashMap;

use super::focus::{Focus, Note, NoteKind};
use super::{Evaluated, Evaluator, is_undefined, kind_of};
use crate::check::typed::{Expr, Gather, Over};
use crate::data::{
    Cell, Cells, Column, Groups, Kind, NamedColumn, Notation, Origin, Rows, Sample, Size, Table,
};
use crate::diagnostic::{Diagnostic, Fault};
use crate::library::frame::Output;

use crate::present::plot::Plot;
use crate::value::operators::Live;
use crate::value::show::{Grouped, literal};
use crate::value::{Field, Outcome, Picture, Record, Type, Value, panels};
use crate::words::listed;

/// Up to this size, each group's result is kept, so that a printed table can point to those with a caution.
const FEW_GROUPS: usize = 12;
const FEW_ROWS: usize = 100_000;

/// What one group gives.
enum Part {
    Row(Vec<(Cell, Notation)>),
    Column(Column),
    Table(Table),
    Plot(Plot),
}

impl<'a> Evaluator<'a> {
    pub(super) fn by(
        &mut self,
        over: &'a Over,
        groups: &'a Expr,
        keys: &[usize],
        gather: &Gather,
        whole: &Expr,
    ) -> Evaluated<Outcome> {
        let value = self.value(groups)?;
        let (base, value) = self.choose_from(over, groups, value)?;
        let table = match value {
            Value::Table(table) => table,
            Value::Column(column) => Table::of_column(groups.column_name(), column),
            _ => unreachable!("groups are a column or a table"),
        };
        let (rows, cells): (_, Vec<Cells>) = (table.rows(), table.cells().collect());
        let Groups { members, left_out } = Groups::of(&cells);
        self.note(Note { span: groups.span, kind: NoteKind::LeftOut(groups.label.clone()), count: left_out });
        if matches!(gather, Gather::Panels) {
            panels::allow(members.len(), &groups.label).map_err(|fault| fault.at(groups.span))?;
        }

        let (times, is_small) = (self.times, members.len() <= FEW_GROUPS && rows.count() <= FEW_ROWS);
        let parts = self.each_group(members.len(), rows.count(), whole.span, |evaluator, group| {
            let size = members[group].len();
            let alike = (rows.count() / size).min(members.len());
            evaluator.times = times * alike as f64;
            let focus =
                Focus { base: base.clone(), chosen: rows.pick(members[group].clone()), label: &groups.label };
            let evaluate = |evaluator: &mut Self| {
                evaluator.focused(focus, |evaluator| evaluator.outcome(&over.value, Live::ALL))
            };
            match evaluator.as_one_of_groups((size, alike), whole.span, evaluate) {
                Ok(Outcome { value, report, .. }) => {
                    let estimate = (group < FEW_GROUPS).then(|| name_and_level(&value)).flatten();
                    Ok(Ok(((part(value, gather), report.filter(|_| is_small)), estimate)))
                }
                Err(error) if is_undefined(&error) => Ok(Err(error)),
                Err(error) => Err(error),
            }
        })?;

        let named = |group: usize| {
            let key = |(name, cells): (&str, &Cells)| {
                format!("{name} = {}", literal(&cells.get(members[group][0] as usize)))
            };
            listed(table.names().zip(&cells).map(key), "and")
        };
        let undefined = parts.iter().filter(|part| part.is_err()).count();
        match parts.iter().enumerate().find_map(|(group, part)| Some((group, part.as_ref().err()?))) {
            None if parts.is_empty() => return Err(no_groups(rows, groups)),
            None => {}
            Some((group, error)) if undefined == parts.len() => {
                let mut error = error.clone();
                error.message = format!("No group has a result. For {}: {}", named(group), error.message);
                return Err(error);
            }
            Some((group, error)) => {
                self.note(Note {
                    span: whole.span,
                    kind: NoteKind::Undefined(named(group), error.message.clone()),
                    count: undefined,
                });
            }
        }
        let estimate = parts.iter().flatten().find_map(|(_, estimate)| estimate.as_deref().cloned());
        let (parts, reports): (Vec<Option<Part>>, Vec<_>) =
            parts.into_iter().map(|part| part.ok().map(|(part, _)| part).unzip()).unzip();
        if matches!(gather, Gather::Panels) {
            let drawn = parts.into_iter().zip(members).filter_map(|(part, members)| match part {
                Some(Part::Plot(plot)) => Some(panels::Group { members, plot }),
                _ => None,
            });
            let plot = panels::combined(drawn.collect(), &table, &over.value.label, &groups.label);
            return plot.and_then(Plot::outcome).map_err(|fault| fault.at(groups.span));
        }
        let reports = reports.into_iter().enumerate().filter_map(|(group, report)| Some((report??, group)));
        let reports = reports.map(|(report, group)| (named(group), report)).collect();
        let Type::Table(ty, _) = &whole.ty else {
            return Ok(scatter(&parts, &members, rows, kind_of(whole)).into());
        };
        let height = |part: &Option<Part>| match part {
            Some(Part::Table(table)) => table.rows().count(),
            _ => 1,
        };
        let firsts: Vec<u32> = members
            .iter()
            .zip(&parts)
            .flat_map(|(group, part)| std::iter::repeat_n(group[0], height(part)))
            .collect();
        let (key_names, own) = ty.columns.split_at(keys.len());
        let mut columns: Vec<NamedColumn> = key_names
            .iter()
            .zip(keys)
            .map(|((name, _), &key)| {
                NamedColumn::new(name.clone(), cells[key].gather(&firsts))
                    .labelled(table.column(key).column.labels())
            })
            .collect();
        let own = own.iter().map(|(name, content)| (name.clone(), content.kind));
        columns.extend(if matches!(gather, Gather::Stack) {
            stack(&parts, own.collect())
        } else {
            own.enumerate().map(|(place, column)| row_by_row(&parts, place, column)).collect()
        });
        let origin = Origin {
            subject: over.value.label.clone(),
            sample: Sample::among(rows, Size::Rows(rows.count() - left_out)),
            keys: key_names.iter().map(|(name, _)| name.clone()).collect(),
            estimate,
            correlation: "",
        };
        let table = Table::on(Rows::all(firsts.len()), columns).computed_from(origin);
        let title = format!("{} by {}", over.value.label, groups.label);
        let report =
            Grouped { title, groups: members.len(), rows: rows.clone(), table: table.clone(), reports };
        Ok(Outcome { report: Some(std::sync::Arc::new(report)), ..Value::Table(table).into() })
    }
}

type Heading = (std::sync::Arc<str>, Kind);

fn no_groups(rows: &Rows, groups: &Expr) -> Diagnostic {
    let cause = match rows.condition() {
        _ if rows.count() > 0 => format!("`{}` is missing in every row", groups.label),
        Some(condition) => format!("there are no rows where `{condition}`"),
        None => "there are no rows".into(),
    };
    Fault::undefined(format!("There are no groups, since {cause}.")).at(groups.span)
}

/// Boxed, since each of very many groups has room for it.
fn name_and_level(value: &Value) -> Option<Box<(String, f64)>> {
    let Value::Record(record) = value else { return None };
    record.as_estimate().map(|estimate| Box::new((estimate.name(), estimate.basis().level)))
}

/// A result's fields are computed here, on the group's thread, so that its data can be dropped.
fn part(value: Value, gather: &Gather) -> Part {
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
fn scatter(parts: &[Option<Part>], members: &[Vec<u32>], rows: &Rows, kind: Kind) -> Value {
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
