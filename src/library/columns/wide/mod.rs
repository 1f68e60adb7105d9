//! From one row for each rating to one row for each person.

mod headings;

use std::slice::from_ref;

use self::headings::{Headings, known_levels, levels_of};
use super::source::{CheckedTable, Shape, key_at, named, names_in, trusted};
use crate::data::{Keys, MISSING_CODE};
use crate::library::prelude::*;
use crate::value::lists::generated;

builtins! {
    /// Turns a table with a row for each rating into one with a column for each rater, item or occasion.
    ///
    /// The result has a row for each `id`, and a rating that was never given is missing. Text in `names` gives
    /// columns in the order in which it first appears; numbers give `wave_1`, `wave_2` and so on. The table's
    /// other columns are dropped, unless `id` lists them. The `id` column is no rater, so give a statistic only
    /// the others, as `rater1..rater3`. Several `names`, such as `[noise, angle]`, give a column for every combination
    /// (`absent_0`, `absent_4` and so on), with the last varying fastest, as `within=` of `anova` expects. A value
    /// whose rows were all removed by `where`, `keep` or `drop` still has a column, which is empty. If `names` is
    /// computed, or the table is the result of a function such as `sort` or `join`, the new columns may be known only
    /// when the script runs: name the result, and list them as `[w.rater1, w.rater2]`.
    #[search("pivot_wider", "pivot", "reshape", "casestovars", "spread", "dcast", "unstack", "long to wide")]
    #[related(long, join, distinct)]
    #[example(
        "use [essay = [1, 1, 2, 2], rater = [\"rater1\", \"rater2\", \"rater1\", \"rater2\"], mark = [3, 4, 5, 5]]",
        "wide(data, id=essay, names=rater, values=mark)",
    )]
    #[unweighted]
    wide {
        fn(
            table: CheckedTable,
            /// The column, or the columns, that say who or what was rated.
            id: Named<Names>,
            /// The column, or the columns, whose values name the new columns.
            names: Named<Names>,
            /// The column whose values fill them.
            values: Named<Names>,
        ) -> Noted<Table> as widened_type {
            widened(&table, &id.0, &names.0, &values.0[0])?
        }
    }
}

fn one_name(call: &CallTypes, parameter: &str) -> Result<Arc<str>, Fault> {
    match names_in(call, parameter)?.as_slice() {
        [name] => Ok(name.clone()),
        several => Err(Fault::new(
            Code::WrongArguments,
            format!("`{parameter}` takes one column, but is given {}.", several.len()),
        )
        .help("To spread several columns, make a wide table of each and `join` them.")),
    }
}

fn widened_type(call: &CallTypes) -> Result<Type, Fault> {
    let (table, id) = (Shape::of(call, "table"), names_in(call, "id")?);
    let (names, values) = (names_in(call, "names")?, one_name(call, "values")?);
    let mut places = vec![];
    for name in id.iter().chain(&names).chain([&values]) {
        match table.find(name)? {
            Some(place) if places.contains(&Some(place)) => {
                let message = format!(
                    "`id`, `names` and `values` must be different columns, but `{name}` is given twice."
                );
                return Err(Fault::new(Code::WrongArguments, message));
            }
            place => places.push(place),
        }
    }
    let Some(ids) = places[..id.len()].iter().copied().collect::<Option<Vec<usize>>>() else {
        let message =
            format!("`id` must be among the columns of `{}` that are known before the run.", table.label);
        return Err(Fault::new(Code::UnknownField, message));
    };
    let mut columns: Vec<_> = ids
        .iter()
        .map(|&place| &table.ty.columns[place])
        .map(|(name, content)| (name.clone(), content.rearranged()))
        .collect();
    let (content, known) = (table.content(&values)?, known_levels(&table, &names));
    if let Some(known) = &known {
        let keys = table.known(&id).zip(table.known(&names)).filter(|_| call.is_certain);
        let involved = [&names[..], &id].concat();
        let headings = table.recall(&involved, ("headings", names.len(), keys.is_some()), || {
            let headings = Headings::of(known, &names, columns.iter().map(|(name, _)| &**name))?;
            if let Some((ids, cells)) = &keys {
                Places::of((&id, ids), (&names, cells), &headings, &Rows::all(cells[0].len()))?;
            }
            Ok::<_, Fault>(headings.names)
        })?;
        columns.extend(headings.into_iter().map(|name| (name, content.rearranged())));
    } else {
        // The further columns of an open table are numbers, and carry no doubt of the loader's.
        trusted(&content)?;
        if !content.is_numeric() {
            let message = format!(
                "`{values}` holds text, but the columns that `wide` makes from a computed table hold numbers."
            );
            return Err(Fault::new(Code::WrongType, message)
                .help("Turn its values into numbers first, with `recode`."));
        }
    }
    Ok(Type::Table(
        Arc::new(TableType::new(columns).open(known.is_none())),
        call.drawn_rows(None, true, false),
    ))
}

/// Where each row of the long table goes.
struct Places {
    /// For each new row, the first row with its `id`.
    firsts: Vec<u32>,
    /// For each cell, column by column, the row that fills it.
    filled_by: Vec<u32>,
    left_out: usize,
}

impl Places {
    fn of(
        (id, id_cells): (&[Arc<str>], &[Cells]),
        (names, name_cells): (&[Arc<str>], &[Cells]),
        headings: &Headings,
        rows: &Rows,
    ) -> Result<Self, Fault> {
        let (people, width) = (Keys::of(id_cells), headings.names.len());
        let height = people.firsts.len();
        let raters = Keys::across(&headings.values, name_cells).codes;

        let mut filled_by = vec![u32::MAX; generated(height as f64 * width as f64)?];
        let (mut left_out, mut repeats) = (0, vec![]);
        for (place, (&person, &rater)) in people.codes.iter().zip(&raters[width..]).enumerate() {
            if person == MISSING_CODE || rater == MISSING_CODE {
                left_out += 1;
                continue;
            }
            match &mut filled_by[rater as usize * height + person as usize] {
                empty @ &mut u32::MAX => *empty = place as u32,
                earlier => repeats.push([*earlier as usize, place]),
            }
        }
        if let Some(&[first, second]) = repeats.first() {
            let mut message = format!(
                "Rows {} and {} both have {} {} and {} {}, but a cell has room for only one value.",
                rows.number(first),
                rows.number(second),
                named(id),
                key_at(id_cells, first),
                named(names),
                key_at(name_cells, first)
            );
            if repeats.len() > 1 {
                message += &format!(" In all, {} repeat an earlier one.", counted(repeats.len(), "row"));
            }
            let both: Vec<String> = id.iter().chain(names).map(|name| quoted(name)).collect();
            return Err(Fault::new(Code::RowsDiffer, message).help(format!(
            "If another column tells them apart, add it to `id`. If they are duplicates, `distinct` with `on=[{}]` keeps one of each.",
            both.join(", ")
        )));
        }
        Ok(Self { firsts: people.firsts, filled_by, left_out })
    }
}

fn widened(
    source: &CheckedTable,
    id: &[Arc<str>],
    names: &[Arc<str>],
    values: &Arc<str>,
) -> Result<(Table, Vec<Prose>), Fault> {
    let (table, rows) = (&source.table, source.table.rows());
    let ids: Vec<NamedColumn> = source.places(id)?.into_iter().map(|place| table.column(place)).collect();
    let (id_cells, name_cells) = (source.cells(id)?, source.cells(names)?);
    let known = known_levels(&source.shape, names);
    let levels = known.clone().unwrap_or_else(|| name_cells.iter().map(levels_of).collect());
    let headings = Headings::of(&levels, names, ids.iter().map(|id| &*id.name))?;
    let Places { firsts, filled_by, left_out } =
        Places::of((id, &id_cells), (names, &name_cells), &headings, rows)?;
    let height = firsts.len();
    let is_empty = |at: usize| filled_by[at * height..][..height].iter().all(|&row| row == u32::MAX);
    let empty = Vec::from_iter((0..headings.names.len()).filter(|&at| is_empty(at)));
    let on_empty = (!empty.is_empty() && (names.len() > 1 || source.shape.rows.filtered)).then(|| {
        let which = some_of(empty.iter().map(|&at| code(&headings.names[at])), 6);
        let those = agree(empty.len(), "that column is", "those columns are");
        text!("There are no rows for {which}, so {those} empty.⟦ `without` leaves columns out.¦⟧")
    });
    let NamedColumn { column, notation, .. } = table.column(source.places(from_ref(values))?[0]);
    let is_kept_as_it_is = known.is_some() || column.kind() == Kind::Number;
    let cells = if is_kept_as_it_is { column.cells() } else { Cells::Numbers(column.cells().numbers()) };
    let id_column = |(id, cells): (NamedColumn, &Cells)| NamedColumn {
        column: Column::new(cells.gather(&firsts)).labelled(id.column.labels()),
        ..id
    };
    let new_column = |(at, name): (usize, Arc<str>)| {
        NamedColumn::new(name, cells.gather(&filled_by[at * height..][..height])).notation(notation)
    };
    let columns = ids
        .into_iter()
        .zip(&id_cells)
        .map(id_column)
        .chain(headings.names.into_iter().enumerate().map(new_column));
    let note = (left_out > 0).then(|| {
        let keys = listed(id.iter().chain(names).map(code), "or");
        text!("⟦`wide`¦We⟧ left out {} in which {keys} is missing.", counted(left_out, "row"))
    });
    Ok((Table::new(columns.collect()), note.into_iter().chain(on_empty).collect()))
}
