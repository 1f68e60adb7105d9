//! One task as it is put to a student, and an answer that is written down and needn't be run.
//! Marking and the course both read answers here, so they accept the same things.

use super::compare::{number_in, plain};
use super::options::{by_letter, has_letters, letter, letter_in, option_text};
use super::phrasing::{ANSWER, LoneNumber, adds_to, is_for_repl, is_part_of, yes_or_no};
use super::pointers::kind_of_answer;
use super::{Exercise, Key, Part, Task, Verdict};
use crate::Engine;
use crate::data::Cell;
use crate::diagnostic::source::SourceId;
use crate::engine::Defined;
use crate::present::digits::exact;
use crate::syntax::parse;
use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::value::Value;

/// The smallest p value that a result prints.
const SMALLEST_P: f64 = 0.001;

pub struct Written {
    pub given: Cell,
    pub verdict: Verdict,
}

impl Written {
    fn wrong(given: Cell, pointer: String) -> Self {
        Self { given, verdict: Verdict::Wrong(Some(pointer)) }
    }
}

pub enum Reply {
    Answer(Written),
    /// Some words of one option, and of no other.
    Part(Written),
    /// Words that several options have.
    Ambiguous,
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub exercise: &'a Exercise,
    pub key: &'a Key,
    /// Among the tasks.
    pub place: usize,
}

impl<'a> Question<'a> {
    pub fn task(self) -> &'a Task {
        &self.exercise.tasks[self.place]
    }

    pub fn answer(self) -> &'a Defined {
        self.key.answer(self.task())
    }

    /// The prose directly above it, and above the givens that stand between.
    pub fn prose(self) -> Option<&'a str> {
        let before = &self.exercise.parts[..self.exercise.part_of(self.place)];
        match before.iter().rfind(|part| !matches!(part, Part::Statement(_)))? {
            Part::Prose(prose) => Some(prose),
            _ => None,
        }
    }

    pub fn how_to_answer(self) -> String {
        let Defined { options, outcome, .. } = self.answer();
        match plain(&outcome.value) {
            _ if !has_letters(options) => "Type the option as it stands.".into(),
            _ if !options.is_empty() => format!("Type a letter from a to {}.", letter(options.len() - 1)),
            _ if self.is_yes_or_no() => "Type `yes` or `no`.".into(),
            wanted @ Value::Single(_) => {
                let precision = self.precision().map_or(String::new(), |precision| format!(" {precision}"));
                format!("Type {}, or a calculation that gives it.{precision}", kind_of_answer(&wanted))
            }
            wanted => format!("Type a calculation that gives {}.", kind_of_answer(&wanted)),
        }
    }

    /// How exact a number must be, in words that say nothing of its size.
    pub fn precision(self) -> Option<String> {
        let answer = Some(self.answer()).filter(|answer| answer.options.is_empty())?;
        number_in(&answer.outcome.value)?;
        let sign = if answer.either_sign { " Its sign doesn't matter." } else { "" };
        Some(match self.exercise.stated_tolerance(self.task(), answer) {
            Some(within) => format!("It must be right to within {}.{sign}", exact(within)),
            None => format!("If you round it, keep at least two decimals and two significant digits.{sign}"),
        })
    }

    pub(super) fn is_yes_or_no(self) -> bool {
        is_truth(&self.answer().outcome.value)
    }

    fn judge(self, given: Cell) -> Written {
        Written { verdict: self.key.judge(self.task(), &Value::Single(given.clone())), given }
    }

    /// `None` if the input is more than an answer, and has to be run. `named` is what it gives to the task's name.
    pub fn reply(self, input: &str, named: Option<&str>, engine: &Engine) -> Option<Reply> {
        if self.answer().options.is_empty() {
            let number = self.judge_bound(named.unwrap_or(input));
            let number = number.or_else(|| self.judge_number(named.unwrap_or(input), engine));
            number.or_else(|| self.judge_typed(named.unwrap_or(input), engine)).map(Reply::Answer)
        } else {
            self.choose(named.unwrap_or(input), engine)
        }
    }

    /// `p < .05` for a p value. A tiny one is printed only as `p < .001`, so that is right.
    pub(super) fn judge_bound(self, input: &str) -> Option<Written> {
        let is_p = self.answer().field.map_or(&*self.task().name, |(_, field)| field.name) == "p";
        let wanted = number_in(&self.answer().outcome.value).filter(|_| is_p)?;
        let typed = written_out(input).and_then(|it| it.text().map(String::from)).unwrap_or(input.into());
        let (label, bound) = typed.split_once(['<', '>'])?;
        let bound = bound.trim().replace(',', ".").parse::<f64>().ok();
        let bound = bound.filter(|_| matches!(label.trim(), "" | "p" | "P"))?;
        Some(if typed.contains('<') && bound == SMALLEST_P && wanted < bound {
            Written { given: Cell::Number(bound), verdict: Verdict::Right }
        } else {
            Written::wrong(
                Cell::Text(typed.as_str().into()),
                "This task wants the p value itself, and not a bound.".into(),
            )
        })
    }

    fn judge_number(self, input: &str, engine: &Engine) -> Option<Written> {
        let wanted = number_in(&self.answer().outcome.value)?;
        let (name, model) = (&*self.task().name, self.exercise.sources().text(self.task().model));
        let figure =
            self.answer().field.map(|(_, field)| field.name).or(model.split_once('(').map(|it| it.0));
        let names = Vec::from_iter([name].into_iter().chain(figure).filter(|name| !name.is_empty()));
        let unquoted = written_out(input).and_then(|given| given.text().map(String::from));
        // A number alone would be taken for code, so it gets an empty label.
        let input = &unquoted.map_or(input.into(), |text| format!("= {text}"));
        let LoneNumber { readings, is_percentage, may_be_code } = LoneNumber::read(input, &names, engine)?;
        let answers = readings.into_iter().map(|number| self.judge(Cell::Number(number)));
        let answer = answers.min_by_key(|it| (it.verdict != Verdict::Right, !is_foreseen(&it.verdict)))?;
        let mentions_percentages =
            self.prose().is_some_and(|question| question.to_lowercase().contains("percent"));
        if is_percentage && (0.0..=1.0).contains(&wanted) && !mentions_percentages {
            let advice = "This task doesn't ask for a percentage. Give a proportion, such as 0.25 for 25%.";
            return Some(Written::wrong(answer.given, advice.into()));
        }
        Some(answer).filter(|answer| !may_be_code || answer.verdict == Verdict::Right)
    }

    fn judge_typed(self, input: &str, engine: &Engine) -> Option<Written> {
        let written = written_out(input);
        let truth =
            yes_or_no(written.as_ref().and_then(Cell::text).unwrap_or(input)).filter(|_| self.is_yes_or_no());
        let given = match (truth.map(Cell::Bool).or(written), input.to_lowercase().trim_end_matches('.')) {
            (Some(given), _) => given,
            _ if engine.knows(input) => return None,
            (None, word)
                if matches!(word, "yes" | "no") || letter_in(word).is_some_and(|place| place < 6) =>
            {
                let pointer = format!("This task wants {}.", kind_of_answer(&self.answer().outcome.value));
                return self.judge_words(input).or(Some(Written::wrong(Cell::Text(input.into()), pointer)));
            }
            _ => return self.judge_words(input),
        };
        Some(self.judge(given))
    }

    /// Text may go without its quotes, where it is the answer or a mistake.
    fn judge_words(self, input: &str) -> Option<Written> {
        let wants_text = matches!(plain(&self.answer().outcome.value), Value::Single(Cell::Text(_)));
        Some(self.judge(Cell::Text(input.into()))).filter(|answer| wants_text && is_foreseen(&answer.verdict))
    }

    fn choose(self, input: &str, engine: &Engine) -> Option<Reply> {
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
        let fits = |&place: &usize| {
            options[place].text().is_some_and(|option| is_part_of(&words, option) || adds_to(&words, option))
        };
        let is_code =
            || is_for_repl(input) || (written.is_none() && engine.clone().type_of("<input>", input).is_ok());
        match (0..options.len()).filter(fits).collect::<Vec<_>>()[..] {
            [] => {}
            _ if is_code() => return None,
            [place] => return Some(Reply::Part(self.judge(options[place].clone()))),
            _ => return Some(Reply::Ambiguous),
        }
        let is_guess = letter_in(input).is_some() || matches!(&*input.to_lowercase(), "yes" | "no");
        let advice = format!("That isn't one of the options. {}", self.how_to_answer());
        match written.map(|given| self.judge(given)) {
            Some(answer) if !matches!(answer.verdict, Verdict::Wrong(Some(_))) => Some(answer),
            None if !is_guess || engine.knows(input) => None,
            _ => Some(Written::wrong(Cell::Text(words.into()), advice)),
        }
        .map(Reply::Answer)
    }
}

pub(super) fn is_foreseen(verdict: &Verdict) -> bool {
    !matches!(verdict, Verdict::Wrong(_))
}

pub(super) fn is_truth(value: &Value) -> bool {
    matches!(plain(value), Value::Single(Cell::Bool(_)))
}

/// The value of an input that is one number, one text, `true` or `false`.
pub(super) fn written_out(input: &str) -> Option<Cell> {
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
