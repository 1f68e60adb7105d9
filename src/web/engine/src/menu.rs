//! The built-ins and the help pages as a menu, straight from their declarations.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};
use truescore::engine::assist::Draft;
use truescore::library::frame::{Accepts, Builtin, Form, Parameter};
use truescore::library::{TOPICS, help};
use truescore::present::Block;
use truescore::present::html::{self, inline};
use truescore::report::listing;
use truescore::syntax::tree::StatementKind;
use truescore::text::words::capitalized;
use truescore::value::show::{column_label, literal, spelled};
use truescore::value::{Content, Kind, Type};

const MOST_ANSWERS: usize = 11;

pub fn menu() -> Value {
    let topics = TOPICS
        .iter()
        .map(|it| json!({ "title": it.title, "builtins": Vec::from_iter(it.builtins.iter().map(builtin)) }));
    let collections = help::COLLECTIONS.iter().map(|collection| {
        json!({ "title": capitalized(collection.name), "names": Vec::from_iter(collection.articles.iter().map(|it| it.name)) })
    });
    json!({ "topics": Vec::from_iter(topics), "collections": Vec::from_iter(collections) })
}

fn builtin(builtin: &Builtin) -> Value {
    let form = |form: &Form| {
        json!({
            "signature": form.signature(builtin.name),
            "html": inline(form.doc),
            "parameters": Vec::from_iter(form.visible().map(parameter)),
        })
    };
    json!({
        "name": builtin.name,
        "html": inline(&builtin.summary()),
        "search": Vec::from_iter(builtin.noun.iter().map(|noun| &noun.words).chain(&builtin.search)),
        "forms": Vec::from_iter(builtin.forms.iter().map(form)),
    })
}

fn parameter(parameter: &Parameter) -> Value {
    let quoted = |words: Vec<&str>| Vec::from_iter(words.iter().map(|word| format!("\"{word}\"")));
    let (input, choices) = match parameter.spec.accepts {
        Accepts::Bool => ("choice", vec!["true".into(), "false".into()]),
        Accepts::Choice(words) => ("choice", quoted(words())),
        Accepts::Numbers(_) => ("numbers", vec![]),
        Accepts::Bools => ("flags", vec![]),
        Accepts::Column => ("column", vec![]),
        Accepts::Items(_) if parameter.name == "battery" => ("battery", vec![]),
        Accepts::Items(_) => ("items", vec![]),
        Accepts::Table | Accepts::Columns => ("columns", vec![]),
        Accepts::Battery => ("battery", vec![]),
        Accepts::Text | Accepts::Pattern => ("text", vec![]),
        _ => ("code", vec![]),
    };
    json!({
        "name": parameter.name,
        "html": inline(&help::description(parameter)),
        "input": input,
        "choices": choices,
        "isRequired": parameter.is_required(),
        "isNamed": parameter.spec.named,
        "usual": parameter.default.as_ref().map(literal),
    })
}

/// What the script has at its end for an analysis to use: the current table's columns, and named columns and tables.
pub fn columns(draft: &Draft) -> Value {
    let (current, names) = (draft.scope().table(), draft.scope().values());
    let own =
        Vec::from_iter(current.and_then(Type::table).into_iter().flat_map(|table| table.columns.iter()));
    // The items of a questionnaire share their few answers, as no other columns of text do.
    let mut holders = HashMap::<&str, usize>::new();
    own.iter()
        .flat_map(|(_, content)| answers(content))
        .for_each(|text| *holders.entry(text).or_default() += 1);
    let column = |name: &str, content: &Content| {
        let is_flags = content.kind == Kind::Bool
            || content.known.as_ref().is_some_and(|known| known.cells.first_non_truth().is_none());
        let holds = match content.kind {
            _ if is_flags => "flags",
            Kind::Number => "numbers",
            _ if answers(content).iter().any(|text| holders.get(&**text) > Some(&1)) => "answers",
            _ => "text",
        };
        json!({ "code": spelled(name), "label": column_label(content.labels.as_deref()), "holds": holds })
    };
    let named = names.iter().filter_map(|(name, ty)| {
        let mut variable = match ty.plain() {
            Type::Column(content, _) => column(name, content),
            Type::Table(table, _) => {
                let columns = Vec::from_iter(table.names().map(spelled));
                json!({ "code": spelled(name), "label": null, "holds": "table", "columns": columns })
            }
            _ => return None,
        };
        let rows = ty.plain().rows().zip(current.and_then(Type::rows));
        variable["isOfPeople"] = rows.is_some_and(|(own, current)| own.identity == current.identity).into();
        Some(variable)
    });
    let file = draft.statements.iter().rev().find_map(|statement| match &statement.kind {
        StatementKind::Load { path, name: None, .. } => Some(&path.text),
        _ => None,
    });
    let own = own.iter().map(|(name, content)| column(name, content));
    json!({ "own": Vec::from_iter(own), "named": Vec::from_iter(named), "file": file })
}

fn answers(content: &Content) -> &[Arc<str>] {
    content.texts().filter(|texts| texts.len() <= MOST_ANSWERS).unwrap_or_default()
}

pub fn help_page(query: &str) -> Value {
    let block = |(place, block): (usize, &Block)| match block {
        Block::Heading(words) => {
            format!("<h{0}>{1}</h{0}>", 2 + place.min(1), inline(words.trim_end_matches(':')))
        }
        Block::Code(example) => listing(example),
        block => html::block(block),
    };
    json!({ "html": String::from_iter(help::page(Some(query)).iter().enumerate().map(block)) })
}
