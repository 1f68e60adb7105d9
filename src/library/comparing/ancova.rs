//! The analysis of covariance.

use std::ops::Range;

use super::effects::{EffectRow, effects_type};
use super::factorial::{Factorial, factorial_type};
use super::factors::{Factor, Factors};
use super::follow_up::Analysis;
use super::groups::{Grouped, Variation, name_the_groups, of_test};
use super::layout::{Layout, typed_call};
use crate::library::regression::predictors::{Model, Predictors, check_size, dummies};
use crate::library::regression::regress::{Coefficients, Regression, slope_only_for_one};
use crate::library::regression::weight::Weight;

use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::least_squares::{Design, Fit, SeparateLines};
use crate::stats::model::Term;
use crate::stats::one_way::{FTest, OneWay};
use crate::text::Form;
use crate::value::show::spelled;

builtins! {
    /// The analysis of covariance: whether groups differ once a pretest or other covariates are held
    /// constant.
    ///
    /// Use it to compare groups that were formed at random, where a covariate makes the test more sensitive.
    /// It fits parallel lines, one for each group, and compares them where every covariate is at its overall
    /// mean; a covariate that holds text counts with its groups' shares of the sample. Each source is tested
    /// after all the others. It can't make up for groups that differed beforehand.
    #[formula("adjusted mean = My − b·(Mx − overall Mx)")]
    #[formula("F = MS groups, adjusted / MS error")]
    #[search("analysis of covariance", "unianova", "emmeans", "adjusted means", "lsmeans", "covariate")]
    #[search("controlling for", "adjusting for", "anova with a covariate")]
    #[related(anova, post_hoc, regress, t_test)]
    #[example(
        r#"let method = rep(["book", "tutor"], times=[6, 6])"#,
        "let pre = [4, 6, 5, 7, 3, 8, 5, 7, 4, 6, 8, 5]",
        "let post = [5, 8, 6, 7, 4, 9, 8, 10, 6, 10, 11, 7]",
        "ancova(post, group=method, covariate=pre)",
    )]
    #[advice(name_the_groups)]
    #[noun("analysis of covariance")]
    ancova {
        /// One factor.
        fn(
            /// The scores, such as a posttest.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
            /// What to hold constant: a column, or several in square brackets.
            covariate: Predictors,
            level: Level,
        ) -> Ancova as ancova_type {
            Ancova::new(Grouped::new(y, group)?, covariate, level)?
        }

        /// Several factors.
        fn(
            /// The scores, such as a posttest.
            y: Scores,
            /// The columns that say which groups each score is in, in square brackets.
            group: Factors,
            /// What to hold constant: a column, or several in square brackets.
            covariate: Predictors,
        ) -> Factorial as factorial_type {
            Factorial::between(y, group, Some((covariate, USUAL_LEVEL)))?
        }
    }
}

fn ancova_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(slope_only_for_one(Ancova::ty(call)?, call.ty("covariate")))
}

#[derive(Clone)]
pub struct Ancova {
    pub data: Grouped,
    /// Its terms are the dummies of the groups, and then the covariates.
    pub regression: Regression,
    pub design: Design,
    /// Of the groups, after the covariates.
    pub test: FTest,
    lines: OnceLock<SeparateLines>,
    by_group: OnceLock<Vec<OneWay>>,
}

rows! {
    pub struct AdjustedMeans { group: Text, n: Count, mean: Number, adjusted: Number, se: Number, covariate: Number }
}

result! {
    /// An analysis of covariance.
    #[pictured]
    Ancova(it): Analysis {
        /// The F ratio of the groups, adjusted for the covariates.
        f["statistic"]: Number = of_test(&it.test, "F ratio", FTest::f)?,
        /// The p-value of the test that the adjusted means are equal in the population.
        p["p_value", "sig"]: PValue = of_test(&it.test, "p-value", FTest::p)?,
        /// The degrees of freedom of the groups.
        df1["df"]: Number = it.test.df1,
        /// The degrees of freedom of the error.
        df2: Number = it.test.df2,
        /// The groups' share of the variance that the covariates leave.
        partial_eta2["eta2", "partial_eta_squared"]: Proportion = it.partial_eta2()?,
        /// With one covariate: the slope that the groups' lines share.
        slope["b"]: Weight = it.regression.only_slope(it.covariates().start)?.field_of(it),
        /// The p-value of the test that the groups have the same slopes.
        slopes_p["homogeneity", "interaction"]: PValue = it.slopes_p()?,
        /// The number of cases used.
        n: Count = it.data.sums.n,
        /// Each group's size and mean, its adjusted mean with a standard error and, if there is one
        /// covariate and it holds numbers, its mean on that.
        means["adjusted", "emmeans"]: TableOf<AdjustedMeans> =
            (0..it.data.count()).map(|place| it.row(place)).collect(),
        /// The slope of each covariate, and each group's adjusted difference from the first.
        coefficients["coef", "slope", "slopes"]: TableOf<Coefficients> = it.regression.coefficients(),
        /// The source table.
        sources["table", "ss"]: TableOf<Variation> = it.sources(),
        /// The groups and each covariate, as an analysis of several factors gives them, with the 90% interval of partial
        /// eta squared.
        effects: Table as effects_type =
            EffectRow::tabulated(it.tests().into_iter().map(|(name, test)| EffectRow::of(name, &test)).collect(), false, true),
    }
}

impl Ancova {
    pub fn new(data: Grouped, covariates: Predictors, level: f64) -> Result<Self, Fault> {
        let mut model = Model::new(data.y.clone(), covariates)?;
        let (k, n, slopes) = (data.count(), data.sums.n, model.names.len());
        if n <= k + slopes {
            return Err(Fault::undefined(format!(
                "Comparing {} groups with {} takes at least {} cases, but there are only {}.",
                count(k),
                counted(slopes, "slope"),
                count(k + slopes + 1),
                count(n)
            )));
        }
        check_size(k - 1 + slopes, n)?;
        // With the groups first, a covariate that merely repeats them is the one that an error names.
        let (terms, names) = dummies(&data.group.label, (*data.group.categories).clone());
        model.design.terms.splice(..0, terms);
        model.names.splice(..0, names);
        let (design, regression) = (model.design.clone(), Regression::of(model, level)?);
        Ok(Self {
            test: regression.fit.test_of(0..k - 1),
            data,
            regression,
            design,
            lines: OnceLock::new(),
            by_group: OnceLock::new(),
        })
    }

    /// The places of the covariates' terms.
    pub fn covariates(&self) -> Range<usize> {
        self.data.count() - 1..self.regression.names.len()
    }

    pub fn lines(&self) -> &SeparateLines {
        let (fit, codes) = (&self.regression.fit, &self.data.group.categories.codes);
        self.lines.get_or_init(|| SeparateLines::of(&self.design, fit, codes, self.data.count()))
    }

    /// A covariate's term in each group.
    pub fn by_group(&self, term: usize) -> &OneWay {
        let of = |values: &[f64]| OneWay::of(values, &self.data.group.categories.codes, self.data.count());
        let sums = |term: &Term| match term {
            Term::Numbers(values) => of(values),
            dummy => of(&Vec::from_iter((0..self.data.sums.n).map(|case| dummy.value(case)))),
        };
        let all =
            self.by_group.get_or_init(|| self.design.terms[self.covariates()].iter().map(sums).collect());
        &all[term - self.covariates().start]
    }

    /// The distances from the lines, in each group.
    pub fn residuals(&self) -> OneWay {
        OneWay::of(
            &self.design.residuals(&self.regression.fit),
            &self.data.group.categories.codes,
            self.data.count(),
        )
    }

    /// The places of the covariates that hold numbers.
    pub fn measured(&self) -> impl Iterator<Item = usize> {
        self.covariates().filter(|&term| self.regression.names[term].contrast.is_none())
    }

    pub fn slopes_p(&self) -> Result<f64, Fault> {
        let test = self.lines().test;
        let cause = match test.f() {
            _ if test.df1 < 1.0 => "the covariates vary in only one group",
            _ if test.df2 < 1.0 => "the groups have too few cases",
            f if f.is_nan() => "parallel lines already fit every case",
            _ => return Ok(test.p()),
        };
        Err(Fault::undefined(format!("The groups' slopes can't be compared, because {cause}.")))
    }

    fn partial_eta2(&self) -> Result<f64, Fault> {
        let message = "The covariates account for all of the variance, so none is left for the groups.";
        Some(self.test.share()).filter(|share| !share.is_nan()).ok_or_else(|| Fault::undefined(message))
    }

    /// A group's adjusted mean by `fit`, and its standard error.
    pub fn adjusted(&self, fit: &Fit, place: usize) -> (f64, f64) {
        fit.at(&self.point(fit, place))
    }

    /// The values of the terms for a group at the covariates' means.
    fn point(&self, fit: &Fit, place: usize) -> Vec<f64> {
        let in_group = (1..self.data.count()).map(|code| f64::from(code == place));
        in_group.chain(fit.means[self.covariates()].iter().copied()).collect()
    }

    /// Its adjusted means, as the cells of these factors.
    pub fn layout(&self, factors: Vec<Factor>) -> Layout {
        let (fit, plain) = (&self.regression.fit, self.data.layout(factors));
        let points = Vec::from_iter((0..self.data.count()).map(|place| self.point(fit, place)));
        let means = Vec::from_iter(points.iter().map(|point| fit.at(point).0));
        let cells =
            plain.cells.adjusted(&means, fit.covariances_at(&points), self.test.residual, self.test.df2);
        Layout {
            cells,
            held: self.covariate_names().into_iter().cloned().collect(),
            call: self.call(),
            ..plain
        }
    }

    /// As it would be typed.
    pub fn call(&self) -> String {
        let typed =
            |name: &Label| if matches!(*name.form, Form::Name) { spelled(name) } else { name.code().into() };
        let covariates = match &Vec::from_iter(self.covariate_names().into_iter().map(typed))[..] {
            [only] => Label::from(&**only),
            all => Label::from(&*format!("[{}]", all.join(", "))),
        };
        let Grouped { y, group, .. } = &self.data;
        typed_call(
            "ancova",
            &[("", Some(&y.label)), ("group", Some(&group.label)), ("covariate", Some(&covariates))],
        )
    }

    pub fn row(&self, place: usize) -> AdjustedMeans {
        let (own, (adjusted, se)) =
            (self.data.sums.groups[place], self.adjusted(&self.regression.fit, place));
        let only = self.measured().next().filter(|_| self.covariates().len() == 1);
        let covariate = only.map_or(f64::NAN, |term| self.by_group(term).groups[place].mean);
        AdjustedMeans { group: self.data.value(place), n: own.n, mean: own.mean, adjusted, se, covariate }
    }

    /// The name and test of the groups, and then of each covariate.
    pub fn tests(&self) -> Vec<(String, FTest)> {
        let Regression { fit, names, .. } = &self.regression;
        let named = |terms: Range<usize>| (names[terms.start].predictor.to_string(), fit.test_of(terms));
        self.regression.predictors().into_iter().map(named).collect()
    }

    pub fn sources(&self) -> Vec<Variation> {
        let error = Variation::untested("error", self.test.residual, self.test.df2);
        self.tests().iter().map(|(name, test)| Variation::explained(name, test)).chain([error]).collect()
    }
}
