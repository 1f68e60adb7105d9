//! Finds where the rows of data end: before any blank lines, and any rows such as `Total`.

use super::body::Body;
use super::chunk::Job;
use super::layout::Layout;
use super::sample::{self, Record};
use super::source::{Source, line_breaks};
use super::{CHUNK_BYTES, Stop};
use crate::data::read::Request;
use crate::data::read::margins::{Ending, key_in};
use crate::data::read::piece::Rules;
use crate::data::read::problem::Problem;
use crate::data::read::tally::Tally;

/// How far above a possible summary the rows are looked at one by one. Higher rows are only added up.
const INSPECTED_BYTES: u64 = 4 << 20;

impl Layout {
    /// Shortens the body to the rows of data, and takes any key from below them. It looks at the last `reach` bytes.
    pub(super) fn trim_end(
        &mut self,
        source: &Source,
        request: Request,
        reach: u64,
        notes: &mut Vec<String>,
    ) -> Result<(), Stop> {
        let (start, text) = sample::tail(source, self.body.clone(), reach, self.separator)?;
        let records: Vec<Record> = sample::records(&text, self.separator).collect();
        let rows = sample::rows(&records);
        let follows_gap = |place: usize| place > 0 && records[place - 1].span.end < records[place].span.start;
        let mut ending = Ending::of(&rows, self.notation, &[], &follows_gap);
        if ending.may_have_summary && start > self.body.start {
            if reach < INSPECTED_BYTES {
                return self.trim_end(source, request, INSPECTED_BYTES, notes);
            }
            ending =
                Ending::of(&rows, self.notation, &self.tallies_before(start, source, request)?, &follows_gap);
        }
        if let Some(place) = ending.subtotal {
            let above = source.bytes(0..start + records[place].span.start as u64)?;
            return Err(subtotals(request.path, request.first_line() + line_breaks(&above)).into());
        }
        let mut end = records.get(ending.kept).map_or(text.len(), |first| first.span.start);
        // With an odd number of quotes, those lines are the end of a cell.
        match sample::has_odd_quotes(&text.as_bytes()[end..]) {
            false => notes.extend(ending.notes),
            true => (end, ending.key) = (text.len(), None),
        }
        self.body.end = start + text[..end].trim_end_matches(['\r', '\n']).len() as u64;
        let last_key = || key_in(&ending.key?, &self.headers, self.notation);
        self.description.key = self.description.key.take().or_else(last_key);
        Ok(())
    }

    /// Each column's numbers in the rows above byte `end`. A spreadsheet's sum includes any codes for missing values.
    fn tallies_before(&self, end: u64, source: &Source, request: Request) -> Result<Vec<Tally>, Stop> {
        let (rules, places) = (Rules::new(self.notation, &[]), Vec::from_iter(0..self.headers.len()));
        let job = Job { source, request, layout: self, end, rules: &rules, places: &places, as_text: false };
        let mut tallies = vec![Tally::default(); places.len()];
        Body::read(&job, CHUNK_BYTES, &mut tallies, |tally, piece| tally.add_piece(piece, self.notation))?;
        Ok(tallies)
    }
}

fn subtotals(path: &str, line: usize) -> Problem {
    Problem::bad_data(format!("`{path}` has subtotals among its rows, which would count as people."))
        .on_line(line)
        .help("Delete those rows and save the file again. In Excel, choose Data > Subtotal > Remove All.")
}
