//! The standard deviation and its older relatives, each with its sampling error.

use super::quantiles::Span;
use super::ties::heavy_ties;
use super::variance::variance_if_plain;
use super::working::{cited, divisible, in_order, population, se_steps, share_of};
use crate::arithmetic::settled;
use crate::library::cautions;
use crate::library::plots::estimate;
use crate::library::prelude::*;
use crate::library::refusals::{squared, unless_lost};
use crate::library::working::{by_case, deviation, divisor_symbol, explain_sd, interval_steps, mean_step};
use crate::stats::moments::mean_deviation;
use crate::stats::spread::{ChiSquareInterval, NormalTheory, median_deviation, sd_interval, standard_error};
use crate::value::Misfit;

builtins! {
    /// The standard deviation: how far scores typically lie from their mean.
    ///
    /// It divides by n − 1; give `divisor="n"` to follow an older textbook. Its standard error and its chi-square
    /// interval hold for a normal population only, however large the sample.
    #[formula("SD = √(Σ(X − M)² / (n − 1))")]
    #[formula("SE = SD / √(2n)")]
    #[search("stdev", "std", "stddev", "stdev.s", "stdev.p", "standard deviation", "spread", "dispersion")]
    #[search("std dev", "stdv", "st dev", "variability")]
    #[related(var, mean, iqr, mean_deviation)]
    #[example("sd([12, 15, 11, 18, 14])")]
    #[example("pe sd(12, n=200)")]
    #[advice(crate::library::items::advice::across_items)]
    #[noun("standard deviation")]
    #[shortcut(|x, divisor: Divisor| settled(variance_if_plain(x, divisor).sqrt()))]
    sd {
        /// From scores.
        fn(x: Scores, level: Level, divisor: Divisor) -> Spread {
            divisible("A standard deviation", &x, divisor)?;
            let moments = squared(&x)?;
            Spread { moments: moments.into(), ..Spread::of(Measure::Sd(divisor), moments.sd(divisor), x, level) }
        }

        /// From a published SD and its n.
        fn(sd: Sd, n: Named<SampleSize>, level: Level, divisor: Divisor) -> Spread {
            let (measure, sampling) = (Measure::Sd(divisor), Sampling::figures(n, level));
            Spread { measure, value: sd, sampling, moments: OnceLock::new(), scores: None }
        }
    }

    /// The mean deviation: the average distance of the scores from their mean.
    ///
    /// Extreme scores sway it less than they do the SD. In a normal population it is 0.7979 SD. Its classic
    /// standard error assumes such a population, and so does its interval, the value ± t × SE.
    #[formula("M.D. = Σ|X − M| / n")]
    #[formula("SE = 0.6028·SD / √n")]
    #[search("avedev", "average deviation", "mean absolute deviation", "mad")]
    #[related(sd, median_deviation, quartile_deviation)]
    #[example("mean_deviation([12, 15, 11, 18, 14])")]
    mean_deviation {
        fn(x: Scores, level: Level) -> Spread { Spread::of(Measure::Mean, mean_deviation(&x), x, level) }
    }

    /// The median deviation: the distance from the mean that takes in half of the scores.
    ///
    /// This is Odell's Md.D. by its definition; `pe x` is the usual shortcut, 0.6745 SD. R's `mad` differs: it
    /// measures from the median and rescales. Its classic standard error assumes a normal population, and so does
    /// its interval, the value ± t × SE.
    #[formula("Md.D. = the median of |X − M|")]
    #[formula("SE = 0.7867·SD / √n")]
    #[search("mdd", "median absolute deviation", "mad")]
    #[related(sd, mean_deviation, quartile_deviation)]
    #[example("median_deviation([12, 15, 11, 18, 14])")]
    median_deviation {
        fn(x: Scores, level: Level) -> Spread { Spread::of(Measure::Median, median_deviation(&x), x, level) }
    }

    /// The quartile deviation: half the width of the middle half of the scores.
    ///
    /// It goes with the median as the SD goes with the mean. In a normal population it is 0.6745 SD. Its classic
    /// standard error assumes such a population, and so does its interval, the value ± t × SE.
    #[formula("Q = (Q3 − Q1) / 2")]
    #[formula("SE = 0.7867·SD / √n")]
    #[search("semi-interquartile range", "siqr", "qd")]
    #[related(iqr, median, median_deviation, decile_range)]
    #[example("quartile_deviation([12, 15, 11, 18, 14, 21, 9])")]
    quartile_deviation {
        fn(x: Scores, level: Level) -> Spread {
            let quartiles = Span::quartiles(x.clone());
            let value = quartiles.width() / 2.0;
            Spread::of(Measure::Quartile(quartiles), value, x, level)
        }
    }
}

enum Measure {
    Sd(Divisor),
    Mean,
    Median,
    Quartile(Span),
}

impl Measure {
    fn name(&self) -> &'static str {
        match self {
            Self::Sd(_) => "SD",
            Self::Mean => "mean deviation",
            Self::Median => "median deviation",
            Self::Quartile(_) => "quartile deviation",
        }
    }

    fn theory(&self) -> NormalTheory {
        match self {
            Self::Sd(_) => NormalTheory::sd(),
            Self::Mean => NormalTheory::mean_deviation(),
            Self::Median | Self::Quartile(_) => NormalTheory::quartile_deviation(),
        }
    }
}

struct Spread {
    measure: Measure,
    value: f64,
    sampling: Sampling,
    moments: OnceLock<Moments>,
    scores: Option<Scores>,
}

result! {
    /// A measure of spread with its sampling error.
    #[pictured]
    Spread as "Estimate": Estimate
}

impl Spread {
    fn of(measure: Measure, value: f64, x: Scores, level: f64) -> Self {
        Self {
            measure,
            value,
            sampling: Sampling::of(&x.cases, level),
            moments: OnceLock::new(),
            scores: Some(x),
        }
    }

    fn n(&self) -> usize {
        self.sampling.n.unwrap_or_default()
    }

    fn moments(&self) -> Moments {
        let x = self.scores.as_deref().unwrap_or_default();
        *self.moments.get_or_init(|| unless_lost(x, Moments::of(x)))
    }

    fn sd(&self) -> f64 {
        if let Measure::Sd(_) = self.measure { self.value } else { self.moments().sd(Divisor::NMinusOne) }
    }

    fn chi_square(&self, level: f64) -> Option<ChiSquareInterval> {
        let Measure::Sd(divisor) = self.measure else { return None };
        (self.value > 0.0).then(|| sd_interval(self.value, self.n(), divisor.of(self.n()), level))
    }

    fn meaning(&self, x: &Scores, shown: &Shown, digits: Digits) -> Prose {
        let (label, value, centre) = (spoken(&x.label), &shown.value, self.moments().mean);
        let [mean, from, to, shortcut] =
            [centre, centre - self.value, centre + self.value, self.measure.theory().size * self.sd()]
                .map(|x| shown.format.show(x));
        let normal = match self.sd().is_nan() {
            true => String::new(),
            false => format!(" A normal distribution with the same SD would give {shortcut}."),
        };
        match &self.measure {
            Measure::Sd(_) => text!(
                "The mean of {label} is {mean}, and {} of the values lie within one SD of it, from {from} to {to}. \
                 In a normal distribution 68% would.",
                digits.percent(share_of(x, |x| (x - centre).abs() <= self.value * (1.0 + 1e-12)))
            ),
            Measure::Mean => {
                text!("On average, a value of {label} lies {value} from the mean of {mean}.{normal}")
            }
            Measure::Median => {
                text!(
                    "At least half of the values of {label} lie within {value} of the mean of {mean}.{normal}"
                )
            }
            Measure::Quartile(quartiles) if self.value == 0.0 => {
                text!("{}{normal}", quartiles.meaning(digits))
            }
            Measure::Quartile(quartiles) => text!(
                "{} That is a width of {}, and the quartile deviation is half of it.{normal}",
                quartiles.meaning(digits),
                digits.plain(quartiles.width())
            ),
        }
    }
}

impl Estimator for Spread {
    fn about(&self) -> About {
        let method = match self.measure {
            Measure::Sd(_) => "the chi-square distribution, and assumes a normal shape",
            _ => "the classic standard error and Student's t, and assumes a normal shape",
        };
        About { bounds: (0.0, f64::INFINITY), ..About::plain(self.measure.name(), method) }
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn se(&self) -> f64 {
        standard_error(self.measure.theory().error, self.sd(), self.n())
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match self.chi_square(level) {
            Some(interval) => interval.ends.into(),
            // A normal population gives no ties, so its theory says nothing about a spread of 0.
            None if self.value == 0.0 => (f64::NAN, f64::NAN),
            None => self.measure.theory().interval(self.value, self.sd(), self.n(), level),
        }
    }

    fn method_name(&self) -> &'static str {
        if let Measure::Sd(_) = self.measure { "χ²" } else { "t" }
    }

    fn explain_se(&self, page: &mut Page) {
        let Measure::Sd(_) = self.measure else {
            return se_steps(page, self.sd(), self.n(), self.se(), self.measure.theory().error);
        };
        let [sd, root, se] =
            [self.value, (2.0 * self.sampling.size()).sqrt(), self.se()].map(|x| page.digits.worked(x));
        page.equation(
            "SE",
            ["SD / √(2n)".into(), format!("{sd} / √(2 × {})", self.n()), format!("{sd} / {root}"), se],
        );
    }

    fn explain_interval(&self, level: f64, page: &mut Page) {
        let (Measure::Sd(divisor), Some(interval)) = (&self.measure, self.chi_square(level)) else { return };
        let ChiSquareInterval { df, weight, quantiles: [upper, lower], .. } = interval;
        let [sd, df, weight, upper, lower] =
            [self.value, df, weight, upper, lower].map(|x| page.digits.worked(x));
        let formula = format!("SD·√({} / χ²({df})), at the upper and the lower χ²", divisor_symbol(*divisor));
        let filled = format!("{sd} × √({weight} / {upper}) to {sd} × √({weight} / {lower})");
        interval_steps(page, self, level, [formula, filled]);
    }

    fn cautions(&self, page: &mut Page) {
        let Some(x) = self.scores.as_ref().filter(|_| self.misfit().is_none()) else { return };
        let advice = text!(
            "The standard error and the interval assume a normal shape, so they may be well off. \
             ⟦`bootstrap({}({}))` doesn't assume it.⟧",
            self.name().to_lowercase().replace(' ', "_"),
            x.label
        );
        page.caution(cautions::long_tailed(x, page.digits, &advice));
    }

    fn misfit(&self) -> Option<Misfit> {
        let (x, name) = (self.scores.as_ref()?, self.measure.name());
        match self.measure {
            Measure::Sd(_) | Measure::Mean => None,
            Measure::Quartile(_) => {
                heavy_ties(x, &[0.25, 0.75], name, true, |value| format!("are {value}"), &x.label)
            }
            Measure::Median => {
                let mean = self.moments().mean;
                let distances: Vec<f64> = x.iter().map(|x| (x - mean).abs()).collect();
                heavy_ties(&distances, &[0.5], name, true, |far| format!("lie {far} from the mean"), &x.label)
            }
        }
    }

    fn odds_cautions(&self, page: &mut Page) {
        let few = Prose::from(
            "a spread is underestimated more often than not, so these odds are rough. ⟦`ci`¦A confidence interval⟧ allows for that.",
        );
        page.caution(cautions::few_cases(self.n(), few));
    }
}

impl Pictured for Spread {
    fn plot(&self) -> Result<Plot, Fault> {
        let Some(x) = &self.scores else { return estimate::alone(self) };
        Ok(match &self.measure {
            Measure::Quartile(quartiles) => {
                estimate::spread(self, x, quartiles.midpoint(), "midpoint of the quartiles")
            }
            _ => estimate::spread(self, x, self.moments().mean, "mean"),
        })
    }
}

impl Report for Spread {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        cited(self, self.scores.as_ref(), "", digits)
    }

    fn report(&self, page: &mut Page) {
        let shown = match self.misfit() {
            Some(_) => {
                let shown = Shown::of(self, page.digits);
                headline_on(page, [format!("{} = {}", self.name(), shown.value)], &self.sampling);
                shown
            }
            None => estimate_headline(page, self, []),
        };
        match &self.scores {
            Some(x) if self.moments().squares == 0.0 => return page.say(no_spread(x)),
            Some(x) => page.say(self.meaning(x, &shown, page.digits)),
            None => page.say(format!(
                "In a normal distribution, 68% of the scores lie within {} of the mean.",
                shown.value
            )),
        }
        if let Some(misfit) = self.misfit() {
            page.say(misfit.reason);
        } else if shown.has_interval() {
            population(page, self.measure.name(), &shown, ", provided that its shape is normal");
        }
    }

    fn explain(&self, page: &mut Page) {
        let Some(x) = &self.scores else { return self.explain_se(page) };
        let (digits, moments) = (page.digits, self.moments());
        let value = digits.worked(self.value);
        let from_mean = |x: f64| deviation(x, moments.mean);
        let distances = |page: &mut Page, total| {
            mean_step(page, "M", "X", moments.mean, moments.n);
            let line = |case: usize| [x[case], from_mean(x[case]), from_mean(x[case]).abs()];
            by_case(page, x, ["X", "X − M", "|X − M|"], line, total);
        };
        match &self.measure {
            Measure::Sd(divisor) => explain_sd(page, "SD", x, moments, *divisor),
            Measure::Mean => {
                let total = self.value * self.sampling.size();
                distances(page, Some(total));
                page.equation(
                    "M.D.",
                    ["Σ|X − M| / n".into(), format!("{} / {}", digits.worked(total), moments.n), value],
                );
            }
            Measure::Median => {
                distances(page, None);
                in_order(page, "|X − M|", &x.iter().map(|&x| from_mean(x).abs()).collect::<Vec<_>>());
                page.equation("Md.D.", ["the median of |X − M|".into(), value]);
            }
            Measure::Quartile(quartiles) => {
                let difference = quartiles.explain_ends(page);
                page.equation("Q", ["(Q3 − Q1) / 2".into(), format!("({difference}) / 2"), value]);
            }
        }
    }
}
