//! How a mediation reads, with its cautions and its picture. None of it claims a cause.

use super::cautions::{clearest_curve, one_case};
use super::mediation::{Equations, Mediation};
use super::predictors::TermName;
use super::regress::Regression;
use crate::library::cautions::few_cases;
use crate::library::cautions::scatter::nonlinear;
use crate::library::plots::estimate::resting_on;
use crate::library::plots::intervals::{self, Ranged};
use crate::library::prelude::*;
use crate::stats::binning::Bins;
use crate::stats::mediation::{MOST_CASES, SETS};
use crate::stats::slices::is_two_valued;

/// With fewer resamples than this beyond each end, the ends move from seed to seed.
const ENOUGH_IN_A_TAIL: f64 = 10.0;
const MOST_BARS: usize = 40;

/// A stray case in one of the equations, or else a curve.
fn faults(regression: &Regression, digits: Digits) -> Option<Caution> {
    let (model, fit) = (regression.model().ok()?, &regression.fit);
    if let Some((case, rest)) = model.design.influence(fit) {
        return Some(one_case(model, fit, case, rest.as_ref(), digits));
    }
    let (curve, x) = clearest_curve(model, fit, None)?;
    let next = "The indirect effect assumes straight lines, so it describes these data poorly.";
    Some(nonlinear(&curve, [x, &model.y.label], next, digits))
}

impl Mediation {
    /// The predictor, the mediator and the outcome.
    fn variables(&self) -> [&Label; 3] {
        let Equations { full, x, .. } = &self.equations;
        [&full.names[*x].predictor, &full.names[x + 1].predictor, &full.outcome]
    }

    fn covariates(&self) -> Vec<&TermName> {
        self.equations.full.names[..self.equations.x].iter().filter(|name| name.starts_predictor).collect()
    }

    pub fn check(&self, page: &mut Page) {
        let (Equations { of_mediator, full, .. }, digits) = (&self.equations, page.digits);
        page.caution(few_cases(full.fit.n, "resamples vary less than new samples would, so the interval may be too narrow. Collect more cases."));
        let mut predicted =
            [full, of_mediator].into_iter().filter_map(|regression| Some(&regression.model().ok()?.y));
        page.caution(predicted.find(|y| is_two_valued(y)).map(|y| Caution {
            code: "two_valued_outcome",
            text: text!(
                "`{}` has only two values, but it is predicted here by a straight line, so the indirect effect is only \
                 rough. ⟦`logistic`¦A logistic regression⟧ is the usual model for that path.",
                y.label
            ),
        }));
        page.caution(faults(full, digits).or_else(|| {
            let Caution { code, text } = faults(of_mediator, digits)?;
            Some(Caution {
                code,
                text: text!("This concerns the prediction of {}. {text}", spoken(&of_mediator.outcome)),
            })
        }));
        let undefined = self.times - self.resamples().len();
        if undefined > 0 {
            page.note(format!(
                "The equations couldn't be fitted in {} of the {}, which {} left out.",
                count(undefined),
                counted(self.times, "resample"),
                agree(undefined, "was", "were"),
            ));
        }
        let needed = (2.0 * ENOUGH_IN_A_TAIL / (1.0 - full.sampling.level)).round() as usize;
        if self.times < needed {
            page.note(text!(
                "With only {}, another seed would give a different interval. ⟦Use `times={needed}` or more.⟧",
                counted(self.times, "resample")
            ));
        }
    }

    fn table(&self, shown: &Shown, digits: Digits) -> Grid {
        let Equations { full, x, .. } = &self.equations;
        let [x, m, y] = [
            full.outline().row_name(Some(*x)),
            full.outline().row_name(Some(x + 1)),
            full.outcome.to_string(),
        ]
        .map(|name| clipped(&name, 18));
        let names =
            [format!("a: {m} on {x}"), format!("b: {y} on {m}"), "direct (c′)".into(), "total (c)".into()];
        let mut grid = Grid::labelled(["", "estimate", "SE", &format!("{} CI", shown.level), "t", "p"]);
        for (name, path) in names.into_iter().zip(self.equations.paths()) {
            grid.row([name].into_iter().chain(path.cells(digits)));
        }
        let interval = if shown.has_interval() {
            format!("{} to {}", shown.low, shown.high)
        } else {
            "undefined".into()
        };
        grid.row(["indirect (a × b)".into(), shown.value.clone(), shown.format.show(self.se()), interval]);
        grid
    }

    /// The standardised effect, and the ends of its interval.
    fn standardised(&self, digits: Digits) -> [String; 3] {
        let (low, high) = self.percentiles(&|effect| self.standardise(effect), self.sampling().level);
        let format = digits.format(Notation::Plain, (high - low) / 4.0);
        [self.standardise(&self.observed()), low, high].map(|x| format.show(x))
    }

    fn excludes_zero(shown: &Shown) -> bool {
        shown.interval.0 > 0.0 || shown.interval.1 < 0.0
    }
}

impl Report for Mediation {
    fn report(&self, page: &mut Page) {
        let (shown, digits) = (estimate_headline(page, self, []), page.digits);
        page.grid(self.table(&shown, digits));
        let ([.., direct, total], [x, m, y]) = (self.equations.paths(), self.variables().map(spoken));
        page.say(match &self.covariates()[..] {
            [] => total.meaning(digits).capitalized() + " (the total effect).",
            given => {
                let given = Prose::some_of(given.iter().map(|name| name.whole()), 4);
                text!("With {given} held constant, {} (the total effect).", total.meaning(digits))
            }
        });
        let kind = if self.has_two_groups { "difference" } else { "slope" };
        page.say(text!(
            "With {m} held constant{}, the {kind} is {} (the direct effect). The total minus the direct effect, {}, is \
             the indirect effect: the part that goes along with differences in {m}.",
            if self.covariates().is_empty() { "" } else { " too" },
            Shown::of(&direct, digits).value,
            shown.value,
        ));
        if shown.has_interval() {
            let [value, low, high] = self.standardised(digits);
            let unit = if self.has_two_groups {
                "between the two groups".into()
            } else {
                text!("for one SD of {x}")
            };
            page.say(text!("That is {value} SDs of {y} {unit} ({} CI {low} to {high}).", shown.level));
            page.say(match Self::excludes_zero(&shown) {
                true => "The interval excludes 0, so the indirect effect is statistically significant.",
                false => "The interval includes 0, so these data don't show an indirect effect, though they don't rule one out.",
            });
        }
        if Self::excludes_zero(&shown) && direct.is_significant() && direct.value * self.value() < 0.0 {
            page.say("The direct and indirect effects have opposite signs, so they offset each other in the total.");
        }
        page.say(text!(
            "These figures don't show what causes what. They could also arise if {y} affects {m}, or if something else \
             affects both."
        ));
        let sets = match self.equations.full.fit.n > MOST_CASES {
            true => format!(" from {} random sets of cases", count(SETS)),
            false => String::new(),
        };
        page.method(format!(
            "The paths of a mediation were estimated by least squares, and the indirect effect was resampled {}{sets}.",
            counted(self.times, "time")
        ));
    }

    fn explain(&self, page: &mut Page) {
        let ([a, b, direct, total], digits) = (self.equations.paths().map(|path| path.value), page.digits);
        let filled = format!("{} × {}", digits.worked(a), digits.operand(b));
        page.equation("indirect", ["a × b".into(), filled, digits.worked(self.value())]);
        let filled = format!("{} + {}", digits.worked(direct), digits.operand(self.value()));
        page.equation("total", ["direct + indirect".into(), filled, digits.worked(total)]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, [.., direct, total]) = (Shown::of(self, digits), self.equations.paths());
        let ([_, m, y], x) =
            (self.variables().map(Label::noun), self.equations.full.names[self.equations.x].in_words());
        let given = match &self.covariates()[..] {
            [] => String::new(),
            given => format!(
                ", controlling for {},",
                some_of(given.iter().map(|name| name.predictor.noun()), apa::MOST_LISTED)
            ),
        };
        let subject = format!("The indirect effect of {x} on {y} through {m}{given} was");
        let claim = match (shown.has_interval(), Self::excludes_zero(&shown)) {
            (false, _) => text!("{subject} ⟨ab⟩ = {}", shown.value),
            (_, excludes) => {
                text!("{subject} {}significant, ⟨ab⟩ = {}", if excludes { "" } else { "not " }, shown.value)
            }
        };
        let interval = shown.has_interval().then(|| {
            apa::ci(&shown) + format!(" (percentile bootstrap, {})", counted(self.times, "resample"))
        });
        Some(text!(
            "{} For the direct effect, {}; for the total effect, {}.",
            apa::sentence(claim, interval.into_iter().chain([apa::n(self.sampling())])),
            direct.figures(digits),
            total.figures(digits)
        ))
    }
}

impl Pictured for Mediation {
    fn plot(&self) -> Result<Plot, Fault> {
        let (shown, level) = (Shown::of(self, Digits::default()), self.sampling().level);
        let ([.., direct, total], [x, m, y]) = (self.equations.paths(), self.variables());
        let rows: [(&str, &dyn Estimator); 3] = [("total", &total), ("direct", &direct), ("indirect", self)];
        let rows = rows.map(|(name, effect)| (name.to_string(), Ranged::of(effect, level)));
        let kind = format!("{} CI", shown.level);
        let effects = intervals::panel(Axis::numbers(format!("slope of {y} on {x}")), "", &kind, rows);
        let mut panels =
            vec![Panel { title: "Effects".into(), ..effects }.with(Mark::Vertical(0.0), Ink::Guide)];
        let mut sentences = vec![text!(
            "The total effect is the sum of the direct effect and the indirect one through {}.",
            spoken(m)
        )];
        if shown.has_interval() {
            let values = Vec::from_iter(self.resamples().iter().map(|effect| effect.value));
            let bins = Bins::of(&values, MOST_BARS);
            let bar =
                |(place, count): (usize, usize)| Rectangle { x: bins.edges(place), y: [0.0, count as f64] };
            let bars = bins.counts(&values).into_iter().enumerate().filter(|(_, count)| *count > 0).map(bar);
            let blank = Panel::new(Axis::numbers("indirect effect"), Axis::counts("resamples"));
            panels.push(
                Panel { title: "Bootstrap".into(), ..blank }
                    .with(Mark::Boxes(bars.collect()), Ink::Shade(0, 90))
                    .with_named(shown.ci(), Mark::Vertical(shown.interval.0), Ink::Series(2))
                    .with_named(shown.ci(), Mark::Vertical(shown.interval.1), Ink::Series(2)),
            );
            sentences.push(text!(
                "The bars count the indirect effects of {}, and the middle {} of them make its interval.",
                counted(values.len(), "resample"),
                shown.level
            ));
        }
        sentences.push(resting_on(self.sampling()));
        let title = format!("Mediation of {y} on {x} through {m}");
        Ok(Plot { title, caption: caption(sentences), panels, ..Plot::default() }
            .on(self.sampling().cases.as_deref()))
    }
}
