//! Answers, packed so that a person's likelihood is the product of a few rows of small tables.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

pub const NO_ANSWER: u8 = u8::MAX;

/// People who answered alike are one pattern.
pub struct Responses {
    /// Of each item.
    pub(super) categories: Vec<usize>,
    pub(super) blocks: Vec<Block>,
    /// For each pattern, its code in each block.
    codes: Vec<u8>,
    /// How many people have each pattern.
    pub(super) weights: Vec<f64>,
    pub(super) pattern_of: Vec<u32>,
}

/// Neighbouring items whose answers together make one code.
pub(super) struct Block {
    pub items: Range<usize>,
    /// For each code, each item's category or [`NO_ANSWER`].
    answers: Vec<u8>,
}

impl Block {
    pub fn codes(&self) -> usize {
        self.answers.len() / self.items.len()
    }

    /// The items that were answered, each with its category.
    pub fn answers(&self, code: usize) -> impl Iterator<Item = (usize, usize)> {
        let own = &self.answers[code * self.items.len()..][..self.items.len()];
        self.items
            .clone()
            .zip(own)
            .filter(|(_, answer)| **answer != NO_ANSWER)
            .map(|(item, &answer)| (item, answer.into()))
    }
}

impl Responses {
    /// Each item has each person's category, counted from 0, and uses at least two categories with none skipped.
    pub fn new(items: &[Vec<u8>]) -> Self {
        let people = items.first().map_or(0, Vec::len);
        let highest =
            |item: &Vec<u8>| item.iter().map(|answer| answer.wrapping_add(1)).max().unwrap_or(0).into();
        let categories: Vec<usize> = items.iter().map(highest).collect();
        let states: Vec<usize> = items
            .iter()
            .zip(&categories)
            .map(|(item, own)| own + usize::from(item.contains(&NO_ANSWER)))
            .collect();
        // A table pays only if many people share each of its rows.
        let blocks = blocks(&categories, &states, (people / 32).clamp(1, 256));
        let coded = |block: &Block| {
            let mut codes = vec![0_u8; people];
            for item in block.items.clone().rev() {
                let (radix, last) = (states[item] as u8, states[item] as u8 - 1);
                codes
                    .iter_mut()
                    .zip(&items[item])
                    .for_each(|(code, &answer)| *code = *code * radix + answer.min(last));
            }
            codes
        };
        let by_block: Vec<Vec<u8>> = blocks.par_iter().map(coded).collect();
        let by_person: Vec<u8> =
            (0..people).flat_map(|person| by_block.iter().map(move |codes| codes[person])).collect();
        let (mut known, mut codes, mut weights) = (HashMap::default(), vec![], vec![]);
        let pattern = |own| {
            let place: u32 = *known.entry(own).or_insert_with(|| {
                codes.extend_from_slice(own);
                weights.push(0.0);
                weights.len() as u32 - 1
            });
            weights[place as usize] += 1.0;
            place
        };
        let pattern_of = by_person.chunks(blocks.len().max(1)).map(pattern).collect();
        Self { categories, blocks, codes, weights, pattern_of }
    }

    pub(super) fn codes(&self, pattern: usize) -> &[u8] {
        &self.codes[pattern * self.blocks.len()..][..self.blocks.len()]
    }

    pub(super) fn answers(&self, pattern: usize) -> impl Iterator<Item = (usize, usize)> {
        self.blocks.iter().zip(self.codes(pattern)).flat_map(|(block, &code)| block.answers(code.into()))
    }

    /// The patterns in runs that depend on the data alone, so that threads never change a sum.
    pub(super) fn runs(&self) -> impl IndexedParallelIterator<Item = Range<usize>> {
        let patterns = self.weights.len();
        let runs = ((patterns * self.blocks.len()) / 40_000).next_power_of_two().min(16);
        (0..runs).into_par_iter().map(move |run| run * patterns / runs..(run + 1) * patterns / runs)
    }
}

fn blocks(categories: &[usize], states: &[usize], most_codes: usize) -> Vec<Block> {
    let (mut blocks, mut start) = (vec![], 0);
    while start < states.len() {
        let (mut end, mut codes) = (start + 1, states[start]);
        while end < states.len() && codes * states[end] <= most_codes {
            (codes, end) = (codes * states[end], end + 1);
        }
        let decoded = |code: usize| {
            (start..end).scan(code, |rest, item| {
                let state = std::mem::replace(rest, *rest / states[item]) % states[item];
                Some(if state < categories[item] { state as u8 } else { NO_ANSWER })
            })
        };
        blocks.push(Block { items: start..end, answers: (0..codes).flat_map(decoded).collect() });
        start = end;
    }
    blocks
}
