//! `load`: the file is read while the script is checked, and the run shares what was read.

use std::sync::Arc;

use super::statements::Session;
use crate::data::read::{Options, Problem, Sheet, read};
use crate::data::{Cell, Cells, NamedColumn, Rows, Table};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::present::words::{code, counted, listed};
use crate::source::Span;
use crate::syntax::tree::{Binding, Expr, ExprKind, Words};
use crate::value::{Content, Known, RowsType, TableType, Type};

pub const OPTIONS: [&str; 8] =
    ["missing", "separator", "decimal", "encoding", "skip", "header", "numbers", "sheet"];

pub(super) struct LoadedTable {
    pub table: Table,
    pub ty: Type,
    pub notes: Vec<String>,
    /// The one-row table of a scanner's key, and its name.
    pub key: Option<(&'static str, Table, Type)>,
}

impl Session<'_> {
    /// `name` is what the script calls the table.
    pub(super) fn load(
        &mut self,
        path: &Words,
        name: &str,
        options: &[Binding],
        span: Span,
    ) -> Result<LoadedTable, Diagnostic> {
        let file = self.host.locate(&path.text);
        if self.scope.unsaved.contains(&file) {
            let message = format!(
                "This script saves `{}` itself, but it reads all its files before it starts to run.",
                path.text
            );
            return Err(Diagnostic::new(Code::File, path.span, message)
                .help("Go on with the table that was saved: name it with `let`, then `use` it."));
        }
        let placed = |problem: Problem| with_option(problem, path, options, span);
        let wanted = |headers: &[String]| self.mentions.wanted(name, headers);
        let settings = settings(options)?;
        let loaded = match self.shelf {
            Some(shelf) => shelf.read(self.host, &path.text, &settings, self.progress),
            None => read(self.host, &path.text, &settings, &wanted, self.progress),
        };
        let loaded = loaded.map_err(placed)?;
        let headers = || loaded.columns.iter().map(|column| column.header.as_str());
        if let Some(unknown) = settings.numbers.iter().find(|name| headers().all(|header| header != *name)) {
            let given = options.iter().find(|given| &*given.name.text == "numbers");
            let message = format!("`{}` has no column with the header {}.", path.text, code(unknown));
            let help = nearest(unknown, headers())
                .map_or("Write the header as the file has it.".into(), |near| {
                    format!("Did you mean {}?", code(near))
                });
            return Err(Diagnostic::new(
                Code::UnknownName,
                given.map_or(span, |given| given.value.span),
                message,
            )
            .help(help));
        }
        let key_name = if headers().any(|header| header.eq_ignore_ascii_case("key")) || name == "key" {
            "answer_key"
        } else {
            "key"
        };
        let key = loaded.key.map(|answers| key_table(key_name, answers));
        self.scope.protected.push((file, "was loaded by this script"));
        let mut notes = vec![format!(
            "Loaded {}: {}, {}.",
            path.text,
            counted(loaded.rows, "row"),
            counted(loaded.columns.len(), "column")
        )];
        notes.extend(loaded.notes);
        notes.extend(key.is_some().then(|| {
            format!("The row of right answers is not a person, so it is the table `{key_name}`. Give it to `mark` as `key={key_name}`.")
        }));
        let (mut columns, mut contents, mut unread) = (vec![], vec![], vec![]);
        for column in loaded.columns {
            let Some(cells) = column.cells else {
                unread.push(column.header);
                continue;
            };
            let labels = column.labels.shared();
            let content = Content::from(Known {
                doubt: column.doubt.map(placed),
                memory: column.memory,
                ..Known::new(cells.clone(), true)
            });
            contents.push((column.header.clone(), Content { labels: labels.clone(), ..content }));
            columns.push(NamedColumn::new(column.header, cells).labelled(labels));
        }
        let rows = RowsType::own(if name == "data" { &path.text } else { name }, Some(loaded.rows));
        let ty = Type::Table(Arc::new(TableType::new(contents).with_unread(unread)), rows);
        Ok(LoadedTable { table: Table::loaded(loaded.rows, columns), ty, notes, key })
    }
}

fn key_table(name: &'static str, answers: Vec<(String, Cells)>) -> (&'static str, Table, Type) {
    let contents =
        answers.iter().map(|(header, cells)| (header.clone(), Content::known(cells.clone(), true)));
    let ty =
        Type::Table(Arc::new(TableType::new(contents.collect::<Vec<_>>())), RowsType::own(name, Some(1)));
    let columns: Vec<_> =
        answers.into_iter().map(|(header, cells)| NamedColumn::new(header, cells)).collect();
    (name, Table::on(Rows::all(1), columns), ty)
}

/// The problem, with the `load` line that settles it.
fn with_option(problem: Problem, path: &Words, options: &[Binding], statement: Span) -> Diagnostic {
    let error = problem.fault.at(path.span);
    let Some(option) = problem.option else { return error };
    match options
        .iter()
        .find(|given| option.strip_prefix(&*given.name.text).is_some_and(|rest| rest.starts_with('=')))
    {
        Some(given) => error.fix(given.name.span.to(given.value.span), option),
        None => error.fix(Span { start: statement.end, ..statement }, format!(", {option}")),
    }
}

fn settings(given: &[Binding]) -> Result<Options, Diagnostic> {
    let mut options = Options::default();
    for (at, Binding { name, value }) in given.iter().enumerate() {
        if given[..at].iter().any(|earlier| earlier.name.text == name.text) {
            return Err(given_twice(&name.text, name.span));
        }
        let wrong = |wanted: &str| {
            Diagnostic::new(Code::WrongType, value.span, format!("`{}` must be {wanted}.", name.text))
        };
        let cell = literal(value);
        let text = cell.as_ref().and_then(Cell::text);
        match &*name.text {
            "missing" => {
                options.missing = Some(literals(value).ok_or_else(|| {
                    wrong("a list of numbers and of texts in quotes, such as `[-99, \"absent\"]`")
                })?);
            }
            "numbers" => {
                let texts =
                    |cells: Vec<Cell>| cells.iter().map(|cell| cell.text().map(String::from)).collect();
                options.numbers = literals(value)
                    .and_then(texts)
                    .ok_or_else(|| wrong("a list of headers in quotes, such as `[\"mark\"]`"))?;
            }
            "separator" => {
                options.separator = Some(match text.map(str::as_bytes) {
                    Some(b"tab" | b"\\t") => b'\t',
                    Some(&[byte]) if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => byte,
                    _ => return Err(wrong("one character in quotes, such as `\";\"`, or `\"tab\"`")),
                });
            }
            "decimal" => {
                options.decimal = Some(
                    text.filter(|text| [".", ","].contains(text))
                        .ok_or_else(|| wrong("`\".\"` or `\",\"`"))?
                        .as_bytes()[0],
                )
            }
            "encoding" => {
                options.encoding =
                    Some(text.ok_or_else(|| wrong("a name in quotes, such as `\"windows-1252\"`"))?.into())
            }
            "skip" => match cell {
                Some(Cell::Number(lines)) if lines >= 0.0 && lines.fract() == 0.0 => {
                    options.skip = Some(lines as usize)
                }
                _ => return Err(wrong("a whole number of lines")),
            },
            "header" => match cell {
                Some(Cell::Bool(header)) => options.header = Some(header),
                _ => return Err(wrong("`true` or `false`")),
            },
            "sheet" => match cell {
                Some(Cell::Text(name)) => options.sheet = Some(Sheet::Named(name.to_string())),
                Some(Cell::Number(number)) if number >= 1.0 && number.fract() == 0.0 => {
                    options.sheet = Some(Sheet::Numbered(number as usize))
                }
                _ => return Err(wrong("a sheet's name in quotes, or its number counted from 1")),
            },
            other => {
                let error = Diagnostic::new(
                    Code::UnknownArgument,
                    name.span,
                    format!("`load` has no option called `{other}`."),
                );
                let error = error
                    .label("not known")
                    .help(format!("Its options are {}.", listed(OPTIONS.map(code), "and")));
                let elsewhere = match other {
                    "na" | "na_values" => Some("missing"),
                    "delimiter" | "delim" => Some("separator"),
                    _ => nearest(other, OPTIONS),
                };
                return Err(error.fix_if_any(name.span, elsewhere));
            }
        }
    }
    Ok(options)
}

fn literals(expr: &Expr) -> Option<Vec<Cell>> {
    match &expr.kind {
        ExprKind::List(entries) => entries.iter().map(|entry| literal(&entry.value)).collect(),
        _ => literal(expr).map(|cell| vec![cell]),
    }
}

fn literal(expr: &Expr) -> Option<Cell> {
    match &expr.kind {
        ExprKind::Number(number) => Some(Cell::Number(*number)),
        ExprKind::Text(text) => Some(Cell::Text(text.clone())),
        ExprKind::Bool(truth) => Some(Cell::Bool(*truth)),
        ExprKind::Negate(inner) => {
            if let ExprKind::Number(number) = inner.kind {
                Some(Cell::Number(-number))
            } else {
                None
            }
        }
        _ => None,
    }
}
