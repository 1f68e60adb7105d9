//! What the tests of Mann and Whitney and of Wilcoxon share.

use super::effect::{Effect, Measure, never_significant};
use crate::diagnostic::limits::EXACT_RANKS;
use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::stats::nonparametric::two_samples::{Approach, RankSumTest, Shift};

choice! {
    pub enum Continuity { Corrected = "corrected", Uncorrected = "uncorrected" }
}

const SHIFT: Measure = Measure {
    name: "shift",
    notation: Notation::Plain,
    bounds: (f64::NEG_INFINITY, f64::INFINITY),
    method: ("Hodges–Lehmann", "the shifts that the test wouldn't reject (Hodges and Lehmann, 1963)"),
};

/// How the p-value of `n` cases is to be found.
pub fn approach(exact: Option<bool>, method: Continuity, n: usize) -> Result<Approach, Fault> {
    if exact == Some(true) && n > EXACT_RANKS {
        let message = format!(
            "There are {} to rank, but the limit for an exact test is {EXACT_RANKS}.",
            counted(n, "case")
        );
        return Err(
            Fault::new(Code::Limit, message).help("Leave out `exact=true` to use the normal approximation.")
        );
    }
    Ok(Approach { exact, corrected: method == Continuity::Corrected })
}

pub fn shift_effect(shift: Shift, meaning: Prose, sampling: &Sampling, whole: Whole) -> Effect {
    let (value, interval) = (shift.value(), Box::new(move |level| shift.interval(level)));
    Effect { measure: &SHIFT, value, se: f64::NAN, interval, meaning, sampling: sampling.clone(), whole }
}

/// `U = 12`, and the z and p that go with it.
pub fn figures(symbol: &str, test: &RankSumTest, digits: Digits) -> Vec<String> {
    let (statistic, p) = (format!("{symbol} = {}", exact(test.statistic)), digits.p(test.p()));
    match test.is_exact() {
        true => vec![statistic, format!("exact {p}")],
        false => vec![statistic, format!("z = {}", digits.measure(test.z())), p],
    }
}

/// The same for a paper.
pub fn cited(symbol: &str, test: &RankSumTest, level: f64, digits: Digits) -> Prose {
    let (statistic, p) =
        (text!("⟨{symbol}⟩ = {}", exact(test.statistic)), apa::p_at(digits, test.p(), level));
    match test.is_exact() {
        true => text!("{statistic}, exact {p}"),
        false => text!("{statistic}, ⟨z⟩ = {}, {p}", digits.measure(test.z())),
    }
}

/// The sentence for a report's paragraph on methods.
pub fn method(name: &str, test: &RankSumTest, page: &mut Page) {
    if !test.is_exact() {
        let with = if test.correction > 0.0 { "with" } else { "without" };
        page.method(format!(
            "Where the {name} test was not exact, it used the normal approximation {with} a correction for continuity."
        ));
    }
}

/// ` (95% CI 1.00 to 3.00)`, if there is an interval.
pub fn in_population(shown: &Shown) -> String {
    match shown.has_interval() {
        true => format!(" ({})", shown.ci()),
        false => String::new(),
    }
}

/// Ties can hold the interval of a shift at 0 however clear the test is.
pub fn coarse_shift(test: &RankSumTest, shift: &Shown, level: f64) -> Option<&'static str> {
    let includes_none = shift.interval.0 <= 0.0 && 0.0 <= shift.interval.1;
    (includes_none && !test.is_untied && apa::is_significant(test.p(), level)).then_some(
        "Tied scores make that a coarse measure, which is why its interval includes 0 although the test is significant.",
    )
}

/// Speaks if `cases` are too few for the test to be significant, or for its approximation. `least_p` is the lowest
/// p-value that so many can give, and `is_small` is whether they are too few for the normal curve.
pub fn few_cases(
    test: &RankSumTest,
    cases: &str,
    least_p: f64,
    is_small: bool,
    level: f64,
) -> Option<Caution> {
    // Ties can take an exact p-value below that of untied scores.
    let least_p = if test.is_exact() { least_p.min(test.p()) } else { least_p };
    never_significant(cases, least_p, level).or_else(|| (is_small && !test.is_exact()).then(|| Caution {
        code: "few_cases",
        text: text!("With only {cases}, the p-value from the normal curve is rough. ⟦Add `exact=true` for an exact one.⟧"),
    }))
}

/// From the statistic to p. `mean` and `sd` are the formulas of its mean and of its SD under chance.
pub fn explain_z(symbol: &str, test: &RankSumTest, mean: [String; 2], sd: [String; 2], page: &mut Page) {
    let digits = page.digits;
    let [statistic, centre, spread, z] =
        [test.statistic, test.mean, test.sd, test.z()].map(|x| digits.worked(x));
    page.equation("M", mean.into_iter().chain([centre.clone()]));
    if test.is_exact() {
        let rule =
            format!("the share of all arrangements of the ranks whose {symbol} is at least as far from M");
        return page.equation("p", [rule, digits.worked(test.p())]);
    }
    page.equation("SD", sd.into_iter().chain([spread.clone()]));
    let half = match test.statistic - test.mean {
        gap if gap == 0.0 || test.correction == 0.0 => "",
        ..0.0 => " + 0.5",
        _ => " − 0.5",
    };
    page.equation(
        "z",
        [format!("({symbol} − M{half}) / SD"), format!("({statistic} − {centre}{half}) / {spread}"), z],
    );
}

/// Σ(t³ − t), after the step that gives it if there are ties.
pub fn explain_tie_term(test: &RankSumTest, page: &mut Page) -> Option<String> {
    let term = (test.ties > 0.0 && !test.is_exact()).then(|| page.digits.worked(test.ties))?;
    page.equation("T", ["Σ(t³ − t), where t is the size of each set of ties".into(), term.clone()]);
    Some(term)
}
