//! Finds the phrases that start at each word of a line, with what they may mean.

use super::meaning::{Column, Held, Meaning, Role};
use super::names::Names;
use super::vocabulary;
use super::words::{Kind, Word, key, singulars, split};
use crate::data::Kind as ValueKind;
use crate::library;
use crate::library::frame::Builtin;
use crate::syntax::in_quotes;
use crate::value::Type;

/// The words and signs of the longest phrase.
const LONGEST_PHRASE: usize = 9;

#[derive(Clone, Debug)]
pub struct Phrase {
    /// How many words it takes up.
    pub length: usize,
    pub meanings: Vec<Meaning>,
}

impl Phrase {
    pub fn new(length: usize, meaning: Meaning) -> Self {
        Self { length, meanings: vec![meaning] }
    }
}

pub struct Reader<'a> {
    pub words: &'a [Word<'a>],
    pub names: &'a Names<'a>,
}

impl Reader<'_> {
    /// The likeliest comes first. There is none for a word that isn't known.
    pub fn phrases_at(&self, at: usize) -> Vec<Phrase> {
        let word = &self.words[at];
        let next_is = |signs: &[&str]| {
            self.words.get(at + 1).is_some_and(|next| signs.iter().any(|sign| next.is(sign)))
        };
        match word.kind {
            Kind::Number => self.number(at),
            Kind::Quoted => {
                self.quoted(word.text).into_iter().map(|meanings| Phrase { length: 1, meanings }).collect()
            }
            Kind::Sign => self
                .sign(at)
                .into_iter()
                .map(|meaning| Phrase::new(1, meaning))
                .chain(self.printing(at))
                .collect(),
            // The user's function hides any other meaning, and has no declaration to build a call from.
            Kind::Letters
                if self.names.is_own_function(word.text) && self.names.column(word.text).is_none() =>
            {
                vec![]
            }
            Kind::Letters if let Some(column) = self.cells(at) => {
                vec![Phrase::new(3, Meaning::Column(column))]
            }
            // In `df$math` and `df["math"]`, only the column counts.
            Kind::Letters if next_is(&["$", "[", "."]) && self.is_table(word.text) => {
                vec![Phrase::new(1, Meaning::Filler)]
            }
            // In SPSS's `y BY group WITH x`, the last is a covariate.
            Kind::Letters if word.text == "WITH" && self.words[..at].iter().any(|word| word.text == "BY") => {
                vec![Phrase::new(1, Meaning::Role(Role::Covariate))]
            }
            Kind::Letters if self.is_in_range(at) => vec![Phrase::new(1, Meaning::Range)],
            Kind::Letters => {
                let mut exact = self.longest_first(at, |text, is_one_word| self.meanings(text, is_one_word));
                if exact.is_empty() {
                    return self.longest_first(at, |text, _| self.respelled(text));
                }
                // People add "test" to the name of any function that gives a p. A column of that name comes first.
                let is_before_test = |phrase: &&Phrase| {
                    matches!(&phrase.meanings[0], Meaning::Functions(functions) if is_test(functions[0]))
                        && self.words.get(at + phrase.length).is_some_and(|next| key(next.text) == "test")
                };
                let with_test = exact
                    .iter()
                    .find(is_before_test)
                    .map(|phrase| Phrase { length: phrase.length + 1, ..phrase.clone() });
                exact.extend(with_test);
                if self.only_describes(at) {
                    exact.insert(0, Phrase::new(1, Meaning::Filler));
                }
                // A call of one of our functions, or a field, is no everyday word.
                let is_field = at > 0 && self.words[at - 1].is(".") && self.words[at - 1].touches(word);
                let is_code = if next_is(&["("]) { library::find(word.text).is_some() } else { is_field };
                if is_code {
                    exact.retain(|phrase| !matches!(phrase.meanings[..], [Meaning::Filler]));
                }
                exact
            }
        }
    }

    /// Whether a column's name is only an everyday word here, as in "the north group" and "math test score".
    fn only_describes(&self, at: usize) -> bool {
        let before = at.checked_sub(1).map(|before| self.words[before].text);
        let is_before_score = self.words.get(at + 1).is_some_and(|next| key(next.text).starts_with("score"));
        is_everyday(self.words[at].text)
            && match before.and_then(|before| self.in_data(before, &key(before))) {
                Some(Meaning::Value(_)) => true,
                Some(Meaning::Column(_)) => is_before_score,
                _ => false,
            }
            && self.names.column(self.words[at].text).is_some()
    }

    fn longest_first(&self, at: usize, meanings: impl Fn(&str, bool) -> Vec<Vec<Meaning>>) -> Vec<Phrase> {
        let (mut text, mut phrases) = (String::new(), vec![]);
        for (last, word) in self.words.iter().enumerate().skip(at).take(LONGEST_PHRASE) {
            let is_tight = || {
                self.words[last - 1].touches(word)
                    && self.words.get(last + 1).is_some_and(|next| word.touches(next))
            };
            match word.kind {
                Kind::Sign if word.is("=") || ((word.is(".") || word.is("-")) && is_tight()) => continue,
                Kind::Sign => break,
                _ => text += word.text,
            }
            let length = last + 1 - at;
            let mut found = meanings(&text, length == 1);
            // Before `=`, a word is most likely the name of an argument.
            if self.words.get(last + 1).is_some_and(|next| next.is("=")) {
                found.sort_by_key(|meanings| {
                    !matches!(meanings[..], [Meaning::Parameter(_) | Meaning::Column(_)])
                });
            }
            phrases.splice(0..0, found.into_iter().map(|meanings| Phrase { length, meanings }));
        }
        phrases
    }

    /// The ways to read `text`. A name from the data is never read as a filler, since it must not be lost.
    fn meanings(&self, text: &str, is_one_word: bool) -> Vec<Vec<Meaning>> {
        let key = key(text);
        let entry = vocabulary::entry(&key);
        let is_ordinary = entry.is_some_and(|entry| !entry.meanings.is_empty());
        let from_data = self.in_data(text, &key).filter(|meaning| match meaning {
            // The article "a" is not the answer "A".
            Meaning::Value(holders) if is_ordinary && key.len() == 1 => *holders[0].text == *text,
            // Nor is the "no" of "no score" an answer, unless the line names the question.
            Meaning::Value(holders) if is_everyday(text) => {
                let is_named = |held: &Held| {
                    self.words.iter().any(|word| self.names.column(word.text).as_ref() == Some(&held.column))
                };
                holders.iter().any(is_named)
            }
            _ => true,
        });
        let from_data = from_data.map(|meaning| vec![meaning]).or_else(|| self.plural_in_data(&key));
        let mut found: Vec<Vec<Meaning>> = from_data.iter().cloned().collect();
        if let Some(entry) = entry {
            let synonyms: Vec<_> =
                entry.synonyms.iter().filter_map(|synonym| self.synonym(synonym)).collect();
            let is_replaced = synonyms.iter().any(|meanings| matches!(meanings[0], Meaning::Functions(_)));
            found.extend(synonyms.into_iter().filter(|meanings| from_data.is_none() || meanings.len() > 1));
            let is_kept = |meaning: &&Meaning| match meaning {
                Meaning::Filler | Meaning::Show | Meaning::Lacking(_) => from_data.is_none(),
                Meaning::Functions(_) => !is_replaced,
                Meaning::Printing => false,
                _ => true,
            };
            found.extend(
                entry.meanings.iter().filter(is_kept).map(|meaning| with_implied(meaning, &entry.meanings)),
            );
            found.extend(entry.options.iter().map(|option| vec![option.clone()]));
        }
        if is_one_word && let Some(percent) = ordinal(&key) {
            found.push(vec![Meaning::Percent(percent)]);
        }
        if found.is_empty() {
            singulars(&key).find_map(|singular| self.function_called(&singular)).into_iter().collect()
        } else {
            found
        }
    }

    fn in_data(&self, text: &str, key: &str) -> Option<Meaning> {
        let is_number = |ty: &Type| matches!(ty.plain(), Type::Single(ValueKind::Number));
        match (self.names.column(text), self.names.named(text)) {
            (Some(column), _) => Some(Meaning::Column(column)),
            (_, Some(Type::Table(..) | Type::Record(_))) => Some(Meaning::Column(Column::computed(text))),
            (_, Some(ty)) if is_number(ty) => Some(Meaning::Number(text.into())),
            _ => self.names.holders(key).map(Meaning::Value),
        }
    }

    /// What `key` is the plural of in the data.
    fn plural_in_data(&self, key: &str) -> Option<Vec<Meaning>> {
        Some(match singulars(key).find_map(|singular| self.in_data(&singular, &singular))? {
            // "The schools" are the groups that the column `school` makes.
            Meaning::Column(column) if column.is_text => {
                vec![Meaning::Role(Role::Group), Meaning::Column(column)]
            }
            meaning => vec![meaning],
        })
    }

    fn function_called(&self, key: &str) -> Option<Vec<Meaning>> {
        let is_name =
            |meanings: &Vec<Meaning>| matches!(meanings[0], Meaning::Functions(_) | Meaning::Lacking(_));
        vocabulary::entry(key).and_then(|_| self.meanings(key, true).into_iter().find(is_name))
    }

    fn synonym(&self, synonym: &'static str) -> Option<Vec<Meaning>> {
        let meaning = |word: &'static str| match (word.split_once('='), library::find(word)) {
            (Some((name, "")), _) => Some(Meaning::Parameter(name)),
            (Some((name, value)), _) => Some(Meaning::Argument(name, value)),
            (_, Some(builtin)) => Some(Meaning::Functions(vec![builtin])),
            _ => self.in_data(word, word),
        };
        synonym.split(' ').map(meaning).collect()
    }

    fn respelled(&self, text: &str) -> Vec<Vec<Meaning>> {
        let key = key(text);
        let near = [self.names.respelled(&key), vocabulary::respelled(&key)];
        near.into_iter().flatten().filter_map(|near| self.meanings(near, true).into_iter().next()).collect()
    }

    /// "To" joins the ends of a range in "q1 to q6" and in SPSS's `TO`, but not in "compare pre to post".
    fn is_in_range(&self, at: usize) -> bool {
        let ends = at.checked_sub(1).map(|before| &self.words[before]).zip(self.words.get(at + 1));
        ends.is_some_and(|(first, last)| match self.words[at].text {
            "to" => are_numbered(first, last),
            "TO" => self.names.column(first.text).is_some() && self.names.column(last.text).is_some(),
            _ => false,
        })
    }

    /// A part such as `/ORDER=ANALYSIS`, if it has no column, value or number that would be lost with it.
    fn printing(&self, at: usize) -> Option<Phrase> {
        let [slash, first, rest @ ..] = &self.words[at..] else { return None };
        let meanings = &vocabulary::entry(&key(first.text))?.meanings;
        let part = &rest[..rest.iter().position(|word| word.is("/")).unwrap_or(rest.len())];
        let adds_nothing = |word: &Word| match word.kind {
            // SPSS pastes its default confidence level into every command.
            Kind::Number => matches!(word.text.parse(), Ok(0.95 | 95.0)),
            _ => self.in_data(word.text, &key(word.text)).is_none(),
        };
        let is_printing =
            slash.is("/") && meanings.iter().any(|meaning| matches!(meaning, Meaning::Printing));
        (is_printing && part.iter().all(adds_nothing)).then(|| Phrase::new(2 + part.len(), Meaning::Break))
    }

    fn is_table(&self, word: &str) -> bool {
        let entry = vocabulary::entry(&key(word));
        entry.is_some_and(|entry| entry.meanings.iter().any(|meaning| matches!(meaning, Meaning::Table)))
            && self.names.named(word).is_none()
    }

    fn cells(&self, at: usize) -> Option<Column> {
        let [first, colon, last, ..] = &self.words[at..] else { return None };
        let is_range = colon.is(":") && self.names.column(first.text).is_none();
        is_range.then(|| self.names.in_cells(first.text, last.text)).flatten()
    }

    fn number(&self, at: usize) -> Vec<Phrase> {
        let number = self.words[at].text;
        let is_percent = |word: &Word| word.is("%") || ["percent", "percentile"].contains(&word.text);
        match self.words.get(at + 1).filter(|next| is_percent(next)).zip(proportion(number)) {
            Some((next, share)) if next.text == "percentile" => vec![Phrase::new(1, Meaning::Percent(share))],
            Some((_, share)) if self.words.get(at + 2).is_some_and(|word| word.text == "of") => {
                vec![Phrase { length: 3, meanings: vec![Meaning::Number(share), Meaning::Arithmetic("*")] }]
            }
            Some((_, share)) => vec![Phrase::new(2, Meaning::Percent(share))],
            None => vec![Phrase::new(1, Meaning::Number(number.into()))],
        }
    }

    /// Other programs put columns, functions, formulas and even conditions in quotes.
    fn quoted(&self, text: &str) -> Vec<Vec<Meaning>> {
        if let Some(meaning) = self.in_data(text, &key(text)) {
            return vec![vec![meaning]];
        }
        let words = split(text);
        let inner = Reader { words: &words, names: self.names };
        let is_code = words.iter().any(|word| word.kind == Kind::Sign) && words.len() <= 2 * LONGEST_PHRASE;
        let first = |at| {
            inner.phrases_at(at).into_iter().find(|phrase| phrase.length == 1).map(|phrase| phrase.meanings)
        };
        let as_code = is_code.then(|| (0..words.len()).map(first).collect::<Option<Vec<_>>>()).flatten();
        let named =
            self.meanings(text, true).into_iter().filter(|meanings| !matches!(meanings[0], Meaning::Filler));
        let as_text = vec![Meaning::Text(in_quotes(text))];
        named.chain(as_code.map(|meanings| meanings.concat())).chain([as_text]).collect()
    }

    fn sign(&self, at: usize) -> Vec<Meaning> {
        let (word, before) = (&self.words[at], at.checked_sub(1).map(|before| &self.words[before]));
        let after = |steps: usize| self.words.get(at + steps);
        let starts_part = before.is_some_and(|before| !before.touches(word))
            && after(1).is_some_and(|next| word.touches(next) && next.kind == Kind::Letters);
        match word.text {
            "," | ";" => vec![Meaning::Comma],
            "/" if starts_part => vec![Meaning::Break],
            "=" if before.is_some() => vec![Meaning::Comparison("==")],
            "+" if after(1).is_some_and(|next| next.text.starts_with("geom_")) => vec![Meaning::Break],
            "!" if after(1).is_some() => vec![Meaning::Not],
            // `x[1]` picks a value, which a request has no way to say.
            "[" if after(1).is_some_and(|next| next.kind == Kind::Number) => vec![],
            "." if after(2).is_some_and(|bracket| bracket.is("(")) => vec![Meaning::Then],
            "-" if before.zip(after(1)).is_some_and(|(first, last)| are_numbered(first, last)) => {
                vec![Meaning::Range, Meaning::Arithmetic("-")]
            }
            sign => vocabulary::entry(sign).map_or(vec![], |entry| entry.meanings.clone()),
        }
    }
}

/// Whether people write the word without meaning anything in their data.
pub fn is_everyday(word: &str) -> bool {
    let is_slight = |meaning: &Meaning| matches!(meaning, Meaning::Filler | Meaning::Missing | Meaning::Not);
    vocabulary::entry(&key(word)).is_some_and(|entry| entry.meanings.iter().any(is_slight))
}

/// Whether its result has a p value.
pub fn is_test(function: &Builtin) -> bool {
    let mut results = function.forms.iter().filter_map(|form| form.result);
    results.any(|result| result.all_fields().any(|field| field.name == "p"))
}

/// A function's name may also say something of the columns, as "controlling for" does.
fn with_implied(meaning: &Meaning, all: &[Meaning]) -> Vec<Meaning> {
    let is_implied = |other: &&Meaning| {
        matches!(meaning, Meaning::Functions(_))
            && matches!(
                other,
                Meaning::Role(Role::Covariate)
                    | Meaning::Predicts
                    | Meaning::PredictorFirst
                    | Meaning::OneColumn
            )
    };
    [meaning].into_iter().chain(all.iter().filter(is_implied)).cloned().collect()
}

/// Whether they are like `q1` and `q6` in `q1-q6`.
fn are_numbered(first: &Word, last: &Word) -> bool {
    let parts = |word: &Word| {
        let stem = word.text.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem.to_lowercase(), word.text[stem.len()..].parse::<usize>().ok()?))
    };
    matches!((parts(first), parts(last)), (Some(a), Some(b)) if !a.0.is_empty() && a.0 == b.0 && a.1 < b.1)
}

/// `90th` as a proportion.
fn ordinal(word: &str) -> Option<String> {
    proportion(["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending))?)
}

fn proportion(percent: &str) -> Option<String> {
    Some(format!("{percent}e-2").parse::<f64>().ok()?.to_string())
}
