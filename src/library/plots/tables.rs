//! The picture of a table, which its shape decides.

use super::bars::{self, MOST_BARS};
use super::layout::{MOST_SERIES, fitted, point, slot};
use super::naming::{caption, name_of, title_of};
use super::variable::Variable;
use crate::data::{Categories, Cells, Keys, NamedColumn, Table};
use crate::library::prelude::*;
use crate::value::show::condition;

const MOST_PANELS: usize = 12;
/// A larger matrix is drawn in blocks of neighbouring variables.
const MOST_TILES: usize = 60;

pub(super) fn plot(table: &Labelled<Table>) -> Result<Plot, Fault> {
    if table.rows().count() == 0 {
        return Err(Fault::undefined(format!("There are no rows in `{}` to draw.", table.label)));
    }
    match heat_map(table).or_else(|| frequencies(table)).or_else(|| by_groups(table)) {
        Some(plot) => Ok(plot),
        None => each_column(table),
    }
}

fn title(named: &NamedColumn) -> String {
    title_of(&named.name, named.column.labels().as_deref())
}

fn place_of(table: &Table, name: &str) -> Option<usize> {
    table.names().position(|own| own == name)
}

fn numbers(table: &Table, name: &str) -> Option<Arc<Vec<f64>>> {
    let column = table.column(place_of(table, name)?).column;
    (column.kind() == Kind::Number).then(|| column.cells().numbers())
}

/// A correlation matrix has a first column that names the others, whose values lie from -1 to 1.
fn heat_map(table: &Table) -> Option<Plot> {
    let (names, k): (Vec<&str>, _) = (table.names().skip(1).collect(), table.rows().count());
    if k < 2 || names.len() != k {
        return None;
    }
    let first = table.column(0).column.cells();
    let columns: Vec<Cells> = table.columns().skip(1).map(|named| named.column.cells()).collect();
    let values: Vec<_> = columns.iter().map(Cells::numbers).collect();
    let is_matrix = first.iter().zip(&names).all(|(cell, name)| cell.text() == Some(name))
        && columns.iter().all(|cells| cells.kind() == Kind::Number)
        && !values.iter().any(|column| column.iter().any(|r| r.abs() > 1.0 + 1e-9));
    if !is_matrix {
        return None;
    }
    let side = k.div_ceil(MOST_TILES);
    let blocks: Vec<_> = (0..k).step_by(side).map(|start| start..k.min(start + side)).collect();
    let tile = |rows: &std::ops::Range<usize>, columns: &std::ops::Range<usize>| {
        let pairs = columns.clone().flat_map(|column| rows.clone().map(move |row| (row, column)));
        let known = pairs
            .filter(|(row, column)| row != column || rows.len() == 1)
            .map(|(row, column)| values[column][row]);
        let (sum, count) =
            known.filter(|r| !r.is_nan()).fold((0.0, 0.0), |(sum, count), r| (sum + r, count + 1.0));
        (sum / count).clamp(-1.0, 1.0)
    };
    let tiles: Vec<Vec<f64>> =
        blocks.iter().map(|rows| blocks.iter().map(|columns| tile(rows, columns)).collect()).collect();
    let drawn = match side {
        1 => "Each tile is the correlation of its row with its column".into(),
        _ => format!(
            "The variables are taken {side} at a time, under the name of the first. Each tile is the mean correlation between two such sets"
        ),
    };
    let blank = match tiles.iter().flatten().any(|r| r.is_nan()) {
        true => " A tile is blank where the correlation is undefined.",
        false => "",
    };
    let axis = Axis::categories("", blocks.iter().map(|block| clipped(names[block.start], 24)).collect());
    Some(Plot::single(
        format!("Correlations among {}", counted(k, "variable")),
        format!("{drawn}: the stronger its shade, the further that lies from 0.{blank}"),
        Panel::new(axis.clone(), axis).with(Mark::Tiles(tiles), Ink::Series(0)),
    ))
}

/// A table from `freq`, alone or under `by`.
fn frequencies(table: &Labelled<Table>) -> Option<Plot> {
    let keys =
        place_of(table, "count").filter(|&keys| keys > 0 && place_of(table, "value") == Some(keys - 1))?;
    let (counts, percents) = (numbers(table, "count")?, numbers(table, "percent")?);
    // The variable's name survives only in the call that made the table.
    let inside = table.label.strip_prefix("freq(").and_then(|rest| Some(rest.rsplit_once(')')?.0));
    let values = NamedColumn { name: inside.unwrap_or("value").into(), ..table.column(keys - 1) };
    let heading = format!("Counts of {}", title(&values));
    if keys == 1 {
        let counts: Vec<usize> = counts.iter().map(|&count| count as usize).collect();
        let name = |row| name_of(&values.column.get(row), values.column.labels().as_deref());
        let (panel, left_out) = bars::counts(title(&values), &values.name, &counts, name);
        let cases = counted(counts.iter().fold(0, |all: usize, &count| all.saturating_add(count)), "case");
        let reading = format!("Each bar counts the cases with one value. It rests on {cases}.");
        return Some(Plot::single(heading, caption([reading, left_out]), panel));
    }
    let layout = Layout::of(&table.columns().take(keys - 1).collect::<Vec<_>>(), Some(&values))?;
    let mut panel =
        Panel::new(layout.axis(), Axis::written("share of the group", Notation::Percent).including([0.0]));
    for (member, name) in layout.series.iter().enumerate() {
        let rows = layout.rows(member).filter(|&(row, _)| percents[row] > 0.0);
        let boxes = rows.map(|(row, x)| Rectangle { x, y: [0.0, percents[row] / 100.0] });
        panel = panel.with_named(name, Mark::Boxes(boxes.collect()), Ink::Series(member));
    }
    let reading = "Within each group, the bars give the share of the cases with each value.".into();
    let heading = format!("{} by {}", title(&values), layout.title);
    Some(Plot::single(heading, caption([reading, layout.left_out()]), fitted(panel)))
}

/// A table from `by`: its groups, then `value`, and for an estimate `low` and `high`.
fn by_groups(table: &Labelled<Table>) -> Option<Plot> {
    let place = place_of(table, "value").filter(|&place| place > 0 && !table.is_loaded())?;
    let (values, keys) = (numbers(table, "value")?, table.columns().take(place).collect::<Vec<_>>());
    let layout = match keys.split_last()? {
        (last, first @ [_, ..]) if Categories::of(&last.column.cells()).values.len() <= MOST_SERIES => {
            Layout::of(first, Some(last))?
        }
        _ => Layout::of(&keys, None)?,
    };
    let what = table.label.rsplit_once(" by ").map_or("value", |(what, _)| what);
    let ends = numbers(table, "low").zip(numbers(table, "high"));
    let mut panel = Panel::new(layout.axis(), Axis::written(what, table.column(place).notation));
    let (mut has_intervals, mut undefined) = (false, 0);
    for (member, name) in layout.series.iter().enumerate() {
        let rows = || layout.rows(member).map(|(row, [left, right])| (row, left.midpoint(right)));
        let intervals =
            ends.iter().flat_map(|(low, high)| rows().map(|(row, x)| [[x, low[row]], [x, high[row]]]));
        let intervals: Vec<_> = intervals.filter(|ends| ends.iter().all(|end| end[1].is_finite())).collect();
        let points: Vec<Point> = rows()
            .filter(|&(row, _)| values[row].is_finite())
            .map(|(row, x)| point(x, values[row]))
            .collect();
        has_intervals |= !intervals.is_empty();
        undefined += rows().count() - points.len();
        panel = panel.with(Mark::Segments(intervals), Ink::Series(member));
        panel = match name.is_empty() {
            true => panel.with(Mark::Points(points), Ink::Series(member)),
            false => panel.with_named(name, Mark::Points(points), Ink::Series(member)),
        };
    }
    let reading = match has_intervals {
        true => {
            "Each point is one group's figure, and its line is the confidence interval. Two groups can differ \
                 clearly even if their intervals overlap a little."
        }
        false => "Each point is one group's figure.",
    };
    let undefined = (undefined > 0).then(|| format!("It is undefined for {}.", counted(undefined, "group")));
    let groups = listed(keys.iter().map(title), "and");
    let sentences = [reading.into(), undefined.unwrap_or_default(), layout.left_out()];
    Some(Plot::single(format!("{what} by {groups}"), caption(sentences), fitted(panel)))
}

/// The rows of a table, each in a category and in one of the series that stand side by side there.
struct Layout {
    title: String,
    names: Vec<String>,
    /// One without a name, if there are no series.
    series: Vec<String>,
    /// For each row, its category and its series.
    places: Vec<[usize; 2]>,
}

impl Layout {
    /// `None` unless each row has a place of its own.
    fn of(keys: &[NamedColumn], series: Option<&NamedColumn>) -> Option<Self> {
        let cells: Vec<Cells> = keys.iter().chain(series).map(|key| key.column.cells()).collect();
        if Keys::of(&cells).firsts.len() != cells[0].len() {
            return None;
        }
        let name = |key: &NamedColumn, value: &Cell| name_of(value, key.column.labels().as_deref());
        let Keys { codes, firsts } = Keys::of(&cells[..keys.len()]);
        let mut order: Vec<usize> = (0..firsts.len()).collect();
        order.sort_by_key(|&code| firsts[code]);
        order.truncate(MOST_BARS);
        let category = |&code: &usize| {
            let parts =
                keys.iter().zip(&cells).map(|(key, cells)| name(key, &cells.get(firsts[code] as usize)));
            parts.collect::<Vec<_>>().join(", ")
        };
        let members = series.map(|key| (key, Categories::of(&cells[keys.len()])));
        let place = |(row, &code): (usize, &u32)| {
            let category = order.iter().position(|&shown| shown == code as usize).unwrap_or(MOST_BARS);
            [category, members.as_ref().map_or(0, |(_, members)| members.codes[row] as usize)]
        };
        Some(Self {
            title: listed(keys.iter().map(title), "and"),
            names: order.iter().map(category).collect(),
            places: codes.iter().enumerate().map(place).collect(),
            series: members.map_or(vec![String::new()], |(key, members)| {
                members.values.iter().take(MOST_SERIES + 1).map(|value| name(key, value)).collect()
            }),
        })
    }

    fn axis(&self) -> Axis {
        Axis::categories(&self.title, self.names.clone())
    }

    /// The rows of one series that are drawn, each with its stretch of the axis.
    fn rows(&self, member: usize) -> impl Iterator<Item = (usize, [f64; 2])> {
        let own =
            self.places.iter().enumerate().filter(move |(_, at)| at[0] < self.names.len() && at[1] == member);
        own.map(move |(row, at)| (row, slot(at[0], member, self.series.len())))
    }

    fn left_out(&self) -> String {
        match (0..self.series.len()).flat_map(|member| self.rows(member)).count() {
            all if all == self.places.len() => String::new(),
            some => {
                format!("There is room for only {some} of the table's {}.", counted(self.places.len(), "row"))
            }
        }
    }
}

fn each_column(table: &Labelled<Table>) -> Result<Plot, Fault> {
    let drawn =
        |named: NamedColumn| Some((title(&named), Variable::of(named.name, named.column)?.plot(None)));
    let mut plots: Vec<(String, Plot)> = table.columns().filter_map(drawn).take(MOST_PANELS).collect();
    let some = match plots.len() {
        0 => {
            return Err(Fault::undefined(format!(
                "Every value in `{}` is missing, so there is nothing to draw.",
                table.label
            )));
        }
        1 if table.width() == 1 => return Ok(plots.remove(0).1),
        all if all == table.width() => String::new(),
        MOST_PANELS => format!(
            "Only {MOST_PANELS} of the {} are drawn; name others in square brackets.",
            counted(table.width(), "column")
        ),
        _ => "Columns without any values are left out.".into(),
    };
    let panels = plots.into_iter().flat_map(|(title, plot)| {
        plot.panels.into_iter().map(move |mut panel| {
            [&mut panel.x, &mut panel.y]
                .into_iter()
                .filter(|axis| axis.label == title)
                .for_each(|axis| axis.label.clear());
            Panel { title: title.clone(), ..panel }
        })
    });
    let rows = format!("{} {}", counted(table.rows().count(), "row"), condition(table.rows()));
    let reading = format!(
        "Each panel counts the values of one column in {}, leaving out any that are missing.",
        rows.trim_end()
    );
    Ok(Plot {
        title: format!("The columns of {}", table.label),
        caption: caption([reading, some]),
        panels: panels.collect(),
        shares_scales: false,
    })
}
