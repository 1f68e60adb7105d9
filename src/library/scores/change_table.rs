//! The changes in a battery or over a run of visits, read row by row.

use super::change::{Change, Changes};
use super::listing::{Entry, figure, word};
use super::phrases::{as_given, telling_apart};
use crate::library::prelude::*;

impl Change {
    fn verdict(&self) -> &'static str {
        self.test.outcome_names()[self.test.criteria.course(self.before, self.after) as usize]
    }

    fn line(&self, is_baseline: bool, digits: Digits) -> Vec<Entry> {
        let later = |text: String| if is_baseline { String::new() } else { text };
        let (change, critical) = (self.change(), self.test.criteria.critical);
        let [before, after, shown] = [self.before, self.after, change].map(|x| Digits::default().given(x));
        vec![
            figure("before", before),
            figure("after", later(after)),
            figure("change", later(shown)),
            figure(
                "must exceed",
                later(telling_apart(digits, self.test.sd, [critical], change.abs()).show(critical)),
            ),
            figure("RCI", later(self.shown_index(digits))),
            word("outcome", if is_baseline { "baseline" } else { self.verdict() }),
        ]
    }
}

impl Changes {
    pub fn report_each(&self, page: &mut Page) {
        let (Self { test, listing, .. }, digits) = (self, page.digits);
        let baselines = usize::from(self.starts_with_baseline());
        listing.table(page, "reliable change", |case| self.at(case).line(case < baselines, digits));
        let comparisons = listing.n() - baselines;
        if comparisons == 0 {
            return page.say("There is no score after the first, so there is no change to judge yet.");
        }
        let (level, reliable) =
            (level_percent(test.level), listing.those(|case| self.at(case).is_reliable()));
        page.say(match &reliable {
            Some(names) => {
                format!("At the {level} level, the change is more than measurement error for {names}.")
            }
            None => format!(
                "At the {level} level, {} is within measurement error.",
                agree(comparisons, "the change", "every change")
            ),
        });
        if (0..listing.n()).map(|case| self.at(case)).any(|it| !it.is_reliable() && it.change() != 0.0) {
            page.say("Where a change is within error, a real one is not shown, nor ruled out.");
        }
        if let Some(cutoff) = test.criteria.cutoff {
            let is_shared = (0..listing.n()).all(|case| self.at(case).test.criteria.cutoff == Some(cutoff));
            let cutoff = if is_shared {
                format!("the cut-off of {}", as_given(cutoff))
            } else {
                "the row's cut-off".into()
            };
            page.say(format!(
                "Recovered means reliably better and also across {cutoff} (Jacobson and Truax, 1991)."
            ));
        }
        match listing.those(|case| self.at(case).test.reliability == 0.0) {
            Some(names) => {
                page.say(format!("The reliability is 0 for {names}, so no decision should rest on that."))
            }
            None => test.closing(reliable.is_some(), page),
        }
        page.caution(listing.many_comparisons(comparisons, test.level, |case| self.at(case).index(), digits));
    }

    pub fn explain_each(&self, page: &mut Page) {
        let digits = page.digits;
        page.equation("SE", ["√2 × SD × √(1 − r)"]);
        page.equation("RCI", ["(after − before) / SE"]);
        self.listing.grid(page, |case| {
            let own @ Change { before, after, test } = self.at(case);
            let line = [
                ("before", before),
                ("after", after),
                ("SD", test.sd),
                ("r", test.reliability),
                ("SE", test.se),
            ];
            line.into_iter()
                .chain([("RCI", own.index())])
                .map(|(header, x)| figure(header, digits.worked(x)))
                .collect()
        });
    }

    pub fn apa_of_each(&self, digits: Digits) -> Option<Prose> {
        let figures = |case: usize| {
            let own = self.at(case);
            let [before, after] = [own.before, own.after].map(|x| Digits::default().given(x));
            text!("from {before} to {after}, RCI = {}, {}", own.shown_index(digits), own.verdict())
        };
        if self.listing.n() == usize::from(self.starts_with_baseline()) {
            return None;
        }
        let reliable = self.listing.clauses(|case| self.at(case).is_reliable(), figures)?;
        let level = level_percent(self.test.level);
        let finding = if reliable.is_empty() {
            text!("no change was reliable")
        } else {
            text!("the change was reliable for {reliable}")
        };
        Some(text!("At the {level} level (Jacobson & Truax, 1991), {finding}."))
    }
}
