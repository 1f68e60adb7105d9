//! A sheet's cells as a source of rows.

use std::ops::Range;

use rayon::prelude::*;

use super::details::Details;
use super::entries::{Entries, Value};
use super::halt::Halt;
use crate::data::TextsBuilder;
use crate::data::read::draft::{Declared, Draft, compact};
use crate::data::read::notation::could_be_share;
use crate::data::read::source::{Body, Line, Plan, RowSource, Stop};
use crate::data::read::{Problem, Request};
use crate::diagnostic::limits;
use crate::text::words::{agree, counted};
use crate::text::{Prose, text};

/// Rows among which the header is looked for: at least, and as many more as have so many cells.
const TOP_ROWS: usize = 12;
const TOP_CELLS: usize = 10_000;

pub(super) struct Sheet {
    entries: Entries,
    /// The rows that hold anything and aren't skipped, and the columns that they span.
    rows: Vec<u32>,
    columns: Range<u32>,
    top: Vec<Line>,
}

impl Sheet {
    pub fn new(
        mut entries: Entries,
        details: &Details,
        request: Request,
        notes: &mut Vec<Prose>,
    ) -> Result<Self, Problem> {
        let problem = |halt: Halt| halt.problem(request);
        entries.mark_unsaved(&details.unsaved).map_err(problem)?;
        let (rows, columns) = entries.extent(request.options.skip.unwrap_or(0).min(u32::MAX as usize) as u32);
        let height = rows.last().map_or(0, |&last| u64::from(last) + 1);
        Halt::unless_within_limits(height * columns.len() as u64, 0).map_err(problem)?;
        let mut sheet = Self { entries, rows, columns, top: vec![] };
        notes.extend(
            sheet.spread_merged(details).map_err(problem)?.map(|first| {
                text!("Gave a merged cell's value to each of its rows, as in {}.", address(first))
            }),
        );
        notes.extend(sheet.first_percent().map(|it| {
            text!("Read the cells shown as percentages, such as {}, as shown: 85% is 85.", address(it))
        }));
        let mut hidden = details.hidden_rows.iter().flat_map(|rows| &sheet.rows[sheet.places_of(rows)]);
        if let Some(first) = hidden.next() {
            let rows = 1 + hidden.count();
            let (all, which) = (counted(rows, "hidden row"), agree(rows, "it is", "the first is"));
            notes.push(text!(
                "Read {all} like any other; {which} row {}. A filter in the sheet doesn't apply here.",
                first + 1
            ));
        }
        let top_rows = TOP_ROWS.max(TOP_CELLS / sheet.columns.len());
        sheet.top = sheet.rows.iter().take(top_rows).map(|&row| sheet.line(row)).collect();
        Ok(sheet)
    }

    /// Those of [`Sheet::rows`] that lie within `rows`.
    fn places_of(&self, rows: &Range<u32>) -> Range<usize> {
        let place = |row: u32| self.rows.partition_point(|&own| own < row);
        place(rows.start)..place(rows.end.max(rows.start))
    }

    /// Gives a merged cell's value to each later row of it that holds anything, and returns the first such place.
    fn spread_merged(&mut self, details: &Details) -> Result<Option<(u32, u32)>, Halt> {
        let (mut first, mut copies) = (None, 0);
        for &(column, ref rows) in &details.merged {
            let stored = self.entries.get(rows.start, column);
            if let [top, below @ ..] = &self.rows[self.places_of(rows)]
                && *top == rows.start
                && !stored.is_empty()
                && copies <= limits::SHEET_CELLS
            {
                below.iter().try_for_each(|&row| self.entries.fill((row, column), stored))?;
                (first, copies) = (first.or(below.first().map(|&row| (row, column))), copies + below.len());
            }
        }
        Ok(first)
    }

    fn first_percent(&self) -> Option<(u32, u32)> {
        let rows = self.rows.iter().filter(|_| self.entries.has_percents());
        let mut places = rows.flat_map(|&row| self.columns.clone().map(move |column| (row, column)));
        places.find(|&(row, column)| matches!(self.entries.at(row, column), Value::Percent(_)))
    }

    fn row(&self, row: u32) -> impl Iterator<Item = Value<'_>> {
        self.columns.clone().map(move |column| self.entries.at(row, column))
    }

    fn line(&self, row: u32) -> Line {
        let cells = self.row(row).map(Value::spelt).collect();
        Line { number: row as usize + 1, cells, opens_with_quote: false, has_plain_cells: true }
    }

    fn draft(&self, column: u32, rows: &[u32], decimal: u8) -> Draft {
        let stored = self.entries.column(column);
        let cells = || rows.iter().map(|&row| self.entries.value(stored(row)));
        // Beside a bare share such as 0.9, a percentage keeps its sign, so that the two scales are noticed.
        let keeps_sign = self.entries.has_percents()
            && cells().any(|value| matches!(value, Value::Number(it) if could_be_share(it)));
        let number = |value: Value| match value {
            Value::Number(number) => Some(number),
            Value::Percent(number) if !keeps_sign => Some(number),
            _ => None,
        };
        let (mut has_texts, mut unsaved) = (false, vec![]);
        for (row, value) in cells().enumerate() {
            match value {
                Value::Text(_) => has_texts = true,
                Value::Percent(_) => has_texts |= keeps_sign,
                Value::Unsaved => unsaved.push(row),
                _ => {}
            }
        }
        let texts = has_texts.then(|| {
            let mut texts = TextsBuilder::default();
            cells().for_each(|value| match value {
                Value::Text(text) => texts.push(Some(text)),
                Value::Percent(_) if keeps_sign => {
                    texts.push(Some(&value.spelt().replace('.', &char::from(decimal).to_string())))
                }
                _ => texts.push(None),
            });
            texts.finish()
        });
        let numbers = (!has_texts || cells().any(|value| number(value).is_some()))
            .then(|| compact(cells().map(|value| number(value).unwrap_or(f64::NAN)).collect()));
        Draft { numbers, texts, declared: Declared::TextCells, unsaved }
    }
}

impl RowSource for Sheet {
    fn top(&self) -> &[Line] {
        &self.top
    }

    fn separator(&self) -> Option<u8> {
        None
    }

    fn is_cheap(&self) -> bool {
        true
    }

    fn body(&self, plan: &Plan) -> Result<Body, Stop> {
        let (mut body, mut rows) = (Body::default(), Vec::with_capacity(self.rows.len()));
        let mut next = plan.header_lines.checked_sub(1).map(|last| self.rows[last] + 1);
        for &row in self.rows.iter().skip(plan.header_lines) {
            let blank = next.unwrap_or(row)..row;
            match self.columns.len() {
                // In a table of one column, a blank row is a missing value.
                1 => rows.extend(blank.clone()),
                _ => body.blank_rows.extend(blank.clone().map(|_| rows.len())),
            }
            body.lines
                .jumps
                .extend((!blank.is_empty() || rows.is_empty()).then_some((rows.len(), row as usize + 1)));
            rows.push(row);
            next = Some(row + 1);
        }
        let draft = |&(place, _): &(usize, bool)| {
            (place, self.draft(self.columns.start + place as u32, &rows, plan.notation.decimal))
        };
        body.rows = rows.len();
        body.columns = match rows.len() * self.columns.len() {
            ..100_000 => plan.columns.iter().map(draft).collect(),
            _ => plan.columns.par_iter().map(draft).collect(),
        };
        Ok(body.with_gaps())
    }

    fn quote(&self, problems: Vec<&mut Problem>) -> Result<(), Problem> {
        for problem in problems {
            let Some(row) = problem.line.and_then(|line| u32::try_from(line.checked_sub(1)?).ok()) else {
                continue;
            };
            let cells = self.row(row).filter(|value| *value != Value::Empty);
            problem.quote(&Vec::from_iter(cells.take(60).map(Value::spelt)).join(" | "));
        }
        Ok(())
    }
}

/// Such as `C2`.
fn address((row, column): (u32, u32)) -> String {
    rust_xlsxwriter::utility::row_col_to_cell(row, column as u16)
}
