//! How well a confirmatory model fits, and where it doesn't.

use super::result::Cfa;
use super::solution::Solution;
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::confirmatory::{Modification, Parameter};
use crate::stats::distribution::ChiSquare;

/// The conventions of Hu and Bentler (1999) for a good fit.
const GOOD_CFI: f64 = 0.95;
const GOOD_RMSEA: f64 = 0.06;
const GOOD_SRMR: f64 = 0.08;
/// A further loading or correlation below this isn't worth a word, however clear it is.
const MATERIAL_CHANGE: f64 = 0.15;
/// With missing answers, only this many of the largest modification indices are worked out exactly for the reading.
const SHORTLIST: usize = 12;

/// For a paper's paragraph on methods.
pub const SCALED_FOR_DESIGN: &str = "The model was fitted to weighted covariances, and its test was scaled by their sampling errors \
    under the design (Satorra and Bentler, 1994; Oberski, 2014). The fit indices are the robust ones (Brosseau-Liard, Savalei and Li, \
    2012; Brosseau-Liard and Savalei, 2014).";

/// Indices of fit have three decimals, since their conventional limits lie close together.
pub fn index_format(digits: Digits) -> Format {
    Digits(Some(digits.0.unwrap_or(0).max(3))).coefficients()
}

/// The indices that meet their conventions, and those that don't.
pub struct Verdicts {
    pub met: Vec<String>,
    pub missed: Vec<String>,
}

impl Solution {
    pub fn verdicts(&self, digits: Digits) -> Verdicts {
        let (indices, format) = (self.indices(), index_format(digits));
        let mut verdicts = Verdicts { met: vec![], missed: vec![] };
        for (name, value, limit) in [
            ("CFI", indices.cfi(), GOOD_CFI),
            ("RMSEA", indices.rmsea(), GOOD_RMSEA),
            ("SRMR", self.fit.srmr(), GOOD_SRMR),
        ] {
            let (printed, is_floor) = (format.as_printed(value), name == "CFI");
            let rule = format!(
                "{name} of at {} {}",
                if is_floor { "least" } else { "most" },
                Digits::default().coefficient(limit)
            );
            let is_met = if is_floor { printed >= limit } else { printed <= limit };
            if is_met { &mut verdicts.met } else { &mut verdicts.missed }
                .push(format!("{} {rule}", if is_floor { "a" } else { "an" }));
        }
        verdicts
    }

    /// `χ²(98) = 99.24, p = .446, CFI = 1.000, TLI = .999, RMSEA = .004, 90% CI [.000, .020], SRMR = .025`.
    pub fn cited(&self, digits: Digits) -> Vec<Prose> {
        let (indices, format) = (self.indices(), index_format(digits));
        let (low, high) = indices.rmsea_interval();
        let named = |name: &str, value: f64| Prose::from(format!("{name} = {}", format.in_table(value)));
        vec![
            text!(
                "{}χ²({}) = {}",
                if self.problem.data.method.is_scaled() { "scaled " } else { "" },
                indices.test.df,
                digits.measure(indices.test.chi2)
            ),
            apa::p(digits, indices.test.p()),
            named("CFI", indices.cfi()),
            named("TLI", indices.tli()),
            named("RMSEA", indices.rmsea()),
            if low.is_nan() {
                Prose::default()
            } else {
                text!("90% CI [{}, {}]", format.show(low), format.show(high))
            },
            named("SRMR", self.fit.srmr()),
        ]
    }

    pub fn describe_method(&self, page: &mut Page) {
        let method = self.problem.data.method;
        let test = match (method.ordered, method.robust) {
            (true, _) => {
                ", after Muthén (1984), with a scaled and shifted test (Asparouhov and Muthén, 2010)"
            }
            (_, true) => ", with the scaled test of Yuan and Bentler (2000)",
            _ => "",
        };
        page.method(format!(
            "Confirmatory factor models{} were estimated by {}{test}.",
            if method.ordered { " of ordered items" } else { "" },
            method.in_words()
        ));
        page.method("Each factor's variance was fixed at 1.");
        if method.weighted {
            page.method(SCALED_FOR_DESIGN);
        }
    }
}

impl Cfa {
    /// Whether the fit is good by every convention.
    pub fn read_fit(&self, page: &mut Page) -> bool {
        let (indices, Verdicts { met, missed }) =
            (self.solution.indices(), self.solution.verdicts(page.digits));
        if let Err(fault) = self.solution.tested(indices.test.p()) {
            page.say(fault.message.to_string());
            return true;
        }
        if !apa::is_significant(indices.baseline.p(), USUAL_LEVEL) {
            page.say("The items correlate no more than chance would make them, so almost any model would fit, and they may have no factor in common.");
            return true;
        }
        page.say(match (&met[..], &missed[..]) {
            (_, []) => format!("The model fits well by the conventions of Hu and Bentler (1999), which ask for {}.", listed(&met, "and")),
            ([], _) => format!("The model fits poorly: it meets none of the conventions of Hu and Bentler (1999), which ask for {}.", listed(&missed, "and")),
            _ => format!(
                "The model falls short of a good fit. Of the conventions of Hu and Bentler (1999), it has {}, but not {}.",
                listed(&met, "and"),
                listed(&missed, "or")
            ),
        });
        let (format, high) = (index_format(page.digits), indices.rmsea_interval().1);
        page.say(match apa::is_significant(indices.test.p(), USUAL_LEVEL) {
            true if missed.is_empty() => "The chi-square test still finds more misfit than chance would give, as it does for slight flaws in a large sample.".into(),
            true => "The chi-square test finds more misfit than chance would give.".into(),
            false if !missed.is_empty() => "Yet the chi-square test finds no more misfit than chance would give, so with this many cases the evidence is unclear.".into(),
 false if format.as_printed(high) > GOOD_RMSEA => format!(
                "The chi-square test finds no more misfit than chance would give, but the RMSEA could be as high as {}, so these data can't show that the fit is close.",
                format.show(high)
            ),
            false => "The chi-square test finds no more misfit than chance would give, though other models may fit as well.".into(),
        });
        missed.is_empty()
    }

    /// The changes that are too clear to be chance among so many, and large enough to matter.
    fn misfits(&self) -> Vec<Modification> {
        if !self.solution.fit.unsettled.is_empty() {
            return vec![];
        }
        let (fit, factor) = (&self.solution.fit, self.solution.indices().scaling.factor);
        let candidates = fit.candidates();
        let mut all = fit.modifications(&candidates, false);
        all.retain(|own| own.change.abs() >= MATERIAL_CHANGE);
        if self.data().items.has_missing() {
            all =
                fit.modifications(&Vec::from_iter(all.iter().take(SHORTLIST).map(|own| own.parameter)), true);
        }
        let is_clear = |own: &Modification| {
            ChiSquare { df: 1.0 }.upper(own.chi2 / factor.max(1.0)) * (candidates.len() as f64)
                < 1.0 - USUAL_LEVEL
        };
        all.into_iter().take_while(is_clear).collect()
    }

    fn misfit_in_words(&self, Modification { parameter, change, .. }: Modification, digits: Digits) -> Prose {
        match parameter {
            Parameter::Residuals(i, j) => {
                let [observed, implied] =
                    [self.data().samples[0].correlations(), self.implied().correlations()]
                        .map(|r| digits.coefficient(r[(i, j)]));
                text!(
                    "{} and {} correlate {observed} where the model implies {implied}",
                    self.item(i),
                    self.item(j)
                )
            }
            Parameter::Loading { item, factor } => {
                text!(
                    "{} also seems to measure {} (a loading of about {})",
                    self.item(item),
                    self.factor(factor),
                    digits.coefficient(change)
                )
            }
            _ => Prose::default(),
        }
    }

    /// Omega sets what the model implies against the variance that was observed, so misfit can carry it past 1.
    fn impossible_omega(&self, digits: Digits) -> Option<Caution> {
        let (factors, format) = (&self.names().factors[..self.model().factors.len()], digits.coefficients());
        let omegas = factors.iter().enumerate().map(|(own, name)| (name, self.omega(own)));
        let (name, omega) =
            omegas.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|own| format.as_printed(own.1) > 1.0)?;
        let of = if factors.len() > 1 { text!(" for {}", spoken(&**name)) } else { Prose::default() };
        let text = text!(
            "Omega is {}{of}, but no reliability can be above 1. The model implies more shared variance than the total of \
             those items has, so don't report it. Mend the model first, or report alpha.",
            format.show(omega),
        );
        Some(Caution { code: "impossible_value", text })
    }

    pub fn read_misfit(&self, is_good: bool, page: &mut Page) {
        page.caution(self.impossible_omega(page.digits));
        let (found, digits) = (self.misfits(), page.digits);
        let Some(&first) = found.first() else {
            if let (false, Some(gap)) = (is_good, self.residuals().first()) {
                page.say(format!(
                    "No one change to the model would clearly help. The largest gap between a correlation and the model's is {}, for {} and {}.",
                    digits.coefficient(gap.residual.abs()),
                    gap.first,
                    gap.second
                ));
            }
            return;
        };
        let test = if self.data().method.is_scaled() { "the unscaled chi-square" } else { "the chi-square" };
        page.say(text!(
            "{} {}; allowing for that would lower {test} by about {:.0}.",
            if is_good { "One part still stands out:" } else { "The clearest flaw is that" },
            self.misfit_in_words(first, digits),
            first.chi2
        ));
        let further = Vec::from_iter(
            found[1..].iter().take(if is_good { 0 } else { 2 }).map(|&own| self.misfit_in_words(own, digits)),
        );
        if !further.is_empty() {
            page.say(text!("Next, {}.", Prose::joined(further, ", and ")));
        }
        if !is_good && 2 * found.len() >= self.model().items {
            let next = match self.data().method.weighted {
                true => text!("⟦; `factors` shows which⟧"),
                false => text!("⟦; `parallel_analysis` and `factors` show which⟧"),
            };
            return page.say(text!(
                "With {} such flaws, the items may well form other factors than these{next}.",
                count(found.len())
            ));
        }
        let which = if is_good || found.len() == 1 { "this one" } else { "the first of these" };
        let how = match first.parameter {
            Parameter::Residuals(i, j) => {
                let pairs = self
                    .model()
                    .correlated
                    .iter()
                    .chain([&[i, j]])
                    .map(|pair| quoted(&pair.map(|at| &*self.names().items[at]).join(":")))
                    .collect::<Vec<_>>();
                text!("⟦ To allow for {which}, give `correlated=[{}]`.⟧", pairs.join(", "))
            }
            Parameter::Loading { item, factor } => {
                text!("⟦ To allow for {which}, list {} under {} too.⟧", self.item(item), self.factor(factor))
            }
            _ => Prose::default(),
        };
        page.say(text!(
            "Change the model only if the items' content gives a reason, since changes that the data suggest often \
             fail in a new sample (MacCallum, Roznowski and Necowitz, 1992).{how}"
        ));
    }
}
