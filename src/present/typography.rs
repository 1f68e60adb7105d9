//! APA's rules for numbers and punctuation, applied to a finished sentence.

use crate::text::words::capitalized;
use crate::text::{Prose, Span};

const NUMBER_WORDS: [&str; 10] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/// The words that show the number before them to be a count. A score, a year or a group's code keeps its digits.
const COUNTED: &str = "item items case cases non-case non-cases group groups rater raters variable variables \
    correlation correlations distractor distractors resample resamples factor factors component components \
    category categories predictor predictors person people examinees judge judges anchor \
    drew undecided now";

const NO_BREAK: &str = "\u{a0}";

/// With true minus signs, curly quotes, counts below ten in words, commas in thousands, and `&` in citations.
/// A paper has no code, so expressions are put in words or set as plain text.
pub fn typeset(sentence: &Prose) -> Prose {
    let worded = Prose::from_iter(sentence.without_code().spans().iter().map(|span| match span {
        Span::Code(code) => Span::Plain(code.clone()),
        span => span.clone(),
    }));
    // How a number is written depends on the symbol before it.
    let mut lead = String::new();
    Prose::from_iter(worded.spans().iter().map(|span| match span {
        Span::Plain(plain) => Span::Plain(
            with_numbers(&with_ampersands(&with_quotes(&(lead.clone() + plain)))).split_off(lead.len()),
        ),
        symbol => {
            lead = format!("⟨{}⟩", Prose::from(symbol.clone()));
            symbol.clone()
        }
    }))
}

/// One that starts `* p < .05`, which APA sets without the word "Note".
pub fn is_probability_note(note: &Prose) -> bool {
    note.to_string().starts_with("* p ")
}

/// A hyphen that starts a number becomes a minus sign.
pub fn with_minus_signs(text: &str) -> String {
    let signed = |(at, letter): (usize, char)| {
        let is_sign = letter == '-'
            && text[..at]
                .chars()
                .next_back()
                .is_none_or(|before| before.is_whitespace() || "([".contains(before))
            && number_at(&text[at..]).is_some();
        if is_sign { '−' } else { letter }
    };
    text.char_indices().map(signed).collect()
}

pub fn with_quotes(text: &str) -> String {
    let curled = |(at, letter): (usize, char)| {
        let opens = at == 0 || text[..at].ends_with([' ', '(', '[']);
        match letter {
            '"' if opens => '“',
            '"' => '”',
            '\'' if opens => '‘',
            '\'' => '’',
            letter => letter,
        }
    };
    text.char_indices().map(curled).collect()
}

/// `(Jacobson & Truax, 1991)`.
pub fn with_ampersands(text: &str) -> String {
    let cited = |piece: &str| {
        let authors =
            piece.strip_suffix(')').and_then(|inside| inside.rsplit_once(", ")).filter(|(authors, year)| {
                let is_name = |word: &str| word == "and" || word.starts_with(char::is_uppercase);
                year.len() == 4 && year.parse::<u16>().is_ok() && authors.split(' ').all(is_name)
            });
        if authors.is_some() { piece.replace(" and ", " & ") } else { piece.into() }
    };
    text.split_inclusive(['(', ')']).map(cited).collect()
}

fn with_numbers(text: &str) -> String {
    let (mut set, mut at, mut is_quoted) = (String::new(), 0, false);
    while let Some(letter) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        is_quoted = letter == '“' || is_quoted && letter != '”';
        let starts_word = !is_quoted && (at == 0 || before.ends_with([' ', '(', '[']));
        match number_at(rest).filter(|_| starts_word) {
            Some(number) => {
                set += &written(number, before, &rest[number.len()..]).replace('-', "−");
                at += number.len();
            }
            None => {
                set.push(letter);
                at += letter.len_utf8();
            }
        }
    }
    set
}

/// The number that `text` starts with, unless that is only the start of a name such as `2b` or `18-25`.
fn number_at(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"-.,_".contains(c)).unwrap_or(text.len());
    let word = text[..end].trim_end_matches(['.', ',']);
    word.replace(',', "").parse().is_ok_and(f64::is_finite).then_some(word)
}

fn written(number: &str, before: &str, after: &str) -> String {
    let last_bracket = before.rfind(['(', ')']).map_or("", |at| &before[at..]);
    let follows_symbol = before[..before.len() - last_bracket.len()].ends_with(['⟩', '²', 'ₛ']);
    if follows_symbol && last_bracket.starts_with('(') && !last_bracket.contains('=') {
        // Degrees of freedom take no commas.
        return number.replace(',', "");
    }
    let next_word = after.strip_prefix(' ').and_then(|after| after.split([' ', ',', '.', ';', ')']).next());
    let is_counted = next_word.is_some_and(|word| COUNTED.split(' ').any(|noun| noun == word))
        || after.starts_with(" below the cutoff")
        || after.starts_with(" above it");
    let is_digit = |c: char| c.is_ascii_digit() || c == ',';
    let first_of_two =
        [" to ", " of "].map(|word| before.strip_suffix(word).map(|it| it.trim_end_matches(is_digit)));
    let is_size = |before: &str| before.ends_with("⟨N⟩ = ") || before.ends_with("⟨n⟩ = ");
    let is_share = before.ends_with('(') && after.starts_with(" of ")
        || first_of_two[1].is_some_and(|it| it.ends_with('('));
    match number.parse::<usize>().ok().and_then(|n| NUMBER_WORDS.get(n)) {
        Some(word) if is_counted && (before.is_empty() || before.ends_with(". ")) => capitalized(word),
        Some(word) if is_counted && !before.ends_with("= ") => word.to_string(),
        _ if is_counted || is_share || is_size(before) || first_of_two[0].is_some_and(is_size) => {
            in_thousands(number)
        }
        _ if number.contains('.') => in_thousands(number),
        _ => number.into(),
    }
}

pub fn in_thousands(number: &str) -> String {
    let start = usize::from(number.starts_with('-'));
    let end =
        number[start..].find(|c: char| !c.is_ascii_digit()).map_or(number.len(), |length| start + length);
    let mut grouped = number.to_string();
    (start + 1..end).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    grouped
}

/// With no-break spaces inside each statistic, so that no line ends in `N =` or inside `95% CI [.47, .71]`.
pub fn unbroken(text: &str) -> String {
    let is_sign = |word: &str| ["=", "<", ">", "≤", "≥", "±"].contains(&word);
    let starts_number =
        |word: &str| word.trim_start_matches(['−', '-', '.']).starts_with(|c: char| c.is_ascii_digit());
    let opens_pair = |word: &str| {
        word.ends_with(',')
            && !word.contains([')', ']'])
            && word.rsplit_once(['(', '[']).is_some_and(|(_, it)| starts_number(it))
    };
    let words: Vec<&str> = text.split(' ').collect();
    let mut joined = words[0].to_string();
    for pair in words.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        let is_interval = a.ends_with('%') && b == "CI" || a == "CI" && b.starts_with('[');
        let is_mark = !a.is_empty() && a.chars().all(|c| c == '*');
        joined +=
            if is_sign(a) || is_sign(b) || is_interval || is_mark || opens_pair(a) { NO_BREAK } else { " " };
        joined += b;
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_apa() {
        for (sentence, set) in [
            (
                "⟨r⟩(2707) = -.34, CI [-0.37, 3e-9], ⟨N⟩ = 2709.",
                "⟨r⟩(2707) = −.34, CI [−0.37, 3e−9], ⟨N⟩ = 2,709.",
            ),
            (
                "⟨F⟩(2, 19,997) = 1234567.80, χ²(4, ⟨N⟩ = 2577)",
                "⟨F⟩(2, 19997) = 1,234,567.80, χ²(4, ⟨N⟩ = 2,577)",
            ),
            (
                "5 items in 3 groups, 10 raters and 2000 resamples",
                "Five items in three groups, 10 raters and 2,000 resamples",
            ),
            ("⟨n⟩ = 2700 to 12,000 (1045 of 2800)", "⟨n⟩ = 2,700 to 12,000 (1,045 of 2,800)"),
            ("Fleiss's \"5 items\" (Shrout and Fleiss, 1979)", "Fleiss’s “5 items” (Shrout & Fleiss, 1979)"),
        ] {
            assert_eq!(typeset(&sentence.into()), set.into());
        }
    }

    #[test]
    fn names_scores_and_years_stay() {
        let sentence =
            "KR-20 of q-1 for 18-25 in 2019 was 4 (from 1990 to 2020) at 2 times (x and y, 1991), -inf.";
        assert_eq!(typeset(&sentence.into()), sentence.into());
    }

    #[test]
    fn a_line_breaks_only_between_statistics() {
        let joined = unbroken("It was F(2, 117) = 1.48, 95% CI [−.47, .71], p < .001 (a, b).");
        assert_eq!(
            joined.replace(NO_BREAK, "~"),
            "It was F(2,~117)~=~1.48, 95%~CI~[−.47,~.71], p~<~.001 (a, b)."
        );
    }
}
