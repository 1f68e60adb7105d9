//! Finds pages by any words.

use std::cmp::Reverse;

use super::{articles, key};
use crate::diagnostic::nearest;
use crate::library::builtins;
use crate::present::Block;
use crate::words::{clipped, code};

const MOST_RESULTS: usize = 8;
const MOST_WORDS: usize = 12;
const FILLERS: [&str; 22] = [
    "a", "an", "the", "of", "to", "in", "on", "for", "is", "are", "do", "does", "i", "my", "me", "how",
    "what", "and", "with", "can", "find", "get",
];
/// What a word is worth in a page's name, its other names, its summary and the rest of its text.
const WEIGHTS: [usize; 4] = [12, 6, 4, 1];

struct Entry {
    name: &'static str,
    terms: Vec<&'static str>,
    summary: String,
    /// In the order of [`WEIGHTS`].
    words: [Vec<String>; 4],
}

/// How well a page fits a query. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_name: bool,
    is_term: bool,
    /// How many of the query's words it has.
    matched: usize,
    /// Whether one of its names of several words stands in the query.
    has_phrase: bool,
    weight: usize,
}

impl Entry {
    fn new(name: &'static str, terms: &[&'static str], summary: String, text: &str) -> Self {
        let words = [name, &terms.join(" "), &summary, text].map(words);
        Self { name, terms: terms.into(), summary, words }
    }

    fn weight(&self, wanted: &str) -> usize {
        let holds = |words: &[String]| words.iter().any(|word| is_akin(word, wanted));
        // In running text, a single letter is a symbol of a formula.
        let parts = if wanted.len() == 1 { 2 } else { WEIGHTS.len() };
        self.words
            .iter()
            .zip(WEIGHTS)
            .take(parts)
            .filter(|(words, _)| holds(words))
            .map(|(_, weight)| weight)
            .sum()
    }

    fn answers_to(&self, query_key: &str) -> bool {
        self.terms.iter().any(|term| key(term) == query_key)
    }

    fn rank(&self, query_key: &str, wanted: &[String]) -> Rank {
        let weights = wanted.iter().map(|word| self.weight(word));
        let is_phrase =
            |term: Vec<String>| term.len() > 1 && wanted.windows(term.len()).any(|run| run == term);
        Rank {
            is_name: key(self.name) == query_key,
            is_term: self.answers_to(query_key),
            matched: weights.clone().filter(|&weight| weight > 0).count(),
            has_phrase: self.terms.iter().chain([&self.name]).map(|term| words(term)).any(is_phrase),
            weight: weights.sum(),
        }
    }
}

pub(super) fn page(query: &str) -> Vec<Block> {
    let functions = builtins().map(|builtin| {
        let results = builtin.forms.iter().filter_map(|form| form.result);
        let fields =
            results.flat_map(|result| result.fields).map(|field| format!("{} {}", field.name, field.about));
        let text: Vec<String> = builtin.paragraphs().into_iter().chain(fields).collect();
        Entry::new(builtin.name, &builtin.search, builtin.summary(), &text.join(" "))
    });
    let articles = articles::all().map(|article| {
        let text: Vec<&str> = article.paragraphs().collect();
        Entry::new(article.name, &article.also, article.summary().into(), &text.join(" "))
    });
    let entries: Vec<Entry> = functions.chain(articles).collect();

    let typed: Vec<String> = words(query).into_iter().take(MOST_WORDS).collect();
    let is_term = entries.iter().any(|entry| entry.answers_to(&key(query)));
    let wanted =
        if is_term { typed.clone() } else { typed.iter().map(|word| respelt(word, &entries)).collect() };
    let meant = if wanted == typed { query.to_string() } else { wanted.join(" ") };
    let meant_key = key(&meant);
    let mut found: Vec<_> = entries.iter().map(|entry| (entry.rank(&meant_key, &wanted), entry)).collect();
    // Several words that are only scattered through a page's text say little.
    found.retain(|(rank, _)| rank.is_term || rank.weight > wanted.len() || wanted.len() == 1);
    let most = found.iter().map(|(rank, _)| rank.matched).max().unwrap_or(0).max(1);
    found.retain(|(rank, _)| rank.is_term || rank.matched == most);
    found.sort_by_key(|(rank, _)| Reverse(*rank));
    found.truncate(MOST_RESULTS);

    let query = code(clipped(query, 60));
    let Some((_, best)) = found.first() else {
        return vec![Block::Paragraph(format!(
            "Nothing was found for {query}. `help` lists the functions, and `help concepts` the ideas."
        ))];
    };
    let lead = match wanted == typed {
        true if most < wanted.len() && !is_term => {
            format!("No page is about {query}. These have some of its words:")
        }
        true => format!("These pages come nearest to {query}:"),
        false => format!("Nothing was found for {query}. Did you mean {}?", code(meant)),
    };
    vec![
        Block::Paragraph(lead),
        Block::Terms(found.iter().map(|(_, entry)| (entry.name.into(), entry.summary.clone())).collect()),
        Block::Paragraph(format!("To read one, type `help {}`.", best.name)),
    ]
}

/// The word, or if no page has it, the word of a name or a summary that it is most likely a slip for.
fn respelt(word: &str, entries: &[Entry]) -> String {
    if entries.iter().any(|entry| entry.weight(word) > 0) {
        return word.into();
    }
    let known = (0..3).flat_map(|part| entries.iter().flat_map(move |entry| &entry.words[part]));
    nearest(word, known.map(String::as_str)).unwrap_or(word).into()
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace("'s", "").replace("’s", "");
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(String::from).collect()
}

/// Whether `word` is `wanted`, goes on from it, or is its singular.
fn is_akin(word: &str, wanted: &str) -> bool {
    let stem = wanted.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(wanted);
    word == wanted || word == stem || (stem.len() > 3 && word.starts_with(stem))
}
