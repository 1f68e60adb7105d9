//! One submission's marks, with feedback on each task.

use super::compare::{Target, decimals_needed, number_in, plain};
use super::exercise::{Exercise, Task};
use super::key::Key;
use super::mending::Mended;
use super::sandbox::{Answer, Attempt};
use super::verdict::Verdict;
use crate::arithmetic::rounding::round;
use crate::data::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Defined;
use crate::present::digits::significant;
use crate::syntax::tree::{Statement, StatementKind};
use crate::text::words::{clipped, code, listed};
use crate::value::Value;
use crate::value::show::literal;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Mark {
    pub task: String,
    pub points: f64,
    pub possible: f64,
    pub standing: Standing,
    /// The student's value, if it is a single one.
    pub given: Option<String>,
    pub feedback: String,
    /// What `given` is called, if the student gave a whole result and never typed it.
    #[serde(skip)]
    pub(super) figure: Option<String>,
    /// Words of the student's that may earn points, which only the teacher can tell.
    #[serde(skip)]
    pub(super) to_read: Option<String>,
    /// Whether the teacher gave the points.
    #[serde(skip)]
    pub(super) is_adjusted: bool,
}

impl Mark {
    /// What the teacher is told of the words that they must read.
    pub(super) fn note(&self) -> Option<String> {
        let (task, words) = (&self.task, self.to_read.as_ref()?);
        Some(match self.standing {
            Standing::Pending => {
                format!("`{task}` is in the student's own words: \"{}\"", clipped(words, 1000))
            }
            _ => format!("`{task}` has no points, but the file has {}.", code(clipped(words, 100))),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Right,
    /// One of the task's own `mistake`s.
    Mistake,
    Wrong,
    Error,
    Unanswered,
    /// In the student's own words, which the teacher has yet to read.
    Pending,
}

/// A model answer of this many words is a sentence, which a right answer needn't repeat.
const SENTENCE_WORDS: usize = 4;

/// The marking of one submission.
struct Marker<'a> {
    exercise: &'a Exercise,
    variant: Option<&'a str>,
    key: &'a Key,
    attempt: Attempt,
    mended: Vec<Mended>,
    /// The student's answers so far that are numbers.
    numbers: Vec<OwnNumber<'a>>,
}

struct OwnNumber<'a> {
    task: &'a Task,
    number: f64,
    is_accepted: bool,
}

impl Exercise {
    /// A mark for each task, and notes on the whole. `key` is that of `variant`.
    pub fn mark(&self, text: &str, variant: Option<&str>, key: &Key) -> (Vec<Mark>, Vec<String>) {
        let (text, mended) = self.mend(text, key);
        let attempt = self.attempt(&text, key);
        let notes =
            attempt.tries_to_save.then(|| "A submission can't write files, so its `save` wasn't run.".into());
        let mut marker = Marker { exercise: self, variant, key, attempt, mended, numbers: vec![] };
        (self.tasks.iter().map(|task| marker.mark(task)).collect(), notes.into_iter().collect())
    }

    /// No points for any task.
    pub fn blank_marks(&self, key: &Key) -> Vec<Mark> {
        self.tasks
            .iter()
            .map(|task| nothing(task, key, Standing::Unanswered, "Not answered.".into()))
            .collect()
    }
}

fn nothing(task: &Task, key: &Key, standing: Standing, feedback: String) -> Mark {
    Mark {
        task: task.name.to_string(),
        points: 0.0,
        possible: key.answer(task).points,
        standing,
        given: None,
        figure: None,
        to_read: None,
        is_adjusted: false,
        feedback,
    }
}

impl<'a> Marker<'a> {
    fn mark(&mut self, task: &'a Task) -> Mark {
        let (standing, feedback) = match self.answer(&task.name) {
            Answer::Given(given, start) => return self.judged(task, &given.outcome.value.clone(), start),
            Answer::Unfilled => (Standing::Unanswered, "Not answered.".into()),
            Answer::Absent => {
                (Standing::Unanswered, format!("Not answered: no line starts with `let {} =`.", task.name))
            }
            Answer::Broken { error, line, is_own } => {
                let standing = if error.code == Code::Hole { Standing::Unanswered } else { Standing::Error };
                (standing, broken(error, line, is_own))
            }
        };
        nothing(task, self.key, standing, feedback)
    }

    fn answer(&self, name: &str) -> Answer<'_> {
        let names = || self.exercise.statements.iter().filter_map(|statement| statement.kind.value_name());
        self.attempt.answer(name, |other| names().any(|own| *own.text == *other))
    }

    /// `start` is where the answer's statement starts.
    fn judged(&mut self, task: &'a Task, whole: &Value, start: usize) -> Mark {
        let answer = self.key.answer(task);
        let given = &Target::answer(answer).offered(whole);
        let is_own = |it: &&Mended| it.start == start && self.exercise.tasks[it.task].name == task.name;
        let mended = self.mended.iter().find(is_own);
        let advice = mended.and_then(Mended::advice);
        let verdict =
            mended.and_then(|mended| mended.verdict.clone()).unwrap_or_else(|| self.key.judge(task, whole));
        let own_words = plain(given).as_cell().and_then(Cell::text).map(String::from);
        let own_words = own_words.filter(|words| is_sentence(answer) && !words.trim().is_empty());
        let (standing, points, feedback) = match verdict {
            Verdict::Right => (Standing::Right, answer.points, "Right.".into()),
            _ if self.follows_from_rounding(task, given) => {
                (Standing::Right, answer.points, "Right, from your own answers above.".into())
            }
            Verdict::Mistake(place) => {
                let mistake = &task.mistakes[place];
                (Standing::Mistake, self.key.mistake(mistake).points, mistake.words.clone())
            }
            Verdict::Wrong(_) if own_words.is_some() => {
                (Standing::Pending, 0.0, "Your teacher has yet to read this answer.".into())
            }
            Verdict::Wrong(pointer) => {
                let carried = self.wrong_start(task, given).map(|names| {
                    format!("The method fits, but it starts from your {names}, which isn't right.")
                });
                let said = carried.or_else(|| self.edited_givens(task)).or(pointer);
                let hint = || task.hints.first().map_or(String::new(), |hint| format!(" Hint: {hint}"));
                (
                    Standing::Wrong,
                    0.0,
                    said.unwrap_or_else(|| format!("This isn't the right answer.{}", hint())),
                )
            }
        };

        if let Some(number) = number_in(given).filter(|_| answer.options.is_empty()) {
            self.numbers.push(OwnNumber { task, number, is_accepted: standing == Standing::Right });
        }
        let figure = match (whole, answer.field) {
            (Value::Record(record), Some((kind, field))) if std::ptr::eq(record.declaration(), kind) => {
                Some(code(field.name))
            }
            (Value::Record(record), _) => {
                Some(format!("the {}", record.as_estimate().map_or("main figure".into(), |it| it.name())))
            }
            _ => None,
        };
        let feedback = [feedback]
            .into_iter()
            .chain(advice.filter(|_| standing == Standing::Right))
            .collect::<Vec<_>>()
            .join(" ");
        let given = plain(given).as_cell().map(|cell| match cell {
            Cell::Number(number) => significant(*number, 7),
            other => literal(other),
        });
        let to_read = own_words.filter(|_| standing == Standing::Pending);
        Mark { points, given, figure, to_read, ..nothing(task, self.key, standing, feedback) }
    }

    fn numbers_behind(&self, task: &Task) -> impl Iterator<Item = &OwnNumber<'a>> {
        self.numbers.iter().filter(|own| task.rests_on.contains(&own.task.name))
    }

    /// Whether `given` follows from the student's accepted answers, as they gave them or as those are printed.
    fn follows_from_rounding(&self, task: &Task, given: &Value) -> bool {
        let accepted = || self.numbers_behind(task).filter(|own| own.is_accepted);
        let typed: Vec<_> = accepted().map(|own| (own.task, own.number)).collect();
        let printed: Vec<_> =
            accepted().map(|own| (own.task, round(own.number, decimals_needed(own.number)))).collect();
        let differ = typed.iter().zip(&printed).any(|((_, typed), (_, printed))| typed != printed);
        self.follows_from(&typed, task, given) || (differ && self.follows_from(&printed, task, given))
    }

    /// The wrong earlier answers, in words, from which `given` follows.
    fn wrong_start(&self, task: &Task, given: &Value) -> Option<String> {
        let wrong: Vec<String> = self
            .numbers_behind(task)
            .filter(|own| !own.is_accepted)
            .map(|own| code(&own.task.name))
            .collect();
        let all: Vec<_> = self.numbers_behind(task).map(|own| (own.task, own.number)).collect();
        (!wrong.is_empty() && self.follows_from(&all, task, given)).then(|| listed(wrong, "and"))
    }

    /// Whether the model's method gives `given`, which isn't the key's answer, from these answers to earlier tasks.
    fn follows_from(&self, earlier: &[(&Task, f64)], task: &Task, given: &Value) -> bool {
        let is_exact = |&(earlier, number): &(&Task, f64)| {
            number_in(&self.key.answer(earlier).outcome.value) == Some(number)
        };
        // From the key's own numbers, running the teacher's file again would only give the key's answer.
        !earlier.iter().all(is_exact)
            && self.key.answer(task).options.is_empty()
            && (self.exercise.answer_after(self.variant, earlier, task))
                .is_some_and(|answer| Target::answer(&answer).matches(given))
    }

    fn edited_givens(&self, task: &Task) -> Option<String> {
        let statements = &self.exercise.statements;
        let is_own = |name: &str| self.exercise.tasks.iter().any(|earlier| *earlier.name == *name);
        let edited = |(place, statement): (usize, &'a Statement)| {
            let StatementKind::Let(given) = &statement.kind else { return None };
            let name = &*given.name.text;
            let is_given = task.rests_on.contains(name)
                && statements
                    .iter()
                    .filter(|other| other.kind.value_name().is_some_and(|other| *other.text == *name))
                    .count()
                    == 1
                && statement.kind.names_used().iter().all(|used| !is_own(&used.text));
            let defined: &Defined = self.key.of_statement(place).filter(|_| is_given)?;
            let Answer::Given(own, _) = self.answer(name) else { return None };
            (!Target::within(defined, Some(0.0)).matches(&own.outcome.value)).then_some(name)
        };
        let name = statements.iter().enumerate().find_map(edited)?;
        Some(format!(
            "Your `{name}` isn't the one that you were given. The task is marked with the value that you were given."
        ))
    }
}

fn is_sentence(answer: &Defined) -> bool {
    let words =
        plain(&answer.outcome.value).as_cell().and_then(Cell::text).map(|it| it.split_whitespace().count());
    answer.options.is_empty() && words >= Some(SENTENCE_WORDS)
}

fn broken(error: &Diagnostic, line: usize, is_own: bool) -> String {
    let message = clipped(&error.message, 400);
    // In `let e = 8 / 2 = 4`, the student means no comparison.
    let is_comparison = error.fix.as_ref().is_some_and(|fix| fix.replacement.contains("=="));
    let fix = error
        .corrected
        .as_ref()
        .filter(|_| !is_comparison)
        .map_or(String::new(), |line| format!(" Try: {}", clipped(line, 200)));
    match (error.code, is_own) {
        (Code::Hole, true) => "Not answered: it still holds `???`.".into(),
        (Code::Hole, false) => format!("This needs line {line}, which isn't filled in."),
        (Code::Interrupted, _) => {
            format!("Marking ran out of time by line {line}. Ask for less work above it.")
        }
        (_, true) => format!("Line {line} has an error. {message}{fix}"),
        (_, false) => format!("This needs line {line}, which has an error. {message}{fix}"),
    }
}
