//! The columns that are printed for a `by` or a `for`.

use super::{Extras, Summarised};
use crate::arithmetic::rounding::tidied;
use crate::data::{Cell, NamedColumn, Notation, Table};
use crate::present::digits::exact;
use crate::present::{Align, Grid, Page};
use crate::text::text;
use crate::text::words::{code, some_of};
use crate::value::show::{ALL_ROWS, first_rows, note_what_is_hidden};

/// The fields of an estimate that a paper reports beside it: those of its test.
const TEST_FIGURES: &[&str] = &["t", "z", "f", "chi2", "df", "df1", "df2", "p", "d"];

#[derive(Clone)]
struct Printed {
    heading: String,
    align: Align,
    cells: Vec<String>,
}

impl Printed {
    fn numbers(heading: impl Into<String>, cells: impl Iterator<Item = String>) -> Self {
        Self { heading: heading.into(), align: Align::Number, cells: cells.collect() }
    }
}

impl Summarised {
    pub(super) fn grid(&self, page: &mut Page) {
        let is_filled = |(place, named): &(usize, NamedColumn)| {
            let column = &named.column;
            // The first rows mostly settle it, and the others may not have been computed yet.
            let starts_filled = (0..column.len().min(ALL_ROWS)).any(|row| column.get(row) != Cell::Missing);
            *place < self.keys
                || column.is_empty()
                || starts_filled
                || column.cells().missing_count() < column.len()
        };
        let filled = self.table.columns().enumerate().filter(is_filled).map(|(place, _)| place);
        let filled = self.table.select(&Vec::from_iter(filled));
        let Grid { columns, rows } = first_rows(&filled, true, page.digits);
        let printed = |(place, (heading, align))| Printed {
            heading,
            align,
            cells: rows.iter().map(|row: &Vec<String>| String::clone(&row[place])).collect(),
        };
        let mut columns = Vec::from_iter(columns.into_iter().enumerate().map(printed));
        let mut figures = columns.split_off(self.keys.min(columns.len()));
        match (&mut figures[..], &self.called) {
            _ if !self.summary.extras.is_empty() => figures = self.of_estimates(&filled, figures, page),
            ([first, ..], Some(called)) if first.heading == "value" => first.heading = called.clone(),
            _ => {}
        }
        columns.extend(figures);
        let rows =
            (0..rows.len()).map(|row| columns.iter().map(|own| own.cells[row].clone()).collect()).collect();
        page.grid(Grid { columns: columns.into_iter().map(|own| (own.heading, own.align)).collect(), rows });
        note_what_is_hidden(&filled, page);
    }

    /// n, the estimate under its own name, its interval, its test and its verdict, in place of all the `fields`.
    fn of_estimates(&self, table: &Table, fields: Vec<Printed>, page: &mut Page) -> Vec<Printed> {
        let extras = &self.summary.extras;
        let field = |name: &str| table.columns().skip(self.keys).find(|own| &*own.name == name);
        let (Some(value), Some(height)) = (field("value"), fields.first().map(|first| first.cells.len()))
        else {
            return fields;
        };
        let numbers = |name: &str| {
            let column = field(name).map(|own| own.column);
            Vec::from_iter(
                (0..height).map(|row| column.as_ref().map_or(f64::NAN, |own| own.get(row).number())),
            )
        };
        let [values, lows, highs] = ["value", "low", "high"].map(numbers);
        // A value and its interval share their decimals.
        let format = match numbers("se").into_iter().filter(|&se| se > 0.0).reduce(f64::min) {
            Some(least) if extras.iter().any(|own| own.is_under_design) => {
                page.digits.format(value.notation, least)
            }
            _ => page.digits.column(value.notation, &[&values[..], &lows, &highs].concat()),
        };
        let shown = |x: f64| if x.is_nan() { "missing".into() } else { format.show(x) };
        let of_rows = || (0..height).map(|row| extras.iter().find(|own| own.row == row));
        let Extras { name, meaning, level, .. } = &extras[0];
        if let Some(meaning) = meaning {
            page.note(match extras.iter().all(|own| own.meaning.as_ref() == Some(meaning)) {
                true => text!("Each {name} is {meaning}."),
                false => text!("Each {name} is one side minus the other, and the first is {meaning}."),
            });
        }

        let mut columns = Vec::from_iter(fields.iter().find(|own| own.heading == "n").cloned());
        let heading = if extras.iter().all(|own| own.name == *name) { name } else { "value" };
        columns.push(Printed::numbers(heading, values.iter().copied().map(shown)));
        if let Some((heading, _)) = extras.iter().find_map(|own| own.beside) {
            let beside = of_rows().map(|own| own.and_then(|own| own.beside).map_or(f64::NAN, |(_, x)| x));
            columns.push(Printed::numbers(heading, beside.map(shown)));
        }
        // Reports of surveys give the standard error, and the design effect.
        let is_of_survey = extras.iter().any(|own| own.is_under_design);
        if is_of_survey && field("se").is_some() {
            let errors = numbers("se");
            let least = errors.iter().copied().filter(|&se| se > 0.0).fold(f64::NAN, f64::min);
            let format = page.digits.format(value.notation, least / 10.0);
            columns.push(Printed::numbers(
                "SE",
                errors.into_iter().map(|se| if se.is_nan() { "missing".into() } else { format.show(se) }),
            ));
        }
        if field("low").is_some() {
            let is_one_level = extras.iter().all(|own| own.level == *level);
            let heading =
                if is_one_level { format!("{}% CI", exact(tidied(level * 100.0))) } else { "CI".into() };
            let interval = |(&low, &high): (&f64, &f64)| match low.is_nan() || high.is_nan() {
                true => "missing".into(),
                false => format!("{} to {}", shown(low), shown(high)),
            };
            columns.push(Printed::numbers(heading, lows.iter().zip(&highs).map(interval)));
        }
        let others = fields.into_iter().filter(|own| !["n", "value", "low", "high"].contains(&&*own.heading));
        let (tests, hidden): (Vec<_>, Vec<_>) = others.partition(|own| match &*own.heading {
            "df" if field("deff").is_some() => field("p").is_some(),
            heading => TEST_FIGURES.contains(&heading) || (heading == "deff" && is_of_survey),
        });
        // As in a single result, a test's statistic and d have two decimals, however small they are.
        let format = page.digits.usual(Notation::Plain);
        let as_measure = |own: Printed| match own.heading.starts_with("df") || own.heading == "p" {
            true => own,
            false => {
                let shown = |x: f64| if x.is_nan() { "missing".into() } else { format.in_table(x) };
                Printed { cells: numbers(&own.heading).into_iter().map(shown).collect(), ..own }
            }
        };
        columns.extend(tests.into_iter().map(as_measure));
        if let Some(first) = extras.iter().find_map(|own| own.verdict.as_ref()) {
            let bands = of_rows()
                .map(|own| own.and_then(|own| own.verdict.clone()).map_or(String::new(), |it| it.band));
            columns.push(Printed { align: Align::Left, ..Printed::numbers("verdict", bands) });
            page.note(format!(
                "Each verdict grades the estimate alone ({}). Its interval may reach other bands.",
                first.source
            ));
        }
        let all = Vec::from_iter(
            ["value", "low", "high"]
                .into_iter()
                .filter(|name| field(name).is_some())
                .chain(hidden.iter().map(|own| &*own.heading)),
        );
        page.note(text!("⟦For further work, the table has {}.⟧", some_of(all.iter().map(code), 9)));
        columns
    }
}
