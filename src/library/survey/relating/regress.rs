//! Linear regression under a design.

use super::equation::{Equation, Summary, allow_size, equation_type};
use super::inference::{described, weights_of, without_weight};
use crate::library::refusals::must_vary;
use crate::library::regression::predictors::{Model, Predictors, interacts};
use crate::library::regression::regress::Coefficients;
use crate::library::regression::simple_slopes::SimpleSlopes;
use crate::library::survey::prelude::*;
use crate::stats::least_squares::Link;
use crate::stats::one_way::FTest;
use crate::stats::survey::least_squares::{Line, Variates};

/// A fit that leaves less of the variance than this has only rounding for errors.
const PERFECT: f64 = 1e-12;

builtins! {
    regress {
        /// By weighted least squares, with Wald tests.
        fn(
            /// The variable to predict.
            y: Scores,
            /// The predictor, or several in square brackets.
            on: Predictors,
            /// Predictors that are entered first. The result then tests what those of `on` add to them.
            after: Option<Predictors>,
            level: Level,
        ) -> Replicated<SurveyRegression> as regression_type {
            SurveyRegression::of(Model::in_steps(y, after, on)?, level, |fit| fit)?
        }
    }
}

fn regression_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(equation_type(SurveyRegression::ty(call)?, call))
}

pub struct SurveyRegression {
    pub equation: Equation,
    see: f64,
    betas: Vec<f64>,
    vifs: Vec<f64>,
}

result! {
    /// A regression equation whose errors and tests allow for the design of the sample.
    #[pictured]
    SurveyRegression(it) {
        /// The predicted value where every predictor is 0.
        intercept["a", "constant", "b0"]: SurveyEstimate = it.equation.field(None),
        /// With one predictor: how much the predicted value rises for each unit of it.
        slope["b", "b1"]: SurveyEstimate = it.equation.field(Some(it.equation.outline().only_slope()?)),
        /// The share of the weighted variance that the predictors account for.
        r2["r_squared", "rsq", "rsquared"]: Proportion = it.equation.summary.r2[1],
        /// The standard error of estimate: the weighted SD of the errors of prediction.
        see["sigma", "rmse"]: Number = it.see,
        /// The F ratio of Wald's test of all the predictors together.
        f["fstatistic"]: Number = it.equation.figure_of(it.equation.slopes(), FTest::f)?,
        /// The number of weights that it tests.
        df1: Count = it.equation.slopes().len(),
        /// The degrees of freedom of its error.
        df2["df"]: Number = it.equation.figure_of(it.equation.slopes(), |test| test.df2)?,
        /// The p-value of that test.
        p["p_value", "sig"]: PValue = it.equation.figure_of(it.equation.slopes(), FTest::p)?,
        /// With `after=`: how much R² rises in the second step.
        r2_change["delta_r2", "r2_added"]: Proportion = it.equation.r2_change()?,
        /// With `after=`: the F ratio of Wald's test of that step.
        f_change: Number = it.equation.figure_of(it.equation.added()?, FTest::f)?,
        /// With `after=`: the p-value of that test.
        p_change: PValue = it.equation.figure_of(it.equation.added()?, FTest::p)?,
        /// The number of cases used.
        n: Count = it.equation.found.cases.n(),
        /// The predicted value for each row.
        fitted["predicted", "fitted_values"]: PerRow = it.equation.per_row(|_, predicted| predicted),
        /// The actual value minus the predicted one, for each row.
        residuals["resid", "errors"]: PerRow = it.equation.per_row(|y, predicted| y - predicted),
        /// For each interaction: the slope of one predictor at several values of the other.
        simple_slopes["slopes_at", "conditional_effects"]: TableOf<SimpleSlopes> = it.equation.simple_slopes()?,
        /// The intercept and the slope of each predictor, with its test, its standardised weight and its variance
        /// inflation factor.
        coefficients["coef", "params", "weights", "slope", "slopes", "vif"]: TableOf<Coefficients> =
            it.equation.terms().map(|term| it.coefficient(term)).collect(),
    }
}

/// Says why the weighted fit of a model doesn't exist.
pub fn unfitted(model: &Model) -> Fault {
    let ordinary = model
        .fit()
        .and_then(|fit| must_vary(&model.y, &fit.moments(model.names.len()), "there is nothing to predict"));
    let cause = "one of the variables doesn't vary, or can be worked out from the others";
    ordinary.err().unwrap_or_else(|| without_weight(cause))
}

impl SurveyRegression {
    /// `model` comes with the number of terms in its first step.
    pub fn of<R: 'static>(
        (model, earlier): (Model, usize),
        level: f64,
        result: impl FnOnce(Self) -> R + Send + 'static,
    ) -> Result<Unfinished<R>, Fault> {
        allow_size(&model)?;
        let (cases, p, n) = (model.y.cases.clone(), model.names.len(), model.y.len());
        let variates = Variates::of_terms(&model.design.terms, &[&model.y.values]);
        let (means, covariances) = variates.moments(weights_of(&cases));
        let variance = covariances[(p, p)];
        let line = Line::of(&means, &covariances)
            .filter(|_| variance.is_normal())
            .ok_or_else(|| unfitted(&model))?;
        let r2 = [earlier, p].map(|terms| (line.explained[..terms].iter().sum::<f64>() / variance).min(1.0));
        let (mut figures, inverse) = (Summary::figures(r2, &means, &covariances, n), line.factor.inverse());
        figures.push((variance * (1.0 - r2[1]) * n as f64 / (n - p - 1) as f64).sqrt());
        figures.extend((0..p).map(|at| line.slopes[at] * (covariances[(at, at)] / variance).sqrt()));
        figures.extend((0..p).map(|at| inverse[(at, at)] * covariances[(at, at)]));
        let statistic = match r2[1] > 1.0 - PERFECT {
            true => Statistic::without_error([line.intercept].iter().chain(&line.slopes).copied().collect()),
            false => variates.regression(),
        };
        Ok(described(&cases, statistic, figures, move |found, figures| {
            let (equation, own) = Equation::new((model, earlier), Link::Identity, found, &figures, level);
            Ok(result(Self { equation, see: own[0], betas: own[1..=p].into(), vifs: own[p + 1..].into() }))
        }))
    }

    fn coefficient(&self, term: Option<usize>) -> Coefficients {
        let (weight, of_term) =
            (self.equation.weight(term), |all: &[f64]| term.map_or(f64::NAN, |term| all[term]));
        Coefficients {
            term: weight.term.as_ref().map_or("intercept".into(), ToString::to_string),
            estimate: weight.value,
            se: weight.se,
            t: weight.t(),
            p: weight.p(),
            beta: of_term(&self.betas),
            vif: of_term(&self.vifs),
        }
    }

    fn shown_beta(&self, term: usize, digits: Digits) -> Option<String> {
        (!interacts(&self.equation.model.names, term)).then(|| digits.coefficient(self.betas[term]))
    }
}

impl Pictured for SurveyRegression {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(self.equation.plot())
    }
}

impl Report for SurveyRegression {
    fn report(&self, page: &mut Page) {
        let (equation, digits) = (&self.equation, page.digits);
        equation.tabulate(&|term| self.shown_beta(term, digits), page);
        page.method("Regression weights are those of weighted least squares.");
        let (r2, y) = (equation.summary.r2[1], spoken(&equation.model.y.label));
        if r2 > 1.0 - PERFECT {
            return page.say(text!("The equation predicts {y} without error, so there is nothing to test."));
        }
        let fit = text!("The equation accounts for {} of the variance in {y}", as_percent(r2, digits));
        equation.read(fit, &|term| equation.weight(Some(term)).meaning(digits), page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.equation.sentence("linear", &|term| self.shown_beta(term, digits), digits)
    }
}
