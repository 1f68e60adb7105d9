//! Tables put one below another.

use std::iter::repeat_n;

use foldhash::{HashMap, HashSet};

use super::pooling::{
    Arrangement, ONE_KIND, blanks, common_kind, ordered_content, pooled_content, shared_labels,
};
use super::source::{CheckedTable, Shape, names_in};
use crate::data::names::plain;
use crate::library::items::for_items;
use crate::library::prelude::*;
use crate::syntax::is_plain_name;
use crate::value::lists::generated;

builtins! {
    /// Puts the rows of two or more tables one below another, with their columns matched by name.
    ///
    /// Use it for waves, sites or classes in separate files. Capitals in the names don't matter. A column that a
    /// table lacks is missing in that table's rows, and a note says so. To put the same people's columns side by
    /// side, use `join`.
    #[search("rbind", "bind_rows", "concat", "append", "add files", "add cases", "vstack", "union")]
    #[related(join, long)]
    #[example(
        "let spring = [id = [1, 2], score = [12, 15]]",
        "let autumn = [id = [3, 4], score = [14, 19], age = [20, 22]]",
        "stack(spring, autumn, label=\"term\")",
    )]
    #[unweighted]
    stack {
        fn(
            a: Separate<CheckedTable>,
            /// One or more further tables.
            b: Several<Separate<CheckedTable>>,
            /// The name for a new first column, which says what table each row came from.
            label: Option<Names>,
        ) -> Noted<Table> as stacked_type {
            stacked(&Vec::from_iter([a].into_iter().chain(b)), label.map(|label| label.0[0].clone()))?
        }
    }
}

/// A column of the result.
struct Stacked {
    name: Arc<str>,
    /// Each table that has it, with its place there.
    parts: Vec<(usize, usize)>,
}

/// The columns in the order in which they first appear.
struct Layout {
    /// What each table is called: its name, if all have names of their own.
    titles: Vec<Arc<str>>,
    columns: Vec<Stacked>,
    exact: HashMap<Arc<str>, usize>,
    caseless: HashMap<String, usize>,
}

impl Layout {
    /// The columns that are known before the run.
    fn new(shapes: &[Shape]) -> Self {
        let mut seen = HashSet::default();
        let are_named = shapes.iter().all(|shape| is_plain_name(&shape.label) && seen.insert(&*shape.label));
        let title = |(at, shape): (usize, &Shape)| match are_named {
            true => shape.label.typed.clone(),
            false => format!("table {}", at + 1).into(),
        };
        let titles = shapes.iter().enumerate().map(title).collect();
        let mut layout =
            Self { titles, columns: vec![], exact: HashMap::default(), caseless: HashMap::default() };
        shapes.iter().enumerate().for_each(|(table, shape)| layout.add(table, shape, 0));
        layout
    }

    /// Adds a table's columns from the place `first` on. A name that agrees exactly has the first claim.
    fn add(&mut self, table: usize, shape: &Shape, first: usize) {
        let own: HashSet<&str> = shape.ty.names().collect();
        for (place, (name, _)) in shape.ty.columns.iter().enumerate().skip(first) {
            let is_free = |at: &&usize| {
                let Stacked { name, parts } = &self.columns[**at];
                !own.contains(&**name) && parts.iter().all(|part| part.0 != table)
            };
            let alike = self.caseless.get(&name.to_lowercase()).filter(is_free);
            let at = self.exact.get(name).or(alike).copied().unwrap_or(self.columns.len());
            if at == self.columns.len() {
                self.columns.push(Stacked { name: name.clone(), parts: vec![] });
                self.exact.insert(name.clone(), at);
                self.caseless.entry(name.to_lowercase()).or_insert(at);
            }
            self.columns[at].parts.push((table, place));
        }
    }

    /// A table as a sentence names it.
    fn table(&self, table: usize) -> String {
        let title = &self.titles[table];
        if is_plain_name(title) { code(title) } else { title.to_string() }
    }

    fn kind(&self, column: &Stacked, shapes: &[Shape]) -> Result<Kind, Fault> {
        common_kind(&column.contents(shapes), ONE_KIND, |at| {
            format!("`{}` in {}", column.name, self.table(column.parts[at].0))
        })
    }

    fn has_room_for(&self, label: &str) -> Result<(), Fault> {
        let Some(taken) = self.columns.iter().find(|column| plain(&column.name) == plain(label)) else {
            return Ok(());
        };
        let message = format!(
            "`label` names a new column, but {} has `{}` already.",
            self.table(taken.parts[0].0),
            taken.name
        );
        Err(Fault::new(Code::NameTaken, message).help("Choose another name, or leave `label` out."))
    }

    fn notes(&self, shapes: &[Shape]) -> Vec<String> {
        let lacks = |table: usize| {
            let is_lacking = |column: &&Stacked| column.parts.iter().all(|part| part.0 != table);
            let names =
                Vec::from_iter(self.columns.iter().filter(is_lacking).map(|column| code(&column.name)));
            let (are, names) = (agree(names.len(), "it is", "they are"), some_of(names.iter(), 5));
            let table = capitalized(&self.table(table));
            (!names.is_empty()).then(|| format!("{table} lacks {names}, so {are} missing in its rows."))
        };
        let disagrees = |column: &&Stacked| {
            let mut meanings = HashMap::default();
            let labels = column.contents(shapes).into_iter().flat_map(|content| &content.labels);
            labels
                .flat_map(|labels| &labels.values)
                .any(|(value, own)| *meanings.entry(value.to_bits()).or_insert(own) != own)
        };
        let unlike = Vec::from_iter(self.columns.iter().filter(disagrees).map(|column| code(&column.name)));
        let unlike = (!unlike.is_empty()).then(|| {
            let names = some_of(unlike.iter(), 5);
            format!("In {names}, the tables give different labels to the same number. Check that it means the same in each.")
        });
        (0..shapes.len()).filter_map(lacks).chain(unlike).collect()
    }
}

impl Stacked {
    fn contents<'a>(&self, shapes: &'a [Shape]) -> Vec<&'a Content> {
        self.parts.iter().map(|&(table, place)| &shapes[table].ty.columns[place].1).collect()
    }

    fn of(&self, kind: Kind, sources: &[CheckedTable]) -> NamedColumn {
        let mut own = vec![None; sources.len()];
        self.parts.iter().for_each(|&(table, place)| own[table] = Some(sources[table].table.column(place)));
        let cells = |(own, source): (&Option<NamedColumn>, &CheckedTable)| {
            own.as_ref().map_or_else(|| blanks(kind, source.table.rows().count()), |own| own.column.cells())
        };
        let cells = Arrangement::EndToEnd.pooled(kind, &Vec::from_iter(own.iter().zip(sources).map(cells)));
        let notation = own.iter().flatten().map(|own| own.notation);
        NamedColumn::new(self.name.clone(), cells)
            .labelled(shared_labels(own.iter().flatten().map(|own| own.column.labels())))
            .notation(notation.reduce(|a, b| if a == b { a } else { Notation::Plain }).unwrap_or_default())
    }
}

fn stacked_type(call: &CallTypes) -> Result<Type, Fault> {
    let tables = call.arguments.iter().filter(|argument| argument.parameter != "label");
    let shapes = Vec::from_iter(tables.map(|table| Shape::new(&table.label, &table.ty)));
    let layout = Layout::new(&shapes);
    let mut columns = match &names_in(call, "label")?[..] {
        [] => vec![],
        [label] => layout
            .has_room_for(label)
            .map(|()| vec![(label.clone(), ordered_content(layout.titles.clone()))])?,
        _ => {
            return Err(Fault::new(Code::WrongArguments, "`label` takes one name, for a new column.").help(
                "That column holds the tables' own names, as in `stack(pre, post, label=\"wave\")`. `recode` can change them.",
            ));
        }
    };
    for column in &layout.columns {
        columns.push((
            column.name.clone(),
            pooled_content(layout.kind(column, &shapes)?, &column.contents(&shapes)),
        ));
    }
    let table = TableType::new(columns).open(shapes.iter().any(|shape| shape.ty.open));
    let parents = (0..shapes.len()).filter_map(|place| call.parent(place, false)).collect();
    Ok(Type::Table(Arc::new(table), RowsType::own(&call.label, None).drawn_from(parents, false)))
}

fn stacked(sources: &[CheckedTable], label: Option<Arc<str>>) -> Result<(Table, Vec<Prose>), Fault> {
    let mut layout = Layout::new(&Vec::from_iter(sources.iter().map(|source| source.shape.clone())));
    let shapes = Vec::from_iter(sources.iter().map(CheckedTable::whole_shape));
    for (table, source) in sources.iter().enumerate().filter(|(_, source)| source.shape.ty.open) {
        layout.add(table, &shapes[table], source.shape.ty.columns.len());
    }
    let heights = || sources.iter().map(|source| source.table.rows().count());
    let height = generated(heights().map(|height| height as f64).sum())?;
    let mut columns = vec![];
    if let Some(label) = label {
        layout.has_room_for(&label)?;
        let mut codes = Vec::with_capacity(height);
        (0..).zip(heights()).for_each(|(table, height)| codes.extend(repeat_n(table, height)));
        columns.push(Ok(NamedColumn::new(label, Cells::ordered(codes, layout.titles.clone()))));
    }
    columns.extend(for_items(layout.columns.len(), height, |place| {
        let column = &layout.columns[place];
        Ok(column.of(layout.kind(column, &shapes)?, sources))
    }));
    let table = Table::new(columns.into_iter().collect::<Result<_, Fault>>()?);
    Ok((table, layout.notes(&shapes).into_iter().map(Prose::from).collect()))
}
