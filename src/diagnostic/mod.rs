//! Errors. A [`Fault`] says what went wrong; whoever knows the place makes it a [`Diagnostic`].

pub mod limits;
pub mod source;

use crate::diagnostic::source::{Sources, Span};

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)*) => {
        /// The kind of an error. Its name is stable: programs and snapshots may rely on it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($(#[doc = $doc])+ $variant,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Code::$variant => concat!($($doc),+).trim(),)* }
            }
        }
    };
}

codes! {
    /// The text doesn't follow the grammar.
    Syntax = "syntax",
    /// A bracket or a quote is never closed.
    Unclosed = "unclosed",
    /// The spelling of another language or locale, such as `<-`, `&&` or `0,7`.
    ForeignSyntax = "foreign_syntax",
    /// No column or value has this name.
    UnknownName = "unknown_name",
    /// No function has this name.
    UnknownFunction = "unknown_function",
    /// The result or table has no such field or column.
    UnknownField = "unknown_field",
    /// The function, `load` or `set` has no such argument.
    UnknownArgument = "unknown_argument",
    /// A loaded column never holds this text.
    UnknownValue = "unknown_value",
    /// A column is named, but no table is loaded.
    NoTable = "no_table",
    /// The name fits two columns.
    AmbiguousName = "ambiguous_name",
    /// The name belongs to a column or to something else in the same list.
    NameTaken = "name_taken",
    /// A function calls itself, or a script includes itself.
    Recursion = "recursion",
    /// An argument is left out, given twice, or one too many.
    WrongArguments = "wrong_arguments",
    /// A value is of the wrong type, such as text where numbers are needed.
    WrongType = "wrong_type",
    /// A value is outside what its parameter allows.
    OutOfRange = "out_of_range",
    /// Two arguments look swapped.
    SwappedArguments = "swapped_arguments",
    /// A column must be yes or no, and holds other values.
    NotTwoValued = "not_two_valued",
    /// Two columns belong to different rows, or differ in length.
    RowsDiffer = "rows_differ",
    /// A second filter would bring rows back, or `keep` or `drop` stands under a filter.
    FilterInUse = "filter_in_use",
    /// `where`, `by` or `bootstrap` can't reach a value that was computed earlier.
    ComputedOnce = "computed_once",
    /// The design of the sample can't be used as it is given, or a statistic can't allow for it or for plausible values.
    Design = "sample_design",
    /// The result doesn't exist for these values, such as r with a constant column.
    Undefined = "undefined",
    /// An `expect` doesn't hold.
    ExpectFailed = "expect_failed",
    /// `explain` has no worked solution for this.
    NoWorking = "no_working",
    /// A `???` is still to be filled in.
    Hole = "hole",
    /// A `task`, `hint` or `mistake` can't be marked as it stands.
    Exercise = "exercise",
    /// A file can't be found, read or written.
    File = "file",
    /// A data file's content can't be read as a table.
    BadData = "bad_data",
    /// The script is past one of the stated limits.
    Limit = "limit",
    /// The run was stopped with Ctrl-C.
    Interrupted = "interrupted",
}

/// An error without a place in the script.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub code: Code,
    /// Whole sentences, with code in backticks.
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: None }
    }

    /// A result that doesn't exist for these values. `by` and `bootstrap` go on past it.
    pub fn undefined(message: impl Into<String>) -> Self {
        Self::new(Code::Undefined, message)
    }

    pub fn stopped() -> Self {
        Self::new(Code::Interrupted, "Stopped.")
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at(self, span: Span) -> Diagnostic {
        let Self { code, message, help } = self;
        Diagnostic(Box::new(Details {
            code,
            message,
            span,
            label: String::new(),
            also: vec![],
            help,
            fix: None,
            fix_ends: None,
            corrected: None,
        }))
    }
}

/// An error with its place. It is boxed so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// A few words under `span`.
    pub label: String,
    /// Other places that take part, each with its label.
    pub also: Vec<(Span, String)>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// The same fix as two edits, if it keeps the text between them.
    fix_ends: Option<[Fix; 2]>,
    /// The statement with this fix and the others in it made. It is set only once that line has passed the checker.
    pub corrected: Option<String>,
}

/// An edit that is proposed for the mistake. The engine keeps it only if the corrected statement passes the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Fix {
    /// What it does to `script`, as in "Change `a` to `b`".
    pub fn title(&self, script: &str) -> String {
        use crate::text::words::{clipped, code, harmless};
        let shown = |text: &str| code(clipped(&harmless(text.trim()), 60));
        match (&script[self.span.range()], &*self.replacement) {
            ("", new) => format!("Add {}", shown(new)),
            (old, "") => format!("Remove {}", shown(old)),
            (old, new) => format!("Change {} to {}", shown(old), shown(new)),
        }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let (a, b) = (self.span, other.span);
        a.start == b.start || (a.start < b.end && b.start < a.end)
    }
}

/// A statement with some of its errors' fixes made.
pub struct Correction {
    pub line: String,
    /// For each error, whether its fix is among them.
    pub included: Vec<bool>,
}

/// For each error that has a fix, the `text` at `span` with that fix made, and all the others that don't clash with it.
pub fn corrections(errors: &[Diagnostic], span: Span, text: &str) -> impl Iterator<Item = Correction> {
    let has_fix = move |at: &usize| {
        errors[*at].fix.is_some() && errors[*at].edits().iter().all(|edit| span.contains(edit.span))
    };
    (0..errors.len()).filter(has_fix).map(move |first| {
        let (mut edits, mut included) = (Vec::<&Fix>::new(), vec![false; errors.len()]);
        for at in [first].into_iter().chain((0..errors.len()).filter(has_fix)) {
            let own = errors[at].edits();
            if own.iter().all(|edit| !edits.iter().any(|made| made.clashes_with(edit))) {
                edits.extend(own);
                included[at] = true;
            }
        }
        edits.sort_by_key(|edit| edit.span);
        let mut line = text.to_string();
        for edit in edits.into_iter().rev() {
            line.replace_range(edit.span.start - span.start..edit.span.end - span.start, &edit.replacement);
        }
        Correction { line, included }
    })
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Fault::new(code, message).at(span)
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = label.into();
        self
    }

    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.also.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.drop_fix();
        self.0.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// The error as an editor that shows only the script of `statement` can place it.
    pub fn seen_from(mut self, statement: Span, sources: &Sources) -> Self {
        let is_here = |span: Span| span.source == statement.source;
        self.0.also.retain(|(span, _)| is_here(*span));
        if self.fix.as_ref().is_some_and(|fix| !is_here(fix.span)) {
            self.drop_fix();
        }
        if !is_here(self.span) {
            let source = sources.get(self.span.source);
            self.0.message =
                format!("In `{}`, line {}: {}", source.name, source.line(self.span.start), self.message);
            self.0.span = self.0.also.pop().map_or(statement, |(span, _)| span);
        }
        self
    }

    pub fn drop_fix(&mut self) {
        (self.0.fix, self.0.fix_ends, self.0.corrected) = (None, None, None);
    }

    /// Makes its fix a `line` that has passed the checker, in place of the whole statement.
    pub fn replace_with(&mut self, statement: Span, line: &str) {
        self.drop_fix();
        self.0.fix = Some(Fix { span: statement, replacement: line.into() });
        self.0.corrected = Some(line.into());
    }

    /// A fix that changes only the ends of `span`, which leaves room for other fixes in the part that is `kept`.
    pub fn fix_around(mut self, span: Span, kept: Span, parts @ [before, _, after]: [&str; 3]) -> Self {
        self = self.fix(span, parts.concat());
        self.0.fix_ends = Some([
            Fix { span: Span { end: kept.start, ..span }, replacement: before.into() },
            Fix { span: Span { start: kept.end, ..span }, replacement: after.into() },
        ]);
        self
    }

    fn edits(&self) -> &[Fix] {
        self.fix_ends.as_ref().map_or(self.fix.as_slice(), |ends| ends)
    }

    pub fn fix_if_any(self, span: Span, replacement: Option<impl Into<String>>) -> Self {
        match replacement {
            Some(replacement) => self.fix(span, replacement),
            None => self,
        }
    }

    /// Whether it would tell the user nothing that `earlier` hasn't: one edit mends both.
    pub fn repeats(&self, earlier: &Diagnostic) -> bool {
        self.code == earlier.code
            && match self.code {
                Code::NoTable => true,
                Code::BadData | Code::Limit => self.message == earlier.message,
                _ => self.message == earlier.message && self.span == earlier.span,
            }
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// The candidate that `typed` is most likely a slip for, if any is close enough.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let allowed = (length / 3).clamp(usize::from(length > 2), 3);
        let comparable = candidate.chars().count().abs_diff(length) <= allowed && length <= 100;
        let edits =
            comparable.then(|| strsim::osa_distance(&typed, &candidate)).filter(|&edits| edits <= allowed);
        let shortened = length >= 3 && candidate.starts_with(&typed);
        let lengthened = candidate.len() >= 4 && typed.starts_with(&candidate);
        // People rarely get the first letter wrong.
        let other_start = candidate.chars().next() != typed.chars().next();
        Some((edits.or((shortened || lengthened).then_some(allowed + 1))?, other_start))
    };
    candidates
        .into_iter()
        .filter_map(|name| Some((distance(name)?, name)))
        .min_by_key(|pair| pair.0)
        .map(|pair| pair.1)
}

/// As [`nearest`], for a search among so many words that only a small slip of the keys is evidence.
pub fn misspelling<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match typed.chars().count() {
        4..=7 => 1,
        8..=40 => 2,
        _ => return None,
    };
    let digits = |word: &str| word.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_comparable = |candidate: &&str| {
        candidate.chars().next() == typed.chars().next()
            && candidate.len().abs_diff(typed.len()) <= allowed
            && digits(candidate) == digits(typed)
    };
    let distances =
        candidates.into_iter().filter(is_comparable).map(|name| (strsim::osa_distance(typed, name), name));
    distances.filter(|(edits, _)| *edits <= allowed).min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_made_with_the_others_of_its_line_that_leave_it_whole() {
        let span = |range| Span::new(Default::default(), range);
        let errors = [4..8, 0..2, 6..9, 4..4, 8..8, 20..22]
            .map(|range| Diagnostic::new(Code::Syntax, span(0..0), "").fix(span(range), "_"));
        let first = corrections(&errors, span(0..10), "0123456789").next().unwrap();
        assert_eq!(first.line, "_23__89");
        assert_eq!(first.included, [true, true, false, false, true, false]);
    }

    #[test]
    fn a_different_word_is_no_misspelling() {
        let near = |typed| misspelling(typed, ["levels", "dif", "normal", "mean", "item1", "correlation"]);
        assert_eq!(["levene", "vif", "normality", "item13"].map(near), [None; 4]);
        assert_eq!(["maen", "corelaton"].map(near), [Some("mean"), Some("correlation")]);
    }
}
