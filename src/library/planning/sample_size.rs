//! The sample that a study needs.

use super::advice::other_figures;
use super::study::{
    PlannedD, PlannedF, PlannedR, Significance, Study, TwoOrMore, chance, power_figure, t_test,
};
use super::width::SizeForWidth;
use crate::library::prelude::*;
use crate::stats::power::precision::Expected;
use crate::stats::power::{MOST_CASES, Plan, Test};

/// The reading also gives the sample for an effect of this share of the expected one.
const SMALLER: f64 = 0.8;

numbers! {
    GroupRatio(f64, Plain) = Domain::from(0.001).to(1000.0);
    OneOrTwo(usize, Plain) = Domain::from(1.0).to(2.0).whole();
}

builtins! {
    /// The number of cases that a study needs, for a given power or for a confidence interval of a given width.
    ///
    /// With `power`, it is the smallest sample at which the function `power` reaches that figure. Plan for the smallest
    /// effect that would matter, and add to the result for those who will drop out.
    ///
    /// With `width`, it is the smallest sample whose interval is no wider than that, if the sample shows the figures
    /// that you expect (Maxwell, Kelley and Rausch, 2008). The intervals are Student's t for means, that of Bonett (2008)
    /// for d, Fisher's z for r, that of Wilson (1927) for a proportion, that of Feldt (1965) for alpha, and the one-way F
    /// interval of Shrout and Fleiss (1979) for an ICC.
    #[formula("n ≈ 2·((z_α/2 + z_power) / d)² in each of two groups")]
    #[search("sample size calculation", "a priori power", "how many participants", "required sample size")]
    #[search("accuracy in parameter estimation", "aipe", "presize", "sampsi")]
    #[search("pwr.t.test", "pwr.r.test", "pwr.anova.test", "power.t.test")]
    #[related(power, length_needed, d_study)]
    #[example("sample_size(d=0.5, power=0.8)")]
    #[example("sample_size(r=[0.1, 0.3, 0.5], power=0.9)")]
    #[example("sample_size(alpha=0.8, items=10, width=0.1)")]
    #[example("sample_size(icc=0.75, raters=3, width=0.2)")]
    #[advice(other_figures)]
    #[noun("sample size")]
    #[costly]
    sample_size {
        /// For the power of a t test.
        fn each(
            /// Cohen's d in the population. For pairs, it is the mean difference over the SD of the differences.
            d: Named<PlannedD>,
            /// The chance of a significant result that you want.
            power: Named<Probability> = 0.8,
            /// The size of the second group over that of the first.
            ratio: Option<GroupRatio>,
            /// Are the scores paired? Use `true` too for one sample against a fixed mean.
            paired: Bool = false,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> SizeForPower {
            SizeForPower::new(Plan { test: t_test(paired, ratio, "ratio")?, alpha }, d, power)?
        }

        /// For the power of the test of a correlation.
        fn each(
            /// The correlation in the population.
            r: Named<PlannedR>,
            /// The chance of a significant result that you want.
            power: Named<Probability> = 0.8,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> SizeForPower {
            SizeForPower::new(Plan { test: Test::Correlation, alpha }, r, power)?
        }

        /// For the power of a one-way analysis of variance.
        fn each(
            /// Cohen's f: the SD of the groups' means over the SD within a group.
            f: Named<PlannedF>,
            /// The number of groups.
            groups: Named<TwoOrMore>,
            /// The chance of a significant result that you want.
            power: Named<Probability> = 0.8,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> SizeForPower {
            SizeForPower::new(Plan { test: Test::Anova { groups }, alpha }, f, power)?
        }

        /// For the interval of a mean, or of the difference between two.
        fn each(
            /// The SD that you expect of the scores.
            sd: Named<Sd>,
            /// The distance from one end of the interval to the other, which is twice the margin of error.
            width: Named<Positive>,
            /// 1 for a mean, and 2 for the difference between two groups.
            groups: Named<OneOrTwo> = 1,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(if groups == 1 { Expected::Mean { sd } } else { Expected::Difference { sd } }, width, level)?
        }

        /// For the interval of d between two groups.
        fn each(
            /// The d that you expect.
            d: Named<PlannedD>,
            /// The distance from one end of the interval to the other.
            width: Named<Positive>,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(Expected::D(d), width, level)?
        }

        /// For the interval of a correlation.
        fn each(
            /// The correlation that you expect.
            r: Named<PlannedR>,
            /// The distance from one end of the interval to the other.
            width: Named<Probability>,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(Expected::Correlation(r), width, level)?
        }

        /// For the interval of a proportion.
        fn each(
            /// The proportion that you expect. If you have no idea, 0.5 is the safest.
            proportion: Named<Probability>,
            /// The distance from one end of the interval to the other.
            width: Named<Probability>,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(Expected::Proportion(proportion), width, level)?
        }

        /// For the interval of Cronbach's alpha.
        fn each(
            /// The reliability that you expect.
            alpha: Named<Probability>,
            /// The number of items.
            items: Named<TwoOrMore>,
            /// The distance from one end of the interval to the other.
            width: Named<Probability>,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(Expected::Alpha { alpha, items }, width, level)?
        }

        /// For the interval of an intraclass correlation.
        fn each(
            /// The ICC that you expect of one rating.
            icc: Named<Probability>,
            /// The number of ratings of each case.
            raters: Named<TwoOrMore>,
            /// The distance from one end of the interval to the other.
            width: Named<Probability>,
            level: Level,
        ) -> SizeForWidth {
            SizeForWidth::new(Expected::Icc { icc, raters }, width, level)?
        }
    }
}

pub struct SizeForPower {
    pub study: Study,
    pub wanted: f64,
}

result! {
    /// The sample at which a test has the power that was asked for.
    #[pictured]
    SizeForPower(it) {
        /// The number of cases in each group, or in the first if they differ, or the number of pairs.
        value["n", "size"]: Count = it.study.n,
        /// The number of cases in all groups together.
        total: Number = it.study.total(),
        /// The power at that size, which is a little above the one asked for because cases come whole.
        power: Proportion = it.study.power(),
    }
}

pub fn too_many(goal: &str, help: &str) -> Fault {
    Fault::undefined(format!("Even {} cases aren't enough for {goal}.", count(MOST_CASES))).help(help)
}

impl SizeForPower {
    fn new(plan: Plan, effect: f64, wanted: f64) -> Result<Self, Fault> {
        const SMALLEST: &str = "Give the smallest effect that would matter.";
        if effect == 0.0 {
            return Err(Fault::undefined(
                "An effect of 0 leaves nothing to detect, whatever the size of the sample.",
            )
            .help(SMALLEST));
        }
        if wanted <= plan.alpha {
            return Err(Fault::undefined(
                "The power must be above the significance level, which any sample reaches.",
            )
            .help("The usual choice is `power=0.8`."));
        }
        let n = plan.size(effect, wanted).ok_or_else(|| too_many("so small an effect", SMALLEST))?;
        Ok(Self { study: Study { plan, effect, n }, wanted })
    }

    /// The formula of a first course, which takes the normal curve for t. F has none.
    fn approximation(&self, page: &mut Page) {
        let (Study { plan, effect, .. }, digits) = (self.study, page.digits);
        let (factor, size, rest) = match plan.test {
            Test::TwoGroups { ratio } => (1.0 + 1.0 / ratio, effect.abs(), 0.0),
            Test::Paired => (1.0, effect.abs(), 0.0),
            Test::Correlation => (1.0, libm::atanh(effect.abs()), 3.0),
            Test::Anova { .. } => return,
        };
        let (critical, beyond) = (Normal.upper_quantile(plan.alpha / 2.0), Normal.quantile(self.wanted));
        let n = factor * ((critical + beyond) / size).powi(2) + rest;
        let times = |sign: &str| if factor == 1.0 { String::new() } else { digits.worked(factor) + sign };
        let (over, plus) = if rest == 0.0 { ("d", "") } else { ("atanh(r)", " + 3") };
        let [critical, beyond, size] = [critical, beyond, size].map(|x| digits.operand(x));
        let steps = [
            format!("{}((z_α/2 + z_power) / {over})²{plus}", times("·")),
            format!("{}(({critical} + {beyond}) / {size})²{plus}", times(" × ")),
            digits.worked(n),
        ];
        page.equation("approximate n", steps);
    }
}

impl Report for SizeForPower {
    fn report(&self, page: &mut Page) {
        let (study, digits) = (self.study, page.digits);
        let figures = [power_figure(study.power(), digits), study.effect(digits).to_string()];
        page.figures(study.size_figures().into_iter().chain(figures));
        page.say(text!(
            "If the population has {}, it takes {} for {} at the {} level to be significant in at least {} of studies.",
            study.effect(digits),
            study.sample(),
            study.test(),
            study.alpha(),
            level_percent(self.wanted)
        ));
        page.say(study.size_of_effect(digits));
        let smaller = Study { effect: SMALLER * study.effect, ..study };
        if let Some(n) = study.plan.size(smaller.effect, self.wanted).filter(|&n| n > study.n) {
            page.say(text!(
                "If the effect is a fifth smaller, {}, this sample has {} power, and you would need {}.",
                smaller.effect(digits),
                chance(smaller.power(), digits),
                Study { n, ..study }.sample()
            ));
        }
    }

    fn explain(&self, page: &mut Page) {
        let study = self.study;
        self.approximation(page);
        let mut grid = Grid::numbers([study.unit(), "power"]);
        for n in (study.n - 1).max(study.plan.test.fewest())..=study.n {
            grid.row([count(n), page.digits.worked(Study { n, ..study }.power())]);
        }
        page.grid(grid);
        page.equation(
            "n",
            [format!("the smallest with a power of at least {}", exact(self.wanted)), count(study.n)],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let study = self.study;
        Some(text!(
            "A power analysis showed that {} are needed for {} power to detect an effect of {} with {} (α = {}).",
            study.sample(),
            level_percent(self.wanted),
            study.effect(digits),
            study.test(),
            study.alpha()
        ))
    }
}
