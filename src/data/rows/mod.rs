//! Which rows of a table are present.

mod lasting;

use std::sync::Arc;

use crate::text::{Form, Label};

use super::cells::compact;
use lasting::Kept;

/// Row numbers from 0, ascending. A resample repeats some.
pub(super) type Picks = Arc<Vec<u32>>;

/// Some or all of the rows of a table. A row that isn't among them is absent, which is not the same as missing.
#[derive(Clone, Debug)]
pub struct Rows {
    total: usize,
    pub(super) picks: Option<Picks>,
    conditions: Conditions,
    /// What is left of the table, if rows have gone from it for good or have changed their order.
    kept: Option<Arc<Kept>>,
    /// Whether anything has chosen among them besides the filter of `use` and the removal of repeats.
    is_narrowed: bool,
}

/// What chose some rows.
type Conditions = Option<Arc<Vec<Condition>>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// As the user wrote it, after `where`.
    Typed(Label),
    /// These rows were taken out. It has words for that, such as `repeats are dropped`.
    Without(Picks, Label),
    /// Only these rows were taken, from those that the earlier conditions had left.
    Only(Picks),
}

impl Condition {
    fn label(&self) -> Option<&Label> {
        match self {
            Self::Typed(label) | Self::Without(_, label) => Some(label),
            Self::Only(_) => None,
        }
    }
}

impl Rows {
    pub fn all(total: usize) -> Self {
        Self { total, picks: None, conditions: None, kept: None, is_narrowed: false }
    }

    /// How many rows the table has, present or not.
    pub fn total(&self) -> usize {
        self.total
    }

    /// How many rows are present.
    pub fn count(&self) -> usize {
        self.picks.as_ref().map_or(self.total, |picks| picks.len())
    }

    pub fn is_whole(&self) -> bool {
        self.picks.is_none()
    }

    pub fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    /// Whether the row at a position is present.
    pub fn holds(&self, position: u32) -> bool {
        self.picks.as_ref().is_none_or(|picks| picks.binary_search(&position).is_ok())
    }

    /// Where the present row at a place stands among all rows, from 0.
    pub fn position(&self, place: usize) -> usize {
        self.picks.as_ref().map_or(place, |picks| picks[place] as usize)
    }

    /// The number, from 1, that the present row at a place had when its table was loaded or made.
    pub fn number(&self, place: usize) -> usize {
        let (position, numbers) =
            (self.position(place), self.kept.as_ref().and_then(|kept| kept.numbers.as_ref()));
        1 + numbers.map_or(position, |numbers| numbers[position] as usize)
    }

    /// What chose these rows, such as `sex == "female"`.
    pub fn condition(&self) -> Option<Label> {
        all_of(self.conditions.as_ref()?.iter())
    }

    /// As much of [`Rows::condition`] as can be typed after `where`.
    pub fn typed_condition(&self) -> Option<Label> {
        all_of(self.conditions.as_ref()?.iter().filter(|condition| matches!(condition, Condition::Typed(_))))
    }

    /// The present rows at `places`, which ascend.
    pub fn pick(&self, mut places: Vec<u32>) -> Self {
        if let Some(picks) = &self.picks {
            places.iter_mut().for_each(|place| *place = picks[*place as usize]);
        }
        let (conditions, kept) = (self.conditions.clone(), self.kept.clone());
        Self { total: self.total, picks: Some(Arc::new(places)), conditions, kept, is_narrowed: true }
    }

    /// As [`Rows::pick`], for rows that count more than once or not at all. That is no choice among them.
    pub fn repeated(&self, places: Vec<u32>) -> Self {
        Self { is_narrowed: self.is_narrowed, ..self.pick(places) }
    }

    /// Each of them once, if any is repeated.
    pub fn without_repeats(&self) -> Option<Self> {
        let mut picks =
            self.picks.as_deref().filter(|picks| picks.windows(2).any(|two| two[0] == two[1]))?.clone();
        picks.dedup();
        Some(Self { picks: Some(Arc::new(picks)).filter(|picks| picks.len() < self.total), ..self.clone() })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.total == other.total && self.picks == other.picks
    }

    /// The present rows for which `keep` is true, chosen by `condition`.
    pub fn filter(&self, keep: &[Option<bool>], condition: Condition) -> Self {
        let kept = keep.iter().map(|&keep| keep == Some(true));
        let places = compact(0.., kept.clone(), kept.filter(|&keep| keep).count());
        self.pick(places).chosen_by(condition)
    }

    fn chosen_by(self, condition: Condition) -> Self {
        Self { conditions: joined(&self.conditions, &Some(Arc::new(vec![condition]))), ..self }
    }

    /// The rows of `chosen` that are present here too, each as often as `chosen` has it.
    pub fn within(&self, chosen: &Rows) -> Self {
        let picks = match (&self.picks, &chosen.picks) {
            (Some(own), Some(theirs)) if !Arc::ptr_eq(own, theirs) && !chosen.was_left_with(own) => {
                let found = places_in(own, theirs).into_iter().zip(theirs.iter());
                let shared: Vec<u32> =
                    found.filter(|(place, _)| *place != u32::MAX).map(|(_, &row)| row).collect();
                Some(if shared.len() == theirs.len() { theirs.clone() } else { Arc::new(shared) })
            }
            (own, theirs) => theirs.as_ref().or(own.as_ref()).cloned(),
        };
        Self {
            total: self.total,
            picks,
            conditions: joined(&self.conditions, &chosen.conditions),
            kept: chosen.kept.as_ref().or(self.kept.as_ref()).cloned(),
            is_narrowed: self.is_narrowed || chosen.is_narrowed,
        }
    }

    /// The rows that are present in either.
    pub fn union(&self, other: &Rows) -> Self {
        match (&self.picks, &other.picks) {
            (None, _) => self.clone(),
            (_, None) => other.clone(),
            (Some(own), Some(theirs)) if Arc::ptr_eq(own, theirs) => self.clone(),
            (Some(own), Some(theirs)) => {
                let found = places_in(own, theirs).into_iter().zip(theirs.iter());
                let mut picks: Vec<u32> =
                    found.filter(|(place, _)| *place == u32::MAX).map(|(_, &row)| row).collect();
                if picks.is_empty() {
                    return self.clone();
                }
                picks.extend(own.iter());
                picks.sort();
                Self { picks: Some(Arc::new(picks)), conditions: None, is_narrowed: true, ..self.clone() }
            }
        }
    }

    /// Whether these are a loose column's rows, which pair off in order with the present rows of `other`.
    pub fn pairs_off_with(&self, other: &Rows) -> bool {
        self.is_whole() && self.total == other.count()
    }
}

/// Conditions joined by `and`, if there are any.
fn all_of<'a>(conditions: impl Iterator<Item = &'a Condition>) -> Option<Label> {
    let with_code = |code: String, form| {
        let label = Label::new(code.replace('`', ""), form);
        Label { whole: (*label != *code).then(|| code.into()), ..label }
    };
    let guarded = |it: Label| {
        if it.contains(" or ") { with_code(format!("({})", it.code()), Form::Group(it)) } else { it }
    };
    let mut labels = conditions.filter_map(Condition::label).cloned().peekable();
    let first = labels.next()?;
    let first = if labels.peek().is_some() { guarded(first) } else { first };
    Some(
        labels.map(guarded).fold(first, |a, b| {
            with_code(format!("{} and {}", a.code(), b.code()), Form::Joined(a, "and", b))
        }),
    )
}

fn joined(a: &Conditions, b: &Conditions) -> Conditions {
    match (a, b) {
        (Some(a), Some(b)) if !Arc::ptr_eq(a, b) => Some(Arc::new(
            a.iter().chain(b.iter().filter(|condition| !a.contains(condition))).cloned().collect(),
        )),
        _ => a.as_ref().or(b.as_ref()).cloned(),
    }
}

/// The place in `stored` of each of `wanted`, or `u32::MAX`. Repeats of a row pair off in order.
///
/// It gallops, so that a small group costs little however long `stored` is.
pub(super) fn places_in(stored: &[u32], wanted: &[u32]) -> Vec<u32> {
    let mut at = 0;
    let mut previous = None;
    let place = |&row: &u32| {
        if previous.replace(row) == Some(row) {
            at += usize::from(stored.get(at + 1) == Some(&row));
        } else {
            let mut step = 1;
            while stored.get(at + step).is_some_and(|&ahead| ahead < row) {
                at += step;
                step *= 2;
            }
            at += stored[at..stored.len().min(at + step)].partition_point(|&stored| stored < row);
        }
        if stored.get(at) == Some(&row) { at as u32 } else { u32::MAX }
    };
    wanted.iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_found_across_gaps_and_repeats() {
        const NONE: u32 = u32::MAX;
        assert_eq!(
            places_in(&[1, 3, 5, 7, 9, 11], &[0, 1, 1, 8, 11, 12, 12]),
            [NONE, 0, 0, NONE, 5, NONE, NONE]
        );
        assert_eq!(places_in(&[2, 2, 4], &[2, 2, 2, 4]), [0, 1, 1, 2]);
        assert_eq!(places_in(&[], &[1]), [NONE]);
    }

    #[test]
    fn a_condition_can_be_typed_whatever_its_words() {
        let typed = r#"note == "pens are dropped and lost""#;
        let distinct = Rows::all(2).without(&[1], "repeats go".into());
        let both = distinct.filter(&[Some(true)], Condition::Typed(typed.into()));
        assert_eq!(distinct.typed_condition(), None);
        assert_eq!(both.typed_condition().as_deref(), Some(typed));
        assert_eq!(both.condition(), Some(format!("repeats go and {typed}").into()));
    }

    #[test]
    fn a_resample_keeps_its_repeats_within_a_selection() {
        let odd = Rows::all(6).pick(vec![1, 3, 5]);
        let drawn = Rows::all(6).pick(vec![0, 1, 1, 4, 5, 5]);
        assert_eq!(odd.within(&drawn).picks.unwrap().as_slice(), [1, 1, 5, 5]);
    }
}
