//! McNemar's test.

use super::effect::{Effect, Measure, differed, judged, never_significant, ratio};
use crate::library::cautions::Whole;
use crate::library::plots::bars::bars;
use crate::library::prelude::*;
use crate::library::significance::disagreement;
use crate::stats::dichotomy::Fourfold;
use crate::stats::distribution::ChiSquare;
use crate::stats::nonparametric::counts::{Chances, exact_share_interval};

builtins! {
    /// McNemar's test: whether the same people say yes more often on one occasion than on another.
    ///
    /// Use it for two columns of yes and no from the same people, such as passing before and after a course.
    /// `crosstab` would only show that the two are related. McNemar's (1947) test uses the cases whose answers differ,
    /// and asks whether they go one way more often than the other. The p-value is exact, as in SPSS's crosstabs.
    /// The difference between the shares is the first minus the second, with the interval of Bonett and Price (2012).
    #[formula("χ² = (|b − c| − 1)² / (b + c), where b and c count the cases with only the first and only the second")]
    #[formula("difference = (b − c) / n")]
    #[search("mcnemar.test", "mcnemar's test", "paired proportions", "paired chi square", "marginal homogeneity")]
    #[related(crosstab, fisher, kappa, binomial_test)]
    #[example(
        "let before = rep([true, true, false, false], times=[20, 4, 15, 11])",
        "let after = rep([true, false, true, false], times=[20, 4, 15, 11])",
        "mcnemar(after, before)",
    )]
    #[advice(table_of_counts)]
    #[noun("McNemar test")]
    mcnemar {
        fn(
            /// A column of yes and no, or a comparison.
            a: Flags,
            /// Another, from the same people.
            b: Flags,
            /// `"corrected"` gives R's chi-square test, with Edwards's (1948) correction, and `"uncorrected"` leaves that out.
            method: Method = "exact",
            level: Level,
        ) -> McNemar {
            McNemar::new([a, b], method, level)?
        }
    }
}

/// For the two rows of a table, typed as counts.
fn table_of_counts(site: &Site, error: Diagnostic) -> Diagnostic {
    let row = |place: usize| super::ranked::typed_numbers(site.argument(place)?).filter(|row| row.len() == 2);
    let (Code::NotTwoValued, Some(first), Some(second)) = (error.code, row(0), row(1)) else { return error };
    let times = [first, second].concat().join(", ");
    error.help(format!(
        "`mcnemar` takes an answer for each case. If these are two rows of counts, with yes before no, make the cases \
         with `rep`: `mcnemar(rep([true, true, false, false], times=[{times}]), rep([true, false, true, false], \
         times=[{times}]))`."
    ))
}

choice! {
    enum Method { Exact = "exact", Corrected = "corrected", Uncorrected = "uncorrected" }
}

const DIFFERENCE: Measure = Measure {
    name: "difference",
    notation: Notation::Coefficient,
    bounds: (-1.0, 1.0),
    method: ("Bonett–Price", "the adjusted Wald method of Bonett and Price (2012)"),
};
const ODDS_RATIO: Measure = ratio("odds ratio", ("exact", "the exact method of Clopper and Pearson (1934)"));
/// With fewer cases that differ, chance would put fewer than 5 on each side.
const ENOUGH_CHANGES: f64 = 10.0;

#[derive(Clone)]
struct McNemar {
    flags: [Flags; 2],
    table: Fourfold,
    method: Method,
    sampling: Sampling,
}

result! {
    /// McNemar's test.
    #[pictured]
    McNemar(it) {
        /// McNemar's chi-square, which has 1 degree of freedom. It is corrected unless `method="uncorrected"`.
        chi2["statistic", "chisq"]: Number = it.chi2(),
        /// The two-sided p-value of the test that the two shares are equal in the population.
        p["p_value", "sig"]: PValue = it.p(),
        /// The first share minus the second, with its interval.
        difference["effect_size", "estimate"]: Effect = it.difference(),
        /// The cases with only the first over those with only the second, with its interval.
        odds_ratio["odds"]: Effect = it.odds_ratio()?,
        /// The number of cases used.
        n: Count = it.flags[0].cases.n(),
    }
}

impl McNemar {
    fn new(flags: [Flags; 2], method: Method, level: f64) -> Result<Self, Fault> {
        let ([a, b], mut counts) = (&flags, [0.0; 4]);
        a.values
            .iter()
            .zip(&*b.values)
            .for_each(|(a, b)| counts[2 * usize::from(!a) + usize::from(!b)] += 1.0);
        if counts[1] + counts[2] == 0.0 {
            return Err(Fault::undefined(format!(
                "`{}` and `{}` agree in every row used, so there are no changes to test.",
                a.label, b.label
            )));
        }
        Ok(Self { sampling: Sampling::of(&a.cases, level), flags, table: Fourfold(counts), method })
    }

    /// The cases with only the first, and those with only the second.
    fn changes(&self) -> [f64; 2] {
        [self.table.0[1], self.table.0[2]]
    }

    fn shares(&self) -> [f64; 2] {
        self.changes().map(|only| (only + self.table.0[0]) / self.table.n())
    }

    fn chi2(&self) -> f64 {
        self.table.mcnemar(self.method != Method::Uncorrected)
    }

    fn exact_p(&self) -> f64 {
        let [b, c] = self.changes();
        Chances::binomial(b + c, 0.5).two_sided(b)
    }

    fn p(&self) -> f64 {
        if self.method == Method::Exact { self.exact_p() } else { ChiSquare { df: 1.0 }.upper(self.chi2()) }
    }

    fn difference(&self) -> Effect {
        let (table, (value, se), [a, b]) = (self.table, self.table.paired_difference(), &self.flags);
        Effect {
            measure: &DIFFERENCE,
            value,
            se,
            interval: Box::new(move |level| table.paired_interval(level)),
            meaning: text!("the share of cases with `{}` minus the share with `{}`", a.label, b.label),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        }
    }

    fn odds_ratio(&self) -> Result<Effect, Fault> {
        let ([first, second], [a, b]) = (self.changes(), self.flags.each_ref().map(|x| &x.label));
        if second == 0.0 {
            return Err(Fault::undefined(format!(
                "No case has `{b}` without `{a}`, so the odds ratio is infinite."
            )));
        }
        Ok(Effect {
            measure: &ODDS_RATIO,
            value: first / second,
            se: f64::NAN,
            interval: Box::new(move |level| {
                let (low, high) = exact_share_interval(first, first + second, level);
                (low / (1.0 - low), high / (1.0 - high))
            }),
            meaning: text!("the ratio of the cases with only `{a}` to those with only `{b}`"),
            sampling: self.sampling.clone(),
            whole: Whole::of(self),
        })
    }

    fn figures(&self, digits: Digits) -> Vec<String> {
        match self.method {
            Method::Exact => vec![format!("exact {}", digits.p(self.p()))],
            _ => vec![format!("χ²(1) = {}", digits.measure(self.chi2())), digits.p(self.p())],
        }
    }

    fn grid(&self) -> Grid {
        let ([a, b], [both, first, second, neither]) = (&self.flags, self.table.0);
        let corner = format!("{} \\ {}", clipped(&a.label, 30), clipped(&b.label, 30));
        let mut grid = Grid::labelled([&corner, "false", "true", "total"]);
        for (name, no, yes) in
            [("false", neither, second), ("true", first, both), ("total", neither + first, second + both)]
        {
            grid.row([name.into()].into_iter().chain([no, yes, no + yes].map(exact)));
        }
        grid
    }

    fn few_cases(&self, digits: Digits) -> Option<Caution> {
        let changes: f64 = self.changes().iter().sum();
        if self.method == Method::Exact {
            let cases = format!("{} where the two differ", counted(changes as usize, "case"));
            return never_significant(&cases, libm::exp2(1.0 - changes), self.sampling.level);
        }
        (changes < ENOUGH_CHANGES).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {} where the two differ, the p-value from the chi-square distribution is rough. The exact \
                 test⟦, with `method=\"exact\"`,⟧ gives {}.",
                counted(changes as usize, "case"),
                digits.p(self.exact_p())
            ),
        })
    }
}

impl Report for McNemar {
    fn report(&self, page: &mut Page) {
        let (digits, effect, level) = (page.digits, self.difference(), self.sampling.level);
        let (shown, [a, b]) = (effect.shown(digits), self.flags.each_ref().map(|x| &x.label));
        headline(page, self.figures(digits).into_iter().chain(effect.figures(&shown)), &self.flags[0].cases);
        page.grid(self.grid());
        let [first, second] =
            self.shares().map(|share| digits.format(Notation::Percent, effect.value).show(share));
        page.say(text!("`{a}` holds for {first} of the cases, and `{b}` for {second}."));
        let [first, second] = self.changes().map(|cases| cases as usize);
        page.say(format!(
            "The test rests on the {} where the two differ: {} with only the first, and {} with only the second.",
            counted(first + second, "case"),
            count(first),
            count(second)
        ));
        page.say(judged("difference", self.p(), level));
        page.sentences.extend(disagreement(self.p(), level, shown.interval).map(Prose::from));
        page.caution(self.few_cases(digits));
        if self.method == Method::Corrected {
            page.method("McNemar's (1947) test had Edwards's (1948) correction for continuity.");
        }
    }

    fn explain(&self, page: &mut Page) {
        let (digits, [b, c], [first, second]) = (page.digits, self.changes(), &self.flags);
        page.grid(self.grid());
        page.equation("b", [format!("the cases with only {}", first.label), exact(b)]);
        page.equation("c", [format!("the cases with only {}", second.label), exact(c)]);
        let [formula, filled] = match self.method {
            Method::Corrected | Method::Exact if b != c => {
                ["(|b − c| − 1)² / (b + c)".into(), format!("(|{b} − {c}| − 1)² / {}", b + c)]
            }
            _ => ["(b − c)² / (b + c)".into(), format!("({b} − {c})² / {}", b + c)],
        };
        page.equation("χ²", [formula, filled, digits.worked(self.chi2())]);
        if self.method == Method::Exact {
            let rule = format!(
                "the chance of a split at least as uneven as {b} to {c}, in {} tosses of a coin",
                b + c
            );
            page.equation("exact p", [rule, digits.worked(self.p())]);
        }
        let filled = format!("({b} − {c}) / {}", self.table.n());
        page.equation(
            "difference",
            ["(b − c) / n".into(), filled, digits.worked(self.table.paired_difference().0)],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (level, cases) = (self.sampling.level, &self.flags[0].cases);
        let [first, second] = [0, 1]
            .map(|side| text!("`{}` ({})", self.flags[side].label, digits.coefficient(self.shares()[side])));
        let claim = text!(
            "In McNemar's test, the proportions of cases with {first} and with {second} {}",
            differed(self.p(), level)
        );
        let effect = self.difference().cited("difference".into(), digits);
        Some(apa::sentence(claim, self.quoted(digits).into_iter().chain(effect).chain([apa::n_of(cases)])))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        let p = apa::p_at(digits, self.p(), self.sampling.level);
        Some(match self.method {
            Method::Exact => text!("exact {p}"),
            _ => text!("χ²(1) = {}, {p}", digits.measure(self.chi2())),
        })
    }
}

impl Pictured for McNemar {
    fn plot(&self) -> Result<Plot, Fault> {
        let ([a, b], cases) = (self.flags.each_ref().map(|x| clipped(&x.label, 24)), &self.flags[0].cases);
        let names = vec!["both".into(), format!("only {a}"), format!("only {b}"), "neither".into()];
        let [both, first, second, neither] = self.table.0;
        let panel = Panel::new(Axis::categories("", names), Axis::counts("cases"))
            .with(bars([both, 0.0, 0.0, neither], 0, 1), Ink::Shade(0, 80))
            .with(bars([0.0, first, second], 0, 1), Ink::Series(0));
        let sentences = texts![
            format!("McNemar's test gives {}.", self.figures(Digits::default()).join(", ")),
            "It compares the two middle bars, which count the cases where the two differ.",
            cases_shown(cases),
        ];
        Ok(Plot::single(format!("Cases with {a} and with {b}"), caption(sentences), panel).on(&**cases))
    }
}
