//! Judges' ratings as people lay them out and type them.

use crate::library::prelude::*;
use crate::stats::order::median;

/// The words that start the names of judges' columns, and those of items'.
const JUDGES: &str = "judge rater panelist panellist expert sme teacher j";
const ITEMS: &str = "item question task station q i";
/// The names of columns that hold no ratings.
const NOT_RATINGS: &str = "id item question judge rater number no round mean average avg sum total sd cut";
/// Ratings with a lower median than this could be points as well as percentages.
const SURELY_PERCENT: f64 = 25.0;

choice! {
    pub enum Layout { Columns = "columns", Rows = "rows" }
}

choice! {
    pub enum Unit { Proportion = "proportion", Percent = "percent", Points = "points" }
}

pub struct Ratings {
    pub table: Items,
    pub layout: Layout,
    pub unit: Unit,
    /// For each judge, the points expected on each item.
    pub of_judges: Vec<Vec<f64>>,
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// From the names of the columns, if they all say what they are.
fn layout(table: &Items) -> Result<Layout, Fault> {
    let all_start = |words: &str| {
        table
            .names
            .iter()
            .all(|name| is_one_of(words, name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()))
    };
    if all_start(JUDGES) || all_start(ITEMS) {
        return Ok(if all_start(JUDGES) { Layout::Columns } else { Layout::Rows });
    }
    let message =
        format!("`angoff` can't tell whether the judges are the columns of `{}` or its rows.", table.label);
    Err(Fault::undefined(message)
        .help("Add `judges=\"columns\"` if each column is a judge, or `judges=\"rows\"` if each row is one."))
}

/// The cells of a table, column after column.
struct Sheet<'a> {
    table: &'a Items,
    cells: Vec<f64>,
}

impl Sheet<'_> {
    /// `` `ann` is 65 in row 3``, for the first cell that passes `test`.
    fn find(&self, test: &dyn Fn(f64) -> bool) -> Option<String> {
        let (place, rows) = (self.cells.iter().position(|&cell| test(cell))?, self.table.cases.n());
        let value = if self.cells[place].is_nan() { "missing".into() } else { exact(self.cells[place]) };
        Some(format!(
            "`{}` is {value} in row {}",
            self.table.names[place / rows],
            self.table.cases.row_number(place % rows)
        ))
    }

    fn must_hold_only_ratings(&self) -> Result<(), Fault> {
        let counts_rows =
            |column: &[f64]| column.len() > 3 && (1..).zip(column).all(|(row, &cell)| cell == f64::from(row));
        let mut columns = self.table.names.iter().zip(self.cells.chunks(self.table.cases.n()));
        if let Some((name, _)) =
            columns.find(|(name, column)| is_one_of(NOT_RATINGS, name) || counts_rows(column))
        {
            return Err(Fault::undefined(format!(
                "`{name}` seems to number or summarise the rows, and would be counted as ratings."
            ))
            .help("Give only the columns of ratings, as in `angoff(judge1..judge8)`."));
        }
        if let Some(found) = self.find(&f64::is_nan) {
            return Err(Fault::undefined(format!("Every judge must rate every item, but {found}.")).help(
                "Leaving out the item would lower the cut score. Get the rating, or leave out that judge.",
            ));
        }
        let negative = self.find(&|cell| cell < 0.0);
        negative.map_or(Ok(()), |found| {
            Err(Fault::new(Code::OutOfRange, format!("A rating can't be below 0, but {found}.")))
        })
    }

    fn unit(&self, given: Option<Unit>) -> Result<Unit, Fault> {
        const UNITS: &str = "Say which with `unit=\"proportion\"`, `unit=\"percent\"`, or `unit=\"points\"` for the points expected on each item.";
        let is_fraction = |cell: f64| cell > 0.0 && cell < 1.0;
        let unit = match (given, self.find(&|cell| cell > 1.0), self.find(&is_fraction)) {
            (Some(unit @ (Unit::Proportion | Unit::Points)), ..) => unit,
            (None, None, _) => Unit::Proportion,
            (_, Some(large), Some(small)) => {
                return Err(Fault::undefined(format!("The ratings seem to mix two units: {small}, but {large}.")).help(
                    "Type them all as proportions or all as percentages. If they are the points expected on each item, add `unit=\"points\"`.",
                ));
            }
            (Some(_), None, _) => {
                return Err(Fault::undefined(
                    "No rating is above 1, so they seem to be proportions and not percentages.",
                )
                .help("Leave out `unit=`."));
            }
            (None, Some(large), _) if median(&self.cells) < SURELY_PERCENT => {
                let message =
                    format!("The ratings could be percentages or points, since {large} and most are small.");
                return Err(Fault::undefined(message).help(UNITS));
            }
            _ => Unit::Percent,
        };
        let (kind, most) = match unit {
            Unit::Proportion => ("A proportion", 1.0),
            Unit::Percent => ("A percentage", 100.0),
            Unit::Points => ("An item's points", 1e6),
        };
        let beyond = self.find(&|cell| cell > most);
        beyond.map_or(Ok(unit), |found| {
            Err(Fault::new(Code::OutOfRange, format!("{kind} can't be above {most}, but {found}.")))
        })
    }
}

impl Ratings {
    pub fn of(table: Items, judges: Option<Layout>, unit: Option<Unit>) -> Result<Self, Fault> {
        let (rows, columns) = (table.cases.n(), table.columns.len());
        if rows < 2 || columns < 2 {
            return Err(Fault::undefined(format!(
                "`angoff` needs at least two judges and two items, but `{}` has {} and {}.",
                table.label,
                counted(rows, "row"),
                counted(columns, "column")
            )));
        }
        let sheet = Sheet {
            table: &table,
            cells: table.columns.iter().flat_map(|column| column.numbers().to_vec()).collect(),
        };
        sheet.must_hold_only_ratings()?;
        let (unit, layout) = (sheet.unit(unit)?, judges.map_or_else(|| layout(&table), Ok)?);
        let points = |cell: &f64| if unit == Unit::Percent { cell / 100.0 } else { *cell };
        let of_judges = match layout {
            Layout::Columns => {
                sheet.cells.chunks(rows).map(|column| column.iter().map(points).collect()).collect()
            }
            Layout::Rows => {
                (0..rows).map(|row| sheet.cells[row..].iter().step_by(rows).map(points).collect()).collect()
            }
        };
        Ok(Self { table, layout, unit, of_judges })
    }

    fn name(&self, place: usize, is_column: bool) -> String {
        if is_column {
            self.table.names[place].to_string()
        } else {
            format!("row {}", self.table.cases.row_number(place))
        }
    }

    pub fn judge(&self, place: usize) -> String {
        self.name(place, self.layout == Layout::Columns)
    }

    pub fn item(&self, place: usize) -> String {
        self.name(place, self.layout == Layout::Rows)
    }

    pub fn k(&self) -> usize {
        self.of_judges[0].len()
    }
}
