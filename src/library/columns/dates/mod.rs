//! Dates, which are text in the form of ISO 8601, and the time between them.

mod reading;
mod spelling;

use chrono::{Datelike, NaiveDate};

use super::values::CheckedValues;
use crate::library::prelude::*;
use reading::{Dates, Stated};

choice! { pub enum Order { Dmy = "dmy", Mdy = "mdy", Ymd = "ymd" } }

numbers! {
    Year(usize, Plain) = Domain::from(1100.0).to(9999.0).whole();
}

builtins! {
    /// A date in its standard form, such as "2024-03-01".
    ///
    /// Dates in that form are text that sorts, groups and compares in the order of time. It reads "2024-03-01",
    /// "20240301", "01.03.2024", "3/1/2024", "1 March 2024" and "Mar 1, 2024", and drops a time of day. Without
    /// `order`, a date such as "13/04/2024" settles whether a column has the day or the month first, and a column
    /// with no such date is refused. A year of two digits needs `latest_year`.
    #[search("as.Date", "to_datetime", "strptime", "datevalue", "parse date", "lubridate", "dates", "timestamp")]
    #[related(days, years)]
    #[example("date([\"3 March 2021\", \"2021-04-03 14:05:09\", \"25.12.2021\"])")]
    #[example("date(\"03/04/2021\", order=\"dmy\") < date(\"1 May 2021\")")]
    #[example("date(\"03/04/58\", order=\"mdy\", latest_year=2025)")]
    #[unweighted]
    date {
        fn(
            text: CheckedValues,
            /// The order of day, month and year, where the numbers leave it open.
            order: Option<Order>,
            /// The latest year that two digits can stand for.
            latest_year: Option<Year>,
        ) -> Noted<OneOrPerRow<Text>> as date_type {
            let dates = Dates::read(&text, Stated { order, latest_year: latest_year.map(|year| year as u32) })?;
            let standard = dates.different.iter().map(|date| Cell::Text(date.to_string().into()));
            (text.like(Cells::collect(Kind::Text, standard).gather(&dates.codes)), Vec::from_iter(dates.note))
        }
    }

    /// The number of days from one date to another.
    ///
    /// It counts days of the calendar, whatever the time of day, and is negative if `to` comes first. Each date is
    /// read as `date` reads it, and may be one value or a column.
    #[search("difftime", "datediff", "days between", "date difference", "elapsed")]
    #[related(date, years)]
    #[example("days(\"2024-02-27\", [\"2024-03-01\", \"1 April 2024\"])")]
    #[unweighted]
    days {
        fn(from: CheckedValues, to: CheckedValues) -> Noted<OneOrPerRow<Number>> as interval_type {
            intervals([&from, &to], days_between)?
        }
    }

    /// The years from one date to another, with their fraction, as for a person's age.
    ///
    /// It reaches a whole number on each anniversary, so `floor(years(born, tested))` is the age at the last
    /// birthday. In a year without 29 February, a birthday on that day falls on 1 March. Each date is read as
    /// `date` reads it, and may be one value or a column.
    #[formula("years = whole years + days since the last anniversary / days from it to the next")]
    #[search("datedif", "yearfrac", "chronological age", "date of birth", "years between", "time_length")]
    #[related(date, days, floor, lookup)]
    #[example("years(\"2008-06-15\", \"2024-03-01\")")]
    #[example("floor(years([\"2008-03-01\", \"2008-03-02\"], \"2024-03-01\"))")]
    #[unweighted]
    years {
        fn(from: CheckedValues, to: CheckedValues) -> Noted<OneOrPerRow<Number>> as interval_type {
            intervals([&from, &to], years_between)?
        }
    }
}

impl Order {
    fn first(self) -> &'static str {
        match self {
            Self::Dmy => "day",
            Self::Mdy => "month",
            Self::Ymd => "year",
        }
    }
}

fn days_between(from: NaiveDate, to: NaiveDate) -> f64 {
    (to - from).num_days() as f64
}

fn years_between(from: NaiveDate, to: NaiveDate) -> f64 {
    let Some(whole) = to.years_since(from) else { return -years_between(to, from) };
    let [last, next] = [whole, whole + 1].map(|years| {
        let year = from.year() + years as i32;
        from.with_year(year).or(NaiveDate::from_ymd_opt(year, 3, 1)).expect("every year has a 1 March")
    });
    let length = days_between(last, next);
    (f64::from(whole) * length + days_between(last, to)) / length
}

fn intervals(
    ends: [&CheckedValues; 2],
    between: fn(NaiveDate, NaiveDate) -> f64,
) -> Result<(Value, Vec<Prose>), Fault> {
    let [from, to] = ends.map(|end| Dates::read(end, Stated::default()));
    let (from, to, longer) = (from?, to?, ends[usize::from(ends[0].rows.is_none())]);
    let interval = |row| from.at(row).zip(to.at(row)).map_or(f64::NAN, |(from, to)| between(from, to));
    let intervals = Vec::from_iter((0..longer.cells.len()).map(interval));
    Ok((longer.like(intervals.into()), from.note.into_iter().chain(to.note).collect()))
}

fn can_be_read(call: &CallTypes, parameter: &str, stated: Stated) -> Result<(), Fault> {
    CheckedValues::try_known(call, parameter, stated, |values| Dates::read(values, stated).map(drop))
}

fn date_type(call: &CallTypes) -> Result<Type, Fault> {
    let is_known = |parameter| call.argument(parameter).is_none() || call.cell(parameter).is_some();
    if call.is_certain && is_known("order") && is_known("latest_year") {
        let order = call.cell("order").map(|order| match order.text() {
            Some("dmy") => Order::Dmy,
            Some("mdy") => Order::Mdy,
            _ => Order::Ymd,
        });
        let latest_year = call.cell("latest_year").map(|year| year.number() as u32);
        can_be_read(call, "text", Stated { order, latest_year })?;
    }
    OneOrPerRow::<Text>::ty(call)
}

fn interval_type(call: &CallTypes) -> Result<Type, Fault> {
    ["from", "to"].into_iter().try_for_each(|end| can_be_read(call, end, Stated::default()))?;
    OneOrPerRow::<Number>::ty(call)
}
