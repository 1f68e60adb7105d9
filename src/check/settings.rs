//! `set`, and the defaults that it changes.

use std::sync::Arc;

use super::binding::fits;
use super::mismatch::unquoted_choice;
use super::typed::{Action, Expr};
use super::{Checker, Session};
use crate::data::Cell;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::library;
use crate::library::frame::{Accepts, Parameter, Site};
use crate::syntax::tree::{Binding, Name};
use crate::text::words::{code, listed, quoted};
use crate::value::Value;
use crate::value::operators::Live;
use crate::value::show::literal;

/// The settings that messages and completion offer.
pub const SETTINGS: [&str; 5] = ["level", "divisor", "rules", "seed", "digits"];
const MOST_DIGITS: f64 = 15.0;

/// What a `set` changes.
pub(super) enum Setting {
    Seed(String),
    Digits(usize),
    /// The default of each parameter with the setting's name that can take it.
    Default(Cell),
}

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
            weighing: None,
            ..*site
        };
        trial.bound[place] = Some(0);
        trial.check(place, &value, Live::ALL)?;
        site.bound[place] = Some(site.written.len());
        site.written.append(&mut trial.written);
        Ok(expr)
    }

    /// `None` if it has failed.
    pub(super) fn setting(&mut self, Binding { name, value }: &Binding) -> Option<Setting> {
        let typed = self.text(value.span).replace(' ', "");
        if choices_for(&name.text).contains(&typed.as_str()) {
            self.report(unquoted_choice(&typed, value.span));
            return None;
        }
        let value = Some(self.plain(value)).filter(|value| !value.is_failed())?;
        self.setting_to(name, &value).map_err(|error| self.report(error)).ok()
    }

    fn setting_to(&self, name: &Name, value: &Expr) -> Result<Setting, Diagnostic> {
        let Some(cell) = value.constant_cell().filter(|cell| **cell != Cell::Missing) else {
            let message = "A setting is one fixed value, such as `0.9` or `\"n\"`.";
            return Err(Diagnostic::new(Code::WrongType, value.span, message));
        };
        match (&*name.text, cell) {
            ("seed", _) => Ok(Setting::Seed(literal(cell))),
            ("digits", &Cell::Number(digits))
                if digits.fract() == 0.0 && (0.0..=MOST_DIGITS).contains(&digits) =>
            {
                Ok(Setting::Digits(digits as usize))
            }
            ("digits", _) => {
                let message = format!(
                    "`digits` is the number of decimals to print: a whole number from 0 to {MOST_DIGITS}."
                );
                Err(Diagnostic::new(Code::OutOfRange, value.span, message))
            }
            _ => self.suits_a_parameter(name, cell, value.span).map(|()| Setting::Default(cell.clone())),
        }
    }

    fn suits_a_parameter(&self, name: &Name, cell: &Cell, span: Span) -> Result<(), Diagnostic> {
        let mut tries =
            settable(&name.text).map(|(mut site, place)| self.try_default(&mut site, place, cell, span));
        let mut error = match tries.next().ok_or_else(|| unknown_setting(name))? {
            Err(error) if !tries.any(|tried| tried.is_ok()) => error,
            _ => return Ok(()),
        };
        let choices = choices_for(&name.text);
        let Some(text) = cell.text().filter(|_| !choices.is_empty()) else { return Err(error) };
        let all = listed(choices.iter().map(|choice| quoted(choice)), "or");
        error.message = format!("`{}` can be {all}, but not {}.", name.text, quoted(text));
        Err(error.fix_if_any(span, nearest(text, choices).map(quoted)))
    }
}

impl Session<'_> {
    pub(super) fn set(&mut self, name: &Arc<str>, setting: Setting) -> Action {
        match setting {
            Setting::Seed(seed) => Action::Seed(seed),
            Setting::Digits(digits) => Action::Digits(digits),
            Setting::Default(value) => {
                let default = (name.clone(), value);
                self.scope.settings.retain(|earlier| *earlier != default);
                self.scope.settings.push(default);
                Action::Nothing
            }
        }
    }
}

fn unknown_setting(name: &Name) -> Diagnostic {
    let usual = listed(SETTINGS.map(code), "and");
    Diagnostic::new(Code::UnknownArgument, name.span, format!("There is no setting called `{}`.", name.text))
        .label("not known")
        .help(format!("The usual ones are {usual}. To name a value, use `let`."))
        .fix_if_any(name.span, nearest(&name.text, SETTINGS))
}

/// Every word that some parameter of this name can be set to.
fn choices_for(name: &str) -> Vec<&'static str> {
    let mut all = vec![];
    for (site, place) in settable(name) {
        let Accepts::Choice(choices) = site.form.parameters[place].spec.accepts else { continue };
        for choice in choices() {
            all.extend((!all.contains(&choice)).then_some(choice));
        }
    }
    all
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
                    keeps_rows: false,
                    weighing: None,
                },
                place,
            ))
        },
    )
}
