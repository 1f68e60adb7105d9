//! A two-by-two table of decisions, and its figures.

use super::rates::Described;
use crate::arithmetic::rounding::round;
use crate::library::describe::proportion::Share;
use crate::library::prelude::*;
use crate::present::digits::significant;
use crate::stats::classification::Confusion;

/// The sizes of an imagined group, from the usual one to more people than there are.
const GROUPS: [f64; 7] = [1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10];
/// From this many on, an expected number of people is shown without its fraction.
const MANY_PEOPLE: f64 = 100.0;

#[derive(Clone)]
pub struct Decisions {
    pub table: Confusion,
    pub level: f64,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Data {
        predicted: Flags,
        actual: Flags,
    },
    Counts,
    /// The counts are what given rates lead one to expect, so they have no sampling error.
    Rates,
}

impl Decisions {
    pub fn share(&self, rate: &Described) -> Result<Share, Fault> {
        let (part, whole) = self.table.fraction(rate.rate);
        Share::of_counts(rate.words, part as usize, whole as usize, self.level)
    }

    /// A figure from the table, or what the table lacks for it.
    pub fn index(&self, name: &str, compute: impl Fn(&Confusion) -> f64) -> Result<f64, Fault> {
        match compute(&self.table) {
            value if value.is_finite() => Ok(value),
            _ => Err(Fault::undefined(format!("{name} is undefined, because {}.", lacking(&self.table)))),
        }
    }

    pub fn is_sample(&self) -> bool {
        !matches!(self.origin, Origin::Rates)
    }

    /// A rate as it is printed, with the ends of its interval if it has one.
    pub fn shown(&self, rate: &Described, digits: Digits) -> (String, Option<[String; 2]>) {
        let Some(share) = self.is_sample().then(|| self.share(rate).ok()).flatten() else {
            return (percent(digits, self.table.rate(rate.rate)), None);
        };
        let (low, high) = share.interval(self.level);
        let format = digits.format(Notation::Percent, (high - low) / 2.0);
        (format.show(share.value()), Some([low, high].map(|end| format.show(end))))
    }
}

/// What a table lacks, if one of its figures is undefined.
pub fn lacking(table: &Confusion) -> &'static str {
    match () {
        _ if table.cases() == 0.0 => "there are no true cases",
        _ if table.others() == 0.0 => "there are no non-cases",
        _ if table.flagged() == 0.0 => "nobody is flagged",
        _ if table.cleared() == 0.0 => "everyone is flagged",
        _ if table.false_alarms == 0.0 => "there are no false alarms to divide by",
        _ => "there are no true negatives to divide by",
    }
}

/// The table for the usual group, unless a cell has less than one person: then for one that shows no fractions.
pub fn in_whole_people(among: impl Fn(f64) -> Confusion) -> Confusion {
    let all_whole = |n: f64, or_from: f64| {
        let Confusion { hits, false_alarms, misses, rejections } = among(n);
        [hits, false_alarms, misses, rejections]
            .map(tidied)
            .iter()
            .all(|&it| it >= or_from || it.fract() == 0.0)
    };
    let [usual, .., largest] = GROUPS;
    among(match all_whole(usual, 1.0) {
        true => usual,
        false => GROUPS.into_iter().find(|&n| all_whole(n, MANY_PEOPLE)).unwrap_or(largest),
    })
}

/// A number of people, with a fraction only if it is a small expected one.
pub fn people(number: f64) -> String {
    if number < MANY_PEOPLE { significant(number, 3) } else { count(round(number, 0) as usize) }
}

/// A share, with two digits even if it is tiny: a base rate of 0.05% is not 0.1%.
pub fn percent(digits: Digits, share: f64) -> String {
    if share < 0.01 { format!("{}%", significant(share * 100.0, 2)) } else { digits.percent(share) }
}
