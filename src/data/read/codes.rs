//! Columns that only look like decimals: numbered items such as `1.10`, and lists such as `1,2`.

use foldhash::HashSet;

use super::Options;
use super::headers::{Row, column, is_one_of};
use super::notation::{Notation, is_digits, is_missing};
use super::problem::{listed, shown};

/// How the header of a column of codes ends.
const CODE_WORDS: [&str; 12] = [
    "item", "question", "task", "code", "id", "no", "nr", "number", "section", "chapter", "standard",
    "version",
];

/// Whether each column holds numbered items, to judge by the first `rows`. Those get a note.
pub(super) fn columns(
    rows: &[&Row],
    names: &[String],
    options: &Options,
    notes: &mut Vec<String>,
) -> Vec<bool> {
    let holds_codes = |(place, name): (usize, &String)| {
        let clash = clash(name, column(rows, place)).filter(|_| !options.numbers.contains(name));
        notes.extend(clash.map(|(part, item)| {
            format!(
                "Kept {} as text, since `{part}.{item}` and `{part}.{item}0` would be one number. If they are amounts, list it in `numbers=`.",
                shown(name)
            )
        }));
        clash.is_some()
    };
    names.iter().enumerate().map(holds_codes).collect()
}

/// The parts of a code such as `1.1` that stands beside `1.10`. Amounts can be typed both ways too, so the
/// header must speak of codes, or the items must count up without a gap.
fn clash<'a>(name: &str, cells: impl Iterator<Item = &'a str>) -> Option<(u32, u32)> {
    let parts = |cell: &str| {
        let (part, item) = cell.split_once('.').unwrap_or((cell, "0"));
        let is_count = is_digits(part) && is_digits(item) && (item == "0" || !item.starts_with('0'));
        is_count.then(|| part.parse().ok().zip(item.parse().ok()))?
    };
    let codes: HashSet<(u32, u32)> =
        cells.filter(|cell| !is_missing(cell)).map(parts).collect::<Option<_>>()?;
    let is_named = name
        .split([' ', '_', '.'])
        .rfind(|word| !word.is_empty())
        .is_some_and(|word| is_one_of(&CODE_WORDS, word));
    let counts_up = || codes.iter().all(|&(part, item)| item < 2 || codes.contains(&(part, item - 1)));
    let clashes = |&(part, item): &(u32, u32)| item > 0 && codes.contains(&(part, item.saturating_mul(10)));
    (is_named || counts_up()).then(|| codes.iter().copied().filter(clashes).min())?
}

/// Names the columns with decimal commas, which in a comma-separated file could as well be lists.
pub(super) fn comma_note(rows: &[&Row], names: &[String]) -> String {
    let has_comma = |cell: &str| cell.contains(',') && Notation::COMMA.number(cell).is_some();
    let places = (0..names.len()).filter(|&place| column(rows, place).any(has_comma));
    let names: Vec<String> = places.map(|place| shown(&names[place])).collect();
    let within = if names.is_empty() { "numbers".into() } else { listed(names.into_iter()) };
    format!(
        "Read the commas in {within} as decimal marks, so `1,2` is 1.2. If they are lists of choices, load the file with `decimal=\".\"`."
    )
}
