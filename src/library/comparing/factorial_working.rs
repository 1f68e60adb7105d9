//! An analysis with several factors or measures as it is worked by hand, and as a paper reports it.

use super::effects::SHARE_LEVEL;
use super::factorial::Factorial;
use super::groups::explain_f;
use crate::library::prelude::*;
use crate::stats::factorial::{Correction, Effect};

/// A worked solution or a sentence has room for the effects of three factors.
const MOST_EFFECTS: usize = 7;
/// A worked sum is written out up to this many terms.
const MOST_TERMS: usize = 12;

impl Factorial {
    /// What each mean of an effect's factors has beyond the grand mean and the lower effects.
    fn deviations(&self, factors: &[usize]) -> Vec<f64> {
        let layout = &self.layout;
        let cells = layout.at_each(factors, &layout.averaged());
        let deviation = |parts: &Vec<_>| {
            let term = |dropped: u32| {
                let mut parts = parts.clone();
                let averaged = factors.iter().enumerate().filter(|(bit, _)| dropped >> bit & 1 == 1);
                averaged.for_each(|(_, &at)| parts[at] = crate::stats::factorial::Part::Averaged);
                layout.mean(&parts).value * if dropped.count_ones() % 2 == 1 { -1.0 } else { 1.0 }
            };
            tidied((0..1 << factors.len()).map(term).sum())
        };
        cells.iter().map(deviation).collect()
    }

    fn work_squares(&self, effect: &Effect, name: &str, page: &mut Page) {
        let (digits, groups) = (page.digits, &self.sums[0].groups);
        let is_balanced = self.ancova.is_none() && groups.iter().all(|group| group.n == groups[0].n);
        let (factors, total) = (effect.factors(), digits.worked(effect.test.explained));
        let deviation = match factors.len() {
            1 if is_balanced => "mean − M",
            2 if is_balanced => "mean − row mean − column mean + M",
            _ => {
                let steps = [format!("what the error gains if {name} alone is left out"), total];
                return page.equation(format!("SS {name}"), steps);
            }
        };
        let deviations = self.deviations(&factors);
        let scores = self.sums[0].n * self.sums.len() / deviations.len();
        let squares = match deviations.len() {
            ..=MOST_TERMS => Vec::from_iter(deviations.iter().map(|&x| digits.operand(x) + "²")).join(" + "),
            _ => digits.worked(deviations.iter().map(|x| x * x).sum()),
        };
        let steps =
            [format!("scores in each mean × Σ({deviation})²"), format!("{scores} × ({squares})"), total];
        page.equation(format!("SS {name}"), steps);
    }

    pub fn work(&self, page: &mut Page) {
        let (layout, digits) = (&self.layout, page.digits);
        page.equation(
            "M",
            ["the mean of the cells' means".into(), digits.worked(layout.mean(&layout.averaged()).value)],
        );
        for (place, effects) in self.strata().enumerate().take(MOST_EFFECTS) {
            let error = match self.is_within(&effects[0]) {
                true if layout.factors.len() > layout.cells.between + 1 => {
                    text!("the SS of {} × people", layout.effect_name(&effects[0].parts))
                }
                true if layout.cells.between == 0 => "Σ(score − person's mean − measure's mean + M)²".into(),
                true => "Σ(score − person's mean − cell's mean + group's mean)²".into(),
                false if layout.cells.is_repeated() => {
                    "measures × Σ(a person's mean − their group's mean)²".into()
                }
                false if self.ancova.is_some() => "Σ(score − its cell's line)²".into(),
                false => "Σ(score − its cell's mean)²".into(),
            };
            let name =
                if self.strata().count() == 1 { "error".into() } else { format!("error {}", place + 1) };
            page.equation(format!("SS {name}"), [error, digits.worked(effects[0].test.residual).into()]);
            for effect in effects.iter().take(MOST_EFFECTS) {
                let own = layout.effect_name(&effect.parts);
                self.work_squares(effect, &own, page);
                explain_f(&effect.test, [&own, &name], page);
                let [ss, left] = [effect.test.explained, effect.test.residual].map(|x| digits.worked(x));
                page.equation(
                    "partial η²",
                    [format!("{ss} / ({ss} + {left})"), digits.worked(effect.test.share())],
                );
                let (epsilon, test) =
                    (effect.epsilon(layout.correction), effect.corrected(layout.correction));
                if epsilon < 1.0 {
                    let [epsilon, df1, df2] = [epsilon, test.df1, test.df2].map(|x| digits.worked(x));
                    let before =
                        format!("{epsilon} × {} and {epsilon} × {}", effect.test.df1, effect.test.df2);
                    page.equation(
                        "corrected df",
                        ["epsilon × df".into(), before, format!("{df1} and {df2}")],
                    );
                }
            }
        }
    }

    /// `F(2, 84) = 4.98, p = .009, partial η² = .11, 90% CI [.02, .20]`.
    pub fn figures_of(&self, effect: &Effect, digits: Digits) -> Prose {
        let (low, high) = self.layout.share_interval(effect);
        let [share, from, to] = [effect.test.share(), low, high].map(|x| digits.coefficient(x));
        let interval = low.is_finite().then(|| text!("{} CI [{from}, {to}]", level_percent(SHARE_LEVEL)));
        let size = [text!("partial η² = {share}")].into_iter().chain(interval);
        match apa::f_test(&self.layout.test(effect), digits) {
            none if none.is_empty() => "with no error to test against".into(),
            test => Prose::joined(test.into_iter().chain(size), ", "),
        }
    }

    pub fn sentence(&self, digits: Digits) -> Prose {
        let layout = &self.layout;
        let shape = if self.effects.len() == 1 { "one-way".into() } else { self.shape() };
        let held = layout.held.iter().map(Label::noun);
        let corrected = self.effects.iter().any(|own| own.sphericity.is_some());
        let details = [
            (!layout.held.is_empty()).then(|| format!("adjusted for {}", some_of(held, apa::MOST_LISTED))),
            layout.needs_welch().then(|| "with Welch’s correction".into()),
            (corrected && layout.correction == Correction::GreenhouseGeisser)
                .then(|| "with the Greenhouse–Geisser correction".into()),
            (corrected && layout.correction == Correction::HuynhFeldt)
                .then(|| "with the Huynh–Feldt correction".into()),
        ];
        let lead = text!(
            "In {} {shape} {}{} of {}{} ({})",
            if shape.starts_with('8') || shape.starts_with("11 ") || shape.starts_with("18 ") {
                "an"
            } else {
                "a"
            },
            self.kind(),
            if self.ancova.is_some() { "ANCOVA" } else { "ANOVA" },
            layout.noun,
            String::from_iter(details.into_iter().flatten().map(|detail| format!(" {detail}"))),
            apa::n_inside(&layout.y.cases),
        );
        let (mut listed, few) = (Vec::from_iter(&self.effects), self.effects.len() <= MOST_EFFECTS);
        listed.retain(|own| few || layout.is_significant(own));
        listed.sort_by_key(|own| std::cmp::Reverse(own.factors().len()));
        let clauses = listed.iter().map(|effect| {
            let names =
                Vec::from_iter(effect.factors().into_iter().map(|at| layout.factors[at].label.noun()));
            let subject = match &names[..] {
                _ if self.effects.len() == 1 && layout.cells.is_repeated() => {
                    "the difference between the measures".into()
                }
                [only] => format!("the main effect of {only}"),
                _ => format!("the {} interaction", names.join(" × ")),
            };
            let verdict = match layout.is_significant(effect) {
                true => "was significant",
                false if effect.test.f().is_finite() => "was not significant",
                false => "could not be tested",
            };
            text!("{subject} {verdict}, {}", self.figures_of(effect, digits))
        });
        let rest = (!few)
            .then(|| format!("no{} effect was significant", if listed.is_empty() { "" } else { " other" }));
        text!("{lead}, {}.", Prose::joined(clauses.chain(rest.map(Prose::from)), "; "))
    }
}
