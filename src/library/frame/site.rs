//! One call of a built-in in a script. The checker and the evaluator both ask it about an argument's
//! domain, so a bad value gets the same message before the run as during it.

use std::sync::{Arc, OnceLock};

use super::{Accepts, Builtin, Domain, Form, Parameter, Role};
use crate::data::{Cell, Column, Kind, Memory};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::present::digits::{exact, in_full};
use crate::text::Label;
use crate::text::words::{capitalized, count, counted, quoted};
use crate::value::operators::{Live, in_row, two_valued};
use crate::value::show::literal;
use crate::value::{Identity, Type, Value};

#[derive(Clone, Debug)]
pub struct Site {
    pub builtin: &'static Builtin,
    pub form: &'static Form,
    pub span: Span,
    /// The arguments in the order of the script.
    pub written: Vec<Written>,
    /// For each parameter of the form, the place of its argument in `written`. Defaults are added at the end.
    pub bound: Vec<Option<usize>>,
    /// Whether the checker has admitted each constant single value, so that the run needn't.
    pub constants_admitted: bool,
    /// Whether its result stands on the rows of its data.
    pub keeps_rows: bool,
    /// It is there if the call is made under a design or on plausible values.
    pub weighing: Option<Arc<Weighing>>,
}

#[derive(Debug)]
pub struct Weighing {
    /// For each parameter, the design of its rows.
    pub designs: Vec<Option<DesignSlot>>,
    /// The rows, if they have plausible values but no design, and so count as a simple random sample.
    pub simple: Option<Identity>,
    /// How many plausible values its arguments read, or 0.
    pub versions: usize,
}

/// Where the run keeps a design, and the rows that it was given for.
#[derive(Clone, Copy, Debug)]
pub struct DesignSlot {
    pub slot: usize,
    pub rows: Identity,
}

/// An argument as the checker saw it.
#[derive(Clone, Debug)]
pub struct Written {
    pub name: Option<Arc<str>>,
    /// Its name in a reading or a message.
    pub label: Label,
    pub copies: Box<[OnceLock<Label>; 16]>,
    /// If it is a comparison, the label of the opposite one.
    pub opposite: Option<Arc<str>>,
    /// Its source text, for a corrected line.
    pub text: Arc<str>,
    pub span: Span,
    pub ty: Type,
    pub constant: Option<Value>,
    /// What a built-in has worked out about it, and needs again in each group or round.
    pub memory: Memory,
}

impl Site {
    pub fn argument(&self, parameter: usize) -> Option<&Written> {
        self.bound[parameter].map(|place| &self.written[place])
    }

    /// The arguments that are given by their place.
    pub fn unnamed(&self) -> Vec<&Written> {
        self.written.iter().filter(|written| written.name.is_none()).collect()
    }

    /// An error about the arguments, with the built-in's own advice.
    pub fn advised(&self, error: Diagnostic) -> Diagnostic {
        self.builtin
            .advice
            .iter()
            .fold(super::text_items::advised(self, error), |error, advise| advise(self, error))
    }

    /// Checks that the value of a parameter is in its domain, in the rows that are `live`.
    pub fn admit(&self, place: usize, value: &Value, live: Live) -> Result<(), Diagnostic> {
        self.check(place, value, live).map_err(|error| self.advised(error))
    }

    /// As [`Site::admit`], without the built-in's advice.
    pub fn check(&self, place: usize, value: &Value, live: Live) -> Result<(), Diagnostic> {
        let (parameter, Some(written)) = (&self.form.parameters[place], self.argument(place)) else {
            return Ok(());
        };
        let admitted = match (parameter.spec.accepts, value) {
            (Accepts::Single | Accepts::Values | Accepts::Anything, _) => Ok(()),
            (_, Value::Single(Cell::Missing)) if self.form.each => Ok(()),
            (_, Value::Single(Cell::Missing)) => {
                let message = format!(
                    "`{}` needs a value for `{}`, but this one is missing.",
                    self.builtin.name, parameter.name
                );
                Err(Diagnostic::new(Code::Undefined, written.span, message).label("missing"))
            }
            (Accepts::Bool | Accepts::Bools, _) => two_valued((value, &written.label))
                .map_err(|fault| fault.at(written.span).label("not a yes or a no")),
            (Accepts::Choice(choices), Value::Single(cell)) => choose(parameter, written, cell, &choices()),
            (Accepts::List(_, length), _) if parameter.spec.role == Role::Setting => {
                list(parameter, written, value, length)
            }
            _ => Ok(()),
        };
        let domain = parameter.spec.accepts.domain().filter(|domain| *domain != Domain::ANY);
        let inside = || domain.map_or(Ok(()), |domain| self.inside(domain, parameter, written, value, live));
        admitted.and_then(|()| inside())
    }

    fn inside(
        &self,
        domain: Domain,
        parameter: &Parameter,
        written: &Written,
        value: &Value,
        live: Live,
    ) -> Result<(), Diagnostic> {
        let column_inside = |column: &Column, label: &str| {
            let cells = column.cells();
            if cells.byte_range().is_some_and(|mut range| range.all(|byte| domain.contains(byte.into()))) {
                return Ok(());
            }
            let numbers = cells.numbers();
            let outside = |place: &usize| !numbers[*place].is_nan() && !domain.contains(numbers[*place]);
            let Some(first) = (0..numbers.len()).find(outside) else { return Ok(()) };
            let mask = live.mask(column.rows());
            let Some(place) = (first..numbers.len()).filter(outside).find(|&place| mask[place]) else {
                return Ok(());
            };
            let found =
                format!("`{label}` is {}{}", in_full(numbers[place]), in_row(Some(column.rows()), place));
            Err(self.outside(domain, parameter, written, numbers[place], &found))
        };
        match value {
            Value::Single(cell) if !cell.number().is_nan() && !domain.contains(cell.number()) => {
                let (number, shown) = (cell.number(), in_full(cell.number()));
                let found = match written.label.parse::<f64>() {
                    Ok(_) => format!("this one is {shown}"),
                    Err(_) => format!("`{}` is {shown}", written.label),
                };
                let error = self.outside(domain, parameter, written, number, &found);
                Err(match domain.is_fraction() && number.abs() >= 2.0 && domain.contains(number / 100.0) {
                    true => as_fraction(error, written, number),
                    false => error,
                })
            }
            Value::Column(column) => column_inside(column, &written.label),
            Value::Table(table) => {
                table.columns().try_for_each(|named| column_inside(&named.column, &named.name))
            }
            _ => Ok(()),
        }
    }

    fn outside(
        &self,
        domain: Domain,
        parameter: &Parameter,
        written: &Written,
        number: f64,
        found: &str,
    ) -> Diagnostic {
        let (function, name, words) = (self.builtin.name, parameter.name, domain.in_words());
        let (code, rule) = match (domain.limit.filter(|&limit| number > limit as f64), domain.noun) {
            (Some(limit), _) => {
                (Code::Limit, format!("In `{function}`, the limit for `{name}` is {}", count(limit)))
            }
            (None, Some(noun)) => (Code::OutOfRange, format!("{} is {words}", capitalized(noun))),
            (None, None) => (Code::OutOfRange, format!("In `{function}`, `{name}` must be {words}")),
        };
        Diagnostic::new(code, written.span, format!("{rule}, but {found}."))
            .label(format!("given as `{name}`"))
    }
}

fn as_fraction(error: Diagnostic, written: &Written, percent: f64) -> Diagnostic {
    let fraction =
        if percent.fract() == 0.0 { format!("{:.2}", percent / 100.0) } else { exact(percent / 100.0) };
    let error = error.help(format!("If that means {}%, write it as {fraction}.", exact(percent)));
    if written.text.parse::<f64>().is_ok() { error.fix(written.span, fraction) } else { error }
}

fn choose(parameter: &Parameter, written: &Written, cell: &Cell, choices: &[&str]) -> Result<(), Diagnostic> {
    let word = cell.text().unwrap_or_default();
    if choices.contains(&word) {
        return Ok(());
    }
    let message = format!(
        "`{}` can be {}, but not {}.",
        parameter.name,
        parameter.spec.accepts.in_words(),
        literal(cell)
    );
    let error = Diagnostic::new(Code::OutOfRange, written.span, message).label("not one of the choices");
    Err(error.fix_if_any(written.span, nearest(word, choices.iter().copied()).map(quoted)))
}

fn list(
    parameter: &Parameter,
    written: &Written,
    value: &Value,
    length: Option<usize>,
) -> Result<(), Diagnostic> {
    let given = value.rows().map_or(1, |rows| rows.count());
    let problem = match (value, length) {
        (_, Some(length)) if given != length => {
            format!("needs {}, but has {given}", counted(length, "number"))
        }
        _ if given == 0 => "needs at least one number, but has none".into(),
        (Value::Column(column), _) if column.kind() != Kind::Text && column.cells().missing_count() > 0 => {
            "can't have a missing value".into()
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(Code::OutOfRange, written.span, format!("`{}` {problem}.", parameter.name)))
}
