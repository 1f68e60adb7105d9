//! The traps that alpha looks for among its items.

use super::alpha::Alpha;
use crate::data::names::plain;
use crate::library::cautions::{VERY_FEW_CASES, few_cases};
use crate::library::prelude::*;
use crate::present::Caution;
use crate::stats::alpha::{covariance_of_totals, keys};
use crate::stats::item_structure::{Split, Structure};
use crate::stats::order::extremes;

const MOST_NAMED: usize = 8;

pub fn cautions(alpha: &Alpha, page: &mut Page) {
    let (structure, n, digits) = (Structure::of(alpha.matrix()), alpha.items.cases.n(), page.digits);
    page.caution(reversed(alpha, &structure.reversed(), digits));
    page.caution(constant(alpha, digits));
    page.caution(structure.split().map(|split| two_things(alpha, &split, digits)));
    page.caution(too_few(n, alpha.method.name));
}

pub fn too_few(n: usize, name: &str) -> Option<Caution> {
    let consequence = format!("{name} can be far from the population's. Collect more before you rely on it.");
    few_cases(n, &consequence).filter(|_| n < VERY_FEW_CASES)
}

/// The result's value if `items` counted `key` times in the total.
fn rescored(alpha: &Alpha, items: &[usize], key: f64) -> f64 {
    (alpha.method.rescored)(alpha, &keys(alpha.variances.k, items, key))
}

fn named(alpha: &Alpha, items: &[usize]) -> String {
    some_of(items.iter().map(|&item| &alpha.items.names[item]), MOST_NAMED)
}

fn reversed(alpha: &Alpha, found: &[(usize, f64)], digits: Digits) -> Option<Caution> {
    let (items, k): (Vec<usize>, _) = (found.iter().map(|found| found.0).collect(), alpha.variances.k);
    let (matrix, rest) = (alpha.matrix(), keys(k, &items, 0.0));
    let rest_variance = covariance_of_totals(matrix, &rest, &rest);
    // The figure quoted is the one that a user can check, with the plain total of the other items. If one item
    // on a far wider scale swamps that total, it is the one with their standardized total.
    let with_rest = |&(item, standardized): &(usize, f64)| {
        let shared: f64 = (0..k).map(|other| rest[other] * matrix.covariance(item, other)).sum();
        let r = shared / (matrix.covariance(item, item) * rest_variance).sqrt();
        if r < 0.0 { r.max(-1.0) } else { standardized }
    };
    let correlations: Vec<f64> = found.iter().map(with_rest).collect();
    let (strongest, weakest) = extremes(&correlations)?;
    let mut r = vec![digits.coefficient(weakest), digits.coefficient(strongest)];
    r.dedup();
    let answers = alpha.items.columns.iter().filter_map(|cells| {
        extremes(&cells.numbers().iter().copied().filter(|value| !value.is_nan()).collect::<Vec<_>>())
    });
    let (low, high) = extremes(&answers.flat_map(|(low, high)| [low, high]).collect::<Vec<_>>())?;
    let [it, is, them] =
        [["it", "they"], ["is", "are"], ["it", "them"]].map(|[one, many]| agree(items.len(), one, many));
    let next = match (low, high) {
        (0.0, 1.0) => format!("Check the scoring key for {them}."),
        _ => format!(
            "If {it} {is} worded the other way, type `{}(scale({}, range={}..{}, reverse=[{}]))`, with \
             the range of your answer scale.",
            alpha.method.function,
            alpha.items.label,
            exact(low.floor()),
            exact(high.ceil()),
            items.iter().map(|&item| quoted(&alpha.items.names[item])).collect::<Vec<_>>().join(", "),
        ),
    };
    Some(Caution {
        code: "reversed_item",
        text: format!(
            "{} {} {} against the other items (r = {}). With {them} reversed, {} would be {}. {next}",
            agree(items.len(), "Item", "Items"),
            named(alpha, &items),
            agree(items.len(), "runs", "run"),
            r.join(" to "),
            alpha.method.name,
            digits.coefficient(rescored(alpha, &items, -1.0)),
        ),
    })
}

fn constant(alpha: &Alpha, digits: Digits) -> Option<Caution> {
    let items: Vec<usize> =
        (0..alpha.moments.len()).filter(|&item| alpha.moments[item].squares == 0.0).collect();
    if items.is_empty() {
        return None;
    }
    let (it, them) = (agree(items.len(), "it tells", "they tell"), agree(items.len(), "it", "them"));
    let without = match alpha.variances.k - items.len() {
        1 => "Only one item is left that varies.".into(),
        _ => format!(
            "Leave {them} out of the list of items, and {} is {}.",
            alpha.method.name,
            digits.coefficient(rescored(alpha, &items, 0.0))
        ),
    };
    let text =
        format!("Everyone has the same score on {}, so {it} nobody apart. {without}", named(alpha, &items));
    Some(Caution { code: "constant_item", text })
}

fn two_things(alpha: &Alpha, Split { groups, reversed, within, between }: &Split, digits: Digits) -> Caution {
    let label = &*alpha.items.label;
    let table = if plain(label) == label.to_lowercase() { format!("{label}.") } else { String::new() };
    let smaller = if groups[1].len() < groups[0].len() { &groups[1] } else { &groups[0] };
    let columns: Vec<String> =
        smaller.iter().map(|&item| format!("{table}{}", plain(&alpha.items.names[item]))).collect();
    let example = if columns.len() <= 2 * MOST_NAMED {
        format!(", as in `{}([{}])`", alpha.method.function, columns.join(", "))
    } else {
        String::new()
    };
    let [first, second, between] = [within[0], within[1], *between].map(|r| digits.coefficient(r));
    // All are named, so that the figures can be checked.
    let opening = match listed(reversed.iter().map(|&item| &alpha.items.names[item]), "and") {
        _ if reversed.is_empty() => "On average".into(),
        names => format!("Once {names} {} reversed, on average", agree(reversed.len(), "is", "are")),
    };
    Caution {
        code: "multidimensional",
        text: format!(
            "These items seem to measure more than one thing. {opening} {} correlate {first} among \
             themselves, and {} correlate {second}, but the two groups' items correlate only {between}. One \
             total blurs them, so consider a score for each{example}.",
            named(alpha, &groups[0]),
            named(alpha, &groups[1]),
        ),
    }
}
