//! The shares that a test of goodness of fit expects, and the reasons why some can't be used.

use crate::library::prelude::*;

/// The shares in the order of the values of `x`, which gains an empty category for each name that it lacks.
pub fn named_shares(x: Grouping, expected: &Table) -> Result<(Grouping, Vec<f64>), Fault> {
    let mut values = x.categories.values.clone();
    let mut shares = vec![f64::NAN; values.len()];
    let names = |place: usize| [(x.name(place), place), (bare(&values[place]), place)];
    let places: foldhash::HashMap<String, usize> = (0..values.len()).flat_map(names).collect();
    for NamedColumn { name, column, .. } in expected.columns() {
        let share = if expected.rows().count() == 1 { column.cells().get(0).number() } else { f64::NAN };
        if !(share > 0.0 && share.is_finite()) {
            return Err(Fault::new(
                Code::OutOfRange,
                format!("In `expected`, `{name}` must be one number above 0."),
            ));
        }
        match places.get(&*name) {
            Some(&place) => shares[place] = share,
            None => {
                values.push(Cell::Text((&*name).into()));
                shares.push(share);
            }
        }
    }
    let unnamed =
        Vec::from_iter((0..values.len()).filter(|&at| shares[at].is_nan()).map(|at| literal(&values[at])));
    if !unnamed.is_empty() {
        return Err(Fault::undefined(format!(
            "`expected` has no share for {}, which `{}` has in these rows.",
            some_of(unnamed.iter(), 6),
            x.label
        ))
        .help(
            "Give a share for each value, spelled as it is in the data, or leave its rows out with `where`.",
        ));
    }
    let categories = Arc::new(Categories { codes: x.categories.codes.clone(), values, levels: None });
    Ok((Grouping { categories, ..x }, shares))
}

/// Refuses `k` categories that leave nothing to test, or that don't go with the `expected` shares.
fn check_categories(x: Option<&Grouping>, k: usize, n: f64, expected: Option<usize>) -> Result<(), Fault> {
    let use_counts =
        "If a category has no cases, give all the counts, as in `goodness_of_fit(counts=[12, 0, 8])`.";
    let (message, help) = match (x, expected.filter(|&given| given != k)) {
        (Some(x), _) if k > 1 && k as f64 == n && matches!(x.categories.values[0], Cell::Number(_)) => (
            format!("Each value of `{}` occurs only once, so they don't look like categories.", x.label),
            format!("If they are counts, write `counts={}`. Group scores with `band` first.", x.label),
        ),
        (Some(x), Some(given)) => (
            format!(
                "`expected` has {}, but `{}` has {} in these rows: {}.",
                counted(given, "share"),
                x.label,
                counted(k, "value"),
                some_of(x.categories.values.iter().map(literal), 6)
            ),
            format!("Give a share for each value, in that order. {use_counts}"),
        ),
        (None, Some(given)) => (
            format!("`expected` has {}, but `counts` has {}.", counted(given, "share"), counted(k, "count")),
            "Give a share for each count, in the same order.".into(),
        ),
        _ if k < 2 => {
            ("There is only one category, so there are no shares to compare.".into(), use_counts.into())
        }
        _ if n == 0.0 => {
            ("Every count is 0, so there are no cases to test.".into(), "Check the counts.".into())
        }
        _ => return Ok(()),
    };
    Err(Fault::undefined(message).help(help))
}

/// The expected shares of `k` categories, and what they added up to if that looks like a mistake.
pub fn scaled_shares(
    x: Option<&Grouping>,
    k: usize,
    n: f64,
    expected: Option<Arc<Vec<f64>>>,
) -> Result<(Vec<f64>, Option<f64>), Fault> {
    check_categories(x, k, n, expected.as_ref().map(|given| given.len()))?;
    let given = expected.unwrap_or_else(|| Arc::new(vec![1.0; k]));
    let total: f64 = given.iter().sum();
    // Shares that were rounded to two decimals may miss 1 by half a point each.
    let is_odd = given.iter().all(|&share| share < 1.0) && (total - 1.0).abs() > 0.005 * k as f64;
    Ok((given.iter().map(|share| share / total).collect(), is_odd.then_some(total)))
}

pub fn odd_total(total: Option<f64>, digits: Digits) -> Option<Caution> {
    total.map(|total| Caution {
        code: "impossible_value",
        text: text!(
            "The expected shares add up to {}, so they were scaled to add up to 1. Check them.",
            digits.given(tidied(total))
        ),
    })
}
