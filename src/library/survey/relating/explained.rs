//! The multiple correlation and the correlation ratio under a design: roots of a share of variance.

use super::anova::SurveyAnova;
use super::groups::Groups;
use super::inference::{tested, wald_remarks, why_untested};
use super::regress::SurveyRegression;
use crate::library::comparing::groups::{f_figures, graded_share};
use crate::library::correlation::eta::GroupMean;
use crate::library::regression::predictors::{Model, Predictors};
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::library::survey::prelude::*;
use crate::stats::one_way::FTest;
use crate::stats::survey::wald::Joint;

builtins! {
    multiple_r {
        /// From weighted covariances, with Wald's test.
        fn(
            /// The variable to predict.
            y: Scores,
            /// The predictors: a column, or several in square brackets. Text names groups.
            on: Predictors,
        ) -> Replicated<SurveyMultiple> {
            SurveyRegression::of((Model::new(y, on)?, 0), USUAL_LEVEL, SurveyMultiple)?
        }
    }

    eta {
        /// From weighted means, with Wald's test.
        fn(
            /// The scores whose variance is to be accounted for.
            y: Scores,
            /// The groups.
            group: Named<Grouping>,
        ) -> Replicated<SurveyEta> {
            SurveyAnova::of(Groups::one(y, group)?, None, USUAL_LEVEL, SurveyEta)?
        }
    }
}

struct SurveyMultiple(SurveyRegression);

struct SurveyEta(SurveyAnova);

result! {
    /// A multiple correlation whose test allows for the design of the sample.
    #[pictured]
    SurveyMultiple(it) as "MultipleCorrelation" {
        /// R, from 0 to 1.
        value["r"]: Proportion = it.explained().share.sqrt(),
        /// Its square: the share of the weighted variance that the predictors account for.
        r2["r_squared", "rsq"]: Proportion = it.explained().share,
        /// The p-value of Wald's test that the population's R is 0.
        p["p_value", "sig"]: PValue = it.explained().p()?,
        /// The number of cases used.
        n: Count = it.0.equation.found.cases.n(),
    }
}

result! {
    /// A correlation ratio whose test allows for the design of the sample.
    #[pictured]
    SurveyEta(it) as "CorrelationRatio" {
        /// Eta, from 0 to 1.
        value["eta"]: Proportion = it.explained().share.sqrt(),
        /// Its square: the share of the weighted variance that lies between the groups.
        eta2["eta_squared", "r2"]: Proportion = it.explained().share,
        /// The p-value of Wald's test that the groups' means are equal in the population.
        p["p_value", "sig"]: PValue = it.explained().p()?,
        /// The number of cases used.
        n: Count = it.0.found.cases.n(),
        /// The size of each group, and its weighted mean and SD.
        means["groups"]: TableOf<GroupMean> = it.0.group_means(),
    }
}

/// A share of the variance in `y`, with its test.
struct Explained<'a> {
    symbol: &'static str,
    noun: &'static str,
    y: &'a Label,
    by: Vec<&'a Label>,
    share: f64,
    test: FTest,
    joint: &'a Joint,
    found: &'a Surveyed,
}

impl SurveyMultiple {
    fn explained(&self) -> Explained<'_> {
        let it = &self.0.equation;
        Explained {
            symbol: "R",
            noun: "multiple correlation",
            y: &it.model.y.label,
            by: it.model.predictors(),
            share: it.summary.r2[1],
            test: it.test_of(it.slopes()),
            joint: &it.joint,
            found: &it.found,
        }
    }
}

impl SurveyEta {
    fn explained(&self) -> Explained<'_> {
        let it = &self.0;
        Explained {
            symbol: "eta",
            noun: "correlation ratio",
            y: &it.groups.y.label,
            by: vec![&it.groups.factors[0].label],
            share: it.effects[0].share,
            test: it.effects[0].test,
            joint: &it.joint,
            found: &it.found,
        }
    }
}

impl Explained<'_> {
    fn p(&self) -> Result<f64, Fault> {
        tested(self.joint, &self.test, FTest::p)
    }

    fn predictors(&self) -> Prose {
        Prose::some_of(self.by.iter().copied().map(spoken), apa::MOST_LISTED)
    }

    fn report(&self, page: &mut Page) {
        let (digits, symbol, by) = (page.digits, self.symbol, self.predictors());
        let [root, share] = [self.share.sqrt(), self.share].map(|x| digits.coefficient(x));
        let figures = [format!("{symbol} = {root}"), format!("{symbol}² = {share}")];
        headline(page, figures.into_iter().chain(f_figures(&self.test, digits)), &self.found.cases);
        page.say(text!(
            "In all, {} of the variance in {} goes with {by}, which is {}.",
            as_percent(self.share, digits),
            spoken(self.y),
            graded_share(self.share, digits)
        ));
        page.say(match self.p() {
            Ok(p) => format!("With the design allowed for, that is {}.", significance(p, USUAL_LEVEL)),
            Err(_) => format!("There is no test, because {}.", why_untested(self.joint)),
        });
        page.caution(few_clusters(self.joint.df));
        wald_remarks(self.joint, self.found, &[(by, self.test)], USUAL_LEVEL, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (y, by, value) = (spoken(self.y), self.predictors(), digits.coefficient(self.share.sqrt()));
        let claim = text!("The {} of {y} with {by} was {} = {value}", self.noun, apa::symbol(self.symbol));
        let figures = apa::f_test(&self.test, digits).into_iter().chain([apa::n_of(&self.found.cases)]);
        Some(apa::sentence(claim, figures))
    }
}

impl Pictured for SurveyMultiple {
    fn plot(&self) -> Result<Plot, Fault> {
        self.0.plot()
    }
}

impl Pictured for SurveyEta {
    fn plot(&self) -> Result<Plot, Fault> {
        self.0.plot()
    }
}

impl Report for SurveyMultiple {
    fn report(&self, page: &mut Page) {
        self.explained().report(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.explained().apa(digits)
    }
}

impl Report for SurveyEta {
    fn report(&self, page: &mut Page) {
        self.explained().report(page);
        page.grid(self.0.means_grid(page.digits));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.explained().apa(digits)
    }
}
