//! The paragraph on the methods used. Each sentence comes from a statement that ran, and none is assumed.

use std::collections::BTreeMap;

use super::Section;
use super::paper::Paper;
use crate::engine::{Defined, Effect, Output};
use crate::library::wording::{Shown, level_percent};
use crate::present::typography::{with_ampersands, with_quotes};
use crate::present::{Block, Page};
use crate::syntax::tree::{Statement, StatementKind};
use crate::text::words::{agree, listed};
use crate::text::{Form, Label, Prose, Span, text};
use crate::value::Value;

/// The nouns of built-ins that only show another result, or score the items for one.
const NO_ANALYSES: [&str; 4] = ["plot", "titled result", "total", "average"];

#[derive(Default)]
pub(super) struct Methods {
    exclusions: Vec<Prose>,
    /// What was computed, such as `correlation`.
    analyses: Vec<&'static str>,
    /// What results say of their own methods.
    details: Vec<Prose>,
    estimates: Vec<Estimate>,
    has_incomplete_cases: bool,
    is_random: bool,
}

/// One that was printed with its interval.
struct Estimate {
    /// `the correlation`.
    kind: String,
    /// `the correlation of math and english`.
    words: String,
    interval: Interval,
}

#[derive(PartialEq)]
struct Interval {
    level: f64,
    /// A table of groups doesn't say.
    method: Option<&'static str>,
}

impl Methods {
    /// `named` has the expression that each earlier name stands for.
    pub fn add(
        &mut self,
        statement: &Statement,
        output: &Output,
        paper: &Paper,
        named: &BTreeMap<&str, Label>,
    ) {
        let is_analysis = matches!(
            statement.kind,
            StatementKind::Print(_)
                | StatementKind::Quote(_)
                | StatementKind::Let(_)
                | StatementKind::Explain(_)
                | StatementKind::Task { .. }
        );
        match (&output.effect, output.defined.as_deref()) {
            (Effect::Notices { notes, .. }, None) => {
                // A `use` says why rows went before it says how many are left.
                let is_use = matches!(statement.kind, StatementKind::Use(_));
                let end = notes.iter().rposition(|note| note.contains(" for good")).filter(|_| is_use);
                let (reasons, rest) = notes.split_at(end.unwrap_or(0));
                self.exclusions.extend(reasons.iter().map(|note| paper.prose(note)));
                let lost = rest.iter().filter(|note| !note.contains("Dropped none"));
                self.exclusions.extend(lost.filter_map(|note| paper.exclusion(note)))
            }
            (effect, Some(defined)) if is_analysis => {
                // A count, a sum or a mean in the prose is no analysis.
                let is_figure = defined.outcome.value.as_cell().is_some()
                    || matches!(defined.label.bare(), Form::Field(_, name) if &**name == "value");
                if !(is_figure && matches!(statement.kind, StatementKind::Quote(_))) {
                    self.add_analyses(&defined.label);
                }
                self.is_random |= defined.is_random;
                match effect {
                    Effect::Result { page, .. } => self.add_printed(defined, page, paper, named),
                    _ if defined.outcome.report.is_some() => {
                        self.add_details(&super::weave::page_of(defined), paper)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn add_analyses(&mut self, label: &Label) {
        let mut pending = vec![label];
        while let Some(label) = pending.pop() {
            match &*label.form {
                Form::Field(owner, _) => pending.push(owner),
                Form::Call(call) => {
                    let noun = call.noun.map(|noun| noun.alone()).filter(|noun| !NO_ANALYSES.contains(noun));
                    noun.into_iter().for_each(|noun| add_once(&mut self.analyses, noun));
                }
                _ => {}
            }
            pending.extend(label.parts().into_iter().rev());
        }
    }

    fn add_details(&mut self, page: &Page, paper: &Paper) {
        page.methods.iter().for_each(|sentence| add_once(&mut self.details, paper.prose(sentence)));
    }

    fn add_printed(&mut self, defined: &Defined, page: &Page, paper: &Paper, named: &BTreeMap<&str, Label>) {
        self.add_details(page, paper);
        let plotted = defined.outcome.value.as_plot().and_then(|plot| plot.sample.as_ref());
        self.has_incomplete_cases |= page.cases.as_ref().is_some_and(|cases| cases.left_out > 0)
            || plotted.is_some_and(|sample| sample.left_out > 0)
            || page.notes.iter().any(|note| note.contains("incomplete row"));
        let Some((name, interval)) = interval_of(defined, page) else { return };
        let label = named.get(&*defined.label).filter(|it| it.is_result()).unwrap_or(&defined.label);
        let kind = noun_of(label).map_or(name, |noun| format!("the {noun}"));
        self.estimates.push(Estimate { kind, words: paper.words(&label.words()), interval });
    }

    pub fn section(self) -> Section {
        let software = text!("The analyses were run in Truescore {}.", env!("CARGO_PKG_VERSION"));
        let mut sentences = self.exclusions.clone();
        sentences.push(software);
        if !self.analyses.is_empty() {
            let all = match self.analyses.split_last() {
                Some((last, rest))
                    if !rest.is_empty() && self.analyses.iter().any(|noun| noun.contains(',')) =>
                {
                    format!("{}; and {last}", rest.join("; "))
                }
                _ => listed(&self.analyses, "and"),
            };
            sentences.push(text!("They included the following: {all}."));
        }
        sentences.extend(self.details.iter().cloned().chain(self.intervals()));
        if self.is_random {
            sentences.push("Random numbers came from a fixed seed, so the results can be reproduced.".into());
        }
        if self.has_incomplete_cases {
            sentences.push(
                "Where a result reports incomplete rows, those cases had a missing value and were left out of that \
                 analysis."
                    .into(),
            );
        }
        let set = |span: &Span| match span {
            Span::Plain(words) => with_symbols(&with_ampersands(&with_quotes(words))),
            span => vec![span.clone()],
        };
        let paragraph = Prose::joined(sentences, " ").spans().iter().flat_map(set).collect();
        Section { heading: Some("Statistical Methods"), paragraphs: vec![paragraph], is_references: false }
    }

    /// A sentence for each level and method. Estimates go by their kind, unless that has intervals of several sorts.
    fn intervals(&self) -> Vec<Prose> {
        let mut kinds = BTreeMap::<&str, Vec<&Interval>>::new();
        let mut sorts = vec![];
        for Estimate { kind, interval, .. } in &self.estimates {
            add_once(kinds.entry(kind).or_default(), interval);
            add_once(&mut sorts, interval);
        }
        let sentence = |interval: &Interval| {
            let mut names = vec![];
            for Estimate { kind, words, .. } in self.estimates.iter().filter(|it| it.interval == *interval) {
                add_once(&mut names, if kinds[kind.as_str()].len() == 1 { kind } else { words });
            }
            let (level, each) = (level_percent(interval.level), agree(names.len(), "the", "each"));
            match (listed(names, "and"), interval.method) {
                (names, Some(method)) => {
                    let method = Prose::from(method).without_code();
                    text!("For {names}, {each} {level} confidence interval comes from {method}.")
                }
                (names, None) => text!("For {names}, the tables give {level} confidence intervals."),
            }
        };
        sorts.into_iter().map(sentence).collect()
    }
}

/// The name of the estimate that a page shows with an interval, and how that was made.
fn interval_of(defined: &Defined, page: &Page) -> Option<(String, Interval)> {
    match &defined.outcome.value {
        Value::Record(record) => {
            let estimate = record.as_estimate()?;
            let (about, shown) = (estimate.about(), Shown::of(estimate, page.digits));
            let interval = shown.ci();
            let shows_it = |block: &Block| matches!(block, Block::Figures(all) if all.iter().any(|it| it.contains(&interval)));
            let method = Some(about.method).filter(|method| !method.is_empty())?;
            (shown.has_interval() && page.blocks.iter().any(shows_it))
                .then(|| (about.name, Interval { level: estimate.sampling().level, method: Some(method) }))
        }
        Value::Table(table) if defined.has_fields_by_group => {
            let (name, level) = table.origin()?.estimate.clone()?;
            Some((name, Interval { level, method: None }))
        }
        _ => None,
    }
}

/// That of the estimate itself, inside `ci`, `where` and `by`.
fn noun_of(label: &Label) -> Option<&'static str> {
    match label.bare() {
        Form::Select { value, .. } => noun_of(value),
        Form::Call(call) if &*call.function == "ci" => noun_of(&call.arguments.first()?.1),
        Form::Call(call) => Some(call.noun?.words),
        _ => None,
    }
}

/// The names of methods are plain words, in which a test's letter is still to be set in italics.
fn with_symbols(words: &str) -> Vec<Span> {
    let span = |word: &str| {
        if ["t", "z", "F"].contains(&word) { Span::Symbol(word.into()) } else { Span::Plain(word.into()) }
    };
    words.split(' ').flat_map(|word| [Span::Plain(" ".into()), span(word)]).skip(1).collect()
}

fn add_once<T: PartialEq>(all: &mut Vec<T>, new: T) {
    if !all.contains(&new) {
        all.push(new);
    }
}
