//! The analysis of variance in all its forms, and the result of the one with one factor.

use super::effects::{EffectRow, effects_type};
use super::factorial::{Factorial, Sphericity, factorial_type};
use super::factors::{AnyFactors, Factors, Measures};
use super::follow_up::Analysis;
use super::groups::{
    Grouped, Variation, explain_f, f_figures, graded_share, name_the_groups, of_test, residuals,
};
use crate::library::cautions::selection::same_rows;
use crate::library::cautions::shrunken;
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::one_way::{FTest, unequal_spreads};

builtins! {
    /// The analysis of variance: whether the means of groups, or of repeated measures, differ by more than chance.
    ///
    /// With one column of groups, the F test assumes that scores spread about equally in each; where they clearly don't,
    /// Welch's test is reported instead. Eta squared is the share of the variance that lies between the groups in this
    /// sample, and omega squared estimates it for the population.
    ///
    /// Several columns in `group=` are crossed. Each main effect and interaction is tested after all the others, with
    /// Type III sums of squares, and partial eta squared has a 90% interval (Steiger, 2004). Where the cells' spreads
    /// clearly differ, the reading goes by Welch's test in the form of Johansen (1980).
    ///
    /// A table in place of the scores holds repeated measures, with a row for each person. Their tests have the
    /// correction of Greenhouse and Geisser (1959), and Mauchly's (1940) test stands beside it. Their size is graded by
    /// generalized eta squared (Olejnik and Algina, 2003).
    #[formula("F = MS between / MS within")]
    #[formula("η² = SS between / SS total")]
    #[formula("ω² = (SS between − (k − 1)·MS within) / (SS total + MS within)")]
    #[search("aov", "oneway", "oneway.test", "f_oneway", "analysis of variance", "f test", "omega squared")]
    #[search("compare", "compare means", "difference", "differ", "different", "means of several groups")]
    #[search("effect size")]
    #[search("one way anova", "affect", "affects", "influence", "influences", "effect of", "impact of")]
    #[search("influence of", "comparison")]
    #[search("two way anova", "2 way anova", "three way anova", "factorial anova", "repeated measures", "rm anova")]
    #[search("repeated measures anova", "mixed anova", "mauchly", "sphericity", "aov_ez", "ezANOVA", "simple effects")]
    #[related(post_hoc, contrast, t_test, ancova, eta)]
    #[example(
        r#"let method = rep(["book", "lecture", "tutor"], times=[5, 5, 5])"#,
        "let mark = [4, 6, 5, 7, 3, 6, 8, 5, 7, 9, 9, 7, 10, 8, 11]",
        "anova(mark, group=method)",
    )]
    #[example(
        r#"let method = rep(["book", "tutor"], times=[10, 10])"#,
        r#"let year = rep(["first", "second", "first", "second"], times=[5, 5, 5, 5])"#,
        "let mark = [4, 6, 5, 7, 3, 6, 8, 5, 7, 6, 9, 11, 10, 8, 11, 7, 6, 8, 7, 9]",
        "anova(mark, group=[method, year])",
    )]
    #[example(
        "let before = [12, 15, 11, 18, 14, 16, 10, 13, 17, 12]",
        "let during = [14, 16, 15, 19, 17, 15, 13, 13, 20, 15]",
        "let after = [15, 19, 14, 22, 18, 19, 12, 16, 21, 14]",
        "anova([before, during, after])",
    )]
    #[advice(name_the_groups)]
    #[advice(name_the_design)]
    #[noun("analysis of variance")]
    anova {
        /// One factor.
        fn(
            /// The scores.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
        ) -> Anova {
            Anova::new(Grouped::new(y, group)?)?
        }

        /// Several factors.
        fn(
            /// The scores.
            y: Scores,
            /// The columns that say which groups each score is in, in square brackets.
            group: Factors,
        ) -> Factorial as factorial_type {
            Factorial::between(y, group, None)?
        }

        /// Repeated measures, with or without groups.
        fn(
            /// A column for each time or condition.
            measures: Measures,
            /// Which group each person is in: a column, or several in square brackets.
            group: Option<AnyFactors>,
            /// The repeated factors and their numbers of levels, as in `[time = 2, task = 3]`. The last changes from
            /// each column to the next. Without it there is one, which is called `measure`.
            within: Option<Setting<Table>>,
            /// The correction for sphericity.
            method: Sphericity = "greenhouse_geisser",
        ) -> Factorial as factorial_type {
            Factorial::repeated(measures, group, within, method)?
        }
    }
}

/// For repeated measures in rows, and for a covariate.
fn name_the_design(site: &Site, error: Diagnostic) -> Diagnostic {
    let named = |names: &[&str]| {
        site.written.iter().find(|it| it.name.as_deref().is_some_and(|name| names.contains(&name)))
    };
    let is_column = |written: &Written| matches!(written.ty.plain(), Type::Column(..));
    let (unnamed, anew) =
        (site.unnamed(), |message: String| Diagnostic::new(Code::WrongArguments, site.span, message));
    match (&unnamed[..], named(&["group"])) {
        ([y, ..], _)
            if is_column(y)
                && let Some(given) = named(&["within", "id", "subject", "person"]) =>
        {
            let time = named(&["within"]).filter(|it| it.ty.rows().is_some()).map_or("time", |it| &*it.text);
            let id = named(&["id", "subject", "person"]).map_or("id", |it| &*it.text);
            anew(format!("`anova` takes repeated measures as columns, with one row for each person, but `{}` is one column.", y.text))
                .also(given.span, "for repeated measures")
                .help(format!("Make those columns first, as in `use wide(data, id={id}, names={time}, values={})`, and give them to `anova`.", y.text))
        }
        ([a, b], None) if [a, b].iter().all(|it| matches!(it.ty, Type::Record(_))) => {
            anew("`anova` compares means. To test one fitted model against another, use `compare`.".into())
                .fix(site.span, format!("compare({}, {})", a.text, b.text))
        }
        ([_], Some(_)) if named(&["covariate", "covariates"]).is_some() => {
            let arguments = site.written.iter().filter(|it| site.span.contains(it.span)).map(|it| {
                match it.name.as_deref() {
                    Some(name) => format!("{}={}", name.replace("covariates", "covariate"), it.text),
                    None => it.text.to_string(),
                }
            });
            anew("`anova` takes no covariate.".into())
                .help("`ancova` does.")
                .fix(site.span, format!("ancova({})", Vec::from_iter(arguments).join(", ")))
        }
        _ => error,
    }
}

pub struct Anova {
    pub data: Grouped,
    pub test: FTest,
}

rows! {
    struct Means { group: Text, n: Count, mean: Number, sd: Number }
}

result! {
    /// An analysis of variance.
    #[pictured]
    Anova(it): Analysis {
        /// The F ratio.
        f["statistic"]: Number = of_test(&it.test, "F ratio", FTest::f)?,
        /// The p-value of the test that the groups' means are equal in the population.
        p["p_value", "sig"]: PValue = of_test(&it.test, "p-value", FTest::p)?,
        /// The degrees of freedom between the groups.
        df1["df"]: Number = it.test.df1,
        /// The degrees of freedom within the groups.
        df2: Number = it.test.df2,
        /// The share of the variance that lies between the groups.
        eta2["eta_squared", "r2"]: Proportion = it.data.sums.eta_squared(),
        /// That share, minus what chance adds to it. It is negative if F is below 1.
        omega2["omega_squared"]: Coefficient = it.data.sums.omega_squared(),
        /// The F ratio of Welch's test, which doesn't assume equal spreads.
        welch_f: Number = it.welch()?.f(),
        /// The p-value of Welch's test.
        welch_p["welch"]: PValue = it.welch()?.p(),
        /// The number of cases used.
        n: Count = it.data.sums.n,
        /// The size, mean and SD of each group.
        means["groups"]: TableOf<Means> = (0..it.data.count()).map(|place| it.row(place)).collect(),
        /// The source table, between and within the groups.
        sources["table", "ss"]: TableOf<Variation> = it.sources(),
        /// Each score minus its group's mean.
        residuals["resid"]: PerRow = residuals(&it.data.y, &it.data.group.categories.codes, &it.data.sums),
        /// The one effect, as an analysis of several factors gives it, with the 90% interval of eta squared.
        effects: Table as effects_type = it.effects(),
    }
}

impl Anova {
    fn new(data: Grouped) -> Result<Self, Fault> {
        must_vary(&data.y, &data.sums.whole(), "there are no differences to test")?;
        Ok(Self { test: data.sums.test(), data })
    }

    fn welch(&self) -> Result<FTest, Fault> {
        let test = self.data.sums.welch().filter(|test| test.f().is_finite());
        test.ok_or_else(|| {
            let groups = &self.data.sums.groups;
            let cause = match groups.iter().position(|group| group.n == 1 || group.squares == 0.0) {
                Some(place) if groups[place].n == 1 => {
                    format!(", but {} has only 1 case", self.data.name(place))
                }
                Some(place) => format!(", but the scores in {} don't vary", self.data.name(place)),
                None => String::new(),
            };
            Fault::undefined(format!(
                "Welch's test needs several cases, with some spread, in every group{cause}."
            ))
        })
    }

    /// Welch's test, if the spreads differ enough for it to be the one to go by.
    pub fn needed_welch(&self) -> Option<FTest> {
        unequal_spreads(&self.data.sums.groups).and_then(|_| self.welch().ok())
    }

    pub fn format(&self, digits: Digits) -> Format {
        digits.scaled(self.data.sums.whole().sd(Divisor::N))
    }

    fn row(&self, place: usize) -> Means {
        let group = self.data.sums.groups[place];
        Means {
            group: self.data.value(place),
            n: group.n,
            mean: group.mean,
            sd: group.sd(Divisor::NMinusOne),
        }
    }

    fn effects(&self) -> Table {
        let row = EffectRow::of(self.data.group.label.to_string(), &self.test).with_welch(self.welch().ok());
        EffectRow::tabulated(vec![row], false, false)
    }

    fn sources(&self) -> Vec<Variation> {
        let FTest { residual, df1, df2, .. } = self.test;
        vec![
            Variation::explained("between groups", &self.test),
            Variation::untested("within groups", residual, df2),
            Variation::untested("total", self.data.sums.total(), df1 + df2),
        ]
    }

    fn read(&self, show: impl Fn(f64) -> String, page: &mut Page) {
        let (Grouped { y, sums, .. }, digits) = (&self.data, page.digits);
        let (y, k) = (spoken(&y.label), count(self.data.count()));
        if sums.between == 0.0 {
            return page.say(text!(
                "The {k} groups have the same mean of {y}, {}. That doesn't prove that their \
                 populations do.",
                show(sums.mean)
            ));
        }
        let [low, high] = self
            .data
            .ends(|place| sums.groups[place].mean)
            .map(|place| format!("{} ({})", show(sums.groups[place].mean), self.data.tag(place)));
        page.say(text!("The means of {y} in the {k} groups run from {low} to {high}."));
        if sums.within == 0.0 {
            return page.say(
                "Within each group everyone has the same value, so the groups account for all \
                 of the variance, and there is no error to test them against.",
            );
        }
        let welch = self.needed_welch();
        let (p, are_two) = (welch.unwrap_or(self.test).p(), self.data.count() == 2);
        page.say(format!(
            "{} {} {}{}.",
            if welch.is_some() { "By Welch's test, the" } else { "The" },
            if are_two { "difference is" } else { "differences are" },
            significance(p, USUAL_LEVEL),
            match apa::is_significant(p, USUAL_LEVEL) {
                true if are_two => "",
                true => ", though F doesn't say which pairs of groups differ",
                false => ", which doesn't prove that the populations' means are equal",
            }
        ));
        let population = match sums.omega_squared() {
            omega if omega > 0.0 => format!(
                "Allowing for chance, the estimate for the population is {} (omega²)",
                as_percent(omega, digits)
            ),
            _ => format!(
                "Groups formed at random would account for {} on average",
                as_percent(self.test.chance_share(), digits)
            ),
        };
        page.say(format!(
            "The groups account for {} of the variance, {}. {population}.",
            as_percent(sums.eta_squared(), digits),
            graded_share(sums.eta_squared(), digits),
        ));
        if apa::is_significant(p, USUAL_LEVEL) && !are_two {
            page.say(text!(
                "⟦To compare the pairs, type `post_hoc({}){}`.⟧",
                self.data.call(),
                same_rows(&self.data.y)
            ));
        }
    }

    /// Spreads that don't differ clearly may still decide the verdict.
    fn disagreement(&self, digits: Digits) -> Option<String> {
        let welch = self.welch().ok()?.p();
        let [usual, other] = [self.test.p(), welch].map(|p| apa::is_significant(p, USUAL_LEVEL));
        (usual != other).then(|| {
            format!(
                "Welch's (1951) test, which doesn't assume equal spreads, gives {}. The two tests disagree, so the \
                 evidence is unclear.",
                digits.p(welch)
            )
        })
    }

    fn spreads_note(&self, digits: Digits) -> Option<String> {
        let [narrow, wide] = unequal_spreads(&self.data.sums.groups)?
            .map(|place| format!("{} ({})", digits.measure(self.row(place).sd), self.data.tag(place)));
        let next = match self.welch() {
            Ok(_) => {
                "So the first line gives Welch's (1951) test, which doesn't. The table has the usual test."
                    .into()
            }
            Err(fault) => format!("Take its p-value as rough. {}", fault.message),
        };
        Some(format!(
            "The SDs run from {narrow} to {wide}, but the usual F test assumes equal spreads. {next}"
        ))
    }
}

impl Report for Anova {
    fn report(&self, page: &mut Page) {
        let (sums, digits) = (&self.data.sums, page.digits);
        let shares = [("eta²", sums.eta_squared()), ("omega²", sums.omega_squared())]
            .map(|(name, share)| format!("{name} = {}", digits.coefficient(share)));
        let mut test = f_figures(&self.needed_welch().unwrap_or(self.test), digits);
        if let (Some(_), Some(f)) = (self.needed_welch(), test.first_mut()) {
            f.insert_str(0, "Welch's ");
            page.method(
                "Where the groups' variances differed, the analysis of variance used Welch's (1951) test.",
            );
        }
        headline(page, test.into_iter().chain(shares), &self.data.y.cases);
        let format = self.format(digits);
        page.grid(self.data.grid(&["mean", "SD"], |place| {
            let Means { mean, sd, .. } = self.row(place);
            vec![format.show(mean), format.show(sd)]
        }));
        page.titled_grid("Sources of variance", Variation::grid(self.sources(), digits));
        self.read(|x| format.show(x), page);
        page.caution(self.data.few_cases(&self.test, digits));
        page.caution(self.data.long_tail(digits));
        page.caution(shrunken::between(&self.data.y, &self.data.sums.groups, digits));
        page.notes.extend(self.spreads_note(digits).or_else(|| self.disagreement(digits)).map(Prose::from));
    }

    fn explain(&self, page: &mut Page) {
        let (sums, digits) = (&self.data.sums, page.digits);
        page.equation(
            "M",
            [
                text!("the mean of {} in all groups", spoken(&self.data.y.label)),
                digits.worked(sums.mean).into(),
            ],
        );
        let mut grid =
            self.data.grid(&["mean", "between: n·(mean − M)²", "within: Σ(Y − mean)²"], |place| {
                let Moments { n, mean, squares } = sums.groups[place];
                [mean, n as f64 * (mean - sums.mean).powi(2), squares].map(|x| digits.worked(x)).into()
            });
        let [between, within, total, error, eta2, omega2] = [
            sums.between,
            sums.within,
            sums.total(),
            sums.within / self.test.df2,
            sums.eta_squared(),
            sums.omega_squared(),
        ]
        .map(|x| digits.worked(x));
        grid.row(["SS", &count(sums.n), "", &between, &within]);
        page.grid(grid);
        explain_f(&self.test, ["between", "within"], page);
        page.equation("η²", ["SS between / SS total".into(), format!("{between} / {total}"), eta2]);
        let filled = format!("({between} − {} × {error}) / ({total} + {error})", self.test.df1);
        page.equation(
            "ω²",
            ["(SS between − (k − 1)·MS within) / (SS total + MS within)".into(), filled, omega2],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
