//! Results: values with typed fields and a reading.

use std::any::Any;

use super::{CallTypes, Type, Value};
use crate::data::Notation;
use crate::diagnostic::Fault;
use crate::present::Report;

/// Implemented by the library's `result!` macro.
pub trait Record: Report + Any {
    fn declaration(&self) -> &'static Declaration;

    /// The result that this one extends, as a correlation extends an estimate.
    fn base(&self) -> Option<&dyn Record>;
}

impl dyn Record {
    /// This result, or the one among those it extends, that is a `T`.
    pub fn find<T: Record>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref().or_else(|| self.base()?.find())
    }
}

/// A kind of result.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub about: &'static str,
    pub base: Option<&'static Declaration>,
    pub fields: &'static [Field],
}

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

/// A field, with how many bases down it is declared.
#[derive(Clone, Copy, Debug)]
pub struct FieldPath {
    pub field: &'static Field,
    depth: usize,
}

impl FieldPath {
    pub fn get(self, record: &dyn Record) -> Result<Value, Fault> {
        (self.field.get)((0..self.depth).fold(record, |record, _| record.base().unwrap_or(record)))
    }
}

impl Declaration {
    fn lineage(&'static self) -> impl Iterator<Item = &'static Declaration> {
        std::iter::successors(Some(self), |declaration| declaration.base)
    }

    pub fn is(&'static self, wanted: &'static Declaration) -> bool {
        self.lineage().any(|declaration| std::ptr::eq(declaration, wanted))
    }

    /// The base's fields, then its own.
    pub fn all_fields(&'static self) -> Vec<FieldPath> {
        let mut paths = self.base.map_or(vec![], Declaration::all_fields);
        paths.iter_mut().for_each(|path| path.depth += 1);
        paths.extend(self.fields.iter().map(|field| FieldPath { field, depth: 0 }));
        paths
    }

    /// The field `value`, which the result stands for.
    pub fn headline(&'static self) -> Option<FieldPath> {
        self.lineage().enumerate().find_map(|(depth, declaration)| {
            Some(FieldPath { field: declaration.fields.iter().find(|field| field.name == "value")?, depth })
        })
    }
}
