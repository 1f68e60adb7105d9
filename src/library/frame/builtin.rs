//! What the checker, `help` and completion know of a built-in.

use super::{Call, Domain, Output, Site};
use crate::data::{Cell, Table};
use crate::diagnostic::{Diagnostic, Fault};
use crate::text::Noun;
use crate::text::words::{listed, quoted};
use crate::value::show::literal;
use crate::value::{CallTypes, Declaration, ESTIMATE, Outcome, TableType, Type};

#[derive(Debug, Default)]
pub struct Builtin {
    pub name: &'static str,
    /// The lines of its doc comment: a one-sentence summary, a blank line, and when to use it.
    pub doc: Vec<&'static str>,
    /// What it gives, for a paper: `the standard deviation of math`.
    pub noun: Option<Noun>,
    pub formulas: Vec<&'static str>,
    /// What it is called elsewhere, and words that people search for.
    pub search: Vec<&'static str>,
    pub related: Vec<&'static str>,
    /// Scripts that run as they stand.
    pub examples: Vec<&'static str>,
    /// Adds what only this built-in knows to an error about its arguments.
    pub advice: Vec<fn(&Site, Diagnostic) -> Diagnostic>,
    /// Whether it works on rows one by one or only rearranges them, so that their weights make no difference.
    pub is_unweighted: bool,
    /// Whether it counts rows, and so stays unweighted under a design.
    pub counts_rows: bool,
    /// Whether its result for one row takes a search, so that rows with the same numbers had better share it.
    pub is_costly: bool,
    /// It is for the first form, and is given the call for its settings.
    pub shortcut: Option<fn(&Site) -> Option<Shortcut>>,
    /// A call uses the first form that fits it.
    pub forms: Vec<Form>,
}

/// The headline of a form that takes one column, from one or more values that are all present. Simulations and very
/// many groups use it. It gives exactly what the form would, or else NaN, which leaves those values to the form.
pub type Shortcut = Box<dyn Fn(&[f64]) -> f64 + Sync>;

#[derive(Clone, Debug)]
pub struct Form {
    pub doc: &'static str,
    pub parameters: Vec<Parameter>,
    /// Whether it takes a column in place of any single number, and then works value by value.
    pub each: bool,
    /// Whether it is the form that its built-in takes under a design, or on plausible values.
    pub is_for_design: bool,
    /// Whether it gives a statistic, which the evaluator computes under other weights.
    pub is_replicated: bool,
    pub result_name: &'static str,
    pub result: Option<&'static Declaration>,
    pub ty: fn(&CallTypes) -> Result<Type, Fault>,
    pub run: fn(&mut Call) -> Result<Outcome, Fault>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub doc: &'static str,
    pub spec: Spec,
    pub default: Option<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub accepts: Accepts,
    pub role: Role,
    /// Whether rows in which it is missing are left out before the call.
    pub complete: bool,
    pub optional: bool,
    /// Whether it can be given only by name.
    pub named: bool,
    /// Whether the result standardises or ranks it within the rows that it is given.
    pub norms: bool,
    /// Whether each row of the result depends on that row of it alone.
    pub by_row: bool,
    /// Whether it also takes all further arguments that have no name.
    pub several: bool,
    /// Whether it takes no argument, and is given the current table.
    pub current: bool,
    pub implied: Option<Implied>,
    /// The citations behind its choices, such as `Cohen, 1988`.
    pub sources: fn() -> Vec<&'static str>,
}

/// Names the column that stands in for an argument that is left out. It is given the tables among the earlier
/// arguments, and the table that the first of them was taken from.
type Implied = fn(&[&TableType], &TableType) -> Option<std::sync::Arc<str>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Lines up with the call's other data.
    Data,
    /// A sample of its own, which needn't line up with the other arguments.
    Sample,
    /// Not data at all, so `where`, `by` and `bootstrap` leave it alone.
    Setting,
}

#[derive(Clone, Copy, Debug)]
pub enum Accepts {
    Number(Domain),
    Bool,
    Text,
    Choice(fn() -> Vec<&'static str>),
    /// One value of any kind.
    Single,
    Numbers(Domain),
    /// A number or a list of them, with none missing, and of this length if one is given.
    List(Domain, Option<usize>),
    Bools,
    /// A column of any kind.
    Column,
    /// A single value or a column, of any kind.
    Values,
    Table,
    /// A table of numbers whose columns are in named groups.
    Battery,
    /// A table of numbers.
    Items(Domain),
    /// A column or a table.
    Columns,
    Result(&'static Declaration),
    /// A table, or a result that stands for one.
    TableOr(&'static Declaration),
    /// Any result that has a picture.
    Pictured,
    /// Any value or result, whole and with its report.
    Anything,
    /// One or more names of columns, bare or as text.
    Names,
    /// Text with `*`, which stands for the current table's columns whose names fit it.
    Pattern,
    /// An expression that is evaluated afresh in each round.
    Repeated,
    /// An expression that is evaluated on rows drawn with replacement in each round.
    Resampled,
    /// The number of those rounds.
    Rounds,
    /// The statement's random numbers. It takes no argument.
    Random,
    /// The run's progress. It takes no argument.
    RunProgress,
    /// The steps that have taken rows from the current table. It takes no argument.
    Exclusions,
    /// Which plausible value is being worked with. It takes no argument.
    Version,
}

impl Spec {
    pub const fn of(accepts: Accepts) -> Self {
        Self {
            accepts,
            role: Role::Data,
            complete: false,
            optional: false,
            named: false,
            norms: false,
            by_row: false,
            several: false,
            current: false,
            implied: None,
            sources: Vec::new,
        }
    }

    pub const fn complete(self) -> Self {
        Self { complete: true, ..self }
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn named(self) -> Self {
        Self { named: true, ..self }
    }
}

impl Accepts {
    pub const ROUNDS: Domain = Domain::from(1.0).whole().limited(crate::diagnostic::limits::ROUNDS);

    pub fn domain(self) -> Option<Domain> {
        match self {
            Self::Number(domain) | Self::Numbers(domain) | Self::List(domain, _) | Self::Items(domain) => {
                Some(domain)
            }
            Self::Rounds => Some(Self::ROUNDS),
            _ => None,
        }
    }

    /// To follow "needs": `a column of numbers`.
    pub fn in_words(self) -> String {
        match self {
            Self::Number(domain) => domain.noun.unwrap_or("a single number").into(),
            Self::Rounds => "a number of rounds".into(),
            Self::Bool => "`true` or `false`".into(),
            Self::Text => "text in quotes".into(),
            Self::Choice(choices) => listed(choices().into_iter().map(quoted), "or"),
            Self::Single => "a single value".into(),
            Self::Numbers(_) => "a column of numbers".into(),
            Self::List(_, Some(length)) => format!("a list of {length} numbers"),
            Self::List(_, None) => "a number or a list of numbers".into(),
            Self::Bools => "a column of yes and no, or a comparison".into(),
            Self::Column => "a column".into(),
            Self::Values => "a value or a list of values".into(),
            Self::Table => "a table".into(),
            Self::Battery => "a battery, such as `[calm = q1..q5, drive = q6..q10]`".into(),
            Self::Items(_) => "a table of number columns".into(),
            Self::Columns => "a column or a table".into(),
            Self::Result(declaration) if std::ptr::eq(declaration, &ESTIMATE) => {
                "an estimate such as `mean(x)`".into()
            }
            Self::Result(declaration) => {
                let (first, rest) = declaration.about.trim_end_matches('.').split_at(1);
                first.to_lowercase() + rest
            }
            Self::TableOr(declaration) => {
                let words = Self::Result(declaration).in_words();
                format!("a table or {}", words.split(',').next().unwrap_or(&words))
            }
            Self::Pictured => "a result that has a picture".into(),
            Self::Anything => "a result, a table or a plot".into(),
            Self::Names => "the name of a column, or a list of names".into(),
            Self::Pattern => "a pattern in quotes, such as \"q*\"".into(),
            Self::Repeated => "an expression that gives a single value".into(),
            Self::Resampled => "an expression that gives a single number".into(),
            Self::Random | Self::RunProgress | Self::Exclusions | Self::Version => "nothing".into(),
        }
    }
}

impl Parameter {
    pub fn is_required(&self) -> bool {
        !self.spec.optional && self.default.is_none() && !self.is_hidden()
    }

    /// Whether an argument without a name can be meant for it.
    pub fn is_positional(&self) -> bool {
        !self.spec.named && !self.is_hidden()
    }

    pub fn is_hidden(&self) -> bool {
        self.spec.current
            || matches!(
                self.spec.accepts,
                Accepts::Random | Accepts::RunProgress | Accepts::Exclusions | Accepts::Version
            )
    }

    /// As it stands in a signature: `x`, `sd=`, `k=2`, `[mean=]` or `b, ...`.
    pub fn shown(&self) -> String {
        match &self.default {
            Some(default) => format!("{}={}", self.name, literal(default)),
            None if self.spec.optional => format!("[{}=]", self.name),
            None if self.spec.named => format!("{}=", self.name),
            None if self.spec.several => format!("{}, ...", self.name),
            None => self.name.into(),
        }
    }
}

impl Form {
    pub fn visible(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| !parameter.is_hidden())
    }

    pub fn positional(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.is_positional())
    }

    /// `spearman_brown(reliability, k=2)`.
    pub fn signature(&self, name: &str) -> String {
        format!("{name}({})", self.visible().map(Parameter::shown).collect::<Vec<_>>().join(", "))
    }

    /// Whether a fault in one row can't reach another, so that it counts only where a branch is taken.
    pub fn keeps_rows_apart(&self) -> bool {
        self.each || self.parameters.iter().any(|parameter| parameter.spec.by_row)
    }

    /// Whether it gives something else each time.
    pub fn is_random(&self) -> bool {
        self.parameters
            .iter()
            .any(|parameter| matches!(parameter.spec.accepts, Accepts::Random | Accepts::Rounds))
    }
}

impl Builtin {
    /// The doc comment's paragraphs. The first is the summary.
    pub fn paragraphs(&self) -> Vec<String> {
        let lines: Vec<&str> = self.doc.iter().map(|line| line.trim()).collect();
        lines.split(|line| line.is_empty()).map(|paragraph| paragraph.join(" ")).collect()
    }

    pub fn summary(&self) -> String {
        self.paragraphs().into_iter().next().unwrap_or_default()
    }

    /// Going by its first form.
    pub fn gives_table(&self) -> bool {
        self.forms.first().is_some_and(|form| form.result_name == <Table as Output>::NAME)
    }

    pub fn signatures(&self) -> Vec<String> {
        let mut signatures: Vec<String> = self.forms.iter().map(|form| form.signature(self.name)).collect();
        signatures.dedup();
        signatures
    }
}
