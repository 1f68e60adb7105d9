//! What the readings, refusals and pictures of several functions say of a bank.

use super::bank::Bank;
use crate::diagnostic::limits::RAW_SCORE_POINTS;
use crate::library::prelude::*;

pub const MOST_NAMED: usize = 8;
/// A picture reaches this many SDs of the trait to each side of its mean.
const REACH: f64 = 3.0;
const POINTS: u32 = 120;

pub fn named<'a>(names: impl IntoIterator<Item = &'a Arc<str>>) -> Prose {
    let names: Vec<Prose> = names.into_iter().map(|name| text!("`{name}`")).collect();
    Prose::some_of(names.into_iter(), MOST_NAMED)
}

/// A share that is never rounded to none or to all.
pub fn share(share: f64, digits: Digits) -> String {
    match share {
        ..0.001 => "under 0.1%".into(),
        0.995.. => "over 99%".into(),
        _ => digits.percent(share),
    }
}

pub fn trait_axis() -> Axis {
    Axis::numbers("trait (θ)")
}

impl Bank {
    pub fn k(&self) -> usize {
        self.items().count()
    }

    /// For levels of the trait and their errors.
    pub fn levels(&self, digits: Digits) -> Format {
        digits.format(Notation::Plain, self.population.sd / 20.0)
    }

    /// `a mean of 0 and an SD of 1`.
    pub fn population_in_words(&self, digits: Digits) -> String {
        let shown = |it: f64| if it.fract() == 0.0 { exact(it) } else { self.levels(digits).show(it) };
        format!("a mean of {} and an SD of {}", shown(self.population.mean), shown(self.population.sd))
    }

    /// `0 to 24`.
    pub fn raw_range(&self) -> String {
        let scores = self.form().raw_scores();
        format!("{} to {}", scores.start(), scores.end())
    }

    /// Says what had to be assumed of the table, and which of its items don't count.
    pub fn notes(&self, page: &mut Page) {
        self.note_assumed_model(page);
        let idle = Vec::from_iter(self.entries.iter().filter(|it| it.coded.is_none()).map(|it| &it.name));
        if !idle.is_empty() {
            let (has, is) = (agree(idle.len(), "has", "have"), agree(idle.len(), "is", "are"));
            page.note(text!("In `{}`, {} {has} no parameters and {is} left out.", self.label, named(idle)));
        }
    }

    pub fn note_assumed_model(&self, page: &mut Page) {
        let stepped = self.entries.iter().find(|entry| !entry.model.is_dichotomous());
        if let Some(entry) = stepped.filter(|_| self.is_model_assumed) {
            page.note(text!(
                "`{}` doesn't name the model of its items with several thresholds, so it is taken to be {}.⟦ A column \
                 `model` can name another, such as \"gpcm\".⟧",
                self.label,
                quoted(entry.model.word())
            ));
        }
    }

    /// Refuses a test whose raw scores are too many to work through.
    pub fn must_be_one_test(&self, function: &str) -> Result<(), Fault> {
        let points: usize = self.items().map(|own| own.range()).sum();
        if points <= RAW_SCORE_POINTS {
            return Ok(());
        }
        let message = format!(
            "`{function}` takes a test of at most {} points, but the items of `{}` add up to {}.",
            count(RAW_SCORE_POINTS),
            self.label,
            count(points)
        );
        Err(Fault::new(Code::Limit, message).help("Give it only the bank's rows for the items of one form."))
    }

    /// A curve over the population's range, which is widened to take in `theta`.
    pub fn curve(&self, theta: f64, height: &dyn Fn(f64) -> f64) -> Mark {
        let (low, high) = (self.population.theta(-REACH).min(theta), self.population.theta(REACH).max(theta));
        let thetas = (0..=POINTS).map(|step| low + (high - low) * f64::from(step) / f64::from(POINTS));
        Mark::Line(thetas.map(|theta| [theta, height(theta)]).collect())
    }
}
