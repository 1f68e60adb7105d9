//! Predictions from a regression equation.

use super::logistic::{Logistic, PredictedProbability};
use super::people::{self, At, Offered, People, for_each_person};
use super::regress::Regression;
use crate::library::prelude::*;
use crate::library::survey::relating::fitted_under_design;
use crate::stats::distribution::StudentT;
use crate::value::Outcome;

builtins! {
    /// The score that a regression equation predicts for a person, with the range in which it may really
    /// fall.
    ///
    /// Give one value for each predictor, in their order or by name as in `[hours = 5, school = "West"]`. For
    /// several people give a table, whose columns are matched with the predictors by name, or a column if
    /// there is one predictor. The interval is for one new person's score, from Student's t, and is much
    /// wider than that for the mean of such people. Under `where`, `by` or `bootstrap`, give one person's
    /// values by name. It assumes normal errors with the same spread everywhere.
    ///
    /// From a logistic regression it gives the probability of the outcome. The interval is then Wald's for the log odds,
    /// turned into probabilities.
    #[formula("Y′ = a + b·X")]
    #[formula("SE = SEE × √(1 + 1/n + (X − Mx)² / Σx²)")]
    #[search("predict.lm", "forecast", "prediction", "prediction interval", "predicted score")]
    #[related(regress, logistic, see)]
    #[example(
        "let hours = [2, 4, 5, 7, 8, 3, 9, 6, 1, 5]",
        "let mark = [52, 60, 57, 71, 68, 58, 80, 62, 49, 66]",
        "predict(regress(mark, on=hours), 8)",
        "predict(regress(mark, on=hours), [2, 5, 8])",
    )]
    #[example("predict(regress(r=0.67, mean_x=6.32, mean_y=5.28, sd_x=1.87, sd_y=1.89, n=100), [x = 10])")]
    #[advice(fitted_under_design)]
    #[noun("prediction")]
    predict {
        /// From values.
        fn(
            /// What `regress` gave.
            fit: Regression,
            /// A value for each predictor, or a column of values of the only one.
            at: At<Values>,
            level: Level,
        ) -> Prediction as fits_the_predictors {
            Prediction::new(fit, at, level)?
        }

        /// From a table.
        fn(
            /// What `regress` gave.
            fit: Regression,
            /// A row for each person, and a column for each predictor.
            at: At<Table>,
            level: Level,
        ) -> Prediction as fits_the_predictors {
            Prediction::new(fit, at, level)?
        }

        /// A probability, from values.
        fn(
            /// What `logistic` gave.
            fit: Logistic,
            /// A value for each predictor, or a column of values of the only one.
            at: At<Values>,
            level: Level,
        ) -> PredictedProbability as fits_the_logistic {
            PredictedProbability::new(fit, at, level)?
        }

        /// Probabilities, from a table.
        fn(
            /// What `logistic` gave.
            fit: Logistic,
            /// A row for each person, and a column for each predictor.
            at: At<Table>,
            level: Level,
        ) -> PredictedProbability as fits_the_logistic {
            PredictedProbability::new(fit, at, level)?
        }
    }
}

fn fits_the_logistic(call: &CallTypes) -> Result<Type, Fault> {
    people::check(call)?;
    PredictedProbability::ty(call)
}

fn fits_the_predictors(call: &CallTypes) -> Result<Type, Fault> {
    people::check(call)?;
    Prediction::ty(call)
}

/// A number for one person, and a column for several.
pub struct PerPerson;

impl Output for PerPerson {
    type Rust = Outcome;
    const NAME: &'static str = "Number";

    fn ty(call: &CallTypes) -> Result<Type, Fault> {
        for_each_person(call)
    }

    fn outcome(outcome: Outcome) -> Result<Outcome, Fault> {
        Ok(outcome)
    }
}

pub struct Prediction {
    pub regression: Given<Regression>,
    pub people: People,
    pub values: Vec<f64>,
    pub level: f64,
    leverages: OnceLock<Vec<f64>>,
}

result! {
    /// A predicted score, or a column of them for several people.
    #[pictured]
    Prediction(it) {
        /// The predicted score.
        value["fit", "predicted"]: PerPerson = it.people.each(|case| it.values[case])?,
        /// The lower end of the interval for one person's actual score.
        low["lower", "lwr"]: PerPerson = it.bound(-1.0)?,
        /// The upper end of that interval.
        high["upper", "upr"]: PerPerson = it.bound(1.0)?,
        /// The standard error of one person's actual score about the prediction.
        se: PerPerson = it.has_errors().and_then(|()| it.people.each(it.se()))?,
        /// The number of people who were given a prediction.
        people["n"]: Count = it.values.len(),
    }
}

impl Prediction {
    fn new(regression: Given<Regression>, at: Offered, level: f64) -> Result<Self, Fault> {
        let people = People::new(&regression, at)?;
        let values = regression.fit.predicted(&people.terms, people.cases.n());
        Ok(Self { regression, people, values, level, leverages: OnceLock::new() })
    }

    pub fn leverages(&self) -> &[f64] {
        self.leverages.get_or_init(|| self.regression.fit.leverages_at(&self.people.terms, self.values.len()))
    }

    /// The standard error for each case.
    pub fn se(&self) -> impl Fn(usize) -> f64 {
        let (see, leverages) = (self.regression.fit.see(), self.leverages());
        move |case| see * (1.0 + leverages[case]).sqrt()
    }

    pub fn critical(&self) -> f64 {
        StudentT { df: self.regression.fit.test().df2 }.critical(self.level)
    }

    fn has_errors(&self) -> Result<(), Fault> {
        self.regression.of_errors("error of prediction", self.regression.fit.see()).map(drop)
    }

    fn bound(&self, side: f64) -> Result<Outcome, Fault> {
        self.has_errors()?;
        let (reach, se) = (side * self.critical(), self.se());
        self.people.each(|case| self.values[case] + reach * se(case))
    }
}
