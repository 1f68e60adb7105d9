//! A planned test of an effect, in the words and the working that `power` and `sample_size` share.

use crate::library::prelude::*;
use crate::stats::power::{MOST_CASES, Plan, Test};

/// The power that Cohen (1988) proposed as a convention.
pub const USUAL_POWER: f64 = 0.8;

const F_RULE: Rule = Rule {
    key: "cohen",
    source: "Cohen, 1988",
    lowest: DifferenceRules::RULES[0].lowest,
    bands: &[(0.1, "small"), (0.25, "medium"), (0.4, "large")],
};

numbers! {
    pub Significance(f64, Coefficient) = Domain::from(0.0).to(0.5).open().called("a significance level");
    /// An effect beyond this is a difference in points, or a percentage in the wrong place.
    pub PlannedD(f64, Plain) = Domain::from(-20.0).to(20.0).called("a difference in SDs");
    pub PlannedF(f64, Plain) = Domain::from(0.0).to(20.0).called("Cohen's f");
    pub PlannedR(f64, Coefficient) = Domain::from(-1.0).to(1.0).open().called("an expected correlation");
    pub GroupSize(usize, Plain) = Domain::from(2.0).to(MOST_CASES as f64).whole().called("a number of cases");
    pub TwoOrMore(usize, Plain) = Domain::from(2.0).to(10_000.0).whole();
}

#[derive(Clone, Copy)]
pub struct Study {
    pub plan: Plan,
    pub effect: f64,
    /// The size of each group, or of the first of two.
    pub n: usize,
}

/// The t test of a call. `ratio` comes from the parameter called `name`.
pub fn t_test(paired: bool, ratio: Option<f64>, name: &str) -> Result<Test, Fault> {
    match (paired, ratio) {
        (true, None) => Ok(Test::Paired),
        (false, _) => Ok(Test::TwoGroups { ratio: ratio.unwrap_or(1.0) }),
        (true, Some(_)) => Err(Fault::undefined(format!(
            "`{name}` is for a second group, which a paired test doesn't have."
        ))
        .help(format!("Leave out `{name}` or `paired`."))),
    }
}

/// A number of cases, which may be too large for a browser's `usize`.
pub fn cases(n: f64) -> String {
    large_count(n as u64)
}

impl Study {
    pub fn power(self) -> f64 {
        self.plan.power(self.effect, self.n)
    }

    pub fn total(self) -> f64 {
        self.plan.test.total(self.n)
    }

    /// The size of the second group, if it isn't that of the first.
    pub fn second(self) -> Option<f64> {
        let rest = self.total() - self.n as f64;
        (matches!(self.plan.test, Test::TwoGroups { .. }) && rest != self.n as f64).then_some(rest)
    }

    /// What n counts, for an axis.
    pub fn unit(self) -> &'static str {
        match self.plan.test {
            Test::Paired => "pairs",
            Test::Correlation => "cases",
            Test::TwoGroups { ratio } if ratio != 1.0 => "cases in the first group",
            _ => "cases in each group",
        }
    }

    /// `64 cases in each of two groups`.
    pub fn sample(self) -> String {
        let n = count(self.n);
        match (self.plan.test, self.second()) {
            (_, Some(second)) => format!("groups of {n} and {} cases", cases(second)),
            (Test::TwoGroups { .. }, _) => format!("{n} cases in each of two groups"),
            (Test::Anova { groups }, _) => format!("{n} cases in each of {} groups", count(groups)),
            _ => format!("{n} {}", self.unit()),
        }
    }

    /// `n = 64 in each group` and `128 in all`.
    pub fn size_figures(self) -> [String; 2] {
        let (n, all) = (count(self.n), format!("{} in all", cases(self.total())));
        match (self.plan.test, self.second()) {
            (_, Some(second)) => [format!("n = {n} and {}", cases(second)), all],
            (Test::Paired, _) => [format!("n = {n} pairs"), String::new()],
            (Test::Correlation, _) => [format!("n = {n}"), String::new()],
            _ => [format!("n = {n} in each group"), all],
        }
    }

    pub fn test(self) -> Prose {
        match self.plan.test {
            Test::TwoGroups { .. } => text!("a two-sided independent-samples ⟨t⟩ test"),
            Test::Paired => text!("a two-sided paired ⟨t⟩ test"),
            Test::Correlation => text!("a two-sided test of the correlation"),
            Test::Anova { .. } => text!("a one-way analysis of variance"),
        }
    }

    pub fn alpha(self) -> String {
        shown_exactly(self.plan.alpha)
    }

    fn format(self, digits: Digits) -> Format {
        let is_r = self.plan.test == Test::Correlation;
        digits.format(if is_r { Notation::Coefficient } else { Notation::Plain }, self.effect / 10.0)
    }

    /// `d = 0.50`.
    pub fn effect(self, digits: Digits) -> Prose {
        let symbol = match self.plan.test {
            Test::Correlation => "r",
            Test::Anova { .. } => "f",
            _ => "d",
        };
        text!("⟨{symbol}⟩ = {}", self.format(digits).show(self.effect))
    }

    /// How large the effect is. Cohen's bands for d are in SDs of the scores, so they don't grade a paired one.
    pub fn size_of_effect(self, digits: Digits) -> Prose {
        let rule = match self.plan.test {
            Test::Paired => return text!("Here ⟨d⟩ is the mean difference over the SD of the differences."),
            Test::TwoGroups { .. } => &DifferenceRules::RULES[0],
            Test::Correlation => &CorrelationRules::RULES[0],
            Test::Anova { .. } => &F_RULE,
        };
        text!(
            "An effect of {} is {}.",
            self.effect(digits),
            rule.cited(self.effect.abs(), self.format(digits))
        )
    }

    /// From the effect and n to the power.
    pub fn working(self, page: &mut Page) {
        let (Self { plan, effect, n }, digits) = (self, page.digits);
        let (null, critical, total) = (plan.test.null(n), plan.critical_f(n), self.total());
        let noncentrality = effect * effect * plan.test.weight(n);
        let [size, power, df] = [effect.abs(), self.power(), null.df2].map(|x| digits.worked(x));
        let beyond =
            |share: f64, of: String| format!("the value with {} above it, on {of} df", shown_exactly(share));
        match plan.test {
            Test::Correlation => {
                let [critical, mean] = plan.fisher_zs(effect, n).map(|z| digits.worked(z));
                let filled = format!("atanh({size}) + {size} / (2 × {})", n - 1);
                page.equation("z_r", ["atanh(r) + r / (2·(n − 1))".into(), filled, mean.clone()]);
                page.equation("z_c", ["atanh(the smallest significant r)".into(), critical.clone()]);
                let tails = |mean: &str, critical: &str, root: &str| {
                    format!("Φ(({mean} − {critical}){root}) + Φ((−{mean} − {critical}){root})")
                };
                let filled = tails(&mean, &critical, &format!(" × √{}", n - 3));
                page.equation("power", [tails("z_r", "z_c", "·√(n − 3)"), filled, power]);
            }
            Test::Anova { .. } => {
                let [lambda, critical] = [noncentrality, critical].map(|x| digits.worked(x));
                page.equation("λ", ["f²·N".into(), format!("{size}² × {total}"), lambda.clone()]);
                page.equation(
                    "critical F",
                    [beyond(plan.alpha, format!("{} and {df}", null.df1)), critical.clone()],
                );
                page.equation(
                    "power",
                    [format!("P(F > {critical}), for a noncentral F with λ = {lambda}"), power],
                );
            }
            Test::TwoGroups { .. } | Test::Paired => {
                let [delta, critical] = [noncentrality, critical].map(|x| digits.worked(x.sqrt()));
                let (formula, filled) = match self.second() {
                    _ if plan.test == Test::Paired => ("d·√n", n.to_string()),
                    Some(second) => ("d·√(n₁·n₂ / (n₁ + n₂))", format!("({n} × {second} / {total})")),
                    None => ("d·√(n / 2)", format!("({n} / 2)")),
                };
                page.equation("δ", [formula.into(), format!("{size} × √{filled}"), delta.clone()]);
                page.equation("critical t", [beyond(plan.alpha / 2.0, df), critical.clone()]);
                page.equation(
                    "power",
                    [format!("P(|t| > {critical}), for a noncentral t with δ = {delta}"), power],
                );
            }
        }
    }
}

/// A probability that the user chose, with all of its digits: `.05`, `.0125`.
pub fn shown_exactly(probability: f64) -> String {
    let digits = crate::present::digits::significant(probability, 4);
    match digits.strip_prefix("0.") {
        Some(decimals) => format!(".{decimals:0<2}"),
        None => Digits::default().coefficient(probability),
    }
}

/// A power as it is printed. No study is sure to find an effect, so it never shows as 1.
pub fn power_figure(power: f64, digits: Digits) -> String {
    if power > 0.999 { "power > .999".into() } else { format!("power = {}", digits.coefficient(power)) }
}

/// As [`power_figure`], for a sentence: `60%`.
pub fn chance(power: f64, digits: Digits) -> String {
    if power > 0.999 { "more than 99.9%".into() } else { as_percent(power, digits) }
}
