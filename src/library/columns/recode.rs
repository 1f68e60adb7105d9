//! Replacing each value of a column with another.

use super::recoding::{Recoding, literal};
use super::source::{Shape, kind_in_words, known_cells};
use super::translation::{Entries, known, new_content, new_values, one};
use crate::library::prelude::*;

builtins! {
    /// Replaces each value with the one listed for it, as when the words of a rating scale become numbers.
    ///
    /// The first value in `from` becomes the first in `to`, and so on. Capitals and extra spaces don't matter. A
    /// value that isn't listed is an error, so that no answer is lost to a slip in spelling: to set one aside, give
    /// it `missing` in `to`. A missing value stays missing, unless `from` lists `missing`.
    #[search("case_match", "map", "mapvalues", "replace values", "likert", "value labels")]
    #[related(band, as_missing, lookup, replace, freq)]
    #[example(
        "let answers = [\"Often\", \"never\", \"Unsure\", \"Sometimes\"]",
        "recode(answers, from=[\"Never\", \"Sometimes\", \"Often\", \"Unsure\"], to=[0, 1, 2, missing])",
    )]
    #[example("recode([q1 = [\"no\", \"yes\"], q2 = [\"yes\", \"yes\"]], from=[\"no\", \"yes\"], to=0..1)")]
    #[unweighted]
    recode {
        /// A column.
        fn(
            x: RowByRow<Column>,
            /// Every value that the data hold.
            from: Entries,
            /// What each becomes.
            to: Entries,
        ) -> Column as recoded_type {
            Recoding::new(from.cells(), to.cells())?.column(&x, &x.label)?
        }

        /// Every column of a table, each under its own name.
        fn(
            items: RowByRow<Table>,
            /// Every value that the data hold.
            from: Entries,
            /// What each becomes.
            to: Entries,
        ) -> Table as recoded_items_type {
            Recoding::new(from.cells(), to.cells())?.table(&items)?
        }

        /// One value.
        fn(
            x: Cell,
            /// Every value that it may be.
            from: Entries,
            /// What each becomes.
            to: Entries,
        ) -> Cell as recoded_type {
            Recoding::new(from.cells(), to.cells())?.cells(&one(x), "", None)?.get(0)
        }
    }
}

fn known_recoding(call: &CallTypes) -> Result<Option<Recoding>, Fault> {
    known(call, "from").zip(known(call, "to")).map(|(from, to)| Recoding::new(from, to)).transpose()
}

fn recoded_type(call: &CallTypes) -> Result<Type, Fault> {
    let (x, cells) = (&call.arguments[0], known(call, "x"));
    let recoding = known_recoding(call)?;
    comparable(call, &x.label, x.ty.kind(), cells.as_ref())?;
    if let Some((recoding, cells)) = recoding.zip(cells).filter(|_| call.is_certain) {
        recoding.entries(&cells, &x.label, call.rows.as_ref().map(|_| Rows::all(cells.len())).as_ref())?;
    }
    Ok(new_values(call))
}

fn recoded_items_type(call: &CallTypes) -> Result<Type, Fault> {
    let (items, recoding, new) = (Shape::of(call, "items"), known_recoding(call)?, new_content(call));
    for (name, content) in &items.ty.columns {
        let cells = known_cells(content, &items.rows);
        comparable(call, name, Some(content.kind), cells.as_ref())?;
        if let Some((recoding, cells)) = recoding.as_ref().zip(cells).filter(|_| call.is_certain) {
            recoding.entries(&cells, name, Some(&Rows::all(cells.len())))?;
        }
    }
    if items.ty.open && new.kind != Kind::Number {
        let message = format!(
            "The columns of `{}` aren't known before the run, so they can only become numbers.",
            items.label
        );
        return Err(Fault::new(Code::WrongType, message).help("Recode its columns one at a time."));
    }
    let columns = items.ty.columns.iter().map(|(name, _)| (name.clone(), new.rearranged()));
    Ok(Type::Table(Arc::new(TableType::new(columns).open(items.ty.open)), items.rows))
}

/// Text is never found among numbers, nor a number among texts. A column with no values at all has no kind to speak of.
fn comparable(call: &CallTypes, label: &str, kind: Option<Kind>, cells: Option<&Cells>) -> Result<(), Fault> {
    let is_empty = cells.is_some_and(|cells| cells.missing_count() == cells.len());
    let Some((kind, listed)) = kind.zip(call.ty("from").kind()).filter(|_| !is_empty) else { return Ok(()) };
    if (kind == Kind::Text) == (listed == Kind::Text) {
        return Ok(());
    }
    let message =
        format!("`{label}` holds {}, but `from` lists {}.", kind_in_words(kind), kind_in_words(listed));
    let example = cells.and_then(|cells| cells.iter().find(|cell| *cell != Cell::Missing));
    let example = example.map_or(String::new(), |cell| format!(", such as {}", literal(&cell)));
    Err(Fault::new(Code::WrongType, message)
        .help(format!("`from` takes the values as they are now{example}, and `to` what they become.")))
}
