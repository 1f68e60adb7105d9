//! Reads a line that isn't Truescore as a request, and builds the lines that it could stand for.
//!
//! `words` cuts the line up, and `phrases` finds what each may mean, from `vocabulary` and from the `names` in the
//! data. Each choice of meanings is a reading, to which `parts` and `conditions` give a structure. `lines` and `calls`
//! then write it out for each form of the built-ins that it names. A reading counts only if all its words are used.

mod calls;
mod conditions;
mod interactions;
mod lines;
mod meaning;
mod names;
mod parts;
mod phrases;
mod vocabulary;
mod words;

use std::ops::Range;

use foldhash::HashSet;

use crate::check::Scope;
use crate::data::Kind as ValueKind;
use crate::library::frame::{Accepts, Builtin, Form};
use crate::library::help::Lacking;
use crate::syntax::{in_quotes, is_plain_name};
use crate::value::Type;
pub use interactions::with_interactions;
use meaning::{Column, Meaning};
use names::Names;
use parts::Parts;
use phrases::{Phrase, Reader};
use words::{Kind, Word};
pub use words::{Kind as WordKind, split};

const MOST_WORDS: usize = 80;
const MOST_READINGS: usize = 400;
/// The calls and brackets in one line that are checked as expressions.
const MOST_EXPRESSIONS: usize = 8;
const DATA_FILES: [&str; 7] = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".sav"];

/// What a request needs to know of the place where it was typed.
pub trait Context {
    fn scope(&self) -> &Scope;

    /// `None` if the expression has an error.
    fn type_of(&mut self, expression: &str) -> Option<Type>;
}

pub struct Line {
    pub text: String,
    /// The function that it is about.
    pub function: Option<&'static Builtin>,
    /// Whether it is one call of the function that was typed, with nothing but columns put in other places.
    pub only_moves_columns: bool,
}

impl Line {
    fn new(text: String, function: Option<&'static Builtin>) -> Self {
        Self { text, function, only_moves_columns: false }
    }
}

pub struct Request<'a> {
    text: &'a str,
    /// What every line starts with, such as `let gain = `.
    head: String,
    /// The words after the head.
    words: Vec<Word<'a>>,
    /// The phrases that may start at each word.
    phrases: Vec<Vec<Phrase>>,
    has_table: bool,
}

impl<'a> Request<'a> {
    pub fn read(text: &'a str, context: &mut impl Context) -> Option<Self> {
        let mut words = words::split(text);
        (words.len() <= MOST_WORDS).then_some(())?;
        let expressions = columns_in_brackets(text, &words, context);
        let names = Names::of(context.scope());
        let reader = Reader { words: &words, names: &names };
        let mut phrases: Vec<_> = (0..words.len()).map(|at| reader.phrases_at(at)).collect();
        for (at, phrase) in expressions {
            phrases[at] = vec![phrase];
        }
        let (length, head) = head(&words, &phrases).unwrap_or_default();
        words.drain(..length);
        phrases.drain(..length);
        Some(Self { text, head, words, phrases, has_table: context.scope().table().is_some() })
    }

    pub fn text(&self) -> &str {
        self.text
    }

    pub fn has_table(&self) -> bool {
        self.has_table
    }

    /// The lines that it could stand for, the likeliest first. None of them has been checked.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let mut readings: Vec<Parts> =
            self.readings().iter().filter_map(|reading| Parts::of(reading)).collect();
        readings.iter_mut().for_each(|parts| parts.choose_direction(self.head.starts_with("let")));
        // A word that names a function is passed over only if no line can use it.
        readings.sort_by_key(|parts| parts.functions.is_empty());
        let mut seen = HashSet::default();
        let calls = self.words.iter().filter(|word| word.is("(")).count();
        let built = readings.into_iter().flat_map(move |parts| {
            let is_simple = calls == 1 && parts.settings.is_empty() && parts.functions.len() == 1;
            lines::lines(&parts).into_iter().map(move |line| {
                let is_typed = line.function.is_some_and(|function| self.spells(function));
                Line { only_moves_columns: is_simple && is_typed && !line.text.contains(';'), ..line }
            })
        });
        let lines = self
            .as_typed()
            .into_iter()
            .chain(built)
            .filter(|line| self.head.is_empty() || !line.text.contains(';'));
        let lines = lines.map(|line| Line { text: format!("{}{}", self.head, line.text), ..line });
        self.about_file().into_iter().chain(lines).filter(move |line| seen.insert(line.text.clone()))
    }

    /// The first method that it names and Truescore lacks, with its place in the text.
    pub fn lacking(&self) -> Option<(&'static Lacking, Range<usize>)> {
        self.likeliest().find_map(|(at, phrase)| match phrase?.meanings[..] {
            [Meaning::Lacking(lacking)] => {
                Some((lacking, self.words[at].place.start..self.words[at + phrase?.length - 1].place.end))
            }
            _ => None,
        })
    }

    /// Whether it has the function's own name.
    pub fn spells(&self, function: &Builtin) -> bool {
        self.words.iter().any(|word| word.text == function.name)
    }

    /// Whether it calls a built-in that takes only results, by a name that `function` also goes by. So `compare(math, sex)` may
    /// mean `t_test`.
    pub fn is_everyday_name_of(&self, function: &Builtin) -> bool {
        let takes_results =
            |form: &Form| form.positional().all(|it| matches!(it.spec.accepts, Accepts::Result(_)));
        let called = self.words.first().and_then(|word| crate::library::find(word.text));
        called.is_some_and(|called| {
            function.search.contains(&called.name) && called.forms.iter().all(takes_results)
        })
    }

    /// The built-ins that go by the first name in it that is no everyday word as well.
    pub fn functions(&self) -> Option<&[&'static Builtin]> {
        self.likeliest().find_map(|(_, phrase)| match &phrase?.meanings[0] {
            Meaning::Functions(functions) => Some(&functions[..]),
            _ => None,
        })
    }

    /// The built-ins that it starts by calling under a name with dots, such as R's `pwr.t.test`.
    pub fn dotted_call(&self) -> Option<&[&'static Builtin]> {
        let phrase = self.phrases.first()?.first()?;
        let is_dotted = phrase.length > 1 && self.words[1].is(".") && self.words.get(phrase.length)?.is("(");
        match &phrase.meanings[0] {
            Meaning::Functions(functions) if is_dotted => Some(functions),
            _ => None,
        }
    }

    /// Whether it names one of our functions together with an argument, as `log10` does.
    pub fn implies_options(&self) -> bool {
        let mut phrases = self.likeliest().filter_map(|(_, phrase)| phrase);
        phrases
            .any(|phrase| matches!(phrase.meanings[..], [Meaning::Functions(_), Meaning::Argument(..), ..]))
    }

    pub fn unknown_words(&self) -> Vec<&str> {
        let unknown = self.likeliest().filter(|(_, phrase)| phrase.is_none()).map(|(at, _)| &self.words[at]);
        unknown.filter(|word| word.kind == Kind::Letters).map(|word| word.text).collect()
    }

    /// Whether it starts like a sentence or a command, and not like an expression or one of our statements.
    pub fn is_in_words(&self) -> bool {
        let is_ours = |word: &Word| {
            crate::syntax::STATEMENT_WORDS.contains(&word.text)
                || !is_plain_name(word.text) && !word.text.contains(['\'', '’'])
        };
        let is_column = || {
            matches!(self.phrases[0].first().map(|phrase| &phrase.meanings[..]), Some([Meaning::Column(_)]))
        };
        match &self.words[..] {
            [first, dash, second, ..] if dash.is("-") && first.touches(dash) && dash.touches(second) => {
                !is_column()
            }
            [first, second, ..] => {
                first.kind == Kind::Letters && second.kind != Kind::Sign && !is_ours(first) && !is_column()
            }
            _ => false,
        }
    }

    /// Whether a bracket follows the phrase that ends at the byte `end`.
    pub fn is_called(&self, end: usize) -> bool {
        self.text[end..].trim_start().starts_with('(')
    }

    /// Whether it is a spreadsheet's formula.
    pub fn is_one_call(&self) -> bool {
        matches!(&self.words[..], [sign, .., last] if sign.is("=") && last.is(")"))
    }

    /// The place of each phrase of the likeliest reading. A word that isn't known has no phrase.
    fn likeliest(&self) -> impl Iterator<Item = (usize, Option<&Phrase>)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (at, phrase) = (next, self.phrases.get(next)?.first());
            next += phrase.map_or(1, |phrase| phrase.length);
            Some((at, phrase))
        })
    }

    /// The ways to give every word a meaning. Those that stray least from the likeliest meanings come first.
    fn readings(&self) -> Vec<Vec<Meaning>> {
        // For each word, the readings of the words before it, as their cost and their phrases.
        let mut before: Vec<Vec<(usize, Vec<&Phrase>)>> = vec![vec![]; self.words.len() + 1];
        before[0].push((0, vec![]));
        for at in 0..=self.words.len() {
            before[at].sort_by_key(|(cost, _)| *cost);
            before[at].truncate(MOST_READINGS);
            let Some(phrases) = self.phrases.get(at) else { break };
            for (cost, reading) in std::mem::take(&mut before[at]) {
                for (rank, phrase) in phrases.iter().enumerate() {
                    before[at + phrase.length].push((cost + rank, [&reading[..], &[phrase]].concat()));
                }
            }
        }
        let meanings =
            |phrases: &[&Phrase]| phrases.iter().flat_map(|phrase| phrase.meanings.clone()).collect();
        before[self.words.len()].iter().map(|(_, phrases)| meanings(phrases)).collect()
    }

    /// After a head, the rest may be right as it stands, but for the point that ends a command in SPSS.
    fn as_typed(&self) -> Option<Line> {
        let rest = self.text[self.words.first()?.place.start..].trim_end_matches(['.', ' ']);
        (!self.head.is_empty()).then(|| Line::new(rest.into(), None))
    }

    /// The line for a request to read or write a file that it names.
    fn about_file(&self) -> Option<Line> {
        let is_file = |text: &&str| DATA_FILES.iter().any(|ending| text.to_lowercase().ends_with(ending));
        let quoted =
            self.words.iter().filter(|word| word.kind == Kind::Quoted).map(|word| word.text).find(is_file);
        let bare = || self.text.split([' ', '(', ')', ',']).rfind(is_file);
        let file = quoted.or_else(bare)?;
        let start = self.text.find(file)?;
        let path = if file.contains([' ', ',', ';', '#']) { in_quotes(file) } else { file.into() };
        // Any other word may be an option or a value to save, which the line would leave out.
        let mut verb = None;
        for (at, phrase) in self.likeliest() {
            let (word, phrases) = (&self.words[at], &self.phrases[at]);
            let may_mean = |is_meant: fn(&Meaning) -> bool| {
                phrases
                    .iter()
                    .any(|it| it.length == phrase.map_or(1, |it| it.length) && is_meant(&it.meanings[0]))
            };
            if word.kind == Kind::Sign || word.place.end > start && word.place.start < start + file.len() {
                continue;
            } else if may_mean(|meaning| matches!(meaning, Meaning::Save)) {
                verb = Some("save data to");
            } else if may_mean(|meaning| matches!(meaning, Meaning::Load)) {
                verb = verb.or(Some("load"));
            } else if !may_mean(|meaning| matches!(meaning, Meaning::Filler | Meaning::Table)) {
                return None;
            }
        }
        Some(Line::new(format!("{} {path}", verb?), None))
    }
}

/// How many words stand before the value in a line such as `COMPUTE gain = ...`, and how Truescore writes them.
fn head(words: &[Word], phrases: &[Vec<Phrase>]) -> Option<(usize, String)> {
    if words.first()?.text == "explain" {
        return Some((1, "explain ".into()));
    }
    let sign = words.iter().position(|word| word.is("=") || word.is("<-"))?;
    let name = sign.checked_sub(1)?;
    let may_mean =
        |at: usize, is_meant: fn(&Meaning) -> bool| phrases[at].iter().any(|it| is_meant(&it.meanings[0]));
    let defines = (0..name).all(|at| may_mean(at, |meaning| matches!(meaning, Meaning::Define)));
    // `sex = "female"` is more likely a comparison.
    let is_taken =
        name == 0 && may_mean(0, |meaning| matches!(meaning, Meaning::Column(column) if column.is_text));
    (defines && !is_taken && is_plain_name(words[name].text))
        .then(|| (sign + 1, format!("let {} = ", words[name].text)))
}

/// Each call or bracket that is already a column of numbers, such as `log(math)`, is kept as it was typed.
fn columns_in_brackets(text: &str, words: &[Word], context: &mut impl Context) -> Vec<(usize, Phrase)> {
    let (mut open, mut brackets) = (vec![], vec![]);
    for (at, word) in words.iter().enumerate() {
        if word.is("(") {
            let is_call = at > 0 && words[at - 1].kind == Kind::Letters && words[at - 1].touches(word);
            open.push(at - usize::from(is_call));
        } else if word.is(")") {
            brackets.extend(open.pop().map(|first| (first, at)));
        }
    }
    let column = |(first, last): (usize, usize)| {
        let code = &text[words[first].place.start..words[last].place.end];
        let ty = (last > first + 2).then(|| context.type_of(code)).flatten()?;
        let phrase = Phrase::new(last + 1 - first, Meaning::Column(Column::computed(code)));
        (ty.content()?.kind == ValueKind::Number).then_some((first, phrase))
    };
    brackets.into_iter().take(MOST_EXPRESSIONS).filter_map(column).collect()
}
