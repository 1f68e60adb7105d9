//! Checks the columns that a design takes its weights from.

use rayon::prelude::*;

use super::design::{Method, USUAL_RHO};
use crate::diagnostic::limits::{COUNTED_CASES, REPLICATES};
use crate::library::prelude::*;
use crate::stats::order::median;

/// The rows that show which method made the replicate weights.
const ROWS_JUDGED: usize = 2_000;
/// A method fits if it gives a single row's total about the right variance: within this factor.
const FIT: f64 = 1.6;

fn fault(message: String, help: &str) -> Fault {
    Fault::new(Code::Design, message).help(help)
}

/// A weight for each position in the table. Those of absent rows are never read.
fn by_position(name: &str, values: Arc<Vec<f64>>, rows: &Rows) -> Result<Arc<Vec<f64>>, Fault> {
    // NaN fails the comparison too.
    if !values.iter().fold(true, |all, &weight| all & (weight >= 0.0)) {
        let place = values.iter().position(|weight| weight.is_nan() || *weight < 0.0).unwrap_or(0);
        let (row, weight) = (rows.number(place), values[place]);
        return Err(match weight.is_nan() {
            true => fault(
                format!("`{name}` is missing in row {row}, and every row needs a weight."),
                "Fill it in, or remove such rows with `drop` before the `design` line.",
            ),
            false => fault(
                format!("`{name}` is {} in row {row}, and a weight can't be negative.", exact(weight)),
                "If that is a code for a missing weight, remove such rows with `drop` before the `design` line.",
            ),
        });
    }
    if rows.is_whole() {
        return Ok(values);
    }
    let mut all = vec![0.0; rows.total()];
    values.iter().enumerate().for_each(|(place, &weight)| all[rows.position(place)] = weight);
    Ok(Arc::new(all))
}

pub fn checked(weight: &Scores, rows: &Rows) -> Result<Arc<Vec<f64>>, Fault> {
    let weights = by_position(&weight.label, weight.values.clone(), rows)?;
    match weight.iter().any(|&weight| weight > 0.0) {
        true => Ok(weights),
        false => Err(Fault::new(
            Code::Design,
            format!("No row has a `{}` above 0, so none would count.", weight.label),
        )),
    }
}

/// The counts, and their sum.
pub fn checked_counts(counts: &Scores, rows: &Rows) -> Result<(Arc<Vec<f64>>, usize), Fault> {
    let (weights, label, total) = (checked(counts, rows)?, &counts.label, counts.iter().sum::<f64>());
    if let Some(place) = counts.iter().position(|count| count.fract() != 0.0) {
        let message = format!(
            "`{label}` is {} in row {}, and a count of cases is a whole number.",
            exact(counts[place]),
            rows.number(place)
        );
        return Err(fault(message, "If these are a survey's sampling weights, give them as `weight=`."));
    }
    if total > COUNTED_CASES as f64 {
        let message = format!(
            "`{label}` adds up to {} cases, and the limit is {}.",
            exact(total),
            count(COUNTED_CASES)
        );
        return Err(Fault::new(Code::Limit, message)
            .help("If these are a survey's sampling weights, give them as `weight=`."));
    }
    Ok((weights, total as usize))
}

pub fn replicate_columns(
    replicates: &Items,
    (label, weights): (&Label, &Arc<Vec<f64>>),
    rows: &Rows,
) -> Result<Vec<Arc<Vec<f64>>>, Fault> {
    let given = replicates.columns.len();
    if given > REPLICATES {
        return Err(Fault::new(
            Code::Limit,
            format!("There are {} replicate weights, and the limit is {}.", count(given), count(REPLICATES)),
        ));
    }
    if given < 2 {
        let message = format!(
            "A sampling error needs at least two replicate weights, and `{}` has {given}.",
            replicates.label
        );
        return Err(fault(message, "Give them all, as in `replicates=columns(\"w_fsturwt*\")`."));
    }
    let columns = replicates
        .names
        .par_iter()
        .zip(&replicates.columns)
        .map(|(name, cells)| by_position(name, cells.numbers(), rows));
    let columns = columns.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    // A replicate may equal the full weights, but only the same column shares their name.
    if replicates.names.iter().any(|name| name.eq_ignore_ascii_case(label)) && columns.contains(weights) {
        let message = format!("The replicate weights include `{label}`, which holds the full weights.");
        return Err(fault(message, "Give a pattern that fits the replicate weights alone."));
    }
    Ok(columns)
}

/// Under any method, the estimated variance of one row's weight is about its square. If `method` is far from that,
/// the weights were made in some other way, and every standard error would be off by a like factor.
pub fn ill_fitting_method(
    columns: &[Arc<Vec<f64>>],
    weights: &[f64],
    rows: &Rows,
    method: Method,
    rho: f64,
) -> Option<Prose> {
    let positions =
        (0..rows.count()).step_by(rows.count() / ROWS_JUDGED + 1).map(|place| rows.position(place));
    let squares = |at: usize| columns.iter().map(|own| (own[at] / weights[at] - 1.0).powi(2)).sum::<f64>();
    // A row that was taken with certainty keeps its weight in every replicate.
    let squares = Vec::from_iter(positions.map(squares).filter(|sum| sum.is_finite() && *sum > 1e-3));
    let usual = Some(&squares).filter(|all| !all.is_empty()).map(|all| median(all))?;
    let fits = |method: Method, rho| (1.0 / FIT..FIT).contains(&(usual * method.factor(columns.len(), rho)));
    if fits(method, rho) {
        return None;
    }
    let others = Vec::from_iter(
        Method::ALL
            .into_iter()
            .filter(|&other| fits(other, USUAL_RHO))
            .map(|other| format!("`method=\"{}\"`", other.word())),
    );
    let advice = match others.is_empty() {
        true => "Check `method=` and `rho=` in the survey's manual, and that each replicate is a whole weight on the scale of `weight=`.".into(),
        false => format!("They look like those of {}. Check the survey's manual.", listed(others.into_iter(), "or")),
    };
    Some(text!(
        "These replicate weights vary {} than this method assumes, so the standard errors may be far too {}. ⟦{advice}⟧",
        if usual * method.factor(columns.len(), rho) > 1.0 { "more" } else { "less" },
        if usual * method.factor(columns.len(), rho) > 1.0 { "large" } else { "small" }
    ))
}
