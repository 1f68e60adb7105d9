//! What the analyses under a design share: their parts, and the words for their tests.

use super::anova::SurveyAnova;
use super::correlation::SurveyCorrelation;
use super::logistic::SurveyLogistic;
use super::regress::SurveyRegression;
use crate::library::plots::intervals::{self, MOST_ROWS, Ranged};
use crate::library::significance::significance;
use crate::library::survey::prelude::*;
use crate::stats::one_way::FTest;
use crate::stats::survey::wald::Joint;

/// A statistic, and figures that only describe the same cases. Those are pooled too, but no other weights are spent
/// on them.
pub fn described<R>(
    cases: &Arc<Cases>,
    statistic: Statistic,
    figures: Vec<f64>,
    finish: impl FnOnce(Surveyed, Vec<f64>) -> Result<R, Fault> + Send + 'static,
) -> Unfinished<R> {
    let parts = [statistic, Statistic::without_error(figures)];
    let parts = parts.map(|statistic| Part { cases: Some(cases.clone()), statistic });
    replicated_all(parts.into(), |found| finish(found[0].clone(), found[1].pooled.values()))
}

pub fn weights_of(cases: &Cases) -> &[f64] {
    cases.weights().unwrap_or_default()
}

/// Whether a call's data have plausible values, so that no figure belongs to a single row.
pub fn is_plausible(call: &CallTypes) -> bool {
    call.rows.as_ref().is_some_and(|rows| rows.versions > 0)
}

/// For data that only fail once the rows without weight are set aside.
pub fn without_weight(what: impl Display) -> Fault {
    Fault::undefined(format!("Among the cases whose weight is above 0, {what}."))
}

/// Why estimates have no errors or no test, as a clause.
pub fn why_untested(joint: &Joint) -> &'static str {
    match joint.df {
        df if df.is_nan() => "no variation is left to test against",
        ..1.0 => "the design has too few clusters or cases for so many estimates",
        _ => {
            "an estimate rests on too few clusters, as when a group or a rare outcome lies within a single one"
        }
    }
}

/// A figure of a test, or the reason why there is none.
pub fn tested(joint: &Joint, test: &FTest, figure: fn(&FTest) -> f64) -> Result<f64, Fault> {
    match test.f().is_finite() {
        true => Ok(figure(test)),
        false => Err(Fault::undefined(format!("The test is undefined, because {}.", why_untested(joint)))),
    }
}

/// `statistically significant`, or else that this doesn't show that there is nothing.
pub fn verdict(p: f64, level: f64) -> String {
    let proviso = if apa::is_significant(p, level) { "" } else { ", which doesn't show that there is none" };
    significance(p, level) + proviso
}

/// Names the method of the `tests`, and cautions if one is significant only because Wald's test is too bold.
pub fn wald_remarks(joint: &Joint, found: &Surveyed, tests: &[(Prose, FTest)], level: f64, page: &mut Page) {
    page.method(text!(
        "The ⟨F⟩ tests are Wald tests, with the covariances and degrees of freedom of the design."
    ));
    if found.pooled.versions() > 1 && tests.iter().any(|(_, test)| test.df1 > 1.0) {
        page.method(
            "Tests of several estimates were pooled over the plausible values by the method of Li, Raghunathan and \
             Rubin (1991), with the degrees of freedom of Reiter (2007).",
        );
    }
    let doubtful = tests.iter().filter(|(_, test)| test.df1 > 1.0).find_map(|(name, test)| {
        let adjusted = joint.adjusted(test).p();
        (apa::is_significant(test.p(), level) && adjusted >= 1.0 - level).then_some((name, adjusted))
    });
    page.caution(doubtful.map(|(name, p)| Caution {
        code: "few_cases",
        text: text!(
            "The design has few degrees of freedom for the test of {name}, so its p-value is too small. With the \
             adjustment of Korn and Graubard (1990), {}. Treat that result as uncertain.",
            page.digits.p(p)
        ),
    }));
}

/// A row for each estimate, with its interval.
pub fn interval_plot(
    [title, reading]: [String; 2],
    axis: Axis,
    rows: Vec<(String, Ranged)>,
    guide: Option<f64>,
    sampling: &Sampling,
) -> Plot {
    let more =
        if rows.len() > MOST_ROWS { format!("Only the first {MOST_ROWS} are drawn.") } else { String::new() };
    let kind = format!("{} CI", level_percent(sampling.level));
    let panel = intervals::panel(axis, "", &kind, rows.into_iter().take(MOST_ROWS));
    let panel = guide.into_iter().fold(panel, |panel, at| panel.with(Mark::Vertical(at), Ink::Guide));
    let sample = crate::library::plots::estimate::resting_on(sampling);
    Plot::single(title, caption(texts![reading, "The intervals allow for the design.", more, sample]), panel)
}

/// For a built-in that takes an ordinary fit, and is given one that was made under a design.
pub fn fitted_under_design(site: &Site, error: Diagnostic) -> Diagnostic {
    let fits = [
        SurveyRegression::DECLARATION,
        SurveyLogistic::DECLARATION,
        SurveyAnova::DECLARATION,
        SurveyCorrelation::DECLARATION,
    ];
    let is_fit = |given: &&Written| matches!(&given.ty, Type::Record(record) if fits.iter().flatten().any(|own| record.declaration.is(own)));
    let Some(fit) = site.written.iter().find(is_fit) else { return error };
    let name = site.builtin.name;
    let has_rows = matches!(&fit.ty, Type::Record(record) if record.field("fitted").is_some());
    let help = match name {
        "predict" | "roc" if !has_rows => "The fit's `.coefficients` give the pooled equation.",
        "predict" => {
            "The fit's `.fitted` gives the prediction for each row, and its `.coefficients` give the equation."
        }
        "roc" => "Give `roc` the fit's `.fitted` and the outcome.",
        "compare_r" => {
            "`difference` compares two correlations from one sample, as in `difference(r(x, y), r(x, z))`."
        }
        "compare" => "Put the first model's predictors in `after=`, which tests what the others add.",
        "see" => "The fit's own `.see` gives the weighted figure.",
        _ => "`post_hoc` compares the groups in pairs.",
    };
    let message = format!(
        "`{}` allows for a design or for plausible values, but the formulas of `{name}` hold only for a simple random sample.",
        fit.label
    );
    Diagnostic::new(Code::Design, site.span, message).help(help)
}
