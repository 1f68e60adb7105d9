//! Functions of text, which work on one value or on each value of a column.

use super::pooling::is_blank;
use super::values::{CheckedValues, changed_content, different_values};
use crate::diagnostic::limits::GENERATED_VALUES;
use crate::library::prelude::*;
use crate::value::Known;

builtins! {
    /// Whether a text has another text in it.
    ///
    /// Capitals count, so for any spelling write `contains(lower(text), "test")`. No character has a special
    /// meaning. For a question on which several choices could be ticked, `ticked` is safer, since one choice may be
    /// part of another.
    #[search("grepl", "str_detect", "strpos", "char.index", "substring", "includes")]
    #[related(lower, replace, ticked, columns)]
    #[example("contains([\"pilot run\", \"main study\"], \"pilot\")")]
    #[unweighted]
    contains {
        fn(
            text: CheckedValues,
            /// What to look for.
            part: Text,
        ) -> OneOrPerRow<Bool> as found_type {
            text.like(text.cells.test_texts(|text| text.contains(&*part)).into())
        }
    }

    /// Replaces a piece of text with another, wherever it stands.
    ///
    /// Capitals count, and no character has a special meaning. A text of which nothing is left is missing. To
    /// replace whole values, use `recode`.
    #[search("gsub", "str_replace", "str_replace_all", "substitute", "subinstr", "find and replace")]
    #[related(recode, as_missing, trim, contains)]
    #[example("replace([\"P-01\", \"P-02\"], \"-\", \"\")")]
    #[unweighted]
    replace {
        fn(
            text: CheckedValues,
            /// What to take out.
            old: Text,
            /// What to put in its place.
            new: Text,
        ) -> OneOrPerRow<Text> as replaced_type {
            text.like(Edit::Replace(old, new).of(&text.cells)?)
        }
    }

    /// A text in small letters.
    ///
    /// Use it with `trim` before you compare, count or join on something that people have typed.
    #[search("tolower", "str_to_lower", "lowercase", "lcase", "strlower", "casefold")]
    #[related(trim, replace, contains)]
    #[example("lower([\"Leeds\", \"LEEDS\"])")]
    #[unweighted]
    lower {
        fn(text: CheckedValues) -> OneOrPerRow<Text> as lowered_type { text.like(Edit::Lower.of(&text.cells)?) }
    }

    /// A text without spaces at its ends, and with single spaces between its words.
    ///
    /// Tabs and line breaks count as spaces. A text of nothing but spaces becomes missing.
    #[search("trimws", "str_trim", "str_squish", "strip", "strtrim", "ltrim", "rtrim")]
    #[related(lower, replace)]
    #[example("trim(\"  New   York \")")]
    #[unweighted]
    trim {
        fn(text: CheckedValues) -> OneOrPerRow<Text> as trimmed_type { text.like(Edit::Trim.of(&text.cells)?) }
    }
}

#[derive(Clone, PartialEq)]
enum Edit {
    Replace(Arc<str>, Arc<str>),
    Lower,
    Trim,
}

impl Edit {
    fn of(&self, cells: &Cells) -> Result<Cells, Fault> {
        let (values, keys) = different_values(cells);
        let texts = || values.iter().map(|cell| cell.text().unwrap_or_default());
        if let Self::Replace(old, new) = self {
            can_replace(texts(), old, new)?;
        }
        let edited = texts().map(|text| match self {
            Self::Replace(old, new) => text.replace(&**old, new),
            Self::Lower => text.to_lowercase(),
            Self::Trim => Vec::from_iter(text.split_whitespace()).join(" "),
        });
        let cell = |text: String| if text.is_empty() { Cell::Missing } else { Cell::Text(text.into()) };
        Ok(Cells::collect(Kind::Text, edited.map(cell)).gather(&keys.codes))
    }

    /// The new texts are known as the old ones were, so that a misspelt one is still caught.
    fn ty(self, call: &CallTypes) -> Result<Type, Fault> {
        let function = match self {
            Self::Replace(..) => "replace",
            Self::Lower => "lower",
            Self::Trim => "trim",
        };
        must_be_text(call, function)?;
        let change = |known: &Known| Some(Known::new(self.of(&known.cells).ok()?, known.loaded));
        Ok(match call.ty("text").plain() {
            Type::Column(content, rows) if content.kind == Kind::Text => {
                Type::Column(changed_content(call, content, self.clone(), change), rows.clone())
            }
            _ => OneOrPerRow::<Text>::ty(call)?,
        })
    }
}

fn can_replace<'a>(texts: impl Iterator<Item = &'a str>, old: &str, new: &str) -> Result<(), Fault> {
    if old.is_empty() {
        return Err(Fault::new(Code::OutOfRange, "`old` is empty, so there is nothing to replace.")
            .help("An empty cell is missing. To fill it, write `if is_missing(x) then \"none\" else x`."));
    }
    let places: f64 = texts.map(|text| text.matches(old).count() as f64).sum();
    if places * new.len().saturating_sub(old.len()) as f64 > GENERATED_VALUES as f64 {
        let message = format!(
            "This would add more than {} bytes of text, which is the limit.",
            count(GENERATED_VALUES)
        );
        return Err(Fault::new(Code::Limit, message));
    }
    Ok(())
}

fn must_be_text(call: &CallTypes, function: &str) -> Result<(), Fault> {
    let (label, ty) = (&call.arguments[0].label, call.ty("text").plain());
    if ty.kind().is_none_or(|kind| kind == Kind::Text) || ty.content().is_some_and(is_blank) {
        return Ok(());
    }
    Err(Fault::new(
        Code::WrongType,
        format!("`{function}` works on text, but `{label}` is {}.", ty.in_words()),
    )
    .help("To change some values into others, use `recode` or `as_missing`. To find them, use `==` or `in`."))
}

fn found_type(call: &CallTypes) -> Result<Type, Fault> {
    must_be_text(call, "contains").and_then(|()| OneOrPerRow::<Bool>::ty(call))
}

fn replaced_type(call: &CallTypes) -> Result<Type, Fault> {
    match ["old", "new"].map(|parameter| call.cell(parameter).and_then(Cell::text)) {
        [Some(old), Some(new)] => Edit::Replace(old.into(), new.into()).ty(call),
        _ => must_be_text(call, "replace").and_then(|()| OneOrPerRow::<Text>::ty(call)),
    }
}

fn lowered_type(call: &CallTypes) -> Result<Type, Fault> {
    Edit::Lower.ty(call)
}

fn trimmed_type(call: &CallTypes) -> Result<Type, Fault> {
    Edit::Trim.ty(call)
}
