//! Tells a learner's answers from their exploring.

use super::{Task, Verdict, Worked, has_letters, in_words, letter, plain};
use crate::Engine;
use crate::data::Cell;
use crate::engine::Defined;
use crate::source::SourceId;
use crate::syntax::parse;
use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::value::Value;
use crate::value::show::literal;

/// An option as it is shown, and as it may be typed.
pub fn option_text(option: &Cell) -> String {
    option.text().map_or_else(|| literal(option), String::from)
}

/// The task that a learner is at.
pub struct Asked<'a> {
    pub worked: &'a Worked,
    pub place: usize,
}

impl Asked<'_> {
    pub fn task(&self) -> &Task {
        &self.worked.exercise.tasks[self.place]
    }

    pub fn answer(&self) -> &Defined {
        self.worked.key.answer(self.task())
    }

    pub fn how_to_answer(&self) -> String {
        let Defined { options, outcome, .. } = self.answer();
        match plain(&outcome.value) {
            _ if !has_letters(options) => "Type the option as it stands.".into(),
            _ if !options.is_empty() => format!("Type a letter from a to {}.", letter(options.len() - 1)),
            _ if self.is_yes_or_no() => "Type `yes` or `no`.".into(),
            wanted @ Value::Single(_) => {
                format!("Type {}, or a calculation that gives it.", in_words(&wanted))
            }
            wanted => format!("Type a calculation that gives {}.", in_words(&wanted)),
        }
    }

    fn is_yes_or_no(&self) -> bool {
        is_truth(&self.answer().outcome.value)
    }

    fn judge(&self, given: Cell) -> Verdict {
        self.worked.key.judge(self.task(), &Value::Single(given))
    }

    /// The verdict on an input that is an answer and nothing else, and so needn't be run.
    pub fn judge_typed(&self, input: &str, engine: &Engine) -> Option<Verdict> {
        let input = input.trim();
        let named = input.strip_prefix("let ").and_then(|rest| rest.split_once('='));
        let named =
            named.filter(|(name, _)| name.trim() == &*self.task().name).map(|(_, value)| value.trim());
        if !self.answer().options.is_empty() {
            return self.judge_choice(named.unwrap_or(input), engine);
        }
        let word = named.filter(|_| self.is_yes_or_no()).unwrap_or(input).to_lowercase();
        let given = match (written_out(input), word.trim_end_matches('.')) {
            (Some(given), _) => given,
            (None, "yes" | "y" | "true") if self.is_yes_or_no() => Cell::Bool(true),
            (None, "no" | "n" | "false") if self.is_yes_or_no() => Cell::Bool(false),
            _ if engine.knows(input) => return None,
            (None, word)
                if matches!(word, "yes" | "no") || letter_in(word).is_some_and(|place| place < 6) =>
            {
                let wanted = in_words(&self.answer().outcome.value);
                return self
                    .judge_words(input)
                    .or(Some(Verdict::Wrong(Some(format!("This task wants {wanted}.")))));
            }
            _ => return self.judge_words(input),
        };
        Some(self.judge(given))
    }

    /// Text may go without its quotes, where it is the answer or a mistake.
    fn judge_words(&self, input: &str) -> Option<Verdict> {
        let wants_text = matches!(plain(&self.answer().outcome.value), Value::Single(Cell::Text(_)));
        Some(self.judge(Cell::Text(input.into()))).filter(|verdict| wants_text && is_foreseen(verdict))
    }

    fn judge_choice(&self, input: &str, engine: &Engine) -> Option<Verdict> {
        let options = &self.answer().options;
        let written = written_out(input);
        let words = written.as_ref().map_or(input.into(), option_text);
        let spelling = |text: &str| {
            text.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
        };
        let by_letter = |text: &str| options.get(letter_in(text)?).filter(|_| has_letters(options));
        let by_text = || options.iter().find(|option| spelling(&option_text(option)) == spelling(&words));
        let as_listed = || {
            let (first, rest) = words.split_once(' ')?;
            by_letter(first).filter(|option| spelling(&option_text(option)) == spelling(rest))
        };
        if let Some(option) =
            by_letter(input).or_else(by_text).or_else(|| by_letter(&words)).or_else(as_listed)
        {
            return Some(self.judge(option.clone()));
        }
        let is_guess = letter_in(input).is_some() || matches!(&*input.to_lowercase(), "yes" | "no");
        let advice = format!("That isn't one of the options. {}", self.how_to_answer());
        match written.map(|given| self.judge(given)) {
            Some(verdict @ (Verdict::Right | Verdict::Mistake(_) | Verdict::Wrong(None))) => Some(verdict),
            None if !is_guess || engine.knows(input) => None,
            _ => Some(Verdict::Wrong(Some(advice))),
        }
    }

    /// The verdict on a statement that has run, unless it was only exploring.
    pub fn judge_run(&self, statement: &Statement, value: &Value) -> Option<Verdict> {
        let verdict = self.worked.key.judge(self.task(), value);
        let is_task = |name: &str| name == &*self.task().name;
        match &statement.kind {
            StatementKind::Let(binding) => is_task(&binding.name.text).then_some(verdict),
            _ if self.only_looks(statement) || is_truth(value) != self.is_yes_or_no() => None,
            StatementKind::Explain(_) => Some(verdict).filter(|verdict| *verdict == Verdict::Right),
            _ => Some(verdict).filter(is_foreseen),
        }
    }

    /// Whether it names one of the lesson's values or repeats one of its examples, and isn't the model answer.
    fn only_looks(&self, statement: &Statement) -> bool {
        let (exercise, part) = (&self.worked.exercise, self.worked.part_of(self.place));
        let model = parse(SourceId::default(), exercise.sources().text(self.task().model));
        let same = |other: &Statement| other.fingerprint == statement.fingerprint;
        let is_given = matches!(&statement.kind, StatementKind::Print(value)
            if matches!(&value.bare().kind, ExprKind::Name(name) if self.worked.engines[part].knows(&name.text)));
        let mut examples = exercise.parts[..part].iter().filter_map(|part| exercise.statement_of(part));
        (is_given || examples.any(same)) && !model.iter().any(same)
    }
}

fn is_foreseen(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::Wrong(_))
}

fn is_truth(value: &Value) -> bool {
    matches!(plain(value), Value::Single(Cell::Bool(_)))
}

/// The place of the option that `b`, `B`, `b)` or `(b)` stands for.
fn letter_in(text: &str) -> Option<usize> {
    match text.trim_matches(['(', ')', '.']).as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a')),
        _ => None,
    }
}

/// The value of an input that is one number, one text, `true` or `false`.
fn written_out(input: &str) -> Option<Cell> {
    let statements = parse(SourceId::default(), input);
    let [Statement { kind: StatementKind::Print(value), errors, .. }] = &statements[..] else { return None };
    match &value.kind {
        _ if !errors.is_empty() => None,
        ExprKind::Number(number) => Some(Cell::Number(*number)),
        ExprKind::Negate(inner) if let ExprKind::Number(number) = inner.kind => Some(Cell::Number(-number)),
        ExprKind::Text(text) => Some(Cell::Text(text.clone())),
        ExprKind::Bool(truth) => Some(Cell::Bool(*truth)),
        _ => None,
    }
}
