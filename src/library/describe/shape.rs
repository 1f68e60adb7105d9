//! Skew and kurtosis.

use super::working::cited_figure;
use crate::library::prelude::*;
use crate::library::working::{by_case, deviation, mean_step};
use crate::stats::moments::Shape;
use crate::stats::slices::is_constant;
use crate::stats::sum::sum_by;

builtins! {
    /// Skew: how asymmetric the scores are.
    ///
    /// It is 0 for a symmetric shape, positive with a long tail of high scores, as on a hard test, and negative
    /// with a long tail of low ones. This is G1, as SPSS and Excel compute it.
    #[formula("G1 = n·Σz³ / ((n − 1)(n − 2))")]
    #[search("skewness", "g1", "asymmetry", "skewed")]
    #[related(kurtosis, describe, median)]
    #[example("skew([12, 15, 11, 18, 14, 41])")]
    #[noun("skewness")]
    skew {
        fn(x: Scores) -> WithReading<Number> {
            let shape = shape_of("Skew", &x, 3)?;
            with_reading(shape.skew, Skew { x, shape })
        }
    }

    /// Kurtosis: how heavy the tails are, compared with a normal distribution.
    ///
    /// It is 0 for a normal shape, positive when extreme scores are more common, and negative when they are rarer.
    /// This is the excess kurtosis G2, as SPSS and Excel compute it.
    #[formula("G2 = (n(n + 1)·Σz⁴ / (n − 1) − 3(n − 1)²) / ((n − 2)(n − 3))")]
    #[search("kurt", "kurtosi", "excess kurtosis", "g2")]
    #[related(skew, describe)]
    #[example("kurtosis([12, 15, 11, 18, 14, 41])")]
    #[noun("excess kurtosis")]
    kurtosis {
        fn(x: Scores) -> WithReading<Number> {
            let shape = shape_of("Kurtosis", &x, 4)?;
            with_reading(shape.kurtosis, Kurtosis { x, shape })
        }
    }
}

pub fn shape_of(what: &str, x: &Scores, least: usize) -> Result<Shape, Fault> {
    let (label, n) = (&x.label, x.len());
    if n < least {
        return Err(Fault::undefined(format!(
            "{what} needs at least {least} values, but `{label}` has only {n}."
        )));
    }
    if is_constant(x) {
        return Err(Fault::undefined(format!(
            "{what} is undefined, because every value of `{label}` is {}.",
            exact(x[0])
        )));
    }
    let shape = Shape::of(x);
    Ok(Shape { skew: without_dust(shape.skew), ..shape })
}

/// Rounding error in the sums would otherwise give symmetric scores a tiny skew.
fn without_dust(sum: f64) -> f64 {
    if sum.abs() < 1e-13 { 0.0 } else { sum }
}

fn figures(page: &mut Page, name: &str, value: f64, se: f64, x: &Scores) -> f64 {
    let format = page.digits.format(Notation::Plain, se);
    headline(
        page,
        [format!("{name} = {}", format.show(value)), format!("SE = {}", format.show(se))],
        &x.cases,
    );
    format.as_printed(value)
}

fn cited(name: &str, value: f64, se: f64, x: &Scores, digits: Digits) -> Option<Prose> {
    let format = digits.format(Notation::Plain, se);
    cited_figure(name, x, text!("{} (⟨SE⟩ = {})", format.show(value), format.show(se)))
}

fn evidence(name: &str, value: f64, se: f64, material: bool) -> String {
    let distance = match (value.abs() > 2.0 * se, material) {
        (true, true) => "more than two standard errors from 0, which is statistically significant.",
        (true, false) => "more than two standard errors from 0, but a departure this small seldom matters.",
        (false, _) => "within two standard errors of 0, so it is not statistically significant.",
    };
    format!("The {name} is {distance}")
}

/// Works out the sum of the z scores to the `power`, and gives it as it is shown.
fn powers(page: &mut Page, x: &Scores, power: i32, header: &str) -> String {
    let moments = Moments::of(x);
    let sd = moments.sd(Divisor::NMinusOne);
    let z = |value: f64| deviation(value, moments.mean) / sd;
    let total = without_dust(sum_by(x, |value| z(value).powi(power)));
    mean_step(page, "M", "X", moments.mean, moments.n);
    let filled = format!("(X − {}) / {}", page.digits.operand(moments.mean), page.digits.worked(sd));
    page.equation("z", ["(X − M) / SD".into(), filled]);
    by_case(page, x, ["X", "z", header], |case| [x[case], z(x[case]), z(x[case]).powi(power)], Some(total));
    page.digits.operand(total)
}

pub fn skew_reading(label: &Label, skew: f64, format: Format) -> Prose {
    let (rule, size) = (&SkewRules::RULES[0], format.as_printed(skew).abs());
    let tail = match rule.rank(size, format) {
        0 => String::new(),
        _ => format!(", with the longer tail at the {} end", if skew > 0.0 { "high" } else { "low" }),
    };
    text!("The values of {} are {} ({}){tail}.", spoken(label), rule.grade(size, format), rule.source)
}

pub fn tails_reading(label: &Label, kurtosis: f64, format: Format) -> Prose {
    let tails = match format.as_printed(kurtosis) {
        0.5.. => "heavier than those of a normal distribution: extreme values are more common",
        ..=-0.5 => "lighter than those of a normal distribution: extreme values are rarer",
        _ => "about as heavy as those of a normal distribution, whose kurtosis counts as 0",
    };
    text!("In this sample, the tails of {} are {tails}.", spoken(label))
}

struct Skew {
    x: Scores,
    shape: Shape,
}

impl Report for Skew {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        cited("skewness", self.shape.skew, self.shape.skew_se, &self.x, digits)
    }

    fn report(&self, page: &mut Page) {
        let Shape { skew, skew_se, .. } = self.shape;
        let size = figures(page, "skew", skew, skew_se, &self.x).abs();
        let format = page.digits.format(Notation::Plain, skew_se);
        let material = SkewRules::RULES[0].rank(size, format) > 0;
        page.say(skew_reading(&self.x.label, skew, format));
        page.say(evidence("skew", skew, skew_se, material));
    }

    fn explain(&self, page: &mut Page) {
        let (n, total) = (self.x.len(), powers(page, &self.x, 3, "z³"));
        let filled = format!("{n} × {total} / ({} × {})", n - 1, n - 2);
        page.equation("G1", ["n·Σz³ / ((n − 1)(n − 2))".into(), filled, page.digits.worked(self.shape.skew)]);
    }
}

struct Kurtosis {
    x: Scores,
    shape: Shape,
}

impl Report for Kurtosis {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        cited("excess kurtosis", self.shape.kurtosis, self.shape.kurtosis_se, &self.x, digits)
    }

    fn report(&self, page: &mut Page) {
        let Shape { kurtosis, kurtosis_se, .. } = self.shape;
        let printed = figures(page, "kurtosis", kurtosis, kurtosis_se, &self.x);
        page.say(tails_reading(&self.x.label, kurtosis, page.digits.format(Notation::Plain, kurtosis_se)));
        page.say(evidence("kurtosis", kurtosis, kurtosis_se, printed.abs() >= 0.5));
    }

    fn explain(&self, page: &mut Page) {
        let (n, total) = (self.x.len(), powers(page, &self.x, 4, "z⁴"));
        let formula = "(n(n + 1)·Σz⁴ / (n − 1) − 3(n − 1)²) / ((n − 2)(n − 3))";
        let filled =
            format!("({n} × {0} × {total} / {1} − 3 × {1}²) / ({2} × {3})", n + 1, n - 1, n - 2, n - 3);
        page.equation("G2", [formula.into(), filled, page.digits.worked(self.shape.kurtosis)]);
    }
}
