//! The cautions that results of several topics raise. Each says what was seen and what to type next.

pub mod scatter;
pub mod selection;
pub mod shape;
pub mod shrunken;
pub mod stray_value;

use std::fmt::Display;

use std::sync::Arc;

use super::frame::Scores;
use crate::data::Cases;
use crate::present::{Caution, Digits, Page, Report};
use crate::stats::moments::Shape;
use crate::stats::order::{extremes, l_skew_ratio};
use crate::text::words::{count, counted};
use crate::text::{Label, text};

/// From this share of incomplete rows on, those that remain may well be a different group.
const MANY_MISSING: f64 = 0.2;

/// The help for items that hardly anyone answered in full.
pub const FEW_COMPLETE_ROWS: &str = "Choose columns that the same people answered; `describe(data)` shows the gaps. If people got different sets of items, `irt` can put them all on one scale.";

pub fn missing_rows(cases: &Cases, digits: Digits) -> Option<Caution> {
    let share = cases.left_out() as f64 / cases.rows().count() as f64;
    (share >= MANY_MISSING && cases.left_out() > 1).then(|| Caution {
        code: "missing_rows",
        text: text!(
            "{} of the {} rows ({}) were left out for missing values. If those people differ from the rest, \
             this result doesn't hold for the whole group. ⟦`describe(data)` shows where the gaps are.⟧",
            count(cases.left_out()),
            count(cases.rows().count()),
            digits.percent(share),
        ),
    })
}

/// Below this many cases, the classic standard errors and their normal odds are only rough.
pub const ENOUGH_CASES: usize = 30;
/// Below this many, a correlation or a reliability says next to nothing about the population.
pub const VERY_FEW_CASES: usize = 10;

/// Speaks below [`ENOUGH_CASES`]. `consequence` ends the sentence "With only 12 cases, ..." and says what to type.
pub fn few_cases(n: usize, consequence: impl Display) -> Option<Caution> {
    (n < ENOUGH_CASES).then(|| Caution {
        code: "few_cases",
        text: text!("With only {}, {consequence}", counted(n, "case")),
    })
}

/// As [`few_cases`], below [`VERY_FEW_CASES`].
pub fn very_few_cases(n: impl Into<Option<usize>>, consequence: impl Display) -> Option<Caution> {
    few_cases(n.into().filter(|&n| n < VERY_FEW_CASES)?, consequence)
}

/// A skew from this size on moves the shares of the normal curve by enough to matter.
const MATERIAL_SKEW: f64 = 0.8;
/// Standard errors by which it must differ from 0.
const CLEAR_SKEW: f64 = 2.2;

/// Kurtosis strays further than skew does in normal samples, so it needs more standard errors.
const CLEAR_KURTOSIS: f64 = 4.0;
const MATERIAL_KURTOSIS: f64 = 1.0;

/// Up to this many cases, the skew itself is too erratic to be the only evidence.
const SMALL_SAMPLE: usize = 50;

/// Whether the skew of `values`, whose shape is given, is both clear and material.
pub fn is_skewed(values: &[f64], shape: &Shape) -> bool {
    let (size, se) = (shape.skew.abs(), shape.skew_se);
    match values.len() {
        ..5 => false,
        // A small sample understates its population's skew, so less of it is material.
        5..=SMALL_SAMPLE => {
            let leans = || l_skew_ratio(values) * shape.skew.signum() >= CLEAR_SKEW;
            size >= 1.5 * CLEAR_SKEW * se || (size >= 0.75 * MATERIAL_SKEW && leans())
        }
        _ => size >= MATERIAL_SKEW.max(CLEAR_SKEW * se),
    }
}

/// Whether `n` cases are too few for the errors of a mean to be near normal: Cochran's rule, as Sugden, Smith and
/// Jones (2000) mended it for Student's t.
pub fn upsets_a_mean(n: usize, skew: f64) -> bool {
    n as f64 <= 28.0 + 25.0 * skew * skew
}

/// Speaks if the scores are clearly and materially skewed. `consequence` is whole sentences that follow what was
/// seen: what doesn't hold, and what to type.
pub fn skewed(x: &Scores, digits: Digits, consequence: impl Display) -> Option<Caution> {
    let shape = Shape::of(x);
    is_skewed(x, &shape).then(|| one_long_tail(x, shape.skew, digits, consequence))
}

/// As [`skewed`], but it also speaks if both tails are long, which upsets the sampling error of a spread as much.
pub fn long_tailed(x: &Scores, digits: Digits, consequence: impl Display) -> Option<Caution> {
    let shape = Shape::of(x);
    if is_skewed(x, &shape) {
        return Some(one_long_tail(x, shape.skew, digits, consequence));
    }
    (shape.kurtosis >= MATERIAL_KURTOSIS.max(CLEAR_KURTOSIS * shape.kurtosis_se)).then(|| Caution {
        code: "skewed",
        text: text!(
            "Extreme values of `{}` are more common than in a normal distribution (kurtosis = {}). {consequence}",
            x.label,
            digits.measure(shape.kurtosis),
        ),
    })
}

/// The caution of [`skewed`], for scores that are known to call for it.
pub fn one_long_tail(x: &Scores, skew: f64, digits: Digits, consequence: impl Display) -> Caution {
    long_tail_to(x, end_of_tail(x, skew), skew, digits, consequence)
}

/// The case that lies furthest out on the side of the skew.
pub fn end_of_tail(values: &[f64], skew: f64) -> usize {
    let (lowest, highest) = extremes(values).unwrap_or_default();
    let farthest = if skew > 0.0 { highest } else { lowest };
    values.iter().position(|&value| value == farthest).unwrap_or(0)
}

/// As [`one_long_tail`], where the tail ends at `case`.
pub fn long_tail_to(
    x: &Scores,
    case: usize,
    skew: f64,
    digits: Digits,
    consequence: impl Display,
) -> Caution {
    let (end, row) = (if skew > 0.0 { "high" } else { "low" }, x.cases.row_number(case));
    let (label, skew, farthest) = (&x.label, digits.measure(skew), digits.plain(x[case]));
    let text = text!(
        "The values of `{label}` have a long tail at the {end} end (skew = {skew}), out to {farthest} in row {row}. \
         {consequence}"
    );
    Caution { code: "skewed", text }
}

/// For a summary under `where` or `by` of `call`, which standardises or ranks.
pub fn subgroup_norms(call: &Label) -> Caution {
    Caution {
        code: "subgroup_norms",
        text: text!(
            "`{call}` was worked out within the chosen rows, so they are compared only with themselves. ⟦To compare \
             them with everyone, name it first, `let standing = {call}`, and use `standing` in its place.⟧"
        ),
    }
}

/// The cautions of another result's reading.
pub fn raised_by(result: &dyn Report, digits: Digits) -> Vec<Caution> {
    let mut page = Page::new(digits);
    result.report(&mut page);
    page.cautions
}

/// The result that an estimate is a field of, if it is one.
#[derive(Clone, Default)]
pub struct Whole(pub Option<Arc<dyn Report>>);

impl Whole {
    pub fn of(result: &(impl Report + Clone + 'static)) -> Self {
        Self(Some(Arc::new(result.clone())))
    }

    /// Its cautions, which hold for its parts too. The part's own headline speaks of missing rows.
    pub fn cautions(&self, page: &mut Page) {
        let Some(whole) = &self.0 else { return };
        let mut raised = raised_by(&**whole, page.digits);
        raised.retain(|caution| caution.code != "missing_rows" && !page.cautions.contains(caution));
        page.caution(raised);
    }
}
