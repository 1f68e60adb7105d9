//! Weaves a script and what it printed into one page. It knows nothing of the terminal, and writes no file.

mod headings;
mod html;
mod markdown;
mod prose;
mod weave;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use markdown::{Markdown, PlotFile, is_plot_file};

use crate::present::Block;
use crate::present::plot::Plot;
use headings::Heading;
use prose::Image;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub hides_code: bool,
    /// Leaves out the readings.
    pub is_brief: bool,
}

/// A report, before its format is chosen.
pub struct Woven {
    title: String,
    parts: Vec<Part>,
    /// Those of the prose, in order, without the title.
    headings: Vec<Heading>,
    /// By the path that the prose gives.
    images: BTreeMap<String, Image>,
    /// What the author should know before handing the report on.
    pub warnings: Vec<String>,
}

enum Part {
    /// Markdown that holds no raw HTML, and no image but those in [`Woven::images`].
    Prose(String),
    Code(String),
    /// What was read, written or left out.
    Notice(String),
    /// A caution about a statement that prints nothing.
    Caution(String),
    Result(Shown),
    Figure {
        number: usize,
        plot: Arc<Plot>,
    },
}

struct Shown {
    /// The code that it is the result of, where nothing else says so.
    subject: Option<String>,
    blocks: Vec<Block>,
    apa: Option<String>,
}
