//! The difference between two estimates.

use super::published::Published;
use crate::diagnostic::limits::COMBINED_ESTIMATES;
use crate::library::cautions;
use crate::library::describe::mean::Mean;
use crate::library::prelude::*;
use crate::stats::difference::{Bracketed, combined_error, interval};
use crate::stats::distribution::PROBABLE_ERROR;
use crate::stats::t_test::TTest;
use crate::value::Misfit;

builtins! {
    /// The difference between two estimates, the first minus the second, with its sampling error.
    ///
    /// Use it to ask whether two figures differ by more than sampling would explain, above all when only the
    /// figures are published. Two means get the t test and its interval: Welch's (1947) if `r=0`, and otherwise the
    /// paired one. For other estimates the p-value comes from the normal curve, and the interval is built from the
    /// two estimates' own (Zou and Donner, 2008). The critical ratio is the difference in P.E.s; on the normal curve,
    /// p = .05 takes 2.9 P.E.
    ///
    /// Two estimates under one `design` take no `r`, since the design shows how they go together.
    #[formula("SE = √(SE₁² + SE₂² − 2·r·SE₁·SE₂)")]
    #[formula("critical ratio = difference / P.E.")]
    #[search("critical ratio", "probable error of a difference", "z test", "diff", "compare estimates")]
    #[related(estimate, pe, chance)]
    #[example("difference(estimate(84.6, pe=0.3), estimate(83.1, pe=0.4), r=0)")]
    #[example("difference(mean(104, sd=15, n=80), mean(101, sd=14, n=80), r=0.7)")]
    #[example("difference(proportion(0.62, n=150), proportion(0.48, n=120), r=0).p")]
    #[advice(needs_errors)]
    difference {
        fn(
            /// An estimate, such as `mean(x)` or `estimate(84.6, pe=0.3)`.
            a: Estimate,
            /// The estimate to take from it.
            b: Estimate,
            /// How the two correlate: 0 for separate groups, and for two means of the same people, the
            /// correlation of their scores.
            r: Named<Coefficient>,
            level: Level,
        ) -> Difference {
            Difference::new(a, b, r, level)?
        }
    }
}

fn needs_errors(site: &Site, error: Diagnostic) -> Diagnostic {
    let is_plain = |given: &&Written| !matches!(given.ty, Type::Record(_) | Type::Unknown);
    let plain: Vec<_> = site.written.iter().take(2).filter(is_plain).collect();
    match plain.iter().find(|given| given.span == error.span) {
        Some(given) if error.code == Code::WrongType => error.help(match given.ty {
            Type::Column(..) => {
                format!("Say which statistic to compare, such as `mean({})`.", given.text)
            }
            _ => "Give a published figure with its error, as in `estimate(84.6, pe=0.3)`. For a plain \
                      difference, use `-`."
                .into(),
        }),
        None if plain.is_empty() && site.written.len() == 2 => error.help(
            "Add `r=0` if the two come from separate groups. If they are means of the same people, give the \
             correlation of the two sets of scores, as in `r=0.7`. For other statistics of the same people, subtract \
             them inside `bootstrap`.",
        ),
        _ => error,
    }
}

pub struct Difference {
    a: Given<Estimate>,
    b: Given<Estimate>,
    pub(super) r: f64,
    /// The t test, if both are means.
    pub(super) means: Option<TTest>,
    sampling: Sampling,
    /// How many estimates it combines, with those inside other differences. Each figure visits them all.
    estimates: usize,
}

result! {
    /// The difference between two estimates.
    #[pictured]
    Difference(it): Estimate {
        /// The difference over its probable error.
        critical_ratio["cr", "ratio"]: Number = it.z()? / PROBABLE_ERROR,
        /// The difference over its standard error.
        z["statistic"]: Number = it.z()?,
        /// The two-sided p-value, from Student's t for two means, and otherwise from the normal curve.
        p["p_value", "sig"]: PValue = it.test()?.p,
    }
}

/// A test that the difference is 0.
pub(super) struct Test {
    pub ratio: f64,
    /// Those of t. Without them, the ratio is a z.
    pub df: Option<f64>,
    pub p: f64,
}

/// Welch's test for separate groups, or the paired test for two means of the same number of people.
fn test_of_means(both: [&Given<Estimate>; 2], r: f64) -> Option<TTest> {
    // Two surveys each have degrees of freedom of their own, which are combined as in Welch's test.
    if let (Some(a), Some(b), 0.0) = (both[0].under_design(), both[1].under_design(), r) {
        let (difference, se) = (a.value() - b.value(), combined_error(a.se(), b.se(), r));
        let df = se.powi(4) / (a.se().powi(4) / a.df() + b.se().powi(4) / b.df());
        let test = TTest { difference, se, df, sd: f64::NAN, sd_df: df, size: f64::NAN, unpooled: None };
        return df.is_finite().then_some(test);
    }
    let samples @ [a, b] = [both[0].as_a::<Mean>()?.sample()?, both[1].as_a::<Mean>()?.sample()?];
    let test = match r {
        0.0 => TTest::welch(&samples),
        _ if a.n == b.n => {
            let sd = combined_error(a.sd(Divisor::NMinusOne), b.sd(Divisor::NMinusOne), r);
            TTest::one_sample(&Moments::of_figures(a.n, a.mean, sd, Divisor::NMinusOne), b.mean)
        }
        _ => return None,
    };
    test.se.is_normal().then_some(test)
}

impl Difference {
    fn new(a: Given<Estimate>, b: Given<Estimate>, r: f64, level: f64) -> Result<Self, Fault> {
        if a.under_design().zip(b.under_design()).is_some_and(|(a, b)| a.shares_design_with(b)) {
            let message =
                "These two estimates come from one sample, whose design shows how their errors go together.";
            return Err(Fault::new(Code::Design, message).help("Leave out `r=`."));
        }
        let estimates = [&a, &b].map(|it| it.as_a::<Self>().map_or(1, |inner| inner.estimates)).iter().sum();
        if estimates > COMBINED_ESTIMATES {
            let message = format!(
                "With the differences inside it, this one combines {estimates} estimates, but the limit is \
                 {COMBINED_ESTIMATES}."
            );
            return Err(Fault::new(Code::Limit, message)
                .help("Give an inner difference `d` as `estimate(d.value, se=d.se)`."));
        }
        Ok(Self {
            means: test_of_means([&a, &b], r),
            a,
            b,
            r,
            sampling: Sampling::figures(None, level),
            estimates,
        })
    }

    pub fn both(&self) -> [&Given<Estimate>; 2] {
        [&self.a, &self.b]
    }

    /// The P.E. of each estimate that was given with one.
    pub(super) fn given_pes(&self) -> [Option<f64>; 2] {
        self.both().map(|it| it.as_a::<Published>()?.pe)
    }

    /// Combines the two errors, which are called `symbol`, into that of the difference.
    pub(super) fn explain_error(&self, symbol: &str, errors: [f64; 2], page: &mut Page) {
        let [a, b, both] = [errors[0], errors[1], combined_error(errors[0], errors[1], self.r)]
            .map(|x| page.digits.worked(x));
        let formula = format!("√({symbol}₁² + {symbol}₂² − 2·r·{symbol}₁·{symbol}₂)");
        let filled = format!("√({a}² + {b}² − 2 × {} × {a} × {b})", page.digits.operand(self.r));
        page.equation(symbol, [formula, filled, both]);
    }

    fn z(&self) -> Result<f64, Fault> {
        let cause = match self.both().into_iter().find(|it| it.se().is_nan()) {
            Some(it) => format!("`{}` has no standard error", it.label),
            None if self.se() == 0.0 => {
                self.failed_error().unwrap_or("by these figures the difference has no sampling error".into())
            }
            None => return Ok(self.value() / self.se()),
        };
        Err(Fault::undefined(format!("There is no critical ratio, because {cause}.")))
    }

    pub(super) fn test(&self) -> Result<Test, Fault> {
        Ok(match self.means {
            Some(test) => Test { ratio: test.t(), df: Some(test.df), p: test.p() },
            None => self.z().map(|z| Test { ratio: z, df: None, p: Normal.two_sided(z) })?,
        })
    }

    /// Why a standard error of 0 is not to be believed, if an estimate lies at an end of its scale.
    pub(super) fn failed_error(&self) -> Option<String> {
        self.both().into_iter().find_map(|it| {
            let ((least, most), (low, high)) = (it.about().bounds, it.interval(self.sampling.level));
            (it.se() == 0.0 && low < high && [least, most].contains(&it.value())).then(|| {
                let ends = [least, most].into_iter().filter(|end| end.is_finite()).map(exact);
                format!(
                    "the formula for a standard error fails at {}, where it gives 0 however few the cases",
                    listed(ends, "and")
                )
            })
        })
    }

    fn unlike_statistics(&self) -> Option<String> {
        // A bootstrap is named for its call, and a published estimate may be any statistic.
        let [a, b] = self.both().map(|it| it.name().split('(').next().unwrap_or_default().to_string());
        let is_named = |name: &str| !["", "estimate"].contains(&name);
        (a != b && is_named(&a) && is_named(&b)).then(|| {
            format!(
                "This compares two different statistics, {a} and {b}. Their difference means something only if \
                 both measure the same thing on the same scale."
            )
        })
    }

    /// Nothing here tells one table from another, so it can only say that the rows seem the same.
    fn same_rows(&self) -> Option<Prose> {
        let (a, b) = (self.a.sampling().cases.as_ref()?.rows(), self.b.sampling().cases.as_ref()?.rows());
        let is_same = a.total() == b.total() && a.count() == b.count() && a.condition() == b.condition();
        (self.r == 0.0 && is_same).then(|| {
            let next = match self.both().iter().all(|it| it.label.ends_with(')')) {
                true => format!("use `bootstrap({} - {})`", self.a.label, self.b.label),
                false => "subtract the two calculations inside `bootstrap`".into(),
            };
            text!(
                "⟦`r=0` says¦This test assumes⟧ that the two estimates come from separate groups, but both come from {}. If these are the \
                 same people, the test and the interval here are wrong⟦, so {next}⟧.",
                counted(a.count(), "row")
            )
        })
    }

    fn unequal_pairs(&self) -> Option<Prose> {
        let (a, b) = (self.a.sampling().n?, self.b.sampling().n?);
        (self.r != 0.0 && a != b).then(|| {
            text!(
                "An `r` other than 0 treats the cases as paired, but the first estimate has {} and the second has \
                 {}. ⟦Use only the cases that are in both, or `r=0` if the groups are separate.⟧",
                counted(a, "case"),
                count(b)
            )
        })
    }
}

impl Estimator for Difference {
    fn about(&self) -> About {
        let [a, b] = self.both().map(|it| it.about());
        let is_plain = [a.notation, b.notation].contains(&Notation::Plain);
        About {
            name: "difference".into(),
            method: match self.means {
                Some(_) if self.r == 0.0 => "Welch's (1947) t test",
                Some(_) => "the paired t test",
                None => "the two estimates' own intervals, combined as Zou and Donner (2008) describe",
            },
            notation: if is_plain { Notation::Plain } else { Notation::Coefficient },
            bounds: (a.bounds.0 - b.bounds.1, a.bounds.1 - b.bounds.0),
        }
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        crate::arithmetic::difference(self.a.value(), self.b.value())
    }

    fn se(&self) -> f64 {
        combined_error(self.a.se(), self.b.se(), self.r)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        if let Some(test) = self.means {
            return test.interval(level);
        }
        let [a, b] = self.both().map(|it| Bracketed { value: it.value(), ends: it.interval(level) });
        interval(a, b, self.r)
    }

    fn method_name(&self) -> &'static str {
        if self.means.is_some() { "" } else { "Zou and Donner" }
    }

    fn explain_se(&self, page: &mut Page) {
        for ((pe, it), place) in self.given_pes().into_iter().zip(self.both()).zip(['₁', '₂']) {
            let Some(pe) = pe else { continue };
            let [pe, se] = [pe, it.se()].map(|x| page.digits.worked(x));
            page.equation(
                format!("SE{place}"),
                [format!("P.E.{place} / 0.6745"), format!("{pe} / 0.6745"), se],
            );
        }
        self.explain_error("SE", self.both().map(|it| it.se()), page);
    }

    fn cautions(&self, page: &mut Page) {
        for it in self.both() {
            it.cautions(page);
            page.caution(
                it.sampling().cases.as_ref().and_then(|cases| cautions::missing_rows(cases, page.digits)),
            );
        }
        page.cautions.dedup_by(|a, b| a.text == b.text);
        page.notes.dedup();
        page.notes.extend(
            self.unlike_statistics()
                .map(Prose::from)
                .into_iter()
                .chain(self.unequal_pairs())
                .chain(self.same_rows()),
        );
    }

    fn odds_cautions(&self, page: &mut Page) {
        let fewest = self.both().into_iter().filter_map(|it| it.sampling().n).min();
        let rough = "an estimate's standard error is itself rough, so odds and p-values from the normal curve are too \
                     confident. Rely on the interval.";
        page.caution(fewest.and_then(|n| cautions::few_cases(n, rough)));
    }

    fn misfit(&self) -> Option<Misfit> {
        let misfit = self.both().into_iter().find_map(|it| it.misfit())?;
        Some(Misfit { spoils_interval: true, ..misfit })
    }
}
