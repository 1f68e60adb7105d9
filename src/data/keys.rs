//! Which rows have the same values in their key columns.

use std::cmp::Ordering;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Cells, MISSING_BYTE, MISSING_CODE};

/// From this many on, keys are worked on in parallel.
const MANY_KEYS: usize = 50_000;

/// Rows numbered by their keys, in the order in which each key first appears.
#[derive(Debug, Default)]
pub struct Keys {
    /// For each row, the number of its key, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    /// For each key, the place of its first row.
    pub firsts: Vec<u32>,
}

impl Keys {
    /// A row has no key if any of its values is missing.
    pub fn of(columns: &[Cells]) -> Self {
        columns.iter().map(Self::of_column).reduce(Self::crossed).unwrap_or_default()
    }

    /// A missing value counts as a value like any other.
    pub fn with_missing(columns: &[Cells]) -> Self {
        let coded = |cells| Self::numbered(Self::of_column(cells).codes.into_iter().map(Some));
        columns.iter().map(coded).reduce(Self::crossed).unwrap_or_default()
    }

    /// The keys of one table's rows and then of another's. The columns pair off in order.
    pub fn across(a: &[Cells], b: &[Cells]) -> Self {
        let coded = |pair: (&Cells, &Cells)| match pair {
            (Cells::Texts(a_codes, a), Cells::Texts(b_codes, b)) => {
                Self::of_texts([(a_codes, a), (b_codes, b)])
            }
            (a, b) => Self::of_numbers(a.numbers().iter().chain(b.numbers().iter())),
        };
        a.iter().zip(b).map(coded).reduce(Self::crossed).unwrap_or_default()
    }

    pub(super) fn of_column(cells: &Cells) -> Self {
        match cells {
            Cells::Texts(codes, texts) if texts.len() <= codes.len() => Self::among_few(
                codes.iter().map(|&code| present(code).map(|code| code as usize)),
                texts.len(),
            ),
            Cells::Texts(codes, _) => Self::numbered(codes.iter().map(|&code| present(code))),
            Cells::Bytes(bytes) => Self::among_few(
                bytes.iter().map(|&byte| (byte != MISSING_BYTE).then_some(byte as u8 as usize)),
                256,
            ),
            Cells::Bools(truths) => Self::among_few(truths.iter().map(|truth| truth.map(usize::from)), 2),
            Cells::Numbers(numbers) => Self::of_numbers(numbers.iter()),
        }
    }

    /// Each distinct text is looked up once, however many rows have it.
    fn of_texts(sides: [(&[u32], &[Arc<str>]); 2]) -> Self {
        let [(a_codes, a), (b_codes, b)] = sides;
        // A small group of a long table has far fewer rows than texts.
        if a.len() + b.len() > 2 * (a_codes.len() + b_codes.len()) {
            let texts = sides
                .into_iter()
                .flat_map(|(codes, texts)| codes.iter().map(|&code| texts.get(code as usize)));
            return Self::numbered(texts);
        }
        let places: HashMap<&str, usize> = a.iter().map(|text| &**text).zip(0..).collect();
        let place = |(own, text): (usize, &Arc<str>)| places.get(&**text).copied().unwrap_or(a.len() + own);
        let b_places: Vec<usize> = match b.len() {
            MANY_KEYS.. => b.par_iter().enumerate().map(place).collect(),
            _ => b.iter().enumerate().map(place).collect(),
        };
        let a_keys = a_codes.iter().map(|&code| present(code).map(|code| code as usize));
        let b_keys = b_codes.iter().map(|&code| b_places.get(code as usize).copied());
        Self::among_few(a_keys.chain(b_keys), a.len() + b.len())
    }

    fn of_numbers<'a>(numbers: impl Iterator<Item = &'a f64> + Clone) -> Self {
        let Some((least, span)) = whole_and_close(numbers.clone()) else {
            return Self::numbered(numbers.map(bits));
        };
        Self::among_few(numbers.map(|number| (!number.is_nan()).then_some((number - least) as usize)), span)
    }

    /// As [`Keys::numbered`], without hashing, for keys that are below `bound`.
    fn among_few(keys: impl Iterator<Item = Option<usize>>, bound: usize) -> Self {
        let (mut seen, mut firsts) = (vec![MISSING_CODE; bound], vec![]);
        let mut code = |place: usize, key: usize| {
            if seen[key] == MISSING_CODE {
                seen[key] = firsts.len() as u32;
                firsts.push(place as u32);
            }
            seen[key]
        };
        let codes =
            keys.enumerate().map(|(place, key)| key.map_or(MISSING_CODE, |key| code(place, key))).collect();
        Self { codes, firsts }
    }

    /// The same keys, numbered in the order of what `sort_key` gives for the place of each one's first row.
    pub(super) fn ascending<K: Send>(
        self,
        sort_key: impl Fn(usize) -> K,
        order: impl Fn(&K, &K) -> Ordering + Sync,
    ) -> Self {
        let Self { mut codes, firsts } = self;
        let mut sorted: Vec<(K, u32)> =
            firsts.iter().map(|&first| sort_key(first as usize)).zip(0..).collect();
        match sorted.len() {
            MANY_KEYS.. => sorted.par_sort_unstable_by(|a, b| order(&a.0, &b.0)),
            _ => sorted.sort_unstable_by(|a, b| order(&a.0, &b.0)),
        }
        let mut ranks = vec![0; sorted.len()];
        (0..).zip(&sorted).for_each(|(rank, (_, code))| ranks[*code as usize] = rank);
        codes.iter_mut().for_each(|code| *code = ranks.get(*code as usize).copied().unwrap_or(MISSING_CODE));
        Self { codes, firsts: sorted.iter().map(|(_, code)| firsts[*code as usize]).collect() }
    }

    pub(super) fn crossed(self, other: Self) -> Self {
        Self::numbered(self.codes.iter().zip(&other.codes).map(|(&a, &b)| present(a).zip(present(b))))
    }

    fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>) -> Self {
        let (mut seen, mut firsts) = (HashMap::<K, u32>::default(), vec![]);
        let mut code = |place: usize, key: K| {
            *seen.entry(key).or_insert_with(|| {
                firsts.push(place as u32);
                firsts.len() as u32 - 1
            })
        };
        let codes =
            keys.enumerate().map(|(place, key)| key.map_or(MISSING_CODE, |key| code(place, key))).collect();
        Self { codes, firsts }
    }

    /// For each key, the place of its last row.
    pub fn lasts(&self) -> Vec<u32> {
        let mut lasts = self.firsts.clone();
        (0..)
            .zip(&self.codes)
            .filter(|(_, code)| **code != MISSING_CODE)
            .for_each(|(place, &code)| lasts[code as usize] = place);
        lasts
    }

    /// The keys that several rows have, among the rows at `places`: for each, its first two rows, counted from
    /// the start of `places`.
    pub fn repeats(&self, places: std::ops::Range<usize>) -> Vec<[usize; 2]> {
        const UNSEEN: u32 = u32::MAX;
        const REPEATED: u32 = u32::MAX - 1;
        let (mut firsts, mut repeats) = (vec![UNSEEN; self.firsts.len()], vec![]);
        for (place, &code) in self.codes[places].iter().enumerate() {
            match firsts.get_mut(code as usize) {
                None | Some(&mut REPEATED) => {}
                Some(first @ &mut UNSEEN) => *first = place as u32,
                Some(first) => repeats.push([std::mem::replace(first, REPEATED) as usize, place]),
            }
        }
        repeats
    }

    /// For each of the first `split` rows, the place among the others of the row with its key, or `u32::MAX`.
    pub fn partners(&self, split: usize) -> Vec<u32> {
        let lasts = self.lasts();
        let partner = |&code: &u32| lasts.get(code as usize)?.checked_sub(split as u32);
        self.codes[..split].iter().map(|code| partner(code).unwrap_or(u32::MAX)).collect()
    }
}

/// Ids and codes are usually whole numbers that lie close together, and so need no hashing. If these are, it gives the
/// least of them, and how many whole numbers there are from that to the greatest.
pub(super) fn whole_and_close<'a>(numbers: impl Iterator<Item = &'a f64>) -> Option<(f64, usize)> {
    let add = |(least, greatest, count): (i32, i32, usize), &number: &f64| {
        let whole = number as i32;
        (number == f64::from(whole)).then(|| (least.min(whole), greatest.max(whole), count + 1))
    };
    let (least, greatest, count) =
        numbers.filter(|number| !number.is_nan()).try_fold((i32::MAX, i32::MIN, 0), add)?;
    let distance = f64::from(greatest) - f64::from(least);
    (0.0..4.0 * count as f64).contains(&distance).then(|| (least.into(), distance as usize + 1))
}

fn present(code: u32) -> Option<u32> {
    (code != MISSING_CODE).then_some(code)
}

/// Adding zero makes -0 and 0 one value.
fn bits(number: &f64) -> Option<u64> {
    (!number.is_nan()).then(|| (number + 0.0).to_bits())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Cell, Kind};

    const NONE: u32 = u32::MAX;

    #[test]
    fn a_missing_key_matches_nothing() {
        let (a, b) = (vec![3.0, f64::NAN, 0.0, 7.0], vec![f64::NAN, -0.0, 3.0]);
        assert_eq!(Keys::across(&[a.into()], &[b.into()]).partners(4), [2, NONE, 1, NONE]);
    }

    #[test]
    fn texts_match_across_dictionaries() {
        let texts = |all: &[Option<&str>]| {
            Cells::collect(
                Kind::Text,
                all.iter().map(|text| text.map_or(Cell::Missing, |text| Cell::Text(text.into()))),
            )
        };
        let (a, b) = (
            texts(&[Some("x"), None, Some("y"), Some("w")]),
            texts(&[None, Some("z"), Some("y"), Some("x")]),
        );
        assert_eq!(Keys::across(&[a.gather(&[0])], &[b.gather(&[3])]).partners(1), [0]);
        assert_eq!(Keys::across(&[a], &[b]).partners(4), [3, NONE, 2, NONE]);
    }

    #[test]
    fn each_repeated_key_is_found_once() {
        let keys = Keys::of(&[vec![5.0, 6.0, 5.0, f64::NAN, 5.0, f64::NAN, 6.0].into()]);
        assert_eq!(keys.repeats(0..7), [[0, 2], [1, 6]]);
        assert_eq!(keys.repeats(2..7), [[0, 2]]);
        assert_eq!(keys.lasts(), [4, 6]);
    }
}
