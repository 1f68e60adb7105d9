//! What an analysis with several factors or measures assumes, and whether these data bear it out.

use super::effects::SHARE_LEVEL;
use super::factorial::Factorial;
use super::factors::cell_name;
use super::groups::{SMALL_GROUP, long_tail};
use super::layout::typed_call;
use crate::library::cautions::selection::same_rows;
use crate::library::cautions::shrunken::shrunken;
use crate::library::cautions::{is_skewed, raised_by, very_few_cases};
use crate::library::prelude::*;
use crate::library::reliability::strays::Strays;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::factorial::Correction;
use crate::stats::moments::Shape;
use crate::stats::one_way::{FTest, unequal_spreads};

/// With more tests than a two-way design has, a false alarm among them is worth a word.
const MANY_EFFECTS: usize = 7;
/// Groups whose sizes are within this ratio keep a test near its level whatever their spreads.
const SIMILAR_SIZES: f64 = 1.5;
/// Above this p-value, nothing shows that the measures in a row belong together.
const UNRELATED: f64 = 0.2;
/// A share below this prints as 0.
const TINY_SHARE: f64 = 0.005;

impl Factorial {
    pub fn cautions(&self, page: &mut Page) {
        let (layout, digits) = (&self.layout, page.digits);
        page.caution(self.few_cases());
        page.caution(self.stray_column(digits));
        match &self.ancova {
            Some(ancova) => {
                let raised = raised_by(ancova, digits).into_iter();
                page.caution(raised.filter(|own| !["missing_rows", "few_cases"].contains(&own.code)));
                page.method("The analysis of covariance assumed one slope in all cells.");
            }
            None => {
                page.caution(self.long_tail(digits));
                page.caution(shrunken(&layout.y, digits).filter(|_| layout.cells.between > 0));
            }
        }
        self.sphericity(page);
        let notes = [
            self.spreads(digits),
            self.unrelated_measures(),
            self.unequal_sizes(),
            self.many_tests(digits),
            self.empty_interval(),
        ];
        page.notes.extend(notes.into_iter().flatten());
        page.method(format!(
            "The analysis of variance used Type III sums of squares, and gave partial η² a {} interval (Steiger, 2004).",
            level_percent(SHARE_LEVEL)
        ));
        if layout.needs_welch() {
            page.method(
                "Where the cells' variances differed, it used Welch's test in the form of Johansen (1980).",
            );
        }
    }

    fn group_name(&self, place: usize) -> String {
        cell_name(place, &self.layout.factors[..self.layout.cells.between])
    }

    fn stray_column(&self, digits: Digits) -> Option<Caution> {
        let items = Items {
            label: self.layout.outcome.clone(),
            text: self.layout.outcome.code().into(),
            names: self.measures.iter().map(|own| own.label.typed.clone()).collect(),
            columns: self.measures.iter().map(|own| Cells::Numbers(own.values.clone())).collect(),
            cases: self.layout.y.cases.clone(),
        };
        let sds = Vec::from_iter(self.sums.iter().map(|own| own.whole().sd(Divisor::N)));
        let strays = (sds.len() > 1).then(|| Strays::among(&items, &sds, digits))??;
        Some(strays.caution("measures", "", f64::NAN, digits))
    }

    fn few_cases(&self) -> Option<Caution> {
        let (n, groups) = (self.sums[0].n, self.sums[0].groups.len());
        if groups == 1 {
            return very_few_cases(
                n,
                "the test can find only large differences, and the effect size is very rough.",
            );
        }
        (n < SMALL_GROUP * groups).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With {} in {} groups, the tests can find only large effects, and chance alone makes the effect sizes \
                 look sizeable. Use more cases, or fewer factors or levels.",
                counted(n, "case"),
                count(groups),
            ),
        })
    }

    /// One of many measures often looks skewed by chance, so all of them together must look so too.
    fn long_tail(&self, digits: Digits) -> Option<Caution> {
        let (codes, factors) = (&self.groups.codes, &self.layout.factors[..self.layout.cells.between]);
        let deviations = Vec::from_iter(
            self.measures.iter().zip(&self.sums).map(|(scores, sums)| sums.deviations(scores, codes)),
        );
        let skews = deviations.iter().map(|own| Shape::of(own).skew.abs()).enumerate();
        let (worst, _) = skews.filter(|(_, skew)| skew.is_finite()).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (scores, groups) = (&self.measures[worst], &self.sums[worst].groups);
        let names = Vec::from_iter(factors.iter().map(|factor| factor.label.code()));
        let other = match &names[..] {
            [] if self.layout.factors.len() == 1 => {
                format!(
                    "`{}{}`",
                    typed_call("friedman", &[("", Some(&self.layout.outcome))]),
                    same_rows(scores)
                )
            }
            [] => format!("`median({}){}`", scores.label.code(), same_rows(scores)),
            _ => format!("`median({}){} by [{}]`", scores.label.code(), same_rows(scores), names.join(", ")),
        };
        let locate = |case: usize| (scores, case, codes[case] as usize);
        long_tail(&deviations[worst], groups, locate, |place| self.group_name(place), &other, digits).filter(
            |_| {
                let all = deviations.concat();
                is_skewed(&all, &Shape::of(&all))
            },
        )
    }

    fn sphericity(&self, page: &mut Page) {
        let tests = Vec::from_iter(self.effects.iter().filter_map(|own| own.sphericity));
        if tests.is_empty() {
            return;
        }
        let is_doubted = tests.iter().any(|test| apa::is_significant(test.p, USUAL_LEVEL));
        let assumption = format!(
            "The usual test assumes sphericity, which means that all differences between measures vary equally. {}",
            if is_doubted { "Mauchly's test suggests that they don't. " } else { "" }
        );
        let source = match self.layout.correction {
            Correction::GreenhouseGeisser => "Greenhouse and Geisser (1959)",
            Correction::HuynhFeldt => "Huynh and Feldt (1976)",
            Correction::None => {
                page.method("Tests of repeated measures had no correction for sphericity.");
                let risk = if is_doubted {
                    text!(", so its p-values may be too small⟦; leave out `method=` to correct them⟧")
                } else {
                    Prose::default()
                };
                return page.note(text!("{assumption}The table has no correction{risk}."));
            }
        };
        page.method(format!("Tests of repeated measures had the correction for sphericity of {source}."));
        page.note(format!(
            "{assumption}The degrees of freedom have been multiplied by the epsilon of {source}, so the p-values don't \
             rest on that assumption."
        ));
    }

    fn spreads(&self, digits: Digits) -> Option<Prose> {
        let pooled = |place: usize| Moments {
            squares: self.sums.iter().map(|own| own.groups[place].squares).sum::<f64>()
                / self.sums.len() as f64,
            ..self.sums[0].groups[place]
        };
        let observed = || (0..self.sums[0].groups.len()).map(pooled).collect();
        let groups: Vec<Moments> = self.ancova.as_ref().map_or_else(observed, |it| it.residuals().groups);
        let [narrow, wide] = unequal_spreads(&groups)?.map(|place| {
            format!("{} ({})", digits.measure(groups[place].sd(Divisor::NMinusOne)), self.group_name(place))
        });
        let (least, most) = extremes(&Vec::from_iter(groups.iter().map(|group| group.n as f64)))?;
        let next = match self.layout.cells.groups.is_none() {
            _ if self.layout.needs_welch() => {
                "So the reading goes by Welch's test (Johansen, 1980), which doesn't. The effect sizes are those of the \
                 usual tests, and are shown without their intervals, which rest on the same assumption."
            }
            true if most < SIMILAR_SIZES * least => "With groups of such similar sizes, that matters less.",
            true => "With groups of unequal sizes, take their p-values as rough.",
            false => "Take their p-values as rough. Welch's test would need some spread in every cell.",
        };
        Some(text!(
            "The SDs{} run from {narrow} to {wide}, but the usual F tests assume equal spreads. {next}",
            if self.ancova.is_some() { " about the lines" } else { "" }
        ))
    }

    /// A sheet with a column for each group looks just like repeated measures.
    fn unrelated_measures(&self) -> Option<Prose> {
        let ([only], 0) = (&self.effects[..], self.layout.cells.between) else { return None };
        let people = self.people();
        let test = FTest { explained: people.residual, df1: people.df2, ..only.test };
        (test.p() > UNRELATED).then(|| {
            text!(
                "Each row was taken as the measures of one person, but the columns show no clear positive correlation. \
                 If they hold separate groups of people, this is the wrong test. ⟦Then type `use {}`, and \
                 `anova(value, group=name)`.⟧",
                typed_call("long", &[("", Some(&self.layout.outcome))])
            )
        })
    }

    fn unequal_sizes(&self) -> Option<Prose> {
        let groups = &self.sums[0].groups;
        (self.effects.len() > 1 && groups.iter().any(|group| group.n != groups[0].n)).then(|| {
            "The groups differ in size. Each effect is tested after all the others (Type III sums of squares), and every \
             group counts equally in an average of means."
                .into()
        })
    }

    fn empty_interval(&self) -> Option<Prose> {
        let is_by_luck =
            |own| self.layout.test(own).p() > SHARE_LEVEL && self.layout.share_interval(own).1 < TINY_SHARE;
        self.effects.iter().any(is_by_luck).then(|| {
            "An F far below 1 comes by chance, and gives an interval that ends at 0. That doesn't prove that the effect is 0.".into()
        })
    }

    fn many_tests(&self, digits: Digits) -> Option<Prose> {
        let tests = self.effects.len();
        (tests >= MANY_EFFECTS && self.effects.iter().any(|own| self.layout.is_significant(own))).then(|| {
            text!(
                "The table has {tests} tests. If there were no effects at all, about {} of such tables would still have \
                 a significant one, so a p-value just below .05 is weak evidence unless it was predicted.",
                digits.percent(1.0 - USUAL_LEVEL.powi(tests as i32))
            )
        })
    }
}
