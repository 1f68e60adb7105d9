//! Lays out a grid as lines of text.

use unicode_width::UnicodeWidthStr;

use super::terminal::harmless;
use super::{Align, Grid};

const GUTTER: usize = 3;

pub(super) struct Line {
    pub text: String,
    pub is_header: bool,
}

/// A grid wider than `width` goes on in further parts, each of which repeats the first column.
pub(super) fn lines(grid: &Grid, width: usize) -> Vec<Line> {
    let has_header = grid.columns.iter().any(|(header, _)| !header.is_empty());
    let columns: Vec<Vec<String>> = (0..grid.columns.len()).map(|place| padded(grid, place)).collect();
    let Some((first, rest)) = columns.split_first() else { return vec![] };
    let mut parts: Vec<Vec<&Vec<String>>> = vec![vec![first]];
    let mut used = first[0].width();
    for column in rest {
        used += GUTTER + column[0].width();
        match parts.last_mut() {
            Some(part) if used <= width || part.len() == 1 => part.push(column),
            _ => {
                parts.push(vec![first, column]);
                used = first[0].width() + GUTTER + column[0].width();
            }
        }
    }
    let mut lines = vec![];
    for part in parts {
        if !lines.is_empty() {
            lines.push(Line { text: String::new(), is_header: false });
        }
        for row in usize::from(!has_header)..=grid.rows.len() {
            let cells: Vec<&str> = part.iter().map(|column| column[row].as_str()).collect();
            lines.push(Line { text: cells.join(&" ".repeat(GUTTER)).trim_end().into(), is_header: row == 0 });
        }
    }
    lines
}

/// A column's header and cells, all of one width.
fn padded(grid: &Grid, place: usize) -> Vec<String> {
    let (header, align) = &grid.columns[place];
    let mut cells: Vec<String> = grid.rows.iter().map(|row| harmless(&row[place])).collect();
    if *align == Align::Number {
        let longest = cells.iter().filter_map(|cell| tail_width(cell)).max().unwrap_or(0);
        for cell in &mut cells {
            *cell += &" ".repeat(tail_width(cell).map_or(0, |tail| longest - tail));
        }
    }
    cells.insert(0, harmless(header));
    let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let pad = |cell: String| match (align, " ".repeat(width - cell.width())) {
        (Align::Left, spaces) => cell + &spaces,
        (Align::Number, spaces) => spaces + &cell,
    };
    cells.into_iter().map(pad).collect()
}

/// The width of what follows a number's whole part, or `None` if the cell isn't one number.
fn tail_width(cell: &str) -> Option<usize> {
    let number = cell.trim_start_matches(['<', '>', ' ', '-', '+']);
    let is_number = number.starts_with(|c: char| c.is_ascii_digit() || c == '.') && !number.contains(' ');
    is_number.then(|| number.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',').width())
}
