//! Comparisons of groups as sentences in APA style.

use super::ancova::Ancova;
use super::anova::Anova;
use super::difference::{Comparison, Difference, Samples};
use super::groups::Grouped;
use crate::library::apa::{MOST_LISTED, t_figure};
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::one_way::FTest;

/// `differed significantly`, or its opposite.
fn differed(test: &FTest) -> &'static str {
    match test.f().is_finite() {
        true if apa::is_significant(test.p(), USUAL_LEVEL) => "differed significantly",
        true => "did not differ significantly",
        false if test.explained > 0.0 => "differed, with no error to test against,",
        false => "did not differ",
    }
}

fn described(sample: &Moments, show: impl Fn(f64) -> String) -> Prose {
    let sd = (sample.n > 1).then(|| text!(", ⟨SD⟩ = {}", show(sample.sd(Divisor::NMinusOne))));
    text!("⟨M⟩ = {}", show(sample.mean)) + sd.unwrap_or_default()
}

impl Grouped {
    /// `school (North: ...; South: ...; West: ...)`.
    fn with_figures(&self, figures: impl Fn(usize) -> Prose) -> Prose {
        let groups = self.group.label.noun();
        if self.count() > MOST_LISTED {
            return text!("{groups} ({} groups)", count(self.count()));
        }
        let each = (0..self.count()).map(|place| text!("{}: {}", self.name(place), figures(place)));
        text!("{groups} ({})", Prose::joined(each, "; "))
    }
}

impl Difference {
    pub fn sentence(&self, digits: Digits) -> Prose {
        let (shown, effect) = (Shown::of(self, digits), Shown::of(&self.d(), digits));
        let of = |sample: &Moments| described(sample, |x| shown.format.show(x));
        let ([first, second], level) = (self.names().map(|name| name.noun()), self.sampling.level);
        let [first, second] = match (&self.comparison, &self.source) {
            (Comparison::WithValue { .. }, _) => texts![format!("of {first}"), second],
            (_, Samples::Figures) => ["of the first set of scores", "that of the second"].map(Prose::from),
            (_, Samples::Groups(data)) => {
                let [first, second] = [0, 1].map(|place| data.in_words(place));
                [text!("of {} in {first}", data.y.label.noun()), text!("that in {second}")]
            }
            _ => [text!("of {first}"), text!("that of {second}")],
        };
        let (figures, test) = match &self.comparison {
            Comparison::WithValue { sample, .. } => ([text!(" ({})", of(sample)), Prose::default()], ""),
            Comparison::Paired { samples, .. } => (samples.map(|it| text!(" ({})", of(&it))), "paired "),
            Comparison::Separate { samples, pooled } => (
                samples.map(|it| text!(" ({}, ⟨n⟩ = {})", of(&it), count(it.n))),
                if *pooled { "" } else { "Welch’s " },
            ),
        };
        let relation = apa::compared(self.test.difference, apa::is_significant(self.test.p(), level));
        let of_what =
            if matches!(self.comparison, Comparison::Paired { .. }) { " of the differences" } else { "" };
        apa::sentence(
            text!("The mean {first}{} {relation} {second}{}", figures[0], figures[1]),
            [
                text!("{test}{}", t_figure(self.test.t(), self.test.df, digits)),
                apa::p_at(digits, self.test.p(), level),
                text!("difference = {}", shown.value),
                apa::ci(&shown),
                text!("⟨d⟩{of_what} = {}", effect.value),
                apa::ci(&effect),
                apa::n(&self.sampling),
            ],
        )
    }
}

impl Anova {
    pub fn sentence(&self, digits: Digits) -> Prose {
        let (Grouped { y, sums, .. }, format, welch) = (&self.data, self.format(digits), self.needed_welch());
        let groups = self.data.with_figures(|place| described(&sums.groups[place], |x| format.show(x)));
        let (test, name) = welch.map_or((self.test, "a one-way ANOVA"), |welch| (welch, "Welch’s ANOVA"));
        let shares = [("η²", sums.eta_squared()), ("ω²", sums.omega_squared())]
            .map(|(symbol, share)| text!("{symbol} = {}", digits.coefficient(share)));
        apa::sentence(
            text!("In {name}, the mean of {} {} by {groups}", y.label.noun(), differed(&test)),
            apa::f_test(&test, digits).into_iter().chain(shares).chain([apa::n_of(&y.cases)]),
        )
    }
}

impl Ancova {
    pub fn sentence(&self, digits: Digits) -> Prose {
        let format = self.format(digits);
        let groups = self.data.with_figures(|place| {
            let (mean, se) = self.adjusted(&self.regression.fit, place);
            text!("adjusted ⟨M⟩ = {}, ⟨SE⟩ = {}", format.show(mean), format.show(se))
        });
        let held = some_of(self.covariate_names().iter().map(|name| name.noun()), MOST_LISTED);
        let share = format!("partial η² = {}", digits.coefficient(self.test.share()));
        let slopes = self.slopes_p().is_ok_and(|p| apa::is_significant(p, USUAL_LEVEL)).then(|| {
            text!(
                "but the groups’ slopes differed significantly, {}",
                Prose::joined(apa::f_test(&self.lines().test, digits), ", ")
            )
        });
        apa::sentence(
            text!(
                "Adjusted for {held}, the mean of {} {} by {groups}",
                self.data.y.label.noun(),
                differed(&self.test)
            ),
            apa::f_test(&self.test, digits)
                .into_iter()
                .chain(texts![share, apa::n(&self.regression.sampling)])
                .chain(slopes),
        )
    }
}
