//! DIF by comparing the groups at each total: Mantel and Haenszel's method, and Mantel's for ratings.

use super::dif_study::{SIGNIFICANT, Study};
use crate::library::items::for_items;
use crate::library::prelude::*;
use crate::stats::mantel_haenszel::{Comparison, MeanComparison, Strata};

pub struct MantelDif {
    pub study: Study,
    pub tests: Vec<Test>,
}

/// Of one item.
pub struct Test {
    /// `None` for a rating.
    pub odds: Option<Comparison>,
    pub means: MeanComparison,
    pub rules: &'static Rule,
}

rows! {
    pub struct ComparedItem {
        item: Text,
        odds_ratio: Number,
        delta: Number,
        chi2: Number,
        p: PValue,
        class: Option<Text>,
        favours: Option<Text>,
        se: Number,
        low: Number,
        high: Number,
        passed_reference: Proportion,
        passed_focal: Proportion,
        smd: Number,
        effect: Number,
        effect_low: Number,
        effect_high: Number,
    }
}

fn nobody_to_compare(strata: &Strata, label: &str) -> Fault {
    if strata.sizes.iter().all(|sizes| sizes.contains(&0.0)) {
        return Fault::undefined(format!(
            "Nobody in one group of `{label}` has the same total as someone in the other, so there is nobody to compare."
        ))
        .help("It takes more people, in groups whose totals overlap.");
    }
    Fault::undefined(format!(
        "At each total that both groups of `{label}` have, everyone gave the same answers, so no item can differ between the groups."
    ))
    .help("That happens with very few people, or where the total settles every answer (a Guttman pattern). It takes more people or more items.")
}

/// Deltas are graded as they print by default.
pub fn delta_format(digits: Digits) -> Format {
    digits.format(Notation::Plain, 0.5)
}

impl Test {
    /// Delta, or for a rating the effect in SDs. What favours the focal group is positive.
    pub fn size(&self) -> f64 {
        self.odds.map_or(self.means.effect(), |odds| odds.delta())
    }

    pub fn se(&self) -> f64 {
        self.odds.map_or(self.means.se(), |odds| odds.se())
    }

    pub fn interval(&self, level: f64) -> (f64, f64) {
        let margin = Normal.critical(level) * self.se();
        (self.size() - margin, self.size() + margin)
    }

    pub fn chi2(&self) -> f64 {
        self.odds.map_or(self.means.chi2(), |odds| odds.chi2())
    }

    pub fn p(&self) -> f64 {
        Normal.two_sided(self.chi2().sqrt())
    }

    /// Of the size. The edges for ratings are close together, so they need a third decimal.
    pub fn format(&self, digits: Digits) -> Format {
        if self.odds.is_some() {
            delta_format(digits)
        } else {
            Digits(digits.0.or(Some(3))).usual(Notation::Plain)
        }
    }

    /// The size as a multiple of the edge of class C, which puts both kinds of item on one footing.
    pub fn gravity(&self) -> f64 {
        self.size().abs() / self.rules.bands[1].0
    }

    /// 0 for class A, 1 for B and 2 for C. `None` if the item can't be compared.
    pub fn rank(&self) -> Option<usize> {
        let by_size = self.rules.rank(self.size().abs().min(1e3), self.format(Digits::default()));
        let by_tests = match self.p() < SIGNIFICANT {
            true => {
                1 + usize::from(
                    self.odds.is_none_or(|odds| odds.p_beyond(self.rules.bands[0].0) < SIGNIFICANT),
                )
            }
            false => 0,
        };
        (self.means.variance > 0.0).then_some(by_size.min(by_tests))
    }

    pub fn class(&self) -> Option<&'static str> {
        Some(self.rank()?.checked_sub(1).map_or(self.rules.lowest, |band| self.rules.bands[band].1))
    }

    /// The side that a flagged item favours.
    pub fn favoured(&self) -> Option<usize> {
        (self.rank()? > 0).then(|| usize::from(self.size() > 0.0))
    }
}

fn tests(study: &Study, rules: &'static Rule) -> Vec<Test> {
    let totals = study.totals();
    let shared = Strata::of(&totals, study.is_focal());
    for_items(study.k(), totals.len(), |j| {
        let own = study.own_totals(j, &totals).map(|totals| Strata::of(&totals, study.is_focal()));
        let (strata, low) = (own.as_ref().unwrap_or(&shared), study.ends[j][0]);
        let (odds, means) = match &study.items.columns[j] {
            Cells::Bytes(scores) => strata.compare(scores.iter().map(|score| score.abs_diff(low as i8))),
            other => strata.compare(other.numbers().iter().map(|score| (score - low) as u8)),
        };
        match study.is_rating(j) {
            true => Test { odds: None, means, rules: &RatingDifRules::RULES[0] },
            false => Test { odds: Some(odds), means, rules },
        }
    })
}

impl MantelDif {
    pub fn of(mut study: Study, purify: bool, rules: &'static Rule) -> Result<Self, Fault> {
        let tests = study.tested(purify, &|study| tests(study, rules), &|test| test.rank() > Some(0));
        if tests.iter().all(|test| test.rank().is_none()) {
            return Err(nobody_to_compare(
                &Strata::of(&study.totals(), study.is_focal()),
                &study.group.label,
            ));
        }
        Ok(Self { study, tests })
    }

    /// The places of the items, the gravest first.
    pub fn by_gravity(&self) -> Vec<usize> {
        let (mut places, all) = (Vec::from_iter(0..self.tests.len()), &self.tests);
        places.sort_by(|&a, &b| {
            all[b].rank().cmp(&all[a].rank()).then(all[b].gravity().total_cmp(&all[a].gravity()))
        });
        places
    }

    /// The places of the items in class B or C, the gravest first.
    pub fn flagged(&self) -> Vec<usize> {
        self.by_gravity().into_iter().filter(|&j| self.tests[j].rank() > Some(0)).collect()
    }

    pub fn rows(&self) -> Vec<ComparedItem> {
        let Study { items, sizes, level, .. } = &self.study;
        let row = |(name, test): (&Arc<str>, &Test)| {
            let of_odds = |figure: &dyn Fn(Comparison) -> f64| {
                test.odds.map(figure).filter(|x| x.is_finite()).unwrap_or(f64::NAN)
            };
            let (effect, margin) = (test.means.effect(), Normal.critical(*level) * test.means.se());
            ComparedItem {
                item: name.to_string(),
                odds_ratio: of_odds(&|odds| odds.odds_ratio()),
                delta: of_odds(&|odds| odds.delta()),
                chi2: test.chi2(),
                p: test.p(),
                class: test.class().map(String::from),
                favours: test.favoured().map(|side| self.study.name(side)),
                se: of_odds(&|odds| odds.se()),
                low: of_odds(&|_| test.interval(*level).0),
                high: of_odds(&|_| test.interval(*level).1),
                passed_reference: of_odds(&|odds| odds.passed[0] / sizes[0] as f64),
                passed_focal: of_odds(&|odds| odds.passed[1] / sizes[1] as f64),
                smd: test.means.smd(),
                effect,
                effect_low: effect - margin,
                effect_high: effect + margin,
            }
        };
        items.names.iter().zip(&self.tests).map(row).collect()
    }
}
