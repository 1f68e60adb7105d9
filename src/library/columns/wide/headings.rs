//! The columns that `wide` makes: one for each value of `names`, or for each combination of several.

use std::slice::from_ref;

use crate::data::Keys;
use crate::data::ordering::sorted;
use crate::diagnostic::limits::COLUMNS;
use crate::library::columns::source::{Shape, free_name, named};
use crate::library::prelude::*;

/// The values that a column has, in the order of the columns that they name.
pub fn levels_of(cells: &Cells) -> Cells {
    let values = cells.gather(&Keys::of(from_ref(cells)).firsts);
    match values.kind() != Kind::Text || values.levels().is_some() {
        true => values.gather(&sorted(from_ref(&values), false)),
        false => values,
    }
}

/// The levels of each of `names`, if they are known before the run. Which rows a filter leaves isn't known, so
/// they are the levels of all rows.
pub fn known_levels(table: &Shape, names: &[Arc<str>]) -> Option<Vec<Cells>> {
    let whole = Shape { rows: RowsType { filtered: false, ..table.rows.clone() }, ..table.clone() };
    let of = |name: &Arc<str>| {
        let cells = whole.known(from_ref(name)).and_then(|mut cells| cells.pop());
        let cells = cells.or_else(|| whole.levels(name))?;
        Some(whole.recall(from_ref(name), "levels", || levels_of(&cells)))
    };
    let levels = names.iter().map(of).collect::<Option<Vec<Cells>>>()?;
    // The rows that are left may be within the limit, which only the run can tell.
    (!table.rows.filtered || combinations(&levels) <= COLUMNS).then_some(levels)
}

fn combinations(levels: &[Cells]) -> usize {
    levels.iter().map(Cells::len).fold(1, usize::saturating_mul)
}

/// The new columns.
pub struct Headings {
    /// For each of `names`, the value that each new column stands for.
    pub values: Vec<Cells>,
    pub names: Vec<Arc<str>>,
}

impl Headings {
    /// The last of `columns` varies fastest, as `within=` expects.
    pub fn of<'a>(
        levels: &[Cells],
        columns: &[Arc<str>],
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Fault> {
        let width = combinations(levels);
        if width > COLUMNS {
            let given =
                if width == usize::MAX { "too many columns".into() } else { counted(width, "column") };
            let message =
                format!("{} would give {given}, and the limit is {}.", named(columns), count(COLUMNS));
            return Err(Fault::new(Code::Limit, message)
                .help("`names` is the rater, item or occasion, and `id` the person."));
        }
        let spread = |(at, own): (usize, &Cells)| {
            let run = combinations(&levels[at + 1..]);
            own.gather(&Vec::from_iter((0..width).map(|column| (column / run % own.len()) as u32)))
        };
        let values: Vec<Cells> = levels.iter().enumerate().map(spread).collect();
        let wanted = |column: usize| {
            let cells = Vec::from_iter(values.iter().map(|own| own.get(column)));
            // A name can't start with a number.
            let prefix = cells[0].text().is_none().then(|| columns[0].to_string());
            let parts = cells.iter().map(|cell| cell.text().map_or_else(|| literal(cell), String::from));
            Vec::from_iter(prefix.into_iter().chain(parts)).join("_")
        };
        let mut taken = ids.map(String::from).collect();
        let names = (0..width).map(|column| free_name(wanted(column), &mut taken)).collect();
        Ok(Self { values, names })
    }
}
