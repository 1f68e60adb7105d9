//! Setting codes aside as missing values.

use foldhash::HashSet;

use super::pooling::is_blank;
use super::recoding::folded;
use super::source::{Shape, kind_in_words};
use super::translation::known;
use super::values::{changed_content, different_values};
use crate::data::read::has_undeclared_codes;
use crate::library::prelude::*;
use crate::value::Known;

builtins! {
    /// Makes the values that stand for no answer missing, such as 99 or "Don't know".
    ///
    /// All other values stay as they are, and a note says how many went. Capitals and extra spaces don't matter. To
    /// do the same as a file is read, give `load` the option `missing=`.
    #[search("na_if", "mvdecode", "set to missing", "missing codes", "user missing", "nullif", "replace_with_na")]
    #[related(is_missing, n_missing, recode)]
    #[example("as_missing([3, 99, 4, 98], [98, 99])")]
    #[example("as_missing([q1 = [\"Agree\", \"Don't know\"], q2 = [\"Disagree\", \"Agree\"]], \"Don't know\")")]
    #[unweighted]
    as_missing {
        /// In a column.
        fn(
            x: RowByRow<Column>,
            /// A value, or a list of them.
            codes: Setting<Values>,
        ) -> Noted<Column> as column_type {
            let (column, gone) = Codes::new(&codes.cells()).taken_from(&x);
            (column, note(gone, &x.label))
        }

        /// In every column of a table.
        fn(
            items: RowByRow<Table>,
            /// A value, or a list of them.
            codes: Setting<Values>,
        ) -> Noted<Table> as table_type {
            let (codes, mut gone) = (Codes::new(&codes.cells()), 0);
            let cleared = |named: NamedColumn| {
                let (column, own) = codes.taken_from(&named.column);
                gone += own;
                NamedColumn { column, ..named }
            };
            let table = Table::on(items.rows().clone(), items.columns().map(cleared).collect());
            (table, note(gone, &items.label))
        }
    }
}

fn note(gone: usize, label: &Label) -> Vec<Prose> {
    vec![match gone {
        0 => text!("No value of `{label}` is a code for a missing value."),
        _ => text!("{} of `{label}` became missing.", counted(gone, "value")),
    }]
}

#[derive(Clone, PartialEq)]
struct Codes(HashSet<String>);

impl Codes {
    fn new(codes: &Cells) -> Self {
        Self(codes.iter().filter(|code| *code != Cell::Missing).map(|code| Self::spelling(&code)).collect())
    }

    /// A number is found among words too, as the -99 of a survey's export must be.
    fn spelling(cell: &Cell) -> String {
        match cell {
            Cell::Number(number) => (number + 0.0).to_string(),
            Cell::Text(text) => folded(text),
            other => literal(other),
        }
    }

    fn cleared(&self, cells: &Cells) -> Cells {
        let (values, keys) = different_values(cells);
        let is_kept = Vec::from_iter(values.iter().map(|value| !self.0.contains(&Self::spelling(value))));
        let place = |(place, &code): (u32, &u32)| {
            if is_kept.get(code as usize) == Some(&true) { place } else { u32::MAX }
        };
        cells.gather(&Vec::from_iter((0..).zip(&keys.codes).map(place)))
    }

    /// The column without the codes, and how many there were.
    fn taken_from(&self, column: &Column) -> (Column, usize) {
        let before = column.cells();
        let after = self.cleared(&before);
        let gone = after.missing_count() - before.missing_count();
        (Column::on(column.rows().clone(), after).labelled(column.labels()), gone)
    }

    /// The loader's doubt about a number that looks like a code ends when no such number is left.
    fn known_without(&self, known: &Known) -> Known {
        let cells = self.cleared(&known.cells);
        let is_text = cells.kind() == Kind::Text;
        let doubt =
            known.doubt.clone().filter(|_| is_text || known.stops_any_use || has_undeclared_codes(&cells));
        // The checker goes by the dictionary, so that must lose the codes too.
        let cells = if is_text { Cells::collect(Kind::Text, cells.iter()) } else { cells };
        Known { doubt, stops_any_use: known.stops_any_use, ..Known::new(cells, known.loaded) }
    }
}

fn content_without(call: &CallTypes, content: &Content) -> Content {
    match known(call, "codes").map(|codes| Codes::new(&codes)) {
        Some(codes) => {
            changed_content(call, content, codes.clone(), |known| Some(codes.known_without(known)))
        }
        None => content.rearranged(),
    }
}

/// Words are never found among numbers.
fn may_hold<'a>(call: &CallTypes, mut contents: impl Iterator<Item = &'a Content>) -> Result<(), Fault> {
    let mut kind = Kind::Number;
    let mut may_be_text = |content: &Content| {
        kind = content.kind;
        kind == Kind::Text || is_blank(content)
    };
    if call.ty("codes").kind() != Some(Kind::Text) || contents.any(&mut may_be_text) {
        return Ok(());
    }
    let message =
        format!("`codes` lists text, but `{}` holds {}.", call.arguments[0].label, kind_in_words(kind));
    Err(Fault::new(Code::WrongType, message)
        .help("Give the codes as the data hold them. A number takes no quotes."))
}

fn column_type(call: &CallTypes) -> Result<Type, Fault> {
    let Type::Column(content, rows) = call.ty("x").plain() else { return Ok(Type::Unknown) };
    may_hold(call, [content].into_iter())?;
    Ok(Type::Column(content_without(call, content), rows.clone()))
}

fn table_type(call: &CallTypes) -> Result<Type, Fault> {
    let Shape { ty, rows, .. } = Shape::of(call, "items");
    may_hold(call, ty.columns.iter().map(|(_, content)| content))?;
    let columns = ty.columns.iter().map(|(name, content)| (name.clone(), content_without(call, content)));
    Ok(Type::Table(Arc::new(TableType::new(columns).open(ty.open)), rows))
}
