//! Looking people up in the norm table of a test's manual.

mod bands;
mod index;

use super::source::{CheckedTable, Shape, known_cells, names_in, trusted};
use crate::library::prelude::*;
use bands::Key;
use index::Index;

/// No manual sorts its norms by more things than this.
const MOST_KEYS: usize = 10;

builtins! {
    /// The entry of a norm table for a person's age, raw score or anything else that the norms depend on.
    ///
    /// Type the manual's table with a row for each entry. Write a band in one column as 16-17, 90+ or <5, or in two,
    /// such as `age_from` and `age_to`, with an open end empty. Both ends belong to a band. A row with a dash for its
    /// band is passed over, and a column of text, such as sex, must match. Bands that overlap or leave a gap are
    /// an error, and so is a person who falls in none. A missing age or score gives a missing value.
    #[search("norm table", "norms table", "conversion table", "age norms", "raw to scaled", "xlookup", "index match")]
    #[related(band, recode, join, years, convert)]
    #[example(
        "let norms = [",
        "  age = [\"16-44\", \"16-44\", \"45+\", \"45+\"],",
        "  raw = [\"0-9\", \"10-20\", \"0-7\", \"8-20\"],",
        "  scaled = [7, 12, 7, 12]",
        "]",
        "lookup(norms, [age = 67, raw = 9])",
        "lookup(norms, [age = [30, 67], raw = [9, 9]], value=scaled)",
    )]
    #[advice(keys_in_brackets)]
    #[unweighted]
    lookup {
        fn(
            /// The manual's table.
            norms: Setting<CheckedTable>,
            /// What to look up, named as in `norms`: `[age = 67, raw = 23]` for one person, or columns for many.
            at: RowByRow<CheckedTable>,
            /// The column of `norms` to give, if it has more than one besides those.
            value: Option<Names>,
        ) -> Value as found_type {
            let (keys, value) = plan(&norms.shape, &at.shape, &value.map_or(vec![], |value| value.0))?;
            let rows = Some(at.table.rows()).filter(|_| !is_one_person(&at.shape));
            let norms = Labelled { label: norms.shape.label, value: norms.table };
            let places = Index::new(&norms, &keys)?.places(&Vec::from_iter(at.table.cells()), rows)?;
            let found = norms.column(value).column.gather(&places);
            rows.map_or_else(|| Value::Single(found.get(0)), |rows| Value::Column(found.paired_with(rows)))
        }
    }
}

/// For `lookup(norms, age=67, raw=23)`.
fn keys_in_brackets(site: &Site, error: Diagnostic) -> Diagnostic {
    let [norms, rest @ ..] = &site.written[..] else { return error };
    let (value, keys): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.name.as_deref() == Some("value"));
    let is_misplaced = matches!(error.code, Code::UnknownArgument | Code::WrongType | Code::WrongArguments);
    if !is_misplaced
        || keys.is_empty()
        || keys.iter().any(|key| key.ty.table().is_some())
        || norms.ty.table().is_none()
    {
        return error;
    }
    let entry = |key: &&Written| {
        key.name.as_ref().map_or(key.text.to_string(), |name| format!("{name} = {}", key.text))
    };
    let value = value.first().map_or(String::new(), |value| format!(", value={}", value.text));
    error
        .help(
            "What is looked up goes in square brackets, named as in the norm table: `[age = 67, raw = 23]`.",
        )
        .fix(
            site.span,
            format!("lookup({}, [{}]{value})", norms.text, Vec::from_iter(keys.iter().map(entry)).join(", ")),
        )
}

fn is_one_person(people: &Shape) -> bool {
    people.rows.owner.is_none() && people.rows.count() == Some(1)
}

/// The keys, and the place of the column to give.
fn plan(norms: &Shape, people: &Shape, value: &[Arc<str>]) -> Result<(Vec<Key>, usize), Fault> {
    if people.ty.open || people.ty.columns.len() > MOST_KEYS {
        return Err(Fault::new(
            Code::WrongArguments,
            "`at` must list just the few things that the norms depend on.",
        )
        .help("Name each as the norm table does, as in `[age, raw = digit_span]`."));
    }
    let key = |(name, content): &(Arc<str>, Content)| {
        trusted(content).and_then(|()| Key::find(norms, name, content))
    };
    let keys = people.ty.columns.iter().map(key).collect::<Result<Vec<_>, _>>()?;
    let is_other = |place: &usize| keys.iter().all(|key| !key.places.contains(place));
    let others = Vec::from_iter((0..norms.ty.columns.len()).filter(is_other));
    let (message, names) = match (value, &others[..]) {
        ([], &[only]) => return Ok((keys, only)),
        ([_], _) => return Ok((keys, Names(value.to_vec()).find(norms.ty.names(), &norms.label)?[0])),
        (_, []) => {
            let message =
                format!("`{}` has no column to give, besides those that are looked up.", norms.label);
            return Err(Fault::new(Code::WrongArguments, message));
        }
        _ => (
            format!("`lookup` needs `value=`, with the one column of `{}` to give.", norms.label),
            some_of(others.iter().map(|&place| code(&norms.ty.columns[place].0)), 8),
        ),
    };
    Err(Fault::new(Code::WrongArguments, message).help(format!("Besides what is looked up, it has {names}.")))
}

fn known_table(shape: &Shape) -> Option<Table> {
    let column = |(name, content): &(Arc<str>, Content)| {
        Some(NamedColumn::new(name.clone(), known_cells(content, &shape.rows)?))
    };
    Some(Table::new(shape.ty.columns.iter().map(column).collect::<Option<_>>()?))
}

fn found_type(call: &CallTypes) -> Result<Type, Fault> {
    let (norms, people) = (Shape::of(call, "norms"), Shape::of(call, "at"));
    let (keys, value) = plan(&norms, &people, &names_in(call, "value")?)?;
    let (content, is_one) = (&norms.ty.columns[value].1, is_one_person(&people));
    if let Some(table) = known_table(&norms) {
        let table = Labelled { label: norms.label.clone(), value: table };
        let index = Index::new(&table, &keys)?;
        if let Some(known) = known_table(&people).filter(|_| call.is_certain && is_one) {
            index.places(&Vec::from_iter(known.cells()), None)?;
        }
    }
    if content.kind == Kind::Number {
        trusted(content)?;
    }
    Ok(if is_one { Type::Single(content.kind) } else { Type::Column(content.rearranged(), people.rows) })
}
