//! The names that a column answers to.

use foldhash::HashMap;

/// A header as it is typed without backticks: `Math Score (%)` is `math_score`.
pub fn plain(header: &str) -> String {
    let lower = header.trim().to_lowercase();
    let words = lower.split(|c| !unicode_ident::is_xid_continue(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// Each other character as its own `_`: `Math Score (%)` is `math_score____`.
fn literal_plain(header: &str) -> String {
    header.trim().to_lowercase().replace(|c| !unicode_ident::is_xid_continue(c), "_")
}

/// Finds columns by name in constant time.
#[derive(Debug, Default)]
pub struct NameIndex {
    exact: HashMap<String, Vec<usize>>,
    plain: HashMap<String, Vec<usize>>,
    caseless: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub fn new<'a>(headers: impl IntoIterator<Item = &'a str>) -> Self {
        fn add(names: &mut HashMap<String, Vec<usize>>, name: String, place: usize) {
            let places = names.entry(name).or_default();
            if places.last() != Some(&place) {
                places.push(place);
            }
        }
        let mut index = Self::default();
        for (place, header) in headers.into_iter().enumerate() {
            add(&mut index.exact, header.into(), place);
            add(&mut index.caseless, header.to_lowercase(), place);
            for form in [plain(header), literal_plain(header)] {
                add(&mut index.plain, form.clone(), place);
                add(&mut index.caseless, form, place);
            }
        }
        index
    }

    /// The columns with this header, or else with this plain form.
    pub fn exactly(&self, name: &str) -> &[usize] {
        self.exact.get(name).or_else(|| self.plain.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The columns that fit exactly, or else regardless of case.
    pub fn find(&self, name: &str) -> &[usize] {
        match self.exactly(name) {
            [] => self.caseless.get(&name.to_lowercase()).map_or(&[], Vec::as_slice),
            places => places,
        }
    }
}
