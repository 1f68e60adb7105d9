//! The distinct values of columns, and the rows that have each.

use foldhash::HashMap;

use super::{Cell, Cells, MISSING_CODE, text_order};

/// A column as codes for its distinct values, which ascend.
#[derive(Clone, Debug)]
pub struct Categories {
    /// For each row, the place of its value in `values`, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
    pub values: Vec<Cell>,
}

impl Categories {
    pub fn of(cells: &Cells) -> Self {
        let (codes, firsts) = match cells {
            Cells::Texts(codes, texts) => ascending_codes(
                codes.iter().map(|&code| (code != MISSING_CODE).then_some(code.into())),
                |a, b| text_order(&texts[a as usize], &texts[b as usize]),
            ),
            // Adding zero makes -0 and 0 one value.
            _ => ascending_codes(
                cells.numbers().iter().map(|&number| (!number.is_nan()).then_some((number + 0.0).to_bits())),
                |a, b| f64::from_bits(a).total_cmp(&f64::from_bits(b)),
            ),
        };
        Self { codes, values: firsts.iter().map(|&place| cells.get(place as usize)).collect() }
    }

    /// How many rows have each value.
    pub fn counts(&self) -> Vec<usize> {
        counts(&self.codes, self.values.len())
    }
}

/// The rows split by the values of one or more columns, in ascending order of those values.
#[derive(Debug)]
pub struct Groups {
    /// For each group, the places of its rows.
    pub members: Vec<Vec<u32>>,
    /// Rows in no group, since one of their values is missing.
    pub left_out: usize,
}

impl Groups {
    pub fn of(keys: &[Cells]) -> Self {
        let coded = keys.iter().map(Categories::of).map(|key| (key.codes, key.values.len()));
        let crossed = coded.reduce(|(outer, _), (inner, _)| {
            let pairs = outer.iter().zip(&inner).map(|(&outer, &inner)| {
                (outer != MISSING_CODE && inner != MISSING_CODE)
                    .then_some(u64::from(outer) << 32 | u64::from(inner))
            });
            let (codes, firsts) = ascending_codes(pairs, |a, b| a.cmp(&b));
            (codes, firsts.len())
        });
        let (codes, groups) = crossed.unwrap_or_default();
        let mut members: Vec<Vec<u32>> = counts(&codes, groups).into_iter().map(Vec::with_capacity).collect();
        let mut left_out = 0;
        for (place, &code) in codes.iter().enumerate() {
            match members.get_mut(code as usize) {
                Some(group) => group.push(place as u32),
                None => left_out += 1,
            }
        }
        Self { members, left_out }
    }
}

fn counts(codes: &[u32], distinct: usize) -> Vec<usize> {
    let mut counts = vec![0; distinct];
    codes.iter().filter(|&&code| code != MISSING_CODE).for_each(|&code| counts[code as usize] += 1);
    counts
}

/// Codes that number the distinct keys in ascending order, and the place where each key first stands.
fn ascending_codes(
    keys: impl Iterator<Item = Option<u64>>,
    order: impl Fn(u64, u64) -> std::cmp::Ordering,
) -> (Vec<u32>, Vec<u32>) {
    let mut seen = HashMap::<u64, u32>::default();
    let mut distinct: Vec<(u64, u32, u32)> = vec![];
    let mut code_of = |place: usize, key: u64| {
        *seen.entry(key).or_insert_with(|| {
            distinct.push((key, distinct.len() as u32, place as u32));
            distinct.len() as u32 - 1
        })
    };
    let mut codes: Vec<u32> =
        keys.enumerate().map(|(place, key)| key.map_or(MISSING_CODE, |key| code_of(place, key))).collect();
    distinct.sort_unstable_by(|a, b| order(a.0, b.0));
    let mut ranks = vec![0; distinct.len()];
    distinct.iter().enumerate().for_each(|(rank, &(_, code, _))| ranks[code as usize] = rank as u32);
    codes.iter_mut().for_each(|code| *code = ranks.get(*code as usize).copied().unwrap_or(MISSING_CODE));
    (codes, distinct.iter().map(|&(.., first)| first).collect())
}
