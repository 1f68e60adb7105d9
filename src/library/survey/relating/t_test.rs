//! The t test under a design.

use super::groups::{Described, Groups, pooled_sd};
use super::inference::{described, verdict, weights_of};
use crate::arithmetic::{Operand, Operation, combine};
use crate::library::comparing::groups::must_be_two;
use crate::library::plots;
use crate::library::survey::prelude::*;
use crate::stats::survey::least_squares::Variates;

builtins! {
    t_test {
        /// Two groups' weighted means.
        fn(
            /// The scores.
            x: Scores,
            /// Which of two groups each score is in.
            group: Named<Grouping>,
            level: Level,
        ) -> Replicated<SurveyDifference> {
            of_groups(x, group, level)?
        }

        /// A weighted mean against a stated one.
        fn(
            /// The scores.
            x: Scores,
            /// The mean to compare with.
            mu: Named<Number>,
            level: Level,
        ) -> Replicated<SurveyDifference> {
            let sides = [text!("the mean of {}", spoken(&x.label)), text!("{}", exact(mu))];
            of_one_column(&x, mu, &[&x.values], Compared { sides, unit: "the SD", level })?
        }

        /// The weighted mean of paired differences.
        fn(
            /// The first scores.
            a: Scores,
            /// The scores that are subtracted from them.
            b: Scores,
            /// True, since each row holds two scores of one person.
            paired: Bool,
            level: Level,
        ) -> Replicated<SurveyDifference> as paired_type {
            must_be_paired(paired, Code::Undefined)?;
            let values = Arc::new(combine(Operation::Subtract, Operand::Each(&a), Operand::Each(&b)));
            let differences = Scores { label: format!("{} - {}", a.label, b.label).into(), values, ..a.clone() };
            let sides = [&a, &b].map(|x| text!("the mean of {}", spoken(&x.label)));
            let compared = Compared { sides, unit: "the SD of the differences", level };
            of_one_column(&differences, 0.0, &[&a.values, &b.values], compared)?
        }
    }
}

fn must_be_paired(paired: bool, error: Code) -> Result<(), Fault> {
    let message =
        "Two columns under one design aren't separate samples, since their clusters and weights are shared.";
    let help = "Name the groups with `group=`, or compare any two means with `difference(mean(a), mean(b))`.";
    if paired { Ok(()) } else { Err(Fault::new(error, message).help(help)) }
}

fn paired_type(call: &CallTypes) -> Result<Type, Fault> {
    must_be_paired(call.cell("paired").and_then(|cell| cell.truth()) != Some(false), Code::Design)?;
    SurveyDifference::ty(call)
}

struct Compared {
    /// The second is subtracted from the first.
    sides: [Prose; 2],
    /// What d divides by.
    unit: &'static str,
    level: f64,
}

/// `shown` are the columns whose means the reading gives.
fn of_one_column(
    x: &Scores,
    mu: f64,
    shown: &[&Arc<Vec<f64>>],
    compared: Compared,
) -> Result<Unfinished<SurveyDifference>, Fault> {
    let (variates, weights, n) = (Variates::new(vec![x.values.clone()]), weights_of(&x.cases), x.len());
    if !variates.moments(weights).1[(0, 0)].is_normal() {
        let message =
            format!("`{}` doesn't vary, so there is no error to test a difference against.", x.label);
        return Err(Fault::undefined(message));
    }
    let statistic = Statistic::of_sums(variates.terms(), move |totals| {
        let gap = totals.mean(0, 0) - mu;
        vec![gap, gap / pooled_sd(totals.covariance(0, 0, 0), n, 1)]
    });
    let means = Variates::of_terms(&[], shown).moments(weights).0;
    Ok(described(&x.cases, statistic, means, |found, means| {
        Ok(SurveyDifference::new(found, compared, means))
    }))
}

fn of_groups(x: Scores, group: Grouping, level: f64) -> Result<Unfinished<SurveyDifference>, Fault> {
    must_be_two(&x.label, &group)?;
    let (n, groups) = (x.len(), Groups::one(x, group)?);
    let (cells, fit) = groups.fitted(&[])?;
    let statistic = cells.statistic(move |fit| {
        let gap = fit.means[0][0] - fit.means[1][0];
        vec![gap, gap / pooled_sd(fit.within_variance(), n, 2)]
    });
    Ok(described(&groups.y.cases.clone(), statistic, groups.figures(&fit), move |found, figures| {
        let (factor, each) = (&groups.factors[0], groups.described(&figures).0);
        let sides = [
            text!("the mean of {} {}", spoken(&groups.y.label), factor.case(0)),
            text!("that {}", factor.case(1)),
        ];
        let means = each.iter().map(|own| own.mean).collect();
        let mut test = SurveyDifference::new(found, Compared { sides, unit: "the pooled SD", level }, means);
        test.gap.meaning = Some(format!("{} minus {}", factor.tag(0), factor.tag(1)));
        Ok(SurveyDifference { groups: Some((groups, each)), ..test })
    }))
}

pub struct SurveyDifference {
    gap: SurveyEstimate,
    d: SurveyEstimate,
    compared: Compared,
    /// Of the sides that are estimates.
    means: Vec<f64>,
    groups: Option<(Groups, Vec<Described>)>,
}

result! {
    /// A t test whose standard error allows for the design of the sample.
    #[pictured]
    SurveyDifference(it) as "TTest": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.gap.estimate.design_effect(),
        /// The difference over its standard error.
        t["statistic"]: Number = it.sampling().error("t ratio", it.gap.estimate.t())?,
        /// The degrees of freedom.
        df["parameter"]: Number = it.gap.estimate.df(),
        /// The two-sided p-value of the test that the population's difference is 0.
        p["p_value", "sig"]: PValue = it.sampling().error("p-value", it.gap.estimate.p())?,
        /// Cohen's d: the difference in weighted SDs, with an interval of its own.
        d["cohens_d", "effect_size"]: SurveyEstimate = it.d.clone(),
    }
}

/// `The difference is 0.31 times the pooled SD, which is small (Cohen, 1988).`
fn size(d: &SurveyEstimate, unit: &str, digits: Digits) -> String {
    let (rules, Shown { format, interval: (low, high), .. }) =
        (&DifferenceRules::RULES[0], Shown::of(d, digits));
    let near = if low * high <= 0.0 { 0.0 } else { low.abs().min(high.abs()) };
    let (size, ends) = (d.value().abs(), (near, low.abs().max(high.abs())));
    format!(
        "The difference is {} times {unit}, which is {}{}.",
        format.show(size),
        rules.cited(size, format),
        rules.reach(size, ends, format)
    )
}

impl SurveyDifference {
    fn new(found: Surveyed, compared: Compared, means: Vec<f64>) -> Self {
        let Compared { sides: [first, second], unit, level } = &compared;
        let estimate = |place: usize, name: &str, subject: &str| {
            // R's `svyttest` takes one degree of freedom from the design's, even for a single mean.
            let own = found.pooled.estimate(place);
            let (df, subject) = (own.design_df - 1.0, text!("{subject} between {first} and {second}"));
            SurveyEstimate::of(own.with_df(df), &found.cases, name, subject, *level)
        };
        let unit = *unit;
        let mut d = estimate(1, "d", "The standardised difference")
            .read_as(move |d, _, page| page.say(size(d, unit, page.digits)));
        d.verdict = Some(Arc::new(|d, format| DifferenceRules::RULES[0].verdict(d.abs(), format)));
        Self { gap: estimate(0, "difference", "The difference"), d, compared, means, groups: None }
    }

    /// The two sides, each with its mean as `stated` writes it.
    fn sides(&self, stated: impl Fn(f64) -> Prose) -> [Prose; 2] {
        [0, 1].map(|at| {
            self.compared.sides[at].clone()
                + self.means.get(at).map_or(Prose::default(), |&mean| text!(" ({})", stated(mean)))
        })
    }
}

impl HasEstimate for SurveyDifference {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.gap
    }
}

impl Pictured for SurveyDifference {
    fn plot(&self) -> Result<Plot, Fault> {
        plots::estimate::alone(self)
    }
}

impl Report for SurveyDifference {
    fn report(&self, page: &mut Page) {
        let (digits, estimate) = (page.digits, &self.gap.estimate);
        let (p, d) = (estimate.p(), Shown::of(&self.d, digits).value);
        let test = [
            format!("t({}) = {}", degrees(estimate.df(), digits), digits.measure(estimate.t())),
            digits.p(p),
        ];
        let figures = test.into_iter().filter(|_| !p.is_nan()).chain([format!("d = {d}")]);
        let shown = self.gap.headline(page, figures);
        if let Some((groups, each)) = &self.groups {
            let mut grid = Grid::labelled([&clipped(&groups.cells.label, 24), "n", "mean", "SD"]);
            for (cell, own) in each.iter().enumerate() {
                let figures = [own.mean, own.sd].map(|x| shown.format.show(x));
                grid.row([clipped(&groups.name(cell), 32), count(own.n)].into_iter().chain(figures));
            }
            page.grid(grid);
            page.caution(groups.small_group(each));
        }
        let [first, second] = self.sides(|mean| shown.format.show(mean).into());
        let relation = match self.value() {
            0.0 => "equals".into(),
            gap => format!(
                "is {} {} than",
                shown.format.show(gap.abs()),
                if gap < 0.0 { "lower" } else { "higher" }
            ),
        };
        page.say(text!("In this sample, {first} {relation} {second}."));
        if !p.is_nan() {
            page.say(format!("The difference is {}.", verdict(p, self.compared.level)));
        }
        page.say(size(&self.d, self.compared.unit, digits).replacen("The difference", "It", 1));
        design_cost(estimate, "the difference", page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (estimate, level) = (&self.gap.estimate, self.compared.level);
        let (p, shown, d) = (estimate.p(), Shown::of(self, digits), Shown::of(&self.d, digits));
        (!p.is_nan()).then_some(())?;
        let [first, second] = self.sides(|mean| text!("⟨M⟩ = {}", shown.format.show(mean)));
        let relation = apa::compared(self.value(), apa::is_significant(p, level));
        let figures = [
            apa::t_figure(estimate.t(), estimate.df(), digits),
            apa::p_at(digits, p, level),
            text!("⟨d⟩ = {}", d.value),
            apa::ci(&d),
            apa::n(self.sampling()),
        ];
        Some(apa::sentence(text!("{} {relation} {second}", first.capitalized()), figures))
    }
}
