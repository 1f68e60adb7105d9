//! Variance and covariance.

use super::working::{cited_figure, divisible};
use crate::arithmetic::settled;
use crate::library::prelude::*;
use crate::library::refusals::{must_square, squared};
use crate::library::working::{by_case, deviation, divisor_symbol, mean_step, variance_steps};

/// NaN unless the values vary by an amount that can be squared.
pub(super) fn variance_if_plain(x: &[f64], divisor: Divisor) -> f64 {
    let moments = Moments::of(x);
    if moments.squares.is_normal() { moments.variance(divisor) } else { f64::NAN }
}

builtins! {
    /// The variance: the average squared distance of the scores from their mean.
    ///
    /// Variances of unrelated parts add up, which is why test theory works with them. To describe spread, `sd` is
    /// easier to read. It divides by n − 1; give `divisor="n"` to follow an older textbook.
    #[formula("s² = Σ(X − M)² / (n − 1)")]
    #[search("variance", "var.s", "var.p", "varp", "mean square")]
    #[related(sd, cov)]
    #[example("var([12, 15, 11, 18, 14])")]
    #[example("var([12, 15, 11, 18, 14], divisor=\"n\")")]
    #[noun("variance")]
    #[shortcut(|x, divisor: Divisor| settled(variance_if_plain(x, divisor)))]
    var {
        fn(x: Scores, divisor: Divisor) -> WithReading<Number> {
            divisible("A variance", &x, divisor)?;
            let moments = squared(&x)?;
            with_reading(moments.variance(divisor), Variance { x, moments, divisor })
        }
    }

    /// The covariance: how two variables vary together, in their own units.
    ///
    /// Its sign gives the direction of the relation. Its size depends on the units, so use `r` to judge strength.
    #[formula("cov = Σ(X − Mx)(Y − My) / (n − 1)")]
    #[search("covariance", "covar", "covariance.s", "covariance.p")]
    #[related(var, sd)]
    #[example("cov([2, 4, 5, 7, 7], [3, 5, 4, 8, 10])")]
    #[noun("covariance")]
    cov {
        fn(x: Scores, y: Scores, divisor: Divisor) -> WithReading<Number> {
            if divisor.of(x.len()) == 0.0 {
                return Err(Fault::undefined("A covariance needs at least 2 complete rows, but there is only 1."));
            }
            let moments = Comoments::of(&x, &y);
            must_square(&x.label, &x, &moments.x)?;
            must_square(&y.label, &y, &moments.y)?;
            with_reading(moments.covariance(divisor), Covariance { x, y, moments, divisor })
        }
    }
}

struct Variance {
    x: Scores,
    moments: Moments,
    divisor: Divisor,
}

impl Report for Variance {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        cited_figure("variance", &self.x, digits.measure(self.moments.variance(self.divisor)))
    }

    fn report(&self, page: &mut Page) {
        let Self { x, moments, divisor } = self;
        let [variance, mean, sd] =
            [moments.variance(*divisor), moments.mean, moments.sd(*divisor)].map(|x| page.digits.measure(x));
        headline(page, [format!("variance = {variance}")], &x.cases);
        page.say(match moments.squares {
            0.0 => no_spread(x),
            _ => text!(
                "This is the spread of {} around its mean of {mean}, in squared units. Its square root, the SD \
                 of {sd}, is in the units of the scores.",
                spoken(&x.label)
            ),
        });
    }

    fn explain(&self, page: &mut Page) {
        variance_steps(page, "s²", &self.x, self.moments, self.divisor);
    }
}

/// Reads the covariance of two columns, of which the one at `constant` doesn't vary.
pub fn direction(labels: [&Label; 2], constant: Option<usize>, r: f64, page: &mut Page) {
    if let Some(constant) = constant {
        return page.say(text!(
            "In these rows {} doesn't vary, so it can't vary with anything.",
            spoken(labels[constant])
        ));
    }
    let [x, y] = labels.map(spoken);
    page.say(match r {
        _ if r.abs() < 0.1 => text!("In this sample, {x} and {y} show little or no straight-line relation."),
        _ => text!("In this sample, higher {x} goes with {} {y}.", if r > 0.0 { "higher" } else { "lower" }),
    });
    page.say(format!(
        "The size of a covariance depends on the units. Divided by both SDs, it is a correlation of {}.",
        page.digits.coefficient(r)
    ));
}

struct Covariance {
    x: Scores,
    y: Scores,
    moments: Comoments,
    divisor: Divisor,
}

impl Report for Covariance {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let ([x, y], value) =
            ([&self.x, &self.y].map(|x| spoken(&x.label)), self.moments.covariance(self.divisor));
        let claim = text!("The covariance of {x} and {y} was {}", digits.measure(value));
        Some(apa::sentence(claim, [apa::n_of(&self.x.cases)]))
    }

    fn report(&self, page: &mut Page) {
        let (Self { x, y, moments, divisor }, digits) = (self, page.digits);
        headline(page, [format!("covariance = {}", digits.measure(moments.covariance(*divisor)))], &x.cases);
        let constant = [moments.x, moments.y].iter().position(|own| own.squares == 0.0);
        direction([&x.label, &y.label], constant, moments.r(), page);
    }

    fn explain(&self, page: &mut Page) {
        let Self { x, y, moments, divisor } = self;
        mean_step(page, "Mx", "X", moments.x.mean, x.len());
        mean_step(page, "My", "Y", moments.y.mean, x.len());
        let line = |case: usize| {
            let (dx, dy) = (deviation(x[case], moments.x.mean), deviation(y[case], moments.y.mean));
            [x[case], y[case], dx, dy, dx * dy]
        };
        by_case(page, x, ["X", "Y", "X − Mx", "Y − My", "product"], line, Some(moments.products));
        let [products, over, value] = [moments.products, divisor.of(x.len()), moments.covariance(*divisor)]
            .map(|x| page.digits.worked(x));
        let formula = format!("Σ(X − Mx)(Y − My) / {}", divisor_symbol(*divisor));
        page.equation("cov", [formula, format!("{products} / {over}"), value]);
    }
}
