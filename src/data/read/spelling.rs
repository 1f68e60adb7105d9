//! Makes one value of `Female` and `female`.

use std::sync::Arc;

use foldhash::HashMap;

use super::problem::{listed, shown};
use crate::data::{Cells, TextsBuilder};

/// A column with more distinct texts than this holds names or ids, in which case may matter.
const MOST_CATEGORIES: usize = 1_000;

/// How many rows have each text.
pub(super) fn counts(codes: &[u32], texts: usize) -> Vec<usize> {
    let mut counts = vec![0; texts + 1];
    codes.iter().for_each(|&code| counts[texts.min(code as usize)] += 1);
    counts.truncate(texts);
    counts
}

/// Gives texts that differ only in case their commonest spelling. Returns a note if there were any.
pub(super) fn unify(header: &str, cells: &mut Cells) -> Option<String> {
    let Cells::Texts(codes, texts) = &*cells else { return None };
    if texts.len() > MOST_CATEGORIES {
        return None;
    }
    let mut spellings = HashMap::<String, Vec<usize>>::default();
    for (code, text) in texts.iter().enumerate() {
        let is_id = text.split(' ').any(|word| word.len() > 3 && word.contains(|c: char| c.is_ascii_digit()));
        spellings.entry(if is_id { text.to_string() } else { text.to_lowercase() }).or_default().push(code);
    }
    if spellings.len() == texts.len() {
        return None;
    }
    let counts = counts(codes, texts.len());
    let mut chosen: Vec<Arc<str>> = texts.to_vec();
    for alike in spellings.values() {
        let commonest = alike.iter().rev().max_by_key(|&&code| counts[code])?;
        alike.iter().for_each(|&code| chosen[code] = texts[*commonest].clone());
    }
    let changed = texts.iter().zip(&chosen).filter(|(old, new)| old != new);
    let changes: Vec<String> =
        changed.map(|(old, new)| format!("{} as {}", shown(old), shown(new))).collect();
    let mut unified = TextsBuilder::default();
    unified.extend(codes, chosen.iter().map(|text| &**text));
    *cells = unified.finish();
    Some(format!("In {}, read {}.", shown(header), listed(changes.into_iter())))
}
