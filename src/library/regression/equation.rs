//! What a fitted equation gives: its weights, its tests and its values for each row.

use std::ops::Range;

use super::outline::Outline;
use super::predictors::{Model, TermName, check_size, places_of};
use super::regress::{Coefficients, FitInput, Regression};
use super::weight::Weight;
use crate::arithmetic::settled_beside;
use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::stats::least_squares::{Fit, Link, Unsupported};
use crate::stats::one_way::FTest;

impl Regression {
    pub fn of(model: Model, level: f64) -> Result<Self, Fault> {
        let (fit, y, p) = (model.fit()?, &model.y, model.names.len());
        must_vary(y, &fit.moments(p), "there is nothing to predict")?;
        Ok(Self::fitted(model, fit, Link::Identity, level))
    }

    pub fn fitted(model: Model, fit: Fit, link: Link, level: f64) -> Self {
        let (outcome, names, sampling) =
            (model.y.label.clone(), model.names.clone(), Sampling::of(&model.y.cases, level));
        Self {
            fit,
            outcome,
            names,
            sampling,
            source: FitInput::Scores(model),
            link,
            earlier: 0,
            robust: None,
        }
    }

    pub fn robust_if(self, is_asked: bool) -> Result<Self, Fault> {
        if !is_asked {
            return Ok(self);
        }
        let Model { y, design, .. } = self.model()?;
        let robust = design.robust(&self.fit, self.link).map_err(|unsupported| {
            let cause = match unsupported {
                _ if self.fit.test().df2 < 1.0 => "there are only as many cases as weights".into(),
                Unsupported::LoneCase(case) => format!(
                    "a weight rests on row {} alone, as it does when a group has only one case",
                    y.cases.row_number(case)
                ),
                Unsupported::NoErrors => {
                    "a weight rests on cases that are all predicted without error".into()
                }
            };
            Fault::undefined(format!("Robust standard errors are undefined, because {cause}."))
                .help("Leave out `robust=true`.")
        })?;
        Ok(Self { robust: Some(Arc::new(robust)), ..self })
    }

    pub fn model(&self) -> Result<&Model, Fault> {
        match &self.source {
            FitInput::Scores(model) => Ok(model),
            FitInput::Figures(..) => {
                Err(Fault::undefined("This line comes from summary figures, so it has no rows."))
            }
        }
    }

    /// The test of what `terms` add to all the others.
    pub fn test_of(&self, terms: Range<usize>) -> FTest {
        match &self.robust {
            Some(robust) => robust.test_of(&self.fit, terms),
            None if terms.len() == self.names.len() => self.fit.test(),
            None => self.fit.test_of(terms),
        }
    }

    pub fn cooks(&self) -> Result<Column, Fault> {
        let Model { y, design, .. } = self.model()?;
        self.of_errors("influence of each case", 1.0 / self.fit.see())?;
        Ok(y.cases.spread(design.cooks(&self.fit, self.link)))
    }

    pub fn of_figures(both: Comoments, divisor: Divisor, level: f64) -> Result<Self, Fault> {
        check_size(1, both.x.n)?;
        if both.r().is_nan() {
            return Err(Fault::undefined("These SDs are too large or too small to be squared."));
        }
        let (names, sampling) = (vec![TermName::of_numbers("X".into())], Sampling::figures(both.x.n, level));
        Ok(Self {
            fit: Fit::of_line(&both),
            outcome: "Y".into(),
            names,
            sampling,
            source: FitInput::Figures(both, divisor),
            link: Link::Identity,
            earlier: 0,
            robust: None,
        })
    }

    /// The slope of a term, or the intercept.
    pub fn weight(&self, term: Option<usize>) -> Weight {
        let robust = self.robust.as_deref();
        let intercept = || self.fit.at_with(&vec![0.0; self.names.len()], robust);
        self.as_weight(term.map_or_else(intercept, |term| self.fit.slope_with(term, robust)), term)
    }

    /// Any value of the equation with its standard error, under the name of `term`.
    pub fn as_weight(&self, (value, se): (f64, f64), term: Option<usize>) -> Weight {
        let (outcome, sampling) = (self.outcome.clone(), self.sampling.clone());
        Weight {
            value,
            se,
            // Student's t then is the normal curve, on which Wald's test rests.
            df: if self.link == Link::Logit { f64::INFINITY } else { self.fit.test().df2 },
            link: self.link,
            is_robust: self.robust.is_some(),
            held: vec![],
            term: term.map(|term| self.names[term].clone()),
            outcome,
            sampling,
            whole: Whole::default(),
        }
    }

    /// The slope of the term `first`, if no term follows it.
    pub fn only_slope(&self, first: usize) -> Result<Weight, Fault> {
        Ok(self.weight(Some(Outline { earlier: first, ..self.outline() }.only_slope()?)))
    }

    /// A figure that rests on the errors of prediction, or the reason why there is none.
    pub fn of_errors(&self, what: &str, number: f64) -> Result<f64, Fault> {
        let cause = match number {
            _ if number.is_finite() => return Ok(number),
            _ if self.fit.test().df2 < 1.0 => "there are only as many cases as weights",
            _ => "every case is predicted without error",
        };
        Err(Fault::undefined(format!("The {what} is undefined, because {cause}.")))
    }

    pub fn per_row(&self, value: fn(f64, f64) -> f64) -> Result<Column, Fault> {
        let Model { y, design, .. } = self.model()?;
        let size = y.iter().fold(0.0, |size, y| y.abs().max(size));
        Ok(y.cases.spread(
            y.iter()
                .zip(design.residuals(&self.fit))
                .map(|(&y, residual)| settled_beside(value(y, residual), size))
                .collect::<Vec<_>>(),
        ))
    }

    /// The terms in order, after the intercept.
    pub fn terms(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        [None].into_iter().chain((0..self.names.len()).map(Some))
    }

    pub fn coefficient(&self, term: Option<usize>) -> Coefficients {
        let (weight, beta) = (self.weight(term), term.map_or(f64::NAN, |term| self.fit.beta(term)));
        let name = weight.term.as_ref().map_or("intercept".into(), TermName::to_string);
        let vif = term.map_or(f64::NAN, |term| self.fit.vif(term));
        Coefficients {
            term: name,
            estimate: weight.value,
            se: weight.se,
            t: weight.t(),
            p: weight.p(),
            beta,
            vif,
        }
    }

    /// Each predictor, as the places of its terms.
    pub fn predictors(&self) -> Vec<Range<usize>> {
        places_of(&self.names)
    }

    /// The predictors that aren't interactions.
    pub fn variables(&self) -> Vec<Range<usize>> {
        self.predictors().into_iter().filter(|terms| self.names[terms.start].factors.is_none()).collect()
    }

    pub fn variable_names(&self) -> Vec<&Label> {
        self.variables().into_iter().map(|terms| &self.names[terms.start].predictor).collect()
    }

    pub fn centre(&self) -> Table {
        let column = |terms: Range<usize>| {
            let TermName { predictor, contrast, .. } = &self.names[terms.start];
            NamedColumn::new(
                predictor.typed.clone(),
                match contrast {
                    Some([_, first]) => Cells::collect(Kind::Text, [first.clone()]),
                    None => vec![self.fit.means[terms.start]].into(),
                },
            )
        };
        Table::new(self.variables().into_iter().map(column).collect())
    }

    pub fn coefficients(&self) -> Vec<Coefficients> {
        self.terms().map(|term| self.coefficient(term)).collect()
    }
}
