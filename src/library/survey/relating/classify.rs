//! The rates of a yes-or-no prediction under a design.

use super::inference::{described, interval_plot};
use crate::library::plots::intervals::Ranged;
use crate::library::survey::prelude::*;
use crate::library::validity::decisions::lacking;
use crate::library::validity::rates::RATES;
use crate::stats::classification::{Confusion, Rate};

/// With fewer people than this in a cell, the intervals that rest on it cover too seldom.
const FEW_IN_A_CELL: f64 = 5.0;

/// The figures that follow the rates among the estimates.
struct Index {
    name: &'static str,
    formula: fn(&Confusion) -> f64,
    is_ratio: bool,
}

const INDICES: [Index; 4] = [
    Index { name: "LR+", formula: Confusion::positive_likelihood_ratio, is_ratio: true },
    Index { name: "LR−", formula: Confusion::negative_likelihood_ratio, is_ratio: true },
    Index { name: "kappa", formula: Confusion::kappa, is_ratio: false },
    Index { name: "Youden's index", formula: Confusion::youden, is_ratio: false },
];

builtins! {
    classify {
        /// The weighted rates, with logit intervals.
        fn(
            /// Who the test flags, such as `score > 60`.
            predicted: Flags,
            /// Who truly has the condition.
            actual: Flags,
            level: Level,
        ) -> Replicated<SurveyDecisions> {
            let cell = |(&flagged, &is_case): (&bool, &bool)| 2 * u32::from(!flagged) + u32::from(!is_case);
            let cells = predicted.values.iter().zip(actual.values.iter()).map(cell).collect();
            let statistic = Statistic::of_sums(Terms::means(vec![]).within(cells, 4), |totals| {
                let total: f64 = (0..4).map(|cell| totals.weight(cell)).sum();
                let shares = [0, 1, 2, 3].map(|cell| totals.weight(cell) / total);
                let table = Confusion::from(shares);
                let indices = INDICES.iter().map(|index| (index.formula)(&table));
                let indices = indices.map(|index| if index.is_finite() { index } else { f64::NAN });
                RATES.iter().map(|own| table.rate(own.rate)).chain(indices).chain(shares).collect()
            });
            let Confusion { hits, false_alarms, misses, rejections } = Confusion::count(&predicted.values, &actual.values);
            described(&actual.cases.clone(), statistic, vec![hits, false_alarms, misses, rejections], move |found, counts| {
                let sampling = Sampling::of(&found.cases, level);
                Ok(SurveyDecisions { found, counts: [0, 1, 2, 3].map(|cell| counts[cell]).into(), predicted, actual, sampling })
            })
        }
    }
}

struct SurveyDecisions {
    /// The rates, the indices, and then the share of each cell.
    found: Surveyed,
    /// Of the people in the sample.
    counts: Confusion,
    predicted: Flags,
    actual: Flags,
    sampling: Sampling,
}

result! {
    /// How well a yes-or-no prediction does, with errors that allow for the design of the sample.
    #[pictured]
    SurveyDecisions(it) as "Classification" {
        /// The number of people in the sample.
        n["total", "count"]: Count = it.found.cases.n(),
        /// The share of people who have the condition.
        base_rate["prevalence", "br", "baserate"]: SurveyEstimate as untested = it.defined(it.rate(Rate::Base))?,
        /// The share of people who are flagged.
        selection_ratio["sr", "selection_rate", "flagged"]: SurveyEstimate as untested = it.defined(it.rate(Rate::Selection))?,
        /// The share of cases that are flagged.
        sensitivity["tpr", "recall", "sens"]: SurveyEstimate as untested = it.defined(it.rate(Rate::Sensitivity))?,
        /// The share of non-cases that are cleared.
        specificity["tnr", "spec"]: SurveyEstimate as untested = it.defined(it.rate(Rate::Specificity))?,
        /// Positive predictive power: the share of those flagged who are cases.
        ppv["ppp", "precision"]: SurveyEstimate as untested = it.defined(it.rate(Rate::PositivePower))?,
        /// Negative predictive power: the share of those cleared who are non-cases.
        npv["npp"]: SurveyEstimate as untested = it.defined(it.rate(Rate::NegativePower))?,
        /// The false positive rate: the share of non-cases that are flagged.
        fpr["false_positive_rate"]: SurveyEstimate as untested = it.defined(it.rate(Rate::FalsePositive))?,
        /// The share of all decisions that are right.
        hit_rate["accuracy", "hr", "correct"]: SurveyEstimate as untested = it.defined(it.rate(Rate::Correct))?,
        /// What a positive result multiplies the odds of the condition by.
        lr_positive["plr", "lr_plus", "lr"]: SurveyEstimate as untested = it.defined(it.index(0))?,
        /// What a negative result multiplies the odds of the condition by.
        lr_negative["nlr", "lr_minus"]: SurveyEstimate as untested = it.defined(it.index(1))?,
        /// Cohen's kappa: the agreement with the truth, beyond chance.
        kappa["agreement"]: SurveyEstimate = it.defined(it.index(2))?,
        /// Youden's index: sensitivity plus specificity, minus 1.
        youden["j", "informedness"]: SurveyEstimate = it.defined(it.index(3))?,
    }
}

impl SurveyDecisions {
    fn estimate(&self, place: usize, name: &'static str) -> SurveyEstimate {
        let subject =
            text!("The {name} of {} for {}", spoken(&self.predicted.label), spoken(&self.actual.label));
        SurveyEstimate::new(&self.found, place, name, subject, self.sampling.level)
            .read_as(move |it, shown, page| it.population(name, shown, page))
    }

    fn rate(&self, rate: Rate) -> SurveyEstimate {
        let place = RATES.iter().position(|own| own.rate == rate).unwrap_or_default();
        self.estimate(place, RATES[place].short).shown_as(Notation::Percent, Scale::Logit)
    }

    fn index(&self, place: usize) -> SurveyEstimate {
        let estimate = self.estimate(RATES.len() + place, INDICES[place].name);
        match INDICES[place].is_ratio {
            true => estimate.shown_as(Notation::Plain, Scale::Log),
            false => estimate.shown_as(Notation::Coefficient, Scale::Plain),
        }
    }

    fn shares(&self) -> Confusion {
        [0, 1, 2, 3].map(|cell| self.found.pooled.estimate(RATES.len() + INDICES.len() + cell).value()).into()
    }

    fn defined(&self, estimate: SurveyEstimate) -> Result<SurveyEstimate, Fault> {
        match estimate.value().is_nan() {
            true => Err(Fault::undefined(format!(
                "The {} is undefined, because {}.",
                estimate.name,
                lacking(&self.shares())
            ))),
            false => Ok(estimate),
        }
    }

    fn read(&self, page: &mut Page) {
        let shown = |rate| Shown::of(&self.rate(rate), page.digits).value;
        let shares = self.shares();
        if [shares.cases(), shares.others(), shares.flagged(), shares.cleared()].contains(&0.0) {
            return page.say(format!("Some rates are undefined, because {}.", lacking(&shares)));
        }
        let commoner = if shares.cases() > 0.5 { "positive" } else { "negative" };
        let sentences = format!(
            "In the population, the test would find an estimated {} of the true cases and clear {} of the non-cases. Of \
             those it flags, {} would be cases, against a base rate of {}. It would be right about {} of all people, and \
             calling everyone {commoner} would be right about {}.",
            shown(Rate::Sensitivity),
            shown(Rate::Specificity),
            shown(Rate::PositivePower),
            shown(Rate::Base),
            shown(Rate::Correct),
            Shown::of(&self.rate(Rate::Correct), page.digits)
                .format
                .show(shares.cases().max(shares.others())),
        );
        page.say(sentences);
        let (low, high) = self.index(3).interval(self.sampling.level);
        if high < 0.0 {
            page.caution([Caution {
                code: "below_chance",
                text: text!(
                    "The test flags non-cases more often than cases. Check whether it runs the other way."
                ),
            }]);
        } else if low <= 0.0 {
            page.say("These data don't show that it does better than chance.");
        }
        design_cost(&self.rate(Rate::Correct).estimate, "the hit rate", page);
        let Confusion { hits, false_alarms, misses, rejections } = self.counts;
        let cells = [
            (hits, "true positive"),
            (false_alarms, "false positive"),
            (misses, "false negative"),
            (rejections, "true negative"),
        ];
        page.caution(cells.into_iter().find(|(n, _)| *n < FEW_IN_A_CELL).map(|(n, name)| Caution {
            code: "few_cases",
            text: text!(
                "The sample has {}, so the intervals that rest on that cell are rough, and a rate of 0% or 100% has none.",
                counted(n.round() as usize, name)
            ),
        }));
    }
}

impl Pictured for SurveyDecisions {
    fn plot(&self) -> Result<Plot, Fault> {
        let rows = RATES
            .iter()
            .map(|own| (own.short.to_string(), Ranged::of(&self.rate(own.rate), self.sampling.level)));
        let rows = rows.filter(|(_, row)| !row.value.is_nan()).collect();
        let title = format!("How well {} predicts {}", self.predicted.label, self.actual.label);
        let axis = Axis::written("rate", Notation::Percent).including([0.0, 1.0]);
        Ok(interval_plot([title, "Each point is a weighted rate.".into()], axis, rows, None, &self.sampling))
    }
}

impl Report for SurveyDecisions {
    fn report(&self, page: &mut Page) {
        let (digits, shares, flagged) = (page.digits, self.shares(), &self.predicted.label);
        headline_on(page, [format!("{flagged} as a test for {}", self.actual.label)], &self.sampling);
        let mut grid = Grid::labelled(["weighted share", "cases", "non-cases"]);
        for (name, cells) in
            [("flagged", [shares.hits, shares.false_alarms]), ("cleared", [shares.misses, shares.rejections])]
        {
            grid.row([name.into()].into_iter().chain(cells.map(|share| digits.percent(share))));
        }
        page.grid(grid);
        let mut grid =
            Grid::labelled(["", "estimate", &format!("{} CI", level_percent(self.sampling.level))]);
        let rates = RATES.iter().map(|own| (own.words.name, self.rate(own.rate)));
        for (name, estimate) in
            rates.chain((0..INDICES.len()).map(|place| (INDICES[place].name, self.index(place))))
        {
            let shown = Shown::of(&estimate, digits);
            let interval = (shown.has_interval() && estimate.se() > 0.0)
                .then(|| format!("{} to {}", shown.low, shown.high));
            grid.row([name.into(), shown.value].into_iter().chain(interval));
        }
        page.titled_grid("Accuracy", grid);
        page.method("The intervals of the rates were formed on the logit scale, and those of likelihood ratios on the log scale.");
        self.read(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let stated = |rate| {
            let estimate = self.rate(rate);
            let shown = Shown::of(&estimate, digits);
            let interval =
                if shown.has_interval() { text!(" ({})", apa::ci(&shown)) } else { Prose::default() };
            (!estimate.value().is_nan()).then(|| text!("{} was {}{interval}", estimate.name, shown.value))
        };
        let rates =
            [Rate::Sensitivity, Rate::Specificity, Rate::PositivePower, Rate::NegativePower].map(stated);
        let (test, truth) = (spoken(&self.predicted.label), spoken(&self.actual.label));
        let claim =
            text!("For {test} as a test of {truth}, {}", Prose::listed(rates.into_iter().flatten(), "and"));
        Some(apa::sentence(claim, [apa::n(&self.sampling)]))
    }
}
