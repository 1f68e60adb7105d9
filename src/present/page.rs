//! The page that a result writes itself on.

use std::any::Any;

use super::{Block, Caution, Digits, Grid};
use crate::text::{Label, Prose};

/// A result that can say what it means. It is asked only when it is printed, so work that only a reading or a
/// caution needs belongs here and not in the result's constructor.
pub trait Report: Any + Send + Sync {
    /// The figures, then the reading, then any cautions.
    fn report(&self, page: &mut Page);

    /// The worked solution, if a course works this by hand.
    fn explain(&self, _page: &mut Page) {}

    /// A sentence in APA style to copy into a paper.
    fn apa(&self, _digits: Digits) -> Option<Prose> {
        None
    }

    /// Its figures inside a sentence of the author's, if they aren't an estimate and a test.
    fn quoted(&self, _digits: Digits) -> Option<Prose> {
        None
    }

    /// Its sentence, or one for each of a few groups.
    fn apa_sentences(&self, digits: Digits) -> Vec<Prose> {
        self.apa(digits).into_iter().collect()
    }
}

impl<F: Fn(&mut Page) + Send + Sync + 'static> Report for F {
    fn report(&self, page: &mut Page) {
        self(page);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub digits: Digits,
    /// The one that its author gave it.
    pub title: Option<String>,
    pub blocks: Vec<Block>,
    /// For each grid, what it shows. A report sets that above all but the first, which has the result's title.
    pub grid_titles: Vec<&'static str>,
    pub sentences: Vec<Prose>,
    pub cautions: Vec<Caution>,
    pub notes: Vec<Prose>,
    /// Whole sentences on how it was computed, which only a report's paragraph on methods shows.
    pub methods: Vec<Prose>,
    /// Whether the first column of its grid is code, which a paper leaves out.
    pub starts_with_code: bool,
    /// What the figures say of the rows that were used.
    pub cases: Option<CasesUsed>,
    /// Whether they name the design of the sample.
    pub names_design: bool,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct CasesUsed {
    pub n: usize,
    pub left_out: usize,
    #[serde(rename = "where")]
    pub condition: Option<Label>,
}

impl Page {
    pub fn new(digits: Digits) -> Self {
        Self { digits, ..Self::default() }
    }

    /// A line of figures. Empty ones are left out.
    pub fn figures(&mut self, figures: impl IntoIterator<Item = impl Into<Prose>>) {
        let figures = figures.into_iter().map(Into::into).filter(|figure| !figure.is_empty());
        self.blocks.push(Block::Figures(figures.collect()));
    }

    pub fn grid(&mut self, grid: Grid) {
        self.titled_grid("", grid);
    }

    /// For a grid that may follow another.
    pub fn titled_grid(&mut self, title: &'static str, grid: Grid) {
        self.grid_titles.push(title);
        if self.needs_gap() {
            self.blocks.push(Block::Gap);
        }
        self.blocks.push(Block::Grid(grid));
    }

    /// Whether what comes next would run into the last block.
    fn needs_gap(&self) -> bool {
        matches!(self.blocks.last(), Some(Block::Grid(_) | Block::Equation { .. } | Block::Plot(_)))
    }

    /// Adds to the reading.
    pub fn say(&mut self, sentences: impl Into<Prose>) {
        self.sentences.push(sentences.into());
    }

    pub fn caution(&mut self, caution: impl IntoIterator<Item = Caution>) {
        self.cautions.extend(caution);
    }

    pub fn note(&mut self, note: impl Into<Prose>) {
        self.notes.push(note.into());
    }

    pub fn method(&mut self, sentence: impl Into<Prose>) {
        self.methods.push(sentence.into());
    }

    /// A step of a worked solution: `left = first`, then `= second` and so on. A repeated step is left out.
    pub fn equation(&mut self, left: impl Into<String>, steps: impl IntoIterator<Item = impl Into<Prose>>) {
        let mut steps: Vec<String> = steps.into_iter().map(|step| step.into().to_string()).collect();
        steps.dedup();
        if !self.blocks.is_empty() {
            self.blocks.push(Block::Gap);
        }
        self.blocks.push(Block::Equation { left: left.into(), steps });
    }

    pub fn reading(&self) -> Prose {
        Prose::joined(self.sentences.clone(), " ")
    }

    /// Everything in the order in which it is shown. `brief` leaves out the reading.
    pub fn document(&self, brief: bool) -> Vec<Block> {
        let mut blocks = Vec::from_iter(self.title.clone().map(Block::Heading));
        blocks.extend(self.blocks.iter().cloned());
        if !brief && !self.sentences.is_empty() {
            if self.needs_gap() {
                blocks.push(Block::Gap);
            }
            blocks.push(Block::Reading(self.reading()));
        }
        blocks.extend(self.cautions.iter().cloned().map(Block::Caution));
        blocks.extend(self.notes.iter().cloned().map(Block::Note));
        blocks
    }
}
