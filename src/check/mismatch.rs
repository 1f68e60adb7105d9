//! The words for arguments that don't fit.

use super::Checker;
use super::binding::{Binding, Misfit, any_form_fits, fits};
use super::suggest::{ONLY_SHOWN, some_names};
use super::typed::Expr;
use crate::data::Kind;
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::library::frame::{Accepts, Form, Parameter, Site, Written};
use crate::library::synonyms;
use crate::syntax::tree::{Entry, Name};
use crate::text::words::{code, counted, listed, quoted, some_of};
use crate::value::show::spelled;
use crate::value::{Content, RowsType, Type};

/// "`school` holds text, such as ...", to end a sentence.
pub(super) fn holds_text(label: &str, content: &Content) -> String {
    match content.texts() {
        Some(texts) if texts.len() <= 4 => {
            format!("`{label}` holds text: {}", listed(texts.iter().map(|text| quoted(text)), "and"))
        }
        Some(texts) => format!(
            "`{label}` holds text, such as {}",
            listed(texts[..3].iter().map(|text| quoted(text)), "and")
        ),
        None => format!("`{label}` holds text"),
    }
}

pub(super) fn given_twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongArguments, span, format!("`{name}` is given twice."))
}

pub(super) fn unquoted_choice(choice: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongType, span, "A choice like this one is text, so it goes in quotes.")
        .label("needs quotes")
        .fix(span, quoted(choice))
}

fn usage(site: &Site) -> String {
    match site.builtin.signatures().as_slice() {
        [only] => format!("It is written `{only}`."),
        all => format!(
            "It is written in one of these ways:\n{}",
            all.iter().map(code).collect::<Vec<_>>().join("\n")
        ),
    }
}

impl Checker<'_> {
    /// A wrong name or place puts the types in doubt, so only the first such misfit is reported.
    pub(super) fn report_misfits(
        &mut self,
        site: &Site,
        misfits: &[Misfit],
        arguments: &[Entry],
        values: &[Expr],
    ) {
        let wrong_types = misfits
            .iter()
            .filter_map(|misfit| if let Misfit::WrongType(place) = misfit { Some(*place) } else { None });
        let first_is_wrong = wrong_types.clone().any(|place| site.bound[place] == Some(0));
        let error = match misfits.first() {
            None => return,
            Some(_) if let Some(error) = self.needs_list(site, values) => error,
            Some(&Misfit::UnknownName(at)) if let Some(name) = &arguments[at].label => {
                unknown_argument(site, name, &values[at].ty)
            }
            Some(&Misfit::Twice(at, place)) => {
                let error = given_twice(site.form.parameters[place].name, values[at].span)
                    .label("the second time")
                    .help(usage(site));
                match site.argument(place) {
                    Some(first) => error.also(first.span, "the first time"),
                    None => error,
                }
            }
            Some(&Misfit::Surplus(at)) if !first_is_wrong => surplus(site, at),
            Some(Misfit::Absent(_)) if !first_is_wrong => {
                let absent = misfits.iter().filter_map(|misfit| {
                    if let Misfit::Absent(place) = misfit {
                        Some(&site.form.parameters[*place])
                    } else {
                        None
                    }
                });
                let wanted = |parameter: &Parameter| {
                    let shown =
                        if parameter.spec.several { parameter.name.into() } else { parameter.shown() };
                    format!("`{shown}` ({})", parameter.spec.accepts.in_words())
                };
                let also = if site.written.is_empty() { "" } else { "also " };
                let message =
                    format!("`{}` {also}needs {}.", site.builtin.name, listed(absent.map(wanted), "and"));
                Diagnostic::new(Code::WrongArguments, site.span, message)
                    .label("incomplete")
                    .help(usage(site))
            }
            Some(_) => {
                for place in wrong_types {
                    site.bound[place]
                        .into_iter()
                        .for_each(|at| self.wrong_type(site, &site.form.parameters[place], &values[at]));
                }
                return;
            }
        };
        self.report(site.advised(error));
    }

    /// `mean(1, 2, 3)` or `alpha(a, b, c)`, where one list or table is wanted.
    fn needs_list(&self, site: &Site, values: &[Expr]) -> Option<Diagnostic> {
        let (unnamed, named) = site.written.split_at(site.unnamed().len());
        if unnamed.len() < 2 || unnamed.iter().any(|written| written.name.is_some()) {
            return None;
        }
        let values = &values[..unnamed.len()];
        let all = |test: fn(&Type) -> bool| values.iter().all(|value| test(value.ty.plain()));
        // Numbers beside a named argument are more likely figures that lack their names.
        let singles = named.is_empty() && all(|ty| matches!(ty, Type::Single(Kind::Number)));
        let columns = all(|ty| matches!(ty, Type::Column(..)));
        // If columns of numbers would do as they stand, the mistake is in what one of them holds.
        let numbers = Type::spread(Kind::Number, Some(RowsType::loose(None)));
        let takes_apart =
            any_form_fits(site.builtin, &vec![None; values.len()], &vec![&numbers; values.len()]);
        let is_lacking = |parameter: &&Parameter| {
            parameter.is_required()
                && named.iter().all(|written| written.name.as_deref() != Some(parameter.name))
        };
        let mut forms = site.builtin.forms.iter().filter(|form| {
            let is_known =
                |written: &Written| form.visible().any(|own| written.name.as_deref() == Some(own.name));
            named.iter().all(is_known)
                && form.parameters.first().filter(is_lacking).is_some()
                && form.parameters.iter().filter(is_lacking).count() == 1
        });
        let wanted = forms.find_map(|form| match form.parameters[0].spec.accepts {
            Accepts::Numbers(_) | Accepts::Column | Accepts::Columns if singles => Some("one list of values"),
            Accepts::Items(_) | Accepts::Table | Accepts::Columns if columns && !takes_apart => {
                Some("one table of columns")
            }
            _ => None,
        })?;
        let span = values.first()?.span.to(values.last()?.span);
        let error = Diagnostic::new(
            Code::WrongArguments,
            span,
            format!("`{}` takes {wanted}, in square brackets.", site.builtin.name),
        );
        Some(
            error
                .label(format!("{} separate arguments", values.len()))
                .fix(span, format!("[{}]", self.text(span))),
        )
    }

    fn wrong_type(&mut self, site: &Site, parameter: &Parameter, value: &Expr) {
        let (function, accepts, ty) = (site.builtin.name, parameter.spec.accepts, value.ty.plain());
        let text_column = match (ty, accepts.domain()) {
            (Type::Column(content, _), Some(_)) => {
                Some((&value.label.typed, content)).filter(|_| !content.is_numeric())
            }
            (Type::Table(table, _), domain)
                if (matches!(accepts, Accepts::Items(_)) && domain.is_some())
                    || matches!(accepts, Accepts::Battery) =>
            {
                table
                    .columns
                    .iter()
                    .find(|(_, content)| !content.is_numeric())
                    .map(|(name, content)| (name, content))
            }
            _ => None,
        };
        let error = match text_column {
            Some((_, content)) if !self.is_trusted(content, value.span) => return,
            Some((name, content)) => {
                let error = Diagnostic::new(
                    Code::WrongType,
                    value.span,
                    format!("`{function}` needs numbers, but {}.", holds_text(name, content)),
                );
                error
                    .label("text")
                    .help(format!("`freq({name})` counts its values, and `by {name}` compares its groups."))
            }
            None => {
                let needs_name = site.written.len() > 1 && !parameter.spec.several;
                let place = if needs_name { format!(" for `{}`", parameter.name) } else { String::new() };
                let shown =
                    if matches!(accepts, Accepts::Result(_) | Accepts::Pictured) { &value.ty } else { ty };
                let message = format!(
                    "`{function}` needs {}{place}, but `{}` is {}.",
                    wanted(site, accepts),
                    value.label,
                    shown.in_words()
                );
                let error = Diagnostic::new(Code::WrongType, value.span, message)
                    .label(shown.to_string())
                    .help(usage(site));
                match (accepts, ty) {
                    (Accepts::Repeated, Type::Column(..)) => error
                        .help(format!("Each round must end in one value, such as `mean({})`.", value.label)),
                    (Accepts::Result(_) | Accepts::Pictured, _) => error,
                    _ => self.with_ways_out(error, value),
                }
            }
        };
        self.report(site.advised(error));
    }

    /// Adds to an error about the type of `value` how to get from it to something usable, if there is a likely way.
    pub(super) fn with_ways_out(&self, error: Diagnostic, value: &Expr) -> Diagnostic {
        let label = &value.label;
        let text = value.constant_text().filter(|_| self.text(value.span).starts_with(['"', '\'']));
        let is_column = |text: &str| {
            let name = Name { text: text.into(), backticked: false, span: value.span };
            self.frame.view.table.as_ref().is_some_and(|table| match &table.ty {
                Type::Table(columns, _) if columns.unread.iter().any(|header| header == text) => true,
                _ => self.column_called(table, &name).is_ok_and(|column| column.is_some()),
            })
        };
        match (value.ty.plain(), text) {
            (_, Some(text)) if is_column(text) => {
                error.help("A column's name takes no quotes.").fix(value.span, spelled(text))
            }
            (_, Some(text)) if text.parse::<f64>().is_ok_and(f64::is_finite) => {
                error.help("A number takes no quotes.").fix(value.span, text)
            }
            _ if matches!(label.bare(), crate::text::Form::Call(call) if &*call.function == "date") => {
                error.help("For the time between two dates, use `days(from, to)` or `years(from, to)`.")
            }
            (plot, _) if plot.is_plot() => error.help(ONLY_SHOWN),
            (Type::Record(record), _) => {
                let fields = record.fields.iter().map(|(field, _)| code(format!(".{}", field.name)));
                error.help(format!("Take one of its fields: {}.", some_of(fields, 12)))
            }
            (Type::Table(..), _) if matches!(label.bare(), crate::text::Form::Part(_)) => error
                .help("It has a column for each item. `average` or `total` makes one score of them.")
                .fix(value.span, format!("average({})", self.text(value.span))),
            (Type::Table(table, _), _) => {
                let columns: Vec<String> = table.names().map(spelled).collect();
                error.help(format!(
                    "Take one of the columns of `{label}`: {}. `describe({label})` summarises each.",
                    some_names(&columns, 6)
                ))
            }
            _ => error,
        }
    }
}

/// With one argument, any form that takes one will do.
fn wanted(site: &Site, accepts: Accepts) -> String {
    let takes_one = |form: &&'static Form| {
        site.written.len() == 1 && Binding::new(form, &[site.written[0].name.as_deref()]).misfits.is_empty()
    };
    let mut all = vec![accepts.in_words()];
    for other in
        site.builtin.forms.iter().filter(takes_one).map(|form| form.parameters[0].spec.accepts.in_words())
    {
        all.extend((!all.contains(&other)).then_some(other));
    }
    listed(all, "or")
}

fn unknown_argument(site: &Site, name: &Name, ty: &Type) -> Diagnostic {
    let message = format!("`{}` has no argument called `{}`.", site.builtin.name, name.text);
    let error = Diagnostic::new(Code::UnknownArgument, name.span, message).label("not known");
    if site.builtin.forms.iter().any(|form| form.visible().any(|parameter| parameter.name == &*name.text)) {
        let message = format!(
            "`{}` can't take `{}` together with these other arguments.",
            site.builtin.name, name.text
        );
        return Diagnostic::new(Code::WrongArguments, name.span, message).help(usage(site));
    }
    if ["na_rm", "na", "use", "skipna", "dropna"].contains(&&*name.text) {
        return error.help("Incomplete rows are always left out, and the result says how many there were.");
    }
    let free = || {
        site.form
            .parameters
            .iter()
            .zip(&site.bound)
            .filter(|(parameter, bound)| bound.is_none() && !parameter.is_hidden())
            .map(|(parameter, _)| parameter)
    };
    let is_free = |ours: &str| free().any(|parameter| parameter.name == ours);
    let is_in_another_form = |ours: &str| {
        site.form.visible().all(|parameter| parameter.name != ours)
            && site.builtin.forms.iter().flat_map(Form::visible).any(|parameter| parameter.name == ours)
    };
    if let Some(meant) =
        synonyms::meant(&name.text, is_free).or_else(|| synonyms::meant(&name.text, is_in_another_form))
    {
        return error.help(format!("Did you mean `{meant}`? {}", usage(site))).fix(name.span, meant);
    }
    let by_spelling = nearest(&name.text, free().map(|parameter| parameter.name));
    let fitting = || free().filter(|parameter| fits(parameter.spec.accepts, ty, site.form.each));
    let only =
        |candidates: Vec<&Parameter>| if let [only] = candidates.as_slice() { Some(only.name) } else { None };
    let by_need = || {
        only(fitting().filter(|parameter| parameter.is_required()).collect()).or_else(|| {
            only(fitting().filter(|parameter| !parameter.spec.named && name.text.len() <= 2).collect())
        })
    };
    // A square under the name of its root would be another figure, as `r2=0.25` is not `r=0.25`.
    let is_square = matches!(ty.plain(), Type::Single(Kind::Number))
        && ["2", "sq", "squared", "var", "variance"].iter().any(|ending| name.text.ends_with(ending));
    match by_spelling.or_else(by_need).filter(|_| !is_square) {
        Some(meant) => error.help(format!("Did you mean `{meant}`? {}", usage(site))).fix(name.span, meant),
        None => error.help(usage(site)),
    }
}

fn surplus(site: &Site, at: usize) -> Diagnostic {
    let (function, written) = (site.builtin.name, &site.written[at]);
    let places = site.form.positional().count();
    let message = match places {
        0 => {
            format!("`{function}` takes these arguments only by name, so that none is mistaken for another.")
        }
        _ => format!(
            "`{function}` takes {} without a name, and this call has more.",
            counted(places, "argument")
        ),
    };
    let error = Diagnostic::new(Code::WrongArguments, written.span, message)
        .label("needs a name, or is one too many")
        .help(usage(site));
    // Only the one name that completes a form is offered: a guess could be the very mistake that names prevent.
    let completes = |name: &&str| {
        let names: Vec<_> = site
            .written
            .iter()
            .enumerate()
            .map(|(place, other)| if place == at { Some(*name) } else { other.name.as_deref() })
            .collect();
        let types: Vec<_> = site.written.iter().map(|other| &other.ty).collect();
        any_form_fits(site.builtin, &names, &types)
    };
    let required =
        site.builtin.forms.iter().flat_map(Form::visible).filter(|parameter| parameter.is_required());
    let mut names = required.map(|parameter| parameter.name).filter(completes);
    match names.next() {
        Some(name) if names.all(|other| other == name) => {
            error.fix(written.span, format!("{name}={}", written.text))
        }
        _ => error,
    }
}
