//! Levene's test of equal spreads.

use super::effect::{Effect, Measure, differed, ratio};
use crate::library::cautions::Whole;
use crate::library::comparing::factors::{Factors, crossed};
use crate::library::comparing::groups::{Grouped, SMALL_GROUP, explain_f, f_figures, name_the_groups};
use crate::library::plots::groups;
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::library::significance::significance;
use crate::library::working::case_lines;
use crate::stats::nonparametric::spreads::{Spread, distances, pooled_error_rate, ratio_interval};
use crate::stats::one_way::{FTest, OneWay, split, unequal_spreads};
use crate::stats::order::median;

builtins! {
    /// Levene's test: whether scores spread equally in several groups.
    ///
    /// Student's t test and the usual F test assume that they do. Levene's (1960) test is an analysis of variance of
    /// each score's distance from the centre of its group. The centre is the median, as Brown and Forsythe (1974)
    /// advise, because that holds up for skewed scores.
    ///
    /// Small samples hide differences that matter, and large ones reveal differences that don't. So the reading
    /// also gives Box's (1954) estimate of how often a test that assumes equal spreads would go wrong. The ratio
    /// compares the widest group with the narrowest by their mean distances from the median. Its interval is that of
    /// Bonett and Seier (2003), with Bonferroni's correction for the number of pairs of groups.
    #[formula("F = MS between / MS within, of the distances |score − the centre of its group|")]
    #[search("levene test", "levene's test", "levenetest", "brown forsythe", "homogeneity of variance", "robvar")]
    #[search("equal variances", "equality of variances")]
    #[related(t_test, anova, shapiro, sd)]
    #[example(
        r#"let class = rep(["mixed", "streamed"], times=[8, 8])"#,
        "let mark = [35, 72, 51, 88, 43, 64, 29, 79, 58, 62, 55, 66, 60, 53, 64, 59]",
        "levene(mark, group=class)",
    )]
    #[advice(name_the_groups)]
    #[noun("test of equal variances")]
    levene {
        /// One factor.
        fn(
            /// The scores.
            y: Scores,
            /// Which group each score is in.
            group: Named<Grouping>,
            /// The centre of a group. `"mean"` gives the test that SPSS prints beside a t test.
            method: Centre = "median",
            level: Level,
        ) -> Levene {
            Levene::new(Grouped::new(y, group)?, false, method, level)?
        }

        /// Several factors. Each combination of their levels is a group.
        fn(
            /// The scores.
            y: Scores,
            /// The columns that say which groups each score is in, in square brackets.
            group: Factors,
            /// The centre of a group.
            method: Centre = "median",
            level: Level,
        ) -> Levene {
            let (cells, factors) = crossed(&group, &y.cases)?;
            Levene::new(Grouped::new(y, cells)?, factors.len() > 1, method, level)?
        }
    }
}

choice! {
    enum Centre { Median = "median", Mean = "mean" }
}

const RATIO: Measure = ratio("ratio of spreads", ("Bonett–Seier", "the method of Bonett and Seier (2003)"));
/// A test holds up if its rate of false alarms is within this share of its level (Bradley, 1978).
const TOLERABLE: f64 = 0.5;

#[derive(Clone)]
struct Levene {
    data: Grouped,
    /// Whether the groups are the combinations of several factors.
    is_crossed: bool,
    centre: Centre,
    spreads: Vec<Spread>,
    distances: OneWay,
    test: FTest,
    sampling: Sampling,
}

rows! {
    struct GroupSpread { group: Text, n: Count, sd: Number, distance: Number }
}

result! {
    /// Levene's test.
    #[pictured]
    Levene(it) {
        /// The F ratio of the distances.
        f["statistic", "w"]: Number = it.test.f(),
        /// The degrees of freedom between the groups.
        df1["df"]: Number = it.test.df1,
        /// The degrees of freedom within the groups.
        df2: Number = it.test.df2,
        /// The p-value of the test that the groups spread equally in the population.
        p["p_value", "sig"]: PValue = it.test.p(),
        /// The widest group's mean distance from its median over that of the narrowest, with its interval.
        ratio["effect_size"]: Effect = it.ratio()?,
        /// The number of cases used.
        n: Count = it.data.sums.n,
        /// The size and SD of each group, and its mean distance from its centre.
        groups["sds", "spreads"]: TableOf<GroupSpread> = (0..it.data.count()).map(|place| it.row(place)).collect(),
    }
}

impl Levene {
    fn new(data: Grouped, is_crossed: bool, centre: Centre, level: f64) -> Result<Self, Fault> {
        must_vary(&data.y, &data.sums.whole(), "there are no spreads to compare")?;
        let (groups, codes) = (&data.sums.groups, &data.group.categories.codes);
        if let Some(place) = groups.iter().position(|group| group.n == 1) {
            let (group, value) = (&data.group.label, literal(&data.group.categories.values[place]));
            return Err(Fault::undefined(format!(
                "Only 1 case has {value} for `{group}`, so that group shows no spread."
            ))
            .help(match is_crossed {
                true => "Merge levels with `recode`, or use fewer factors.".into(),
                false => format!("Leave it out with `where {group} != {value}`."),
            }));
        }
        let medians =
            Vec::from_iter(split(data.y.iter().copied(), codes, groups.len()).iter().map(|own| median(own)));
        let from_medians = distances(&data.y, codes, &medians);
        let spread = |at: usize| Spread {
            scores: groups[at],
            median: medians[at],
            distance: from_medians.groups[at].mean,
        };
        let spreads = (0..groups.len()).map(spread).collect();
        let distances = match centre {
            Centre::Median => from_medians,
            Centre::Mean => distances(&data.y, codes, &Vec::from_iter(groups.iter().map(|group| group.mean))),
        };
        if distances.within <= 1e-20 * data.sums.within {
            let cause = match data.sums.within {
                0.0 => "Within each group everyone has the same score",
                _ => {
                    "Within each group every score is equally far from the centre, as it must be in a group of 2"
                }
            };
            return Err(Fault::undefined(format!(
                "{cause}, so there is no error to test the spreads against."
            )));
        }
        Ok(Self {
            test: distances.test(),
            sampling: Sampling::of(&data.y.cases, level),
            data,
            is_crossed,
            centre,
            spreads,
            distances,
        })
    }

    fn centre_name(&self) -> &'static str {
        if self.centre == Centre::Median { "median" } else { "mean" }
    }

    fn row(&self, place: usize) -> GroupSpread {
        let (scores, distance) = (self.spreads[place].scores, self.distances.groups[place].mean);
        GroupSpread { group: self.data.name(place), n: scores.n, sd: scores.sd(Divisor::NMinusOne), distance }
    }

    fn ratio(&self) -> Result<Effect, Fault> {
        let [narrow, wide] = self.data.ends(|place| self.spreads[place].distance);
        let ([top, bottom], k) = ([wide, narrow].map(|place| self.spreads[place]), self.data.count() as f64);
        let [wide, narrow] = [wide, narrow].map(|place| self.data.in_words(place));
        if bottom.scores.squares == 0.0 {
            return Err(Fault::undefined(format!(
                "The scores in {narrow} don't vary, so the spreads have no ratio."
            )));
        }
        Ok(Effect {
            measure: &RATIO,
            value: top.distance / bottom.distance,
            se: f64::NAN,
            interval: Box::new(move |level| {
                ratio_interval([top, bottom], Normal.upper_quantile((1.0 - level) / (k * (k - 1.0))))
            }),
            meaning: text!("the mean distance from the median in {wide} divided by that in {narrow}"),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        })
    }

    fn size(&self, ratio: Option<&Shown>, digits: Digits) -> Prose {
        let [narrow, wide] =
            self.data.ends(|place| self.spreads[place].distance).map(|at| self.data.in_words(at));
        let y = spoken(&self.data.y.label);
        match ratio {
            None => text!("The scores on {y} don't vary at all in {narrow}, and they vary most in {wide}."),
            Some(shown) if shown.value == digits.measure(1.0) => {
                text!("The scores on {y} lie about equally far from their median in each group.")
            }
            Some(shown) => text!(
                "On average, the scores on {y} lie {} times as far from their median in {wide} as in {narrow}.",
                shown.value
            ),
        }
    }

    /// What spreads like these do to a test that pools them, and what to use.
    fn consequence(&self, digits: Digits) -> Prose {
        let (Grouped { y, group, sums }, alpha) = (&self.data, 1.0 - self.sampling.level);
        let (rate, call) =
            (pooled_error_rate(&sums.groups, alpha), format!("{}, group={}", y.label, group.label));
        let (pooled, welch) = match self.data.count() {
            2 => ("Student's t test", text!("Welch's test⟦, which `t_test({call})` gives,⟧")),
            _ if self.is_crossed => ("the usual F test of all the groups", Prose::default()),
            _ => ("the usual F test", text!("Welch's test⟦, `anova({call}).welch_p`,⟧")),
        };
        let rates = format!(
            "With groups of these sizes from populations with these SDs, {pooled} would find a false difference between \
             the means in about {} of samples",
            digits.percent(rate)
        );
        let intended = level_percent(alpha);
        // Welch's F weights each group by the inverse of its variance.
        let all_vary = sums.groups.iter().all(|group| group.squares > 0.0);
        let switches = all_vary && unequal_spreads(&sums.groups).is_some();
        let harm = match rate / alpha - 1.0 {
            excess if excess > TOLERABLE => "so its p-value would be too low",
            excess if excess < -TOLERABLE => "so its p-value would be too high",
            _ if switches => {
                return text!(
                    "{rates}, near the intended {intended}. But the SDs differ enough to upset comparisons of single \
                     groups, so ⟦`anova` and `post_hoc` use¦it is safer to use⟧ Welch's methods, which don't assume equal spreads."
                );
            }
            _ => {
                return text!(
                    "{rates}, near the intended {intended}, so spreads like these do it little harm."
                );
            }
        };
        let next = match self.data.count() > 2 && (!all_vary || self.is_crossed && !switches) {
            false if self.is_crossed => {
                text!("Welch's test doesn't assume equal spreads, so ⟦`anova({call})` goes by¦use⟧ that.")
            }
            true => text!("Compare the groups two at a time with Welch's test⟦, which `t_test` gives⟧."),
            false => text!("{welch} doesn't assume equal spreads, so use that."),
        };
        text!("{rates} instead of {intended}, {harm}. {next}")
    }

    fn few_cases(&self) -> Option<Caution> {
        let [smallest, _] = self.data.ends(|place| self.spreads[place].scores.n as f64);
        let n = self.spreads[smallest].scores.n;
        (n < SMALL_GROUP).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {n} cases in {}, its spread is hardly known, and the test can miss even large differences. \
                 Don't take the spreads to be equal on this evidence.",
                self.data.in_words(smallest)
            ),
        })
    }
}

impl Report for Levene {
    fn report(&self, page: &mut Page) {
        let (digits, p, level, ratio) = (page.digits, self.test.p(), self.sampling.level, self.ratio().ok());
        let shown = ratio.as_ref().map(|ratio| ratio.shown(digits));
        let effect = ratio.iter().zip(&shown).flat_map(|(ratio, shown)| ratio.figures(shown));
        headline(page, f_figures(&self.test, digits).into_iter().chain(effect), &self.data.y.cases);
        let format = digits.scaled(self.distances.mean);
        page.grid(self.data.grid(&["SD", &format!("mean distance from {}", self.centre_name())], |place| {
            let GroupSpread { sd, distance, .. } = self.row(place);
            vec![format.show(sd), format.show(distance)]
        }));
        page.say(self.size(shown.as_ref(), digits));
        let doubt = if apa::is_significant(p, level) {
            ""
        } else {
            ", which doesn't show that the spreads are equal"
        };
        page.say(format!("The difference in spread is {}{doubt}.", significance(p, level)));
        if apa::is_significant(p, level) && shown.is_some_and(|shown| shown.interval.0 <= 1.0) {
            page.say("The interval of the ratio includes 1, however, so that ratio is uncertain.");
        }
        page.say(self.consequence(digits));
        page.caution(self.few_cases());
        page.method(format!("Levene's (1960) test used distances from each group's {}.", self.centre_name()));
    }

    fn explain(&self, page: &mut Page) {
        let (Grouped { y, group, .. }, digits, sums) = (&self.data, page.digits, &self.distances);
        let headers =
            ["row", &clipped(&group.label, 24), &clipped(&y.label, 24), self.centre_name(), "distance, D"];
        let mut grid = Grid::labelled(headers).left(1);
        case_lines(&mut grid, y, |case| {
            let place = group.categories.codes[case] as usize;
            let Spread { scores, median, .. } = self.spreads[place];
            let centre = if self.centre == Centre::Median { median } else { scores.mean };
            let figures = [y[case], centre, crate::arithmetic::difference(y[case], centre).abs()];
            [self.data.name(place)].into_iter().chain(figures.map(|x| digits.worked(x)))
        });
        page.grid(grid);
        page.equation("M", ["the mean of D in all groups".into(), digits.worked(sums.mean)]);
        let mut grid = self.data.grid(
            &["mean of D", "between: n·(mean − M)²", "within: Σ(D − mean)²"],
            |place| {
                let Moments { n, mean, squares } = sums.groups[place];
                [mean, n as f64 * (mean - sums.mean).powi(2), squares].map(|x| digits.worked(x)).into()
            },
        );
        grid.row(["SS", &count(sums.n), "", &digits.worked(sums.between), &digits.worked(sums.within)]);
        page.grid(grid);
        explain_f(&self.test, ["between", "within"], page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (Grouped { y, group, .. }, test, level) = (&self.data, &self.test, self.sampling.level);
        let claim = text!(
            "In Levene's test based on the {}, the spread of {} {} by {}",
            self.centre_name(),
            y.label.noun(),
            differed(test.p(), level),
            group.label.noun()
        );
        let figures =
            apa::f_test(test, digits).into_iter().take(1).chain([apa::p_at(digits, test.p(), level)]);
        let name = "largest ratio of mean absolute deviations";
        let ratio = self.ratio().into_iter().flat_map(|ratio| ratio.cited(name.into(), digits));
        Some(apa::sentence(claim, figures.chain(ratio).chain([apa::n_of(&y.cases)])))
    }
}

impl Pictured for Levene {
    fn plot(&self) -> Result<Plot, Fault> {
        let figures = f_figures(&self.test, Digits::default()).join(", ");
        let lead = text!(
            "Levene's test gives {figures}. Groups that spread equally have boxes of about the same length."
        );
        Ok(groups::plot(&self.data.y, &self.data.group, lead))
    }
}
