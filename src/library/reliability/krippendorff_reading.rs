//! How Krippendorff's alpha reads, and how it is worked by hand.

use super::kappa_plot::MOST_CATEGORIES;
use super::krippendorff::Krippendorff;
use crate::library::prelude::*;
use crate::stats::agreement::krippendorff::{Metric, counts, positions};

impl Krippendorff {
    fn metric_name(&self) -> &'static str {
        ["nominal", "ordinal", "interval", "ratio"][self.metric as usize]
    }

    fn meaning(&self, digits: Digits) -> String {
        let (observed, expected) = (self.alpha.observed, self.alpha.expected);
        if observed == 0.0 {
            return "The raters agree on every case.".into();
        }
        let against_chance = match self.value() {
            0.0 => "as large as chance would give".into(),
            ..0.0 => "larger than chance would give in this sample".into(),
            alpha => format!("{} of what chance would give", as_percent(1.0 - alpha, digits)),
        };
        let by = match self.metric {
            Metric::Nominal => {
                let [observed, expected] = [observed, expected].map(|share| digits.percent(share));
                return format!(
                    "Two ratings of the same case differ {observed} of the time, and two ratings picked at random \
                     {expected} of the time. So the raters' disagreement is {against_chance}."
                );
            }
            Metric::Ordinal => "the squared difference between the ranks of two ratings",
            Metric::Interval => "the squared difference between two ratings",
            Metric::Ratio => "how far two ratings differ in proportion to their size",
        };
        format!("Measured by {by}, the raters' disagreement is {against_chance}.")
    }

    fn grade(&self, shown: &Shown) -> String {
        let (rules, format) = (self.rules, shown.format);
        let [own, low, high] =
            [self.value(), shown.interval.0, shown.interval.1].map(|it| rules.rank(it, format));
        let edge =
            |band: usize| Digits::default().format(Notation::Coefficient, 0.001).show(rules.bands[band].0);
        let standing = match own {
            0 => format!("below {}, which is", edge(0)),
            _ => format!("at least {}, which is", edge(own - 1)),
        };
        let reach = match own {
            _ if !shown.has_interval() => String::new(),
            _ if low < own => format!(
                " The interval reaches below {}, so the population's value could be lower than that.",
                edge(own - 1)
            ),
            _ if high > own => {
                format!(" The interval includes {}, so the population's value could be that high.", edge(own))
            }
            _ => String::new(),
        };
        format!("Alpha is {standing} {}.{reach}", rules.cited(self.value(), format))
    }
}

impl Report for Krippendorff {
    fn report(&self, page: &mut Page) {
        let coded = &self.coded;
        let shown =
            estimate_headline(page, self, [self.metric_name().into(), counted(coded.names.len(), "rater")]);
        if coded.ratings.has_gaps() {
            page.say(format!("Each case has {} ratings, and all of them count.", coded.ratings_per_case()));
        }
        page.say(self.meaning(page.digits));
        page.say(self.grade(&shown));
        if let Some((category, share)) =
            coded.dominant().filter(|_| self.rules.rank(self.value(), shown.format) == 0)
        {
            page.say(format!(
                "Because {} of all ratings are {category}, even a few disagreements make alpha low.",
                page.digits.percent(share)
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (coded, digits, counts) = (&self.coded, page.digits, counts(&self.coded.ratings));
        let places = positions(&counts, coded.values.as_deref().unwrap_or_default(), self.metric);
        let (place, distance) = match self.metric {
            Metric::Nominal => (None, "1 if two ratings differ, and 0 if they don't"),
            Metric::Ordinal => (Some("mid-rank"), "(one rating's mid-rank − the other's)²"),
            Metric::Interval => (Some("value"), "(one value − the other)²"),
            Metric::Ratio => (Some("value"), "((one value − the other) / their sum)²"),
        };
        let mut grid = Grid::labelled(["category", "ratings"].into_iter().chain(place));
        for (at, category) in coded.categories.iter().enumerate().take(MOST_CATEGORIES) {
            grid.row(
                [bare(category), exact(counts[at])]
                    .into_iter()
                    .chain(place.map(|_| digits.worked(places[at]))),
            );
        }
        if counts.len() > MOST_CATEGORIES {
            grid.row([format!("{} more", count(counts.len() - MOST_CATEGORIES))]);
        }
        page.grid(grid);
        page.equation("δ²", [distance]);
        let (all, observed, expected) =
            (counts.iter().sum::<f64>(), self.alpha.observed, self.alpha.expected);
        let [within, among, observed, expected] =
            [observed * all, expected * all * (all - 1.0), observed, expected].map(|x| digits.worked(x));
        let formula = "Σ δ² / (m − 1) / N, over the ordered pairs within each case of m ratings";
        page.equation("D_o", [formula.into(), format!("{within} / {all}"), observed.clone()]);
        let formula = "Σ δ² / (N·(N − 1)), over the ordered pairs among all N ratings";
        page.equation(
            "D_e",
            [formula.into(), format!("{among} / ({all} × {})", all - 1.0), expected.clone()],
        );
        page.equation(
            "α",
            ["1 − D_o / D_e".into(), format!("1 − {observed} / {expected}"), digits.worked(self.value())],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, raters) = (Shown::of(self, digits), self.coded.among());
        let claim =
            text!("Agreement {raters} was Krippendorff's α ({}) = {}", self.metric_name(), shown.value);
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(self.sampling())]))
    }
}
