//! Answers as people write them, which is seldom as the language would have them.

use crate::Engine;
use crate::source::SourceId;
use crate::syntax::parse;

/// Any task's answer may go under this name.
pub(super) const ANSWER: &str = "answer";
const OPENINGS: [&str; 9] = ["the", "my", ANSWER, "it", "it's", "is", "about", "roughly", "approximately"];
/// After a number these change its value, so they aren't its unit.
const NOT_UNITS: [&str; 9] =
    ["hundred", "thousand", "million", "squared", "cubed", "half", "thirds", "quarters", "tenths"];
/// An input that starts with one of these is meant for the REPL.
const REPL_WORDS: [&str; 16] = [
    "let", "fn", "set", "use", "load", "save", "expect", "explain", "help", "if", "pe", "se", "ci", "plot",
    "quit", "exit",
];

/// A number with nothing around it but a label or a unit: `80%`, `4.6 to 1`, `r = 0,86`, `5 points`.
#[derive(Debug, PartialEq)]
pub(super) struct LoneNumber {
    /// `1,983` can be read in two ways.
    pub readings: Vec<f64>,
    pub is_percentage: bool,
    /// Whether it could also be an attempt at code, as `x = 5` and `2 x` could.
    pub may_be_code: bool,
}

impl LoneNumber {
    pub fn read(input: &str, task: &str, engine: &Engine) -> Option<Self> {
        let (label, rest) = input.split_once('=').map_or(("", input), |(label, rest)| (label.trim(), rest));
        let is_own = |name: &str| name.is_empty() || name == task || name.eq_ignore_ascii_case(ANSWER);
        let has_own_label = is_own(label.strip_prefix("let ").unwrap_or(label).trim());
        if is_code(input) || is_for_repl(label) && !has_own_label || !label.chars().all(is_of_name) {
            return None;
        }
        let is_opening = |word: &&str| OPENINGS.contains(&&*word.trim_end_matches(':').to_lowercase());
        let rest = rest.split_whitespace().skip_while(is_opening).collect::<Vec<_>>().join(" ");
        let rest = rest.replace('−', "-");
        let rest = rest.trim_end_matches(['.', '?', '!']);
        let end = rest.find(|c: char| !c.is_ascii_digit() && !"+-.,".contains(c)).unwrap_or(rest.len());
        let (readings, unit) = (readings(&rest[..end]), rest[end..].trim());
        let packed = unit.replace(' ', "").to_lowercase();
        let is_percentage = matches!(&*packed, "%" | "percent");
        let is_unit = |word: &str| {
            word.chars().all(|c| c.is_alphabetic() || c == '.') && !NOT_UNITS.contains(&&*word.to_lowercase())
        };
        let has_unit = unit.split_whitespace().count() <= 2 && unit.split_whitespace().all(is_unit);
        let may_be_code = !has_own_label || unit.split_whitespace().any(|word| engine.knows(word));
        (!readings.is_empty() && (is_percentage || has_unit || matches!(&*packed, "to1" | ":1")))
            .then_some(Self { readings, is_percentage, may_be_code })
    }
}

fn is_of_name(c: char) -> bool {
    c.is_alphanumeric() || "_. ".contains(c)
}

/// With its commas as thousands' marks, and as a decimal mark.
fn readings(digits: &str) -> Vec<f64> {
    let mut groups = digits.trim_start_matches(['+', '-']).split('.').next().unwrap_or_default().split(',');
    let starts_well = groups.next().is_some_and(|first| !first.is_empty() && !first.starts_with('0'));
    let grouped = (starts_well && groups.all(|group| group.len() == 3)).then(|| digits.replace(',', ""));
    let spellings = grouped.into_iter().chain([digits.replace(',', ".")]);
    let mut numbers: Vec<f64> = spellings.filter_map(|spelling| spelling.parse().ok()).collect();
    numbers.retain(|number| number.is_finite());
    numbers.dedup();
    numbers
}

fn is_code(input: &str) -> bool {
    parse(SourceId::default(), input).iter().all(|statement| statement.errors.is_empty())
}

pub(super) fn is_for_repl(input: &str) -> bool {
    input.starts_with(':') || input.split_whitespace().next().is_some_and(|word| REPL_WORDS.contains(&word))
}

/// Whether the words of `part` stand together in `whole`.
pub(super) fn is_part_of(part: &str, whole: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        let bare = |word: &str| word.trim_end_matches([',', '.', ';', '?', '!']).replace('−', "-");
        let spelling = |word: String| word.parse::<f64>().map_or(word.to_lowercase(), |n| n.to_string());
        text.split_whitespace().map(bare).map(spelling).collect()
    };
    let part = words(part);
    !part.is_empty() && words(whole).windows(part.len()).any(|run| run == part)
}

/// Whether it is a remark or a question, and no attempt at code.
pub fn is_plain_english(input: &str, engine: &Engine) -> bool {
    let words: Vec<&str> = input.split_whitespace().collect();
    let is_word = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || "'’,.?!".contains(c));
    let starts_as_code = |word: &str| engine.knows(word) || engine.knows_function(&word.to_lowercase());
    input.starts_with(char::is_alphabetic)
        && (words.len() > 1 || input.ends_with('?'))
        && words.iter().all(is_word)
        && !is_for_repl(input)
        && !is_code(input)
        && !starts_as_code(words[0])
}

/// `12 * 3` for `12 x 3` or `12x3`.
pub fn with_times_signs(input: &str) -> Option<String> {
    let letters: Vec<char> = input.chars().collect();
    let mended = |(at, &letter): (usize, &char)| {
        let (before, after) = (at.checked_sub(1).map(|at| letters[at]), letters.get(at + 1));
        let is_between = before.is_some_and(|c| c.is_ascii_digit() || ") ".contains(c))
            && after.is_some_and(|c| c.is_ascii_digit() || "( ".contains(*c));
        if is_between && letter.eq_ignore_ascii_case(&'x') { '*' } else { letter }
    };
    let mended: String = letters.iter().enumerate().map(mended).collect();
    (!is_code(input) && is_code(&mended)).then_some(mended)
}
