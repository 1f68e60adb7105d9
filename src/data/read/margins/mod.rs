//! The rows of a table that aren't people: summaries, keys, remarks and the like.
//!
//! A row is left out only on evidence from the file. With half the evidence, the load stops and asks.

mod block;
mod figures;
mod findings;
mod grid;
mod keys;
mod label_column;
mod labelled;
mod layout;
mod odds;
mod outliers;
mod summaries;
mod tally;
mod words;

use super::draft::Draft;
use super::exports::Export;
use super::notation::{Notation, is_missing};
use super::source::Body;
use super::{Problem, Request};
use crate::data::Cells;
use crate::text::Prose;
use findings::{Finding, Findings};
use grid::Grid;
pub(super) use label_column::{LabelColumn, Lead};
pub use words::word_in;

/// What is to become of the rows that aren't people.
#[derive(Default)]
pub(super) struct Margins {
    /// Ascending.
    pub left_out: Vec<usize>,
    pub key: Option<Vec<(String, Cells)>>,
    pub notes: Vec<Prose>,
}

fn grid<'a>(body: &'a Body, headers: &'a [String], notation: Notation) -> Grid<'a> {
    let drafts = body.columns.iter().map(|(place, draft)| (*place, headers[*place].as_str(), draft));
    // In a file with a blank line after every row, a blank line shows nothing.
    let gaps = if 2 * body.gaps.len() < body.rows { &body.gaps[..] } else { &[] };
    Grid::new(body.rows, drafts, gaps, notation)
}

fn search(grid: &Grid, notation: Notation, findings: &mut Findings) {
    layout::find(grid, notation, findings);
    keys::find(grid, notation, findings);
    if !labelled::are_the_data(grid) {
        labelled::set_aside(grid, findings);
        summaries::find(grid, findings);
        labelled::find(grid, findings);
        outliers::find(grid, findings);
        layout::headings(grid, findings);
    }
    keep_items(grid, findings);
}

/// In a bank of items, a row that names its model is an item, even one that is called `mean` and is of average difficulty.
fn keep_items(grid: &Grid, findings: &mut Findings) {
    let column =
        |name: &str| grid.columns.iter().find(|column| column.header.trim().eq_ignore_ascii_case(name));
    let Some(models) = column("item").and(column("b").or(column("b1"))).and(column("model")) else { return };
    findings.rows.retain(|&row, finding| {
        matches!(finding, Finding::RepeatedHeader | Finding::Listed)
            || models.draft.text_at(row).is_none_or(is_missing)
    });
}

impl Margins {
    /// `body` has every column.
    pub fn of(
        body: &Body,
        headers: &[String],
        export: Option<Export>,
        notation: Notation,
        request: Request,
    ) -> Result<Self, Problem> {
        let listed = request.options.drop_lines.as_deref();
        if listed.is_some_and(<[_]>::is_empty) || body.rows == 0 {
            return Ok(Self::default());
        }
        let (grid, mut findings) = (grid(body, headers, notation), Findings::new(body.rows));
        let line_of = |row: usize| body.lines.of(row);
        if export == Some(Export::Canvas) {
            super::exports::test_students(body, headers)
                .for_each(|row| findings.add(row, Finding::TestStudent));
        }
        if export == Some(Export::Qualtrics) {
            let cause = || Finding::Kept("Qualtrics marks it as a preview or a test".into());
            super::exports::previews(body, headers).for_each(|row| findings.add(row, cause()));
        }
        if request.options.is_roster {
            layout::find(&grid, notation, &mut findings);
            findings.rows.retain(|_, finding| !matches!(finding, Finding::Doubtful(_)));
        } else {
            search(&grid, notation, &mut findings);
        }
        if let Some(listed) = listed {
            // A summary may have been worked out with the listed rows or without them, so both are tried.
            for row in listed.iter().flat_map(|lines| body.lines.rows_on(lines, body.rows)) {
                let is_key =
                    grid.signs(row).label.is_some_and(|(word, _)| word.meaning == words::Meaning::Key);
                findings.add(row, if is_key && findings.aside[row] { Finding::Key } else { Finding::Listed });
            }
            search(&grid, notation, &mut findings);
            findings.take_as_answered();
        }
        if let Some(question) = findings.question(request.path, &line_of) {
            return Err(question);
        }
        let keys = findings.rows_with(|finding| *finding == Finding::Key);
        Ok(Self {
            left_out: findings.left_out(),
            key: (!keys.is_empty()).then(|| keys::table(&grid, &keys, notation)),
            notes: findings.notes(&grid, &line_of),
        })
    }

    /// Whether the columns that a script needs, and the labels that were watched for, call for a look at all columns.
    pub fn are_possible(body: &Body, headers: &[String], lead: &Lead, notation: Notation) -> bool {
        let is_plain =
            |text: &str| word_in(text).is_some_and(|word| word.ambiguity < words::Ambiguity::Often);
        let mut grid = grid(body, headers, notation);
        let is_labelled =
            grid.signs.values().any(|it| it.label.is_some_and(|it| it.0.ambiguity < words::Ambiguity::Often));
        let repeats_header = |text: &str| headers.first().is_some_and(|first| first == text);
        if is_labelled
            || !grid.gaps.is_empty()
            || body.noticed.iter().any(|(_, text)| is_plain(text) || text == "KEY" || repeats_header(text))
            || body.last_row.iter().any(|cell| word_in(cell).is_some() && !lead.is_usual(cell))
            || lead.has_labels
            || super::export_labels::filled(&body.last_row).count() == 1
        {
            return true;
        }
        let mut nameless = vec![];
        for (row, text) in &body.noticed {
            match word_in(text) {
                Some(word) => grid.add_label(*row, word, usize::MAX),
                None => nameless.push(*row),
            }
        }
        grid.add_unlike(&nameless, true);
        (grid.has_ids, grid.naming_columns) = (lead.has_ids, 1);
        let mut findings = Findings::new(body.rows);
        keys::find(&grid, notation, &mut findings);
        summaries::find(&grid, &mut findings);
        labelled::find(&grid, &mut findings);
        outliers::find(&grid, &mut findings);
        !findings.rows.is_empty() || grid.figures.is_empty() && !nameless.is_empty()
    }
}

/// The rows of a table that `load` wouldn't take for people without a word, each with the column of any label.
pub fn mistakable_rows(columns: &[(&str, Cells)]) -> Vec<(usize, Option<usize>)> {
    let has_word = |cells: &Cells| matches!(cells, Cells::Texts(_, texts) if texts.iter().any(|text| word_in(text).is_some()));
    let rows = columns.first().map_or(0, |(_, cells)| cells.len());
    if rows == 0 || !columns.iter().any(|(_, cells)| has_word(cells) || cells.missing_count() > 0) {
        return vec![];
    }
    let drafts: Vec<Draft> = columns.iter().map(|(_, cells)| Draft::from(cells.clone())).collect();
    let drafts =
        columns.iter().zip(&drafts).enumerate().map(|(place, ((header, _), draft))| (place, *header, draft));
    let (grid, mut findings) = (Grid::new(rows, drafts, &[], Notation::POINT), Findings::new(rows));
    search(&grid, Notation::POINT, &mut findings);
    findings.rows.keys().map(|&row| (row, grid.signs(row).label.map(|(_, place)| place))).collect()
}
