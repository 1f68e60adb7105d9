//! `load`: the file is read while the script is checked, and the run shares what was read.

use std::sync::Arc;

use super::statements::Session;
use crate::data::read::{Options, Problem, read};
use crate::data::{Cell, NamedColumn, Table};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::present::words::{code, counted, listed};
use crate::source::Span;
use crate::syntax::tree::{Binding, Expr, ExprKind, Words};
use crate::value::{Content, RowsType, TableType, Type};

pub const OPTIONS: [&str; 6] = ["missing", "separator", "decimal", "encoding", "skip", "header"];

pub(super) struct LoadedTable {
    pub table: Table,
    pub ty: Type,
    pub notes: Vec<String>,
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
        let loaded =
            read(self.host, &path.text, &settings(options)?, &wanted, self.progress).map_err(placed)?;
        self.scope.protected.push((file, "was loaded by this script"));
        let mut notes = vec![format!(
            "Loaded {}: {}, {}.",
            path.text,
            counted(loaded.rows, "row"),
            counted(loaded.columns.len(), "column")
        )];
        notes.extend(loaded.notes);
        let (mut columns, mut contents, mut unread) = (vec![], vec![], vec![]);
        for column in loaded.columns {
            let Some(cells) = column.cells else {
                unread.push(column.header);
                continue;
            };
            let labels = column.labels.shared();
            let content = Content::known(cells.clone(), true, column.doubt.map(placed));
            contents.push((column.header.clone(), Content { labels: labels.clone(), ..content }));
            columns.push(NamedColumn::new(column.header, cells).labelled(labels));
        }
        let rows = RowsType::own(if name == "data" { &path.text } else { name }, Some(loaded.rows));
        let ty = Type::Table(Arc::new(TableType::new(contents).with_unread(unread)), rows);
        Ok(LoadedTable { table: Table::loaded(loaded.rows, columns), ty, notes })
    }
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
            return Err(Diagnostic::new(
                Code::WrongArguments,
                name.span,
                format!("`{}` is given twice.", name.text),
            ));
        }
        let wrong = |wanted: &str| {
            Diagnostic::new(Code::WrongType, value.span, format!("`{}` must be {wanted}.", name.text))
        };
        let cell = literal(value);
        let text = cell.as_ref().and_then(Cell::text);
        match &*name.text {
            "missing" => {
                let cells = match &value.kind {
                    ExprKind::List(entries) => entries.iter().map(|entry| literal(&entry.value)).collect(),
                    _ => cell.map(|cell| vec![cell]),
                };
                options.missing = Some(cells.ok_or_else(|| {
                    wrong("a list of numbers and of texts in quotes, such as `[-99, \"absent\"]`")
                })?);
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
                return Err(elsewhere.into_iter().fold(error, |error, ours| error.fix(name.span, ours)));
            }
        }
    }
    Ok(options)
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
