//! A page of feedback for each student, under the name by which their course site returns it to them.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::attempts::Marked;
use super::handout::points;
use super::marking::Mark;
use super::names::slug;
use super::question::Question;
use super::{Exercise, Key};
use crate::present::digits::exact;
use crate::present::html::{escaped, inline, page, prose};

pub struct Feedback {
    /// With `/` after a folder. It never leads out of the folder that it is written to.
    pub name: String,
    pub html: String,
    /// Whether a site can tell from the name whose it is.
    pub is_returnable: bool,
}

impl Exercise {
    /// For each student who has marks. The notes are for the teacher and may name other students, so they are left out.
    pub fn feedback(&self, key: &Key, title: &str, class: &[Marked]) -> Vec<Feedback> {
        let questions = Vec::from_iter((0..self.tasks.len()).map(|place| {
            // The title and the introduction can stand in the same prose as the first question.
            let asked = Question { exercise: self, key, place }
                .prose()
                .and_then(|it| it.trim().rsplit("\n\n").next());
            asked.map_or(String::new(), |asked| {
                format!("<blockquote>{}</blockquote>\n", prose(asked, 4, &|_| None))
            })
        }));
        let mut taken = HashSet::new();
        let feedback = |marked: &Marked| {
            let prefix = marked.sender.as_ref().and_then(|sender| sender.prefix.as_deref()).map(safe);
            let start = prefix.clone().unwrap_or(format!("{}-", slug(&marked.student)));
            let mut names = (1..).map(|n| {
                if n == 1 { format!("{start}feedback.html") } else { format!("{start}feedback-{n}.html") }
            });
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            Feedback { name, html: written(marked, title, &questions), is_returnable: prefix.is_some() }
        };
        class.iter().filter(|marked| marked.is_marked).map(feedback).collect()
    }
}

/// A site's prefix comes from one part of a path, so only its last character can be a `/`.
fn safe(prefix: &str) -> String {
    prefix.trim_start_matches(['.', '~']).replace(|c: char| c.is_control() || "\\:*?\"<>|".contains(c), "")
}

fn written(marked: &Marked, title: &str, questions: &[String]) -> String {
    let task = |(place, mark): (usize, &Mark)| {
        let (name, earned, possible) = (escaped(&mark.task), exact(mark.points), points(mark.possible));
        let heading = format!("<h3>{}. <code>{name}</code>: {earned} of {possible}</h3>", place + 1);
        format!("{heading}\n{}<p>{}</p>\n", questions[place], inline(&mark.in_words()))
    };
    let overall = marked.adjustment.in_words().into_iter().map(|it| format!("<p>{}</p>\n", inline(&it)));
    let tasks = marked.marks.iter().enumerate().filter(|_| marked.has_task_marks()).map(task);
    let body = format!(
        "<header><h1>{}</h1></header>\n<main>\n<p><b>{}: {} of {}</b></p>\n{}</main>\n",
        escaped(title),
        escaped(&marked.name),
        exact(marked.total()),
        points(marked.possible()),
        overall.chain(tasks).collect::<String>(),
    );
    page(&format!("{title}: {}", marked.name), &body)
}

/// A zip that [`is_own_zip`] knows again.
pub fn zipped<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(vec![]));
    zip.set_comment(COMMENT)?;
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

const COMMENT: &str = "Written by Truescore.";

/// A zip ends in its comment.
pub fn is_own_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK") && bytes.ends_with(COMMENT.as_bytes())
}
