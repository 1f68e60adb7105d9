//! Reads all the rows of a file, in chunks and in parallel.
//!
//! A chunk starts at a line, in the hope that a row starts there too. If the chunk before it ends inside
//! quotes, it is read again from the true start of the row, so the result never depends on the chunks.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Stop;
use super::chunk::{Chunk, Job, Scratch};
use crate::data::read::piece::Piece;

/// Chunks in memory at once, for each thread.
const WAVE: usize = 16;

/// What is known of the rows that have been read.
#[derive(Default)]
pub(super) struct Body {
    pub rows: usize,
    pub blank_rows: usize,
    pub short_rows: usize,
    pub first_short_row: Option<usize>,
    /// Whether it was worth waking the threads for.
    pub is_large: bool,
    /// Rows with their lines. The rows between them are one line each.
    jumps: Vec<(usize, usize)>,
    /// The byte and the line at which the next row starts.
    at: u64,
    line: usize,
}

impl Body {
    /// Hands `join` each of `columns` with each of its pieces, in order.
    pub fn read<C: Send>(
        job: &Job,
        chunk_bytes: usize,
        columns: &mut [C],
        join: impl Fn(&mut C, &Piece) + Sync,
    ) -> Result<Self, Stop> {
        let mut body = Self { at: job.layout.body.start, line: job.layout.first_line, ..Self::default() };
        // A wide table needs longer chunks, or each would hold only a row or two.
        let chunk_bytes = (chunk_bytes * job.places.len().div_ceil(500).clamp(1, 64)) as u64;
        let bytes = job.end.saturating_sub(body.at);
        let _task = job.request.progress.begin(format!("Loading {}", job.request.path), bytes);
        body.is_large = bytes > 2 * chunk_bytes;
        if body.is_large {
            rayon::scope(|_| body.read_in_waves(job, chunk_bytes, columns, &join))?;
        } else if bytes > 0 {
            let pieces = body.accept(job, Chunk::read(job, body.at..job.end, &mut Scratch::default())?)?;
            columns.iter_mut().zip(&pieces).for_each(|(column, piece)| join(column, piece));
        }
        Ok(body)
    }

    pub fn line_of(&self, row: usize) -> usize {
        let before = &self.jumps[..self.jumps.partition_point(|&(jumped, _)| jumped <= row)];
        before.last().map_or(0, |&(jumped, line)| line + row - jumped)
    }

    /// Each wave of chunks is parsed while the one before it joins the columns.
    fn read_in_waves<C: Send>(
        &mut self,
        job: &Job,
        chunk_bytes: u64,
        columns: &mut [C],
        join: &(impl Fn(&mut C, &Piece) + Sync),
    ) -> Result<(), Stop> {
        let spare = Mutex::new(vec![]);
        let read = |range: Range<u64>| {
            let mut scratch: Scratch =
                spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
            let chunk = Chunk::read(job, range, &mut scratch);
            if let Ok(mut spare) = spare.lock() {
                spare.push(scratch);
            }
            chunk
        };
        let (mut cut, end) = (self.at, job.end);
        let mut parsed: Vec<Vec<Piece>> = vec![];
        let mut unfinished = 0;
        while cut < end || !parsed.is_empty() {
            let mut ranges = vec![];
            while cut < end && ranges.len() < WAVE * rayon::current_num_threads() {
                let start = cut;
                cut = job.source.next_line(start + chunk_bytes, end)?;
                ranges.push(start..cut);
            }
            let join_all = |(place, column): (usize, &mut C)| {
                parsed.iter().for_each(|pieces| join(column, &pieces[place]))
            };
            let ((), chunks) = rayon::join(
                || columns.par_iter_mut().enumerate().for_each(join_all),
                || ranges.par_iter().with_max_len(1).cloned().map(read).collect::<Vec<_>>(),
            );
            parsed.clear();
            for (range, hoped) in ranges.into_iter().zip(chunks) {
                let chunk = match range.start == self.at {
                    true => hoped?,
                    // Waiting until a long row has doubled keeps the time linear.
                    false if range.end < end && range.end - self.at < 2 * unfinished => continue,
                    false => read(self.at..range.end)?,
                };
                parsed.push(self.accept(job, chunk)?);
                unfinished = range.end - self.at;
            }
        }
        Ok(())
    }

    /// Takes in the chunk that starts at the next row.
    fn accept(&mut self, job: &Job, chunk: Chunk) -> Result<Vec<Piece>, Stop> {
        if let Some((flaw, line)) = chunk.flaw {
            return Err(flaw.problem(job, self.line + line).into());
        }
        self.jumps.extend(chunk.jumps.iter().map(|&(row, line)| (self.rows + row, self.line + line)));
        self.first_short_row = self.first_short_row.or(chunk.first_short_row.map(|row| self.rows + row));
        self.short_rows += chunk.short_rows;
        self.blank_rows += chunk.blank_rows;
        self.rows += chunk.rows;
        self.line += chunk.lines;
        self.at += chunk.bytes as u64;
        job.request.progress.advance(chunk.bytes as u64);
        Ok(chunk.pieces)
    }
}
