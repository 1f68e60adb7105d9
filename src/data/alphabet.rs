//! The order of texts.

use std::cmp::Ordering;

/// Alphabetical order. Case only breaks ties.
pub fn text_order(a: &str, b: &str) -> Ordering {
    let shared = shared_start(a, b).len();
    let (a, b) = (&a[shared..], &b[shared..]);
    lowered(a).cmp(lowered(b)).then_with(|| b.cmp(a))
}

/// What all of `texts` start with, as ids often do.
pub(super) fn start_of_all<'a>(texts: impl Iterator<Item = &'a str>) -> &'a str {
    texts.reduce(shared_start).unwrap_or_default()
}

/// The first letters as a number. Where those of two texts differ, they give the texts' order without a visit to either.
pub(super) fn initials(text: &str) -> u128 {
    let bytes = lowered(text).flat_map(|letter| {
        let mut bytes = [0; 4];
        let length = letter.encode_utf8(&mut bytes).len();
        bytes.into_iter().take(length)
    });
    let mut first = [0; 16];
    first.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
    u128::from_be_bytes(first)
}

fn lowered(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

fn shared_start<'a>(a: &'a str, b: &str) -> &'a str {
    &a[..a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())]
}

#[cfg(test)]
mod tests {
    use crate::data::{Categories, Cell, Cells, Kind};

    #[test]
    fn texts_ascend_by_their_letters_and_then_by_case() {
        let long = "x".repeat(16);
        let endings = ["", "a", "A", "ab", "aB", "Ab", "b", "Z", "è", "é", "É", "ж", "Ж"];
        for start in ["", "é", "Pupil no. "] {
            let (short, longer) = endings.split_at(7);
            let texts = (short.iter().map(|end| format!("{start}{end}")))
                .chain(endings.map(|end| format!("{start}{long}{end}")))
                .chain(longer.iter().map(|end| format!("{start}{end}")));
            let expected: Vec<Cell> = texts.map(|text| Cell::Text(text.into())).collect();
            assert_eq!(
                Categories::of(&Cells::collect(Kind::Text, expected.iter().rev().cloned())).values,
                expected
            );
        }
    }
}
