//! Matching the rows of two tables on a key.

mod hidden;
mod layout;
mod matching;

use super::source::{CheckedTable, Shape, kind_in_words, names_in, trusted};
use crate::data::{Draw, Keys};
use crate::library::items::for_items;
use crate::library::prelude::*;
use layout::{Layout, Placed};
use matching::{Side, offer_many};

choice! { enum Keep { Both = "both", Left = "left" } }

builtins! {
    /// Puts two tables side by side, with each person's rows matched on a key such as an ID.
    ///
    /// Use it for a pretest and a posttest in separate files. It says which rows found no match. A key may stand
    /// only once in each table, unless `many=true` lets several rows of the first share one of the second, as pupils
    /// share a school. Text must agree exactly, and a missing key matches nothing. A column that both
    /// tables have gets its table's name in front, as `pre_score` and `post_score`; for a table without a name,
    /// that is `left` or `right`. To bring a computed column along, add it first: `[data, gain = post - pre]`.
    #[search("merge", "inner_join", "left_join", "match files", "vlookup", "combine tables", "link")]
    #[related(stack, distinct, wide, lookup)]
    #[example(
        "let pre = [id = [1, 2, 3, 4], score = [12, 15, 11, 18]]",
        "let post = [id = [3, 1, 2], score = [14, 13, 19]]",
        "join(pre, post, on=id)",
        "join(pre, post, on=id, keep=\"left\")",
    )]
    #[example(
        "let pupils = [school = [\"North\", \"South\", \"North\"], score = [12, 15, 11]]",
        "join(pupils, [school = [\"North\", \"South\"], size = [420, 180]], on=school, many=true)",
    )]
    #[advice(offer_many)]
    #[unweighted]
    join {
        fn(
            /// The table whose order the result keeps.
            a: Separate<CheckedTable>,
            b: Separate<CheckedTable>,
            /// The key: one name, or its name in `a` and its name in `b`, as in `["id", "pid"]`.
            on: Names,
            /// Further columns of both tables that must agree too, such as the occasion.
            also: Option<Names>,
            /// Whether to keep only the rows that are in both tables, or every row of `a`.
            keep: Keep = "both",
            /// Whether several rows of `a` may have the same key.
            many: Bool = false,
        ) -> Noted<Table> as joined_type {
            joined([&a, &b], &key_names(&on.0, &also.map_or(vec![], |also| also.0))?, keep, many)?
        }
    }
}

/// The names of the key's columns in each table.
type KeyNames = [Vec<Arc<str>>; 2];

fn key_names(on: &[Arc<str>], also: &[Arc<str>]) -> Result<KeyNames, Fault> {
    match on {
        [a] | [a, _] => Ok([a, &on[on.len() - 1]].map(|name| [std::slice::from_ref(name), also].concat())),
        _ => Err(Fault::new(Code::WrongArguments, "`on` takes the name of the key, or its name in each of the two tables.")
            .help("For a key of several columns, give the others as `also`: `on=\"id\", also=[\"school\", \"year\"]`.")),
    }
}

fn joined_type(call: &CallTypes) -> Result<Type, Fault> {
    let shapes = [&Shape::of(call, "a"), &Shape::of(call, "b")];
    let names = key_names(&names_in(call, "on")?, &names_in(call, "also")?)?;
    one_meaning(shapes, [&names[0][0], &names[1][0]])?;
    names[0].iter().zip(&names[1]).try_for_each(|(a, b)| same_kind(shapes, [a, b]))?;
    if call.is_certain {
        let many = call.cell("many") != Some(&Cell::Bool(false));
        // If the second table has repeats, `many=true` wouldn't help, so it is looked at first.
        for (side, names) in names.iter().enumerate().skip(many.into()).rev() {
            if let Some(cells) = shapes[side].known(names) {
                shapes[side].recall(names, ("no repeats", in_words(shapes, side), side), || {
                    let (keys, rows) = (Keys::of(&cells), Rows::all(cells[0].len()));
                    Side { label: in_words(shapes, side), names, cells, rows, start: 0 }
                        .has_no_repeats(&keys, side)
                })?;
            }
        }
    }
    let places = |side: usize| names[side].iter().filter_map(|name| shapes[side].find(name).ok()?).collect();
    let layout = Layout::new(shapes, [places(0), places(1)]);
    let columns = layout
        .columns
        .iter()
        .map(|it| (it.name.clone(), shapes[it.side].ty.columns[it.place].1.rearranged()));
    let table = TableType::new(columns)
        .open(shapes.iter().any(|shape| shape.ty.open))
        .with_unread(shapes[0].ty.unread.clone());
    let keeps_left = call.cell("keep").and_then(Cell::text).map(|keep| keep == "left");
    let filtered = hidden::filtered_side(shapes, keeps_left != Some(false));
    let drops_rows = |side| {
        side == 1 || keeps_left != Some(true) || (shapes[0].rows.filter.is_some() && filtered != Some(0))
    };
    let parents = (0..2).filter_map(|side| call.parent(side, drops_rows(side))).collect();
    let filter = filtered.and_then(|side| shapes[side].rows.filter.clone());
    Ok(Type::Table(
        Arc::new(table),
        RowsType { filter, ..RowsType::own(&call.label, None) }.drawn_from(parents, true),
    ))
}

/// In other languages, two names are a key of two columns. If they could be, matching one with the other is no safe guess.
fn one_meaning(shapes: [&Shape; 2], [a, b]: [&Arc<str>; 2]) -> Result<(), Fault> {
    let has_both =
        |shape: &&Shape| matches!((shape.find(a), shape.find(b)), (Ok(Some(a)), Ok(Some(b))) if a != b);
    if !shapes.iter().all(has_both) {
        return Ok(());
    }
    let message = format!(
        "Two names in `on` match `{a}` in the first table with `{b}` in the second, but both tables have both columns."
    );
    Err(Fault::new(Code::AmbiguousName, message).help(format!(
        "To match on both, write `on={}, also={}`. To match one with the other, leave `{a}` out of the second table.",
        quoted(a),
        quoted(b)
    )))
}

fn same_kind(shapes: [&Shape; 2], names: [&Arc<str>; 2]) -> Result<(), Fault> {
    let content = |side: usize| {
        shapes[side].content(names[side]).map_err(|fault| match &fault.help {
            Some(help) if side == 1 && names[0] == names[1] && fault.code == Code::UnknownField => {
                let help = format!(
                    "{help} If the key has another name there, give both: `on=[{}, \"...\"]`.",
                    quoted(names[0])
                );
                fault.help(help)
            }
            _ => fault,
        })
    };
    let contents = [content(0)?, content(1)?];
    if contents[0].kind == contents[1].kind {
        return Ok(());
    }
    let [a, b] =
        [0, 1].map(|side| format!("{} in `{}`", kind_in_words(contents[side].kind), shapes[side].label));
    let other = if names[0] == names[1] { String::new() } else { format!("`{}` holds ", names[1]) };
    let message = format!("The keys can't match, since `{}` holds {a} but {other}{b}.", names[0]);
    let cause = contents.iter().find_map(|content| trusted(content).err());
    Err(Fault::new(Code::WrongType, message).help(match cause {
        Some(doubt) => format!("{} {}", doubt.message, doubt.help.unwrap_or_default()),
        None => "Write the keys the same way in both tables, or translate one with `recode`.".into(),
    }))
}

fn in_words(shapes: [&Shape; 2], side: usize) -> String {
    layout::own_name(shapes, side).map_or(["the first table", "the second table"][side].into(), code)
}

fn joined(
    sources: [&CheckedTable; 2],
    names: &KeyNames,
    keep: Keep,
    many: bool,
) -> Result<(Table, Vec<Prose>), Fault> {
    let shapes = sources.map(|source| &source.shape);
    let mut layout = Layout::new(shapes, [sources[0].places(&names[0])?, sources[1].places(&names[1])?]);
    layout.add_further(sources);
    let side = |side: usize, start: usize| {
        let (source, names) = (sources[side], &names[side][..]);
        let label = in_words(shapes, side);
        Ok::<_, Fault>(Side {
            label,
            names,
            cells: source.cells(names)?,
            rows: source.table.rows().clone(),
            start,
        })
    };
    let (places, mut notes) =
        matching::matched([side(0, 0)?, side(1, sources[0].table.rows().count())?], keep, many)?;
    notes.extend(layout.renaming());
    let rows = sources.map(|source| source.table.rows());
    let [a, b] = places;
    let mut positions = [rows[0].positions_at(a), rows[1].positions_at(b)];
    let filtered = hidden::filtered_side(shapes, keep == Keep::Left);
    let carried = filtered.and_then(|side| Some((side, rows[side].hidden()?)));
    if let Some((side, hidden)) = &carried {
        positions = hidden::with_hidden(positions, sources, names, (*side, hidden), keep)?;
    }
    let tables = [0, 1].map(|side| sources[side].table.seen_on(Rows::all(rows[side].total())));
    let is_unchanged = [0, 1].map(|side| positions[side].iter().copied().eq(0..rows[side].total() as u32));
    let present = match carried {
        Some((side, _)) => rows[side].carried_to(&positions[side]),
        None => Rows::all(positions[0].len()),
    };
    let columns = for_items(layout.columns.len(), positions[0].len(), |at| {
        let Placed { side, place, ref name } = layout.columns[at];
        let NamedColumn { column, notation, .. } = tables[side].column(place);
        let column = if is_unchanged[side] { column } else { column.gather(&positions[side]) };
        NamedColumn { name: name.clone(), column, notation }
    });
    let draws =
        positions.into_iter().zip(rows).map(|(positions, rows)| Draw { total: rows.total(), positions });
    Ok((Table::on(present, columns).drawn(draws.collect::<Vec<_>>()), notes))
}
