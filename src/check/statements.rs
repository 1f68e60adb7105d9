//! Checks statements one after another, each in the scope that the earlier ones have made.

use std::sync::Arc;

use super::functions::variable;
use super::scope::{Closure, LAST_RESULT, Scope};
use super::suggest::free_name;
use super::typed::{Action, Expr, Node, Slot, Step};
use super::{Checker, Effort, Findings, Mentions};
use crate::data::read::Shelf;
use crate::diagnostic::{Code, Diagnostic, share_fixes};
use crate::host::Host;
use crate::library;
use crate::present::words::{agree, code, listed};
use crate::progress::Progress;
use crate::source::{Sources, Span};
use crate::syntax::tree::{self, Binding, Meant, Name, Statement, StatementKind, Words};
use crate::value::{RowsType, Type, Value};

/// Why a statement won't run.
#[derive(Clone, Debug)]
pub enum Stop {
    Failed(Vec<Diagnostic>),
    /// It uses a name whose definition failed.
    Blocked,
}

/// The checking of one script.
pub struct Session<'a> {
    pub scope: &'a mut Scope,
    pub sources: &'a Sources,
    pub host: &'a dyn Host,
    pub mentions: &'a Mentions,
    pub progress: &'a Progress,
    pub effort: &'a mut Effort,
    /// Remembers files from one script to the next.
    pub shelf: Option<&'a Shelf>,
}

impl Session<'_> {
    pub fn statement(&mut self, statement: &Statement) -> Result<Step, Stop> {
        let (action, Findings { errors, notes, cautions, blocked, needs, locals }) = self.action(statement);
        let mut errors: Vec<Diagnostic> = statement.errors.iter().cloned().chain(errors).collect();
        errors.sort_by_key(
            |error| if statement.span.contains(error.span) { error.span.start } else { usize::MAX },
        );
        share_fixes(&mut errors);
        match action {
            _ if !errors.is_empty() => Err(Stop::Failed(errors)),
            Some(action) if !blocked => Ok(Step { action, locals, needs, notes, cautions }),
            _ => Err(Stop::Blocked),
        }
    }

    /// The type of an expression, which defines nothing.
    pub fn type_of(&mut self, expr: &tree::Expr) -> Result<Type, Vec<Diagnostic>> {
        let (value, found) = self.check(|checker| checker.expr(expr));
        if found.errors.is_empty() { Ok(value.ty) } else { Err(found.errors) }
    }

    fn check<T>(&mut self, check: impl FnOnce(&mut Checker) -> T) -> (T, Findings) {
        let mut checker = Checker::new(self.scope, self.sources, self.effort);
        (check(&mut checker), checker.found)
    }

    fn action(&mut self, statement: &Statement) -> (Option<Action>, Findings) {
        let is_sound =
            |found: &Findings| statement.errors.is_empty() && found.errors.is_empty() && !found.blocked;
        match &statement.kind {
            StatementKind::Print(value) => {
                let (value, found) = self.check(|checker| checker.expr(value));
                let keep = self
                    .mentions
                    .has("ans")
                    .then(|| self.define(LAST_RESULT, "ans", &value, is_sound(&found)));
                (Some(Action::Print { value, keep }), found)
            }
            StatementKind::Let(Binding { name, value }) => {
                let (value, mut found) = self.check(|checker| checker.expr(value));
                found.errors.extend(self.name_taken(name, Some((statement.span, value.span))));
                let slot = self.define(&name.text, &name.text, &value, is_sound(&found));
                (Some(Action::Let { slot, value }), found)
            }
            StatementKind::Task { answer: Binding { name, value }, options } => {
                let ((value, terms), mut found) = self.check(|checker| checker.task(value, options));
                found.errors.extend(self.name_taken(name, None));
                let slot = self.define(&name.text, &name.text, &value, is_sound(&found));
                self.scope.task = Some(is_sound(&found).then(|| terms.clone()));
                (Some(Action::Task { slot, value, terms }), found)
            }
            StatementKind::Hint(_) => {
                self.check(|checker| checker.latest_task("hint", statement.span).map(|_| Action::Nothing))
            }
            StatementKind::Mistake { value, options, .. } => {
                self.check(|checker| checker.mistake(value, options, statement.span))
            }
            StatementKind::Load { path, name, options } => {
                let name = name.as_ref().filter(|name| &*name.text != "data");
                self.load_statement(path, name, options, statement)
            }
            StatementKind::Use(table) => {
                let (table, mut found) = self.check(|checker| {
                    checker.filtered = None;
                    checker.table_for(table, "use")
                });
                let slot = self.make_current(
                    if is_sound(&found) { table.ty.clone() } else { Type::Unknown },
                    table.span,
                    &mut found,
                );
                (Some(Action::Use { slot, table }), found)
            }
            StatementKind::Save { value, path } => {
                let (value, mut found) = self.check(|checker| checker.saved(value, path));
                found.errors.extend(self.save_to(path).err());
                (Some(Action::Save { value, path: path.text.clone(), span: path.span }), found)
            }
            StatementKind::Fn(function) => {
                let ((), found) = self.check(|checker| checker.definition(function));
                let closure = is_sound(&found)
                    .then(|| Arc::new(Closure { function: function.clone(), view: self.scope.now.clone() }));
                self.scope.functions.define(&function.name.text, closure, &mut self.scope.now);
                (Some(Action::Nothing), found)
            }
            StatementKind::Set(binding) => {
                let (setting, found) = self.check(|checker| checker.setting(binding));
                (setting.map(|setting| self.set(&binding.name.text, setting)), found)
            }
            StatementKind::Expect { claim, within } => {
                self.check(|checker| Some(Action::Expect(checker.claim(claim, within.as_ref()))))
            }
            StatementKind::Explain(value) => {
                self.check(|checker| Some(Action::Explain(checker.explained(value))))
            }
            StatementKind::Help(topic) => {
                let topic = topic.as_ref().map(|topic| topic.text.as_str());
                let own = topic.and_then(|topic| self.scope.functions.get(topic, &self.scope.now)?.as_ref());
                let definition = |closure: &Arc<Closure>| {
                    self.sources.text(closure.function.name.span.to(closure.function.body.span))
                };
                let page = own.map_or_else(
                    || library::help::page(topic),
                    |own| vec![crate::present::Block::Code(format!("fn {}", definition(own)))],
                );
                (Some(Action::Help(page)), Findings::default())
            }
            StatementKind::Unreadable(meant) => {
                let mut found = Findings::default();
                match meant {
                    Meant::Nothing => {}
                    Meant::Value(name) => self.define_failed(&name.text, name.span),
                    Meant::Task(name) => {
                        self.define_failed(&name.text, name.span);
                        self.scope.task = Some(None);
                    }
                    Meant::Function(name) => {
                        self.scope.functions.define(&name.text, None, &mut self.scope.now)
                    }
                    Meant::CurrentTable => drop(self.make_current(Type::Unknown, statement.span, &mut found)),
                }
                (None, found)
            }
        }
    }

    /// Defines `key` as `value`, which is called `name` in messages, and gives its slot.
    fn define(&mut self, key: &str, name: &str, value: &Expr, is_sound: bool) -> usize {
        let slot = self.scope.new_slot();
        if !is_sound {
            self.define_failed(key, value.span);
            return slot;
        }
        let meaning = match value.constant() {
            Some(constant) => Expr { node: Node::Constant(constant.clone()), ..value.clone() },
            None => variable(&name.into(), value, Slot::Global(slot)),
        };
        self.scope.values.define(key, meaning, &mut self.scope.now);
        slot
    }

    fn define_failed(&mut self, key: &str, span: Span) {
        let failed = Expr { node: Node::Failed, ty: Type::Unknown, span, label: key.into() };
        self.scope.values.define(key, failed, &mut self.scope.now);
    }

    fn load_statement(
        &mut self,
        path: &Words,
        name: Option<&Name>,
        options: &[Binding],
        statement: &Statement,
    ) -> (Option<Action>, Findings) {
        let mut found = Findings::default();
        found.errors.extend(name.and_then(|name| self.name_taken(name, None)));
        let called = name.map_or("data", |name| &name.text);
        let loaded = statement.errors.is_empty().then(|| self.load(path, called, options, statement.span));
        let loaded = loaded.and_then(|loaded| loaded.map_err(|error| found.errors.push(error)).ok());
        let (table, ty) = loaded.map_or((None, Type::Unknown), |loaded| {
            found.notes = loaded.notes;
            if let Some((name, key, ty)) = loaded.key {
                let node = Node::Constant(crate::value::Value::Table(key));
                self.define(name, name, &Expr { node, ty, span: path.span, label: name.into() }, true);
            }
            (Some(loaded.table), loaded.ty)
        });
        let slot = match name {
            Some(_) => self.define(
                called,
                called,
                &Expr { node: Node::Failed, ty, span: path.span, label: called.into() },
                table.is_some(),
            ),
            None => self.make_current(ty, path.span, &mut found),
        };
        (table.map(|table| Action::Load { slot, table, current: name.is_none() }), found)
    }

    /// Makes a table current and gives its slot. The slot holds all its rows, and any filter is kept beside it.
    fn make_current(&mut self, ty: Type, span: Span, found: &mut Findings) -> usize {
        let slot = self.scope.new_slot();
        self.scope.filtered = ty.rows().filter(|rows| rows.filtered).cloned();
        let ty =
            ty.rows().map_or(Type::Unknown, |rows| ty.on_rows(RowsType { filtered: false, ..rows.clone() }));
        if let Type::Table(table, _) = &ty {
            let has_column =
                |table: &crate::value::TableType, name: &str| !table.index().exactly(name).is_empty();
            let was_hidden = |name: &str| matches!(self.scope.table(), Some(Type::Table(earlier, _)) if has_column(earlier, name));
            let is_same = |name: &str, ty: &Type| {
                ty.content().is_some_and(|content| {
                    table
                        .index()
                        .exactly(name)
                        .iter()
                        .any(|&place| table.columns[place].1.identity == content.identity)
                })
            };
            let values = self.scope.values();
            let hidden: Vec<&str> = values
                .iter()
                .filter(|(name, ty)| {
                    (has_column(table, name) || *name == "data")
                        && !ty.is_unknown()
                        && !was_hidden(name)
                        && !is_same(name, ty)
                })
                .map(|(name, _)| *name)
                .collect();
            if !hidden.is_empty() {
                let (names, n) = (listed(hidden.iter().map(code), "and"), hidden.len());
                found.notes.push(format!(
                    "This table has its own {names}, which {} what was named so before.",
                    agree(n, "hides", "hide")
                ));
            }
        }
        let node = if ty.is_unknown() { Node::Failed } else { Node::Variable(Slot::Global(slot), None) };
        self.scope.now.table = Some(Arc::new(Expr { node, ty, span, label: "data".into() }));
        slot
    }

    /// The error for naming a value as the current table or one of its columns. `definition` is a `let` and its value.
    fn name_taken(&self, name: &Name, definition: Option<(Span, Span)>) -> Option<Diagnostic> {
        let Some(Type::Table(table, _)) = self.scope.table() else { return None };
        let (typed, value) =
            (self.sources.text(name.span), definition.map(|(_, value)| self.sources.text(value)));
        if &*name.text == "data" {
            let error = Diagnostic::new(
                Code::NameTaken,
                name.span,
                "`data` is the current table, and `let` wouldn't change which columns are in scope.",
            );
            let error = error.label("already in use").help("`use` makes a table the current one.");
            return Some(match definition.zip(value) {
                Some(((statement, _), value)) => error.fix(statement, format!("use {value}")),
                None => error,
            });
        }
        table.index().exactly(&name.text).first()?;
        let message = format!(
            "`{}` is a column of the current table. A range of columns would go on reading the old one.",
            name.text
        );
        let filter = if self.scope.filtered.is_some() {
            ". That starts again from all rows, so repeat the `where` after it"
        } else {
            ""
        };
        let replace = value.map_or(String::new(), |value| {
            format!(", or replace the column itself: `use [data, {typed} = {value}]`{filter}")
        });
        let error = Diagnostic::new(Code::NameTaken, name.span, message).label("already a column");
        Some(
            error
                .help(format!("Choose a new name{replace}."))
                .fix(name.span, free_name(&name.text, table.index())),
        )
    }

    fn save_to(&mut self, path: &Words) -> Result<(), Diagnostic> {
        let file = self.host.locate(&path.text);

        if let Some((_, reason)) = self.scope.protected.iter().find(|(protected, _)| *protected == file) {
            let message = format!("`{}` {reason}, so `save` won't overwrite it.", path.text);
            return Err(Diagnostic::new(Code::File, path.span, message)
                .help("Save under another name, so that the original stays as it is."));
        }
        self.scope.unsaved.push(file);
        Ok(())
    }
}

impl Checker<'_> {
    fn table_for(&mut self, table: &tree::Expr, word: &str) -> Expr {
        let table = self.plain(table);
        self.require_table(table, word)
    }

    pub(super) fn require_table(&mut self, table: Expr, word: &str) -> Expr {
        if matches!(table.ty, Type::Table(..) | Type::Unknown) {
            return table;
        }
        let error = Diagnostic::new(
            Code::WrongType,
            table.span,
            format!("`{word}` needs a table, but `{}` is {}.", table.label, table.ty.in_words()),
        );
        let text = self.text(table.span);
        self.fail(match &table.ty {
            Type::Column(content, _) if content.kind == crate::data::Kind::Bool && word == "use" => error
                .help("To keep only some rows, filter the table.")
                .fix(table.span, format!("data where {text}")),
            Type::Column(..) => {
                error.help("Square brackets make a table of columns.").fix(table.span, format!("[{text}]"))
            }
            Type::Single(crate::data::Kind::Text) if word == "use" => {
                error.help(format!("To read a file, write `load {text}`."))
            }
            _ => error.help("Named values make a table of one row: `[mean = mean(x), sd = sd(x)]`."),
        })
    }

    fn explained(&mut self, value: &tree::Expr) -> Expr {
        let value = self.expr(value);
        let error = Diagnostic::new(
            Code::NoWorking,
            value.span,
            "`explain` works through one function's formula, as in `explain sd(x)`.",
        );
        match &value.node {
            _ if value.ty.is_plot() => self.fail(
                error
                    .label("a plot")
                    .help("Leave out `plot` to see the working, or `explain` to see the plot."),
            ),
            Node::Field(whole, _) if matches!(whole.node, Node::Call(..)) => {
                self.fail(error.fix(value.span, self.text(whole.span)))
            }
            Node::By { .. } => self.fail(error.help("Choose one group with `where` in place of `by`.")),
            Node::Constant(Value::Single(_)) | Node::Binary(..) | Node::Negate(_) | Node::Index(_) => {
                self.fail(error.label("not a call"))
            }
            _ => value,
        }
    }
}
