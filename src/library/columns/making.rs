//! Columns made from other columns.

use std::iter::repeat_n;

use crate::library::prelude::*;
use crate::stats::order::ranks;
use crate::value::lists::generated;

numbers! {
    Times(usize, Plain) = Domain::from(0.0).whole().limited(crate::diagnostic::limits::GENERATED_VALUES).called("a count");
}

builtins! {
    /// Each value's rank, from 1 for the lowest.
    ///
    /// Tied values share the mean of their ranks, and a missing value has none.
    #[search("rank.avg", "rankdata", "ranks", "ranking")]
    #[related(quantile, median)]
    #[example("rank([12, 15, 12, 18])")]
    #[example("rank([12, 15, 12, 18], descending=true)")]
    rank {
        fn(
            x: Normed<Scores>,
            /// Whether the highest value gets rank 1.
            descending: Bool = false,
        ) -> PerRow {
            let (mut ranks, beyond) = (ranks(&x), x.len() as f64 + 1.0);
            if descending {
                ranks.iter_mut().for_each(|rank| *rank = beyond - *rank);
            }
            x.cases.spread(ranks)
        }
    }

    /// Whether a value is missing.
    ///
    /// A comparison with a missing value is itself missing, so this is the way to find or count the gaps.
    #[search("is.na", "isna", "isnull", "is_null", "isblank", "sysmis", "is_nan", "missing", "na")]
    #[related(n, describe)]
    #[example("sum(is_missing([12, missing, 11]))")]
    #[unweighted]
    is_missing {
        /// For each row of a column.
        fn(x: Column) -> PerRow<Bool> {
            Column::on(x.rows().clone(), Vec::from_iter(x.cells().present().into_iter().map(|there| Some(!there))))
        }

        /// For one value.
        fn(x: Cell) -> Bool { x == Cell::Missing }
    }

    /// Repeats values, which also turns a frequency table back into scores.
    ///
    /// With a count for each value, it repeats each value that often. With one count, it repeats the whole list.
    #[search("repeat values", "replicate", "expand", "weight cases", "uncount", "tile")]
    #[related(freq)]
    #[example("mean(rep([1, 2, 3, 4], times=[5, 12, 9, 4]))")]
    #[example("rep([\"a\", \"b\"], times=3)")]
    #[example("rep([\"a\", \"b\"], each=3)")]
    #[unweighted]
    rep {
        fn(
            values: Separate<Values>,
            /// A count for each value, or one count for the whole list.
            times: Separate<List<Times>>,
        ) -> Column as repeated_type {
            repeated(&values, &times)?
        }

        fn(
            values: Separate<Values>,
            /// How often each value is repeated before the next begins.
            each: Named<Times>,
        ) -> Column as repeated_type {
            each_repeated(&values, &vec![each as f64; values.len()])?
        }
    }

    /// The columns of the current table whose names fit a pattern.
    ///
    /// A `*` stands for any run of characters, so `columns("anx*")` is the table of all columns whose names begin
    /// with `anx`. For columns that stand side by side, `q1..q10` is shorter.
    #[search("select", "starts_with", "ends_with", "matches", "wildcard", "cols")]
    #[related(describe, without)]
    #[example(
        "use [anx1 = [2, 4, 3], anx2 = [3, 5, 3], age = [19, 22, 20]]",
        "describe(columns(\"anx*\"))",
    )]
    #[unweighted]
    columns {
        fn(pattern: Matching) -> Table as matched_type { pattern }
    }
}

fn matched_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(call.ty("pattern").clone())
}

fn repeated_type(call: &CallTypes) -> Result<Type, Fault> {
    let ty = call.ty("values").plain();
    let content =
        ty.content().map_or_else(|| Content::of(ty.kind().unwrap_or(Kind::Number)), Content::rearranged);
    Ok(Type::Column(content, RowsType::loose(None)))
}

fn repeated(values: &Labelled<Column>, times: &[f64]) -> Result<Column, Fault> {
    match times {
        [times] => {
            let length = generated(times.round() * values.len() as f64)?;
            Ok(Column::new(
                values.cells().gather(&Vec::from_iter((0..values.len() as u32).cycle().take(length))),
            ))
        }
        _ if times.len() == values.len() => each_repeated(values, times),
        _ => {
            let (has, counts) = (counted(values.len(), "value"), counted(times.len(), "count"));
            Err(Fault::new(
                Code::RowsDiffer,
                format!("`{}` has {has}, but `times` has {counts}.", values.label),
            )
            .help("Give a count for each value, or one count for the whole list."))
        }
    }
}

fn each_repeated(values: &Column, times: &[f64]) -> Result<Column, Fault> {
    let mut places = Vec::with_capacity(generated(times.iter().map(|times| times.round()).sum())?);
    for (place, times) in (0..).zip(times) {
        places.extend(repeat_n(place, times.round() as usize));
    }
    Ok(Column::new(values.cells().gather(&places)))
}
