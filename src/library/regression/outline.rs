//! The terms of an equation in words, however it was fitted.

use std::ops::Range;

use super::predictors::{TermName, interacts, places_of, predictors_of};
use super::regress::Regression;
use super::weight::Weight;
use crate::library::apa::MOST_LISTED;
use crate::library::prelude::*;
use crate::library::significance::significance;

pub struct Outline<'a> {
    pub names: &'a [TermName],
    /// The number of terms that were entered in a first step.
    pub earlier: usize,
    pub level: f64,
}

impl Regression {
    pub fn outline(&self) -> Outline<'_> {
        Outline { names: &self.names, earlier: self.earlier, level: self.sampling.level }
    }
}

impl Outline<'_> {
    /// The terms of the second step.
    pub fn added(&self) -> Result<Range<usize>, Fault> {
        match self.earlier {
            0 => Err(Fault::undefined("This regression has only one step, so there is no change to give.")
                .help("`after=` gives the predictors of a first step.")),
            earlier => Ok(earlier..self.names.len()),
        }
    }

    /// The term of the last step, if it has only one.
    pub fn only_slope(&self) -> Result<usize, Fault> {
        match self.names.len() - self.earlier {
            1 => Ok(self.earlier),
            slopes => Err(Fault::undefined(format!(
                "This regression has {slopes} slopes, so `.slope` doesn't say which is meant."
            ))
            .help("`.coefficients` lists them all.")),
        }
    }

    /// The name of a term in a table.
    pub fn row_name(&self, term: Option<usize>) -> String {
        let Some(name) = term.map(|term| &self.names[term]) else { return "intercept".into() };
        match name.factors.as_deref() {
            Some(factors) => factors.each_ref().map(|factor| clipped(&factor.to_string(), 20)).join(" × "),
            None => clipped(&name.to_string(), 32),
        }
    }

    /// The first term of each predictor in the two steps.
    fn in_each_step(&self) -> [Vec<&TermName>; 2] {
        let (first, second) = self.names.split_at(self.earlier);
        [first, second].map(|names| names.iter().filter(|name| name.starts_predictor).collect())
    }

    /// The names of the two steps in a table.
    pub fn step_names(&self) -> [String; 2] {
        let name = |name: &TermName| match name.factors.as_deref() {
            Some([a, b]) => format!("{} × {}", a.predictor, b.predictor),
            None => name.predictor.to_string(),
        };
        let [first, second] = self
            .in_each_step()
            .map(|names| clipped(&Vec::from_iter(names.into_iter().map(name)).join(", "), 28));
        [format!("1: {first}"), format!("2: + {second}")]
    }

    /// `Adding english to pre and x`.
    pub fn adding(&self) -> Prose {
        let [first, second] = self
            .in_each_step()
            .map(|names| Prose::some_of(names.into_iter().map(TermName::whole), MOST_LISTED));
        text!("Adding {second} to {first}")
    }

    /// As [`Regression::adding`], for a paper.
    pub fn adding_in_words(&self) -> String {
        let [first, second] = self
            .in_each_step()
            .map(|names| some_of(names.iter().map(|name| name.predictor.words()), MOST_LISTED));
        format!("Adding {second} in a second step, after {first},")
    }

    /// Reads the weight that the data show most clearly, and names those that they leave unclear. It passes over the terms
    /// of a first step and of interactions. `meaning` gives a clause on a term, and `tested` the p-value and the figures of
    /// the test of several.
    pub fn read_weights(
        &self,
        weight: &dyn Fn(usize) -> Weight,
        meaning: &dyn Fn(usize) -> Prose,
        tested: &dyn Fn(Range<usize>) -> (f64, Vec<String>),
        page: &mut Page,
    ) {
        // A power or a product can't be held constant while its own variable changes.
        if self.names.len() > 1 && self.names.iter().any(|name| name.predictor.contains(['^', '*'])) {
            return page
                .say("Some terms are powers or products, so read the weights together and not one by one.");
        }
        let mut predictors = places_of(self.names);
        let is_alone = predictors.len() == 1;
        predictors.retain(|terms| terms.start >= self.earlier && !interacts(self.names, terms.start));
        let weights = predictors.iter().cloned().flatten().map(|term| (term, weight(term)));
        let (clear, unclear): (Vec<(usize, Weight)>, Vec<_>) =
            weights.partition(|(_, weight)| weight.is_significant());
        predictors.retain(|terms| terms.len() > 1);
        // One group's weight says little about a grouping as a whole.
        let stands_alone = |term: &usize| !predictors.iter().any(|terms| terms.contains(term));
        if let Some((term, _)) = clear.iter().max_by(|a, b| a.1.t().abs().total_cmp(&b.1.t().abs())) {
            page.say(match is_alone {
                true => meaning(*term).capitalized() + ".",
                false => text!("With the other predictors held constant, {}.", meaning(*term)),
            });
            let signed = |(other, weight): &(usize, Weight)| {
                text!(
                    "{} ({})",
                    self.names[*other].spoken(),
                    if weight.t() < 0.0 { "negative" } else { "positive" }
                )
            };
            let others = Vec::from_iter(
                clear.iter().filter(|(other, _)| other != term && stands_alone(other)).map(signed),
            );
            if !others.is_empty() {
                page.say(text!(
                    "The {} of {} {} also statistically significant.",
                    agree(others.len(), "weight", "weights"),
                    Prose::some_of(others.iter(), 4),
                    agree(others.len(), "is", "are"),
                ));
            }
        }
        for terms in &predictors {
            // The test of a step or of the whole equation has been given already.
            let is_tested = terms.len() == self.names.len() - self.earlier;
            page.say(self.read_grouping(terms.start, (!is_tested).then(|| tested(terms.clone()))));
        }
        let unclear = unclear.iter().filter(|(term, _)| stands_alone(term));
        let names = Vec::from_iter(unclear.map(|(term, _)| self.names[*term].spoken()));
        if !names.is_empty() {
            page.say(text!(
                "The {} of {} {} not statistically significant, so these data don't show {} direction.",
                agree(names.len(), "weight", "weights"),
                Prose::some_of(names.iter(), 4),
                agree(names.len(), "is", "are"),
                agree(names.len(), "its", "their"),
            ));
        }
    }

    /// For a predictor with three groups or more.
    fn read_grouping(&self, term: usize, test: Option<(f64, Vec<String>)>) -> Prose {
        let TermName { predictor, contrast, .. } = &self.names[term];
        let first = contrast.as_ref().map_or(String::new(), |[_, first]| literal(first));
        let weights = text!("Each weight of {} compares a group with {first}.", spoken(predictor));
        let Some((p, figures)) = test else { return weights };
        text!(
            "{weights} Taken as a whole, what it adds to the other predictors is {} ({}).",
            significance(p, self.level),
            figures.join(", ")
        )
    }

    /// What predicts, as the start of a sentence on a regression of this `kind`.
    pub fn subject(&self, kind: &str) -> String {
        let predictors = some_of(predictors_of(self.names).iter().map(|name| name.noun()), MOST_LISTED);
        match predictors_of(self.names).len() {
            1 => format!("In a {kind} regression, {predictors}"),
            _ => format!("A {kind} regression model with {predictors} as predictors"),
        }
    }

    /// The `figures` of each term, unless they are so many that they need a table. Simple slopes stand in for the weight of
    /// a predictor that interacts.
    pub fn weights_sentence(&self, figures: &dyn Fn(usize) -> Prose) -> Prose {
        let is_listed = |&term: &usize| self.names[term].factors.is_some() || !interacts(self.names, term);
        let terms = Vec::from_iter((0..self.names.len()).filter(is_listed));
        if !(1..=MOST_LISTED).contains(&terms.len()) {
            return Prose::default();
        }
        let weights =
            terms.into_iter().map(|term| text!("{}, {}", self.names[term].in_words(), figures(term)));
        text!("For {}.", Prose::joined(weights, "; for "))
    }
}
