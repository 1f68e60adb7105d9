//! How a table of decisions reads, and how it is worked by hand.

use super::decisions::{Decisions, Origin, people, percent};
use super::rates::{BASE_RATE, Described, NPV, PPV, RATES, SENSITIVITY, SPECIFICITY};
use crate::library::prelude::*;
use crate::present::{Align, Block};
use crate::stats::classification::Rate;

/// To stand before "of the 26": `none`, `18` or `all`.
fn part_of(part: f64, whole: f64) -> String {
    match part {
        0.0 => "none".into(),
        _ if part == whole => "all".into(),
        _ if people(part) == people(whole) => "nearly all".into(),
        _ => people(part),
    }
}

impl Decisions {
    fn counts(&self) -> Grid {
        let sides = |flags: &Flags| match &flags.opposite {
            Some(opposite) => [flags.label.to_string(), opposite.to_string()],
            None => ["yes", "no"].map(|side| format!("{}: {side}", flags.label)),
        };
        let ([flagged, cleared], [case, other]) = match &self.origin {
            Origin::Data { predicted, actual } => (sides(predicted), sides(actual)),
            _ => (["test positive".into(), "test negative".into()], ["case".into(), "non-case".into()]),
        };
        let mut grid = Grid::labelled([String::new(), case, other]);
        grid.row([flagged, people(self.table.hits), people(self.table.false_alarms)]);
        grid.row([cleared, people(self.table.misses), people(self.table.rejections)]);
        grid
    }

    fn rates(&self, digits: Digits) -> Grid {
        let mut grid = Grid::labelled(["", ""]);
        if self.is_sample() {
            grid.columns.push((format!("{}% CI (Wilson)", exact(self.level * 100.0)), Align::Left));
        }
        for rate in &RATES {
            let name = rate.words.name.to_string();
            let (value, interval) = self.shown(rate, digits);
            grid.row([name, value].into_iter().chain(interval.map(|[low, high]| format!("{low} to {high}"))));
        }
        grid
    }

    fn findings(&self) -> String {
        let table = &self.table;
        let subject = match &self.origin {
            Origin::Data { predicted, .. } if predicted.label.contains(['<', '>', '≤', '≥']) => {
                "The cut-off"
            }
            _ => "The test",
        };
        let found = match table.cases() {
            0.0 => format!(
                "There are no true cases here, so nothing shows whether {} would find one.",
                subject.to_lowercase()
            ),
            1.0 if table.hits == 1.0 => format!("{subject} finds the one true case."),
            2.0 if table.hits == 2.0 => format!("{subject} finds both true cases."),
            1.0 if table.hits == 0.0 => format!("{subject} misses the one true case."),
            cases => {
                format!("{subject} finds {} of the {} true cases.", part_of(table.hits, cases), people(cases))
            }
        };
        let alarms = match (table.flagged(), table.false_alarms) {
            (0.0, _) => "It flags nobody.".into(),
            (1.0, 0.0) => "The one person it flags is a true case.".into(),
            (1.0, 1.0) => "The one person it flags is a false alarm.".into(),
            (flagged, 1.0) => format!("Of the {} people it flags, 1 is a false alarm.", people(flagged)),
            (flagged, alarms) => {
                format!(
                    "Of the {} people it flags, {} are false alarms.",
                    people(flagged),
                    part_of(alarms, flagged)
                )
            }
        };
        format!("{found} {alarms}")
    }

    fn against_guessing(&self) -> String {
        let table = &self.table;
        let (right, n) = table.fraction(Rate::Correct);
        let guess = if table.cases() > table.others() { "positive" } else { "negative" };
        format!(
            "It is right for {} of the {}; calling everyone {guess} would be right for {}.",
            part_of(right, n),
            people(n),
            people(table.cases().max(table.others())),
        )
    }

    /// How the predictive power would change in another group, or why it tells nothing.
    fn elsewhere(&self, digits: Digits) -> Option<String> {
        let (table, base_rate) = (&self.table, self.table.rate(Rate::Base));
        let youden = Some(table.youden()).filter(|youden| !youden.is_nan())?;
        let here = percent(digits, base_rate);
        Some(match youden {
            0.0 if table.flagged().min(table.cleared()) == 0.0 => {
                "It gives everyone the same result, so it can't tell cases from non-cases.".into()
            }
            0.0 => "It flags cases and non-cases equally often, so it does no better than chance.".into(),
            ..0.0 if self.is_backward() => return None,
            _ if self.is_sample() && table.z() < Normal.critical(0.95) => {
                "These counts don't clearly show that it does better than chance.".into()
            }
            _ if table.false_alarms == 0.0 && self.is_sample() => format!(
                "The PPV and NPV depend on the base rate, here {here}, and a new sample may have some false alarms."
            ),
            _ if table.false_alarms == 0.0 => {
                "With no false alarms, a positive result is right at any base rate.".into()
            }
            _ => {
                let other = if base_rate > 0.1 { 0.05 } else { 0.5 };
                let power = table.at_base_rate(other).rate(Rate::PositivePower);
                format!(
                    "The PPV and NPV depend on the base rate, here {here}: at {}, {}{} of those flagged would be \
                     cases.",
                    percent(digits, other),
                    if other < base_rate && power < 0.5 { "only " } else { "" },
                    percent(digits, power),
                )
            }
        })
    }
}

impl Report for Decisions {
    fn report(&self, page: &mut Page) {
        let (digits, table) = (page.digits, &self.table);
        match &self.origin {
            Origin::Data { actual, .. } => headline(page, [], &actual.cases),
            Origin::Counts => page.figures([format!("n = {}", people(table.n()))]),
            Origin::Rates => {
                page.figures([format!("expected among {}", counted(table.n().round() as usize, "person"))])
            }
        }
        page.grid(self.counts());
        page.titled_grid("Accuracy", self.rates(digits));
        page.blocks.push(Block::Gap);
        page.figures([
            format!("LR+ = {}", digits.measure(table.positive_likelihood_ratio())),
            format!("LR− = {}", digits.measure(table.negative_likelihood_ratio())),
            format!("kappa = {}", digits.coefficient(table.kappa())),
            format!("Youden's index = {}", digits.coefficient(table.youden())),
        ]);
        page.say(self.findings());
        if table.cases() > 0.0 && table.others() > 0.0 {
            page.say(self.against_guessing());
        } else if table.others() == 0.0 {
            page.say("Everyone here is a true case, so nothing shows how often it raises a false alarm.");
        }
        self.elsewhere(digits).into_iter().for_each(|sentence| page.say(sentence));
        page.caution(self.below_chance(digits));
        page.caution(self.low_base_rate(digits));
    }

    fn explain(&self, page: &mut Page) {
        let (digits, table) = (page.digits, &self.table);
        let worked = |x| digits.worked(x);
        let [sensitivity, specificity, base_rate] =
            [Rate::Sensitivity, Rate::Specificity, Rate::Base].map(|rate| worked(table.rate(rate)));
        let [tp, fp, fneg, tn, cases, others, n] = [
            table.hits,
            table.false_alarms,
            table.misses,
            table.rejections,
            table.cases(),
            table.others(),
            table.n(),
        ]
        .map(worked);
        if self.is_sample() {
            let mut grid = Grid::labelled(["", "case", "non-case"]);
            grid.row(["flagged".into(), format!("TP = {tp}"), format!("FP = {fp}")]);
            grid.row(["cleared".into(), format!("FN = {fneg}"), format!("TN = {tn}")]);
            page.grid(grid);
        } else {
            page.equation("cases", ["base rate × n".into(), format!("{base_rate} × {n}"), cases.clone()]);
            page.equation(
                "TP",
                ["sensitivity × cases".into(), format!("{sensitivity} × {cases}"), tp.clone()],
            );
            page.equation("FN", ["cases − TP".into(), format!("{cases} − {tp}"), fneg]);
            page.equation(
                "TN",
                ["specificity × (n − cases)".into(), format!("{specificity} × {others}"), tn.clone()],
            );
            page.equation("FP", ["(n − cases) − TN".into(), format!("{others} − {tn}"), fp]);
        }
        let was_given =
            |rate| !self.is_sample() && matches!(rate, Rate::Sensitivity | Rate::Specificity | Rate::Base);
        for rate in RATES.iter().filter(|rate| !was_given(rate.rate)) {
            let (part, whole) = table.fraction(rate.rate);
            let filled = format!("{} / {}", worked(part), worked(whole));
            page.equation(rate.short, [rate.formula.into(), filled, worked(table.rate(rate.rate))]);
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let part = |(name, rate): (&str, Described)| {
            let (value, interval) = self.shown(&rate, digits);
            let level = exact(self.level * 100.0);
            let ci = interval.map_or(String::new(), |[low, high]| format!(" ({level}% CI [{low}, {high}])"));
            self.table.rate(rate.rate).is_finite().then(|| format!("a {name} of {value}{ci}"))
        };
        let rates = [
            ("sensitivity", SENSITIVITY),
            ("specificity", SPECIFICITY),
            ("positive predictive value", PPV),
            ("negative predictive value", NPV),
        ];
        let (subject, n) = match &self.origin {
            Origin::Data { predicted, actual } => (
                text!("{} as a predictor of {} had", spoken(&predicted.label), spoken(&actual.label)),
                apa::n_of(&actual.cases),
            ),
            Origin::Counts => {
                ("the test had".into(), apa::n(&Sampling::figures(self.table.n() as usize, self.level)))
            }
            Origin::Rates => ("the test would have".into(), Prose::default()),
        };
        let (base_rate, rates) =
            (self.shown(&BASE_RATE, digits).0, listed(rates.into_iter().filter_map(part), "and"));
        Some(apa::sentence(text!("At a base rate of {base_rate}, {subject} {rates}"), [n]))
    }
}
