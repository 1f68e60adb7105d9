//! A value far from an item's other answers, such as a 99 that stands for "missing".

use crate::data::Cells;
use crate::library::prelude::*;
use crate::present::Caution;
use crate::stats::order::median;

/// A column with more values than this holds scores, not ratings.
const MOST_ANSWERS: usize = 20;
/// Only an item whose SD is this many times the typical one gets a closer look.
const WIDER: f64 = 1.5;
const MOST_NAMED: usize = 4;

/// The far values among an item's sorted `values`, and the rest.
fn split(values: &[f64]) -> Option<(&[f64], &[f64])> {
    let gap = |place: usize| values[place] - values[place - 1];
    let cut = (1..values.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
    let (low, high) = values.split_at(cut);
    let (far, rest) = if low.len() < high.len() { (low, high) } else { (high, low) };
    let span = rest.last()? - rest.first()?;
    let has_nines = far.iter().any(|value| [9.0, 99.0, 999.0, 9999.0].contains(&value.abs()));
    let is_far = (has_nines && gap(cut) >= span.max(4.0)) || (rest.len() > 2 && gap(cut) > 3.0 * span);
    (is_far && far.len() < rest.len()).then_some((far, rest))
}

/// For items with their sorted values. `effect` is a sentence on what the value does to the result.
pub fn stray_value<'a>(items: impl Iterator<Item = (&'a str, &'a [f64])>, effect: &str) -> Option<Caution> {
    let mut found = items.filter_map(|(name, values)| Some((name, split(values)?)));
    let (name, (far, rest)) = found.next()?;
    let others: Vec<String> = found.map(|(name, _)| code(name)).collect();
    let others = match others.len() {
        0 => String::new(),
        _ => format!(" There is such a value in {} too.", some_of(others.iter(), MOST_NAMED)),
    };
    let far: Vec<String> = far.iter().map(|&value| exact(value)).collect();
    let text = format!(
        "`{name}` holds {}, while its other answers run from {} to {}.{others} {effect} If it stands for a missing \
         answer, load the file with `missing=[{}]`.",
        listed(far.iter().cloned(), "and"),
        exact(*rest.first()?),
        exact(*rest.last()?),
        far.join(", ")
    );
    Some(Caution { code: "stray_value", text })
}

/// The different values in order, if they are few.
fn answers(cells: &Cells) -> Option<Vec<f64>> {
    let mut values = vec![];
    for &value in cells.numbers().iter().filter(|value| !value.is_nan()) {
        if !values.contains(&value) {
            values.push(value);
        }
        if values.len() > MOST_ANSWERS {
            return None;
        }
    }
    values.sort_by(f64::total_cmp);
    Some(values)
}

/// For a result that rests on Pearson's correlations.
pub fn stray_score(items: &Items, sds: &[f64]) -> Option<Caution> {
    let typical = median(sds);
    let wide = (0..sds.len()).filter(|&item| sds[item] > WIDER * typical);
    let wide: Vec<(usize, Vec<f64>)> =
        wide.filter_map(|item| Some((item, answers(&items.columns[item])?))).collect();
    stray_value(
        wide.iter().map(|(item, values)| (&*items.names[*item], &values[..])),
        "Such a value counts as a real score here, and swamps the item's correlations.",
    )
}
