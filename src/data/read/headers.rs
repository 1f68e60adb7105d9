//! Finds the header among the first rows, and names the columns.

use foldhash::{HashMap, HashSet};

use super::Request;
use super::export_labels::{Row, filled, is_export_label, label};
use super::exports::{self, Export};
use super::notation::{Notation, is_missing, is_numeric, unguarded};
use super::problem::{Problem, listed, shown};
use super::source::Line;
use crate::diagnostic::{Code, limits};
use crate::text::words::counted;
use crate::text::{Prose, text};

const PEOPLE: [&str; 8] =
    ["name", "id", "student", "pupil", "surname", "candidate", "participant", "first name"];

pub(super) struct Header {
    /// What stands above each column, which may be empty or repeated.
    pub written: Vec<String>,
    /// The text of each column's question, if the file has them.
    pub questions: Vec<String>,
    pub export: Option<Export>,
    /// How many of the first lines come before the data.
    pub lines: usize,
}

impl Header {
    pub fn of(top: &[Line], request: Request, notes: &mut Vec<Prose>) -> Result<Self, Problem> {
        let options = request.options;
        let places: Vec<usize> = (0..top.len()).filter(|&place| !options.drops(top[place].number)).collect();
        let rows: Vec<&Row> = places.iter().map(|&place| top[place].cells.as_slice()).collect();
        let widest = rows.iter().map(|row| row.len()).max().ok_or_else(|| empty(request))?;
        if widest > limits::COLUMNS {
            let message =
                format!("`{}` has more than {} columns, which is the limit.", request.path, limits::COLUMNS);
            return Err(Problem::new(Code::Limit, message));
        }
        if options.header == Some(false) {
            let written = (0..widest).map(unnamed).collect();
            return Ok(Self { written, questions: vec![], export: None, lines: 0 });
        }
        let survey = rows.windows(2).take(10).position(|pair| exports::is_survey_monkey(pair[0], pair[1]));
        let titles = survey.unwrap_or_else(|| if options.skip.is_none() { title_rows(&rows) } else { 0 });
        let (first, below, line) = (rows[titles], &rows[titles + 1..], &top[places[titles]]);
        if titles > 0 {
            notes.push(text!("⟦Skipped the title above the header, which is on line {}.⟧", line.number));
        }
        let mut written = first.to_vec();
        if has_row_names(line, below.first().map(|_| &top[places[titles + 1]]), below) {
            written.insert(0, String::new());
            notes.push(
                "The header is one name short, so the first column holds row names, as R writes them.".into(),
            );
        }
        if options.header.is_none()
            && likeness(&written, below) == RowKind::Data
            && !is_numbered_header(&written, below)
        {
            return Err(looks_like_data(line, below, request.path));
        }
        let two_rows = if survey.is_some() { Some(join(first, below[0])) } else { joined(first, below) };
        notes.extend(
            two_rows
                .as_ref()
                .map(|_| "Joined the two rows of the header into one name for each column.".into()),
        );
        let second = usize::from(two_rows.is_some());
        let describing = &below[second..][..describing_rows(&below[second..])];
        let questions = questions(describing).unwrap_or_default().to_vec();
        if !questions.is_empty() {
            notes.push("⟦Read the questions below the header as the labels of the columns.⟧".into());
        } else if !describing.is_empty() {
            let labels = listed(describing.iter().map(|row| shown(label(row))));
            notes.push(text!("Left out {} below the header: {labels}.", counted(describing.len(), "row")));
        }
        let written = two_rows.unwrap_or(written);
        let export = Export::of(&written, describing);
        Ok(Self { written, questions, export, lines: places[titles + second + describing.len()] + 1 })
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

fn looks_like_data(line: &Line, below: &[&Row], path: &str) -> Problem {
    let message = format!("Line {} of `{path}` looks like data, not like the names of columns.", line.number);
    Problem::bad_data(message)
        .on_line(line.number)
        .help("Load it with `header=false` to call the columns `c1`, `c2` and so on, or with `header=true` if these are their names.")
        .option(format!("header={}", numbers_name_columns(&line.cells, below)))
}

/// Whether every row has one cell more than the header, and the first cells are what R gives as row names. An unquoted
/// comma in every row, as in `Lee, Ann` or `12,5`, would make the rows longer too.
fn has_row_names(header: &Line, next: Option<&Line>, below: &[&Row]) -> bool {
    let width = header.cells.len();
    let numbers = column(below, 0).map(|cell| cell.parse::<u64>().ok()).collect::<Option<Vec<_>>>();
    let are_counted = numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b));
    let is_quoted = header.opens_with_quote && next.is_some_and(|next| next.opens_with_quote);
    let is_first_named = header.cells.first().is_some_and(|name| super::ids::names_ids(name));
    below.iter().all(|row| row.len() == width + 1)
        && column(below, width).any(|cell| !cell.is_empty())
        && column(below, 0).collect::<HashSet<_>>().len() == below.len()
        && (is_quoted || header.has_plain_cells || are_counted && !is_first_named)
}

/// The cells at one place of each row.
pub(super) fn column<'a>(rows: &[&'a Row], place: usize) -> impl Iterator<Item = &'a str> + Clone {
    rows.iter().filter_map(move |row| Some(row.get(place)?.as_str()))
}

/// What a row is, to judge by the rows below it.
#[derive(PartialEq)]
enum RowKind {
    Header,
    Data,
    Unclear,
}

fn likeness(row: &Row, below: &[&Row]) -> RowKind {
    let below = &below[..below.len().min(30)];

    let (mut present, mut numbers, mut repeated) = (0, 0, 0);
    for (place, cell) in row.iter().enumerate().filter(|(_, cell)| !is_missing(cell)) {
        let others = || column(below, place).filter(|other| !is_missing(other));
        let among_numbers = 2 * others().filter(|other| is_numeric(other)).count() > others().count();
        if among_numbers && !is_numeric(cell) {
            return RowKind::Header;
        }
        present += 1;
        numbers += usize::from(is_numeric(cell) && (among_numbers || others().next().is_none()));
        repeated += usize::from(others().any(|other| other == cell));
    }
    if numbers > 0 || 2 * repeated > present { RowKind::Data } else { RowKind::Unclear }
}

/// Whether the numbers in a first row are likelier to name the columns, as years and the numbers of items do.
fn numbers_name_columns(row: &Row, below: &[&Row]) -> bool {
    let numbers = |row: &Row| filled(row).filter_map(|cell| Notation::POINT.number(cell)).collect::<Vec<_>>();
    let are_names = |numbers: &[f64]| {
        let is_year = |year: &f64| year.fract() == 0.0 && (1900.0..2100.0).contains(year);
        numbers.len() > 2 && numbers.is_sorted_by(|one, next| one + 1.0 == *next)
            || !numbers.is_empty() && numbers.iter().all(is_year)
    };
    are_names(&numbers(row)) && !below.first().is_some_and(|next| are_names(&numbers(next)))
}

/// Whether no person could have such numbers by chance: several years, a long count, or any beside `name` or `id`.
fn is_numbered_header(row: &Row, below: &[&Row]) -> bool {
    let numbers = Vec::from_iter(filled(row).filter_map(|cell| Notation::POINT.number(cell)));
    let is_telling =
        numbers.len() > 5 || numbers.len() > 1 && numbers[0] >= 1900.0 || is_one_of(&PEOPLE, label(row));
    is_telling && numbers_name_columns(row, below)
}

/// How many rows stand above the header as titles.
fn title_rows(rows: &[&Row]) -> usize {
    let width = |row: &Row| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let widest = rows.iter().take(30).map(|row| width(row)).max().unwrap_or(0);
    let titles =
        rows.iter().take_while(|row| width(row) < widest && width(row) <= (widest / 2).max(1)).count();
    let titles = titles + usize::from(names_groups(&rows[titles..]) || is_wide_title(&rows[titles..]));
    match rows[titles..].split_first() {
        Some((header, below)) if titles > 0 && likeness(header, below) == RowKind::Header => {
            if 2 * filled(header).count() > widest { titles } else { titles.max(scattered_titles(rows)) }
        }
        _ => scattered_titles(rows),
    }
}

/// A first row that names few of the columns is a title if a row soon after names them all.
fn scattered_titles(rows: &[&Row]) -> usize {
    let width = rows.iter().take(30).map(|row| row.len()).max().unwrap_or(0);
    let names_all = |&at: &usize| {
        filled(rows[at]).collect::<HashSet<_>>().len() == width
            && !words_above_numbers(rows[at], &rows[at + 1..rows.len().min(at + 6)]).is_empty()
    };
    let is_sparse = 3 * filled(rows[0]).count() <= width;
    let above = (2..rows.len().min(10)).take_while(|&at| !filled(rows[at - 1]).any(is_numeric));
    above.filter(|_| is_sparse).find(names_all).unwrap_or(0)
}

/// Whether the first row names groups of columns, with gaps, and the second names the columns themselves.
fn names_groups(rows: &[&Row]) -> bool {
    let [groups, names, below @ ..] = rows else { return false };
    groups.iter().skip(1).any(String::is_empty)
        && groups.len() == names.len()
        && names.iter().collect::<HashSet<_>>().len() == names.len()
        && !has_key(names)
        && words_above_numbers(names, below).len() > 1
}

/// Whether the second row has the usual words of a header, and the first has none of them.
fn is_wide_title(rows: &[&Row]) -> bool {
    const MARKS: [&str; 7] = ["mark", "marks", "score", "grade", "points", "result", "total"];
    let [title, names, below @ ..] = rows else { return false };
    let words = words_above_numbers(names, below);
    is_one_of(&PEOPLE, label(names))
        && (words.len() > 1 || words.iter().any(|word| is_one_of(&MARKS, word)))
        && !filled(title).any(|cell| is_one_of(&PEOPLE, cell) || is_one_of(&MARKS, cell))
        && !asks_questions(names, below)
}

/// Names such as `Maths T1`, if the header has merged cells and the row below tells their columns apart.
fn joined(groups: &Row, below: &[&Row]) -> Option<Vec<String>> {
    let (parts, below) = below.split_first()?;
    let below = &below[..below.len().min(30)];
    let is_merged = |&place: &usize| groups[place].is_empty() && !parts[place].is_empty();
    let heads_numbers = |place: usize| {
        let cells = || column(below, place).filter(|cell| !is_missing(cell));
        !is_missing(&parts[place]) && cells().next().is_some() && cells().all(is_numeric)
    };
    let divides =
        |place: usize| parts[place - 1] != parts[place] && heads_numbers(place - 1) && heads_numbers(place);
    let mut merged = (1..groups.len().min(parts.len())).filter(is_merged).peekable();
    let is_header = merged.peek().is_some()
        && merged.all(divides)
        && groups.len() == parts.len()
        && !filled(parts).any(is_numeric)
        && !has_key(parts);
    is_header.then(|| join(groups, parts))
}

/// Each part with the name of its group, which stands only above the group's first part.
fn join(groups: &Row, parts: &Row) -> Vec<String> {
    let mut group = "";
    let name = |place: usize| {
        let [own, part] = [groups, parts].map(|row| row.get(place).map_or("", String::as_str));
        if !own.is_empty() || part.is_empty() {
            group = own;
        }
        let part = if part == own || exports::is_filler(part) { "" } else { part };
        format!("{group} {part}").trim().to_string()
    };
    (0..groups.len().max(parts.len())).map(name).collect()
}

/// The cells that stand above columns of numbers, if the row holds nothing but words.
fn words_above_numbers<'a>(row: &'a Row, below: &[&Row]) -> Vec<&'a String> {
    let below = &below[..below.len().min(30)];
    let holds_numbers = |&place: &usize| {
        let cells = || column(below, place).filter(|cell| !is_missing(cell));
        cells().count() > 1 && cells().all(is_numeric)
    };
    if row.iter().any(|cell| is_missing(cell) || is_numeric(cell)) {
        return vec![];
    }
    (0..row.len()).filter(holds_numbers).map(|place| &row[place]).collect()
}

/// A row of units in which no column has one, or a rule below the header.
fn is_dashes(row: &Row) -> bool {
    row.len() > 1 && filled(row).all(|cell| cell.bytes().all(|byte| byte == b'-'))
}

/// Whether a row has a different question above each of several columns of numbers. Excuses for absence are no
/// questions, so it takes a question mark, words above the ids, or more sentences than a pupil would have.
fn asks_questions(row: &Row, below: &[&Row]) -> bool {
    let texts = words_above_numbers(row, below);
    let sentences =
        texts.iter().filter(|text| text.split_whitespace().count() > 2 && text.len() > 12).count();
    let heads_ids = texts.first().is_some_and(|&first| std::ptr::eq(first, &row[0]));
    texts.len() > 1
        && texts.iter().collect::<HashSet<_>>().len() == texts.len()
        && (texts.iter().any(|text| text.ends_with('?'))
            || sentences > 0 && (heads_ids || texts.len() > 3 || is_one_of(&PEOPLE, label(row))))
}

/// How many rows below the header describe the columns: Qualtrics' questions, units, or Canvas's points possible.
fn describing_rows(rows: &[&Row]) -> usize {
    let describes = |row: &&Row| is_export_label(label(row));
    let last = rows.iter().take(2).rposition(describes).filter(|_| !rows.iter().skip(2).any(describes));
    let first_describes = |(row, below): (&&Row, &[&Row])| is_dashes(row) || asks_questions(row, below);
    last.map_or_else(|| usize::from(rows.split_first().is_some_and(first_describes)), |last| last + 1)
}

/// Which of the rows that describe the columns holds the text of the questions.
fn questions<'a>(describing: &[&'a Row]) -> Option<&'a Row> {
    match *describing {
        [row, ids] if super::export_labels::is_from_qualtrics(label(ids)) => Some(row),
        [row] if super::export_labels::opens_questions(label(row)) => Some(row),
        [row] if !is_dashes(row) && !is_export_label(label(row)) => Some(row),
        _ => None,
    }
}

fn is_one_of(labels: &[&str], label: &str) -> bool {
    let label = label.trim_end_matches([':', '.', ' ']);
    labels.iter().any(|known| known.eq_ignore_ascii_case(label))
}

fn has_key(row: &Row) -> bool {
    filled(row).any(|cell| is_one_of(&["key", "answer key"], cell))
}

/// The name of a column that has no header.
fn unnamed(place: usize) -> String {
    format!("c{}", place + 1)
}

/// A different name for each column, with a note if some had to change.
pub(super) fn unique(written: &Row, notes: &mut Vec<Prose>) -> Vec<String> {
    let written: Vec<&str> = written.iter().map(|header| unguarded(header)).collect();
    let mut taken: HashSet<String> = written.iter().map(|&header| header.into()).collect();
    let mut uses = HashMap::<&str, usize>::default();
    let mut changes = vec![];
    let name = |(place, &header)| {
        let uses = uses.entry(header).or_default();
        *uses += 1;
        let name = if str::is_empty(header) {
            let numbered = (2..).map(|copy| format!("{}_{copy}", unnamed(place)));
            std::iter::once(unnamed(place)).chain(numbered).find(|name| taken.insert(name.clone()))
        } else if *uses > 1 {
            (*uses..)
                .map(|copy| (copy, format!("{header}_{copy}")))
                .find(|(_, name)| taken.insert(name.clone()))
                .map(|(copy, name)| {
                    *uses = copy;
                    name
                })
        } else {
            None
        };
        changes.extend(name.as_ref().map(|name| format!("column {} is {}", place + 1, shown(name))));
        name.unwrap_or_else(|| header.into())
    };
    let names = written.iter().enumerate().map(name).collect();
    if !changes.is_empty() {
        notes.push(text!("Each column needs a name of its own, so {}.", listed(changes.into_iter())));
    }
    names
}
