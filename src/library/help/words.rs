//! The words of a search, reduced to what tells pages apart.

use std::sync::LazyLock;

use foldhash::HashSet;

/// British endings, with the American ones that stand for them.
const SPELLINGS: [(&str, &str); 6] = [
    ("isation", "ization"),
    ("ising", "izing"),
    ("ised", "ized"),
    ("ise", "ize"),
    ("yse", "yze"),
    ("our", "or"),
];
/// A longer ending comes before any that it ends in.
const ENDINGS: [&str; 23] = [
    "ability", "ation", "ison", "ment", "ence", "ency", "ance", "ancy", "able", "ant", "ent", "acy", "ate",
    "ity", "ion", "ing", "ive", "ed", "ly", "at", "e", "y", "i",
];

/// The two paragraphs of `words.txt` below its comment.
fn paragraph(place: usize) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("words.txt").lines();
    let mut blanks = 0;
    lines.filter(move |line| {
        blanks += usize::from(line.is_empty());
        blanks == place && !line.is_empty()
    })
}

static FILLERS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| paragraph(1).flat_map(str::split_whitespace).collect());
static SYNONYMS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| paragraph(2).map(stems).collect());

/// The words that say something, in small letters.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'").replace("'s", "").replace("n't", " not");
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(String::from).collect()
}

pub(super) fn stems(text: &str) -> Vec<String> {
    words(text).iter().map(|word| stem(word)).collect()
}

/// What the forms of a word share: `reli` for `reliable` and `reliability`.
fn stem(word: &str) -> String {
    let is_plural =
        word.len() > 3 && word.ends_with('s') && !["ss", "us", "is"].iter().any(|it| word.ends_with(it));
    let word = if is_plural { &word[..word.len() - 1] } else { word };
    let respelled = SPELLINGS.iter().find_map(|(ours, theirs)| {
        Some(word.strip_suffix(ours).filter(|rest| rest.len() > 2)?.to_string() + theirs)
    });
    let mut stem = respelled.unwrap_or_else(|| word.into());
    // Enough must be left to tell one word from another.
    let least = |ending: &str| ending.len() + if ["ing", "ed", "e"].contains(&ending) { 3 } else { 4 };
    while let Some(ending) =
        ENDINGS.iter().find(|ending| stem.ends_with(**ending) && stem.len() >= least(ending))
    {
        stem.truncate(stem.len() - ending.len());
    }
    if matches!(stem.as_bytes(), [_, _, _, .., a, b] if a == b && b.is_ascii_alphabetic()) {
        stem.pop();
    }
    stem
}

/// A word of a query.
pub(super) struct Wanted {
    pub stem: String,
    synonyms: Vec<&'static str>,
}

impl Wanted {
    pub fn new(word: &str) -> Self {
        let stem = stem(word);
        let synonyms =
            SYNONYMS.iter().filter(|line| line.contains(&stem)).flatten().map(String::as_str).collect();
        Self { stem, synonyms }
    }

    /// From 0 to 1: how well the nearest of some stems stands for it.
    pub fn found_in(&self, stems: &[String]) -> f64 {
        let likeness = |stem: &String| match stem {
            _ if *stem == self.stem => 1.0,
            _ if self.synonyms.contains(&stem.as_str()) => 0.7,
            _ if self.stem.len() > 3 && stem.starts_with(&self.stem) => 0.5,
            _ => 0.0,
        };
        stems.iter().map(likeness).fold(0.0, f64::max)
    }
}
