//! Tells the header from the data, and people from rows that aren't people.

use foldhash::{HashMap, HashSet};

use super::notation::{is_missing, is_numeric, unguarded};
use super::problem::{listed, shown};

/// A row near the top or the bottom of a table, with its cells trimmed.
pub(super) type Row = [String];

/// The cells at one place of each row.
pub(super) fn column<'a>(rows: &[&'a Row], place: usize) -> impl Iterator<Item = &'a str> {
    rows.iter().filter_map(move |row| Some(row.get(place)?.as_str()))
}

pub(super) fn filled(row: &Row) -> impl Iterator<Item = &str> {
    row.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

/// What a row is, to judge by the rows below it.
#[derive(PartialEq)]
pub(super) enum Likeness {
    Header,
    Data,
    Unclear,
}

pub(super) fn likeness(row: &Row, below: &[&Row]) -> Likeness {
    let below = &below[..below.len().min(30)];

    let (mut present, mut numbers, mut repeated) = (0, 0, 0);
    for (place, cell) in row.iter().enumerate().filter(|(_, cell)| !is_missing(cell)) {
        let others = || column(below, place).filter(|other| !is_missing(other));
        let among_numbers = 2 * others().filter(|other| is_numeric(other)).count() > others().count();
        if among_numbers && !is_numeric(cell) {
            return Likeness::Header;
        }
        present += 1;
        numbers += usize::from(is_numeric(cell) && (among_numbers || others().next().is_none()));
        repeated += usize::from(others().any(|other| other == cell));
    }
    if numbers > 0 || 2 * repeated > present { Likeness::Data } else { Likeness::Unclear }
}

/// How many rows stand above the header as titles.
pub(super) fn title_rows(rows: &[&Row]) -> usize {
    let width = |row: &Row| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let widest = rows.iter().take(30).map(|row| width(row)).max().unwrap_or(0);
    let titles =
        rows.iter().take_while(|row| width(row) < widest && width(row) <= (widest / 2).max(1)).count();
    let titles = titles + usize::from(names_groups(&rows[titles..]));
    match rows[titles..].split_first() {
        Some((header, below)) if titles > 0 && likeness(header, below) == Likeness::Header => titles,
        _ => 0,
    }
}

/// Whether the first row names groups of columns, with gaps, and the second names the columns themselves.
fn names_groups(rows: &[&Row]) -> bool {
    let [groups, names, below @ ..] = rows else { return false };
    groups.iter().skip(1).any(String::is_empty)
        && groups.len() == names.len()
        && names.iter().collect::<HashSet<_>>().len() == names.len()
        && key_place(names).is_none()
        && words_above_numbers(names, below).len() > 1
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

const KEY_LABELS: [&str; 4] = ["KEY", "Answer Key", "Answer key", "ANSWER KEY"];

/// How Qualtrics' row of questions starts.
const QUESTION_LABELS: [&str; 4] = ["ResponseID", "Response ID", "StartDate", "Start Date"];

fn is_import_id(label: &str) -> bool {
    label.starts_with("{\"ImportId\"") || label.starts_with("{'ImportId'")
}

pub fn is_description(label: &str) -> bool {
    is_import_id(label)
        || KEY_LABELS.contains(&label)
        || QUESTION_LABELS.contains(&label)
        || label == "Points Possible"
}

/// Where a row says that it is the key. A scanner may number that sheet like any other.
pub(super) fn key_place(row: &Row) -> Option<usize> {
    let place = row.iter().position(|cell| !cell.is_empty() && !is_numeric(cell))?;
    KEY_LABELS.contains(&row[place].as_str()).then_some(place)
}

/// A row of units in which no column has one, or a rule below the header.
fn is_dashes(row: &Row) -> bool {
    row.len() > 1 && filled(row).all(|cell| cell.bytes().all(|byte| byte == b'-'))
}

/// Whether a row has a different sentence above each of several columns of numbers.
fn asks_questions(row: &Row, below: &[&Row]) -> bool {
    let texts = words_above_numbers(row, below);
    texts.len() > 1
        && texts.iter().collect::<HashSet<_>>().len() == texts.len()
        && texts
            .iter()
            .any(|text| text.ends_with('?') || text.split_whitespace().count() > 2 && text.len() > 12)
}

/// How many rows below the header describe the columns: Qualtrics' questions, units, a key or the points possible.
pub(super) fn describing_rows(rows: &[&Row]) -> usize {
    let describes = |row: &&Row| is_description(label(row)) || key_place(row).is_some();
    let last = rows.iter().take(2).rposition(describes).filter(|_| !rows.iter().skip(2).any(describes));
    // Only Qualtrics and Canvas put another row first. Above a key, a row is a person.
    let labelled = last.filter(|&last| last == 0 || key_place(rows[last]).is_none());
    labelled.map(|last| last + 1).unwrap_or_else(|| {
        usize::from(
            rows.split_first().is_some_and(|(row, below)| is_dashes(row) || asks_questions(row, below)),
        )
    })
}

/// Which of the rows that describe the columns holds the text of the questions.
pub(super) fn questions<'a>(describing: &[&'a Row]) -> Option<&'a Row> {
    let is_other = |row: &Row| {
        is_dashes(row)
            || key_place(row).is_some()
            || is_description(label(row)) && !QUESTION_LABELS.contains(&label(row))
    };
    match *describing {
        [row, ids] if is_import_id(label(ids)) => Some(row),
        [row] if !is_other(row) => Some(row),
        _ => None,
    }
}

pub(super) fn is_one_of(labels: &[&str], label: &str) -> bool {
    let label = label.trim_end_matches([':', '.', ' ']);
    labels.iter().any(|known| known.eq_ignore_ascii_case(label))
}

pub(super) fn is_summary_label(label: &str) -> bool {
    #[rustfmt::skip]
    const LABELS: [&str; 27] = [
        "total", "totals", "grand total", "sum", "mean", "means", "average", "averages", "avg", "median",
        "overall average", "group average", "class average", "class mean", "standard deviation", "std dev",
        "stdev", "summe", "gesamt", "gesamtergebnis", "mittelwert", "durchschnitt", "moyenne", "promedio",
        "totale", "totaal", "gemiddelde",
    ];
    is_one_of(&LABELS, label)
}

/// Some of these are also names and codes, so they mark a summary only beside a label that is beyond doubt.
pub(super) fn is_statistic(label: &str) -> bool {
    is_summary_label(label)
        || is_one_of(&["sd", "min", "max", "minimum", "maximum", "n", "count", "variance"], label)
}

/// A row's first cell that isn't empty.
pub(super) fn label(row: &Row) -> &str {
    filled(row).next().unwrap_or_default()
}

/// How many of the last rows are labelled as summing up the others, as `Total` is.
pub fn summary_rows(rows: &[&Row]) -> usize {
    let sums_up = |&place: &usize| {
        let (own, mut figures) = (label(rows[place]), filled(rows[place]).skip(1).peekable());
        is_statistic(own)
            && figures.peek().is_some()
            && figures.all(|cell| is_missing(cell) || !cell.contains(char::is_alphabetic) || cell == own)
            && !rows[..place].iter().any(|row| label(row) == own)
    };
    // In a table of nothing but statistics, they are the data.
    let candidates = (0..rows.len()).rev().take_while(sums_up);
    if candidates.clone().count() == rows.len() {
        return 0;
    }
    candidates
        .filter(|&place| is_summary_label(label(rows[place])))
        .last()
        .map_or(0, |first| rows.len() - first)
}

/// The name of a column that has no header.
pub(super) fn unnamed(place: usize) -> String {
    format!("c{}", place + 1)
}

/// A different name for each column, with a note if some had to change.
pub(super) fn unique(written: &Row, notes: &mut Vec<String>) -> Vec<String> {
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
        notes.push(format!("Each column needs a name of its own, so {}.", listed(changes.into_iter())));
    }
    names
}
