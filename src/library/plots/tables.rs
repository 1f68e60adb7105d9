//! The picture of a table, which its shape decides.

use super::bars::UNDER_LINES;
use super::by_groups;
use super::by_groups::{MOST_PANELS, numbers, place_of, sample_of};
use super::layout::fitted;
use super::naming::{caption, shortened};
use super::rows::{Layout, title};
use super::variable::Variable;
use crate::data::{Sample, Size};
use crate::diagnostic::limits::GENERATED_VALUES;
use crate::library::prelude::*;
use crate::present::plot::wording::sample_shown;
use crate::value::show::condition;

/// A larger matrix is drawn in blocks of neighbouring variables.
const MOST_TILES: usize = 60;

pub(super) fn plot(table: &Labelled<Table>) -> Result<Plot, Fault> {
    must_have_rows(table)?;
    match heat_map(table).or_else(|| frequencies(table)).or_else(|| by_groups::plot(table)) {
        Some(plot) => Ok(plot),
        None => each_column(table, None),
    }
}

fn must_have_rows(table: &Labelled<Table>) -> Result<(), Fault> {
    match table.rows().count() {
        0 => Err(Fault::undefined(format!("There are no rows in `{}` to draw.", table.label))),
        _ => Ok(()),
    }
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
    let kind = table.origin().map_or("", |origin| origin.correlation);
    let drawn = match side {
        1 => format!("Each tile is the {kind}correlation of its row with its column"),
        _ => format!(
            "The variables are taken {side} at a time, under the name of the first. Each tile is the mean correlation between two such sets, in which opposite signs cancel"
        ),
    };
    let blank = match tiles.iter().flatten().any(|r| r.is_nan()) {
        true => " A tile is blank where the correlation is undefined.",
        false => "",
    };
    let axis = Axis::categories("", blocks.iter().map(|block| shortened(names[block.start], 24)).collect());
    Some(
        Plot::single(
            capitalized(&format!("{kind}correlations among {}", counted(k, "variable"))),
            format!("{drawn}: the stronger its shade, the further that lies from 0.{blank}"),
            Panel::new(axis.clone(), axis).with(Mark::Tiles(tiles), Ink::Series(0)),
        )
        .resting_on(sample_of(table)),
    )
}

/// A table from `freq`, alone or under `by`.
fn frequencies(table: &Labelled<Table>) -> Option<Plot> {
    let keys =
        place_of(table, "count").filter(|&keys| keys > 0 && place_of(table, "value") == Some(keys - 1))?;
    let (counts, percents) = (numbers(table, "count")?, numbers(table, "percent")?);
    // Under `by`, the subject is the whole call.
    let subject = table.origin().map_or("value".into(), |origin| origin.subject.clone());
    let name = subject.sole_argument().filter(|_| keys > 1).unwrap_or(&subject);
    let values = NamedColumn { name: name.typed.clone(), ..table.column(keys - 1) };
    // Under a design the counts are not weighted, so the percentages are drawn.
    let ends = numbers(table, "low").zip(numbers(table, "high"));
    if keys == 1 && ends.is_none() {
        let cases =
            (0..).zip(counts.iter()).flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize));
        let rows: Vec<u32> = cases.take(GENERATED_VALUES + 1).collect();
        let column = (rows.len() <= GENERATED_VALUES).then(|| values.column.gather(&rows))?;
        let plot = Variable::of(name.clone(), column, None)?.value_by_value();
        // The cases were made from the counts, so only the table knows how they were chosen.
        let reading = caption(plot.reading());
        let sample = sample_of(table).map(|sample| Sample { size: Size::Cases(rows.len()), ..sample });
        let sample = sample.or(plot.sample.clone());
        return Some(Plot { caption: reading, ..plot }.resting_on(sample));
    }
    let layout = match keys {
        1 => Layout::of(std::slice::from_ref(&values), None)?,
        _ => Layout::of(&table.columns().take(keys - 1).collect::<Vec<_>>(), Some(&values))?,
    };
    let share = if ends.is_some() { "weighted share" } else { "share" };
    let up = if keys == 1 { share.into() } else { format!("{share} of the group") };
    let mut panel = layout.panel(Axis::written(up, Notation::Percent).including([0.0]));
    for (member, name) in layout.series.iter().enumerate() {
        let rows = || layout.rows(member).filter(|&(row, _)| percents[row] > 0.0);
        let boxes =
            Mark::Boxes(rows().map(|(row, x)| Rectangle { x, y: [0.0, percents[row] / 100.0] }).collect());
        let ink = if ends.is_some() { Ink::Shade(member, UNDER_LINES) } else { Ink::Series(member) };
        panel = if keys == 1 { panel.with(boxes, ink) } else { panel.with_named(name, boxes, ink) };
        if let Some((low, high)) = &ends {
            let lines =
                rows().map(|(row, x)| [low[row], high[row]].map(|end| [x[0].midpoint(x[1]), end / 100.0]));
            let known = lines.filter(|ends| ends.iter().all(|end| end[1].is_finite()));
            panel = panel.with(Mark::Segments(known.collect()), Ink::Series(member));
        }
    }
    let (opening, heading) = match keys {
        1 => ("The", format!("Shares of {}", title(&values))),
        _ => ("Within each group, the", format!("{} by {}", title(&values), layout.title)),
    };
    let lines = if ends.is_some() { ", and the lines its confidence interval" } else { "" };
    let reading = format!("{opening} bars give the {share} of the cases with each value{lines}.");
    Some(
        Plot::single(heading, caption([reading, layout.left_out()]), fitted(panel))
            .resting_on(sample_of(table)),
    )
}

/// `cases` are all its rows, if they have weights.
pub fn each_column(table: &Labelled<Table>, cases: Option<&Cases>) -> Result<Plot, Fault> {
    must_have_rows(table)?;
    let drawn = |named: NamedColumn| {
        Some((title(&named), Variable::of(Label::from(&named.name), named.column, cases)?.plot(None)))
    };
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
            Panel {
                title: if panel.title.is_empty() {
                    title.clone()
                } else {
                    format!("{title}: {}", panel.title)
                },
                ..panel
            }
        })
    });
    let rows = Prose::joined(texts![counted(table.rows().count(), "row"), condition(table.rows())], " ");
    let reading =
        text!("Each panel counts the values of one column in {rows}, leaving out any that are missing.");
    Ok(Plot {
        title: format!("The columns of {}", table.label),
        caption: caption(
            texts![reading, some]
                .into_iter()
                .chain(sample_of(table).map(|sample| sample_shown(&sample, "case"))),
        ),
        panels: panels.collect(),
        shares_scales: are_items(table),
        sample: sample_of(table).or(Some(Sample::among(table.rows(), Size::Rows(table.rows().count())))),
        ..Plot::default()
    })
}

/// Whether the columns that are drawn all hold whole numbers on one short scale.
fn are_items(table: &Table) -> bool {
    let range = |named: NamedColumn| {
        let has_names = named.column.labels().is_some_and(|labels| !labels.values.is_empty());
        named
            .column
            .cells()
            .byte_range()
            .filter(|range| !has_names && *range.start() >= 0 && *range.end() <= 10)
    };
    table.columns().take(MOST_PANELS).all(|named| range(named).is_some())
}
