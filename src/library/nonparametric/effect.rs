//! The size of what a test found, as an estimate of its own.

use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::library::significance::significance;

/// What kind of effect size it is, and how its interval is made.
pub struct Measure {
    pub name: &'static str,
    pub notation: Notation,
    pub bounds: (f64, f64),
    /// The method's short name, and the words that end the sentence "The interval comes from ...".
    pub method: (&'static str, &'static str),
}

/// A ratio of two positive quantities.
pub const fn ratio(name: &'static str, method: (&'static str, &'static str)) -> Measure {
    Measure { name, notation: Notation::Plain, bounds: (0.0, f64::INFINITY), method }
}

/// An estimate that is one field of a test's result.
pub struct Effect {
    pub measure: &'static Measure,
    pub value: f64,
    /// NaN if the interval isn't built on one.
    pub se: f64,
    pub interval: Box<dyn Fn(f64) -> (f64, f64) + Send + Sync>,
    /// What it is in this result's own terms, to follow "This is".
    pub meaning: Prose,
    pub sampling: Sampling,
    pub whole: Whole,
}

result! {
    /// The size of an effect, with its interval.
    Effect as "Estimate": Estimate
}

impl Effect {
    /// Its figure and its interval for a headline.
    pub fn figures(&self, shown: &Shown) -> [String; 2] {
        let interval = if shown.has_interval() { shown.ci() } else { String::new() };
        [format!("{} = {}", self.measure.name, shown.value), interval]
    }

    /// The same for a paper, which calls it `symbol`.
    pub fn cited(&self, symbol: Prose, digits: Digits) -> [Prose; 2] {
        let shown = self.shown(digits);
        [text!("{symbol} = {}", shown.value), apa::ci(&shown)]
    }

    /// An interval that allows for what chance adds to the estimate shrinks to 0 if the estimate is unusually small.
    /// It would then claim a precision that the data don't have.
    fn is_below_chance(&self, (_, high): (f64, f64)) -> bool {
        self.measure.bounds.0 == 0.0 && high == 0.0
    }

    /// Why its interval isn't shown or lies below it, if chance is the reason.
    pub fn note(&self) -> Option<Prose> {
        let (name, interval) = (self.measure.name, self.interval(self.sampling.level));
        match self.is_below_chance(interval) {
            true => Some(text!("The value of {name} is smaller than chance alone usually gives, so it has no useful interval.")),
            false => (interval.1 < self.value).then(|| {
                text!("Chance makes {name} too large in a sample. The interval allows for that, so it lies below the estimate.")
            }),
        }
    }

    /// With decimals enough for its interval, which may have no standard error to go by.
    pub fn shown(&self, digits: Digits) -> Shown {
        let (level, interval) = (self.sampling.level, self.interval(self.sampling.level));
        let interval = if self.is_below_chance(interval) { (f64::NAN, f64::NAN) } else { interval };
        let format = digits.format(self.measure.notation, (interval.1 - interval.0) / 4.0);
        let [value, low, high] = [self.value, interval.0, interval.1].map(|x| format.show(x));
        Shown { format, interval, value, low, high, level: level_percent(level) }
    }
}

impl Estimator for Effect {
    fn about(&self) -> About {
        let Measure { name, notation, bounds, method } = *self.measure;
        About { name: name.into(), method: method.1, notation, bounds }
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn se(&self) -> f64 {
        self.se
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        (self.interval)(level)
    }

    fn method_name(&self) -> &'static str {
        self.measure.method.0
    }

    fn cautions(&self, page: &mut Page) {
        self.whole.cautions(page);
    }
}

impl Report for Effect {
    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        page.say(text!("This is {}.", self.meaning));
        if let Some(note) = self.note() {
            page.say(note);
        } else if shown.has_interval() {
            page.say(format!(
                "In the population it lies between {} and {}, with {} confidence.",
                shown.low, shown.high, shown.level
            ));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let shown = self.shown(digits);
        let claim = text!("The estimate of {} was {}", self.meaning, shown.value);
        Some(apa::sentence(claim, [apa::ci(&shown), apa::n(&self.sampling)]))
    }
}

/// `The difference is not statistically significant, which doesn't show that there is none.`
pub fn judged(what: impl Into<Prose>, p: f64, level: f64) -> Prose {
    let doubt = if apa::is_significant(p, level) { "" } else { ", which doesn't show that there is none" };
    text!("The {} is {}{doubt}.", what.into(), significance(p, level))
}

/// `differed significantly`, or its opposite.
pub fn differed(p: f64, level: f64) -> &'static str {
    if apa::is_significant(p, level) { "differed significantly" } else { "did not differ significantly" }
}

/// Speaks if `cases` are so few that even `least_p`, the lowest p-value that they can give, isn't significant.
pub fn never_significant(cases: &str, least_p: f64, level: f64) -> Option<Caution> {
    (!apa::is_significant(least_p, level)).then(|| Caution {
        code: "few_cases",
        text: text!(
            "With only {cases}, an exact test can't be significant however large the difference is. Collect more cases."
        ),
    })
}
