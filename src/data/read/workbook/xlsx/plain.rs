//! Matches the plain XML that programs write for nearly every cell, several times as fast as a parser can. What doesn't
//! match is left to quick-xml.

/// The XML that is still to be read. After a failed match it may stand anywhere.
#[derive(Clone, Copy)]
pub(super) struct Plain<'a>(pub &'a str);

/// How a tag ends.
#[derive(PartialEq)]
pub(super) enum Element {
    Open,
    Empty,
}

impl<'a> Plain<'a> {
    /// Passes over `expected` if it comes next.
    #[inline(always)]
    pub fn has(&mut self, expected: &str) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    #[inline(always)]
    pub fn expect(&mut self, expected: &str) -> Option<()> {
        self.has(expected).then_some(())
    }

    /// The runs are too short for a vectorised search to pay.
    #[inline(always)]
    pub fn until(&mut self, is_end: impl Fn(u8) -> bool) -> Option<&'a str> {
        let (run, rest) = self.0.split_at_checked(self.0.bytes().position(is_end)?)?;
        self.0 = rest;
        Some(run)
    }

    /// Text, as far as it needs no decoding.
    #[inline(always)]
    pub fn text(&mut self) -> Option<&'a str> {
        self.until(|byte| matches!(byte, b'<' | b'&' | b'\r'))
    }

    /// The rest of a tag after its name. `note` gets each attribute's name and value.
    #[inline(always)]
    pub fn attributes(&mut self, mut note: impl FnMut(&str, &str) -> Option<()>) -> Option<Element> {
        while self.has(" ") && !self.0.starts_with('/') {
            let name = self.until(|byte| byte < b'0' || matches!(byte, b'<'..=b'>'))?;
            self.expect("=\"")?;
            let value = self.until(|byte| byte == b'"')?;
            self.expect("\"")?;
            note(name, value)?;
        }
        if self.has(">") { Some(Element::Open) } else { self.expect("/>").map(|()| Element::Empty) }
    }
}
