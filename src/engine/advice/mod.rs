//! What to type in place of a statement that has failed.
//!
//! The parser, the checker and the built-ins each propose fixes, and `request` builds lines from the statement's
//! words. Every such line is checked here, in the scope of the statement, and only one that passes is shown.

mod request;
mod respelling;
mod trial;
mod wording;

use super::Engine;
use crate::check::Scope;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, Fix, corrections};
use crate::syntax::tree::{Statement, StatementKind};
use request::{Line, Request};
use respelling::Respelling;
use trial::{Trial, Verdict};

/// A longer statement is left as it is, since its corrected form would be too long to show.
const LONGEST_STATEMENT: usize = 600;
/// A corrected line may have errors with fixes of their own, which are followed this many times.
const MOST_REPAIRS: usize = 4;
/// The lines that are checked for one statement.
const MOST_LINES: usize = 60;

/// Gives advice on the statements of one script, which must be asked about in their order.
pub(super) struct Adviser<'a> {
    statements: Vec<&'a Statement>,
    trial: Trial,
}

impl<'a> Adviser<'a> {
    /// `scope` is the one in which the script starts.
    pub fn new(statements: impl IntoIterator<Item = &'a Statement>, scope: Scope) -> Self {
        Self { statements: statements.into_iter().collect(), trial: Trial::new(scope) }
    }

    /// The errors of the statement at `place` as they are shown. Any fix that they still have passes the checker.
    pub fn advise(&mut self, engine: &Engine, place: usize, errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let is_misworded = errors.iter().any(|error| is_about_wording(error.code));
        self.with_checked_fixes(engine, place, errors, is_misworded)
    }

    /// As [`Adviser::advise`], for a statement that passed the checker and failed when it ran.
    pub fn advise_on_run(&mut self, engine: &Engine, place: usize, error: Diagnostic) -> Vec<Diagnostic> {
        self.with_checked_fixes(engine, place, vec![error], false)
    }

    fn with_checked_fixes(
        &mut self,
        engine: &Engine,
        place: usize,
        mut errors: Vec<Diagnostic>,
        is_misworded: bool,
    ) -> Vec<Diagnostic> {
        let statement = self.statements[place];
        let text = engine.sources.text(statement.span);
        let respelling = (text.len() <= LONGEST_STATEMENT).then(|| Respelling::of(text)).flatten();
        if !is_misworded && respelling.is_none() && errors.iter().all(|error| error.fix.is_none()) {
            return errors;
        }
        if !self.trial.go_to(engine, &self.statements, place) {
            errors.iter_mut().for_each(Diagnostic::drop_fix);
            return errors;
        }
        if let Some(error) = respelling.and_then(|respelling| {
            let passes = matches!(self.trial.check(engine, &respelling.line), Verdict::Passes);
            respelling.error(statement.span, passes)
        }) {
            return vec![error];
        }
        let (mut own, mut others): (Vec<_>, Vec<_>) = errors
            .into_iter()
            .partition(|error| error.fix.as_ref().is_none_or(|fix| touches(statement.span, fix.span)));
        // A fix may belong to an earlier statement, such as an option for its `load`.
        for error in &mut others {
            let fixed = error.fix.as_ref().map_or(error.span, |fix| fix.span);
            let holder = self.statements[..place].iter().rfind(|earlier| touches(earlier.span, fixed));
            let lines = engine.sources.get(fixed.source).whole_lines(fixed.range());
            let span = holder.map_or(Span::new(fixed.source, lines), |holder| holder.span);
            let errors = std::slice::from_mut(error);
            if !self.accept_fixes(engine, span, errors) && !self.repair(engine, span, errors) {
                error.drop_fix();
            }
        }
        own = self.mend(engine, statement, own, is_misworded);
        own.append(&mut others);
        own
    }

    fn mend(
        &mut self,
        engine: &Engine,
        statement: &Statement,
        mut errors: Vec<Diagnostic>,
        is_misworded: bool,
    ) -> Vec<Diagnostic> {
        let (span, text) = (statement.span, engine.sources.text(statement.span));
        let is_read = is_misworded && text.len() <= LONGEST_STATEMENT && may_be_a_request(&statement.kind);
        let request = is_read.then(|| Request::read(text, &mut self.trial.asking(engine))).flatten();
        if let Some(error) = request.as_ref().and_then(|request| wording::lacking(request, span, &errors)) {
            return vec![error];
        }
        let is_unknown_call = |error: &Diagnostic| error.code == Code::UnknownFunction;
        // Another program's function may differ from ours in more than its name, as `log10` and `count` do.
        let prefers_words = errors.iter().any(is_unknown_call) && text.matches('(').count() == 1;
        let mut line = None;
        if let Some(request) = &request {
            if request.implies_options() {
                errors.iter_mut().filter(|error| is_unknown_call(error)).for_each(Diagnostic::drop_fix);
            }
            line = prefers_words.then(|| self.first_that_passes(engine, request, &errors));
        }
        let squeezed = |text: &str| text.replace(' ', "");
        let agrees = |line: &Line| {
            corrections(&errors, span, text).any(|fixed| squeezed(&fixed.line) == squeezed(&line.text))
        };
        if line.iter().flatten().all(agrees) && self.accept_fixes(engine, span, &mut errors) {
            return errors;
        }
        let line = line.unwrap_or_else(|| self.first_that_passes(engine, request.as_ref()?, &errors));
        if let Some((line, request)) = line.zip(request.as_ref()) {
            return wording::rewritten(request, statement, errors, line);
        }
        if !request.as_ref().is_some_and(Request::implies_options) && self.repair(engine, span, &mut errors) {
            return errors;
        }
        errors.iter_mut().for_each(Diagnostic::drop_fix);
        match request {
            Some(request) => wording::without_a_line(&request, statement, errors),
            None => errors,
        }
    }

    fn first_that_passes(
        &mut self,
        engine: &Engine,
        request: &Request,
        errors: &[Diagnostic],
    ) -> Option<Line> {
        // If the checker understood every word, its message says best what is wrong, and any guess must be a safe one.
        let is_understood = errors.iter().all(|error| is_about_arguments(error.code));
        let keeps_meaning = |line: &Line| {
            let has_groups = line.text.contains(" by ");
            errors.iter().all(|error| match error.code {
                // What was given as groups must not become scores.
                Code::UnknownArgument if engine.sources.text(error.span) == "group" => has_groups,
                // Groups don't make a column two-valued, though they keep the checker from seeing its values.
                Code::NotTwoValued => !has_groups || request.text().contains(" by "),
                _ => true,
            })
        };
        let is_meant = |line: &Line| line.function.is_some_and(|it| request.is_everyday_name_of(it));
        let is_safe =
            |line: &Line| !is_understood || is_meant(line) || line.only_moves_columns && keeps_meaning(line);
        let mut lines = request.lines().take(MOST_LINES).filter(is_safe);
        lines.find(|line| matches!(self.trial.check(engine, &line.text), Verdict::Passes))
    }

    /// Whether the errors' own fixes mend the statement at `span`. If so, they now show the corrected line.
    fn accept_fixes(&mut self, engine: &Engine, span: Span, errors: &mut [Diagnostic]) -> bool {
        let span = with_fixes(span, errors);
        let text = engine.sources.text(span);
        let is_mended = |verdict| matches!(verdict, Verdict::Passes | Verdict::Waits);
        let found = corrections(errors, span, text)
            .take(MOST_REPAIRS)
            .find(|correction| is_mended(self.trial.check(engine, &correction.line)));
        let Some(correction) = found else { return false };
        let is_shown = correction.line.len() <= LONGEST_STATEMENT;
        for (error, is_included) in errors.iter_mut().zip(correction.included) {
            match is_included {
                true => error.corrected = is_shown.then(|| correction.line.trim().into()),
                false => error.drop_fix(),
            }
        }
        true
    }

    /// Whether fixing the corrected line in its turn ends in one that passes. If so, the first fix now leads there.
    fn repair(&mut self, engine: &Engine, span: Span, errors: &mut [Diagnostic]) -> bool {
        let span = with_fixes(span, errors);
        let typed = engine.sources.text(span);
        let Some(mut line) = corrections(errors, span, typed).next().map(|correction| correction.line) else {
            return false;
        };
        for _ in 0..MOST_REPAIRS {
            if line.len() > LONGEST_STATEMENT {
                break;
            }
            let (whole, found) = match self.trial.check(engine, &line) {
                Verdict::Fails { whole, errors } => (whole, errors),
                Verdict::Passes | Verdict::Waits => {
                    let first = errors.iter().position(|error| error.fix.is_some()).unwrap_or(0);
                    errors.iter_mut().for_each(Diagnostic::drop_fix);
                    errors[first].replace_with(span, line.trim());
                    return true;
                }
            };
            // A name that an earlier fix made up is no evidence of what the user meant.
            let is_made_up = |error: &Diagnostic| {
                error.code == Code::UnknownName
                    && whole.contains(error.span)
                    && !typed.contains(&line[error.span.range()])
            };
            // Nor may a number change without the message that says why.
            let changes_a_number =
                |error: &Diagnostic| matches!(error.code, Code::OutOfRange | Code::SwappedArguments);
            let next = corrections(&found, whole, &line).next();
            match next {
                Some(next) if !found.iter().any(|error| is_made_up(error) || changes_a_number(error)) => {
                    line = next.line
                }
                _ => break,
            }
        }
        false
    }
}

/// Whether such an error can come from asking for something sound in the wrong words.
fn is_about_wording(code: Code) -> bool {
    use Code::*;
    is_about_arguments(code)
        || matches!(code, Syntax | Unclosed | ForeignSyntax | UnknownName | UnknownFunction | NoTable)
}

fn is_about_arguments(code: Code) -> bool {
    matches!(code, Code::UnknownArgument | Code::WrongArguments | Code::WrongType | Code::NotTwoValued)
}

/// The other statements are written by people who know the language, or have messages of their own.
fn may_be_a_request(kind: &StatementKind) -> bool {
    use StatementKind::*;
    matches!(kind, Print(_) | Let(_) | Explain(_) | Exclude { .. } | Use(_) | Unreadable(_))
        && !matches!(kind, Unreadable(crate::syntax::tree::Meant::Quote))
}

/// A fix may add something at the very end of its statement, after a space.
fn touches(statement: Span, fix: Span) -> bool {
    statement.source == fix.source && statement.start <= fix.end && fix.start <= statement.end + 1
}

fn with_fixes(statement: Span, errors: &[Diagnostic]) -> Span {
    let widened = |span: Span, fix: &Fix| Span {
        start: span.start.min(fix.span.start),
        end: span.end.max(fix.span.end),
        ..span
    };
    errors.iter().filter_map(|error| error.fix.as_ref()).fold(statement, widened)
}
