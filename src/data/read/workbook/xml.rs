//! XML that arrives in blocks, through quick-xml.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;
use quick_xml::{Error, Reader, XmlVersion};

use super::halt::{Halt, Step};

/// What reads a part. An empty element comes as a start and an end.
pub(super) trait Visitor {
    fn start(&mut self, tag: &BytesStart) -> Step;

    fn end(&mut self, _name: QName) -> Step {
        Ok(())
    }

    /// Anything between tags, for [`push_text`].
    fn content(&mut self, _content: &Event) -> Step {
        Ok(())
    }

    /// Reads the elements at the start of `xml` for which it has a quicker way, and returns the rest.
    fn shortcut<'a>(&mut self, xml: &'a str) -> Result<&'a str, Halt> {
        Ok(xml)
    }
}

/// Visits the start tags alone.
pub(super) struct Tags<'a>(pub &'a mut dyn FnMut(&BytesStart));

impl Visitor for Tags<'_> {
    fn start(&mut self, tag: &BytesStart) -> Step {
        self.0(tag);
        Ok(())
    }
}

/// Returns how many bytes were read. Those that are left need the next block to complete them.
pub(super) fn walk(block: &[u8], is_last: bool, visitor: &mut dyn Visitor) -> Result<usize, Halt> {
    let whole = if is_last { block } else { &block[..memchr::memrchr(b'<', block).unwrap_or(0)] };
    // A fault counts only once it is reached, since the visitor may have had enough before it.
    let xml = simdutf8::basic::from_utf8(whole)
        .unwrap_or_else(|_| whole.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
    let is_sound = xml.len() == whole.len();
    let mut reader = Reader::from_str(xml);
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_unmatched_ends = true;
    loop {
        let read = xml.len() - reader.get_ref().len();
        match reader.read_event() {
            Ok(Event::Start(tag)) => visitor.start(&tag)?,
            Ok(Event::Empty(tag)) => visitor.start(&tag).and_then(|()| visitor.end(tag.name()))?,
            Ok(Event::End(tag)) => {
                visitor.end(tag.name())?;
                let rest = &xml[xml.len() - reader.get_ref().len()..];
                *reader.get_mut() = visitor.shortcut(rest)?.as_bytes();
            }
            Ok(Event::Eof) if is_sound => return Ok(read),
            // The block may end within a comment or the like, which can hold a `<`.
            Err(Error::Syntax(_)) if is_sound && !is_last => return Ok(read),
            Ok(Event::Eof) | Err(_) => return Err(Halt::Damaged),
            Ok(content) => visitor.content(&content)?,
        }
    }
}

pub(super) fn push_text(content: &Event, text: &mut String) -> Step {
    match content {
        Event::Text(written) => text.push_str(&written.xml10_content()),
        Event::CData(written) => text.push_str(&written.xml10_content()),
        Event::GeneralRef(name) => match resolve_xml_entity(name) {
            Some(sign) => text.push_str(sign),
            None => text.push(name.resolve_char_ref().ok().flatten().ok_or(Halt::Damaged)?),
        },
        _ => {}
    }
    Ok(())
}

/// The value of the attribute with this name, whatever its prefix.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found =
        tag.attributes().with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// Hands `note` the name of each attribute, and its value as it is written.
pub(super) fn each_attribute(tag: &BytesStart, mut note: impl FnMut(&str, &str) -> Option<()>) -> Step {
    let mut attributes = tag.attributes();
    let noted =
        attributes.with_checks(false).try_for_each(|it| it.ok().and_then(|it| note(it.key.0, &it.value)));
    noted.ok_or(Halt::Damaged)
}

pub(super) fn is_true(value: &str) -> bool {
    value == "1" || value == "true"
}
