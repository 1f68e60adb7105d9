//! Calls of `plot` that are refused, each with the line to type.

use crate::library::prelude::*;
use crate::present::plot::dates::day;

/// What R and Python call its arguments.
const FOREIGN: [(&str, &str); 9] = [
    ("main", "title"),
    ("xlab", "x_label"),
    ("xlabel", "x_label"),
    ("ylab", "y_label"),
    ("ylabel", "y_label"),
    ("breaks", "bins"),
    ("hue", "group"),
    ("groups", "group"),
    ("fill", "group"),
];

/// Refuses arguments that ask for two kinds of picture at once.
pub fn one_picture(call: &CallTypes) -> Result<Type, Fault> {
    let label = |parameter| call.argument(parameter).map(|argument| &*argument.label);
    let is_text =
        |parameter: &&str| call.ty(parameter).content().is_some_and(|content| !content.is_numeric());
    let refused = |message: String, line: String| Err(Fault::new(Code::WrongArguments, message).help(line));
    let x = label("x").unwrap_or("x");
    let line = call.cell("line").and_then(Cell::truth);
    let are_dates = |texts: &[Arc<str>]| texts.iter().all(|text| day(text).is_some());
    let has_dates = call.ty("x").content().and_then(Content::texts).is_some_and(are_dates);
    let is_line = line == Some(true)
        || label("line").is_none() && has_dates && call.ty("y").kind() == Some(Kind::Number);
    match (label("y"), label("group"), label("bins")) {
        (Some(y), ..) if label("line").is_some() && line != Some(false) && is_text(&"y") => refused(
            format!("A line plot needs numbers up the side, but `{y}` holds text."),
            "Give the visits or dates first, and then the scores.".into(),
        ),
        _ if is_line => Plot::ty(call),
        (_, _, Some(_)) if call.ty("x").kind() != Some(Kind::Number) => refused(
            format!("`bins` cuts numbers into bars, but `{x}` has a bar for each of its values."),
            format!("Leave out `bins`: `plot({x})`."),
        ),
        (_, Some(group), Some(bins)) => refused(
            "`bins` is for a histogram, but `group` gives box plots.".into(),
            format!("For a histogram of each group, write `plot({x}, bins={bins}) by {group}`."),
        ),
        (Some(y), Some(group), _)
            if let Some(text) = ["x", "y"].into_iter().find(is_text).and_then(label) =>
        {
            refused(
                format!("A line for each group needs two columns of numbers, but `{text}` holds text."),
                format!("For a panel for each group, write `plot({x}, {y}) by {group}`."),
            )
        }
        _ => Plot::ty(call),
    }
}

pub(super) fn advice(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let unnamed = site.unnamed();
    let is_known =
        |name: &&str| site.builtin.forms.iter().flat_map(|form| form.visible()).any(|own| own.name == *name);
    let unknown =
        site.written.iter().filter_map(|written| written.name.as_deref()).find(|name| !is_known(name));
    let named = |name: &str| site.written.iter().find(|written| written.name.as_deref() == Some(name));
    let has_picture = |ty: &Type| matches!(ty, Type::Record(record) if record.declaration.plot.is_some());
    let span = error.span;
    match (error.code, &unnamed[..]) {
        (Code::UnknownArgument, _) => match FOREIGN.iter().find(|(theirs, _)| Some(*theirs) == unknown) {
            Some((_, ours)) => error.help(format!("Here it is `{ours}`.")).fix(span, *ours),
            None => match unknown.and_then(super::style::option_for) {
                Some(option) => {
                    error.fix = None;
                    error.help(format!("`style` sets that: give it the plot, and then `{option}=`."))
                }
                None => error,
            },
        },
        (Code::WrongType | Code::WrongArguments, [only]) if has_picture(&only.ty) => {
            match named("group").or(named("bins")) {
                Some(Written { name: Some(name), text, span, .. }) => {
                    let by = if &**name == "group" { format!(" by {text}") } else { String::new() };
                    Diagnostic::new(
                        Code::WrongArguments,
                        *span,
                        format!("The picture of a result takes no `{name}`."),
                    )
                    .help(format!("Write `plot({}){by}`.", only.text))
                }
                _ => error,
            }
        }
        (Code::WrongArguments, [x, y]) if let Some(bins) = named("bins") => {
            Diagnostic::new(Code::WrongArguments, bins.span, "`bins` is for the histogram of one column.")
                .help(format!("Leave it out: `plot({}, {})`.", x.text, y.text))
        }
        (Code::WrongType, [only]) if only.span == span => nothing_to_draw(only).unwrap_or(error),
        (Code::WrongArguments, [_, _, third])
            if third.ty.content().is_some_and(|own| own.kind != Kind::Number) =>
        {
            Diagnostic::new(Code::WrongArguments, third.span, "`plot` takes a third column only by name.")
                .label("needs a name")
                .help("`group=` gives each group its own points and line.")
                .fix(third.span, format!("group={}", third.text))
        }
        _ => error,
    }
}

fn nothing_to_draw(Written { label, ty, span, constant, .. }: &Written) -> Option<Diagnostic> {
    let error = |message: String| Diagnostic::new(Code::WrongType, *span, message).label("nothing to draw");
    Some(match ty {
        Type::Record(record) => {
            let part = record.fields.iter().find(|(_, ty)| ty.rows().is_some());
            let part = part.map(|(field, _)| format!("`plot({label}.{})` draws a part of it. ", field.name));
            error(format!("`{label}` is a result that has no picture."))
                .help(part.unwrap_or_default() + "`help plot` lists the results that have one.")
        }
        Type::Single(Kind::Text)
            if let Some(text) = constant.as_ref().and_then(|value| value.as_cell()?.text()) =>
        {
            let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            error(format!("`{label}` is a piece of text, which has no picture."))
                .help("A column's name takes no quotes.")
                .fix(*span, if is_plain { text.into() } else { code(text) })
        }
        Type::Single(_) | Type::Missing => {
            error(format!("`{label}` is {}, which has no picture.", ty.in_words())).help(match label.sole_argument() {
                Some(inner) if constant.is_none() => format!("`plot({inner})` draws the values behind it."),
                _ => "Give `plot` a column, as in `plot [5, 7, 4, 5]`, or a result, as in `plot mean(5, sd=2, n=30)`.".into(),
            })
        }
        _ => return None,
    })
}
