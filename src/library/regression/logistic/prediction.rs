//! The probability that a logistic regression predicts for a person.

use super::Logistic;
use crate::library::cautions::missing_rows;
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::prelude::*;
use crate::library::regression::people::{Offered, People};
use crate::library::regression::predict::PerPerson;
use crate::library::regression::predict_reading::inherited;
use crate::stats::logistic::chance;
use crate::text::Form;

pub struct PredictedProbability {
    logistic: Given<Logistic>,
    people: People,
    logits: Vec<f64>,
    level: f64,
    /// How far each interval reaches to either side of its log odds.
    margins: OnceLock<Vec<f64>>,
}

result! {
    /// A predicted probability, or a column of them for several people.
    #[pictured]
    PredictedProbability(it) {
        /// The predicted probability of the outcome.
        value["fit", "predicted", "probability"]: PerPerson = it.people.each(|case| chance(it.logits[case]))?,
        /// The lower end of the interval for the share of such people who have the outcome.
        low["lower", "lwr"]: PerPerson = it.people.each(|case| it.figures(case)[1])?,
        /// The upper end of that interval.
        high["upper", "upr"]: PerPerson = it.people.each(|case| it.figures(case)[2])?,
        /// The log of the odds.
        log_odds["logit", "link"]: PerPerson = it.people.each(|case| it.logits[case])?,
        /// The number of people who were given a prediction.
        people["n"]: Count = it.logits.len(),
    }
}

impl PredictedProbability {
    pub fn new(logistic: Given<Logistic>, at: Offered, level: f64) -> Result<Self, Fault> {
        let people = People::new(&logistic.regression, at)?;
        let logits = logistic.regression.fit.predicted(&people.terms, people.cases.n());
        Ok(Self { logistic, people, logits, level, margins: OnceLock::new() })
    }

    /// The probability, and the ends of its interval.
    fn figures(&self, case: usize) -> [f64; 3] {
        let margins = self.margins.get_or_init(|| {
            let (regression, terms, critical) = (
                &self.logistic.regression,
                &self.people.terms,
                Normal.upper_quantile((1.0 - self.level) / 2.0),
            );
            let errors: Vec<f64> = match regression.robust.as_deref() {
                None => {
                    regression.fit.leverages_at(terms, self.logits.len()).into_iter().map(f64::sqrt).collect()
                }
                robust => {
                    let point = |case: usize| Vec::from_iter(terms.iter().map(|term| term.value(case)));
                    (0..self.logits.len())
                        .map(|case| regression.fit.at_with(&point(case), robust).1)
                        .collect()
                }
            };
            errors.into_iter().map(|se| critical * se).collect()
        });
        [0.0, -1.0, 1.0].map(|side| chance(self.logits[case] + side * margins[case]))
    }

    fn shown(&self, case: usize, digits: Digits) -> [String; 3] {
        self.figures(case).map(|share| percent(share, digits))
    }
}

/// The probabilities that a fit gives to its own cases, as a score, and their outcomes.
pub fn fitted_and_actual(fit: &Given<Logistic>) -> (Scores, Flags) {
    let y = &fit.model().y;
    let whole = if matches!(*fit.label.form, Form::Select { .. }) {
        format!("({})", fit.label)
    } else {
        fit.label.to_string()
    };
    let label = Label::new(format!("{whole}.fitted"), Form::Part("the predicted probability".into()));
    let score = Scores { label, values: Arc::new(fit.chances()), ..y.clone() };
    let values = Arc::new(y.iter().map(|&outcome| outcome == 1.0).collect());
    let actual = Flags { label: y.label.clone(), opposite: None, values, cases: y.cases.clone() };
    (score, actual)
}

/// No finite log odds make an outcome certain, though the probability may round to 0 or 1.
pub fn percent(share: f64, digits: Digits) -> String {
    match share {
        ..0.001 => "under 0.1%".into(),
        ..=0.999 => digits.percent(share),
        _ => "over 99.9%".into(),
    }
}

impl Report for PredictedProbability {
    fn report(&self, page: &mut Page) {
        let (regression, digits, level) = (&self.logistic.regression, page.digits, level_percent(self.level));
        let (y, fit) = (&regression.outcome, &self.logistic.fit);
        if self.people.is_one {
            let [value, low, high] = self.shown(0, digits);
            let is_extreme = low == high && !low.starts_with(|c: char| c.is_ascii_digit());
            let ends = if is_extreme { format!("entirely {low}") } else { format!("{low} to {high}") };
            page.figures([
                format!("probability of {} = {value}", self.logistic.outcome_in_equation()),
                format!("{level} CI {ends} (Wald)"),
            ]);
            page.say(text!(
                "With {}, the predicted probability of {} is {value}. The interval is for the share of all such people who \
                 have the outcome.",
                self.people.given(regression, digits),
                spoken(y)
            ));
        } else {
            self.people.list(
                regression,
                &format!("probability of {y}"),
                &level,
                &|case| self.shown(case, digits),
                page,
            );
            page.say(
                "Each interval is for the share who have the outcome among all people with those values.",
            );
        }
        page.say(format!(
            "In the data behind the equation, {} had the outcome. Where it is more or less common for other reasons, the \
             probabilities will be off.",
            digits.percent(fit.events as f64 / fit.equation.n as f64)
        ));
        self.people.extrapolation(regression, page);
        let missing = missing_rows(&self.logistic.model().y.cases, digits);
        page.caution(missing.into_iter().chain(self.logistic.cautions(digits)).map(inherited));
    }

    fn explain(&self, page: &mut Page) {
        let (digits, logit) = (page.digits, self.logits[0]);
        let row = if self.people.is_one {
            String::new()
        } else {
            format!(" in row {}", self.people.cases.row_number(0))
        };
        let filled = self.people.first_filled_in(&self.logistic.regression, digits);
        page.equation(format!("log odds{row}"), ["a + Σb·X".into(), filled, digits.worked(logit)]);
        let filled = format!("1 / (1 + e^{})", digits.operand(-logit));
        page.equation("P", ["1 / (1 + e^(−log odds))".into(), filled, digits.worked(chance(logit))]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let regression = &self.logistic.regression;
        self.people.is_one.then(|| {
            let [value, low, high] = self.figures(0).map(|share| match share {
                ..0.001 => "< .001".into(),
                ..=0.999 => digits.coefficient(share),
                _ => "> .999".to_string(),
            });
            let value = value.replace('<', "less than").replace('>', "greater than");
            let (given, y) = (self.people.given(regression, digits), regression.outcome.noun());
            let figures = [
                text!("{} CI [{low}, {high}]", level_percent(self.level)),
                text!("from a logistic regression with {}", apa::n(&regression.sampling)),
            ];
            apa::sentence(format!("For {given}, the predicted probability of {y} was {value}"), figures)
        })
    }
}

impl Pictured for PredictedProbability {
    fn plot(&self) -> Result<Plot, Fault> {
        let (regression, people) = (&self.logistic.regression, self.logits.len());
        let row = |case: usize| {
            let [value, low, high] = self.figures(case);
            (self.people.name(case), Ranged { value, ends: (low, high) })
        };
        let kind = format!("{} CI", level_percent(self.level));
        let panel =
            intervals::panel(regression.predicted_axis(), "", &kind, (0..people.min(MOST_ROWS)).map(row));
        let cases = &self.logistic.model().y.cases;
        let sentences = texts![
            "Each point is a predicted probability. Its line is the interval for the share of such people who have the outcome.",
            if people > MOST_ROWS { format!("Only the first {MOST_ROWS} are drawn.") } else { String::new() },
            cases_shown(cases),
        ];
        Ok(Plot::single(
            format!("Predicted probability of {}", regression.outcome),
            caption(sentences),
            panel,
        )
        .on(&**cases))
    }
}
