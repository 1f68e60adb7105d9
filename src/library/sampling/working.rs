//! Steps that several worked solutions share.

use crate::library::prelude::*;
use crate::stats::moments::Moments;

pub fn explain_sd(page: &mut Page, symbol: &str, moments: &Moments, divisor: Divisor) {
    let [squares, by, sd] =
        [moments.squares, divisor.of(moments.n), moments.sd(divisor)].map(|x| page.digits.worked(x));
    let formula =
        if divisor == Divisor::N { "√(Σ(X − M)² / n)" } else { "√(Σ(X − M)² / (n − 1))" };
    page.equation(symbol, [formula.into(), format!("√({squares} / {by})"), sd]);
}

/// An interval that reaches `critical` standard errors to each side of the estimate.
pub fn explain_margin(
    page: &mut Page,
    formula: &str,
    critical: f64,
    se: f64,
    estimate: &dyn Estimator,
    level: f64,
) {
    let (low, high) = estimate.interval(level);
    let [value, critical, se, margin, low, high] =
        [estimate.value(), critical, se, critical * se, low, high].map(|x| page.digits.worked(x));
    let steps = [
        formula.into(),
        format!("{value} ± {critical} × {se}"),
        format!("{value} ± {margin}"),
        format!("{low} to {high}"),
    ];
    page.equation(format!("{}% CI", exact(level * 100.0)), steps);
}
