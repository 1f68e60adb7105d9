//! Logistic regression.

mod cautions;
mod plots;
mod prediction;
mod reading;
mod separation;

use std::ops::Range;

pub use prediction::{PredictedProbability, fitted_and_actual};

use super::predictors::{Model, Predictors};
use super::regress::{Regression, advice, centre_type};
use crate::library::correlation::sides::YesNo;
use crate::library::prelude::*;
use crate::stats::distribution::ChiSquare;
use crate::stats::least_squares::{Design, Link};
use crate::stats::logistic::{LogisticFit, MOST_STEPS, SUBSAMPLE, Unfitted, likelihood_ratio};
use crate::stats::stopping::go_on;

builtins! {
    /// Logistic regression: the probability of a yes-or-no outcome, predicted from one or more variables.
    ///
    /// Use it where the outcome is a pass, a diagnosis or a dropout. It takes the predictors that `regress` takes, and
    /// finds their weights by maximum likelihood. Each weight is a change in the log of the odds, and is also given as an
    /// odds ratio with Wald's test and interval. The model and each step are tested by the likelihood ratio. The R² is
    /// that of Nagelkerke (1991), and is not a share of variance. Give the result to `predict` for a person's probability,
    /// or to `roc` to see how well it separates the two outcomes.
    ///
    /// If the predictors separate the outcomes without error, no finite weights fit best (Albert and Anderson, 1984), and
    /// the error names those predictors.
    #[formula("ln(P / (1 − P)) = a + Σb·X")]
    #[formula("odds ratio = e^b")]
    #[formula("χ² = 2 × (log-likelihood − log-likelihood without predictors)")]
    #[search("logistic regression", "logit", "glm", "binary logistic", "binomial regression", "nagelkerke", "pseudo r2")]
    #[related(predict, roc, regress, interaction)]
    #[example(
        "let hours = uniform(120, max=10)",
        "let passed = hours + normal(120, sd=3) > 5",
        "logistic(passed, on=hours)",
        "predict(logistic(passed, on=hours), 7)",
    )]
    #[advice(advice)]
    #[advice(coded_one_and_two)]
    #[noun("logistic regression")]
    logistic {
        fn(
            /// The outcome to predict: yes or no, 1 or 0, or a comparison.
            y: YesNo,
            /// The predictor, or several in square brackets.
            on: Predictors,
            /// Predictors that are entered first. The result then tests what those of `on` add to them.
            after: Option<Predictors>,
            /// Whether the standard errors are of the HC3 kind (MacKinnon and White, 1985), which doesn't assume that the
            /// model is right. All tests are then Wald's.
            robust: Bool = false,
            level: Level,
            progress: RunProgress,
        ) -> Logistic {
            let (model, earlier) = Model::in_steps(y, after, on)?;
            let fit = fit(&model, &progress)?;
            let regression = Regression::fitted(model, fit.equation.clone(), Link::Logit, level);
            Logistic { regression: Regression { earlier, ..regression }.robust_if(robust)?, fit }
        }
    }
}

/// Of the codes 1 and 2, other programs take the higher as the outcome.
fn coded_one_and_two(site: &Site, error: Diagnostic) -> Diagnostic {
    let Some(y) = site.argument(0).filter(|y| error.code == Code::NotTwoValued && y.span == error.span)
    else {
        return error;
    };
    let choice = format!("`{0} == 1` or `{0} == 2`", y.label);
    let is_so_coded = matches!(*y.label.form, crate::text::Form::Name)
        && error.help.as_ref().is_some_and(|help| help.contains(&choice));
    error.fix_if_any(y.span, is_so_coded.then(|| format!("{} == 2", y.text)))
}

pub fn fit(model: &Model, progress: &RunProgress) -> Result<LogisticFit, Fault> {
    let Model { y, design, .. } = model;
    if y.iter().all(|&value| value == y[0]) {
        let who = if y[0] == 0.0 { "nobody" } else { "everyone" };
        return Err(Fault::undefined(format!(
            "`{}` holds for {who} here, so there is nothing to predict.",
            y.label
        )));
    }
    // Terms that some of the cases tell apart aren't redundant in all of them.
    if y.len() < 2 * SUBSAMPLE || !design.thinned(SUBSAMPLE).fit().is_ok_and(|fit| fit.r2().is_finite()) {
        model.fit()?;
    }
    let fitted = progress.over("logistic", MOST_STEPS, |before_step| {
        Some(LogisticFit::of(design, before_step)).filter(|fitted| !matches!(fitted, Err(Unfitted::Stopped)))
    })?;
    fitted.map_err(|kind| model.fit().err().unwrap_or_else(|| separation::named(model, kind)))
}

pub struct Logistic {
    pub regression: Regression,
    pub fit: LogisticFit,
}

/// A chi-square test of some of the terms.
#[derive(Clone, Copy)]
struct Test {
    chi2: f64,
    df: usize,
}

impl Test {
    fn p(self) -> f64 {
        ChiSquare { df: self.df as f64 }.upper(self.chi2)
    }
}

rows! {
    pub struct OddsRatios {
        term: Text, estimate: Number, se: Number, z: Number, p: PValue, odds_ratio: Number, low: Number, high: Number, vif: Number,
    }
}

rows! {
    pub struct SimpleOddsRatios {
        term: Text, moderator: Text, at: Text, estimate: Number, se: Number, z: Number, p: PValue, odds_ratio: Number,
        low: Number, high: Number,
    }
}

result! {
    /// A logistic regression, with how well it fits.
    #[pictured]
    Logistic(it) {
        /// The intercept and the weight of each predictor, with its test, its odds ratio and the interval of that.
        coefficients["coef", "params", "weights", "slope", "slopes", "odds_ratio", "odds_ratios", "or"]:
            TableOf<OddsRatios> = it.regression.terms().map(|term| it.coefficient(term)).collect(),
        /// The chi-square of the test of all the predictors together.
        chi2["statistic", "chisq"]: Number = it.test().chi2,
        /// Its degrees of freedom.
        df: Count = it.test().df,
        /// The p-value of that test.
        p["p_value", "sig"]: PValue = it.test().p(),
        /// The R² of Nagelkerke (1991), which runs from 0 to 1.
        nagelkerke["r2", "pseudo_r2"]: Proportion = it.fit.nagelkerke(),
        /// The R² of Cox and Snell (1989), which can't reach 1.
        cox_snell: Proportion = it.fit.cox_snell(),
        /// The log of the likelihood. Times −2, it is the deviance.
        log_likelihood["loglik", "deviance"]: Number = it.fit.log_likelihood,
        /// With `after=`: how much Nagelkerke's R² rises in the second step.
        r2_change: Proportion = it.regression.added().map(|_| it.r2_change())?,
        /// With `after=`: the chi-square of the test of what that step adds.
        chi2_change["f_change"]: Number = it.test_of(it.regression.added()?).chi2,
        /// With `after=`: the p-value of that test.
        p_change: PValue = it.test_of(it.regression.added()?).p(),
        /// The share of the cases that are classified correctly if a probability of .50 or more counts as yes.
        hit_rate["accuracy", "correct"]: Proportion = it.fit.correct(it.design()) as f64 / it.model().y.len() as f64,
        /// The number of people used.
        n: Count = it.model().y.len(),
        /// The number of them who have the outcome.
        cases["events", "positives"]: Count = it.fit.events,
        /// The predicted probability for each row.
        fitted["predicted", "probabilities", "fitted_values"]: PerRow = it.model().y.cases.spread(it.chances()),
        /// The outcome, as 1 or 0, minus that probability.
        residuals["resid"]: PerRow = it.model().y.cases.spread(it.residuals()),
        /// Cook's distance for each row, as Pregibon (1981) approximates it.
        cooks["cooks_distance", "influence"]: PerRow = it.regression.cooks()?,
        /// For each interaction: the weight and the odds ratio of one predictor at several values of the other.
        simple_slopes["conditional_effects"]: TableOf<SimpleOddsRatios> = it.simple_slopes()?,
        /// One row with each predictor at its mean, or in its first group if it holds text.
        centre["center"]: Table as centre_type = it.regression.centre(),
    }
}

impl Logistic {
    pub fn model(&self) -> &Model {
        self.regression.model().expect("a logistic regression is fitted to scores")
    }

    fn design(&self) -> &Design {
        &self.model().design
    }

    pub fn chances(&self) -> Vec<f64> {
        self.fit.chances(self.design())
    }

    fn residuals(&self) -> Vec<f64> {
        self.design().y.iter().zip(self.chances()).map(|(y, chance)| y - chance).collect()
    }

    fn test(&self) -> Test {
        self.test_of(0..self.regression.names.len())
    }

    /// The test of what `terms` add to all the others.
    fn test_of(&self, terms: Range<usize>) -> Test {
        let (df, with) = (terms.len(), self.fit.log_likelihood);
        let chi2 = match &self.regression.robust {
            Some(robust) => robust.wald(&self.fit.equation, terms),
            None if df == self.regression.names.len() => self.fit.chi2(),
            None => self.without(terms).map_or(f64::NAN, |rest| likelihood_ratio(with, rest.log_likelihood)),
        };
        Test { chi2, df }
    }

    /// The fit of all the other terms.
    fn without(&self, terms: Range<usize>) -> Option<LogisticFit> {
        LogisticFit::of(&self.design().leaving_out(terms), &go_on).ok()
    }

    fn first_step(&self) -> Option<LogisticFit> {
        self.without(self.regression.added().ok()?)
    }

    fn r2_change(&self) -> f64 {
        self.first_step().map_or(f64::NAN, |first| (self.fit.nagelkerke() - first.nagelkerke()).max(0.0))
    }

    fn coefficient(&self, term: Option<usize>) -> OddsRatios {
        let (row, weight) = (self.regression.coefficient(term), self.regression.weight(term));
        let [odds_ratio, low, high] = weight.odds_ratio();
        OddsRatios {
            term: row.term,
            estimate: row.estimate,
            se: row.se,
            z: row.t,
            p: row.p,
            odds_ratio,
            low,
            high,
            vif: row.vif,
        }
    }

    fn simple_slopes(&self) -> Result<Vec<SimpleOddsRatios>, Fault> {
        let rows = self.regression.simple_slopes()?.into_iter().map(|row| {
            let [odds_ratio, low, high] = [row.estimate, row.low, row.high].map(libm::exp);
            let (term, moderator, at) = (row.term, row.moderator, row.at);
            SimpleOddsRatios {
                term,
                moderator,
                at,
                estimate: row.estimate,
                se: row.se,
                z: row.t,
                p: row.p,
                odds_ratio,
                low,
                high,
            }
        });
        Ok(rows.collect())
    }
}
