//! What `pe`, `se` and `ci` say when they are given something that isn't an estimate.

use super::instrument::InstrumentError;
use crate::library::prelude::*;

pub fn needs_estimate(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let Some(given) = site.written.first() else { return error };
    if error.code != Code::WrongType || error.span != given.span {
        return error;
    }
    let (word, text) = (site.builtin.name, &given.text);
    let declaration = if let Type::Record(record) = &given.ty { Some(record.declaration) } else { None };
    let is = |wanted: &'static _| declaration.is_some_and(|declaration| declaration.is(wanted));
    if InstrumentError::DECLARATION.is_some_and(is) {
        error.message =
            format!("`{text}` is already a standard error, so `{word}` has nothing to add to it.");
        return error.help(format!("Use it as it stands, or write `pe {text}` for its probable error."));
    }
    match given.ty.plain() {
        Type::Column(content, _) if content.is_numeric() => {
            error.message = format!("`{word}` needs a statistic, but `{text}` is a whole column.");
            let help = "Say which statistic you mean, such as the `mean`, the `median` or the `sd`.";
            wrapped(site, given, "mean", error.help(help))
        }
        Type::Single(Kind::Number) => {
            error.message = format!("`{text}` is a plain number, and a plain number has no sampling error.");
            let error = error.label("not an estimate");
            if given.constant.is_none() {
                let help = "If it is computed from data, `bootstrap` finds its error by resampling the rows.";
                return wrapped(site, given, "bootstrap", error.help(help));
            }
            error.help(format!(
                "For a published figure, give its error too: `estimate({text}, se=...)` or \
                 `estimate({text}, pe=...)`. For a published mean, write `mean({text}, sd=..., n=...)`."
            ))
        }
        _ => error.help(format!("Give it a statistic that has a sampling error, as in `{word} mean(...)`.")),
    }
}

/// Offers the call with its argument inside `function`.
fn wrapped(site: &Site, given: &Written, function: &str, error: Diagnostic) -> Diagnostic {
    let (word, call) = (site.builtin.name, format!("{function}({})", given.text));
    // In `pe (a - b)` the brackets only group, so the new call's own take their place.
    let grouped = given.span.start == site.span.start + word.len() + 2 && given.span.end + 1 == site.span.end;
    if grouped { error.fix(site.span, format!("{word} {call}")) } else { error.fix(given.span, call) }
}
