//! From one row for each person to one row for each of their values.

use super::pooling::{
    Arrangement, ONE_KIND, common_kind, each_repeated, ordered_content, pooled_content, shared_labels,
};
use super::source::{CheckedTable, Shape, names_in};
use crate::data::names::plain;
use crate::library::items::for_items;
use crate::library::prelude::*;
use crate::value::lists::generated;

builtins! {
    /// Turns a table with a column for each occasion, item or rater into one with a row for each value.
    ///
    /// Each row becomes one row for each of the `columns`. The new column `name` says which column a value came
    /// from, and keeps their order, and `value` holds the value, even a missing one. Columns that neither `id` nor
    /// `columns` lists are dropped. A person now has several rows, so a test that takes each row for another
    /// person doesn't suit the whole table. `wide` undoes it.
    #[search("pivot_longer", "melt", "gather", "unpivot", "varstocases", "wide to long", "long format")]
    #[related(wide, stack)]
    #[example(
        "use [id = [1, 2], pre = [12, 15], post = [14, 19]]",
        "long(data, id=id, columns=[pre, post])",
        "long(data, id=id, names=\"time\", values=\"score\")",
    )]
    #[advice(with_names)]
    #[unweighted]
    long {
        fn(
            table: CheckedTable,
            /// The columns that are repeated in each of a person's rows. Without it, all the others are.
            id: Option<Names>,
            /// The columns whose values go into one, such as `week0..week3`. Without it, all the others do.
            columns: Option<Names>,
            /// What to call the column of names, in place of `name`.
            names: Option<Names>,
            /// What to call the column of values, in place of `value`.
            values: Option<Names>,
        ) -> Noted<Table> as lengthened_type {
            let given = [id, columns, names, values].map(|names| names.map_or(vec![], |names| names.0));
            let plan = Plan::new(&table.whole_shape(), given)?;
            let note = text!(
                "⟦Each row has become {0}, so the long table has {0} rows for each person. A test or a count that takes \
                 each row for another person suits only one `{1}` at a time.⟧",
                count(plan.columns.len()),
                plan.headers[0]
            );
            (lengthened(&table, &plan)?, Vec::from_iter((plan.columns.len() > 1).then_some(note)))
        }
    }
}

/// For `long(data, id, week0..week3)` and `long(data, week0..week3)`.
fn with_names(site: &Site, error: Diagnostic) -> Diagnostic {
    let named = |name: &str, written: &Written| format!("{name}={}", written.text);
    match site.unnamed()[..] {
        _ if error.code != Code::WrongArguments => error,
        [_, id, columns] => {
            error.fix(id.span.to(columns.span), format!("{}, {}", named("id", id), named("columns", columns)))
        }
        [_, only] => {
            error.fix(only.span, named(if only.ty.table().is_some() { "columns" } else { "id" }, only))
        }
        _ => error,
    }
}

/// What becomes of each column of the table.
struct Plan {
    ids: Vec<usize>,
    columns: Vec<usize>,
    /// Whether some of the columns to pool are known only in the run.
    is_open: bool,
    kind: Kind,
    /// What the two new columns are called.
    headers: [Arc<str>; 2],
}

impl Plan {
    fn new(table: &Shape, [id, columns, names, values]: [Vec<Arc<str>>; 4]) -> Result<Self, Fault> {
        if id.is_empty() && columns.is_empty() {
            let message = "`long` needs `id=`, which says who each row is, or `columns=`, which lists the columns that go into one.";
            return Err(Fault::new(Code::WrongArguments, message)
                .help("Write it as `long(data, id=id, columns=week0..week3)`."));
        }
        let find = |names: &[Arc<str>]| table.find_all(names);
        let (ids, pooled) = (find(&id)?, find(&columns)?);
        let is_open = pooled.contains(&None) || table.ty.open && columns.is_empty();
        if ids.contains(&None) || table.ty.open && id.is_empty() && !columns.is_empty() {
            let message =
                format!("`id` must name columns of `{}` that are known before the run.", table.label);
            return Err(Fault::new(Code::WrongArguments, message));
        }
        let [mut ids, mut pooled] = [ids, pooled].map(|places| Vec::from_iter(places.into_iter().flatten()));
        let others = unlisted(table, &[&ids[..], &pooled].concat())?;
        match (id.is_empty(), columns.is_empty()) {
            (_, true) => pooled = others,
            (true, false) => ids = others,
            (false, false) => {}
        }
        if pooled.is_empty() && !is_open {
            let message =
                format!("`id` lists every column of `{}`, so none is left for the values.", table.label);
            return Err(Fault::new(Code::WrongArguments, message));
        }
        let headers = [header("names", &names, "name")?, header("values", &values, "value")?];
        are_free(table, &ids, &headers)?;
        let further = is_open.then(|| Content::of(Kind::Number));
        let contents = Vec::from_iter(pooled.iter().map(|&at| &table.ty.columns[at].1).chain(&further));
        let named = |at: usize| {
            pooled.get(at).map_or("each further column".into(), |&place| code(&table.ty.columns[place].0))
        };
        Ok(Self { kind: common_kind(&contents, ONE_KIND, named)?, ids, columns: pooled, is_open, headers })
    }
}

/// The places that aren't among `listed`, in which none may stand twice.
fn unlisted(table: &Shape, listed: &[usize]) -> Result<Vec<usize>, Fault> {
    let mut is_listed = vec![false; table.ty.columns.len()];
    match listed.iter().find(|&&place| std::mem::replace(&mut is_listed[place], true)) {
        Some(&twice) => Err(Fault::new(
            Code::WrongArguments,
            format!(
                "`id` and `columns` can list a column only once, but `{}` is given twice.",
                table.ty.columns[twice].0
            ),
        )),
        None => Ok((0..is_listed.len()).filter(|&place| !is_listed[place]).collect()),
    }
}

fn header(parameter: &str, given: &[Arc<str>], usual: &str) -> Result<Arc<str>, Fault> {
    match given {
        [] => Ok(usual.into()),
        [own] => Ok(own.clone()),
        _ => {
            Err(Fault::new(Code::WrongArguments, format!("`{parameter}` takes one name, for a new column."))
                .help("To say which columns go into one, list them after `columns=`."))
        }
    }
}

fn are_free(table: &Shape, ids: &[usize], headers: &[Arc<str>; 2]) -> Result<(), Fault> {
    let mut taken: foldhash::HashSet<String> = ids.iter().map(|&at| plain(&table.ty.columns[at].0)).collect();
    for (header, (parameter, example)) in headers.iter().zip([("names", "item"), ("values", "answer")]) {
        if !taken.insert(plain(header)) {
            return Err(Fault::new(
                Code::NameTaken,
                format!("The long table would have two columns called `{header}`."),
            )
            .help(format!("Give the new one another name, as in `{parameter}=\"{example}\"`.")));
        }
    }
    Ok(())
}

fn lengthened_type(call: &CallTypes) -> Result<Type, Fault> {
    let table = Shape::of(call, "table");
    let [id, columns, names, values] = ["id", "columns", "names", "values"].map(|it| names_in(call, it));
    let Plan { ids, columns, is_open, kind, headers } = Plan::new(&table, [id?, columns?, names?, values?])?;
    let (levels, contents): (Vec<_>, Vec<_>) =
        columns.iter().map(|&place| &table.ty.columns[place]).map(|(name, own)| (name.clone(), own)).unzip();
    let name = if is_open { Content::of(Kind::Text) } else { ordered_content(levels) };
    let ids = ids.iter().map(|&at| &table.ty.columns[at]).map(|(name, own)| (name.clone(), own.rearranged()));
    let new = headers.into_iter().zip([name, pooled_content(kind, &contents)]);
    Ok(Type::Table(Arc::new(TableType::new(ids.chain(new))), call.drawn_rows(None, false, false)))
}

fn lengthened(CheckedTable { table, .. }: &CheckedTable, plan: &Plan) -> Result<Table, Fault> {
    let (pooled, height) = (table.select(&plan.columns), table.rows().count());
    let width = pooled.width();
    let length = generated(height as f64 * width as f64)?;
    let column = |place: usize| match place.checked_sub(plan.ids.len()) {
        None => {
            let id = table.column(plan.ids[place]);
            NamedColumn {
                column: Column::new(each_repeated(&id.column.cells(), width)).labelled(id.column.labels()),
                ..id
            }
        }
        Some(0) => {
            let codes = Vec::from_iter(0..width as u32).repeat(height);
            NamedColumn::new(
                plan.headers[0].clone(),
                Cells::ordered(codes, pooled.names().map(Arc::from).collect()),
            )
        }
        Some(_) => {
            let values = Arrangement::InTurn.pooled(plan.kind, &Vec::from_iter(pooled.cells()));
            NamedColumn::new(plan.headers[1].clone(), values).labelled(shared_labels(pooled.labels()))
        }
    };
    Ok(Table::new(for_items(plan.ids.len() + 2, length, column)))
}
