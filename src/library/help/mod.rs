//! The pages of `help`: on functions from their declarations, and on everything else from the text files here.

mod articles;
mod function;
mod index;
mod lacking;
mod search;
mod sources;
mod words;

pub use articles::{Article, COLLECTIONS, Collection};
pub use function::{description, function_page};
pub use lacking::{LACKING, Lacking};
pub use search::{named_page, pointer};

use super::{TOPICS, Topic, builtins, known_as};
use crate::present::Block;
use crate::text::text;
use crate::text::words::{code, listed};

/// The letters that the first page has for the functions of one topic, which make one line.
const TOPIC_ROOM: usize = 63;

const STATEMENTS: [(&str, &str); 6] = [
    ("load scores.csv", "Read a table. Its columns are then known by name."),
    ("r(math, english)", "Print a result and what it means. Add `where ...` or `by ...`."),
    ("explain sd(math)", "Work it out step by step."),
    ("let total = a + b", "Name a value. `fn half(x) = x / 2` names a formula."),
    ("keep a > 0", "Drop the other rows for good. `use data where a > 0` hides them."),
    ("save data to new.csv", "Write a table."),
];

/// Every page that `wanted` names, or else a search for it. Without it, the page to start from.
pub fn page(wanted: Option<&str>) -> Vec<Block> {
    let Some(wanted) = wanted else { return start() };
    // A whole call asks about its function.
    let function = wanted.split_once('(').map(|(function, _)| function.trim());
    let wanted = function.filter(|function| !known_as(function).is_empty()).unwrap_or(wanted);
    let wanted_key = key(wanted);
    let is_named = |name: &str| key(name) == wanted_key;
    let articles = articles::all().filter(|article| article.names().any(is_named)).map(|article| {
        // The list comes from the declarations, so that it is never out of date.
        let list = (article.name == "design").then(|| [Block::Gap, Block::Paragraph(for_designs())]);
        let mut page = article.page();
        page.splice(article.body.len() * 2..article.body.len() * 2, list.into_iter().flatten());
        page
    });
    let functions = builtins().filter(|builtin| is_named(builtin.name)).map(|builtin| {
        [vec![Block::Heading(builtin.name.into())], function_page(builtin, &str::to_string)].concat()
    });
    let topics =
        TOPICS.iter().filter(|topic| is_named(topic.title) || is_named(short_title(topic))).map(topic_page);
    let collections = COLLECTIONS.iter().filter(|collection| is_named(collection.name)).map(Collection::page);
    let pages: Vec<_> = articles.chain(functions).chain(topics).chain(collections).collect();
    // An author's name, such as Cronbach, may also be the name of a page or a search term.
    match sources::page(wanted) {
        Some(references) if !pages.is_empty() => [pages, vec![references]].concat().join(&Block::Gap),
        Some(references) if known_as(wanted).is_empty() => references,
        Some(references) => [references, search::page(wanted)].join(&Block::Gap),
        None if pages.is_empty() => search::page(wanted),
        None => pages.join(&Block::Gap),
    }
}

fn for_designs() -> crate::text::Prose {
    let names = builtins()
        .map(|builtin| builtin.name)
        .filter(|&name| name == "bootstrap" || !super::survey::forms(name).is_empty());
    text!(
        "These functions allow for sampling weights, clusters and plausible values: {}.",
        listed(names.map(code), "and")
    )
}

/// The name of every page, in alphabetical order, for completion.
pub fn topics() -> Vec<&'static str> {
    let mut names: Vec<_> = articles::all()
        .map(|article| article.name)
        .chain(builtins().map(|builtin| builtin.name))
        .chain(COLLECTIONS.iter().map(|collection| collection.name))
        .chain([sources::ALL])
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn start() -> Vec<Block> {
    let functions = |topic: &Topic| {
        let mut names = Vec::from_iter(topic.builtins.iter().map(|builtin| builtin.name));
        let all = names.len();
        while names.join(" ").len() > TOPIC_ROOM {
            names.pop();
        }
        names.extend((names.len() < all).then_some("…"));
        (short_title(topic).to_string(), names.join(" "))
    };
    let tasks = articles::tasks().iter().map(|task| (format!("help {}", task.name), task.summary()));
    vec![
        Block::Heading("Tasks".into()),
        Block::Terms(tasks.collect()),
        Block::Heading("Statements".into()),
        Block::Terms(STATEMENTS.map(|(example, meaning)| (example.into(), meaning.into())).into()),
        Block::Heading("Functions".into()),
        Block::Terms(TOPICS.iter().map(functions).collect()),
        Block::Gap,
        Block::Paragraph(text!(
            "Try `help describing`, `help sem` or a question of your own. Course: `truescore learn`. Lists: {}.",
            listed(COLLECTIONS[1..].iter().map(|collection| code(format!("help {}", collection.name))), "or")
        )),
    ]
}

/// The longest title takes room from every line of the first page.
fn short_title(topic: &Topic) -> &'static str {
    topic.title.split(" and ").next().filter(|_| topic.title.len() > 21).unwrap_or(topic.title)
}

fn topic_page(topic: &Topic) -> Vec<Block> {
    let summaries = topic.builtins.iter().map(|builtin| (builtin.name.into(), builtin.summary()));
    vec![Block::Heading(format!("Functions: {}", topic.title)), Block::Terms(summaries.collect())]
}

/// A name without its case, spaces and punctuation, so that `p-value` is `p value`. A symbol stays as it is.
fn key(name: &str) -> String {
    let plain = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if plain.is_empty() { name.into() } else { plain }
}

fn see_also<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Block> {
    let names: Vec<String> = names.into_iter().map(code).collect();
    match names.is_empty() {
        true => vec![],
        false => vec![Block::Gap, Block::Paragraph(text!("See also the help on {}.", names.join(", ")))],
    }
}
