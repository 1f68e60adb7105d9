//! Finds pages by any words.

use std::cmp::Reverse;

use super::{articles, key};
use crate::diagnostic::nearest;
use crate::library::builtins;
use crate::present::Block;
use crate::present::words::{clipped, code};

const MOST_RESULTS: usize = 8;
const MOST_WORDS: usize = 12;
const FILLERS: [&str; 20] = [
    "a", "an", "the", "of", "to", "in", "on", "for", "is", "are", "do", "does", "i", "my", "me", "how", "what",
    "and", "with", "can",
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

impl Entry {
    fn new(name: &'static str, terms: &[&'static str], summary: String, text: &str) -> Self {
        let words = [name, &terms.join(" "), &summary, text].map(words);
        Self { name, terms: terms.into(), summary, words }
    }

    fn weight(&self, wanted: &str) -> usize {
        let holds = |words: &[String]| words.iter().any(|word| is_akin(word, wanted));
        self.words.iter().zip(WEIGHTS).filter(|(words, _)| holds(words)).map(|(_, weight)| weight).sum()
    }

    /// Whether the query is one of its other names, how many of the words it has, and how prominently.
    fn rank(&self, query: &str, wanted: &[String]) -> (bool, usize, usize) {
        let weights = wanted.iter().map(|word| self.weight(word));
        let is_term = self.terms.iter().any(|term| key(term) == query);
        (is_term, weights.clone().filter(|&weight| weight > 0).count(), weights.sum())
    }
}

pub(super) fn page(query: &str) -> Vec<Block> {
    let functions = builtins().map(|builtin| {
        let results = builtin.forms.iter().filter_map(|form| form.result);
        let fields = results.flat_map(|result| result.fields).map(|field| format!("{} {}", field.name, field.about));
        let text: Vec<String> = builtin.paragraphs().into_iter().chain(fields).collect();
        Entry::new(builtin.name, &builtin.search, builtin.summary(), &text.join(" "))
    });
    let articles = articles::all().map(|article| {
        let text: Vec<&str> = article.paragraphs().collect();
        Entry::new(article.name, &article.also, article.summary().into(), &text.join(" "))
    });
    let entries: Vec<Entry> = functions.chain(articles).collect();

    let typed: Vec<String> = words(query).into_iter().take(MOST_WORDS).collect();
    let is_term = entries.iter().any(|entry| entry.rank(&key(query), &[]).0);
    let wanted = if is_term { typed.clone() } else { typed.iter().map(|word| respelt(word, &entries)).collect() };
    let meant = if wanted == typed { query.to_string() } else { wanted.join(" ") };
    let meant_key = key(&meant);
    let mut found: Vec<_> = entries.iter().map(|entry| (entry.rank(&meant_key, &wanted), entry)).collect();
    let most = found.iter().map(|((_, matched, _), _)| *matched).max().unwrap_or(0).max(1);
    found.retain(|((is_term, matched, _), _)| *is_term || *matched == most);
    found.sort_by_key(|(rank, entry)| Reverse((key(entry.name) == meant_key, *rank)));
    found.truncate(MOST_RESULTS);

    let query = code(clipped(query, 60));
    let Some((_, best)) = found.first() else {
        return vec![Block::Paragraph(format!(
            "Nothing was found for {query}. `help` lists the functions, and `help concepts` the ideas."
        ))];
    };
    let lead = match wanted == typed {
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
