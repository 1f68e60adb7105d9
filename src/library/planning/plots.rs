//! Power, and the width of an interval, against the size of the sample.

use super::power::Power;
use super::sample_size::SizeForPower;
use super::study::{Study, USUAL_POWER, chance};
use super::width::SizeForWidth;
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::stats::power::MOST_CASES;

const STEPS: usize = 60;
/// The axis goes on to this many times the size that matters.
const REACH: f64 = 2.0;
/// It includes the size that is needed only if the present one isn't squeezed against the axis by that.
const FURTHEST: f64 = 20.0;

/// A curve through whole numbers of cases.
fn curve(from: usize, to: f64, height: &dyn Fn(usize) -> f64) -> Mark {
    let span = to.min(MOST_CASES as f64) - from as f64;
    let mut sizes: Vec<usize> =
        (0..=STEPS).map(|step| from + (span * step as f64 / STEPS as f64) as usize).collect();
    sizes.dedup();
    Mark::Line(sizes.into_iter().map(|n| [n as f64, height(n)]).collect())
}

fn power_plot(study: Study, wanted: f64) -> Plot {
    let (Study { plan, effect, n }, digits) = (study, Digits::default());
    let needed = plan.size(effect, wanted).map(|it| it as f64).filter(|&it| it <= FURTHEST * n as f64);
    let end = (REACH * n as f64).max(1.25 * needed.unwrap_or_default());
    let (power, goal) = (chance(study.power(), digits), level_percent(wanted));
    let panel = Panel::new(
        Axis::counts(study.unit()),
        Axis::written("power", Notation::Percent).including([0.0, 1.0]),
    )
    .with_named(format!("{goal} power"), Mark::Horizontal(wanted), Ink::Guide)
    .with(curve(plan.test.fewest(), end, &|n| plan.power(effect, n)), Ink::Series(0))
    .with_named(format!("n = {}: {power}", count(n)), dots([[n as f64, study.power()]]), Ink::Series(1));
    let caption = text!(
        "The curve gives the power of {} at the {} level, if the population has {}. It is {power} with {}.",
        study.test(),
        study.alpha(),
        study.effect(digits),
        study.sample()
    );
    Plot::single("Power against sample size", caption, panel)
}

impl Pictured for Power {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(power_plot(self.0, USUAL_POWER))
    }
}

impl Pictured for SizeForPower {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(power_plot(self.study, self.wanted))
    }
}

impl Pictured for SizeForWidth {
    fn plot(&self) -> Result<Plot, Fault> {
        let (Self { expected, wanted, level, n }, digits) = (*self, Digits::default());
        let ([estimate, figures], goal) = (self.subject(digits), self.format(digits).show(wanted));
        let up = Axis::written(format!("width of the {} CI", level_percent(level)), self.notation());
        // The smallest samples have intervals so wide that they would flatten the rest of the curve.
        let widths = curve((n / 5).max(expected.fewest()), REACH * n as f64, &|n| expected.width(n, level));
        let panel = Panel::new(Axis::counts(self.unit()), up.including([0.0]))
            .with_named(format!("a width of {goal}"), Mark::Horizontal(wanted), Ink::Guide)
            .with(widths, Ink::Series(0))
            .with_named(
                format!("n = {}", count(n)),
                dots([[n as f64, expected.width(n, level)]]),
                Ink::Series(1),
            );
        let caption = text!(
            "The curve gives the width of the interval of {estimate}, if the sample shows {figures}. It is no wider \
             than {goal} with {} or more.",
            self.sample(n)
        );
        Ok(Plot::single("Width of the interval against sample size", caption, panel))
    }
}
