//! Coefficients of correlation under a design.

use super::inference::without_weight;
use super::matrix::matrix;
use super::regress::unfitted;
use crate::library::correlation::matrix::matrix_type;
use crate::library::correlation::result::graded;
use crate::library::correlation::sides::{Sides, YesNo, must_have_both, small_group};
use crate::library::plots;
use crate::library::refusals::must_correlate;
use crate::library::regression::predictors::{Model, Predictors};
use crate::library::significance::significance;
use crate::library::survey::prelude::*;
use crate::stats::correlation::{alienation, efficiency};
use crate::stats::survey::least_squares::Variates;
use crate::stats::survey::mid_ranks::spearman;
use crate::stats::survey::wald::Combination;

/// A correlation as near to 1 as this falls short of it only by rounding.
const PERFECT: f64 = 1.0 - 1e-13;

builtins! {
    r {
        /// The weighted correlation of two columns.
        fn(x: Scores, y: Scores, level: Level, rules: CorrelationRules) -> Replicated<SurveyCorrelation> {
            Asked::new(&PEARSON, [x, y], level, rules).product_moment()
        }

        /// The weighted correlation of every pair of a table's columns.
        fn(table: WithMissing<Items>, rules: CorrelationRules) -> Replicated<WithReading<Table>> as matrix_type {
            matrix(table, rules)?
        }
    }

    spearman {
        /// The weighted correlation of the weighted mid-ranks.
        fn(x: Scores, y: Scores, level: Level, rules: CorrelationRules) -> Replicated<SurveyCorrelation> as ranked {
            let statistic = spearman(x.values.clone(), y.values.clone());
            Asked::new(&SPEARMAN, [x, y], level, rules).by(statistic)
        }
    }

    point_biserial {
        /// The weighted correlation of scores with a yes or no.
        fn(
            /// The scores.
            x: Scores,
            /// Yes or no for each case, such as `sex == "female"`.
            b: YesNo,
            level: Level,
            rules: CorrelationRules,
        ) -> Replicated<SurveyCorrelation> {
            must_have_both(&b)?;
            Asked::new(&POINT_BISERIAL, [x, b], level, rules).product_moment()
        }
    }

    phi {
        /// The weighted correlation of two columns of yes and no.
        fn(
            /// Yes or no for each case, such as `sex == "female"`.
            a: YesNo,
            /// Another yes or no for the same cases.
            b: YesNo,
            level: Level,
            rules: CorrelationRules,
        ) -> Replicated<SurveyCorrelation> {
            [&a, &b].into_iter().try_for_each(must_have_both)?;
            Asked::new(&PHI, [a, b], level, rules).product_moment()
        }
    }

    partial_r {
        /// From weighted covariances.
        fn(
            x: Scores,
            y: Scores,
            /// What to hold constant: a column, or several in square brackets. Text names groups.
            given: Predictors,
            level: Level,
            rules: CorrelationRules,
        ) -> Replicated<SurveyCorrelation> {
            let given = Some(Model::new(x.clone(), given)?);
            Asked { given, ..Asked::new(&PARTIAL, [x, y], level, rules) }.product_moment()
        }
    }

    semipartial_r {
        /// From weighted covariances.
        fn(
            /// The predictor, from which `given` is removed.
            x: Scores,
            /// The variable to predict, which stays whole.
            y: Scores,
            /// A column, or several in square brackets. Text names groups.
            given: Predictors,
            level: Level,
        ) -> Replicated<SurveyCorrelation> {
            let given = Some(Model::new(x.clone(), given)?);
            Asked { given, ..Asked::new(&SEMIPARTIAL, [x, y], level, &CorrelationRules::RULES[0]) }.product_moment()
        }
    }
}

/// The square of a rank correlation is no share of variance.
fn ranked(call: &CallTypes) -> Result<Type, Fault> {
    Ok(SurveyCorrelation::ty(call)?.with_fields(|name| !["r2", "alienation", "efficiency"].contains(&name)))
}

#[derive(PartialEq)]
struct Names {
    /// In the headline.
    symbol: &'static str,
    noun: &'static str,
    /// In a paper.
    cited: &'static str,
}

const PEARSON: Names = Names { symbol: "r", noun: "correlation", cited: "⟨r⟩" };
const SPEARMAN: Names = Names { symbol: "rho", noun: "rank correlation", cited: "⟨r⟩ₛ" };
const POINT_BISERIAL: Names =
    Names { symbol: "point-biserial r", noun: "point-biserial correlation", cited: "⟨r⟩" };
const PHI: Names = Names { symbol: "phi", noun: "phi coefficient", cited: "φ" };
const PARTIAL: Names = Names { symbol: "partial r", noun: "partial correlation", cited: "⟨r⟩" };
const SEMIPARTIAL: Names =
    Names { symbol: "semipartial r", noun: "semipartial correlation", cited: "⟨sr⟩" };

struct Asked {
    names: &'static Names,
    variables: [Scores; 2],
    /// The first variable on what is held constant.
    given: Option<Model>,
    level: f64,
    rules: &'static Rule,
}

impl Asked {
    fn new(names: &'static Names, variables: [Scores; 2], level: f64, rules: &'static Rule) -> Self {
        Self { names, variables, given: None, level, rules }
    }

    fn product_moment(self) -> Unfinished<SurveyCorrelation> {
        let terms = self.given.as_ref().map_or(&[][..], |given| &given.design.terms);
        let variates = Variates::of_terms(terms, &self.variables.each_ref().map(|x| &x.values));
        let statistic = variates.correlation(*self.names != SEMIPARTIAL);
        self.by(statistic)
    }

    fn by(self, statistic: Statistic) -> Unfinished<SurveyCorrelation> {
        replicated(&self.variables[0].cases.clone(), statistic, move |found| {
            let ([x, y], rules) = (self.variables.each_ref().map(|x| spoken(&x.label)), self.rules);
            let subject = text!("The {} between {x} and {y}", self.names.noun);
            let mut estimate = SurveyEstimate::new(&found, 0, self.names.symbol, subject, self.level)
                .shown_as(Notation::Coefficient, Scale::Fisher);
            estimate.verdict = Some(Arc::new(move |r, format| rules.verdict(r.abs(), format)));
            match estimate.value().is_nan() {
                true => Err(self.cause()),
                false => Ok(SurveyCorrelation { estimate, asked: self }),
            }
        })
    }

    /// Why there is no correlation.
    fn cause(&self) -> Fault {
        let [x, y] = &self.variables;
        match (must_correlate(x, y, &Comoments::of(x, y)), &self.given) {
            (Err(fault), _) => fault,
            (_, Some(given)) if given.fit().is_err() => unfitted(given),
            (_, Some(_)) => Fault::undefined(format!(
                "Nothing is left to correlate, because `{}` or `{}` can be worked out exactly from what is held constant.",
                x.label, y.label
            )),
            _ => without_weight(format!("`{}` or `{}` doesn't vary", x.label, y.label)),
        }
    }

    fn held(&self) -> Option<Prose> {
        Some(Prose::some_of(self.given.as_ref()?.predictors().into_iter().map(spoken), apa::MOST_LISTED))
    }
}

/// A correlation on the scale of Fisher's z, on which its test agrees with its interval.
pub fn fisher_test(estimate: &survey::Estimate) -> Combination {
    let r = estimate.value();
    let se = if r.abs() < PERFECT { estimate.se() / (1.0 - r * r) } else { f64::NAN };
    Combination { value: libm::atanh(r), se, df: estimate.df() }
}

pub struct SurveyCorrelation {
    estimate: SurveyEstimate,
    asked: Asked,
}

result! {
    /// A correlation whose sampling error allows for the design of the sample.
    #[pictured]
    SurveyCorrelation(it) as "Correlation": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.estimate.estimate.design_effect(),
        /// The degrees of freedom of its interval and its test.
        df: Number = it.test().df,
        /// The two-sided p-value of the test that the population's correlation is 0, on the scale of Fisher's z.
        p["p_value", "sig", "significance"]: PValue = it.sampling().error("p-value", it.test().p())?,
        /// Its square, which is a share of variance.
        r2["r_squared", "rsq", "determination"]: Proportion = it.value().powi(2),
        /// √(1 − r²): the share of the error of prediction that remains when the other variable is known.
        alienation["k"]: Proportion = alienation(it.value()),
        /// 1 − √(1 − r²): the share of the error of prediction that knowing the other variable removes.
        efficiency["forecasting_efficiency"]: Proportion = efficiency(it.value()),
    }
}

impl SurveyCorrelation {
    fn test(&self) -> Combination {
        fisher_test(&self.estimate.estimate)
    }

    fn direction(&self, shown: &Shown) -> Prose {
        let (r, p, asked) = (self.value(), self.test().p(), &self.asked);
        let [x, y] = asked.variables.each_ref().map(|x| spoken(&x.label));
        let slightly = if asked.rules.rank(r.abs(), shown.format) == 0 { "very slightly " } else { "" };
        let link = Sides::link(asked.variables.each_ref(), r > 0.0, slightly).unwrap_or_else(|| {
            text!("higher {x} goes with {slightly}{} {y}", if r > 0.0 { "higher" } else { "lower" })
        });
        let (is_significant, is_slight) =
            (apa::is_significant(p, asked.level), is_next_to_none(r, shown.format));
        let relation = if *asked.names == SPEARMAN { "rising or falling" } else { "straight-line" };
        let seen = match () {
            _ if is_slight => text!("this sample shows almost no {relation} relation between {x} and {y}"),
            _ if is_significant => link,
            _ => text!("in this sample {link}"),
        };
        let seen = match asked.held() {
            Some(held) => text!("With {held} held constant, {seen}"),
            None => seen.capitalized(),
        };
        let joiner = if is_significant == is_slight { "but" } else { "and" };
        match p.is_nan() {
            true => seen + ".",
            false => text!("{seen}, {joiner} the correlation is {}.", significance(p, asked.level)),
        }
    }
}

impl HasEstimate for SurveyCorrelation {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.estimate
    }
}

impl Pictured for SurveyCorrelation {
    fn plot(&self) -> Result<Plot, Fault> {
        plots::estimate::alone(self)
    }
}

impl Report for SurveyCorrelation {
    fn report(&self, page: &mut Page) {
        let (r, asked) = (self.value(), &self.asked);
        if r.abs() >= PERFECT {
            let value = format!("{} = {}", self.name(), page.digits.coefficient(r));
            headline_on(page, [value], self.sampling());
            return page.say("The correlation is perfect, so this sample shows no sampling error.");
        }
        let shown = self.estimate.headline(page, p_figure(self.test().p(), page.digits));
        page.say(self.direction(&shown));
        page.say(match asked.held().filter(|_| *asked.names == SEMIPARTIAL) {
            Some(held) => {
                let [x, y] = asked.variables.each_ref().map(|x| spoken(&x.label));
                text!(
                    "Beyond {held}, {x} accounts for {} of the variance in {y}.",
                    page.digits.percent(r * r)
                )
            }
            None => graded(r, asked.rules, &shown, false).into(),
        });
        design_cost(&self.estimate.estimate, "this correlation", page);
        let sides = match *asked.names {
            PHI => &asked.variables[..],
            POINT_BISERIAL => &asked.variables[1..],
            _ => &[],
        };
        page.caution(sides.iter().find_map(small_group));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, p, level) = (Shown::of(self, digits), self.test().p(), self.asked.level);
        let sign = if self.value() < 0.0 { "negative" } else { "positive" };
        let verdict = match apa::is_significant(p, level) {
            _ if p.is_nan() => "was".into(),
            true => format!("was {sign} and statistically significant,"),
            false => "was not statistically significant,".into(),
        };
        let subject = match self.asked.held() {
            Some(held) => {
                text!("With {held} held constant, {}", self.estimate.subject.clone().uncapitalized())
            }
            None => self.estimate.subject.clone(),
        };
        let symbol = Prose::from(self.asked.names.cited);
        let claim = text!("{subject} {verdict} {symbol} = {}", shown.value);
        Some(apa::sentence(claim, [apa::ci(&shown), apa::p_at(digits, p, level), apa::n(self.sampling())]))
    }
}
