//! One cell of an `.ods` file.

use calamine::{CellErrorType, DataRef};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::data::read::workbook::halt::{Halt, Step};
use crate::data::read::workbook::xml::{each_attribute, push_text};

/// Spaces that the counts in one cell may stand for.
const MOST_SPACES: u64 = 32_767;

pub(super) struct Cell {
    pub repeats: u64,
    pub rows_spanned: u64,
    /// The length of its value, its formula and its text, with counted spaces written out.
    pub bytes: u64,
    pub is_percentage: bool,
    /// Whether it has a formula that was never worked out.
    pub is_unsaved: bool,
    /// The value that its tag states.
    stated: DataRef<'static>,
    is_error: bool,
    /// Its content, if that is its value.
    text: Option<Text>,
}

#[derive(Default)]
struct Text {
    text: String,
    has_paragraph: bool,
    spaces: u64,
    is_in_comment: bool,
}

/// How many times something is repeated.
pub(super) fn count(written: &str) -> Option<u64> {
    written.parse::<u64>().ok().map(|times| times.clamp(1, u32::MAX.into()))
}

impl Cell {
    pub fn of(tag: &BytesStart) -> Result<Self, Halt> {
        let (mut repeats, mut rows_spanned, mut bytes, mut stated) = (1, 1, 0, DataRef::Empty);
        let [mut is_percentage, mut is_string, mut is_error, mut is_formula, mut has_value] = [false; 5];
        each_attribute(tag, |name, value| {
            let own = name.strip_prefix("office:");
            bytes += if own.is_some() || name == "table:formula" { value.len() as u64 } else { 0 };
            has_value |= own.is_some_and(|own| own != "value-type" || value == "string");
            match (name, &stated) {
                ("office:value-type", _) => {
                    (is_percentage, is_string) = (value == "percentage", value == "string");
                    is_error |= value == "error";
                }
                ("office:value", DataRef::Empty) => stated = DataRef::Float(fast_float2::parse(value).ok()?),
                ("office:string-value", DataRef::Empty) => {
                    stated = DataRef::String(unescape(value).ok()?.into())
                }
                ("office:date-value" | "office:time-value", DataRef::Empty) => {
                    stated = DataRef::DateTimeIso(unescape(value).ok()?.into())
                }
                ("office:boolean-value", DataRef::Empty) => {
                    stated = DataRef::Bool(matches!(value, "true" | "TRUE"))
                }
                // LibreOffice gives this to every formula that it has worked out, even to one with an empty result.
                ("calcext:value-type", _) => (has_value, is_error) = (true, is_error || value == "error"),
                ("table:formula", _) => is_formula = true,
                ("table:number-columns-repeated", _) => repeats = count(value)?,
                ("table:number-rows-spanned", _) => rows_spanned = count(value).unwrap_or(1),
                _ => {}
            }
            Some(())
        })?;
        let text = (is_string && stated == DataRef::Empty).then(Text::default);
        let is_unsaved = is_formula && !has_value;
        Ok(Self { repeats, rows_spanned, bytes, is_percentage, is_unsaved, stated, is_error, text })
    }

    /// An element within the cell.
    pub fn start(&mut self, tag: &BytesStart) -> Step {
        let (name, mut spaces) = (tag.name().0, 1);
        match name {
            // A formula that shows a paragraph has been worked out, even if that is empty.
            "text:p" => self.is_unsaved = false,
            "text:s" => {
                each_attribute(tag, |name, value| {
                    spaces = if name == "text:c" { value.parse::<i32>().ok()?.max(0) as u64 } else { spaces };
                    Some(())
                })?;
                self.bytes += spaces;
            }
            _ => {}
        }
        let Some(text) = self.text.as_mut().filter(|text| !text.is_in_comment) else { return Ok(()) };
        match name {
            "office:annotation" => text.is_in_comment = true,
            "text:p" if !text.has_paragraph => text.has_paragraph = true,
            "text:p" | "text:line-break" => text.text.push('\n'),
            "text:tab" => text.text.push('\t'),
            "text:s" => {
                let spaces = spaces.min(MOST_SPACES - text.spaces);
                text.text.extend(std::iter::repeat_n(' ', spaces as usize));
                text.spaces += spaces;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn end(&mut self, name: &str) {
        if let Some(text) = &mut self.text {
            text.is_in_comment &= name != "office:annotation";
        }
    }

    pub fn content(&mut self, content: &Event) -> Step {
        self.bytes += match content {
            Event::Text(text) => text.len() as u64,
            Event::CData(text) => text.len() as u64,
            Event::GeneralRef(_) => 1,
            _ => 0,
        };
        self.text
            .as_mut()
            .filter(|it| !it.is_in_comment)
            .map_or(Ok(()), |it| push_text(content, &mut it.text))
    }

    pub fn into_value(self) -> DataRef<'static> {
        match self.text.map_or(self.stated, |it| DataRef::String(it.text)) {
            DataRef::String(_) if self.is_error => DataRef::Error(CellErrorType::NA),
            value => value,
        }
    }
}
