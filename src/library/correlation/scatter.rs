//! The cautions that a look at the scatterplot would raise.

use std::sync::OnceLock;

use crate::library::prelude::*;
use crate::present::Caution;
use crate::stats::covariance::complete_pairs;
use crate::stats::distribution::{ChiSquare, Distribution};
use crate::stats::moments::{Comoments, Moments};
use crate::stats::scatter::{Curve, Influence, Pile, Scatter};

/// A selection that leaves less than this share of the SD changes a correlation noticeably.
const MATERIAL_CUT: f64 = 0.85;

/// Two variables on the same cases.
pub struct Pair {
    pub x: Scores,
    pub y: Scores,
    pub both: Comoments,
    pub scatter: OnceLock<Scatter>,
}

impl Pair {
    pub fn scatter(&self) -> &Scatter {
        self.scatter.get_or_init(|| Scatter::of(&self.x, &self.y, &self.both))
    }

    pub fn cautions(&self, page: &mut Page) {
        let (scatter, digits) = (self.scatter(), page.digits);
        page.caution(scatter.influence.map(|influence| self.influential(&influence, digits)));
        page.caution(scatter.curve.map(|curve| {
            let (x, y) = if scatter.curve_is_turned { (&self.y, &self.x) } else { (&self.x, &self.y) };
            let call = format!("eta({}, group={}, bins={})", y.label, x.label, bins_for(x.len()));
            let next = format!("`{call}` measures a relation of any shape.");
            nonlinear(&curve, [&x.label, &y.label], &next, digits)
        }));
        page.caution([&self.x, &self.y].into_iter().filter_map(|scores| piled(scores, "weakens r", digits)));
        let cuts = [&self.x, &self.y].map(|scores| cut(scores, digits));
        page.caution(cuts.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, seen)| {
            let [x, y] = [&self.x, &self.y].map(|scores| scores.column.unfiltered().cells().numbers());
            let whole = digits.coefficient(complete_pairs(&x, &y).r());
            restricted(format!(
                "{seen} A narrower range usually weakens a correlation, so this r holds only for a group \
                 selected in this way. In all rows, r = {whole}."
            ))
        }));
    }

    fn influential(&self, Influence { case, rest, stands_out_in_x }: &Influence, digits: Digits) -> Caution {
        let [x, y] =
            [&self.x, &self.y].map(|scores| format!("{} = {}", scores.label, digits.plain(scores[*case])));
        let seen = format!("Row {} ({x}, {y}) lies far from the rest.", self.x.cases.row_number(*case));
        influential(match rest.r().is_nan() {
            true => format!(
                "{seen} Without it {} doesn't vary, so r rests on that one case. Check that it was entered \
                 correctly.",
                if rest.x.squares == 0.0 { &self.x.label } else { &self.y.label },
            ),
            false => format!(
                "{seen} With it r = {}, and without it r = {}. {}",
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
        "{} of the {} cases ({}) share the {end} value of {label}, {}. A {limit} like this hides the \
         differences among them, which usually {effect}. `freq({label})` shows the pile.",
        count(piled),
        count(scores.len()),
        digits.percent(piled as f64 / scores.len() as f64),
        digits.plain(value),
        label = scores.label,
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
    let [chosen, whole] =
        [Moments::of(values), complete_pairs(&all, &all).x].map(|of| of.sd(Divisor::NMinusOne));
    let (left, df) = (chosen / whole, values.len() as f64 - 1.0);
    // A condition on the variable itself makes a cut likely, so less evidence will do.
    let is_named = condition.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == &**label);
    let is_clear = ChiSquare { df }.cdf(df * left * left) < if is_named { 0.1 } else { 0.005 };
    (left < MATERIAL_CUT && is_clear).then(|| {
        let [chosen, whole] = [chosen, whole].map(|sd| digits.measure(sd));
        (
            left,
            format!("Choosing the rows where `{condition}` cuts the SD of {label} from {whole} to {chosen}."),
        )
    })
}
