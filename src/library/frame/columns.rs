//! The types of parameters that take columns and tables.
//!
//! [`Scores`], [`Flags`], [`Grouping`], [`Items`] and [`Variables`] hold the complete cases: a row that is missing
//! in any of a call's arguments of these types is left out of them all, and at least one row remains.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Accepts, Argument, Figure, Number, Param, Role, Spec};
use crate::data::names::NameIndex;
use crate::data::{Cases, Categories, Cells, Column, Labels, Memory, Rows, Table};
use crate::diagnostic::{Code, Fault, nearest};
use crate::text::Label;
use crate::text::words::{code, some_of};
use crate::value::Value;
use crate::value::show::spelled;

/// A column of numbers.
#[derive(Clone)]
pub struct Scores {
    pub label: Label,
    pub values: Arc<Vec<f64>>,
    pub cases: Arc<Cases>,
    /// The column as it was given, with its missing values and its selection.
    pub column: Column,
}

impl std::ops::Deref for Scores {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl Param for Scores {
    type Rust = Self;
    const SPEC: Spec = ScoresIn::<Number>::SPEC;

    fn take(argument: Argument) -> Result<Self, Fault> {
        let (label, values, cases) = (argument.label(), argument.cells[0].numbers(), cases(&argument));
        Ok(Self { label, values, cases, column: argument.column() })
    }
}

/// [`Scores`] in the domain of `F`.
pub struct ScoresIn<F>(PhantomData<F>);

impl<F: Figure> Param for ScoresIn<F> {
    type Rust = Scores;
    const SPEC: Spec = Spec::of(Accepts::Numbers(F::DOMAIN)).complete();

    fn take(argument: Argument) -> Result<Scores, Fault> {
        Scores::take(argument)
    }
}

/// A column of yes and no.
#[derive(Clone)]
pub struct Flags {
    pub label: Label,
    /// If it is a comparison, the opposite one: `test ≤ 60` for `test > 60`.
    pub opposite: Option<Arc<str>>,
    pub values: Arc<Vec<bool>>,
    pub cases: Arc<Cases>,
}

impl Param for Flags {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Bools).complete();

    fn take(argument: Argument) -> Result<Self, Fault> {
        let values = Arc::new(argument.cells[0].truths().iter().map(|&truth| truth == Some(true)).collect());
        Ok(Self {
            label: argument.label(),
            opposite: argument.written.opposite.clone(),
            values,
            cases: cases(&argument),
        })
    }
}

/// A column of any kind, as its distinct values in ascending order.
#[derive(Clone)]
pub struct Grouping {
    pub label: Label,
    pub categories: Arc<Categories>,
    pub value_labels: Option<Arc<Labels>>,
    pub cases: Arc<Cases>,
}

impl Param for Grouping {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Column).complete();

    fn take(argument: Argument) -> Result<Self, Fault> {
        let categories = Arc::new(Categories::of(&argument.cells[0]));
        Ok(Self {
            label: argument.label(),
            categories,
            value_labels: argument.column().labels(),
            cases: cases(&argument),
        })
    }
}

/// A table of numbers. Its columns stay compact: ask for `numbers()` one at a time, or match on `Cells::Bytes`.
#[derive(Clone)]
pub struct Items {
    pub label: Label,
    /// The argument as it was typed, of which the label may be only the start.
    pub text: Arc<str>,
    pub names: Vec<Arc<str>>,
    pub columns: Vec<Cells>,
    pub cases: Arc<Cases>,
}

impl Items {
    pub fn label_of(&self, place: usize) -> Label {
        self.label.entry(&self.names[place])
    }

    /// One of the names as a script must write it. A header such as `years.married` isn't code, but `x^2` is.
    pub fn typed(&self, name: &str) -> String {
        let is_code = self.text.contains(name) && !self.text.contains(&format!("`{name}`"));
        if is_code { name.into() } else { spelled(name) }
    }
}

impl Param for Items {
    type Rust = Self;
    const SPEC: Spec = ItemsIn::<Number>::SPEC;

    fn take(argument: Argument) -> Result<Self, Fault> {
        let names = argument.table().names().map(Arc::from).collect();
        let (label, text) = (argument.label(), argument.written.text.clone());
        Ok(Self { label, text, names, cases: cases(&argument), columns: argument.cells })
    }
}

/// [`Items`] in the domain of `F`.
pub struct ItemsIn<F>(PhantomData<F>);

impl<F: Figure> Param for ItemsIn<F> {
    type Rust = Items;
    const SPEC: Spec = Spec::of(Accepts::Items(F::DOMAIN)).complete();

    fn take(argument: Argument) -> Result<Items, Fault> {
        Items::take(argument)
    }
}

/// A column or a table, of any kinds, given as [`Items`].
pub struct Variables;

impl Param for Variables {
    type Rust = Items;
    const SPEC: Spec = Spec::of(Accepts::Columns).complete();

    fn take(argument: Argument) -> Result<Items, Fault> {
        Items::take(argument)
    }
}

/// What `T` gives, and the labels of each of its columns.
pub struct WithLabels<T>(PhantomData<T>);

impl<T: Param> Param for WithLabels<T> {
    type Rust = (T::Rust, Vec<Option<Arc<Labels>>>);
    const SPEC: Spec = T::SPEC;

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        let labels = argument.table().labels().collect();
        Ok((T::take(argument)?, labels))
    }
}

/// [`Scores`], [`Items`] or [`Variables`] with every row kept, so that values may be missing and rows may be none.
pub struct WithMissing<T>(PhantomData<T>);

impl<T: Param> Param for WithMissing<T> {
    type Rust = T::Rust;
    const SPEC: Spec = Spec { complete: false, ..T::SPEC };

    fn take(mut argument: Argument) -> Result<T::Rust, Fault> {
        argument.cells = argument.table().cells().collect();
        T::take(argument)
    }
}

fn cases(argument: &Argument) -> Arc<Cases> {
    argument.cases.clone().unwrap_or_else(|| Arc::new(Cases::all(argument.table().rows().clone())))
}

/// A column or a table as it stands, with the words that name it.
#[derive(Clone)]
pub struct Labelled<T> {
    pub label: Label,
    pub value: T,
}

impl<T> std::ops::Deref for Labelled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl Param for Column {
    type Rust = Labelled<Self>;
    const SPEC: Spec = Spec::of(Accepts::Column);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(Labelled { label: argument.label(), value: argument.column() })
    }
}

impl Param for Table {
    type Rust = Labelled<Self>;
    const SPEC: Spec = Spec::of(Accepts::Table);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(Labelled { label: argument.label(), value: argument.table() })
    }
}

/// A single value or a list of any kind, given as a column.
pub struct Values;

impl Param for Values {
    type Rust = Labelled<Column>;
    const SPEC: Spec = Spec::of(Accepts::Values);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Column::take(argument)
    }
}

/// A setting that is one number or a list of them, in the domain of `F` and with none missing.
pub struct List<F>(PhantomData<F>);

impl<F: Figure> Param for List<F> {
    type Rust = Arc<Vec<f64>>;
    const SPEC: Spec = Spec::of(Accepts::List(F::DOMAIN, None)).role(Role::Setting);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Ok(argument.column().cells().numbers())
    }
}

/// A setting that is a list of exactly `N` numbers.
impl<F: Figure, const N: usize> Param for [F; N] {
    type Rust = [f64; N];
    const SPEC: Spec = Spec::of(Accepts::List(F::DOMAIN, Some(N))).role(Role::Setting);

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        let numbers = List::<F>::take(argument)?;
        Ok(std::array::from_fn(|place| numbers[place]))
    }
}

/// Names of columns of another argument, as they were typed.
#[derive(Clone)]
pub struct Names(pub Vec<Arc<str>>);

impl Names {
    /// From an argument's constant, for a declaration that checks them before the run.
    pub fn of(value: Option<&Value>) -> Self {
        let cells = if let Some(Value::Column(column)) = value { Some(column.cells()) } else { None };
        Self(cells.iter().flat_map(Cells::iter).filter_map(|cell| cell.text().map(Arc::from)).collect())
    }

    /// The place of each name among the `headers` of the table called `table`.
    pub fn find<'a>(&self, headers: impl Iterator<Item = &'a str>, table: &str) -> Result<Vec<usize>, Fault> {
        let headers: Vec<&str> = headers.collect();
        let index = NameIndex::new(headers.iter().copied());
        let place = |name: &Arc<str>| match index.find(name) {
            [place] => Ok(*place),
            [] => Err(Fault::new(Code::UnknownField, format!("`{table}` has no column `{name}`.")).help(
                match nearest(name, headers.iter().copied()) {
                    Some(near) => format!("Did you mean `{near}`?"),
                    None => format!("Its columns are {}.", some_of(headers.iter().map(code), 8)),
                },
            )),
            _ => Err(Fault::new(
                Code::AmbiguousName,
                format!("`{name}` fits more than one column of `{table}`."),
            )
            .help("Give the header exactly, in quotes.")),
        };
        self.0.iter().map(place).collect()
    }
}

impl Param for Names {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Names).role(Role::Setting);

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(Self::of(Some(&argument.value)))
    }
}

/// The columns of the current table whose names fit a pattern.
pub struct Matching;

impl Param for Matching {
    type Rust = Table;
    const SPEC: Spec = Spec::of(Accepts::Pattern);

    fn take(argument: Argument) -> Result<Table, Fault> {
        Ok(argument.table())
    }
}

/// The functions whose result begins with all the columns of their first argument, and that read only those that the
/// call names.
pub const PASS_COLUMNS_ON: [&str; 2] = ["join", "sort"];

/// The rows of the current table. It takes no argument.
pub struct CurrentRows {
    pub rows: Rows,
    pub memory: Memory,
    /// The name that `load ... as` gave to the table, if it has one.
    pub name: Option<Arc<str>>,
}

impl Param for CurrentRows {
    type Rust = Self;
    const SPEC: Spec = Spec { current: true, ..Table::SPEC };

    fn take(argument: Argument) -> Result<Self, Fault> {
        let owner = argument.written.ty.rows().and_then(|rows| rows.owner.clone());
        let name = owner.filter(|owner| crate::syntax::is_plain_name(owner));
        Ok(Self { rows: argument.table().rows().clone(), memory: argument.written.memory.clone(), name })
    }
}
