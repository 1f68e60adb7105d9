//! Ordering rows, and keeping some of them.

use super::source::{CheckedTable, Shape, key_at, named, names_in, trusted};
use crate::data::ordering::sorted;
use crate::data::{Draw, Keys, MISSING_CODE};
use crate::library::prelude::*;

choice! { enum Keep { First = "first", Last = "last" } }

builtins! {
    /// The first rows of a table, or the first values of a column.
    ///
    /// They stay the rows that they were, as after `where`, so they still line up with the rest of their table.
    /// After `sort`, they are the lowest or highest scorers. `use head(...)` drops the other rows for good.
    #[search("slice_head", "first rows", "take", "limit", "preview", "top rows", "first")]
    #[related(sort, sample)]
    #[example("head([12, 15, 11, 18, 14], 3)")]
    #[example(
        "use [class = [\"a\", \"a\", \"b\", \"b\"], score = [12, 15, 18, 11]]",
        "head(sort(data, on=score, descending=true), 1) by class",
    )]
    #[unweighted]
    head {
        fn(
            table: Table,
            /// How many to keep, if there are that many.
            n: Count = 6,
        ) -> Table as only_some_rows {
            table.seen_on(table.rows().first(n))
        }

        fn(
            x: Column,
            /// How many to keep, if there are that many.
            n: Count = 6,
        ) -> Column as only_some_rows {
            x.seen_on(x.rows().first(n))
        }
    }

    /// Puts the rows of a table, or the values of a column, in order.
    ///
    /// Text goes in alphabetical order. Ties keep the order that they had, and missing values come last in either
    /// direction. To sort one column up and another down, sort twice, on the less important column first. The
    /// result has rows of its own, so to keep a person's scores together, sort the whole table.
    #[search("arrange", "order", "sort cases", "sort_values", "sortby", "order by", "sorted")]
    #[search("gsort", "ordered")]
    #[related(head, rank)]
    #[example("sort([12, 15, missing, 11])")]
    #[example("sort([name = [\"Ana\", \"Ben\", \"Chi\"], score = [12, 15, 11]], on=score, descending=true)")]
    #[unweighted]
    sort {
        fn(
            table: CheckedTable,
            /// The column to sort on. In a list of columns, each later one settles the ties of those before it.
            on: Names,
            /// Whether the highest comes first.
            descending: Bool = false,
        ) -> Table as sorted_table {
            in_order(table, &on.0, descending)?
        }

        fn(
            x: Column,
            /// Whether the highest comes first.
            descending: Bool = false,
        ) -> Column as sorted_column {
            let cells = [x.cells()];
            Column::new(cells[0].gather(&sorted(&cells, descending))).labelled(x.labels())
        }
    }

    /// Drops the rows that repeat another, and says how many went.
    ///
    /// Use it when some people filled in a form twice. Rows in which an `on` column is missing are all kept, since
    /// they needn't be the same person. The rows that remain still line up with the rest of their table.
    /// `use distinct(...)` drops the repeats for good.
    #[search("unique", "drop_duplicates", "duplicated", "remove duplicates", "dedupe")]
    #[related(join, freq)]
    #[example("distinct([id = [1, 2, 1], score = [12, 15, 14]], on=id, keep=\"last\")")]
    #[example("distinct([\"b\", \"a\", \"b\"])")]
    #[unweighted]
    distinct {
        fn(
            table: CheckedTable,
            /// The columns that say who a row is. Without it, a row is a repeat if it is the same in every column.
            on: Option<Names>,
            /// Which of the rows that are alike stays.
            keep: Keep = "first",
        ) -> Noted<Table> as distinct_table {
            without_repeats(&table, on.as_ref().map(|on| &on.0[..]), keep)?
        }

        /// Each value once, where it first appears.
        fn(x: Column) -> Column as only_some_rows {
            x.seen_on(x.rows().only(Keys::with_missing(&[x.cells()]).firsts))
        }
    }
}

/// No filter is left to lift, since the rows that it hid are not among those taken.
fn only_some_rows(call: &CallTypes) -> Result<Type, Fault> {
    let taken =
        |rows: &RowsType| call.arguments[0].ty.plain().on_rows(RowsType { filter: None, ..rows.trimmed() });
    Ok(call.rows.as_ref().map_or(Type::Unknown, taken))
}

/// The rows that the filter of `use` hides are sorted too, and stay hidden, so that it can still be lifted.
fn in_order(
    CheckedTable { shape, table }: CheckedTable,
    on: &[Arc<str>],
    descending: bool,
) -> Result<Table, Fault> {
    let (rows, total) = (table.rows(), table.rows().total());
    let is_carried = shape.rows.filter_in_use().is_some() && rows.is_only_filtered();
    let all =
        CheckedTable { shape, table: if is_carried { table.seen_on(rows.lifted()) } else { table.clone() } };
    let order = sorted(&all.cells(on)?, descending);
    let ordered = all.table.gather(&order);
    let positions = all.table.rows().positions_at(order);
    let ordered = if is_carried { ordered.seen_on(rows.carried_to(&positions)) } else { ordered };
    Ok(ordered.drawn([Draw { total, positions }]))
}

/// Numbers with a stray word among them are text, and must not go in alphabetical order.
fn sorted_table(call: &CallTypes) -> Result<Type, Fault> {
    let table = Shape::of(call, "table");
    names_in(call, "on")?.iter().try_for_each(|name| trusted(&table.content(name)?))?;
    let rows = RowsType { filter: table.rows.filter_in_use().cloned(), ..call.drawn_rows(None, false, true) };
    Ok(Type::Table(Arc::new(table.ty.rearranged()), rows))
}

fn sorted_column(call: &CallTypes) -> Result<Type, Fault> {
    let Some(content) = call.ty("x").content() else { return Ok(Type::Unknown) };
    trusted(content)?;
    Ok(Type::Column(content.rearranged(), call.drawn_rows(None, false, false)))
}

fn distinct_table(call: &CallTypes) -> Result<Type, Fault> {
    let table = Shape::of(call, "table");
    names_in(call, "on")?.iter().try_for_each(|name| table.find(name).map(drop))?;
    Ok(Type::Table(table.ty, table.rows.trimmed()))
}

fn without_repeats(
    source: &CheckedTable,
    on: Option<&[Arc<str>]>,
    keep: Keep,
) -> Result<(Table, Vec<Prose>), Fault> {
    let (table, rows) = (&source.table, source.table.rows());
    let cells: Vec<Cells> = match on {
        Some(on) => source.cells(on)?,
        None => table.cells().collect(),
    };
    let keys = if on.is_some() { Keys::of(&cells) } else { Keys::with_missing(&cells) };
    let kept = if keep == Keep::First { keys.firsts.clone() } else { keys.lasts() };
    let is_repeat =
        |&(place, &code): &(u32, &u32)| kept.get(code as usize).is_some_and(|&kept| kept != place);
    let dropped: Vec<u32> = (0..).zip(&keys.codes).filter(is_repeat).map(|(place, _)| place).collect();

    let (all, n) = (counted(rows.count(), "row"), dropped.len());
    let other = if keep == Keep::First { "an earlier" } else { "a later" };
    let alike = Prose::from(on.map_or("values".into(), named));
    let row = |place: usize| match on {
        Some(_) => format!("{} (row {})", key_at(&cells, place), rows.number(place)),
        None => format!("row {}", rows.number(place)),
    };
    let mut notes = vec![match n {
        0 => text!("⟦`distinct`¦We⟧ dropped 0 of {all}: none has the same {alike} as another."),
        _ => text!(
            "⟦`distinct`¦We⟧ dropped {} of {all}, for having the same {alike} as {other} row⟦: {}⟧.",
            count(n),
            some_of(dropped.iter().map(|&place| row(place as usize)), 3)
        ),
    }];
    let keyless = keys.codes.iter().filter(|&&code| code == MISSING_CODE).count();
    if let Some(on) = on.filter(|_| keyless > 0) {
        let names = listed(on.iter().map(code), "or");
        notes.push(text!(
            "⟦It¦We⟧ kept {} in which {} is missing.",
            counted(keyless, "row"),
            Prose::from(names)
        ));
    }
    // As a condition, it shows beside each result.
    let condition =
        format!("repeats{} are dropped", on.map_or(String::new(), |on| format!(" of {}", on.join(" with "))));
    Ok((if n == 0 { table.clone() } else { table.seen_on(rows.without(&dropped, condition.into())) }, notes))
}
