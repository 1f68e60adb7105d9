//! The pages of `:list` and `:type`.

use std::collections::BTreeMap;

use crate::Engine;
use crate::check::spelled;
use crate::present::Block;
use crate::present::digits::{count, exact};
use crate::present::words::{clipped, counted, quoted, some_of};
use crate::value::show::{column_label, literal};
use crate::value::{Content, TableType, Type};

const MOST_COLUMNS: usize = 100;

/// `typed` holds the latest value that was typed for each setting.
pub(super) fn everything(engine: &Engine, typed: &BTreeMap<String, String>) -> Vec<Block> {
    let scope = engine.scope();
    let mut page = vec![];
    if let Some(Type::Table(table, rows)) = scope.table() {
        let from = rows.owner.as_ref().map_or(String::new(), |owner| format!(" from {owner}"));
        page.push(Block::Heading(format!("data{from}: {}", size(table, rows.total))));
        page.extend(engine.filter().and_then(|rows| {
            Some(Block::Paragraph(format!(
                "Using {} of the {}, where {}. `use data` lifts the filter.",
                count(rows.count()),
                counted(rows.total(), "row"),
                rows.condition()?
            )))
        }));
        page.extend(columns(table));
    } else {
        page.push(Block::Paragraph("There is no current table. `load FILE.csv` reads one.".into()));
    }
    let names = scope.values().into_iter().map(|(name, ty)| (name.to_string(), in_short(ty)));
    let functions = scope.functions().into_iter().map(|function| {
        let parameters: Vec<&str> = function.parameters.iter().map(|parameter| &*parameter.text).collect();
        let body: Vec<&str> = engine.sources().text(function.body.span).split_whitespace().collect();
        (
            format!("{}({})", function.name.text, parameters.join(", ")),
            format!("= {}", clipped(&body.join(" "), 60)),
        )
    });
    // `seed` and `digits` are no defaults of the library, so the scope doesn't hold them.
    let defaults = scope.settings().iter().map(|(name, value)| (name.to_string(), literal(value)));
    let others = typed
        .clone()
        .into_iter()
        .filter(|(name, _)| scope.settings().iter().all(|(other, _)| **other != **name));
    let sections: [(&str, Vec<_>); 3] = [
        ("Names", names.collect()),
        ("Functions", functions.collect()),
        ("Settings", defaults.chain(others).collect()),
    ];
    for (title, terms) in sections.into_iter().filter(|(_, terms)| !terms.is_empty()) {
        page.extend([Block::Heading(title.into()), Block::Terms(terms)]);
    }
    page
}

/// A type, with whatever can follow it after a dot.
pub(super) fn described(ty: &Type) -> Vec<Block> {
    let mut page = vec![Block::Heading(in_short(ty))];
    match ty {
        Type::Table(table, _) => page.extend(columns(table)),
        Type::Record(record) => page.push(Block::Terms(
            record
                .fields
                .iter()
                .map(|(field, ty)| (format!(".{}", field.name), format!("{ty}: {}", field.about.trim())))
                .collect(),
        )),
        _ => {}
    }
    page
}

fn in_short(ty: &Type) -> String {
    match ty {
        Type::Table(table, rows) => format!("Table: {}", size(table, rows.count())),
        Type::Column(content, _) => holding(content),
        _ => ty.to_string(),
    }
}

fn holding(content: &Content) -> String {
    let texts = content.texts().filter(|texts| !texts.is_empty()).map_or(String::new(), |texts| {
        format!(": {}", some_of(texts.iter().map(|text| quoted(&clipped(text, 20))), 4))
    });
    let labels = content.labels.as_deref();
    let values = labels.filter(|labels| !labels.values.is_empty()).map_or(String::new(), |labels| {
        let named = labels
            .values
            .iter()
            .map(|(number, label)| format!("{} = {}", exact(*number), quoted(&clipped(label, 20))));
        format!(": {}", some_of(named, 4))
    });
    let label = column_label(labels).map_or(String::new(), |label| format!(" ({label})"));
    format!("{:?}s{texts}{values}{label}", content.kind)
}

fn size(table: &TableType, rows: Option<usize>) -> String {
    let rows = rows.map_or(String::new(), |rows| counted(rows, "row") + ", ");
    format!("{rows}{}{}", counted(table.columns.len(), "column"), if table.open { " or more" } else { "" })
}

fn columns(table: &TableType) -> Vec<Block> {
    let (shown, rest) = table.columns.split_at(table.columns.len().min(MOST_COLUMNS));
    let terms =
        Block::Terms(shown.iter().map(|(header, content)| (spelled(header), holding(content))).collect());
    let more =
        rest.last().map(|(last, _)| format!("And {} more, up to {}.", count(rest.len()), spelled(last)));
    std::iter::once(terms).chain(more.map(Block::Paragraph)).collect()
}
