//! Sets a script's prose, code and outputs in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::methods::Methods;
use super::notes::{figures_to_note, gather_notes, without_first_column};
use super::paper::{Paper, chooses_by};
use super::quotes::filled;
use super::{Options, Part, ReportDocument, Shown, Table, headings, prose, references};
use crate::engine::{Defined, Effect, Output};
use crate::host::Host;
use crate::present::plot::Plot;
use crate::present::typography::typeset;
use crate::present::{Block, Caution, Page};
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{Highlight, Passage, SNAPSHOT, highlight, line_breaks, outline_with};
use crate::text::{Form, Label, Prose};
use crate::value::Value;

impl ReportDocument {
    /// `statements` are those of `text`, and each has its output. `name` is the title if the prose has no heading.
    pub fn new(
        name: &str,
        text: &str,
        statements: &[Statement],
        outputs: &[Output],
        host: &dyn Host,
        options: Options,
    ) -> Self {
        let printed = |output: &Output| match &output.effect {
            Effect::Result { page, .. } => page.cautions.clone(),
            _ => vec![],
        };
        let cautioned = outputs.iter().flat_map(printed).collect();
        let mut builder = Builder { text, options, cautioned, ..Builder::default() };
        let mut images = BTreeMap::new();
        let mut warnings = vec![];
        let is_quote =
            |(statement, _): &(&Statement, &Output)| matches!(statement.kind, StatementKind::Quote(_));
        let (quotes, others): (Vec<_>, Vec<_>) = statements.iter().zip(outputs).partition(is_quote);
        let (quoted, lines) = (
            Vec::from_iter(quotes.iter().map(|it| it.1)),
            Vec::from_iter(others.iter().map(|it| it.0.clone())),
        );
        let mut quotes = quotes.into_iter().peekable();
        for passage in outline_with(text, &lines, |line| filled(text, line, &quoted)) {
            match passage {
                Passage::Prose(lines) | Passage::Discussion(lines) => {
                    builder.parts.append(&mut builder.waiting);
                    builder.parts.push(Part::Prose(prose::tamed(&lines, host, &mut images, &mut warnings)));
                }
                Passage::Comment(place) if text[place.clone()].starts_with(SNAPSHOT) => {}
                Passage::Comment(place) => builder.code(place),
                Passage::Statement(place) => {
                    let (statement, output) = others[place];
                    while let Some((quote, own)) = quotes.next_if(|it| it.0.span.start < statement.span.start)
                    {
                        builder.output(quote, own);
                    }
                    builder.code(statement.span.range());
                    builder.output(statement, output)
                }
            }
        }
        quotes.for_each(|(quote, own)| builder.output(quote, own));
        warnings.append(&mut builder.warnings);
        let mut parts = builder.parts;
        parts.append(&mut builder.waiting);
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
        let closing =
            references::closing(&mut parts, options.states_methods.then(|| builder.methods.section()));
        Self { title, headings: headings::of(&parts), parts, closing, images, warnings }
    }
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    options: Options,
    parts: Vec<Part>,
    /// The last statement's output, which waits for a comment at the end of its line.
    waiting: Vec<Part>,
    code_end: usize,
    figures: usize,
    tables: usize,
    /// The expression that each name stands for, which titles its tables.
    named: BTreeMap<&'a str, Label>,
    params: Vec<&'a str>,
    warnings: Vec<String>,
    /// The cautions that the page shows somewhere.
    cautioned: Vec<Caution>,
    /// The words for the present statement's code, if that is hidden.
    paper: Option<Paper>,
    methods: Methods,
}

impl<'a> Builder<'a> {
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

    fn output(&mut self, statement: &'a Statement, output: &Output) {
        let (mut blocks, defined) = (output.document(self.options.is_brief), output.defined.as_deref());
        if self.options.hides_code
            && matches!(&output.effect, Effect::Result { page, .. } if page.starts_with_code)
        {
            without_first_column(&mut blocks);
        }
        let paper = || {
            Paper::of(defined.into_iter().flat_map(|it| it.entries.iter().chain([&it.label])), &self.named)
        };
        self.paper = self.options.hides_code.then(paper);
        // To choose whom a report is about excludes nobody.
        if self.options.hides_code && chooses_by(&statement.kind, &self.params) {
            return;
        }
        if self.options.states_methods {
            match &self.paper {
                Some(paper) => self.methods.add(statement, output, paper, &self.named),
                None => self.methods.add(statement, output, &paper(), &self.named),
            }
        }
        if let Effect::Notices { notes, cautions } = &output.effect {
            self.notices(statement, notes, cautions, defined);
        }
        match (&statement.kind, defined) {
            (StatementKind::Print(_), Some(defined)) => {
                let (given, blocks) = without_title(blocks, &output.effect);
                let title = given.clone().unwrap_or_else(|| self.title(&defined.label));
                let shown = self.result(&title, blocks, defined);
                let shown = shown.map(|shown| Shown { subject: given.or(shown.subject), ..shown });
                let parts = if let Effect::Result { page, .. } = &output.effect {
                    &page.grid_titles[..]
                } else {
                    &[]
                };
                self.cite(shown, title, parts, defined);
            }
            (StatementKind::Explain(_), Some(defined)) => {
                let shown = self.result(&self.title(&defined.label), blocks, defined);
                self.waiting.extend(shown.map(Part::Result));
            }
            (StatementKind::Task { answer, .. }, Some(defined)) => {
                let page = page_of(defined);
                let shown = self.result(&answer.name.text, page.document(self.options.is_brief), defined);
                self.cite(shown, answer.name.text.to_string(), &page.grid_titles, defined);
            }
            (StatementKind::Let(binding), Some(defined)) => {
                self.params.extend(statement.is_param.then_some(&*binding.name.text));
                self.named.insert(&binding.name.text, defined.label.clone());
            }
            (StatementKind::Help(_), _) if self.options.hides_code => {}
            _ if output.is_aside() => {}
            _ => self.waiting.push(Part::Result(Shown { blocks, ..Shown::default() })),
        }
    }

    fn notices(
        &mut self,
        statement: &Statement,
        notes: &[Prose],
        cautions: &[Caution],
        defined: Option<&Defined>,
    ) {
        // What is said of a number inside a sentence is for the author of that sentence.
        let is_number = defined.is_some_and(|it| it.outcome.value.as_cell().is_some());
        let notes = match statement.kind {
            StatementKind::Quote(_) if self.options.hides_code && is_number => {
                self.warnings.extend(notes.iter().map(Prose::to_string));
                &[]
            }
            _ => notes,
        };
        // A paper doesn't speak of files, but what was left out of one stays.
        let is_for_reader = |note: &&Prose| match statement.kind {
            _ if self.options.is_letter => false,
            StatementKind::Load { .. } if self.options.hides_code => !note.to_string().starts_with("Loaded "),
            StatementKind::Save { .. } => !self.options.hides_code,
            _ => true,
        };
        let worded = |note: &Prose| {
            self.paper.as_ref().and_then(|paper| paper.exclusion(note)).unwrap_or_else(|| self.worded(note))
        };
        let notes = Vec::from_iter(notes.iter().filter(is_for_reader).map(worded));
        self.waiting.extend(notes.into_iter().filter(|note| !note.is_empty()).map(Part::Notice));
        let mut cautions = cautions.to_vec();
        // A result that is named or quoted and never printed would keep its traps from the reader.
        if let (StatementKind::Let(_) | StatementKind::Quote(_), Some(defined @ Defined { outcome, .. })) =
            (&statement.kind, defined)
            && outcome.report.is_some()
        {
            let is_new =
                |own: &Caution| !self.cautioned.iter().any(|it| it.text.contains(&own.text.to_string()));
            cautions.extend(page_of(defined).cautions.into_iter().filter(is_new));
            self.cautioned.extend(cautions.iter().cloned());
        }
        let blocks: Vec<Block> =
            cautions.into_iter().filter_map(|it| self.for_reader(Block::Caution(it))).collect();
        if !blocks.is_empty() {
            let subject = match (&statement.kind, defined) {
                (StatementKind::Let(_), Some(it)) if self.options.hides_code => Some(self.title(&it.label)),
                (StatementKind::Quote(_), Some(it)) => Some(self.title(&it.label)),
                _ => None,
            };
            let caution = Part::Result(Shown { subject, blocks, ..Shown::default() });
            let next_heading = match (&statement.kind, self.parts.last_mut()) {
                (StatementKind::Quote(_), Some(Part::Prose(passage))) => headings::take_closing(passage),
                _ => None,
            };
            match next_heading {
                Some(heading) => self.parts.extend([caution, Part::Prose(heading)]),
                None => self.waiting.push(caution),
            }
        }
    }

    /// The name of a built-in's result is titled as its call is. Any other name is its own title.
    fn title(&self, label: &Label) -> String {
        let is_call =
            |it: &&Label| it.is_result() || self.paper.is_some() && matches!(it.bare(), Form::Call(_));
        let call = |name: &Label| self.named.get(&**name).filter(is_call).unwrap_or(name).clone();
        let title = match label.bare() {
            Form::Field(value, field) => Label::new("", Form::Field(call(value), field.clone())).title(),
            _ => call(label).title(),
        };
        self.paper.as_ref().map_or(title.clone(), |paper| paper.title(&title))
    }

    fn worded(&self, text: &Prose) -> Prose {
        self.paper.as_ref().map_or_else(|| text.clone(), |paper| paper.prose(text))
    }

    /// The block as this report's reader gets it, if anything is left of it.
    fn for_reader(&self, block: Block) -> Option<Block> {
        let left = |text: &Prose| Some(self.worded(text)).filter(|left| !left.is_empty());
        Some(match block {
            Block::Reading(reading) => Block::Reading(left(&reading)?),
            Block::Note(note) => Block::Note(left(&note)?),
            // A caution is never lost.
            Block::Caution(Caution { code, text }) => {
                let code = if self.options.hides_code { "" } else { code };
                Block::Caution(Caution { code, text: left(&text).unwrap_or(text) })
            }
            Block::Figures(figures) if let Some(paper) = &self.paper => Block::Figures(
                figures.iter().map(|it| paper.figure(it)).filter(|it| !it.is_empty()).collect(),
            ),
            Block::Grid(grid) if let Some(paper) = &self.paper => Block::Grid(paper.grid(grid)),
            block => block,
        })
    }

    /// Sets the result's plots, and gives what is left of it.
    fn result(&mut self, title: &str, blocks: Vec<Block>, defined: &Defined) -> Option<Shown> {
        let (mut kept, mut plots) = (vec![], Vec::<Plot>::new());
        let mut captions = vec![];
        for block in blocks {
            match block {
                Block::Plot(plot) => {
                    captions.push(plot.caption.clone());
                    let mut plot = Plot::clone(&plot);
                    self.paper.iter().for_each(|paper| paper.reword(&mut plot));
                    plots.push(plot);
                }
                Block::Reading(reading) if captions.contains(&reading) => {}
                // A figure has one note.
                Block::Note(note) if !plots.is_empty() => {
                    let note = self.worded(&note);
                    plots.iter_mut().for_each(|plot| {
                        plot.caption = Prose::joined([plot.caption.clone(), note.clone()], " ")
                    });
                }
                Block::Paragraph(text) if matches!(defined.outcome.value, Value::Single(_)) => {
                    kept.push(Block::Figures(vec![text]))
                }
                Block::Gap => {}
                block => kept.extend(self.for_reader(block)),
            }
        }
        let has_reading = kept.iter().any(|block| matches!(block, Block::Reading(_)));
        let is_bare = self.options.hides_code && plots.is_empty() && !has_reading;
        for plot in plots {
            self.figures += 1;
            self.waiting.push(Part::Figure { number: self.figures, plot: Arc::new(plot) });
        }
        (!kept.is_empty()).then(|| Shown {
            subject: is_bare.then(|| title.into()),
            blocks: kept,
            ..Shown::default()
        })
    }

    /// Sets a result as a paper would: its grids as a numbered table, and its sentences below.
    fn cite(&mut self, shown: Option<Shown>, title: String, parts: &[&'static str], defined: &Defined) {
        let Some(mut shown) = shown else { return };
        let is_grid = |block: &Block| matches!(block, Block::Grid(_));
        if shown.blocks.iter().any(is_grid) {
            if self.options.hides_code {
                figures_to_note(&mut shown.blocks, &defined.outcome.value, &title);
            }
            gather_notes(&mut shown.blocks);
            self.tables += 1;
            let mut places = (0..shown.blocks.len()).filter(|&place| is_grid(&shown.blocks[place]));
            shown.table = places.next().map(|place| {
                let parts = places.zip(parts.iter().copied().skip(1)).filter(|(_, title)| !title.is_empty());
                Table { number: self.tables, title, place, parts: parts.collect() }
            });
            shown.subject = None;
        }
        let report = defined.outcome.report.iter().filter(|_| !self.options.is_letter);
        let sentences = report.flat_map(|report| report.apa_sentences(defined.digits));
        shown.apa = sentences.map(|sentence| self.worded(&typeset(&sentence))).collect();
        if self.options.offers_working {
            let mut page = Page::new(defined.digits);
            defined.outcome.explain(&mut page);
            shown.working = if page.blocks.is_empty() { vec![] } else { page.document(false) };
        }
        self.waiting.push(Part::Result(shown));
    }
}

/// The title that the author gave a result, and the rest of its blocks.
fn without_title(mut blocks: Vec<Block>, effect: &Effect) -> (Option<String>, Vec<Block>) {
    let title = if let Effect::Result { page, .. } = effect { page.title.clone() } else { None };
    blocks.drain(..usize::from(title.is_some()));
    (title, blocks)
}

/// What a task's answer or a `let` would print.
pub(super) fn page_of(defined: &Defined) -> Page {
    let mut page = Page::new(defined.digits);
    defined.outcome.show(&mut page);
    page
}
