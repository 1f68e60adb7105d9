//! Answers, packed so that a person's likelihood is the product of a few rows of small tables.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

pub const NO_ANSWER: u8 = u8::MAX;

/// What is known of each person besides their answers.
#[derive(Clone, Copy, Default)]
pub struct People<'a> {
    /// Counted from 0, with none empty.
    pub groups: Option<&'a [u32]>,
    /// How many people each stands for.
    pub weights: Option<&'a [f64]>,
}

/// People of one group who answered alike are one pattern.
pub struct Responses {
    /// Of each item.
    pub(super) categories: Vec<usize>,
    pub(super) blocks: Vec<Block>,
    /// For each pattern, its code in each block.
    codes: Vec<u8>,
    /// How many people have each pattern.
    pub(super) weights: Vec<f64>,
    pub(super) pattern_of: Vec<u32>,
    /// Of each pattern.
    pub(super) group_of: Vec<u32>,
    pub(super) groups: usize,
}

/// Neighbouring items whose answers together make one code.
pub(super) struct Block {
    pub items: Range<usize>,
    /// Of each item: its categories, and then no answer if anyone gave none. The first item is a code's last digit.
    pub states: Vec<usize>,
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
    /// Each item has each person's category, counted from 0, and has as many as `categories` says.
    pub fn new(items: &[Vec<u8>], categories: Vec<usize>, known: People) -> Self {
        let people = items.first().map_or(0, Vec::len);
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
        let mut by_person = vec![0; people * blocks.len()];
        for (block, codes) in by_block.iter().enumerate() {
            by_person.chunks_mut(blocks.len()).zip(codes).for_each(|(own, &code)| own[block] = code);
        }
        let (mut places, mut codes, mut weights, mut group_of) = (HashMap::default(), vec![], vec![], vec![]);
        let pattern = |(person, own): (usize, _)| {
            let group = known.groups.map_or(0, |groups| groups[person]);
            let place: u32 = *places.entry((group, own)).or_insert_with(|| {
                codes.extend_from_slice(own);
                group_of.push(group);
                weights.push(0.0);
                weights.len() as u32 - 1
            });
            weights[place as usize] += known.weights.map_or(1.0, |weights| weights[person]);
            place
        };
        let pattern_of = by_person.chunks(blocks.len().max(1)).enumerate().map(pattern).collect();
        let groups = group_of.iter().max().map_or(1, |&last| last as usize + 1);
        Self { categories, blocks, codes, weights, pattern_of, group_of, groups }
    }

    /// The people in each category of each item.
    pub(super) fn counts(&self) -> Vec<Vec<f64>> {
        let mut by_code = Vec::from_iter(self.blocks.iter().map(|block| vec![0.0; block.codes()]));
        for (pattern, people) in self.weights.iter().enumerate() {
            by_code
                .iter_mut()
                .zip(self.codes(pattern))
                .for_each(|(own, &code)| own[usize::from(code)] += people);
        }
        let mut counts = Vec::from_iter(self.categories.iter().map(|&categories| vec![0.0; categories]));
        for (block, by_code) in self.blocks.iter().zip(by_code) {
            for (code, people) in by_code.into_iter().enumerate() {
                block.answers(code).for_each(|(item, category)| counts[item][category] += people);
            }
        }
        counts
    }

    #[inline(always)]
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
        blocks.push(Block {
            items: start..end,
            states: states[start..end].into(),
            answers: (0..codes).flat_map(decoded).collect(),
        });
        start = end;
    }
    blocks
}
