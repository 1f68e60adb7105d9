//! Tokens, and how each is recognised without regard to its neighbours.

use logos::{Lexer, Logos};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::tree::{Name, Words};
use crate::diagnostic::source::{SourceId, Span};

macro_rules! words {
    ($(#[$doc:meta])* $list:ident, $lookup:ident: $($word:literal => $kind:ident),*) => {
        $(#[$doc])*
        pub const $list: &[&str] = &[$($word),*];

        pub fn $lookup(word: &str) -> Option<Kind> {
            match word { $($word => Some(Kind::$kind),)* _ => None }
        }
    };
}

words! {
    /// The reserved words. As names they need backticks, but they may be labels and fields.
    KEYWORDS, keyword: "and" => And, "or" => Or, "not" => Not, "if" => If, "then" => Then, "else" => Else,
    "where" => Where, "by" => By, "in" => In, "true" => True, "false" => False, "missing" => Missing
}
words! {
    /// The words that start a statement. Anywhere else they are names.
    STATEMENT_WORDS, statement_word: "load" => Load, "use" => Use, "keep" => Keep, "drop" => Drop,
    "design" => Design, "save" => Save, "let" => Let, "param" => Param, "fn" => Fn, "include" => Include,
    "set" => Set, "expect" => Expect, "explain" => Explain, "help" => Help,
    "task" => Task, "hint" => Hint, "mistake" => Mistake
}
words! {
    /// The words that join the parts of `load`, `save` and `expect`, and `for`. Anywhere else they are names.
    JOINING_WORDS, joining_word: "as" => As, "to" => To, "within" => Within, "for" => For
}

/// The functions that may leave out their parentheses.
pub const PREFIX_WORDS: &[&str] = &["pe", "se", "ci", "plot"];

pub const LINE_BREAKS: [char; 2] = ['\n', '\r'];
const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’', '‚'];

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Kind {
    #[regex(r"[\p{XID_Start}_]", word)] Word,
    #[token("`", |lexer| quoted(lexer, &['`'], Kind::Backticked))] Backticked,
    #[regex(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+−–]?[0-9]+)?")] Number,
    #[regex(r#"["“”„]"#, |lexer| quoted(lexer, DOUBLE_QUOTES, Kind::Text))]
    #[regex(r"['‘’‚]", |lexer| quoted(lexer, SINGLE_QUOTES, Kind::Text))] Text,

    #[regex(r"\?\?\?+")] Hole,

    #[token("(")] OpenRound,
    #[token(")")] CloseRound,
    #[token("[")] OpenSquare,
    #[token("]")] CloseSquare,
    #[token("{")] OpenCurly,
    #[token("}")] CloseCurly,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[regex(r"\r\n|\n|\r")] LineBreak,
    #[token("#", |lexer| lexer.bump(line_length(lexer.remainder())))] Comment,

    // Spellings from other languages get the kind that they stand for, so the rest of the line still reads.
    #[token("+")] Plus,
    #[regex("[-−–]")] Minus,
    #[regex("[*×]")] Times,
    #[regex("[/÷]")] Divide,
    #[regex(r"\^|\*\*")] Power,
    #[regex("===?")] Equal,
    #[regex("!==?|≠|<>|~=")] NotEqual,
    #[token("<")] Less,
    #[regex("<=|≤|=<")] AtMost,
    #[token(">")] Greater,
    #[regex(">=|≥|=>")] AtLeast,
    #[regex(":?=")] Assign,
    #[regex("[.$]")] Dot,
    #[regex(r"\.\.|:")] Range,
    #[regex("&&?")] And,
    #[regex(r"\|\|?")] Or,
    #[token("!")] Not,
    #[token("%in%")] In,

    // These have no counterpart, and are always errors.
    #[regex(r"%>%|\|>")] Pipe,
    #[regex("%%?")] Percent,
    #[token("~")] Tilde,
    #[regex(r"\?\??")] Question,
    #[token("//")] SlashComment,
    UnclosedQuote,
    Stray,

    If, Then, Else, Where, By, True, False, Missing,

    // Only `scan` makes these, since they depend on their neighbours.
    Load, Use, Keep, Drop, Design, Save, Let, Param, Fn, Include, Set, Expect, Explain, Help, Task, Hint, Mistake,
    As, To, Within, For, PrefixWord, BarePath, QuotedPath, Topic,

    /// The end of the text or of a statement. It is empty.
    End,
}

fn word(lexer: &mut Lexer<Kind>) -> Kind {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len()));
    keyword(lexer.slice()).unwrap_or(Kind::Word)
}

/// Quotes close on their own line, so a forgotten one spoils no other.
fn quoted(lexer: &mut Lexer<Kind>, closers: &[char], kind: Kind) -> Kind {
    let rest = lexer.remainder();
    let stop = rest.char_indices().find(|(_, c)| closers.contains(c) || LINE_BREAKS.contains(c));
    let (length, kind) = match stop {
        Some((at, closer)) if closers.contains(&closer) => (at + closer.len_utf8(), kind),
        _ => (line_length(rest), Kind::UnclosedQuote),
    };
    lexer.bump(length);
    kind
}

pub fn line_length(text: &str) -> usize {
    text.find(LINE_BREAKS).unwrap_or(text.len())
}

/// Space within a line, the invisible kinds that come with pasted text included.
pub fn is_blank(c: char) -> bool {
    (c.is_whitespace() && !LINE_BREAKS.contains(&c))
        || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// Whether `name` can be typed without backticks.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c| c == '_' || is_xid_start(c))
        && name.chars().all(is_xid_continue)
        && keyword(name).is_none()
}

/// `text` as it is typed, however long, where a message would shorten it.
pub fn in_quotes(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// How Truescore writes an operator that was typed as in another language.
pub fn native_spelling(typed: &str) -> Option<&'static str> {
    Some(match typed {
        "**" => "^",
        "===" => "==",
        "!==" | "<>" | "~=" => "!=",
        "=<" => "<=",
        "=>" => ">=",
        ":=" => "=",
        "$" => ".",
        ":" => "..",
        "&" | "&&" => "and",
        "|" | "||" => "or",
        "!" => "not",
        "%in%" => "in",
        _ => return None,
    })
}

impl Kind {
    pub fn is_name(self) -> bool {
        matches!(self, Self::Word | Self::Backticked)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::Number | Self::Text | Self::True | Self::False | Self::Missing | Self::Hole)
    }

    pub fn is_opener(self) -> bool {
        matches!(self, Self::OpenRound | Self::OpenSquare | Self::OpenCurly)
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Self::CloseRound | Self::CloseSquare | Self::CloseCurly)
    }

    pub fn is_path(self) -> bool {
        matches!(self, Self::BarePath | Self::QuotedPath)
    }

    pub fn is_statement_word(self) -> bool {
        use Kind::*;
        self.removes_rows()
            || self.gives_a_name()
            || matches!(self, Load | Include | Use | Design | Save | Expect | Explain | Help | Hint | Mistake)
    }

    /// It is a statement word that a name follows.
    pub fn gives_a_name(self) -> bool {
        matches!(self, Self::Let | Self::Param | Self::Set | Self::Fn | Self::Task)
    }

    pub fn is_before_path(self) -> bool {
        matches!(self, Self::Load | Self::Include | Self::To)
    }

    pub fn removes_rows(self) -> bool {
        matches!(self, Self::Keep | Self::Drop)
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Plus | Self::Minus | Self::Times | Self::Divide | Self::Power)
    }

    pub fn is_comparison(self) -> bool {
        use Kind::*;
        matches!(self, Equal | NotEqual | Less | AtMost | Greater | AtLeast | In)
    }

    pub fn starts_clause(self) -> bool {
        matches!(self, Self::Where | Self::By)
    }

    /// It stands between two values.
    pub fn is_infix(self) -> bool {
        use Kind::*;
        self.is_arithmetic()
            || self.is_comparison()
            || matches!(self, Assign | Range | And | Or | Where | By | For | Then | Else | Within | Pipe)
    }

    /// A line that ends in it goes on.
    pub fn wants_more(self) -> bool {
        self.is_infix() || matches!(self, Self::Comma | Self::Not | Self::If)
    }

    pub fn ends_value(self) -> bool {
        self.is_name() || self.is_literal() || self.is_closer()
    }

    /// It starts a value and, unlike `(`, `[` and `-`, can't carry on the one before.
    pub fn only_starts_value(self) -> bool {
        use Kind::*;
        self.is_name()
            || self.is_literal()
            || matches!(self, PrefixWord | Not | If | OpenCurly | UnclosedQuote)
    }

    /// Nothing of the statement can follow it on its line.
    pub fn ends_line(self) -> bool {
        matches!(self, Self::LineBreak | Self::Semicolon | Self::Comment | Self::End)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// It stands for `kind` but is spelled another way, as `&&` and `AND` are.
    pub misspelled: bool,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn new(kind: Kind, start: usize, end: usize) -> Self {
        Self { kind, misspelled: false, start, end }
    }

    /// The first token at or after the byte `from`.
    pub fn read(text: &str, from: usize) -> Self {
        let rest = text[from..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let mut lexer = Kind::lexer(rest);
        let (kind, length) = match lexer.next() {
            None => (Kind::End, 0),
            Some(Err(())) => (Kind::Stray, rest.chars().next().map_or(0, char::len_utf8)),
            // The point of `1..5` belongs to the range.
            Some(Ok(Kind::Number)) if lexer.slice().ends_with('.') && lexer.remainder().starts_with('.') => {
                (Kind::Number, lexer.slice().len() - 1)
            }
            Some(Ok(kind)) => (kind, lexer.slice().len()),
        };
        Self { kind, misspelled: native_spelling(&rest[..length]).is_some(), start, end: start + length }
    }

    pub fn touches(self, next: Token) -> bool {
        self.end == next.start
    }
}

/// The text that tokens point into.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub source: SourceId,
    pub text: &'a str,
}

impl<'a> Script<'a> {
    pub fn span(self, token: Token) -> Span {
        Span::new(self.source, token.start..token.end)
    }

    pub fn slice(self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }

    /// A token's text without its quotes or backticks.
    pub fn content(self, token: Token) -> &'a str {
        let mut characters = self.slice(token).chars();
        if matches!(token.kind, Kind::Text | Kind::QuotedPath | Kind::Backticked) {
            characters.next();
            characters.next_back();
        }
        characters.as_str()
    }

    pub fn name(self, token: Token) -> Name {
        let backticked = token.kind == Kind::Backticked;
        Name { text: self.content(token).into(), backticked, span: self.span(token) }
    }

    pub fn words(self, token: Token) -> Words {
        Words { text: self.content(token).into(), span: self.span(token) }
    }

    /// The words after `help`, without any quotes or parentheses around them.
    pub fn topic(self, token: Token) -> Option<Words> {
        let wraps =
            |c| is_blank(c) || "()`".contains(c) || DOUBLE_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c);
        let words: Vec<_> =
            self.slice(token).trim_matches(wraps).split(is_blank).filter(|word| !word.is_empty()).collect();
        (!words.is_empty()).then(|| Words { text: words.join(" "), span: self.span(token) })
    }

    /// `None` if it is too large to hold.
    pub fn number(self, token: Token) -> Option<f64> {
        self.slice(token).replace(['−', '–'], "-").parse().ok().filter(|value: &f64| value.is_finite())
    }
}
