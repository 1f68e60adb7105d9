//! How a t test reads, and how it is worked by hand.

use super::difference::{Comparison, Difference, Samples};
use super::groups::long_tail;
use crate::library::cautions::selection::same_rows;
use crate::library::cautions::{VERY_FEW_CASES, missing_rows};
use crate::library::prelude::*;
use crate::library::significance::{disagreement, significance};
use crate::library::working::{by_case, deviation, explain_margin, explain_sd};
use crate::present::CasesUsed;
use crate::stats::correlation::p_value;
use crate::stats::covariance::complete_pairs;
use crate::stats::one_way::unequal_spreads;
use crate::stats::t_test::TTest;
use crate::value::show::condition;

/// Two columns look paired if their rows correlate this much, with a p-value below the second figure.
const MATERIAL_PAIRING: f64 = 0.2;
const CLEAR_PAIRING: f64 = 0.01;
/// Bonett's interval covers too seldom if a sample below this size is the more variable one by this ratio of SDs.
const SMALL_SAMPLE: usize = 12;
const WIDER: f64 = 1.5;

fn t_figures(test: &TTest, digits: Digits) -> [String; 2] {
    [format!("t({}) = {}", degrees(test.df, digits), digits.measure(test.t())), digits.p(test.p())]
}

impl Difference {
    fn samples(&self) -> Vec<(String, Moments)> {
        let names = self.names().map(|name| clipped(&name, 50)).into_iter().chain(["difference".into()]);
        match self.comparison {
            Comparison::WithValue { sample, .. } => names.zip([sample]).collect(),
            Comparison::Separate { samples, .. } => names.zip(samples).collect(),
            Comparison::Paired { samples: [a, b], differences } => names.zip([a, b, differences]).collect(),
        }
    }

    fn grid(&self, show: impl Fn(f64) -> String) -> Grid {
        let corner = if let Samples::Groups(data) = &self.source {
            clipped(&data.group.label, 24)
        } else {
            String::new()
        };
        let mut grid = Grid::labelled([&corner, "n", "mean", "SD"]);
        for (name, sample) in self.samples() {
            grid.row([name, count(sample.n), show(sample.mean), show(sample.sd(Divisor::NMinusOne))]);
        }
        grid
    }

    /// Separate columns have no rows in common, so each loses its own.
    fn headline(&self, figures: Vec<String>, page: &mut Page) {
        let Samples::Columns([a, b]) = &self.source else {
            return headline_on(page, figures, &self.sampling);
        };
        let (n, left_out) = (a.len() + b.len(), a.cases.left_out() + b.cases.left_out());
        let missing = if left_out == 0 {
            String::new()
        } else {
            format!(" ({} left out)", counted(left_out, "missing value"))
        };
        let shared = Some(a.cases.rows()).filter(|rows| rows.condition() == b.cases.rows().condition());
        page.figures(
            figures
                .into_iter()
                .map(Prose::from)
                .chain([text!("n = {}{missing}", count(n))])
                .chain(shared.map(condition)),
        );
        page.cases = Some(CasesUsed { n, left_out, condition: shared.and_then(|rows| rows.condition()) });
        page.caution([a, b].into_iter().find_map(|x| missing_rows(&x.cases, page.digits)));
    }

    fn direction(&self, shown: &Shown) -> Prose {
        let [first, second] = self.names();
        let gap = match self.test.difference {
            0.0 => "the same as".into(),
            gap => format!(
                "{} {} than",
                shown.format.show(gap.abs()),
                if gap < 0.0 { "lower" } else { "higher" }
            ),
        };
        match (&self.source, &self.comparison) {
            (source, Comparison::WithValue { .. }) => {
                let first = if matches!(source, Samples::Figures) { text!("{first}") } else { spoken(first) };
                text!("The mean of {first} is {gap} {second}.")
            }
            (Samples::Groups(data), _) => text!(
                "The mean of {} in {} is {gap} in {}.",
                spoken(&data.y.label),
                data.in_words(0),
                data.in_words(1)
            ),
            (Samples::Figures, _) => {
                text!("The first mean is {gap} the second.")
            }
            _ => text!("The mean of {} is {gap} that of {}.", spoken(first), spoken(second)),
        }
    }

    fn test_name(&self) -> &'static str {
        match self.comparison {
            Comparison::WithValue { .. } => "one-sample",
            Comparison::Paired { .. } => "paired",
            Comparison::Separate { pooled: true, .. } => "Student's",
            Comparison::Separate { pooled: false, .. } => "Welch's",
        }
    }

    fn evidence(&self, Shown { low, high, level, .. }: &Shown) -> String {
        let (p, confidence) = (self.test.p(), self.sampling.level);
        let doubt =
            if apa::is_significant(p, confidence) { "" } else { ", which doesn't show that there is none" };
        let what = match self.comparison {
            Comparison::WithValue { mu, .. } => format!("the mean minus {}", Digits::default().given(mu)),
            _ => "the first mean minus the second".into(),
        };
        format!(
            "The difference is {}{doubt}. In the population, {what} lies between {low} and {high}, with {level} \
             confidence.",
            significance(p, confidence)
        )
    }

    /// For a small sample that holds most of the sampling error, beside a larger one.
    fn rough_d(&self, digits: Digits) -> Option<Caution> {
        let Comparison::Separate { samples: [a, b], pooled: false } = self.comparison else { return None };
        let (small, large) = if a.n < b.n { (a, b) } else { (b, a) };
        let [own, other] = [small, large].map(|sample| sample.sd(Divisor::NMinusOne));
        (small.n < SMALL_SAMPLE && large.n >= 2 * small.n && own >= WIDER * other).then(|| Caution {
            code: "few_cases",
            text: text!(
                "The smaller sample has only {} and the larger SD ({} against {}). Welch's test allows for that, but \
                 the interval of d may be too narrow. Report the difference with its interval.",
                counted(small.n, "case"),
                digits.measure(own),
                digits.measure(other)
            ),
        })
    }

    fn long_tail(&self, digits: Digits) -> Option<Caution> {
        let name = |side: usize| self.names()[side].to_string();
        match (&self.source, &self.comparison) {
            (Samples::Groups(data), _) => data.long_tail(digits),
            (Samples::Sample(x), Comparison::WithValue { sample, .. })
            | (Samples::Pairs { differences: x, .. }, Comparison::Paired { differences: sample, .. }) => {
                let other = match &self.source {
                    Samples::Pairs { scores: [a, b], .. } => {
                        format!("`wilcoxon({}, {}){}`", a.label.code(), b.label.code(), same_rows(a))
                    }
                    _ => format!("`median({})`", x.label),
                };
                long_tail(x, &[*sample], |case| (x, case, 0), name, &other, digits)
            }
            (Samples::Columns(scores), Comparison::Separate { samples, .. }) => {
                let deviations = [0, 1]
                    .map(|side| scores[side].iter().map(|x| x - samples[side].mean).collect::<Vec<_>>());
                let locate = |at: usize| match at.checked_sub(scores[0].len()) {
                    None => (&scores[0], at, 0),
                    Some(case) => (&scores[1], case, 1),
                };
                let medians = self.names().map(|name| format!("`median({name})`")).join(" with ");
                long_tail(&deviations.concat(), samples, locate, name, &medians, digits)
            }
            _ => None,
        }
    }

    /// For separate samples that stand on the same rows and go together from row to row.
    fn pairs_note(&self, digits: Digits) -> Option<Prose> {
        let Samples::Columns(scores @ [a, b]) = &self.source else { return None };
        let [first, second] =
            [a, b].map(|x| x.column.rows()).map(|rows| (rows.total(), rows.count(), rows.condition()));
        let [x, y] = (first == second).then(|| scores.each_ref().map(|x| x.column.cells().numbers()))?;
        let both = complete_pairs(&x, &y);
        let (r, n) = (both.r(), both.x.n);
        (n >= VERY_FEW_CASES && r.abs() >= MATERIAL_PAIRING && p_value(r, n as f64 - 2.0) < CLEAR_PAIRING).then(|| {
            text!(
                "These columns look paired: in the {} rows that have both, they correlate {}. This test counts \
                 them as {} different people. ⟦If each row is one person, write `paired=true`.⟧",
                count(n),
                digits.coefficient(r),
                count(a.len() + b.len()),
            )
        })
    }

    fn spreads_note(&self, digits: Digits) -> Option<String> {
        let Comparison::Separate { samples, pooled: true } = &self.comparison else { return None };
        let [narrow, wide] =
            unequal_spreads(samples)?.map(|side| digits.measure(samples[side].sd(Divisor::NMinusOne)));
        Some(format!(
            "The SDs are {narrow} and {wide}, but Student's test assumes equal variances. Leave out \
             `equal_variance` for Welch's test, which doesn't: {}.",
            t_figures(&TTest::welch(samples), digits).join(", ")
        ))
    }

    fn explain_spread(&self, page: &mut Page) {
        let digits = page.digits;
        match (&self.source, &self.comparison) {
            (Samples::Sample(x), Comparison::WithValue { sample, .. }) => {
                explain_sd(page, "SD", x, *sample, Divisor::NMinusOne)
            }
            (
                Samples::Pairs { scores: [a, b], differences: gaps },
                Comparison::Paired { differences, .. },
            ) => {
                let line = |case: usize| {
                    [a[case], b[case], gaps[case], deviation(gaps[case], differences.mean).powi(2)]
                };
                let totals = [differences.mean * differences.n as f64, differences.squares];
                by_case(
                    page,
                    gaps,
                    [&clipped(&a.label, 16), &clipped(&b.label, 16), "D", "(D − M)²"],
                    line,
                    totals,
                );
                let filled = format!("√({} / {})", digits.worked(differences.squares), self.test.df);
                page.equation("SD", ["√(Σ(D − M)² / (n − 1))".into(), filled, digits.worked(self.test.sd)]);
            }
            _ => page.grid(self.grid(|x| digits.worked(x))),
        }
        match self.comparison {
            Comparison::Separate { samples: [a, b], .. } => {
                let [first, second, sd] = [a.squares, b.squares, self.test.sd].map(|x| digits.worked(x));
                let filled = format!("√(({first} + {second}) / ({} + {} − 2))", a.n, b.n);
                page.equation(
                    "pooled SD",
                    ["√(((n₁ − 1)·SD₁² + (n₂ − 1)·SD₂²) / (n₁ + n₂ − 2))".into(), filled, sd],
                );
            }
            Comparison::Paired { .. } if matches!(self.source, Samples::Figures) => {
                page.equation("SD", ["√(SD₁² + SD₂² − 2·r·SD₁·SD₂)".into(), digits.worked(self.test.sd)]);
            }
            _ => {}
        }
    }
}

impl Estimator for Difference {
    fn about(&self) -> About {
        let method =
            if self.test.unpooled.is_some() { "Welch's (1947) t test" } else { "Student's t distribution" };
        About::plain("difference", method)
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.test.difference
    }

    fn meaning(&self) -> Option<String> {
        let [first, second] = self.names();
        Some(format!("{} minus {}", first.words(), second.words()))
    }

    fn se(&self) -> f64 {
        self.test.se
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.test.interval(level)
    }

    fn cautions(&self, page: &mut Page) {
        page.caution(self.long_tail(page.digits));
        if let Samples::Groups(data) = &self.source {
            page.caution(crate::library::cautions::shrunken::between(
                &data.y,
                &data.sums.groups,
                page.digits,
            ));
        }
    }

    fn odds_cautions(&self, page: &mut Page) {
        let few = Prose::from(
            "these odds are too confident, because the spread is itself uncertain. ⟦`ci`¦A confidence interval⟧ allows for that.",
        );
        page.caution(self.sampling.n.and_then(|n| crate::library::cautions::few_cases(n, few)));
    }

    fn explain_se(&self, page: &mut Page) {
        let digits = page.digits;
        let [sd, se, df] = [self.test.sd, self.test.se, self.test.df].map(|x| digits.worked(x));
        match self.comparison {
            Comparison::Separate { samples: [a, b], pooled: true } => {
                page.equation(
                    "SE",
                    ["pooled SD × √(1/n₁ + 1/n₂)".into(), format!("{sd} × √(1/{} + 1/{})", a.n, b.n), se],
                );
            }
            Comparison::Separate { samples, pooled: false } => {
                let variances = samples.map(|sample| sample.variance(Divisor::NMinusOne));
                let [first, second] =
                    [0, 1].map(|side| format!("{} / {}", digits.worked(variances[side]), samples[side].n));
                let [u, v] = [0, 1].map(|side| digits.worked(variances[side] / samples[side].n as f64));
                page.equation(
                    "SE",
                    [
                        "√(SD₁² / n₁ + SD₂² / n₂)".into(),
                        format!("√({first} + {second})"),
                        format!("√({u} + {v})"),
                        se,
                    ],
                );
                let filled =
                    format!("({u} + {v})² / ({u}² / {} + {v}² / {})", samples[0].n - 1, samples[1].n - 1);
                page.equation("Welch's df", [filled, df]);
            }
            _ => page.equation("SE", ["SD / √n".into(), format!("{sd} / √{}", self.test.size), se]),
        }
    }

    fn explain_interval(&self, level: f64, page: &mut Page) {
        self.explain_se(page);
        let formula = format!("difference ± t({}) × SE", degrees(self.test.df, page.digits));
        explain_margin(page, &formula, self.test.critical(level), self.test.se, self, level);
    }
}

impl Report for Difference {
    fn report(&self, page: &mut Page) {
        let (digits, d) = (page.digits, self.d());
        let (shown, effect) = (Shown::of(self, digits), Shown::of(&d, digits));
        let [t, p] = t_figures(&self.test, digits);
        self.headline(
            vec![
                format!("difference = {}", shown.value),
                shown.ci(),
                format!("{} {t}", self.test_name()),
                p,
                format!("d = {}", effect.value),
            ],
            page,
        );
        page.grid(self.grid(|x| shown.format.show(x)));
        page.method(text!(
            "In each {} ⟨t⟩ test, the interval of ⟨d⟩ comes from {}.",
            self.test_name(),
            d.about().method
        ));
        page.say(self.direction(&shown));
        page.say(self.evidence(&shown));
        page.say(
            d.verdict(&effect, &format!(" (d = {}, {}; {})", effect.value, effect.ci(), d.method_name())),
        );
        if disagreement(self.test.p(), self.sampling.level, effect.interval).is_some() {
            page.say(
                "The interval of d is approximate and disagrees with the test about 0, so rely on the test.",
            );
        }
        self.cautions(page);
        page.caution(self.rough_d(digits));
        page.notes.extend(self.pairs_note(page.digits));
        page.notes.extend(self.spreads_note(digits).map(Prose::from));
    }

    fn explain(&self, page: &mut Page) {
        let digits = page.digits;
        self.explain_spread(page);
        let (formula, first, second) = match self.comparison {
            Comparison::WithValue { sample, mu } => ("M − μ", sample.mean, mu),
            Comparison::Separate { samples: [a, b], .. } | Comparison::Paired { samples: [a, b], .. } => {
                ("M₁ − M₂", a.mean, b.mean)
            }
        };
        let [difference, se, t] = [self.value(), self.se(), self.test.t()].map(|x| digits.worked(x));
        let filled = format!("{} − {}", digits.worked(first), digits.operand(second));
        page.equation("difference", [formula.into(), filled, difference.clone()]);
        self.explain_se(page);
        page.equation("t", ["difference / SE".into(), format!("{difference} / {se}"), t]);
        self.d().explain(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.sentence(digits))
    }
}
