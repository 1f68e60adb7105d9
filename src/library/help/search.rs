//! Finds pages by any words.

use super::index::{ENTRIES, Entry, Query};
use super::words::{Wanted, stems, words};
use super::{Lacking, articles, key};
use crate::diagnostic::misspelling;
use crate::present::Block;
use crate::text::words::{clipped, code, listed};
use crate::text::{Prose, text};

const MOST_RESULTS: usize = 6;
const MOST_POINTED: usize = 3;
const MOST_WORDS: usize = 12;
/// A page is listed if it has this share of the best one's score.
const LEAST_SHARE: f64 = 0.45;
/// A page that covers less of a query than this only has some of its words.
const LEAST_COVERAGE: f64 = 0.33;
/// In a sentence, a shorter word that no page has is more likely a right word than a misspelt one.
const LEAST_RESPELLED: usize = 7;

/// What a search has found.
struct Found {
    /// The best comes first.
    entries: Vec<&'static Entry>,
    query: Query,
    /// The query with its misspellings corrected, if it had any.
    respelled: Option<String>,
    /// Whether the best page is about the query.
    is_near: bool,
}

fn search(query: &str) -> Found {
    let typed: Vec<String> = words(query).into_iter().take(MOST_WORDS).collect();
    let is_term = ENTRIES.iter().any(|entry| entry.answers_to(&key(query)));
    let corrected = |word: &String| match !is_term && (typed.len() == 1 || word.len() >= LEAST_RESPELLED) {
        true => respelled(word),
        false => word.clone(),
    };
    let wanted: Vec<String> = typed.iter().map(corrected).collect();
    let respelled = (wanted != typed).then(|| wanted.join(" "));
    let meant = key(respelled.as_deref().unwrap_or(query));
    let query = Query::new(&wanted);
    let ranked = |entry: &'static Entry| {
        ([key(entry.name) == meant, entry.answers_to(&meant)], query.score(entry), entry)
    };
    let mut found: Vec<_> = ENTRIES.iter().map(ranked).collect();
    let best = found.iter().map(|(_, score, _)| *score).fold(0.0, f64::max);
    found.retain(|(is_called, score, _)| is_called.contains(&true) || *score > LEAST_SHARE * best);
    found.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let entries = Vec::from_iter(found.into_iter().take(MOST_RESULTS).map(|(.., entry)| entry));
    let is_near = is_term || entries.first().is_some_and(|best| query.coverage(best) >= LEAST_COVERAGE);
    Found { entries, query, respelled, is_near }
}

/// The task that leads to `entry` with the question that is most like the query.
fn task_of(entry: &Entry, query: &Query) -> Option<&'static str> {
    let questions = articles::tasks().iter().flat_map(|task| {
        task.questions_for(entry.name).map(move |question| (query.likeness(&stems(question)), task.name))
    });
    questions.filter(|(likeness, _)| *likeness > 0.0).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

pub(super) fn page(query: &str) -> Vec<Block> {
    if let Some(lacking) = lacking_in(query) {
        let sentences = [Some(lacking.statement()), lacking.instead.map(String::from)];
        return vec![Block::Paragraph(Prose::joined(sentences.into_iter().flatten(), " "))];
    }
    let Found { entries, query: wanted, respelled, is_near } = search(query);
    let Some(best) = entries.first() else {
        // `help me` has no word to search for.
        if words(query).is_empty() && query.contains(char::is_alphabetic) {
            return super::start();
        }
        return vec![Block::Paragraph(text!(
            "Nothing was found for {}. `help` lists the tasks and the functions, and `help concepts` lists the ideas.",
            code(clipped(query, 60))
        ))];
    };
    let query = code(clipped(query, 60));
    let lead = match respelled {
        Some(meant) => format!("Nothing was found for {query}. Did you mean {}?", code(meant)),
        None if is_near => format!("These pages come nearest to {query}:"),
        None => format!("No page is about {query}. These have some of its words:"),
    };
    let task = task_of(best, &wanted).filter(|_| is_near);
    let task = task.map(|task| text!("For the whole task, see `help {task}`."));
    let last = text!("To read one, type `help {}`.", best.name);
    let lead = Block::Paragraph(lead.into());
    let pages =
        Block::Terms(entries.iter().map(|entry| (entry.name.into(), entry.summary.clone())).collect());
    [lead, pages].into_iter().chain(task.into_iter().chain([last]).map(Block::Paragraph)).collect()
}

/// For an error's help: the page other than a function's that goes by `name`, if there is one.
pub fn named_page(name: &str) -> Option<String> {
    let article = articles::all().find(|article| article.names().any(|own| key(own) == key(name)))?;
    Some(format!("See `help {}`. {}", article.name, article.summary()))
}

/// For an error's help: where a search for `query` leads.
pub fn pointer(query: &str) -> String {
    let (found, wanted) = (search(query), Vec::from_iter(words(query).iter().map(|word| Wanted::new(word))));
    // Nobody has asked for this search, so a word in a page's text is too little to go by.
    let is_named = |entry: &&&Entry| wanted.iter().any(|word| entry.is_named_by(word));
    let pages = found.entries.iter().filter(is_named).take(MOST_POINTED);
    match listed(pages.map(|entry| code(format!("help {}", entry.name))), "and") {
        pages if pages.is_empty() => {
            "`help` lists the functions, and `help` with any words searches them.".into()
        }
        pages => format!("You may find what you need in {pages}."),
    }
}

/// The method that the query names and Truescore lacks, unless the query is a name of something that it has.
fn lacking_in(query: &str) -> Option<&'static Lacking> {
    let words: Vec<&str> = query.split_whitespace().take(MOST_WORDS).collect();
    let runs = (1..=words.len()).rev().flat_map(|length| words.windows(length)).map(<[_]>::concat);
    let is_ours = |run: &String| {
        run.contains(char::is_alphabetic) && ENTRIES.iter().any(|entry| entry.answers_to(&key(run)))
    };
    let mut named = runs.map(|run| (Lacking::called(&run), run));
    // Of the names in it, only the longest counts: "predictive power" doesn't ask for a power analysis.
    let (first, run) = named.find(|(lacking, run)| lacking.is_some() || is_ours(run))?;
    first.or_else(|| named.find(|(lacking, other)| lacking.is_some() && !run.contains(other.as_str()))?.0)
}

/// The word, or if no page has it, the word of a name or a summary that it is a misspelling of.
fn respelled(word: &str) -> String {
    let wanted = Wanted::new(word);
    if ENTRIES.iter().any(|entry| entry.has(&wanted) > 0.0) {
        return word.into();
    }
    let names = ENTRIES.iter().map(|entry| entry.name);
    let terms = ENTRIES.iter().flat_map(|entry| entry.terms.iter().copied());
    let summaries = ENTRIES.iter().map(|entry| entry.summary.as_str());
    let known = Vec::from_iter(names.chain(terms).chain(summaries).flat_map(words));
    misspelling(word, known.iter().map(String::as_str)).unwrap_or(word).into()
}
