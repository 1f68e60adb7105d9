//! Matches a call's arguments with the parameters of a form, by name, place and type.

use crate::data::Kind;
use crate::library::frame::{Accepts, Builtin, Form};
use crate::value::Type;

/// Why the arguments don't fit a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misfit {
    /// An argument with a name that the form doesn't have.
    UnknownName(usize),
    /// An argument for a parameter that already has one.
    Twice(usize, usize),
    /// An argument without a name, for which no place is left.
    Surplus(usize),
    /// A required parameter without an argument.
    Absent(usize),
    /// A parameter whose argument has the wrong type.
    WrongType(usize),
}

pub(super) struct Binding {
    pub form: &'static Form,
    /// For each parameter, the place of its argument.
    pub bound: Vec<Option<usize>>,
    pub misfits: Vec<Misfit>,
}

impl Binding {
    /// By name and place alone, since some arguments can't be typed until their parameter is known.
    pub fn new(form: &'static Form, names: &[Option<&str>]) -> Self {
        let form = form.for_unnamed(names.iter().filter(|name| name.is_none()).count());
        let parameters = &form.parameters;
        let mut positional = (0..parameters.len()).filter(|&place| parameters[place].is_positional());
        let (mut bound, mut misfits) = (vec![None; parameters.len()], vec![]);
        for (argument, name) in names.iter().enumerate() {
            let place = match name {
                Some(name) => {
                    parameters.iter().position(|parameter| parameter.name == *name && !parameter.is_hidden())
                }
                None => positional.next(),
            };
            match place {
                Some(place) if bound[place].is_none() => bound[place] = Some(argument),
                Some(place) => misfits.push(Misfit::Twice(argument, place)),
                None if name.is_some() => misfits.push(Misfit::UnknownName(argument)),
                None => misfits.push(Misfit::Surplus(argument)),
            }
        }
        misfits.extend(
            (0..parameters.len())
                .filter(|&place| bound[place].is_none() && parameters[place].is_required())
                .map(Misfit::Absent),
        );
        Self { form, bound, misfits }
    }

    pub fn typed(mut self, types: &[&Type]) -> Self {
        let misfits = |(place, argument): (usize, &Option<usize>)| {
            (!fits(self.form.parameters[place].spec.accepts, types[(*argument)?], self.form.each))
                .then_some(Misfit::WrongType(place))
        };
        self.misfits.extend(self.bound.iter().enumerate().filter_map(misfits).collect::<Vec<_>>());
        self
    }

    /// How far the call is from this form. Names say most about which form was meant, and then the first argument.
    pub fn distance(&self) -> (usize, bool, usize) {
        let unknown = self.misfits.iter().filter(|misfit| matches!(misfit, Misfit::UnknownName(_))).count();
        let first_is_wrong = self.misfits.iter().any(|misfit| match misfit {
            Misfit::WrongType(place) => self.bound[*place] == Some(0),
            other => *other == Misfit::Surplus(0),
        });
        (unknown, first_is_wrong, self.misfits.len())
    }

    pub fn accepts(&self, argument: usize) -> Option<Accepts> {
        Some(self.form.parameters[self.bound.iter().position(|bound| *bound == Some(argument))?].spec.accepts)
    }
}

/// Whether some form of `builtin` takes arguments with these names and types.
pub(super) fn any_form_fits(builtin: &'static Builtin, names: &[Option<&str>], types: &[&Type]) -> bool {
    builtin.forms.iter().any(|form| Binding::new(form, names).typed(types).misfits.is_empty())
}

/// `each` says that a column may stand for a single number.
pub(super) fn fits(accepts: Accepts, ty: &Type, each: bool) -> bool {
    match (accepts, ty.plain()) {
        (_, Type::Unknown) | (Accepts::Names | Accepts::Pattern | Accepts::Anything, _) => true,
        (Accepts::Result(wanted), _) => matches!(ty, Type::Record(record) if record.declaration.is(wanted)),
        (Accepts::TableOr(wanted), _) => {
            fits(Accepts::Table, ty, each) || fits(Accepts::Result(wanted), ty, each)
        }
        (Accepts::Pictured, _) => matches!(ty, Type::Record(record) if record.declaration.plot.is_some()),
        (Accepts::Number(_), Type::Missing) => each,
        (Accepts::Number(_), Type::Column(content, _)) => each && content.is_numeric(),
        (Accepts::Number(_) | Accepts::List(..) | Accepts::Resampled, Type::Single(kind)) => {
            *kind != Kind::Text
        }
        (Accepts::Rounds, Type::Single(kind)) => *kind == Kind::Number,
        (Accepts::Bool, Type::Single(kind)) => *kind == Kind::Bool,
        (Accepts::Text | Accepts::Choice(_), Type::Single(kind)) => *kind == Kind::Text,
        (Accepts::Single | Accepts::Values | Accepts::Repeated, Type::Single(_) | Type::Missing) => true,
        (Accepts::Numbers(_) | Accepts::List(..), Type::Column(content, _)) => content.is_numeric(),
        (Accepts::Bools | Accepts::Column | Accepts::Values | Accepts::Columns, Type::Column(..)) => true,
        (Accepts::Table | Accepts::Columns, Type::Table(..)) => true,
        (Accepts::Battery, Type::Table(table, _)) if table.battery.is_none() => false,
        (Accepts::Items(_) | Accepts::Battery, Type::Table(table, _)) => {
            table.columns.iter().all(|(_, content)| content.is_numeric())
        }
        _ => false,
    }
}
