//! Two regressions, linear or logistic.

use super::refusals::{called, equivalent, must_agree_on, must_share_rows, not_nested};
use super::{Candidate, Comparison, Family, Method, Test, simpler_first};
use crate::library::apa::MOST_LISTED;
use crate::library::prelude::*;
use crate::library::regression::logistic::Logistic;
use crate::library::regression::predictors::{Model, TermName};
use crate::library::regression::regress::Regression;
use crate::stats::confirmatory::Difference;
use crate::stats::least_squares::{Design, Fit, Link};
use crate::stats::logistic::{LogisticFit, likelihood_ratio};
use crate::stats::stopping::go_on;

/// The fuller model, written as the simpler one's terms and then those that it adds.
struct Steps<'a> {
    /// The simpler comes first.
    models: [&'a Model; 2],
    design: Design,
    /// By least squares.
    fit: Fit,
    is_robust: bool,
}

impl<'a> Steps<'a> {
    fn of(both: [&'a Regression; 2], candidates: &[Candidate; 2]) -> Result<Self, Fault> {
        let ([a, b], called) =
            ([both[0].model()?, both[1].model()?], called(candidates.each_ref().map(|it| &it.label)));
        let other_outcomes = |found: String| {
            Fault::undefined(format!(
                "Two models can be compared only if they predict the same outcome, but {found}."
            ))
        };
        let shares_rows = must_share_rows([&a.y.cases, &b.y.cases], &called);
        if a.y.label != b.y.label && a.design.y != b.design.y {
            return Err(other_outcomes(format!(
                "{} predicts `{}` and {} predicts `{}`",
                called[0], a.y.label, called[1], b.y.label
            )));
        }
        shares_rows?;
        if a.design.y != b.design.y {
            return Err(other_outcomes(format!("`{}` has other values in one than in the other", a.y.label)));
        }
        must_agree_on("robust", both.map(|own| own.robust.is_some()), &called)?;
        let models = simpler_first([a, b], |model| model.names.len());
        match models[0].design.extended_to(&models[1].design) {
            Some(_) if a.names.len() == b.names.len() => Err(equivalent()),
            Some((design, fit)) => Ok(Self { models, design, fit, is_robust: both[0].robust.is_some() }),
            None => Err(not_nested(
                "Each has a predictor that the other can't stand in for.",
                candidates,
                a.y.len(),
            )),
        }
    }

    fn added(&self) -> std::ops::Range<usize> {
        self.models[0].names.len()..self.models[1].names.len()
    }

    fn names(&self) -> [Prose; 2] {
        let [simpler, fuller] = self.models.map(|model| {
            Vec::from_iter(model.names.iter().filter(|name| name.starts_predictor).map(TermName::whole))
        });
        let lacks = |all: &[Prose], own: &Prose| all.iter().all(|other| other.to_string() != own.to_string());
        let listed = |names: Vec<Prose>| Prose::some_of(names.into_iter(), MOST_LISTED);
        let added = Vec::from_iter(fuller.iter().filter(|own| lacks(&simpler, own)).cloned());
        match added.is_empty() || simpler.iter().any(|own| lacks(&fuller, own)) {
            true => [
                text!("the simpler model with {}", listed(simpler)),
                text!("the model with {}", listed(fuller)),
            ],
            false => [
                text!("the model with only {}", listed(simpler)),
                text!("the model that adds {}", listed(added)),
            ],
        }
    }

    fn compared(&self, family: Family, candidates: [Candidate; 2], test: Test, level: f64) -> Comparison {
        Comparison {
            family,
            models: simpler_first(candidates, |own| own.parameters),
            names: self.names(),
            test,
            method: if self.is_robust { Method::Wald } else { Method::Usual },
            remark: None,
            cases: self.models[1].y.cases.clone(),
            level,
        }
    }
}

fn no_wald_test() -> Fault {
    Fault::undefined("The robust test of what the fuller model adds can't be worked out.")
        .help("Leave out `robust=true`.")
}

pub fn linear(both: [Given<Regression>; 2], level: f64) -> Result<Comparison, Fault> {
    let candidates = both.each_ref().map(|own| Candidate {
        label: own.label.clone(),
        // As in R, the variance of the errors counts beside the intercept.
        parameters: own.names.len() + 2,
        log_likelihood: own.fit.log_likelihood(),
        figures: vec![own.fit.r2(), own.fit.adjusted_r2()],
        whole: own.whole(),
    });
    let steps = Steps::of(both.each_ref().map(|own| &**own), &candidates)?;
    let Steps { design, fit, .. } = &steps;
    let test = match steps.is_robust {
        true => design.robust(fit, Link::Identity).map_err(|_| no_wald_test())?.test_of(fit, steps.added()),
        false => fit.test_of(steps.added()),
    };
    simpler_first(both.each_ref(), |own| own.names.len())[1].of_errors("F ratio", test.f())?;
    Ok(steps.compared(Family::Linear, candidates, Test::F(test), level))
}

pub fn logistic(both: [Given<Logistic>; 2], level: f64) -> Result<Comparison, Fault> {
    let candidates = both.each_ref().map(|own| Candidate {
        label: own.label.clone(),
        parameters: own.regression.names.len() + 1,
        log_likelihood: own.fit.log_likelihood,
        figures: vec![own.fit.log_likelihood, own.fit.nagelkerke()],
        whole: own.whole(),
    });
    let steps = Steps::of(both.each_ref().map(|own| &own.regression), &candidates)?;
    let [simpler, fuller] = simpler_first(candidates.each_ref(), |own| own.parameters);
    let wald = || {
        let fit = LogisticFit::of(&steps.design, &go_on).ok()?.equation;
        Some(steps.design.robust(&fit, Link::Logit).ok()?.wald(&fit, steps.added()))
            .filter(|chi2| chi2.is_finite())
    };
    let chi2 = match steps.is_robust {
        true => wald().ok_or_else(no_wald_test)?,
        false => likelihood_ratio(fuller.log_likelihood, simpler.log_likelihood),
    };
    let test = Test::ChiSquare(Difference { chi2, df: steps.added().len() });
    Ok(steps.compared(Family::Logistic, candidates, test, level))
}
