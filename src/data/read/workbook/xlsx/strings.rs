//! The strings of an `.xlsx` file, which are shared by its sheets or stand in their cells.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::plain::{Element, Plain};
use crate::data::read::workbook::entries::Texts;
use crate::data::read::workbook::halt::{Halt, Step};
use crate::data::read::workbook::package::Package;
use crate::data::read::workbook::xml::{Visitor, each_attribute, push_text};

/// Gathers one string from the runs in which its parts have different looks.
#[derive(Default)]
pub(super) struct Runs {
    pub joined: String,
    /// The run that is being read, with its text so far.
    run: Option<(Run, String)>,
    /// Whether this is a guide to pronunciation, which is no part of the string.
    is_phonetic: bool,
}

#[derive(Clone, Copy, Default)]
struct Run {
    keeps_spaces: bool,
}

impl Run {
    fn note(&mut self, name: &str, value: &str) -> Option<()> {
        self.keeps_spaces |= name == "xml:space" && value == "preserve";
        Some(())
    }

    fn meaning(self, text: &str) -> Cow<'_, str> {
        unescaped(if self.keeps_spaces { text } else { text.trim_matches([' ', '\t', '\r', '\n']) })
    }
}

impl Visitor for Runs {
    fn start(&mut self, tag: &BytesStart) -> Step {
        match tag.local_name().as_ref() {
            "rPh" => self.is_phonetic = true,
            "t" if !self.is_phonetic => {
                let mut run = Run::default();
                each_attribute(tag, |name, value| run.note(name, value))?;
                self.run = Some((run, String::new()));
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: QName) -> Step {
        match name.local_name().as_ref() {
            "rPh" => self.is_phonetic = false,
            "t" => self.joined.extend(self.run.take().as_ref().map(|(run, text)| run.meaning(text))),
            _ => {}
        }
        Ok(())
    }

    fn content(&mut self, content: &Event) -> Step {
        self.run.as_mut().map_or(Ok(()), |(_, text)| push_text(content, text))
    }
}

/// A string of one run.
pub(super) fn plain_string<'a>(xml: &mut Plain<'a>) -> Option<Cow<'a, str>> {
    let mut run = Run::default();
    xml.expect("<t")?;
    if xml.attributes(|name, value| run.note(name, value))? == Element::Empty {
        return Some("".into());
    }
    let text = xml.text()?;
    xml.expect("</t>").map(|()| run.meaning(text))
}

/// Excel writes a UTF-16 code unit that XML can't hold as `_x000D_`.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('_') {
        return text.into();
    }
    let escape = |rest: &str| {
        let digits = rest.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    let (mut rest, mut units) = (text, vec![]);
    while let Some(sign) = rest.chars().next() {
        match escape(rest) {
            Some(unit) => {
                units.push(unit);
                rest = &rest["_x000D_".len()..];
            }
            None => {
                units.extend_from_slice(sign.encode_utf16(&mut [0; 2]));
                rest = &rest[sign.len_utf8()..];
            }
        }
    }
    String::from_utf16_lossy(&units).into()
}

/// The shared strings. A workbook that has none may lack their part.
pub(super) fn shared(package: &mut Package, part: &str) -> Result<Texts, Halt> {
    let mut list = List::default();
    if package.has(part) {
        package.walk(part, &mut list)?;
        list.has_ended.then_some(()).ok_or(Halt::Damaged)?;
    }
    Ok(list.strings)
}

#[derive(Default)]
struct List {
    strings: Texts,
    /// The string that is being read.
    open: Option<Runs>,
    has_ended: bool,
}

impl Visitor for List {
    fn start(&mut self, tag: &BytesStart) -> Step {
        match &mut self.open {
            Some(runs) => return runs.start(tag),
            None => self.open = (tag.local_name().as_ref() == "si").then(Runs::default),
        }
        Ok(())
    }

    fn end(&mut self, name: QName) -> Step {
        match (&mut self.open, name.local_name().as_ref()) {
            (Some(runs), "si") => {
                self.strings.push(&runs.joined);
                self.open = None;
            }
            (Some(runs), _) => return runs.end(name),
            (None, name) => self.has_ended |= name == "sst",
        }
        Ok(())
    }

    fn content(&mut self, content: &Event) -> Step {
        self.open.as_mut().map_or(Ok(()), |runs| runs.content(content))
    }

    fn shortcut<'a>(&mut self, mut rest: &'a str) -> Result<&'a str, Halt> {
        let mut xml = Plain(rest);
        while self.open.is_none()
            && xml.has("<si>")
            && let Some(string) = plain_string(&mut xml)
            && xml.has("</si>")
        {
            self.strings.push(&string);
            rest = xml.0;
        }
        Ok(rest)
    }
}
