//! An `.ods` file. One pass gives its cells, its details and its size, and a test holds the cells to calamine's.

mod cell;
mod table;

use std::collections::HashSet;

use calamine::{Sheet, SheetType, SheetVisible};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::halt::{Halt, Step};
use super::package::Package;
use super::xml::{Visitor, attribute};
use super::{Book, Contents};
use cell::Cell;
use table::Table;

/// The part that holds all the sheets.
pub(super) const CONTENT: &str = "content.xml";

#[derive(Default)]
pub(super) struct Ods {
    sheets: Vec<Sheet>,
    tables: Vec<Table>,
}

impl Ods {
    /// It is refused if the sheets, all together, would pass a limit.
    pub fn open(mut package: Package) -> Result<Self, Halt> {
        if !package.whole("mimetype")?.starts_with(b"application/vnd.oasis.opendocument.spreadsheet") {
            return Err(Halt::Damaged);
        }
        let mut reader = Reader::default();
        package.walk(CONTENT, &mut reader)?;
        package.check_rest()?;
        if reader.depth == 0 { Ok(reader.book) } else { Err(Halt::Damaged) }
    }
}

impl Book for Ods {
    fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    fn is_filled(&mut self, sheet: usize) -> Result<bool, Halt> {
        Ok(!self.tables[sheet].entries.is_empty())
    }

    fn contents(&mut self, sheet: usize) -> Result<Contents, Halt> {
        let table = std::mem::take(&mut self.tables[sheet]);
        Ok((table.entries, Some(table.details)))
    }
}

#[derive(Default)]
struct Reader {
    book: Ods,
    /// How many elements are open.
    depth: usize,
    is_in_table: bool,
    is_in_row: bool,
    /// The open cell, with its depth.
    cell: Option<(Cell, usize)>,
    /// The name of the latest style, and those of the styles that hide a sheet.
    style: Option<String>,
    hiding: HashSet<String>,
}

impl Reader {
    fn start_table(&mut self, tag: &BytesStart) {
        // A table without a name holds the last values of a link to another program.
        let Some(name) = attribute(tag, "name") else { return };
        let is_hidden = attribute(tag, "style-name").is_some_and(|style| self.hiding.contains(&style));
        let visible = if is_hidden { SheetVisible::Hidden } else { SheetVisible::Visible };
        self.book.sheets.push(Sheet { name, typ: SheetType::WorkSheet, visible });
        let earlier = self.book.tables.last().map(|table| table.all);
        self.book.tables.push(Table::after(earlier.unwrap_or_default()));
        self.is_in_table = true;
    }
}

impl Visitor for Reader {
    fn start(&mut self, tag: &BytesStart) -> Step {
        self.depth += 1;
        if let Some((cell, _)) = &mut self.cell {
            return cell.start(tag);
        }
        match (tag.name().0, self.book.tables.last_mut().filter(|_| self.is_in_table)) {
            ("table:table-cell" | "table:covered-table-cell", _) if self.is_in_row => {
                self.cell = Some((Cell::of(tag)?, self.depth))
            }
            _ if self.is_in_row => return Err(Halt::Damaged),
            ("table:table-row", Some(table)) => {
                self.is_in_row = true;
                table.start_row(tag)?
            }
            ("table:table", None) => self.start_table(tag),
            ("style:style", None) => self.style = attribute(tag, "name"),
            ("style:table-properties", None) if attribute(tag, "display").is_some_and(|it| it == "false") => {
                self.hiding.extend(self.style.clone())
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: QName) -> Step {
        self.depth = self.depth.checked_sub(1).ok_or(Halt::Damaged)?;
        let Some(table) = self.book.tables.last_mut() else { return Ok(()) };
        match &mut self.cell {
            Some((cell, depth)) if self.depth >= *depth => cell.end(name.0),
            Some(_) => self.cell.take().map_or(Ok(()), |(cell, _)| table.add_cell(cell))?,
            None if std::mem::take(&mut self.is_in_row) => table.end_row()?,
            None => self.is_in_table &= name.0 != "table:table",
        }
        Ok(())
    }

    fn content(&mut self, content: &Event) -> Step {
        self.cell.as_mut().map_or(Ok(()), |(cell, _)| cell.content(content))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::read::workbook::xml::walk;

    /// What stops a sheet of rows, each with its repeats down and across and its text.
    fn refusal(rows: &[(u32, u32, &str)]) -> Option<Halt> {
        let row = |(down, across, text): &(u32, u32, &str)| {
            format!(
                r#"<table:table-row table:number-rows-repeated="{down}"><table:table-cell table:number-columns-repeated="{across}">{text}</table:table-cell></table:table-row>"#
            )
        };
        let rows = String::from_iter(rows.iter().map(row));
        let xml = format!(r#"<table:table table:name="a">{rows}</table:table>"#);
        walk(xml.as_bytes(), true, &mut Reader::default()).err()
    }

    #[test]
    fn repeats_count_before_they_are_written_out() {
        assert_eq!(refusal(&[(1_000_000, 20, "x")]), None);
        assert_eq!(refusal(&[(1_000_000, 21, "x")]), Some(Halt::TooManyCells));
        assert_eq!(refusal(&[(1, 100, "x"), (900_000, 1, ""), (1, 1, "x")]), Some(Halt::TooManyCells));
        assert_eq!(refusal(&[(1_000_000, 1, &"x".repeat(501))]), Some(Halt::TooManyBytes));
        assert_eq!(refusal(&[(1_000_000, 1, r#"<text:s text:c="501"/>"#)]), Some(Halt::TooManyBytes));
    }

    #[test]
    fn the_empty_rest_of_a_sheet_counts_for_nothing() {
        assert_eq!(refusal(&[(30, 5, "x"), (1_048_546, 16_384, "")]), None);
    }
}
