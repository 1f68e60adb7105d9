//! A report as GitHub's Markdown, with its plots as files.

use std::path::Path;

use pulldown_cmark::{Event, Tag};

use super::headings::Heading;
use super::prose::{edited, parsed, words};
use super::{Part, ReportDocument, Section, Shown};
use crate::host::relative_path;
use crate::present::html::printable;
use crate::present::markdown::{fenced, heading, literal, render, sentence, typeset};
use crate::present::{Block, plot};

/// Ends each plot's file, so that a later report knows what it may replace.
const SIGNATURE: &str = "<!-- Written by `truescore report`, which replaces it on each run. -->";
/// That of the headings in a `help` page.
const HELP_LEVEL: usize = 4;

pub struct Markdown {
    pub page: String,
    pub plots: Vec<PlotFile>,
}

pub struct PlotFile {
    pub name: String,
    pub svg: String,
}

/// Whether a report wrote this file, under this name.
pub fn is_plot_file(name: &str, content: &str) -> bool {
    let number = name.strip_prefix("figure-").and_then(|rest| rest.strip_suffix(".svg"));
    number.is_some_and(|number| number.parse::<usize>().is_ok()) && content.trim_end().ends_with(SIGNATURE)
}

impl ReportDocument {
    /// For a page in `folder`, as the host locates it, whose plots go in the folder there that is named `plot_folder`.
    pub fn markdown(&self, folder: &Path, plot_folder: &str) -> Markdown {
        let (mut page, mut plots) = (format!("# {}\n\n", literal(&self.title)), vec![]);
        let mut is_nested = false;
        let entry = |Heading { level, words, anchor }: &Heading| {
            is_nested |= *level == 2;
            let indent = if is_nested && *level > 2 { "  " } else { "" };
            format!("{indent}- [{}](#{anchor})\n", literal(words))
        };
        let contents: String = self.contents().into_iter().map(entry).collect();
        if !contents.is_empty() {
            page += &format!("**Contents**\n\n{contents}\n---\n\n");
        }
        for part in &self.parts {
            page += &match part {
                Part::Prose(markdown) if markdown.trim().is_empty() => continue,
                Part::Prose(markdown) => {
                    format!("{}\n\n", self.relinked(markdown, folder).trim_matches('\n'))
                }
                Part::Code(code) => fenced("stat", &printable(code)) + "\n\n",
                Part::Notice(text) => render(&[Block::Paragraph(text.clone())], HELP_LEVEL),
                Part::Result(shown) => result(shown),
                Part::Figure { number, plot } => {
                    let name = format!("figure-{number}.svg");
                    let picture = image(&plot.title, &Path::new(plot_folder).join(&name));
                    plots.push(PlotFile {
                        name,
                        svg: format!("{}\n{SIGNATURE}\n", plot::untitled_svg(plot).trim_end()),
                    });
                    let note = (!plot.caption.is_empty())
                        .then(|| typeset(&Block::Note(plot.caption.clone()), HELP_LEVEL));
                    format!(
                        "{}{picture}\n\n{}",
                        heading(&format!("Figure {number}"), &plot.title),
                        note.unwrap_or_default()
                    )
                }
            };
        }
        for Section { heading, paragraphs, .. } in &self.closing {
            page.extend(heading.map(|words| format!("## {words}\n\n")));
            page.extend(paragraphs.iter().map(|text| format!("{}\n\n", sentence(text))));
        }
        Markdown { page: format!("{}\n", page.trim_end()), plots }
    }

    /// The prose's images are relative to the script, and the page's to `folder`.
    fn relinked(&self, markdown: &str, folder: &Path) -> String {
        let (mut events, mut edits) = (parsed(markdown).into_offset_iter(), vec![]);
        while let Some((event, place)) = events.next() {
            if let Event::Start(Tag::Image { dest_url, .. }) = event
                && let Some(found) = self.images.get(&*dest_url)
            {
                let description = words(&mut events, &place);
                edits.push((place, image(&description, &relative_path(folder, &found.file))));
            }
        }
        edited(markdown, edits)
    }
}

fn result(shown @ Shown { subject, apa, .. }: &Shown) -> String {
    let subject =
        subject.iter().map(|subject| render(&[Block::Paragraph(format!("{subject}:").into())], HELP_LEVEL));
    let apa = apa.iter().map(|apa| format!("> **APA:** {}\n\n", sentence(apa)));
    let body = shown.body(
        |block, _| typeset(block, HELP_LEVEL),
        |number, title| heading(&format!("Table {number}"), title),
        |title| format!("*{}*\n\n", literal(title)),
    );
    subject.chain([body]).chain(apa).collect()
}

fn image(description: &str, path: &Path) -> String {
    let byte = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let steps: Vec<String> =
        path.iter().map(|step| step.as_encoded_bytes().iter().map(byte).collect()).collect();
    format!("![{}]({})", literal(description), steps.join("/"))
}
