//! A report as a Word file.

mod equations;
mod prose;

use std::io;

use super::{Part, ReportDocument, Section, Shown, coloured};
use crate::present::plot::Plot;
use crate::present::plot::image::png;
use crate::present::word::{self, Package, Picture, character_style, lines, paragraph, run};
use crate::text::words::{agree, code, some_of};

pub struct WordFile {
    pub bytes: Vec<u8>,
    /// What this format couldn't show.
    pub warnings: Vec<String>,
}

struct Writer<'a> {
    report: &'a ReportDocument,
    package: Package,
    /// How many of the report's headings have been set.
    headings: usize,
    warnings: Vec<String>,
}

impl ReportDocument {
    pub fn docx(&self) -> io::Result<WordFile> {
        let mut writer = Writer { report: self, package: Package::default(), headings: 0, warnings: vec![] };
        let mut body = paragraph("Title", "", &run("", &self.title));
        for part in &self.parts {
            body += &match part {
                Part::Prose(markdown) => writer.prose(markdown),
                Part::Code(code) => listing(code),
                Part::Notice(text) => paragraph("BodyText", "", &word::running(text)),
                Part::Result(shown) => result(shown),
                Part::Figure { number, plot } => writer.figure(*number, plot)?,
            };
        }
        body.extend(self.closing.iter().map(section));
        Ok(WordFile { bytes: writer.package.finish(&self.title, &body)?, warnings: writer.warnings })
    }
}

impl Writer<'_> {
    /// As PNG, which every program that reads Word's files shows alike.
    fn figure(&mut self, number: usize, plot: &Plot) -> io::Result<String> {
        let drawn = png(&Plot { title: String::new(), sample: None, ..plot.clone() })?;
        if !drawn.lacking.is_empty() {
            self.warnings.push(format!(
                "The fonts for figures lack {}, so in Figure {number} {}.",
                some_of(drawn.lacking.iter().map(code), 5),
                agree(drawn.lacking.len(), "it is drawn as a box", "they are drawn as boxes")
            ));
        }
        let description = format!("{}. {}", plot.title.trim_end_matches('.'), plot.caption).replace('`', "");
        let picture = self.package.picture(Picture::new(drawn.bytes)?, description.trim());
        let (keep, note) = match plot.caption.is_empty() {
            true => ("", String::new()),
            false => ("<w:keepNext/>", word::note("FigureNote", &plot.caption)),
        };
        Ok(word::heading("Figure", number, &plot.title) + &paragraph("Figure", keep, &picture) + &note)
    }
}

fn result(shown @ Shown { subject, apa, .. }: &Shown) -> String {
    let mut xml = String::from_iter(subject.iter().map(|words| paragraph("Subject", "", &run("", words))));
    xml += &shown.body(
        word::block,
        |number, title| word::heading("Table", number, title),
        |title| paragraph("CaptionTitle", "", &run("", title)),
    );
    xml.extend(apa.iter().map(|sentence| paragraph("APASentence", "", &word::running(sentence))));
    xml
}

fn listing(code: &str) -> String {
    let piece = |(text, colour): (&str, Option<&str>)| {
        lines(&colour.map_or(String::new(), |colour| character_style(&format!("Code-{colour}"))), text)
    };
    paragraph("SourceCode", "", &String::from_iter(coloured(code).into_iter().map(piece)))
}

fn section(Section { heading, paragraphs, is_references }: &Section) -> String {
    let style = if *is_references { "Bibliography" } else { "BodyText" };
    let heading = heading.iter().map(|words| paragraph("Heading1", "", &run("", words)));
    heading.chain(paragraphs.iter().map(|text| paragraph(style, "", &word::running(text)))).collect()
}
