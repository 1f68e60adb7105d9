//! Tells the header from the data, and people from rows that aren't people.

use foldhash::{HashMap, HashSet};

use super::notation::{Notation, is_missing, is_numeric, unguarded};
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

/// Whether the numbers in a first row are likelier to name the columns, as years and the numbers of items do.
pub(super) fn numbers_name_columns(row: &Row, below: &[&Row]) -> bool {
    let numbers = |row: &Row| filled(row).filter_map(|cell| Notation::POINT.number(cell)).collect::<Vec<_>>();
    let are_names = |numbers: &[f64]| {
        let is_year = |year: &f64| year.fract() == 0.0 && (1900.0..2100.0).contains(year);
        numbers.len() > 2 && numbers.is_sorted_by(|one, next| one + 1.0 == *next)
            || !numbers.is_empty() && numbers.iter().all(is_year)
    };
    are_names(&numbers(row)) && !below.first().is_some_and(|next| are_names(&numbers(next)))
}

/// How many rows stand above the header as titles.
pub(super) fn title_rows(rows: &[&Row]) -> usize {
    let width = |row: &Row| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let widest = rows.iter().take(30).map(|row| width(row)).max().unwrap_or(0);
    let titles =
        rows.iter().take_while(|row| width(row) < widest && width(row) <= (widest / 2).max(1)).count();
    let titles = titles + usize::from(names_groups(&rows[titles..]) || is_wide_title(&rows[titles..]));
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

/// Whether the second row has the usual words of a header, and the first has none of them.
fn is_wide_title(rows: &[&Row]) -> bool {
    const PEOPLE: [&str; 8] =
        ["name", "id", "student", "pupil", "surname", "candidate", "participant", "first name"];
    const MARKS: [&str; 7] = ["mark", "marks", "score", "grade", "points", "result", "total"];
    let [title, names, below @ ..] = rows else { return false };
    let words = words_above_numbers(names, below);
    is_one_of(&PEOPLE, label(names))
        && (words.len() > 1 || words.iter().any(|word| is_one_of(&MARKS, word)))
        && !filled(title).any(|cell| is_one_of(&PEOPLE, cell) || is_one_of(&MARKS, cell))
        && !asks_questions(names, below)
}

/// Names such as `Maths T1`, if the header has merged cells and the row below tells their columns apart.
pub(super) fn joined(groups: &Row, below: &[&Row]) -> Option<Vec<String>> {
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
        && key_place(parts).is_none();
    let mut group = "";
    let name = |place: usize| {
        if !is_merged(&place) {
            group = &groups[place];
        }
        format!("{group} {}", parts[place]).trim().to_string()
    };
    is_header.then(|| (0..groups.len()).map(name).collect())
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

pub(super) fn is_from_qualtrics(label: &str) -> bool {
    is_import_id(label) || QUESTION_LABELS.contains(&label)
}

fn is_import_id(label: &str) -> bool {
    label.starts_with("{\"ImportId\"") || label.starts_with("{'ImportId'")
}

pub fn is_description(label: &str) -> bool {
    is_export_label(label) || is_maximum_label(label)
}

fn is_maximum_label(label: &str) -> bool {
    #[rustfmt::skip]
    const LABELS: [&str; 15] = [
        "out of", "marks out of", "maximum", "max mark", "max marks", "max. marks", "max score", "max points",
        "maximum mark", "maximum marks", "maximum score", "maximum points", "marks available",
        "possible points", "points possible",
    ];
    is_one_of(&LABELS, label)
}

/// Whether the first row gives the marks that were available. In a table of statistics, a maximum is data.
fn starts_with_maximum(rows: &[&Row]) -> bool {
    let [row, below @ ..] = rows else { return false };
    let is_alike = |other: &&Row| is_maximum_label(label(other)) || names_statistic(label(other));
    is_maximum_label(label(row))
        && has_only_figures(row)
        && below.first().is_some_and(|next| !is_alike(next))
        && !below.iter().any(|other| label(other) == label(row))
}

fn is_export_label(label: &str) -> bool {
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
    if starts_with_maximum(rows) {
        return 1 + usize::from(rows.get(1).is_some_and(|row| key_place(row).is_some()));
    }
    let exported = exported_rows(rows);
    exported + usize::from(starts_with_maximum(&rows[exported..]))
}

fn exported_rows(rows: &[&Row]) -> usize {
    let describes = |row: &&Row| is_export_label(label(row)) || key_place(row).is_some();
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

/// A label without a remark in brackets, as in `Total (n=4)`.
pub(super) fn stem(label: &str) -> &str {
    label.split_once('(').map_or(label, |(stem, _)| stem.trim_end())
}

pub fn is_summary_label(label: &str) -> bool {
    #[rustfmt::skip]
    const LABELS: [&str; 40] = [
        "all", "overall",
        "total", "totals", "grand total", "sum", "mean", "means", "average", "averages", "avg", "median",
        "overall average", "group average", "class average", "class mean", "standard deviation", "std dev",
        "stdev", "summe", "gesamt", "gesamtergebnis", "mittelwert", "durchschnitt", "moyenne", "promedio",
        "totale", "totaal", "gemiddelde", "media", "média", "suma", "soma", "somme", "total général",
        "grand average", "grand mean", "grand count", "grand max", "grand min",
    ];
    is_one_of(&LABELS, stem(label))
}

/// Some of these are also names and codes, so they mark a summary only beside a label that is beyond doubt.
pub(super) fn is_statistic(label: &str) -> bool {
    is_summary_label(label)
        || is_one_of(&["sd", "min", "max", "minimum", "maximum", "n", "count", "variance"], label)
}

/// Whether any word of a label speaks of the whole group, as in `Pass rate`.
pub(super) fn names_statistic(label: &str) -> bool {
    const WORDS: [&str; 10] =
        ["highest", "lowest", "top", "range", "mode", "rate", "std", "dev", "deviation", "ergebnis"];
    is_statistic(label) || label.split(' ').any(|word| is_statistic(word) || is_one_of(&WORDS, word))
}

/// A row's first cell that isn't empty.
pub(super) fn label(row: &Row) -> &str {
    filled(row).next().unwrap_or_default()
}

/// Whether a row has something after its label, and no words there but such as `All classes`.
pub(super) fn has_only_figures(row: &Row) -> bool {
    let mut figures = filled(row).skip(1).peekable();
    let names_everyone = |cell: &str| {
        let first_word = cell.split(' ').next().unwrap_or_default();
        cell == label(row) || is_one_of(&["all", "alle", "both", "overall", "total"], first_word)
    };
    figures.peek().is_some()
        && figures.all(|cell| is_missing(cell) || !cell.contains(char::is_alphabetic) || names_everyone(cell))
}

/// The longest summary that is looked for.
pub const SUMMARY_ROWS: usize = 12;

/// The places of the last rows that are labelled as summing up the others, as `Total` is.
pub fn summary_places(rows: &[&Row]) -> Vec<usize> {
    // In a table of nothing but statistics, they are the data.
    if rows.iter().all(|row| is_statistic(label(row))) {
        return vec![];
    }
    let sums_up = |&place: &usize| {
        let own = label(rows[place]);
        is_summary_label(own)
            && has_only_figures(rows[place])
            && !rows.iter().enumerate().any(|(other, row)| other != place && label(row) == own)
    };
    (rows.len().saturating_sub(SUMMARY_ROWS)..rows.len()).filter(sums_up).collect()
}

/// How many of the last rows hold only figures, with nothing in the first column, which all the others fill.
pub fn unlabelled_rows(rows: &[&Row]) -> usize {
    let is_unlabelled = |row: &Row| row.first().is_some_and(String::is_empty);
    let bare = rows.iter().rev().take_while(|row| is_unlabelled(row) && filled(row).all(is_numeric)).count();
    let above = &rows[..rows.len() - bare];
    if bare > SUMMARY_ROWS || above.is_empty() || above.iter().any(|row| is_unlabelled(row)) {
        0
    } else {
        bare
    }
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
