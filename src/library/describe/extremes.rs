//! The smallest and the largest value.

use super::working::cited_figure;
use crate::arithmetic;
use crate::library::prelude::*;

builtins! {
    /// The smallest value.
    ///
    /// It names the row, which helps to find an error in the data. Given two numbers or columns, it takes the
    /// smaller in each row, so `min(score, 100)` caps the scores at 100.
    #[search("minimum", "lowest", "smallest", "pmin", "minifs", "worst score")]
    #[related(max, range, quantile)]
    #[example("min([12, 15, 11, 18, 14])")]
    #[example("min([96, 104, 99], 100)")]
    #[advice(crate::library::items::advice::across_items)]
    #[noun("minimum")]
    #[shortcut(|x| ends(x).0)]
    min {
        /// Of a column.
        fn(x: Scores) -> WithReading<Unsettled<Number>> {
            let (lowest, _) = ends(&x);
            with_reading(lowest, move |page: &mut Page| report_end(page, "min", "lowest", &x, lowest))
        }

        /// The smaller of two, row by row.
        fn each(a: Number, b: Number) -> Unsettled<Number> { a.min(b) }
    }

    /// The largest value.
    ///
    /// It names the row, which helps to find an error in the data. Given two numbers or columns, it takes the
    /// larger in each row, so `max(score, 0)` turns negative scores into 0.
    #[search("maximum", "highest", "largest", "pmax")]
    #[search("biggest", "greatest", "maxifs", "top score", "best score")]
    #[related(min, range, quantile)]
    #[example("max([12, 15, 11, 18, 14])")]
    #[example("max([3, -1, 7], 0)")]
    #[advice(crate::library::items::advice::across_items)]
    #[noun("maximum")]
    #[shortcut(|x| ends(x).1)]
    max {
        /// Of a column.
        fn(x: Scores) -> WithReading<Unsettled<Number>> {
            let (_, highest) = ends(&x);
            with_reading(highest, move |page: &mut Page| report_end(page, "max", "highest", &x, highest))
        }

        /// The larger of two, row by row.
        fn each(a: Number, b: Number) -> Unsettled<Number> { a.max(b) }
    }

    /// The distance from the smallest value to the largest.
    ///
    /// It depends on only two cases and tends to grow with the sample, so compare groups by `iqr` or `sd` instead.
    #[formula("range = max − min")]
    #[search("ptp", "span")]
    #[related(min, max, iqr, decile_range, sd)]
    #[example("range([12, 15, 11, 18, 14])")]
    range {
        fn(x: Scores) -> WithReading<Unsettled<Number>> {
            let (lowest, highest) = ends(&x);
            with_reading(arithmetic::difference(highest, lowest), Range { x, lowest, highest })
        }
    }
}

fn ends(x: &[f64]) -> (f64, f64) {
    extremes(x).unwrap_or((f64::NAN, f64::NAN))
}

fn report_end(page: &mut Page, name: &str, end: &str, x: &Scores, value: f64) {
    headline(page, [format!("{name} = {}", page.digits.plain(value))], &x.cases);
    let first = x.cases.row_number(x.iter().position(|&other| other == value).unwrap_or(0));
    page.say(match x.iter().filter(|&&other| other == value).count() {
        1 => text!("The {end} value of {} is in row {first}.", spoken(&x.label)),
        ties => text!(
            "The {end} value of {} occurs {} times, first in row {first}.",
            spoken(&x.label),
            count(ties)
        ),
    });
}

struct Range {
    x: Scores,
    lowest: f64,
    highest: f64,
}

impl Report for Range {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [range, from, to] =
            [self.highest - self.lowest, self.lowest, self.highest].map(|x| digits.plain(x));
        cited_figure("range", &self.x, format!("{range} (from {from} to {to})"))
    }

    fn report(&self, page: &mut Page) {
        let Self { x, lowest, highest } = self;
        let [range, from, to] = [highest - lowest, *lowest, *highest].map(|x| page.digits.plain(x));
        headline(page, [format!("range = {range}")], &x.cases);
        page.say(match lowest == highest {
            true => no_spread(x),
            false => text!("The values of {} run from {from} to {to}.", spoken(&x.label)),
        });
    }

    fn explain(&self, page: &mut Page) {
        let (digits, Self { lowest, highest, .. }) = (page.digits, self);
        let filled = format!("{} − {}", digits.worked(*highest), digits.operand(*lowest));
        page.equation("range", ["max − min".into(), filled, digits.worked(highest - lowest)]);
    }
}
