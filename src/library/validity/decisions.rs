//! A two-by-two table of decisions, and how it reads.

use super::rates::{BASE_RATE, Described, NPV, PPV, RATES, SENSITIVITY, SPECIFICITY};
use crate::library::describe::proportion::Share;
use crate::library::prelude::*;
use crate::present::digits::significant;
use crate::present::{Align, Block, Caution};
use crate::rounding::{round, settled};
use crate::stats::classification::{Confusion, Rate};
use crate::stats::distribution::{Normal, binomial_cdf};

/// Below this base rate a condition counts as rare.
const RARE: f64 = 0.15;
/// A sample shows that the condition is rare only if it has clearly fewer cases than this base rate would give.
const COMMON: f64 = 0.2;
/// Fewer false alarms than this, in a sample, say little about a test.
const SEVERAL: f64 = 3.0;
/// Fewer true cases than this can't show how well a test finds them.
const ENOUGH_CASES: f64 = 6.0;
/// Standard errors below chance that are clear. Only that side is tested, so a useless test passes it 3.6% of the time.
pub const CLEARLY_BACKWARD: f64 = -1.8;
/// A Youden index from here down is materially worse than chance.
const BACKWARD: f64 = -0.1;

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
        let (table, value) = (&self.table, compute(&self.table));
        let cause = match () {
            _ if value.is_finite() => return Ok(value),
            _ if table.cases() == 0.0 => "there are no true cases",
            _ if table.others() == 0.0 => "there are no non-cases",
            _ if table.flagged() == 0.0 => "nobody is flagged",
            _ if table.cleared() == 0.0 => "everyone is flagged",
            _ if table.false_alarms == 0.0 => "there are no false alarms to divide by",
            _ => "there are no true negatives to divide by",
        };
        Err(Fault::undefined(format!("{name} is undefined, because {cause}.")))
    }

    fn is_sample(&self) -> bool {
        !matches!(self.origin, Origin::Rates)
    }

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
            grid.columns.push((format!("{}% CI", exact(self.level * 100.0)), Align::Left));
        }
        for rate in &RATES {
            let name = rate.words.name.to_string();
            let (value, interval) = self.shown(rate, digits);
            grid.row([name, value].into_iter().chain(interval.map(|[low, high]| format!("{low} to {high}"))));
        }
        grid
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
                "It says the same of everyone, so it tells nothing about anyone.".into()
            }
            0.0 => "It flags cases and non-cases equally often, so it does no better than chance.".into(),
            ..0.0 if self.is_backward() => return None,
            _ if self.is_sample() && table.z() < Normal.critical(0.95) => {
                "These counts don't clearly show that it does better than chance.".into()
            }
            _ if table.false_alarms == 0.0 && self.is_sample() => format!(
                "These powers hold at this base rate of {here}; a new sample may well have some false alarms."
            ),
            _ if table.false_alarms == 0.0 => {
                "With no false alarms, a positive result is right at any base rate.".into()
            }
            _ => {
                let other = if base_rate > 0.1 { 0.05 } else { 0.5 };
                let power = table.at_base_rate(other).rate(Rate::PositivePower);
                format!(
                    "These powers hold at this base rate of {here}: at {}, {}{} of those flagged would be \
                     cases.",
                    percent(digits, other),
                    if other < base_rate && power < 0.5 { "only " } else { "" },
                    percent(digits, power),
                )
            }
        })
    }

    fn is_backward(&self) -> bool {
        match self.is_sample() {
            true => self.table.youden() <= BACKWARD && self.table.z() <= CLEARLY_BACKWARD,
            false => self.table.youden() < 0.0,
        }
    }

    fn below_chance(&self, digits: Digits) -> Option<Caution> {
        let next = match &self.origin {
            Origin::Data { predicted, .. } => format!(
                "Check which way each column is coded. If the prediction is the wrong way round, use `not \
                 ({})`.",
                predicted.label
            ),
            Origin::Counts => "Check that `tp`, `fp`, `fn` and `tn` each have the right count.".into(),
            Origin::Rates => "Check that `specificity` is not the false positive rate.".into(),
        };
        let [others, cases] =
            [Rate::FalsePositive, Rate::Sensitivity].map(|rate| percent(digits, self.table.rate(rate)));
        self.is_backward().then(|| Caution {
            code: "below_chance",
            text: format!(
                "It flags {others} of the non-cases but only {cases} of the cases, which is worse than \
                 chance. {next}"
            ),
        })
    }

    /// Whether false alarms outnumber hits because the condition is rare, and not by luck or because the test is useless.
    fn is_swamped(&self) -> bool {
        let table = &self.table;
        let clearly_below = |rate: Rate, share: f64| {
            let (part, whole) = table.fraction(rate);
            binomial_cdf(part as usize, whole as usize, share) <= 0.05
        };
        match () {
            _ if table.rate(Rate::Base) >= RARE || table.false_alarms <= table.hits => false,
            _ if !self.is_sample() => table.youden() > 0.0,
            _ if !clearly_below(Rate::Base, COMMON) => false,
            _ if table.cases() < ENOUGH_CASES => table.false_alarms >= SEVERAL && !self.is_backward(),
            _ => table.youden() > 0.0 && clearly_below(Rate::PositivePower, 0.5),
        }
    }

    fn low_base_rate(&self, digits: Digits) -> Option<Caution> {
        let table = self.is_swamped().then_some(&self.table)?;
        let [sensitivity, specificity] =
            [Rate::Sensitivity, Rate::Specificity].map(|rate| significant(table.rate(rate), 4));
        let (base_rate, alarms) =
            (percent(digits, table.rate(Rate::Base)), table.false_alarms / table.flagged());
        let seen = match (table.cases(), table.hits) {
            (0.0, _) => {
                "None of these people has the condition, so all of those flagged are false alarms.".into()
            }
            (_, 0.0) => format!(
                "Only {base_rate} of these people have the condition, and all of those flagged are false alarms."
            ),
            _ => format!(
                "Only {base_rate} of these people have the condition, so {} of those flagged are false alarms.",
                percent(digits, alarms)
            ),
        };
        let next = match self.is_sample() && table.cases() < ENOUGH_CASES {
            true => "It takes more true cases than this to judge the test itself.".into(),
            false => format!(
                "To try a group at higher risk, write `classify(sensitivity={sensitivity}, \
                 specificity={specificity}, base_rate=0.3)`."
            ),
        };
        let text = format!("{seen} A positive result calls for a second look, not a decision. {next}");
        Some(Caution { code: "low_base_rate", text })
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
        page.grid(self.rates(digits));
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

    fn apa(&self, digits: Digits) -> Option<String> {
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
                format!("{} as a predictor of {} had", spoken(&predicted.label), spoken(&actual.label)),
                apa::n_of(&actual.cases),
            ),
            Origin::Counts => {
                ("the test had".into(), apa::n(&Basis::figures(self.table.n() as usize, self.level)))
            }
            Origin::Rates => ("the test would have".into(), String::new()),
        };
        let (base_rate, rates) =
            (self.shown(&BASE_RATE, digits).0, listed(rates.into_iter().filter_map(part), "and"));
        Some(apa::sentence(format!("At a base rate of {base_rate}, {subject} {rates}"), [n]))
    }
}

/// The table for the usual group, unless a cell has less than one person: then for one that shows no fractions.
pub fn in_whole_people(among: impl Fn(f64) -> Confusion) -> Confusion {
    let all_whole = |n: f64, or_from: f64| {
        let Confusion { hits, false_alarms, misses, rejections } = among(n);
        [hits, false_alarms, misses, rejections]
            .map(settled)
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
fn people(number: f64) -> String {
    if number < MANY_PEOPLE { significant(number, 3) } else { count(round(number, 0) as usize) }
}

/// A share, with two digits even if it is tiny: a base rate of 0.05% is not 0.1%.
fn percent(digits: Digits, share: f64) -> String {
    if share < 0.01 { format!("{}%", significant(share * 100.0, 2)) } else { digits.percent(share) }
}

/// To stand before "of the 26": `none`, `18` or `all`.
fn part_of(part: f64, whole: f64) -> String {
    match part {
        0.0 => "none".into(),
        _ if part == whole => "all".into(),
        _ if people(part) == people(whole) => "nearly all".into(),
        _ => people(part),
    }
}
