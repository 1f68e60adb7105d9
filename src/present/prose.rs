//! A teacher's Markdown, as lines for a terminal.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::terminal::{Terminal, Tone};

/// Marks where emphasis starts and ends. It has no width, so lines wrap as if it weren't there.
const EMPHASIS: char = '\u{2063}';

/// A block of Markdown. In its text, code stands in backticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Prose {
    Heading(String),
    Paragraph(String),
    /// A paragraph in a list. The lead is its indent, with its bullet or number if it is the item's first.
    Item {
        lead: String,
        text: String,
    },
    Code(String),
}

pub fn blocks(markdown: &str) -> Vec<Prose> {
    let mut reader = Reader::default();
    Parser::new(markdown).for_each(|event| reader.read(event));
    reader.end_paragraph();
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Prose>,
    text: String,
    /// The next number of each open list, if it has numbers.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    /// Where each open link leads.
    links: Vec<String>,
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text += &text,
            Event::Code(code) => self.text += &format!("`{code}`"),
            Event::SoftBreak | Event::HardBreak => self.text.push(' '),
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                self.text.push(EMPHASIS)
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.links.push(dest_url.to_string())
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let address = self.links.pop().filter(|address| !self.text.ends_with(address));
                self.text.extend(address.map(|address| format!(" ({address})")));
            }
            Event::End(TagEnd::Heading(_)) => {
                self.blocks.push(Prose::Heading(std::mem::take(&mut self.text)))
            }
            Event::End(TagEnd::CodeBlock) => self.blocks.push(Prose::Code(std::mem::take(&mut self.text))),
            other => {
                self.end_paragraph();
                self.follow_lists(other);
            }
        }
    }

    fn follow_lists(&mut self, event: Event) {
        match (event, self.lists.last_mut()) {
            (Event::Start(Tag::List(first)), _) => self.lists.push(first),
            (Event::End(TagEnd::List(_)), _) => drop(self.lists.pop()),
            (Event::Start(Tag::Item), Some(Some(number))) => {
                self.bullet = Some(format!("{number}. "));
                *number += 1;
            }
            (Event::Start(Tag::Item), _) => self.bullet = Some("- ".into()),
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.text);
        match self.lists.len().min(8) {
            _ if text.trim().is_empty() => {}
            0 => self.blocks.push(Prose::Paragraph(text)),
            depth => {
                let lead = "  ".repeat(depth) + &self.bullet.take().unwrap_or("  ".into());
                self.blocks.push(Prose::Item { lead, text });
            }
        }
    }
}

impl Prose {
    pub fn lines(&self, terminal: Terminal) -> Vec<String> {
        let painted =
            |tone, lines: Vec<String>| lines.iter().map(|line| terminal.paint(tone, line)).collect();
        match self {
            Self::Heading(text) => painted(Tone::Strong, terminal.wrap(&text.replace(EMPHASIS, ""), "", "")),
            Self::Paragraph(text) => styled(terminal, text, "", ""),
            Self::Item { lead, text } => styled(terminal, text, lead, &" ".repeat(lead.len())),
            Self::Code(code) => {
                terminal.render(&[super::Block::Code(code.clone())]).lines().map(String::from).collect()
            }
        }
    }
}

/// As [`Terminal::wrap`], with code and emphasis in colour. Without colour, emphasis stands between stars.
pub fn styled(terminal: Terminal, text: &str, first: &str, rest: &str) -> Vec<String> {
    if !terminal.color {
        return terminal.wrap(&text.replace(EMPHASIS, "*"), first, rest);
    }
    let (mut in_code, mut is_emphasized) = (false, false);
    let paint = |line: &String| {
        let mut painted = String::new();
        for piece in line.split_inclusive(['`', EMPHASIS]) {
            let words = piece.trim_end_matches(['`', EMPHASIS]);
            painted += &match (in_code, is_emphasized) {
                (true, _) => terminal.paint(Tone::Cyan, words),
                (false, true) => terminal.paint(Tone::Strong, words),
                (false, false) => words.into(),
            };
            in_code ^= piece.ends_with('`');
            is_emphasized ^= piece.ends_with(EMPHASIS);
            painted.extend(piece.ends_with('`').then(|| terminal.paint(Tone::Faint, "`")));
        }
        painted
    };
    terminal.wrap(text, first, rest).iter().map(paint).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(markdown: &str, color: bool) -> Vec<String> {
        blocks(markdown).iter().flat_map(|block| block.lines(Terminal { width: 24, color })).collect()
    }

    #[test]
    fn lines_are_joined_and_wrapped_anew() {
        let markdown = "# A *title*\n\nThe *mean*\nof `x + 1` is [here](https://a.b) now.\n\n```\nsd(x)\n```";
        assert_eq!(
            shown(markdown, false),
            ["A title", "The *mean* of `x + 1` is", "here (https://a.b) now.", "  sd(x)"]
        );
    }

    #[test]
    fn lists_nest_count_and_hang() {
        let markdown = "3. one\n   - an inner item that is long\n4. two";
        assert_eq!(
            shown(markdown, false),
            ["  3. one", "    - an inner item that", "      is long", "  4. two"]
        );
    }

    #[test]
    fn emphasis_goes_on_over_a_line_break() {
        assert_eq!(
            shown("It is called the *standard error*.", true),
            ["It is called the", "\x1b[1mstandard error\x1b[0m."]
        );
        assert_eq!(shown("We call it *standard error*.", true)[1], "\x1b[1merror\x1b[0m.");
    }
}
