//! Advice for those who mix up a summary of a column with a score for each person.

use crate::library::prelude::*;

/// A function that works down a column, the one that works across items, and what both give.
const COUNTERPARTS: [(&str, &str, &str); 6] = [
    ("sum", "total", "sum"),
    ("mean", "average", "mean"),
    ("sd", "row_sd", "standard deviation"),
    ("min", "row_min", "lowest value"),
    ("max", "row_max", "highest value"),
    ("is_missing", "n_missing", "missing values"),
];

/// The lone argument, if the error is about its type.
fn misfit<'a>(site: &'a Site, error: &Diagnostic) -> Option<&'a Written> {
    let [given] = &site.written[..] else { return None };
    (error.code == Code::WrongType && error.span == given.span).then_some(given)
}

/// For `sum`, `mean` and their like, given several items.
pub fn across_items(site: &Site, error: Diagnostic) -> Diagnostic {
    let are_numbers =
        |written: &Written| written.name.is_none() && written.ty.content().is_some_and(Content::is_numeric);
    let is_misfit = matches!(error.code, Code::WrongType | Code::WrongArguments);
    let items = match misfit(site, &error) {
        Some(Written { ty: Type::Table(table, _), text, .. })
            if table.columns.iter().all(|(_, content)| content.is_numeric()) =>
        {
            text.to_string()
        }
        _ if is_misfit && site.written.len() > 1 && site.written.iter().all(are_numbers) => {
            format!("[{}]", site.written.iter().map(|written| &*written.text).collect::<Vec<_>>().join(", "))
        }
        _ => return error,
    };
    let is_plausible = |name: &str| {
        name.to_lowercase().strip_prefix("pv").is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    if misfit(site, &error)
        .and_then(|written| written.ty.table())
        .is_some_and(|table| table.names().all(is_plausible))
    {
        let help = "If these are plausible values, `plausible` makes one column of them, whose statistics are pooled.";
        let span = error.span;
        return error.help(help).fix(span, format!("plausible({items})"));
    }
    let own = site.builtin.name;
    let Some(&(_, across, figure)) = COUNTERPARTS.iter().find(|(down, ..)| *down == own) else {
        return error;
    };
    error
        .help(format!(
            "`{own}` works down one column. `{across}` gives each person's {figure} across several, and \
             `describe({items})` summarises each column."
        ))
        .fix(site.span, format!("{across}({items})"))
}

/// For `total`, `row_sd` and their like, given one column.
pub fn down_a_column(site: &Site, error: Diagnostic) -> Diagnostic {
    let Some(given) = misfit(site, &error).filter(|given| given.ty.content().is_some()) else { return error };
    let own = site.builtin.name;
    let Some(&(down, _, figure)) = COUNTERPARTS.iter().find(|(_, across, _)| *across == own) else {
        return error;
    };
    let figure = if matches!(own, "total" | "average") { own } else { figure };
    let call = format!("{down}({})", given.text);
    error
        .help(format!(
            "`{own}` gives each person a score across several items. For one column's {figure}, use `{down}`."
        ))
        .fix(site.span, if down == "is_missing" { format!("sum({call})") } else { call })
}

/// For `scale` as R means it, and for `scale` of one item.
pub fn not_standard_scores(site: &Site, error: Diagnostic) -> Diagnostic {
    let has_range =
        site.written.iter().any(|written| matches!(written.name.as_deref(), Some("range" | "answers")));
    let has_words = |first: &Written| {
        first.ty.table().is_some_and(|it| it.columns.iter().all(|(_, it)| it.kind == Kind::Text))
    };
    match site.written.first().filter(|first| !has_words(first)) {
        Some(first) if first.ty.content().is_some() && error.code == Code::WrongType && has_range => {
            error.help(format!("To turn one item round, write `reverse({}, range=...)`.", first.text))
        }
        Some(first) if first.ty.content().is_some() && error.code == Code::WrongType => error
            .help("`scale` keys the items of a questionnaire. For standard scores, as R's `scale` gives, use `z`.")
            .fix(site.span, format!("z({})", first.text)),
        Some(first) if error.code == Code::WrongArguments && error.span == site.span && !has_range => error.help(format!(
            "Give the lowest and highest answers that were offered, as in `scale({}, range=1..5)`. For standard \
             scores, as R's `scale` gives, use `z` on each column.",
            first.text
        )),
        _ => error,
    }
}
