//! The note below a table.

use crate::present::Block;
use crate::present::typography::is_probability_note;
use crate::text::Prose;
use crate::text::words::counted;
use crate::value::Table;
use crate::value::Value;

/// In a paper, the line above a table belongs in its note, unless it states a result. It needn't count the rows and
/// columns, or repeat the title.
pub(super) fn figures_to_note(blocks: &mut Vec<Block>, value: &Value, title: &str) {
    let [Block::Figures(figures), Block::Grid(_), ..] = &blocks[..] else { return };
    let table = if let Value::Table(table) = value { Some(table) } else { None };
    if table.is_none() && figures.iter().any(|figure| figure.contains(" = ")) {
        return;
    }
    let counts = |figure: &&Prose| {
        let figure = figure.to_string();
        let is_size = |table: &Table| {
            figure.ends_with(&counted(table.width(), "column"))
                || figure == counted(table.rows().count(), "group")
        };
        table.is_some_and(is_size) || title.to_lowercase().starts_with(&figure)
    };
    let said = figures.iter().filter(|figure| !counts(figure));
    let note = Prose::joined(said, "; ");
    blocks.remove(0);
    if !note.is_empty() {
        // A symbol keeps its case, since R is not r.
        let starts_with_symbol = note.to_string().find(' ') == Some(1);
        let note = if starts_with_symbol { note } else { of_rows(note).capitalized() };
        blocks.insert(1, Block::Note(note + "."));
    }
}

pub(super) fn without_first_column(blocks: &mut [Block]) {
    for block in blocks {
        if let Block::Grid(grid) = block {
            grid.columns.remove(0);
            grid.rows.iter_mut().for_each(|row| drop(row.remove(0)));
        }
    }
}

fn of_rows(figures: Prose) -> Prose {
    if figures.to_string().starts_with("where ") { Prose::from("For the rows ") + figures } else { figures }
}

/// A table has one general note straight below it, and then says what its asterisks mean.
pub(super) fn gather_notes(blocks: &mut Vec<Block>) {
    let notes = blocks.extract_if(.., |block| matches!(block, Block::Note(_)));
    let texts = notes.filter_map(|block| if let Block::Note(note) = block { Some(note) } else { None });
    let (keys, general): (Vec<_>, Vec<_>) = texts.partition(is_probability_note);
    let notes =
        [general, keys].map(|notes| Prose::joined(notes, " ")).into_iter().filter(|it| !it.is_empty());
    let end = blocks.iter().rposition(|block| matches!(block, Block::Grid(_))).map_or(0, |last| last + 1);
    blocks.splice(end..end, notes.map(Block::Note));
}
