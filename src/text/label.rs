//! What a reading calls an expression, and how a paper puts that in words. Arithmetic stays as it was typed.

use std::fmt;
use std::sync::Arc;

use super::words::{capitalized, listed};
use super::{Call, Prose, Span, template, text};

/// An expression with its parts. As a string it is the code, on one line, which ends in `…` if it was too long.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub typed: Arc<str>,
    /// The code as it was written, if `typed` lacks its end or its backticks, and it isn't very long.
    pub whole: Option<Arc<str>>,
    pub form: Arc<Form>,
}

#[derive(Clone, Debug, Default)]
pub enum Form {
    #[default]
    Name,
    Number,
    Text(Arc<str>),
    /// A condition that is already in words, such as `repeats are dropped`.
    Words,
    Group(Label),
    /// The relation follows "was", with its space: ` at least`.
    Comparison(Label, &'static str, Label),
    /// Two conditions, with `and` or `or`.
    Joined(Label, &'static str, Label),
    Not(Label),
    In(Label, Label),
    Range(Label, Label),
    List(Vec<Label>),
    Call(Call),
    Field(Label, Arc<str>),
    Select {
        value: Label,
        condition: Option<Label>,
        groups: Option<Label>,
    },
    For {
        value: Label,
        name: Arc<str>,
        entries: Label,
    },
    /// A group of a battery or a column of a table, which a paper calls by its own name.
    Part(Arc<str>),
    Other(Vec<Label>),
}

impl Label {
    pub fn new(typed: impl Into<Arc<str>>, form: Form) -> Self {
        Self { typed: typed.into(), whole: None, form: Arc::new(form) }
    }

    /// Its form inside any parentheses, and without a title.
    pub fn bare(&self) -> &Form {
        match &*self.form {
            Form::Group(inner) => inner.bare(),
            Form::Call(call) if let Some([result, _]) = call.titled() => result.bare(),
            form => form,
        }
    }

    pub fn parts(&self) -> Vec<&Self> {
        match &*self.form {
            Form::Name | Form::Number | Form::Text(_) | Form::Words | Form::Field(..) | Form::Part(_) => {
                vec![]
            }
            Form::For { value, entries, .. } => vec![value, entries],
            Form::Group(one) | Form::Not(one) => vec![one],
            Form::Comparison(a, _, b) | Form::Joined(a, _, b) | Form::In(a, b) | Form::Range(a, b) => {
                vec![a, b]
            }
            Form::List(parts) | Form::Other(parts) => parts.iter().collect(),
            Form::Call(call) => call.arguments.iter().map(|(_, value)| value).collect(),
            Form::Select { value, condition, groups } => {
                [value].into_iter().chain(condition).chain(groups).collect()
            }
        }
    }

    /// As a line that is offered must have it.
    pub fn code(&self) -> &str {
        self.whole.as_ref().unwrap_or(&self.typed)
    }

    /// The entry of a list that is called `name`, or else just that name.
    pub fn entry(&self, name: &str) -> Self {
        [self]
            .into_iter()
            .chain(self.parts())
            .find(|part| *part.typed == *name)
            .map_or(name.into(), Self::clone)
    }

    /// The distinct names that it reads, from left to right.
    pub fn variables(&self) -> Vec<&Self> {
        let (mut pending, mut names) = (vec![self], vec![]);
        while let Some(label) = pending.pop() {
            if matches!(*label.form, Form::Name | Form::Field(..) | Form::Part(_)) && !names.contains(&label)
            {
                names.push(label);
            }
            pending.extend(label.parts().into_iter().rev());
        }
        names
    }

    /// `x + 1`, from `var(x + 1)`.
    pub fn sole_argument(&self) -> Option<&Self> {
        if let (Form::Call(_), [only]) = (&*self.form, &self.parts()[..]) { Some(only) } else { None }
    }

    /// Whether it compares, as `age > 50` does.
    pub fn is_condition(&self) -> bool {
        match self.bare() {
            Form::Comparison(..) => true,
            Form::Joined(a, _, b) => a.is_condition() || b.is_condition(),
            Form::Not(inner) => inner.is_condition(),
            Form::In(_, values) => matches!(*values.form, Form::List(_) | Form::Range(..)),
            _ => false,
        }
    }

    /// Whether it is a call of a built-in that has a noun.
    pub fn is_result(&self) -> bool {
        match self.bare() {
            Form::Select { value, .. } | Form::For { value, .. } => value.is_result(),
            form => matches!(form, Form::Call(Call { noun: Some(_), .. })),
        }
    }

    /// `where age > 50`, which a paper gives as `where age was above 50`.
    pub fn chosen(&self) -> Prose {
        text!("where ⟦{self}¦{}⟧", self.clause("was"))
    }

    /// `age was above 50`, if `verb` is `was`.
    pub fn clause(&self, verb: &str) -> String {
        let side = |side: &Self| match (&*side.form, side.bare()) {
            (Form::Group(_), Form::Joined(..)) => format!("({})", side.clause(verb)),
            _ => side.clause(verb),
        };
        match self.bare() {
            Form::Words => self.typed.to_string(),
            Form::Comparison(a, relation, b) => format!("{} {verb}{relation} {}", a.words(), b.words()),
            Form::Joined(a, joiner, b) => format!("{} {joiner} {}", side(a), side(b)),
            Form::In(value, values) => match &*values.form {
                Form::List(entries) => format!("{} {verb} {}", value.words(), all(entries, "or")),
                _ => format!("{} {verb} one of {}", value.words(), values.words()),
            },
            Form::Not(inner) => match inner.bare() {
                Form::Comparison(_, relation, _) if *relation != " other than" => {
                    inner.clause(&if verb == "being" { "not being".into() } else { format!("{verb} not") })
                }
                _ if inner.is_condition() => format!("it {verb} false that ({})", inner.clause("was")),
                _ => format!("{} {verb} false", inner.words()),
            },
            _ => format!("{} {verb} true", self.words()),
        }
    }

    /// `the mean of age`, or `age being above 50`. What is too long as code would be longer in words, so it stays.
    pub fn noun(&self) -> String {
        if self.typed.ends_with('…') { self.typed.to_string() } else { self.words() }
    }

    /// As [`Label::noun`], however long it is.
    pub fn words(&self) -> String {
        match self.bare() {
            _ if self.is_condition() => self.clause("being"),
            Form::Text(text) => format!("“{text}”"),
            Form::Part(name) => name.to_string(),
            Form::For { .. } => self.for_all().words(),
            Form::Range(from, to) => match format!("{} to {}", from.words(), to.words()) {
                numbered if numbered.ends_with(|c: char| c.is_ascii_digit()) => numbered,
                named => format!("the variables from {named}"),
            },
            Form::List(entries) if !entries.is_empty() => all(entries, "and"),
            Form::Call(call) if call.noun.is_some() => format!("the {}", call.words()),
            Form::Select { value, .. } => value.words() + &self.selection(),
            _ if let Form::Call(call) = &*self.form
                && let Some([result, _]) = call.titled() =>
            {
                result.words()
            }
            _ => self.code().replace('`', ""),
        }
    }

    /// `Descriptive statistics of q1 to q5`. Here a function without a noun goes by its name.
    pub fn title(&self) -> String {
        if let Form::Call(call) = &*self.form
            && let Some([_, title]) = call.titled()
            && let Form::Text(title) = &*title.form
        {
            return title.to_string();
        }
        match self.bare() {
            Form::Call(call) => match call.words() {
                // A symbol keeps its case.
                words if words.split(' ').next().is_some_and(|word| word.len() == 1) => words,
                words => capitalized(&words),
            },
            Form::Field(result, field) => format!("{}: {}", result.title(), field.replace('_', " ")),
            Form::Select { value, .. } => value.title() + &self.selection(),
            Form::For { .. } => {
                let title = self.for_all().title();
                title.strip_prefix("the ").map_or(title.clone(), capitalized)
            }
            _ => self.words(),
        }
    }

    /// The expression of a `for`, with `each of` its entries in the place of their name.
    fn for_all(&self) -> Self {
        let Form::For { value, name, entries } = self.bare() else { return self.clone() };
        let each = match entries.bare() {
            Form::Name => format!("each part of {entries}"),
            _ => format!("each of {}", entries.words()),
        };
        value.with(name, &Self::new(each, Form::Words))
    }

    fn with(&self, name: &str, entry: &Self) -> Self {
        let with = |part: &Self| part.with(name, entry);
        let has_name = self.variables().iter().any(|own| &*own.typed == name);
        let form = match self.bare() {
            Form::Name if &*self.typed == name => return entry.clone(),
            Form::Call(call) => {
                let arguments =
                    call.arguments.iter().map(|(own, value)| (own.clone(), with(value))).collect();
                match (Call { arguments, ..call.clone() }) {
                    // Without a noun it would go by its code, which holds the name.
                    call if call.noun.is_none() && has_name => {
                        return Self::new(format!("the {}", call.words()), Form::Words);
                    }
                    call => Form::Call(call),
                }
            }
            Form::Other(_) if has_name => {
                return Self::new(format!("a value from {}", entry.words()), Form::Words);
            }
            Form::Select { value, condition, groups } => Form::Select {
                value: with(value),
                condition: condition.as_ref().map(with),
                groups: groups.as_ref().map(with),
            },
            Form::Comparison(a, relation, b) => Form::Comparison(with(a), relation, with(b)),
            Form::Field(whole, field) => Form::Field(with(whole), field.clone()),
            Form::List(parts) => Form::List(parts.iter().map(with).collect()),
            Form::For { .. } => return with(&self.for_all()),
            other => other.clone(),
        };
        Self { form: Arc::new(form), ..self.clone() }
    }

    fn selection(&self) -> String {
        let Form::Select { condition, groups, .. } = self.bare() else { return String::new() };
        let groups = groups.iter().map(|groups| format!(" by {}", groups.words()));
        groups.chain(condition.iter().map(|it| format!(" where {}", it.clause("was")))).collect()
    }
}

fn all(entries: &[Label], joiner: &str) -> String {
    listed(entries.iter().map(Label::words), joiner)
}

impl std::ops::Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.typed
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.typed == other.typed
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_taken = template::is_in_code() && template::takes(|| Span::Variable(self.clone()).into());
        if is_taken { Ok(()) } else { f.pad(&self.typed) }
    }
}

/// A name.
impl<T: AsRef<str> + ?Sized> From<&T> for Label {
    fn from(name: &T) -> Self {
        Self::new(name.as_ref(), Form::Name)
    }
}

impl From<String> for Label {
    fn from(name: String) -> Self {
        Self::new(name, Form::Name)
    }
}

impl From<&Label> for Label {
    fn from(label: &Self) -> Self {
        label.clone()
    }
}

impl serde::Serialize for Label {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
