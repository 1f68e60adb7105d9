//! The distinct values of columns, and the rows that have each.

use super::alphabet::{initials, start_of_all};
use super::cells::Dictionary;
use super::keys::whole_and_close;
use super::{Cell, Cells, Keys, MISSING_CODE, text_order};

/// A column as codes for its distinct values, which ascend.
#[derive(Clone, Debug)]
pub struct Categories {
    /// For each row, the place of its value in `values`, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    pub values: Vec<Cell>,
    /// If they are texts in an order of their own: all of those, with any that no row has.
    pub levels: Option<Dictionary>,
}

impl Categories {
    pub fn of(cells: &Cells) -> Self {
        let Keys { codes, firsts } = ascending(Keys::of_column(cells), cells);
        Self {
            codes,
            values: firsts.iter().map(|&place| cells.get(place as usize)).collect(),
            levels: if let Cells::Texts(_, texts) = cells {
                texts.is_ordered.then(|| texts.clone())
            } else {
                None
            },
        }
    }

    /// How many rows have each value.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.values.len()];
        self.codes.iter().filter(|&&code| code != MISSING_CODE).for_each(|&code| counts[code as usize] += 1);
        counts
    }
}

/// The rows split by the values of one or more columns, in ascending order of those values.
#[derive(Debug)]
pub struct Groups {
    /// The places of the rows, group by group.
    places: Vec<u32>,
    /// Where each group starts in `places`, and then where the last one ends.
    starts: Vec<u32>,
    /// Rows in no group, since one of their values is missing.
    pub left_out: usize,
}

impl Groups {
    /// `None` if there would be more than `most`.
    pub fn of(keys: &[Cells], most: usize) -> Option<Self> {
        if let [Cells::Numbers(numbers)] = keys
            && let Some((least, span)) = whole_and_close(numbers.iter())
        {
            // Such numbers are their own codes, in the right order.
            let code = |&number: &f64| if number.is_nan() { MISSING_CODE } else { (number - least) as u32 };
            return Some(Self::of_codes(numbers.iter().map(code), span))
                .filter(|groups| groups.count() <= most);
        }
        let few = |keys: Keys| (keys.firsts.len() <= most).then_some(keys);
        let each = keys.iter().map(|cells| Some(ascending(few(Keys::of_column(cells))?, cells)));
        let crossed = each.reduce(|outer, inner| {
            let (outer, inner) = (outer?, inner?);
            let codes = (outer.codes.clone(), inner.codes.clone());
            Some(few(outer.crossed(inner))?.ascending(|place| (codes.0[place], codes.1[place]), Ord::cmp))
        });
        let Keys { codes, firsts } = crossed.unwrap_or(Some(Keys::default()))?;
        Some(Self::of_codes(codes.iter().copied(), firsts.len()))
    }

    /// A counting sort. The codes are below `bound`, and those that no row has make no group.
    fn of_codes(codes: impl ExactSizeIterator<Item = u32> + Clone, bound: usize) -> Self {
        // Each code's count stands two places on, so that filling its group moves its start to where it belongs.
        let mut starts = vec![0_u32; bound + 2];
        let present = (0..).zip(codes.clone()).filter(|(_, code)| *code != MISSING_CODE);
        present.clone().for_each(|(_, code)| starts[code as usize + 2] += 1);
        (2..starts.len()).for_each(|code| starts[code] += starts[code - 1]);
        let mut places = vec![0; starts[bound + 1] as usize];
        present.for_each(|(place, code)| {
            let next = &mut starts[code as usize + 1];
            places[*next as usize] = place;
            *next += 1;
        });
        starts.dedup();
        Self { left_out: codes.len() - places.len(), places, starts }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The places of one group's rows.
    pub fn members(&self, group: usize) -> &[u32] {
        self.members_of(group..group + 1)
    }

    /// Those of several groups, one group after the other.
    pub fn members_of(&self, groups: std::ops::Range<usize>) -> &[u32] {
        &self.places[self.starts[groups.start] as usize..self.starts[groups.end] as usize]
    }

    /// The place of each group's first row.
    pub fn firsts(&self) -> Vec<u32> {
        self.starts[..self.count()].iter().map(|&start| self.places[start as usize]).collect()
    }
}

/// The `keys` of a column, numbered in ascending order of its values.
fn ascending(keys: Keys, cells: &Cells) -> Keys {
    let Cells::Texts(codes, texts) = cells else {
        return keys.ascending(|place| cells.get(place).number(), f64::total_cmp);
    };
    if texts.is_ordered {
        return keys.ascending(|place| codes[place], Ord::cmp);
    }
    let text = |place: usize| &*texts[codes[place] as usize];
    let shared = start_of_all(keys.firsts.iter().map(|&place| text(place as usize))).len();
    let sort_key = |place: usize| (initials(&text(place)[shared..]), text(place));
    keys.ascending(sort_key, |a, b| a.0.cmp(&b.0).then_with(|| text_order(a.1, b.1)))
}
