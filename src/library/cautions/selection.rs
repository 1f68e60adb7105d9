//! What choosing rows does to a relation: it may narrow a range, or hold a third variable constant.

use crate::library::prelude::*;
use crate::stats::covariance::complete_pairs;
use crate::stats::distribution::ChiSquare;
use crate::stats::scatter::lone_extreme;
use crate::text::Form;

/// A selection that leaves less than this share of the SD changes a correlation noticeably.
const MATERIAL_CUT: f64 = 0.85;

pub const WEAKENS: &str = "A narrower range usually weakens a correlation, so this one holds only for a group selected in this way.";

pub const NO_TRUER: &str =
    "Leave out the condition to compare, but the figure for all rows need not be truer.";

/// The `where` that repeats the choice of these rows, with a space before it.
pub fn same_rows(scores: &Scores) -> String {
    scores
        .cases
        .rows()
        .typed_condition()
        .map_or(String::new(), |condition| format!(" where {}", condition.code()))
}

pub fn restricted(text: Prose) -> Caution {
    Caution { code: "restricted_range", text }
}

/// If the choice of rows has clearly cut the spread of the scores: the share of the SD that is left,
/// and a sentence that says so.
pub fn cut(Scores { label, values, column, .. }: &Scores, digits: Digits) -> Option<(f64, Prose)> {
    let condition = column.rows().typed_condition()?;
    // Leaving out a stray case or two narrows the spread too, but selects no group.
    let unfiltered = column.unfiltered();
    if unfiltered.len().saturating_sub(column.len()) <= 2 {
        return None;
    }
    let all = unfiltered.cells().numbers();
    // One stray case can fake a cut from outside the chosen rows, and hide one from inside them.
    let stray = lone_extreme(&all);
    let aside = stray
        .map_or(String::new(), |row| format!(" (without the stray row {})", unfiltered.rows().number(row)));
    let kept = |values: &[f64]| -> Vec<f64> {
        values.iter().copied().filter(|&value| stray.is_none_or(|row| value != all[row])).collect()
    };
    let (values, all) = (kept(values), kept(&all));
    let [chosen, whole] =
        [Moments::of(&values), complete_pairs(&all, &all).x].map(|of| of.sd(Divisor::NMinusOne));
    let (left, df) = (chosen / whole, values.len() as f64 - 1.0);
    // A condition on the variable itself makes a cut likely, so less evidence will do.
    let is_named = is_chosen_on(&condition, label);
    let is_clear = ChiSquare { df }.cdf(df * left * left) < if is_named { 0.1 } else { 0.005 };
    (left < MATERIAL_CUT && is_clear).then(|| {
        let [chosen, whole] = [chosen, whole].map(|sd| digits.measure(sd));
        (
            left,
            text!(
                "Choosing the rows where ⟦`{condition}`¦{}⟧ cuts the SD of {} from {whole} to {chosen}{aside}.", condition.clause("was"),
                spoken(label)
            ),
        )
    })
}

/// What the choice of rows has done to the variable whose spread it cuts most.
pub fn narrowed<'a>(variables: impl IntoIterator<Item = &'a Scores>, digits: Digits) -> Option<Prose> {
    let cuts = variables.into_iter().filter_map(|scores| cut(scores, digits));
    cuts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, seen)| seen)
}

/// The caution on a narrowed range, for a coefficient that isn't worked out again on all rows. Only those of
/// its two variables that have a `spread` are looked at.
pub fn selected([x, y]: [&Scores; 2], spread: &[&Scores], digits: Digits) -> Option<Caution> {
    let seen = narrowed(spread.iter().copied(), digits)?;
    Some(restricted(match ThirdVariables::of(x, &[&y.label]) {
        Some(third) => {
            let next = third.holding(|given| format!("partial_r({}, {}, given={given})", x.label, y.label));
            text!("{seen} {NO_TRUER} {next}")
        }
        None => text!("{seen} {WEAKENS} Leave out the condition to compare."),
    }))
}

/// The variables that a condition reads, none of which is among those being related.
pub struct ThirdVariables(Vec<Label>);

impl ThirdVariables {
    /// For the rows of `scores`, which are related to the variables called `others`.
    pub fn of(scores: &Scores, others: &[&Label]) -> Option<Self> {
        let condition = scores.column.rows().typed_condition()?;
        let is_third = others.iter().chain([&&scores.label]).all(|label| !is_chosen_on(&condition, label));
        is_third.then(|| Self(condition.variables().into_iter().cloned().collect()))
    }

    /// What the third variable may have done, and the `call` that holds it constant.
    pub fn holding(&self, call: impl Fn(&str) -> String) -> Prose {
        match &self.0[..] {
            [only] => text!(
                "The condition is on a third variable, {}, which may itself account for some or all of the \
                 relation there. ⟦`{}` holds it constant and uses every row.⟧",
                spoken(only),
                call(only)
            ),
            _ => text!(
                "The condition is on other variables, which may themselves account for some or all of the \
                 relation there. ⟦`{}` holds them constant, with their names in place of the dots.⟧",
                call("[...]")
            ),
        }
    }
}

/// Whether the condition reads a variable that `label` reads too.
fn is_chosen_on(condition: &Label, label: &Label) -> bool {
    let column =
        |name: &Label| if let Form::Field(_, own) = name.bare() { own } else { &name.typed }.to_lowercase();
    let chosen_on = Vec::from_iter(condition.variables().into_iter().map(column));
    label.variables().into_iter().any(|name| chosen_on.contains(&column(name)))
}
