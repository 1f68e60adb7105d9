//! Notations whose meaning is plain, but which Truescore writes in another way.

use super::request::{WordKind, split, with_interactions};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};

pub(super) struct Respelling {
    pub line: String,
    code: Code,
    message: &'static str,
    /// For a notation that can mean nothing else, and so is named even if the line doesn't pass.
    help: Option<&'static str>,
}

impl Respelling {
    pub fn of(text: &str) -> Option<Self> {
        let plain = |code, message| move |line| Self { line, code, message, help: None };
        with_interactions(text)
            .map(plain(Code::ForeignSyntax, "An interaction is written `interaction(a, b)`, not `a:b`."))
            .or_else(|| with_listed_groups(text).map(plain(Code::Syntax, "Several columns of groups go in square brackets.")))
            .or_else(|| {
                as_factor_model(text).map(|line| Self {
                    line,
                    code: Code::ForeignSyntax,
                    message: "`=~` is lavaan's way to say which items measure a factor.",
                    help: Some("Give `cfa` a list of items for each factor, as in `cfa([calm = [q1, q2, q3], drive = q4..q6])`."),
                })
            })
    }

    pub fn error(self, statement: Span, passes: bool) -> Option<Diagnostic> {
        let mut error = Diagnostic::new(self.code, statement, self.message);
        error.help = self.help.map(String::from);
        if passes {
            error.replace_with(statement, &self.line);
        }
        (passes || self.help.is_some()).then_some(error)
    }
}

/// `group=[a, b]` for `group=a, b` at the end of a call.
fn with_listed_groups(text: &str) -> Option<String> {
    let words = split(text.contains("group").then_some(text)?);
    let start = words.windows(2).position(|pair| pair[0].text == "group" && pair[1].is("="))? + 2;
    let names = &words[start..start + words[start..].iter().position(|word| word.is(")"))?];
    let is_list = names
        .chunks(2)
        .all(|pair| pair[0].kind == WordKind::Letters && pair[1..].iter().all(|it| it.is(",")));
    let (from, to) = (names.first()?.place.start, names.last()?.place.end);
    (is_list && names.len() > 2).then(|| format!("{}[{}]{}", &text[..from], &text[from..to], &text[to..]))
}

/// `cfa([f = [a, b, c]])` for `f =~ a + b + c`.
fn as_factor_model(text: &str) -> Option<String> {
    let words = split(text.contains("=~").then_some(text)?);
    let [factor, equals, tilde, ..] = &words[..] else { return None };
    let items = Vec::from_iter(text[tilde.place.end..].split('+').map(str::trim));
    (equals.is("=") && tilde.is("~")).then(|| format!("cfa([{} = [{}]])", factor.text, items.join(", ")))
}
