//! Steps that several worked solutions share.

use crate::library::describe::working::{interval_steps, variance_steps};
use crate::library::prelude::*;
use crate::stats::moments::Moments;

/// From the scores to their SD, which is called `symbol`.
pub fn explain_sd(page: &mut Page, symbol: &str, x: &Scores, moments: Moments, divisor: Divisor) {
    variance_steps(page, &format!("{symbol}²"), x, moments, divisor);
    let [variance, sd] = [moments.variance(divisor), moments.sd(divisor)].map(|x| page.digits.worked(x));
    page.equation(symbol, [format!("√{variance}"), sd]);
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
    let [value, critical, se, margin] =
        [estimate.value(), critical, se, critical * se].map(|x| page.digits.worked(x));
    let steps = [formula.into(), format!("{value} ± {critical} × {se}"), format!("{value} ± {margin}")];
    interval_steps(page, estimate, level, steps);
}
