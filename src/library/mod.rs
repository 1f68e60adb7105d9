//! The built-ins by topic, each declared once. It knows nothing of the terminal or of files.

mod apa;
mod bands;
pub(crate) mod cautions;
mod columns;
mod comparing;
mod correlation;
mod describe;
mod equating;
pub mod frame;
pub mod help;
mod items;
mod latent;
mod nonparametric;
mod planning;
pub(crate) mod plots;
pub(crate) mod quoting;
pub mod references;
mod refusals;
mod regression;
mod reliability;
mod sampling;
mod scores;
mod significance;
mod simulation;
pub(crate) mod survey;
pub mod synonyms;
mod testing;
mod validity;
mod word_order;
pub(crate) mod wording;
mod working;

use std::sync::LazyLock;

use foldhash::HashMap;

use frame::Builtin;

/// What a file of declarations needs.
mod prelude {
    pub(super) use std::fmt::Display;
    pub(super) use std::sync::{Arc, OnceLock};

    pub(super) use super::apa;
    pub(super) use super::bands::*;
    pub(super) use super::frame::*;
    pub(super) use super::plots::naming::{caption, cases_shown, people_shown};
    pub(super) use super::wording::*;
    pub(super) use crate::arithmetic::rounding::tidied;
    pub(super) use crate::data::{
        Cases, Categories, Cell, Cells, Column, Kind, NamedColumn, Notation, Rows, Table,
    };
    pub(super) use crate::diagnostic::{Code, Diagnostic, Fault};
    pub(super) use crate::present::digits::exact;
    pub(super) use crate::present::plot::{Axis, Density, Ink, Mark, Panel, Plot, Point, Rectangle};
    pub(super) use crate::present::{Caution, Digits, Format, Grid, Page, Report};
    pub(super) use crate::stats::distribution::{Distribution, Normal};
    pub(super) use crate::stats::moments::{Comoments, Divisor, Moments};
    pub(super) use crate::stats::order::extremes;
    pub(super) use crate::text::words::*;
    pub(super) use crate::text::{Label, Prose, text, texts};
    pub(super) use crate::value::show::{bare, literal};
    pub(super) use crate::value::{
        About, CallTypes, Content, Estimator, RowsType, Sampling, TableType, Type, Value, Verdict,
    };
}

pub struct Topic {
    pub title: &'static str,
    pub builtins: Vec<Builtin>,
}

/// The whole library, in the order of the reference.
pub static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let topic = |title, files: &[fn() -> Vec<Builtin>]| Topic {
        title,
        builtins: files.iter().flat_map(|file| file()).collect(),
    };
    vec![
        topic("Describing", describe::FILES),
        topic("Columns and tables", columns::FILES),
        topic("Sampling error", sampling::FILES),
        topic("Correlation", correlation::FILES),
        topic("Regression", regression::FILES),
        topic("Comparing means", comparing::FILES),
        topic("Ranks and counts", nonparametric::FILES),
        topic("Planning a study", planning::FILES),
        topic("Reliability", reliability::FILES),
        topic("One person's score", scores::FILES),
        topic("Validity and classification", validity::FILES),
        topic("Items", items::FILES),
        topic("Latent traits", latent::FILES),
        topic("Banks and equating", &[testing::FILES, equating::FILES].concat()),
        topic("Distributions and simulation", simulation::FILES),
        topic("Pictures", plots::FILES),
    ]
});

pub fn builtins() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|topic| &topic.builtins)
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<HashMap<&str, &Builtin>> =
        LazyLock::new(|| builtins().map(|builtin| (builtin.name, builtin)).collect());
    BY_NAME.get(name).copied()
}

/// The built-ins that go by `term` elsewhere, or that a search for it should find.
pub fn known_as(term: &str) -> Vec<&'static Builtin> {
    fn plain(term: &str) -> String {
        term.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }
    // Advice asks about every phrase of a line, at every keystroke.
    static TERMS: LazyLock<Vec<(&Builtin, Vec<String>)>> = LazyLock::new(|| {
        let terms = |it: &Builtin| [it.name].iter().chain(&it.search).map(|term| plain(term)).collect();
        builtins().map(|builtin| (builtin, terms(builtin))).collect()
    });
    let term = plain(term);
    let mut found: Vec<_> = TERMS
        .iter()
        .filter_map(|(builtin, terms)| Some((terms.iter().position(|it| *it == term)?, *builtin)))
        .collect();
    found.sort_by_key(|(place, _)| *place);
    found.into_iter().map(|(_, builtin)| builtin).collect()
}
