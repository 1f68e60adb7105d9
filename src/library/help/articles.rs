//! The pages that are written by hand.
//!
//! In their files, `# name` starts a page. The lines directly below may be `also:`, its other names, and `see:`,
//! related pages. Blank lines then part its paragraphs, of which the first is the summary. A paragraph indented by
//! four spaces is code, and one whose lines all start with `- ` is a list of `term: meaning`.

use std::sync::LazyLock;

use super::see_also;
use crate::diagnostic::Code;
use crate::present::Block;

/// The articles of one file. `help` with its name lists them.
pub struct Collection {
    pub name: &'static str,
    title: &'static str,
    pub articles: Vec<Article>,
}

pub struct Article {
    pub name: &'static str,
    pub also: Vec<&'static str>,
    pub see: Vec<&'static str>,
    pub body: Vec<Block>,
}

pub static COLLECTIONS: LazyLock<[Collection; 5]> = LazyLock::new(|| {
    let collection = |name, title, text: &'static str| Collection { name, title, articles: parse(text) };
    let mut errors = collection("errors", "The codes of errors", include_str!("errors.txt"));
    for article in &mut errors.articles {
        let code = Code::ALL.iter().find(|code| code.name() == article.name);
        article.body.splice(..0, code.map(|code| Block::Paragraph(code.meaning().into())));
    }
    [
        collection("tasks", "What you may want to do", include_str!("tasks.txt")),
        collection("concepts", "The ideas behind the figures", include_str!("concepts.txt")),
        collection("language", "The words of the language", include_str!("language.txt")),
        collection("cautions", "The traps that data can set", include_str!("cautions.txt")),
        errors,
    ]
});

pub(super) fn all() -> impl Iterator<Item = &'static Article> {
    COLLECTIONS.iter().flat_map(|collection| &collection.articles)
}

/// The pages that lead from what people want to do to the functions for it.
pub(super) fn tasks() -> &'static [Article] {
    &COLLECTIONS[0].articles
}

impl Collection {
    pub(super) fn page(&self) -> Vec<Block> {
        let summaries = self.articles.iter().map(|article| (article.name.into(), article.summary()));
        vec![Block::Heading(self.title.into()), Block::Terms(summaries.collect())]
    }
}

impl Article {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.also.iter().copied())
    }

    pub(super) fn paragraphs(&self) -> impl Iterator<Item = String> {
        self.body.iter().filter_map(|block| {
            if let Block::Paragraph(text) = block { Some(text.to_string()) } else { None }
        })
    }

    /// The pages that it lists, each with the question that leads to it.
    pub fn questions(&self) -> impl Iterator<Item = &(String, String)> {
        self.body.iter().flat_map(|block| if let Block::Terms(terms) = block { &terms[..] } else { &[] })
    }

    pub(super) fn questions_for(&self, page: &str) -> impl Iterator<Item = &str> {
        self.questions().filter(move |(own, _)| own == page).map(|(_, question)| &**question)
    }

    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }

    pub fn page(&self) -> Vec<Block> {
        let body = self.body.iter().flat_map(|block| [Block::Gap, block.clone()]).skip(1);
        [Block::Heading(self.name.into())].into_iter().chain(body).chain(see_also(self.see.clone())).collect()
    }
}

fn parse(text: &'static str) -> Vec<Article> {
    let lines: Vec<&str> = text.lines().collect();
    let mut articles: Vec<Article> = vec![];
    for paragraph in lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty()) {
        let list = |label: &str| {
            paragraph
                .iter()
                .filter_map(|line| line.strip_prefix(label))
                .flat_map(|names| names.split(", "))
                .collect()
        };
        match (paragraph[0].strip_prefix("# "), articles.last_mut()) {
            (Some(name), _) => {
                articles.push(Article { name, also: list("also: "), see: list("see: "), body: vec![] })
            }
            (None, Some(article)) => article.body.push(block(paragraph)),
            (None, None) => {}
        }
    }
    articles
}

fn block(lines: &[&str]) -> Block {
    let after = |prefix: &str| lines.iter().map(|line| line.strip_prefix(prefix)).collect::<Option<Vec<_>>>();
    let term = |line: &str| line.split_once(": ").map(|(term, meaning)| (term.into(), meaning.into()));
    let terms = after("- ").and_then(|lines| lines.into_iter().map(term).collect());
    match (after("    "), terms) {
        (Some(code), _) => Block::Code(code.join("\n")),
        (_, Some(terms)) => Block::Terms(terms),
        _ => Block::Paragraph(lines.join(" ").into()),
    }
}
