//! Predictors as the terms of a model: numbers as they are, text as dummies, and interactions as products.

use std::ops::Range;

use super::interaction::is_part;
use crate::diagnostic::limits::MODEL_TERMS;
use crate::library::prelude::*;
use crate::library::refusals::squared;
use crate::stats::least_squares::{Design, Fit, Redundant};
use crate::stats::model::Term;
use crate::stats::slices::is_two_valued;

/// In fewer cases than this, a measurement may well have only three values.
const FEWEST_CODED: usize = 10;

/// A column or a table of any kinds, on the complete cases.
pub struct Predictors {
    items: Items,
    /// As it was given, with its selection.
    table: Table,
}

impl Param for Predictors {
    type Rust = Self;
    const SPEC: Spec = Variables::SPEC.named();

    fn take(argument: Argument) -> Result<Self, Fault> {
        Ok(Self { table: argument.table(), items: Variables::take(argument)? })
    }
}

/// What a term stands for.
#[derive(Clone)]
pub struct TermName {
    pub predictor: Label,
    /// For a dummy: its group, and the predictor's first group, with which it is compared.
    pub contrast: Option<[Cell; 2]>,
    /// False for a predictor's second and later dummies.
    pub starts_predictor: bool,
    /// For a part of an interaction: the two terms that it is the product of.
    pub factors: Option<Arc<[TermName; 2]>>,
}

impl TermName {
    /// As it stands in a sentence.
    pub fn spoken(&self) -> Prose {
        if let Some([a, b]) = self.factors.as_deref() {
            return text!("{} × {}", a.spoken(), b.spoken());
        }
        spoken(&self.predictor)
            + self.contrast.as_ref().map_or(String::new(), |[group, _]| format!(": {}", bare(group)))
    }

    /// For a paper, with the group that a dummy is compared with: `school (South vs. North)`.
    pub fn in_words(&self) -> String {
        if let Some([a, b]) = self.factors.as_deref() {
            return format!("{} × {}", a.in_words(), b.in_words());
        }
        let versus = |[group, first]: &[Cell; 2]| format!(" ({} vs. {})", bare(group), bare(first));
        self.predictor.noun() + &self.contrast.as_ref().map_or(String::new(), versus)
    }

    pub fn of_numbers(predictor: Label) -> Self {
        Self { predictor, contrast: None, starts_predictor: true, factors: None }
    }

    /// The predictor as it stands in a sentence.
    pub fn whole(&self) -> Prose {
        match self.factors.as_deref() {
            Some([a, b]) => text!("the interaction of {} and {}", a.whole(), b.whole()),
            None => spoken(&self.predictor),
        }
    }
}

/// Each predictor, as the places of its terms.
pub fn places_of(terms: &[TermName]) -> Vec<Range<usize>> {
    let firsts = (0..terms.len()).filter(|&term| terms[term].starts_predictor);
    let edges: Vec<usize> = firsts.chain([terms.len()]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether the term is part of an interaction, or of one of its predictors.
pub fn interacts(terms: &[TermName], term: usize) -> bool {
    let mut factors = terms.iter().filter_map(|name| name.factors.as_deref()).flatten();
    terms[term].factors.is_some() || factors.any(|factor| factor.predictor == terms[term].predictor)
}

/// Whether another predictor is worked out from the same variable, as `age^2` is from `age`. One of the two can't be held
/// constant while the other changes.
pub fn is_tied(terms: &[TermName], term: usize) -> bool {
    let (own, variables) = (&terms[term].predictor, terms[term].predictor.variables());
    let mut others = terms.iter().filter(|name| name.factors.is_none() && name.predictor != *own);
    others.any(|name| name.predictor.variables().iter().any(|variable| variables.contains(variable)))
}

/// The predictors that these terms stand for.
pub fn predictors_of(terms: &[TermName]) -> Vec<&Label> {
    terms.iter().filter(|term| term.starts_predictor).map(|term| &term.predictor).collect()
}

/// A term for each group but the first.
pub fn dummies(
    predictor: &Label,
    Categories { codes, values, .. }: Categories,
) -> (Vec<Term>, Vec<TermName>) {
    let codes = Arc::new(codes);
    let dummy = |(code, group): (usize, &Cell)| {
        let contrast = Some([group.clone(), values[0].clone()]);
        let name =
            TermName { predictor: predictor.clone(), contrast, starts_predictor: code == 1, factors: None };
        (Term::dummy(&codes, code, values.len()), name)
    };
    (0..).zip(&values).skip(1).map(dummy).unzip()
}

impl std::fmt::Display for TermName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.contrast, self.factors.as_deref()) {
            (_, Some([a, b])) => write!(f, "{a} × {b}"),
            (Some([group, _]), _) => write!(f, "{}: {}", self.predictor, bare(group)),
            _ => f.write_str(&self.predictor),
        }
    }
}

/// An outcome with its predictors, ready to be fitted.
#[derive(Clone)]
pub struct Model {
    pub y: Scores,
    pub design: Design,
    pub names: Vec<TermName>,
    /// The predictors that are numbers.
    pub numeric: Vec<Scores>,
}

impl Model {
    pub fn new(y: Scores, predictors: Predictors) -> Result<Self, Fault> {
        Ok(Self::in_steps(y, None, predictors)?.0)
    }

    /// With the terms of `earlier` first. It also gives their number.
    pub fn in_steps(
        y: Scores,
        earlier: Option<Predictors>,
        later: Predictors,
    ) -> Result<(Self, usize), Fault> {
        let design = Design { terms: vec![], y: y.values.clone() };
        let mut model = Self { y, design, names: vec![], numeric: vec![] };
        earlier.into_iter().try_for_each(|earlier| model.add(earlier))?;
        let first = model.names.len();
        model.add(later)?;
        Ok((model, first))
    }

    /// Interactions come after the other predictors of their step.
    pub fn add(&mut self, Predictors { items, table }: Predictors) -> Result<(), Fault> {
        let (Self { y, design: Design { terms, .. }, names, numeric }, mut parts) = (&mut *self, vec![]);
        let earlier = names.len();
        for (cells, named) in items.columns.iter().zip(table.columns()) {
            let predictor = items.label.entry(&named.name);
            if is_part(&named.name) {
                parts.push((named.name, cells));
            } else if names[..earlier].iter().any(|name| name.predictor == predictor) {
                return Err(Fault::undefined(format!(
                    "`{predictor}` is given twice, but it can have only one weight."
                ))
                .help("List each predictor in only one of the arguments."));
            } else if cells.kind() == Kind::Text {
                let categories = Categories::of(cells);
                check_groups(&predictor, &categories.values, y.len())?;
                let (more_terms, more_names) = dummies(&predictor, categories);
                terms.extend(more_terms);
                names.extend(more_names);
            } else {
                let values = cells.numbers();
                terms.push(Term::Numbers(values.clone()));
                names.push(TermName::of_numbers(predictor.clone()));
                numeric.push(Scores {
                    label: Label { typed: items.typed(&predictor).into(), ..predictor },
                    values,
                    cases: y.cases.clone(),
                    column: named.column,
                });
            }
        }
        parts.chunks(2).try_for_each(|parts| self.add_interaction(parts))?;
        check_size(self.names.len(), self.y.len())
    }

    /// With one more predictor, as its last term.
    pub fn with_numbers(mut self, x: Scores) -> Result<Self, Fault> {
        self.design.terms.push(Term::Numbers(x.values.clone()));
        self.names.push(TermName::of_numbers(x.label.clone()));
        self.numeric.push(x);
        check_size(self.names.len(), self.y.len()).map(|()| self)
    }

    pub fn with_outcome(self, y: Scores) -> Self {
        Self { design: Design { y: y.values.clone(), ..self.design }, y, ..self }
    }

    /// Whether a rise of 1 in the term leads from one group to another.
    pub fn has_two_groups(&self, term: usize) -> bool {
        match &self.design.terms[term] {
            Term::Numbers(x) => is_two_valued(x) && extremes(x).is_some_and(|(low, high)| high - low == 1.0),
            other => matches!(other, Term::Contrast { .. }),
        }
    }

    /// Says so if a predictor's numbers may be the codes of three or more groups.
    pub fn note_codes(&self, page: &mut Page) {
        let may_be_codes = |x: &&Scores| {
            let fills = |codes: [f64; 3]| {
                x.iter().all(|value| codes.contains(value)) && codes.iter().all(|code| x.contains(code))
            };
            // A label or two may only mark the ends of a scale, or a missing answer.
            let is_labelled = x.column.labels().is_some_and(|labels| {
                x.iter().all(|value| labels.values.iter().any(|(code, _)| code == value)) && !is_two_valued(x)
            });
            x.len() >= FEWEST_CODED && (fills([1.0, 2.0, 3.0]) || fills([0.0, 1.0, 2.0]) || is_labelled)
        };
        let coded = Vec::from_iter(self.numeric.iter().filter(may_be_codes));
        let Some(first) = coded.first() else { return };
        page.note(text!(
            "The numbers in {} were taken as amounts, with equal steps between them. If they are codes for groups, \
             ⟦write `category({})` in place of `{}`¦they should be entered as groups⟧.",
            Prose::some_of(Vec::from_iter(coded.iter().map(|x| spoken(&x.label))).iter(), 4),
            first.label,
            first.label
        ));
    }

    /// The names of the predictors, each once however many terms it has.
    pub fn predictors(&self) -> Vec<&Label> {
        predictors_of(&self.names)
    }

    pub fn fit(&self) -> Result<Fit, Fault> {
        let fit = self.design.fit();
        // Squares that overflow or vanish would pass for a fault of the outcome, or for a constant.
        if !fit.as_ref().is_ok_and(|fit| (0..self.names.len()).all(|term| fit.squares(term).is_normal())) {
            self.numeric.iter().try_for_each(|x| squared(x).map(drop))?;
        }
        fit.map_err(|Redundant { term, of }| {
            if let Some(fault) = self.unsupported_interaction(term) {
                return fault;
            }
            let (name, mut sources) = (
                &self.names[term],
                of.iter().map(|&other| code(&self.names[other].predictor)).collect::<Vec<_>>(),
            );
            sources.dedup();
            let message = match sources.is_empty() {
                true => {
                    format!("`{name}` has the same value in every row used, so it can't predict anything.")
                }
                false => format!(
                    "`{name}` is redundant: it can be worked out exactly from {}, so their weights can't be \
                     told apart.",
                    some_of(sources.iter(), 6)
                ),
            };
            Fault::undefined(message).help(format!("Leave `{}` out of the predictors.", name.predictor))
        })
    }
}

fn check_groups(predictor: &str, groups: &[Cell], n: usize) -> Result<(), Fault> {
    let message = match groups {
        [only] => {
            format!("`{predictor}` is {} in every row used, so it can't predict anything.", literal(only))
        }
        [_, _, _, ..] if groups.len() == n => {
            format!("`{predictor}` holds a different text in every row, so it names cases and not groups.")
        }
        _ => return Ok(()),
    };
    Err(Fault::undefined(message).help(format!("Leave `{predictor}` out of the predictors.")))
}

pub fn check_size(terms: usize, n: usize) -> Result<(), Fault> {
    let weights = counted(terms, "slope");
    match terms {
        0 => Err(Fault::undefined("A regression needs at least one predictor.")),
        _ if terms > MODEL_TERMS => Err(Fault::new(
            Code::Limit,
            format!("This regression has {weights}, and the limit is {MODEL_TERMS}."),
        )
        .help("A predictor that holds text takes a slope for each of its groups but the first.")),
        _ if n <= terms => Err(Fault::undefined(format!(
            "An intercept and {weights} need at least {} cases, but there {} only {}.",
            terms + 1,
            agree(n, "is", "are"),
            count(n)
        ))),
        _ => Ok(()),
    }
}
