//! How often each value occurs.

use crate::data::{Origin, Sample};
use crate::library::plots::naming::name_of;
use crate::library::prelude::*;
use crate::value::show::{self};

builtins! {
    /// The mode: the value that occurs most often.
    ///
    /// It works on text as well as numbers. If several values tie, it gives the first in ascending order, and the
    /// reading names the others.
    #[search("modal", "mode.sngl", "most common", "most frequent", "commonest", "most popular", "most often")]
    #[related(freq, median, mean)]
    #[example("mode([3, 4, 4, 5, 2, 4, 3])")]
    #[example("mode([\"agree\", \"disagree\", \"agree\"])")]
    mode {
        fn(x: Grouping) -> WithReading<Cell> as mode_type {
            let tally = Tally::of(x);
            with_reading(tally.modes().first().map_or(Cell::Missing, |&mode| mode.clone()), Mode(tally))
        }
    }

    /// A frequency table: how often each value occurs.
    ///
    /// Its columns are `value`, `count` and `percent`, and for numbers also `cumulative`, the percentage at or
    /// below each value. Percentages run from 0 to 100 and leave out missing values. To group scores first, see
    /// `band`.
    #[search("table", "frequencies", "frequency", "value_counts", "tabulate", "tally", "unique", "levels")]
    #[search("tab", "tab1", "frequency table", "distribution", "count of each")]
    #[search("counts", "breakdown", "frequency distribution", "count values", "prop.table")]
    #[related(mode, crosstab, proportion, describe, rep)]
    #[example("freq([3, 4, 4, 5, 2, 4, 3])")]
    #[noun("frequencies")]
    freq {
        fn(x: Grouping) -> WithReading<Table> as freq_type {
            let tally = Tally::of(x);
            let table = tally.table().computed_from(Origin::new(tally.x.label.clone(), Sample::of(&tally.x.cases)));
            with_reading(table.clone(), Frequencies(tally, table))
        }
    }
}

/// More values than this belong in a table, and not in a sentence.
pub const MOST_CITED: usize = 7;

pub fn kind_of(call: &CallTypes, parameter: &str) -> Kind {
    call.ty(parameter).kind().unwrap_or(Kind::Number)
}

/// The distinct values as a column.
pub fn values_of(x: &Grouping) -> Cells {
    let values = &x.categories.values;
    // Their order may not be the alphabet's.
    if let Some(texts) = values
        .iter()
        .map(|value| value.text().map(Arc::from))
        .collect::<Option<Vec<_>>>()
        .filter(|_| x.categories.levels.is_some())
    {
        return Cells::ordered((0..texts.len() as u32).collect(), texts);
    }
    Cells::collect(values.first().and_then(Cell::kind).unwrap_or(Kind::Number), values.iter().cloned())
}

pub fn mode_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(Type::Single(kind_of(call, "x")))
}

fn figure_names(kind: Kind) -> &'static [&'static str] {
    if kind == Kind::Number { &["count", "percent", "cumulative"] } else { &["count", "percent"] }
}

fn freq_type(call: &CallTypes) -> Result<Type, Fault> {
    let kind = kind_of(call, "x");
    let figures = figure_names(kind).iter().map(|&name| (name, Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new([("value", Content::of(kind))].into_iter().chain(figures))))
}

struct Tally {
    x: Grouping,
    counts: Vec<usize>,
    most: usize,
}

impl Tally {
    fn of(x: Grouping) -> Self {
        let counts = x.categories.counts();
        Self { x, most: counts.iter().copied().max().unwrap_or(0), counts }
    }

    fn modes(&self) -> Vec<&Cell> {
        let values = self.x.categories.values.iter().zip(&self.counts);
        values.filter(|(_, count)| **count == self.most).map(|(value, _)| value).collect()
    }

    fn table(&self) -> Table {
        let percent = |count: usize| 100.0 * count as f64 / self.x.cases.n() as f64;
        let counts = self.counts.iter().copied();
        let running = counts.clone().scan(0, |total, count| {
            *total += count;
            Some(percent(*total))
        });
        let figures: [Vec<f64>; 3] = [
            counts.clone().map(|count| count as f64).collect(),
            counts.map(percent).collect(),
            running.collect(),
        ];
        let values = values_of(&self.x);
        let figures = figure_names(values.kind())
            .iter()
            .zip(figures)
            .map(|(&name, cells)| NamedColumn::new(name, cells));
        Table::new(
            [NamedColumn::new("value", values).labelled(self.x.value_labels.clone())]
                .into_iter()
                .chain(figures)
                .collect(),
        )
    }

    fn commonest(&self, digits: Digits) -> Prose {
        let (label, n, modes) = (spoken(&self.x.label), self.x.cases.n(), self.modes());
        let values = some_of(
            modes.iter().map(|mode| show::with_label(literal(mode), mode, self.x.value_labels.as_deref())),
            5,
        );
        let (cases, share) = (counted(self.most, "case"), digits.percent(self.most as f64 / n as f64));
        match modes.len() {
            _ if n == 1 => text!("The only value of {label} is {values}."),
            _ if self.most == n => text!("Every value of {label} is {values}."),
            _ if self.most == 1 => {
                text!("No value of {label} occurs more than once, so none is the most common.")
            }
            1 => text!("The most common value of {label} is {values}, with {cases} ({share})."),
            _ => text!("The most common values of {label} are {values}, tied at {cases} ({share}) each."),
        }
    }

    fn report(&self, table: &Table, page: &mut Page) {
        headline(
            page,
            [format!("{} of {}", counted(self.counts.len(), "distinct value"), self.x.label)],
            &self.x.cases,
        );
        show::table_of_groups(table, page);
        page.say(self.commonest(page.digits));
    }
}

struct Mode(Tally);

impl Report for Mode {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Tally { x, most, .. }, modes) = (&self.0, self.0.modes());
        let values = some_of(modes.iter().map(|mode| name_of(mode, x.value_labels.as_deref())), MOST_CITED);
        let (noun, verb, each) =
            if modes.len() == 1 { ("mode", "was", "") } else { ("modes", "were", " each") };
        let share = digits.percent(*most as f64 / x.cases.n() as f64);
        let claim = text!("The {noun} of {} {verb} {values} ({share}{each})", spoken(&x.label));
        (*most > 1).then(|| apa::sentence(claim, [apa::n_of(&x.cases)]))
    }

    fn report(&self, page: &mut Page) {
        let (Self(tally), modes) = (self, self.0.modes());
        headline(page, modes.first().map(|mode| format!("mode = {}", bare(mode))), &tally.x.cases);
        page.say(tally.commonest(page.digits));
        if modes.len() > 1 {
            page.say("The result is just the first in ascending order.");
        }
    }

    fn explain(&self, page: &mut Page) {
        let Self(tally) = self;
        let table = tally.table();
        show::table(&Table::new(table.columns().take(2).collect()), page);
        let mode = tally.modes().first().map(|mode| bare(mode));
        page.equation("mode", ["the first value with the highest count".into()].into_iter().chain(mode));
    }
}

struct Frequencies(Tally, Table);

impl Report for Frequencies {
    fn report(&self, page: &mut Page) {
        self.0.report(&self.1, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let Tally { x, counts, .. } = Some(&self.0).filter(|tally| tally.counts.len() <= MOST_CITED)?;
        let each = counts.iter().enumerate().map(|(place, &cases)| {
            let share = digits.percent(cases as f64 / x.cases.n() as f64);
            format!("{} in {} ({share})", x.name(place), counted(cases, "case"))
        });
        let claim = text!("The value of {} was {}", spoken(&x.label), listed(each, "and"));
        Some(apa::sentence(claim, [apa::n_of(&x.cases)]))
    }
}
