//! Writing a sentence from a template.

use std::cell::RefCell;
use std::fmt::{self, Write};

use super::{Prose, Span};

/// As `format!`, but it gives a [`Prose`], and a `Prose` or a `Label` among its arguments keeps its type.
///
/// The template marks `` `code` ``, a `⟨symbol⟩` and `⟦advice⟧` on what to type. `⟦this¦that⟧` gives other words to a
/// reader who doesn't see the script. A label that stands alone in backticks is a variable.
macro_rules! text {
    ($template:literal $($arguments:tt)*) => {
        $crate::text::Prose::written($template, format_args!($template $($arguments)*))
    };
}

/// An array of prose, from parts that may also be strings.
macro_rules! texts {
    ($($part:expr),+ $(,)?) => { [$($crate::text::Prose::from($part)),+] };
}
pub(crate) use text;
pub(crate) use texts;

const MARKS: [char; 6] = ['`', '⟨', '⟩', '⟦', '¦', '⟧'];

thread_local! {
    /// The text that is being written, then each part whose opening mark waits for its partner. Rust's formatting
    /// passes on only strings, so typed arguments come in by this way.
    static OPEN: RefCell<Vec<(char, Prose)>> = const { RefCell::new(vec![]) };
}

/// Gives `argument` to the template that is being filled in, if there is one.
pub(super) fn takes(argument: impl FnOnce() -> Prose) -> bool {
    OPEN.with_borrow_mut(|open| open.last_mut().map(|(_, text)| *text += argument()).is_some())
}

pub(super) fn is_in_code() -> bool {
    OPEN.with_borrow(|open| matches!(open.last(), Some(('`', _))))
}

struct Template(&'static str);

impl Write for Template {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        // Only the template's own marks count, so that the user's text stays text.
        if !self.0.contains(piece) {
            let argument =
                if is_in_code() { Span::Plain(piece.into()).into() } else { piece.to_string().into() };
            takes(|| argument);
            return Ok(());
        }
        for part in piece.split_inclusive(MARKS) {
            let plain = part.strip_suffix(MARKS).unwrap_or(part);
            takes(|| Span::Plain(plain.into()).into());
            part[plain.len()..].chars().for_each(mark);
        }
        Ok(())
    }
}

fn mark(mark: char) {
    let close = |opening| OPEN.with_borrow_mut(|open| Some(open.pop_if(|last| last.0 == opening)?.1));
    let bare = |text: Prose| {
        String::from_iter(text.spans().iter().map(|span| match span {
            Span::Plain(text) | Span::Symbol(text) | Span::Code(text) => text.as_str(),
            Span::Variable(label) => label.code(),
            Span::Either { .. } => "",
        }))
    };
    let closed = match mark {
        '`' => close('`').map(|code| match code.spans() {
            [variable @ Span::Variable(_)] => variable.clone(),
            _ => Span::Code(bare(code)),
        }),
        '⟩' => close('⟨').map(bare).map(Span::Symbol),
        '⟧' => {
            let without = close('¦').unwrap_or_default();
            close('⟦').map(|with_code| Span::Either { with_code, without })
        }
        _ => None,
    };
    match closed {
        Some(span) => _ = takes(|| span.into()),
        None => OPEN.with_borrow_mut(|open| open.push((mark, Prose::default()))),
    }
}

impl Prose {
    /// The work of [`text!`].
    pub(crate) fn written(template: &'static str, arguments: fmt::Arguments) -> Self {
        let outer = OPEN.replace(vec![(' ', Self::default())]);
        _ = Template(template).write_fmt(arguments);
        let parts = OPEN.replace(outer).into_iter();
        let unclosed = |(_, text), (mark, rest)| (' ', text + Span::Plain(String::from(mark)) + rest);
        parts.reduce(unclosed).unwrap_or_default().1
    }
}

/// A template without arguments.
impl From<&'static str> for Prose {
    fn from(template: &'static str) -> Self {
        Self::written(template, format_args!("{template}"))
    }
}

/// Only its backticks are marks. One that is doubled, stands inside a word or has no partner came with the data.
impl From<String> for Prose {
    fn from(text: String) -> Self {
        let is_mark = |&at: &usize| {
            let sides = [text[..at].chars().next_back(), text[at + 1..].chars().next()];
            !sides.contains(&Some('`')) && !sides.iter().all(|side| side.is_some_and(char::is_alphanumeric))
        };
        let marks = Vec::from_iter(text.match_indices('`').map(|(at, _)| at).filter(is_mark));
        let (mut read, mut end) = (Self::default(), 0);
        for &[open, close] in marks.as_chunks().0 {
            read = read + Span::Plain(text[end..open].into()) + Span::Code(text[open + 1..close].into());
            end = close + 1;
        }
        read + Span::Plain(text[end..].into())
    }
}

impl From<&String> for Prose {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

#[test]
fn only_the_template_has_marks() {
    let (name, inner) = ("⟦a⟧ ⟨b⟩", text!("⟨p⟩"));
    let written = text!("{name} has {inner}⟦; try `f({name})`⟧. ⟦`n=2`¦Another analysis⟧ agrees.");
    assert_eq!(written.to_string(), "⟦a⟧ ⟨b⟩ has p; try `f(⟦a⟧ ⟨b⟩)`. `n=2` agrees.");
    let plain = |text: &str| Span::Plain(text.into());
    let left = [plain("⟦a⟧ ⟨b⟩ has "), Span::Symbol("p".into()), plain(". Another analysis agrees.")];
    assert_eq!(written.without_code().spans(), left);
}
