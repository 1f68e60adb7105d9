//! The sentences and worked steps that descriptive statistics share.

use crate::library::apa;
use crate::library::prelude::*;
use crate::stats::moments::Moments;
use crate::stats::order::{order_statistics, position};

/// Up to this many cases are worked in full.
const ALL_CASES: usize = 20;
const SOME_CASES: usize = 6;

/// What the interval says of the population's `what`. `proviso` ends the sentence.
pub fn population(page: &mut Page, what: &str, shown: &Shown, proviso: &str) {
    let Shown { low, high, level, .. } = shown;
    page.say(format!(
        "If this is a random sample, the population's {what} lies between {low} and {high}, \
         with {level} confidence{proviso}."
    ));
}

/// The reading of a column that doesn't vary.
pub fn no_spread(x: &Scores) -> String {
    match x.len() {
        1 => format!("There is only one value of {}, so it shows no spread.", spoken(&x.label)),
        _ => format!("Every value of {} is {}, so there is no spread.", spoken(&x.label), exact(x[0])),
    }
}

pub fn all_flags(x: &[f64]) -> bool {
    x.iter().all(|&value| value == 0.0 || value == 1.0)
}

/// X − M, without the rounding error that a score on the mean would show.
pub fn deviation(x: f64, mean: f64) -> f64 {
    if (x - mean).abs() <= 2.0 * f64::EPSILON * mean.abs() { 0.0 } else { x - mean }
}

pub fn share_of(x: &[f64], holds: impl Fn(f64) -> bool) -> f64 {
    x.iter().filter(|&&value| holds(value)).count() as f64 / x.len() as f64
}

/// Refuses a variance that would divide by 0.
pub fn divisible(what: &str, x: &Scores, divisor: Divisor) -> Result<(), Fault> {
    match divisor.of(x.len()) {
        0.0 => Err(Fault::undefined(format!("{what} needs at least 2 cases, but `{}` has only 1.", x.label))),
        _ => Ok(()),
    }
}

pub fn divisor_symbol(divisor: Divisor) -> &'static str {
    if divisor == Divisor::N { "n" } else { "(n − 1)" }
}

/// `12 + 15 + 11`, if there are few enough values.
pub fn added(x: &[f64], digits: Digits) -> Option<String> {
    (x.len() <= 12).then(|| x.iter().map(|&x| digits.operand(x)).collect::<Vec<_>>().join(" + "))
}

/// How many of `n` cases get a line of their own.
pub fn cases_shown(n: usize) -> usize {
    if n <= ALL_CASES { n } else { SOME_CASES }
}

/// Adds the row number and `line` of each case that is shown, and then a count of the rest.
pub fn case_lines<L: IntoIterator<Item = String>>(grid: &mut Grid, x: &Scores, line: impl Fn(usize) -> L) {
    let shown = cases_shown(x.len());
    for case in 0..shown {
        grid.row([x.cases.row_number(case).to_string()].into_iter().chain(line(case)));
    }
    if shown < x.len() {
        grid.row([format!("{} more", count(x.len() - shown))]);
    }
}

/// A line of working for each case, shortened if they are many. `totals` stand under the last columns.
pub fn by_case<const N: usize>(
    page: &mut Page,
    x: &Scores,
    headers: [&str; N],
    line: impl Fn(usize) -> [f64; N],
    totals: impl IntoIterator<Item = f64>,
) {
    let digits = page.digits;
    let mut grid = Grid::labelled(["row"].into_iter().chain(headers));
    case_lines(&mut grid, x, |case| line(case).map(|x| digits.worked(x)));
    let totals: Vec<String> = totals.into_iter().map(|total| digits.worked(total)).collect();
    if !totals.is_empty() {
        let blanks = std::iter::repeat_n(String::new(), N - totals.len());
        grid.row(["Σ".into()].into_iter().chain(blanks).chain(totals));
    }
    page.grid(grid);
}

/// `M = ΣX / n`, as the first step of something else.
pub fn mean_step(page: &mut Page, name: &str, variable: &str, mean: f64, n: usize) {
    let filled = format!("{} / {n}", page.digits.worked(mean * n as f64));
    page.equation(name, [format!("Σ{variable} / n"), filled, page.digits.worked(mean)]);
}

/// From the scores to their variance, which is called `name`.
pub fn variance_steps(page: &mut Page, name: &str, x: &Scores, moments: Moments, divisor: Divisor) {
    let Moments { n, mean, squares } = moments;
    mean_step(page, "M", "X", mean, n);
    let line = |case: usize| [x[case], deviation(x[case], mean), deviation(x[case], mean).powi(2)];
    by_case(page, x, ["X", "X − M", "(X − M)²"], line, Some(squares));
    let [squares, over, variance] =
        [squares, divisor.of(n), moments.variance(divisor)].map(|x| page.digits.worked(x));
    page.equation(
        name,
        [format!("Σ(X − M)² / {}", divisor_symbol(divisor)), format!("{squares} / {over}"), variance],
    );
}

/// The values in ascending order, if there are few enough.
pub fn in_order(page: &mut Page, name: &str, x: &[f64]) {
    if x.len() <= ALL_CASES {
        let sorted = order_statistics(x, &Vec::from_iter(0..x.len()));
        let values: Vec<String> = sorted.into_iter().map(|x| page.digits.worked(x)).collect();
        page.equation(format!("{name} in order"), [values.join(", ")]);
    }
}

/// Where the quantile `value` for the share `p` stands among the sorted values, and how it is read off.
pub fn quantile_steps(page: &mut Page, name: &str, x: &[f64], p: f64, value: f64) {
    let (digits, at) = (page.digits, position(x.len(), p));
    let filled = format!("1 + {} × {}", x.len() - 1, digits.worked(p));
    page.equation(format!("place of {name}"), ["1 + (n − 1)·p".into(), filled, digits.worked(at + 1.0)]);
    let place = at as usize;
    let (lower, upper, part) = (ordinal(place + 1), ordinal(place + 2), digits.worked(at.fract()));
    if at.fract() == 0.0 {
        return page.equation(name, [format!("the {lower} value"), digits.worked(value)]);
    }
    let neighbours = order_statistics(x, &[place, place + 1]);
    let (below, above) = (digits.operand(neighbours[0]), digits.operand(neighbours[1]));
    let formula = format!("{part} of the way from the {lower} value to the {upper}");
    page.equation(name, [formula, format!("{below} + {part} × ({above} − {below})"), digits.worked(value)]);
}

/// `SE = factor·SD / √n`.
pub fn se_steps(page: &mut Page, sd: f64, n: usize, se: f64, factor: f64) {
    let [factor, sd, root, se] = [factor, sd, (n as f64).sqrt(), se].map(|x| page.digits.worked(x));
    let steps = [format!("{factor} × {sd} / √{n}"), format!("{factor} × {sd} / {root}"), se];
    page.equation("SE", [format!("{factor}·SD / √n")].into_iter().chain(steps));
}

/// `95% CI = steps = low to high`.
pub fn interval_steps<const N: usize>(
    page: &mut Page,
    estimate: &dyn Estimator,
    level: f64,
    steps: [String; N],
) {
    let (low, high) = estimate.interval(level);
    let ends = format!("{} to {}", page.digits.worked(low), page.digits.worked(high));
    page.equation(format!("{}% CI", exact(level * 100.0)), steps.into_iter().chain([ends]));
}

/// For a paper: `The median of math was 71.00`, then what `aside` adds, the interval and n.
pub fn cited(estimate: &dyn Estimator, x: Option<&Scores>, aside: &str, digits: Digits) -> Option<String> {
    let (shown, of) =
        (Shown::of(estimate, digits), x.map_or(String::new(), |x| format!(" of {}", spoken(&x.label))));
    let name = Some(estimate.name()).filter(|name| name != "SD").unwrap_or("standard deviation".into());
    let holds = !estimate.misfit().is_some_and(|misfit| misfit.spoils_interval);
    let interval = if holds { apa::ci(&shown) } else { String::new() };
    Some(apa::sentence(
        format!("The {name}{of} was {}{aside}", shown.value),
        [interval, apa::n(estimate.basis())],
    ))
}

/// For a paper, of a figure without an interval: `The variance of math was 12.50, ⟨N⟩ = 117.`
pub fn cited_figure(name: &str, x: &Scores, figure: String) -> Option<String> {
    Some(apa::sentence(format!("The {name} of {} was {figure}", spoken(&x.label)), [apa::n_of(&x.cases)]))
}
