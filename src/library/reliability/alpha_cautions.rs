//! The traps that alpha looks for among its items.

use super::alpha::Alpha;
use super::phrases::{MOST_NAMED, everyone, too_few};
use super::strays::range_of;
use super::suggestion::{same_rows, some_columns, source};

use crate::library::cautions::stray_value::stray_score;
use crate::library::prelude::*;
use crate::stats::alpha::{keys, r_with_total};
use crate::stats::item_structure::{Reversed, Split};

pub fn cautions(alpha: &Alpha, page: &mut Page) {
    let (n, digits) = (alpha.items.cases.n(), page.digits);
    // How the items hang together can't be judged with a stranger among them.
    if let Some(strays) = alpha.strays(digits) {
        let has_rest = alpha.variances.k - strays.places.len() > 1;
        let without = if has_rest { rescored(alpha, &strays.places, 0.0) } else { f64::NAN };
        page.caution([strays.caution("items", alpha.method.name, without, digits)]);
        return page.caution(constant(alpha, digits));
    }
    // Nor with a code among the answers, which advice on keying would also take into the range.
    let sds: Vec<f64> = alpha.moments.iter().map(|item| item.sd(Divisor::NMinusOne)).collect();
    if let Some(code) = stray_score(&alpha.items, &sds) {
        return page.caution([code]);
    }
    let structure = alpha.structure();
    let split = structure.split();
    page.caution(reversed(alpha, &structure.reversed(), split.as_ref(), digits));
    page.caution(constant(alpha, digits));
    page.caution(split.map(|split| two_things(alpha, &split, digits)));
    page.caution(too_few(n, alpha.method.name));
}

/// The result's value if `items` counted `key` times in the total.
fn rescored(alpha: &Alpha, items: &[usize], key: f64) -> f64 {
    (alpha.method.rescored)(alpha, &keys(alpha.variances.k, items, key))
}

fn named(alpha: &Alpha, items: &[usize]) -> Prose {
    Prose::some_of(items.iter().map(|&item| spoken(alpha.items.label_of(item))), MOST_NAMED)
}

/// The user's call again, on `table` with some of its items reversed.
fn call(alpha: &Alpha, table: &str, reversed: &[usize]) -> String {
    let items = &alpha.items;
    let names: Vec<String> = reversed.iter().map(|&item| quoted(&items.names[item])).collect();
    let keyed = match range_of(items, 0..alpha.variances.k).filter(|_| !names.is_empty()) {
        Some((low, high)) => {
            let [low, high] = [low.floor(), high.ceil()].map(exact);
            format!("scale({table}, range={low}..{high}, reverse=[{}])", names.join(", "))
        }
        None => table.into(),
    };
    let deletion = if alpha.has_gaps { ", deletion=\"pairwise\"" } else { "" };
    format!("{}({keyed}{deletion}){}", alpha.method.function, same_rows(items))
}

/// The correlations to quote for the items `found`, and the name of the total that they are with. That is the plain
/// total of their group's other items, which a user can check, unless an item on a far wider scale swamps it.
fn against_total(alpha: &Alpha, found: &[Reversed], groups: &[Vec<usize>]) -> (Vec<f64>, &'static str) {
    let mut plain = vec![];
    for group in groups {
        let (reversed, others): (Vec<usize>, Vec<usize>) =
            group.iter().partition(|&&place| found.iter().any(|item| item.place == place));
        let mut keys = vec![0.0; alpha.variances.k];
        others.into_iter().for_each(|place| keys[place] = 1.0);
        plain.extend(reversed.into_iter().map(r_with_total(alpha.matrix(), &keys)));
    }
    match plain.iter().all(|&r| r < 0.0) {
        true => (plain, "total"),
        false => (found.iter().map(|item| item.r).collect(), "standardized total"),
    }
}

fn reversed(alpha: &Alpha, found: &[Reversed], split: Option<&Split>, digits: Digits) -> Option<Caution> {
    let (items, k): (Vec<usize>, _) = (found.iter().map(|item| item.place).collect(), alpha.variances.k);
    let groups = split.filter(|split| split.reversed == found).map(|split| &split.groups[..]);
    let (correlations, total) = against_total(alpha, found, groups.unwrap_or(&[(0..k).collect()]));
    let (strongest, weakest) = extremes(&correlations)?;
    let mut r = vec![digits.coefficient(weakest), digits.coefficient(strongest)];
    r.dedup();
    let [it, is, them, its] = [["it", "they"], ["is", "are"], ["it", "them"], ["its", "their"]]
        .map(|[one, many]| agree(items.len(), one, many));
    let rest: Vec<usize> = (0..k).filter(|item| !items.contains(item)).collect();
    let (others, yardstick) = match (groups, &rest[..]) {
        (Some(_), _) => (format!("the other items of {its} own group"), text!("the {total} of those")),
        (_, [_]) => ("the other items".into(), named(alpha, &rest)),
        _ if items.len() == 1 => ("the other items".into(), text!("their {total}")),
        _ => ("the other items".into(), text!("the {total} of {}", named(alpha, &rest))),
    };
    let next = match range_of(&alpha.items, 0..k)? {
        (0.0, 1.0) => text!("Check the scoring key for {them}."),
        _ => text!(
            "⟦If {it} {is} worded the other way, type `{}`, with the range of your answer scale.⟧",
            call(alpha, &source(&alpha.items), &items),
        ),
    };
    Some(Caution {
        code: "reversed_item",
        text: text!(
            "{} {} {} against {others} (r = {} with {yardstick}). With {them} reversed, {} would be {}. {next}",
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
            "Without {them}, {} for the same people is {}.",
            alpha.method.name,
            digits.coefficient(rescored(alpha, &items, 0.0))
        ),
    };
    let text = text!(
        "{} has the same score on {}, so {it} nobody apart. {without}",
        everyone(&alpha.items.cases),
        named(alpha, &items)
    );
    Some(Caution { code: "constant_item", text })
}

fn two_things(alpha: &Alpha, Split { groups, reversed, within, between }: &Split, digits: Digits) -> Caution {
    let reversed: Vec<usize> = reversed.iter().map(|item| item.place).collect();
    let smaller = if groups[1].len() < groups[0].len() { &groups[1] } else { &groups[0] };
    let example = if smaller.len() <= 2 * MOST_NAMED {
        let (binding, table) = some_columns(&alpha.items, smaller);
        let own: Vec<usize> = reversed.iter().copied().filter(|item| smaller.contains(item)).collect();
        text!("⟦, as in `{binding}{}`⟧", call(alpha, &table, &own))
    } else {
        Prose::default()
    };
    let [first, second, between] = [within[0], within[1], *between].map(|r| digits.coefficient(r));
    // All are named, so that the figures can be checked.
    let opening = match Prose::listed(reversed.iter().map(|&item| spoken(alpha.items.label_of(item))), "and")
    {
        _ if reversed.is_empty() => "On average".into(),
        names => text!("Once {names} {} reversed, on average", agree(reversed.len(), "is", "are")),
    };
    let next = match alpha.worth {
        // A parallel analysis draws simple random samples.
        Some(_) => text!("⟦`factors`¦A factor analysis⟧ says which items go together."),
        None => text!(
            "⟦`parallel_analysis`¦A parallel analysis⟧ says how many things they measure, and ⟦`factors`¦a factor analysis⟧ which items go together."
        ),
    };
    Caution {
        code: "multidimensional",
        text: text!(
            "These items seem to measure more than one thing. {opening} {} correlate {first} among \
             themselves, and {} correlate {second}, but the two groups' items correlate only {between}. One \
             total blurs them, so consider a score for each{example}. {next}",
            named(alpha, &groups[0]),
            named(alpha, &groups[1]),
        ),
    }
}
