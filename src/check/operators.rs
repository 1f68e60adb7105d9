//! Arithmetic, comparisons, logic and `if`.

use std::sync::Arc;

use super::mismatch::holds_text;
use super::reads::exempt;
use super::typed::{Expr, Node};
use super::{Checker, Guard, read};
use crate::data::{Cell, Cells, Kind, truth_of};
use crate::diagnostic::{Code, Diagnostic, Fault, nearest};
use crate::present::words::{quoted, some_of};
use crate::source::Span;
use crate::syntax::tree::{self, Comparison, ExprKind, Operator};
use crate::value::operators::{self, Live, lengths_differ, same_text};
use crate::value::{Content, Known, RowsType, Type, Value};

impl Checker<'_> {
    pub(super) fn negate(&mut self, value: &tree::Expr, span: Span) -> Expr {
        let value = self.plain(value);
        if !self.is_numeric(&value, "A minus sign") {
            return self.failed(span);
        }
        let (rows, folded) =
            (value.ty.rows().cloned(), value.constant().map(|value| Ok(operators::negate(value))));
        self.fold(Node::Negate(Box::new(value)), Type::spread(Kind::Number, rows), folded, span)
    }

    pub(super) fn not(&mut self, value: &tree::Expr, span: Span) -> Expr {
        let value = self.plain(value);
        if !self.is_truth(&value, "`not`") {
            return self.failed(span);
        }
        let ty = Type::spread(Kind::Bool, value.ty.rows().cloned());
        self.typed(Node::Not(Box::new(value)), ty, span)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Expr {
        let (left, right, user) = (self.plain(left), self.plain(right), format!("`{}`", operator.symbol()));
        // `&` and not `&&`, so that a mistake on each side is reported.
        let (fits, kind) = match operator {
            Operator::Arithmetic(_) => {
                (self.is_numeric(&left, &user) & self.is_numeric(&right, &user), Kind::Number)
            }
            Operator::Comparison(comparison) => {
                (self.is_comparable(comparison, &left, &right, span), Kind::Bool)
            }
            Operator::And | Operator::Or => (self.is_joined(operator, &left, &right), Kind::Bool),
        };
        if !fits {
            return self.failed(span);
        }
        let rows = match self.shared_rows([&left, &right]) {
            Ok(rows) => rows,
            Err(error)
                if operator.symbol() == "==" && right.constant().is_some() && left.constant().is_none() =>
            {
                let among = format!("{} in {}", self.text(left.span), self.text(right.span));
                return self
                    .fail(error.help("To ask whether each value is in a list, use `in`.").fix(span, among));
            }
            Err(error) => return self.fail(error),
        };
        let folded = match (operator, left.constant(), right.constant()) {
            (Operator::Arithmetic(operator), Some(a), Some(b)) => {
                Some(operators::arithmetic(operator, (a, &left.label), (b, &right.label), Live::ALL))
            }
            _ => None,
        };
        self.fold(Node::Binary(operator, Box::new([left, right])), Type::spread(kind, rows), folded, span)
    }

    /// Arithmetic on constants is a constant. A fault in it waits for the run if its row may not count.
    fn fold(&mut self, node: Node, ty: Type, folded: Option<Result<Value, Fault>>, span: Span) -> Expr {
        match (folded, ty.rows()) {
            (Some(Ok(Value::Column(column))), Some(rows)) => {
                let ty = Type::Column(Content::known(column.cells(), false, None), rows.clone());
                read(self.typed(Node::Constant(Value::Column(column)), ty, span), false)
            }
            (Some(Ok(value)), _) => self.typed(Node::Constant(value), ty, span),
            (Some(Err(fault)), rows)
                if self.guard == Guard::None || (self.guard == Guard::Selection && rows.is_none()) =>
            {
                self.fail(fault.at(span))
            }
            _ => self.typed(node, ty, span),
        }
    }

    /// The rows of a value that is computed from all of `parts`.
    pub(super) fn shared_rows<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Option<RowsType>, Diagnostic> {
        let mut shared: Option<(RowsType, &Expr)> = None;
        for (rows, part) in parts.into_iter().filter_map(|part| Some((part.ty.rows()?, part))) {
            let Some((so_far, first)) = shared.take() else {
                shared = Some((rows.clone(), part));
                continue;
            };
            let Some(combined) = so_far.combined(rows) else {
                return Err(different_tables((first, &so_far), (part, rows)));
            };
            if let Some((a, b)) = so_far.count().zip(rows.count()).filter(|(a, b)| a != b) {
                let error = lengths_differ((a, &first.label), (b, &part.label)).at(part.span);
                return Err(error.label(format!("{b} long")).also(first.span, format!("{a} long")));
            }
            shared =
                Some((combined, if so_far.owner.is_none() && rows.owner.is_some() { part } else { first }));
        }
        Ok(shared.map(|(rows, _)| rows))
    }

    /// Whether `value` can be used as numbers by `user`. If not, that has been reported.
    pub(super) fn is_numeric(&mut self, value: &Expr, user: &str) -> bool {
        let message = match &value.ty {
            Type::Unknown => return false,
            Type::Missing | Type::Single(Kind::Number | Kind::Bool) => return true,
            Type::Column(content, _) if !self.is_trusted(content, value.span) => return false,
            Type::Column(content, _) if content.is_numeric() => return true,
            Type::Column(content, _) => {
                format!("{user} needs numbers, but {}.", holds_text(&value.label, content))
            }
            other => format!("{user} needs numbers, but `{}` is {}.", value.label, other.in_words()),
        };
        self.report(self.with_ways_out(Diagnostic::new(Code::WrongType, value.span, message), value));
        false
    }

    /// Whether `value` can be read as true or false by `user`. If not, that has been reported.
    pub(super) fn is_truth(&mut self, value: &Expr, user: &str) -> bool {
        let error = match &value.ty {
            Type::Unknown => return false,
            // A single 0 or "yes" is a condition only as one value of a column that is.
            Type::Missing | Type::Single(_) | Type::Column(..) if may_be_truth(value) => {
                match self.known_two_valued(value) {
                    Ok(()) => return true,
                    Err(fault) => fault.at(value.span).label("not a yes or a no"),
                }
            }
            other => {
                let message = format!(
                    "{user} needs a condition, such as `math > 60`, but `{}` is {}.",
                    value.label,
                    other.in_words()
                );
                Diagnostic::new(Code::WrongType, value.span, message)
            }
        };
        self.report(error);
        false
    }

    fn is_joined(&mut self, operator: Operator, left: &Expr, right: &Expr) -> bool {
        // `grade == 7 or 8` is English, and with a 1 in place of the 8 it would silently always be true.
        if let (
            Node::Binary(Operator::Comparison(comparison), sides),
            Type::Single(Kind::Number | Kind::Text),
        ) = (&left.node, &right.ty)
            && right.constant().is_some()
        {
            let whole = format!(
                "{} {} {}",
                self.text(sides[0].span),
                Operator::Comparison(*comparison).symbol(),
                self.text(right.span)
            );
            let message = format!("Each side of `{}` must be a whole condition.", operator.symbol());
            self.report(
                Diagnostic::new(Code::WrongType, right.span, message)
                    .label("only a value")
                    .fix(right.span, whole),
            );
            return false;
        }
        let user = format!("`{}`", operator.symbol());
        self.is_truth(left, &user) & self.is_truth(right, &user)
    }

    fn is_comparable(&mut self, comparison: Comparison, left: &Expr, right: &Expr, span: Span) -> bool {
        let user = format!("`{}`", Operator::Comparison(comparison).symbol());
        let equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match (&left.ty, &right.ty) {
            (Type::Unknown, _) | (_, Type::Unknown) => false,
            (Type::Missing, _) | (_, Type::Missing) => {
                let other = if matches!(left.ty, Type::Missing) { right } else { left };
                let test = format!(
                    "{}is_missing({})",
                    if comparison == Comparison::NotEqual { "not " } else { "" },
                    self.text(other.span)
                );
                let message = "A comparison with `missing` is itself always missing, so it finds nothing.";
                self.report(
                    Diagnostic::new(Code::WrongType, span, message)
                        .help("`is_missing` asks whether a value is missing.")
                        .fix(span, test),
                );
                false
            }
            _ if equality => self.may_equal(left, right, &user) && self.may_equal(right, left, &user),
            // Text has an order too, which suits dates. Numbers with a stray word among them must not get it.
            _ if [left, right].iter().all(|side| side.ty.kind() == Some(Kind::Text)) => [left, right]
                .iter()
                .all(|side| side.ty.content().is_none_or(|content| self.is_trusted(content, side.span))),
            _ => self.is_numeric(left, &user) & self.is_numeric(right, &user),
        }
    }

    /// Whether the values of `sought` could ever be found in `holder`.
    fn may_equal(&mut self, holder: &Expr, sought: &Expr, user: &str) -> bool {
        let texts = sought.constant().map_or(vec![], |value| match value {
            Value::Column(column) => column.cells().iter().collect(),
            other => other.as_cell().into_iter().cloned().collect::<Vec<Cell>>(),
        });
        let mut texts = texts.iter().filter_map(Cell::text).peekable();
        match (holder.ty.kind(), sought.ty.kind()) {
            (Some(Kind::Text), Some(Kind::Text)) => {
                let held = holder
                    .ty
                    .content()
                    .filter(|content| content.known.as_ref().is_some_and(|known| known.loaded));
                let Some(held) = held.and_then(|content| Some((content.texts()?, content.is_numeric())))
                else {
                    return true;
                };
                let is_held = |text: &&str| {
                    (held.1 && truth_of(text).is_some()) || held.0.iter().any(|own| same_text(own, text))
                };
                texts
                    .find(|text| !is_held(text))
                    .map(|text| self.report(self.never_holds(holder, held.0, text, sought.span)))
                    .is_none()
            }
            (Some(Kind::Text), _) if holder.constant().is_some_and(|value| value.rows().is_none()) => true,
            (Some(_), Some(Kind::Text))
                if texts.peek().is_some() && texts.all(|text| truth_of(text).is_some()) =>
            {
                self.is_truth(holder, user)
            }
            (Some(Kind::Number | Kind::Bool), Some(Kind::Text)) => {
                self.is_numeric(sought, &format!("A comparison with `{}`", holder.label))
            }
            (Some(_), _) => true,
            (None, _) => self.is_numeric(holder, user),
        }
    }

    fn never_holds(&self, column: &Expr, held: &[Arc<str>], text: &str, span: Span) -> Diagnostic {
        // In a list, the mistake is the one entry.
        let spelling =
            ["\"", "'"].iter().find_map(|quote| self.text(span).find(&format!("{quote}{text}{quote}")));
        let entry =
            spelling.map(|at| Span::new(span.source, span.start + at..span.start + at + text.len() + 2));
        let message = format!("`{}` never holds {}.", column.label, quoted(text));
        let error =
            Diagnostic::new(Code::UnknownValue, entry.unwrap_or(span), message).label("not in the data");
        let texts = || held.iter().map(|text| &**text);
        let shortened = || {
            texts().find(|own| {
                !own.is_empty() && !text.is_empty() && {
                    let (own, text) = (own.to_lowercase(), text.to_lowercase());
                    own.starts_with(&text) || text.starts_with(&own)
                }
            })
        };
        match nearest(text, texts()).or_else(shortened) {
            Some(near) => entry
                .into_iter()
                .fold(error.help(format!("Did you mean {}?", quoted(near))), |error, entry| {
                    error.fix(entry, quoted(near))
                }),
            None if ["", "NA", "N/A"].contains(&text) => {
                error.help(format!("An empty cell is missing: `is_missing({})`.", column.label))
            }
            None => error.help(format!("It holds {}.", some_of(texts().map(quoted), 8))),
        }
    }

    pub(super) fn is_in(&mut self, value: &tree::Expr, list: &tree::Expr, span: Span) -> Expr {
        let is_range = matches!(list.bare().kind, ExprKind::Range(..));
        let (value, list) = (self.plain(value), exempt(self.plain(list)));
        let sides = [&value, &list];
        if sides.iter().any(|side| side.is_failed()) {
            return self.failed(span);
        }
        if let Some(side) = sides.iter().find(|side| side.ty.kind().is_none()) {
            let message = format!(
                "`in` looks for values in a list of values, but `{}` is {}.",
                side.label,
                side.ty.in_words()
            );
            return self.fail(Diagnostic::new(Code::WrongType, side.span, message));
        }
        let is_empty = list.ty.rows().is_some_and(|rows| rows.total == Some(0));
        // A value needn't be in the list, so only its kind is compared that way round.
        let any_value = Expr { node: Node::Failed, ..value.clone() };
        if !(is_empty || self.may_equal(&value, &list, "`in`") && self.may_equal(&list, &any_value, "`in`")) {
            return self.failed(span);
        }
        let known = value.ty.content().and_then(|content| content.known.as_ref()).filter(|_| is_range);
        if known.is_some_and(|known| known.cells.numbers().iter().any(|number| number.fract().abs() > 0.0)) {
            self.found.notes.push(format!(
                "`{}` lists whole numbers only, so values of `{}` between them don't count. For a span, use `>=` and `<=`.",
                list.label, value.label
            ));
        }
        let ty = Type::spread(Kind::Bool, value.ty.rows().cloned());
        self.typed(Node::In(Box::new([value, list])), ty, span)
    }

    pub(super) fn choice(&mut self, [condition, then, otherwise]: [&tree::Expr; 3], span: Span) -> Expr {
        let condition = self.plain(condition);
        let branches = self.guarded(Guard::Branch, |checker| [checker.plain(then), checker.plain(otherwise)]);
        if !self.is_truth(&condition, "`if`") || branches.iter().any(Expr::is_failed) {
            return self.failed(span);
        }
        let given = || branches.iter().filter(|branch| !matches!(branch.ty, Type::Missing));
        let all = |kind| given().all(|branch| branch.ty.kind() == Some(kind));
        let kind = [Kind::Bool, Kind::Text]
            .into_iter()
            .find(|&kind| all(kind) && given().count() > 0)
            .unwrap_or(Kind::Number);
        if kind == Kind::Number {
            if let Some(text) = given().find(|branch| matches!(branch.ty, Type::Single(Kind::Text))) {
                let error = Diagnostic::new(
                    Code::WrongType,
                    text.span,
                    "Both branches of `if` must give the same kind of value.",
                );
                return self.fail(
                    error.label("text, but the other isn't").help("For no value at all, write `missing`."),
                );
            }
            if !given().all(|branch| self.is_numeric(branch, "This `if`")) {
                return self.failed(span);
            }
        }
        let ty = match self.shared_rows([&condition, &branches[0], &branches[1]]) {
            Ok(Some(rows)) if kind == Kind::Text => Type::Column(possible_texts(given()), rows),
            Ok(rows) => Type::spread(kind, rows),
            Err(error) => return self.fail(error),
        };
        let [then, otherwise] = branches;
        self.typed(Node::If(Box::new([condition, then, otherwise])), ty, span)
    }
}

/// Knowing every text that `if` can give lets a column of yes and no count as numbers.
fn possible_texts<'e>(branches: impl Iterator<Item = &'e Expr>) -> Content {
    let texts = |branch: &Expr| match branch.constant().and_then(Value::as_cell) {
        Some(cell) => Some(vec![cell.clone()]),
        None => Some(branch.ty.content()?.texts()?.iter().cloned().map(Cell::Text).collect()),
    };
    let known = branches.map(texts).collect::<Option<Vec<_>>>().map(|texts| {
        Arc::new(Known {
            cells: Cells::collect(Kind::Text, texts.concat()),
            loaded: false,
            row_for_row: false,
            doubt: None,
        })
    });
    Content { known, ..Content::of(Kind::Text) }
}

fn different_tables((a, a_rows): (&Expr, &RowsType), (b, b_rows): (&Expr, &RowsType)) -> Diagnostic {
    let [a_owner, b_owner] = [a_rows, b_rows].map(|rows| rows.owner.as_deref().unwrap_or_default());
    let message =
        format!("`{}` and `{}` belong to different tables, so their rows don't line up.", a.label, b.label);
    Diagnostic::new(Code::RowsDiffer, b.span, message)
        .label(format!("rows of {}{b_owner}", if a_owner == b_owner { "another " } else { "" }))
        .also(a.span, format!("rows of {a_owner}"))
        .help("The same row number needn't be the same person. Match the rows on a key first: `join(a, b, on=\"id\")`.")
}

fn may_be_truth(value: &Expr) -> bool {
    !matches!(value.ty, Type::Single(Kind::Number | Kind::Text)) || matches!(value.node, Node::Index(_))
}
