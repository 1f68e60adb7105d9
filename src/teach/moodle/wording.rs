//! What a student reads of a question, as HTML, and the files that go with it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::data::write::write_delimited;
use crate::data::{Cell, Cells};
use crate::engine::Defined;
use crate::present::digits::{exact, significant};
use crate::present::html;
use crate::syntax::tree::StatementKind;
use crate::teach::compare::{Target, number_in, plain};
use crate::teach::copy::{DataFile, Piece, written_out};
use crate::teach::{Exercise, Part, StudentCopy, Task, option_text};
use crate::value::Value;

/// Moodle's own page takes the first two levels of heading.
pub(super) const TOP_HEADING: usize = 3;

#[derive(Default, PartialEq)]
pub(super) struct Wording {
    pub html: String,
    pub files: Vec<Attachment>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Attachment {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    File(PathBuf),
    Simulated(Arc<[u8]>),
}

/// Words the questions of one copy.
pub(super) struct Writer<'a> {
    exercise: &'a Exercise,
    copy: &'a StudentCopy,
    data: Vec<DataFile>,
    /// By place among the statements: the code that a student may see.
    code: HashMap<usize, &'a str>,
    /// By place among the statements: the values that betray no answer.
    values: HashMap<usize, Defined>,
    /// The statements that draw numbers which their code doesn't spell out, with those numbers as a file.
    draws: HashMap<usize, Option<Attachment>>,
}

impl<'a> Writer<'a> {
    pub fn new(exercise: &'a Exercise, copy: &'a StudentCopy, variant: Option<&str>) -> Self {
        let code = copy.pieces.iter().filter_map(|piece| match piece {
            Piece::Code { text, statement } => Some((*statement, &**text)),
            _ => None,
        });
        let (data, values, draws) = (exercise.data_files(), HashMap::new(), HashMap::new());
        let mut writer = Self { exercise, copy, data, code: code.collect(), values, draws };
        let mut from_answers: HashSet<&str> = exercise.tasks.iter().map(|task| &*task.name).collect();
        for (place, statement) in exercise.statements.iter().enumerate() {
            let kind = &statement.kind;
            let name = kind.defined_name().map(|name| &*name.text).or(kind.changes_table().then_some("data"));
            let is_from_answers = kind.names_used().iter().any(|used| from_answers.contains(&*used.text))
                || kind.uses("ans")
                || (from_answers.contains("data") && exercise.reads_table(statement));
            from_answers.extend(name.filter(|_| is_from_answers));
            let defined = match kind {
                _ if !writer.code.contains_key(&place) => None,
                StatementKind::Use(_) => exercise.table_used(variant, place),
                _ => copy.key.of_statement(place).cloned(),
            };
            let Some(defined) = defined else { continue };
            let is_answer = |task: &Task| {
                let answer = copy.key.answer(task);
                answer.options.is_empty() && Target::answer(answer).matches(&defined.outcome.value)
            };
            let is_spelled_out = writer.is_spelled_out(place, &defined);
            // A draw is data, even if it comes near an answer.
            let is_data = name.is_some() && (is_spelled_out || defined.is_random);
            let is_shown = !is_from_answers && (is_data || !exercise.tasks.iter().any(is_answer));
            if defined.is_random && !is_spelled_out {
                let file = name.filter(|_| is_shown).and_then(|name| simulated(name, place, &defined));
                writer.draws.insert(place, file);
            }
            writer.values.extend(is_shown.then_some((place, defined)));
        }
        writer
    }

    fn is_spelled_out(&self, place: usize, defined: &Defined) -> bool {
        let kind = &self.exercise.statements[place].kind;
        let is_written_out = matches!(kind, StatementKind::Let(_)) && defined.is_random;
        kind.names_used().is_empty() || (is_written_out && written_out(defined).is_some())
    }

    pub fn wording(&self, task: usize, warnings: &mut Vec<String>) -> Wording {
        let parts = &self.exercise.parts;
        let asked = self.exercise.part_of(task);
        let needed = self.exercise.needed_for(asked);
        let is_drawn =
            |&place: &usize| matches!(parts[place], Part::Statement(at) if self.draws.contains_key(&at));
        let needs_seed = needed.iter().any(is_drawn);
        let mut wording = Wording { html: self.earlier_prose(&needed, asked), files: vec![] };
        // Lines of code gather here, to stand in one block.
        let mut code = match needs_seed && self.copy.key.is_variant {
            true => format!("set seed = {}\n", self.copy.key.first_seed),
            false => String::new(),
        };
        let mut has_code = false;
        for (place, part) in parts[..=asked].iter().enumerate() {
            let html = match *part {
                Part::Statement(at) => {
                    let is_kept = match &self.exercise.statements[at].kind {
                        StatementKind::Set(setting) => needs_seed || &*setting.name.text != "seed",
                        _ => needed.contains(&place),
                    };
                    if is_kept && self.code.contains_key(&at) {
                        code += &self.statement(at, &mut wording.files, warnings);
                        has_code = true;
                    }
                    continue;
                }
                _ if !needed.contains(&place) => continue,
                Part::Prose(ref prose) => self.prose(prose, place),
                Part::Task(_) if place == asked => self.instruction(&self.exercise.tasks[task]),
                Part::Task(earlier) => self.restated(&self.exercise.tasks[earlier]),
            };
            if std::mem::take(&mut has_code) {
                wording.html += &html::preformatted(&std::mem::take(&mut code));
            }
            wording.html += &html;
        }
        wording
    }

    /// Words such as "the same quiz" may point back to any prose, so the rest of it is there, folded away.
    /// It shows no values, which would set versions apart that ask the same.
    fn earlier_prose(&self, needed: &BTreeSet<usize>, asked: usize) -> String {
        let shown = |(place, part): (usize, &Part)| match part {
            Part::Prose(prose) if !needed.contains(&place) => {
                Some(html::prose(prose, TOP_HEADING, &|_| None))
            }
            _ => None,
        };
        let earlier: String = self.exercise.parts[..asked].iter().enumerate().filter_map(shown).collect();
        match earlier.is_empty() {
            true => earlier,
            false => format!("<details><summary>Earlier in this exercise</summary>\n{earlier}</details>\n"),
        }
    }

    /// A name means the given directly under the prose, or else the last one above it.
    fn prose(&self, prose: &str, place: usize) -> String {
        let statement = |part: &Part| if let Part::Statement(at) = part { Some(*at) } else { None };
        let (above, below) = self.exercise.parts.split_at(place + 1);
        html::prose(prose, TOP_HEADING, &|name| {
            let mut near = below.iter().map_while(statement).chain(above.iter().rev().filter_map(statement));
            let is_named = |&at: &usize| {
                self.exercise.statements[at].kind.value_name().is_some_and(|own| *own.text == *name)
            };
            single_value(self.values.get(&near.find(is_named)?)?)
        })
    }

    /// Its code, with its value or its output.
    fn statement(&self, place: usize, files: &mut Vec<Attachment>, warnings: &mut Vec<String>) -> String {
        let (code, defined) = (self.code[&place], self.values.get(&place));
        let mut attach = |file: Attachment| files.extend((!files.contains(&file)).then_some(file));
        let drawn = self.draws.get(&place).cloned().flatten();
        let remark = drawn.as_ref().map(|file| format!("   # simulated: the values are in {}", file.name));
        drawn.into_iter().for_each(&mut attach);
        match (&self.exercise.statements[place].kind, defined) {
            (StatementKind::Load { path, .. }, _) => {
                let found = self.data.iter().find(|file| file.path == path.text);
                let Some(file) = found else { return format!("{code}\n") };
                let first = self.data.iter().position(|other| other.name == file.name).unwrap_or_default();
                let name = file_name(&file.name, first);
                attach(Attachment { name: name.clone(), content: Content::File(file.source.clone()) });
                code.replacen(&file.name, &name, 1) + "\n"
            }
            (StatementKind::Print(_), Some(defined)) => {
                let output = self.exercise.output(&self.copy.key, code, defined, warnings);
                output.lines().fold(format!("{code}\n"), |shown, line| format!("{shown}#> {line}\n"))
            }
            (StatementKind::Let(_), Some(defined)) if !self.is_spelled_out(place, defined) => {
                let value = single_value(defined).map(|value| format!("   # {value}"));
                format!("{code}{}\n", value.or(remark).unwrap_or_default())
            }
            _ => format!("{code}{}\n", remark.unwrap_or_default()),
        }
    }

    fn restated(&self, task: &Task) -> String {
        let item = |option| format!("<li>{}</li>", html::inline(&option_text(option)));
        let options: String = self.copy.key.answer(task).options.iter().map(item).collect();
        format!(
            "{}<p><em>Work this out first, but don't enter it. Its answer is called <code>{}</code>.</em></p>\n",
            if options.is_empty() { options } else { format!("<ul>{options}</ul>\n") },
            html::escaped(&task.name)
        )
    }

    fn instruction(&self, task: &Task) -> String {
        let answer = self.copy.key.answer(task);
        let is_unworded = self.exercise.parts.windows(2).any(|pair| {
            matches!(pair, [Part::Task(_), Part::Task(own)] if self.exercise.tasks[*own].name == task.name)
        });
        let lead =
            is_unworded.then(|| format!("<p>What is <code>{}</code>?</p>\n", html::escaped(&task.name)));
        let precision = match self.exercise.stated_tolerance(task, answer) {
            _ if !answer.options.is_empty() || number_in(&answer.outcome.value).is_none() => String::new(),
            Some(within) => format!("<p><em>Enter one number, to within {}.</em></p>\n", exact(within)),
            None => "<p><em>Enter one number. If you round it, keep at least two decimals and two significant digits.</em></p>\n".into(),
        };
        lead.unwrap_or_default() + &precision
    }
}

fn single_value(defined: &Defined) -> Option<String> {
    Some(match plain(&defined.outcome.value).as_cell()? {
        Cell::Number(number) => significant(*number, 7),
        other => option_text(other),
    })
}

/// Drawn data as a CSV file, for a student without Truescore.
fn simulated(name: &str, place: usize, defined: &Defined) -> Option<Attachment> {
    let named: Vec<(Arc<str>, Cells)> = match &defined.outcome.value {
        Value::Column(column) => vec![(name.into(), column.cells())],
        Value::Table(table) => table.columns().map(|named| (named.name, named.column.cells())).collect(),
        _ => return None,
    };
    let columns: Vec<(&str, Cells)> = named.iter().map(|(name, cells)| (&**name, cells.clone())).collect();
    let mut bytes = vec![];
    write_delimited(&mut bytes, b',', &columns).ok()?;
    let name = file_name(&format!("simulated-{name}-{}.csv", place + 1), place);
    Some(Attachment { name, content: Content::Simulated(bytes.into()) })
}

/// Moodle drops some characters from a file's name, which would break its link. `place` keeps names apart.
fn file_name(name: &str, place: usize) -> String {
    let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "-");
    if safe == name { safe } else { format!("data{}-{safe}", place + 1) }
}
