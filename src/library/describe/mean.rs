//! The mean.

use super::working::{added, cited, population};
use crate::library::cautions;
use crate::library::plots::estimate;
use crate::library::prelude::*;
use crate::library::refusals::unless_lost;
use crate::library::working::{explain_margin, interval_steps};
use crate::stats::moments::{self, Shape};
use crate::stats::order::median;
use crate::stats::proportion::wilson;
use crate::stats::slices::all_flags;
use crate::stats::t_test::TTest;

builtins! {
    /// The mean: the balance point of a set of scores.
    ///
    /// Use it when the scores are roughly symmetric; a few extreme ones pull it toward them. Its interval
    /// comes from Student's t; for a column of yes and no, Wilson's (1927) takes its place if it would reach 0 or 1.
    /// For each person's average over several items, see `average`.
    #[formula("M = ΣX / n")]
    #[formula("SE = SD / √n")]
    #[search("avg", "arithmetic mean", "expected value", "average", "averageif", "averageifs", "ave")]
    #[related(median, sd, proportion, describe)]
    #[example("mean([12, 15, 11, 18, 14])")]
    #[example("pe mean(102, sd=15, n=500)")]
    #[advice(crate::library::items::advice::across_items)]
    #[noun("mean")]
    #[shortcut(|x| moments::mean(x))]
    mean {
        /// From scores.
        fn(x: Scores, level: Level, divisor: Divisor) -> Mean {
            Mean::new(moments::mean(&x), OnceLock::new(), divisor, Sampling::of(&x.cases, level), Some(x))
        }

        /// From a published mean, with its SD and n.
        fn(mean: Number, sd: Named<Sd>, n: Named<SampleSize>, level: Level, divisor: Divisor) -> Mean {
            let moments = Moments::of_figures(n, mean, sd, divisor);
            Mean::new(mean, moments.into(), divisor, Sampling::figures(n, level), None)
        }
    }
}

pub struct Mean {
    mean: f64,
    /// A simulation asks only for the mean.
    moments: OnceLock<Moments>,
    divisor: Divisor,
    sampling: Sampling,
    scores: Option<Scores>,
    shape: OnceLock<Shape>,
    is_share: OnceLock<bool>,
}

result! {
    /// A mean with its sampling error.
    #[pictured]
    Mean as "Estimate": Estimate
}

impl Mean {
    fn new(
        mean: f64,
        moments: OnceLock<Moments>,
        divisor: Divisor,
        sampling: Sampling,
        scores: Option<Scores>,
    ) -> Self {
        Self { mean, moments, divisor, sampling, scores, shape: OnceLock::new(), is_share: OnceLock::new() }
    }

    fn moments(&self) -> Moments {
        let x = self.scores.as_deref().unwrap_or_default();
        *self.moments.get_or_init(|| unless_lost(x, Moments::of(x)))
    }

    /// The sample that a t test would use, unless the mean is a share.
    pub fn sample(&self) -> Option<Moments> {
        self.flags().is_none().then(|| self.moments())
    }

    /// The t test whose interval is the mean's. It rests on n - 1 whatever the divisor.
    fn test(&self) -> TTest {
        TTest::one_sample(&self.moments(), 0.0)
    }

    /// The scores, if they are all 0 or 1, so that their mean is a share.
    fn flags(&self) -> Option<&Scores> {
        // A column of numbers that are all 1 need not be a yes or a no.
        let could_be = |x: &Scores| self.moments().squares > 0.0 || x.column.kind() != Kind::Number;
        self.scores.as_ref().filter(|x| *self.is_share.get_or_init(|| all_flags(x) && could_be(x)))
    }

    /// Whether the mean is a share, and the t interval reaches the end of its scale.
    fn needs_wilson(&self, (low, high): (f64, f64)) -> bool {
        (low <= 0.0 || high >= 1.0) && self.flags().is_some()
    }

    /// The scores with their skew, if it is clear and material.
    fn long_tail(&self) -> Option<(&Scores, f64)> {
        let x = self.scores.as_ref().filter(|_| self.flags().is_none())?;
        let shape = self.shape.get_or_init(|| Shape::of(x));
        cautions::is_skewed(x, shape).then_some((x, shape.skew))
    }
}

impl Estimator for Mean {
    fn about(&self) -> About {
        if self.flags().is_none() {
            return About::plain("mean", "Student's t distribution");
        }
        let method =
            "Student's t distribution, or from Wilson's (1927) score method where t would reach 0 or 1";
        About { bounds: (0.0, 1.0), ..About::plain("mean", method) }
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.mean
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn beside(&self) -> Option<(&'static str, f64)> {
        self.sample().map(|moments| ("SD", moments.sd(self.divisor)))
    }

    fn se(&self) -> f64 {
        if self.moments().n < 2 {
            f64::NAN
        } else {
            self.moments().sd(self.divisor) / self.sampling.size().sqrt()
        }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        let ends = self.test().interval(level);
        if self.needs_wilson(ends) { wilson(self.value(), self.sampling.size(), level) } else { ends }
    }

    fn method_name(&self) -> &'static str {
        if self.needs_wilson(self.test().interval(self.sampling.level)) { "Wilson" } else { "t" }
    }

    fn explain_interval(&self, level: f64, page: &mut Page) {
        if self.needs_wilson(self.test().interval(level)) {
            return interval_steps(page, self, level, ["Wilson's interval for a share".into()]);
        }
        let test @ TTest { sd, se, df, .. } = self.test();
        explain_sample_sd(page, self.moments(), self.divisor);
        explain_se_of_mean(page, sd, self.sampling.size(), se);
        explain_margin(page, &format!("M ± t({df}) × SE"), test.critical(level), se, self, level);
    }

    fn cautions(&self, page: &mut Page) {
        if let Some(Scores { label, .. }) = self.flags() {
            page.note(text!(
                "The mean of a yes-or-no column is a share⟦, and `proportion({label})` is made for that⟧."
            ));
        }
        page.caution(self.scores.as_ref().and_then(|x| cautions::shrunken::in_subgroup(x, page.digits)));
        let Some((x, skew)) = self.long_tail() else { return };
        if cautions::upsets_a_mean(x.len(), skew) {
            let advice = text!(
                "With only {}, the mean's error and interval may be inaccurate. Check that value⟦, and compare \
                 `median({})`⟧.",
                counted(x.len(), "case"),
                x.label
            );
            page.caution([cautions::one_long_tail(x, skew, page.digits, &advice)]);
        }
    }

    fn odds_cautions(&self, page: &mut Page) {
        let few = Prose::from(
            "these odds are too confident, because the SD is itself uncertain. ⟦`ci`¦A confidence interval⟧ allows for that.",
        );
        page.caution(cautions::few_cases(self.moments().n, few));
    }

    fn explain_se(&self, page: &mut Page) {
        explain_se_of_mean(page, self.moments().sd(self.divisor), self.sampling.size(), self.se());
    }
}

fn explain_se_of_mean(page: &mut Page, sd: f64, n: f64, se: f64) {
    let [sd, n, root, se] = [sd, n, n.sqrt(), se].map(|x| page.digits.worked(x));
    page.equation("SE", ["SD / √n".into(), format!("{sd} / √{n}"), format!("{sd} / {root}"), se]);
}

impl Pictured for Mean {
    fn plot(&self) -> Result<Plot, Fault> {
        estimate::centre(self, self.scores.as_ref())
    }
}

impl Report for Mean {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let sd = (self.moments().n > 1)
            .then(|| text!(" (⟨SD⟩ = {})", digits.measure(self.moments().sd(self.divisor))));
        cited(self, self.scores.as_ref(), sd.unwrap_or_default(), digits)
    }

    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        let value = &shown.value;
        let subject =
            self.scores.as_ref().map_or("The scores".into(), |x| text!("The values of {}", spoken(&x.label)));
        match self.moments() {
            Moments { n: 1, .. } => page.say(
                "With one case, the mean is that case's value, and nothing shows how far off it may be.",
            ),
            Moments { squares, .. } if !squares.is_finite() => page.say(text!(
                "{subject} are too large or too small to be squared, so the mean has no interval."
            )),
            Moments { squares: 0.0, .. } if self.flags().is_none() => {
                page.say(text!("{subject} are all {value}, so the sample shows no sampling error."))
            }
            moments => {
                let sd = page.digits.measure(moments.sd(self.divisor));
                page.say(match self.flags() {
                    Some(Scores { label, .. }) => {
                        text!("`{label}` holds for {} of the cases.", page.digits.percent(moments.mean))
                    }
                    None => text!("{subject} average {value}, with an SD of {sd}."),
                });
                if let Some((x, skew)) = self.long_tail() {
                    let (end, median) =
                        (if skew > 0.0 { "high" } else { "low" }, page.digits.measure(median(x)));
                    page.say(format!(
                        "A long tail of {end} values pulls on the mean; the median is {median}."
                    ));
                }
                population(page, "mean", &shown, "");
                if self.needs_wilson(self.test().interval(self.sampling.level)) {
                    page.say(
                        "That interval is Wilson's, because the usual t interval fails this close to 0 or 1.",
                    );
                }
            }
        }
    }

    fn explain(&self, page: &mut Page) {
        let Some(x) = &self.scores else { return self.explain_se(page) };
        let (digits, n) = (page.digits, count(x.len()));
        let terms = added(x, digits);
        let sum = digits.worked(self.value() * self.sampling.size());
        let steps = [
            Some("ΣX / n".into()),
            terms.map(|terms| format!("({terms}) / {n}")),
            Some(format!("{sum} / {n}")),
        ];
        page.equation("M", steps.into_iter().flatten().chain([digits.worked(self.value())]));
    }
}

/// From an SD that was divided by n to the one that an interval needs.
fn explain_sample_sd(page: &mut Page, moments: Moments, divisor: Divisor) {
    if divisor == Divisor::NMinusOne {
        return;
    }
    let [given, needed] =
        [divisor, Divisor::NMinusOne].map(|divisor| page.digits.worked(moments.sd(divisor)));
    let filled = format!("{given} × √({} / {})", moments.n, moments.n - 1);
    page.equation("SD", ["SD_n × √(n / (n − 1))".into(), filled, needed]);
    page.note("SD_n is the SD with the divisor n. The interval is built on the SD with n − 1, so it is converted first.");
}
