//! The little markup that a document's text holds: backticks for code, and `⟨ ⟩` for italics.

/// Latin letters that stand for a statistic. Greek ones stay upright.
const SYMBOLS: &str = "b d df F M Mdn MS n N p r R SD sd SE se SEM SS t z";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Run<'a> {
    Plain(&'a str),
    Marked(&'a str),
}

/// A backtick that is doubled, stands inside a word or has no partner came with the data, and marks nothing.
pub(crate) fn code(text: &str) -> Vec<Run<'_>> {
    let is_mark = |&at: &usize| {
        let sides = [text[..at].chars().next_back(), text[at + 1..].chars().next()];
        !sides.contains(&Some('`')) && !sides.iter().all(|side| side.is_some_and(char::is_alphanumeric))
    };
    let marks: Vec<usize> = text.match_indices('`').map(|(at, _)| at).filter(is_mark).collect();
    runs(text, marks.as_chunks::<2>().0.iter().copied(), '`'.len_utf8())
}

pub(super) fn italics(text: &str) -> Vec<Run<'_>> {
    let marks: Vec<(usize, &str)> = text.match_indices(['⟨', '⟩']).collect();
    let pair = |marks: &[(usize, &str)]| match *marks {
        [(open, "⟨"), (close, "⟩")] => Some([open, close]),
        _ => None,
    };
    runs(text, marks.windows(2).filter_map(pair), '⟨'.len_utf8())
}

/// The statistical symbols in a table's header, which are set in italics.
pub(super) fn header_symbols(header: &str) -> Vec<Run<'_>> {
    symbols(header, |after| !after.starts_with(['-', '.', '\'', '’']) || after.starts_with("-value"))
}

/// Those in running text, where only what has a value is a symbol: the `p` of `p < .05`.
pub(super) fn cited_symbols(text: &str) -> Vec<Run<'_>> {
    symbols(text, |after| after.trim_start_matches('²').trim_start().starts_with(['=', '<', '>']))
}

fn symbols(text: &str, fits: fn(&str) -> bool) -> Vec<Run<'_>> {
    let (mut runs, mut end, mut at) = (vec![], 0, 0);
    let is_apart = |c: char| c == '²' || !(c.is_alphanumeric() || c == '_');
    for piece in text.split_inclusive(is_apart) {
        let word = piece.trim_end_matches(is_apart);
        if SYMBOLS.split(' ').any(|symbol| symbol == word) && fits(&text[at + word.len()..]) {
            runs.extend([Run::Plain(&text[end..at]), Run::Marked(word)]);
            end = at + word.len();
        }
        at += piece.len();
    }
    runs.push(Run::Plain(&text[end..]));
    runs
}

fn runs(text: &str, pairs: impl Iterator<Item = [usize; 2]>, mark: usize) -> Vec<Run<'_>> {
    let (mut runs, mut end) = (vec![], 0);
    for [open, close] in pairs {
        runs.extend([Run::Plain(&text[end..open]), Run::Marked(&text[open + mark..close])]);
        end = close + mark;
    }
    runs.push(Run::Plain(&text[end..]));
    runs
}

/// The runs as one text, each written in its own way.
pub(super) fn written(runs: Vec<Run>, plain: fn(&str) -> String, marked: fn(&str) -> String) -> String {
    let write = |run| match run {
        Run::Plain(text) => plain(text),
        Run::Marked(text) => marked(text),
    };
    runs.into_iter().map(write).collect()
}
