//! What the user may have meant by a name that isn't known.

use super::Checker;
use crate::data::names::{NameIndex, first_free, plain};
use crate::diagnostic::source::Span;
use crate::diagnostic::{Code, Diagnostic, misspelling, nearest};
use crate::library::{self, help, synonyms};
use crate::syntax::in_quotes;
use crate::syntax::tree::{Entry, ExprKind, Name};
use crate::text::words::{code, listed, some_of};
use crate::value::show::spelled;
use crate::value::{PLOT, RecordType, TableType, Type};

pub(super) const ONLY_SHOWN: &str = "A plot holds no values. Put it on a line of its own to see it, or write it to a \
                                     file, as in `save plot(x) to figure.png`. For figures, leave out `plot`.";

/// The way to take several of the further columns of an open table.
pub(super) const LIST_THEM: &str =
    "To take several, list each with its table's name, as in `[data.a, data.b, data.c]`.";

/// With more names than this, searching them for each mistake would take longer than the rest of the check.
const MOST_NAMES: usize = 2_000;

fn headers(table: &TableType) -> Vec<String> {
    table.headers().map(spelled).collect()
}

/// The first few of `spelled` names, for a message.
pub(super) fn some_names(spelled: &[String], most: usize) -> String {
    some_of(spelled.iter().map(|name| code(name.trim_matches('`'))), most)
}

fn did_you_mean(error: Diagnostic, name: &Name, meant: &str) -> Diagnostic {
    error.help(format!("Did you mean `{}`?", meant.trim_matches('`'))).fix(name.span, meant)
}

/// Whether `typed` is the start of `name`, or `name` with one letter left out.
fn is_shortened(typed: &str, name: &str) -> bool {
    let lacks_one = name.len() == typed.len() + 1 && strsim::osa_distance(typed, name) == 1;
    typed.len() >= 3 && (name.starts_with(typed) || lacks_one && name.chars().next() == typed.chars().next())
}

fn is_list(argument: &Entry) -> bool {
    match &argument.value.bare().kind {
        ExprKind::Call { function, .. } => &*function.text == "c",
        kind => matches!(kind, ExprKind::List(_)),
    }
}

impl Checker<'_> {
    pub(super) fn unknown_name(&self, name: &Name) -> Diagnostic {
        let (word, span, view) = (&*name.text, name.span, &self.frame.view);
        let foreign = match word {
            "TRUE" | "True" | "T" => Some("true"),
            "FALSE" | "False" | "F" => Some("false"),
            "NA" | "NaN" | "nan" | "NULL" | "null" | "None" | "SYSMIS" | "MISSING" | "Missing" => {
                Some("missing")
            }
            _ => None,
        };
        if let Some(ours) = foreign {
            let error =
                Diagnostic::new(Code::ForeignSyntax, span, format!("`{word}` is written `{ours}` here."));
            return error.label("not known").fix(span, ours);
        }
        let values =
            if self.scope.values.len() <= MOST_NAMES { self.scope.values.visible(view) } else { vec![] };
        let in_scope = self.frame.tables.iter().rev().map(|own| &own.table).chain(view.table.as_deref());
        let tables: Vec<&TableType> = in_scope.filter_map(|table| table.ty.table()).collect();
        let columns: Vec<String> = tables.iter().flat_map(|table| headers(table)).collect();
        let mut locals: Vec<&str> = self.frame.local_names().collect();
        locals.sort_unstable();
        let names = locals
            .into_iter()
            .chain(columns.iter().map(String::as_str))
            .chain(values.iter().map(|(name, _)| *name));

        let is_open = tables.iter().any(|table| table.open);
        let message = match is_open {
            true => format!("`{word}` isn't among the columns and values that are known before the run."),
            false => format!("There is no column or value called `{word}`."),
        };
        let error = Diagnostic::new(Code::UnknownName, span, message).label("not known");
        let mut texts = tables
            .iter()
            .flat_map(|table| &table.columns)
            .filter_map(|(_, content)| content.texts())
            .flat_map(|texts| texts.iter().take(super::TEXTS_SEARCHED));
        let holder = values
            .iter()
            .find(|(_, value)| value.ty.table().is_some_and(|table| !table.index().find(word).is_empty()));
        let joined = holder.and_then(|(table, _)| {
            let (joined, ending) = (format!("{table}_{word}"), format!("_{word}").to_lowercase());
            let own = columns.iter().find(|column| column.eq_ignore_ascii_case(&joined))?;
            Some((
                own,
                columns.iter().find(|column| *column != own && column.to_lowercase().ends_with(&ending)),
            ))
        });
        let has_group = |ty: &Type| {
            ty.table()
                .and_then(|it| it.battery.as_ref())
                .is_some_and(|it| it.groups.iter().any(|own| &*own.name == word))
        };
        if let Some(text) = texts.find(|text| text.eq_ignore_ascii_case(word)) {
            error
                .help("Text goes in quotes. A word without quotes is the name of a column.")
                .fix(span, in_quotes(text))
        } else if let Some((battery, _)) = values.iter().find(|(_, value)| has_group(&value.ty)) {
            error
                .help(format!("It is a group of `{battery}`."))
                .fix(span, format!("{battery}.{}", self.text(span)))
        } else if let Some((joined, other)) = joined {
            // Which of the two is meant can't be told, so no line is offered.
            let other = other.map_or("the other table's column".into(), |other| format!("`{other}`"));
            error.help(format!("Both joined tables had it, so here it is {other} or `{joined}`."))
        } else if let Some((table, _)) = holder {
            let help = format!(
                "It is a column of `{table}`, which isn't the current table. `use {table}` makes that the current table."
            );
            error.help(help).fix(span, format!("{table}.{}", self.text(span)))
        } else if let Some(function) =
            library::known_as(word).first().filter(|_| self.is_whole_line(span) && word.len() > 3)
        {
            error.help(format!(
                "The function `{0}` needs its arguments in brackets. `help {0}` shows how to write it.",
                function.name
            ))
        } else if let Some(near) = nearest(word, names) {
            did_you_mean(error, name, near)
        } else if word == "ans" {
            error.help("`ans` is the last result, and there has been none yet.")
        } else if word == "pi" {
            error.help("Name it first: `let pi = 3.141592653589793`.")
        } else if self.scope.functions.get(word, view).is_some()
            || (library::find(word).is_some() && word.len() > 1 && !self.is_argument(span))
        {
            error.help(format!(
                "`{word}` is a function, so it needs its arguments in brackets: `{word}(...)`."
            ))
        } else if let Some(page) = help::named_page(word).filter(|_| self.is_whole_line(span)) {
            error.help(page)
        } else if view.table.is_none() && tables.is_empty() {
            Diagnostic::new(
                Code::NoTable,
                span,
                format!("No table is loaded, so there is no column called `{word}`."),
            )
            .label("not known")
            .help(format!(
                "Load your data first, as in `load scores.csv`. Or type the values, as in `let {} = [12, 15, 11]`.",
                if word == "data" { "x" } else { word }
            ))
        } else if is_open {
            error.help(format!(
                "The table has further columns, whose names depend on computed values. If this is one of them, write \
                 `data.{}`. {LIST_THEM}",
                self.text(span)
            ))
        } else {
            error.help(format!("The columns are {}.", some_names(&columns, 12)))
        }
    }

    /// Whether it stands alone in a call's brackets, where a column is likelier than a function.
    fn is_argument(&self, span: Span) -> bool {
        let text = &self.sources.get(span.source).text;
        text[..span.start].ends_with('(')
            && text[span.end..].starts_with(')')
            && self.frame.view.table.is_some()
    }

    fn is_whole_line(&self, span: Span) -> bool {
        let source = self.sources.get(span.source);
        source.text[source.whole_lines(span.range())].trim() == self.text(span)
    }

    pub(super) fn unknown_function(&mut self, name: &Name, arguments: &[Entry], call: Span) -> Diagnostic {
        let word = &*name.text;
        if self.defining.as_deref() == Some(word) {
            return Diagnostic::new(Code::Recursion, name.span, format!("`{word}` can't call itself."))
                .label("inside its own definition")
                .help(
                    "Functions work on whole columns at once, and `repeat` runs an expression many times.",
                );
        }
        let error = Diagnostic::new(
            Code::UnknownFunction,
            name.span,
            format!("There is no function called `{word}`."),
        )
        .label("not known");
        let elsewhere = library::known_as(word);
        if matches!(word, "c" | "list" | "array") {
            let error = error.help("A list of values goes in square brackets: `[1, 2, 3]`.");
            let entries = self.text(call).split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
            // R's `c` joins lists end to end, where brackets would make a table of them.
            return match entries.filter(|_| word == "c" && !arguments.iter().any(is_list)) {
                Some(entries) => {
                    let kept = Span::new(call.source, call.end - 1 - entries.len()..call.end - 1);
                    error.fix_around(call, kept, ["[", entries, "]"])
                }
                None => error,
            };
        }
        if let ("ifelse" | "IF" | "If" | "iif", [condition, then, otherwise]) = (word, arguments) {
            let [condition, then, otherwise] =
                [condition, then, otherwise].map(|part| self.text(part.value.span));
            let choice = format!("if {condition} then {then} else {otherwise}");
            let choice = if self.depth > 1 { format!("({choice})") } else { choice };
            return error.help("A choice is written with `if`, `then` and `else`.").fix(call, choice);
        }
        if let Some((first, others)) = elsewhere.split_first() {
            let others = match others {
                [] => String::new(),
                _ => format!(
                    " See also {}.",
                    listed(others.iter().take(3).map(|other| code(other.name)), "and")
                ),
            };
            return error
                .help(format!("Use `{}`. {}{others}", first.name, first.summary()))
                .fix(name.span, first.name);
        }
        if let Ok(Some(value)) = self.meaning(name)
            && !value.is_failed()
        {
            let advice = if value.ty.content().is_some() {
                format!("One of its values is `{word}[1]`.")
            } else {
                format!("To multiply, write `{word} * (...)`.")
            };
            return error.help(format!("`{word}` is {}. {advice}", value.ty.in_words()));
        }
        let own = if self.scope.functions.len() <= MOST_NAMES {
            self.scope.functions.visible(&self.frame.view)
        } else {
            vec![]
        };
        if let Some(page) = help::named_page(word) {
            return error.help(page);
        }
        // Among so many names, any short word is near some by chance.
        let lower = word.to_lowercase();
        let terms = library::builtins().flat_map(|builtin| builtin.search.iter().copied());
        let near = nearest(word, own.iter().map(|(name, _)| *name))
            .or_else(|| misspelling(&lower, library::builtins().map(|builtin| builtin.name)))
            .or_else(|| Some(library::known_as(misspelling(&lower, terms)?).first()?.name))
            .or_else(|| {
                library::builtins().map(|builtin| builtin.name).find(|name| is_shortened(&lower, name))
            });
        match near {
            Some(near) => did_you_mean(error, name, near),
            None => error.help(help::pointer(word)),
        }
    }
}

pub(super) fn unknown_field(record: &RecordType, label: &str, name: &Name) -> Diagnostic {
    let error =
        Diagnostic::new(Code::UnknownField, name.span, format!("`{label}` has no field `{}`.", name.text))
            .label("not known");
    let fields = || record.fields.iter().map(|(field, _)| field);
    let by_term =
        fields().find(|field| field.search.iter().any(|term| term.eq_ignore_ascii_case(&name.text)));
    let by_term = by_term.or_else(|| {
        let ours = synonyms::meant(&name.text, |ours| record.field(ours).is_some())?;
        fields().find(|field| field.name == ours)
    });
    let by_spelling = || {
        nearest(&name.text, fields().map(|field| field.name))
            .and_then(|near| record.field(near))
            .map(|(field, _)| field)
    };
    let table_with = |column: &str| {
        let has_column = |ty: &Type| ty.table().is_some_and(|table| table.names().any(|own| own == column));
        let tables = record.fields.iter().filter(|(_, ty)| has_column(ty)).map(|(table, _)| table.name);
        // Only a model with an interaction has simple effects or slopes.
        tables.min_by_key(|name| name.starts_with("simple_"))
    };
    let column = match table_with(&name.text) {
        Some(_) => Some(&*name.text),
        None => synonyms::meant(&name.text, |ours| table_with(ours).is_some()),
    };
    if let (None, Some(column), Some(table)) = (by_term, column, column.and_then(table_with)) {
        let help = format!("Its table `.{table}` has a column `{column}`.");
        return error.help(help).fix(name.span, format!("{table}.{column}"));
    }
    match by_term.or_else(by_spelling) {
        Some(field) => {
            error.help(format!("Did you mean `.{}`? {}", field.name, field.about)).fix(name.span, field.name)
        }
        None if record.declaration.is(&PLOT) => error.help(ONLY_SHOWN),
        None => {
            error.help(format!("Its fields are {}.", listed(fields().map(|field| code(field.name)), "and")))
        }
    }
}

pub(super) fn unknown_column(table: &TableType, label: &str, name: &Name) -> Diagnostic {
    let groups =
        Vec::from_iter(table.battery.iter().flat_map(|it| &it.groups).map(|group| spelled(&group.name)));
    let what = if groups.is_empty() { "column" } else { "group or column" };
    let error =
        Diagnostic::new(Code::UnknownField, name.span, format!("`{label}` has no {what} `{}`.", name.text))
            .label("not known");
    let columns = [groups.clone(), headers(table)].concat();
    let has_value = !table.index().exactly("value").is_empty();
    let synonym = synonyms::meant(&name.text, |ours| columns.iter().any(|own| own == ours));
    match synonym.or_else(|| nearest(&name.text, columns.iter().map(String::as_str))) {
        Some(near) => did_you_mean(error, name, near),
        None if has_value && label.trim_start_matches('(').starts_with(&format!("{}(", name.text)) => error
            .help(format!("The column that prints as `{}` is called `value`.", name.text))
            .fix(name.span, "value"),
        None if !groups.is_empty() => error.help(format!("Its groups are {}.", some_names(&groups, 12))),
        None if library::find(&name.text).is_some() && !has_value => {
            error.help(format!("`{0}` is a function: write `{0}({label})`.", name.text))
        }
        None => error.help(format!("Its columns are {}.", some_names(&columns, 12))),
    }
}

/// A name near `taken` that is no column of `table`.
pub(super) fn free_name(taken: &str, table: &NameIndex) -> String {
    let base = plain(taken);
    let fresh = format!("{base}_new");
    first_free(&fresh, |n| format!("{fresh}{}", n + 1), |name| table.find(name).is_empty())
}
