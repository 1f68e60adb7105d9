//! Works out a file's separator, header, rows and way of writing numbers, whichever columns are wanted.

use std::ops::Range;

use super::sample::{self, Record};
use super::scan::Index;
use super::source::{Source, line_breaks, line_length};
use super::{Stop, unclosed_quote};
use crate::data::read::headers::{self, Likeness, Row};
use crate::data::read::margins::Description;
use crate::data::read::notation::Notation;
use crate::data::read::problem::{Problem, shown};
use crate::data::read::{Request, codes};
use crate::diagnostic::Code;
use crate::limits;
use crate::words::counted;

/// Lines and rows to look at, at least and at most.
const SAMPLE_LINES: usize = 12;
const SAMPLE_ROWS: usize = 1_000;

pub(super) struct Layout {
    pub separator: u8,
    pub notation: Notation,
    pub headers: Vec<String>,
    /// Whether each column holds codes that only look like numbers.
    pub codes: Vec<bool>,
    pub description: Description,
    /// The cells that a row may have, if those beyond the headers are empty.
    pub padded_width: usize,
    /// The bytes of the rows of data.
    pub body: Range<u64>,
    /// The line on which they start.
    pub first_line: usize,
}

/// The top of a file, from its first line that isn't skipped.
struct Top<'a> {
    request: Request<'a>,
    text: &'a str,
    separator: u8,
    /// The byte and the line at which `text` starts.
    offset: usize,
    line: usize,
}

impl Layout {
    pub fn of(source: &Source, request: Request, notes: &mut Vec<String>) -> Result<Self, Stop> {
        let options = request.options;
        check_marks(request)?;
        let head = sample::head(source, options.skip.unwrap_or(0).saturating_add(SAMPLE_LINES))?;
        let is_whole = head.len() as u64 == source.len();
        let top = Top::of(&head, request);
        let mut records: Vec<Record> = sample::records(top.text, top.separator).take(SAMPLE_ROWS).collect();
        let is_whole = is_whole && records.len() < SAMPLE_ROWS;
        if !is_whole && records.len() > 1 {
            // It may have been cut off inside quotes.
            records.pop();
        }
        let rows = sample::rows(&records);

        let has_header = options.header != Some(false);
        let titles = if options.skip.is_none() && has_header { headers::title_rows(&rows) } else { 0 };
        let Some((&first, below)) = rows[titles..].split_first() else { return Err(empty(request).into()) };
        top.check_header(&records[titles], below)?;
        if titles > 0 {
            notes.push(format!(
                "Skipped the title above the header, which is on line {}.",
                top.line_at(records[titles].span.start)
            ));
        }
        let joined = headers::joined(first, below).filter(|_| has_header);
        notes.extend(
            joined
                .as_ref()
                .map(|_| "Joined the two rows of the header into one name for each column.".into()),
        );
        let second = usize::from(joined.is_some());
        let (first, below) = (joined.as_deref().unwrap_or(first), &below[second..]);
        let describing = if has_header { headers::describing_rows(below) } else { 0 };
        let (start, data) = match has_header {
            true => (records[titles + second + describing].span.end, &below[describing..]),
            false => (records[0].span.start, rows.as_slice()),
        };
        top.check_quotes(start)?;

        let mut width =
            if has_header { first.len() } else { data.iter().map(|row| row.len()).max().unwrap_or(0) };
        let padded_width = data.iter().map(|row| row.len()).min().unwrap_or(0).max(width);
        if is_whole && has_header {
            let is_used =
                |&place: &usize| headers::column(&rows[titles..], place).any(|cell| !cell.is_empty());
            let used = (0..width).rfind(is_used).map_or(width, |last| last + 1);
            notes.extend(
                (used < width).then(|| format!("Skipped {}.", counted(width - used, "empty column"))),
            );
            width = used;
        }
        let headers = match has_header {
            true => headers::unique(&first[..width], notes),
            false => (0..width).map(headers::unnamed).collect(),
        };
        let notation = top.notation(&below[..describing], data, &headers, notes);
        let codes = codes::columns(data, &headers, options, notes);
        let mut layout = Self {
            separator: top.separator,
            notation,
            description: Description::of(&below[..describing], &headers, notation, notes),
            headers,
            codes,
            padded_width,
            body: (top.offset + start) as u64..source.len(),
            first_line: top.line_at(start),
        };
        let reach = (4 << 10).max(2 * SAMPLE_LINES * records.last().map_or(0, |record| record.span.len()));
        layout.trim_end(source, request, reach.min(limits::ROW_BYTES) as u64, notes)?;
        Ok(layout)
    }
}

impl<'a> Top<'a> {
    fn of(head: &'a str, request: Request<'a>) -> Self {
        let after_line = |text: &'a str| &text[line_length(text.as_bytes())..];
        let mut text = head.trim_start_matches('\u{feff}');
        for _ in 0..request.options.skip.unwrap_or(0).min(head.len()) {
            text = after_line(text);
        }
        let first_line =
            text[..line_length(text.as_bytes())].trim_end_matches(['\r', '\n']).trim_matches('"');
        let announced = match *first_line.as_bytes() {
            [b's', b'e', b'p', b'=', separator, ..] if is_separator(separator) => Some(separator),
            _ => None,
        };
        if announced.is_some() {
            text = after_line(text);
        }
        let text = text.trim_start_matches('\u{feff}');
        let separator = request.options.separator.or(announced).unwrap_or_else(|| sample::separator(text));
        let offset = head.len() - text.len();
        Self {
            request,
            text,
            separator,
            offset,
            line: request.first_line() + line_breaks(&head.as_bytes()[..offset]),
        }
    }

    fn line_at(&self, byte: usize) -> usize {
        self.line + line_breaks(&self.text.as_bytes()[..byte])
    }

    /// The csv crate accepts a quote that is never closed.
    fn check_quotes(&self, end: usize) -> Result<(), Problem> {
        let mut index = Index::default();
        index.scan(&self.text.as_bytes()[..end], self.separator);
        let quote = index.runaway_quote.or(index.open_quote);
        quote.map_or(Ok(()), |quote| Err(unclosed_quote(self.request.path, self.line_at(quote))))
    }

    fn check_header(&self, header: &Record, below: &[&Row]) -> Result<(), Problem> {
        let (path, line) = (self.request.path, self.line_at(header.span.start));
        let text = &self.text[header.span.clone()];
        if header.cells.len() > limits::COLUMNS {
            let message = format!("`{path}` has more than {} columns, which is the limit.", limits::COLUMNS);
            return Err(Problem::new(Code::Limit, message));
        }
        let is_split = |cell: &String| cell.starts_with('"') && cell.matches('"').count() == 1;
        if header
            .cells
            .iter()
            .any(|cell| is_split(cell) && text.contains(&format!(" {cell}{}", char::from(self.separator))))
        {
            return Err(Problem::bad_data(format!(
                "On line {line} of `{path}`, a space stands before the quote that opens a cell."
            ))
            .on_line(line)
            .help("Remove the space, so that the quotes hold the cell together."));
        }
        if self.request.options.header.is_none() && headers::likeness(&header.cells, below) == Likeness::Data
        {
            let message = format!(
                "Line {line} of `{path}` looks like data, not like the names of columns: {}.",
                shown(text.trim_end())
            );
            let are_names = headers::numbers_name_columns(&header.cells, below);
            return Err(Problem::bad_data(message)
                .help("Load it with `header=false` to call the columns `c1`, `c2` and so on, or with `header=true` if these are their names.")
                .option(format!("header={are_names}")));
        }
        Ok(())
    }

    fn notation(
        &self,
        describing: &[&Row],
        data: &[&Row],
        names: &[String],
        notes: &mut Vec<String>,
    ) -> Notation {
        if let Some(known) = self.request.known {
            return known.notation;
        }
        if let Some(decimal) = self.request.options.decimal {
            return Notation { decimal, certain: true };
        }
        // With semicolons, a spreadsheet has saved the export again, perhaps with decimal commas.
        if self.separator != b';'
            && describing.iter().any(|row| headers::is_from_qualtrics(headers::label(row)))
        {
            return Notation::LISTS;
        }
        let usual = if self.separator == b';' { Notation::COMMA } else { Notation::POINT };
        let notation = Notation::shown_by((0..names.len()).map(|place| headers::column(data, place)), usual);
        if notation == Notation::COMMA {
            notes.push(match self.separator {
                b',' => codes::comma_note(data, names),
                _ => "Read the commas in numbers as decimal marks.".into(),
            });
        }
        notation
    }
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_punctuation() && byte != b'"' || byte == b'\t' || byte == b' '
}

fn check_marks(request: Request) -> Result<(), Problem> {
    if !request.options.separator.is_none_or(is_separator) {
        return Err(Problem::new(
            Code::OutOfRange,
            "A separator is a tab, a space or a punctuation mark, such as `\";\"`.",
        ));
    }
    match request.options.decimal {
        None | Some(b'.' | b',') => Ok(()),
        _ => Err(Problem::new(Code::OutOfRange, "The decimal mark is either `\".\"` or `\",\"`.")),
    }
}

fn empty(request: Request) -> Problem {
    match request.options.skip.filter(|&lines| lines > 0) {
        Some(lines) => Problem::bad_data(format!("`{}` is empty after `skip={lines}`.", request.path))
            .help("Skip fewer lines."),
        None => Problem::bad_data(format!("`{}` is empty.", request.path))
            .help("Check that the table was saved to this file."),
    }
}
