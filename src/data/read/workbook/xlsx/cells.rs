//! The cells of a sheet in an `.xlsx` file, with its merged cells, hidden rows and unsaved formulas.

use calamine::{CellErrorType, DataRef, ExcelDateTime};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::Shared;
use super::plain::{Element, Plain};
use super::strings::{Runs, plain_string, unescaped};
use super::tags::{CellTag, Kind, RowTag, index, place};
use crate::data::read::workbook::Contents;
use crate::data::read::workbook::details::{Details, Shown};
use crate::data::read::workbook::entries::{Entries, Reach, Stored};
use crate::data::read::workbook::halt::{Halt, Step};
use crate::data::read::workbook::package::Package;
use crate::data::read::workbook::xml::{Visitor, attribute, each_attribute, push_text};

pub(super) fn read(
    package: &mut Package,
    part: &str,
    shared: &Shared,
    reach: Reach,
) -> Result<Contents, Halt> {
    let mut sheet = SheetReader {
        shared,
        entries: Entries::new(reach),
        details: Details::default(),
        stage: Stage::Before,
        next: (0, 0),
        open: None,
        stored_strings: vec![],
        zeros: vec![],
        has_results: false,
    };
    match (package.walk(part, &mut sheet), sheet.stage) {
        (Ok(()), Stage::After) => {}
        (Err(Halt::Damaged), Stage::After) => return Ok((sheet.entries, None)),
        (ended, _) => return Err(ended.err().unwrap_or(Halt::Damaged)),
    }
    // Programs that can't calculate write 0 for every formula, and ask the next program to work them out.
    if shared.is_to_be_calculated && !sheet.has_results {
        sheet.details.unsaved.append(&mut sheet.zeros);
    }
    Ok((sheet.entries, Some(sheet.details)))
}

struct SheetReader<'a> {
    shared: &'a Shared,
    entries: Entries,
    details: Details,
    stage: Stage,
    /// The place of a cell that doesn't state its own.
    next: (u32, u32),
    /// The cell that quick-xml is in, with what it holds so far.
    open: Option<(CellTag, Child)>,
    /// The shared strings that some cell has held.
    stored_strings: Vec<Option<Stored>>,
    /// The formulas whose saved value is 0.
    zeros: Vec<(u32, u32)>,
    /// Whether any formula has another saved value.
    has_results: bool,
}

/// Where the reader is, as against the list of rows.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Before,
    Within,
    After,
}

enum Child {
    None,
    Value { text: String, is_open: bool },
    Inline { runs: Runs, is_open: bool },
}

/// What a cell holds, apart from any formula.
#[derive(Clone, Copy)]
enum Held<'a> {
    Nothing,
    Value(&'a str),
    Inline(&'a str),
}

impl SheetReader<'_> {
    fn start_row(&mut self, tag: &RowTag) {
        let row = tag.row.unwrap_or(self.next.0);
        self.next.0 = row;
        self.details.hidden_rows.extend(tag.is_hidden.then_some(row..row.saturating_add(1)));
    }

    fn end_row(&mut self) {
        self.next = (self.next.0.saturating_add(1), 0);
    }

    #[inline(always)]
    fn add_cell(&mut self, tag: &CellTag, held: Held) -> Step {
        let place = tag.place.unwrap_or(self.next);
        self.next.1 = place.1.saturating_add(1);
        if tag.has_formula {
            self.note_formula(place, tag.kind, held);
        }
        let style = self.shared.styles.get(tag.style.unwrap_or(0));
        let shown = style.map_or(Shown::AsStored, |style| style.shown);
        let stored = match (held, tag.kind) {
            (Held::Nothing, _)
            | (Held::Value(_), Kind::InlineString)
            | (Held::Value(""), Kind::Unstated | Kind::Number | Kind::SharedString) => None,
            (Held::Value(text), Kind::Unstated | Kind::Number)
                if let Ok(number) = fast_float2::parse(text.trim_ascii()) =>
            {
                match tag.style.and(style).and_then(|style| style.time) {
                    None => self.entries.store_number(number, shown),
                    Some(time) => {
                        let moment = ExcelDateTime::new(number, time, self.shared.is_1904);
                        self.entries.store(&DataRef::DateTime(moment), shown)
                    }
                }
            }
            (Held::Value(text), Kind::SharedString) => self.shared_string(index(text.trim_ascii()), shown)?,
            (Held::Value(text), kind) => self.entries.store(&rarer_value(text, kind)?, shown),
            (Held::Inline(text), _) => self.entries.store(&DataRef::SharedString(text), shown),
        };
        stored.map_or(Ok(()), |stored| self.entries.put(place, stored))
    }

    fn shared_string(&mut self, place: usize, shown: Shown) -> Result<Option<Stored>, Halt> {
        let strings = &self.shared.strings;
        if place >= strings.len() {
            return Err(Halt::Damaged);
        }
        let mut store = || self.entries.store(&DataRef::SharedString(strings.get(place)), shown);
        if shown == Shown::Guarded {
            return Ok(store());
        }
        self.stored_strings.resize(self.stored_strings.len().max(place + 1), None);
        self.stored_strings[place] = self.stored_strings[place].or_else(store);
        Ok(self.stored_strings[place])
    }

    fn note_formula(&mut self, place: (u32, u32), kind: Kind, held: Held) {
        let result = match held {
            Held::Nothing => None,
            Held::Value(text) | Held::Inline(text) => Some(text.trim()),
        };
        match result {
            // A formula may give an empty text, but then it has a value of that type.
            Some("") if kind == Kind::FormulaString => {}
            None | Some("") => self.details.unsaved.push(place),
            Some("0") => self.zeros.push(place),
            Some(_) => self.has_results = true,
        }
    }

    /// Reads a cell or a row's tag. It has changed nothing if it gives `None`.
    #[inline(always)]
    fn plain_item(&mut self, xml: &mut Plain) -> Option<Step> {
        if xml.has("<c") {
            return self.plain_cell(xml);
        } else if xml.has("<row") {
            let mut tag = RowTag::default();
            let element = xml.attributes(|name, value| tag.note(name, value))?;
            self.start_row(&tag);
            if element == Element::Empty {
                self.end_row();
            }
        } else if xml.has("</row>") {
            self.end_row();
        } else {
            xml.until(|byte| !byte.is_ascii_whitespace()).filter(|spaces| !spaces.is_empty())?;
        }
        Some(Ok(()))
    }

    #[inline(always)]
    fn plain_cell(&mut self, xml: &mut Plain) -> Option<Step> {
        let string;
        let (mut tag, mut held) = (CellTag::default(), Held::Nothing);
        if xml.attributes(|name, value| tag.note(name, value))? == Element::Open {
            tag.has_formula = xml.has("<f");
            if tag.has_formula && xml.attributes(|_, _| Some(()))? == Element::Open {
                xml.until(|byte| byte == b'<')?;
                xml.expect("</f>")?;
            }
            if xml.has("<v>") {
                held = Held::Value(xml.text()?);
                xml.expect("</v>")?;
            } else if xml.has("<is>") {
                string = plain_string(xml)?;
                held = Held::Inline(&string);
                xml.expect("</is>")?;
            }
            xml.expect("</c>")?;
        }
        Some(self.add_cell(&tag, held))
    }
}

/// A value that is neither a number nor a shared string.
fn rarer_value(text: &str, kind: Kind) -> Result<DataRef<'_>, Halt> {
    let is_spelt = |digit: &str, word: &str| text.trim() == digit || text.trim().eq_ignore_ascii_case(word);
    Ok(match kind {
        Kind::Unstated | Kind::Date => DataRef::SharedString(text),
        Kind::FormulaString => DataRef::String(unescaped(text).into()),
        Kind::Error => DataRef::Error(CellErrorType::NA),
        Kind::Bool if text.trim().is_empty() => DataRef::Empty,
        Kind::Bool if is_spelt("0", "false") => DataRef::Bool(false),
        Kind::Bool if is_spelt("1", "true") => DataRef::Bool(true),
        _ => return Err(Halt::Damaged),
    })
}

impl Visitor for SheetReader<'_> {
    fn start(&mut self, tag: &BytesStart) -> Step {
        match (&mut self.open, self.stage, tag.local_name().as_ref()) {
            (Some((_, Child::Inline { runs, is_open: true })), ..) => runs.start(tag)?,
            (Some((cell, child)), _, "f") => (cell.has_formula, *child) = (true, Child::None),
            (Some((_, child)), _, "v") => *child = Child::Value { text: String::new(), is_open: true },
            (Some((_, child)), _, "is") => *child = Child::Inline { runs: Runs::default(), is_open: true },
            (Some(_), ..) => return Err(Halt::Damaged),
            (None, Stage::Before, "sheetData") => self.stage = Stage::Within,
            (None, Stage::Within, "row") => {
                let mut row = RowTag::default();
                each_attribute(tag, |name, value| row.note(name, value))?;
                self.start_row(&row);
            }
            (None, Stage::Within, "c") => {
                let mut cell = CellTag::default();
                each_attribute(tag, |name, value| cell.note(name, value))?;
                self.open = Some((cell, Child::None));
            }
            (None, _, "mergeCell") => {
                let corners = attribute(tag, "ref")
                    .and_then(|area| area.split_once(':').and_then(|(a, b)| place(a).zip(place(b))));
                self.details.merged.extend(corners.map(|((top, left), (bottom, _))| (left, top..bottom + 1)));
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: QName) -> Step {
        match (&mut self.open, self.stage, name.local_name().as_ref()) {
            (Some((_, Child::Value { is_open, .. })), _, "v")
            | (Some((_, Child::Inline { is_open, .. })), _, "is") => *is_open = false,
            (Some((_, Child::Inline { runs, is_open: true })), ..) => runs.end(name)?,
            (Some((_, Child::Value { is_open: true, .. })), ..) => return Err(Halt::Damaged),
            (Some((tag, child)), _, "c") => {
                let (tag, child) = (*tag, std::mem::replace(child, Child::None));
                self.open = None;
                let held = match &child {
                    Child::None => Held::Nothing,
                    Child::Value { text, .. } => Held::Value(text),
                    Child::Inline { runs, .. } => Held::Inline(&runs.joined),
                };
                self.add_cell(&tag, held)?;
            }
            (None, Stage::Within, "row") => self.end_row(),
            (None, Stage::Within, "sheetData") => self.stage = Stage::After,
            _ => {}
        }
        Ok(())
    }

    fn content(&mut self, content: &Event) -> Step {
        match &mut self.open {
            Some((_, Child::Value { text, is_open: true })) => push_text(content, text),
            Some((_, Child::Inline { runs, .. })) => runs.content(content),
            _ => Ok(()),
        }
    }

    fn shortcut<'a>(&mut self, mut rest: &'a str) -> Result<&'a str, Halt> {
        if self.stage == Stage::Within && self.open.is_none() {
            let mut xml = Plain(rest);
            while let Some(step) = self.plain_item(&mut xml) {
                step?;
                rest = xml.0;
            }
        }
        Ok(rest)
    }
}
