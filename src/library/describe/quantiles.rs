//! Quantiles, and the distances between them.

use super::working::{cited_figure, in_order, quantile_steps, share_of};
use crate::arithmetic;
use crate::library::prelude::*;
use crate::stats::order::{quantile, quantiles};

builtins! {
    /// The score below which a given share of the scores falls.
    ///
    /// It interpolates between neighbouring scores, as R's type 7 and Excel's PERCENTILE.INC do; SPSS and some
    /// textbooks differ a little in small samples. To go from a score to its share, see `percentile_rank`.
    #[formula("place = 1 + (n − 1)·p")]
    #[search("percentile", "percentile.inc", "quartile", "decile", "centile", "pctile")]
    #[related(median, iqr, decile_range, rank)]
    #[example("quantile([12, 15, 11, 18, 14], 0.9)")]
    #[example("quantile([12, 15, 11, 18, 14], [0.25, 0.5, 0.75])")]
    #[noun("quantiles")]
    quantile {
        /// For one share.
        fn(
            x: Scores,
            /// The share, from 0 to 1.
            p: Proportion,
        ) -> WithReading<Unsettled<Number>> {
            let value = quantile(&x, p);
            with_reading(value, Quantiles { x, shares: vec![p].into(), values: vec![value] })
        }

        /// For a list of shares.
        fn(
            x: Scores,
            /// The shares, each from 0 to 1.
            p: List<Proportion>,
        ) -> WithReading<Loose> {
            let values = quantiles(&x, &p);
            with_reading(values.clone(), Quantiles { x, shares: p, values })
        }
    }

    /// The interquartile range: the width of the middle half of the scores.
    ///
    /// Report it beside the median. A few extreme scores don't change it.
    #[formula("IQR = Q3 − Q1")]
    #[search("interquartile range", "midspread")]
    #[related(quantile, quartile_deviation, median, range)]
    #[example("iqr([12, 15, 11, 18, 14, 21, 9])")]
    #[noun("interquartile range")]
    iqr {
        fn(x: Scores) -> WithReading<Unsettled<Number>> {
            let span = Span::quartiles(x);
            with_reading(span.width(), span)
        }
    }

    /// The distance from the 10th percentile to the 90th.
    ///
    /// This is Kelley's D. It takes in the middle 80% of the scores, and varies far less between samples than the range does.
    #[formula("D = P90 − P10")]
    #[search("interdecile range", "10-90 percentile range", "percentile range")]
    #[related(quantile, iqr, range)]
    #[example("decile_range([12, 15, 11, 18, 14, 21, 9, 16, 13, 17, 10])")]
    decile_range {
        fn(x: Scores) -> WithReading<Unsettled<Number>> {
            let span = Span::of(x, &DECILES);
            with_reading(span.width(), span)
        }
    }
}

/// Of a long list of quantiles, only the first are printed or worked.
pub const MOST_SHOWN: usize = 101;

struct Quantiles {
    x: Scores,
    shares: Arc<Vec<f64>>,
    values: Vec<f64>,
}

impl Quantiles {
    fn shown(&self) -> impl Iterator<Item = (f64, f64)> {
        self.shares.iter().copied().zip(self.values.iter().copied()).take(MOST_SHOWN)
    }
}

pub fn percentile_name(share: f64) -> String {
    format!("P{}", exact(share * 100.0))
}

impl Report for Quantiles {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let each = self
            .shown()
            .map(|(share, value)| format!("{} was {}", percentile_name(share), digits.plain(value)));
        let claim = text!("Among the percentiles of {}, {}", spoken(&self.x.label), listed(each, "and"));
        Some(apa::sentence(claim, [apa::n_of(&self.x.cases)]))
    }

    fn report(&self, page: &mut Page) {
        let (x, digits) = (&self.x, page.digits);
        if let ([share], &[value]) = (&self.shares[..], &self.values[..]) {
            let shown = digits.plain(value);
            headline(page, [format!("{} = {shown}", percentile_name(*share))], &x.cases);
            let (below, on) = (digits.percent(share_of(x, |x| x < value)), share_of(x, |x| x == value));
            let on = if on > 0.0 { format!(", and {} on it", digits.percent(on)) } else { String::new() };
            return page.say(text!(
                "In this sample, {below} of the values of {} lie below {shown}{on}.",
                spoken(&x.label)
            ));
        }
        headline(page, [format!("quantiles of {}", x.label)], &x.cases);
        let (mut grid, format) =
            (Grid::numbers(["p", "quantile"]), digits.column(Notation::Plain, &self.values));
        self.shown().for_each(|(share, value)| grid.row([exact(share), format.show(value)]));
        page.grid(grid);
        if self.values.len() > MOST_SHOWN {
            page.note(format!(
                "These are the first {MOST_SHOWN} of {}.",
                counted(self.values.len(), "quantile")
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        in_order(page, "X", &self.x);
        self.shown()
            .for_each(|(share, value)| quantile_steps(page, &percentile_name(share), &self.x, share, value));
    }
}

/// Two quantiles that enclose the middle of the scores.
pub struct Middle {
    name: &'static str,
    part: &'static str,
    ends: [&'static str; 2],
    pub shares: [f64; 2],
}

impl Middle {
    pub fn meaning(&self, label: &Label, ends: [f64; 2], digits: Digits) -> Prose {
        let (Self { part, ends: [lower, upper], .. }, label) = (self, spoken(label));
        let [from, to] = ends.map(|end| digits.plain(end));
        match arithmetic::difference(ends[1], ends[0]) {
            0.0 => {
                text!("Both {lower} and {upper} of {label} are {from}, so the middle {part} shows no spread.")
            }
            _ => text!(
                "The middle {part} of the values of {label} runs from {from} ({lower}) to {to} ({upper})."
            ),
        }
    }
}

pub const QUARTILES: Middle = Middle { name: "IQR", part: "half", ends: ["Q1", "Q3"], shares: [0.25, 0.75] };
pub const DECILES: Middle =
    Middle { name: "decile range", part: "80%", ends: ["P10", "P90"], shares: [0.1, 0.9] };

pub(super) struct Span {
    x: Scores,
    middle: &'static Middle,
    ends: [f64; 2],
}

impl Span {
    fn of(x: Scores, middle: &'static Middle) -> Self {
        let ends = quantiles(&x, &middle.shares);
        Self { x, middle, ends: [ends[0], ends[1]] }
    }

    pub fn quartiles(x: Scores) -> Self {
        Self::of(x, &QUARTILES)
    }

    pub fn midpoint(&self) -> f64 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn width(&self) -> f64 {
        arithmetic::difference(self.ends[1], self.ends[0])
    }

    pub fn meaning(&self, digits: Digits) -> Prose {
        self.middle.meaning(&self.x.label, self.ends, digits)
    }

    /// Works out both ends, and gives their difference with the numbers put in.
    pub fn explain_ends(&self, page: &mut Page) -> String {
        in_order(page, "X", &self.x);
        for end in 0..2 {
            quantile_steps(page, self.middle.ends[end], &self.x, self.middle.shares[end], self.ends[end]);
        }
        format!("{} − {}", page.digits.worked(self.ends[1]), page.digits.operand(self.ends[0]))
    }
}

impl Report for Span {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let [from, to, width] = [self.ends[0], self.ends[1], self.width()].map(|x| digits.plain(x));
        cited_figure(self.middle.name, &self.x, format!("{width} (from {from} to {to})"))
    }

    fn report(&self, page: &mut Page) {
        headline(
            page,
            [format!("{} = {}", self.middle.name, page.digits.plain(self.width()))],
            &self.x.cases,
        );
        page.say(self.meaning(page.digits));
    }

    fn explain(&self, page: &mut Page) {
        let (Middle { name, ends: [lower, upper], .. }, filled) = (self.middle, self.explain_ends(page));
        page.equation(*name, [format!("{upper} − {lower}"), filled, page.digits.worked(self.width())]);
    }
}
