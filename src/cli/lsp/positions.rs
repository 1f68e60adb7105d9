//! Between bytes and the protocol's lines and characters.

use lsp_types::{Position, PositionEncodingKind, Range};

use crate::source::Source;

/// The units in which the editor counts along a line.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
        }
    }

    pub fn length(self, text: &str) -> u32 {
        text.chars().map(|character| self.width(character) as u32).sum()
    }

    pub fn range(self, source: &Source, bytes: std::ops::Range<usize>) -> Range {
        let position = |at: usize| {
            let line = source.line(at);
            let before = &source.text[source.line_start(line).unwrap_or(at)..at];
            Position::new(line as u32 - 1, self.length(before))
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    /// A position past the end of its line or of the text means that end, and one inside a character its start.
    pub fn byte(self, source: &Source, position: Position) -> usize {
        let Some(start) = source.line_start(position.line as usize + 1) else { return source.text.len() };
        let (line, mut passed) = (source.whole_lines(start..start), 0);
        let within = source.text[line.clone()].char_indices().find(|&(_, character)| {
            passed += self.width(character);
            passed > position.character as usize
        });
        within.map_or(line.end, |(at, _)| line.start + at)
    }
}
