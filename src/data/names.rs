//! The names that a column answers to.

use std::sync::Arc;

use foldhash::HashMap;
use rpds::HashTrieMapSync;

/// A header as it is typed without backticks: `Math Score (%)` is `math_score`.
pub fn plain(header: &str) -> String {
    let lower = header.trim().to_lowercase();
    let words = lower.split(|c| !unicode_ident::is_xid_continue(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// The first that is free of `name` and those that `further` makes from 1, 2 and so on.
pub fn first_free(
    name: &str,
    further: impl Fn(usize) -> String,
    is_free: impl FnMut(&String) -> bool,
) -> String {
    std::iter::once(name.into()).chain((1..).map(further)).find(is_free).unwrap_or_default()
}

/// Each other character as its own `_`: `Math Score (%)` is `math_score____`.
fn literal_plain(header: &str) -> String {
    header.trim().to_lowercase().replace(|c| !unicode_ident::is_xid_continue(c), "_")
}

/// The forms of a header by which a column is found.
#[derive(Clone, Copy)]
enum Form {
    Exact,
    Plain,
    Caseless,
}

/// Each name that a column with this header answers to.
fn forms(header: &str) -> [(Form, String); 6] {
    let (short, long) = (plain(header), literal_plain(header));
    [
        (Form::Exact, header.into()),
        (Form::Caseless, header.to_lowercase()),
        (Form::Plain, short.clone()),
        (Form::Caseless, short),
        (Form::Plain, long.clone()),
        (Form::Caseless, long),
    ]
}

/// The names for which [`NameIndex::exactly`] can give a column with this header.
pub fn exact_names(header: &str) -> [String; 3] {
    [header.into(), plain(header), literal_plain(header)]
}

fn add(places: &mut Vec<usize>, place: usize) {
    if places.last() != Some(&place) {
        places.push(place);
    }
}

/// Finds columns by name in constant time. Its copies share their entries.
#[derive(Clone, Debug, Default)]
pub struct NameIndex {
    first: Arc<[HashMap<String, Vec<usize>>; 3]>,
    /// All places of each name that a column added since answers to.
    added: [Option<HashTrieMapSync<String, Vec<usize>>>; 3],
}

impl NameIndex {
    pub fn new<'a>(headers: impl IntoIterator<Item = &'a str>) -> Self {
        let mut first: [HashMap<String, Vec<usize>>; 3] = Default::default();
        for (place, header) in headers.into_iter().enumerate() {
            for (form, name) in forms(header) {
                add(first[form as usize].entry(name).or_default(), place);
            }
        }
        Self { first: Arc::new(first), added: Default::default() }
    }

    /// Adds a column, whose place comes after all the others.
    pub fn push(&mut self, header: &str, place: usize) {
        for (form, name) in forms(header) {
            let mut places = self.places(form, &name).to_vec();
            add(&mut places, place);
            self.added[form as usize].get_or_insert_default().insert_mut(name, places);
        }
    }

    fn places(&self, form: Form, name: &str) -> &[usize] {
        let added = self.added[form as usize].as_ref().and_then(|added| added.get(name));
        added.or_else(|| self.first[form as usize].get(name)).map_or(&[], Vec::as_slice)
    }

    /// The columns with this header, or else with this plain form.
    pub fn exactly(&self, name: &str) -> &[usize] {
        match self.places(Form::Exact, name) {
            [] => self.places(Form::Plain, name),
            places => places,
        }
    }

    /// The columns that fit exactly, or else regardless of case.
    pub fn find(&self, name: &str) -> &[usize] {
        match self.exactly(name) {
            [] => self.places(Form::Caseless, &name.to_lowercase()),
            places => places,
        }
    }
}
