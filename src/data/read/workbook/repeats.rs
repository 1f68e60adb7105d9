//! An `.ods` file can say "this cell, a million times". calamine writes each one out before any limit applies.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use super::enormous_sheet;
use crate::data::read::Problem;
use crate::data::read::binary::{Format, check_size};
use crate::limits::SHEET_CELLS;

/// What a row, or all rows, come to with their repeats written out.
#[derive(Default)]
struct Extent {
    /// Up to the last cell that isn't empty.
    cells: u64,
    bytes: u64,
}

/// Refuses a `content.xml` whose sheets, all together, would pass a limit.
pub(super) fn check(content: impl Read, path: &str) -> Result<(), Problem> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), vec![]);
    xml.config_mut().expand_empty_elements = true;
    let (mut all, mut row) = (Extent::default(), Extent::default());
    let (mut down, mut across, mut column) = (1, 0, 0);
    // The rectangle that the present sheet's data span, and the cells of the sheets before it.
    let (mut height, mut width, mut empty_rows, mut earlier) = (0u64, 0, 0, 0u64);
    loop {
        buffer.clear();
        let mut bytes = 0;
        match xml.read_event_into(&mut buffer).map_err(|_| Format::Zipped.damaged(path))? {
            Event::Start(tag) => match tag.name().0 {
                "table:table" => (height, width, empty_rows, earlier) = (0, 0, 0, all.cells),
                "table:table-row" => (down, column) = (repeats(&tag, "table:number-rows-repeated"), 0),
                "table:table-cell" | "table:covered-table-cell" => {
                    across = repeats(&tag, "table:number-columns-repeated");
                    column += across;
                    bytes = stated_bytes(&tag);
                }
                "text:s" => bytes = repeats(&tag, "text:c"),
                _ => {}
            },
            Event::Text(text) if across > 0 => bytes = text.len() as u64,
            Event::GeneralRef(_) => bytes = 1,
            Event::End(tag) if tag.name().0.ends_with("table-cell") => across = 0,
            Event::End(tag) if tag.name().0 == "table:table-row" => {
                let Extent { cells, bytes } = std::mem::take(&mut row);
                if cells == 0 {
                    empty_rows += if height > 0 { down } else { 0 };
                    continue;
                }
                (height, width) = (height + std::mem::take(&mut empty_rows) + down, width.max(cells));
                all.cells = earlier.saturating_add(height.saturating_mul(width));
                all.bytes = all.bytes.saturating_add(bytes.saturating_mul(down));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        if bytes > 0 && across > 0 {
            row = Extent { cells: column, bytes: row.bytes.saturating_add(bytes.saturating_mul(across)) };
        }
        if all.cells > SHEET_CELLS as u64 {
            return Err(enormous_sheet(path));
        }
        check_size(all.bytes.max(row.bytes), path)?;
    }
}

fn repeats(tag: &BytesStart, attribute: &str) -> u64 {
    let stated = tag.try_get_attribute(attribute).ok().flatten();
    stated
        .and_then(|stated| stated.value.parse::<u64>().ok())
        .map_or(1, |times| times.clamp(1, u32::MAX.into()))
}

/// The length of the value and the formula in a cell's own tag.
fn stated_bytes(cell: &BytesStart) -> u64 {
    let held = cell
        .attributes()
        .flatten()
        .filter(|it| it.key.0.starts_with("office:") || it.key.0 == "table:formula");
    held.map(|it| it.value.len() as u64).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Code;

    /// The error for a sheet of rows, each with its repeats down and across and its text.
    fn refusal(rows: &[(u32, u32, &str)]) -> Option<Code> {
        let row = |(down, across, text): &(u32, u32, &str)| {
            format!(
                r#"<table:table-row table:number-rows-repeated="{down}"><table:table-cell table:number-columns-repeated="{across}">{text}</table:table-cell></table:table-row>"#
            )
        };
        let xml = format!("<table:table>{}</table:table>", rows.iter().map(row).collect::<String>());
        check(xml.as_bytes(), "a.ods").err().map(|problem| problem.fault.code)
    }

    #[test]
    fn repeats_count_before_they_are_written_out() {
        assert_eq!(refusal(&[(1_000_000, 20, "x")]), None);
        assert_eq!(refusal(&[(1_000_000, 21, "x")]), Some(Code::Limit));
        assert_eq!(refusal(&[(1, 100, "x"), (900_000, 1, ""), (1, 1, "x")]), Some(Code::Limit));
        assert_eq!(refusal(&[(1_000_000, 1, &"x".repeat(501))]), Some(Code::Limit));
        assert_eq!(refusal(&[(1_000_000, 1, r#"<text:s text:c="501"/>"#)]), Some(Code::Limit));
    }

    #[test]
    fn the_empty_rest_of_a_sheet_counts_for_nothing() {
        assert_eq!(refusal(&[(30, 5, "x"), (1_048_546, 16_384, "")]), None);
    }
}
