//! Cohen's d, as an estimate.

use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::stats::t_test::TTest;

pub struct CohensD {
    pub test: TTest,
    /// The SD that it is measured in: `the pooled SD`.
    pub unit: &'static str,
    pub sampling: Sampling,
    pub whole: Whole,
}

result! {
    /// A difference in standard deviations, with its sampling error.
    CohensD as "Estimate": Estimate
}

impl CohensD {
    /// Its size and grade, with `aside` after the size.
    pub fn verdict(&self, shown: &Shown, aside: &str) -> String {
        let (rule, size, (low, high)) = (&DifferenceRules::RULES[0], self.value().abs(), shown.interval);
        let reach = match low < 0.0 && high > 0.0 {
            true if rule.rank(size, shown.format) > 0 => ", but its interval includes 0".into(),
            true => rule.reach(size, (0.0, high.max(-low)), shown.format),
            false => rule.reach(size, (low.abs().min(high.abs()), low.abs().max(high.abs())), shown.format),
        };
        format!(
            "The difference is {} times {}{aside}, which is {}{reach}.",
            shown.format.show(size),
            self.unit,
            rule.cited(size, shown.format),
        )
    }
}

impl Estimator for CohensD {
    fn about(&self) -> About {
        let method = match self.test.unpooled {
            Some(_) => "the standard error of Bonett (2008), which doesn't assume equal variances",
            None => "the noncentral t distribution (Steiger and Fouladi, 1997)",
        };
        About::plain("d", method)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.test.d()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        DifferenceRules::RULES[0].verdict(self.value().abs(), format)
    }

    fn se(&self) -> f64 {
        self.test.d_se()
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.test.d_interval(level)
    }

    fn method_name(&self) -> &'static str {
        if self.test.unpooled.is_some() { "Bonett" } else { "noncentral t" }
    }

    fn cautions(&self, page: &mut Page) {
        self.whole.cautions(page);
    }
}

impl Report for CohensD {
    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        page.say(self.verdict(&shown, ""));
    }

    fn explain(&self, page: &mut Page) {
        let [difference, sd, d] =
            [self.test.difference, self.test.sd, self.value()].map(|x| page.digits.worked(x));
        page.equation("d", [format!("difference / {}", self.unit), format!("{difference} / {sd}"), d]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = Shown::of(self, digits);
        let claim = text!(
            "In units of {}, the difference was ⟨d⟩ = {}",
            apa::with_symbol(self.unit, "SD"),
            shown.value
        );
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(&self.sampling)]))
    }
}
