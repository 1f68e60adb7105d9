//! What has become of each table's rows: which have lost some for good, and which others have taken their place.

use std::sync::Arc;

use rpds::HashTrieMapSync;

use super::design::Sampling;
use super::keys::FileKey;
use crate::diagnostic::source::Span;
use crate::value::{Drawing, Identity, Move, Moves, RowsType};

/// Its copies share their entries.
#[derive(Clone, Debug, Default)]
pub(super) struct Lineage {
    histories: HashTrieMapSync<Identity, History>,
    moves: Moves<Option<Change>>,
    /// Loose rows that are part of a table with another identity.
    members: HashTrieMapSync<Identity, Identity>,
    /// Each with the number of slots that there were when it was made.
    drawings: HashTrieMapSync<Identity, (Arc<Drawing>, usize)>,
    latest_loss: Option<Change>,
}

/// A statement that changes rows for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Change {
    /// It is filled once the statement has run. Later statements have greater slots.
    pub slot: usize,
    pub span: Span,
}

/// The latest loss of rows on the way.
impl Move for Option<Change> {
    fn then(&self, next: &Self) -> Self {
        *self.max(next)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    pub was_current: bool,
    /// Whether `join` has looked rows up in them, which took none away.
    pub was_looked_up: bool,
    /// The rows as their latest change has left them.
    pub changed: Option<(RowsType, Change)>,
    pub loss: Option<Change>,
    pub dead_end: Option<DeadEnd>,
    /// The rows that these were computed from, if they are a summary or were reshaped.
    pub made_from: Arc<[Identity]>,
    /// The latest loss of rows since then.
    pub loss_since_made: Option<Change>,
    pub sampling: Option<Sampling>,
    /// If they are a scanner's rows of right answers.
    pub key: Option<Arc<FileKey>>,
}

/// Why nothing can follow some rows any further.
#[derive(Clone, Copy, Debug)]
pub(super) enum DeadEnd {
    /// Each row of the table that this statement made comes from two of them.
    Paired(Span),
    /// A statement that was to change them has an error.
    Failed,
}

impl Lineage {
    pub fn history(&self, rows: Identity) -> History {
        self.histories.get(&rows).cloned().unwrap_or_default()
    }

    pub fn update(&mut self, rows: Identity, change: impl FnOnce(&mut History)) {
        let mut history = self.history(rows);
        change(&mut history);
        self.histories.insert_mut(rows, history);
    }

    /// The identity under which the history of `rows` is kept.
    pub fn table_of(&self, rows: &RowsType) -> Identity {
        let table = |identity| self.members.get(&identity).copied();
        let is_member = rows.owner.is_none() && !self.members.is_empty();
        is_member.then(|| rows.identities().find_map(table)).flatten().unwrap_or(rows.identity)
    }

    /// Makes the loose rows that `table` was put together from share its history.
    pub fn enrol(&mut self, table: &RowsType) {
        if table.owner.is_none() {
            let identity = self.table_of(table);
            for member in table.identities() {
                if !self.members.contains_key(&member) {
                    self.members.insert_mut(member, identity);
                }
            }
        }
    }

    /// The rows that now stand for `rows`.
    pub fn successor(&self, rows: Identity) -> Identity {
        self.moves.end(rows).0
    }

    /// The latest statement that may have taken some of `rows` or of their successors away.
    pub fn latest_loss_of(&self, rows: Identity) -> Option<Change> {
        let (end, on_the_way) = self.moves.end(rows);
        on_the_way.flatten().max(self.history(end).loss)
    }

    /// Records that `change` has left a table with `rows`, and gives them as they are from then on.
    pub fn change(&mut self, rows: &RowsType, change: Change, loses_rows: bool) -> RowsType {
        self.enrol(rows);
        let rows = RowsType {
            filtered: true,
            version: Some(Identity::fresh()),
            filter: None,
            is_trimmed: false,
            lined_up: None,
            ..rows.clone()
        };
        let loss = loses_rows.then_some(change);
        self.latest_loss = self.latest_loss.max(loss);
        self.update(rows.identity, |history| {
            history.changed = Some((rows.clone(), change));
            history.loss = history.loss.max(loss);
            history.loss_since_made = history.loss_since_made.max(loss);
        });
        rows
    }

    pub fn replace(&mut self, old: Identity, new: Identity, loss: Option<Change>) {
        self.latest_loss = self.latest_loss.max(loss);
        self.moves.add(old, new, loss.max(self.history(old).loss));
    }

    pub fn shorten(&mut self, rows: Identity) {
        self.moves.shorten(rows);
    }

    pub fn add_drawing(&mut self, rows: Identity, drawing: Arc<Drawing>, slots: usize) {
        self.drawings.insert_mut(rows, (drawing, slots));
    }

    /// How `rows` were drawn from others, unless they have a history of their own by now.
    pub fn drawing(&self, rows: Identity) -> Option<&Arc<Drawing>> {
        let is_apart = !self.history(rows).was_current && self.successor(rows) == rows;
        self.drawings.get(&rows).map(|(drawing, _)| drawing).filter(|_| is_apart)
    }

    pub fn is_traced(&self, rows: Identity) -> bool {
        self.drawings.get(&rows).is_some_and(|(drawing, _)| drawing.is_traced)
    }

    /// The statement that has taken rows from a table since `rows` were drawn from it, if one has.
    pub fn cut_off_by(&self, rows: Identity) -> Option<Change> {
        let since = self.drawings.get(&rows)?.1;
        let is_later = |loss: &Change| loss.slot >= since;
        self.latest_loss.filter(is_later)?;
        let (mut pending, mut seen) = (vec![rows], foldhash::HashSet::default());
        while let Some(rows) = pending.pop() {
            for parent in self.drawing(rows).into_iter().flat_map(|drawing| &drawing.parents) {
                let parent = self.table_of(&parent.rows);
                if self.history(parent).was_looked_up || !seen.insert(parent) {
                    continue;
                }
                if let Some(loss) = self.latest_loss_of(parent).filter(is_later) {
                    return Some(loss);
                }
                pending.push(parent);
            }
        }
        None
    }
}
