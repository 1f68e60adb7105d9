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

/// Words as short as codes, whose case means nothing.
const SHORT_WORDS: [&str; 8] = ["no", "ok", "ja", "si", "sí", "sì", "da", "ne"];

/// Whether case may be all that tells this lower-case text from another: `mg`, or a genotype such as `aabb`.
/// A lone letter is an answer or an initial, such as `m` for `M`.
fn is_code(text: &str) -> bool {
    let letters: Vec<char> = text.chars().filter(|letter| letter.is_alphabetic()).collect();
    let is_word = text.chars().count() == 1 || SHORT_WORDS.contains(&text);
    !is_word && (letters.len() < 3 || letters.chunk_by(char::eq).all(|run| run.len() > 1))
}

/// Gives words that differ only in case their commonest spelling, and leaves codes alone. Returns a note on both.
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
    let mut apart = vec![];
    for (lower, alike) in spellings.iter().filter(|(_, alike)| alike.len() > 1) {
        if is_code(lower) {
            apart.push(alike);
            continue;
        }
        let commonest = alike.iter().rev().max_by_key(|&&code| counts[code])?;
        alike.iter().for_each(|&code| chosen[code] = texts[*commonest].clone());
    }
    let changed = texts.iter().zip(&chosen).filter(|(old, new)| old != new);
    let changes: Vec<String> =
        changed.map(|(old, new)| format!("{} as {}", shown(old), shown(new))).collect();
    let kept = apart.into_iter().min().map(|alike| {
        let examples = listed(alike.iter().map(|&code| shown(&texts[code])));
        format!("kept codes that differ only in case apart, such as {examples}")
    });
    let read = (!changes.is_empty()).then(|| format!("read {}", listed(changes.into_iter())));
    if read.is_some() {
        let mut unified = TextsBuilder::default();
        unified.extend(codes, chosen.iter().map(|text| &**text));
        *cells = unified.finish();
    }
    Some(format!("In {}, {}.", shown(header), Vec::from_iter(read.into_iter().chain(kept)).join(", and ")))
}
