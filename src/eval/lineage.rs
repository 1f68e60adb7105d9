//! The rows that each table has left, and the way from earlier rows to those that have taken their place.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Evaluated, Evaluator};
use crate::check::typed::{Expr, Frozen};
use crate::data::{Draw, Exclusions, Rows};
use crate::value::operators::Live;
use crate::value::{Identity, Move, Moves, Value};

#[derive(Clone, Default)]
pub(super) struct Lineage {
    pub standings: HashMap<Identity, Standing>,
    pub moves: Moves<Passage>,
    /// Where the rows of each table that may yet be used were drawn from.
    pub draws: HashMap<Identity, Arc<[Draw]>>,
}

/// How a table's rows stand.
#[derive(Clone, Default)]
pub(super) struct Standing {
    /// Those that are left, if a statement has changed them.
    pub left: Option<Rows>,
    pub exclusions: Exclusions,
    /// The slot of the latest statement that dropped some.
    pub loss: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Passage {
    /// For each new row, the position of the earlier one, or `u32::MAX`.
    pub positions: Arc<Vec<u32>>,
    /// The slot of the latest statement on the way that dropped rows.
    pub loss: Option<usize>,
    is_one_to_one: Arc<OnceLock<bool>>,
}

impl Passage {
    pub fn new(positions: Vec<u32>, loss: Option<usize>) -> Self {
        Self { positions: Arc::new(positions), loss, is_one_to_one: Arc::default() }
    }

    /// Whether each new row comes from an earlier row of its own.
    pub fn is_one_to_one(&self) -> bool {
        *self.is_one_to_one.get_or_init(|| {
            let mut sorted = Vec::clone(&self.positions);
            sorted.sort_unstable();
            sorted.last() != Some(&u32::MAX) && sorted.windows(2).all(|two| two[0] != two[1])
        })
    }
}

impl Move for Passage {
    fn then(&self, next: &Self) -> Self {
        Self::new(through(&self.positions, &next.positions), self.loss.max(next.loss))
    }
}

/// The entries of `positions` at `places`. A place beyond the end gives `u32::MAX`.
pub(super) fn through(positions: &[u32], places: &[u32]) -> Vec<u32> {
    places.iter().map(|&place| positions.get(place as usize).copied().unwrap_or(u32::MAX)).collect()
}

impl Lineage {
    pub fn standing(&self, rows: Identity) -> Standing {
        self.standings.get(&rows).cloned().unwrap_or_default()
    }

    /// A value that was computed on the rows `from`, on those that stand for them now.
    fn follow(&self, value: Value, from: Identity) -> Value {
        let (end, passage) = self.moves.end(from);
        let value = passage.map_or(value.clone(), |passage| value.carried_to(&passage.positions));
        match (value.rows(), self.standings.get(&end).and_then(|standing| standing.left.as_ref())) {
            (Some(rows), Some(left)) if rows.total() == left.total() => value.seen_on(&rows.within(left)),
            _ => value,
        }
    }

    /// What to say of a value that was computed earlier, if some of its rows have gone since.
    pub fn note_on(&self, Frozen { name, slot, rows, .. }: &Frozen) -> Option<String> {
        let has_lost = |&rows: &Identity| {
            let (end, passage) = self.moves.end(rows);
            passage.and_then(|passage| passage.loss).max(self.standing(end).loss) > Some(*slot)
        };
        rows.iter().any(has_lost).then(|| {
            format!("`{name}` was computed before rows were dropped, and hasn't changed with them. For the rows that are left, compute it again.")
        })
    }
}

impl<'a> Evaluator<'a> {
    /// A named value follows once for the whole statement, however many groups or rounds read it.
    pub(super) fn follow(
        &mut self,
        source: &'a Expr,
        from: Identity,
        memo: Option<usize>,
        live: Live,
    ) -> Evaluated {
        let memo = memo.map(|memo| &self.memos[memo]);
        if let Some(value) = memo.and_then(|memo| memo.get()) {
            return Ok(value.clone());
        }
        // Which thread comes first is chance, so what it does here must not count as its work.
        let (cost, budget) = (self.cost, self.budget);
        let value = self.state.lineage.follow(self.operand(source, live)?, from);
        Ok(match memo {
            Some(memo) => {
                (self.cost, self.budget) = (cost, budget);
                memo.get_or_init(|| value).clone()
            }
            None => value,
        })
    }
}
