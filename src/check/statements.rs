//! Checks statements one after another, each in the scope that the earlier ones have made.

use std::sync::Arc;

use super::functions::variable;
use super::scope::{Closure, LAST_RESULT, Scope};
use super::typed::{Action, Expr, Node, Slot, Step};
use super::{Checker, Effort, Findings, Mentions};
use crate::data::read::FileCache;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::source::{Sources, Span};
use crate::host::{Host, Progress};
use crate::library;
use crate::present::Block;
use crate::syntax::tree::{self, Binding, Meant, Statement, StatementKind};
use crate::value::{Identity, Type};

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
    pub cache: Option<&'a FileCache>,
}

impl Session<'_> {
    pub fn statement(&mut self, statement: &Statement) -> Result<Step, Stop> {
        let replaced = self.replaced_by(statement);
        let since = Identity::fresh();
        let (action, mut found) = self.action(statement);
        self.record_drawings(&mut found);
        if let Some(Action::Let { value, .. } | Action::Use { table: value, .. }) = &action {
            self.scope.record_unweighted(value, since);
        }
        found.followed.sort_unstable();
        found.followed.dedup();
        found.followed.iter().for_each(|&rows| self.scope.lineage.shorten(rows));
        found.releases.extend(replaced);
        let Findings { errors, notes, cautions, needs, releases, locals, memos, followed, frozen, .. } =
            found;
        let mut errors: Vec<Diagnostic> = statement.errors.iter().cloned().chain(errors).collect();
        errors.sort_by_key(
            |error| if statement.span.contains(error.span) { error.span.start } else { usize::MAX },
        );
        match action {
            _ if !errors.is_empty() => Err(Stop::Failed(errors)),
            Some(action) if !found.blocked => {
                let subject = found.subject.unwrap_or_default();
                Ok(Step {
                    action,
                    subject,
                    locals,
                    needs,
                    releases,
                    followed,
                    memos,
                    frozen,
                    notes,
                    cautions,
                })
            }
            _ => Err(Stop::Blocked),
        }
    }

    /// The type of an expression, which defines nothing.
    pub fn type_of(&mut self, expr: &tree::Expr) -> Result<Type, Vec<Diagnostic>> {
        let (value, found) = self.check(|checker| checker.expr(expr));
        if found.errors.is_empty() { Ok(value.ty) } else { Err(found.errors) }
    }

    /// The slot of the earlier value of the name that `statement` defines, if nothing else leads to it.
    fn replaced_by(&self, statement: &Statement) -> Option<usize> {
        let name = match &statement.kind {
            StatementKind::Print(_) if self.mentions.has("ans") => LAST_RESULT,
            other => other.value_name().map(|name| &*name.text).filter(|name| *name != "data")?,
        };
        self.scope.released_by(self.scope.values.get(name, &self.scope.now))
    }

    pub(super) fn record_drawings(&mut self, found: &mut Findings) {
        for (rows, drawing) in found.drawings.drain(..) {
            self.scope.lineage.add_drawing(rows, drawing, self.scope.slots);
        }
    }

    pub(super) fn check<T>(&mut self, check: impl FnOnce(&mut Checker) -> T) -> (T, Findings) {
        let mut checker = Checker::new(self.scope, self.sources, self.effort);
        let (checked, found) =
            (check(&mut checker), Findings { memos: checker.memos.get(), ..checker.found });
        self.scope.has_versions |= found.has_versions;
        (checked, found)
    }

    fn action(&mut self, statement: &Statement) -> (Option<Action>, Findings) {
        let is_sound = |found: &Findings| found.is_sound(statement);
        match &statement.kind {
            StatementKind::Print(value) => {
                let (value, mut found) = self.check(|checker| match checker.exclusion_with_where(value) {
                    Some(error) => checker.fail(error),
                    None => checker.expr(value),
                });
                let keep = self
                    .mentions
                    .has("ans")
                    .then(|| self.define_computed(LAST_RESULT, "ans", &value, &mut found, statement));
                (Some(Action::Print { value, keep }), found)
            }
            StatementKind::Let(Binding { name, value }) => {
                let (value, mut found) = self.check(|checker| match checker.named(value) {
                    default if statement.is_param => checker.param(name, default, statement.span),
                    value => value,
                });
                // Without its `let`, as in `sex = "male"`, it may be meant as a comparison.
                if !statement.errors.iter().any(|error| error.span.contains(name.span)) {
                    let definition = (!statement.is_param).then_some((statement.span, value.span));
                    found.errors.extend(self.name_taken(name, definition));
                }
                self.scope.param_names.extend(statement.is_param.then(|| name.clone()));
                let slot = self.define_computed(&name.text, &name.text, &value, &mut found, statement);
                (Some(Action::Let { slot, value }), found)
            }
            StatementKind::Task { answer: Binding { name, value }, options } => {
                let ((value, terms), mut found) = self.check(|checker| checker.task(value, options));
                found.errors.extend(self.name_taken(name, None));
                let slot = self.define_computed(&name.text, &name.text, &value, &mut found, statement);
                self.scope.task = Some(is_sound(&found).then(|| terms.clone()));
                (Some(Action::Task { slot, value, terms: Box::new(terms) }), found)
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
            StatementKind::Include { statements, .. } => self.include_statement(statements, statement),
            StatementKind::Quote(value) => self.check(|checker| Some(Action::Quote(checker.quoted(value)))),
            StatementKind::Use(table) => self.use_statement(table, statement),
            StatementKind::Exclude { verb, condition, reason } => {
                self.exclude_statement(*verb, condition, reason.as_ref(), statement)
            }
            StatementKind::Design(options) => self.design_statement(options, statement),
            StatementKind::Save { value, path } => {
                let (value, mut found) = self.check(|checker| checker.saved(value, path));
                found.errors.extend(self.save_to(path).err());
                (Some(Action::Save { value, path: path.text.clone(), span: path.span }), found)
            }
            StatementKind::Fn(function) => {
                let ((), found) = self.check(|checker| checker.definition(function));
                let closure = is_sound(&found)
                    .then(|| Arc::new(Closure { function: function.clone(), view: self.scope.now.clone() }));
                self.scope.captured = self.scope.slots;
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
                    |own| vec![Block::Code(format!("fn {}", definition(own)))],
                );
                (Some(Action::Help(page)), Findings::default())
            }
            StatementKind::Unreadable(meant) => {
                let mut found = Findings::default();
                match meant {
                    Meant::Nothing | Meant::Quote => {}
                    Meant::AnyNames => self.scope.lacks_names = true,
                    Meant::Value(name) => self.define_failed(&name.text, name.span),
                    Meant::Task(name) => {
                        self.define_failed(&name.text, name.span);
                        self.scope.task = Some(None);
                    }
                    Meant::Function(name) => {
                        self.scope.functions.define(&name.text, None, &mut self.scope.now)
                    }
                    Meant::Design => self.fail_design(),
                    Meant::CurrentRows => self.fail_current(statement.span, &mut found),
                    Meant::CurrentTable => drop(self.make_current(Type::Unknown, statement.span, &mut found)),
                }
                (None, found)
            }
        }
    }

    /// As [`Session::define`], for a value that may rest on the rows of tables.
    fn define_computed(
        &mut self,
        key: &str,
        name: &str,
        value: &Expr,
        found: &mut Findings,
        statement: &Statement,
    ) -> usize {
        self.record_drawings(found);
        let basis = self.scope.basis_of(value);
        let slot = self.define(key, name, value, found.is_sound(statement));
        self.scope.bases.extend((!basis.is_empty()).then_some((slot, basis)));
        slot
    }

    /// Defines `key` as `value`, which is called `name` in messages, and gives its slot.
    pub(super) fn define(&mut self, key: &str, name: &str, value: &Expr, is_sound: bool) -> usize {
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
}
