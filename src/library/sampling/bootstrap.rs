//! The sampling error of any statistic, found by resampling.

use crate::library::cautions::raised_by;
use crate::library::prelude::*;
use crate::stats::moments::Shape;
use crate::stats::order::quantiles;
use crate::value::show::condition;

builtins! {
    /// The sampling error of any statistic, found by drawing the rows again and again with replacement.
    ///
    /// Use it for a statistic that has no formula for its error, such as the difference between two medians.
    /// Its standard error is the SD of the resampled values, and its interval runs between their percentiles
    /// (Efron and Tibshirani, 1993). The rows must be independent cases, unless a `design` names their clusters.
    /// It fails for a minimum or a maximum, and is rough with few cases.
    #[search("boot", "resample", "resampling", "boot.ci", "percentile interval")]
    #[related(se, ci, pe)]
    #[example("let x = 1..40", "bootstrap(mean(x^2) / mean(x))")]
    #[example("let x = 1..40", "se bootstrap(mean(x), times=5000)")]
    #[noun("bootstrap")]
    bootstrap {
        fn(
            /// The statistic, written out in full.
            e: Resampled,
            /// The number of resamples.
            times: Rounds = 2000,
            level: Level,
        ) -> Bootstrap {
            Bootstrap { sampling: Sampling::of(&e.cases, level), resampled: e, times }
        }
    }
}

/// Below this many cases, percentile intervals are clearly too narrow.
const ENOUGH_CASES: usize = 20;
/// With fewer resamples than this beyond each end, the ends move from seed to seed.
const ENOUGH_IN_A_TAIL: f64 = 10.0;
/// From this skew of the resampled values on, equal odds on both sides mislead.
const LOPSIDED: f64 = 1.5;

pub struct Bootstrap {
    pub resampled: Given<Resampled>,
    times: usize,
    sampling: Sampling,
}

result! {
    /// A statistic with the sampling error that resampling finds.
    #[pictured]
    Bootstrap(it): Estimate {
        /// The number of resamples.
        times["resamples"]: Count = it.times,
        /// The number of resamples in which the statistic was undefined.
        undefined["failed"]: Count = it.undefined(),
        /// The mean of the resampled values, minus the statistic itself.
        bias: Number = Moments::of(&it.resampled.values).mean - it.value(),
    }
}

impl Bootstrap {
    fn undefined(&self) -> usize {
        self.times - self.resampled.values.len()
    }

    /// The statistic's own cautions, without those that a bootstrap words for itself.
    fn inherited(&self, digits: Digits) -> impl Iterator<Item = Caution> {
        let raised = self.resampled.result.as_ref().map(|result| raised_by(&**result, digits));
        let has_few = self.resampled.cases.n() < ENOUGH_CASES;
        raised.into_iter().flatten().filter(move |caution| match caution.code {
            "missing_rows" | "skewed" => false,
            "few_cases" => !has_few,
            _ => true,
        })
    }

    /// One case, or one resample, shows nothing of how the statistic varies.
    fn shows_error(&self) -> bool {
        self.resampled.values.len() > 1 && self.resampled.cases.n() > 1
    }

    /// Whether the resamples vary, but only to one side of the statistic.
    pub fn is_one_sided(&self) -> bool {
        let ends = extremes(&self.resampled.values).filter(|_| self.resampled.values.len() >= 100);
        ends.is_some_and(|(least, most)| least < most && !(least < self.value() && self.value() < most))
    }
}

impl Estimator for Bootstrap {
    fn about(&self) -> About {
        // The condition is printed beside n, and once is enough.
        let (label, chosen) = (&self.resampled.label, condition(self.resampled.cases.rows()));
        let name = label.strip_suffix(&chosen.to_string()).unwrap_or(label).trim_end();
        About {
            notation: self.resampled.notation,
            ..About::plain(name, "the percentiles of the resampled values (Efron and Tibshirani, 1993)")
        }
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.resampled.original
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn se(&self) -> f64 {
        if self.shows_error() { Moments::of(&self.resampled.values).sd(Divisor::NMinusOne) } else { f64::NAN }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        let ends = quantiles(&self.resampled.values, &[(1.0 - level) / 2.0, (1.0 + level) / 2.0]);
        if self.shows_error() { (ends[0], ends[1]) } else { (f64::NAN, f64::NAN) }
    }

    fn method_name(&self) -> &'static str {
        "percentile"
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(self.inherited(page.digits));
        if self.undefined() > 0 {
            page.note(format!(
                "The statistic was undefined in {} of the {} resamples, which {} left out.",
                count(self.undefined()),
                count(self.times),
                agree(self.undefined(), "was", "were"),
            ));
        }
        let needed = (2.0 * ENOUGH_IN_A_TAIL / (1.0 - self.sampling.level)).round() as usize;
        if self.times < needed {
            page.note(text!(
                "With only {}, another seed would give a different error. ⟦Use `times={needed}` or more.⟧",
                counted(self.times, "resample")
            ));
        }
        let n = self.resampled.cases.n();
        page.caution(self.resampled.design_df.filter(|&df| df < ENOUGH_CASES as f64).map(|_| Caution {
            code: "few_cases",
            text: text!(
                "With so few clusters, an interval between percentiles is likely to be too narrow. ⟦`estimate` in \
                 place of `bootstrap` gives one that allows for their number.⟧"
            ),
        }));
        page.caution((2..ENOUGH_CASES).contains(&n).then(|| Caution {
            code: "few_cases",
            text: text!(
                "Resamples of only {n} cases vary less than new samples would, so the error is likely to be \
                 too small. If the statistic has an interval of its own, use that⟦: `ci mean(x)`, for \
                 example⟧."
            ),
        }));
        page.caution(self.is_one_sided().then(|| {
            Caution {
                code: "skewed",
                text: "The resamples never fall on both sides of the statistic, as happens with a minimum, a maximum, \
                   or the median of a short scale. The population's value may well lie on the other side, so \
                   don't rely on this error. A smoother statistic, such as the ⟦`mean`¦mean⟧, resamples better."
                .into(),
            }
        }));
    }

    fn odds_cautions(&self, page: &mut Page) {
        let skew = Shape::of(&self.resampled.values).skew;
        page.caution((skew.abs() >= LOPSIDED && !self.is_one_sided()).then(|| Caution {
            code: "skewed",
            text: text!(
                "The resampled values are skewed (skew = {}), but the odds of a P.E. assume the normal \
                 curve. ⟦Write `ci` in place of `pe` for an interval that¦A confidence interval⟧ follows their real shape.",
                page.digits.measure(skew)
            ),
        }));
    }
}

impl Report for Bootstrap {
    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        let (se, cases) = (self.se(), count(self.resampled.cases.n()));
        let resamples = counted(self.resampled.values.len(), "resample");
        if se.is_nan() {
            return page.say("It takes at least two cases and two resamples to show any sampling error.");
        }
        if se == 0.0 {
            return page.say(format!(
                "All {resamples} gave {}, so resampling these cases shows no error. A new sample could still \
                 differ.",
                self.resampled.values.first().map_or(shown.value, |&value| shown.format.show(value))
            ));
        }
        let Shown { low, high, level, .. } = shown;
        let se = error_format(self, se, page.digits).show(se);
        let drawn = match self.sampling.has_weights() {
            true => "drawn as the design says (Rao and Wu, 1988)",
            false => "drawn with replacement",
        };
        page.say(format!(
            "In {resamples} of the {cases} cases, {drawn}, the statistic had an SD of {se}, \
             which is its standard error. The middle {level} of its values ran from {low} to {high}."
        ));
        if !self.is_one_sided() {
            page.say(format!(
                "If the cases are a random sample, the population's value lies in that range, with about \
                 {level} confidence."
            ));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, se) = (Shown::of(self, digits), self.se());
        let resamples = counted(self.resampled.values.len(), "resample");
        let figures = [
            text!("⟨SE⟩ = {}", error_format(self, se, digits).show(se)),
            apa::ci(&shown).to_string().replace("CI", "percentile CI").into(),
            apa::n(&self.sampling),
        ];
        let claim = text!(
            "In a bootstrap with {resamples}, the estimate of {} was {}",
            spoken(self.resampled.label.entry(&self.name())),
            shown.value
        );
        Some(apa::sentence(claim, figures))
    }
}
