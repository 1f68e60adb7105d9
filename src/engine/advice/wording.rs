//! The errors for a statement whose words have been read as a request.

use super::request::{Line, Request};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::library::frame::Builtin;
use crate::library::help;
use crate::syntax::tree::Statement;
use crate::text::words::{clipped, code, listed};

const UNREADABLE: &str = "Truescore can't read this line as it is written.";

/// The error for a method that Truescore doesn't have.
pub(super) fn lacking(request: &Request, statement: Span, errors: &[Diagnostic]) -> Option<Diagnostic> {
    let (lacking, place) = request.lacking()?;
    let span = Span::new(statement.source, statement.start + place.start..statement.start + place.end);
    // Inside an expression, a word such as `power` is more likely meant as a column.
    let names_a_method = |error: &Diagnostic| match error.code {
        Code::UnknownName | Code::NoTable => span == statement,
        Code::UnknownFunction => span.contains(error.span),
        _ => is_syntax(error) && (request.is_in_words() || request.is_called(place.end)),
    };
    errors.iter().any(names_a_method).then(|| {
        let error =
            Diagnostic::new(Code::UnknownFunction, span, lacking.statement()).label("not in Truescore");
        error.help(lacking.instead.unwrap_or("`help` lists the functions that it has."))
    })
}

/// The errors with `line` to type in place of the statement.
pub(super) fn rewritten(
    request: &Request,
    statement: &Statement,
    mut errors: Vec<Diagnostic>,
    line: Line,
) -> Vec<Diagnostic> {
    // What the parser says of a sentence, or of another program's command, is seldom to the point.
    let is_apt = match errors[0].code {
        Code::Syntax | Code::Unclosed => false,
        Code::ForeignSyntax => {
            !request.is_in_words() && line.function.is_some() && request.text().contains('(')
        }
        _ => true,
    };
    let mut error = if is_apt { errors.remove(0) } else { unreadable(statement, &errors) };
    let is_unknown = matches!(error.code, Code::UnknownFunction | Code::UnknownName);
    match line.function {
        Some(function)
            if !request.spells(function)
                && (is_unknown || error.help.is_none() || misses(&error, request, &[function])) =>
        {
            error.help =
                Some(format!("The function for this is `{0}`, which `help {0}` explains.", function.name))
        }
        // The checker's guess at one name may differ from the line.
        _ if is_unknown => error.help = None,
        _ => {}
    }
    error.replace_with(statement.span, &line.text);
    vec![error]
}

/// Whether the parser's general help on a name with dots leaves out the `functions` that this name stands for.
fn misses(error: &Diagnostic, request: &Request, functions: &[&Builtin]) -> bool {
    let help = error.help.as_deref().unwrap_or_default();
    error.code == Code::ForeignSyntax
        && request.dotted_call().is_some()
        && help.contains("`t.test(")
        && functions.iter().all(|function| !help.contains(&format!("`{}(", function.name)))
}

/// The errors of a statement for which no line was found, with the pages of `help` that its words lead to.
pub(super) fn without_a_line(
    request: &Request,
    statement: &Statement,
    mut errors: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    if let Some(functions) = request.dotted_call() {
        let misleading = errors.iter_mut().filter(|error| misses(error, request, functions));
        misleading.for_each(|error| error.help = Some(usage(functions)));
    }
    let is_foreign_call =
        errors.iter().any(|error| error.code == Code::ForeignSyntax && error.help.is_none());
    if errors.iter().any(is_syntax) && (request.is_in_words() || is_foreign_call && request.is_one_call()) {
        return vec![unreadable(statement, &errors).help(next_step(request))];
    }
    errors
}

fn is_syntax(error: &Diagnostic) -> bool {
    matches!(error.code, Code::Syntax | Code::ForeignSyntax | Code::Unclosed)
}

fn unreadable(statement: &Statement, errors: &[Diagnostic]) -> Diagnostic {
    let is_foreign = errors.iter().any(|error| error.code == Code::ForeignSyntax);
    Diagnostic::new(if is_foreign { Code::ForeignSyntax } else { Code::Syntax }, statement.span, UNREADABLE)
}

fn next_step(request: &Request) -> String {
    let unknown = request.unknown_words();
    let words = || listed(unknown.iter().take(3).map(|word| code(clipped(word, 40))), "or");
    match request.functions() {
        Some(functions) if unknown.is_empty() => usage(functions),
        Some(functions) if request.has_table() => {
            format!("No column, value or function is called {}. {}", words(), usage(functions))
        }
        Some(functions) => format!("Load your data first, as in `load scores.csv`. {}", usage(functions)),
        None => help::pointer(request.text()),
    }
}

fn usage(functions: &[&Builtin]) -> String {
    let pages = functions.iter().take(3).map(|function| code(format!("help {}", function.name)));
    format!("To see how to write it, type {}.", listed(pages, "or"))
}
