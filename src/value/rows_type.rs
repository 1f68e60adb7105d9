//! What the checker knows of the rows that a column or a table stands on.

use crate::text::Label;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rpds::HashTrieSetSync;

/// Tells one set of rows, or one column, from every other. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(u64);

impl Identity {
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Whose rows a column or a table stands on.
#[derive(Clone, Debug)]
pub struct RowsType {
    pub identity: Identity,
    /// The table that they belong to, as the user would name it. Loose rows have none.
    pub owner: Option<Arc<str>>,
    pub total: Option<usize>,
    /// Whether some may be absent, or elsewhere than they were when their values became known.
    pub filtered: bool,
    /// The latest step that has changed these rows for good, of those that the value has been through.
    pub version: Option<Identity>,
    /// The conditions that hide some of them, and that `use` would make a passing filter.
    pub filter: Option<Arc<Filter>>,
    /// Whether a function has taken some out, which `use` would make final.
    pub is_trimmed: bool,
    /// The other loose rows that these have been lined up with.
    pub lined_up: Option<Arc<HashTrieSetSync<Identity>>>,
    /// The tables that they were drawn from. Only the type that a built-in gives for its result has it.
    pub drawing: Option<Arc<Drawing>>,
    /// How many plausible values there are for each row, or 0.
    pub versions: usize,
}

/// One or more conditions of `where`.
#[derive(Clone, Debug)]
pub struct Filter {
    /// As they can be typed after `where`, or beside `and`.
    pub conditions: Vec<Arc<str>>,
    /// The names of the columns that they test, in small letters.
    pub columns: BTreeSet<String>,
    /// Whether it is the filter of `use` and no more.
    pub is_in_use: bool,
}

/// How a built-in makes a table or a column out of the rows of others.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub parents: Vec<Parent>,
    /// Whether the result says which row each of its own came from, with [`crate::data::Table::drawn`].
    pub is_traced: bool,
    /// Whether chance chose its rows.
    pub is_random: bool,
}

#[derive(Clone, Debug)]
pub struct Parent {
    pub rows: RowsType,
    /// The argument as it was typed.
    pub label: Label,
    /// Whether the result may lack some of its rows, or repeat them.
    pub may_lose_rows: bool,
}

impl Filter {
    pub fn text(&self) -> String {
        self.conditions.join(" and ")
    }

    fn and(self: &Arc<Self>, other: &Arc<Self>) -> Arc<Self> {
        let further = other.conditions.iter().filter(|condition| !self.conditions.contains(condition));
        let conditions: Vec<_> = self.conditions.iter().chain(further).cloned().collect();
        let is_in_use = self.is_in_use && other.is_in_use;
        match conditions.len() == self.conditions.len() && is_in_use == self.is_in_use {
            true => self.clone(),
            false => Arc::new(Self { conditions, columns: &self.columns | &other.columns, is_in_use }),
        }
    }
}

fn both(a: Option<&Arc<Filter>>, b: Option<&Arc<Filter>>) -> Option<Arc<Filter>> {
    a.zip(b).map_or_else(|| a.or(b).cloned(), |(a, b)| Some(a.and(b)))
}

impl RowsType {
    pub fn own(owner: &str, total: Option<usize>) -> Self {
        Self { owner: Some(owner.into()), ..Self::loose(total) }
    }

    pub fn loose(total: Option<usize>) -> Self {
        Self {
            identity: Identity::fresh(),
            owner: None,
            total,
            filtered: false,
            version: None,
            filter: None,
            is_trimmed: false,
            lined_up: None,
            drawing: None,
            versions: 0,
        }
    }

    /// With some of them hidden by `filter`.
    pub fn under(&self, filter: Option<&Arc<Filter>>) -> Self {
        Self { filtered: true, filter: both(self.filter.as_ref(), filter), ..self.clone() }
    }

    /// With some of them taken out.
    pub fn trimmed(&self) -> Self {
        Self { filtered: true, is_trimmed: true, ..self.clone() }
    }

    /// Its filter, if that is the one of `use` and no more.
    pub fn filter_in_use(&self) -> Option<&Arc<Filter>> {
        self.filter.as_ref().filter(|filter| filter.is_in_use)
    }

    pub fn drawn_from(self, parents: Vec<Parent>, is_traced: bool) -> Self {
        Self { drawing: Some(Arc::new(Drawing { parents, is_traced, is_random: false })), ..self }
    }

    /// The number of present rows, if it is known.
    pub fn count(&self) -> Option<usize> {
        self.total.filter(|_| !self.filtered)
    }

    /// Its identity, and those of the loose rows that it has been lined up with.
    pub fn identities(&self) -> impl Iterator<Item = Identity> {
        std::iter::once(self.identity).chain(self.lined_up.iter().flat_map(|others| others.iter().copied()))
    }

    /// The rows of a column computed from both, or `None` if they belong to different tables.
    pub fn combined(&self, other: &Self) -> Option<Self> {
        let leader = match (&self.owner, &other.owner) {
            (Some(_), Some(_)) if self.identity != other.identity => return None,
            (Some(_), _) => self,
            (_, Some(_)) => other,
            // A filtered loose column lends its rows to a whole one that pairs off with them.
            _ => std::cmp::min_by_key(self, other, |rows| (!rows.filtered, rows.identity)),
        };
        Some(Self {
            filtered: self.filtered || other.filtered,
            filter: both(self.filter.as_ref(), other.filter.as_ref()),
            is_trimmed: self.is_trimmed || other.is_trimmed,
            lined_up: if leader.owner.is_none() { self.lined_up_with(other) } else { None },
            versions: self.versions.max(other.versions),
            ..leader.clone()
        })
    }

    fn lined_up_with(&self, other: &Self) -> Option<Arc<HashTrieSetSync<Identity>>> {
        let size = |rows: &Self| rows.lined_up.as_ref().map_or(0, |others| others.size());
        let (large, small) = if size(self) < size(other) { (other, self) } else { (self, other) };
        let is_same = |(a, b)| Arc::ptr_eq(a, b);
        // Loose rows of another length pair off with a selection, and are not the same people row for row.
        let is_selection = self.total != other.total && self.filtered != other.filtered;
        if is_selection {
            return if self.filtered { self } else { other }.lined_up.clone();
        }
        if self.identity == other.identity
            && (size(small) == 0 || large.lined_up.as_ref().zip(small.lined_up.as_ref()).is_some_and(is_same))
        {
            return large.lined_up.clone();
        }
        let mut all = large.lined_up.as_deref().cloned().unwrap_or_default();
        small.identities().chain([large.identity]).for_each(|identity| all.insert_mut(identity));
        Some(Arc::new(all))
    }
}
