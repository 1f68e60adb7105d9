//! Drawing rows at random from data.

use foldhash::HashMap;

use crate::data::{Draw, ordering};
use crate::library::prelude::*;
use crate::stats::random::Random;
use crate::value::lists::generated;

builtins! {
    /// Values or rows drawn at random, each with the same chance.
    ///
    /// With `repeat`, it shows how a statistic varies from one sample of a population to the next. A missing value
    /// can be drawn like any other. The result has rows of its own, so to keep a person's scores together, draw
    /// from a table. To shuffle a column against the others, draw its row numbers: `x[sample(1..n, n)]`.
    /// `use sample(...)` drops the other rows for good.
    #[search("sample_n", "slice_sample", "random sample", "draw", "shuffle", "choice", "permute")]
    #[related(repeat, bootstrap, normal)]
    #[example("sample(1..49, 6)")]
    #[example("sd(repeat(1000, mean(sample(1..6, 25, replace=true))))")]
    #[example("sample([id = 1..5, score = [12, 15, 11, 18, 14]], 2)")]
    #[unweighted]
    sample {
        /// From a column.
        fn(
            x: Column,
            /// How many to draw.
            n: Length,
            /// Whether each is put back, so that it can be drawn again.
            replace: Bool = false,
            random: Random,
        ) -> Column as sample_type {
            let named = NamedColumn { name: x.label.typed.clone(), column: x.value, notation: Notation::Plain };
            let table = Table::on(named.column.rows().clone(), vec![named]);
            ordering::drawn(&table, &sample(&table, &x.label, n, replace, random)?).column(0).column
        }

        /// Whole rows of a table.
        fn(
            table: Table,
            /// How many to draw.
            n: Length,
            /// Whether each is put back, so that it can be drawn again.
            replace: Bool = false,
            random: Random,
        ) -> Table as sample_type {
            let places = sample(&table, &table.label, n, replace, random)?;
            let (drawn, rows) = (ordering::drawn(&table, &places), table.rows());
            drawn.drawn([Draw { total: rows.total(), positions: rows.positions_at(places) }])
        }
    }
}

fn sample_type(call: &CallTypes) -> Result<Type, Fault> {
    let single = |name| call.cell(name).map(Cell::number);
    let (source, n) = (&call.arguments[0], single("n").map(|n| n.round() as usize));
    if let (Some(rows), Some(n), Some(replace)) =
        (source.ty.rows().and_then(RowsType::count).filter(|_| call.is_certain), n, single("replace"))
    {
        enough(&source.label, rows, None, n, replace != 0.0)?;
    }
    let rows = call.drawn_rows(n, true, source.ty.plain().table().is_some());
    Ok(match source.ty.plain() {
        Type::Table(table, _) => Type::Table(Arc::new(table.rearranged()), rows),
        Type::Column(content, _) => Type::Column(content.rearranged(), rows),
        _ => Type::Unknown,
    })
}

fn enough(label: &str, rows: usize, condition: Option<Label>, n: usize, replace: bool) -> Result<(), Fault> {
    if rows > 0 && (replace || n <= rows) {
        return Ok(());
    }
    let chosen = condition.map_or(String::new(), |condition| format!(" where `{condition}`"));
    if rows == 0 {
        return Err(Fault::undefined(format!("`{label}` has no rows{chosen}, so there is nothing to draw.")));
    }
    let message = format!(
        "`{label}` has only {}{chosen}, so {} different ones can't be drawn.",
        counted(rows, "row"),
        count(n)
    );
    Err(Fault::new(Code::OutOfRange, message)
        .help("Draw fewer, or put each back after it is drawn: `replace=true`."))
}

/// The places of the rows that are drawn.
fn sample(
    table: &Table,
    label: &str,
    n: usize,
    replace: bool,
    mut random: Random,
) -> Result<Vec<u32>, Fault> {
    let rows = table.rows().count();
    enough(label, rows, table.rows().condition(), n, replace)?;
    if n > rows {
        generated(n as f64 * table.width() as f64)?;
    }
    Ok(match replace {
        true => (0..n).map(|_| random.below(rows as u32)).collect(),
        false => without_replacement(rows as u32, n as u32, &mut random),
    })
}

/// The first `n` steps of Fisher and Yates's shuffle. For a few of many, only the places that moved are held.
fn without_replacement(rows: u32, n: u32, random: &mut Random) -> Vec<u32> {
    let swaps = (0..n).map(|step| (step, step + random.below(rows - step)));
    if n < rows / 16 {
        let mut moved = HashMap::<u32, u32>::with_capacity_and_hasher(n as usize, Default::default());
        let draw = |(step, other)| {
            let displaced = moved.get(&step).copied().unwrap_or(step);
            moved.insert(other, displaced).unwrap_or(other)
        };
        return swaps.map(draw).collect();
    }
    let mut places: Vec<u32> = (0..rows).collect();
    swaps.for_each(|(step, other)| places.swap(step as usize, other as usize));
    places.truncate(n as usize);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_draws_are_the_start_of_the_whole_shuffle() {
        for seed in 0..50 {
            let draw = |n| without_replacement(1000, n, &mut Random::seeded(&[&[seed]]));
            assert_eq!(draw(60), draw(1000)[..60]);
        }
    }
}
