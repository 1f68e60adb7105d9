//! A student's copy as a script, and what marking reads back from its first lines.

use super::compare::{number_in, tolerance};
use super::copy::{Piece, StudentCopy};
use super::exercise::{Exercise, Task};
use super::options::{has_letters, letter, option_text};
use super::pointers::kind_of_answer;
use super::roster::Student;
use crate::engine::Defined;
use crate::present::digits::exact;
use crate::stats::random::Random;
use crate::syntax::tree::{ExprKind, StatementKind};
use crate::text::words::{counted, harmless};
use crate::value::show::literal;

const STUDENT: &str = "# Student: ";
const INSTRUCTION: &str = "Put each answer in place of the question marks.";
pub(super) const ANSWERS: &str = "# The answers are called: ";
const VERSION: &str = ", version ";
const CODE_LENGTH: usize = 5;

/// The codes by which a copy tells what givens it was made from, and whether it has numbers of its own.
pub(super) struct Versions {
    pub shared: String,
    pub personal: String,
}

/// `1 point`, `2.5 points`.
pub fn points(points: f64) -> String {
    format!("{} {}", exact(points), if points == 1.0 { "point" } else { "points" })
}

impl Exercise {
    /// `file` is the name that it will have.
    pub fn handout(&self, copy: &StudentCopy, student: Option<&Student>, file: &str) -> String {
        let mut text = student.map_or(String::new(), |Student { id, name }| {
            let (name, seed) = (harmless(name), &copy.key.first_seed);
            format!("{STUDENT}{name} ({id})\n# Leave these first lines as they are: they make the numbers your own.\nset seed = {seed}\n")
        });
        let total = points(self.tasks.iter().map(|task| copy.key.answer(task).points).sum());
        let (questions, version) =
            (counted(self.tasks.len(), "question"), self.version_code(student.is_some()));
        text += &format!("# {questions}, {total}{VERSION}{version}. {INSTRUCTION}\n");
        text +=
            "# Write the calculation, or its result with at least two decimals and two significant digits.\n";
        text += &format!(
            "# To try your answers, open this file in Truescore's web page, or run: truescore {}\n",
            harmless(file)
        );
        text +=
            &format!("{ANSWERS}{}\n", Vec::from_iter(self.tasks.iter().map(|task| &*task.name)).join(", "));
        let mut previous: Option<&Piece> = None;
        for piece in &copy.pieces {
            let stands_apart = !matches!(
                (previous, piece),
                (Some(Piece::Prose(_) | Piece::Code { .. }), Piece::Code { .. } | Piece::Task(_))
            );
            text += if stands_apart { "\n" } else { "" };
            match piece {
                Piece::Prose(prose) => {
                    text.extend(prose.lines().map(|line| format!("## {line}").trim_end().to_string() + "\n"))
                }
                Piece::Code { text: code, .. } => text += &format!("{code}\n"),
                Piece::Task(task) => {
                    text += &self.question(&self.tasks[*task], copy.key.answer(&self.tasks[*task]))
                }
            }
            previous = Some(piece);
        }
        sealed(&text)
    }

    pub(super) fn versions(&self) -> Versions {
        Versions { shared: self.version_code(false), personal: self.version_code(true) }
    }

    /// A code for the givens as they are written. Even `0.6` for `.6` changes the random numbers.
    fn version_code(&self, is_personal: bool) -> String {
        let is_given = |kind: &StatementKind| {
            matches!(
                kind,
                StatementKind::Let(_)
                    | StatementKind::Use(_)
                    | StatementKind::Exclude { .. }
                    | StatementKind::Design(_)
                    | StatementKind::Set(_)
                    | StatementKind::Fn(_)
            )
        };
        let givens = self
            .statements
            .iter()
            .filter(|statement| is_given(&statement.kind))
            .map(|given| given.fingerprint.as_bytes());
        let kind = [u8::from(is_personal)];
        letters(&givens.chain([&kind[..]]).collect::<Vec<_>>())
    }

    /// The seed that a student's copy starts with.
    pub(super) fn seed_for(&self, id: &str) -> String {
        self.engine.clone().variant(id).seed().into()
    }

    fn question(&self, task: &Task, answer: &Defined) -> String {
        let StatementKind::Task { answer: binding, .. } = &self.statements[task.statement].kind else {
            unreachable!("a task stands at its own place")
        };
        let has_letters = has_letters(&answer.options);
        let options = answer.options.iter().enumerate().map(|(place, option)| match has_letters {
            true => {
                format!("#   {}) {}\n", letter(place), option_text(option))
            }
            false => format!("#   {}\n", literal(option)),
        });
        let kind = match has_letters {
            _ if answer.options.is_empty() => kind_of_answer(&answer.outcome.value).replace('`', ""),
            true => "the letter of one option, in quotes".into(),
            false => "one of these".into(),
        };
        let precision = self
            .stated_tolerance(task, answer)
            .map_or(String::new(), |within| format!(", to within {}", exact(within)));
        let hints = task.hints.iter().map(|hint| format!("# Hint: {hint}\n"));
        let sign = if answer.either_sign { ", with either sign" } else { "" };
        let asked = format!("# {}. Give {kind}{precision}{sign}.\n", points(answer.points));
        let hole = format!("let {} = ???\n", self.sources().text(binding.name.span));
        options.chain([asked]).chain(hints).chain([hole]).collect()
    }

    /// The task's own tolerance, unless it could betray the answer, as one that is computed or is itself right could.
    pub(super) fn stated_tolerance(&self, task: &Task, answer: &Defined) -> Option<f64> {
        let StatementKind::Task { options, .. } = &self.statements[task.statement].kind else { return None };
        let within = options.iter().find(|option| &*option.name.text == "within")?;
        let ExprKind::Number(within) = within.value.kind else { return None };
        let size = number_in(&answer.outcome.value)?.abs();
        (within > 0.0 && (within < tolerance(1.0, None) || size > 2.0 * within)).then_some(within)
    }
}

/// The student whom a copy was made for.
pub(super) fn addressee(text: &str) -> Option<Student> {
    let line = text.split(['\n', '\r']).find_map(|line| line.trim().strip_prefix(STUDENT))?;
    let (name, id) = line.rsplit_once(')')?.0.rsplit_once(" (")?;
    Student::new(id, name)
}

pub(super) fn stated_version(text: &str) -> Option<&str> {
    let line = text.split(['\n', '\r']).find(|line| line.contains(INSTRUCTION))?;
    line.split_once(VERSION)?.1.split(['-', '.']).next()
}

/// A short code for some bytes, in letters so that it can't be taken for a number in the exercise.
fn letters(parts: &[&[u8]]) -> String {
    let mut random = Random::seeded(parts);
    (0..CODE_LENGTH).map(|_| char::from(b"BCDFGHJKLMNPQRSTVWXZ"[random.below(20) as usize])).collect()
}

/// The copy with a code for its whole text after its version.
fn sealed(text: &str) -> String {
    let end = format!(". {INSTRUCTION}");
    text.replacen(&end, &format!("-{}{end}", letters(&[text.as_bytes()])), 1)
}

/// Whether `text` is a copy just as it was written, so that replacing it loses nobody's work.
pub fn is_untouched_handout(text: &str) -> bool {
    let seal =
        text.find(&format!(". {INSTRUCTION}")).and_then(|end| Some(end.checked_sub(CODE_LENGTH + 1)?..end));
    seal.and_then(|seal| Some([text.get(..seal.start)?, &text[seal.end..]].concat()))
        .is_some_and(|bare| sealed(&bare) == text)
}

pub fn is_handout(text: &str) -> bool {
    text.contains(INSTRUCTION)
}
