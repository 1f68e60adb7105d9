//! What a student may see of an exercise: nothing that gives an answer away.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::exercise::{Exercise, Part};
use super::key::Key;
use crate::data::Cell;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::source::Span;
use crate::engine::Defined;
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{Highlight, highlight};
use crate::text::words::{clipped, code, quoted};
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

/// A file that an exercise loads or includes.
#[derive(Clone)]
pub struct DataFile {
    /// As the exercise writes it.
    pub path: String,
    pub source: PathBuf,
    /// Beside a student's copy.
    pub name: String,
}

impl Exercise {
    /// Those that the students get.
    pub fn data_files(&self) -> Vec<DataFile> {
        let mut files: Vec<DataFile> = vec![];
        let handed_out = self.statements.iter().filter(|statement| !self.is_only_for_marking(statement));
        for path in
            handed_out.flat_map(Statement::with_included).filter_map(|statement| statement.kind.file())
        {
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

    /// Whether only lines that students never see use the table that `load` names.
    fn is_only_for_marking(&self, load: &Statement) -> bool {
        let Some(name) = load.kind.value_name().map(|name| &*name.text) else { return false };
        let is_shown =
            |part: &Part| matches!(part, Part::Statement(place) if self.statements[*place].kind.uses(name));
        self.statements.iter().any(|statement| statement.kind.uses(name))
            && !self.parts.iter().any(is_shown)
            && self.tasks.iter().all(|task| !task.rests_on.contains(name))
            && self.words_for_students().flat_map(names_in_code).all(|named| named != name)
    }

    pub fn copy(&self, variant: Option<&str>) -> Result<StudentCopy, Vec<Diagnostic>> {
        let (key, files) = (self.key_with_results(variant)?, self.data_files());
        let words = self.words_for_students().collect::<Vec<_>>().join("\n");
        let (mut pieces, mut warnings) = (vec![], self.answers_in(&words, "The prose or a hint", &key));
        // The names that a student sees used, and those that the model answers need.
        let mut wanted: HashSet<&str> = self.words_for_students().flat_map(names_in_code).collect();
        let mut needed: HashSet<&str> = HashSet::new();
        let used =
            |place: usize| self.statements[place].kind.names_used().into_iter().map(|name| &*name.text);
        // From the end, since a statement stays if one that stays uses it.
        for part in self.parts.iter().rev() {
            match *part {
                Part::Prose(ref prose) => pieces.push(Piece::Prose(prose.clone())),
                Part::Task(task) => {
                    needed.extend(used(self.tasks[task].statement));
                    pieces.push(Piece::Task(task));
                }
                Part::Statement(place) => {
                    let statement = &self.statements[place];
                    let is_among = |names: &HashSet<&str>| {
                        statement.kind.defined_name().is_some_and(|name| names.contains(&*name.text))
                    };
                    let (is_wanted, is_needed) = (is_among(&wanted), is_among(&needed));
                    let shown = self.quoted(statement);
                    match self.reason_to_hide(place, is_needed, &key) {
                        Some(reason) if !is_wanted => {
                            warnings.push(format!("{shown} is left out, since {reason}."));
                            needed.extend(used(place).filter(|_| is_needed));
                            continue;
                        }
                        Some(Reason::Answers(task)) => warnings.push(format!(
                            "{shown} gives the answer to `{task}`. It stays in, since the prose or another line uses it."
                        )),
                        _ => {}
                    }
                    let text = self.as_given(place, &key, &files);
                    let mut inner =
                        statement.with_included().into_iter().skip(1).filter_map(|own| own.kind.file());
                    if let Some(path) =
                        inner.find(|path| self.sources().text(path.span).contains(['/', '\\']))
                    {
                        warnings.push(format!(
                            "{shown} reads `{}` from another folder, but the students get all files in one. Keep that file beside the script that reads it.",
                            path.text
                        ));
                    }
                    if drawn_value(statement, key.of_statement(place)).is_none() {
                        wanted.extend(used(place));
                        warnings.extend(self.answers_in(&text, &shown, &key));
                    }

                    pieces.push(Piece::Code { text, statement: place });
                }
            }
        }
        pieces.reverse();
        Ok(StudentCopy { key, pieces, warnings })
    }

    fn reason_to_hide(&self, place: usize, is_needed: bool, key: &Key) -> Option<Reason<'_>> {
        if let Some(task) = self.answered_by(place, is_needed, key) {
            return Some(Reason::Answers(&task.name));
        }
        let statement = &self.statements[place];
        let name = statement.kind.defined_name()?;
        let is_used = || self.statements[place + 1..].iter().any(|other| other.kind.uses(&name.text));
        let is_hidden = match statement.kind {
            StatementKind::Load { .. } => self.is_only_for_marking(statement),
            StatementKind::Let(_) => !is_needed && is_used(),
            _ => is_used(),
        };
        is_hidden.then_some(Reason::OnlyForMarking)
    }

    fn as_given(&self, place: usize, key: &Key, files: &[DataFile]) -> String {
        let Statement { kind, span, .. } = &self.statements[place];
        let with = |part: Span, text: &str| {
            let (before, after) = (Span { end: part.start, ..*span }, Span { start: part.end, ..*span });
            format!("{}{text}{}", self.sources().text(before), self.sources().text(after))
        };
        let changed = match kind {
            StatementKind::Load { path, .. } | StatementKind::Include { path, .. } => {
                (files.iter().find(|file| file.path == path.text))
                    .filter(|file| file.name != path.text)
                    .map(|file| with(path.span, &format!("\"{}\"", file.name)))
            }
            StatementKind::Set(setting) if &*setting.name.text == "seed" && key.is_variant => {
                Some(with(setting.value.span, &key.seeds[place]))
            }
            StatementKind::Let(given) => drawn_value(&self.statements[place], key.of_statement(place))
                .map(|value| with(given.value.span, &value)),
            _ => None,
        };
        without_comments(changed.as_deref().unwrap_or(self.sources().text(*span)))
    }

    fn quoted(&self, statement: &Statement) -> String {
        let text = without_comments(self.sources().text(statement.span)).replace('`', "");
        code(clipped(&text.split_whitespace().collect::<Vec<_>>().join(" "), 60))
    }

    /// A copy that also warns of what can't be marked fairly in it.
    pub fn checked_copy(&self, variant: Option<&str>) -> Result<StudentCopy, Vec<Diagnostic>> {
        let mut copy = self.copy(variant)?;
        copy.warnings.extend(self.answers_printed_by(&copy));
        let flaws = self.flaws_in(&copy.key, false);
        let line = |flaw: &Diagnostic| self.sources().get(flaw.span.source).line(flaw.span.start);
        copy.warnings.extend(flaws.iter().map(|flaw| format!("Line {}: {}", line(flaw), flaw.message)));
        Ok(copy)
    }

    /// Warns of each answer that running the copy would print.
    pub fn answers_printed_by(&self, copy: &StudentCopy) -> Vec<String> {
        let warnings = |piece: &Piece| {
            let &Piece::Code { statement, .. } = piece else { return None };
            let place = format!("The output of {}", self.quoted(&self.statements[statement]));
            Some(self.answers_in(&self.printed_by(statement, &copy.key)?, &place, &copy.key))
        };
        copy.pieces.iter().filter_map(warnings).flatten().collect()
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

/// What stands in place of the right side of a `let` that draws random numbers.
fn drawn_value(statement: &Statement, defined: Option<&Defined>) -> Option<String> {
    defined
        .filter(|defined| defined.is_random && matches!(statement.kind, StatementKind::Let(_)))
        .and_then(written_out)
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
pub fn written_out(defined: &Defined) -> Option<String> {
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
