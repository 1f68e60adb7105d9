//! From the rows of a text file or a sheet to a table: the header, the decimal mark, and which rows are people.

use super::columns::TypeRules;
use super::export_labels::Row;
use super::exports::{self, Export};
use super::headers::{self, Header};
use super::margins::{Lead, Margins};
use super::notation::Notation;
use super::options::Named;
use super::source::{Body, Plan, RowSource, Stop};
use super::{Loaded, Problem, Request, Wanted, decimals, ids, spelling};
use crate::diagnostic::Code;
use crate::text::words::counted;
use crate::text::{Prose, text};

/// `notes` are those of the format itself.
pub(super) fn read(
    source: &dyn RowSource,
    request: Request,
    wanted: Wanted,
    notes: Vec<Prose>,
) -> Result<Loaded, Stop> {
    match read_unquoted(source, request, wanted, notes) {
        Ok(mut loaded) => {
            let doubts = loaded.columns.iter_mut().filter_map(|column| column.doubt.as_mut());
            source.quote(doubts.map(|doubt| &mut doubt.problem).collect())?;
            Ok(loaded)
        }
        Err(Stop::Problem(mut problem)) => {
            source.quote(vec![&mut problem])?;
            Err(problem.into())
        }
        Err(stop) => Err(stop),
    }
}

/// Reads the rows below one header, as often as it takes.
struct Reader<'a> {
    source: &'a dyn RowSource,
    header: &'a Header,
    sample: Vec<&'a Row>,
    /// For each column, whether its cells are needed as they are written.
    as_written: Vec<bool>,
    notation: Notation,
}

fn read_unquoted(
    source: &dyn RowSource,
    request: Request,
    wanted: Wanted,
    mut notes: Vec<Prose>,
) -> Result<Loaded, Stop> {
    let options = request.options;
    let header = Header::of(source.top(), request, &mut notes)?;
    let headers = headers::unique(&header.written, &mut vec![]);
    let named = Named::new(options, &headers, request.path)?;
    let mut reader = Reader::new(source, &header, &named, request);
    let mut wanted = wanted(&headers);

    let unnamed = header.written.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let needs_all = source.is_cheap()
        || options.drop_lines.is_some()
        || !matches!(header.export, None | Some(Export::Qualtrics));
    let first: Vec<usize> =
        (0..headers.len()).filter(|&place| needs_all || wanted[place] || place >= unnamed).collect();
    let lead = (first.len() < headers.len()).then(|| Lead::of(&reader.sample, &headers, reader.notation));
    let mut body = reader.body(&first, lead.as_ref())?;
    if reader.settle_notation(&body, request)? {
        body = reader.body(&first, lead.as_ref())?;
    }
    let notation = reader.notation;
    let may_have_margins = lead.is_none_or(|lead| Margins::are_possible(&body, &headers, &lead, notation));
    if may_have_margins && body.columns.len() < headers.len() {
        let others = Vec::from_iter((0..headers.len()).filter(|&place| body.column(place).is_none()));
        let mut columns = reader.body(&others, None)?.columns;
        columns.append(&mut body.columns);
        columns.sort_by_key(|(place, _)| *place);
        body.columns = columns;
    }

    let is_used =
        |&place: &usize| body.column(place).is_some_and(|draft| draft.empty_rows().len() < body.rows);
    let width = (unnamed..headers.len()).rfind(is_used).map_or(unnamed.max(1), |last| last + 1);
    notes.extend(
        (width < headers.len()).then(|| text!("Skipped {}.", counted(headers.len() - width, "empty column"))),
    );
    headers::unique(&header.written[..width], &mut notes);
    body.columns.retain(|(place, _)| *place < width);
    notes.extend(reader.comma_note(&body, &headers, request).map(Prose::from));
    if let Some(Export::MoodleQuiz(grade)) = header.export {
        notes.extend(exports::score_unanswered(&mut body, &headers, grade).map(Prose::from));
    }
    check_lines(&body, source, request)?;
    let margins = match may_have_margins {
        true => Margins::of(&body, &headers, header.export, notation, request)?,
        false => Margins::default(),
    };
    notes.extend(margins.notes);
    notes.extend(notes_on_rows(&body, &margins.left_out).into_iter().map(Prose::from));
    // `mark` needs the column that says which of several keys is a person's.
    if let Some(key) = margins.key.as_ref().filter(|key| key.iter().any(|(_, cells)| cells.len() > 1)) {
        (0..width)
            .filter(|&place| key.iter().any(|it| it.0 == headers[place]))
            .for_each(|place| wanted[place] = true);
    }

    let (left_out, rows) = (&margins.left_out, body.rows - margins.left_out.len());
    let mut drafts = std::mem::take(&mut body.columns);
    // The note on `missing=` counts its cells in every column that was read.
    drafts.retain(|(place, _)| wanted[*place] || !options.missing.is_empty());
    if !left_out.is_empty() {
        let kept = Vec::from_iter(
            (0..body.rows as u32).filter(|&row| left_out.binary_search(&(row as usize)).is_err()),
        );
        drafts.iter_mut().for_each(|(_, draft)| *draft = draft.only(&kept));
    }
    let kept_before = Vec::from_iter(left_out.iter().enumerate().map(|(earlier, row)| row - earlier));
    let line_of = |row: usize| body.lines.of(row + kept_before.partition_point(|&kept| kept <= row));
    let has_lists = header.export == Some(Export::Qualtrics);
    let type_rules = TypeRules { request, notation, has_lists, named: &named, line_of: &line_of };
    let mut columns = type_rules.columns(drafts, &wanted, &mut notes);
    columns.truncate(width);
    for (column, question) in columns.iter_mut().zip(&header.questions).filter(|(_, it)| !it.is_empty()) {
        column.labels.column = Some(question.split_whitespace().collect::<Vec<_>>().join(" ").into());
    }
    Ok(Loaded { rows, columns, notes, key: margins.key, weight: None })
}

impl<'a> Reader<'a> {
    fn new(source: &'a dyn RowSource, header: &'a Header, named: &Named, request: Request) -> Self {
        let sample: Vec<&Row> =
            source.top()[header.lines..].iter().map(|line| line.cells.as_slice()).collect();
        let places = 0..header.written.len();
        let cells = |place: usize| headers::column(&sample, place);
        // The first rows give a first guess, so that the numbers can be parsed as they are met.
        let texts = places
            .clone()
            .filter(|_| source.separator().is_some())
            .map(|place| cells(place).map(|cell| (cell, 1)));
        let notation = stated_notation(source, header, request)
            .unwrap_or_else(|| decimals::notation(texts, source.separator()));
        let is_plain = match header.export {
            Some(Export::MoodleQuiz(_)) => false,
            Some(Export::Qualtrics) => notation.decimal == b'.',
            _ => !request.options.is_roster,
        };
        let as_written = |place: usize| {
            !is_plain || named.text[place] || ids::may_number_items(&header.written[place], cells(place))
        };
        Self { source, header, as_written: places.clone().map(as_written).collect(), sample, notation }
    }

    fn body(&self, places: &[usize], lead: Option<&Lead>) -> Result<Body, Stop> {
        let columns = Vec::from_iter(places.iter().map(|&place| (place, self.as_written[place])));
        self.read(&columns, lead)
    }

    fn read(&self, columns: &[(usize, bool)], lead: Option<&Lead>) -> Result<Body, Stop> {
        let width = self.header.written.len();
        let watched = lead.map_or(&[][..], |lead| &lead.watched);
        self.source.body(&Plan {
            header_lines: self.header.lines,
            width,
            padded_width: self.sample.iter().map(|row| row.len()).min().unwrap_or(0).max(width),
            notation: self.notation,
            columns,
            watched,
        })
    }

    /// If some cell is a number only in another notation, weighs all the cells of the file. Returns whether the
    /// numbers must be parsed again.
    fn settle_notation(&mut self, body: &Body, request: Request) -> Result<bool, Stop> {
        let is_at_odds = |(_, draft): &(usize, super::draft::Draft)| {
            // Ids and names are told from numbers by their first few.
            let texts = draft.coded_texts().1;
            texts.iter().take(50).any(|text| super::notation::is_numeric(text))
                && texts.iter().any(|text| decimals::needs_another(self.notation, text))
        };
        let is_sheet = self.source.separator().is_none();
        if stated_notation(self.source, self.header, request).is_some()
            || !is_sheet && !body.columns.iter().any(is_at_odds)
        {
            return Ok(false);
        }
        let written;
        let body = if is_sheet {
            body
        } else {
            written =
                self.read(&Vec::from_iter((0..self.as_written.len()).map(|place| (place, true))), None)?;
            &written
        };
        let coded = || body.columns.iter().map(|(_, draft)| draft.coded_texts());
        let counts = Vec::from_iter(coded().map(|(codes, texts)| spelling::counts(codes, texts.len())));
        let columns = coded()
            .zip(&counts)
            .map(|((_, texts), counts)| texts.iter().map(|it| &**it).zip(counts.iter().copied()));
        let notation = decimals::notation(columns, self.source.separator());
        Ok(std::mem::replace(&mut self.notation, notation) != notation && !is_sheet)
    }

    fn comma_note(&self, body: &Body, headers: &[String], request: Request) -> Option<String> {
        let is_decimal = |cell: &str| cell.contains(',') && self.notation.figure(cell).is_some();
        let has_comma = |&place: &usize| {
            let (_, texts) = body.column(place).map_or((&[][..], &[][..]), |draft| draft.coded_texts());
            let is_parsed = self.source.separator().is_some();
            is_parsed && headers::column(&self.sample, place).any(is_decimal)
                || texts.iter().take(1_000).any(|it| is_decimal(it))
        };
        let is_guessed = self.notation.decimal == b',' && request.options.decimal.is_none();
        let places = Vec::from_iter((0..headers.len()).filter(|_| is_guessed).filter(has_comma));
        let names =
            super::problem::listed(places.iter().map(|&place| super::problem::shown(&headers[place])));
        let is_unusual = is_guessed && self.source.separator() != Some(b';');
        match places.is_empty() {
            true => is_unusual.then(|| "Read the commas in numbers as decimal marks.".into()),
            false => Some(format!("Read the commas in {names} as decimal marks.")),
        }
    }
}

/// The notation that the `load` line or the kind of export settles.
fn stated_notation(source: &dyn RowSource, header: &Header, request: Request) -> Option<Notation> {
    // With semicolons, a spreadsheet has saved the export again, perhaps with decimal commas.
    let has_lists = header.export == Some(Export::Qualtrics) && source.separator() != Some(b';');
    request
        .options
        .decimal
        .map(|decimal| Notation { decimal, certain: true })
        .or(has_lists.then_some(Notation::LISTS))
}

/// A line in `drop_lines=` that lies beyond the last row is a mistake, and would leave the wrong row in.
fn check_lines(body: &Body, source: &dyn RowSource, request: Request) -> Result<(), Problem> {
    let last = body
        .rows
        .checked_sub(1)
        .map_or(source.top().last().map_or(0, |it| it.number), |row| body.lines.of(row));
    let Some(beyond) = request.options.drop_lines.iter().flatten().find(|lines| *lines.start() > last) else {
        return Ok(());
    };
    let message =
        format!("`{}` has no row on line {}: its last row is on line {last}.", request.path, beyond.start());
    Err(Problem::new(Code::OutOfRange, message)
        .help("Count the lines of the file from 1, with the header.")
        .in_option("drop_lines"))
}

fn notes_on_rows(body: &Body, left_out: &[usize]) -> Vec<String> {
    let is_kept = |row: &&usize| **row < body.rows && left_out.binary_search(row).is_err();
    let blank = body.blank_rows.iter().filter(is_kept).count();
    let mut notes = Vec::from_iter((blank > 0).then(|| format!("Skipped {}.", counted(blank, "blank row"))));
    let mut short = body.short_rows.iter().filter(is_kept);
    if let Some(&row) = short.next() {
        let (rows, line) = (1 + short.count(), body.lines.of(row));
        let first = if rows > 1 { "the first " } else { "" };
        notes.push(format!(
            "Filled {} with missing values at the end, {first}on line {line}.",
            counted(rows, "short row")
        ));
    }
    notes
}
