//! The options of a choice, and the letters that stand for them.

use crate::data::Cell;
use crate::value::show::literal;

/// An option as it is shown, and as it may be typed: in full, without quotes.
pub fn option_text(option: &Cell) -> String {
    option.text().map_or_else(|| literal(option), String::from)
}

/// The letter that stands for the option at `place`.
pub fn letter(place: usize) -> char {
    char::from(b'a' + place as u8)
}

/// Whether the options get letters. With options such as "B" and "A", those would mean two things.
pub fn has_letters(options: &[Cell]) -> bool {
    let is_letter =
        |text: &str| text.len() == 1 && letter_in(text).is_some_and(|place| place < options.len());
    !options.iter().filter_map(Cell::text).any(is_letter)
}

/// The place of the option that `b`, `B`, `b)` or `(b)` stands for.
pub(super) fn letter_in(text: &str) -> Option<usize> {
    match text.trim_matches(['(', ')', '.']).as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a')),
        _ => None,
    }
}

/// The option whose letter `text` is.
pub(super) fn by_letter<'a>(options: &'a [Cell], text: &str) -> Option<&'a Cell> {
    options.get(letter_in(text)?).filter(|_| has_letters(options))
}
