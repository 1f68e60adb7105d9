//! Puts the parser's slips into words, with the corrected text where there is one.

mod exclusions;
mod exercises;
mod foreign;
mod heads;
mod holes;
mod neighbours;
mod side_by_side;
mod structure;

pub use exclusions::COLUMNS_ARE_LISTED;

use super::parse_error::{ParseError, ParseErrorKind};
use super::token::{Kind, Script, Token, in_quotes};
use super::tree::StatementKind;
use crate::diagnostic::limits::ERRORS_SHOWN;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};

/// One statement's tokens, which end with [`Kind::End`]. Places are indexes into them.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub script: Script<'a>,
    pub tokens: &'a [Token],
}

impl<'a> Reader<'a> {
    /// The statement's errors, and as much of it as is still worth checking.
    pub fn explain(
        self,
        kind: Option<StatementKind>,
        mut parse_errors: Vec<ParseError>,
    ) -> (Option<StatementKind>, Vec<Diagnostic>) {
        let misspelled = (0..self.end()).filter(|&at| self.token(at).misspelled);
        parse_errors.splice(0..0, misspelled.map(|at| ParseErrorKind::Misspelled.at(at)));
        let first = parse_errors.iter().map(|parse_error| parse_error.at).min();
        let whole = first
            .filter(|&at| at > 0)
            .and_then(|at| self.exercise_slip(at).or_else(|| self.exclusion_slip(at)))
            .or_else(|| self.foreign_assignment())
            .or_else(|| parse_errors.first().and_then(|_| self.select_if()))
            .or_else(|| parse_errors.first().and_then(|_| self.foreign_statement()));
        if let Some(error) = whole {
            return (None, vec![error]);
        }
        // A second slip at one token follows from the first, and so does a chain that runs into a second clause.
        parse_errors.sort_by_key(|parse_error| parse_error.at);
        parse_errors.dedup_by_key(|parse_error| parse_error.at);
        parse_errors.truncate(ERRORS_SHOWN);
        let follows_from = |parse_error: &ParseError, cause: &ParseError| match (parse_error.kind, cause.kind)
        {
            (ParseErrorKind::Chained { .. }, ParseErrorKind::SecondClause { first, .. }) => {
                (first..cause.at).contains(&parse_error.at)
            }
            (
                ParseErrorKind::NoValue | ParseErrorKind::Unexpected,
                ParseErrorKind::Misspelled | ParseErrorKind::NoValue,
            ) => parse_error.at == cause.at + 1 && self.kind(cause.at) != Kind::Comma,
            // In `if a: b` and `a ? b : c`, the `:` isn't meant as a range.
            (ParseErrorKind::Misspelled, ParseErrorKind::NoThen) => self.text(parse_error.at) == ":",
            (ParseErrorKind::Misspelled, ParseErrorKind::Unexpected) => {
                self.text(parse_error.at) == ":" && self.text(cause.at) == "?"
            }
            (ParseErrorKind::NoThen, ParseErrorKind::Unexpected) => self.spreadsheet_if(cause.at).is_some(),
            _ => false,
        };
        let independent = parse_errors
            .iter()
            .filter(|parse_error| !parse_errors.iter().any(|cause| follows_from(parse_error, cause)));
        let errors: Vec<_> = independent.map(|&parse_error| self.word(parse_error)).collect();
        let changes_table =
            matches!(self.kind(0), Kind::Load | Kind::Use | Kind::Keep | Kind::Drop | Kind::Design);
        (kind.filter(|_| errors.is_empty() || !(changes_table || self.kind(0) == Kind::Include)), errors)
    }

    fn word(self, ParseError { at, kind }: ParseError) -> Diagnostic {
        match kind {
            ParseErrorKind::Unexpected => self.unexpected(at),
            ParseErrorKind::NoValue => self.no_value(at),
            ParseErrorKind::BadHead => self.bad_head(at),
            ParseErrorKind::Misspelled => self.misspelled(at),
            ParseErrorKind::HugeNumber => self
                .error(at, "This number is too large to calculate with.")
                .label("the largest number is about 1.8e308"),
            ParseErrorKind::SingleEquals => self.single_equals(at),
            ParseErrorKind::NotIn { left } => self.not_in(left, at),
            ParseErrorKind::Chained { middle } => self.chained(middle, at),
            ParseErrorKind::NoThen => self.unfinished_if(at, Kind::Then),
            ParseErrorKind::NoElse => self.unfinished_if(at, Kind::Else),
            ParseErrorKind::SecondClause { value, first, end } => self.second_clause(value, first, at, end),
            ParseErrorKind::ClauseAfterFor { first, end } => self.clause_after_for(first, at, end),
            ParseErrorKind::UnlabelledAfterLabelled => self.unlabelled(at),
            ParseErrorKind::EarlyResult => self.early_result(at),
            ParseErrorKind::NoResult => self.no_result(at),
        }
    }

    /// The place of [`Kind::End`].
    pub fn end(self) -> usize {
        self.tokens.len() - 1
    }

    /// From the token at `start` up to, but not including, the one at `end`.
    pub fn between(self, start: usize, end: usize) -> Span {
        self.span(start).to(self.span(end.saturating_sub(1).max(start)))
    }

    fn token(self, at: usize) -> Token {
        self.tokens[at.min(self.end())]
    }

    fn kind(self, at: usize) -> Kind {
        self.token(at).kind
    }

    /// The kind of the token `steps` before `at`, or [`Kind::End`] if there is none.
    fn kind_before(self, at: usize, steps: usize) -> Kind {
        at.checked_sub(steps).map_or(Kind::End, |at| self.kind(at))
    }

    fn span(self, at: usize) -> Span {
        self.script.span(self.token(at))
    }

    fn text(self, at: usize) -> &'a str {
        self.script.slice(self.token(at))
    }

    /// The token's text for a message, which brings its own backticks.
    fn quotable(self, at: usize) -> &'a str {
        self.text(at).trim_matches('`')
    }

    fn text_between(self, start: usize, end: usize) -> &'a str {
        &self.script.text[self.between(start, end).range()]
    }

    /// The empty span right after the token before `at`.
    fn gap_before(self, at: usize) -> Span {
        let end = self.token(at.saturating_sub(1)).end;
        Span::new(self.script.source, end..end)
    }

    fn touches_previous(self, at: usize) -> bool {
        at > 0 && self.token(at - 1).touches(self.token(at))
    }

    /// The place of the first token from `start` on that `stops` it, else of the end of the bracket or statement.
    fn reach(self, start: usize, stops: impl Fn(Kind) -> bool) -> usize {
        let mut depth = 0_usize;
        let is_stop = |&at: &usize| {
            let kind = self.kind(at);
            let is_stop = depth == 0 && (stops(kind) || kind.is_closer());
            depth = (depth + usize::from(kind.is_opener())).saturating_sub(usize::from(kind.is_closer()));
            is_stop
        };
        (start..self.end()).find(is_stop).unwrap_or(self.end())
    }

    /// The place of the comma that ends the entry which goes on at `start`, else of the end of its bracket or statement.
    fn comma_from(self, start: usize) -> usize {
        self.reach(start, |kind| kind == Kind::Comma)
    }

    /// The place at which the bracket around `start` closes, else of the end of the statement.
    fn closer_from(self, start: usize) -> usize {
        self.reach(start, |_| false)
    }

    /// The place of the innermost bracket around `at`.
    fn opener_around(self, at: usize) -> Option<usize> {
        let mut depth = 1_usize;
        (0..at).rev().find(|&at| {
            depth = depth + usize::from(self.kind(at).is_closer()) - usize::from(self.kind(at).is_opener());
            depth == 0
        })
    }

    /// Whether `at` is directly inside a call or a list, where commas separate entries.
    fn is_among_entries(self, at: usize) -> bool {
        self.opener_around(at).is_some_and(|opener| match self.kind(opener) {
            Kind::OpenRound => self.kind_before(opener, 1).is_name(),
            kind => kind == Kind::OpenSquare && !self.kind_before(opener, 1).ends_value(),
        })
    }

    fn error(self, at: usize, message: impl Into<String>) -> Diagnostic {
        // The end of a line or statement has no width to point at, so the token before it stands in.
        let is_empty = self.text(at).is_empty();
        Diagnostic::new(Code::Syntax, self.span(if is_empty { at.saturating_sub(1) } else { at }), message)
    }

    fn error_over(self, start: usize, end: usize, message: &str) -> Diagnostic {
        Diagnostic::new(Code::Syntax, self.between(start, end), message)
    }

    fn needs_quotes(self, start: usize, end: usize, message: &str) -> Diagnostic {
        let quoted = in_quotes(self.text_between(start, end));
        self.error_over(start, end, message).label("needs quotes").fix(self.between(start, end), quoted)
    }

    fn foreign(self, start: usize, end: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::ForeignSyntax, self.between(start, end), message)
    }
}
