//! The slips of students around `???`.

use super::Reader;
use crate::diagnostic::Diagnostic;
use crate::syntax::token::Kind;

impl Reader<'_> {
    /// An answer that was typed beside the question marks, or too few of them.
    pub(super) fn leftover_hole(self) -> Option<Diagnostic> {
        const ANSWER: usize = 3;
        if self.kind(0) != Kind::Let || self.kind(ANSWER - 1) != Kind::Assign {
            return None;
        }
        let last = self.end() - 1;
        if self.kind(ANSWER) == Kind::Question && last == ANSWER {
            let error =
                self.error(last, "An answer that is still to come is marked with three question marks.");
            return Some(error.label("write your answer, or `???`").fix(self.span(last), "???"));
        }
        let is_mark = |at: usize| {
            self.kind(at) == Kind::Hole || (self.kind(at) == Kind::Question && (at == ANSWER || at == last))
        };
        let has_sign = |at: usize| at == ANSWER && self.kind(at + 1) == Kind::Assign;
        let precedes = |at: usize| {
            self.kind(at + 1).only_starts_value() || self.kind(at + 1).is_opener() || has_sign(at)
        };
        let follows = |at: usize| self.kind(at - 1).ends_value();
        let at = (ANSWER..self.end()).find(|&at| is_mark(at) && (precedes(at) || follows(at)))?;
        let error = self
            .error(at, format!("Your answer goes in place of the `{}`, not beside it.", self.text(at)))
            .label("delete this");
        let answer = at + 1 + usize::from(has_sign(at));
        Some(if follows(at) {
            error.fix(self.gap_before(at).to(self.span(at)), "")
        } else if last > answer && is_mark(last) && follows(last) {
            error.fix(self.between(at, self.end()), self.text_between(answer, last))
        } else {
            error.fix(self.between(at, answer + 1), self.text(answer))
        })
    }
}
