//! The two binary workbooks, `.xls` and `.xlsb`, through calamine.

use std::io::Cursor;

use calamine::{Data, DataRef, Dimensions, Reader, Sheet, Xls, XlsError, XlsOptions, Xlsb};

use super::details::Details;
use super::entries::{Entries, Reach};
use super::halt::{Halt, Step};
use super::package::Package;
use super::{Book, Contents, records};
use crate::diagnostic::limits;
use crate::host::Progress;

pub(super) struct Binary<'a> {
    bytes: &'a [u8],
    kind: Kind<'a>,
    progress: &'a Progress,
}

enum Kind<'a> {
    Xls(Box<Xls<Cursor<&'a [u8]>>>),
    Xlsb(Box<Xlsb<Cursor<&'a [u8]>>>, Package<'a>),
}

impl<'a> Binary<'a> {
    pub fn xls(bytes: &'a [u8], progress: &'a Progress) -> Result<Self, Halt> {
        let mut options = XlsOptions::default();
        options.max_cells = limits::SHEET_CELLS;
        let book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
            XlsError::CellLimitExceeded { .. } => Halt::TooManyCells,
            _ => Halt::Damaged,
        })?;
        Ok(Self { bytes, kind: Kind::Xls(book.into()), progress })
    }

    pub fn xlsb(bytes: &'a [u8], mut package: Package<'a>, progress: &'a Progress) -> Result<Self, Halt> {
        package.check_rest()?;
        let book = Xlsb::new(Cursor::new(bytes)).or(Err(Halt::Damaged))?;
        Ok(Self { bytes, kind: Kind::Xlsb(book.into(), package), progress })
    }

    fn read(&mut self, sheet: usize, details: &Details, entries: &mut Entries) -> Step {
        let name = self.sheets()[sheet].name.clone();
        let mut add = |(row, column): (u32, u32), data: &DataRef| match self.progress.is_stopped() {
            true => Err(Halt::Interrupted),
            false => entries.add((row, column), data, details.format_at(row, column)),
        };
        match &mut self.kind {
            // Cell by cell where that can be done, since a range would fill in every empty cell.
            Kind::Xlsb(book, _) => {
                let mut cells = book.worksheet_cells_reader(&name).or(Err(Halt::Damaged))?;
                while let Some(cell) = cells.next_cell().or(Err(Halt::Damaged))? {
                    add(cell.get_position(), cell.get_value())?;
                }
            }
            Kind::Xls(book) => {
                let range = book.worksheet_range(&name).or(Err(Halt::Damaged))?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    add((top + row as u32, left + column as u32), &borrowed(data))?;
                }
            }
        }
        Ok(())
    }
}

impl Book for Binary<'_> {
    fn sheets(&self) -> &[Sheet] {
        match &self.kind {
            Kind::Xls(book) => book.sheets_metadata(),
            Kind::Xlsb(book, _) => book.sheets_metadata(),
        }
    }

    fn is_filled(&mut self, sheet: usize) -> Result<bool, Halt> {
        Halt::had_enough(self.read(sheet, &Details::default(), &mut Entries::new(Reach::FirstCell)))
    }

    fn contents(&mut self, sheet: usize) -> Result<Contents, Halt> {
        let name = &self.sheets()[sheet].name.clone();
        let (details, areas) = match &mut self.kind {
            Kind::Xls(book) => {
                (records::xls_details(self.bytes, sheet), book.merge_cells_by_sheet_name(name).ok())
            }
            Kind::Xlsb(book, package) => {
                (records::xlsb_details(package, name), book.merge_cells_by_sheet_name(name).ok())
            }
        };
        let merged = |area: Dimensions| (area.start.1, area.start.0..area.end.0.saturating_add(1));
        let details = details
            .zip(areas)
            .map(|(details, areas)| Details { merged: areas.into_iter().map(merged).collect(), ..details });
        let mut entries = Entries::default();
        self.read(sheet, details.as_ref().unwrap_or(&Details::default()), &mut entries)?;
        Ok((entries, details))
    }
}

pub(super) fn borrowed(data: &Data) -> DataRef<'_> {
    match data {
        Data::Empty => DataRef::Empty,
        &Data::Int(whole) => DataRef::Int(whole),
        &Data::Float(float) => DataRef::Float(float),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        &Data::Bool(truth) => DataRef::Bool(truth),
        &Data::DateTime(moment) => DataRef::DateTime(moment),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}
