//! Settles what each word means where it stands, so that the parser never has to look ahead or go back.

use super::token::{
    Kind, LINE_BREAKS, PREFIX_WORDS, Token, is_blank, joining_word, keyword, line_length, statement_word,
};

/// The most tokens that are read to settle one word, so that scanning stays linear.
const LOOK_AHEAD: usize = 500;

/// Every token of `text`, comments and line breaks included. `is_function` knows those that earlier input defined.
pub fn scan(text: &str, is_function: &dyn Fn(&str) -> bool) -> Vec<Token> {
    let mut scanner =
        Scanner { text, previous: Kind::LineBreak, last_code: Kind::End, blocks_on_line: 0, saving: false };
    let mut tokens: Vec<Token> = vec![];
    loop {
        let token = Token::read(text, tokens.last().map_or(0, |last| last.end));
        if token.kind == Kind::End {
            mark_calls(text, &mut tokens, is_function);
            return tokens;
        }
        let token = scanner.settle(token);
        scanner.pass(token.kind);
        tokens.push(token);
    }
}

/// `keep (a > 1) and b` starts with a call if the script has an `fn keep`.
fn mark_calls(text: &str, tokens: &mut [Token], is_function: &dyn Fn(&str) -> bool) {
    for (word, kind) in [("keep", Kind::Keep), ("drop", Kind::Drop)] {
        let defines = |pair: &[Token]| {
            pair[0].kind == Kind::Fn && text[pair[1].start..pair[1].end].trim_matches('`') == word
        };
        if is_function(word) || tokens.windows(2).any(defines) {
            for at in 1..tokens.len() {
                if tokens[at - 1].kind == kind && tokens[at].kind == Kind::OpenRound {
                    tokens[at - 1].kind = Kind::Word;
                }
            }
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    previous: Kind,
    /// Like `previous`, but seeing past comments and line breaks.
    last_code: Kind,
    blocks_on_line: usize,
    /// A `save` is waiting for its `to`.
    saving: bool,
}

impl Scanner<'_> {
    fn pass(&mut self, kind: Kind) {
        match kind {
            Kind::OpenCurly => self.blocks_on_line += 1,
            Kind::CloseCurly => self.blocks_on_line = self.blocks_on_line.saturating_sub(1),
            Kind::LineBreak => self.blocks_on_line = 0,
            Kind::Save => self.saving = true,
            Kind::To => self.saving = false,
            _ => {}
        }
        self.previous = kind;
        if !matches!(kind, Kind::LineBreak | Kind::Comment) {
            self.last_code = kind;
        }
    }

    fn after(&self, token: Token) -> Token {
        Token::read(self.text, token.end)
    }

    fn slice(&self, token: Token) -> &str {
        &self.text[token.start..token.end]
    }

    fn settle(&self, token: Token) -> Token {
        match (self.previous, token.kind) {
            (_, kind) if kind.ends_line() => token,
            (Kind::Help, _) => self.stretch(token, Kind::Topic, |c| matches!(c, ';' | '#')),
            (previous, kind) if previous.is_before_path() => match kind {
                Kind::Text => Token { kind: Kind::QuotedPath, ..token },
                Kind::UnclosedQuote | Kind::OpenRound | Kind::Comma => token,
                _ => self.bare_path(token),
            },
            (_, Kind::SlashComment) => {
                Token { end: token.end + line_length(&self.text[token.end..]), ..token }
            }
            (_, Kind::Word) => self.word(token),
            _ if keyword(self.slice(token)).is_some() && self.is_label_or_field(token) => {
                Token { kind: Kind::Word, ..token }
            }
            _ => token,
        }
    }

    /// From `first` up to a character that `stops` it, or the end of the line.
    fn stretch(&self, first: Token, kind: Kind, stops: impl Fn(char) -> bool) -> Token {
        let rest = &self.text[first.end..];
        let length = rest.find(|c| stops(c) || LINE_BREAKS.contains(&c)).unwrap_or(rest.len());
        Token::new(kind, first.start, first.end + rest[..length].trim_end_matches(is_blank).len())
    }

    fn bare_path(&self, first: Token) -> Token {
        self.stretch(first, Kind::BarePath, |c| is_blank(c) || matches!(c, ',' | ';' | '#'))
    }

    fn is_label_or_field(&self, word: Token) -> bool {
        let starts_entry =
            matches!(self.last_code, Kind::OpenRound | Kind::OpenSquare | Kind::Comma | Kind::Set);
        self.previous == Kind::Dot || (starts_entry && self.after(word).kind == Kind::Assign)
    }

    fn word(&self, token: Token) -> Token {
        let typed = self.slice(token);
        let lower = typed.to_ascii_lowercase();
        let misspelled = lower != typed;
        let kind = if self.previous == Kind::Dot {
            None
        } else if let Some(kind) = statement_word(&lower) {
            // In capitals it is only taken for a statement where it can't be a column's name.
            let fits = || self.fits(kind, token) && (!misspelled || self.is_before_plain_value(token));
            (self.may_start(kind) && fits()).then_some(kind)
        } else if let Some(kind) = joining_word(&lower) {
            self.joins(kind, token).then_some(kind)
        } else if let Some(kind) = keyword(&lower) {
            self.is_keyword_in_capitals(kind, token).then_some(kind)
        } else {
            (PREFIX_WORDS.contains(&typed) && self.is_before_operand(token)).then_some(Kind::PrefixWord)
        };
        kind.map_or(token, |kind| Token { kind, misspelled, ..token })
    }

    fn may_start(&self, statement: Kind) -> bool {
        matches!(self.previous, Kind::LineBreak | Kind::Semicolon | Kind::OpenCurly)
            && (self.blocks_on_line == 0 || statement == Kind::Let)
    }

    /// Whether what follows a statement word fits its statement. If not, the word is a name.
    fn fits(&self, statement: Kind, word: Token) -> bool {
        let next = self.after(word);
        let spaced = !word.touches(next);
        let value_follows = next.kind.only_starts_value() || next.kind == Kind::OpenRound;
        let list_follows = spaced && next.kind == Kind::OpenSquare;
        match statement {
            // On a line that carries on an `expect` or a `save`, as in `task within 0.1`, the word is a column.
            Kind::Task
            | Kind::Hint
            | Kind::Mistake
            | Kind::Keep
            | Kind::Drop
            | Kind::Param
            | Kind::Include
                if self.last_code.wants_more() && matches!(self.slice(next), "within" | "to") =>
            {
                false
            }
            // So is one that `for` follows, as in `task for task in [1, 2]`.
            _ if self.starts_for(next) => false,
            // Only a name can follow, and `design within 0.1` carries on an `expect`.
            Kind::Design => next.kind.is_name() && !self.last_code.wants_more(),
            Kind::Include if next.kind == Kind::OpenRound => false,
            Kind::Load | Kind::Include => {
                let is_operator = next.kind.is_infix() || next.kind == Kind::Dot;
                let may_start_path = matches!(next.kind, Kind::Divide | Kind::Range | Kind::Dot)
                    || keyword(self.slice(next)).is_some();
                let is_path = match next.kind {
                    kind if kind.ends_line() || kind.is_closer() => false,
                    Kind::Comma | Kind::OpenSquare => false,
                    _ => !is_operator || (may_start_path && self.bare_path(next).end > next.end),
                };
                value_follows || (spaced && is_path)
            }
            Kind::Keep | Kind::Drop => value_follows || self.is_before_value_and_comma(word),
            Kind::Hint => next.kind.only_starts_value(),
            Kind::Mistake => next.kind.only_starts_value() || self.is_before_value_and_comma(word),
            _ if statement.gives_a_name() => {
                let then = self.after(next);
                let defines = then.kind == Kind::Assign
                    || (statement == Kind::Fn && then.kind == Kind::OpenRound && next.touches(then));
                next.kind.only_starts_value() || (keyword(self.slice(next)).is_some() && defines)
            }
            Kind::Help => {
                let is_one_symbol = spaced && next.kind.is_infix() && self.after(next).kind.ends_line();
                value_follows || next.kind.ends_line() || is_one_symbol || (spaced && next.kind == Kind::Dot)
            }
            Kind::Expect | Kind::Explain => value_follows || list_follows || next.kind == Kind::Minus,
            _ => value_follows || list_follows,
        }
    }

    /// Only its comma tells `mistake -r, "..."` from a subtraction, and `mistake (a + b) / 2, "..."` from a call.
    fn is_before_value_and_comma(&self, word: Token) -> bool {
        let first = self.after(word);
        let mut tokens =
            std::iter::successors(Some(first), |&token| Some(self.after(token))).take(LOOK_AHEAD);
        let mut depth = 0;
        let ends_value = |token: &Token| {
            depth += i32::from(token.kind.is_opener()) - i32::from(token.kind.is_closer());
            depth < 0 || (depth == 0 && (token.kind == Kind::Comma || token.kind.ends_line()))
        };
        matches!(first.kind, Kind::Minus | Kind::OpenRound | Kind::OpenSquare)
            && tokens.find(ends_value).is_some_and(|end| end.kind == Kind::Comma)
    }

    fn joins(&self, kind: Kind, word: Token) -> bool {
        let in_place = match kind {
            Kind::As => self.previous.is_path(),
            Kind::To => self.saving && self.previous.ends_value(),
            Kind::For => self.last_code.ends_value() && self.starts_for(word),
            _ => self.previous.ends_value(),
        };
        in_place && self.after(word).kind != Kind::Assign
    }

    /// Whether `word` is the start of `for name in`.
    fn starts_for(&self, word: Token) -> bool {
        let name = self.after(word);
        self.slice(word).eq_ignore_ascii_case("for")
            && name.kind.is_name()
            && self.after(name).kind == Kind::In
    }

    /// `OR` is also a fine name for a column of odds ratios, so it is `or` only where no name can stand.
    fn is_keyword_in_capitals(&self, kind: Kind, word: Token) -> bool {
        if self.previous.ends_value() {
            (kind.is_infix() || kind == Kind::Not) && self.after(word).kind != Kind::Assign
        } else {
            matches!(kind, Kind::If | Kind::Not) && self.is_before_plain_value(word)
        }
    }

    fn is_before_plain_value(&self, word: Token) -> bool {
        let next = self.after(word);
        let joins = matches!(self.slice(next), "within" | "to") || self.starts_for(next);
        (next.kind.is_name() || next.kind.is_literal()) && !joins
    }

    fn is_before_operand(&self, word: Token) -> bool {
        let next = self.after(word);
        self.is_before_plain_value(word) || (next.kind == Kind::OpenSquare && !word.touches(next))
    }
}
