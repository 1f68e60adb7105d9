//! The rows above and below the data: what they say about the columns, and which of them aren't people.

use super::headers::{self, Row, column, filled, is_one_of, is_statistic, label, names_statistic};
use super::notation::{Notation, is_missing, is_numeric};
use super::problem::{listed, shown};
use super::tally::Tally;
use crate::data::{Cell, Cells, Kind, Labels};
use crate::words::counted;

/// What the rows between the header and the data say.
#[derive(Default)]
pub(super) struct Description {
    questions: Vec<String>,
    /// An answer key, with a cell for each header.
    pub key: Option<Vec<(String, Cells)>>,
}

impl Description {
    pub fn of(rows: &[&Row], names: &[String], notation: Notation, notes: &mut Vec<String>) -> Self {
        let key = rows.iter().find_map(|row| key_in(row, names, notation));
        let questions = headers::questions(rows).unwrap_or_default().to_vec();
        if !questions.is_empty() {
            notes.push("Read the questions below the header as the labels of the columns.".into());
        } else if rows.len() > usize::from(key.is_some()) {
            notes.push(format!(
                "Left out {} below the header: {}.",
                counted(rows.len(), "row"),
                labels(rows)
            ));
        }
        Self { questions, key }
    }

    pub fn labels(&self, place: usize) -> Labels {
        let question = self.questions.get(place).filter(|question| !question.is_empty());
        let on_one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ").into();
        Labels { column: question.map(on_one_line), ..Labels::default() }
    }
}

/// The right answers under their headers, if the row is a key.
pub(super) fn key_in(row: &Row, names: &[String], notation: Notation) -> Option<Vec<(String, Cells)>> {
    let answer = |text: &str| match notation.bare_number(text) {
        _ if is_missing(text) => Cells::from(vec![f64::NAN]),
        Some(number) => Cells::from(vec![number]),
        None => Cells::collect(Kind::Text, [Cell::Text(text.into())]),
    };
    let answers = names.iter().zip(row).skip(headers::key_place(row)? + 1);
    let answers: Vec<_> = answers.map(|(name, text)| (name.clone(), answer(text))).collect();
    (!answers.is_empty()).then_some(answers)
}

fn labels(rows: &[&Row]) -> String {
    listed(rows.iter().map(|row| shown(label(row))))
}

/// The last rows of a table: its data, then any summary, key and footer.
pub(super) struct Ending {
    /// How many of the rows are data.
    pub kept: usize,
    pub may_have_summary: bool,
    /// The last of the subtotals that stand among the data.
    pub subtotal: Option<usize>,
    pub key: Option<Vec<String>>,
    pub notes: Vec<String>,
}

impl Ending {
    /// `earlier` has a tally for each column, if the table has rows above `rows`.
    pub fn of(
        rows: &[&Row],
        notation: Notation,
        earlier: &[Tally],
        follows_gap: &dyn Fn(usize) -> bool,
    ) -> Self {
        let (rows, footer) = rows.split_at(rows.len() - footer_rows(rows));
        let is_key = |row: &Row| headers::key_place(row).is_some_and(|place| place + 1 < row.len());
        let (rows, key) = match rows.split_last() {
            Some((last, above)) if is_key(last) && !above.iter().any(|row| is_key(row)) => {
                (above, Some(last.to_vec()))
            }
            _ => (rows, None),
        };
        let (places, unlabelled) = (headers::summary_places(rows), headers::unlabelled_rows(rows));
        let evidence = |place: usize, end: usize| match sums_up(rows[place], &rows[..end], earlier, notation)
        {
            Evidence::Weak if follows_gap(place) => Evidence::Strong,
            evidence => evidence,
        };
        // `Max` above `Mean` may be a person or a statistic.
        let is_figures = |row: &Row| is_statistic(label(row)) && headers::has_only_figures(row);
        let people = rows.iter().rposition(|row| !is_figures(row)).map_or(0, |last| last + 1);
        let is_summary = |&place: &usize| {
            let own = label(rows[place]);
            if is_one_of(&["all", "overall"], own) && evidence(place, place) != Evidence::Strong {
                return false;
            }
            if place >= people {
                // As when a spreadsheet's formulas have all failed.
                let is_void = |cell: &str| {
                    cell == own
                        || is_missing(cell)
                        || !cell.contains(char::is_alphabetic) && notation.number(cell).is_none()
                };
                let has_no_number = filled(rows[place]).all(is_void);
                let agrees = |end| evidence(place, end) != Evidence::None;
                return !is_doubtful(own) || has_no_number || agrees(place) || agrees(people);
            }
            let below = &rows[place + 1..];
            match evidence(place, place) {
                Evidence::Strong => {
                    below.iter().all(|row| names_statistic(label(row)) || headers::has_only_figures(row))
                }
                Evidence::None if is_doubtful(own) => false,
                _ => below.iter().all(|row| names_statistic(label(row))),
            }
        };
        let bare = Some(rows.len() - unlabelled).filter(|_| unlabelled > 0);
        let kept = places.iter().copied().find(is_summary);
        let kept =
            kept.or(bare.filter(|&place| evidence(place, place) == Evidence::Strong)).unwrap_or(rows.len());
        let (alike, unlike): (Vec<usize>, Vec<usize>) = (places.iter().copied().chain(bare))
            .filter(|&place| place < kept)
            .partition(|&place| evidence(place, place) != Evidence::None);
        let alike: Vec<&Row> = alike.into_iter().map(|place| rows[place]).collect();
        let unlike = unlike.into_iter().filter(|&place| place >= people && Some(place) != bare);
        let unlike: Vec<&Row> = unlike.map(|place| rows[place]).collect();
        let note =
            |rows: &[&Row], words: &str| (!rows.is_empty()).then(|| format!("{words}: {}.", labels(rows)));
        let notes = [
            note(&unlike, "Kept as data, since the figures are no sums or means of the rows above"),
            note(&alike, "Kept as data, though the figures could be sums or means of the rows above"),
            note(&rows[kept..], "Left out the summary at the end of the file"),
            note(footer, "Left out the text below the table"),
        ];
        Self {
            kept,
            may_have_summary: !places.is_empty() || unlabelled > 0,
            subtotal: (kept < rows.len() && ends_in_subtotal(&rows[..kept])).then(|| kept - 1),
            key,
            notes: notes.into_iter().flatten().collect(),
        }
    }
}

/// Whether a label could also be the name of a person or a category.
fn is_doubtful(label: &str) -> bool {
    let label = headers::stem(label);
    !label.contains(' ') && !is_one_of(&["median", "stdev", "gesamtergebnis"], label)
}

/// Whether the last row is labelled as spreadsheets label a subtotal: `A Total` below a row of group `A`.
fn ends_in_subtotal(rows: &[&Row]) -> bool {
    let [.., member, last] = rows else { return false };
    let closes = |(group, cell): (&String, &String)| {
        let rest = cell.strip_prefix(group.as_str()).and_then(|rest| rest.strip_prefix(' '));
        rest.is_some_and(names_statistic)
    };
    member.iter().zip(last.iter()).any(closes)
}

/// How well a row's figures show that it sums up the rows above.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    None,
    /// They agree, but one person's marks might.
    Weak,
    /// They agree, and are too large or too finely divided to be one person's.
    Strong,
}

/// Whether most of a row's figures are the sums or the means of their columns, as far as their digits show.
fn sums_up(row: &Row, above: &[&Row], earlier: &[Tally], notation: Notation) -> Evidence {
    let agrees = |(place, text): (usize, &String)| {
        let figure = notation.number(text)?;
        let numbers = column(above, place).filter_map(|cell| notation.number(cell));
        let tally = earlier.get(place).copied().unwrap_or_default().with(numbers);
        let Tally { count, sum, largest, has_fraction } = Some(tally).filter(|tally| tally.count > 0)?;
        let fraction = text.split_once(char::from(notation.decimal)).map_or("", |(_, fraction)| fraction);
        let decimals = fraction.bytes().take_while(u8::is_ascii_digit).count().min(12);
        // On a short scale, one person's answer is often the rounded mean.
        let rounding =
            if decimals == 0 && largest <= 10.0 { 0.0 } else { 0.5 / 10_f64.powi(decimals as i32) };
        let is_near = |exact: f64| (figure - exact).abs() <= rounding + 1e-3 * exact.abs();
        let (is_sum, is_mean) = (is_near(sum), is_near(sum / count as f64));
        let is_finer = figure.fract() != 0.0 && !has_fraction;
        Some(match is_sum && figure > 2.0 * largest || is_mean && is_finer {
            true if count > 2 => Evidence::Strong,
            _ if is_sum || is_mean => Evidence::Weak,
            _ => Evidence::None,
        })
    };
    let verdicts: Vec<Evidence> = row.iter().enumerate().filter_map(agrees).collect();
    match verdicts.iter().filter(|&&verdict| verdict != Evidence::None).count() {
        agreeing if 2 * agreeing <= verdicts.len() => Evidence::None,
        _ if verdicts.contains(&Evidence::Strong) => Evidence::Strong,
        _ => Evidence::Weak,
    }
}

/// How many of the last rows are a remark in one cell, and not someone who has only a name.
fn footer_rows(rows: &[&Row]) -> usize {
    let is_lone = |row: &Row| filled(row).count() == 1 && !row[0].is_empty();
    let Some(last) = rows.iter().rposition(|row| filled(row).count() > 1) else { return 0 };
    let firsts = || column(&rows[..=last], 0);
    let are_numbers = firsts().all(|cell| is_numeric(cell) || is_missing(cell));
    let marks_remark = |text: &str| {
        #[rustfmt::skip]
        const OPENINGS: [&str; 12] = [
            "end", "source", "note", "notes", "exported", "generated", "printed", "created", "downloaded",
            "report", "data", "confidential",
        ];
        [
            text.contains([':', '=', '©']) || text.starts_with(['*', '#', '`']),
            text.contains(|letter: char| letter.is_ascii_digit()),
            text.split_whitespace().count() > 5,
            is_one_of(&OPENINGS, text.split(' ').next().unwrap_or_default()),
        ]
    };
    let usual = firsts().map(marks_remark).fold([false; 4], |a, b| std::array::from_fn(|at| a[at] || b[at]));
    let is_remark = |row: &Row| {
        let is_unusual = marks_remark(&row[0]).into_iter().zip(usual).any(|(own, usual)| own && !usual);
        (row.len() == 1 || row[0].contains(' '))
            && !is_numeric(&row[0])
            && !is_missing(&row[0])
            && (are_numbers || is_unusual)
    };
    rows.iter().rev().take_while(|row| is_lone(row) && is_remark(row)).count()
}
