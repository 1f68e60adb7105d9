//! A summary of each column.

use rayon::prelude::*;

use crate::data::Labels;
use crate::library::cautions::is_skewed;
use crate::library::prelude::*;
use crate::library::refusals::unless_lost;
use crate::stats::moments::Shape;
use crate::stats::order::quantiles;
use crate::stats::scatter::lone_extreme;
use crate::stats::slices::all_flags;
use crate::value::show::{column_label, condition};

builtins! {
    /// A summary of a column, or of each column of a table.
    ///
    /// Run it first on new data: a minimum or maximum that can't be right shows a typing error or a code for "missing".
    /// Each column uses all the values that it has. The result is a table with `variable`, `n` and `missing`; for
    /// numbers `mean`, `sd`, `min`, `q1`, `median`, `q3`, `max`, `skew` and `kurtosis`; and for text and for true
    /// and false the number of `categories` and the `commonest`.
    #[search("summary", "descriptives", "summarize", "summarise", "descriptive statistics", "skim", "fivenum")]
    #[search("variables", "columns", "names", "str", "info", "codebook", "descriptive", "examine", "summ")]
    #[search("overview", "dim", "summary statistics", "desc", "glimpse", "describeBy", "su")]
    #[related(freq, mean, sd, median, skew)]
    #[example("describe([12, 15, 11, 18, 14, missing])")]
    #[example("let score = [12, 15, 11, 18]", "let group = [\"a\", \"b\", \"a\", \"a\"]", "describe([score, group])")]
    #[noun("descriptive statistics")]
    describe {
        fn(x: WithLabels<WithMissing<Variables>>, divisor: Divisor) -> WithReading<TableOf<Line>> {
            let description = Description::of(x, divisor);
            with_reading(description.columns.iter().map(Summary::line).collect(), description)
        }
    }
}

rows! {
    struct Line {
        variable: Text,
        n: Count,
        missing: Count,
        mean: Unsettled<Number>,
        sd: Number,
        min: Unsettled<Number>,
        q1: Unsettled<Number>,
        median: Unsettled<Number>,
        q3: Unsettled<Number>,
        max: Unsettled<Number>,
        skew: Number,
        kurtosis: Number,
        categories: Option<Count>,
        commonest: Option<Text>,
    }
}

/// From this many cells on, the columns are summarised in parallel.
const MANY_CELLS: usize = 200_000;
/// Columns printed in each of the two grids.
pub const MOST_SHOWN: usize = 100;
pub const MOST_CITED: usize = 4;

struct Summary {
    name: Arc<str>,
    n: usize,
    missing: usize,
    content: Summarised,
}

enum Summarised {
    Numbers(Figures),
    Categories { distinct: usize, commonest: Option<(Cell, usize)>, tied: bool },
}

#[derive(Clone, Copy)]
struct Figures {
    mean: f64,
    sd: f64,
    /// The minimum, the three quartiles and the maximum.
    five: [f64; 5],
    shape: Shape,
    long_tailed: bool,
    /// A value that lies alone, far beyond the rest.
    stray: Option<f64>,
}

impl Figures {
    fn of(values: &[f64], divisor: Divisor) -> Self {
        let (moments, five) =
            (unless_lost(values, Moments::of(values)), quantiles(values, &[0.0, 0.25, 0.5, 0.75, 1.0]));
        let five = std::array::from_fn(|place| five[place]);
        let shape = Shape::of(values);
        // The mean of noughts and ones is a share, which no median replaces.
        let long_tailed = is_skewed(values, &shape) && !all_flags(values);
        let stray = long_tailed.then(|| lone_extreme(values)).flatten().map(|case| values[case]);
        Self { mean: moments.mean, sd: moments.sd(divisor), five, shape, long_tailed, stray }
    }
}

impl Summary {
    fn of(name: Arc<str>, mut cells: Cells, divisor: Divisor) -> Self {
        let cases = Cases::complete(Rows::all(cells.len()), &mut [&mut cells]);
        let content = if cells.kind() == Kind::Number {
            Summarised::Numbers(Figures::of(&cells.numbers(), divisor))
        } else {
            let categories = Categories::of(&cells);
            let counts = categories.counts();
            let most = counts.iter().max();
            let mut modes = categories.values.iter().zip(&counts).filter(|(_, count)| Some(*count) == most);
            let commonest = modes.next().map(|(value, &count)| (value.clone(), count));
            Summarised::Categories { distinct: counts.len(), commonest, tied: modes.next().is_some() }
        };
        Self { name, n: cases.n(), missing: cases.left_out(), content }
    }

    fn figures(&self) -> Option<Figures> {
        if let Summarised::Numbers(figures) = self.content { Some(figures) } else { None }
    }

    fn line(&self) -> Line {
        let Figures {
            mean, sd, five: [min, q1, median, q3, max], shape: Shape { skew, kurtosis, .. }, ..
        } = self.figures().unwrap_or_else(|| Figures::of(&[], Divisor::N));
        let (categories, commonest) = match &self.content {
            Summarised::Numbers(_) => (None, None),
            Summarised::Categories { distinct, commonest, .. } => {
                let text =
                    |(value, _): &(Cell, usize)| value.text().map_or_else(|| bare(value), String::from);
                (Some(*distinct), commonest.as_ref().map(text))
            }
        };
        let (variable, n, missing) = (self.name.to_string(), self.n, self.missing);
        Line {
            variable,
            n,
            missing,
            mean,
            sd,
            min,
            q1,
            median,
            q3,
            max,
            skew,
            kurtosis,
            categories,
            commonest,
        }
    }

    fn cells(&self, digits: Digits) -> Vec<String> {
        let mut cells = vec![clipped(&self.name, 40), self.n.to_string(), self.missing.to_string()];
        match &self.content {
            _ if self.n == 0 => {}
            Summarised::Numbers(Figures { mean, sd, five, shape, .. }) => {
                let shown = [five[0], five[2], five[4]];
                let (scaled, scores) = (digits.scaled(*sd), digits.column(Notation::Plain, &shown));
                cells.extend([*mean, *sd].map(|x| scaled.show(x)));
                cells.extend(shown.map(|x| scores.show(x)));
                let format = digits.usual(Notation::Plain);
                cells.extend(
                    [shape.skew, shape.kurtosis]
                        .map(|x| format.show(crate::arithmetic::rounding::round(x, 2))),
                );
            }
            Summarised::Categories { distinct, commonest, tied } => {
                cells.push(distinct.to_string());
                cells.extend(commonest.iter().map(|(value, count)| {
                    let share = digits.percent(*count as f64 / self.n as f64);
                    format!("{} ({share}{})", bare(value), if *tied { ", tied" } else { "" })
                }));
            }
        }
        cells
    }

    fn is_constant(&self) -> bool {
        self.n > 1
            && match self.content {
                Summarised::Numbers(Figures { five, .. }) => five[0] == five[4],
                Summarised::Categories { distinct, .. } => distinct == 1,
            }
    }
}

struct Description {
    rows: Rows,
    columns: Vec<Summary>,
    labels: Vec<Option<Arc<Labels>>>,
}

impl Description {
    fn of((x, labels): (Items, Vec<Option<Arc<Labels>>>), divisor: Divisor) -> Self {
        let rows = x.cases.rows().clone();
        let summary = |(name, cells)| Summary::of(name, cells, divisor);
        let columns = match rows.count() * x.columns.len() >= MANY_CELLS {
            true => x.names.into_par_iter().zip(x.columns).map(summary).collect(),
            false => x.names.into_iter().zip(x.columns).map(summary).collect(),
        };
        Self { rows, columns, labels }
    }

    /// The number of columns that pass `test`, and their names, if there are any.
    fn those(&self, test: impl Fn(&Summary) -> bool) -> Option<(usize, Prose)> {
        let names: Vec<&str> =
            self.columns.iter().filter(|column| test(column)).map(|column| &*column.name).collect();
        (!names.is_empty()).then(|| (names.len(), Prose::some_of(names.iter().map(spoken), 4)))
    }

    fn gaps(&self, digits: Digits) -> Option<Prose> {
        let worst = self.columns.iter().rev().max_by_key(|column| column.missing)?;
        let (name, rows) = (spoken(&worst.name), counted(worst.missing, "row"));
        let share = digits.percent(worst.missing as f64 / self.rows.count() as f64);
        Some(match self.those(|column| column.missing > 0) {
            None if self.rows.count() == 0 => "There are no rows to describe.".into(),
            None => "No value is missing.".into(),
            Some((1, _)) => text!("The value of {name} is missing in {rows} ({share})."),
            Some((_, names)) => {
                text!("Values are missing in {names}, at worst in {rows} ({share}) of {name}.")
            }
        })
    }
}

impl Report for Description {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let each = self.columns.iter().filter(|column| column.n > 1).filter_map(|column| {
            let Figures { mean, sd, .. } = column.figures()?;
            let [mean, sd] = [mean, sd].map(|x| digits.scaled(sd).show(x));
            Some(text!("{mean} for {} (⟨SD⟩ = {sd}, ⟨n⟩ = {})", spoken(&column.name), count(column.n)))
        });
        let each: Vec<Prose> = each.collect();
        let chosen = apa::opening(&self.rows);
        // More belong in a table.
        (1..=MOST_CITED)
            .contains(&each.len())
            .then(|| text!("{chosen} mean was {}.", Prose::listed(each, "and")))
    }

    fn report(&self, page: &mut Page) {
        let digits = page.digits;
        let size =
            format!("{}, {}", counted(self.rows.count(), "row"), counted(self.columns.len(), "variable"));
        page.figures(texts![size, condition(&self.rows)]);
        let headers = Line::COLUMNS.iter().map(|(name, ..)| name);
        let (numbers, others): (Vec<_>, Vec<_>) =
            self.columns.iter().partition(|column| column.figures().is_some());
        // The quartiles would make the grid too wide for a terminal.
        let numbers =
            (Grid::labelled(headers.clone().take(12).filter(|name| !["q1", "q3"].contains(name))), numbers);
        let others = (Grid::labelled(headers.clone().take(3).chain(headers.skip(12))).left(4), others);
        let kinds = [("Numbers", numbers), ("Categories", others)];
        for (title, (mut grid, columns)) in kinds.into_iter().filter(|(_, (_, columns))| !columns.is_empty())
        {
            columns.iter().take(MOST_SHOWN).for_each(|column| grid.row(column.cells(digits)));
            page.titled_grid(title, grid);
            if columns.len() > MOST_SHOWN {
                let more = counted(columns.len() - MOST_SHOWN, "more variable");
                page.note(text!("Not shown: {more}. ⟦`save` writes them all to a file.⟧"));
            }
        }
        let mut labelled = Grid::labelled(["variable", "label"]).left(1);
        let labels = self.columns.iter().zip(&self.labels);
        labels
            .filter_map(|(column, labels)| {
                Some([clipped(&column.name, 40), column_label(labels.as_deref())?])
            })
            .take(MOST_SHOWN)
            .for_each(|row| labelled.row(row));
        if !labelled.rows.is_empty() {
            page.titled_grid("Labels", labelled);
        }
        if let [only] = &self.columns[..]
            && let Some(Figures { five, .. }) =
                only.figures().filter(|figures| figures.five[0] < figures.five[4])
        {
            let [min, q1, _, q3, max] = five.map(|x| digits.plain(x));
            page.say(text!(
                "The values of {} run from {min} to {max}, and their middle half from {q1} to {q3}.",
                spoken(&only.name)
            ));
        }
        page.sentences.extend(self.gaps(digits));
        if let Some((columns, names)) = self.those(Summary::is_constant) {
            let own = agree(columns, "it", "them");
            page.say(text!("There is no variation in {names}, so nothing can correlate with {own}."));
        }
        let stray = |column: &Summary| {
            Some(text!("{} in {}", digits.plain(column.figures()?.stray?), spoken(&column.name)))
        };
        if let strays @ [_, ..] = &Vec::from_iter(self.columns.iter().filter_map(stray))[..] {
            page.say(text!(
                "The {} {} {} far from all the others, so check that {} entered correctly.",
                agree(strays.len(), "value", "values"),
                Prose::some_of(strays.iter(), 4),
                agree(strays.len(), "lies", "lie"),
                agree(strays.len(), "it was", "they were"),
            ));
        }
        if let Some((_, names)) = self.those(|column| {
            column.figures().is_some_and(|figures| figures.long_tailed && figures.stray.is_none())
        }) {
            page.say(text!(
                "A long tail pulls on the mean of {names}, so the median is the better measure of a typical value."
            ));
        }
    }
}
