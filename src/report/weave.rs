//! Sets a script's prose, code and outputs in order.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Options, Part, Shown, Woven, headings, prose};
use crate::engine::{Defined, Effect, Output};
use crate::host::Host;
use crate::present::{Block, Page};
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{Highlight, Passage, highlight, line_breaks, outline};
use crate::teach::is_snapshot_comment;
use crate::value::{Value, show};

impl Woven {
    /// `statements` are those of `text`, and each has its output. `name` is the title if the prose has no heading.
    pub fn new(
        name: &str,
        text: &str,
        (statements, outputs): (&[Statement], &[Output]),
        host: &dyn Host,
        options: Options,
    ) -> Self {
        let mut loom = Loom { text, options, parts: vec![], waiting: vec![], code_end: 0, figures: 0 };
        let mut images = BTreeMap::new();
        let mut warnings = vec![];
        for passage in outline(text, statements) {
            match passage {
                Passage::Prose(lines) | Passage::Discussion(lines) => {
                    loom.parts.append(&mut loom.waiting);
                    loom.parts.push(Part::Prose(prose::tamed(&lines, host, &mut images, &mut warnings)));
                }
                Passage::Comment(place) if is_snapshot_comment(&text[place.clone()]) => {}
                Passage::Comment(place) => loom.code(place),
                Passage::Statement(place) => loom.statement(&statements[place], &outputs[place]),
            }
        }
        let mut parts = loom.parts;
        parts.append(&mut loom.waiting);
        if statements.iter().any(|statement| matches!(statement.kind, StatementKind::Task { .. })) {
            warnings.push(
                "It shows the answer to each task. `truescore handout` writes the students' copy.".into(),
            );
        }
        if highlight(text)
            .into_iter()
            .any(|(piece, kind)| kind == Highlight::Keyword && &text[piece] == "???")
        {
            warnings.push("The script still has a `???`, so some results are missing.".into());
        }
        let title = headings::take_title(&mut parts).unwrap_or(name.into());
        Self { title, headings: headings::of(&parts), parts, images, warnings }
    }
}

struct Loom<'a> {
    text: &'a str,
    options: Options,
    parts: Vec<Part>,
    /// The last statement's output, which waits for a comment at the end of its line.
    waiting: Vec<Part>,
    code_end: usize,
    figures: usize,
}

impl Loom<'_> {
    fn code(&mut self, place: Range<usize>) {
        let (before, code) = (&self.text[self.code_end..place.start], &self.text[place.clone()]);
        self.code_end = place.end;
        let (is_comment, breaks) = (code.starts_with('#'), line_breaks(before));
        if !is_comment || breaks > 0 {
            self.parts.append(&mut self.waiting);
        }
        if self.options.hides_code {
            return;
        }
        let code = code.replace("\r\n", "\n").replace('\r', "\n");
        match self.parts.last_mut() {
            Some(Part::Code(listing)) => {
                *listing += match breaks {
                    0 => before,
                    1 => "\n",
                    _ => "\n\n",
                };
                *listing += &code;
            }
            _ => self.parts.push(Part::Code(code)),
        }
    }

    fn statement(&mut self, statement: &Statement, output: &Output) {
        self.code(statement.span.range());
        let defined = output.defined.as_deref();
        if let Effect::Notices(notices) = &output.effect {
            let part = |notice: &String| match notice.starts_with("Caution (") {
                true => Part::Caution(notice.clone()),
                false => Part::Notice(notice.clone()),
            };
            self.waiting.extend(notices.iter().map(part));
        }
        let blocks = output.document(self.options.is_brief);
        match (&statement.kind, defined) {
            (StatementKind::Print(expr), Some(defined)) => {
                self.result(&self.text[expr.span.range()], blocks, defined, true)
            }
            (StatementKind::Explain(expr), Some(defined)) => {
                self.result(&self.text[expr.span.range()], blocks, defined, false)
            }
            (StatementKind::Task { answer, .. }, Some(defined)) => self.result(
                &answer.name.text,
                page_of(defined).document(self.options.is_brief),
                defined,
                true,
            ),
            _ if output.is_aside() => {}
            _ => self.waiting.push(Part::Result(Shown { subject: None, blocks, apa: None })),
        }
    }

    fn result(&mut self, subject: &str, blocks: Vec<Block>, defined: &Defined, has_apa: bool) {
        let (mut kept, mut captions) = (vec![], vec![]);
        for block in blocks {
            match block {
                Block::Plot(plot) => {
                    self.figures += 1;
                    captions.push(plot.caption.clone());
                    self.waiting.push(Part::Figure { number: self.figures, plot });
                }
                Block::Reading(reading) if captions.contains(&reading) => {}
                // A text value is data, whose backticks mark nothing.
                Block::Paragraph(text) if matches!(&defined.outcome.value, Value::Single(cell) if cell.text() == Some(&text)) => {
                    kept.push(Block::Figures(vec![text]))
                }
                Block::Gap => {}
                block => kept.push(block),
            }
        }
        if kept.is_empty() {
            return;
        }
        let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
        let names_it = |block: &Block| match block {
            Block::Figures(figures) => figures.first() == Some(&subject),
            block => matches!(block, Block::Reading(_)),
        };
        let is_bare = self.options.hides_code && captions.is_empty() && !kept.iter().any(names_it);
        let report = defined.outcome.report.as_ref().filter(|_| has_apa);
        self.waiting.push(Part::Result(Shown {
            subject: is_bare.then_some(subject),
            blocks: kept,
            apa: report.and_then(|report| report.apa(defined.digits)),
        }));
    }
}

/// What a task's answer would print.
fn page_of(defined: &Defined) -> Page {
    let mut page = Page::new(defined.digits);
    match &defined.outcome.report {
        Some(report) => report.report(&mut page),
        None => show::value(&defined.outcome.value, &mut page),
    }
    page
}
