//! The cautions that a look at the scatterplot would raise.

use std::sync::OnceLock;

use super::third::{NO_TRUER, Third, is_chosen_on};
use crate::library::prelude::*;
use crate::present::Caution;
use crate::stats::covariance::{both_present, complete_pairs};
use crate::stats::distribution::{ChiSquare, Distribution};
use crate::stats::moments::{Comoments, Moments};
use crate::stats::one_way::{OneWay, equal_bins};
use crate::stats::order::tally;
use crate::stats::scatter::{Curve, Influence, Pile, Predicted, Scatter, lone_extreme};

/// A selection that leaves less than this share of the SD changes a correlation noticeably.
const MATERIAL_CUT: f64 = 0.85;

const WEAKENS: &str = "A narrower range usually weakens a correlation, so this one holds only for a group selected in this way.";

/// Two variables on the same cases.
pub struct Pair {
    pub x: Scores,
    pub y: Scores,
    pub both: Comoments,
    pub predicted: Predicted,
    pub scatter: OnceLock<Scatter>,
}

impl Pair {
    /// Refuses a single case, and a column that doesn't vary.
    pub fn correlated(x: Scores, y: Scores) -> Result<Self, Fault> {
        let both = Comoments::of(&x, &y);
        must_correlate(&x, &y, &both)?;
        Ok(Self { x, y, both, predicted: Predicted::Either, scatter: OnceLock::new() })
    }

    pub fn scatter(&self) -> &Scatter {
        self.scatter.get_or_init(|| Scatter::predicting(self.predicted, &self.x, &self.y, &self.both))
    }

    pub fn cautions(&self, page: &mut Page) {
        let (scatter, digits) = (self.scatter(), page.digits);
        page.caution(self.stray("r", digits));
        page.caution(scatter.curve.map(|curve| {
            let (x, y) = if scatter.curve_is_turned { (&self.y, &self.x) } else { (&self.x, &self.y) };
            let aside = scatter.influence.map_or(String::new(), |Influence { case, .. }| {
                format!("Both figures leave out row {}. ", x.cases.row_number(case))
            });
            nonlinear(&curve, [&x.label, &y.label], &(aside + &how_to_follow(&curve, x, y)), digits)
        }));
        page.caution([&self.x, &self.y].into_iter().filter_map(|scores| piled(scores, "weakens r", digits)));
        let seen = narrowed([&self.x, &self.y], digits);
        page.caution(seen.map(|seen| restricted(format!("{seen} {}", self.against_all_rows(digits)))));
    }

    /// What the choice of rows has done to r. A stray case that it left out is no part of that.
    fn against_all_rows(&self, digits: Digits) -> String {
        let [all_x, all_y] = [&self.x, &self.y].map(|scores| scores.column.unfiltered().cells().numbers());
        let (x, y) = both_present(&all_x, &all_y);
        let all = Comoments::of(&x, &y);
        let stray = Scatter::of(&x, &y, &all).influence.and_then(|Influence { case, rest, .. }| {
            let place = |xs: &[f64], ys: &[f64]| xs.iter().zip(ys).position(|at| at == (&x[case], &y[case]));
            let is_left_out = place(&self.x, &self.y).is_none() && !rest.r().is_nan();
            Some((place(&all_x, &all_y).filter(|_| is_left_out)? + 1, rest.r()))
        });
        let (rows, whole) = match stray {
            Some((row, r)) => (format!("all rows but the stray row {row}"), r),
            None => ("all rows".into(), all.r()),
        };
        let (own, shown) = (self.both.r(), digits.coefficient(whole));
        if shown == digits.coefficient(own) {
            format!("That can change a correlation, though here it hasn't: in {rows}, r is {shown} too.")
        } else if let Some(third) = Third::of(&self.x, &[&self.y.label]) {
            let (x, y) = (&self.x.label, &self.y.label);
            let next = third.holding(|given| format!("partial_r({x}, {y}, given={given})"));
            format!("In {rows}, r = {shown}, but that need not be the truer figure. {next}")
        } else if own * whole >= 0.0 && own.abs() < whole.abs() {
            format!("{WEAKENS} In {rows}, r = {shown}.")
        } else {
            format!("This correlation holds only for a group selected in this way. In {rows}, r = {shown}.")
        }
    }

    /// The caution on one case that decides r, which the user knows by this `name`.
    pub fn stray(&self, name: &str, digits: Digits) -> Option<Caution> {
        self.scatter().influence.map(|influence| self.influential(&influence, name, digits))
    }

    fn influential(
        &self,
        Influence { case, rest, stands_out_in_x }: &Influence,
        name: &str,
        digits: Digits,
    ) -> Caution {
        let [x, y] =
            [&self.x, &self.y].map(|scores| format!("{} = {}", scores.label, digits.plain(scores[*case])));
        let seen = format!("Row {} ({x}, {y}) lies far from the rest.", self.x.cases.row_number(*case));
        influential(match rest.r().is_nan() {
            true => format!(
                "{seen} Without it {} doesn't vary, so r rests on that one case. Check that it was entered \
                 correctly.",
                spoken(if rest.x.squares == 0.0 { &self.x.label } else { &self.y.label }),
            ),
            false => format!(
                "{seen} With it {name} = {}, and without it r = {}. {}",
                digits.coefficient(self.both.r()),
                digits.coefficient(rest.r()),
                how_to_leave_out(
                    *case,
                    if *stands_out_in_x { [&self.x, &self.y] } else { [&self.y, &self.x] }
                ),
            ),
        })
    }
}

pub fn two_cases(n: usize) -> Result<(), Fault> {
    match n {
        ..2 => Err(Fault::undefined("A correlation needs at least two cases, but there is only one.")),
        _ => Ok(()),
    }
}

/// Refuses two columns that have no correlation. `both` may be the moments of their ranks.
pub fn must_correlate(x: &Scores, y: &Scores, both: &Comoments) -> Result<(), Fault> {
    two_cases(x.len())?;
    must_vary(x, &both.x, "it can't correlate with anything")?;
    must_vary(y, &both.y, "it can't correlate with anything")
}

/// The `where` that repeats the choice of these rows, with a space before it.
pub fn same_rows(scores: &Scores) -> String {
    scores.cases.rows().condition().map_or(String::new(), |condition| format!(" where {condition}"))
}

/// The terms that let a regression follow the curve in `x`: `x, x^2`.
pub fn powers(x: &str, curve: &Curve) -> String {
    let base = if x.contains([' ', '^', '+', '-', '*', '/']) { format!("({x})") } else { x.into() };
    if curve.bends_once { format!("{x}, {base}^2") } else { format!("{x}, {base}^2, {base}^3") }
}

/// Offers `eta` only if its bins show most of what the curve adds: they miss a bend within one bin.
fn how_to_follow(curve: &Curve, x: &Scores, y: &Scores) -> String {
    let (bins, rows) = (bins_for(x.len()), same_rows(x));
    let (values, counts): (Vec<f64>, Vec<usize>) = tally(x).into_iter().unzip();
    let bin_of = equal_bins(&counts, bins);
    let edges: Vec<f64> =
        (1..values.len()).filter(|&at| bin_of[at] > bin_of[at - 1]).map(|at| values[at]).collect();
    let codes: Vec<u32> =
        x.iter().map(|&value| edges.partition_point(|&edge| edge <= value) as u32).collect();
    let (x, y, share) = (&x.label, &y.label, OneWay::of(y, &codes, edges.len() + 1).eta_squared());
    match share >= curve.line + curve.gain / 2.0 {
        true => format!("`eta({y}, group={x}, bins={bins}){rows}` measures a relation of any shape."),
        false => format!("`regress({y}, on=[{}]){rows}` fits the curve.", powers(x, curve)),
    }
}

/// What the choice of rows has done to the variable whose spread it cuts most.
fn narrowed<'a>(variables: impl IntoIterator<Item = &'a Scores>, digits: Digits) -> Option<String> {
    let cuts = variables.into_iter().filter_map(|scores| cut(scores, digits));
    cuts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, seen)| seen)
}

/// The caution on a narrowed range, for a coefficient that isn't worked out again on all rows. Only those of
/// its two variables that have a `spread` are looked at.
pub fn selected([x, y]: [&Scores; 2], spread: &[&Scores], digits: Digits) -> Option<Caution> {
    let seen = narrowed(spread.iter().copied(), digits)?;
    Some(restricted(match Third::of(x, &[&y.label]) {
        Some(third) => {
            let next = third.holding(|given| format!("partial_r({}, {}, given={given})", x.label, y.label));
            format!("{seen} {NO_TRUER} {next}")
        }
        None => format!("{seen} {WEAKENS} Leave out the condition to compare."),
    }))
}

/// Refuses a column that is constant, `so` that something follows, or whose squares can't be held.
pub fn must_vary(scores: &Scores, moments: &Moments, so: &str) -> Result<(), Fault> {
    let label = &scores.label;
    match moments.squares.is_normal() {
        true => Ok(()),
        false if scores.iter().all(|&value| value == scores[0]) => Err(Fault::undefined(format!(
            "`{label}` is {} in {}, so {so}.",
            exact(scores[0]),
            if scores.len() == 1 {
                "the only row used".into()
            } else {
                format!("all {} rows used", count(scores.len()))
            },
        ))),
        false => Err(Fault::undefined(format!(
            "The values of `{label}` are too large or too small to be squared."
        ))
        .help("Put them in another unit first.")),
    }
}

/// A number of bins that can follow a curve and still holds several cases in each.
pub fn bins_for(n: usize) -> usize {
    (n / 10).clamp(3, 10)
}

pub fn influential(text: String) -> Caution {
    Caution { code: "influential_point", text }
}

pub fn restricted(text: String) -> Caution {
    Caution { code: "restricted_range", text }
}

/// Names the case by the first of `variables` in which no other case has its value.
pub fn how_to_leave_out<'a>(case: usize, variables: impl IntoIterator<Item = &'a Scores>) -> String {
    let is_unique = |scores: &&Scores| scores.iter().filter(|&&value| value == scores[case]).count() == 1;
    let Some(scores) = variables.into_iter().find(is_unique) else {
        return "Check that it was entered correctly, and report both figures.".into();
    };
    let earlier =
        scores.cases.rows().condition().map_or(String::new(), |condition| format!("({condition}) and "));
    format!(
        "Check that it was entered correctly; `where {earlier}{} != {}` leaves it out.",
        scores.label, scores[case]
    )
}

pub fn nonlinear(curve: &Curve, [x, y]: [&str; 2], next: &str, digits: Digits) -> Caution {
    let [x, y] = [x, y].map(spoken);
    // Whole percentages are as fine as the comparison is.
    let [line, bent] =
        [curve.line, curve.line + curve.gain].map(|share| digits.percent((share * 100.0).round() / 100.0));
    Caution {
        code: "nonlinear",
        text: format!(
            "With a curve in {x}, {bent} of the variance in {y} is accounted for, against {line} with a \
             straight line. {next}"
        ),
    }
}

/// Scores that pile up at one end of their scale, which has the `effect` named.
pub fn piled(scores: &Scores, effect: &str, digits: Digits) -> Option<Caution> {
    let Pile { value, count: piled, at_ceiling } = Pile::find(scores)?;
    let (end, limit) = if at_ceiling { ("highest", "ceiling") } else { ("lowest", "floor") };
    Some(restricted(format!(
        "{} of the {} cases ({}) share the {end} value of {name}, {}. A {limit} like this hides the \
         differences among them, which usually {effect}. `freq({label})` shows the pile.",
        count(piled),
        count(scores.len()),
        digits.percent(piled as f64 / scores.len() as f64),
        digits.plain(value),
        label = scores.label,
        name = spoken(&scores.label),
    )))
}

/// If the choice of rows has clearly cut the spread of the scores: the share of the SD that is left,
/// and a sentence that says so.
pub fn cut(Scores { label, values, column, .. }: &Scores, digits: Digits) -> Option<(f64, String)> {
    let condition = column.rows().condition()?;
    // Leaving out a stray case or two narrows the spread too, but selects no group.
    if column.rows().total().saturating_sub(column.len()) <= 2 {
        return None;
    }
    let all = column.unfiltered().cells().numbers();
    // One stray case can fake a cut from outside the chosen rows, and hide one from inside them.
    let stray = lone_extreme(&all);
    let aside = stray.map_or(String::new(), |row| format!(" (without the stray row {})", row + 1));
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
            format!(
                "Choosing the rows where `{condition}` cuts the SD of {} from {whole} to {chosen}{aside}.",
                spoken(label)
            ),
        )
    })
}
