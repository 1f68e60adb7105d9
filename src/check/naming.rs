//! Gives each written expression its label.

use std::borrow::Cow;

use super::Checker;
use crate::diagnostic::limits;
use crate::diagnostic::source::Span;
use crate::library;
use crate::syntax::tree::{Comparison, Expr, ExprKind, Operator};
use crate::text::words::clipped;
use crate::text::{Call, Form, Label};

const LONGEST_LABEL: usize = 60;
const LONGEST_KEPT: usize = 1_000;

impl Checker<'_> {
    /// The label of an expression and of each of its parts is made once, however often it is checked.
    pub(super) fn label(&mut self, expr: &Expr) -> Label {
        if let Some((_, entry)) = self.spellings.iter().find(|(span, _)| *span == expr.span) {
            self.labels.insert(expr.span, entry.clone());
        } else if !self.labels.contains_key(&expr.span) {
            let form = limits::with_stack(|| self.form(expr));
            self.labels.insert(expr.span, self.on_one_line(expr.span, form));
        }
        self.label_at(expr.span)
    }

    pub(super) fn label_at(&self, span: Span) -> Label {
        self.labels.get(&span).cloned().unwrap_or_else(|| self.on_one_line(span, Form::Other(vec![])))
    }

    fn on_one_line(&self, span: Span, form: Form) -> Label {
        // Expressions nest, so a copy of each one's whole text could be many times the script.
        let text = &*self.spelled(span);
        let start = &text[..text.floor_char_boundary(LONGEST_KEPT)];
        let line = Vec::from_iter(start.split_whitespace()).join(" ");
        let label = Label::new(clipped(&line.replace('`', ""), LONGEST_LABEL), form);
        Label { whole: (*label != *line && start == text).then(|| line.into()), ..label }
    }

    /// The code at `span`, with the entry of each `for` around it in the place of its name.
    pub(super) fn spelled(&self, span: Span) -> Cow<'_, str> {
        let mut inside = Vec::from_iter(self.spellings.iter().filter(|(own, _)| span.contains(*own)));
        inside.sort_by_key(|(own, _)| *own);
        let mut text = Cow::from(self.text(span));
        for (own, entry) in inside.into_iter().rev() {
            text.to_mut().replace_range(own.start - span.start..own.end - span.start, entry);
        }
        text
    }

    fn is_group(&self, whole: &Expr, name: &str) -> bool {
        let ExprKind::Name(whole) = &whole.kind else { return false };
        let battery = self.scope.value(&whole.text).and_then(|ty| ty.table()?.battery.as_ref());
        battery.is_some_and(|battery| battery.group(name).is_some())
    }

    fn form(&mut self, expr: &Expr) -> Form {
        let parts = Vec::from_iter(expr.children().into_iter().map(|part| self.label(part)));
        let part = |place: usize| parts[place].clone();
        match &expr.kind {
            ExprKind::Name(_) => Form::Name,
            ExprKind::Number(_) => Form::Number,
            ExprKind::Text(text) => Form::Text(text.clone()),
            ExprKind::Group(_) => Form::Group(part(0)),
            ExprKind::Binary(Operator::Comparison(comparison), _, other) => {
                let relation = match comparison {
                    Comparison::Equal if matches!(other.kind, ExprKind::Name(_)) => " equal to",
                    Comparison::Equal => "",
                    Comparison::NotEqual => " other than",
                    Comparison::Less => " below",
                    Comparison::AtMost => " at most",
                    Comparison::Greater => " above",
                    Comparison::AtLeast => " at least",
                };
                Form::Comparison(part(0), relation, part(1))
            }
            ExprKind::Binary(joiner @ (Operator::And | Operator::Or), ..) => {
                Form::Joined(part(0), joiner.symbol(), part(1))
            }
            ExprKind::Not(_) => Form::Not(part(0)),
            ExprKind::In(..) => Form::In(part(0), part(1)),
            ExprKind::Range(..) => Form::Range(part(0), part(1)),
            ExprKind::List(_) => Form::List(parts),
            ExprKind::Field(whole, name) if self.is_group(whole, &name.text) => Form::Part(name.text.clone()),
            ExprKind::For { name, .. } => {
                Form::For { value: part(0), name: name.text.clone(), entries: part(1) }
            }
            ExprKind::Field(_, name) => Form::Field(part(0), name.text.clone()),
            ExprKind::Call { function, arguments } => {
                let builtin =
                    library::find(&function.text).filter(|_| self.own_function(&function.text).is_none());
                let names = arguments.iter().map(|entry| Some(entry.label.as_ref()?.text.clone()));
                let (function, noun) = (function.text.clone(), builtin.and_then(|builtin| builtin.noun));
                Form::Call(Call { function, noun, arguments: names.zip(parts).collect() })
            }
            ExprKind::Select { condition, groups, .. } => Form::Select {
                value: part(0),
                condition: condition.as_ref().map(|_| part(1)),
                groups: groups.as_ref().and(parts.last().cloned()),
            },
            _ => Form::Other(parts),
        }
    }
}
