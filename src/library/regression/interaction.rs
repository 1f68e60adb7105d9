//! The interaction of two predictors, as the products of their terms.
//!
//! A list of predictors is a table, so an interaction travels in it as two columns whose names mark them as its parts.

use std::ops::Range;

use super::predictors::{Model, TermName, check_size, places_of};
use super::regress::Regression;
use crate::library::prelude::*;
use crate::stats::model::Term;
use crate::stats::one_way::split;
use crate::stats::slices::{is_constant, is_two_valued};
use crate::text::{Call, Form, Noun};

const OPENING: &str = "interaction(";
const ENDINGS: [&str; 2] = [")[1]", ")[2]"];

builtins! {
    /// The interaction of two predictors, which lets the slope of one depend on the other.
    ///
    /// Put it among the predictors of `regress` or `logistic`, together with the two themselves. Each may hold numbers or
    /// groups. The result tests the interaction first. It then gives the simple slopes of `a` in each group of `b`, or at
    /// the mean of `b` and one SD to either side (Aiken and West, 1991). If only `a` holds groups, the two change places.
    /// The predictors aren't centred, which makes no difference to that test or to the simple slopes.
    #[formula("Y′ = a + b₁·X + b₂·W + b₃·X·W")]
    #[formula("slope of X at W = b₁ + b₃·W")]
    #[search("moderation", "moderator", "moderates", "moderated regression", "simple slopes", "product term")]
    #[related(regress, logistic, anova)]
    #[example(
        "let stress = normal(100)",
        "let support = normal(100)",
        "let symptoms = stress - 0.5 * stress * support + normal(100)",
        "regress(symptoms, on=[stress, support, interaction(stress, support)])",
    )]
    #[noun("interaction")]
    #[unweighted]
    interaction {
        fn(
            /// The predictor whose slope may vary.
            a: Column,
            /// The moderator: the predictor that the slope may depend on.
            b: Column,
        ) -> WithReading<Table> as parts_type {
            let (names, rows) = (part_names(&a.label, &b.label), a.rows().clone());
            let columns = names.into_iter().zip([a.value, b.value]).map(|(name, column)| NamedColumn { name: name.into(), column, notation: Notation::Plain });
            let [a, b] = [a.label, b.label];
            with_reading(Table::on(rows, columns.collect()), move |page: &mut Page| {
                page.figures([format!("interaction of {a} and {b}")]);
                page.say(text!(
                    "An interaction is tested in a regression, together with its two predictors.⟦ Give `regress` or \
                     `logistic` the argument `on=[{a}, {b}, interaction({a}, {b})]`.⟧"
                ));
            })
        }
    }
}

fn part_names(a: &str, b: &str) -> [String; 2] {
    ENDINGS.map(|ending| format!("{OPENING}{a}, {b}{ending}"))
}

/// Whether a column of this name is one of the two that `interaction` gives.
pub fn is_part(name: &str) -> bool {
    name.starts_with(OPENING) && ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn parts_type(call: &CallTypes) -> Result<Type, Fault> {
    let [a, b] = [0, 1].map(|place| &call.arguments[place]);
    if a.label == b.label {
        return Err(Fault::new(Code::WrongArguments, "An interaction needs two different predictors.")
            .help("To let the slope of a predictor depend on its own value, add its square."));
    }
    let contents = [a, b].map(|part| part.ty.content().cloned().unwrap_or(Content::of(Kind::Number)));
    let table = TableType::new(part_names(&a.label, &b.label).into_iter().zip(contents));
    Ok(Type::Table(Arc::new(table), call.rows.clone().unwrap_or_else(|| RowsType::loose(None))))
}

/// The places of an interaction's terms, and of those of its two predictors.
pub struct Interaction {
    pub terms: Range<usize>,
    pub factors: [Range<usize>; 2],
}

impl Interaction {
    /// The places of the two terms behind each of its own, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.factors[1].clone().flat_map(|b| self.factors[0].clone().map(move |a| [a, b]))
    }

    pub fn products(&self, terms: &[Term]) -> Vec<Term> {
        self.pairs().map(|[a, b]| terms[a].times(&terms[b])).collect()
    }
}

impl Model {
    /// `parts` has the names and the values of its two columns.
    pub fn add_interaction(&mut self, parts: &[(Arc<str>, &Cells)]) -> Result<(), Fault> {
        let written = parts[0].0.rsplit_once('[').map_or("", |(call, _)| call);
        let found = Vec::from_iter(parts.iter().filter_map(|(_, cells)| self.predictor_with(cells)));
        let Ok(factors) = <[Range<usize>; 2]>::try_from(found) else {
            let both = written.trim_start_matches(OPENING).strip_suffix(')').unwrap_or_default();
            return Err(Fault::undefined(format!(
                "`{written}` can be read only if both of its variables are predictors too, in its step or an earlier one."
            ))
            .help(format!("List all three: `[{both}, {written}]`.")));
        };
        let (first, count) = (self.names.len(), factors[0].len() * factors[1].len());
        check_size(first + count, self.y.len())?;
        let arguments =
            factors.iter().map(|terms| (None, self.names[terms.start].predictor.clone())).collect();
        let noun = Some(Noun { words: "interaction", counts: None });
        let predictor =
            Label::new(written, Form::Call(Call { function: "interaction".into(), noun, arguments }));
        let interaction = Interaction { terms: first..first + count, factors };
        self.design.terms.extend(interaction.products(&self.design.terms));
        for pair in interaction.pairs() {
            let factors = Some(Arc::new(pair.map(|term| self.names[term].clone())));
            let starts_predictor = self.names.len() == first;
            self.names.push(TermName {
                predictor: predictor.clone(),
                contrast: None,
                starts_predictor,
                factors,
            });
        }
        Ok(())
    }

    /// The terms of the predictor that has these values. Names won't do, since a column can be written in several ways.
    fn predictor_with(&self, cells: &Cells) -> Option<Range<usize>> {
        let codes = (cells.kind() == Kind::Text).then(|| Categories::of(cells).codes);
        let numbers = codes.is_none().then(|| cells.numbers());
        places_of(&self.names).into_iter().find(|terms| match &self.design.terms[terms.start] {
            Term::Numbers(values) => numbers.as_ref() == Some(values),
            Term::Contrast { categories, .. } => codes.as_ref() == Some(categories),
            Term::Product(_) => false,
        })
    }

    /// For a predictor that holds groups, or numbers with only two values: the group of each case, and their names.
    pub fn groups_of(&self, terms: Range<usize>) -> Option<(Arc<Vec<u32>>, Vec<String>)> {
        match &self.design.terms[terms.start] {
            Term::Contrast { categories, .. } => {
                let contrasts = self.names[terms].iter().flat_map(|name| &name.contrast);
                let first = contrasts.clone().take(1).map(|[_, first]| first);
                Some((categories.clone(), first.chain(contrasts.map(|[group, _]| group)).map(bare).collect()))
            }
            Term::Numbers(values) if is_two_valued(values) => {
                let (low, high) = extremes(values)?;
                let mut given = self.numeric.iter().filter(|x| Arc::ptr_eq(&x.values, values));
                let names = match given.any(|x| x.column.kind() == Kind::Bool) {
                    true => ["false", "true"].map(String::from),
                    false => [low, high].map(|value| Digits::default().given(value)),
                };
                Some((Arc::new(values.iter().map(|&value| u32::from(value == high)).collect()), names.into()))
            }
            _ => None,
        }
    }

    /// Why the redundant `term` can't be fitted, if it is part of an interaction and the groups show why.
    pub fn unsupported_interaction(&self, term: usize) -> Option<Fault> {
        let Interaction { factors, .. } = interaction_at(&self.names, term)?;
        let [a, b] = factors.clone().map(|terms| (&self.names[terms.start].predictor, self.groups_of(terms)));
        let cause = match (&a, &b) {
            ((a, Some((rows, row_names))), (b, Some((columns, column_names)))) => {
                let mut is_filled = vec![false; row_names.len() * column_names.len()];
                let cell =
                    |(&row, &column): (&u32, &u32)| row as usize * column_names.len() + column as usize;
                rows.iter().zip(&**columns).for_each(|case| is_filled[cell(case)] = true);
                let empty = is_filled.iter().position(|is_filled| !is_filled)?;
                let (row, column) =
                    (&row_names[empty / column_names.len()], &column_names[empty % column_names.len()]);
                format!("there is no case whose `{a}` is {row} and whose `{b}` is {column}")
            }
            ((grouping, Some((codes, names))), (x, None)) | ((x, None), (grouping, Some((codes, names)))) => {
                let values =
                    self.design.terms[factors[usize::from(a.1.is_some())].start].centred(0..codes.len(), 0.0);
                let groups = split(values.into_iter(), codes, names.len());
                let flat = groups.iter().position(|values| is_constant(values))?;
                format!("`{x}` doesn't vary among the cases whose `{grouping}` is {}", names[flat])
            }
            _ => return None,
        };
        let message = format!("`{}` can't be fitted, because {cause}.", self.names[term].predictor);
        Some(Fault::undefined(message).help("Combine small groups, or leave the interaction out."))
    }
}

/// The interaction that `term` is part of.
pub fn interaction_at(names: &[TermName], term: usize) -> Option<Interaction> {
    let (factors, places) = (names[term].factors.as_deref()?, places_of(names));
    let of =
        |name: &TermName| places.iter().find(|terms| names[terms.start].predictor == name.predictor).cloned();
    let terms = places.iter().find(|terms| terms.contains(&term))?.clone();
    Some(Interaction { terms, factors: [of(&factors[0])?, of(&factors[1])?] })
}

impl Regression {
    pub fn interaction_at(&self, term: usize) -> Option<Interaction> {
        interaction_at(&self.names, term)
    }

    pub fn interactions(&self) -> Vec<Interaction> {
        self.predictors().into_iter().filter_map(|terms| self.interaction_at(terms.start)).collect()
    }
}
