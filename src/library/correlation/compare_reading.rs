//! How a comparison of two correlations reads, is drawn, and is worked by hand.

use super::compare::{Comparison, Samples};
use super::result::Correlation;
use crate::library::cautions::shape::mostly_skewed;
use crate::library::cautions::{raised_by, very_few_cases};
use crate::library::plots::layout::point;
use crate::library::prelude::*;
use crate::library::significance::{disagreement, significance};
use crate::stats::correlation::{Triangle, fisher_interval};
use crate::stats::correlation_difference::{Sampled, separate_se, williams};

impl Comparison {
    fn format(&self, digits: Digits) -> Format {
        let (low, high) = self.interval();
        digits.format(Notation::Coefficient, (high - low) / 4.0)
    }

    /// The difference, the ends of its interval, and the two correlations.
    fn shown(&self, digits: Digits) -> [String; 5] {
        let ((low, high), format) = (self.interval(), self.format(digits));
        [self.difference(), low, high, self.both[0].r, self.both[1].r].map(|r| format.show(r))
    }
}

/// Whether both come from data, and some rows of a table of the same length went into both.
fn may_overlap([a, b]: &[Given<Correlation>; 2]) -> bool {
    let (Some(a), Some(b)) = (&a.sampling.cases, &b.sampling.cases) else { return false };
    a.rows().total() == b.rows().total() && a.rows().within(b.rows()).count() > 0
}

/// The caution for two correlations of one variable in the same rows, which can't be from separate samples.
fn same_people(given: &[Given<Correlation>; 2]) -> Option<Caution> {
    let (first, second) = (given[0].names.as_ref()?, given[1].names.as_ref()?);
    let [a, b] = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find(|&(a, b)| first[a] == second[b])?.into();
    let (shared, x1, x2) = (&first[a], &first[1 - a], &second[1 - b]);
    let advice = match x1 == x2 {
        true => text!("Compare groups that have nobody in common."),
        false => {
            text!("Use Williams's test⟦: `compare_r({}, {}, {})`⟧.", shared.code(), x1.code(), x2.code())
        }
    };
    let text = text!(
        "Some of the same people are in both correlations, but this test is only for separate groups, so its p-value and \
         its interval are wrong. {advice}"
    );
    may_overlap(given).then_some(Caution { code: "same_people", text })
}

impl Pictured for Comparison {
    fn plot(&self) -> Result<Plot, Fault> {
        let (names, cases) = match &self.samples {
            Samples::Separate(given) => {
                (given.iter().map(|r| r.label.to_string()).collect(), Prose::default())
            }
            Samples::Same(columns, _) => {
                let name = |x: &Scores| format!("{} with {}", columns[0].title(), x.title());
                (columns[1..].iter().map(name).collect(), cases_shown(&columns[0].cases))
            }
        };
        let (level, [difference, low, high, ..]) = (level_percent(self.level), self.shown(Digits::default()));
        let rows = || self.both.into_iter().zip([0.0, 1.0]);
        let intervals = rows().map(|(Sampled { r, df }, y)| {
            <[f64; 2]>::from(fisher_interval(r, df, self.level)).map(|x| [x, y])
        });
        let panel =
            Panel::new(Axis::written("correlation", Notation::Coefficient), Axis::categories("", names))
                .with(Mark::Vertical(0.0), Ink::Guide)
                .with(Mark::Segments(intervals.collect()), Ink::Series(0))
                .with(Mark::Points(rows().map(|(own, y)| point(own.r, y)).collect()), Ink::Series(0));
        let reading = format!(
            "Each point is a correlation, with its {level} interval. Whether those overlap is no test: go by the interval \
             of the difference, {difference}, which runs from {low} to {high}."
        );
        let same =
            if let Samples::Same(columns, _) = &self.samples { Some(&*columns[0].cases) } else { None };
        Ok(Plot::single("Two correlations compared", caption(texts![reading, cases]), panel).on(same))
    }
}

impl Report for Comparison {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let ([difference, low, high, first, second], p) = (self.shown(digits), self.p());
        let (both, test, n) = match &self.samples {
            Samples::Separate(given) if same_people(given).is_some() => return None,
            Samples::Separate(given) => {
                let [a, b] = [0, 1].map(|place| count(given[place].sampling.n.unwrap_or(0)));
                let symbol = given[0].measure.cited().symbol;
                let both = text!(
                    "in the two samples ({symbol} = {first}, ⟨n⟩ = {a}; {symbol} = {second}, ⟨n⟩ = {b})"
                );
                (both, text!("⟨z⟩"), Prose::default())
            }
            Samples::Same(columns, _) => {
                let [y, x1, x2] = columns.each_ref().map(|scores| spoken(&scores.label));
                let both = text!("of {y} with {x1} (⟨r⟩ = {first}) and with {x2} (⟨r⟩ = {second})");
                (both, text!("Williams's ⟨t⟩({})", count(columns[0].len() - 3)), apa::n_of(&columns[0].cases))
            }
        };
        let verdict = if apa::is_significant(p, self.level) {
            "differed significantly"
        } else {
            "did not differ significantly"
        };
        let figures = [
            text!("{test} = {}", digits.measure(self.statistic)),
            apa::p_at(digits, p, self.level),
            text!("difference = {difference}, {} CI [{low}, {high}]", level_percent(self.level)),
            n,
        ];
        Some(apa::sentence(text!("The correlations {both} {verdict}"), figures))
    }

    fn report(&self, page: &mut Page) {
        let (digits, p, format) = (page.digits, self.p(), self.format(page.digits));
        let [difference, low, high, first, second] = self.shown(digits);
        let (level, statistic) = (level_percent(self.level), digits.measure(self.statistic));
        let figures = |test: String| {
            [
                format!("difference = {difference}"),
                format!("{level} CI {low} to {high} (Zou)"),
                format!("{test} = {statistic}"),
                digits.p(p),
            ]
        };
        let fewest = match &self.samples {
            Samples::Separate(given) => {
                let [a, b] = [0, 1].map(|place| given[place].sampling.n.unwrap_or(0));
                page.figures(figures("Fisher's z".into()).into_iter().chain([format!(
                    "n = {} and {}",
                    count(a),
                    count(b)
                )]));
                page.say(format!(
                    "The correlation is {first} in the first sample and {second} in the second."
                ));
                a.min(b)
            }
            Samples::Same(columns, triangle) => {
                let [y, x1, x2] = &**columns;
                headline(page, figures(format!("Williams's t({})", count(y.len() - 3))), &y.cases);
                page.say(text!(
                    "The correlation of {} is {first} with {} and {second} with {}, and the test allows \
                     for those two correlating {} with each other.",
                    spoken(&y.label),
                    spoken(&x1.label),
                    spoken(&x2.label),
                    format.show(triangle.yz),
                ));
                y.len()
            }
        };
        page.say(format!("The difference is {}.", significance(p, self.level)));
        page.say(match disagreement(p, self.level, self.interval()) {
            Some(doubt) => doubt,
            None if apa::is_significant(p, self.level) => {
                format!("In the population, the first minus the second could be anywhere from {low} to {high}.")
            }
            None => format!(
                "That doesn't show that the two are equal: in the population, the first minus the second could be \
                 anywhere from {low} to {high}."
            ),
        });
        if self.both[0].r * self.both[1].r < 0.0 {
            page.say("Their signs differ, so this doesn't test which relation is the stronger.");
        }
        if let Samples::Separate(given) = &self.samples
            && let Some(caution) = same_people(given)
        {
            page.caution([caution]);
        } else if matches!(&self.samples, Samples::Separate(given) if may_overlap(given)) {
            page.say(
                "But this test is only for separate groups of people. ⟦If both correlations come from the \
                 same people and share a variable y, use `compare_r(y, x1, x2)`.⟧",
            );
        }
        let consequence = "only a huge difference would show. Collect more before you rely on this.";
        page.caution(very_few_cases(fewest, consequence));
        match &self.samples {
            Samples::Separate(given) => {
                // Two groups are chosen in order to compare them, so a narrower spread in one is no fault.
                let raised = given.iter().flat_map(|r| raised_by(&**r, digits));
                page.caution(
                    raised.filter(|caution| ["skewed", "influential_point"].contains(&caution.code)),
                );
            }
            Samples::Same(columns, _) => page.caution(mostly_skewed(
                &columns.each_ref().map(|it| (spoken(&it.label), &it[..])),
                Prose::from("A ⟦`bootstrap` of one `r`¦bootstrap of one correlation⟧ minus the other doesn't need that assumption."),
                digits,
            )),
        }
        page.cautions.dedup();
    }

    fn explain(&self, page: &mut Page) {
        let (digits, statistic) = (page.digits, page.digits.worked(self.statistic));
        let Samples::Same(columns, triangle) = &self.samples else {
            let [z1, z2] = [("z₁", self.both[0].r), ("z₂", self.both[1].r)].map(|(name, r)| {
                page.equation(name, [format!("atanh({})", digits.worked(r)), digits.worked(libm::atanh(r))]);
                digits.operand(libm::atanh(r))
            });
            let [a, b, se] =
                [self.both[0].df, self.both[1].df, separate_se(self.both)].map(|x| digits.worked(x));
            let formula = "√(the variance of z₁ + that of z₂), each 1/(n − 3) for Pearson's r";
            page.equation("SE", [formula.into(), format!("√(1/{a} + 1/{b})"), se.clone()]);
            return page.equation("z", ["(z₁ − z₂) / SE".into(), format!("({z1} − {z2}) / {se}"), statistic]);
        };
        let ([y, x1, x2], Triangle { xy, xz, yz }) = (&**columns, *triangle);
        for (name, a, b, r) in [("r₁", y, x1, xy), ("r₂", y, x2, xz), ("r₁₂", x1, x2, yz)] {
            page.equation(
                name,
                [
                    text!("the correlation of {} with {}", spoken(&a.label), spoken(&b.label)),
                    digits.worked(r).into(),
                ],
            );
        }
        page.equation("m", ["(r₁ + r₂) / 2".into(), digits.worked((xy + xz) / 2.0)]);
        page.equation(
            "D",
            ["1 − r₁² − r₂² − r₁₂² + 2·r₁·r₂·r₁₂".into(), digits.worked(triangle.determinant())],
        );
        let [top, bottom] = williams(*triangle, y.len() as f64).map(|x| digits.worked(x));
        let formula = "(r₁ − r₂)·√((n − 1)(1 + r₁₂)) / √(2·D·(n − 1)/(n − 3) + m²·(1 − r₁₂)³)";
        page.equation("t", [formula.into(), format!("{top} / {bottom}"), statistic]);
    }
}
