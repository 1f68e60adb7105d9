//! The standard error and the confidence interval of any estimate.

use super::advice::needs_estimate;

use crate::library::prelude::*;

builtins! {
    /// The standard error of a statistic: how much it varies from one random sample to the next.
    ///
    /// Each estimate has a formula of its own, which its help names. For a statistic that has none, use
    /// `se bootstrap(...)`. For the error in one person's score, see `sem`.
    #[search("standard error", "stderr", "std.error", "sterr", "sampling error")]
    #[related(pe, ci, bootstrap, sem)]
    #[example("se mean([12, 15, 11, 18, 14])")]
    #[example("se mean(102, sd=15, n=500)")]
    #[advice(needs_estimate)]
    #[noun("standard error")]
    se {
        fn(
            /// A statistic with a sampling error, such as `mean(x)`.
            e: Estimate,
        ) -> StandardError {
            StandardError { value: e.sampling().error("standard error", e.se())?, estimate: e }
        }
    }

    /// The confidence interval of a statistic: the population values that the sample leaves plausible.
    ///
    /// Each estimate has a method of its own, which the reading names. The interval allows for the luck of
    /// random sampling, but not for a sample that was chosen with a bias.
    #[search("confint", "confidence interval", "confidence", "conf.int", "margin of error")]
    #[related(se, pe, bootstrap)]
    #[example("ci mean([12, 15, 11, 18, 14])")]
    #[example("ci(mean(102, sd=15, n=500), level=0.9).low")]
    #[advice(needs_estimate)]
    #[noun("confidence interval")]
    ci {
        fn(
            /// A statistic with a sampling error, such as `mean(x)`.
            e: Estimate,
            /// The confidence level. Without it, the estimate's own is used.
            level: Option<Level>,
        ) -> Interval {
            Interval::new(level.unwrap_or(e.sampling().level), e)?
        }
    }
}

pub struct StandardError {
    pub estimate: Given<Estimate>,
    pub value: f64,
}

result! {
    /// The standard error of an estimate.
    #[pictured]
    StandardError(it) {
        /// The standard error.
        value["se"]: Number = it.value,
    }
}

impl StandardError {
    pub fn format(&self, digits: Digits) -> Format {
        error_format(&*self.estimate, self.value, digits)
    }
}

/// The APA sentence for an estimate with its `error`, which is called `symbol`, if the formula for that applies.
pub fn with_error(estimate: &Given<Estimate>, symbol: &str, error: f64, digits: Digits) -> Option<Prose> {
    let format = error_format(&**estimate, error, digits);
    let figures = [text!("⟨{symbol}⟩ = {}", format.show(error)), apa::n(estimate.sampling())];
    estimate
        .misfit()
        .is_none()
        .then(|| apa::sentence(claim(estimate, &format.show(estimate.value())), figures))
}

fn claim(estimate: &Given<Estimate>, value: &str) -> Prose {
    let is_from_data = estimate.sampling().cases.is_some();
    let of = if is_from_data { text!(" of {}", spoken(&estimate.label)) } else { Prose::default() };
    match estimate.name().as_str() {
        "estimate" => text!("The estimate{of} was {value}"),
        name => text!("The estimate{of} was {} = {value}", apa::symbol(name)),
    }
}

/// Writes the whole reading of the `error` called `symbol` if its formula doesn't apply, and says whether it did.
pub fn reports_misfit(page: &mut Page, estimate: &dyn Estimator, symbol: &str, error: f64) -> bool {
    let Some(misfit) = estimate.misfit() else { return false };
    let shown = Shown::of(estimate, page.digits);
    let error = error_format(estimate, error, page.digits).show(error);
    let figures =
        [format!("{} = {}", estimate.name(), shown.value), format!("{symbol} = {error} (doesn't apply)")];
    headline_on(page, figures, estimate.sampling());
    estimate.cautions(page);
    page.say(misfit.reason);
    if shown.has_interval() && !misfit.spoils_interval {
        let Shown { interval, low, high, level, .. } = shown;
        let reach = if interval.0 == interval.1 {
            format!("holds only {low}")
        } else {
            format!("runs from {low} to {high}")
        };
        page.say(format!("The {level} interval, which holds with ties too, {reach}."));
    }
    true
}

impl Report for StandardError {
    fn report(&self, page: &mut Page) {
        let estimate = &*self.estimate;
        if self.value > 0.0 && reports_misfit(page, estimate, "SE", self.value) {
            return;
        }
        let format = self.format(page.digits);
        let (se, value) = (format.show(self.value), format.show(estimate.value()));
        let spread = se.replace('%', " percentage points");
        headline_on(
            page,
            [format!("SE = {se}"), format!("{} = {value}", estimate.name())],
            estimate.sampling(),
        );
        estimate.cautions(page);
        if self.value == 0.0 {
            return page.say(
                "The standard error is 0 only because this sample gives it no variation to work from. \
                 Another sample could still give a different value.",
            );
        }
        page.say(format!(
            "Other random samples of this size would not give exactly {value}: their values would scatter \
             around the population's with an SD of about {spread}."
        ));
        if estimate.sampling().has_weights() {
            return page
                .say("Halving that error takes a sample of the same design that is four times as large.");
        }
        let cases = estimate.sampling().n.map(|n| format!(", about {}", count(n * 4))).unwrap_or_default();
        page.say(format!("Halving that error takes four times as many cases{cases}."));
    }

    fn explain(&self, page: &mut Page) {
        self.estimate.explain_se(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        with_error(&self.estimate, "SE", self.value, digits)
    }
}

pub struct Interval {
    pub estimate: Given<Estimate>,
    pub level: f64,
    pub low: f64,
    pub high: f64,
}

result! {
    /// A confidence interval.
    #[pictured]
    Interval(it) {
        /// The lower end.
        low["lower", "lo", "min"]: Number = it.low,
        /// The upper end.
        high["upper", "hi", "max"]: Number = it.high,
        /// The confidence level.
        level["confidence"]: Probability = it.level,
    }
}

impl Interval {
    fn new(level: f64, estimate: Given<Estimate>) -> Result<Self, Fault> {
        let (low, high) = estimate.interval(level);
        let end = |end| estimate.sampling().error("interval", end);
        Ok(Self { low: end(low)?, high: end(high)?, level, estimate })
    }
}

impl Report for Interval {
    fn report(&self, page: &mut Page) {
        let estimate = &*self.estimate;
        let shown = Shown::at(estimate, self.level, page.digits);
        let misfit = estimate.misfit().filter(|misfit| misfit.spoils_interval);
        let interval = if misfit.is_some() { format!("no {} CI", shown.level) } else { shown.ci() };
        headline_on(page, [interval, format!("{} = {}", estimate.name(), shown.value)], estimate.sampling());
        estimate.cautions(page);
        let Shown { low, high, level, .. } = shown;
        if let Some(misfit) = misfit {
            return page.say(misfit.reason);
        }
        if self.low == self.high {
            return page.say(format!(
                "The interval has no width, because this sample varies too little to show its error. \
                 That doesn't prove that the population's value is exactly {low}."
            ));
        }
        page.say(text!(
            "If the sample is random, the population's value lies between {low} and {high}, with {level} \
             confidence: about {level} of intervals made in this way contain it. The interval comes from {}.",
            Prose::from(estimate.about().method)
        ));
    }

    fn explain(&self, page: &mut Page) {
        self.estimate.explain_interval(self.level, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (estimate, shown) = (&*self.estimate, Shown::at(&*self.estimate, self.level, digits));
        let is_sound = estimate.misfit().is_none_or(|misfit| !misfit.spoils_interval);
        is_sound.then(|| {
            apa::sentence(claim(&self.estimate, &shown.value), [apa::ci(&shown), apa::n(estimate.sampling())])
        })
    }
}
