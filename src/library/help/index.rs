//! What a search knows of each page, and how it ranks them.
//!
//! A page has phrases, which are its name, its other names, its summary and the questions that the pages on tasks lead
//! to it with. It scores for each word of the query that it has anywhere, and again for the one phrase that is most like
//! the query. A word counts for more the fewer pages have it.

use std::sync::LazyLock;

use super::articles::{self, COLLECTIONS};
use super::key;
use super::words::{Wanted, stems};
use crate::library::builtins;

/// What a word is worth in the rest of a page's text, where in a phrase it is worth 1.
const IN_TEXT: f64 = 0.35;
/// What a page gains by having a word again and again.
const REPEATED: f64 = 0.2;
/// What a phrase gains for each two words that follow one another in it as they do in the query.
const IN_ORDER: f64 = 0.15;
/// People who search in their own words seldom want the page on a code that they haven't seen.
const LESS_WANTED: [(&str, f64); 3] = [("concepts", 0.95), ("cautions", 0.75), ("errors", 0.6)];

pub(super) struct Entry {
    pub name: &'static str,
    pub terms: Vec<&'static str>,
    pub summary: String,
    /// The stems of each phrase. Its name and its other names come first.
    phrases: Vec<Vec<String>>,
    text: Vec<String>,
    share: f64,
}

pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let functions = builtins().map(|builtin| {
        let results = builtin.forms.iter().filter_map(|form| form.result);
        let fields =
            results.flat_map(|result| result.fields).map(|field| format!("{} {}", field.name, field.about));
        let text: Vec<String> = builtin.paragraphs().into_iter().chain(fields).collect();
        Entry::new(builtin.name, &builtin.search, builtin.summary(), &text, 1.0)
    });
    let articles = COLLECTIONS.iter().flat_map(|collection| {
        let share = LESS_WANTED.iter().find(|(name, _)| *name == collection.name).map_or(1.0, |it| it.1);
        collection.articles.iter().map(move |article| {
            Entry::new(
                article.name,
                &article.also,
                article.summary(),
                &Vec::from_iter(article.paragraphs()),
                share,
            )
        })
    });
    functions.chain(articles).collect()
});

impl Entry {
    fn new(name: &'static str, terms: &[&'static str], summary: String, text: &[String], share: f64) -> Self {
        let questions = articles::tasks().iter().flat_map(|task| task.questions_for(name));
        let sentences = questions.flat_map(|question| question.split_inclusive(['.', '?']));
        let mut phrases = Vec::from_iter([name].iter().chain(terms).map(|name| stems(name)));
        phrases.push(stems(&summary));
        phrases.extend(sentences.map(stems));
        let mut text = stems(&text.join(" "));
        // In running text, a single letter is a symbol of a formula.
        text.retain(|stem| stem.len() > 1);
        text.sort_unstable();
        text.dedup();
        Self { name, terms: terms.into(), summary, phrases, text, share }
    }

    pub fn answers_to(&self, query_key: &str) -> bool {
        self.terms.iter().any(|term| key(term) == query_key)
    }

    /// Whether the word is in its name or in one of its other names.
    pub fn is_named_by(&self, word: &Wanted) -> bool {
        self.phrases[..=self.terms.len()].iter().any(|phrase| phrase.contains(&word.stem))
    }

    /// From 0 to 1: how far the page is about the word.
    pub fn has(&self, word: &Wanted) -> f64 {
        let in_text = IN_TEXT * word.found_in(&self.text);
        self.phrases.iter().map(|phrase| word.found_in(phrase)).fold(in_text, f64::max)
    }
}

/// The words of a query, each with what it is worth.
pub(super) struct Query(Vec<(Wanted, f64)>);

impl Query {
    pub fn new(words: &[String]) -> Self {
        let weighed = |word: Wanted| {
            let pages: f64 = ENTRIES.iter().map(|entry| entry.has(&word)).sum();
            (word, libm::log(1.0 + ENTRIES.len() as f64 / (1.0 + pages)))
        };
        Self(words.iter().map(|word| weighed(Wanted::new(word))).collect())
    }

    pub fn score(&self, entry: &Entry) -> f64 {
        let anywhere = |(word, worth): &(Wanted, f64)| {
            let times: f64 = entry.phrases.iter().chain([&entry.text]).map(|own| word.found_in(own)).sum();
            worth * (entry.has(word) + REPEATED * libm::log1p(times))
        };
        let nearest = entry.phrases.iter().map(|phrase| self.likeness(phrase)).fold(0.0, f64::max);
        entry.share * (self.0.iter().map(anywhere).sum::<f64>() + nearest)
    }

    /// What the words that a phrase has are worth. It is less if the phrase has many others.
    pub fn likeness(&self, phrase: &[String]) -> f64 {
        let (mut found, mut total) = (0.0, 0.0);
        for (word, worth) in &self.0 {
            let own = word.found_in(phrase);
            (found, total) = (found + own, total + own * worth);
        }
        let is_in_order = |pair: &&[(Wanted, f64)]| {
            phrase.windows(2).any(|own| own[0] == pair[0].0.stem && own[1] == pair[1].0.stem)
        };
        let in_order = self.0.windows(2).filter(is_in_order).count() as f64;
        total * (found / phrase.len().max(1) as f64).min(1.0).sqrt() * (1.0 + IN_ORDER * in_order)
    }

    /// From 0 to 1: how much of the query the page is about.
    pub fn coverage(&self, entry: &Entry) -> f64 {
        let covered: f64 = self.0.iter().map(|(word, worth)| worth * entry.has(word)).sum();
        covered / self.0.iter().map(|(_, worth)| worth).sum::<f64>()
    }
}
