//! Names, types and suggestions: the syntax tree becomes a typed tree. It knows nothing of any one built-in.
//!
//! Checking goes on past an error. What failed has the type `Unknown`, which fits anywhere.

mod access;
mod assembly;
mod battery;
mod binding;
mod calls;
mod comparisons;
mod design;
mod domains;
mod each;
mod excluding;
mod expect;
mod explain;
mod following;
mod functions;
mod gathering;
mod groups;
mod implied;
mod including;
mod keys;
mod labels;
mod lineage;
mod lists;
mod load;
mod load_options;
mod mentions;
mod mismatch;
mod names;
mod naming;
mod operators;
mod passing;
mod reach;
mod reads;
mod save;
mod scope;
mod selection;
mod settings;
mod statements;
mod suggest;
mod tables;
mod tasks;
pub mod typed;
mod unweighted;
mod using;
mod weighing;

use std::sync::Arc;

pub use load_options::OPTIONS as LOAD_OPTIONS;
pub use mentions::Mentions;
pub use scope::{Bookmark, Scope};
pub use settings::SETTINGS;
pub use statements::{Session, Stop};
pub use tasks::{MISTAKE_OPTIONS, TASK_OPTIONS};

use crate::data::Cell;
use crate::diagnostic::source::{Sources, Span};
use crate::diagnostic::{Code, Diagnostic, limits};
use crate::present::Caution;
use crate::syntax::tree::{self, ExprKind};
use crate::text::{Label, Prose};
use crate::value::{Content, Drawing, Filter, Identity, RowsType, Type, Value};
use names::Frame;
use reads::read;
use typed::{Expr, Frozen, Node};

/// Distinct texts of one column that are searched for a suggestion. A column of ids can have millions.
const TEXTS_SEARCHED: usize = 5_000;
const FOLDED_VALUES: usize = 5_000_000;

/// Checks the expressions of one statement.
struct Checker<'a> {
    scope: &'a Scope,
    sources: &'a Sources,
    frame: Frame,
    /// The filter of `use`, and the rows for which it holds.
    filtered: Option<(&'a RowsType, &'a Arc<Filter>)>,
    /// Whether the statement is a `use`, which may go back to any table.
    is_in_use: bool,
    /// The rows of plausible values that stand beside what is being checked. Its statistics of those rows are pooled too.
    pooled_rows: Option<RowsType>,
    /// How many values that follow their rows the run is to remember.
    memos: std::cell::Cell<usize>,
    guard: Guard,
    /// The calls of the user's functions that are being checked, outermost first.
    calls: Vec<Span>,
    /// The function whose definition is being looked over, with its parameters still unknown.
    defining: Option<Arc<str>>,
    labels: foldhash::HashMap<Span, Label>,
    /// How many `for` it is inside.
    loops: usize,
    /// The places where those use their names, each with the entry that stands there for now.
    spellings: Vec<(Span, Label)>,
    depth: usize,
    effort: &'a mut Effort,
    found: Findings,
}

/// What is left for checking one script.
pub struct Effort {
    steps: usize,
    /// Values of constant columns that may still be worked out. Further ones are made when they are needed.
    folded: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { steps: limits::CHECKING_STEPS, folded: FOLDED_VALUES }
    }
}

/// How far the values that the checker knows may differ from those that the run will meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Guard {
    None,
    /// Under `where`, `by` or `bootstrap`, only some rows may count.
    Selection,
    /// In a branch of `if`, none may.
    Branch,
}

#[derive(Default)]
struct Findings {
    /// The statement's first expression, as it was written.
    subject: Option<Label>,
    errors: Vec<Diagnostic>,
    notes: Vec<Prose>,
    cautions: Vec<Caution>,
    /// Whether a name was used whose definition failed.
    blocked: bool,
    /// Whether it makes a column of plausible values.
    has_versions: bool,
    needs: Vec<usize>,
    releases: Vec<usize>,
    locals: usize,
    memos: usize,
    followed: Vec<Identity>,
    frozen: Vec<Frozen>,
    drawings: Vec<(Identity, Arc<Drawing>)>,
}

impl Findings {
    fn is_sound(&self, statement: &tree::Statement) -> bool {
        statement.errors.is_empty() && self.errors.is_empty() && !self.blocked
    }

    /// Keeps one of each note, where several entries of a `for` have made the same.
    fn drop_repeats(&mut self) {
        let mut seen = foldhash::HashSet::default();
        self.notes.retain(|note| seen.insert(note.to_string()));
    }
}

impl<'a> Checker<'a> {
    fn new(scope: &'a Scope, sources: &'a Sources, effort: &'a mut Effort) -> Self {
        let (frame, filtered, found) = (
            Frame::new(scope.now.clone()),
            scope.current_rows().zip(scope.filter.as_ref()),
            Findings::default(),
        );
        Self {
            scope,
            sources,
            frame,
            filtered,
            is_in_use: false,
            pooled_rows: None,
            memos: 0.into(),
            guard: Guard::None,
            calls: vec![],
            defining: None,
            labels: Default::default(),
            loops: 0,
            spellings: vec![],
            depth: 0,
            effort,
            found,
        }
    }

    fn expr(&mut self, expr: &tree::Expr) -> Expr {
        if (self.loops > 0 || !self.calls.is_empty()) && !self.may_go_on(expr.span) {
            return self.failed(expr.span);
        }
        let label = self.label(expr);
        self.found.subject.get_or_insert(label);
        self.depth += 1;
        let checked = limits::with_stack(|| self.dispatch(expr));
        self.depth -= 1;
        let checked = self.unless_doubted(checked);
        self.finished(checked)
    }

    /// An expression that is no part of another is looked over as a whole.
    fn finished(&mut self, checked: Expr) -> Expr {
        if self.depth > 0 { checked } else { self.looked_over(checked, false) }
    }

    /// The value of a `let`, which alone may hold plausible values.
    fn named(&mut self, expr: &tree::Expr) -> Expr {
        self.depth += 1;
        let checked = self.expr(expr);
        self.depth -= 1;
        self.looked_over(checked, true)
    }

    /// For the fields and calls that follow their rows, and for what a design or plausible values forbid.
    fn looked_over(&mut self, whole: Expr, is_named: bool) -> Expr {
        self.remark_on_unweighted(&whole);
        let is_sound = self.can_follow(&whole) && self.pools_all_versions(&whole, is_named);
        if is_sound { whole } else { self.failed(whole.span) }
    }

    fn dispatch(&mut self, expr: &tree::Expr) -> Expr {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => self.constant(Value::number(*number), span),
            ExprKind::Text(text) => self.constant(Value::Single(Cell::Text(text.clone())), span),
            ExprKind::Bool(truth) => self.constant(Value::Single(Cell::Bool(*truth)), span),
            ExprKind::Missing => self.constant(Value::MISSING, span),
            ExprKind::Hole => self.fail(
                Diagnostic::new(Code::Hole, span, "This is still to be filled in.")
                    .label("your answer goes here"),
            ),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Group(inner) => Expr { span, ..self.expr(inner) },
            ExprKind::List(entries) => self.list(entries, span),
            ExprKind::Block { lets, result } => self.block(lets, result, span),
            ExprKind::Call { function, arguments } => self.call(function, arguments, span),
            ExprKind::Field(whole, name) => self.field(whole, name, span),
            ExprKind::Index(column, index) => self.index(column, index, span),
            ExprKind::Negate(value) => self.negate(value, span),
            ExprKind::Not(value) => self.not(value, span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::In(value, list) => self.is_in(value, list, span),
            ExprKind::Range(first, last) => self.range(first, last, span),
            ExprKind::If { condition, then, otherwise } => self.choice([condition, then, otherwise], span),
            ExprKind::Select { value, condition, groups } => {
                self.select(value, condition.as_deref(), groups.as_deref(), span)
            }
            ExprKind::For { value, name, entries } => self.for_each(value, name, entries, span),
            ExprKind::Unreadable => self.failed(span),
        }
    }

    /// An expression where a result stands for its headline.
    fn plain(&mut self, expr: &tree::Expr) -> Expr {
        let checked = self.expr(expr);
        let plain = self.headline(checked);
        self.finished(plain)
    }

    fn guarded<T>(&mut self, guard: Guard, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard;
        self.guard = outer.max(guard);
        let checked = check(self);
        self.guard = outer;
        checked
    }

    fn text(&self, span: Span) -> &'a str {
        self.sources.text(span)
    }

    fn typed(&self, node: Node, ty: Type, span: Span) -> Expr {
        Expr { node, ty, span, label: self.label_at(span) }
    }

    /// A single value, or a loose column, that is written in the script.
    fn constant(&self, value: Value, span: Span) -> Expr {
        let ty = match &value {
            Value::Column(column) => {
                Type::Column(Content::known(column.cells(), false), RowsType::loose(Some(column.len())))
            }
            other => other.as_cell().and_then(Cell::kind).map_or(Type::Missing, Type::Single),
        };
        read(self.typed(Node::Constant(value), ty, span))
    }

    fn failed(&self, span: Span) -> Expr {
        self.typed(Node::Failed, Type::Unknown, span)
    }

    /// What rests on a statement that has failed.
    fn blocked(&mut self, span: Span) -> Expr {
        self.found.blocked = true;
        self.failed(span)
    }

    fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span;
        self.report(error);
        self.failed(span)
    }

    fn report(&mut self, mut error: Diagnostic) {
        if let Some(&call) = self.calls.first().filter(|call| !call.contains(error.span)) {
            // One wrong argument may trip many parts of a body.
            let same_call = |earlier: &Diagnostic| {
                earlier.code == error.code && earlier.also.iter().any(|(span, _)| *span == call)
            };
            if self.found.errors.iter().any(same_call) {
                return;
            }
            error = error.also(call, "in this call");
        }
        let errors = &mut self.found.errors;
        if errors.len() < limits::ERRORS_SHOWN && !errors.iter().any(|earlier| error.repeats(earlier)) {
            errors.push(error);
        }
    }

    /// Whether errors are still worth the search for a suggestion.
    fn is_reporting(&self) -> bool {
        self.found.errors.len() < limits::ERRORS_SHOWN
    }

    /// Whether a constant with so many values may be worked out now.
    fn may_fold(&mut self, values: usize) -> bool {
        self.effort.folded.checked_sub(values).map(|left| self.effort.folded = left).is_some() || values <= 1
    }

    fn new_local(&mut self) -> usize {
        self.found.locals += 1;
        self.found.locals - 1
    }
}
