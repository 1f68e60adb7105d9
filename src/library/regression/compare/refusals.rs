//! The reasons why two fits can't be tested against each other.

use super::{Candidate, Family};
use crate::library::prelude::*;
use crate::syntax::is_plain_name;

/// For fits of different kinds, and for data in place of fits.
pub fn advice(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let given = site.unnamed();
    match Vec::from_iter(given.iter().map(|written| Family::of(&written.ty)))[..] {
        [Some(a), Some(b)] if a != b => {
            error.message = format!(
                "`compare` needs two models of one kind, but these come from `{}` and `{}`.",
                a.function(),
                b.function()
            );
            error.help(
                "Their likelihoods are of different things, so neither a test nor the AIC can compare them.",
            )
        }
        [Some(_), Some(_), Some(_), ..] => error.help("Compare the models two at a time."),
        ref all if all.contains(&None) => {
            if let Some(written) = given.iter().find(|own| {
                own.span == error.span && Family::of(&own.ty).is_none() && error.code == Code::WrongType
            }) {
                error.message =
                    format!("`compare` needs two fitted models, but `{}` isn't one.", written.label);
            }
            error.help(
                "It takes fits of `regress`, `logistic`, `cfa` or `irt`. To compare means, use `t_test` or `anova`, and for two \
                 correlations `compare_r`.",
            )
        }
        _ => error,
    }
}

/// What a message calls each model, in the order of the call.
pub fn called(labels: [&Label; 2]) -> [String; 2] {
    match labels.iter().all(|label| is_plain_name(label)) && labels[0] != labels[1] {
        true => labels.map(code),
        false => ["the first model", "the second model"].map(String::from),
    }
}

/// The position in its table of each row that was used.
fn positions(cases: &Cases) -> impl Iterator<Item = usize> {
    let mut incomplete = cases.incomplete().into_iter().peekable();
    (0..cases.rows().count())
        .map(|place| cases.rows().position(place))
        .filter(move |&position| incomplete.next_if(|&own| own as usize == position).is_none())
}

pub fn must_share_rows([a, b]: [&Cases; 2], [first, second]: &[String; 2]) -> Result<(), Fault> {
    let found = match (a.n(), b.n()) {
        (one, other) if one != other => {
            format!("{first} uses {} and {second} uses {}", count(one), count(other))
        }
        _ if positions(a).eq(positions(b)) => return Ok(()),
        (n, _) => format!("each of these uses {} and they aren't the same ones", count(n)),
    };
    let help = match a.left_out() + b.left_out() {
        0 => "Fit both to the same table, with the same `where`.",
        _ => {
            "Each fit leaves out the rows that lack one of its own variables. Fit both with the same `where`, such as `where \
             not is_missing(x)` for a variable `x` that only one of them has."
        }
    };
    Err(Fault::undefined(format!("Two models can be compared only on the same rows, but {found}."))
        .help(help))
}

/// `is_set` says which of the two has the option.
pub fn must_agree_on(option: &str, is_set: [bool; 2], called: &[String; 2]) -> Result<(), Fault> {
    if is_set[0] == is_set[1] {
        return Ok(());
    }
    let message = format!(
        "Two models can be compared only if they are estimated in the same way, but only {} has `{option}=true`.",
        called[usize::from(is_set[1])]
    );
    Err(Fault::undefined(message).help("Give it to both, or to neither."))
}

pub fn equivalent() -> Fault {
    Fault::undefined(
        "These two models are equivalent: each can reproduce whatever the other predicts, so no data can tell them apart.",
    )
}

/// The models are in the order of the call.
pub fn not_nested(why: &str, models: &[Candidate; 2], n: usize) -> Fault {
    let fault = Fault::undefined(format!(
        "Neither model is nested in the other, so there is no test of their difference. {why}"
    ));
    let ([a, b], called) = (
        models.each_ref().map(|model| model.criteria(n)),
        called(models.each_ref().map(|model| &model.label)),
    );
    if !(a[0] + b[0]).is_finite() {
        return fault.help("These fits have no AIC or BIC. Print each, and see which fits better.");
    }
    let favoured = |place: usize| {
        let [low, high] =
            [a[place].min(b[place]), a[place].max(b[place])].map(|x| Digits::default().measure(x));
        let which = if low == high { "neither" } else { &called[usize::from(b[place] < a[place])] };
        format!("{which} ({low} against {high})")
    };
    fault.help(format!(
        "The AIC and the BIC need no nesting, and lower is better. The AIC favours {}, and the BIC {}.",
        favoured(0),
        favoured(1)
    ))
}

/// For a fuller model that fits worse, as it can only if its search has stopped on a lower peak.
pub fn lower_peak() -> Fault {
    Fault::undefined("The fuller model fits worse than the one that is nested in it, so its search can't have found the best estimates.")
        .help("The data probably don't settle what it adds. Keep the simpler model.")
}
