//! That `where`, `by` and `bootstrap` reach all the data of their expression.

use super::Checker;
use super::reads::Uses;
use super::typed::{Computed, Expr, Node, Over};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::value::RowsType;

impl Checker<'_> {
    /// The argument of `bootstrap`, which was checked when the statement had `first_own` locals.
    pub(super) fn resample(&mut self, value: Expr, first_own: usize) -> Result<Expr, Diagnostic> {
        let uses = Uses::of(&value, first_own);
        if let Some((computed, used)) = uses.computed.first() {
            let effect = if uses.sources.is_empty() {
                "the same in every resample"
            } else {
                "fixed while the rest is resampled, and the standard error would be wrong"
            };
            return Err(self.computed_once(computed, *used, &value, &format!("it would be {effect}")));
        }
        if let Some(call) = uses.expanded {
            let message = "`bootstrap` would draw rows of the frequency table here, and not the scores that it stands for.";
            let help = format!(
                "Write the scores out first, and resample those: `let scores = {}`.",
                self.text(call)
            );
            return Err(Diagnostic::new(Code::RowsDiffer, call, message).help(help));
        }
        let rows = self.reaches(&value, &uses, None, "bootstrap")?;
        if let Some((index, _)) = uses.indexed.iter().find(|(_, counted)| *counted == rows.identity) {
            let error = Diagnostic::new(
                Code::WrongType,
                *index,
                "A resample's rows have no order, so an index would pick a different person each time.",
            );
            return Err(error
                .label("counts resampled rows")
                .help("To hold one person's score fixed, type its value."));
        }
        let design = match self.resampled_design(&rows, &value) {
            Ok(design) => design.map(|design| design.slot),
            Err(error) => return error.map_or_else(|| Ok(self.blocked(value.span)), Err),
        };
        let (ty, span, label) = (value.ty.clone(), value.span, value.label.clone());
        Ok(Expr {
            node: Node::Resample(Box::new(Over { value, sources: uses.sources }), design),
            ty,
            span,
            label,
        })
    }

    /// The rows that `word` chooses among. It must reach all the data that `value` reads, and there must be some.
    pub(super) fn reaches(
        &self,
        value: &Expr,
        uses: &Uses,
        chooser: Option<&Expr>,
        word: &str,
    ) -> Result<RowsType, Diagnostic> {
        let restricted = |mut error: Diagnostic| {
            error.message +=
                &format!(" `{word}` has to choose the same rows of all the data in the expression.");
            error
        };
        match (
            self.shared_rows(chooser.into_iter().chain(&uses.sources)).map_err(restricted)?,
            uses.computed.first(),
        ) {
            (Some(rows), _) if !uses.sources.is_empty() => Ok(rows),
            (_, Some((computed, used))) => {
                Err(self.computed_once(computed, *used, value, &format!("`{word}` can't change it")))
            }
            _ => {
                let message =
                    format!("`{}` reads no column of data, so `{word}` has no rows to choose.", value.label);
                let error =
                    Diagnostic::new(Code::ComputedOnce, value.span, message).label("the same for any rows");
                Err(if uses.draws {
                    error.help("Values drawn at random aren't data until they are named: `let x = normal(50)`. To draw again and again, use `repeat`.")
                } else {
                    error
                })
            }
        }
    }

    pub(super) fn computed_once(
        &self,
        computed: &Computed,
        used: Span,
        value: &Expr,
        effect: &str,
    ) -> Diagnostic {
        let (name, definition) = (&computed.name, self.text(computed.definition));
        let error = Diagnostic::new(
            Code::ComputedOnce,
            used,
            format!("`{name}` was computed once, when it was named, so {effect}."),
        )
        .label("one fixed value")
        .also(computed.definition, "computed here");
        if !value.span.contains(used) || self.text(used) != &**name || !self.calls.is_empty() {
            return error.help(format!("Compute it inside the expression, in place of `{name}`."));
        }
        let mut depth = 0;
        let is_one_piece = definition.chars().all(|c| {
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            depth > 0 || c.is_alphanumeric() || "_.)]".contains(c)
        });
        let inlined = if is_one_piece { definition.to_string() } else { format!("({definition})") };
        error
            .help("Write its definition in its place, so that it is computed again each time.")
            .fix(used, inlined)
    }
}
