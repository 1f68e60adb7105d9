//! The test of the difference between two correlations.

use super::result::Correlation;
use crate::library::cautions::very_few_cases;
use crate::library::plots::layout::point;
use crate::library::plots::naming::{caption, cases_shown};
use crate::library::prelude::*;
use crate::library::refusals::must_correlate;
use crate::present::Format;
use crate::stats::correlation::{Triangle, fisher_interval};
use crate::stats::correlation_difference::{Sampled, dependence, separate_se, williams, zou_interval};
use crate::stats::distribution::{Normal, StudentT};
use crate::stats::moments::Comoments;

builtins! {
    /// Whether two correlations differ by more than chance.
    ///
    /// For correlations from separate groups of people it gives Fisher's z test. For two variables that are
    /// correlated with a third in the same people it gives Williams's t test, which allows for their
    /// correlation with each other. That one correlation is significant and the other isn't doesn't show that
    /// they differ. The interval of the difference is Zou's (2007).
    #[formula("z = (z₁ − z₂) / √(1/(n₁ − 3) + 1/(n₂ − 3)), where z₁ = atanh(r₁) and z₂ = atanh(r₂)")]
    #[formula("t = (r₁ − r₂)·√((n − 1)(1 + r₁₂)) / √(2·D·(n − 1)/(n − 3) + m²·(1 − r₁₂)³)")]
    #[search("r.test", "cocor", "paired.r", "fisher z test", "williams", "steiger", "compare correlations")]
    #[related(r, partial_r)]
    #[example("compare_r(r(0.6, n=80), r(0.35, n=120))")]
    #[example(
        "let result = [52, 60, 57, 71, 68, 58, 80, 62, 49, 66]",
        "let hours = [2, 4, 5, 7, 8, 3, 9, 6, 1, 5]",
        "let sleep = [7, 6, 5, 8, 6, 8, 9, 6, 6, 8]",
        "compare_r(result, hours, sleep)",
    )]
    #[advice(with_their_n)]
    compare_r {
        /// Two correlations from separate samples.
        fn(r1: Correlation, r2: Correlation, level: Level) -> Comparison {
            Comparison::separate([r1, r2], level)?
        }

        /// The correlations of `y` with `x1` and with `x2`, in the same sample.
        fn(y: Scores, x1: Scores, x2: Scores, level: Level) -> Comparison {
            Comparison::same_sample([y, x1, x2], level)?
        }
    }
}

fn with_their_n(site: &Site, error: Diagnostic) -> Diagnostic {
    match &site.written[..] {
        [a, b, ..] if [a, b].iter().all(|written| matches!(written.ty, Type::Single(Kind::Number))) => error
            .help(format!(
                "Give each correlation with its number of cases: `compare_r(r({}, n=...), r({}, n=...))`.",
                a.text, b.text
            )),
        _ => error,
    }
}

struct Comparison {
    both: [Sampled; 2],
    statistic: f64,
    level: f64,
    samples: Samples,
}

enum Samples {
    Separate([Given<Correlation>; 2]),
    /// The shared variable comes first, and is the triangle's x.
    Same(Box<[Scores; 3]>, Triangle),
}

result! {
    /// The difference between two correlations, with its test.
    #[pictured]
    Comparison(it) as "CorrelationDifference" {
        /// The first correlation less the second.
        value["difference"]: Number = it.difference(),
        /// Fisher's z for separate samples, or Williams's t on n − 3 degrees of freedom for one sample.
        statistic["z", "t"]: Number = it.statistic,
        /// The two-sided p-value of the test that the two are equal in the population.
        p["p_value", "sig"]: PValue = it.p(),
        /// The lower end of the interval of the difference.
        low["lower"]: Number = it.interval().0,
        /// The upper end of that interval.
        high["upper"]: Number = it.interval().1,
    }
}

fn sampled(given: &Given<Correlation>) -> Result<Sampled, Fault> {
    let (r, label) = (given.value(), &given.label);
    let problem = match (given.measure.fisher_df(), given.basis.n) {
        (None, _) => format!("is a {}, to which Fisher's z doesn't apply", given.name()),
        _ if r.abs() == 1.0 => "is a perfect correlation, whose Fisher's z is infinite".into(),
        (Some(df), _) if df > 0.0 => return Ok(Sampled { r, df }),
        (_, Some(n)) => format!("rests on only {}", counted(n, "case")),
        (_, None) => "was given without its n".into(),
    };
    Err(Fault::undefined(format!("`{label}` {problem}, so it can't be compared with another.")))
}

impl Comparison {
    fn separate(given: [Given<Correlation>; 2], level: f64) -> Result<Self, Fault> {
        let [first, second] = [0, 1].map(|place| given[place].name());
        if first != second {
            return Err(Fault::undefined(format!(
                "The first coefficient is {first} and the second is {second}, so they would differ even \
                 for the same data."
            ))
            .help("Work out both with the same function."));
        }
        let both = [sampled(&given[0])?, sampled(&given[1])?];
        let statistic = (libm::atanh(both[0].r) - libm::atanh(both[1].r)) / separate_se(both);
        Ok(Self { both, statistic, level, samples: Samples::Separate(given) })
    }

    fn same_sample(columns: [Scores; 3], level: f64) -> Result<Self, Fault> {
        let ([y, x1, x2], n) = (&columns, columns[0].len());
        if n < 4 {
            return Err(Fault::undefined(format!(
                "Comparing two correlations needs at least 4 cases, but there {} only {n}.",
                agree(n, "is", "are")
            )));
        }
        let r = |a: &Scores, b: &Scores| {
            let both = Comoments::of(a, b);
            must_correlate(a, b, &both)?;
            match both.r() {
                -1.0 | 1.0 => Err(Fault::undefined(format!(
                    "`{}` and `{}` correlate perfectly, so there is no sampling error to test against.",
                    a.label, b.label
                ))),
                r => Ok(r),
            }
        };
        let triangle = Triangle { xy: r(y, x1)?, xz: r(y, x2)?, yz: r(x1, x2)? };
        let [top, bottom] = williams(triangle, n as f64);
        if bottom == 0.0 {
            return Err(Fault::undefined(format!(
                "`{}` can be worked out exactly from the other two, so there is no sampling error to test \
                 against.",
                y.label
            )));
        }
        let both = [triangle.xy, triangle.xz].map(|r| Sampled { r, df: n as f64 - 3.0 });
        Ok(Self { both, statistic: top / bottom, level, samples: Samples::Same(Box::new(columns), triangle) })
    }

    fn format(&self, digits: Digits) -> Format {
        let (low, high) = self.interval();
        digits.format(Notation::Coefficient, (high - low) / 4.0)
    }

    /// The difference, the ends of its interval, and the two correlations.
    fn shown(&self, digits: Digits) -> [String; 5] {
        let ((low, high), format) = (self.interval(), self.format(digits));
        [self.difference(), low, high, self.both[0].r, self.both[1].r].map(|r| format.show(r))
    }

    fn difference(&self) -> f64 {
        self.both[0].r - self.both[1].r
    }

    fn p(&self) -> f64 {
        match self.samples {
            Samples::Separate(_) => Normal.two_sided(self.statistic),
            Samples::Same(..) => StudentT { df: self.both[0].df }.two_sided(self.statistic),
        }
    }

    fn interval(&self) -> (f64, f64) {
        let dependence =
            if let Samples::Same(_, triangle) = self.samples { dependence(triangle) } else { 0.0 };
        zou_interval(self.both, dependence, self.level)
    }
}

/// Whether both come from data, and some rows of a table of the same length went into both.
fn may_overlap([a, b]: &[Given<Correlation>; 2]) -> bool {
    let (Some(a), Some(b)) = (&a.basis.cases, &b.basis.cases) else { return false };
    a.rows().total() == b.rows().total() && a.rows().within(b.rows()).count() > 0
}

impl Pictured for Comparison {
    fn plot(&self) -> Result<Plot, Fault> {
        let (names, cases) = match &self.samples {
            Samples::Separate(given) => (given.iter().map(|r| r.label.to_string()).collect(), String::new()),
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
        Ok(Plot::single("Two correlations compared", caption([reading, cases]), panel).on(same))
    }
}

impl Report for Comparison {
    fn apa(&self, digits: Digits) -> Option<String> {
        let ([difference, low, high, first, second], p) = (self.shown(digits), self.p());
        let (both, test, n) = match &self.samples {
            Samples::Separate(given) => {
                let [a, b] = [0, 1].map(|place| count(given[place].basis.n.unwrap_or(0)));
                let symbol = given[0].measure.cited().symbol;
                let both = format!(
                    "in the two samples ({symbol} = {first}, ⟨n⟩ = {a}; {symbol} = {second}, ⟨n⟩ = {b})"
                );
                (both, "⟨z⟩".into(), String::new())
            }
            Samples::Same(columns, _) => {
                let [y, x1, x2] = columns.each_ref().map(|scores| spoken(&scores.label));
                let both = format!("of {y} with {x1} (⟨r⟩ = {first}) and with {x2} (⟨r⟩ = {second})");
                (
                    both,
                    format!("Williams's ⟨t⟩({})", count(columns[0].len() - 3)),
                    apa::n_of(&columns[0].cases),
                )
            }
        };
        let verdict = if p < 0.05 { "differed significantly" } else { "did not differ significantly" };
        let figures = [
            format!("{test} = {}", digits.measure(self.statistic)),
            apa::p(digits, p),
            format!("difference = {difference}, {} CI [{low}, {high}]", level_percent(self.level)),
            n,
        ];
        Some(apa::sentence(format!("The correlations {both} {verdict}"), figures))
    }

    fn report(&self, page: &mut Page) {
        let (digits, p, format) = (page.digits, self.p(), self.format(page.digits));
        let [difference, low, high, first, second] = self.shown(digits);
        let (level, statistic) = (level_percent(self.level), digits.measure(self.statistic));
        let figures = |test: String| {
            [
                format!("difference = {difference}"),
                format!("{level} CI {low} to {high}"),
                format!("{test} = {statistic}"),
                digits.p(p),
            ]
        };
        let fewest = match &self.samples {
            Samples::Separate(given) => {
                let [a, b] = [0, 1].map(|place| given[place].basis.n.unwrap_or(0));
                page.figures(figures("z".into()).into_iter().chain([format!(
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
                headline(page, figures(format!("t({})", count(y.len() - 3))), &y.cases);
                page.say(format!(
                    "The correlation of {} is {first} with {} and {second} with {}, and the test allows \
                     for those two \
                     correlating {} with each other.",
                    spoken(&y.label),
                    spoken(&x1.label),
                    spoken(&x2.label),
                    format.show(triangle.yz),
                ));
                y.len()
            }
        };
        page.say(match p < 0.05 {
            true => format!(
                "The first is {} by more than chance would readily explain.",
                if self.difference() > 0.0 { "higher" } else { "lower" }
            ),
            false => format!(
                "The data show no clear difference, but that doesn't prove that the two are equal: in the \
                 population, \
                 the first less the second could be anywhere from {low} to {high}."
            ),
        });
        if self.both[0].r * self.both[1].r < 0.0 {
            page.say("Their signs differ, so this doesn't test which relation is the stronger.");
        }
        if matches!(&self.samples, Samples::Separate(given) if may_overlap(given)) {
            page.say(
                "But this test is only for separate groups of people. If both correlations come from the \
                 same people \
                 and share a variable y, use `compare_r(y, x1, x2)`.",
            );
        }
        let consequence = "only a huge difference would show. Collect more before you rely on this.";
        page.caution(very_few_cases(Some(fewest), consequence));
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
                    format!("the correlation of {} with {}", spoken(&a.label), spoken(&b.label)),
                    digits.worked(r),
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
