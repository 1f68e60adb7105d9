//! The path diagram of a confirmatory factor analysis.

use super::result::Cfa;
use crate::library::plots::marks::titled;
use crate::library::prelude::*;
use crate::present::plot::diagram::{Diagram, Headings, Link, Node, Target};
use crate::stats::confirmatory::{General, Implied, Model, Parameter};
use crate::stats::covariance::distinct_pairs;

const MOST_ITEMS: usize = 100;
/// With more factors than this, the arrows of their correlations can't be followed.
const MOST_CORRELATED_FACTORS: usize = 6;
const MOST_CORRELATED_ERRORS: usize = 12;

const HEADINGS: Headings = Headings {
    arrows: "loading",
    notes: "error variance",
    oval_links: "factor correlations",
    box_links: "error correlations",
};

/// The parts of a model that there is room for.
struct Shown {
    /// The first so many.
    items: usize,
    /// Those that have any of these items.
    factors: Vec<usize>,
    /// Places among `factors`.
    correlations: Vec<(usize, usize)>,
    lacks_correlations: bool,
    correlated: Vec<[usize; 2]>,
}

impl Shown {
    fn of(model: &Model, implied: &Implied) -> Self {
        let items = model.items.min(MOST_ITEMS);
        let is_shown = |&factor: &usize| model.factors[factor].iter().any(|&item| item < items);
        let factors = Vec::from_iter((0..model.factors.len()).filter(is_shown));
        let lacks_correlations = model.general.is_none() && factors.len() > MOST_CORRELATED_FACTORS;
        let correlating = if model.general.is_some() || lacks_correlations { 0 } else { factors.len() };
        let size = |&[i, j]: &[usize; 2]| implied.standardized(Parameter::Residuals(i, j)).abs();
        let mut correlated = Vec::from_iter(model.correlated.iter().copied().filter(|pair| pair[1] < items));
        correlated.sort_by(|a, b| size(b).total_cmp(&size(a)));
        correlated.truncate(MOST_CORRELATED_ERRORS);
        correlated.sort_unstable();
        let correlations = distinct_pairs(correlating).collect();
        Self { items, factors, correlations, lacks_correlations, correlated }
    }
}

/// What the reader must be told. An image is seen without its caption, so its panel says it too, in brief.
struct Remark {
    brief: String,
    sentence: Prose,
}

impl Pictured for Cfa {
    fn plot(&self) -> Result<Plot, Fault> {
        let (implied, items) = (self.implied(), &self.data().items);
        let shown = Shown::of(self.model(), &implied);
        let remarks = Vec::from_iter(self.left_out(&shown).into_iter().chain(self.improper(&implied)));
        let title = Vec::from_iter(remarks.iter().map(|remark| &*remark.brief)).join(" ");
        let panel = Panel { title, ..Panel::of_diagram(self.diagram(&shown, &implied)) };
        let remarks = remarks.into_iter().map(|remark| remark.sentence);
        let caption =
            caption([self.key(&shown)].into_iter().chain(remarks).chain([people_shown(&items.cases)]));
        Ok(Plot::single(titled("Standardized path diagram", items), caption, panel).on(&*items.cases))
    }
}

impl Cfa {
    fn diagram(&self, shown: &Shown, implied: &Implied) -> Diagram {
        let (names, model, format) = (self.names(), self.model(), Digits::default().coefficients());
        let figure = |parameter| format.in_table(implied.standardized(parameter));
        let arrows = |factor: usize, items: &[usize]| {
            let arrow = |&item: &usize| (item, figure(Parameter::Loading { item, factor }));
            items.iter().filter(|&&item| item < shown.items).map(arrow).collect()
        };
        let item = |item: usize| Node {
            name: names.items[item].to_string(),
            // A variance just below 0 must keep its sign.
            note: Some(format.show(implied.standardized(Parameter::Residuals(item, item)))),
            arrows: vec![],
        };
        let unexplained = |factor| 1.0 - implied.standardized(Parameter::General(factor)).powi(2);
        let factor = |&factor: &usize| Node {
            name: names.factors[factor].to_string(),
            note: (model.general == Some(General::SecondOrder)).then(|| format.show(unexplained(factor))),
            arrows: arrows(factor, &model.factors[factor]),
        };
        let hub = model.general.map(|general| {
            let last = model.factors.len();
            let (arrows, target) = match general {
                General::Bifactor => (arrows(last, &Vec::from_iter(0..model.items)), Target::Boxes),
                General::SecondOrder => {
                    let figures = shown.factors.iter().map(|&factor| figure(Parameter::General(factor)));
                    (figures.enumerate().collect(), Target::Ovals)
                }
            };
            (Node { name: names.factors[last].to_string(), note: None, arrows }, target)
        });
        let of_factors = |&(a, b): &(usize, usize)| Link {
            ends: [a, b],
            figure: figure(Parameter::Factors(shown.factors[a], shown.factors[b])),
        };
        let of_errors =
            |&ends @ [i, j]: &[usize; 2]| Link { ends, figure: figure(Parameter::Residuals(i, j)) };
        Diagram {
            boxes: (0..shown.items).map(item).collect(),
            ovals: shown.factors.iter().map(factor).collect(),
            hub,
            oval_links: shown.correlations.iter().map(of_factors).collect(),
            box_links: shown.correlated.iter().map(of_errors).collect(),
            headings: HEADINGS,
        }
    }

    /// How to read it, in words that suit both the image and the tree in the terminal.
    fn key(&self, shown: &Shown) -> Prose {
        let (model, factors) = (self.model(), &self.names().factors);
        let (the_factors, last) =
            (agree(factors.len(), "the factor doesn't", "the factors don't"), &factors[factors.len() - 1]);
        let basics = text!(
            "An arrow from {} factor to an item shows the standardized loading. The figure just to the right of an \
             item is its error variance: the share of its variance that {the_factors} explain.",
            agree(factors.len(), "the", "a")
        );
        let general = match model.general {
            Some(General::SecondOrder) => text!(
                "The arrows from `{last}` show the factors' loadings on it, and the figure that points at each \
                 factor is the share of its variance that `{last}` doesn't explain."
            ),
            Some(General::Bifactor) => text!("Every item also loads on `{last}`, and no factors correlate."),
            None => Prose::default(),
        };
        let links = match (shown.correlations.is_empty(), shown.correlated.is_empty()) {
            (true, true) => "",
            (false, true) => "A two-headed arrow shows the correlation of two factors.",
            (true, false) => "A two-headed arrow shows the correlation of two items' errors.",
            (false, false) => {
                "A two-headed arrow shows the correlation of two factors, or of two items' errors."
            }
        };
        let ordered = match self.data().method.ordered {
            true => {
                "The figures are for the continuous scores that are taken to lie behind the ordered answers."
            }
            false => "",
        };
        caption(texts![basics, general, links, ordered])
    }

    fn left_out(&self, shown: &Shown) -> Vec<Remark> {
        let (Model { items, factors, correlated, .. }, mut remarks) = (self.model(), vec![]);
        if shown.items < *items {
            let brief = format!("Only the first {} of the {items} items are drawn.", shown.items);
            remarks.push(Remark { sentence: text!("{brief}⟦ `.loadings` has them all.⟧"), brief });
        }
        if shown.lacks_correlations {
            let pairs = distinct_pairs(factors.len()).count();
            remarks.push(Remark {
                brief: "The factors' correlations aren't drawn.".into(),
                sentence: text!(
                    "The factors correlate, but their {pairs} correlations are too many to draw.⟦ `.correlations` \
                     has them.⟧"
                ),
            });
        }
        let (some, all) = (shown.correlated.len(), correlated.len());
        if some < all {
            let (brief, rest) = match some {
                0 => ("The correlated errors aren't drawn.".into(), "them"),
                _ if shown.items == *items => (
                    format!("Only the {some} largest of the {all} error correlations are drawn."),
                    "them all",
                ),
                _ => (
                    format!(
                        "Only {some} of the {all} error correlations {} drawn.",
                        agree(some, "is", "are")
                    ),
                    "them all",
                ),
            };
            remarks.push(Remark { sentence: text!("{brief}⟦ `.errors` has {rest}.⟧"), brief });
        }
        remarks
    }

    fn improper(&self, implied: &Implied) -> Option<Remark> {
        let negative = implied.negative_variances();
        let named = some_of(negative.iter().map(|&item| code(&self.names().items[item])), 3);
        let of_items = match negative.len() {
            _ if !self.solution.fit.unsettled.is_empty() => {
                Some(text!("these data don't settle some of its figures"))
            }
            0 if implied.has_impossible_residuals() => {
                Some(text!("no real errors could have these correlations"))
            }
            0 => None,
            1 => Some(text!("the error variance of {named} is negative")),
            _ => Some(text!("the error variances of {named} are negative")),
        };
        let of_factors =
            implied.has_impossible_factors().then(|| text!("no real factors could have these correlations"));
        let faults = Vec::from_iter(of_items.into_iter().chain(of_factors));
        (!faults.is_empty()).then(|| Remark {
            brief: "The solution is improper.".into(),
            sentence: text!(
                "The solution is improper, so its figures can't be trusted: {}.",
                Prose::joined(faults, ", and ")
            ),
        })
    }
}
