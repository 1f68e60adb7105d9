//! `e.field` and `e[i]`.

use super::reads::exempt;
use super::suggest::{unknown_column, unknown_field};
use super::typed::{Expr, Node};
use super::{Checker, Guard};
use crate::data::Kind;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic};
use crate::library;
use crate::syntax::tree::{self, ExprKind, Name};
use crate::value::lists::place;
use crate::value::show::spelled;
use crate::value::{Content, Field, RowsType, Type};

impl Checker<'_> {
    /// A result's `.value`, if it has one. Anything else stays as it is.
    pub(super) fn headline(&self, whole: Expr) -> Expr {
        let Type::Record(record) = &whole.ty else { return whole };
        let value = record.field("value").cloned();
        self.standing_for(whole, value)
    }

    /// One field of a result under the result's own label, or the result itself if there is no such field.
    pub(super) fn standing_for(&self, whole: Expr, field: Option<(&'static Field, Type)>) -> Expr {
        let Some((field, ty)) = field else { return whole };
        let (span, label) = (whole.span, whole.label.clone());
        Expr { label, ..self.part(whole, ty, span, |whole| Node::Field(whole, field)) }
    }

    pub(super) fn field(&mut self, whole: &tree::Expr, name: &Name, span: Span) -> Expr {
        if let Some(error) = self.dotted_header(whole, span) {
            return self.fail(error);
        }
        let whole = self.expr(whole);
        let label = whole.label.clone();
        if let Type::Record(record) = whole.ty.clone() {
            if let Some((field, ty)) = record.field(&name.text).cloned() {
                return self.part(whole, ty, span, |whole| Node::Field(whole, field));
            }
            if !matches!(whole.ty.plain(), Type::Table(table, _) if !table.index().find(&name.text).is_empty())
            {
                return self.fail(unknown_field(&record, &label, name));
            }
        }
        let whole = self.headline(whole);
        let battery = whole.ty.table().and_then(|table| table.battery.clone());
        if let Some(group) = battery.as_ref().and_then(|battery| battery.group(&name.text)) {
            return self.group(whole, group, span);
        }
        match (&whole.ty, self.column_called(&whole, name)) {
            (Type::Unknown, _) => self.failed(span),
            (_, Err(error)) => self.fail(error),
            (_, Ok(Some(column))) => self.typed(column.node, column.ty, span),
            (Type::Table(table, _), _) if table.open => self.open_column(whole, name, span),
            (Type::Table(table, _), _) => self.fail(unknown_column(table, &label, name)),
            // Whether a function gives an estimate or a plain number is easy to forget, and harmless here.
            (Type::Single(_), _) if &*name.text == "value" => Expr { span, ..whole },
            (ty, _) => {
                let error = Diagnostic::new(
                    Code::WrongType,
                    name.span,
                    format!("`{label}` is {}, which has no fields.", ty.in_words()),
                );
                let error = error.label("not known");
                self.fail(match (ty, library::find(&name.text)) {
                    (Type::Column(..), Some(function)) => error
                        .help(format!(
                            "`{}` is a function, which takes the column in brackets.",
                            function.name
                        ))
                        .fix(span, format!("{}({})", function.name, self.text(whole.span))),
                    (Type::Single(Kind::Number), _)
                        if ["se", "pe", "low", "high"].contains(&&*name.text)
                            && whole.constant().is_none() =>
                    {
                        error
                            .help(
                                "A plain number has no sampling error, but `bootstrap` can find one for it.",
                            )
                            .fix(whole.span, format!("bootstrap({})", self.text(whole.span)))
                    }
                    _ => error,
                })
            }
        }
    }

    /// R writes headers such as `Solar.R`, which read here as a field of something unknown.
    fn dotted_header(&mut self, whole: &tree::Expr, span: Span) -> Option<Diagnostic> {
        let first = std::iter::successors(Some(whole), |part| {
            if let ExprKind::Field(inner, _) = &part.kind { Some(&**inner) } else { None }
        })
        .take(10)
        .last()?;
        let (ExprKind::Name(first), Type::Table(table, _)) =
            (&first.kind, self.frame.view.table.as_ref()?.ty.clone())
        else {
            return None;
        };
        let typed = self.text(span);
        let header = table.headers().find(|header| header.eq_ignore_ascii_case(typed))?;
        let is_holder = self
            .meaning(first)
            .ok()?
            .is_some_and(|first| matches!(first.ty, Type::Table(..) | Type::Record(_)));
        let message = format!(
            "A `.` picks a field, so the column `{header}` is written with `_` in its place, or in backticks."
        );
        (!is_holder).then(|| Diagnostic::new(Code::ForeignSyntax, span, message).fix(span, spelled(header)))
    }

    pub(super) fn open_column(&self, table: Expr, name: &Name, span: Span) -> Expr {
        let ty = table
            .ty
            .rows()
            .map_or(Type::Unknown, |rows| Type::Column(Content::of(Kind::Number), rows.clone()));
        self.part(table, ty, span, |table| Node::OpenColumn(table, name.text.clone()))
    }

    pub(super) fn index(&mut self, column: &tree::Expr, index: &tree::Expr, span: Span) -> Expr {
        let (column, index) = (self.plain(column), exempt(self.plain(index)));
        // Only the chosen rows are counted, so a message names the condition too.
        let column = match column.node {
            Node::Filter { .. } => self.typed(column.node, column.ty, column.span),
            _ => column,
        };
        let (label, chosen) = (&column.label, self.text(index.span));
        let ty = match (&column.ty, &index.ty) {
            (Type::Unknown, _) | (_, Type::Unknown) => return self.failed(span),
            (Type::Column(content, _), Type::Single(Kind::Number)) => Type::Single(content.kind),
            (Type::Column(content, _), Type::Column(Content { kind: Kind::Number, .. }, _)) => {
                Type::Column(content.rearranged(), RowsType::loose(None))
            }
            (Type::Column(..) | Type::Table(..), Type::Column(Content { kind: Kind::Bool, .. }, _)) => {
                let error = Diagnostic::new(
                    Code::ForeignSyntax,
                    index.span,
                    "Rows are chosen with `where`, not with square brackets.",
                );
                return self.fail(
                    error
                        .label("a condition")
                        .fix(span, format!("({} where {chosen})", self.text(column.span))),
                );
            }
            (Type::Table(table, _), _) => {
                let first = table.names().next().map_or("x".into(), spelled);
                let error = Diagnostic::new(
                    Code::WrongType,
                    span,
                    format!("`{label}` is a table, and only a column can be indexed."),
                );
                return self.fail(match index.constant_text() {
                    Some(name) => error.fix(span, format!("{}.{}", self.text(column.span), spelled(name))),
                    None => error.help(format!(
                        "Take a column first, as in `{label}.{first}[1]`, or choose rows with `where`."
                    )),
                });
            }
            (Type::Column(..), other) => {
                let message =
                    format!("An index is a number, counted from 1, but this is {}.", other.in_words());
                return self.fail(Diagnostic::new(Code::WrongType, index.span, message));
            }
            (other, _) => {
                let message = format!("`{label}` is {}, and only a column can be indexed.", other.in_words());
                return self.fail(Diagnostic::new(Code::WrongType, span, message));
            }
        };
        let length = column.ty.rows().and_then(|rows| rows.total).unwrap_or(usize::MAX);
        let wanted = index.constant_cell().filter(|_| self.guard != Guard::Branch);
        if let Some(Err(fault)) = wanted.map(|wanted| place(wanted.number(), length, label)) {
            return self.fail(fault.at(index.span));
        }
        self.copied_from(&column, &ty);
        self.typed(Node::Index(Box::new([column, index])), ty, span)
    }
}
