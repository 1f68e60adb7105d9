//! What each person's answers look like, for finding those who answered carelessly.

use super::advice::down_a_column;
use crate::data::Keys;
use crate::library::columns::pooling::{Arrangement, common_kind};
use crate::library::columns::source::{CheckedTable, Shape};
use crate::library::prelude::*;
use crate::stats::covariance::Columns;
use crate::stats::rows::{longest_runs, row_maxima, row_minima, row_sds};
use crate::stats::totals::row_scores;

builtins! {
    /// The standard deviation of each person's answers to several items.
    ///
    /// It is exactly 0 for someone who gave the same answer throughout, so `drop row_sd(q1..q25) == 0` removes them.
    /// Use it before any item is reversed. Skipped items don't count, and it is missing for someone with fewer than
    /// two answers.
    #[formula("SD = √(Σ(X − M)² / (answered − 1))")]
    #[search("rowSds", "straightlining", "straight lining", "irv", "careless responding", "within person sd")]
    #[related(longest_run, mahalanobis, n_missing, average, sd)]
    #[example("row_sd([a = [4, 2, 5], b = [4, 3, 1], c = [4, missing, 3]])")]
    #[advice(down_a_column)]
    #[noun("standard deviation across")]
    #[unweighted]
    row_sd {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
        ) -> PerRow {
            across(&items.columns, items.cases.rows(), row_sds)
        }
    }

    /// Each person's lowest answer to several items.
    ///
    /// Skipped items don't count, and it is missing for someone with no answers. For the lowest value of one
    /// column, see `min`.
    #[search("rowMins", "row minimum", "min_horizontal")]
    #[related(row_max, row_sd, min)]
    #[example("row_min([a = [4, 2, 5], b = [4, 3, 1], c = [4, missing, 3]])")]
    #[advice(down_a_column)]
    #[noun("lowest answer")]
    #[unweighted]
    row_min {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
        ) -> PerRow<Unsettled<Number>> {
            across(&items.columns, items.cases.rows(), row_minima)
        }
    }

    /// Each person's highest answer to several items.
    ///
    /// Skipped items don't count, and it is missing for someone with no answers. For the highest value of one
    /// column, see `max`.
    #[search("rowMaxs", "rowmax", "row maximum", "max_horizontal")]
    #[related(row_min, row_sd, max)]
    #[example("row_max([a = [4, 2, 5], b = [4, 3, 1], c = [4, missing, 3]])")]
    #[advice(down_a_column)]
    #[noun("highest answer")]
    #[unweighted]
    row_max {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
        ) -> PerRow<Unsettled<Number>> {
            across(&items.columns, items.cases.rows(), row_maxima)
        }
    }

    /// How many of several items each person left unanswered.
    ///
    /// The items may hold numbers or words. For the gaps in each column, see `describe`.
    #[search("nmiss", "rowmiss", "n_miss_row", "missing per person", "skipped items")]
    #[related(is_missing, as_missing, total, describe)]
    #[example("n_missing([a = [4, missing, 5], b = [\"no\", missing, missing]])")]
    #[advice(down_a_column)]
    #[noun("number of missing answers among")]
    #[unweighted]
    n_missing {
        fn(
            /// The items, such as `q1..q10`.
            items: Table,
        ) -> PerRow {
            let (columns, k) = (Vec::from_iter(items.cells().map(as_answers)), items.width());
            across(&columns, items.rows(), |columns, n| row_scores(columns, n, |_, answered| (k - answered) as f64))
        }
    }

    /// The most items in a row to which each person gave the same answer.
    ///
    /// A long run suggests careless answers, above all if it takes in items that are worded the other way. Give the
    /// items in the order in which they were asked, before any is reversed. They may hold numbers or words. A skipped
    /// item ends a run, and someone with no answers has none.
    #[search("longstring", "long string", "consecutive answers", "run length", "rle")]
    #[related(row_sd, mahalanobis, n_missing)]
    #[example("longest_run([a = [4, 2, 5], b = [4, 3, 1], c = [4, 3, 5]])")]
    #[noun("longest run of one answer")]
    #[unweighted]
    longest_run {
        fn(
            /// The items, such as `q1..q10`.
            items: CheckedTable,
        ) -> PerRow as runs_type {
            let columns = Vec::from_iter(items.table.cells());
            let columns = if shared_kind(&items.whole_shape())? == Kind::Text { numbered(&columns) } else { columns };
            across(&columns, items.table.rows(), longest_runs)
        }
    }
}

fn across(columns: &[Cells], rows: &Rows, score: impl FnOnce(&Columns, usize) -> Vec<f64>) -> Column {
    Column::on(rows.clone(), on_columns(columns, |columns| score(columns, rows.count())))
}

/// A byte for each value, which is missing where the value is.
fn as_answers(cells: Cells) -> Cells {
    let byte = |is_there| if is_there { 0 } else { crate::data::MISSING_BYTE };
    match cells {
        Cells::Bytes(_) => cells,
        _ => Cells::Bytes(Arc::new(cells.present().into_iter().map(byte).collect())),
    }
}

/// Columns of text as numbers, with one number for each text throughout.
fn numbered(columns: &[Cells]) -> Vec<Cells> {
    let keys = Keys::of(&[Arrangement::EndToEnd.pooled(Kind::Text, columns)]);
    let numbers = Cells::from(Vec::from_iter((0..keys.firsts.len()).map(|code| code as f64)));
    let (numbers, height) = (crate::library::columns::translation::compacted(numbers), columns[0].len());
    (0..columns.len()).map(|item| numbers.gather(&keys.codes[item * height..][..height])).collect()
}

fn shared_kind(items: &Shape) -> Result<Kind, Fault> {
    let contents = Vec::from_iter(items.ty.columns.iter().map(|(_, content)| content));
    common_kind(&contents, "`longest_run` compares answers of one kind", |place| {
        code(&items.ty.columns[place].0)
    })
}

fn runs_type(call: &CallTypes) -> Result<Type, Fault> {
    shared_kind(&Shape::of(call, "items")).and_then(|_| PerRow::<Number>::ty(call))
}
