//! Builds dictionary-coded text.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Cells, MISSING_CODE};

#[derive(Default)]
pub struct TextsBuilder {
    codes: Vec<u32>,
    texts: Vec<Arc<str>>,
    /// Each text's hash and code. With the hash at hand, the table grows without visiting a million ids again.
    places: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl TextsBuilder {
    pub fn push(&mut self, text: Option<&str>) {
        let code = text.map_or(MISSING_CODE, |text| self.code(text, self.hash(text)));
        self.codes.push(code);
    }

    /// Adds values that are coded as places in `texts`.
    pub fn extend<'a>(&mut self, codes: &[u32], texts: impl Iterator<Item = &'a str>) {
        let hashed: Vec<(&str, u32)> = texts.map(|text| (text, self.hash(text))).collect();
        // In a large table each step of a search waits for memory. Taking each step for all texts lets the waits overlap.
        let like = |&(_, hash): &(&str, u32)| self.places.find(widened(hash), |&(own, _)| own == hash);
        let codes_alike =
            Vec::from_iter(hashed.iter().map(|text| like(text).map_or(MISSING_CODE, |&(_, code)| code)));
        let alike =
            Vec::from_iter(codes_alike.iter().map(|&code| self.texts.get(code as usize).map(|text| &**text)));
        let starts = Vec::from_iter(alike.iter().map(|text| text.and_then(|text| text.bytes().next())));
        let is_known =
            |at: usize| starts[at] == hashed[at].0.bytes().next() && alike[at] == Some(hashed[at].0);
        let known = Vec::from_iter((0..hashed.len()).map(|at| is_known(at).then_some(codes_alike[at])));
        let code = |(known, (text, hash)): (Option<u32>, _)| known.unwrap_or_else(|| self.code(text, hash));
        let own: Vec<u32> = known.into_iter().zip(hashed).map(code).collect();
        self.codes.extend(codes.iter().map(|&code| own.get(code as usize).copied().unwrap_or(MISSING_CODE)));
    }

    fn hash(&self, text: &str) -> u32 {
        self.hasher.hash_one(text) as u32
    }

    fn find(&self, text: &str, hash: u32) -> Option<u32> {
        let is_same = |&(own, code): &(u32, u32)| own == hash && *self.texts[code as usize] == *text;
        self.places.find(widened(hash), is_same).map(|&(_, code)| code)
    }

    fn code(&mut self, text: &str, hash: u32) -> u32 {
        self.find(text, hash).unwrap_or_else(|| {
            let code = self.texts.len() as u32;
            self.texts.push(text.into());
            self.places.insert_unique(widened(hash), (hash, code), |&(own, _)| widened(own));
            code
        })
    }

    pub fn finish(self) -> Cells {
        Cells::Texts(Arc::new(self.codes), self.texts.into())
    }
}

/// The table uses both ends of a 64-bit hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
