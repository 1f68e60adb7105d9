//! A table whose columns are chosen by name, before the run and during it.

use foldhash::HashSet;

use crate::data::names::first_free;
use crate::library::prelude::*;

/// What is known of a table before the run.
#[derive(Clone)]
pub struct Shape {
    pub label: Label,
    pub ty: Arc<TableType>,
    pub rows: RowsType,
}

impl Shape {
    pub fn new(label: &Label, ty: &Type) -> Self {
        let Type::Table(ty, rows) = ty.plain() else { unreachable!("the checker lets only tables through") };
        Self { label: label.clone(), ty: ty.clone(), rows: rows.clone() }
    }

    /// As [`crate::data::Memory::recall`], for a question about the known values of the columns `names`.
    pub fn recall<Q, A>(&self, names: &[Arc<str>], question: Q, work_out: impl FnOnce() -> A) -> A
    where
        Q: PartialEq + Send + 'static,
        A: Clone + Send + 'static,
    {
        let memories: Vec<_> =
            names.iter().map(|name| Some(self.content(name).ok()?.known?.memory.clone())).collect();
        let serials: Vec<_> = memories.iter().map(|memory| Some(memory.as_ref()?.serial())).collect();
        match memories.first() {
            Some(Some(first)) => first.recall((question, names.to_vec(), serials), work_out),
            _ => work_out(),
        }
    }

    pub fn of(call: &CallTypes, parameter: &str) -> Self {
        let argument = call.argument(parameter).expect("the checker binds every required parameter");
        Self::new(&argument.label, &argument.ty)
    }

    /// The place of a column, or `None` if it can only be among the further columns of an open table.
    pub fn find(&self, name: &Arc<str>) -> Result<Option<usize>, Fault> {
        match Names(vec![name.clone()]).find(self.ty.names(), &self.label) {
            Err(fault) if fault.code == Code::UnknownField && self.ty.open => Ok(None),
            found => found.map(|places| Some(places[0])),
        }
    }

    /// As [`Shape::find`] for each name.
    pub fn find_all(&self, names: &[Arc<str>]) -> Result<Vec<Option<usize>>, Fault> {
        let place = |name: &Arc<str>| match self.ty.index().find(name) {
            &[place] => Ok(Some(place)),
            _ => self.find(name),
        };
        names.iter().map(place).collect()
    }

    /// Every text that a column can hold, if the script has listed them, as `long` does for its names.
    pub fn levels(&self, name: &Arc<str>) -> Option<Cells> {
        let content = self.content(name).ok().filter(|_| !self.rows.filtered)?;
        let (known, texts) = (content.known.as_ref()?, content.texts()?);
        (!known.loaded && known.cells.len() == texts.len()).then(|| known.cells.clone())
    }

    pub fn content(&self, name: &Arc<str>) -> Result<Content, Fault> {
        Ok(self
            .find(name)?
            .map_or_else(|| Content::of(Kind::Number), |place| self.ty.columns[place].1.clone()))
    }

    /// The values of these columns, row for row, if all are known.
    pub fn known(&self, names: &[Arc<str>]) -> Option<Vec<Cells>> {
        names.iter().map(|name| known_cells(&self.content(name).ok()?, &self.rows)).collect()
    }
}

/// A table with what the checker knew of it, so that the result has the columns that the checker promised.
pub struct CheckedTable {
    pub shape: Shape,
    pub table: Table,
}

impl Param for CheckedTable {
    type Rust = Self;
    const SPEC: Spec = Table::SPEC;

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(Self { shape: Shape::new(&argument.written.label, &argument.written.ty), table: argument.table() })
    }
}

impl CheckedTable {
    /// Its shape with the further columns of an open table, which the run has made known.
    pub fn whole_shape(&self) -> Shape {
        if !self.shape.ty.open {
            return self.shape.clone();
        }
        let known = &self.shape.ty.columns;
        let further =
            self.table.headings().skip(known.len()).map(|(name, kind)| (name.into(), Content::of(kind)));
        Shape { ty: Arc::new(TableType::new(known.iter().cloned().chain(further))), ..self.shape.clone() }
    }

    pub fn places(&self, names: &[Arc<str>]) -> Result<Vec<usize>, Fault> {
        let place = |name: &Arc<str>| match self.shape.find(name)? {
            Some(place) => Ok(place),
            None => Ok(Names(vec![name.clone()]).find(self.table.names(), &self.shape.label)?[0]),
        };
        names.iter().map(place).collect()
    }

    pub fn cells(&self, names: &[Arc<str>]) -> Result<Vec<Cells>, Fault> {
        Ok(self.places(names)?.into_iter().map(|place| self.table.column(place).column.cells()).collect())
    }
}

/// The names that a parameter was given, of which there must be some if it was given at all.
pub fn names_in(call: &CallTypes, parameter: &str) -> Result<Vec<Arc<str>>, Fault> {
    let Names(names) = Names::of(call.constant(parameter));
    match names.is_empty() && call.argument(parameter).is_some() {
        true => Err(Fault::new(Code::WrongArguments, format!("`{parameter}` needs the name of a column."))),
        false => Ok(names),
    }
}

/// The values of a loaded or written-out column, if no filter has touched it.
pub fn known_cells(content: &Content, rows: &RowsType) -> Option<Cells> {
    content
        .known
        .as_ref()
        .filter(|known| known.row_for_row && !rows.filtered)
        .map(|known| known.cells.clone())
}

/// The loader's doubt about a column, for a function that depends on its being read rightly.
pub fn trusted(content: &Content) -> Result<(), Fault> {
    match content.known.as_ref().and_then(|known| known.doubt.as_ref()) {
        Some(doubt) => {
            Err(Fault { code: doubt.code, message: doubt.message.clone(), help: doubt.help.clone() })
        }
        None => Ok(()),
    }
}

/// To follow "holds".
pub fn kind_in_words(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "numbers",
        Kind::Bool => "true and false",
        Kind::Text => "text",
    }
}

/// `` `id` and `wave` ``.
pub fn named(names: &[Arc<str>]) -> String {
    listed(names.iter().map(code), "and")
}

/// One row's key: `17`, or `(17, "post")`.
pub fn key_at(keys: &[Cells], place: usize) -> String {
    let values: Vec<String> = keys.iter().map(|cells| literal(&cells.get(place))).collect();
    if values.len() == 1 { values.concat() } else { format!("({})", values.join(", ")) }
}

/// `wanted`, or if that is taken `wanted_2` and so on. It is then taken too.
pub fn free_name(wanted: String, taken: &mut HashSet<String>) -> Arc<str> {
    first_free(&wanted, |n| format!("{wanted}_{}", n + 1), |name| taken.insert(name.clone())).into()
}
