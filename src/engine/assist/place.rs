//! Where the cursor stands in an unfinished statement.

use std::ops::Range;

use crate::syntax::{Highlight, STATEMENT_WORDS, highlight};

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: Highlight,
}

impl Piece<'_> {
    /// Whether it is one of these keywords or symbols, and not a name or a text that reads the same.
    pub fn is(&self, spellings: &[&str]) -> bool {
        use Highlight::*;
        matches!(self.kind, Keyword | Operator | Bracket | Punctuation) && spellings.contains(&self.text)
    }

    pub fn ends_value(&self) -> bool {
        use Highlight::*;
        matches!(self.kind, Name | Field | Number | Text | Path | Topic)
            || self.is(&[")", "]", "}", "true", "false", "missing", "???"])
    }
}

/// A bracket that is open at the cursor.
#[derive(Default)]
struct Open {
    at: usize,
    /// Where its entries start, the unfinished one included.
    entries: Vec<usize>,
}

/// The call whose arguments are being typed.
pub(super) struct Call<'a> {
    pub function: &'a str,
    /// The labels of the arguments before the one at the cursor.
    pub labels: Vec<&'a str>,
    /// How many of those arguments have none.
    pub unlabelled: usize,
    /// The label of the argument at the cursor.
    pub label: Option<&'a str>,
    /// Whether nothing but a label stands between the argument's start and the word at the cursor.
    pub at_start: bool,
}

pub(super) struct Place<'a> {
    text: &'a str,
    /// The word at the cursor, up to the cursor. It may be empty.
    pub word: Piece<'a>,
    /// Everything before the word, without comments.
    pub pieces: Vec<Piece<'a>>,
    /// The first piece of the word's statement.
    statement: usize,
    open: Vec<Open>,
}

impl<'a> Place<'a> {
    pub fn new(text: &'a str, cursor: usize) -> Option<Self> {
        let text = text.get(..cursor)?;
        // With one more letter, the last piece is always the word being typed, and has the kind that it will have.
        let piece = |(range, kind): (Range<usize>, Highlight)| Piece {
            text: &text[range.start..range.end.min(cursor)],
            start: range.start,
            kind,
        };
        let mut pieces: Vec<Piece> = highlight(&format!("{text}x")).into_iter().map(piece).collect();
        let word = pieces.pop()?;
        pieces.retain(|piece| !matches!(piece.kind, Highlight::Comment | Highlight::Prose));
        let mut place = Self { text, word, pieces, statement: 0, open: vec![] };
        (0..=place.pieces.len()).for_each(|at| place.pass(at));
        Some(place)
    }

    fn pass(&mut self, at: usize) {
        let piece = *self.pieces.get(at).unwrap_or(&self.word);
        if let Some(last) = self.pieces[..at].last() {
            let starts_line = self.text[last.start..piece.start].contains(['\n', '\r']);
            let is_ended = self.open.is_empty() && (last.is(&[";"]) || (starts_line && last.ends_value()));
            let may_be_in_block =
                || piece.is(&["let"]) && self.innermost().is_some_and(|open| open.is(&["{"]));
            if is_ended || (piece.is(STATEMENT_WORDS) && !may_be_in_block()) {
                (self.statement, self.open) = (at, vec![]);
            }
        }
        if piece.is(&["(", "[", "{"]) {
            self.open.push(Open { at, entries: vec![at + 1] });
        } else if piece.is(&[")", "]", "}"]) {
            self.open.pop();
        } else if let Some(open) = self.open.last_mut().filter(|_| piece.is(&[","])) {
            open.entries.push(at + 1);
        }
    }

    fn innermost(&self) -> Option<&Piece<'a>> {
        self.open.last().map(|open| &self.pieces[open.at])
    }

    /// Whether the word is the first of a line in a block, where a line break ends a part.
    pub fn starts_line_of_block(&self) -> bool {
        self.innermost().is_some_and(|open| open.is(&["{"]))
            && self.pieces.last().is_some_and(|last| self.text[last.start..].contains(['\n', '\r']))
    }

    pub fn is_in_brackets(&self) -> bool {
        !self.open.is_empty()
    }

    /// The word's statement, up to the word.
    pub fn statement(&self) -> &[Piece<'a>] {
        &self.pieces[self.statement..]
    }

    pub fn call(&self) -> Option<Call<'a>> {
        let function =
            |open: &Open| self.pieces[..open.at].last().filter(|piece| piece.kind == Highlight::Function);
        let (open, function) = self
            .open
            .iter()
            .rev()
            .find_map(|open| Some((open, function(open).filter(|_| self.pieces[open.at].is(&["("]))?)))?;
        let label = |&at: &usize| {
            self.pieces.get(at).filter(|piece| piece.kind == Highlight::Label).map(|piece| piece.text)
        };
        let (current, earlier) = open.entries.split_last()?;
        let labels: Vec<&str> = earlier.iter().filter_map(label).collect();
        Some(Call {
            function: function.text,
            unlabelled: earlier.len() - labels.len(),
            labels,
            label: label(current),
            at_start: self.pieces.len() == current + label(current).map_or(0, |_| 2),
        })
    }

    /// The name, call or bracket, with any fields, that ends before the piece at `end`.
    pub fn operand_before(&self, end: usize) -> Option<&'a str> {
        let (mut start, mut depth) = (end, 0usize);
        loop {
            start = start.checked_sub(1).filter(|&start| start >= self.statement)?;
            let piece = self.pieces[start];
            depth += usize::from(piece.is(&[")", "]", "}"]));
            depth = depth.checked_sub(usize::from(piece.is(&["(", "[", "{"])))?;
            let goes_on = self.pieces[self.statement..start].last().is_some_and(|before| {
                piece.is(&["."])
                    || before.is(&[".", ".."])
                    || piece.is(&[".."])
                    || (piece.is(&["("]) && before.kind == Highlight::Function)
                    || (piece.is(&["["]) && before.ends_value())
            });
            if depth == 0 && !goes_on {
                return Some(&self.text[piece.start..self.pieces[end].start]);
            }
        }
    }

    /// What the word is compared with: the left side of `==`, `!=` or `in [`.
    pub fn compared(&self) -> Option<&'a str> {
        let operator = match self.statement().last()? {
            last if last.is(&["==", "!="]) => self.pieces.len() - 1,
            last if last.is(&["[", ","]) => {
                self.open.last()?.at.checked_sub(1).filter(|&at| self.pieces[at].is(&["in"]))?
            }
            _ => return None,
        };
        self.operand_before(operator)
    }

    /// What stands before the last `where` or `by`. If it is a table, its columns are in scope.
    pub fn selected(&self) -> Option<&'a str> {
        self.operand_before(
            self.statement + self.statement().iter().rposition(|piece| piece.is(&["where", "by"]))?,
        )
    }
}
