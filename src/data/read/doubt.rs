//! Looks a column over for what would make its numbers wrong: stray words, and codes for missing values.

use std::sync::Arc;

use super::notation::{Notation, could_be_share, is_id, is_missing};
use super::piece::Rules;
use super::problem::{Problem, listed, shown};
use super::{LoadedColumn, Request, spelling};
use crate::data::{Cell, Cells};
use crate::words::counted;

/// More distinct words than this aren't offered as missing values.
const MOST_WORDS: usize = 10;

pub(super) struct Inspector<'a> {
    pub request: Request<'a>,
    pub notation: Notation,
    /// The line of the file on which a row starts.
    pub line_of: &'a (dyn Fn(usize) -> usize + Sync),
}

impl Inspector<'_> {
    /// Gives a column its doubt, if it has one, and returns any note on it.
    pub fn inspect(&self, column: &mut LoadedColumn) -> Option<String> {
        let LoadedColumn { header, cells, doubt, .. } = column;
        let cells = cells.as_mut().filter(|_| !self.request.options.as_text)?;
        if self.request.options.numbers.contains(header) {
            self.read_padded_numbers(cells);
        }
        if let Cells::Texts(codes, texts) = cells {
            *doubt = self.words_among_numbers(header, codes, texts);
            return spelling::unify(header, cells);
        }
        let declared = self.request.options.missing.as_deref();
        if declared.is_some_and(<[Cell]>::is_empty) {
            return None;
        }
        let problem = self.undeclared_codes(header, cells)?;
        // Someone who lists the codes has no other way to say that a further one is a real value.
        if declared.is_some_and(|cells| cells.iter().any(|cell| matches!(cell, Cell::Number(_)))) {
            return Some(format!(
                "{} It is kept as a value, since `missing=` doesn't list it.",
                problem.fault.message
            ));
        }
        *doubt = Some(problem);
        None
    }

    /// Makes numbers of a column that only digits such as `085` kept as text.
    fn read_padded_numbers(&self, cells: &mut Cells) {
        let Cells::Texts(codes, texts) = &*cells else { return };
        let rules = Rules::new(self.notation, self.request.options.missing.as_deref().unwrap_or_default());
        let number = |text: &Arc<str>| match is_missing(text) {
            true => Some(f64::NAN),
            false => self.notation.padded_number(text).map(|number| rules.unless_code(number)),
        };
        if let Some(numbers) = texts.iter().map(number).collect::<Option<Vec<f64>>>() {
            let of_code = |&code: &u32| numbers.get(code as usize).copied().unwrap_or(f64::NAN);
            *cells = codes.iter().map(of_code).collect::<Vec<f64>>().into();
        }
    }

    fn words_among_numbers(&self, header: &str, codes: &[u32], texts: &[Arc<str>]) -> Option<Problem> {
        let (name, header, path) = (header, shown(header), self.request.path);
        let is_word = |text: &str| self.notation.number(text).is_none() && !is_missing(text);
        let has_digit = |text: &Arc<str>| text.ends_with(|last: char| last.is_ascii_digit() || last == '%');
        if !texts.iter().any(has_digit) {
            return None;
        }
        let mut words: Vec<usize> = (0..texts.len()).filter(|&code| is_word(&texts[code])).collect();
        let line =
            |code: usize| (self.line_of)(codes.iter().position(|&other| other as usize == code).unwrap_or(0));
        let located = |&code: &usize| format!("{} on line {}", shown(&texts[code]), line(code));
        if words.is_empty() {
            let percent = texts.iter().position(|text| text.ends_with('%'))?;
            let is_share = |text: &Arc<str>| self.notation.bare_number(text).is_some_and(could_be_share);
            let share = texts.iter().position(is_share)?;
            let message = format!(
                "{header} in `{path}` holds percentages, such as {}, but {} has no `%`, so it may be on another scale.",
                located(&percent),
                located(&share)
            );
            let help = "Write every number of that column as a percentage, such as `90%` for 0.9. In a workbook, give them all the same format.";
            return Some(Problem::bad_data(message).on_line(line(share)).help(help));
        }
        if words.iter().all(|&code| is_id(&texts[code])) {
            let first = words.first()?;
            let message = format!(
                "{header} in `{path}` is kept as text, since it holds ids such as {}, which a number would change.",
                located(first)
            );
            let problem = Problem::bad_data(message).on_line(line(*first));
            if words.iter().any(|&code| self.notation.padded_number(&texts[code]).is_none()) {
                return Some(problem.help("If they are amounts, round them to 15 digits in the file."));
            }
            let names = self.request.options.numbers.iter().map(String::as_str).chain([name]);
            let names: Vec<String> = names.filter_map(|name| literal(&Cell::Text(name.into()))).collect();
            let option = format!("numbers=[{}]", names.join(", "));
            return Some(
                problem.help(format!("If they are amounts, load the file with `{option}`.")).option(option),
            );
        }
        words.retain(|&code| !is_id(&texts[code]));
        let first = words.first()?;
        let other = self.notation.other();
        if words.iter().all(|&code| other.number(&texts[code]).is_some()) {
            return Some(self.other_notation(&header, &located(first)).on_line(line(*first)));
        }
        let counts = spelling::counts(codes, texts.len());
        let strays: usize = words.iter().map(|&code| counts[code]).sum();
        if 2 * strays > counts.iter().sum() {
            return None;
        }
        let problem = Problem::bad_data(format!(
            "{header} in `{path}` holds numbers, except in {}: {}.",
            counted(strays, "cell"),
            listed(words.iter().map(located))
        ))
        .on_line(line(*first));
        let literals = words.iter().map(|&code| literal(&Cell::Text(texts[code].clone())));
        Some(match literals.collect::<Option<Vec<_>>>().filter(|words| words.len() <= MOST_WORDS) {
            Some(words) => {
                let option = self.missing_option(words);
                let help = format!(
                    "Mend any slip in the file. For words that mean a missing value, load it with `{option}`."
                );
                problem.help(help).option(option)
            }
            None => problem.help("Mend those cells in the file, or empty them."),
        })
    }

    fn other_notation(&self, header: &str, cell: &str) -> Problem {
        let (path, own, other) =
            (self.request.path, char::from(self.notation.decimal), char::from(self.notation.other().decimal));
        if self.notation.certain {
            return Problem::bad_data(format!(
                "{header} holds {cell}, but `{path}` is read with `{own}` as its decimal mark."
            ))
            .help("Write every number in the file with the same decimal mark.");
        }
        let option = format!("decimal=\"{other}\"");
        Problem::bad_data(format!("{header} holds {cell}, and `{path}` doesn't show what `{other}` means in a number."))
            .help(format!("Load it with `{option}` if that marks decimals, or with `decimal=\"{own}\"` if it groups thousands."))
            .option(option)
    }

    fn undeclared_codes(&self, header: &str, cells: &Cells) -> Option<Problem> {
        if !extremes(cells).into_iter().any(is_code) {
            return None;
        }
        let numbers = cells.numbers();
        let (mut low, mut high, mut others, mut codes) = (f64::INFINITY, f64::NEG_INFINITY, 0, vec![]);
        for (row, &number) in numbers.iter().enumerate().filter(|(_, number)| !number.is_nan()) {
            if !is_code(number) {
                (low, high, others) = (low.min(number), high.max(number), others + 1);
            } else if codes.iter().all(|&(code, _)| code != number) {
                codes.push((number, row));
            }
        }
        let is_far = |code: f64| match code > 0.0 {
            true => code > 2.0 * high && code - high > high - low,
            false => low >= 0.0 || code < 2.0 * low && low - code > high - low,
        };
        let enough_to_judge = |code: f64| others >= if code < 0.0 { 1 } else { 3 };
        let (codes, values): (Vec<_>, Vec<_>) =
            codes.iter().partition(|&&(code, _)| is_far(code) && enough_to_judge(code));
        values.iter().for_each(|&(value, _): &(f64, usize)| (low, high) = (low.min(value), high.max(value)));
        if !codes.iter().any(|&(code, _)| code.abs() % 10.0 == 9.0) {
            return None;
        }
        let option = self.missing_option(codes.iter().map(|(code, _)| code.to_string()).collect());
        let message = format!(
            "{} in `{}` holds {}, while its other values run from {low} to {high}. That looks like a code for a missing value.",
            shown(header),
            self.request.path,
            listed(codes.iter().map(|&(code, row)| format!("{code} on line {}", (self.line_of)(row)))),
        );
        let keep = if self.request.options.missing.is_none() {
            ", or with `missing=[]` if it is a real value"
        } else {
            ""
        };
        let line = (self.line_of)(codes.first()?.1);
        Some(
            Problem::bad_data(message)
                .on_line(line)
                .help(format!("Load the file with `{option}`{keep}."))
                .option(option),
        )
    }

    /// The `missing=` that lists `more` after what it lists already.
    fn missing_option(&self, more: Vec<String>) -> String {
        let declared = self.request.options.missing.iter().flatten().filter_map(literal);
        format!("missing=[{}]", declared.chain(more).collect::<Vec<_>>().join(", "))
    }
}

/// A value as a script writes it, if it can.
fn literal(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Missing => None,
        Cell::Number(number) => Some(number.to_string()),
        Cell::Bool(truth) => Some(truth.to_string()),
        Cell::Text(text) if text.len() > 60 || text.contains(char::is_control) => None,
        Cell::Text(text) => ['"', '\'']
            .iter()
            .find(|&&quote| !text.contains(quote))
            .map(|quote| format!("{quote}{text}{quote}")),
    }
}

/// -9, or a run of nines of either sign, or one of the two codes that surveys use beside those, as 97 and 98.
fn is_code(number: f64) -> bool {
    let is_near = |round: &f64| [1.0, 2.0, 3.0].contains(&(round - number.abs()));
    number == -9.0 || [1e2, 1e3, 1e4, 1e5, 1e6].iter().any(is_near)
}

/// The least and the greatest number, in loops that the compiler vectorises.
fn extremes(cells: &Cells) -> [f64; 2] {
    if let Some(range) = cells.byte_range() {
        return [(*range.start()).into(), (*range.end()).into()];
    }
    let (mut lows, mut highs) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    let mut widen = |numbers: &[f64]| {
        for ((low, high), &number) in lows.iter_mut().zip(&mut highs).zip(numbers) {
            *low = if number < *low { number } else { *low };
            *high = if number > *high { number } else { *high };
        }
    };
    let numbers = cells.numbers();
    let (blocks, rest) = numbers.as_chunks::<8>();
    blocks.iter().for_each(|block| widen(block));
    widen(rest);
    [lows.into_iter().fold(f64::INFINITY, f64::min), highs.into_iter().fold(f64::NEG_INFINITY, f64::max)]
}
