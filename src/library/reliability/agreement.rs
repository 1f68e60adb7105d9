//! What the measures of agreement between raters, occasions and forms share.

use std::sync::Arc;

use crate::data::{Cases, Cells};
use crate::diagnostic::{Code, Fault};
use crate::library::cautions::very_few_cases;
use crate::library::frame::Items;
use crate::present::Caution;
use crate::text::Prose;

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

pub fn mean_shift(text: Prose) -> Caution {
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

/// Which cases count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    /// Those with a rating from every rater, as in R and SPSS.
    Complete,
    /// The same, unless most cases lack a rater. Then it is every case with two ratings.
    UnlessRotating,
    /// Every case with two ratings.
    Pairable,
}

/// The cases to work on, with their gaps, from `ratings` with all of their rows.
pub fn rated_cases(function: &str, ratings: Items, counted: Counted) -> Result<Items, Fault> {
    let (label, rows, raters) = (&ratings.label, ratings.cases.rows(), ratings.columns.len());
    if raters < 2 {
        return Err(one_rater(Code::Undefined, function, label));
    }
    let chosen = rows.condition().map_or(String::new(), |condition| format!(" where `{condition}`"));
    if rows.count() == 0 {
        return Err(Fault::undefined(format!("There are no rows{chosen} in `{label}` to work on.")));
    }
    if ratings.columns.iter().all(|column| column.missing_count() == 0) {
        return Ok(ratings);
    }
    let mut given = vec![0; rows.count()];
    for column in &ratings.columns {
        given.iter_mut().zip(column.present()).for_each(|(given, present)| *given += usize::from(present));
    }
    let with_at_least = |ratings: usize| given.iter().filter(|&&given| given >= ratings).count();
    let needed = match counted {
        Counted::UnlessRotating if 2 * with_at_least(raters) < with_at_least(2) => 2,
        Counted::Pairable => 2,
        _ => raters,
    };
    match (with_at_least(needed), with_at_least(2)) {
        (_, 0) => Err(Fault::undefined(format!("No row{chosen} of `{label}` has two ratings to compare."))),
        (0, _) => {
            Err(Fault::undefined(format!("No row{chosen} of `{label}` has a rating from every rater."))
                .help("If different raters rated different cases, add `same_raters=false`."))
        }
        (n, _) => {
            let keep: Vec<bool> = given.iter().map(|&given| given >= needed).collect();
            let mut marks: Cells =
                Vec::from_iter(keep.iter().map(|&kept| if kept { 0.0 } else { f64::NAN })).into();
            let cases = Arc::new(Cases::complete(rows.clone(), &mut [&mut marks]));
            let columns = ratings.columns.iter().map(|column| column.kept(&keep, n)).collect();
            Ok(Items { columns, cases, ..ratings })
        }
    }
}
