//! Logistic regression under a design.

use super::equation::{Equation, Summary, allow_size, equation_type};
use super::inference::{described, weights_of, without_weight};
use crate::library::correlation::sides::YesNo;
use crate::library::regression::logistic::fit as unweighted_fit;
use crate::library::regression::predictors::{Model, Predictors};
use crate::library::regression::simple_slopes::SimpleSlopes;
use crate::library::survey::prelude::*;
use crate::stats::least_squares::Link;
use crate::stats::logistic::chance;
use crate::stats::one_way::FTest;
use crate::stats::survey::least_squares::Variates;
use crate::stats::survey::logistic::WeightedLogistic;

/// The usual least number of cases of the rarer outcome for each slope.
const FOR_EACH_SLOPE: usize = 10;

builtins! {
    logistic {
        /// By weighted likelihood, with Wald tests.
        fn(
            /// The outcome to predict: yes or no, 1 or 0, or a comparison.
            y: YesNo,
            /// The predictor, or several in square brackets.
            on: Predictors,
            /// Predictors that are entered first. The result then tests what those of `on` add to them.
            after: Option<Predictors>,
            level: Level,
            progress: RunProgress,
        ) -> Replicated<SurveyLogistic> as logistic_type {
            SurveyLogistic::of(Model::in_steps(y, after, on)?, level, &progress)?
        }
    }
}

fn logistic_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(equation_type(SurveyLogistic::ty(call)?, call))
}

pub struct SurveyLogistic {
    equation: Equation,
    cox_snell: f64,
    accuracy: f64,
    events: usize,
}

rows! {
    struct OddsRatios {
        term: Text, estimate: Number, se: Number, t: Number, p: PValue, odds_ratio: Number, low: Number, high: Number,
    }
}

rows! {
    struct SimpleOddsRatios {
        term: Text, moderator: Text, at: Text, estimate: Number, se: Number, t: Number, p: PValue, odds_ratio: Number,
        low: Number, high: Number,
    }
}

result! {
    /// A logistic regression whose errors and tests allow for the design of the sample.
    #[pictured]
    SurveyLogistic(it) {
        /// The intercept and the weight of each predictor, with its test, its odds ratio and the interval of that.
        coefficients["coef", "params", "weights", "slope", "slopes", "odds_ratio", "odds_ratios", "or"]:
            TableOf<OddsRatios> = it.equation.terms().map(|term| it.coefficient(term)).collect(),
        /// The F ratio of Wald's test of all the predictors together.
        f["statistic", "chi2"]: Number = it.equation.figure_of(it.equation.slopes(), FTest::f)?,
        /// The number of weights that it tests.
        df1["df"]: Count = it.equation.slopes().len(),
        /// The degrees of freedom of its error.
        df2: Number = it.equation.figure_of(it.equation.slopes(), |test| test.df2)?,
        /// The p-value of that test.
        p["p_value", "sig"]: PValue = it.equation.figure_of(it.equation.slopes(), FTest::p)?,
        /// The R² of Nagelkerke (1991), from the weighted likelihood (Lumley, 2017).
        nagelkerke["r2", "pseudo_r2"]: Proportion = it.equation.summary.r2[1],
        /// The R² of Cox and Snell (1989), from the weighted likelihood.
        cox_snell: Proportion = it.cox_snell,
        /// With `after=`: how much Nagelkerke's R² rises in the second step.
        r2_change: Proportion = it.equation.r2_change()?,
        /// With `after=`: the F ratio of Wald's test of that step.
        f_change["chi2_change"]: Number = it.equation.figure_of(it.equation.added()?, FTest::f)?,
        /// With `after=`: the p-value of that test.
        p_change: PValue = it.equation.figure_of(it.equation.added()?, FTest::p)?,
        /// The weighted share that is classified correctly if a probability of .50 or more counts as yes.
        hit_rate["accuracy", "correct"]: Proportion = it.accuracy,
        /// The number of people used.
        n: Count = it.equation.found.cases.n(),
        /// The number of them who have the outcome.
        cases["events", "positives"]: Count = it.events,
        /// The predicted probability for each row.
        fitted["predicted", "probabilities", "fitted_values"]: PerRow = it.equation.per_row(|_, logit| chance(logit)),
        /// The outcome, as 1 or 0, minus that probability.
        residuals["resid"]: PerRow = it.equation.per_row(|y, logit| y - chance(logit)),
        /// For each interaction: the weight and the odds ratio of one predictor at several values of the other.
        simple_slopes["conditional_effects"]: TableOf<SimpleOddsRatios> =
            it.equation.simple_slopes()?.into_iter().map(SimpleOddsRatios::of).collect(),
    }
}

impl SimpleOddsRatios {
    fn of(SimpleSlopes { term, moderator, at, estimate, se, t, p, low, high }: SimpleSlopes) -> Self {
        let [odds_ratio, low, high] = [estimate, low, high].map(libm::exp);
        Self { term, moderator, at, estimate, se, t, p, odds_ratio, low, high }
    }
}

impl SurveyLogistic {
    fn of(
        (model, earlier): (Model, usize),
        level: f64,
        progress: &RunProgress,
    ) -> Result<Unfinished<Self>, Fault> {
        allow_size(&model)?;
        let (cases, p, y) = (model.y.cases.clone(), model.names.len(), &model.y.values);
        let variates = |terms: usize| Variates::of_terms(&model.design.terms[..terms], &[y]);
        let (all, weights) = (variates(p), weights_of(&cases));
        let (means, covariances) = all.moments(weights);
        // Weights above 0 neither make nor mend a separation, so the ordinary fit can name its cause.
        let fit = WeightedLogistic::of(all, y.clone(), means[..p].into(), weights).ok_or_else(|| {
            let cause =
                "the predictors separate the two outcomes, or one of them can be worked out from the others";
            unweighted_fit(&model, progress).err().unwrap_or_else(|| without_weight(cause))
        })?;
        let first = (earlier > 0)
            .then(|| WeightedLogistic::of(variates(earlier), y.clone(), means[..earlier].into(), weights));
        let first = first.flatten().map_or(0.0, |first| first.pseudo_r2(weights)[1]);
        let [cox_snell, nagelkerke] = fit.pseudo_r2(weights);
        let mut figures = Summary::figures([first, nagelkerke], &means, &covariances, cases.n());
        figures.extend([cox_snell, fit.accuracy(weights), model.y.iter().sum()]);
        Ok(described(&cases, fit.statistic(), figures, move |found, figures| {
            let (equation, own) = Equation::new((model, earlier), Link::Logit, found, &figures, level);
            Ok(Self { equation, cox_snell: own[0], accuracy: own[1], events: own[2].round() as usize })
        }))
    }

    fn coefficient(&self, term: Option<usize>) -> OddsRatios {
        let weight = self.equation.weight(term);
        let [odds_ratio, low, high] = weight.odds_ratio();
        let term = weight.term.as_ref().map_or("intercept".into(), ToString::to_string);
        OddsRatios {
            term,
            estimate: weight.value,
            se: weight.se,
            t: weight.t(),
            p: weight.p(),
            odds_ratio,
            low,
            high,
        }
    }

    /// What a term says of the cases, as a clause that begins in lower case.
    fn meaning(&self, term: usize, digits: Digits) -> Prose {
        let (name, y) = (&self.equation.model.names[term], spoken(&self.equation.model.y.label));
        let ([ratio, ..], x) =
            (self.equation.weight(Some(term)).shown_odds_ratio(digits), spoken(&name.predictor));
        let groups = name.contrast.as_ref().map(|both| both.each_ref().map(bare)).or_else(|| {
            let (_, names) = self.equation.model.groups_of(term..term + 1)?;
            self.equation.model.has_two_groups(term).then(|| [names[1].clone(), names[0].clone()])
        });
        match groups {
            Some([group, first]) => {
                text!("the odds of {y} where {x} is {group} are {ratio} times those where it is {first}")
            }
            None => text!("the odds of {y} are {ratio} times as high for cases one unit higher in {x}"),
        }
    }

    fn few_events(&self) -> Option<Caution> {
        let (n, slopes) = (self.equation.found.cases.n(), self.equation.slopes().len());
        let fewest = self.events.min(n.saturating_sub(self.events));
        (fewest < FOR_EACH_SLOPE * slopes).then(|| Caution {
            code: "few_cases",
            text: text!(
                "The rarer outcome has only {} for {}, where about {FOR_EACH_SLOPE} for each are usually asked. The odds \
                 ratios may be too extreme, and their intervals too narrow.",
                counted(fewest, "case"),
                counted(slopes, "weight"),
            ),
        })
    }
}

impl Pictured for SurveyLogistic {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(self.equation.plot())
    }
}

impl Report for SurveyLogistic {
    fn report(&self, page: &mut Page) {
        let (equation, digits) = (&self.equation, page.digits);
        equation.tabulate(&|_| None, page);
        page.method("The logistic regression was fitted by weighted likelihood (Binder, 1983).");
        let Summary { means, r2, .. } = &equation.summary;
        page.say(text!(
            "An estimated {} of the population have the outcome.",
            digits.percent(means[equation.slopes().end])
        ));
        let fit = text!(
            "On a scale from 0 to 1, the equation's fit (Nagelkerke's R²) is {}",
            digits.coefficient(r2[1])
        );
        equation.read(fit, &|term| self.meaning(term, digits), page);
        page.caution(self.few_events());
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.equation.sentence("logistic", &|_| None, digits)
    }
}
