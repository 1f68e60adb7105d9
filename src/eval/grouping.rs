//! The groups that `by` makes.

use std::sync::Arc;

use super::focus::{Choice, Focus};
use crate::check::typed::Expr;
use crate::data::{Cells, CellsBuilder, Groups, NamedColumn, Rows, Table};
use crate::diagnostic::{Diagnostic, Fault};
use crate::text::words::listed;
use crate::value::show::literal;

/// The rows, sorted into groups.
pub(super) struct Grouping<'a> {
    /// What follows `by`.
    pub expr: &'a Expr,
    /// Its value. If it has plausible values, their versions stand one below the other.
    pub table: Table,
    /// Those of each column of `table`.
    pub cells: Vec<Cells>,
    /// The places in `table` of each group's rows.
    pub groups: Arc<Groups>,
    /// For each version, the rows that the groups are chosen from, and those that have its keys.
    pub versions: Vec<Choice>,
}

/// The keys of all versions, one below the other, so that a group is the same group in each.
pub(super) fn stacked(versions: &[(Rows, Table)]) -> Table {
    let first = &versions[0].1;
    if versions.len() == 1 {
        return first.clone();
    }
    let column = |(place, named): (usize, NamedColumn)| {
        let mut cells = CellsBuilder::new(named.column.kind());
        versions.iter().for_each(|(_, table)| cells.extend(&table.column(place).column.cells()));
        NamedColumn::new(named.name, cells.finish()).labelled(named.column.labels())
    };
    Table::new(first.columns().enumerate().map(column).collect())
}

impl<'a> Grouping<'a> {
    /// On the group whose places in `table` are `members`.
    pub fn focus(&self, members: &[u32]) -> Focus<'a> {
        if let [Choice { base, chosen }] = &self.versions[..] {
            return Focus::new(base.clone(), chosen.pick(members.to_vec()), &self.expr.label);
        }
        let mut end = 0;
        let of_version = |Choice { base, chosen }: &Choice| {
            let own = end..end + chosen.count() as u32;
            end = own.end;
            let places = members.iter().filter(|place| own.contains(place)).map(|place| place - own.start);
            Choice { base: base.clone(), chosen: chosen.pick(places.collect()) }
        };
        Focus::of_versions(self.versions.iter().map(of_version).collect(), &self.expr.label)
    }

    /// As in `school = "North" and grade = 8`.
    pub fn name(&self, group: usize) -> String {
        let first = self.groups.members(group)[0] as usize;
        let key = |(name, cells): (&str, &Cells)| format!("{name} = {}", literal(&cells.get(first)));
        listed(self.table.names().zip(&self.cells).map(key), "and")
    }

    pub fn why_none(&self) -> Diagnostic {
        let rows = self.table.rows();
        let cause = match rows.condition() {
            _ if rows.count() > 0 => format!("`{}` is missing in every row", self.expr.label),
            Some(condition) => format!("there are no rows where `{condition}`"),
            None => "there are no rows".into(),
        };
        Fault::undefined(format!("There are no groups, since {cause}.")).at(self.expr.span)
    }
}
