//! Delimited text: CSV, TSV and their like.

mod body;
mod bottom;
mod chunk;
mod instructions;
mod layout;
mod quote;
mod sample;
mod scan;
mod source;

use std::fs::File;

use rayon::prelude::*;

use super::doubt::Inspector;
use super::piece::Rules;
use super::problem::Problem;
use super::typing::{ColumnBuilder, unit_notes};
use super::{Loaded, LoadedColumn, Request};
use crate::diagnostic::Code;
use crate::limits;
use crate::words::counted;
use body::Body;
use chunk::Job;
use layout::Layout;
use source::Source;

/// Small enough that a chunk and its index stay in a core's own cache.
pub(super) const CHUNK_BYTES: usize = 256 << 10;

/// Why reading stopped.
enum Stop {
    NotUtf8,
    Problem(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

pub(super) fn read(
    file: &File,
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
    chunk_bytes: usize,
) -> Result<Loaded, Problem> {
    read_source(Source::new(file, request)?, request, wanted, chunk_bytes)
}

/// Reads `text`, which holds the cells of a `file` in another format.
pub(super) fn read_transcript(
    file: &File,
    text: String,
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
) -> Result<Loaded, Problem> {
    read_source(Source::transcribed(file, request.path, text)?, request, wanted, CHUNK_BYTES)
}

fn read_source(
    mut source: Source,
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
    chunk_bytes: usize,
) -> Result<Loaded, Problem> {
    let mut notes = vec![];
    loop {
        let outcome = read_table(&source, request, wanted, chunk_bytes, notes.clone());
        source.check_unchanged()?;
        match outcome {
            Ok(mut loaded) => {
                quote::lines(
                    &source,
                    request.first_line(),
                    loaded.columns.iter_mut().filter_map(|column| column.doubt.as_mut()),
                )?;
                return Ok(loaded);
            }
            Err(Stop::Problem(mut problem)) => {
                quote::lines(&source, request.first_line(), [&mut problem])?;
                return Err(problem);
            }
            Err(Stop::NotUtf8) => notes.extend(source.decode(None)?),
        }
    }
}

fn read_table(
    source: &Source,
    request: Request,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
    chunk_bytes: usize,
    mut notes: Vec<String>,
) -> Result<Loaded, Stop> {
    let layout = Layout::of(source, request, &mut notes)?;
    let rules = Rules::new(layout.notation, request.options.missing.as_deref().unwrap_or_default());
    let wanted = wanted(&layout.headers);
    let mut places: Vec<usize> =
        (0..layout.headers.len()).filter(|&place| wanted.get(place) == Some(&true)).collect();
    let mut columns: Vec<LoadedColumn> = layout
        .headers
        .iter()
        .enumerate()
        .map(|(place, header)| LoadedColumn {
            memory: Default::default(),
            header: header.clone(),
            cells: None,
            doubt: None,
            labels: layout.description.labels(place),
        })
        .collect();

    let mut units = vec![];
    let mut read_columns = |as_text| {
        let job = Job {
            source,
            request,
            layout: &layout,
            end: layout.body.end,
            rules: &rules,
            places: &places,
            as_text,
        };
        let mut builders: Vec<ColumnBuilder> = places.iter().map(|_| ColumnBuilder::default()).collect();
        let body = Body::read(&job, chunk_bytes, &mut builders, ColumnBuilder::push)?;
        for (&place, builder) in places.iter().zip(builders) {
            units.extend(builder.unit().map(|unit| (layout.headers[place].as_str(), unit)));
            columns[place].cells = builder.finish();
        }
        places.retain(|&place| columns[place].cells.is_none());
        Ok::<_, Stop>((body, places.is_empty()))
    };
    let (body, complete) = read_columns(request.options.as_text)?;
    if !complete && read_columns(true)?.0.rows != body.rows {
        return Err(source.changed().into());
    }

    notes.extend(unit_notes(&units));
    if body.blank_rows > 0 {
        notes.push(format!("Skipped {}.", counted(body.blank_rows, "blank row")));
    }
    if let Some(row) = body.first_short_row {
        let (rows, line) = (counted(body.short_rows, "short row"), body.line_of(row));
        let first = if body.short_rows > 1 { "the first " } else { "" };
        notes.push(format!("Filled {rows} with missing values at the end, {first}on line {line}."));
    }
    let inspector = Inspector { request, notation: layout.notation, line_of: &|row| body.line_of(row) };
    let inspect = |column: &mut LoadedColumn| inspector.inspect(column);
    match body.is_large {
        true => notes.par_extend(columns.par_iter_mut().filter_map(inspect)),
        false => notes.extend(columns.iter_mut().filter_map(inspect)),
    }
    Ok(Loaded { rows: body.rows, columns, notes, key: layout.description.key })
}

fn unclosed_quote(path: &str, line: usize) -> Problem {
    Problem::bad_data(format!("The quote that opens a cell on line {line} of `{path}` is never closed."))
        .on_line(line)
        .help("Add the closing `\"` at the end of that cell, or remove the opening one.")
}

fn enormous_row(path: &str) -> Problem {
    let megabytes = limits::ROW_BYTES / 1_000_000;
    Problem::new(
        Code::Limit,
        format!("`{path}` has a line longer than {megabytes} MB, which is the limit for a row."),
    )
    .help("Check that it is a table, with one row on each line.")
}
