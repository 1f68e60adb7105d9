//! `set`, and the defaults that it changes.

use super::Checker;
use super::binding::fits;
use super::mismatch::unquoted_choice;
use super::typed::{Action, Expr};
use crate::data::Cell;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::library;
use crate::library::frame::{Accepts, Parameter, Site};
use crate::present::words::{listed, quoted};
use crate::source::Span;
use crate::syntax::tree::Binding;
use crate::value::Value;
use crate::value::operators::Live;
use crate::value::show::literal;

/// The settings that messages and completion offer.
pub const SETTINGS: [&str; 5] = ["level", "divisor", "rules", "seed", "digits"];
const MOST_DIGITS: f64 = 15.0;

fn is_settable(parameter: &Parameter) -> bool {
    parameter.default.is_some() || parameter.spec.optional
}

impl Checker<'_> {
    /// The value of a parameter that the call leaves out: the latest setting that it can take, or else its default.
    pub(super) fn default(&self, site: &mut Site, place: usize) -> Option<Expr> {
        let parameter = &site.form.parameters[place];
        let settings = self
            .scope
            .settings
            .iter()
            .rev()
            .filter(|(name, _)| **name == *parameter.name && is_settable(parameter));
        let mut candidates = settings.map(|(_, value)| value).chain(&parameter.default);
        let default = candidates.find_map(|value| self.try_default(site, place, value, site.span).ok());
        if default.is_none() {
            site.bound[place] = None;
        }
        default
    }

    /// Binds `value` to the parameter at `place`, if it can take it.
    fn try_default(
        &self,
        site: &mut Site,
        place: usize,
        value: &Cell,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let (parameter, value) = (&site.form.parameters[place], Value::Single(value.clone()));
        let expr = Expr {
            label: value.as_cell().map(literal).unwrap_or_default().into(),
            ..self.constant(value.clone(), span)
        };
        if !fits(parameter.spec.accepts, &expr.ty, false) {
            let message = format!(
                "`{}` must be {}, but this is {}.",
                parameter.name,
                parameter.spec.accepts.in_words(),
                expr.ty.in_words()
            );
            return Err(Diagnostic::new(Code::WrongType, span, message));
        }
        // A built-in's advice is about what the user wrote, so it sees the default only once that is accepted.
        let mut trial = Site {
            written: vec![self.written(Some(parameter.name), &expr)],
            bound: vec![None; site.bound.len()],
            ..*site
        };
        trial.bound[place] = Some(0);
        trial.check(place, &value, Live::ALL)?;
        site.bound[place] = Some(site.written.len());
        site.written.append(&mut trial.written);
        Ok(expr)
    }

    /// What a `set` does, and the default that it changes, if any.
    pub(super) fn set(
        &mut self,
        Binding { name, value }: &Binding,
    ) -> Result<(Action, Option<Cell>), Option<Diagnostic>> {
        let choices: Vec<&str> = settable(&name.text)
            .flat_map(|(site, place)| match site.form.parameters[place].spec.accepts {
                Accepts::Choice(choices) => choices(),
                _ => vec![],
            })
            .fold(vec![], |mut all, choice| {
                all.extend((!all.contains(&choice)).then_some(choice));
                all
            });
        let typed = self.text(value.span).replace(' ', "");
        if choices.contains(&typed.as_str()) {
            return Err(Some(unquoted_choice(&typed, value.span)));
        }
        let value = self.plain(value);
        let cell = match value.constant().and_then(Value::as_cell).filter(|cell| **cell != Cell::Missing) {
            _ if value.is_failed() => return Err(None),
            Some(cell) => cell.clone(),
            None => {
                return Err(Some(Diagnostic::new(
                    Code::WrongType,
                    value.span,
                    "A setting is one fixed value, such as `0.9` or `\"n\"`.",
                )));
            }
        };
        match (&*name.text, &cell) {
            ("seed", _) => return Ok((Action::Seed(literal(&cell)), None)),
            ("digits", &Cell::Number(digits))
                if digits.fract() == 0.0 && (0.0..=MOST_DIGITS).contains(&digits) =>
            {
                return Ok((Action::Digits(digits as usize), None));
            }
            ("digits", _) => {
                let message = format!(
                    "`digits` is the number of decimals to print: a whole number from 0 to {MOST_DIGITS}."
                );
                return Err(Some(Diagnostic::new(Code::OutOfRange, value.span, message)));
            }
            _ => {}
        }
        let mut tries = settable(&name.text)
            .map(|(mut site, place)| self.try_default(&mut site, place, &cell, value.span));
        match tries.next() {
            Some(Err(mut error)) if !tries.any(|tried| tried.is_ok()) => {
                if let Some(text) = cell.text().filter(|_| !choices.is_empty()) {
                    let all = listed(choices.iter().map(|choice| quoted(choice)), "or");
                    error.message = format!("`{}` can be {all}, but not {}.", name.text, quoted(text));
                    error = nearest(text, choices)
                        .into_iter()
                        .fold(error, |error, near| error.fix(value.span, quoted(near)));
                }
                Err(Some(error))
            }
            Some(_) => Ok((Action::Nothing, Some(cell))),
            None => {
                let error = Diagnostic::new(
                    Code::UnknownArgument,
                    name.span,
                    format!("There is no setting called `{}`.", name.text),
                )
                .label("not known");
                let error = error.help("The usual ones are `level`, `divisor`, `rules`, `seed` and `digits`. To name a value, use `let`.");
                Err(Some(
                    nearest(&name.text, SETTINGS)
                        .into_iter()
                        .fold(error, |error, near| error.fix(name.span, near)),
                ))
            }
        }
    }
}

/// Each parameter in the library that has this name and can be left out, with a site that has no arguments yet.
fn settable(name: &str) -> impl Iterator<Item = (Site, usize)> {
    library::builtins().flat_map(|builtin| builtin.forms.iter().map(move |form| (builtin, form))).filter_map(
        move |(builtin, form)| {
            let place = form
                .parameters
                .iter()
                .position(|parameter| parameter.name == name && is_settable(parameter))?;
            Some((
                Site {
                    builtin,
                    form,
                    span: Span::default(),
                    written: vec![],
                    bound: vec![None; form.parameters.len()],
                    constants_admitted: false,
                },
                place,
            ))
        },
    )
}
