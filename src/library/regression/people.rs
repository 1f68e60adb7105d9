//! The people that a prediction is for: their values, matched with the predictors.

use std::ops::Range;

use super::regress::Regression;
use crate::data::names::{NameIndex, plain};
use crate::library::prelude::*;
use crate::stats::model::Term;
use crate::value::Outcome;
use crate::value::show::spelled;

/// An argument of the kind `T`, with the type that decides whether it stands for one person.
pub struct At<T>(std::marker::PhantomData<T>);

pub struct Offered {
    label: Label,
    ty: Type,
    table: crate::data::Table,
}

impl<T: Param> Param for At<T> {
    type Rust = Offered;
    const SPEC: Spec = T::SPEC;

    fn take(argument: Argument) -> Result<Offered, Fault> {
        Ok(Offered {
            label: argument.label(),
            ty: argument.written.ty.plain().clone(),
            table: argument.table(),
        })
    }
}

/// The rows of the people that an argument of this type stands for, unless it is one person.
fn several(at: &Type, predictors: usize) -> Option<&RowsType> {
    match at {
        Type::Table(_, rows) if rows.count() != Some(1) || rows.owner.is_some() => Some(rows),
        Type::Column(_, rows) if predictors == 1 => Some(rows),
        _ => None,
    }
}

fn predictors_of(call: &CallTypes) -> Option<&TableType> {
    let Type::Record(fit) = call.ty("fit") else { return None };
    if let (_, Type::Table(table, _)) = fit.field("centre")? { Some(table) } else { None }
}

/// A number for one person, and a column for several.
pub fn for_each_person(call: &CallTypes) -> Result<Type, Fault> {
    let predictors = predictors_of(call).map_or(1, |table| table.columns.len());
    Ok(Type::spread(Kind::Number, several(call.ty("at"), predictors).cloned()))
}

/// Refuses, before the run, values that don't fit the predictors.
pub fn check(call: &CallTypes) -> Result<(), Fault> {
    let (Some(predictors), Some(at)) = (predictors_of(call), call.argument("at")) else { return Ok(()) };
    let names: Vec<&str> = predictors.names().collect();
    let given = match &at.ty {
        Type::Table(table, _) => {
            let kind = |name: &&str| match source_of(name, table.index(), &at.label) {
                Err(_) if table.open => Ok(Kind::Number),
                found => found.map(|(place, _)| table.columns[place].1.kind),
            };
            names.iter().map(kind).collect::<Result<_, _>>()?
        }
        _ if predictors.open => {
            let message =
                "This equation's predictors come from a computed table, so give their values in a table.";
            return Err(Fault::new(Code::WrongArguments, message));
        }
        other => {
            let length = other.rows().map_or(Some(1), RowsType::count);
            if names.len() > 1
                && (other.rows().is_some_and(|rows| rows.owner.is_some())
                    || length.is_some_and(|n| n != names.len()))
            {
                return Err(one_for_each(Code::WrongArguments, &names, &at.label, length));
            }
            vec![other.kind().unwrap_or(Kind::Number); names.len()]
        }
    };
    for (place, ((name, content), kind)) in predictors.columns.iter().zip(given).enumerate() {
        if (content.kind == Kind::Text) != (kind == Kind::Text) {
            let [holds, got] = if kind == Kind::Text { ["numbers", "text"] } else { ["text", "a number"] };
            let fault = Fault::new(
                Code::WrongType,
                format!("The predictor `{name}` holds {holds}, but was given {got}."),
            );
            return Err(
                fault.help(format!("Give each value under its predictor's name: `{}`.", by_name(&names)))
            );
        }
        let (Some(groups), Some(constant)) = (content.texts(), &at.constant) else { continue };
        let cells = match constant {
            Value::Table(table) => {
                table.column(column_for(name, &NameIndex::new(table.names()), &at.label)?).column.cells()
            }
            Value::Column(column) if names.len() == 1 => column.cells(),
            Value::Column(column) => Cells::collect(kind, column.cells().iter().nth(place)),
            single => Cells::collect(kind, single.as_cell().cloned()),
        };
        group_codes(name, &cells, &groups.iter().map(|group| Cell::Text(group.clone())).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// `[age = ..., school = ...]`.
fn by_name(names: &[&str]) -> String {
    let given = names.iter().filter(|name| as_power(name).is_none()).take(6);
    format!("[{}]", given.map(|name| format!("{} = ...", spelled(name))).collect::<Vec<_>>().join(", "))
}

fn one_for_each(error: Code, names: &[&str], label: &str, length: Option<usize>) -> Fault {
    let given = length
        .filter(|&n| n != names.len())
        .map_or("is a column".into(), |n| format!("has {}", counted(n, "value")));
    let message = format!(
        "This equation needs one value for each of its {} predictors, {}, but `{label}` {given}.",
        names.len(),
        some_of(names.iter().map(code), 6),
    );
    Fault::new(error, message).help(format!(
        "List one person's values in that order, or give a table for one person or several: `{}`.",
        by_name(names)
    ))
}

/// The place of a predictor's column. One that was given as `class.age` also answers to `age`.
fn column_for(name: &str, headers: &NameIndex, table: &str) -> Result<usize, Fault> {
    let bare = name.rsplit('.').next().unwrap_or(name);
    match [name, &plain(name), bare].map(|name| headers.find(name)) {
        [[place], ..] | [[], [place], _] | [[], [], [place]] => Ok(*place),
        [found, ..] => {
            let problem = if found.is_empty() { "no column" } else { "more than one column" };
            Err(Fault::new(
                Code::UnknownField,
                format!("`{table}` has {problem} for the predictor `{name}`."),
            )
            .help("Columns are matched with the predictors by name."))
        }
    }
}

/// The variable and the exponent of a predictor such as `age^2`.
fn as_power(name: &str) -> Option<(&str, i32)> {
    let (base, exponent) = name.rsplit_once('^')?;
    Some((base.trim(), exponent.trim().parse().ok()?))
}

/// As [`column_for`], with the power to which that column is raised.
fn source_of(name: &str, headers: &NameIndex, table: &str) -> Result<(usize, i32), Fault> {
    match as_power(name).filter(|_| headers.exactly(name).is_empty()) {
        Some((base, exponent)) => Ok((column_for(base, headers, table)?, exponent)),
        None => Ok((column_for(name, headers, table)?, 1)),
    }
}

/// The place of each value among the `groups` of a predictor.
fn group_codes(predictor: &str, cells: &Cells, groups: &[Cell]) -> Result<Vec<u32>, Fault> {
    let given = crate::data::Categories::of(cells);
    let place = |value: &Cell| {
        groups.iter().position(|group| group == value).ok_or_else(|| {
            let message =
                format!("The equation was fitted to no case whose `{predictor}` is {}.", literal(value));
            Fault::new(Code::UnknownValue, message)
                .help(format!("Its groups are {}.", some_of(groups.iter().map(literal), 8)))
        })
    };
    let places = given.values.iter().map(place).collect::<Result<Vec<_>, _>>()?;
    Ok(given
        .codes
        .iter()
        .map(|&code| places.get(code as usize).map_or(u32::MAX, |&place| place as u32))
        .collect())
}

/// Those who have a value for every predictor.
pub struct People {
    pub is_one: bool,
    pub cases: Cases,
    /// The values of each predictor.
    pub values: Vec<Cells>,
    pub terms: Vec<Term>,
}

impl People {
    pub fn new(regression: &Regression, Offered { label, ty, table }: Offered) -> Result<Self, Fault> {
        let names = Vec::from_iter(regression.variable_names().into_iter().map(|name| &**name));
        let is_one = several(&ty, names.len()).is_none();
        let mut values: Vec<Cells> = match ty {
            Type::Table(..) => {
                let headers = NameIndex::new(table.names());
                let cells = |name: &&str| {
                    let (place, exponent) = source_of(name, &headers, &label)
                        .map_err(|fault| Fault { code: Code::Undefined, ..fault })?;
                    let cells = table.column(place).column.cells();
                    let raised =
                        || Vec::from_iter(cells.numbers().iter().map(|value| value.powi(exponent))).into();
                    Ok(if exponent == 1 { cells } else { raised() })
                };
                names.iter().map(cells).collect::<Result<_, Fault>>()?
            }
            _ if names.len() == 1 => vec![table.column(0).column.cells()],
            _ if table.rows().count() == names.len() => {
                let list = table.column(0).column.cells();
                (0..names.len() as u32).map(|place| list.gather(&[place])).collect()
            }
            _ => return Err(one_for_each(Code::RowsDiffer, &names, &label, Some(table.rows().count()))),
        };
        if let Some(gap) = values.iter().position(|cells| is_one && cells.missing_count() == cells.len()) {
            return Err(Fault::undefined(format!(
                "`{}` is missing, so nothing can be predicted.",
                names[gap]
            )));
        }
        let rows = if is_one { Rows::all(values[0].len()) } else { table.rows().clone() };
        let cases = Cases::complete(rows, &mut values.iter_mut().collect::<Vec<_>>());
        if cases.n() == 0 {
            return Err(Fault::undefined(format!("No row of `{label}` has a value for every predictor.")));
        }
        let (mut terms, mut given) = (vec![], values.iter());
        for places in regression.predictors() {
            match regression.interaction_at(places.start) {
                Some(interaction) => terms.extend(interaction.products(&terms)),
                None => terms.extend(
                    given
                        .next()
                        .map(|cells| terms_of(regression, places, cells))
                        .transpose()?
                        .unwrap_or_default(),
                ),
            }
        }
        Ok(Self { is_one, cases, terms, values })
    }

    /// A number for one person, and a column for several.
    pub fn each(&self, number: impl Fn(usize) -> f64) -> Result<Outcome, Fault> {
        if self.is_one {
            return Number::outcome(number(0));
        }
        PerRow::<Number>::outcome(self.cases.spread((0..self.cases.n()).map(number).collect::<Vec<_>>()))
    }
}

fn terms_of(regression: &Regression, terms: Range<usize>, cells: &Cells) -> Result<Vec<Term>, Fault> {
    let names = &regression.names[terms];
    let Some([_, first]) = &names[0].contrast else { return Ok(vec![Term::Numbers(cells.numbers())]) };
    let later = names.iter().flat_map(|name| &name.contrast).map(|[group, _]| group);
    let groups: Vec<Cell> = [first].into_iter().chain(later).cloned().collect();
    let codes = Arc::new(group_codes(&names[0].predictor, cells, &groups)?);
    Ok((1..groups.len()).map(|code| Term::dummy(&codes, code, groups.len())).collect())
}
