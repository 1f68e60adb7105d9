//! The counts of two variables, which `crosstab` and `fisher` share.

use crate::diagnostic::limits::{CROSSTAB_CELLS, EXACT_STEPS};
use crate::library::prelude::*;
use crate::stats::independence::{CrossCell, CrossCounts, Independence};

/// A caution tries an exact test only if it takes no longer than this.
pub const QUICK_STEPS: usize = EXACT_STEPS / 20;
/// A larger table prints shortened and without its totals.
const MOST_SIDE: usize = 30;

#[derive(Clone)]
pub struct Crossed {
    pub a: Grouping,
    pub b: Grouping,
    pub counts: CrossCounts,
    pub test: Option<Independence>,
}

impl Crossed {
    pub fn of(a: Grouping, b: Grouping) -> Result<Self, Fault> {
        let [height, width] = [&a, &b].map(|x| x.categories.values.len());
        if height.saturating_mul(width) > CROSSTAB_CELLS {
            let [height, width, most] = [height, width, CROSSTAB_CELLS].map(count);
            let message = format!(
                "`{}` has {height} distinct values and `{}` has {width}, but the limit for a crosstab is {most} cells.",
                a.label, b.label
            );
            return Err(Fault::new(Code::Limit, message)
                .help("Group scores with `band` first, or correlate them with `r`."));
        }
        let counts = CrossCounts::of((&a.categories.codes, height), (&b.categories.codes, width));
        Ok(Self { test: counts.test(), a, b, counts })
    }

    pub fn test(&self) -> Result<Independence, Fault> {
        self.test.ok_or_else(|| {
            let constant = if self.a.categories.values.len() == 1 { &self.a } else { &self.b };
            let (label, value) = (&constant.label, literal(&constant.categories.values[0]));
            Fault::undefined(format!(
                "Every value of `{label}` is {value} in these rows, so there is no relation to test."
            ))
        })
    }

    /// The counts with their totals, unless the table is too large for that.
    pub fn grid(&self) -> Option<Grid> {
        let (rows, columns, counts) = (&self.a.categories.values, &self.b.categories.values, &self.counts);
        if rows.len().max(columns.len()) > MOST_SIDE {
            return None;
        }
        let line =
            |first: String, cells: Vec<String>, last: String| [vec![first], cells, vec![last]].concat();
        let corner = format!("{} \\ {}", clipped(&self.a.label, 30), clipped(&self.b.label, 30));
        let mut grid = Grid::labelled(line(corner, columns.iter().map(bare).collect(), "total".into()));
        for (row, value) in rows.iter().enumerate() {
            let cells = (0..columns.len()).map(|column| counts.cell(row, column).observed.to_string());
            grid.row(line(bare(value), cells.collect(), counts.row_totals[row].to_string()));
        }
        let totals = counts.column_totals.iter().map(usize::to_string).collect();
        grid.row(line("total".into(), totals, counts.n.to_string()));
        Some(grid)
    }

    /// The cell that most exceeds what chance would give it, against the other rows.
    pub fn largest_excess(&self, digits: Digits) -> Option<Prose> {
        let excess = self.counts.cells().filter(|cell| cell.observed as f64 > cell.expected);
        let CrossCell { row, column, observed, .. } = excess.max_by(|a, b| a.term().total_cmp(&b.term()))?;
        let (in_row, in_column) = (self.counts.row_totals[row], self.counts.column_totals[column]);
        let shares = [
            observed as f64 / in_row as f64,
            (in_column - observed) as f64 / (self.counts.n - in_row) as f64,
        ];
        let format = digits.format(Notation::Percent, shares[0] - shares[1]);
        let [own, others] = shares.map(|share| format.show(share));
        let [a, b] = [(&self.a, row), (&self.b, column)]
            .map(|(x, place)| text!("{} is {}", spoken(&x.label), literal(&x.categories.values[place])));
        Some(text!("Where {a}, {b} in {own} of the cases, against {others} elsewhere."))
    }
}
