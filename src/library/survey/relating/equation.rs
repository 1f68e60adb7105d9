//! A regression equation under a design, whether of scores or of log odds.

use std::ops::Range;

use super::inference::{is_plausible, tested};
use crate::diagnostic::limits::WEIGHTED_MODEL_WORK;
use crate::library::cautions::Whole;
use crate::library::regression::interaction::{Interaction, interaction_at};
use crate::library::regression::outline::Outline;
use crate::library::regression::predictors::{Model, is_tied, places_of};
use crate::library::regression::regress::slope_only_for_one;
use crate::library::regression::simple_slopes::{Setting, SimpleSlopes};
use crate::library::regression::weight::Weight;
use crate::library::survey::prelude::*;
use crate::stats::least_squares::Link;
use crate::stats::model::algebra::Matrix;
use crate::stats::one_way::FTest;
use crate::stats::survey::wald::{Combination, Joint};

pub struct Equation {
    /// With plausible values it holds the first of them, and so serves for names.
    pub model: Model,
    /// The number of terms that were entered in a first step.
    pub earlier: usize,
    pub link: Link,
    /// The intercept, and then the slopes.
    pub found: Surveyed,
    pub joint: Joint,
    pub sampling: Sampling,
    pub summary: Summary,
}

/// The covariance of each pair of slopes can take a pass over the cases.
pub fn allow_size(model: &Model) -> Result<(), Fault> {
    let (slopes, n) = (model.names.len(), model.y.len());
    let most = (WEIGHTED_MODEL_WORK / n as f64).sqrt() as usize;
    if slopes <= most {
        return Ok(());
    }
    let message = format!(
        "This regression has {slopes} slopes, and under a design the limit for {} cases is {most}.",
        count(n)
    );
    Err(Fault::new(Code::Limit, message)
        .help("A predictor that holds text takes a slope for each of its groups but the first. To fit each group apart, use `by`."))
}

/// The weighted figures that describe any equation.
pub struct Summary {
    /// Of the first step, and of the whole equation.
    pub r2: [f64; 2],
    /// Of each term, and then of the outcome.
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
}

impl Summary {
    /// As one list, which can be pooled.
    pub fn figures(r2: [f64; 2], means: &[f64], covariances: &Matrix, n: usize) -> Vec<f64> {
        let sds = (0..means.len()).map(|at| (covariances[(at, at)] * n as f64 / (n as f64 - 1.0)).sqrt());
        r2.into_iter().chain(means.iter().copied()).chain(sds).collect()
    }
}

/// One term's slope at one setting of the predictor that it interacts with.
pub struct SimpleSlope {
    pub term: usize,
    /// The first term of that predictor.
    pub moderator: usize,
    pub setting: String,
    pub weight: Weight,
}

/// The type of an equation's result, without the fields that this call can't give.
pub fn equation_type(whole: Type, call: &CallTypes) -> Type {
    let has_rows = !is_plausible(call);
    slope_only_for_one(whole, call.ty("on"))
        .with_fields(|name| has_rows || !["fitted", "residuals"].contains(&name))
}

impl Equation {
    /// `figures` start with those of a [`Summary`]. The rest are given back.
    pub fn new(
        (model, earlier): (Model, usize),
        link: Link,
        found: Surveyed,
        figures: &[f64],
        level: f64,
    ) -> (Self, &[f64]) {
        let slopes = model.names.len();
        let (means, rest) = figures[2..].split_at(slopes + 1);
        let (sds, rest) = rest.split_at(slopes + 1);
        let summary = Summary { r2: [figures[0], figures[1]], means: means.into(), sds: sds.into() };
        let joint = Joint::of((0..=slopes).map(|place| found.pooled.estimate(place)), slopes);
        let sampling = Sampling::of(&found.cases, level);
        (Self { model, earlier, link, found, joint, sampling, summary }, rest)
    }

    pub fn outline(&self) -> Outline<'_> {
        Outline { names: &self.model.names, earlier: self.earlier, level: self.sampling.level }
    }

    pub fn slopes(&self) -> Range<usize> {
        0..self.model.names.len()
    }

    /// The terms in order, after the intercept.
    pub fn terms(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        [None].into_iter().chain(self.slopes().map(Some))
    }

    /// The terms of the second step.
    pub fn added(&self) -> Result<Range<usize>, Fault> {
        self.outline().added()
    }

    pub fn r2_change(&self) -> Result<f64, Fault> {
        self.added().map(|_| (self.summary.r2[1] - self.summary.r2[0]).max(0.0))
    }

    /// The test of what `terms` add to all the others.
    pub fn test_of(&self, terms: Range<usize>) -> FTest {
        self.joint.test_of(terms.start + 1..terms.end + 1)
    }

    pub fn figure_of(&self, terms: Range<usize>, figure: fn(&FTest) -> f64) -> Result<f64, Fault> {
        tested(&self.joint, &self.test_of(terms), figure)
    }

    fn as_weight(&self, Combination { value, se, df }: Combination, term: Option<usize>) -> Weight {
        Weight {
            value,
            se,
            df,
            link: self.link,
            is_robust: false,
            held: vec![],
            term: term.map(|term| self.model.names[term].clone()),
            outcome: self.model.y.label.clone(),
            sampling: self.sampling.clone(),
            whole: Whole::default(),
        }
    }

    /// The slope of a term or the intercept, for tables and sentences.
    pub fn weight(&self, term: Option<usize>) -> Weight {
        self.as_weight(self.joint.one(term.map_or(0, |term| term + 1)), term)
    }

    pub fn estimate(&self, term: Option<usize>) -> survey::Estimate {
        self.found.pooled.estimate(term.map_or(0, |term| term + 1)).with_df(self.joint.df)
    }

    /// A slope or the intercept, as a result of its own.
    pub fn field(&self, term: Option<usize>) -> SurveyEstimate {
        let others = &self.model.names[..if term.is_some() { self.earlier } else { 0 }];
        weight_estimate(self.weight(term).holding(others), self.estimate(term), &self.found.cases)
    }

    /// `value` is given each case's outcome, and the equation's value for it.
    pub fn per_row(&self, value: fn(f64, f64) -> f64) -> Column {
        let (Model { y, design, .. }, weights) = (&self.model, &self.joint.values);
        let sum =
            |case| design.terms.iter().zip(&weights[1..]).map(|(term, b)| b * term.value(case)).sum::<f64>();
        y.cases.spread(Vec::from_iter((0..y.len()).map(|case| value(y[case], weights[0] + sum(case)))))
    }

    pub fn interactions(&self) -> Vec<Interaction> {
        let names = &self.model.names;
        places_of(names).into_iter().filter_map(|terms| interaction_at(names, terms.start)).collect()
    }

    /// A predictor's groups, or its weighted mean and the values one SD to either side.
    fn settings(&self, terms: Range<usize>, digits: Digits) -> Vec<Setting> {
        let (mean, sd) = (self.summary.means[terms.start], self.summary.sds[terms.start]);
        self.model.settings_about(terms, Some((mean, sd)), digits)
    }

    /// The slopes in an interaction, with any other predictors at their means (Aiken and West, 1991).
    pub fn simple_slopes_of(&self, interaction: &Interaction, digits: Digits) -> Vec<SimpleSlope> {
        let (names, [mut focal, mut moderator]) = (&self.model.names, interaction.factors.clone());
        if names[focal.start].contrast.is_some() && self.model.groups_of(moderator.clone()).is_none() {
            (focal, moderator) = (moderator, focal);
        }
        if is_tied(names, focal.start) || is_tied(names, moderator.start) {
            return vec![];
        }
        let (settings, all) = (self.settings(moderator.clone(), digits), self.interactions());
        let slope = |term: usize, setting: &Setting| {
            let (mut point, mut weights) = (self.summary.means.clone(), vec![0.0; names.len() + 1]);
            point[moderator.clone()].copy_from_slice(&setting.values);
            weights[term + 1] = 1.0;
            for (product, [a, b]) in all.iter().flat_map(|own| own.terms.clone().zip(own.pairs())) {
                weights[product + 1] = f64::from(a == term) * point[b] + f64::from(b == term) * point[a];
            }
            let weight = self.as_weight(self.joint.combination(&weights), Some(term));
            SimpleSlope { term, moderator: moderator.start, setting: setting.to_string(), weight }
        };
        focal
            .flat_map(|term| settings.iter().map(move |setting| (term, setting)))
            .map(|(a, b)| slope(a, b))
            .collect()
    }

    pub fn simple_slopes(&self) -> Result<Vec<SimpleSlopes>, Fault> {
        let all = self.interactions();
        let row = |SimpleSlope { term, moderator, setting, weight }| {
            let (low, high) = weight.interval(self.sampling.level);
            SimpleSlopes {
                term: self.model.names[term].to_string(),
                moderator: self.model.names[moderator].predictor.to_string(),
                at: setting,
                estimate: weight.value,
                se: weight.se,
                t: weight.t(),
                p: weight.p(),
                low,
                high,
            }
        };
        let rows =
            Vec::from_iter(all.iter().flat_map(|own| self.simple_slopes_of(own, Digits::default())).map(row));
        match rows.is_empty() {
            true => Err(Fault::undefined(
                "This regression has no interaction whose predictors can be set freely.",
            )
            .help("Add `interaction(a, b)` to the predictors `a` and `b`.")),
            false => Ok(rows),
        }
    }
}

/// A weight as a result, with the errors of `estimate`.
pub fn weight_estimate(weight: Weight, estimate: survey::Estimate, cases: &Arc<Cases>) -> SurveyEstimate {
    let (name, level) = (weight.name(), weight.sampling.level);
    let called =
        weight.term.as_ref().map_or("intercept".into(), |term| format!("weight of {}", term.in_words()));
    let subject = text!("In the regression of {}, the {called}", weight.outcome.noun());
    SurveyEstimate::of(estimate, cases, name, subject, level).tested().read_as(move |_, _, page| {
        weight.read(page);
    })
}
