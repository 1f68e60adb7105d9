//! The power of a planned test.

use super::advice::other_figures;
use super::study::{
    GroupSize, PlannedD, PlannedF, PlannedR, Significance, Study, TwoOrMore, USUAL_POWER, chance,
    power_figure, t_test,
};
use crate::library::prelude::*;
use crate::stats::power::{Plan, Test};

builtins! {
    /// The chance that a study finds a statistically significant result, if the effect has a given size.
    ///
    /// Use it before you collect data, with the smallest effect that would matter. Power that is worked out from a
    /// study's own estimate only restates its p-value (Hoenig and Heisey, 2001): report the interval instead.
    ///
    /// Tests are two-sided, and assume normal scores with one SD in all groups. The power of t and F comes from their
    /// noncentral distributions. That of r is the approximation of Cohen (1988) by Fisher's z, as in R's pwr.
    #[formula("δ = d·√(n / 2) for two groups, and d·√n for pairs")]
    #[formula("λ = f²·N for an analysis of variance")]
    #[search("power analysis", "statistical power", "power.t.test", "pwr", "gpower", "type ii error")]
    #[search("pwr.t.test", "pwr.r.test", "pwr.anova.test", "sensitivity analysis", "minimum detectable effect")]
    #[related(sample_size, t_test, anova)]
    #[example("power(d=0.5, n=40)")]
    #[example("power(r=0.3, n=[50, 100, 200])")]
    #[example("power(f=0.25, groups=3, n=30)")]
    #[advice(other_figures)]
    #[noun("statistical power")]
    #[costly]
    power {
        /// For a t test.
        fn each(
            /// Cohen's d in the population. For pairs, it is the mean difference over the SD of the differences.
            d: Named<PlannedD>,
            /// The number of cases in each group, or of pairs.
            n: Named<GroupSize>,
            /// The number in the second group, if it differs.
            n2: Option<GroupSize>,
            /// Are the scores paired? Use `true` too for one sample against a fixed mean.
            paired: Bool = false,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> Power {
            let test = t_test(paired, n2.map(|second| second as f64 / n as f64), "n2")?;
            Power(Study { plan: Plan { test, alpha }, effect: d, n })
        }

        /// For a correlation.
        fn each(
            /// The correlation in the population.
            r: Named<PlannedR>,
            /// The number of cases.
            n: Named<GroupSize>,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> Power {
            if n < Test::Correlation.fewest() {
                return Err(Fault::undefined(format!("The power for a correlation needs at least 4 cases, not {n}.")));
            }
            Power(Study { plan: Plan { test: Test::Correlation, alpha }, effect: r, n })
        }

        /// For a one-way analysis of variance.
        fn each(
            /// Cohen's f: the SD of the groups' means over the SD within a group, which is √(η² / (1 − η²)).
            f: Named<PlannedF>,
            /// The number of groups.
            groups: Named<TwoOrMore>,
            /// The number of cases in each group.
            n: Named<GroupSize>,
            /// The significance level.
            alpha: Named<Significance> = 0.05,
        ) -> Power {
            Power(Study { plan: Plan { test: Test::Anova { groups }, alpha }, effect: f, n })
        }
    }
}

pub struct Power(pub Study);

result! {
    /// The power of a planned test.
    #[pictured]
    Power(it) {
        /// The chance of a statistically significant result.
        value["power"]: Proportion = it.0.power(),
        /// The smallest effect for which this sample has a power of .80.
        detectable["sensitivity", "effect"]: Number = it.detectable().effect,
        /// The number of cases in all groups together.
        total: Number = it.0.total(),
    }
}

impl Power {
    fn detectable(&self) -> Study {
        Study { effect: self.0.plan.detectable(self.0.n, USUAL_POWER), ..self.0 }
    }

    fn verdict(&self, digits: Digits) -> String {
        let (study, power) = (self.0, self.0.power());
        if power >= USUAL_POWER {
            return "That meets the usual standard of 80% (Cohen, 1988).".into();
        }
        let just = if digits.coefficients().as_printed(power) >= USUAL_POWER { "just " } else { "" };
        let needed = study.plan.size(study.effect, USUAL_POWER);
        let takes =
            needed.map_or(String::new(), |n| format!(", which takes {}", Study { n, ..study }.sample()));
        format!("That is {just}below the usual standard of 80% (Cohen, 1988){takes}.")
    }
}

impl Report for Power {
    fn report(&self, page: &mut Page) {
        let (study, power, digits) = (self.0, self.0.power(), page.digits);
        let figures = [power_figure(power, digits), study.effect(digits).to_string()];
        page.figures(figures.into_iter().chain(study.size_figures()));
        let (sample, test, alpha) = (study.sample(), study.test(), study.alpha());
        if study.effect == 0.0 {
            page.say(text!(
                "With no effect in the population, {test} at the {alpha} level is significant in {} of studies, \
                 whatever their size. Each such result is a false alarm.",
                digits.percent(power)
            ));
        } else {
            page.say(text!(
                "If the population has {}, then {} of studies with {sample} get a statistically significant result \
                 from {test} at the {alpha} level.",
                study.effect(digits),
                chance(power, digits)
            ));
            page.say(self.verdict(digits));
        }
        let detectable = self.detectable();
        if detectable.effect.is_finite() {
            page.say(text!("The present sample has 80% power for {}.", detectable.effect(digits)));
        }
        if study.plan.test == Test::Paired {
            page.say(study.size_of_effect(digits));
        }
    }

    fn explain(&self, page: &mut Page) {
        if self.0.effect == 0.0 {
            return page.equation("power", ["α, since there is no effect".into(), self.0.alpha()]);
        }
        self.0.working(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let study = self.0;
        Some(text!(
            "With {}, {} (α = {}) has {} power to detect an effect of {}.",
            study.sample(),
            study.test(),
            study.alpha(),
            chance(study.power(), digits),
            study.effect(digits)
        ))
    }
}
