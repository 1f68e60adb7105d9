//! Weaves a script and what it printed into one page. It knows nothing of the terminal, and writes no file.

mod headings;
mod html;
mod markdown;
mod math;
mod methods;
mod notes;
mod paper;
mod prose;
mod quotes;
mod references;
mod weave;
#[cfg(feature = "png")]
mod word;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use html::listing;
pub use markdown::{Markdown, PlotFile, is_plot_file};
#[cfg(feature = "png")]
pub use word::WordFile;

use crate::present::Block;
use crate::present::plot::Plot;
use crate::syntax::{Highlight, highlight};
use crate::text::Prose;
use headings::Heading;
use prose::Image;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub hides_code: bool,
    /// Leaves out the readings.
    pub is_brief: bool,
    /// Folds each result's worked solution away below it, in HTML.
    pub offers_working: bool,
    /// Adds a paragraph on the methods used.
    pub states_methods: bool,
    /// Leaves out what only a paper needs: the APA sentences, and the account of the data's rows.
    pub is_letter: bool,
}

/// A report, before its format is chosen.
pub struct ReportDocument {
    pub title: String,
    parts: Vec<Part>,
    /// The methods and the references, which only the whole document has.
    closing: Vec<Section>,
    /// Those of the prose, in order, without the title.
    headings: Vec<Heading>,
    /// By the path that the prose gives.
    images: BTreeMap<String, Image>,
    /// What the author should know before handing the report on.
    pub warnings: Vec<String>,
}

struct Section {
    /// `None` if the prose already ends with it.
    heading: Option<&'static str>,
    paragraphs: Vec<Prose>,
    is_references: bool,
}

enum Part {
    /// Markdown that holds no raw HTML, and no image but those in [`ReportDocument::images`].
    Prose(String),
    Code(String),
    /// What was read, written or left out.
    Notice(Prose),
    Result(Shown),
    Figure {
        number: usize,
        plot: Arc<Plot>,
    },
}

#[derive(Default)]
struct Shown {
    /// What it is the result of, where nothing else says so.
    subject: Option<String>,
    blocks: Vec<Block>,
    table: Option<Table>,
    apa: Vec<Prose>,
    working: Vec<Block>,
}

/// A result's grids count as one table.
struct Table {
    number: usize,
    title: String,
    /// That of its first grid among the result's blocks.
    place: usize,
    /// The place and the title of each further grid that has one.
    parts: Vec<(usize, &'static str)>,
}

impl Shown {
    /// Each block as `write` sets it, given the next. `heading` sets the table's number and title, and `part` the title
    /// of a further grid.
    fn body(
        &self,
        write: fn(&Block, Option<&Block>) -> String,
        heading: fn(usize, &str) -> String,
        part: fn(&str) -> String,
    ) -> String {
        let mut body = String::new();
        for (place, block) in self.blocks.iter().enumerate() {
            if let Some(table) = &self.table {
                body.extend((table.place == place).then(|| heading(table.number, &table.title)));
                body.extend(
                    table.parts.iter().filter(|(own, _)| *own == place).map(|(_, title)| part(title)),
                );
            }
            body += &write(block, self.blocks.get(place + 1));
        }
        body
    }
}

/// All the pieces of some code, each with the name of its colour if it has one.
fn coloured(code: &str) -> Vec<(&str, Option<&'static str>)> {
    let (mut pieces, mut end) = (vec![], 0);
    for (piece, kind) in highlight(code) {
        let colour = match kind {
            Highlight::Keyword => "keyword",
            Highlight::Function => "function",
            Highlight::Label => "label",
            Highlight::Number => "constant",
            Highlight::Text | Highlight::Path => "text",
            Highlight::Comment | Highlight::Prose => "comment",
            _ => continue,
        };
        pieces.push((&code[end..piece.start], None));
        end = piece.end;
        pieces.push((&code[piece], Some(colour)));
    }
    pieces.push((&code[end..], None));
    pieces
}
