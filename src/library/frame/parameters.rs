//! The types of parameters that take single values, results and settings.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Accepts, Figure, Probability, Role, Spec, Surroundings, Written};
use crate::data::{Cases, Cell, Cells, Column, Exclusions, Kind, Table};
use crate::diagnostic::Fault;
use crate::library::cautions::Whole;
use crate::present::Report;
use crate::stats::moments::Divisor;
use crate::stats::random::Random;
use crate::text::Label;
use crate::value::{Declaration, ESTIMATE, Estimator, Record, Value};

/// A type of parameter: what the checker lets through, and what the built-in's body then receives.
pub trait Param {
    type Rust;
    const SPEC: Spec;
    /// What `help` says of a parameter that has no doc comment of its own.
    const DOC: &'static str = "";

    /// The argument is of the right type, in its domain, and not missing.
    fn take(argument: Argument) -> Result<Self::Rust, Fault>;

    /// As [`Param::take`], for a parameter that takes several arguments.
    fn take_all(mut arguments: Vec<Argument>) -> Result<Self::Rust, Fault> {
        Self::take(arguments.remove(0))
    }

    fn default() -> Option<Cell> {
        None
    }

    /// What the body receives if the call gives no argument.
    fn absent(_around: &mut Surroundings) -> Option<Self::Rust> {
        None
    }

    /// One row of a column, for a form that works value by value.
    fn from_number(_number: f64) -> Option<Self::Rust> {
        None
    }
}

/// One argument of a call that is being run.
pub struct Argument<'a> {
    pub written: &'a Written,
    pub value: Value,
    /// How the value prints, if the parameter accepts anything.
    pub report: Option<Arc<dyn Report>>,
    /// The cells of each of its columns, without the rows that were left out.
    pub cells: Vec<Cells>,
    pub cases: Option<Arc<Cases>>,
}

impl Argument<'_> {
    /// Each thread has a copy, since threads that count references to one label slow each other down.
    pub fn label(&self) -> Label {
        let Written { label, copies, .. } = self.written;
        let copy = || Label {
            whole: label.whole.as_deref().map(Arc::from),
            ..Label::new(&**label, (*label.form).clone())
        };
        let own = rayon::current_thread_index().map(|thread| copies[thread % copies.len()].get_or_init(copy));
        own.unwrap_or(label).clone()
    }

    pub fn cell(&self) -> &Cell {
        self.value.as_cell().unwrap_or(&Cell::Missing)
    }

    /// The place of its word among `words`.
    pub fn choice(&self, words: &[&str]) -> usize {
        words.iter().position(|word| Some(*word) == self.cell().text()).unwrap_or(0)
    }

    /// A single value counts as a list of one.
    pub fn column(&self) -> Column {
        match &self.value {
            Value::Column(column) => column.clone(),
            _ => {
                Column::new(Cells::collect(self.cell().kind().unwrap_or(Kind::Number), [self.cell().clone()]))
            }
        }
    }

    /// A column counts as a table of one.
    pub fn table(&self) -> Table {
        if let Value::Table(table) = &self.value {
            return table.clone();
        }
        Table::of_column(self.label().typed, self.column())
    }
}

/// A default, as it is written in a declaration.
pub trait Literal {
    fn cell(self) -> Cell;
}

impl Literal for i32 {
    fn cell(self) -> Cell {
        Cell::Number(self.into())
    }
}

impl Literal for f64 {
    fn cell(self) -> Cell {
        Cell::Number(self)
    }
}

impl Literal for bool {
    fn cell(self) -> Cell {
        Cell::Bool(self)
    }
}

impl Literal for &str {
    fn cell(self) -> Cell {
        Cell::Text(self.into())
    }
}

pub struct Bool;

impl Param for Bool {
    type Rust = bool;
    const SPEC: Spec = Spec::of(Accepts::Bool).named();

    fn take(argument: Argument) -> Result<bool, Fault> {
        Ok(argument.cell().truth() == Some(true))
    }
}

pub struct Text;

impl Param for Text {
    type Rust = Arc<str>;
    const SPEC: Spec = Spec::of(Accepts::Text);

    fn take(argument: Argument) -> Result<Arc<str>, Fault> {
        Ok(argument.cell().text().unwrap_or_default().into())
    }
}

/// One value of any kind, which may be missing.
impl Param for Cell {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Single);

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(argument.cell().clone())
    }
}

pub struct Level;

impl Param for Level {
    type Rust = f64;
    const SPEC: Spec = Spec::of(Accepts::Number(Probability::DOMAIN.called("a confidence level"))).named();
    const DOC: &'static str = "The confidence level of the interval.";

    fn take(argument: Argument) -> Result<f64, Fault> {
        Probability::take(argument)
    }

    fn default() -> Option<Cell> {
        Some(Cell::Number(0.95))
    }

    fn from_number(number: f64) -> Option<f64> {
        Probability::from_number(number)
    }
}

impl Param for Divisor {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Choice(|| vec!["n-1", "n"])).named();
    const DOC: &'static str = "What a variance is divided by. Older textbooks use n.";

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok([Self::NMinusOne, Self::N][argument.choice(&["n-1", "n"])])
    }

    fn default() -> Option<Cell> {
        Some("n-1".cell())
    }
}

/// A generator of its own for the call, drawn from the statement's.
impl Param for Random {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Random);

    fn take(_: Argument) -> Result<Self, Fault> {
        unreachable!("no argument is bound to a hidden parameter")
    }

    fn absent(around: &mut Surroundings) -> Option<Self> {
        Some(around.random.fork())
    }
}

impl Param for Exclusions {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Exclusions);

    fn take(_: Argument) -> Result<Self, Fault> {
        unreachable!("no argument is bound to a hidden parameter")
    }

    fn absent(around: &mut Surroundings) -> Option<Self> {
        Some(around.exclusions.clone())
    }
}

/// A parameter that can be left out, and is given by name.
impl<T: Param> Param for Option<T> {
    type Rust = Option<T::Rust>;
    const SPEC: Spec = Spec { optional: true, ..T::SPEC.named() };
    const DOC: &'static str = T::DOC;

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        T::take(argument).map(Some)
    }

    fn absent(_: &mut Surroundings) -> Option<Self::Rust> {
        Some(None)
    }

    fn from_number(number: f64) -> Option<Self::Rust> {
        T::from_number(number).map(Some)
    }
}

macro_rules! modifiers {
    ($($(#[$meta:meta])* $name:ident = $spec:expr;)*) => {$(
        $(#[$meta])*
        pub struct $name<T>(PhantomData<T>);

        impl<T: Param> Param for $name<T> {
            type Rust = T::Rust;
            const SPEC: Spec = $spec;
            const DOC: &'static str = T::DOC;

            fn take(argument: Argument) -> Result<T::Rust, Fault> {
                T::take(argument)
            }

            fn from_number(number: f64) -> Option<T::Rust> {
                T::from_number(number)
            }
        }
    )*};
}

modifiers! {
    /// Given only by name, because its place wouldn't say what it is.
    Named = T::SPEC.named();
    /// A sample of its own, which needn't line up with the other arguments.
    Separate = T::SPEC.role(Role::Sample);
    /// A list or table that isn't data, so `where`, `by` and `bootstrap` leave it alone.
    Setting = T::SPEC.role(Role::Setting);
    /// Data whose rows don't affect each other. Inside an `if`, those that don't take the branch arrive as missing.
    RowByRow = Spec { by_row: true, ..T::SPEC };
    /// Data that the result standardises or ranks among the rows that it is given.
    Normed = Spec { norms: true, ..T::SPEC };
}

/// A result that is passed to another built-in.
pub struct Given<T: ?Sized> {
    pub label: Label,
    record: Arc<dyn Record>,
    as_type: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Given<T> {
    pub fn new(argument: Argument) -> Self {
        let label = argument.label();
        let Value::Record(record) = argument.value else {
            unreachable!("the checker lets only results through")
        };
        Self { label, record, as_type: PhantomData }
    }
}

impl<T: ?Sized> Given<T> {
    /// The result as one of the type `R`, if it is one.
    pub fn as_a<R: Record>(&self) -> Option<&R> {
        (&*self.record as &dyn std::any::Any).downcast_ref()
    }

    /// For a result that is worked out from it, and shares its cautions.
    pub fn whole(&self) -> Whole {
        Whole(Some(self.record.clone()))
    }
}

impl<T: ?Sized> Clone for Given<T> {
    fn clone(&self) -> Self {
        Self { label: self.label.clone(), record: self.record.clone(), as_type: PhantomData }
    }
}

impl<T: Record> std::ops::Deref for Given<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.record.downcast()
    }
}

/// Any result with a sampling error.
pub struct Estimate;

impl Estimate {
    pub const DECLARATION: &Declaration = &ESTIMATE;

    pub fn of(estimator: &(impl Estimator + 'static)) -> Option<&(dyn Estimator + 'static)> {
        Some(estimator)
    }
}

impl std::ops::Deref for Given<Estimate> {
    type Target = dyn Estimator;

    fn deref(&self) -> &Self::Target {
        self.record.estimate()
    }
}

impl Param for Estimate {
    type Rust = Given<Self>;
    const SPEC: Spec = Spec::of(Accepts::Result(&ESTIMATE));

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(Given::new(argument))
    }
}
