//! An `.xlsx` file. calamine reads its list of sheets and its styles. The cells and the shared strings, which are nearly
//! all of a large file, have readers of our own, which a test holds to calamine's.

mod cells;
mod plain;
mod strings;
mod tags;

use std::collections::HashMap;
use std::io::{Cursor, Write};

use calamine::{DataRef, ExcelDateTimeType, Reader, Sheet};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::details::Shown;
use super::entries::{Reach, Texts};
use super::halt::Halt;
use super::package::Package;
use super::xml::{attribute, is_true};
use super::{Book, Contents};

pub(super) struct Xlsx<'a> {
    package: Package<'a>,
    sheets: Vec<Sheet>,
    /// The part of each sheet.
    parts: Vec<String>,
    shared: Shared,
}

/// What holds for the cells of every sheet.
#[derive(Default)]
struct Shared {
    strings: Texts,
    styles: Vec<Style>,
    is_1904: bool,
    /// Whether the file asks the next program that opens it to work out its formulas.
    is_to_be_calculated: bool,
}

#[derive(Clone, Copy)]
struct Style {
    shown: Shown,
    /// Whether it makes a number a date or a duration.
    time: Option<ExcelDateTimeType>,
}

impl<'a> Xlsx<'a> {
    pub fn open(mut package: Package<'a>) -> Result<Self, Halt> {
        const ROOT: &str = "_rels/.rels";
        let mut main = None;
        package.each_tag(ROOT, &mut |tag| {
            if attribute(tag, "Type").is_some_and(|it| it.ends_with("/relationships/officeDocument")) {
                main = attribute(tag, "Target");
            }
        })?;
        let main = resolved("", &main.ok_or(Halt::Damaged)?);
        let (folder, name) = main.split_at(main.rfind('/').map_or(0, |slash| slash + 1));
        let (links, styles) = (format!("{folder}_rels/{name}.rels"), format!("{folder}styles.xml"));
        let targets = targets(&mut package, &links, folder)?;
        let (mut parts, mut shared) = (vec![], Shared::default());
        package.each_tag(&main, &mut |tag| match tag.local_name().as_ref() {
            "sheet" => {
                parts.push(attribute(tag, "id").and_then(|id| targets.get(&id).cloned()).unwrap_or_default())
            }
            "calcPr" => {
                shared.is_to_be_calculated = attribute(tag, "fullCalcOnLoad").is_some_and(|it| is_true(&it))
            }
            _ => {}
        })?;
        let (mut copied, mut style_count) = (vec![ROOT, &main, &links], 0);
        if package.has(&styles) {
            package.each_tag(&styles, &mut |tag| {
                style_count += usize::from(tag.local_name().as_ref() == "xf")
            })?;
            copied.push(&styles);
        }
        let outline = outline(&mut package, &copied, parts.first().ok_or(Halt::Damaged)?, style_count);
        let sheets = outline.and_then(|outline| shared.learn_from(&outline)).ok_or(Halt::Damaged)?;
        shared.strings = strings::shared(&mut package, &format!("{folder}sharedStrings.xml"))?;
        Ok(Self { package, sheets, parts, shared })
    }
}

impl Book for Xlsx<'_> {
    fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    fn is_filled(&mut self, sheet: usize) -> Result<bool, Halt> {
        let part = self.parts.get(sheet).ok_or(Halt::Damaged)?;
        Halt::had_enough(cells::read(&mut self.package, part, &self.shared, Reach::FirstCell).map(drop))
    }

    fn contents(&mut self, sheet: usize) -> Result<Contents, Halt> {
        let part = self.parts.get(sheet).ok_or(Halt::Damaged)?;
        let contents = cells::read(&mut self.package, part, &self.shared, Reach::Whole)?;
        self.package.check_rest().map(|()| contents)
    }
}

fn resolved(folder: &str, target: &str) -> String {
    target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_string)
}

/// The part that each id in a list of relationships leads to.
pub(super) fn targets(
    package: &mut Package,
    links: &str,
    folder: &str,
) -> Result<HashMap<String, String>, Halt> {
    let mut targets = HashMap::new();
    package.each_tag(links, &mut |tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target").map(|it| resolved(folder, &it))));
    })?;
    Ok(targets)
}

/// The workbook without its data. Its first sheet has a number in each style, since only a cell makes calamine say
/// whether a style is a date's.
fn outline(package: &mut Package, copied: &[&str], first_sheet: &str, styles: usize) -> Option<Vec<u8>> {
    let mut outline = ZipWriter::new(Cursor::new(vec![]));
    copied.iter().try_for_each(|name| package.copy(name, &mut outline)).ok()?;
    outline
        .start_file(first_sheet, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
        .ok()?;
    let cells = String::from_iter((0..styles).map(|style| format!(r#"<c s="{style}"><v>1</v></c>"#)));
    write!(outline, "<sheetData>{cells}</sheetData>").ok()?;
    Some(outline.finish().ok()?.into_inner())
}

impl Shared {
    /// Takes the styles and the calendar from an [`outline`], and returns its sheets.
    fn learn_from(&mut self, outline: &[u8]) -> Option<Vec<Sheet>> {
        let mut book = calamine::Xlsx::new(Cursor::new(outline)).ok()?;
        let sheets = book.sheets_metadata().to_vec();
        self.is_1904 = book.has_1904_epoch();
        let mut cells = book.worksheet_cells_reader(&sheets.first()?.name).ok()?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().ok()? {
            let time = match cell.get_value() {
                DataRef::DateTime(time) if time.is_duration() => Some(ExcelDateTimeType::TimeDelta),
                DataRef::DateTime(_) => Some(ExcelDateTimeType::DateTime),
                _ => None,
            };
            self.styles.push(Style { shown: Shown::by_style(cells.styles().get(style)), time });
        }
        Some(sheets)
    }
}
