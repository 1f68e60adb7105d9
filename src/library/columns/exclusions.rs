//! The account of the rows that have gone from the current table.

use crate::data::{Exclusion, Exclusions};
use crate::library::prelude::*;

const COLUMNS: [(&str, Kind); 4] =
    [("step", Kind::Text), ("reason", Kind::Text), ("dropped", Kind::Number), ("left", Kind::Number)];
/// Why rows go under a `use` of each function that can lose some.
const LOSSES: [(&str, &str); 4] = [
    ("distinct", "repeats of another row"),
    ("join", "no match in the other table"),
    ("sample", "not drawn"),
    ("head", "not among the first rows"),
];

builtins! {
    /// The steps that have taken rows from the current table for good, with how many each dropped and left.
    ///
    /// Use it for a paper's account of who was excluded, and why. It has the columns `step`, `reason`, `dropped`
    /// and `left`, with a row for each `keep` and `drop`, and for each `use` that lost rows, as one of `sample`,
    /// `distinct`, `head` or `join` can. A row that two steps would drop counts under the first.
    /// A step that gives no reason has its condition in words.
    #[search("excluded", "attrition", "consort", "participant flow", "dropped rows")]
    #[related(distinct, n)]
    #[example(
        "use [age = [17, 21, 34, 19, 45], seconds = [310, 45, 290, 400, 350]]",
        "keep age >= 18, \"under 18\"",
        "drop seconds < 60, \"answered too fast\"",
        "exclusions()",
    )]
    #[unweighted]
    exclusions {
        fn(steps: Exclusions) -> WithReading<Table> as exclusions_type {
            let rows: Vec<[Cell; 4]> = steps.iter().map(cells).collect();
            let column = |(place, (name, kind)): (usize, (&str, Kind))| {
                NamedColumn::new(name, Cells::collect(kind, rows.iter().map(|row| row[place].clone())))
            };
            let table = Table::new(COLUMNS.into_iter().enumerate().map(column).collect());
            with_reading(table, move |page: &mut Page| report(&steps, page))
        }
    }
}

fn reason(own: &Exclusion) -> std::sync::Arc<str> {
    own.reason.clone().unwrap_or_else(|| {
        let calls = |function: &str| {
            let mut names = own.step.split('(').rev().skip(1);
            names.any(|before| {
                before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next() == Some(function)
            })
        };
        let found =
            Vec::from_iter(LOSSES.iter().filter(|(function, _)| calls(function)).map(|(_, why)| *why));
        if found.is_empty() { "not in the new table".into() } else { found.join(", or ").into() }
    })
}

fn cells(own @ Exclusion { step, dropped, left, .. }: &Exclusion) -> [Cell; 4] {
    [
        Cell::Text(step.clone()),
        Cell::Text(reason(own)),
        Cell::Number(*dropped as f64),
        Cell::Number(*left as f64),
    ]
}

fn report(steps: &Exclusions, page: &mut Page) {
    if steps.is_empty() {
        return page.figures(["No step has dropped rows from the current table."]);
    }
    let mut grid = Grid::labelled(COLUMNS.map(|(name, _)| name));
    grid.columns[1].1 = crate::present::Align::Left;
    for own @ Exclusion { step, dropped, left, .. } in steps.iter() {
        grid.row([clipped(step, 40), reason(own).to_string(), count(*dropped), count(*left)]);
    }
    page.grid(grid);
    page.starts_with_code = true;
}

fn exclusions_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(call.new_table(TableType::new(COLUMNS.map(|(name, kind)| (name, Content::of(kind))))))
}
