//! How the tests of invariance read: what may be compared across the groups, and which items stand in the way.

use super::fit_reading::index_format;
use super::invariance::{Change, GapRow, Invariance, Suspects, step_name};
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::confirmatory::Equal;
use crate::stats::distribution::ChiSquare;

/// The table of means has room for this many rows.
const MOST_GAPS: usize = 50;

fn held(equal: Equal) -> &'static str {
    match equal {
        Equal::Nothing => "nothing",
        Equal::Thresholds => "thresholds",
        Equal::Loadings => "loadings",
        Equal::Intercepts => "intercepts",
        Equal::Residuals => "error variances",
    }
}

impl Invariance {
    fn items(&self, places: impl ExactSizeIterator<Item = usize>) -> Prose {
        Prose::some_of(places.map(|place| spoken(self.data().items.label_of(place))), 8)
    }

    /// What a step adds to the one before: `thresholds, loadings and intercepts`.
    fn added(&self, step: usize) -> String {
        let all = [Equal::Thresholds, Equal::Loadings, Equal::Intercepts, Equal::Residuals].into_iter();
        let all = all.filter(|&own| own != Equal::Thresholds || self.data().method.ordered);
        listed(all.filter(|own| self.equal(step - 1) < *own && *own <= self.equal(step)).map(held), "and")
    }

    /// The last step before any that fails.
    fn reached(&self) -> usize {
        self.changes().iter().position(|change| change.fails()).unwrap_or(self.steps.len() - 1)
    }

    /// In any step up to the one that fails.
    fn improper(&self, digits: Digits) -> Option<Caution> {
        self.steps.iter().take(self.reached() + 2).find_map(|own| own.improper(digits))
    }

    fn fits_at_first(&self, digits: Digits) -> bool {
        self.steps[0].indices().test.df == 0 || self.steps[0].verdicts(digits).missed.is_empty()
    }

    fn allows_means(&self) -> bool {
        self.equal(self.reached()) >= Equal::Intercepts
    }

    fn steps_grid(&self, digits: Digits) -> Grid {
        let (format, p) = (index_format(digits), digits.usual(Notation::PValue));
        let mut grid =
            Grid::labelled(["model", "χ²", "df", "CFI", "RMSEA", "SRMR", "Δχ²", "Δdf", "p", "ΔCFI"]);
        let cell = |format: Format, x: f64| if x.is_nan() { String::new() } else { format.in_table(x) };
        for row in self.step_rows() {
            let [chi2, change] = [row.chi2, row.chi2_change].map(|x| cell(digits.usual(Notation::Plain), x));
            let [cfi, rmsea, srmr, fall] =
                [row.cfi, row.rmsea, row.srmr, row.cfi_change].map(|x| cell(format, x));
            let df = if row.df_change.is_nan() { String::new() } else { exact(row.df_change) };
            grid.row([
                row.step,
                chi2,
                row.df.to_string(),
                cfi,
                rmsea,
                srmr,
                change,
                df,
                cell(p, row.p_change),
                fall,
            ]);
        }
        grid
    }

    fn gaps_grid(&self, gaps: &[GapRow], digits: Digits) -> Grid {
        let (first, format) = (clipped(&self.groups().tag(0), 20), digits.usual(Notation::Plain));
        let headers = [
            &*clipped(&self.groups().label, 20),
            "factor",
            &format!("SDs above {first}"),
            &format!("{} CI", level_percent(self.level)),
            "p",
        ]
        .map(String::from);
        let mut grid = Grid::labelled(headers).left(1);
        for gap in gaps.iter().take(MOST_GAPS) {
            let ends = format!("{} to {}", format.in_table(gap.low), format.in_table(gap.high));
            grid.row([
                clipped(&gap.group, 20),
                clipped(&gap.factor, 20),
                format.in_table(gap.difference),
                ends,
                digits.usual(Notation::PValue).show(gap.p),
            ]);
        }
        if gaps.len() > MOST_GAPS {
            grid.row([format!("{} more", count(gaps.len() - MOST_GAPS))]);
        }
        grid
    }

    fn read_configural(&self, page: &mut Page) {
        let (first, missed) = (&self.steps[0], self.steps[0].verdicts(page.digits).missed);
        page.say(match missed.is_empty() {
            _ if first.indices().test.df == 0 => "The model by itself has no degrees of freedom, so only the later steps can be tested.".into(),
            true => "With nothing held equal, the model fits the groups well, so the same items seem to go together in each.".into(),
            false => text!(
                "Even with nothing held equal, the model doesn't have {} (Hu and Bentler, 1999). The later steps mean little unless this one fits⟦, \
                 so look at `cfa` in each group first⟧.",
                listed(&missed, "or")
            ),
        });
    }

    fn read_steps(&self, page: &mut Page) {
        let (reached, format) = (self.reached(), index_format(page.digits));
        let passed = Vec::from_iter(
            (1..=reached).filter(|&step| self.changes()[step - 1].test.df > 0).map(|step| self.added(step)),
        );
        if !passed.is_empty() {
            page.say(format!(
                "Holding the {} equal costs little fit, by the rule in the note.",
                listed(&passed, "and")
            ));
        }
        if let Some(change) = self.changes().get(reached) {
            page.say(format!(
                "{} the {} differ between the groups: holding them equal lowers the CFI by {}{}.",
                if passed.is_empty() { "Some of" } else { "But some of" },
                self.added(reached + 1),
                format.show(-change.cfi),
                if change.test.p().is_nan() {
                    String::new()
                } else {
                    format!(" ({})", page.digits.p(change.test.p()))
                },
            ));
        }
        let totals = match self.released.is_empty() {
            true => Prose::default(),
            false => text!(
                " That doesn't go for totals that include {}.",
                self.items(self.released.iter().copied())
            ),
        };
        // Equal values in a model that doesn't fit are no licence to compare.
        let so = if self.fits_at_first(page.digits) {
            "So"
        } else {
            "If that first model is accepted despite its fit,"
        };
        page.say(match self.equal(reached) {
            Equal::Nothing | Equal::Thresholds => {
                "So the factors don't mean quite the same in each group, and neither their means nor their relations with other things can be compared as they stand.".into()
            }
            Equal::Loadings => {
                text!("{so} the factors' variances and covariances can be compared, but not their means: people who are level on a factor get different scores in different groups.")
            }
            Equal::Intercepts => text!("{so} the factors' means, variances and covariances can be compared, though the items are more precise in some groups.{totals}"),
            Equal::Residuals if totals.is_empty() => text!("{so} the groups can be compared on the factors, and on total scores too."),
            Equal::Residuals => text!("{so} the factors' means, variances and covariances can be compared.{totals}"),
        });
    }

    fn read_suspects(&self, Suspects { step, items, mend_it }: &Suspects, page: &mut Page) {
        if items.is_empty() {
            return page.say("No further item can be freed, since each factor needs two that are equal.");
        }
        let (named, step) = (self.items(items.iter().map(|(item, _)| *item)), step_name(self.equal(*step)));
        let all = self
            .released
            .iter()
            .chain(items.iter().map(|(item, _)| item))
            .map(|&item| self.data().items.typed(&self.names().items[item]));
        page.say(match mend_it {
            true => text!(
                "The trouble lies mainly with {named}: with {} freed, the {step} step holds⟦ (add `free=[{}]`)⟧. Look for a reason in {} wording, since a search like this can also follow chance.",
                agree(items.len(), "that item", "those items"),
                Vec::from_iter(all).join(", "),
                agree(items.len(), "its", "their"),
            ),
            false => text!("The differences are widespread. The worst {} {named}, but freeing {} doesn't mend the {step} step.", agree(items.len(), "item is", "items are"), agree(items.len(), "it", "them")),
        });
    }

    /// A step that passes may still have a test and a CFI that disagree, or one item that clearly differs.
    fn doubts(&self, digits: Digits) -> Vec<Prose> {
        let doubt = |(before, change): (usize, &Change)| {
            let (step, name) = (&self.steps[before + 1], self.added(before + 1));
            if change.is_large() {
                return Some(text!(
                    "Equal {name} lower the CFI by more than .01, but the test isn't significant, so the evidence is unclear."
                ));
            }
            let (k, df) = (self.names().items.len() as f64, self.data().groups.len() as f64 - 1.0);
            let parameters = (1 + before) as f64
                + if self.data().method.ordered { self.data().answers[0].len() as f64 } else { 0.0 };
            let is_clear = |(_, gain): &(usize, f64)| {
                ChiSquare { df: df * parameters }.upper(gain / step.indices().scaling.factor) * k
                    < 1.0 - USUAL_LEVEL
            };
            let worst = change.is_significant().then(|| self.worst_item(step).filter(is_clear))?;
            let item = worst
                .map(|(item, _)| text!(" The item that differs most is {}.", self.items([item].into_iter())));
            Some(text!(
                "The groups' {name} differ significantly ({}), though by too little to fail the step.{}",
                digits.p(change.test.p()),
                item.unwrap_or_default()
            ))
        };
        self.changes()[..self.reached()].iter().enumerate().filter_map(doubt).collect()
    }

    fn read_gaps(&self, gaps: &[GapRow], page: &mut Page) {
        let found = gaps.iter().filter(|gap| apa::is_significant(gap.p, self.level));
        let Some(gap) = found.max_by(|a, b| a.difference.abs().total_cmp(&b.difference.abs())) else {
            return page.say("No group's factor mean differs significantly from the first group's, which doesn't prove them equal.");
        };
        let (groups, place) =
            (self.groups(), self.groups().levels.iter().position(|name| *name == gap.group).unwrap_or(0));
        page.say(text!(
            "{} on {} is {} SD {} for {} than for {}.",
            if gaps.len() > 1 { "In the largest significant difference, the mean" } else { "The mean" },
            spoken(&*gap.factor),
            page.digits.measure(gap.difference.abs()),
            if gap.difference > 0.0 { "higher" } else { "lower" },
            groups.tag(place),
            groups.tag(0),
        ));
    }
}

impl Report for Invariance {
    fn report(&self, page: &mut Page) {
        let (digits, data) = (page.digits, self.data());
        let sizes = data
            .samples
            .iter()
            .zip(&self.groups().levels)
            .map(|(own, name)| format!("{}: {}", clipped(name, 16), count(own.n())));
        let groups = if sizes.len() <= apa::MOST_LISTED {
            Vec::from_iter(sizes).join("; ")
        } else {
            counted(sizes.len(), "group")
        };
        let partial = if self.released.is_empty() { "" } else { "partial " };
        let verdict = match self.reached() {
            0 => "no invariance beyond the configural model".into(),
            step => format!("{partial}{} invariance", step_name(self.equal(step)).trim_end_matches('s')),
        };
        headline(page, [verdict, format!("by {} ({groups})", self.groups().label)], &data.items.cases);
        self.steps[0].describe_method(page);
        page.grid(self.steps_grid(digits));
        self.read_configural(page);
        self.read_steps(page);
        self.suspects().into_iter().for_each(|suspects| self.read_suspects(suspects, page));
        if self.allows_means() {
            let gaps = self.gaps();
            page.titled_grid("Differences between the groups' factor means", self.gaps_grid(&gaps, digits));
            self.read_gaps(&gaps, page);
            page.note(format!(
                "Differences of means are in SDs of the first group, {}.",
                self.groups().tag(0)
            ));
        }
        page.caution(self.improper(digits));
        page.caution(self.scalar().reversed());
        self.scalar().cautions(page);
        page.notes.extend(self.doubts(digits));
        let rule = "A step fails if its test is significant and it lowers the CFI by more than .01, a convention of Cheung and Rensvold (2002).";
        let scaled = if data.method.is_scaled() {
            " The tests are scaled, so Δχ² isn't the plain difference of two rows."
        } else {
            ""
        };
        page.note(format!("{rule}{scaled}"));
        page.method(match (data.method.ordered, data.method.robust) {
            (true, _) => "Models of invariance were identified as Wu and Estabrook (2016) advise, and compared by the scaled test of Satorra (2000).",
            (_, true) => "Models of invariance were compared by the scaled test of Satorra and Bentler (2001).",
            _ => "Models of invariance were compared by likelihood-ratio tests.",
        });
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (format, data) = (index_format(digits), self.data());
        let clause = |(before, change): (usize, &Change)| {
            let figures = [
                text!("Δχ²({}) = {}", change.test.df, digits.measure(change.test.chi2)),
                apa::p(digits, change.test.p()),
                text!("ΔCFI = {}", format.in_table(change.cfi)),
            ];
            let known = figures.into_iter().skip(if change.test.p().is_nan() { 2 } else { 0 });
            let verdict = match change.is_large() {
                _ if change.fails() => "was not supported",
                true => "was not rejected",
                false => "was supported",
            };
            text!("invariance of the {} {verdict}, {}", self.added(before + 1), Prose::joined(known, ", "))
        };
        let steps = self
            .changes()
            .iter()
            .enumerate()
            .take(self.reached() + 1)
            .filter(|(_, change)| change.test.df > 0)
            .map(clause);
        let freed = (!self.released.is_empty())
            .then(|| text!(", with {} free to differ", self.items(self.released.iter().copied())));
        let first = self.steps[0]
            .cited(digits)
            .into_iter()
            .filter(|own| !own.is_empty() && !own.to_string().ends_with("undefined"));
        let gave = match self.steps[0].verdicts(digits).met.is_empty() {
            _ if self.fits_at_first(digits) => "gave",
            true => "met none of the usual criteria for good fit,",
            false => "met only some of the usual criteria for good fit,",
        };
        Some(text!(
            "Across the {} groups of {} ({}){}, the configural model, fitted by {}, {gave} {}; {}{}.",
            count(data.groups.len()),
            self.groups().label.noun(),
            apa::n_inside(&data.items.cases),
            freed.unwrap_or_default(),
            data.method.in_words(),
            Prose::joined(first, ", "),
            Prose::joined(steps, "; "),
            if self.improper(digits).is_some() { "; but a solution was improper" } else { "" },
        ))
    }
}

impl Pictured for Invariance {
    /// An item's share of the misfit is what freeing it would take from the chi-square.
    fn plot(&self) -> Result<Plot, Fault> {
        let step = (self.reached() + 1).min(self.steps.len() - 2);
        let (name, mut gains) = (step_name(self.equal(step)), self.gains(&self.steps[step]));
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        let cut = if gains.len() > MOST_ROWS {
            format!("Only the {MOST_ROWS} that differ most are drawn.")
        } else {
            String::new()
        };
        let rows = gains
            .iter()
            .take(MOST_ROWS)
            .map(|&(item, gain)| (self.names().items[item].to_string(), Ranged::around(gain, f64::NAN)));
        let mut panel = intervals::panel(
            Axis::numbers("fall in χ² if the item is freed").including([0.0]),
            "item",
            "",
            rows,
        );
        panel.layers.iter_mut().for_each(|layer| layer.name = None);
        let sentences = texts![
            format!(
                "Each point shows how much better the {name} model would fit if that item could differ between the groups. An item far to the right of the rest is the one to read."
            ),
            cut,
            people_shown(&self.data().items.cases),
        ];
        Ok(Plot::single(format!("Items that differ by {}", self.groups().title), caption(sentences), panel)
            .on(&*self.data().items.cases))
    }
}
