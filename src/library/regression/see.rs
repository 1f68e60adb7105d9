//! The standard error of estimate.

use super::cautions::cautions;
use super::regress::Regression;
use crate::library::prelude::*;
use crate::library::sampling::instrument::{ErrorKind, InstrumentError};
use crate::library::survey::relating::fitted_under_design;
use crate::stats::correlation::{alienation, unexplained};

builtins! {
    /// The standard error of estimate: how far actual scores tend to be from those that a regression
    /// predicts.
    ///
    /// Use it to say how good a prediction is, in the units of what is predicted. For a fitted equation it
    /// divides by n − p − 1, where p counts the slopes, or by n with `divisor="n"`. From an SD and a
    /// correlation it is the textbook formula, which makes no allowance for the size of the sample.
    #[formula("SEE = √(Σ(Y − Y′)² / (n − p − 1))")]
    #[formula("SEE = SDy × √(1 − r²)")]
    #[search("standard error of estimate", "sigma", "steyx", "residual standard error", "rmse")]
    #[related(regress, predict, sem, pe)]
    #[example("see(regress([52, 60, 57, 71, 68, 58], on=[2, 4, 5, 7, 8, 3]))")]
    #[example("pe see(sd=15, r=0.9, mean=100)")]
    #[advice(fitted_under_design)]
    see {
        /// Of a fitted equation.
        fn(
            /// What `regress` gave.
            fit: Regression,
            /// The mean for `.ratio`, if not that of the predicted variable.
            mean: Option<Number>,
            divisor: Divisor,
        ) -> InstrumentError {
            FromFit::error(fit, mean, divisor)?
        }

        /// From an SD and a correlation.
        fn(
            /// The SD of the variable that is predicted.
            sd: Named<Sd>,
            /// Its correlation with the predictor.
            r: Named<Coefficient>,
            /// Its mean, for `.ratio`.
            mean: Option<Number>,
        ) -> InstrumentError {
            let (value, account) = (sd * alienation(r), Box::new(FromCorrelation { sd, r }));
            InstrumentError { kind: &OF_ESTIMATE, value, mean, cases: None, account }
        }
    }
}

const OF_ESTIMATE: ErrorKind =
    ErrorKind { symbol: "SEE", of: "estimate", attempts: "actual scores", target: "their predicted scores" };

/// `scores` names what is predicted, and `sd` is its SD.
fn read(page: &mut Page, scores: impl Display, see: f64, sd: f64) {
    if see == 0.0 {
        return page.say(text!("All {scores} are predicted without error."));
    }
    let (digits, saved) = (page.digits, 1.0 - see / sd);
    let [near, wide, sd] = [see, Normal.critical(0.95) * see, sd].map(|x| digits.scaled(see).show(x));
    page.say(text!(
        "If the errors follow the normal curve, about 68% of {scores} lie within {near} of their \
         predictions, and 95% within {wide}."
    ));
    let gain = match saved >= 0.0005 {
        true => format!("cuts the error by {}", digits.percent(saved)),
        false => "does no better".into(),
    };
    page.say(format!("Guessing the mean for everyone would typically miss by {sd}, so predicting {gain}."));
}

struct FromFit {
    regression: Given<Regression>,
    divisor: Divisor,
    value: f64,
}

impl FromFit {
    fn error(
        regression: Given<Regression>,
        mean: Option<f64>,
        divisor: Divisor,
    ) -> Result<InstrumentError, Fault> {
        let fit = &regression.fit;
        let usual = regression.of_errors("standard error of estimate", fit.see())?;
        let value = if divisor == Divisor::N { (fit.test().residual / fit.n as f64).sqrt() } else { usual };
        let (mean, cases) = (mean.or(fit.means.last().copied()), regression.sampling.cases.clone());
        let account = Box::new(Self { regression, divisor, value });
        Ok(InstrumentError { kind: &OF_ESTIMATE, value, mean, cases, account })
    }
}

impl Report for FromFit {
    fn report(&self, page: &mut Page) {
        let Regression { fit, outcome, names, .. } = &*self.regression;
        read(
            page,
            text!("the values of {}", spoken(outcome)),
            self.value,
            fit.moments(names.len()).sd(self.divisor),
        );
        if self.divisor == Divisor::N {
            let usual = page.digits.measure(fit.see());
            page.note(text!(
                "These divide by n. The SEE ⟦that `regress` prints¦of the regression⟧, {usual}, allows for the fitted equation."
            ));
        }
        cautions(&self.regression, page);
    }

    fn explain(&self, page: &mut Page) {
        if self.divisor == Divisor::NMinusOne {
            return self.regression.explain_see(page);
        }
        let fit = &self.regression.fit;
        let [residual, see] = [fit.test().residual, self.value].map(|x| page.digits.worked(x));
        page.equation("SEE", ["√(SS residual / n)".into(), format!("√({residual} / {})", fit.n), see]);
    }
}

struct FromCorrelation {
    sd: f64,
    r: f64,
}

impl Report for FromCorrelation {
    fn report(&self, page: &mut Page) {
        read(page, "actual scores", self.sd * alienation(self.r), self.sd);
    }

    fn explain(&self, page: &mut Page) {
        let (r, root) = (page.digits.operand(self.r), alienation(self.r));
        let [sd, left, root, see] =
            [self.sd, unexplained(self.r), root, self.sd * root].map(|x| page.digits.worked(x));
        let steps = [format!("{sd} × √(1 − {r}²)"), format!("{sd} × √{left}"), format!("{sd} × {root}"), see];
        page.equation("SEE", ["SDy × √(1 − r²)".into()].into_iter().chain(steps));
    }
}
