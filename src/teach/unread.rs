//! Finds right answers in lines that couldn't be read, so that the teacher decides on them.

use super::marking::{Mark, Standing};
use super::mending::list_number;
use super::question::Question;
use super::{Exercise, Key, Verdict};
use crate::syntax::STATEMENT_WORDS;
use crate::value::Value;

impl Exercise {
    /// For each task that has no points, the words of the file that may be its right answer.
    pub(super) fn unread_answers(
        &self,
        text: &str,
        variant: Option<&str>,
        key: &Key,
        marks: &[Mark],
    ) -> Vec<Option<String>> {
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
        let moved_up = with_blanks_filled(&lines).map(|text| self.mark(&text, variant, key).0);
        let found = |(place, mark): (usize, &Mark)| {
            let question = Question { exercise: self, key, place };
            let is_right_below = moved_up.as_ref().is_some_and(|it| it[place].standing == Standing::Right);
            match mark.standing {
                Standing::Error => under_its_name(question, &lines, false),
                Standing::Unanswered => {
                    under_its_name(question, &lines, is_right_below).or_else(|| elsewhere(question, &lines))
                }
                _ => None,
            }
        };
        marks.iter().enumerate().map(found).collect()
    }
}

/// Whether it is neither a comment nor a line such as `let` and `load`.
fn is_loose(line: &str) -> bool {
    !line.starts_with('#') && !STATEMENT_WORDS.contains(&line.split(' ').next().unwrap_or_default())
}

/// The text with each `???` replaced by the loose line below it, if there is any such.
fn with_blanks_filled(lines: &[&str]) -> Option<String> {
    let (mut text, mut is_changed) = (String::new(), false);
    for (at, line) in lines.iter().enumerate() {
        let open = line.strip_suffix("???").filter(|_| lines.get(at + 1).is_some_and(|next| is_loose(next)));
        is_changed |= open.is_some();
        text += &open.map_or(format!("{line}\n"), String::from);
    }
    is_changed.then_some(text)
}

/// The answer may stand on the next line, or in the next cell of a table.
fn under_its_name(question: Question, lines: &[&str], is_right_below: bool) -> Option<String> {
    let names = |line: &&str| {
        let start = line.split(['=', ':']).next().unwrap_or_default();
        !line.starts_with('#')
            && start.split_whitespace().any(|word| word.eq_ignore_ascii_case(&question.task().name))
    };
    let at = lines.iter().rposition(|line| names(line) && (!is_right_below || line.ends_with("???")))?;
    let next =
        lines.get(at + 1).filter(|line| is_right_below || !line.starts_with('#') && !line.contains('='));
    let typed = format!("{} {}", lines[at], next.unwrap_or(&""));
    let answer = typed.split_once(['=', ':']).map_or(*next.unwrap_or(&""), |(_, answer)| answer);
    (is_right_below || may_be_right(question, answer)).then(|| typed.trim().into())
}

/// A line with the question's number, or one with the right decimals. A whole number could stand there by chance.
fn elsewhere(question: Question, lines: &[&str]) -> Option<String> {
    let is_numbered = |line: &str| {
        line.split_once([' ', '\t']).is_some_and(|(marker, rest)| {
            list_number(marker) == Some(question.place + 1) && may_be_right(question, rest)
        })
    };
    let has_decimals = |line: &str| {
        question.precision().is_some() && numbers(line).any(|it| it.fract() != 0.0 && is_right(question, it))
    };
    let loose = || lines.iter().copied().filter(|line| is_loose(line));
    loose()
        .rfind(|line| is_numbered(line))
        .or_else(|| loose().rfind(|line| has_decimals(line)))
        .map(String::from)
}

fn may_be_right(question: Question, typed: &str) -> bool {
    if question.precision().is_none() {
        let is_single = matches!(question.answer().outcome.value, Value::Single(_));
        return is_single && typed.contains(char::is_alphanumeric);
    }
    numbers(typed).any(|number| is_right(question, number))
}

/// Without their signs.
fn numbers(typed: &str) -> impl Iterator<Item = f64> {
    let pieces = typed.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
    pieces.filter_map(|piece| piece.trim_end_matches(['.', ',']).replace(',', ".").parse().ok())
}

fn is_right(question: Question, size: f64) -> bool {
    [size, -size].iter().any(|&it| question.key.judge(question.task(), &Value::number(it)) == Verdict::Right)
}
