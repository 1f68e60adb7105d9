//! Several columns made into one, as `long` and `stack` do.

use std::iter::repeat_n;

use super::source::{kind_in_words, trusted};
use crate::data::{Labels, MISSING_BYTE, TextsBuilder};
use crate::library::prelude::*;
use crate::value::Known;

pub const ONE_KIND: &str = "Values that go into one column must be of one kind";

/// What the checker is told of a column of text whose values have the order of `levels`.
pub fn ordered_content(levels: Vec<Arc<str>>) -> Content {
    Content::known(Cells::ordered((0..levels.len() as u32).collect(), levels), false).rearranged()
}

/// A column with no values at all has no kind to speak of.
pub fn is_blank(content: &Content) -> bool {
    let is_empty = |known: &Arc<Known>| known.missing_count() == known.cells.len();
    content.kind == Kind::Number && content.known.as_ref().is_some_and(is_empty)
}

/// The kind that the columns share. `rule` says why they must, and `named` gives the words for the one at a place.
pub fn common_kind(
    contents: &[&Content],
    rule: &str,
    named: impl Fn(usize) -> String,
) -> Result<Kind, Fault> {
    let first = contents.first().map_or(Kind::Number, |first| first.kind);
    if contents.iter().all(|content| content.kind == first) {
        return Ok(first);
    }
    let mut filled = (0..contents.len()).filter(|&place| !is_blank(contents[place]));
    let one = filled.next().unwrap_or(0);
    let Some(other) = filled.find(|&place| contents[place].kind != contents[one].kind) else {
        return Ok(contents[one].kind);
    };
    let [a, b] = [one, other].map(|at| format!("{} holds {}", named(at), kind_in_words(contents[at].kind)));
    let fault = Fault::new(Code::WrongType, format!("{rule}, but {a} and {b}."));
    Err(fault.help(match [one, other].iter().find_map(|&place| trusted(contents[place]).err()) {
        Some(doubt) => format!("{} {}", doubt.message, doubt.help.unwrap_or_default()),
        None => "Leave one of them out, or make them alike with `recode`.".into(),
    }))
}

/// What the new column holds. The texts of its parts stay known, and so do the loader's doubts about them.
pub fn pooled_content(kind: Kind, contents: &[&Content]) -> Content {
    let parts = Vec::from_iter(contents.iter().filter(|content| content.kind == kind));
    let known = || parts.iter().filter_map(|content| content.known.as_deref());
    let doubted = known().find(|known| known.doubt.is_some());
    let cells = match parts.iter().map(|content| content.texts()).collect::<Option<Vec<_>>>() {
        Some(texts) if kind == Kind::Text => {
            Some(Cells::collect(kind, texts.concat().into_iter().map(Cell::Text)))
        }
        _ => doubted.map(|known| known.cells.clone()),
    };
    let known = cells.map(|cells| Known {
        row_for_row: false,
        doubt: doubted.and_then(|known| known.doubt.clone()),
        stops_any_use: known().any(|known| known.stops_any_use),
        ..Known::new(cells, known().any(|known| known.loaded))
    });
    let labels = shared_labels(contents.iter().map(|content| content.labels.clone()));
    let is_ordered = contents.iter().all(|own| own.is_ordered && own.texts() == contents[0].texts());
    Content { labels, is_ordered, ..known.map_or(Content::of(kind), Content::from) }
}

/// As much of the labels as all the parts agree on.
pub fn shared_labels(labels: impl Iterator<Item = Option<Arc<Labels>>>) -> Option<Arc<Labels>> {
    let agreed = |mut a: Labels, b: Labels| {
        a.column = a.column.filter(|own| Some(own) == b.column.as_ref());
        a.values.retain(|value| b.values.contains(value));
        a.shrunken_to = a.shrunken_to.filter(|&own| Some(own) == b.shrunken_to);
        a.fitted = a.fitted.filter(|own| Some(own) == b.fitted.as_ref());
        a.range = a.range.filter(|&own| Some(own) == b.range);
        a
    };
    labels.map(|labels| labels.as_deref().cloned().unwrap_or_default()).reduce(agreed)?.shared()
}

/// Missing values, as compact as they can be.
pub fn blanks(kind: Kind, length: usize) -> Cells {
    match kind {
        Kind::Number => Cells::Bytes(Arc::new(vec![MISSING_BYTE; length])),
        _ => Cells::collect(kind, repeat_n(Cell::Missing, length)),
    }
}

#[derive(Clone, Copy)]
pub enum Arrangement {
    /// All of the first part, then all of the second.
    EndToEnd,
    /// The first value of each part, then the second of each. The parts have one length.
    InTurn,
}

impl Arrangement {
    fn of<T: Copy + Default, P: AsRef<[T]>>(self, parts: &[P]) -> Arc<Vec<T>> {
        let parts = Vec::from_iter(parts.iter().map(P::as_ref));
        Arc::new(match self {
            Self::EndToEnd => parts.concat(),
            Self::InTurn => in_turn(&parts),
        })
    }

    /// A part that isn't of this `kind` is blank.
    pub fn pooled(self, kind: Kind, parts: &[Cells]) -> Cells {
        let bytes = parts.iter().map(|part| if let Cells::Bytes(own) = part { Some(&own[..]) } else { None });
        match (kind, bytes.collect::<Option<Vec<_>>>()) {
            (Kind::Number, Some(bytes)) => Cells::Bytes(self.of(&bytes)),
            (Kind::Number, None) => Cells::Numbers(self.of_shared(parts.iter().map(Cells::numbers))),
            (Kind::Bool, _) => Cells::Bools(self.of_shared(parts.iter().map(Cells::truths))),
            (Kind::Text, _) => match (self, texts_end_to_end(parts)) {
                (Self::InTurn, Cells::Texts(codes, texts)) if !codes.is_empty() => {
                    Cells::Texts(self.of(&Vec::from_iter(codes.chunks(parts[0].len()))), texts)
                }
                (_, all) => all,
            },
        }
    }

    fn of_shared<T: Copy + Default>(self, parts: impl Iterator<Item = Arc<Vec<T>>>) -> Arc<Vec<T>> {
        let parts = Vec::from_iter(parts);
        self.of(&Vec::from_iter(parts.iter().map(|part| &part[..])))
    }
}

fn in_turn<T: Copy + Default>(parts: &[&[T]]) -> Vec<T> {
    /// Rows that are filled at once, so that they stay in the cache.
    const BLOCK: usize = 256;
    let width = parts.len().max(1);
    let mut all = vec![T::default(); parts.iter().map(|part| part.len()).sum()];
    for (block, values) in all.chunks_mut(BLOCK * width).enumerate() {
        for (place, part) in parts.iter().enumerate() {
            values
                .chunks_exact_mut(width)
                .zip(&part[block * BLOCK..])
                .for_each(|(row, &value)| row[place] = value);
        }
    }
    all
}

/// Each value `times` times before the next.
pub fn each_repeated(cells: &Cells, times: usize) -> Cells {
    fn repeated<T: Copy>(values: &[T], times: usize) -> Arc<Vec<T>> {
        let mut all = Vec::with_capacity(values.len() * times);
        values.iter().for_each(|&value| all.extend(repeat_n(value, times)));
        Arc::new(all)
    }
    match cells {
        Cells::Numbers(values) => Cells::Numbers(repeated(values, times)),
        Cells::Bytes(values) => Cells::Bytes(repeated(values, times)),
        Cells::Bools(values) => Cells::Bools(repeated(values, times)),
        Cells::Texts(codes, texts) => Cells::Texts(repeated(codes, times), texts.clone()),
    }
}

fn texts_end_to_end(parts: &[Cells]) -> Cells {
    let levels = parts.first().and_then(Cells::levels);
    if let Some(levels) = levels.filter(|_| parts.iter().all(|part| part.levels() == levels)) {
        let codes =
            parts.iter().flat_map(|part| if let Cells::Texts(codes, _) = part { &codes[..] } else { &[] });
        return Cells::ordered(codes.copied().collect(), levels.to_vec());
    }
    let mut all = TextsBuilder::default();
    for part in parts {
        match part {
            // A few rows of a long column have its whole dictionary, so only their own texts are looked up.
            Cells::Texts(codes, texts) if texts.len() <= codes.len() => {
                all.extend(codes, texts.iter().map(|text| &**text))
            }
            _ => part.iter().for_each(|cell| all.push(cell.text())),
        }
    }
    all.finish()
}
