//! What the checker knows of a value before the run.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Battery, Declaration, Field, Identity, Parent, RowsType, Value};
use crate::data::names::NameIndex;
use crate::data::{Cell, Cells, Kind, Labels, Memory, SharedList, truth_of};
use crate::diagnostic::{Diagnostic, Fault};
use crate::text::Label;

#[derive(Clone, Debug)]
pub enum Type {
    /// The type of something with an error. It fits anywhere, so that one mistake gives one message.
    Unknown,
    /// The literal `missing`, which is a single value of any kind.
    Missing,
    Single(Kind),
    Column(Content, RowsType),
    Table(Arc<TableType>, RowsType),
    Record(Arc<RecordType>),
}

/// What a column holds.
#[derive(Clone, Debug)]
pub struct Content {
    pub kind: Kind,
    pub identity: Identity,
    /// The column that it takes its values from, which may be itself.
    pub origin: Identity,
    /// If a function has keyed it as an item: the column that it comes from, and how it was keyed.
    pub keying: Option<(Identity, Arc<str>)>,
    /// Whether it holds categories that have an order of their own.
    pub is_ordered: bool,
    pub known: Option<Arc<Known>>,
    pub labels: Option<Arc<Labels>>,
}

/// The values of a loaded or written-out column.
#[derive(Clone, Debug)]
pub struct Known {
    pub cells: Cells,
    pub loaded: bool,
    /// If false, the column holds only some of `cells`, in another order.
    pub row_for_row: bool,
    /// Why the column can't be trusted as numbers, pointing at its `load`.
    pub doubt: Option<Diagnostic>,
    /// Whether the doubt holds for any use of the column.
    pub stops_any_use: bool,
    /// Every check that passes over `cells` goes through this.
    pub memory: Memory,
}

impl Known {
    pub fn new(cells: Cells, loaded: bool) -> Self {
        Self {
            cells,
            loaded,
            row_for_row: true,
            doubt: None,
            stops_any_use: false,
            memory: Memory::default(),
        }
    }

    pub fn missing_count(&self) -> usize {
        self.memory.recall("missing", || self.cells.missing_count())
    }
}

impl From<Known> for Content {
    fn from(known: Known) -> Self {
        let (kind, is_ordered) = (known.cells.kind(), known.cells.levels().is_some());
        Self { is_ordered, known: Some(Arc::new(known)), ..Self::of(kind) }
    }
}

impl Content {
    pub fn of(kind: Kind) -> Self {
        let identity = Identity::fresh();
        Self { kind, identity, origin: identity, keying: None, is_ordered: false, known: None, labels: None }
    }

    pub fn known(cells: Cells, loaded: bool) -> Self {
        Known::new(cells, loaded).into()
    }

    /// A new column that takes its values from this one.
    pub fn rearranged(&self) -> Self {
        let known =
            self.known.as_deref().map(|known| Arc::new(Known { row_for_row: false, ..known.clone() }));
        Self {
            known,
            origin: self.origin,
            is_ordered: self.is_ordered,
            labels: self.labels.clone(),
            ..Self::of(self.kind)
        }
    }

    /// Whether the two are sure to have the same values.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.identity == other.identity || (self.keying.is_some() && self.keying == other.keying)
    }

    /// Every text that the column can hold, if that is known.
    pub fn texts(&self) -> Option<&[Arc<str>]> {
        if let Cells::Texts(_, texts) = &self.known.as_ref()?.cells { Some(texts) } else { None }
    }

    /// Whether it can be used as numbers. Yes and no count as 1 and 0.
    pub fn is_numeric(&self) -> bool {
        self.kind != Kind::Text
            || self.texts().is_some_and(|texts| texts.iter().all(|text| truth_of(text).is_some()))
    }
}

#[derive(Debug)]
pub struct TableType {
    pub columns: SharedList<(Arc<str>, Content)>,
    /// Whether further columns of numbers follow, whose names depend on computed values.
    pub open: bool,
    /// Headers of a file's other columns, which the script never mentions.
    pub unread: Vec<String>,
    pub battery: Option<Arc<Battery>>,
    index: OnceLock<NameIndex>,
    identity: Identity,
    /// The table whose names it starts with, if it was made by adding columns to one.
    extends: Option<Identity>,
}

impl TableType {
    pub fn new<S: Into<Arc<str>>>(columns: impl IntoIterator<Item = (S, Content)>) -> Self {
        Self {
            columns: columns.into_iter().map(|(name, content)| (name.into(), content)).collect(),
            open: false,
            unread: vec![],
            battery: None,
            index: OnceLock::new(),
            identity: Identity::fresh(),
            extends: None,
        }
    }

    /// The table with these columns at their places. A place just past the end adds one.
    pub fn with_columns(&self, changed: Vec<(usize, (Arc<str>, Content))>) -> Self {
        let (columns, mut index) = (self.columns.with(changed), self.index().clone());
        (self.columns.len()..columns.len()).for_each(|place| index.push(&columns[place].0, place));
        let (index, identity, extends) = (index.into(), Identity::fresh(), Some(self.identity));
        Self {
            columns,
            open: self.open,
            unread: self.unread.clone(),
            battery: None,
            index,
            identity,
            extends,
        }
    }

    /// How many of its first columns are known to have the names of those of `earlier`.
    pub fn names_shared_with(&self, earlier: &Self) -> usize {
        let is_made_from = self.identity == earlier.identity || self.extends == Some(earlier.identity);
        if is_made_from { earlier.columns.len() } else { 0 }
    }

    pub fn open(self, open: bool) -> Self {
        Self { open, ..self }
    }

    pub fn with_unread(self, unread: Vec<String>) -> Self {
        Self { unread, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| &**name)
    }

    /// The names of its columns, and of those that weren't read.
    pub fn headers(&self) -> impl Iterator<Item = &str> {
        self.names().chain(self.unread.iter().map(String::as_str))
    }

    pub fn index(&self) -> &NameIndex {
        self.index.get_or_init(|| NameIndex::new(self.names()))
    }

    /// The same columns with their rows in another order.
    pub fn rearranged(&self) -> Self {
        Self::new(self.columns.iter().map(|(name, content)| (name.clone(), content.rearranged())))
            .open(self.open)
            .with_unread(self.unread.clone())
    }
}

#[derive(Debug)]
pub struct RecordType {
    pub declaration: &'static Declaration,
    pub fields: Vec<(&'static Field, Type)>,
}

impl RecordType {
    pub fn new(declaration: &'static Declaration, call: &CallTypes) -> Result<Self, Fault> {
        let typed = |field: &'static Field| Ok((field, (field.ty)(call)?));
        Ok(Self { declaration, fields: declaration.all_fields().map(typed).collect::<Result<_, Fault>>()? })
    }

    pub fn field(&self, name: &str) -> Option<&(&'static Field, Type)> {
        self.fields.iter().find(|(field, _)| field.name == name)
    }
}

impl Type {
    pub const NUMBER: Self = Self::Single(Kind::Number);

    /// A new column on `rows`, or a single value if there are none.
    pub fn spread(kind: Kind, rows: Option<RowsType>) -> Self {
        rows.map_or(Self::Single(kind), |rows| Self::Column(Content::of(kind), rows))
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Single(kind) | Self::Column(Content { kind, .. }, _) => Some(*kind),
            _ => None,
        }
    }

    pub fn rows(&self) -> Option<&RowsType> {
        if let Self::Column(_, rows) | Self::Table(_, rows) = self { Some(rows) } else { None }
    }

    pub fn on_rows(&self, rows: RowsType) -> Self {
        match self {
            Self::Column(content, _) => Self::Column(content.clone(), rows),
            Self::Table(table, _) => Self::Table(table.clone(), rows),
            other => other.clone(),
        }
    }

    pub fn content(&self) -> Option<&Content> {
        if let Self::Column(content, _) = self { Some(content) } else { None }
    }

    pub fn table(&self) -> Option<&TableType> {
        if let Self::Table(table, _) = self { Some(table) } else { None }
    }

    /// A result with only the fields that apply to its call. Any other type stays as it is.
    pub fn with_fields(self, applies: impl Fn(&str) -> bool) -> Self {
        let Self::Record(record) = &self else { return self };
        let fields = record.fields.iter().filter(|(field, _)| applies(field.name)).cloned().collect();
        Self::Record(Arc::new(RecordType { declaration: record.declaration, fields }))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// What a result stands for where a plain value is wanted.
    pub fn plain(&self) -> &Type {
        match self {
            Self::Record(record) => record.field("value").map_or(self, |(_, ty)| ty),
            _ => self,
        }
    }

    /// The type in a student's words: `a column of text`.
    pub fn in_words(&self) -> String {
        match self {
            Self::Unknown | Self::Missing => "a missing value".into(),
            Self::Single(Kind::Number) => "a single number".into(),
            Self::Single(Kind::Bool) => "a single true or false".into(),
            Self::Single(Kind::Text) => "a piece of text".into(),
            Self::Column(Content { kind: Kind::Number, .. }, _) => "a column of numbers".into(),
            Self::Column(Content { kind: Kind::Bool, .. }, _) => "a column of true and false".into(),
            Self::Column(Content { kind: Kind::Text, .. }, _) => "a column of text".into(),
            Self::Table(table, _) if table.battery.is_some() => "a battery".into(),
            Self::Table(..) => "a table".into(),
            _ if self.is_plot() => "a plot".into(),
            Self::Record(record) => format!("a result of the type {}", record.declaration.name),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("Unknown"),
            Self::Missing => f.write_str("Missing"),
            Self::Single(kind) => write!(f, "{kind:?}"),
            Self::Column(content, _) => write!(f, "{:?}s", content.kind),
            Self::Table(..) => f.write_str("Table"),
            Self::Record(record) => f.write_str(record.declaration.name),
        }
    }
}

/// What a declaration may use to work out the type of its result.
#[derive(Clone, Debug, Default)]
pub struct CallTypes {
    /// The call as it was written, which names the rows of a table that it makes.
    pub label: Label,
    /// The rows that its data arguments share.
    pub rows: Option<RowsType>,
    pub arguments: Vec<ArgumentType>,
    /// Whether it stands outside any branch or selection, so that a bad value is sure to be met.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct ArgumentType {
    pub parameter: &'static str,
    pub label: Label,
    pub ty: Type,
    pub constant: Option<Value>,
}

impl CallTypes {
    pub fn argument(&self, parameter: &str) -> Option<&ArgumentType> {
        self.arguments.iter().find(|argument| argument.parameter == parameter)
    }

    pub fn ty(&self, parameter: &str) -> &Type {
        self.argument(parameter).map_or(&Type::Unknown, |argument| &argument.ty)
    }

    pub fn constant(&self, parameter: &str) -> Option<&Value> {
        self.argument(parameter)?.constant.as_ref()
    }

    /// An argument that is one value, known before the run.
    pub fn cell(&self, parameter: &str) -> Option<&Cell> {
        self.constant(parameter)?.as_cell()
    }

    /// The arguments of these parameters, if they all are single numbers that are known before the run.
    pub fn figures<const N: usize>(&self, parameters: [&str; N]) -> Option<[f64; N]> {
        let figures = parameters.map(|parameter| self.cell(parameter).map_or(f64::NAN, Cell::number));
        figures.iter().all(|figure| !figure.is_nan()).then_some(figures)
    }

    /// A data column's values, if they are known and the call is sure to meet every one.
    pub fn certain<'a>(&self, content: &'a Content) -> Option<&'a Known> {
        let all_count = self.is_certain && self.rows.as_ref().is_some_and(|rows| !rows.filtered);
        content.known.as_deref().filter(|known| all_count && known.row_for_row)
    }

    /// The argument at `place` as the source of a new table's rows. `drops_rows` says whether the function itself may drop some.
    pub fn parent(&self, place: usize, drops_rows: bool) -> Option<Parent> {
        let argument = &self.arguments[place];
        let rows = argument.ty.plain().rows()?.clone();
        let may_lose_rows =
            drops_rows || rows.is_trimmed || rows.filter.as_ref().is_some_and(|it| !it.is_in_use);
        Some(Parent { rows, label: argument.label.clone(), may_lose_rows })
    }

    /// Rows of the result's own, drawn from those of its first argument.
    pub fn drawn_rows(&self, total: Option<usize>, drops_rows: bool, is_traced: bool) -> RowsType {
        let parents = self.parent(0, drops_rows).into_iter().collect();
        RowsType::own(&self.label, total).drawn_from(parents, is_traced)
    }

    /// A table with rows of its own.
    pub fn new_table(&self, table: TableType) -> Type {
        Type::Table(Arc::new(table), RowsType::own(&self.label, None))
    }
}
