//! Dividing the rows into two parts at random.

use crate::arithmetic::{product, rounding};
use crate::library::prelude::*;
use crate::stats::random::{Random, Streams};

builtins! {
    /// True for a random share of the current table's rows, and false for the rest.
    ///
    /// Use it to explore in one part of a sample and to confirm in the other. The share is exact, to the nearest
    /// row. A row's part depends only on `seed` and on the rows that the table has left: `set seed`, other random
    /// numbers, sorting, `where` and `by` don't change it.
    #[search("train_test_split", "holdout", "random split", "split sample", "cross validation", "initial_split")]
    #[related(sample)]
    #[example(
        "use [score = [12, 15, 11, 18, 14, 16]]",
        "let first = split(0.5, seed=7)",
        "score where first",
        "score where not first",
    )]
    #[unweighted]
    split {
        fn(
            /// The share of the rows for which it is true.
            share: Proportion,
            /// Another seed gives another split.
            seed: Named<Count> = 1,
            table: CurrentRows,
        ) -> PerRow<Bool> {
            table.split(share, seed)
        }
    }
}

/// A row's lot goes with the number that it had at first. Its position settles a tie.
fn lot(streams: Streams, rows: &Rows, place: usize) -> (u64, usize) {
    (streams.stream(rows.number(place)).uniform().to_bits(), rows.position(place))
}

impl CurrentRows {
    /// The rows with the lowest lots are chosen.
    fn split(&self, share: f64, seed: usize) -> Column {
        let streams = Random::seeded(&[b"split", &(seed as u64).to_le_bytes()]).streams();
        let highest = self.memory.recall((share, seed), || {
            let all = self.rows.unfiltered();
            let last =
                (rounding::round_value(product(share, all.count() as f64), 0) as usize).checked_sub(1)?;
            let mut lots = Vec::from_iter((0..all.count()).map(|place| lot(streams, &all, place)));
            Some(*lots.select_nth_unstable(last).1)
        });
        let is_chosen = |place| Some(Some(lot(streams, &self.rows, place)) <= highest);
        Column::on(self.rows.clone(), Vec::from_iter((0..self.rows.count()).map(is_chosen)))
    }
}
