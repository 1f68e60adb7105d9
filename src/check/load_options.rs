//! The options of `load`. They are literals, since the file is read before anything runs.

use super::mismatch::given_twice;
use crate::data::Cell;
use crate::data::read::{Options, Problem, Sheet};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::source::Span;
use crate::syntax::tree::{Binding, Expr, ExprKind, Words};
use crate::words::{code, listed};

pub const OPTIONS: [&str; 8] =
    ["missing", "separator", "decimal", "encoding", "skip", "header", "numbers", "sheet"];

/// The problem, with the `load` line that settles it.
pub(super) fn with_option(
    problem: Problem,
    path: &Words,
    options: &[Binding],
    statement: Span,
) -> Diagnostic {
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

pub(super) fn settings(given: &[Binding]) -> Result<Options, Diagnostic> {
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
