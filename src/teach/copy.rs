//! What a student may see of an exercise: nothing that gives an answer away.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::compare::{Target, number_in, plain, tolerance};
use super::exercise::{Exercise, Part, Task};
use super::key::Key;
use crate::data::Cell;
use crate::diagnostic::Diagnostic;
use crate::engine::Defined;
use crate::present::words::{clipped, quoted};
use crate::rounding::round;
use crate::source::Span;
use crate::syntax::tree::{ExprKind, Statement, StatementKind};
use crate::syntax::{Highlight, highlight};
use crate::value::{Type, Value};

/// A column of random numbers up to this long is written out, so that it can be worked on paper.
const VALUES_WRITTEN_OUT: usize = 60;

/// One student's copy.
pub struct StudentCopy {
    pub key: Key,
    pub pieces: Vec<Piece>,
    /// For the teacher: what was left out, and what may still give an answer away.
    pub warnings: Vec<String>,
}

pub enum Piece {
    /// Markdown.
    Prose(String),
    /// A statement as the student gets it, with its place among the exercise's.
    Code { text: String, statement: usize },
    /// A place in the exercise's tasks.
    Task(usize),
}

/// A file that an exercise loads.
#[derive(Clone)]
pub struct DataFile {
    /// As the exercise writes it.
    pub path: String,
    pub source: PathBuf,
    /// Beside a student's copy.
    pub name: String,
}

impl Exercise {
    pub fn data_files(&self) -> Vec<DataFile> {
        let mut files: Vec<DataFile> = vec![];
        for statement in &self.statements {
            let StatementKind::Load { path, .. } = &statement.kind else { continue };
            let source = self.engine.host().locate(&path.text);
            let own = Path::new(&path.text).file_name().unwrap_or_default().to_string_lossy();
            let is_free = |name: &String| {
                files.iter().all(|file| file.source == source || !file.name.eq_ignore_ascii_case(name))
            };
            let name =
                std::iter::once(own.to_string()).chain((2..).map(|n| format!("{n}-{own}"))).find(is_free);
            files.extend(name.map(|name| DataFile { path: path.text.clone(), source, name }));
        }
        files
    }

    pub fn copy(&self, variant: Option<&str>) -> Result<StudentCopy, Vec<Diagnostic>> {
        let key = self.key_with_results(variant)?;
        let (mut pieces, mut warnings) = (vec![], self.stated_answers(&key));
        let mut wanted: HashSet<&str> = self.words_for_students().flat_map(names_in_code).collect();
        let files = self.data_files();
        // From the end, since a statement stays if one that stays uses it.
        for part in self.parts.iter().rev() {
            pieces.push(match *part {
                Part::Prose(ref prose) => Piece::Prose(prose.clone()),
                Part::Task(task) => Piece::Task(task),
                Part::Statement(place) => {
                    let statement = &self.statements[place];
                    let is_wanted = defined_name(statement).is_some_and(|name| wanted.contains(name));
                    let shown = clipped(&self.code(statement.span), 60).replace('`', "");
                    match self.reason_to_hide(place, &key) {
                        Some(reason) if !is_wanted => {
                            warnings.push(format!("`{shown}` is left out, since {reason}."));
                            continue;
                        }
                        Some(Reason::Answers(task)) => warnings.push(format!(
                            "`{shown}` is the answer to `{task}`. It stays in, since the prose or another line uses it."
                        )),
                        _ => {}
                    }
                    wanted.extend(statement.kind.names_used().iter().map(|name| &*name.text));
                    Piece::Code { text: self.as_given(place, &key, &files), statement: place }
                }
            });
        }
        pieces.reverse();
        Ok(StudentCopy { key, pieces, warnings })
    }

    fn words_for_students(&self) -> impl Iterator<Item = &str> {
        let prose = self
            .parts
            .iter()
            .filter_map(|part| if let Part::Prose(prose) = part { Some(prose) } else { None });
        prose.chain(self.tasks.iter().flat_map(|task| &task.hints)).map(String::as_str)
    }

    /// Warns of prose or a hint that holds the very number that a task asks for.
    fn stated_answers(&self, key: &Key) -> Vec<String> {
        let figures =
            self.words_for_students().flat_map(|text| text.split(|c: char| !c.is_ascii_digit() && c != '.'));
        let figures: Vec<(&str, f64)> = figures
            .map(|figure| figure.trim_end_matches('.'))
            .filter(|figure| figure.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 1))
            .filter_map(|figure| Some((figure, figure.parse().ok()?)))
            .collect();
        let warning = |task: &Task| {
            let answer =
                number_in(&key.answer(task).outcome.value).filter(|_| key.answer(task).options.is_empty())?;
            let (figure, _) =
                figures.iter().find(|(_, number)| (number - answer).abs() <= tolerance(answer, None))?;
            Some(format!(
                "The prose or a hint holds {figure}, which would be marked right for `{}`.",
                task.name
            ))
        };
        self.tasks.iter().filter_map(warning).collect()
    }

    fn reason_to_hide(&self, place: usize, key: &Key) -> Option<Reason<'_>> {
        let statement = &self.statements[place];
        let answered = key.of_statement(place).and_then(|defined| {
            self.tasks.iter().find(|task| self.gives_away(statement, defined, task, key.answer(task)))
        });
        if let Some(task) = answered {
            return Some(Reason::Answers(&task.name));
        }
        let name = defined_name(statement)?;
        let is_given = matches!(statement.kind, StatementKind::Let(_))
            && self.tasks.iter().any(|task| task.rests_on.contains(name));
        let is_used = |other: &Statement| other.kind.uses(name);
        (!is_given && self.statements[place + 1..].iter().any(is_used)).then_some(Reason::OnlyForMarking)
    }

    fn gives_away(&self, statement: &Statement, defined: &Defined, task: &Task, answer: &Defined) -> bool {
        let name = defined_name(statement);
        let model = self.statements[task.statement].kind.expressions()[0].bare();
        if matches!(&model.kind, ExprKind::Name(model) if Some(&*model.text) == name) {
            return true;
        }
        let exact = Target { defined: answer, within: Some(0.0) };
        let value = &defined.outcome.value;
        let is_telling =
            !matches!(plain(value), Value::Single(Cell::Bool(_))) && !statement.kind.uses(&task.name);
        match name.filter(|name| task.rests_on.contains(*name)) {
            // A given such as 2 or 0.75 may equal the answer by chance, and the task can't be done without it.
            Some(_) => {
                exact.matches(value) && number_in(value).is_some_and(|number| round(number, 4) != number)
            }
            None => {
                is_telling && Target { within: None, ..exact }.matches(value) && answer.options.is_empty()
            }
        }
    }

    fn as_given(&self, place: usize, key: &Key, files: &[DataFile]) -> String {
        let Statement { kind, span, .. } = &self.statements[place];
        let with = |part: Span, text: &str| {
            let (before, after) = (Span { end: part.start, ..*span }, Span { start: part.end, ..*span });
            format!("{}{text}{}", self.sources().text(before), self.sources().text(after))
        };
        let changed = match kind {
            StatementKind::Load { path, .. } => (files.iter().find(|file| file.path == path.text))
                .filter(|file| file.name != path.text)
                .map(|file| with(path.span, &format!("\"{}\"", file.name))),
            StatementKind::Set(setting) if &*setting.name.text == "seed" && key.is_variant => {
                Some(with(setting.value.span, &key.seeds[place]))
            }
            StatementKind::Let(given) => (key.of_statement(place).filter(|defined| defined.is_random))
                .and_then(written_out)
                .map(|value| with(given.value.span, &value)),
            _ => None,
        };
        without_comments(changed.as_deref().unwrap_or(self.sources().text(*span)))
    }

    fn code(&self, span: Span) -> String {
        without_comments(self.sources().text(span)).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

enum Reason<'a> {
    /// With the task's name.
    Answers(&'a str),
    OnlyForMarking,
}

impl std::fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Answers(task) => write!(f, "it gives the answer to `{task}`"),
            Self::OnlyForMarking => {
                f.write_str("only your own lines use it. To hand it out, name it in backticks in the prose")
            }
        }
    }
}

/// Of a `let` or a `fn`. Data are always handed out.
fn defined_name(statement: &Statement) -> Option<&str> {
    let name =
        statement.kind.defined_name().filter(|_| !matches!(statement.kind, StatementKind::Load { .. }))?;
    Some(&name.text)
}

/// The words between backticks.
pub(super) fn names_in_code(prose: &str) -> impl Iterator<Item = &str> {
    prose
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

/// A drawn value as it would be typed, which also hides what it was drawn from.
pub(super) fn written_out(defined: &Defined) -> Option<String> {
    let typed = |cell: &Cell| match cell {
        Cell::Number(number) => Some(number.to_string()),
        Cell::Bool(truth) => Some(truth.to_string()),
        Cell::Text(text) => Some(quoted(text))
            .filter(|typed| typed.contains(&**text) && !text.contains(['\'', '“', '”', '\n'])),
        Cell::Missing => None,
    };
    match (&defined.outcome.value, &defined.ty) {
        (Value::Single(cell), _) => typed(cell),
        (Value::Column(column), Type::Column(_, rows))
            if rows.owner.is_none() && !rows.filtered && (1..=VALUES_WRITTEN_OUT).contains(&column.len()) =>
        {
            let short = |cell: Cell| typed(&cell).filter(|typed| cell.text().is_some() || typed.len() <= 8);
            let values: Vec<String> = column.cells().iter().map(short).collect::<Option<_>>()?;
            let lines: Vec<String> = values.chunks(15).map(|line| line.join(", ")).collect();
            Some(format!("[{}]", lines.join(",\n  ")))
        }
        _ => None,
    }
}

fn without_comments(code: &str) -> String {
    let mut kept = code.to_string();
    for (piece, _) in highlight(code)
        .into_iter()
        .rev()
        .filter(|(_, kind)| matches!(kind, Highlight::Comment | Highlight::Prose))
    {
        kept.replace_range(piece, "");
    }
    kept.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
