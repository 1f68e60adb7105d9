//! Results: values with typed fields and a reading.

use std::any::Any;

use super::{CallTypes, Estimator, Type, Value};
use crate::data::Notation;
use crate::diagnostic::Fault;
use crate::present::Report;
use crate::present::plot::Plot;

/// Implemented by the library's `result!` macro.
pub trait Record: Report {
    fn declaration(&self) -> &'static Declaration;

    fn as_estimate(&self) -> Option<&(dyn Estimator + 'static)>;
}

/// Lets a type travel as a result, though no script ever holds or prints one. It defines the type's declaration.
macro_rules! hidden_record {
    ($ty:ty, $visibility:vis $declaration:ident = $name:literal) => {
        $visibility static $declaration: $crate::value::Declaration =
            $crate::value::Declaration { name: $name, about: "", base: None, plot: None, fields: &[] };

        impl $crate::value::Record for $ty {
            fn declaration(&self) -> &'static $crate::value::Declaration {
                &$declaration
            }

            fn as_estimate(&self) -> Option<&(dyn $crate::value::Estimator + 'static)> {
                None
            }
        }

        impl $crate::present::Report for $ty {
            fn report(&self, _: &mut $crate::present::Page) {}
        }
    };
}
pub(crate) use hidden_record;

impl dyn Record {
    /// The result as the type that the checker found it to be.
    pub fn downcast<T: Record>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("the checker knows each result's type")
    }

    /// The value that the result stands for, if it has a headline.
    pub fn headline(&self) -> Result<Option<Value>, Fault> {
        self.declaration().headline().map(|field| (field.get)(self)).transpose()
    }

    /// The result as the estimate that the checker found it to be.
    pub fn estimate(&self) -> &(dyn Estimator + 'static) {
        self.as_estimate().expect("the checker knows which results are estimates")
    }
}

/// A kind of result.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub about: &'static str,
    /// [`super::ESTIMATE`], if the result has its fields too.
    pub base: Option<&'static Declaration>,
    /// Draws the picture that belongs to it, if one does.
    pub plot: Option<Draw>,
    pub fields: &'static [Field],
}

type Draw = fn(&dyn Record) -> Result<Plot, Fault>;

/// A field's one declaration, for the checker, the evaluator and `help` alike. It is computed when asked for.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub about: &'static str,
    /// Other names that people try.
    pub search: &'static [&'static str],
    pub notation: Notation,
    pub ty: fn(&CallTypes) -> Result<Type, Fault>,
    pub get: fn(&dyn Record) -> Result<Value, Fault>,
}

impl Declaration {
    pub fn is(&'static self, wanted: &'static Declaration) -> bool {
        std::ptr::eq(self, wanted) || self.base.is_some_and(|base| base.is(wanted))
    }

    pub fn all_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.base.map_or(&[][..], |base| base.fields).iter().chain(self.fields)
    }

    /// The field `value`, which the result stands for.
    pub fn headline(&self) -> Option<&'static Field> {
        self.all_fields().find(|field| field.name == "value")
    }
}

/// A computed number as a value. One that is NaN or infinite is an error when it is asked for.
pub fn defined(number: f64) -> Result<Value, Fault> {
    match number {
        _ if number.is_finite() => Ok(Value::number(number)),
        _ if number.is_nan() => Err(Fault::undefined("This is undefined for these values.")),
        _ => Err(too_large("")),
    }
}

/// `row` is empty, or says where: ` in row 3`.
pub(super) fn too_large(row: &str) -> Fault {
    Fault::undefined(format!("The result{row} is too large to hold: numbers end at about 1e308."))
}
