//! What the measures of agreement between raters, occasions and forms share.

use crate::diagnostic::{Code, Fault};
use crate::library::cautions::very_few_cases;
use crate::present::Caution;

/// A gap between two means, in SDs, from which scores can't stand in for each other: Cohen's small effect.
const MATERIAL_SHIFT: f64 = 0.2;
const CLEAR_SHIFT: f64 = 0.01;

/// Whether a gap between means, with this p-value, is both clear and material beside the scores' `sd`.
pub fn is_shifted(gap: f64, sd: f64, p: f64) -> bool {
    p < CLEAR_SHIFT && is_material(gap, sd)
}

pub fn is_material(gap: f64, sd: f64) -> bool {
    gap.abs() >= MATERIAL_SHIFT * sd
}

pub fn mean_shift(text: String) -> Caution {
    Caution { code: "mean_shift", text }
}

pub fn few_rated(n: usize) -> Option<Caution> {
    let consequence =
        "one rating more or less could change the picture. Have more cases rated before you rely on this.";
    very_few_cases(n, consequence)
}

pub fn one_rater(code: Code, function: &str, label: &str) -> Fault {
    Fault::new(code, format!("`{function}` compares two or more raters, but `{label}` has only one column."))
        .help("Give one column for each rater.")
}
