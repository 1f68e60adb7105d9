//! Mistakes in the parts of a statement that aren't expressions, and what a broken statement meant to define.

use super::Reader;
use super::side_by_side::joined;
use crate::diagnostic::Diagnostic;
use crate::syntax::token::{Kind, keyword};
use crate::syntax::tree::Meant;

impl Reader<'_> {
    pub fn meant(self) -> Meant {
        let name = |at| self.script.name(self.token(at));
        let is_name = |at| self.kind(at).is_name();
        match self.kind(0) {
            Kind::Include => Meant::AnyNames,
            Kind::Let | Kind::Param if is_name(1) => Meant::Value(name(1)),
            // Even a task without a proper name keeps its hints and mistakes from the task before it.
            Kind::Task => Meant::Task(name(1)),
            Kind::Word if self.text(0) == "task" && self.kind(1) == Kind::Assign => Meant::Task(name(0)),
            Kind::Fn if is_name(1) => Meant::Function(name(1)),
            Kind::Load => (2..self.end())
                .find(|&at| self.text(at) == "as" && is_name(at + 1))
                .map_or(Meant::CurrentTable, |at| Meant::Value(name(at + 1))),
            Kind::Design => Meant::Design,
            Kind::Use | Kind::Keep | Kind::Drop => Meant::CurrentRows,
            Kind::Word if matches!(self.text(0), "def" | "function") && is_name(1) => {
                Meant::Function(name(1))
            }
            _ => match self.assignment_sign(1).filter(|_| is_name(0)) {
                Some(sign) if self.text(1 + sign) == "function" => Meant::Function(name(0)),
                Some(_) => Meant::Value(name(0)),
                None if self.value_of_field().is_some() => Meant::Value(name(2)),
                None if self.definition_without_fn().is_some() => Meant::Function(name(0)),
                None => Meant::Nothing,
            },
        }
    }

    pub(super) fn bad_head(self, at: usize) -> Diagnostic {
        match self.kind(0) {
            Kind::Let | Kind::Param | Kind::Set | Kind::Task => self.bad_binding(0),
            Kind::Include => self
                .error(at, "`include` needs the name of a script.")
                .label("a file's name belongs here")
                .help("For example: `include instruments.stat`."),
            Kind::Design => self
                .error(at, "`design` needs to know what each column is for.")
                .label("an option such as `weight=` belongs here")
                .help("For example: `design weight=w, cluster=school`. `help design` has the other options."),
            Kind::Hint => self.error(at, "A hint is text in quotes.").label("needs quotes"),
            Kind::Mistake => self.incomplete_mistake(at).label("the words for the student must follow"),
            Kind::Fn => self.bad_function(at),
            Kind::Save => self.bad_save(at),
            _ => self
                .error(at, "`load` needs the name of a file.")
                .label("a file's name belongs here")
                .help("For example: `load scores.csv`."),
        }
    }

    fn not_a_name(self, at: usize) -> Diagnostic {
        let typed = self.text(at);
        if keyword(typed).is_some() {
            return self
                .error(at, format!("`{typed}` is a word of the language, so it can't be used as a name."))
                .label("choose another name")
                .fix(self.span(at), format!("my_{typed}"));
        }
        self.error(at, "A name is needed here.")
            .label("not a name")
            .help("A name starts with a letter, and goes on with letters, digits and `_`, as in `score_2`.")
    }

    /// A `let` or `set` at `head` that isn't followed by a name and `=`.
    pub(super) fn bad_binding(self, head: usize) -> Diagnostic {
        let (name, sign) = (head + 1, head + 2);
        if !self.kind(name).is_name() && self.kind(name) != Kind::PrefixWord {
            return self.not_a_name(name);
        }
        let is_part = |at| {
            matches!(self.kind(at), Kind::Word | Kind::PrefixWord | Kind::Number | Kind::Dot | Kind::Minus)
        };
        let end = (sign..self.end()).find(|&at| !is_part(at)).unwrap_or(self.end());
        if end > sign && self.kind(end) == Kind::Assign {
            let joined = joined(self.text_between(name, end));
            return self
                .error(sign, "A name is made of letters, digits and `_`, with no spaces, points or dashes.")
                .label(format!("write `{joined}`"))
                .fix(self.between(name, end), joined);
        }
        if self.kind(sign) == Kind::OpenRound && self.kind(self.closer_from(sign + 1) + 1) == Kind::Assign {
            return self
                .error(head, "A function is defined with `fn`.")
                .label("write `fn`")
                .fix(self.span(head), "fn");
        }
        self.no_equals(sign, format!("`{}` needs `=` and a value after the name.", self.text(head)))
    }

    fn no_equals(self, at: usize, message: String) -> Diagnostic {
        if self.assignment_sign(at) == Some(2) {
            return self
                .foreign(at, at + 2, "In Truescore, `<-` is written `=`.")
                .label("write `=`")
                .fix(self.between(at, at + 2), "=");
        }
        let error = self.error(at, message).label("`=` is needed here");
        match self.kind(at) {
            Kind::Equal => error.fix(self.span(at), "="),
            kind if kind.only_starts_value() || kind.is_opener() => error.fix(self.gap_before(at), " ="),
            _ => error,
        }
    }

    fn bad_function(self, at: usize) -> Diagnostic {
        const EXAMPLE: &str = "For example: `fn gain(before, after) = after - before`.";
        match self.kind_before(at, 1) {
            Kind::Fn | Kind::OpenRound | Kind::Comma => self.not_a_name(at),
            Kind::CloseRound => {
                self.no_equals(at, "A function needs `=` between its parameters and its body.".into())
            }
            _ if at == 2 => self
                .error(at, "A function needs its parameters in parentheses after its name.")
                .label("`(` is needed here")
                .help(EXAMPLE),
            _ if self.kind(at).is_name() => self.missing_comma(at),
            _ => self
                .error(at, "A function's parameters are names alone, with commas between them.")
                .label("not expected here")
                .help(EXAMPLE),
        }
    }

    fn bad_save(self, at: usize) -> Diagnostic {
        let lacks_to = self.kind(at) != Kind::To && self.kind_before(at, 1) != Kind::To;
        if lacks_to && self.reach(at, |kind| kind == Kind::To) < self.end() {
            return self.unexpected(at);
        }
        let error = self
            .error(at, "`save` needs a table or a plot, then `to` and the name of a file.")
            .label(if lacks_to { "`to` and a file's name belong here" } else { "a file's name belongs here" })
            .help("For example: `save data to results.csv`.");
        match self.kind(at) {
            _ if self.text(1) == "to" => error,
            Kind::Word if self.text(at) == "as" => error.fix(self.span(at), "to"),
            Kind::Word | Kind::Text if lacks_to => error.fix(self.gap_before(at), " to"),
            _ => error,
        }
    }

    /// Something left over at `at`, outside all brackets, in a `load` or after the path of a `save`.
    pub(super) fn after_path(self, at: usize) -> Option<Diagnostic> {
        let is_load = self.kind(0) == Kind::Load && self.opener_around(at).is_none();
        if is_load && self.kind(at + 1) == Kind::Assign && self.kind(at) != Kind::Comma {
            return Some(self.missing_comma(at));
        }
        Some(match self.kind(at) {
            Kind::As if is_load => self.not_a_name(at + 1),
            Kind::Comma if is_load => self.comma_in_number(at).unwrap_or_else(|| {
                self.error(at + 1, "After a comma, `load` takes an option with its name.")
                    .label("an option belongs here")
                    .help("For example: `load scores.csv as pre, missing=[-99]`. A file's name with a comma in it goes in quotes.")
            }),
            Kind::Comma | Kind::SlashComment => return None,
            _ if self.kind_before(at, 1) == Kind::BarePath => {
                let ends_path = |&at: &usize| self.kind(at) == Kind::Comma || (is_load && self.text(at) == "as");
                let end = (at + 1..self.end()).find(ends_path).unwrap_or(self.end());
                self.needs_quotes(at - 1, end, "A file's name with a space in it goes in quotes.")
            }
            _ => return None,
        })
    }
}
