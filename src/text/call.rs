//! A call in a label, and how a paper puts it in words.

use std::sync::Arc;

use super::words::listed;
use super::{Form, Label};

/// Arguments that name further variables, with the words that lead to them.
const ROLES: &[(&str, &str)] = &[
    ("on", "on"),
    ("group", "by"),
    ("covariate", "adjusted for"),
    ("given", "controlling for"),
    ("after", "after"),
    ("through", "through"),
];
/// Arguments that don't say what a result is of.
const SETTINGS: &[&str] = &["level", "key", "title", "x_label", "y_label", "names", "medians", "tests"];

/// The built-in that gives its first argument a title, and otherwise stands for it.
const TITLED: &str = "titled";

#[derive(Clone, Debug)]
pub struct Call {
    pub function: Arc<str>,
    pub noun: Option<Noun>,
    /// Each has its name, if it was given one.
    pub arguments: Vec<(Option<Arc<str>>, Label)>,
}

/// What a built-in gives, such as `standard deviation`.
#[derive(Clone, Copy, Debug)]
pub struct Noun {
    pub words: &'static str,
    /// A parameter that counts something, and what it counts.
    pub counts: Option<(&'static str, &'static str)>,
}

impl Noun {
    /// Without a word at its end that leads to the variables in the place of `of`.
    pub fn alone(self) -> &'static str {
        [" across", " among"].iter().find_map(|word| self.words.strip_suffix(word)).unwrap_or(self.words)
    }
}

impl Call {
    /// The result and the title, if it is a call of the built-in that joins them.
    pub(super) fn titled(&self) -> Option<[&Label; 2]> {
        self.noun.filter(|_| &*self.function == TITLED)?;
        let mut unnamed = self.arguments.iter().filter(|(name, _)| name.is_none());
        let mut argument = |own: &str| {
            let named = self.arguments.iter().find(|(name, _)| name.as_deref() == Some(own));
            named.or_else(|| unnamed.next()).map(|(_, value)| value)
        };
        Some([argument("result")?, argument("title")?])
    }

    /// `regression of post on pre`.
    pub fn words(&self) -> String {
        let (mut variables, mut roles, mut figures) = (vec![], String::new(), vec![]);
        let counts = self.noun.and_then(|noun| noun.counts);
        for (name, value) in &self.arguments {
            let words = value.words();
            match (name.as_deref(), counts) {
                (None, _) if matches!(*value.form, Form::Number) => figures.push(words),
                (None, _) => variables.push(words),
                // `sd = tests.sd` tells a reader nothing.
                (Some(name), _)
                    if SETTINGS.contains(&name)
                        || words.rsplit('.').next() == Some(name)
                            && !ROLES.iter().any(|(own, _)| *own == name) => {}
                (Some(name), Some((own, thing))) if name == own => {
                    figures.push(format!("{words} {thing}{}", if words == "1" { "" } else { "s" }));
                }
                (Some(name), _) => match ROLES.iter().find(|(own, _)| *own == name) {
                    Some((_, role)) => roles += &format!(" {role} {words}"),
                    None => figures.push(format!("{} = {words}", name.replace('_', " "))),
                },
            }
        }
        let result = self.noun.map_or_else(|| self.function.replace('_', " "), |noun| noun.words.into());
        let leads_on = self.noun.is_some_and(|noun| noun.alone() != noun.words);
        let of = if variables.is_empty() {
            ""
        } else if leads_on {
            " "
        } else {
            " of "
        };
        variables.dedup();
        let figures = if figures.is_empty() { String::new() } else { format!(" ({})", figures.join(", ")) };
        format!("{result}{of}{}{roles}{figures}", listed(variables, "and"))
    }
}
