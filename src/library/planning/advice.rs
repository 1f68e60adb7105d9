//! Advice on a plan that gives its effect in another form, or asks the wrong one of the two functions.

use crate::library::prelude::*;

const SHARES_OF_VARIANCE: [&str; 3] = ["eta", "partialeta", "omega"];

pub fn other_figures(site: &Site, error: Diagnostic) -> Diagnostic {
    let is_about = |written: &&Written| written.name.is_some() && written.span.start >= error.span.end;
    let (Code::UnknownArgument, Some(written)) = (error.code, site.written.iter().find(is_about)) else {
        return error;
    };
    let name = written.name.as_deref().unwrap_or_default().to_lowercase().replace('_', "");
    let root = ["2", "sq", "squared"].iter().find_map(|ending| name.strip_suffix(ending));
    let share = match written.constant {
        Some(Value::Single(Cell::Number(share))) if share > 0.0 && share < 1.0 => Some(share),
        _ => None,
    };
    let converted = |error: Diagnostic, help: &str, name: &str, convert: fn(f64) -> f64| {
        let span = error.span.to(written.span);
        let figure = share.map(convert).map(|x| {
            let decimals = (3.0 - libm::log10(x).floor()).max(0.0) as usize;
            format!("{name}={x:.decimals$}")
        });
        without_fix(error).help(help).fix_if_any(span, figure)
    };
    match (site.builtin.name, &*name, root) {
        ("power", "power", _) => instead(site, error, "sample_size", "the number of cases for a given power"),
        ("sample_size", "n", _) => instead(site, error, "power", "the power of a given number of cases"),
        (.., Some(root)) if SHARES_OF_VARIANCE.contains(&root) => converted(
            error,
            "An analysis of variance is planned with Cohen's f, which is √(η² / (1 − η²)), and `groups=`.",
            "f",
            |share| (share / (1.0 - share)).sqrt(),
        ),
        (.., Some("r")) => converted(
            error,
            "With one predictor, give the correlation, which is √R². A regression on several can't be planned here.",
            "r",
            f64::sqrt,
        ),
        // Effect sizes have short names, and no two are on the same scale.
        _ if error.fix.as_ref().is_some_and(|fix| fix.replacement.len() == 1 && fix.replacement != name) => {
            without_fix(error).help(format!(
                "Give the effect as `d=` for two means, `r=` for a correlation, or `f=` for an analysis of variance. \
                 `help {}` has the other arguments.",
                site.builtin.name
            ))
        }
        _ => error,
    }
}

fn without_fix(mut error: Diagnostic) -> Diagnostic {
    error.drop_fix();
    error
}

/// The same arguments, given to `function`.
fn instead(site: &Site, error: Diagnostic, function: &str, gives: &str) -> Diagnostic {
    let argument =
        |it: &Written| it.name.as_ref().map_or(it.text.to_string(), |name| format!("{name}={}", it.text));
    let arguments = Vec::from_iter(site.written.iter().map(argument)).join(", ");
    error.help(format!("`{function}` gives {gives}.")).fix(site.span, format!("{function}({arguments})"))
}
