//! Analyses of variance and covariance under a design, by Wald tests of the groups' weighted means.

use super::equation::weight_estimate;
use super::groups::{Described, Groups, pooled_sd};
use super::inference::{described, tested};
use crate::diagnostic::limits::MODEL_TERMS;
use crate::library::cautions::Whole;
use crate::library::comparing::factorial::{figure_names, means_type};
use crate::library::comparing::factors::{Factors, levels_of};
use crate::library::correlation::eta::GroupMean;
use crate::library::regression::outline::Outline;
use crate::library::regression::predictors::{Model, Predictors, TermName, places_of};
use crate::library::regression::regress::slope_only_for_one;
use crate::library::regression::weight::Weight;
use crate::library::significance::USUAL_LEVEL;
use crate::library::survey::prelude::*;
use crate::stats::factorial::{Part as Role, all_effects};
use crate::stats::least_squares::Link;
use crate::stats::model::algebra::Matrix;
use crate::stats::one_way::FTest;
use crate::stats::survey::wald::{Combination, Joint};

builtins! {
    anova {
        /// The weighted means of one factor, with Wald's test.
        fn(
            /// The scores.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
        ) -> Replicated<SurveyAnova> as analysis_type {
            SurveyAnova::of(Groups::one(y, group)?, None, USUAL_LEVEL, |fit| fit)?
        }

        /// The weighted means of several factors, with Wald's tests.
        fn(
            /// The scores.
            y: Scores,
            /// The columns that say which groups each score is in, in square brackets.
            group: Factors,
        ) -> Replicated<SurveyAnova> as analysis_type {
            SurveyAnova::of(Groups::several(y, group)?, None, USUAL_LEVEL, |fit| fit)?
        }
    }

    ancova {
        /// The adjusted, weighted means of one factor, with Wald's test.
        fn(
            /// The scores, such as a posttest.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
            /// What to hold constant: a column, or several in square brackets.
            covariate: Predictors,
            level: Level,
        ) -> Replicated<SurveyAnova> as analysis_type {
            SurveyAnova::of(Groups::one(y, group)?, Some(covariate), level, |fit| fit)?
        }

        /// The adjusted, weighted means of several factors, with Wald's tests.
        fn(
            /// The scores, such as a posttest.
            y: Scores,
            /// The columns that say which groups each score is in, in square brackets.
            group: Factors,
            /// What to hold constant: a column, or several in square brackets.
            covariate: Predictors,
        ) -> Replicated<SurveyAnova> as analysis_type {
            SurveyAnova::of(Groups::several(y, group)?, Some(covariate), USUAL_LEVEL, |fit| fit)?
        }
    }
}

fn is_factorial(call: &CallTypes) -> bool {
    matches!(call.ty("group").plain(), Type::Table(..))
}

fn analysis_type(call: &CallTypes) -> Result<Type, Fault> {
    let is_single = call.ty("group").table().is_none_or(|table| table.columns.len() == 1);
    let covariate = call.argument("covariate");
    let whole = SurveyAnova::ty(call)?.with_fields(|name| match name {
        "f" | "p" | "df1" | "df2" | "partial_eta2" => is_single,
        "eta2" => is_single && covariate.is_none(),
        "slope" | "slopes_p" => covariate.is_some(),
        _ => true,
    });
    Ok(covariate.into_iter().fold(whole, |whole, given| slope_only_for_one(whole, &given.ty)))
}

/// As the ordinary analyses have it, which call the column of a single factor `group`.
fn cells_type(call: &CallTypes) -> Result<Type, Fault> {
    if is_factorial(call) {
        return means_type(call);
    }
    let figures = figure_names(&[], call.argument("covariate").is_some()).into_iter();
    let columns = figures.map(|name| (name, Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new(
        [("group".to_string(), Content::of(Kind::Text))].into_iter().chain(columns),
    )))
}

/// A main effect, an interaction or a covariate.
pub struct Effect {
    pub variables: Vec<Label>,
    /// The places of its factors. A covariate has none.
    pub factors: Vec<usize>,
    pub test: FTest,
    /// Partial eta squared.
    pub share: f64,
}

pub struct SurveyAnova {
    pub groups: Groups,
    pub covariates: Vec<TermName>,
    /// The adjusted means, the slopes, and then how each cell's own slopes differ from the first cell's.
    pub found: Surveyed,
    /// Of the means and the slopes.
    pub joint: Joint,
    pub described: Vec<Described>,
    pub effects: Vec<Effect>,
    /// Within the groups, before any adjustment.
    pub sd: f64,
    pub sampling: Sampling,
}

rows! {
    struct EffectRow { effect: Text, f: Number, df1: Number, df2: Number, p: PValue, partial_eta2: Proportion }
}

result! {
    /// An analysis of variance or covariance whose tests allow for the design of the sample.
    #[pictured]
    SurveyAnova(it) {
        /// With one factor: the F ratio of Wald's test.
        f["statistic"]: Number = tested(&it.joint, &it.effects[0].test, FTest::f)?,
        /// With one factor: the p-value of the test that the groups' means are equal in the population.
        p["p_value", "sig"]: PValue = tested(&it.joint, &it.effects[0].test, FTest::p)?,
        /// With one factor: the degrees of freedom of the groups.
        df1["df"]: Number = it.effects[0].test.df1,
        /// With one factor: the degrees of freedom of the error.
        df2: Number = tested(&it.joint, &it.effects[0].test, |test| test.df2)?,
        /// The share of the weighted variance that lies between the groups.
        eta2["eta_squared", "r2"]: Proportion = it.effects[0].share,
        /// The groups' share of the weighted variance that any covariates leave.
        partial_eta2["partial_eta_squared"]: Proportion = it.effects[0].share,
        /// With one covariate: the slope that the groups' lines share.
        slope["b"]: SurveyEstimate = it.slope()?,
        /// The p-value of the test that the groups have the same slopes.
        slopes_p["homogeneity", "interaction"]: PValue = it.slopes_p()?,
        /// The number of cases used.
        n: Count = it.found.cases.n(),
        /// The size of each group, its weighted mean and SD, and any adjusted mean. The standard error is that of the
        /// adjusted mean if there is one.
        means["groups", "cells", "adjusted", "emmeans"]: Table as cells_type = it.means_table(),
        /// Each main effect and interaction, and then any covariate.
        effects["table", "anova_table"]: TableOf<EffectRow> = it.effects.iter().map(Effect::row).collect(),
    }
}

impl Effect {
    pub fn name(&self) -> String {
        Vec::from_iter(self.variables.iter().map(|label| &**label)).join(" × ")
    }

    fn row(&self) -> EffectRow {
        let Self { test, share, .. } = self;
        EffectRow {
            effect: self.name(),
            f: test.f(),
            df1: test.df1,
            df2: test.df2,
            p: test.p(),
            partial_eta2: *share,
        }
    }
}

/// For each effect: its variables, the places of its factors, and its contrasts of the means and the slopes.
fn hypotheses(groups: &Groups, covariates: &[TermName]) -> Vec<(Vec<Label>, Vec<usize>, Matrix)> {
    let (cells, width) = (groups.count(), groups.count() + covariates.len());
    let of_factors = all_effects(groups.factors.len(), 0).into_iter().map(|roles| {
        let factors = Vec::from_iter((0..roles.len()).filter(|&at| roles[at] == Role::Compared));
        let labels = factors.iter().map(|&at| groups.factors[at].label.clone()).collect();
        (labels, factors, groups.contrasts(&roles).resize_horizontally(width, 0.0))
    });
    let of_covariates = places_of(covariates).into_iter().map(|terms| {
        let chosen =
            Matrix::from_fn(terms.len(), width, |row, at| f64::from(cells + terms.start + row == at));
        (vec![covariates[terms.start].predictor.clone()], vec![], chosen)
    });
    of_factors.chain(of_covariates).collect()
}

impl SurveyAnova {
    pub fn of<R: 'static>(
        groups: Groups,
        covariate: Option<Predictors>,
        level: f64,
        result: impl FnOnce(Self) -> R + Send + 'static,
    ) -> Result<Unfinished<R>, Fault> {
        let model = covariate.map(|covariate| Model::new(groups.y.clone(), covariate)).transpose()?;
        let (terms, covariates) =
            model.clone().map_or((vec![], vec![]), |model| (model.design.terms, model.names));
        let (cells, fit) = groups.fitted(&terms)?;
        if fit.error_variance().is_nan() || fit.error_variance() < 1e-12 * fit.within_variance() {
            let cause = match fit.line {
                None => {
                    "A covariate doesn't vary within the groups, or can be worked out from the others, so its slope can't be found."
                }
                Some(_) => {
                    "The groups and the covariates predict every score exactly, so there is no error to test against."
                }
            };
            return Err(model.and_then(|model| model.fit().err()).unwrap_or(Fault::undefined(cause)));
        }
        let (hypotheses, width) = (hypotheses(&groups, &covariates), groups.count() + terms.len());
        let mut figures = groups.figures(&fit);
        figures.push(pooled_sd(fit.within_variance(), groups.y.len(), groups.count()));
        figures.extend(hypotheses.iter().map(|(.., contrasts)| fit.share(contrasts)));
        let has_gaps = !terms.is_empty() && groups.count() * (terms.len() + 1) <= MODEL_TERMS;
        let statistic = cells.statistic(move |fit| {
            [fit.adjusted(), fit.slopes(), if has_gaps { fit.slope_gaps() } else { vec![] }].concat()
        });
        Ok(described(&groups.y.cases.clone(), statistic, figures, move |found, figures| {
            let joint = Joint::of((0..width).map(|place| found.pooled.estimate(place)), width - 1);
            let (described, rest) = groups.described(&figures);
            let effect = |((variables, factors, contrasts), &share): ((_, _, Matrix), &f64)| Effect {
                variables,
                factors,
                test: joint.test(&contrasts),
                share,
            };
            let effects = hypotheses.into_iter().zip(&rest[1..]).map(effect).collect();
            let sampling = Sampling::of(&found.cases, level);
            Ok(result(Self { sd: rest[0], groups, covariates, found, joint, described, effects, sampling }))
        }))
    }

    fn slope(&self) -> Result<SurveyEstimate, Fault> {
        let term =
            Outline { names: &self.covariates, earlier: 0, level: self.sampling.level }.only_slope()?;
        let (place, factors) = (self.groups.count() + term, self.groups.factors.iter());
        let Combination { value, se, df } = self.joint.one(place);
        let weight = Weight {
            value,
            se,
            df,
            link: Link::Identity,
            is_robust: false,
            held: factors.map(|factor| TermName::of_numbers(factor.label.clone())).collect(),
            term: Some(self.covariates[term].clone()),
            outcome: self.groups.y.label.clone(),
            sampling: self.sampling.clone(),
            whole: Whole::default(),
        };
        Ok(weight_estimate(
            weight,
            self.found.pooled.estimate(place).with_df(self.joint.df),
            &self.found.cases,
        ))
    }

    /// The test that the groups have the same slopes, if each has slopes of its own.
    pub fn slopes_test(&self) -> Option<FTest> {
        let gaps = self.joint.values.len()..self.found.pooled.values().len();
        (!gaps.is_empty()).then_some(())?;
        let joint = Joint::of(gaps.clone().map(|place| self.found.pooled.estimate(place)), gaps.end - 1);
        Some(joint.test_of(0..gaps.len())).filter(|test| test.f().is_finite())
    }

    fn slopes_p(&self) -> Result<f64, Fault> {
        let message = "The slopes can't be compared, because the groups are too many or too small for each to have its own.";
        self.slopes_test().map(|test| test.p()).ok_or(Fault::undefined(message))
    }

    pub fn group_means(&self) -> Vec<GroupMean> {
        let row =
            |(cell, &Described { n, mean, sd })| GroupMean { group: self.groups.name(cell), n, mean, sd };
        self.described.iter().enumerate().map(row).collect()
    }

    fn means_table(&self) -> Table {
        let (factors, cells) = (&self.groups.factors, 0..self.groups.count());
        let headers = match self.groups.is_factorial {
            true => Vec::from_iter(factors.iter().map(|factor| factor.label.to_string())),
            false => vec!["group".into()],
        };
        let levels = headers.iter().enumerate().map(|(at, header)| {
            let name = |cell| Cell::Text(factors[at].levels[levels_of(cell, factors)[at]].as_str().into());
            NamedColumn::new(header.as_str(), Cells::collect(Kind::Text, cells.clone().map(name)))
        });
        let rows = Vec::from_iter(self.described.iter().enumerate().map(|(cell, own)| {
            let adjusted = self.joint.one(cell);
            [own.n as f64, own.mean, own.sd, adjusted.se, adjusted.value]
        }));
        let names = figure_names(&headers, !self.covariates.is_empty()).into_iter().enumerate();
        let figures =
            names.map(|(at, name)| NamedColumn::new(name, Vec::from_iter(rows.iter().map(|row| row[at]))));
        Table::new(levels.chain(figures).collect())
    }
}
