//! Leaving columns out of a table.

use foldhash::HashSet;

use super::source::{CheckedTable, Shape, names_in};
use crate::library::prelude::*;

builtins! {
    /// A table without some of its columns.
    ///
    /// Use it to try a scale without a weak item, or to save data without names and addresses. The other columns
    /// stay as they are. To leave out rows, use `drop` or `where`.
    #[search("drop columns", "remove columns", "delete variables", "drop item", "remove item")]
    #[related(columns, alpha)]
    #[example("without([q1 = [2, 4], q2 = [3, 5], q3 = [1, 1]], q3)")]
    #[unweighted]
    without {
        fn(
            table: CheckedTable,
            /// The columns to leave out, such as `q3` or `[q3, q7]`.
            names: Names,
        ) -> Table as remaining_type {
            table.table.select(&remaining(&table.whole_shape(), &names.0)?)
        }
    }
}

fn remaining(table: &Shape, names: &[Arc<str>]) -> Result<Vec<usize>, Fault> {
    let gone: HashSet<usize> = table.find_all(names)?.into_iter().flatten().collect();
    let left = Vec::from_iter((0..table.ty.columns.len()).filter(|place| !gone.contains(place)));
    if left.is_empty() && !table.ty.open {
        let message = format!("This leaves out every column of `{}`, so nothing is left.", table.label);
        return Err(Fault::new(Code::OutOfRange, message));
    }
    Ok(left)
}

fn remaining_type(call: &CallTypes) -> Result<Type, Fault> {
    let table = Shape::of(call, "table");
    let left = remaining(&table, &names_in(call, "names")?)?;
    let columns = TableType::new(left.into_iter().map(|place| table.ty.columns[place].clone()));
    Ok(Type::Table(Arc::new(columns.open(table.ty.open)), table.rows))
}
