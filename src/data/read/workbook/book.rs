//! The cells of an `.xlsx`, `.xls` or `.ods` workbook, through calamine.

use std::io::{self, Cursor, Read};

use calamine::{Data, ExcelDateTime, Ods, OdsError, Reader, SheetType, SheetVisible, Sheets, Style};
use calamine::{Xls, XlsError, XlsOptions, Xlsx};

use super::{enormous_sheet, repeats};
use crate::data::read::binary::{Format, check_progress, check_size, clock};
use crate::data::read::notation::GUARD;
use crate::data::read::{Problem, Request};
use crate::data::write::GUARDED_FORMAT;
use crate::limits;

pub(super) struct Book<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    request: Request<'a>,
}

/// A cell that isn't empty. Its row and column count from 0.
pub(super) struct Entry {
    pub row: usize,
    pub column: usize,
    pub value: Value,
}

pub(super) enum Value {
    Number(f64),
    /// As it is shown: 85 for 85%.
    Percent(f64),
    Text(String),
}

impl<'a> Book<'a> {
    pub fn open(format: Format, bytes: &'a [u8], request: Request<'a>) -> Result<Self, Problem> {
        let (path, content) = (request.path, Cursor::new(bytes));
        let sheets = if format == Format::OldExcel {
            let mut options = XlsOptions::default();
            options.max_cells = limits::SHEET_CELLS;
            Sheets::Xls(Xls::new_with_options(content, options).map_err(|error| match error {
                XlsError::CellLimitExceeded { .. } => enormous_sheet(path),
                _ => format.damaged(path),
            })?)
        } else if let Ok(sheets) = checked_archive(bytes, path)?.by_name("content.xml") {
            repeats::check(sheets, path)?;
            Sheets::Ods(Ods::new(content).map_err(|error| match error {
                OdsError::CellLimitExceeded { .. } => enormous_sheet(path),
                _ => format.damaged(path),
            })?)
        } else {
            Sheets::Xlsx(Xlsx::new(content).map_err(|_| format.damaged(path))?)
        };
        if sheets.sheets_metadata().is_empty() {
            return Err(format.damaged(path));
        }
        Ok(Self { sheets, request })
    }

    pub fn names(&self) -> Vec<String> {
        self.sheets.sheet_names()
    }

    /// The names of the sheets with data, in order, but with hidden ones last.
    pub fn filled_sheets(&mut self) -> Result<Vec<String>, Problem> {
        let (mut sheets, mut filled) = (self.sheets.sheets_metadata().to_vec(), vec![]);
        sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        for sheet in sheets {
            if sheet.typ == SheetType::WorkSheet && !self.entries(&sheet.name, 1)?.is_empty() {
                filled.push(sheet.name);
            }
        }
        Ok(filled)
    }

    /// The first cells of a sheet, up to `most` of them.
    pub fn entries(&mut self, sheet: &str, most: usize) -> Result<Vec<Entry>, Problem> {
        let request = self.request;
        let damaged = || Format::Zipped.damaged(request.path);
        let (mut entries, mut text_bytes) = (vec![], 0);
        let mut is_enough = |row: usize, column: usize, value: Option<Value>| {
            if let Some(Value::Text(text)) = &value {
                text_bytes += text.len();
            }
            entries.extend(value.map(|value| Entry { row, column, value }));
            check_progress(text_bytes, request).map(|()| entries.len() >= most)
        };
        if let Sheets::Xlsx(book) = &mut self.sheets {
            // Cell by cell, since a range would fill in every empty cell, and has no formats.
            let mut cells = book.worksheet_cells_reader(sheet).map_err(|_| damaged())?;
            let code =
                |style: &Style| style.number_format.as_ref().map(|format| Shown::by(&format.format_code));
            let formats: Vec<Option<Shown>> = cells.styles().iter().map(code).collect();
            while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| damaged())? {
                let shown = formats.get(style).copied().flatten().unwrap_or(Shown::AsStored);
                let (row, column) = cell.get_position();
                if is_enough(row as usize, column as usize, value(cell.get_value().clone().into(), shown))? {
                    break;
                }
            }
        } else {
            let range = self.sheets.worksheet_range(sheet).map_err(|_| damaged())?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                if is_enough(
                    top as usize + row,
                    left as usize + column,
                    value(data.clone(), Shown::AsStored),
                )? {
                    break;
                }
            }
        }
        Ok(entries)
    }
}

/// Unpacks every part once. That tests its checksum, and its true size, which can exceed the stated one.
fn checked_archive<'a>(bytes: &'a [u8], path: &str) -> Result<zip::ZipArchive<Cursor<&'a [u8]>>, Problem> {
    let damaged = || Format::Zipped.damaged(path);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    let mut total = 0u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|_| damaged())?;
        let stated = part.size();
        total = total.saturating_add(stated);
        check_size(total, path)?;
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).ok() != Some(stated) {
            return Err(damaged());
        }
    }
    Ok(archive)
}

impl Entry {
    /// Such as `C2`.
    pub fn address(&self) -> String {
        rust_xlsxwriter::utility::row_col_to_cell(self.row as u32, self.column as u16)
    }
}

/// What a cell's format does to its meaning.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    AsStored,
    AsPercent,
    /// With zeros up to this width, as an id: `007` for 7 under the format `000`.
    Padded(usize),
    Guarded,
}

impl Shown {
    fn by(format: &str) -> Self {
        // A `%` in quotes or after a backslash is only printed, and doesn't scale the number.
        let scales = |part: &str| part.matches('%').count() > part.matches("\\%").count();
        match format.len() {
            _ if format == GUARDED_FORMAT => Self::Guarded,
            _ if format.split('"').step_by(2).any(scales) => Self::AsPercent,
            width @ 3..=255 if format.bytes().all(|byte| byte == b'0') => Self::Padded(width),
            _ => Self::AsStored,
        }
    }

    fn number(self, number: f64) -> Value {
        match self {
            // Multiplying by 100 would turn 7% into 7.000000000000001.
            Self::AsPercent => Value::Percent(format!("{number}e2").parse().unwrap_or(number)),
            Self::Padded(width) if number >= 0.0 && number.fract() == 0.0 => {
                let id = format!("{number:0width$}");
                if id.starts_with('0') { Value::Text(id) } else { Value::Number(number) }
            }
            _ => Value::Number(number),
        }
    }
}

fn value(data: Data, shown: Shown) -> Option<Value> {
    Some(match data {
        Data::Empty => return None,
        Data::Int(whole) => shown.number(whole as f64),
        Data::Float(float) => shown.number(float),
        Data::String(text) if shown == Shown::Guarded => Value::Text(format!("{GUARD}{text}")),
        Data::String(text) if text.trim().is_empty() => return None,
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Value::Text(text),
        Data::Bool(truth) => Value::Text(truth.to_string()),
        Data::DateTime(moment) => Value::Text(iso(moment)),
        Data::Error(_) => Value::Text("NA".into()),
    })
}

fn iso(moment: ExcelDateTime) -> String {
    const DAY: f64 = 86_400_000.0;
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return clock((moment.as_f64() * DAY).round() as i64);
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    match seconds * 1000 + i64::from(millisecond) {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02}T{}", clock(time)),
    }
}
