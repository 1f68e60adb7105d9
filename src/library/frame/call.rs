//! Runs a built-in: lines up its data, checks domains, leaves out incomplete rows, and hands over typed arguments.

use std::sync::Arc;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::row_cautions::with_row_cautions;
use super::{Accepts, Argument, Form, Output, Param, Role, Shortcut, Site};
use crate::arithmetic;
use crate::data::{Cases, Cell, Cells, Column, Keys, NamedColumn, Rows, Table, Weighting};
use crate::diagnostic::{Diagnostic, Fault};
use crate::host::Progress;
use crate::stats::random::Random;
use crate::text::words::{code, counted, listed};
use crate::value::operators::{Live, line_up};
use crate::value::{Outcome, Value, Weights, defined};

/// From this many rows on, a form that works value by value does so in parallel.
const MANY_ROWS: usize = 50_000;

pub struct Call<'a> {
    arguments: std::vec::IntoIter<Option<Argument<'a>>>,
    form: &'static Form,
    /// The rows that the data arguments share.
    rows: Option<Rows>,
    around: Surroundings<'a>,
    live: Live<'a>,
    /// The columns that have taken the place of numbers, if each row is costly.
    costly: Option<Vec<Cells>>,
}

/// What a call has besides its arguments.
pub struct Surroundings<'a> {
    pub random: &'a mut Random,
    pub progress: &'a Arc<Progress>,
    /// Whether it is in one round or group of many.
    pub is_in_round: bool,
    /// For each parameter, the weights of its rows. It is empty if none has any.
    pub weights: &'a [Option<Arc<Weights>>],
    /// Which plausible value is being worked with.
    pub version: usize,
    pub exclusions: &'a crate::data::Exclusions,
}

impl Site {
    /// A parameter's value as an argument for [`Site::run`].
    #[inline]
    pub fn given(&self, place: usize, value: Value) -> Option<Argument<'_>> {
        Some(Argument { written: self.argument(place)?, value, report: None, cells: vec![], cases: None })
    }

    pub fn shortcut(&self) -> Option<Shortcut> {
        self.builtin.shortcut.filter(|_| std::ptr::eq(self.form, &self.builtin.forms[0]))?(self)
    }

    /// The value of a parameter, if the script has it as a constant.
    pub fn setting<T: Param>(&self, name: &str) -> Option<T::Rust> {
        let place = self.form.parameters.iter().position(|parameter| parameter.name == name)?;
        T::take(self.given(place, self.argument(place)?.constant.clone()?)?).ok()
    }

    /// `arguments` has an entry for each parameter. A fault in one row counts only if that row is `live`.
    pub fn run<'a>(
        &self,
        mut arguments: Vec<Option<Argument<'a>>>,
        around: Surroundings<'a>,
        live: Live<'a>,
    ) -> Result<Outcome, Diagnostic> {
        let placed = |fault: Fault| self.advised(fault.at(self.span));
        let rows = self.line_up_data(&mut arguments).map_err(placed)?;
        let offered = count_rows(&mut arguments, around.weights).then(|| rows.clone()).flatten();
        let mut missing = false;
        for (place, argument) in arguments.iter_mut().enumerate() {
            let Some(Argument { written, value, .. }) = argument else { continue };
            if !live.is_all() && self.form.parameters[place].spec.by_row {
                *value = only_live(value, live);
            }
            if !(self.constants_admitted && matches!(written.constant, Some(Value::Single(_)))) {
                self.admit(place, value, live)?;
            }
            missing |= matches!(value, Value::Single(Cell::Missing));
        }
        if self.form.each && missing {
            let column = |rows: Rows| Value::Column(Column::on(rows.clone(), vec![f64::NAN; rows.count()]));
            return match (rows, self.form.result) {
                (None, Some(_)) => Err(placed(Fault::undefined(format!(
                    "`{}` was given a missing value.",
                    self.builtin.name
                )))),
                (rows, _) => Ok(rows.map_or(Value::MISSING, column).into()),
            };
        }
        self.keep_complete_rows(&mut arguments, around.weights).map_err(placed)?;
        let left_out = arguments
            .iter()
            .flatten()
            .filter_map(|argument| Some(argument.cases.as_ref()?.left_out()))
            .find(|&left_out| left_out > 0 || around.weights.is_empty())
            .unwrap_or(0);
        let costly = self.builtin.is_costly.then(Vec::new);
        let mut call = Call { arguments: arguments.into_iter(), form: self.form, rows, around, live, costly };
        let mut outcome = (self.form.run)(&mut call).map_err(placed)?;
        // A result that stands on the rows of its data has each of them once, however often it has counted.
        if let Some(rows) = offered.filter(|_| self.keeps_rows) {
            outcome.value = outcome.value.seen_on(&rows);
        }
        if let Value::Record(record) = &outcome.value {
            record.headline().map_err(placed)?;
        }
        Ok(Outcome { left_out: left_out.max(outcome.left_out), ..outcome })
    }

    fn line_up_data(&self, arguments: &mut [Option<Argument>]) -> Result<Option<Rows>, Fault> {
        let mut data: SmallVec<[&mut Argument; 4]> = (arguments.iter_mut().zip(&self.form.parameters))
            .filter_map(|(argument, parameter)| {
                argument.as_mut().filter(|_| parameter.spec.role == Role::Data)
            })
            .filter(|argument| argument.value.rows().is_some())
            .collect();
        if data.len() < 2 {
            return Ok(data.first().and_then(|only| only.value.rows()).cloned());
        }
        let mut labelled: Vec<(Value, &str)> = data
            .iter_mut()
            .map(|argument| {
                (std::mem::replace(&mut argument.value, Value::MISSING), &*argument.written.label)
            })
            .collect();
        let rows = line_up(&mut labelled)?;
        data.into_iter().zip(labelled).for_each(|(argument, (value, _))| argument.value = value);
        Ok(rows)
    }

    /// The data arguments lose the same rows. Each separate sample loses only its own.
    fn keep_complete_rows(
        &self,
        arguments: &mut [Option<Argument>],
        weights: &[Option<Arc<Weights>>],
    ) -> Result<(), Fault> {
        let (mut data, mut of_data) = (SmallVec::<[_; 4]>::new(), None);
        for (place, (parameter, argument)) in self.form.parameters.iter().zip(arguments).enumerate() {
            let Some(argument) = argument.as_mut().filter(|given| given.value.rows().is_some()) else {
                continue;
            };
            match (parameter.spec.complete, weights.get(place).and_then(Option::as_ref)) {
                (true, weights) if parameter.spec.role == Role::Data => {
                    of_data = weights;
                    data.push(argument);
                }
                (true, weights) => complete_cases(&mut [argument], weights)?,
                (false, Some(weights)) => {
                    let all = argument.value.rows().cloned().map(Cases::all);
                    argument.cases = all.map(|cases| Arc::new(cases.weighted(weights.clone())));
                }
                (false, None) => {}
            }
        }
        complete_cases(&mut data, of_data)
    }
}

/// Gives each argument its rows as often as they count, and says whether that has changed any.
fn count_rows(arguments: &mut [Option<Argument>], weights: &[Option<Arc<Weights>>]) -> bool {
    let mut has_changed = false;
    for (argument, weights) in arguments.iter_mut().zip(weights) {
        let (Some(argument), Some(weights)) = (argument, weights) else { continue };
        if let Some(rows) = argument.value.rows().and_then(|rows| weights.counted(rows)) {
            (argument.value, has_changed) = (argument.value.seen_on(&rows), true);
        }
    }
    has_changed
}

/// The value with every row that isn't `live` made missing.
fn only_live(value: &Value, live: Live) -> Value {
    let Some(rows) = value.rows() else { return value.clone() };
    let places: Vec<u32> =
        (0..).zip(live.mask(rows)).map(|(place, live)| if live { place } else { u32::MAX }).collect();
    let blanked = |column: &Column| Column::on(rows.clone(), column.cells().gather(&places));
    match value {
        Value::Column(column) => Value::Column(blanked(column)),
        Value::Table(table) => {
            let columns =
                table.columns().map(|named| NamedColumn { column: blanked(&named.column), ..named });
            Value::Table(Table::on(rows.clone(), columns.collect()))
        }
        Value::Single(_) | Value::Record(_) => value.clone(),
    }
}

fn complete_cases(arguments: &mut [&mut Argument], weights: Option<&Arc<Weights>>) -> Result<(), Fault> {
    let Some(rows) = arguments.first().and_then(|first| first.value.rows()).cloned() else { return Ok(()) };
    for argument in arguments.iter_mut() {
        argument.cells = match &argument.value {
            Value::Column(column) => vec![column.cells()],
            _ => argument.table().cells().collect(),
        };
    }
    let mut columns: SmallVec<[&mut Cells; 4]> =
        arguments.iter_mut().flat_map(|argument| &mut argument.cells).collect();
    let cases = Cases::complete(rows, &mut columns);
    let cases = Arc::new(weights.into_iter().fold(cases, |cases, weights| cases.weighted(weights.clone())));
    drop(columns);
    if cases.n() == 0 {
        return Err(no_cases(cases.rows(), arguments));
    }
    arguments.iter_mut().for_each(|argument| argument.cases = Some(cases.clone()));
    Ok(())
}

fn no_cases(rows: &Rows, arguments: &[&mut Argument]) -> Fault {
    let labels = listed(arguments.iter().map(|argument| code(argument.label())), "and");
    let chosen = rows.condition().map_or(String::new(), |condition| format!(" where `{condition}`"));
    let mut columns = arguments.iter().flat_map(|argument| argument.table().columns().collect::<Vec<_>>());
    Fault::undefined(match columns.find(|named| named.column.cells().missing_count() == rows.count()) {
        _ if rows.count() == 0 && chosen.is_empty() => format!("There are no rows in {labels} to work on."),
        _ if rows.count() == 0 => format!("There are no rows{chosen}, so there is nothing to work on."),
        Some(empty) if rows.count() == 1 => format!("`{}` is missing in the only row{chosen}.", empty.name),
        Some(empty) => {
            format!("`{}` is missing in all {}{chosen}.", empty.name, counted(rows.count(), "row"))
        }
        None => {
            let fault = Fault::undefined(format!(
                "No row{chosen} is complete in {labels}: each has a missing value."
            ));
            let has_items = arguments.first().is_some_and(|first| first.table().names().count() > 2);
            return if has_items { fault.help(crate::library::cautions::FEW_COMPLETE_ROWS) } else { fault };
        }
    })
}

/// An argument of a form that works value by value.
pub enum Lane<T: Param> {
    Same(T::Rust),
    Each(Arc<Vec<f64>>),
}

impl<T: Param<Rust: Clone>> Lane<T> {
    /// `None` in a row that is missing, or that is outside the domain but doesn't count.
    #[inline]
    pub fn at(&self, row: usize) -> Option<T::Rust> {
        match self {
            Self::Same(value) => Some(value.clone()),
            Self::Each(numbers) => T::from_number(numbers[row]),
        }
    }
}

impl Call<'_> {
    /// The next parameter's value.
    pub fn take<T: Param>(&mut self) -> Result<T::Rust, Fault> {
        if T::SPEC.several {
            let given = self.form.parameters.iter().filter(|parameter| parameter.spec.several).count();
            return T::take_all(self.arguments.by_ref().take(given).flatten().collect());
        }
        match self.arguments.next().flatten() {
            Some(argument) => T::take(argument),
            None => Ok(T::absent(&mut self.around).expect("the checker binds every required parameter")),
        }
    }

    pub fn has_rows(&self) -> bool {
        self.rows.is_some()
    }

    pub fn lane<T: Param>(&mut self) -> Result<Lane<T>, Fault> {
        match self.arguments.as_slice().first() {
            Some(Some(Argument { value: Value::Column(column), .. }))
                if T::SPEC.role == Role::Data && matches!(T::SPEC.accepts, Accepts::Number(_)) =>
            {
                let numbers = column.cells().numbers();
                self.costly.iter_mut().for_each(|columns| columns.push(Cells::Numbers(numbers.clone())));
                self.arguments.next();
                Ok(Lane::Each(numbers))
            }
            _ => self.take::<T>().map(Lane::Same),
        }
    }

    /// Rows with the same numbers share one result, if that is costly.
    fn in_each_row(&self, rows: usize, number: &(dyn Fn(usize) -> f64 + Sync)) -> Vec<f64> {
        let all = |count: usize, number: &(dyn Fn(usize) -> f64 + Sync)| -> Vec<f64> {
            match count {
                MANY_ROWS.. => (0..count).into_par_iter().map(number).collect(),
                _ => (0..count).map(number).collect(),
            }
        };
        let Some(columns) = self.costly.as_ref().filter(|columns| !columns.is_empty()) else {
            return all(rows, number);
        };
        let Keys { codes, firsts } = Keys::with_missing(columns);
        let distinct = all(firsts.len(), &|key| number(firsts[key] as usize));
        codes.iter().map(|&code| distinct[code as usize]).collect()
    }

    /// A column of the headline of `result` in each row. It gives `None` where an input is missing.
    pub fn each_row<T: Output>(
        &self,
        result: impl Fn(usize) -> Result<Option<T::Rust>, Fault> + Send + Sync + 'static,
    ) -> Result<Outcome, Fault> {
        let compute = |row: usize| result(row)?.map(T::headline).transpose();
        let rows = self.rows.clone().unwrap_or(Rows::all(1));
        // A faulty row is marked as infinite, since NaN means missing. Only one that counts is asked why.
        let number = |row: usize| match compute(row) {
            Ok(None) => f64::NAN,
            Ok(Some(number)) if number.is_finite() => number,
            _ => f64::INFINITY,
        };
        let mut numbers = self.in_each_row(rows.count(), &number);
        if let Some(row) = self.live.first_fault(Some(&rows), &mut numbers) {
            let fault = compute(row).and_then(|number| defined(number.unwrap_or(f64::NAN))).err();
            let fault = fault.unwrap_or(Fault::undefined("This is undefined."));
            return Err(Fault { message: format!("Row {}: {}", rows.number(row), fault.message), ..fault });
        }
        if T::IS_SETTLED {
            arithmetic::settle_all(&mut numbers);
        }
        let column = T::of_rows(Value::Column(Column::on(rows.clone(), numbers)).into());
        let result = Arc::new(result);
        let shared = result.clone();
        let column = T::of_results(column, move |row| shared(row).ok()?);
        Ok(with_row_cautions(column, rows, move |row| T::outcome(result(row).ok()??).ok()?.report))
    }
}
