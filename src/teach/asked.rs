//! Tells a learner's answers from their exploring.

use super::compare::{Target, number_in, plain};
use super::options::{by_letter, has_letters, letter, letter_in, option_text};
use super::phrasing::{ANSWER, LoneNumber, is_for_repl, is_part_of};
use super::pointers::{is_nearly_right, kind_of_answer};
use super::{Part, Task, Verdict, Worked};
use crate::Engine;
use crate::data::Cell;
use crate::engine::Defined;
use crate::source::SourceId;
use crate::syntax::parse;
use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::value::Value;

/// What an input comes to that needn't be run.
pub enum Reply {
    Answer(Verdict),
    /// Some words of the option at this place, and of no other.
    Part(usize, Verdict),
    /// Words that several options have.
    Ambiguous,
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
                format!("Type {}, or a calculation that gives it.", kind_of_answer(&wanted))
            }
            wanted => format!("Type a calculation that gives {}.", kind_of_answer(&wanted)),
        }
    }

    fn is_yes_or_no(&self) -> bool {
        is_truth(&self.answer().outcome.value)
    }

    fn judge(&self, given: Cell) -> Verdict {
        self.worked.key.judge(self.task(), &Value::Single(given))
    }

    /// `None` if the input is more than an answer, and has to be run.
    pub fn reply(&self, input: &str, engine: &Engine) -> Option<Reply> {
        let input = input.trim();
        let named = input.strip_prefix("let ").unwrap_or(input).split_once('=');
        let named = named.filter(|(name, _)| self.is_answer_name(name.trim())).map(|(_, value)| value.trim());
        if self.answer().options.is_empty() {
            self.judge_number(input, engine)
                .or_else(|| self.judge_typed(input, named, engine))
                .map(Reply::Answer)
        } else {
            self.choose(named.unwrap_or(input), engine)
        }
    }

    fn is_answer_name(&self, name: &str) -> bool {
        name == &*self.task().name
            || (name == ANSWER && !self.worked.engines[self.worked.part_of(self.place)].knows(name))
    }

    fn judge_number(&self, input: &str, engine: &Engine) -> Option<Verdict> {
        let wanted = number_in(&self.answer().outcome.value)?;
        let LoneNumber { readings, is_percentage, may_be_code } =
            LoneNumber::read(input, &self.task().name, engine)?;
        let verdicts = readings.into_iter().map(|number| self.judge(Cell::Number(number)));
        let verdict = verdicts.min_by_key(|verdict| (*verdict != Verdict::Right, !is_foreseen(verdict)))?;
        if is_percentage && (0.0..=1.0).contains(&wanted) && !self.mentions_percentages() {
            let advice = "This task doesn't ask for a percentage. Give a proportion, such as 0.25 for 25%.";
            return Some(Verdict::Wrong(Some(advice.into())));
        }
        Some(verdict).filter(|verdict| !may_be_code || *verdict == Verdict::Right)
    }

    fn mentions_percentages(&self) -> bool {
        let before = &self.worked.exercise.parts[..self.worked.part_of(self.place)];
        matches!(before.last(), Some(Part::Prose(question)) if question.to_lowercase().contains("percent"))
    }

    /// `named` is what the input gives to the task's name.
    fn judge_typed(&self, input: &str, named: Option<&str>, engine: &Engine) -> Option<Verdict> {
        let word = named.filter(|_| self.is_yes_or_no()).unwrap_or(input).to_lowercase();
        let given = match (written_out(input), word.trim_end_matches('.')) {
            (Some(given), _) => given,
            (None, "yes" | "y" | "true") if self.is_yes_or_no() => Cell::Bool(true),
            (None, "no" | "n" | "false") if self.is_yes_or_no() => Cell::Bool(false),
            _ if engine.knows(input) => return None,
            (None, word)
                if matches!(word, "yes" | "no") || letter_in(word).is_some_and(|place| place < 6) =>
            {
                let wanted = kind_of_answer(&self.answer().outcome.value);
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

    fn choose(&self, input: &str, engine: &Engine) -> Option<Reply> {
        let options = &self.answer().options;
        let written = written_out(input);
        let words = written.as_ref().map_or(input.into(), option_text);
        let spelling = |text: &str| {
            text.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
        };
        let by_letter = |text: &str| by_letter(options, text);
        let by_text = || options.iter().find(|option| spelling(&option_text(option)) == spelling(&words));
        let announced = || {
            let (first, rest) = words.split_once(' ')?;
            by_letter(rest)
                .filter(|_| ["option", "choice", "letter", ANSWER].contains(&&*first.to_lowercase()))
        };
        let as_listed = || {
            let (first, rest) = words.split_once(' ')?;
            // `a little` is no choice of option a.
            let is_article = first.eq_ignore_ascii_case("a")
                && options.iter().any(|option| is_part_of(&words, &option_text(option)));
            by_letter(first).filter(|option| !is_article && is_part_of(rest, &option_text(option)))
        };
        if let Some(option) = by_letter(input)
            .or_else(by_text)
            .or_else(|| by_letter(&words))
            .or_else(announced)
            .or_else(as_listed)
        {
            return Some(Reply::Answer(self.judge(option.clone())));
        }
        let fits = |&place: &usize| options[place].text().is_some_and(|option| is_part_of(&words, option));
        let is_code =
            || is_for_repl(input) || (written.is_none() && engine.clone().type_of("<input>", input).is_ok());
        match (0..options.len()).filter(fits).collect::<Vec<_>>()[..] {
            [] => {}
            _ if is_code() => return None,
            [place] => return Some(Reply::Part(place, self.judge(options[place].clone()))),
            _ => return Some(Reply::Ambiguous),
        }
        let is_guess = letter_in(input).is_some() || matches!(&*input.to_lowercase(), "yes" | "no");
        let advice = format!("That isn't one of the options. {}", self.how_to_answer());
        match written.map(|given| self.judge(given)) {
            Some(verdict @ (Verdict::Right | Verdict::Mistake(_) | Verdict::Wrong(None))) => Some(verdict),
            None if !is_guess || engine.knows(input) => None,
            _ => Some(Verdict::Wrong(Some(advice))),
        }
        .map(Reply::Answer)
    }

    /// The verdict on a statement that has run, unless it was only exploring. If it `uses_changes` that the learner
    /// has made to the lesson's values, it is their own work, however much it looks like an example.
    pub fn judge_run(&self, statement: &Statement, value: &Value, uses_changes: bool) -> Option<Verdict> {
        let verdict = self.worked.key.judge(self.task(), value);
        let if_right = Some(Verdict::Right).filter(|right| *right == verdict);
        let is_close =
            || self.answer().options.is_empty() && is_nearly_right(Target::answer(self.answer()), value);
        match &statement.kind {
            StatementKind::Let(binding) => self.is_answer_name(&binding.name.text).then_some(verdict),
            // Any comparison is true or false, so half of all exploring would pass for the answer.
            _ if self.is_yes_or_no() || is_truth(value) => None,
            _ if self.only_looks(statement) => if_right.filter(|_| uses_changes),
            StatementKind::Explain(_) => if_right,
            _ => Some(verdict).filter(|verdict| is_foreseen(verdict) || is_close()),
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
