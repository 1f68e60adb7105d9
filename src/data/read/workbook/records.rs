//! The formats, hidden rows and unsaved formulas of a sheet in the two binary workbooks, `.xls` and `.xlsb`. The records
//! are those of Microsoft's specifications MS-XLS and MS-XLSB.

use std::io::{Cursor, Read};

use super::details::{Details, Shown};
use super::package::Package;
use super::xlsx::targets;

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn utf16(bytes: &[u8]) -> String {
    encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}

/// Each record's type and content.
fn xls_records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (u16_at(stream, 0)?, usize::from(u16_at(stream, 2)?));
        let (content, rest) = stream.get(4..)?.split_at_checked(length)?;
        stream = rest;
        Some((kind, content))
    })
}

/// `sheet` counts from 0. `None` if the records can't be read.
pub(super) fn xls_details(file: &[u8], sheet: usize) -> Option<Details> {
    const FORMULA: u16 = 0x06;
    const END: u16 = 0x0a;
    const SHEET: u16 = 0x85;
    const NUMBERS: u16 = 0xbd;
    const STYLE: u16 = 0xe0;
    const NUMBER: u16 = 0x203;
    const ROW: u16 = 0x208;
    const SHORT_NUMBER: u16 = 0x27e;
    const FORMAT: u16 = 0x41e;
    const START: u16 = 0x809;
    let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let stream = container.open_stream("Workbook").or_else(|_| container.open_stream("Book")).ok()?;
    let (mut source, mut stream) = (stream.take(file.len() as u64), vec![]);
    source.read_to_end(&mut stream).ok()?;
    let is_unicode = u16_at(&stream, 4)? >= 0x600;
    let (mut custom, mut styles, mut starts) = (vec![], vec![], vec![]);
    for (kind, content) in xls_records(&stream).take_while(|&(kind, _)| kind != END) {
        match kind {
            FORMAT => {
                let text = content.get(if is_unicode { 5 } else { 3 }..)?;
                let is_wide = is_unicode && content[4] & 1 == 1;
                custom.push((
                    u16_at(content, 0)?,
                    if is_wide { utf16(text) } else { text.iter().map(|&it| char::from(it)).collect() },
                ));
            }
            STYLE => styles.push(u16_at(content, 2)?),
            SHEET => starts.push(u32_at(content, 0)? as usize),
            _ => {}
        }
    }
    let styles = Vec::from_iter(styles.into_iter().map(|number| Shown::by_number(number, &custom)));
    let (mut details, mut has_results, mut depth) = (Details::default(), false, 0);
    for (kind, content) in xls_records(stream.get(*starts.get(sheet)?..)?) {
        let (row, column) =
            (u16_at(content, 0).map_or(0, u32::from), u16_at(content, 2).map_or(0, u32::from));
        let shown = |at: usize| {
            u16_at(content, at).and_then(|it| styles.get(usize::from(it)).copied()).unwrap_or(Shown::AsStored)
        };
        match kind {
            // A chart inside the sheet has a start and an end of its own.
            START => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            _ if depth > 1 => {}
            NUMBER | SHORT_NUMBER => details.add_format(row, column, shown(4)),
            NUMBERS => (0..content.len().saturating_sub(6) / 6)
                .for_each(|it| details.add_format(row, column + it as u32, shown(4 + 6 * it))),
            FORMULA => {
                details.add_format(row, column, shown(4));
                // Programs that can't calculate save an empty text for every formula.
                match content.get(6..14)? {
                    [3, .., 0xff, 0xff] => details.unsaved.push((row, column)),
                    _ => has_results = true,
                }
            }
            ROW if content.get(12).is_some_and(|flags| flags & 0x20 != 0) => {
                details.hidden_rows.push(row..row + 1)
            }
            _ => {}
        }
    }
    details.unsaved.retain(|_| !has_results);
    details.formats.sort_by_key(|&(cell, _)| cell);
    Some(details)
}

/// Each record's type and content. Both the type and the length are written seven bits to a byte.
fn xlsb_records(mut stream: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let mut number = || {
            let (own, rest) = stream.split_at(stream.iter().take(4).position(|&byte| byte < 0x80)? + 1);
            stream = rest;
            Some(own.iter().rev().fold(0, |number, &byte| number << 7 | usize::from(byte & 0x7f)))
        };
        let (kind, length) = (number()?, number()?);
        let (content, rest) = stream.split_at_checked(length)?;
        stream = rest;
        Some((kind, content))
    })
}

/// A text after its length, and the bytes that follow it.
fn wide_text(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (text, rest) = bytes.get(4..)?.split_at_checked((u32_at(bytes, 0)? as usize).checked_mul(2)?)?;
    Some((utf16(text), rest))
}

/// `None` if the records can't be read.
pub(super) fn xlsb_details(package: &mut Package, sheet: &str) -> Option<Details> {
    const ROW: usize = 0;
    const FORMAT: usize = 44;
    const STYLE: usize = 47;
    const SHEET: usize = 156;
    const CELL_STYLES: usize = 617;
    let book = package.whole("xl/workbook.bin").ok()?;
    let id = xlsb_records(&book).filter(|&(kind, _)| kind == SHEET).find_map(|(_, content)| {
        let (id, rest) = wide_text(content.get(8..)?)?;
        (wide_text(rest)?.0 == sheet).then_some(id)
    })?;
    let stylesheet = package.whole("xl/styles.bin").unwrap_or_default();
    let format = |(_, content): (usize, &[u8])| Some((u16_at(content, 0)?, wide_text(content.get(2..)?)?.0));
    let custom =
        Vec::from_iter(xlsb_records(&stylesheet).filter(|&(kind, _)| kind == FORMAT).filter_map(format));
    let styles = xlsb_records(&stylesheet)
        .skip_while(|&(kind, _)| kind != CELL_STYLES)
        .filter(|&(kind, _)| kind == STYLE);
    let styles =
        Vec::from_iter(styles.map(|(_, content)| Shown::by_number(u16_at(content, 2).unwrap_or(0), &custom)));

    let path = targets(package, "xl/_rels/workbook.bin.rels", "xl/").ok()?.remove(&id)?;
    let (mut details, mut row, mut next_column) = (Details::default(), 0, 0);
    for (kind, content) in xlsb_records(&package.whole(&path).ok()?) {
        let (column, style) = match kind {
            ROW => {
                (row, next_column) = (u32_at(content, 0)?, 0);
                let is_hidden = content.get(11).is_some_and(|flags| flags & 0x10 != 0);
                details.hidden_rows.extend(is_hidden.then(|| row..row.saturating_add(1)));
                continue;
            }
            1..=11 => (u32_at(content, 0)?, u32_at(content, 4)?),
            // A short cell follows the one before it.
            12..=18 => (next_column, u32_at(content, 0)?),
            _ => continue,
        };
        details.add_format(
            row,
            column,
            styles.get(style as usize & 0xff_ffff).copied().unwrap_or(Shown::AsStored),
        );
        next_column = column.saturating_add(1);
    }
    Some(details)
}
