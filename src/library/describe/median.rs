//! The median.

use super::ties::heavy_ties;
use super::working::{cited, in_order, population, se_steps, share_of};
use crate::library::cautions;
use crate::library::plots::estimate;
use crate::library::prelude::*;
use crate::library::refusals::unless_lost;
use crate::library::working::{explain_margin, interval_steps};
use crate::stats::distribution::StudentT;
use crate::stats::order::{median, order_statistics};
use crate::stats::spread::{median_error, median_interval_places, standard_error};
use crate::value::Misfit;

builtins! {
    /// The median: the middle score.
    ///
    /// Use it when the scores are skewed or have a few extreme ones, which pull the mean but not the median. Its
    /// standard error is the classic one, for a normal population, and doesn't apply if many scores are tied. From
    /// scores, its interval runs between two of them, chosen by their ranks as in the sign test (Thompson, 1936),
    /// and holds for a population of any shape.
    #[formula("SE = 1.2533·SD / √n")]
    #[search("mdn", "middle", "50th percentile", "q2", "midpoint", "p50")]
    #[related(mean, mode, quantile, iqr)]
    #[example("median([12, 15, 11, 18, 14, 41])")]
    #[example("pe median(50, sd=10, n=100)")]
    #[noun("median")]
    #[shortcut(|x| median(x))]
    median {
        /// From scores.
        fn(x: Scores, level: Level, divisor: Divisor) -> Median {
            Median::new(median(&x), OnceLock::new(), divisor, Sampling::of(&x.cases, level), Some(x))
        }

        /// From a published median, with its SD and n.
        fn(median: Number, sd: Named<Sd>, n: Named<SampleSize>, level: Level, divisor: Divisor) -> Median {
            Median::new(median, sd.into(), divisor, Sampling::figures(n, level), None)
        }
    }
}

/// From this share of cases on, ties with the median make "half lie below it" plainly untrue.
pub const MANY_TIES: f64 = 0.1;

struct Median {
    value: f64,
    sd: OnceLock<f64>,
    /// At the level of `sampling`.
    interval: OnceLock<(f64, f64)>,
    divisor: Divisor,
    sampling: Sampling,
    scores: Option<Scores>,
}

result! {
    /// A median with its sampling error.
    #[pictured]
    Median as "Estimate": Estimate
}

impl Median {
    fn new(
        value: f64,
        sd: OnceLock<f64>,
        divisor: Divisor,
        sampling: Sampling,
        scores: Option<Scores>,
    ) -> Self {
        Self { value, sd, interval: OnceLock::new(), divisor, sampling, scores }
    }

    fn n(&self) -> usize {
        self.sampling.n.unwrap_or_default()
    }

    fn sd(&self) -> f64 {
        let x = self.scores.as_deref().unwrap_or_default();
        *self.sd.get_or_init(|| unless_lost(x, Moments::of(x)).sd(self.divisor))
    }

    fn student(&self) -> StudentT {
        StudentT { df: self.sampling.size() - 1.0 }
    }

    fn interval_at(&self, level: f64) -> (f64, f64) {
        let Some(x) = &self.scores else {
            return self.student().interval(self.value, self.se(), level);
        };
        let ends = median_interval_places(x.len(), level).map(|places| order_statistics(x, &places));
        ends.map_or((f64::NAN, f64::NAN), |ends| (ends[0], ends[1]))
    }

    fn split(&self, x: &Scores, value: &str, digits: Digits) -> Prose {
        let (below, above) = (share_of(x, |x| x < self.value), share_of(x, |x| x > self.value));
        match 1.0 - below - above {
            1.0 => no_spread(x),
            0.0 if below == above => {
                text!("Half of the values of {} lie below {value} and half above.", spoken(&x.label))
            }
            tied if tied < MANY_TIES => {
                text!("About half of the values of {} lie below {value} and half above.", spoken(&x.label))
            }
            tied => {
                let [below, tied, above] = [below, tied, above].map(|share| digits.percent(share));
                text!(
                    "The middle value of {} is {value}: {below} lie below it, {tied} on it and {above} above.",
                    spoken(&x.label)
                )
            }
        }
    }
}

impl Estimator for Median {
    fn about(&self) -> About {
        let method = match self.scores {
            Some(_) => "the ranks of the scores (Thompson, 1936), and assumes no particular shape",
            None => "the standard error and Student's t, and assumes a normal shape",
        };
        About::plain("median", method)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn se(&self) -> f64 {
        standard_error(median_error(), self.sd(), self.n())
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match level == self.sampling.level {
            true => *self.interval.get_or_init(|| self.interval_at(level)),
            false => self.interval_at(level),
        }
    }

    fn method_name(&self) -> &'static str {
        if self.scores.is_some() { "from ranks" } else { "t" }
    }

    fn explain_se(&self, page: &mut Page) {
        se_steps(page, self.sd(), self.n(), self.se(), median_error());
    }

    fn explain_interval(&self, level: f64, page: &mut Page) {
        let Some(x) = &self.scores else {
            self.explain_se(page);
            let formula = format!("Mdn ± t({}) × SE", self.n() - 1);
            return explain_margin(page, &formula, self.student().critical(level), self.se(), self, level);
        };
        let Some(places) = median_interval_places(x.len(), level) else { return };
        let [first, last] = places.map(|place| ordinal(place + 1));
        in_order(page, "X", x);
        interval_steps(
            page,
            self,
            level,
            [format!("the {first} to the {last} of {} in order", counted(x.len(), "value"))],
        );
    }

    fn misfit(&self) -> Option<Misfit> {
        let x = self.scores.as_ref()?;
        heavy_ties(x, &[0.5], "median", false, |value| format!("are {value}"), &x.label)
    }

    fn odds_cautions(&self, page: &mut Page) {
        let few = Prose::from(
            "the standard error of a median is rough, and so are its odds. ⟦`ci`¦A confidence interval⟧ gives a safer range.",
        );
        page.caution(cautions::few_cases(self.n(), few));
        let Some(x) = &self.scores else { return };
        let advice = text!(
            "The classic standard error of a median holds only for a normal shape⟦; `bootstrap(median({}))` needs none⟧.",
            x.label
        );
        page.caution(cautions::skewed(x, page.digits, &advice));
    }
}

impl Pictured for Median {
    fn plot(&self) -> Result<Plot, Fault> {
        estimate::centre(self, self.scores.as_ref())
    }
}

impl Report for Median {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        cited(self, self.scores.as_ref(), "", digits)
    }

    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        let mut proviso = ", provided that its shape is normal";
        if let Some(x) = &self.scores {
            page.say(self.split(x, &shown.value, page.digits));
            proviso = "";
        }
        if !shown.has_interval() {
            let cases = counted(self.n(), "case");
            page.say(format!(
                "A sample of {cases} is too small for a {} interval of the median.",
                shown.level
            ));
        } else if shown.interval.0 < shown.interval.1 {
            population(page, "median", &shown, proviso);
        } else if self.sd() > 0.0 {
            page.say("So many cases share that value that the interval holds no other.");
        }
    }

    fn explain(&self, page: &mut Page) {
        let Some(x) = &self.scores else { return self.explain_se(page) };
        in_order(page, "X", x);
        let (digits, half) = (page.digits, x.len() / 2);
        if x.len() % 2 == 1 {
            let middle = format!("the {} of {} in order", ordinal(half + 1), counted(x.len(), "value"));
            return page.equation("Mdn", [middle, digits.worked(self.value)]);
        }
        let middle = order_statistics(x, &[half - 1, half]);
        let formula = format!("the mean of the {} and {} values in order", ordinal(half), ordinal(half + 1));
        let filled = format!("({} + {}) / 2", digits.worked(middle[0]), digits.operand(middle[1]));
        page.equation("Mdn", [formula, filled, digits.worked(self.value)]);
    }
}
