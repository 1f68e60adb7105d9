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

/// From an SD that was divided by n to the one that an interval needs.
pub fn explain_sample_sd(page: &mut Page, moments: Moments, divisor: Divisor) {
    if divisor == Divisor::NMinusOne {
        return;
    }
    let [given, needed] =
        [divisor, Divisor::NMinusOne].map(|divisor| page.digits.worked(moments.sd(divisor)));
    let filled = format!("{given} × √({} / {})", moments.n, moments.n - 1);
    page.equation("SD", ["SD_n × √(n / (n − 1))".into(), filled, needed]);
    page.note("SD_n is the SD with the divisor n. The interval is built on the SD with n − 1, so it is converted first.");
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
