//! The test of the difference between two correlations.

use super::result::Correlation;
use crate::library::prelude::*;
use crate::library::refusals::must_correlate;
use crate::library::survey::relating::fitted_under_design;
use crate::stats::correlation::Triangle;
use crate::stats::correlation_difference::{Sampled, dependence, separate_se, williams, zou_interval};
use crate::stats::distribution::StudentT;

builtins! {
    /// Whether two correlations differ significantly.
    ///
    /// For correlations from separate groups of people it gives Fisher's (1921) z test. For two variables that are
    /// correlated with a third in the same people it gives Williams's (1959) t test, which allows for their
    /// correlation with each other. That one correlation is significant and the other isn't doesn't show that
    /// they differ. The interval of the difference is Zou's (2007). It is a different approximation
    /// from the test, so the two can disagree when p is near .05.
    #[formula("z = (z₁ − z₂) / √(1/(n₁ − 3) + 1/(n₂ − 3)), where z₁ = atanh(r₁) and z₂ = atanh(r₂)")]
    #[formula("t = (r₁ − r₂)·√((n − 1)(1 + r₁₂)) / √(2·D·(n − 1)/(n − 3) + m²·(1 − r₁₂)³)")]
    #[search("r.test", "cocor", "paired.r", "fisher z test", "williams", "steiger", "compare correlations")]
    #[related(r, partial_r)]
    #[example("compare_r(r(0.6, n=80), r(0.35, n=120))")]
    #[example(
        "let result = [52, 60, 57, 71, 68, 58, 80, 62, 49, 66]",
        "let hours = [2, 4, 5, 7, 8, 3, 9, 6, 1, 5]",
        "let sleep = [7, 6, 5, 8, 6, 8, 7, 6, 7, 8]",
        "compare_r(result, hours, sleep)",
    )]
    #[advice(with_their_n)]
    #[noun("comparison of the correlations")]
    #[advice(fitted_under_design)]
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

pub struct Comparison {
    pub both: [Sampled; 2],
    pub statistic: f64,
    pub level: f64,
    pub samples: Samples,
}

pub enum Samples {
    Separate([Given<Correlation>; 2]),
    /// The shared variable comes first, and is the triangle's x.
    Same(Box<[Scores; 3]>, Triangle),
}

result! {
    /// The difference between two correlations, with its test.
    #[pictured]
    Comparison(it) as "CorrelationDifference" {
        /// The first correlation minus the second.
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
    let problem = match (given.measure.fisher_df(), given.sampling.n) {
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

    pub fn difference(&self) -> f64 {
        self.both[0].r - self.both[1].r
    }

    pub fn p(&self) -> f64 {
        match self.samples {
            Samples::Separate(_) => Normal.two_sided(self.statistic),
            Samples::Same(..) => StudentT { df: self.both[0].df }.two_sided(self.statistic),
        }
    }

    pub fn interval(&self) -> (f64, f64) {
        let dependence =
            if let Samples::Same(_, triangle) = self.samples { dependence(triangle) } else { 0.0 };
        zou_interval(self.both, dependence, self.level)
    }
}
