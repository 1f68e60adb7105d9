//! Runs the typed tree over a selection of rows. It knows nothing of any one built-in.

mod budget;
mod calls;
mod choice;
mod current;
mod defined;
mod each;
mod expect;
mod focus;
mod gather;
mod grouping;
mod groups;
mod lineage;
mod many_groups;
mod memory;
mod printing;
mod rounds;
mod saving;
mod statements;
mod tables;
mod usage;
mod versions;
mod weighting;

pub use budget::Cost;
pub use defined::Defined;
pub use statements::{Effect, State};

use std::sync::{Arc, OnceLock};

use crate::check::typed::{Expr, Node, Slot};
use crate::data::{Cell, Column, Draw, Kind};
use crate::diagnostic::limits::with_stack;
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::host::Progress;
use crate::stats::random::Random;
use crate::syntax::tree::Operator;
use crate::text::Prose;
use crate::value::operators::{self, Live};
use crate::value::{Identity, Outcome, Type, Value, lists};
use expect::Compared;
use focus::{Focus, Note, NoteKind};
use memory::MemoryBudget;
use usage::Usage;
use weighting::{Inner, Round};

type Evaluated<T = Value> = Result<T, Diagnostic>;

/// What evaluating one node counts for against [`crate::diagnostic::limits::REPEATED_WORK`], where each value counts 1.
const NODE_WORK: f64 = 20.0;

/// Evaluates the expressions of one statement. Each thread has its own.
#[derive(Clone)]
struct Evaluator<'a> {
    state: &'a State,
    progress: &'a Arc<Progress>,
    /// Whether it evaluates one round or group of many. Only the outermost count as progress.
    is_in_round: bool,
    locals: Vec<Option<Local>>,
    /// The rows chosen by each `where`, `by` and `bootstrap` around the expression, outermost first.
    foci: Vec<Focus<'a>>,
    random: Random,
    notes: Vec<Note>,
    witnesses: Vec<Compared<'a>>,
    cost: Cost,
    /// What `cost` may come to.
    allowed: Cost,
    budget: MemoryBudget,
    /// About how often the expression is evaluated, because of the rounds and groups around it.
    times: f64,
    /// The named values that have followed their rows.
    memos: &'a [OnceLock<Value>],
    /// Where the rows of the tables that it has drawn came from.
    draws: Vec<(Identity, Arc<[Draw]>)>,
    /// The rows behind the numbers that wait for their operator.
    usages: Vec<Usage>,
    /// How many operators and names around the expression want to know those rows.
    watchers: usize,
    /// Whether it is inside `repeat` or `bootstrap`.
    is_simulating: bool,
    /// How many blocks and function bodies it is inside.
    blocks: usize,
    /// The weights that take the place of a design's own.
    round: Option<Round>,
    /// The statistics that have been computed inside the arguments of another, if it is there.
    inner: Option<Vec<Inner>>,
    /// Which plausible value is being worked with.
    version: Option<usize>,
    /// Whether `bootstrap` has drawn its rows.
    is_resampled: bool,
}

#[derive(Clone)]
struct Local {
    outcome: Outcome,
    /// How many foci it was computed under. Only later ones restrict it.
    depth: usize,
    /// A fault in a row that doesn't take the branch in which it was computed. It counts if all its rows are used.
    excused: Option<Diagnostic>,
    usages: Vec<Usage>,
}

impl<'a> Evaluator<'a> {
    /// The value of `expr`, in which every row counts.
    fn value(&mut self, expr: &'a Expr) -> Evaluated {
        Ok(self.outcome(expr, Live::ALL)?.value)
    }

    /// The value of an operand, in which a fault counts only in the rows that are `live`.
    fn operand(&mut self, expr: &'a Expr, live: Live) -> Evaluated {
        Ok(self.outcome(expr, live)?.value)
    }

    /// An operand that must be true or false.
    fn truth(&mut self, expr: &'a Expr, live: Live) -> Evaluated {
        let value = self.operand(expr, live)?;
        operators::two_valued((&value, &expr.label))
            .map_err(|fault| fault.at(expr.span).label("not a yes or a no"))?;
        Ok(value)
    }

    fn outcome(&mut self, expr: &'a Expr, live: Live) -> Evaluated<Outcome> {
        if let Node::Constant(value) = &expr.node {
            return Ok(value.clone().into());
        }
        let (held, used) = (self.budget.held, self.usages.len());
        let outcome = with_stack(|| match &expr.node {
            Node::Variable(slot, _) => self.variable(*slot, live),
            Node::Read { source, ambient } => self.read(source, *ambient, live),
            Node::Follow { source, from, memo } => self.follow(source, *from, *memo, live).map(Outcome::from),
            Node::Block { lets, result, is_call } => {
                self.block(lets, result, live).map_err(|error| called_from(error, expr, *is_call))
            }
            Node::Call(site, arguments) => {
                self.call(site, arguments, expr, live).map(|outcome| self.noted(outcome, expr))
            }
            Node::Where { over, condition } => self.over_chosen_rows(over, condition),
            Node::By { over, groups, keys, gather } => self.by(over, groups, keys, gather, expr),
            Node::For(each) => self.for_each(each, expr),
            _ => self.plain(expr, live).map(Outcome::from),
        })?;
        debug_assert!(
            outcome.value.is_of(&expr.ty),
            "`{}` is no {}: {:?}",
            expr.label,
            expr.ty,
            outcome.value
        );
        if outcome.value.rows().is_some() {
            self.usages.truncate(used);
        }
        // Reading a variable, or a part of one, touches none of its values.
        let made = Some(&outcome.value).filter(|_| expr.root().is_none());
        self.spend(made, expr.span)?;
        self.hold(&outcome.value, expr, held)?;
        Ok(outcome)
    }

    /// Makes notes of what a call has to say beside its value.
    fn noted(&mut self, mut outcome: Outcome, call: &Expr) -> Outcome {
        if let (Value::Table(table), Some(rows), false) = (&outcome.value, call.ty.rows(), self.is_in_round) {
            self.draws.extend(table.draws().map(|draws| (rows.identity, draws.clone())));
        }
        // In a column, such a row shows as missing.
        if !matches!(outcome.value, Value::Column(_)) {
            self.note_incomplete(call, outcome.left_out);
        }
        if !outcome.notes.is_empty() {
            let kind = NoteKind::Reported(
                call.label.clone(),
                Prose::joined(std::mem::take(&mut outcome.notes), " "),
            );
            self.note(Note { span: call.span, kind, count: 1 });
        }
        outcome
    }

    #[inline]
    fn note_incomplete(&mut self, call: &Expr, count: usize) {
        if count > 0 {
            self.note(Note { span: call.span, kind: NoteKind::Incomplete(call.label.clone()), count });
        }
    }

    /// The nodes whose value comes with no reading but its own.
    fn plain(&mut self, expr: &'a Expr, live: Live) -> Evaluated {
        let computed = match &expr.node {
            Node::Field(whole, field) => {
                if field.name == "value"
                    && let Some(headline) = self.headline_in_round(whole)?
                {
                    return Ok(Value::number(headline));
                }
                let Value::Record(record) = self.value(whole)? else {
                    unreachable!("only results have fields")
                };
                // A result under `design counts=` has seen each row as often as it counts.
                (field.get)(&*record).map(|value| {
                    let once =
                        value.rows().filter(|_| !self.is_resampled).and_then(|rows| rows.without_repeats());
                    once.map_or(value.clone(), |rows| value.seen_on(&rows))
                })
            }
            Node::Column(table, place) => Ok(Value::Column(self.table(table, live)?.column(*place).column)),
            Node::OpenColumn(table, name) => {
                tables::open_column(&self.table(table, live)?, name, &table.label)
            }
            Node::Columns(table, places) => Ok(Value::Table(self.table(table, live)?.select(places))),
            Node::Index(parts) => index(&self.value(&parts[0])?, &parts[0].label, &self.value(&parts[1])?),
            Node::Negate(value) => Ok(operators::negate(&self.operand(value, live)?)),
            Node::Not(value) => Ok(operators::not(&self.truth(value, live)?)),
            Node::Binary(operator, sides) => return self.binary(*operator, sides, expr, live),
            Node::Claim(comparison, sides, tolerance) => {
                return self.claim(*comparison, sides, *tolerance, expr, live);
            }
            Node::In(sides) => Ok(operators::is_in(&self.operand(&sides[0], live)?, &self.value(&sides[1])?)),
            Node::Range(ends) => lists::range(number(&self.value(&ends[0])?), number(&self.value(&ends[1])?)),
            Node::If(parts) => return self.choice(parts, expr, live),
            Node::List(parts) => {
                let values = parts.iter().map(|part| self.value(part)).collect::<Evaluated<Vec<_>>>()?;
                lists::list(kind_of(expr), &values).map(|cells| Value::Column(Column::new(cells)))
            }
            Node::Table(parts, layout) => {
                let values =
                    parts.iter().map(|part| self.operand(part, live)).collect::<Evaluated<Vec<_>>>()?;
                tables::assemble(parts, values, layout, &expr.ty)
            }
            Node::Filter { value, slot, condition } => return self.filter(value, *slot, condition, live),

            _ => unreachable!("a statement that passed the checker has no other node here"),
        };
        computed.map_err(|fault| fault.at(expr.span))
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: &'a [Expr; 2],
        whole: &Expr,
        live: Live,
    ) -> Evaluated {
        let side = if matches!(operator, Operator::And | Operator::Or) { Self::truth } else { Self::operand };
        let is_watched = matches!((operator, &whole.ty), (Operator::Arithmetic(_), Type::Single(_)));
        let start = self.usages.len();
        let (a, middle, b) = self.watching(is_watched, |evaluator| {
            Ok((side(evaluator, left, live)?, evaluator.usages.len(), side(evaluator, right, live)?))
        })?;
        if is_watched && self.usages.len() > middle {
            self.compare_usages(start, middle, whole);
        }
        if self.watchers == 0 {
            self.usages.truncate(start);
        }
        let (a, b) = ((&a, &*left.label), (&b, &*right.label));
        let computed = match operator {
            Operator::Arithmetic(operator) => operators::arithmetic(operator, a, b, live),
            Operator::Comparison(comparison) => operators::compare(comparison, a, b, None),
            Operator::And | Operator::Or => operators::logic(operator == Operator::Or, a, b),
        };
        computed.map_err(|fault| fault.at(whole.span))
    }

    fn variable(&mut self, slot: Slot, live: Live) -> Evaluated<Outcome> {
        if self.is_watching() {
            let usages = match slot {
                Slot::Global(slot) => self.state.usages.get(&slot),
                Slot::Local(slot) => self.locals[slot].as_ref().map(|local| &local.usages),
            };
            self.usages.extend(usages.into_iter().flatten().cloned());
        }
        let outcome = match slot {
            Slot::Global(slot) => self.state.global(slot),
            Slot::Local(slot) => match &self.locals[slot] {
                Some(Local { excused: Some(fault), .. }) if live.is_all() => return Err(fault.clone()),
                local => local.as_ref().map(|local| &local.outcome),
            },
        };
        Ok(self.of_name(outcome.expect("a variable is filled before it is read")))
    }

    fn block(&mut self, lets: &'a [(usize, Expr)], result: &'a Expr, live: Live) -> Evaluated<Outcome> {
        self.blocks += 1;
        let outcome = self.name_locals(lets, live).and_then(|()| self.outcome(result, live));
        self.blocks -= 1;
        lets.iter().for_each(|(slot, _)| self.locals[*slot] = None);
        outcome
    }

    fn name_locals(&mut self, lets: &'a [(usize, Expr)], live: Live) -> Evaluated<()> {
        for (slot, value) in lets {
            let start = self.usages.len();
            let computed = self
                .watching(value.ty.rows().is_none(), |evaluator| evaluator.held_by_name(value, Live::ALL));
            let usages = self.usages.split_off(start);
            let (outcome, excused) = match computed {
                Err(fault) if is_undefined(&fault) && !live.is_all() && value.ty.rows().is_some() => {
                    (self.held_by_name(value, live)?, Some(fault))
                }
                outcome => (outcome?, None),
            };
            self.locals[*slot] = Some(Local { outcome, depth: self.foci.len(), excused, usages });
        }
        Ok(())
    }

    fn table(&mut self, table: &'a Expr, live: Live) -> Evaluated<crate::data::Table> {
        let Value::Table(table) = self.operand(table, live)? else {
            unreachable!("the checker found this to be a table")
        };
        Ok(table)
    }

    fn go_on(&self, span: crate::diagnostic::source::Span) -> Evaluated<()> {
        match self.progress.is_stopped() {
            true => Err(Fault::stopped().at(span)),
            false => Ok(()),
        }
    }
}

/// Whether an error comes from the values in the chosen rows, so that other rows may do better.
fn is_undefined(error: &Diagnostic) -> bool {
    matches!(error.code, Code::Undefined | Code::OutOfRange)
}

/// An error in a function's body also shows the outermost call.
fn called_from(mut error: Diagnostic, call: &Expr, is_call: bool) -> Diagnostic {
    const LABEL: &str = "in this call";
    if !is_call || call.span.contains(error.span) {
        return error;
    }
    error.also.retain(|(_, label)| label != LABEL);
    error.also(call.span, LABEL)
}

fn kind_of(expr: &Expr) -> Kind {
    expr.ty.plain().kind().unwrap_or(Kind::Number)
}

fn number(value: &Value) -> f64 {
    value.as_cell().map_or(f64::NAN, Cell::number)
}

fn index(column: &Value, label: &str, index: &Value) -> Result<Value, Fault> {
    let Value::Column(column) = column else { unreachable!("only columns are indexed") };
    let place = |index: f64| lists::place(index, column.len(), label);
    let Value::Column(indexes) = index else { return Ok(Value::Single(column.get(place(number(index))?))) };
    let gathered =
        |&index: &f64| if index.is_nan() { Ok(u32::MAX) } else { place(index).map(|place| place as u32) };
    let places = indexes.cells().numbers().iter().map(gathered).collect::<Result<Vec<_>, _>>()?;
    Ok(Value::Column(column.gather(&places)))
}
